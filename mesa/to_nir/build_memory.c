/* SPDX-License-Identifier: MIT */

/* Building addresses, and the loads and stores through them. */

#include "applier.h"

static nir_deref_instr *as_deref(nir_def *pointer)
{
    return nir_instr_as_deref(slkn_instr_of(pointer));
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
            pointer.component = index;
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
    if (pointer.component && nir_src_is_const(nir_src_for_ssa(pointer.component))) {
        uint64_t component = nir_src_as_uint(nir_src_for_ssa(pointer.component));
        value.count = glsl_get_vector_elements(as_deref(pointer.def)->type);
        if (component >= value.count)
            return;
        memset(value.swizzle, value.swizzle[0], value.count);
        mask = 1u << component;
        pointer.component = NULL;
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
    return pointer.component ? slkn_whole(nir_vector_extract(&a->b, value.def, pointer.component)) : value;
}
