/* SPDX-License-Identifier: MIT */

/* Building loads and stores, through pointers or lowered. */

#include "applier.h"

static nir_deref_instr *as_deref(nir_def *pointer)
{
    return nir_instr_as_deref(pointer->parent_instr);
}

static nir_deref_instr *part_of(nir_builder *b, nir_deref_instr *whole, unsigned index)
{
    if (glsl_type_is_struct_or_ifc(whole->type))
        return nir_build_deref_struct(b, whole, index);
    return nir_build_deref_array_imm(b, whole, index);
}

static slkn_value build_path(slkn_applier *a, const slk_inst *inst)
{
    slkn_value pointer = slkn_arg(a, inst, 0);
    for (unsigned arg = 1; arg < inst->arg_count; arg++) {
        nir_deref_instr *whole = as_deref(pointer.def);
        if (glsl_type_is_struct_or_ifc(whole->type)) {
            const uint64_t *member = slkn_literals_of(a, &a->desc->insts[a->desc->args[inst->first_arg + arg]]);
            pointer = slkn_whole(&part_of(&a->b, whole, member ? *member : 0)->def);
            continue;
        }
        nir_def *index = nir_i2iN(&a->b, slkn_arg_def(a, inst, arg), whole->def.bit_size);
        /* Few NIR passes take the address of a component. */
        if (glsl_type_is_vector(whole->type))
            pointer.lane = index;
        else
            pointer = slkn_whole(&nir_build_deref_array(&a->b, whole, index)->def);
    }
    return pointer;
}

static slkn_value load(slkn_applier *a, nir_deref_instr *pointer, unsigned access)
{
    if (glsl_type_is_vector_or_scalar(pointer->type))
        return slkn_whole(nir_load_deref_with_access(&a->b, pointer, access));
    slkn_value whole = {.parts = ralloc_array(a->memory, slkn_value, glsl_get_length(pointer->type))};
    for (unsigned i = 0; i < glsl_get_length(pointer->type); i++)
        whole.parts[i] = load(a, part_of(&a->b, pointer, i), access);
    return whole;
}

void slkn_store(slkn_applier *a, nir_deref_instr *pointer, slkn_value value, unsigned mask, unsigned access)
{
    if (!value.parts) {
        nir_store_deref_with_access(&a->b, pointer, slkn_def_of(a, value), mask, access);
        return;
    }
    for (unsigned i = 0; i < glsl_get_length(pointer->type); i++)
        slkn_store(a, part_of(&a->b, pointer, i), value.parts[i], mask, access);
}

static void build_store(slkn_applier *a, const slk_inst *inst, unsigned access)
{
    slkn_value pointer = slkn_arg(a, inst, 0), value = slkn_arg(a, inst, 1);
    unsigned mask = inst->literal_count ? slkn_literals_of(a, inst)[0] : ~0u;
    if (pointer.lane && nir_src_is_const(nir_src_for_ssa(pointer.lane))) {
        uint64_t lane = nir_src_as_uint(nir_src_for_ssa(pointer.lane));
        value.count = glsl_get_vector_elements(as_deref(pointer.def)->type);
        if (lane >= value.count)
            return;
        memset(value.swizzle, value.swizzle[0], value.count);
        mask = 1u << lane;
        pointer.lane = NULL;
    }
    slkn_store(a, as_deref(slkn_def_of(a, pointer)), value, mask, access);
}

static nir_def *interpolate(slkn_applier *a, const slk_inst *inst, nir_deref_instr *input)
{
    nir_intrinsic_instr *intr = nir_intrinsic_instr_create(a->b.shader, slkn_intrinsic_from_op(inst->op));
    intr->src[0] = nir_src_for_ssa(&input->def);
    if (inst->arg_count > 1)
        intr->src[1] = nir_src_for_ssa(slkn_arg_def(a, inst, 1));
    intr->num_components = glsl_get_vector_elements(input->type);
    nir_def_init(&intr->instr, &intr->def, intr->num_components, glsl_get_bit_size(input->type));
    nir_builder_instr_insert(&a->b, &intr->instr);
    return &intr->def;
}

slkn_value slkn_build_access(slkn_applier *a, const slk_inst *inst)
{
    unsigned access = inst->flags & SLK_INST_VOLATILE ? ACCESS_VOLATILE : 0;
    if (inst->op == SLK_OP_ACCESS)
        return build_path(a, inst);
    if (inst->op == SLK_OP_STORE) {
        build_store(a, inst, access);
        return slkn_whole(NULL);
    }
    if (inst->op == SLK_OP_COPY_MEMORY) {
        /* The driver may be past lowering copies. */
        slkn_value value = load(a, as_deref(slkn_arg_def(a, inst, 1)), access);
        slkn_store(a, as_deref(slkn_arg_def(a, inst, 0)), value, ~0u, access);
        return slkn_whole(NULL);
    }
    slkn_value pointer = slkn_arg(a, inst, 0);
    slkn_value value = inst->op == SLK_OP_LOAD ? load(a, as_deref(pointer.def), access)
                                               : slkn_whole(interpolate(a, inst, as_deref(pointer.def)));
    return pointer.lane ? slkn_whole(nir_vector_extract(&a->b, value.def, pointer.lane)) : value;
}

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
        nir_intrinsic_set_dest_type(intr,
                                    inst->op == SLK_OP_LOAD_INTERPOLATED ? nir_type_float | intr->def.bit_size : type);
    }
}

nir_def *slkn_build_intrinsic(slkn_applier *a, const slk_inst *inst)
{
    nir_def *operands[3];
    for (unsigned i = 0; i < inst->arg_count; i++)
        operands[i] = slkn_arg_def(a, inst, i);
    nir_intrinsic_instr *intr = nir_intrinsic_instr_create(a->b.shader, intrinsic_for(a, inst));
    slkn_sources(&intr->instr, &a->sources);
    for (unsigned i = 0; i < inst->arg_count; i++)
        **util_dynarray_element(&a->sources, nir_src *, i) = nir_src_for_ssa(operands[i]);

    const nir_intrinsic_info *info = &nir_intrinsic_infos[intr->intrinsic];
    const slk_type *type = info->has_dest ? &a->desc->types[inst->type] : slkn_arg_type(a, inst, 0);
    if (info->dest_components == 0)
        intr->num_components = slkn_components(type);
    if (info->has_dest)
        nir_def_init(&intr->instr, &intr->def, slkn_components(type), slkn_bit_size(a, type));
    set_indices(a, intr, inst);
    bool is_output = inst->op == SLK_OP_LOAD_OUTPUT || inst->op == SLK_OP_STORE_OUTPUT;
    if (!is_output || slkn_restore_output(a, intr, &a->desc->ios[slkn_literals_of(a, inst)[0]].io))
        nir_builder_instr_insert(&a->b, &intr->instr);
    return info->has_dest ? &intr->def : NULL;
}
