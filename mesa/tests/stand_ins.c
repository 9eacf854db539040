/* SPDX-License-Identifier: MIT */

/* Linked into the OpenGL drivers with --wrap, so that stagelink stands in for Mesa's functions. */

#include "../passes/call.h"
#include "call_log.h"
#include "stagelink_nir_tgsi.h"

#include "c11/threads.h"

WRAP(nir_link_opt_varyings);
WRAP(nir_link_varying_precision);
WRAP(nir_lower_io);
WRAP(nir_lower_io_to_scalar_early);
WRAP(nir_lower_io_to_scalar);
WRAP(nir_opt_varyings);
__typeof__(slk_nir_tgsi_scan_shader) __real_nir_tgsi_scan_shader, __wrap_nir_tgsi_scan_shader;

/* Set during those of our calls that may themselves call a function that is wrapped. */
static thread_local bool in_bridge;

/* Act as a driver that links a pair at a time and lets nir_link_opt_varyings move uniform loads. */
static bool is_pairwise(void)
{
    return getenv("SLK_PAIRWISE");
}

bool __wrap_nir_link_opt_varyings(nir_shader *producer, nir_shader *consumer)
{
    const nir_shader_compiler_options *own = consumer->options;
    nir_shader_compiler_options options = *own;
    options.max_varying_expression_cost = is_pairwise() ? 2 : own->max_varying_expression_cost;
    consumer->options = &options;
    bool progress = slk_nir_link_opt_varyings(producer, consumer);
    consumer->options = own;
    return done("slk_nir_link_opt_varyings") ? progress : __real_nir_link_opt_varyings(producer, consumer);
}

void __wrap_nir_link_varying_precision(nir_shader *producer, nir_shader *consumer)
{
    slk_nir_link_varying_precision(producer, consumer);
    if (!done("slk_nir_link_varying_precision"))
        __real_nir_link_varying_precision(producer, consumer);
}

bool __wrap_nir_lower_io(nir_shader *shader, nir_variable_mode modes, int (*type_size)(const glsl_type *, bool),
                         nir_lower_io_options options)
{
    if (in_bridge) {
        done("nir_lower_io_on_leftovers");
        return __real_nir_lower_io(shader, modes, type_size, options);
    }
    in_bridge = true;
    bool progress = slk_nir_lower_io(shader, modes, type_size, options);
    in_bridge = false;
    return done("slk_nir_lower_io") ? progress : __real_nir_lower_io(shader, modes, type_size, options);
}

bool __wrap_nir_lower_io_to_scalar_early(nir_shader *shader, nir_variable_mode mask)
{
    bool progress = slk_nir_lower_io_to_scalar_early(shader, mask);
    return done("slk_nir_lower_io_to_scalar_early") ? progress : __real_nir_lower_io_to_scalar_early(shader, mask);
}

void __wrap_nir_tgsi_scan_shader(const struct nir_shader *nir, struct tgsi_shader_info *info, bool need_texcoord)
{
    slk_nir_tgsi_scan_shader(nir, info, need_texcoord);
    if (!done("slk_nir_tgsi_scan_shader"))
        __real_nir_tgsi_scan_shader(nir, info, need_texcoord);
}

/* The OpenGL linker scalarizes each stage in order, and then optimises them a pair at a time. So
 * the first tells us the pipeline, which we link as a whole when asked for its first pair. */
static thread_local struct {
    nir_shader *shaders[SLKN_MAX_STAGES];
    unsigned count;
    bool linked;
    unsigned changed; /* Those whose progress the linker has yet to hear of. */
} program;

static int position(const nir_shader *shader)
{
    for (int i = program.count - 1; i >= 0; i--) {
        if (program.shaders[i] == shader)
            return i;
    }
    return -1;
}

static void remember(nir_shader *shader)
{
    if (program.linked)
        program.count = program.linked = 0;
    if (program.count == SLKN_MAX_STAGES)
        memmove(program.shaders, program.shaders + 1, --program.count * sizeof(nir_shader *));
    program.shaders[program.count++] = shader;
}

bool __wrap_nir_lower_io_to_scalar(nir_shader *shader, nir_variable_mode mask, nir_instr_filter_cb filter, void *data)
{
    if (in_bridge)
        return __real_nir_lower_io_to_scalar(shader, mask, filter, data);
    remember(shader);
    bool progress = slk_nir_lower_io_to_scalar(shader, mask, filter, data);
    return done("slk_nir_lower_io_to_scalar") ? progress : __real_nir_lower_io_to_scalar(shader, mask, filter, data);
}

static nir_opt_varyings_progress take_progress(const nir_shader *shader, nir_opt_varyings_progress flag)
{
    unsigned bit = 1u << position(shader);
    bool changed = program.changed & bit;
    program.changed &= ~bit;
    return changed ? flag : 0;
}

nir_opt_varyings_progress __wrap_nir_opt_varyings(nir_shader *producer, nir_shader *consumer, bool spirv,
                                                  unsigned max_uniform_components, unsigned max_ubos_per_stage)
{
    nir_opt_varyings_progress progress = 0;
    bool succeeded = true;
    in_bridge = true;
    /* The software drivers want next to no code moved, which would leave that untested. */
    const nir_shader_compiler_options *own = producer->options;
    nir_shader_compiler_options generous = *own;
    generous.max_varying_expression_cost = 16;
    producer->options = &generous;
    if (is_pairwise() || position(producer) < 0) {
        progress = slk_nir_opt_varyings(producer, consumer, spirv, max_uniform_components, max_ubos_per_stage);
        succeeded = done("slk_nir_opt_varyings");
    } else {
        if (!program.linked) {
            unsigned first = position(producer);
            program.changed = slk_nir_opt_pipeline_varyings(program.shaders + first, program.count - first,
                                                            max_uniform_components, max_ubos_per_stage) << first;
            succeeded = program.linked = done("slk_nir_opt_pipeline_varyings");
        }
        progress = take_progress(producer, nir_progress_producer) | take_progress(consumer, nir_progress_consumer);
    }
    producer->options = own;
    in_bridge = false;
    if (!succeeded)
        return __real_nir_opt_varyings(producer, consumer, spirv, max_uniform_components, max_ubos_per_stage);
    nir_validate_shader(producer, "after stagelink");
    nir_validate_shader(consumer, "after stagelink");
    return progress;
}
