/* SPDX-License-Identifier: MIT */

/* The linking passes. */

#include "call.h"

slk_target slk_nir_target(const nir_shader *shader)
{
    slk_target target = {.size = sizeof(target)};
    slk_target_preset(SLK_TARGET_DEFAULT, &target, NULL);
    target.packing = slkn_packing(shader->options);
    /* A lowered access has a precision and a half of its own, and a variable has neither half. */
    if (slkn_has_lowered_io(shader)) {
        target.packing |= SLK_PACKING_MIX_PRECISION;
        target.packing |= slkn_has_16_bit_io(shader->options) ? SLK_PACKING_PAIR_16_BIT : 0;
    }
    return target;
}

/* The shader of the nearest stage after that of `shader`, if there is one. */
static nir_shader *next_shader(nir_shader *const *shaders, unsigned count, const nir_shader *shader)
{
    nir_shader *next = NULL;
    for (unsigned i = 0; i < count; i++) {
        int stage = slkn_stage(shaders[i]->info.stage);
        if (stage > slkn_stage(shader->info.stage) && (!next || stage < slkn_stage(next->info.stage)))
            next = shaders[i];
    }
    return next;
}

bool slk_nir_link(nir_shader *const *shaders, unsigned count, const slk_link_options *options, slk_nir_change *changes,
                  slk_report **report)
{
    slkn_call call;
    slk_report *made = NULL;
    slk_link_options filled = options ? *options : (slk_link_options){.size = sizeof(filled)};
    /* A report prices all of the code, and vertex formats change what the position reads. */
    bool needs_all_code = report || (filled.state && filled.state->vertex_format_count);
    if (slkn_begin(&call, shaders, count, needs_all_code ? SLKN_LIVE_INTERFACE : SLKN_LIVE_VARYINGS)) {
        slk_target target = filled.target ? *filled.target : slk_nir_target(shaders[0]);
        slk_costs costs = slkn_default_costs();
        target.costs = target.costs ? target.costs : &costs;
        filled.target = &target;
        /* The API has checked the interface, and NIR's passes have since reshaped each side. */
        filled.flags |= SLK_LINK_ALLOW_MISMATCH;
        slk_link_pipeline(call.shaders, count, &filled, report ? &made : NULL, &call.error);
        call.changed = true;
        call.pass = SLKN_MOVES_VARYINGS;
    }
    unsigned changed = slkn_end(&call);
    for (unsigned i = 0; changes && i < count; i++)
        changes[i] = SLK_NIR_UNCHANGED;
    if (slk_nir_error()) {
        slk_report_destroy(made);
        return false;
    }
    if (report)
        *report = made;
    for (unsigned i = 0; i < count; i++) {
        nir_shader *consumer = next_shader(shaders, count, shaders[i]);
        bool marks_outputs = consumer && slkn_update_lowered_interface(shaders[i], consumer);
        if (changes && (marks_outputs || (changed >> i & 1)))
            changes[i] = call.new_code >> i & 1 ? SLK_NIR_NEW_CODE : SLK_NIR_RELOCATED;
    }
    return true;
}

unsigned slk_nir_link_pipeline(nir_shader *const *shaders, unsigned count, const slk_link_options *options,
                               slk_report **report)
{
    slk_nir_change changes[SLKN_MAX_STAGES];
    if (!slk_nir_link(shaders, count, options, count <= SLKN_MAX_STAGES ? changes : NULL, report))
        return 0;
    unsigned changed = 0;
    for (unsigned i = 0; i < count; i++)
        changed |= (unsigned)(changes[i] != SLK_NIR_UNCHANGED) << i;
    return changed;
}

static bool are_all_there(nir_shader *const *shaders, unsigned count)
{
    for (unsigned i = 0; shaders && i < count; i++) {
        if (!shaders[i])
            return false;
    }
    return shaders && count;
}

/* One call has one limit, so it is the lowest of any boundary that has varyings. */
static unsigned max_expression_cost(nir_shader *const *shaders, unsigned count)
{
    unsigned lowest = UINT_MAX;
    for (unsigned i = 0; i < count; i++) {
        nir_shader *consumer = next_shader(shaders, count, shaders[i]);
        if (consumer && shaders[i]->info.stage != MESA_SHADER_TASK)
            lowest = MIN2(lowest, slkn_max_expression_cost(shaders[i], consumer));
    }
    return lowest;
}

unsigned slk_nir_opt_pipeline_varyings(nir_shader *const *shaders, unsigned count, unsigned max_uniform_components,
                                       unsigned max_ubos_per_stage)
{
    slk_link_options options = {.size = sizeof(options)};
    slk_target target;
    slk_costs costs;
    if (count <= SLKN_MAX_STAGES && are_all_there(shaders, count)) {
        unsigned max_cost = max_expression_cost(shaders, count);
        target = slk_nir_target(shaders[0]);
        target.uniform_components = max_uniform_components;
        target.uniform_buffers = max_ubos_per_stage;
        slkn_set_driver_costs(shaders[0], max_cost, &target, &costs);
        options.target = &target;
        options.flags |= max_cost ? SLK_LINK_MOVE_CODE : 0;
        options.flags |= max_cost && max_uniform_components && max_ubos_per_stage ? SLK_LINK_SHARED_RESOURCES : 0;
    }
    unsigned changed = slk_nir_link_pipeline(shaders, count, &options, NULL);
    /* Callers go on to nir_opt_vectorize_io, which takes only scalars. */
    u_foreach_bit(i, changed)
        slkn_scalarize_io(shaders[i], slkn_varying_modes(shaders[i]));
    return changed;
}

