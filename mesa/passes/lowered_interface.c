/* SPDX-License-Identifier: MIT */

/* What Mesa expects of linked, lowered I/O and stagelink lacks: dense bases, and no_varying. */

#include "call.h"

static bool note_input(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
    if (slkn_accessed_mode(intr) == nir_var_shader_in) {
        slkn_component_set *inputs = data, reached = slkn_reached_components(b->shader, intr);
        BITSET_OR(inputs->bits, inputs->bits, reached.bits);
    }
    return false;
}

/* A generic output that only transform feedback or its own stage reads is marked no_varying. */
static bool mark_output(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
    if (slkn_accessed_mode(intr) != nir_var_shader_out)
        return false;
    nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
    slkn_component_set *inputs = data, passed_on = slkn_reached_components(b->shader, intr);
    BITSET_AND(passed_on.bits, passed_on.bits, inputs->bits);
    if (!BITSET_IS_EMPTY(passed_on.bits))
        sem.no_varying = false;
    else if (sem.location >= VARYING_SLOT_VAR0)
        sem.no_varying = b->shader->info.stage == MESA_SHADER_TESS_CTRL || nir_instr_xfb_write_mask(intr);
    bool changes = sem.no_varying != nir_intrinsic_io_semantics(intr).no_varying;
    nir_intrinsic_set_io_semantics(intr, sem);
    return changes;
}

static void renumber(nir_shader *nir, nir_variable_mode mode)
{
    slkn_fold_io_offsets(nir, mode);
    nir_recompute_io_bases(nir, mode);
}

bool slkn_update_lowered_interface(nir_shader *producer, nir_shader *consumer)
{
    if (!slkn_has_lowered_io(producer) || !slkn_has_lowered_io(consumer))
        return false;
    renumber(producer, nir_var_shader_out);
    renumber(consumer, nir_var_shader_in);
    slkn_component_set inputs = {0};
    nir_shader_intrinsics_pass(consumer, note_input, nir_metadata_all, &inputs);
    return nir_shader_intrinsics_pass(producer, mark_output, nir_metadata_all, &inputs);
}
