// The records of shader modules, layouts and render passes. An object has none if it holds something that the layer
// does not understand, or if memory ran out.
#pragma once

#include "device.h"

struct module {
    size_t code_size;
    uint32_t code[];
};

// Uniform data that some stages may read.
struct uniform_binding {
    uint32_t set, binding;
    VkShaderStageFlags stages;
    // A read of a buffer depends on the application's barriers, which name stages.
    bool in_buffer;
};

// A descriptor set layout, or a pipeline layout.
struct layout {
    // A descriptor that one stage can read may be absent or another in the next.
    bool pins_descriptors;
    uint32_t binding_count, range_count;
    struct uniform_binding *bindings;
    VkPushConstantRange ranges[];
};

// Gathers set layouts, of which some may be null, into a block from malloc.
struct layout *join_layouts(struct device *device, uint32_t set_count, const VkDescriptorSetLayout *sets,
                            uint32_t range_count, const VkPushConstantRange *ranges);

#define MAX_COLOR_ATTACHMENTS 32

// The record of a render pass is an array of these.
struct subpass {
    bool multiview;
    uint32_t color_count;
    // VK_FORMAT_UNDEFINED for an unused attachment.
    VkFormat color_formats[MAX_COLOR_ATTACHMENTS];
};