nir_opt_varyings_progress slk_nir_opt_varyings(nir_shader *producer, nir_shader *consumer, bool spirv,
                                               unsigned max_uniform_components, unsigned max_ubos_per_stage)
{
    (void)spirv; /* Two blocks are one only if both binding and name agree, which is safe for either. */
    nir_shader *pair[] = {producer, consumer};
    unsigned changed = slk_nir_opt_pipeline_varyings(pair, 2, max_uniform_components, max_ubos_per_stage);
    return (changed & 1 ? nir_progress_producer : 0) | (changed & 2 ? nir_progress_consumer : 0);
}

bool slk_nir_remove_unused_io_vars(nir_shader *shader, nir_variable_mode mode, uint64_t *used_by_other_stage,
                                   uint64_t *used_by_other_stage_patches)
{
    slkn_call call;
    if (slkn_begin(&call, &shader, 1, SLKN_ALL_VARIABLES)) {
        slk_used_slots used;
        memcpy(used.slots, used_by_other_stage, sizeof(used.slots));
        memcpy(used.patch, used_by_other_stage_patches, sizeof(used.patch));
        slk_remove_unused_io_vars(call.shaders[0], slkn_mode(mode), &used, &call.changed, &call.error);
    }
    return slkn_end(&call);
}

typedef slk_result pair_pass(slk_shader *producer, slk_shader *consumer, bool *changed, slk_error **error);

static bool run_on_pair(pair_pass *pass, slkn_variables variables, nir_shader *producer, nir_shader *consumer)
{
    slkn_call call;
    if (slkn_begin(&call, (nir_shader *[]){producer, consumer}, 2, variables))
        pass(call.shaders[0], call.shaders[1], &call.changed, &call.error);
    return slkn_end(&call);
}

bool slk_nir_remove_unused_varyings(nir_shader *producer, nir_shader *consumer)
{
    return run_on_pair(slk_remove_unused_varyings, SLKN_LIVE_INTERFACE, producer, consumer);
}

/* Only OpenGL has these, and there every stage may read every resource. */
static bool has_default_block(const nir_shader *shader)
{
    nir_foreach_uniform_variable(var, shader) {
        if (!glsl_contains_opaque(var->type))
            return true;
    }
    return false;
}

/* Mesa's function also lets the consumer read a uniform that an output copies, if the driver asks. */
static slk_result propagate_uniforms_too(slk_shader *producer, slk_shader *consumer, bool *changed, slk_error **error)
{
    slk_link_options options = {
        .size = sizeof(options),
        .flags = SLK_LINK_NO_PACK | SLK_LINK_SHARED_RESOURCES | SLK_LINK_ALLOW_MISMATCH | SLK_LINK_COST_BUDGET,
        .cost_budget = 4, /* A load for each component of a slot. */
    };
    *changed = true;
    return slk_link_pipeline((slk_shader *[]){producer, consumer}, 2, &options, NULL, error);
}

bool slk_nir_link_opt_varyings(nir_shader *producer, nir_shader *consumer)
{
    bool uniforms = producer && consumer && slkn_moves_uniform_loads(consumer->options) && has_default_block(producer);
    return run_on_pair(uniforms ? propagate_uniforms_too : slk_link_opt_varyings, SLKN_LIVE_INTERFACE, producer,
                       consumer);
}

void slk_nir_link_xfb_varyings(nir_shader *producer, nir_shader *consumer)
{
    run_on_pair(slk_link_xfb_varyings, SLKN_ALL_VARIABLES, producer, consumer);
}

void slk_nir_link_varying_precision(nir_shader *producer, nir_shader *consumer)
{
    run_on_pair(slk_link_varying_precision, SLKN_ALL_VARIABLES, producer, consumer);
}

void slk_nir_compact_varyings(nir_shader *producer, nir_shader *consumer, bool default_to_smooth_interp)
{
    slkn_call call;
    if (slkn_begin(&call, (nir_shader *[]){producer, consumer}, 2, SLKN_LIVE_INTERFACE)) {
        slk_target target = slk_nir_target(consumer);
        target.packing |= default_to_smooth_interp ? 0 : SLK_PACKING_UNQUALIFIED_IS_DISTINCT;
        slk_compact_varyings(call.shaders[0], call.shaders[1], &target, &call.changed, &call.error);
        call.pass = SLKN_MOVES_VARYINGS;
    }
    if (slkn_end(&call))
        slkn_update_lowered_interface(producer, consumer);
}
