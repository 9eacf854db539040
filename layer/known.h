// The parts of Vulkan whose effect on shaders the layer accounts for. Anything else may read an output that linking
// would drop, so it keeps a pipeline from being linked.
#pragma once

#include "vulkan_api.h"

#include <stdbool.h>

// The bits up to CAPTURE_DATA, then legacy dithering, descriptor heaps and indirect binding.
#define KNOWN_PIPELINE_FLAGS                                                                                           \
    (0xffffffffull | 0x400000000ull | VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT | 0x4000000000ull)

// The bits up to INDIRECT_BINDABLE, and descriptor heaps.
#define KNOWN_SHADER_FLAGS (0xffu | VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT)

#define KNOWN_STAGE_FLAGS                                                                                              \
    (VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT |                                                 \
     VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT)

#define KNOWN_SET_LAYOUT_FLAGS                                                                                         \
    (VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR |                                                         \
     VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT |                                                      \
     VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT |                                                       \
     VK_DESCRIPTOR_SET_LAYOUT_CREATE_EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT)

#define KNOWN_SUBPASS_FLAGS                                                                                            \
    (VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_COLOR_ACCESS_BIT_EXT |                                      \
     VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_DEPTH_ACCESS_BIT_EXT |                                      \
     VK_SUBPASS_DESCRIPTION_RASTERIZATION_ORDER_ATTACHMENT_STENCIL_ACCESS_BIT_EXT |                                    \
     VK_SUBPASS_DESCRIPTION_ENABLE_LEGACY_DITHERING_BIT_EXT)

// Room for any struct that may extend a pipeline's stage.
union stage_extension {
    VkBaseInStructure base;
    VkShaderModuleCreateInfo code;
    VkShaderModuleValidationCacheCreateInfoEXT validation_cache;
    VkValidationFeaturesEXT validation_features;
    VkDebugUtilsObjectNameInfoEXT name;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup_size;
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier;
    VkPipelineRobustnessCreateInfoEXT robustness;
    VkShaderDescriptorSetAndBindingMappingInfoEXT mappings;
};

// Zero for a struct that is not in that union.
size_t stage_extension_size(VkStructureType type);

// The first struct in a pNext chain that the layer does not know, or NULL.
const VkBaseInStructure *unknown_struct(const void *chain);

bool is_known_dynamic_state(VkDynamicState state);
