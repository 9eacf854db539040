// Links a pipeline through the C API.
#pragma once

#include "files.h"

#include <memory>
#include <stagelink.h>

const uint32_t ALL_OPTIMIZATIONS = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES;

using Outputs = std::unique_ptr<slk_spirv_outputs, void (*)(slk_spirv_outputs *)>;

// Takes SLK_LINK flags. Throws the library's message if it fails.
Outputs link_modules(const Pipeline &pipeline, uint32_t flags);

using Prepared = std::unique_ptr<slk_prepared_spirv, void (*)(slk_prepared_spirv *)>;

std::vector<Prepared> prepare_stages(const Pipeline &pipeline);
Outputs link_prepared(const std::vector<Prepared> &stages, uint32_t flags);

// As link_modules, with the result copied into a pipeline.
Pipeline link_pipeline(const Pipeline &pipeline, uint32_t flags);
