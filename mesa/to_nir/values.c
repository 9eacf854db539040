/* SPDX-License-Identifier: MIT */

/* Finding the NIR for a result's operands, and reading their types. */

#include "applier.h"

slkn_value slkn_whole(nir_def *def)
{
    slkn_value value = {.def = def, .count = def ? def->num_components : 0};
    for (unsigned i = 0; i < value.count; i++)
        value.swizzle[i] = i;
    return value;
}

bool slkn_is_swizzle(const slkn_applier *a, const slk_inst *inst)
{
    bool regroups = inst->op == SLK_OP_EXTRACT || inst->op == SLK_OP_SHUFFLE || inst->op == SLK_OP_BITCAST;
    return regroups && !inst->origin && inst->arg_count == 1 && !slkn_is_aggregate(slkn_arg_type(a, inst, 0));
}

bool slkn_is_deferred(const slkn_applier *a, const slk_inst *inst)
{
    return inst->block == SLK_FLOATING ||
           (slkn_is_swizzle(a, inst) && a->desc->insts[a->desc->args[inst->first_arg]].block == SLK_FLOATING);
}

slkn_value slkn_value_at(slkn_applier *a, uint32_t index)
{
    const slk_inst *inst = &a->desc->insts[index];
    if (slkn_is_deferred(a, inst) && a->built_in[index] != nir_cursor_current_block(a->b.cursor)) {
        a->values[index] = slkn_build(a, inst);
        a->built_in[index] = nir_cursor_current_block(a->b.cursor);
    }
    return a->values[index];
}

nir_def *slkn_def_of(slkn_applier *a, slkn_value value)
{
    if (value.component)
        return &nir_build_deref_array(&a->b, nir_instr_as_deref(slkn_instr_of(value.def)), value.component)->def;
    unsigned swizzle[NIR_MAX_VEC_COMPONENTS];
    for (unsigned i = 0; i < value.count; i++)
        swizzle[i] = value.swizzle[i];
    return nir_swizzle(&a->b, value.def, swizzle, value.count);
}

slkn_value slkn_arg(slkn_applier *a, const slk_inst *inst, unsigned arg)
{
    return slkn_value_at(a, a->desc->args[inst->first_arg + arg]);
}

nir_def *slkn_arg_def(slkn_applier *a, const slk_inst *inst, unsigned arg)
{
    return slkn_def_of(a, slkn_arg(a, inst, arg));
}

void slkn_arg_defs(slkn_applier *a, const slk_inst *inst, nir_def **defs)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        defs[i] = slkn_arg_def(a, inst, i);
}

void slkn_set_sources(slkn_applier *a, nir_instr *instr, const slk_inst *inst)
{
    /* Building an operand may use the same list, so they are all built first. */
    nir_def *operands[NIR_INTRINSIC_MAX_INPUTS];
    slkn_arg_defs(a, inst, operands);
    slkn_sources(instr, &a->sources);
    for (unsigned i = 0; i < inst->arg_count; i++)
        **util_dynarray_element(&a->sources, nir_src *, i) = nir_src_for_ssa(operands[i]);
}

const slk_type *slkn_arg_type(const slkn_applier *a, const slk_inst *inst, unsigned arg)
{
    return &a->desc->types[a->desc->insts[a->desc->args[inst->first_arg + arg]].type];
}

const slk_type *slkn_part_type(const slkn_applier *a, const slk_type *type, unsigned index)
{
    bool has_members = type->kind == SLK_TYPE_STRUCT || type->kind == SLK_TYPE_BLOCK;
    return &a->desc->types[has_members ? a->desc->members[type->first_member + index].type : type->element];
}

bool slkn_is_aggregate(const slk_type *type)
{
    return type->kind >= SLK_TYPE_MATRIX && type->kind <= SLK_TYPE_BLOCK;
}

nir_alu_type slkn_alu_type(const slkn_applier *a, const slk_type *type)
{
    const slk_type *scalar = type->kind == SLK_TYPE_VECTOR ? &a->desc->types[type->element] : type;
    return slkn_scalar_type(scalar->scalar, scalar->bits);
}

unsigned slkn_bit_size(const slkn_applier *a, const slk_type *type)
{
    return nir_alu_type_get_type_size(slkn_alu_type(a, type));
}

unsigned slkn_components(const slk_type *type)
{
    return type->kind == SLK_TYPE_VECTOR ? type->count : 1;
}
