/* SPDX-License-Identifier: MIT */

/* Linked into RADV with --wrap, so that one call of stagelink stands in for both of its link steps. */

#include "../passes/call.h"
#include "call_log.h"

#include "c11/threads.h"

WRAP(nir_compact_varyings);
WRAP(nir_link_opt_varyings);
WRAP(nir_link_xfb_varyings);
WRAP(nir_lower_io_arrays_to_elements);
WRAP(nir_lower_io_to_scalar_early);
WRAP(nir_opt_varyings);
WRAP(nir_remove_unused_varyings);

/* The step on variables visits each pair, from the last to the first. It only tells us the pipeline. */
static thread_local struct {
    nir_shader *shaders[SLKN_MAX_STAGES];
    slk_nir_change changes[SLKN_MAX_STAGES]; /* Those that RADV has yet to hear of. */
    unsigned count;
    bool is_linked;
} pipeline;

bool __wrap_nir_link_opt_varyings(nir_shader *producer, nir_shader *consumer)
{
    if (pipeline.is_linked || !pipeline.count || pipeline.shaders[pipeline.count - 1] != consumer) {
        pipeline.is_linked = false;
        pipeline.shaders[0] = consumer;
        pipeline.count = 1;
    }
    pipeline.shaders[pipeline.count++] = producer;
    return false;
}

void __wrap_nir_compact_varyings(UNUSED nir_shader *producer, UNUSED nir_shader *consumer, UNUSED bool smooth) {}
void __wrap_nir_link_xfb_varyings(UNUSED nir_shader *producer, UNUSED nir_shader *consumer) {}
void __wrap_nir_lower_io_arrays_to_elements(UNUSED nir_shader *producer, UNUSED nir_shader *consumer) {}

bool __wrap_nir_lower_io_to_scalar_early(UNUSED nir_shader *shader, UNUSED nir_variable_mode mask)
{
    return false;
}

bool __wrap_nir_remove_unused_varyings(UNUSED nir_shader *producer, UNUSED nir_shader *consumer)
{
    return false;
}

static void link_pipeline(void)
{
    slk_link_options options = {.size = sizeof(options), .flags = SLK_LINK_MOVE_CODE};
    options.flags |= getenv("SLK_SHARED_RESOURCES") ? SLK_LINK_SHARED_RESOURCES : 0;
    slk_nir_link(pipeline.shaders, pipeline.count, &options, pipeline.changes, NULL);
    done("slk_nir_link");
    pipeline.is_linked = true;
    for (unsigned i = 0; i < pipeline.count; i++) {
        nir_validate_shader(pipeline.shaders[i], "after stagelink");
        /* RADV goes on to nir_opt_vectorize_io, which takes only scalars. */
        slkn_scalarize_io(pipeline.shaders[i], slkn_varying_modes(pipeline.shaders[i]));
    }
}

static bool take_new_code(const nir_shader *shader)
{
    for (unsigned i = 0; i < pipeline.count; i++) {
        if (pipeline.shaders[i] == shader && pipeline.changes[i] == SLK_NIR_NEW_CODE) {
            pipeline.changes[i] = SLK_NIR_UNCHANGED;
            return true;
        }
    }
    return false;
}

nir_opt_varyings_progress __wrap_nir_opt_varyings(nir_shader *producer, nir_shader *consumer, UNUSED bool spirv,
                                                  UNUSED unsigned max_uniform_components, UNUSED unsigned max_ubos)
{
    if (!pipeline.is_linked)
        link_pipeline();
    return (take_new_code(producer) ? nir_progress_producer : 0) | (take_new_code(consumer) ? nir_progress_consumer : 0);
}
