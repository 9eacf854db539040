/* SPDX-License-Identifier: MIT */

/* What Mesa expects of linked, lowered I/O and stagelink has no notion of. */

#include "call.h"

/* For each slot, the components that are reached. */
typedef struct reach {
    uint8_t components[NUM_TOTAL_VARYING_SLOTS];
} reach;

static unsigned component_mask(nir_intrinsic_instr *intr)
{
    const nir_def *data = nir_intrinsic_has_write_mask(intr) ? intr->src[0].ssa : &intr->def;
    return data->bit_size == 64 ? 0xf : (BITFIELD_MASK(data->num_components) << nir_intrinsic_component(intr)) & 0xf;
}

static unsigned end_slot(nir_io_semantics sem)
{
    return MIN2(sem.location + sem.num_slots, NUM_TOTAL_VARYING_SLOTS);
}

static bool note_input(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
    (void)b;
    uint32_t op = slkn_lowered_op(intr->intrinsic);
    if (op != SLK_OP_LOAD_INPUT && op != SLK_OP_LOAD_INTERPOLATED)
        return false;
    nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
    for (unsigned slot = sem.location; slot < end_slot(sem); slot++)
        ((reach *)data)->components[slot] |= component_mask(intr);
    return false;
}

/* A generic output that only transform feedback or its own stage reads is marked no_varying. */
static bool mark_output(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
    uint32_t op = slkn_lowered_op(intr->intrinsic);
    if (op != SLK_OP_LOAD_OUTPUT && op != SLK_OP_STORE_OUTPUT)
        return false;
    nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
    bool is_read = false;
    for (unsigned slot = sem.location; slot < end_slot(sem); slot++)
        is_read |= ((const reach *)data)->components[slot] & component_mask(intr);
    if (is_read)
        sem.no_varying = false;
    else if (sem.location >= VARYING_SLOT_VAR0)
        sem.no_varying = b->shader->info.stage == MESA_SHADER_TESS_CTRL || nir_instr_xfb_write_mask(intr);
    nir_intrinsic_set_io_semantics(intr, sem);
    return false;
}

static void renumber(nir_shader *nir, nir_variable_mode mode)
{
    nir_io_add_const_offset_to_base(nir, mode);
    nir_recompute_io_bases(nir, mode);
}

void slkn_settle_interface(nir_shader *producer, nir_shader *consumer)
{
    renumber(producer, nir_var_shader_out);
    renumber(consumer, nir_var_shader_in);
    reach inputs = {0};
    nir_shader_intrinsics_pass(consumer, note_input, nir_metadata_all, &inputs);
    nir_shader_intrinsics_pass(producer, mark_output, nir_metadata_all, &inputs);
}
