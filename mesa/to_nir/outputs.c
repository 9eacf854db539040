/* SPDX-License-Identifier: MIT */

/* What NIR says of an output and stagelink has no word for: where transform feedback writes it, which of
 * its uses are disabled, and whether reading it from the framebuffer is coherent. It is noted by component
 * before a result is applied, and given to each new load or store of that component. */

#include "applier.h"

typedef struct output_component {
    bool is_accessed;
    bool no_varying;
    bool no_sysval_output;
    bool is_coherent;
    bool is_captured;
    uint8_t xfb_buffer;
    uint8_t xfb_offset; /* In dwords. */
} output_component;

struct slkn_outputs {
    /* By 16-bit half and by component. Mesa's passes mark loads and stores separately. */
    output_component loads[2][SLKN_ALL_COMPONENTS], stores[2][SLKN_ALL_COMPONENTS];
};

static output_component *components_for(slkn_outputs *outputs, const nir_intrinsic_instr *access)
{
    bool half = nir_intrinsic_io_semantics(access).high_16bits;
    return nir_intrinsic_has_write_mask(access) ? outputs->stores[half] : outputs->loads[half];
}

/* Where accesses disagree, a use stays enabled and a read stays coherent. */
static void merge(output_component *into, output_component other)
{
    into->no_varying = other.no_varying && (into->no_varying || !into->is_accessed);
    into->no_sysval_output = other.no_sysval_output && (into->no_sysval_output || !into->is_accessed);
    into->is_coherent |= other.is_coherent;
    into->is_accessed = true;
}

static void note_captures(output_component *slot, const nir_intrinsic_instr *store)
{
    for (unsigned first = 0; first < 4; first++) {
        slkn_capture capture = slkn_capture_at(store, first);
        for (unsigned i = 0; i < capture.dwords && first + i < 4; i++) {
            slot[first + i].is_captured = true;
            slot[first + i].xfb_buffer = capture.buffer;
            slot[first + i].xfb_offset = capture.offset + i;
        }
    }
}

static void note_access(slkn_outputs *outputs, const nir_shader *nir, nir_intrinsic_instr *access)
{
    nir_io_semantics sem = nir_intrinsic_io_semantics(access);
    output_component *components = components_for(outputs, access);
    output_component said = {
        .no_varying = sem.no_varying,
        .no_sysval_output = sem.no_sysval_output,
        .is_coherent = sem.fb_fetch_output_coherent,
    };
    slkn_component_set reached = slkn_reached_components(nir, access);
    unsigned i;
    BITSET_FOREACH_SET(i, reached.bits, SLKN_ALL_COMPONENTS)
        merge(&components[i], said);
    if (slkn_can_capture(access))
        note_captures(&components[4 * sem.location], access);
}

static void note_coherent_variable(slkn_outputs *outputs, const nir_variable *var)
{
    unsigned end = 4 * (var->data.location + glsl_count_attribute_slots(var->type, false));
    for (unsigned i = 4 * var->data.location; i < MIN2(end, SLKN_ALL_COMPONENTS); i++)
        merge(&outputs->loads[0][i], (output_component){.is_coherent = true});
}

static bool has_new_output_access(const slk_shader_desc *desc)
{
    for (uint32_t i = 0; i < desc->inst_count; i++) {
        if (slkn_lowered_mode(desc->insts[i].op) == nir_var_shader_out && !desc->insts[i].origin)
            return true;
    }
    return false;
}

void slkn_record_outputs(slkn_applier *a)
{
    if (!has_new_output_access(a->desc))
        return;
    a->outputs = rzalloc(a->memory, slkn_outputs);
    const slk_shader_desc *before = &a->before->desc;
    for (uint32_t i = 0; i < before->inst_count; i++) {
        if (slkn_lowered_mode(before->insts[i].op) == nir_var_shader_out)
            note_access(a->outputs, a->b.shader, SLKN_OBJECT(nir_intrinsic_instr, before->insts[i].origin));
    }
    nir_foreach_shader_out_variable(var, a->b.shader) {
        if (var->data.fb_fetch_output && (var->data.access & ACCESS_COHERENT))
            note_coherent_variable(a->outputs, var);
    }
}

