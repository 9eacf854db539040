/* SPDX-License-Identifier: MIT */

/* Tidying a shader that a result has been applied to, so that it mostly needs no clean-up loop. */

#include "to_nir.h"

/* Whether stagelink has it in no block. */
static bool is_floating(nir_instr *instr)
{
    return instr->type == nir_instr_type_load_const || instr->type == nir_instr_type_undef ||
           (instr->type == nir_instr_type_deref && nir_instr_as_deref(instr)->deref_type == nir_deref_type_var);
}

/* The barycentrics without operands that have been seen, by sampling and interpolation. */
typedef nir_def *barycentrics[SLK_SAMPLING_SAMPLE + 1][INTERP_MODE_EXPLICIT + 1];

/* Each new load comes with its own barycentric, which an earlier one may serve for. Returns whether a
 * repeat is left, because it would take the dominator tree to tell. */
static bool share_barycentric(nir_function_impl *impl, nir_intrinsic_instr *intr, barycentrics seen)
{
    int sampling = slkn_sampling_from_intrinsic(intr->intrinsic);
    if (sampling < 0 || sampling > SLK_SAMPLING_SAMPLE || nir_intrinsic_interp_mode(intr) > INTERP_MODE_EXPLICIT)
        return false;
    nir_def **earlier = &seen[sampling][nir_intrinsic_interp_mode(intr)];
    nir_block *home = *earlier ? slkn_instr_of(*earlier)->block : NULL;
    if ((home == intr->instr.block || home == nir_start_block(impl)) && (*earlier)->bit_size == intr->def.bit_size) {
        nir_def_replace(&intr->def, *earlier);
        return false;
    }
    *earlier = &intr->def;
    return home;
}

/* Whether a load may repeat an earlier one, as it does after a duplicate varying has gone. */
static bool reads_again(const nir_shader *nir, nir_intrinsic_instr *load, slkn_component_set *read)
{
    slkn_component_set own = slkn_reached_components(nir, load), both;
    BITSET_AND(both.bits, own.bits, read->bits);
    BITSET_OR(read->bits, read->bits, own.bits);
    return !BITSET_IS_EMPTY(both.bits);
}

static void tidy(nir_function_impl *impl, slkn_outcome *outcome)
{
    barycentrics seen = {0};
    slkn_component_set read = {0};
    nir_foreach_block(block, impl) {
        nir_foreach_instr_safe(instr, block) {
            if (is_floating(instr) && nir_def_is_unused(nir_instr_def(instr)))
                nir_instr_remove(instr);
            if (instr->type != nir_instr_type_intrinsic || !outcome->changes_loads)
                continue;
            nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
            outcome->has_new_code |= slkn_accessed_mode(intr) == nir_var_shader_in
                                         ? reads_again(impl->function->shader, intr, &read)
                                         : share_barycentric(impl, intr, seen);
        }
    }
    slkn_code_changed(impl);
}

void slkn_finish(nir_shader *nir, slkn_outcome *outcome)
{
    if (!outcome->changed)
        return;
    nir_foreach_function_impl(impl, nir)
        tidy(impl, outcome);
    if (outcome->changes_variables) {
        nir_fixup_deref_modes(nir);
        nir_fixup_deref_types(nir);
    }
    /* Mesa's own passes leave no temporaries, so their callers do not clean any up. */
    if (outcome->adds_temporaries && exec_list_is_singular(&nir->functions)) {
        nir_lower_global_vars_to_local(nir);
        nir_lower_vars_to_ssa(nir);
        nir_remove_dead_variables(nir, nir_var_function_temp | nir_var_shader_temp, NULL);
    }
}
