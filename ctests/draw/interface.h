// What a pipeline needs from the application, found by reflection.
#pragma once

#include "stages.h"

enum class Number { Float, Double, Int, Uint };

// A scalar, vector or matrix in a buffer.
struct Field {
    Number number;
    uint32_t offset;
    uint32_t vector_size;
    uint32_t vectors;
    uint32_t vector_stride;
};

struct Block {
    size_t size = 0;
    std::vector<Field> fields; // those of all stages, which may overlap
};

struct Descriptor {
    VkDescriptorType type;
    uint32_t count = 1;
    VkShaderStageFlags stages = 0; // those whose code uses it
    Block block;
    // Of images and texel buffers:
    VkImageViewType view_type = VK_IMAGE_VIEW_TYPE_2D;
    Number number = Number::Float;
    uint32_t channels = 4;
    bool depth = false;
    bool multisampled = false;
    uint32_t attachment_index = 0;
};

// A vertex attribute or colour output.
struct Slot {
    Number number = Number::Float;
    uint32_t components = 0; // a mask
};

struct Interface {
    VkShaderStageFlags stages = 0;
    std::map<uint32_t, Slot> attributes, colors;
    std::map<Binding, Descriptor> descriptors;
    Block push_constants;
    VkShaderStageFlags push_constant_stages = 0;
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    uint32_t patch_vertices = 0;
    FixedFunctions fixed;
    bool feedback = false;
    bool minds_samples = false; // some input is interpolated elsewhere than at the pixel's centre
};

// Throws if the pipeline needs something that these tools cannot supply.
Interface reflect(const std::vector<Stage> &stages, const Setup &setup);

// The format with so many 32-bit channels of this kind.
VkFormat format_of(Number number, uint32_t channels = 4);