/* What was noted of a component. One in a 16-bit slot may have been narrowed from a generic slot. */
static output_component noted(slkn_outputs *outputs, const nir_intrinsic_instr *access, unsigned index)
{
    output_component component = components_for(outputs, access)[index];
    if (component.is_accessed || index / 4 < VARYING_SLOT_VAR0_16BIT)
        return component;
    unsigned generic = 2 * (index / 4 - VARYING_SLOT_VAR0_16BIT) + nir_intrinsic_io_semantics(access).high_16bits;
    output_component *wide = nir_intrinsic_has_write_mask(access) ? outputs->stores[0] : outputs->loads[0];
    return wide[4 * (VARYING_SLOT_VAR0 + generic) + index % 4];
}

/* Dwords that follow each other in a buffer become one capture, as the two of a 64-bit value must. */
static void restore_captures(slkn_outputs *outputs, nir_intrinsic_instr *store, const slkn_component_set *reached)
{
    slkn_capture captures[4] = {0}, *run = NULL;
    unsigned slot = (BITSET_FFS(reached->bits) - 1) / 4;
    for (unsigned i = 0; i < 4; i++) {
        output_component dword = noted(outputs, store, 4 * slot + i);
        if (!dword.is_captured || !BITSET_TEST(reached->bits, 4 * slot + i))
            run = NULL;
        else if (run && run->buffer == dword.xfb_buffer && run->offset + run->dwords == dword.xfb_offset)
            run->dwords++;
        else
            *(run = &captures[i]) = (slkn_capture){1, dword.xfb_buffer, dword.xfb_offset};
    }
    slkn_set_captures(store, captures);
}

/* NIR allows no store that neither hardware, the next stage nor transform feedback consumes. */
static bool is_consumed(const nir_shader *nir, nir_intrinsic_instr *store, nir_io_semantics sem)
{
    return (!sem.no_varying && !sem.no_sysval_output) || nir->info.stage == MESA_SHADER_TESS_CTRL ||
           (!sem.no_varying && nir_slot_is_varying(sem.location, MESA_SHADER_NONE)) ||
           (!sem.no_sysval_output && nir_slot_is_sysval_output(sem.location, MESA_SHADER_NONE)) ||
           nir_instr_xfb_write_mask(store);
}

bool slkn_restore_output(slkn_applier *a, nir_intrinsic_instr *access, const slk_qualifiers *io)
{
    nir_io_semantics sem = nir_intrinsic_io_semantics(access);
    bool is_captured = io->flags & SLK_VAR_IS_XFB;
    /* The notes on its slot may be those of another varying. */
    if (a->pass == SLKN_MOVES_VARYINGS && sem.location >= VARYING_SLOT_VAR0 && !is_captured)
        return true;

    slkn_component_set reached = slkn_reached_components(a->b.shader, access);
    output_component all = {0};
    bool is_read_back = false;
    unsigned i;
    BITSET_FOREACH_SET(i, reached.bits, SLKN_ALL_COMPONENTS) {
        merge(&all, noted(a->outputs, access, i));
        is_read_back |= a->outputs->loads[sem.high_16bits][i].is_accessed;
    }
    if (is_captured && all.is_accessed && slkn_can_capture(access))
        restore_captures(a->outputs, access, &reached);

    sem.fb_fetch_output_coherent = sem.fb_fetch_output && all.is_coherent;
    sem.no_varying = all.no_varying;
    sem.no_sysval_output = all.no_sysval_output;
    if (nir_intrinsic_has_write_mask(access) && !is_consumed(a->b.shader, access, sem))
        return is_read_back;
    nir_intrinsic_set_io_semantics(access, sem);
    return true;
}
