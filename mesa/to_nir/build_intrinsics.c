/* SPDX-License-Identifier: MIT */

/* Building lowered loads and stores, barycentrics and system values. */

#include "applier.h"

static nir_intrinsic_op intrinsic_for(const slkn_applier *a, const slk_inst *inst)
{
    const uint64_t *literals = slkn_literals_of(a, inst);
    switch (inst->op) {
    case SLK_OP_BARYCENTRIC: return slkn_intrinsic_from_sampling(literals[1]);
    case SLK_OP_LOAD_SYSTEM: return slkn_intrinsic_from_system_value(literals[0]);
    case SLK_OP_LOAD_UNIFORM: return nir_intrinsic_load_uniform;
    default: {
        bool arrayed = inst->arg_count > (inst->op == SLK_OP_STORE_OUTPUT ? 2 : 1);
        return slkn_lowered_intrinsic(a->b.shader->info.stage, inst->op, &a->desc->ios[literals[0]], arrayed);
    }
    }
}

/* nir_lower_uniforms_to_ubo misjudges the alignment of a constant offset, so that goes in the base. */
static void set_uniform_range(slkn_applier *a, nir_intrinsic_instr *load, unsigned base, unsigned range)
{
    uint64_t offset = nir_src_is_const(load->src[0]) ? nir_src_as_uint(load->src[0]) : 0;
    if (offset > 0 && offset < range) {
        load->src[0] = nir_src_for_ssa(nir_imm_int(&a->b, 0));
        base += offset;
        range -= offset;
    }
    nir_intrinsic_set_base(load, base);
    nir_intrinsic_set_range(load, range);
}

/* nir_lower_io gives some of a variable's qualifiers only to its loads, and some only to its stores. */
static slk_io qualifiers_to_lower(const nir_shader *nir, slk_io variable, bool is_store)
{
    variable.io.flags &= ~(is_store ? SLK_VAR_FB_FETCH : SLK_VAR_INVARIANT);
    if (!is_store)
        variable.io.index = 0;
    if (nir->options->io_options & nir_io_mediump_is_32bit)
        variable.io.precision = SLK_PRECISION_NONE;
    return variable;
}

static void set_indices(slkn_applier *a, nir_intrinsic_instr *intr, const slk_inst *inst)
{
    const uint64_t *literals = slkn_literals_of(a, inst);
    if (inst->op == SLK_OP_BARYCENTRIC) {
        nir_intrinsic_set_interp_mode(intr, literals[0]);
    } else if (inst->op == SLK_OP_LOAD_UNIFORM) {
        set_uniform_range(a, intr, literals[0], literals[1]);
    } else if (inst->op != SLK_OP_LOAD_SYSTEM) {
        slk_io io = a->desc->ios[literals[0]];
        if (a->pass == SLKN_LOWERS_VARIABLES)
            io = qualifiers_to_lower(a->b.shader, io, inst->op == SLK_OP_STORE_OUTPUT);
        slkn_set_lowered_io(a->b.shader, intr, &io);
    }
    if (inst->op == SLK_OP_STORE_OUTPUT) {
        nir_intrinsic_set_write_mask(intr, literals[1]);
        nir_intrinsic_set_src_type(intr, slkn_alu_type(a, slkn_arg_type(a, inst, 0)));
    } else if (nir_intrinsic_has_dest_type(intr)) {
        nir_alu_type type = slkn_alu_type(a, &a->desc->types[inst->type]);
        if (inst->op == SLK_OP_LOAD_INTERPOLATED)
            type = nir_type_float | intr->def.bit_size;
        else if (inst->op == SLK_OP_LOAD_INPUT)
            type = slkn_loaded_type(a->b.shader->options, type);
        nir_intrinsic_set_dest_type(intr, type);
    }
}

nir_def *slkn_build_intrinsic(slkn_applier *a, const slk_inst *inst)
{
    nir_intrinsic_instr *intr = nir_intrinsic_instr_create(a->b.shader, intrinsic_for(a, inst));
    slkn_set_sources(a, &intr->instr, inst);

    const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
    const slk_type *type = info->has_dest ? &a->desc->types[inst->type] : slkn_arg_type(a, inst, 0);
    if (info->dest_components == 0)
        intr->num_components = slkn_components(type);
    if (info->has_dest)
        nir_def_init(&intr->instr, &intr->def, slkn_components(type), slkn_bit_size(a, type));
    set_indices(a, intr, inst);
    bool is_output = slkn_lowered_mode(inst->op) == nir_var_shader_out;
    if (!is_output || slkn_restore_output(a, intr, &a->desc->ios[slkn_literals_of(a, inst)[0]].io))
        nir_builder_instr_insert(&a->b, &intr->instr);
    return info->has_dest ? &intr->def : NULL;
}
