/* SPDX-License-Identifier: MIT */

/* Building a result's new instructions in NIR: arithmetic and copies here, the rest through here. */

#include "applier.h"

/* Whether NIR can hold a value of this type, if need be in parts. */
static bool is_made_of_numbers(const slk_shader_desc *desc, const slk_type *type)
{
    if (type->kind == SLK_TYPE_MATRIX || type->kind == SLK_TYPE_ARRAY)
        return is_made_of_numbers(desc, &desc->types[type->element]);
    if (type->kind == SLK_TYPE_VECTOR)
        return nir_num_components_valid(type->count);
    for (unsigned i = 0; slkn_is_aggregate(type) && i < type->count; i++) {
        if (!is_made_of_numbers(desc, &desc->types[desc->members[type->first_member + i].type]))
            return false;
    }
    return slkn_is_aggregate(type) || type->kind == SLK_TYPE_SCALAR;
}

/* How a new instruction is built. */
typedef enum build_kind {
    CANNOT_BUILD,
    SAME_VALUE,
    COMPOSITE,
    ARITHMETIC,
    PHI,
    COPY_OF_ORIGIN,
    VARIABLE_ADDRESS,
    THROUGH_POINTER,
    INTRINSIC,
} build_kind;

static build_kind kind_of(uint32_t op)
{
    switch (op) {
    case SLK_OP_COPY: case SLK_OP_BITCAST:
        return SAME_VALUE;
    case SLK_OP_UNDEF: case SLK_OP_CONST: case SLK_OP_CONSTRUCT: case SLK_OP_EXTRACT: case SLK_OP_INSERT:
    case SLK_OP_SHUFFLE:
        return COMPOSITE;
    case SLK_OP_DOT: case SLK_OP_SLE: case SLK_OP_SGT: case SLK_OP_ULE: case SLK_OP_UGT: case SLK_OP_FLE:
    case SLK_OP_FGT: case SLK_OP_FTOF: case SLK_OP_STOS: case SLK_OP_UTOU: case SLK_OP_STOF: case SLK_OP_UTOF:
    case SLK_OP_FTOS: case SLK_OP_FTOU:
        return ARITHMETIC;
    case SLK_OP_PHI:
        return PHI;
    case SLK_OP_FOREIGN:
        return COPY_OF_ORIGIN;
    case SLK_OP_VAR:
        return VARIABLE_ADDRESS;
    case SLK_OP_ACCESS:
        return THROUGH_POINTER;
    case SLK_OP_BARYCENTRIC: case SLK_OP_LOAD_SYSTEM: case SLK_OP_LOAD_UNIFORM:
        return INTRINSIC;
    default:
        return slkn_alu_from_op(op) != nir_num_opcodes            ? ARITHMETIC
               : slkn_intrinsic_from_op(op) != nir_num_intrinsics ? THROUGH_POINTER
               : slkn_lowered_mode(op)                            ? INTRINSIC
                                                                  : CANNOT_BUILD;
    }
}

bool slkn_can_build(const slk_shader_desc *desc, const slk_inst *inst)
{
    const slk_type *type = &desc->types[inst->type];
    if (inst->op == SLK_OP_LOAD_SYSTEM && desc->literals[inst->first_literal] == SLK_SYSTEM_OTHER)
        return false;
    switch (kind_of(inst->op)) {
    case CANNOT_BUILD:
        return false;
    case SAME_VALUE: case VARIABLE_ADDRESS:
        return true;
    case COPY_OF_ORIGIN:
        return slkn_is_object(inst->origin);
    case COMPOSITE:
        return is_made_of_numbers(desc, type);
    case THROUGH_POINTER:
        return inst->op == SLK_OP_ACCESS || type->kind == SLK_TYPE_VOID || is_made_of_numbers(desc, type);
    default:
        return type->kind == SLK_TYPE_VOID || (slkn_is_numeric(type) && is_made_of_numbers(desc, type));
    }
}

static nir_def *convert_number(nir_builder *b, nir_def *number, nir_alu_type from, nir_alu_type to, unsigned bits)
{
    return nir_type_convert(b, number, from, to | bits, nir_rounding_mode_undef);
}

