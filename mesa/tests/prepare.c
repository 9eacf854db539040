/* SPDX-License-Identifier: MIT */

/* What a driver does to its shaders before and around linking. */

#include "pipelines.h"

#include "nir_deref.h"

bool buffers_as_variables;

static void basic_loop(nir_shader *nir)
{
    bool progress;
    do {
        progress = nir_lower_vars_to_ssa(nir);
        progress |= nir_remove_dead_variables(nir, nir_var_function_temp | nir_var_shader_temp, NULL);
        progress |= nir_opt_copy_prop_vars(nir);
        progress |= nir_opt_dead_write_vars(nir);
        if (nir->options->lower_to_scalar) {
            nir_lower_alu_to_scalar(nir, NULL, NULL);
            nir_lower_phis_to_scalar(nir, false);
        }
        progress |= nir_copy_prop(nir);
        progress |= nir_opt_remove_phis(nir);
        progress |= nir_opt_dce(nir);
        progress |= nir_opt_dead_cf(nir);
        progress |= nir_opt_cse(nir);
        progress |= nir_opt_algebraic(nir);
        progress |= nir_opt_constant_folding(nir);
        progress |= nir_opt_undef(nir);
        progress |= nir_opt_loop_unroll(nir);
    } while (progress);
}

void (*optimize)(nir_shader *nir) = basic_loop;

static bool load_through_variable(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
    (void)data;
    if (load->intrinsic != nir_intrinsic_load_deref || nir_src_as_deref(load->src[0])->modes != nir_var_mem_ubo)
        return false;
    nir_deref_path path;
    nir_deref_path_init(&path, nir_src_as_deref(load->src[0]), NULL);
    nir_binding binding = nir_chase_binding(nir_src_for_ssa(&path.path[0]->def));
    nir_variable *var = path.path[0]->deref_type == nir_deref_type_cast && binding.success
                            ? nir_get_binding_variable(b->shader, binding)
                            : NULL;
    if (var) {
        b->cursor = nir_before_instr(&load->instr);
        nir_deref_instr *pointer = nir_build_deref_var(b, var);
        if (glsl_type_is_array(var->type))
            pointer = nir_build_deref_array(b, pointer, binding.indices[0].ssa);
        for (nir_deref_instr **step = &path.path[1]; *step; step++)
            pointer = nir_build_deref_follower(b, pointer, *step);
        nir_src_rewrite(&load->src[0], &pointer->def);
    }
    nir_deref_path_finish(&path);
    return var;
}

static void to_variables(nir_shader *nir)
{
    nir_lower_variable_initializers(nir, nir_var_function_temp);
    nir_lower_returns(nir);
    nir_inline_functions(nir);
    nir_copy_prop(nir);
    nir_opt_deref(nir);
    nir_remove_non_entrypoints(nir);
    nir_lower_variable_initializers(nir, nir_var_shader_out | nir_var_shader_temp);
    nir_split_var_copies(nir);
    nir_split_per_member_structs(nir);
    nir_lower_var_copies(nir);
    nir_remove_dead_variables(nir, SLKN_IO_MODES | nir_var_system_value, NULL);
    nir_lower_system_values(nir);
    nir_lower_clip_cull_distance_arrays(nir);
    if (nir->info.stage <= MESA_SHADER_GEOMETRY && nir->info.stage != MESA_SHADER_TESS_CTRL) {
        nir_lower_io_to_temporaries(nir, nir_shader_get_entrypoint(nir), true, false);
        nir_split_var_copies(nir);
        nir_lower_var_copies(nir);
    }
    nir_lower_global_vars_to_local(nir);
    nir_lower_array_deref_of_vec(nir, SLKN_IO_MODES, NULL,
                                 nir_lower_direct_array_deref_of_vec_load | nir_lower_indirect_array_deref_of_vec_load |
                                     nir_lower_direct_array_deref_of_vec_store |
                                     nir_lower_indirect_array_deref_of_vec_store);
    optimize(nir);
    if (buffers_as_variables && nir_shader_intrinsics_pass(nir, load_through_variable, nir_metadata_control_flow, NULL))
        optimize(nir);
}

static void to_lowered(nir_shader *nir, bool feeds_rasterizer, bool scalar_io)
{
    if (nir->info.has_transform_feedback_varyings && feeds_rasterizer)
        nir_shader_gather_xfb_info(nir);
    nir_lower_io_passes(nir, true);
    nir_remove_dead_variables(nir, SLKN_IO_MODES, NULL);
    if (scalar_io)
        slkn_scalarize_io(nir, SLKN_IO_MODES);
    optimize(nir);
    slkn_fold_io_offsets(nir, SLKN_IO_MODES);
}

/* Mesa's reader takes locations that its passes assert on. */
static bool has_too_many_locations(nir_shader *nir)
{
    nir_foreach_variable_with_modes(var, nir, SLKN_IO_MODES) {
        const glsl_type *type = nir_is_arrayed_io(var, nir->info.stage) ? glsl_get_array_element(var->type) : var->type;
        int end = var->data.location + glsl_count_attribute_slots(type, false);
        if (var->data.location >= VARYING_SLOT_VAR0 &&
            end > (var->data.patch ? VARYING_SLOT_TESS_MAX : VARYING_SLOT_MAX))
            return true;
    }
    return false;
}

pipeline prepare(const pipeline *p, form form)
{
    pipeline copy = copy_pipeline(p);
    for (unsigned i = 0; i < copy.count && form != AS_READ; i++) {
        nir_shader *nir = copy.shaders[i];
        to_variables(nir);
        if (has_too_many_locations(nir))
            return (pipeline){.name = p->name};
        bool is_last = i + 1 == copy.count || copy.shaders[i + 1]->info.stage == MESA_SHADER_FRAGMENT;
        if (form != VARIABLES)
            to_lowered(nir, is_last, form == LOWERED);
        nir_shader_gather_info(nir, nir_shader_get_entrypoint(nir));
    }
    return copy;
}
