// What the options of `stagelink link` say about the application's side of a pipeline.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>
#include <vulkan/vulkan.h>

struct EntryChoice {
    VkShaderStageFlags stages;
    std::string name;
};

struct Specialization {
    VkShaderStageFlags stage;
    uint32_t id;
    std::string value; // only the module knows its type
};

// A descriptor's set and binding.
using Binding = std::pair<uint32_t, uint32_t>;

// The stages that may see a resource, beside those that use it.
struct Visibility {
    VkShaderStageFlags everything = 0, push_constants = 0;
    std::map<Binding, VkShaderStageFlags> descriptors;
};

// What the blend factors take, beside the source's colour.
enum class Blend { Alpha, SecondSource };

// State that reflection does not depend on.
struct FixedFunctions {
    std::map<uint32_t, uint32_t> attribute_channels; // by location
    std::map<uint32_t, Blend> blends;                // likewise
    VkPolygonMode polygon_mode = VK_POLYGON_MODE_FILL;
    bool alpha_to_coverage = false;
};

struct Setup {
    Visibility visibility;
    // The options behind the fields below. Setups that agree in this give the same picture.
    std::string state;
    std::vector<EntryChoice> entries;
    std::vector<Specialization> specializations;
    bool no_fragment = false, no_other_attachments = false;
    std::map<uint32_t, VkColorComponentFlags> color_masks; // by location
    std::optional<VkPrimitiveTopology> topology;
    FixedFunctions fixed;
};

// Passes over the options that concern only the linker. Throws if one of the others is malformed.
Setup parse_setup(const std::vector<std::string> &options);
