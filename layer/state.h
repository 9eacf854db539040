// Reads a pipeline's fixed-function state into the library's form.
#pragma once

#include "job.h"

// `subsets` is what the create info itself describes, and `stages` its own stages. Vulkan lets the pointers to all
// other state be garbage.
void read_state(struct job *job, const VkGraphicsPipelineCreateInfo *info, VkGraphicsPipelineLibraryFlagsEXT subsets,
                VkShaderStageFlags stages);