static nir_def *build_arithmetic(slkn_applier *a, const slk_inst *inst)
{
    nir_builder *b = &a->b;
    nir_def *x[3] = {0};
    slkn_arg_defs(a, inst, x);
    unsigned bits = slkn_bit_size(a, &a->desc->types[inst->type]);
    slkn_set_float_controls(b, (inst->flags & SLK_INST_EXACT) || slkn_is_exact_for_nan(inst->op, 0));

    switch (inst->op) {
    /* Drivers lower flrp once, and may have done so. */
    case SLK_OP_MIX: return nir_fadd(b, nir_fmul(b, x[0], nir_fsub_imm(b, 1, x[2])), nir_fmul(b, x[1], x[2]));
    case SLK_OP_DOT: return nir_fdot(b, x[0], x[1]);
    case SLK_OP_SHL: case SLK_OP_SSHR: case SLK_OP_USHR:
        return nir_build_alu2(b, slkn_alu_from_op(inst->op), x[0], nir_u2u32(b, x[1]));
    case SLK_OP_SLE: return nir_ige(b, x[1], x[0]);
    case SLK_OP_SGT: return nir_ilt(b, x[1], x[0]);
    case SLK_OP_ULE: return nir_uge(b, x[1], x[0]);
    case SLK_OP_UGT: return nir_ult(b, x[1], x[0]);
    case SLK_OP_FLE: return nir_fge(b, x[1], x[0]);
    case SLK_OP_FGT: return nir_flt(b, x[1], x[0]);
    case SLK_OP_FTOF: return convert_number(b, x[0], nir_type_float, nir_type_float, bits);
    case SLK_OP_STOS: return convert_number(b, x[0], nir_type_int, nir_type_int, bits);
    case SLK_OP_UTOU: return convert_number(b, x[0], nir_type_uint, nir_type_uint, bits);
    case SLK_OP_STOF: return convert_number(b, x[0], nir_type_int, nir_type_float, bits);
    case SLK_OP_UTOF: return convert_number(b, x[0], nir_type_uint, nir_type_float, bits);
    case SLK_OP_FTOS: return convert_number(b, x[0], nir_type_float, nir_type_int, bits);
    case SLK_OP_FTOU: return convert_number(b, x[0], nir_type_float, nir_type_uint, bits);
    default: return nir_build_alu(b, slkn_alu_from_op(inst->op), x[0], x[1], x[2], NULL);
    }
}

/* A foreign instruction like its origin, which is usually in another stage. */
static nir_def *build_copy(slkn_applier *a, const slk_inst *inst)
{
    nir_instr *source = SLKN_OBJECT(nir_instr, inst->origin);
    if (source->type == nir_instr_type_alu) {
        nir_def *operands[NIR_ALU_MAX_INPUTS];
        slkn_arg_defs(a, inst, operands);
        bool keeps_nan = slkn_is_exact_for_nan(inst->op, slkn_literals_of(a, inst)[1]);
        slkn_set_float_controls(&a->b, (inst->flags & SLK_INST_EXACT) || keeps_nan);
        return nir_build_alu_src_arr(&a->b, nir_instr_as_alu(source)->op, operands);
    }
    nir_instr *copy = nir_instr_clone(a->b.shader, source);
    slkn_set_sources(a, copy, inst);
    nir_builder_instr_insert(&a->b, copy);
    return nir_instr_def(copy);
}

/* Its operands are stand-ins until the whole function is built. */
static nir_def *build_phi(slkn_applier *a, const slk_inst *inst)
{
    const slk_type *type = &a->desc->types[inst->type];
    nir_phi_instr *phi = nir_phi_instr_create(a->b.shader);
    nir_def_init(&phi->instr, &phi->def, slkn_components(type), slkn_bit_size(a, type));
    for (unsigned i = 0; i < inst->arg_count; i++)
        nir_phi_instr_add_src(phi, SLKN_OBJECT(nir_block, a->desc->blocks[slkn_literals_of(a, inst)[i]].origin),
                              &phi->def);
    nir_block *block = nir_cursor_current_block(a->b.cursor);
    nir_instr_insert(nir_before_block(block), &phi->instr);
    a->b.cursor = nir_after_phis(block);
    return &phi->def;
}

/* In stagelink, scalar operands may give a vector. */
static slkn_value broadcast(slkn_applier *a, const slk_inst *inst, nir_def *def)
{
    slkn_value value = slkn_whole(def);
    value.count = slkn_components(&a->desc->types[inst->type]);
    return value;
}

slkn_value slkn_build(slkn_applier *a, const slk_inst *inst)
{
    switch (kind_of(inst->op)) {
    case SAME_VALUE:
        return slkn_arg(a, inst, 0);
    case COMPOSITE:
        return slkn_build_composite(a, inst);
    case ARITHMETIC:
        a->has_new_code = true;
        return broadcast(a, inst, build_arithmetic(a, inst));
    case PHI:
        a->has_new_code = true;
        return slkn_whole(build_phi(a, inst));
    case COPY_OF_ORIGIN:
        a->has_new_code = true;
        return broadcast(a, inst, build_copy(a, inst));
    case VARIABLE_ADDRESS:
        return slkn_whole(&nir_build_deref_var(&a->b, a->variables[slkn_literals_of(a, inst)[0]])->def);
    case THROUGH_POINTER:
        a->changed = a->has_new_code = true;
        return slkn_build_access(a, inst);
    default:
        a->changed = true;
        return slkn_whole(slkn_build_intrinsic(a, inst));
    }
}
