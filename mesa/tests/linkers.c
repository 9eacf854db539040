/* SPDX-License-Identifier: MIT */

#include "linkers.h"

static void trust(const pipeline *p, const char *function)
{
    (void)p, (void)function;
}

static void validate(const pipeline *p, const char *function)
{
    if (slk_nir_error())
        fail(p, "%s: %s", function, slk_nir_error());
    for (unsigned i = 0; i < p->count; i++)
        nir_validate_shader(p->shaders[i], function);
}

const linker mesa_linker = {
    nir_lower_io_to_scalar_early, nir_link_opt_varyings, nir_remove_unused_io_vars,
    nir_remove_unused_varyings,   nir_compact_varyings,  nir_opt_varyings,
    trust,
};

const linker stagelink_linker = {
    slk_nir_lower_io_to_scalar_early, slk_nir_link_opt_varyings, slk_nir_remove_unused_io_vars,
    slk_nir_remove_unused_varyings,   slk_nir_compact_varyings,  slk_nir_opt_varyings,
    validate,
};

/* A task shader has a payload, and no varyings. */
static unsigned first_producer(const pipeline *p)
{
    return p->count && p->shaders[0]->info.stage == MESA_SHADER_TASK;
}

#define FOR_PAIRS(i, p) for (unsigned i = first_producer(p); i + 1 < (p)->count; i++)
#define FOR_PAIRS_BACKWARDS(i, p) for (int i = (int)(p)->count - 2; i >= (int)first_producer(p); i--)

static void clean_up(nir_shader *nir)
{
    nir_lower_global_vars_to_local(nir);
    optimize(nir);
    nir_remove_dead_variables(nir, SLKN_IO_MODES, NULL);
}

static void remove_unused_between(const linker *linker, pipeline *p, unsigned i)
{
    bool progress = linker->remove_unused_varyings(p->shaders[i], p->shaders[i + 1]);
    linker->inspect(p, "remove_unused_varyings");
    if (progress) {
        clean_up(p->shaders[i]);
        clean_up(p->shaders[i + 1]);
    }
}

void remove_unused_varyings(const linker *linker, pipeline *p)
{
    FOR_PAIRS_BACKWARDS(i, p)
        remove_unused_between(linker, p, i);
}

void remove_unused_io_vars(const linker *linker, pipeline *p)
{
    FOR_PAIRS_BACKWARDS(i, p) {
        const shader_info *consumer = &p->shaders[i + 1]->info;
        uint64_t slots[4], patch[4];
        for (unsigned component = 0; component < 4; component++) {
            slots[component] = consumer->inputs_read;
            patch[component] = consumer->patch_inputs_read;
        }
        linker->remove_unused_io_vars(p->shaders[i], nir_var_shader_out, slots, patch);
        linker->inspect(p, "remove_unused_io_vars");
        clean_up(p->shaders[i]);
        nir_shader_gather_info(p->shaders[i], nir_shader_get_entrypoint(p->shaders[i]));
    }
}

static void propagate_between(const linker *linker, pipeline *p, unsigned i)
{
    bool progress = linker->link_opt_varyings(p->shaders[i], p->shaders[i + 1]);
    linker->inspect(p, "link_opt_varyings");
    if (progress)
        clean_up(p->shaders[i + 1]);
}

void link_opt_varyings(const linker *linker, pipeline *p)
{
    FOR_PAIRS(i, p)
        propagate_between(linker, p, i);
    remove_unused_varyings(linker, p);
}

static void compact_all(const linker *linker, pipeline *p)
{
    FOR_PAIRS(i, p) {
        linker->compact_varyings(p->shaders[i], p->shaders[i + 1], true);
        linker->inspect(p, "compact_varyings");
    }
}

void compact_varyings(const linker *linker, pipeline *p)
{
    remove_unused_varyings(linker, p);
    compact_all(linker, p);
}

void link_variables(const linker *linker, pipeline *p)
{
    FOR_PAIRS_BACKWARDS(i, p) {
        for (unsigned side = 0; side < 2; side++) {
            linker->lower_io_to_scalar_early(p->shaders[i + side], side ? nir_var_shader_in : nir_var_shader_out);
            linker->inspect(p, "lower_io_to_scalar_early");
            clean_up(p->shaders[i + side]);
        }
        propagate_between(linker, p, i);
        remove_unused_between(linker, p, i);
    }
    compact_all(linker, p);
}

static bool optimize_between(const linker *linker, pipeline *p, unsigned i)
{
    nir_opt_varyings_progress progress =
        linker->opt_varyings(p->shaders[i], p->shaders[i + 1], true, UNIFORM_COMPONENTS, UNIFORM_BUFFERS);
    linker->inspect(p, "opt_varyings");
    if (progress & nir_progress_producer)
        optimize(p->shaders[i]);
    if (progress & nir_progress_consumer)
        optimize(p->shaders[i + 1]);
    return progress & nir_progress_producer;
}

void link_lowered(const linker *linker, pipeline *p)
{
    unsigned last_changed = 0;
    FOR_PAIRS(i, p)
        last_changed = optimize_between(linker, p, i) ? i : last_changed;
    while (last_changed > first_producer(p))
        optimize_between(linker, p, --last_changed);
}

static void add_variables(BITSET_WORD *slots, nir_shader *nir, nir_variable_mode mode)
{
    nir_foreach_variable_with_modes(var, nir, mode) {
        const glsl_type *type = nir_is_arrayed_io(var, nir->info.stage) ? glsl_get_array_element(var->type) : var->type;
        for (unsigned i = 0; var->data.location >= VARYING_SLOT_VAR0 && i < glsl_count_attribute_slots(type, false);
             i++)
            BITSET_SET(slots, MIN2(var->data.location + i, NUM_TOTAL_VARYING_SLOTS - 1));
    }
}

static void add_accesses(BITSET_WORD *slots, nir_shader *nir, nir_variable_mode mode)
{
    nir_foreach_block(block, nir_shader_get_entrypoint(nir)) {
        nir_foreach_instr(instr, block) {
            nir_intrinsic_instr *intr = instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) : NULL;
            if (!intr || slkn_accessed_mode(intr) != mode)
                continue;
            nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
            if (sem.location >= VARYING_SLOT_VAR0)
                BITSET_SET_RANGE(slots, sem.location, sem.location + sem.num_slots - 1);
        }
    }
}

unsigned count_slots(const pipeline *p)
{
    unsigned total = 0;
    FOR_PAIRS(i, p) {
        BITSET_DECLARE(slots, NUM_TOTAL_VARYING_SLOTS) = {0};
        for (unsigned side = 0; side < 2; side++) {
            nir_variable_mode mode = side ? nir_var_shader_in : nir_var_shader_out;
            add_variables(slots, p->shaders[i + side], mode);
            add_accesses(slots, p->shaders[i + side], mode);
        }
        total += BITSET_COUNT(slots);
    }
    return total;
}
