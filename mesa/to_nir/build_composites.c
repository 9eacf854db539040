/* SPDX-License-Identifier: MIT */

/* Building constants, and values that only regroup others. */

#include "applier.h"

static slkn_value new_aggregate(slkn_applier *a, const slk_type *type)
{
    return (slkn_value){.parts = ralloc_array(a->memory, slkn_value, type->count)};
}

/* `bits` is NULL for zero. */
static slkn_value build_constant(slkn_applier *a, const slk_type *type, bool defined, const uint64_t *bits)
{
    if (slkn_is_aggregate(type)) {
        slkn_value whole = new_aggregate(a, type);
        for (unsigned i = 0; i < type->count; i++)
            whole.parts[i] = build_constant(a, slkn_part_type(a, type, i), defined, NULL);
        return whole;
    }
    unsigned count = slkn_components(type), width = slkn_bit_size(a, type);
    if (!defined) {
        /* nir_undef would put it at the top of the function, which may be after the cursor. */
        nir_undef_instr *undef = nir_undef_instr_create(a->b.shader, count, width);
        nir_builder_instr_insert(&a->b, &undef->instr);
        return slkn_whole(&undef->def);
    }
    nir_const_value values[NIR_MAX_VEC_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        values[i] = nir_const_value_for_raw_uint(bits ? bits[i] : 0, width);
    return slkn_whole(nir_build_imm(&a->b, count, width, values));
}

static nir_scalar component(slkn_value vector, unsigned index)
{
    return (nir_scalar){vector.def, vector.swizzle[index]};
}

static slkn_value gather(slkn_applier *a, nir_scalar *scalars, unsigned count)
{
    slkn_value swizzled = {.def = scalars[0].def, .count = count};
    for (unsigned i = 0; i < count; i++) {
        if (scalars[i].def != swizzled.def)
            return slkn_whole(nir_vec_scalars(&a->b, scalars, count));
        swizzled.swizzle[i] = scalars[i].comp;
    }
    return swizzled;
}

/* Lays the components of all operands end to end, and returns how many there are. */
static unsigned concatenate(slkn_applier *a, const slk_inst *inst, nir_scalar *scalars)
{
    unsigned count = 0;
    for (unsigned arg = 0; arg < inst->arg_count; arg++) {
        slkn_value part = slkn_arg(a, inst, arg);
        for (unsigned i = 0; i < part.count; i++)
            scalars[count++] = component(part, i);
    }
    return count;
}

static slkn_value extract(slkn_applier *a, slkn_value whole, const uint64_t *path, unsigned depth)
{
    for (unsigned i = 0; i < depth; i++)
        whole = whole.parts ? whole.parts[path[i]] : gather(a, (nir_scalar[]){component(whole, path[i])}, 1);
    return whole;
}

static slkn_value insert(slkn_applier *a, const slk_type *type, slkn_value whole, slkn_value part,
                         const uint64_t *path, unsigned depth)
{
    if (depth == 0)
        return part;
    if (whole.parts) {
        slkn_value result = new_aggregate(a, type);
        memcpy(result.parts, whole.parts, type->count * sizeof(slkn_value));
        result.parts[*path] = insert(a, slkn_part_type(a, type, *path), whole.parts[*path], part, path + 1, depth - 1);
        return result;
    }
    nir_scalar scalars[NIR_MAX_VEC_COMPONENTS] = {0};
    for (unsigned i = 0; i < whole.count; i++)
        scalars[i] = i == *path ? component(part, 0) : component(whole, i);
    return gather(a, scalars, whole.count);
}

slkn_value slkn_build_composite(slkn_applier *a, const slk_inst *inst)
{
    const slk_type *type = &a->desc->types[inst->type];
    const uint64_t *literals = slkn_literals_of(a, inst);
    if (inst->op == SLK_OP_EXTRACT)
        return extract(a, slkn_arg(a, inst, 0), literals, inst->literal_count);

    nir_scalar all[2 * NIR_MAX_VEC_COMPONENTS] = {0}, picked[NIR_MAX_VEC_COMPONENTS] = {0};
    switch (inst->op) {
    case SLK_OP_CONSTRUCT: {
        if (!slkn_is_aggregate(type))
            return gather(a, all, concatenate(a, inst, all));
        slkn_value whole = new_aggregate(a, type);
        for (unsigned i = 0; i < inst->arg_count; i++)
            whole.parts[i] = slkn_arg(a, inst, i);
        return whole;
    }
    case SLK_OP_INSERT: {
        slkn_value part = slkn_arg(a, inst, 0);
        return insert(a, type, slkn_arg(a, inst, 1), part, literals, inst->literal_count);
    }
    case SLK_OP_SHUFFLE: {
        unsigned count = concatenate(a, inst, all);
        for (unsigned i = 0; i < inst->literal_count; i++)
            picked[i] = all[literals[i] < count ? literals[i] : 0];
        return gather(a, picked, inst->literal_count);
    }
    default:
        return build_constant(a, type, inst->op == SLK_OP_CONST, literals);
    }
}
