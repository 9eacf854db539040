// What both test programs need: the shaders, a plain pipeline, and the layer's log.
#pragma once

#include "../../ctests/check.h"

#include <vulkan/vulkan.h>

#define LAYER "VK_LAYER_STAGELINK_link"
#define CHECK_VK(call) CHECK_EQ(call, VK_SUCCESS)
// The start of a struct's initializer.
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

#define VERTEX VK_SHADER_STAGE_VERTEX_BIT
#define GEOMETRY VK_SHADER_STAGE_GEOMETRY_BIT
#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT

#define INPUT_SUBSET VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT
#define PRE_RASTERIZATION_SUBSET VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT
#define FRAGMENT_SUBSET VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
#define OUTPUT_SUBSET VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT

// For a pointer that Vulkan says is ignored.
#define GARBAGE ((const void *)8)

#define SIDE 16
#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_UNORM

// A module that the build has compiled, such as "scene.vert". It lasts until the program ends.
VkShaderModuleCreateInfo shader(const char *name);

// Sets the vertex shader's brightness.
extern const VkSpecializationInfo SPECIALIZATION;

// A create info with all that it points to.
struct recipe {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[3];
    VkShaderModuleCreateInfo code[3];
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineRasterizationStateCreateInfo rasterization;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendAttachmentState attachment;
    VkPipelineColorBlendStateCreateInfo blend;
    VkDynamicState dynamic_states[8];
    VkPipelineDynamicStateCreateInfo dynamic;
    VkPipelineRenderingCreateInfo rendering;
    VkGraphicsPipelineLibraryCreateInfoEXT library;
};

// Triangles into one attachment by dynamic rendering, with inline code for each of the stages.
void write_recipe(struct recipe *recipe, VkPipelineLayout layout, VkShaderStageFlags stages);
void make_dynamic(struct recipe *recipe, VkDynamicState state);
void make_library(struct recipe *recipe, VkGraphicsPipelineLibraryFlagsEXT subsets);

// Moves to an empty folder that goes at exit, and has the layer log reports to a file there.
void enter_scratch_folder(void);

// The contents of a file and a zero, to be freed. `size` may be NULL.
char *read_file(const char *path, size_t *size);

// What has been logged since the last call, valid until the next.
const char *take_log(void);

size_t count_of(const char *text, const char *part);

#define CHECK_LACKS(text, part)                                                                                        \
    do {                                                                                                               \
        if (strstr(text, part))                                                                                        \
            FAIL("\"%s\" has \"%s\"", text, part);                                                                     \
    } while (0)

#define CHECK_LOGGED(part)                                                                                             \
    do {                                                                                                               \
        const char *log_ = take_log();                                                                                 \
        CHECK_CONTAINS(log_, part);                                                                                    \
    } while (0)
