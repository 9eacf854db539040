// The entry points that form a pipeline, ready for the driver.
#pragma once

#include "../pipelines/files.h"
#include "setup.h"

struct Stage {
    VkShaderStageFlagBits flag;
    uint32_t model; // SPIR-V's execution model
    std::string entry;
    std::vector<uint32_t> words; // with the given values as the defaults of its specialization constants
};

// Chooses as the linker does. The result is in pipeline order.
std::vector<Stage> choose_stages(const Pipeline &pipeline, const Setup &setup);
