/* SPDX-License-Identifier: MIT */

/* Instructions. Each becomes one of stagelink's, with the NIR instruction as its origin. */

#include "converter.h"

static uint32_t def_type(slkn_converter *c, const nir_def *def, nir_alu_type kind)
{
    return def ? slkn_numeric_type(c, kind, def->bit_size, def->num_components) : SLKN_VOID;
}

static uint32_t value_of(slkn_converter *c, nir_src src)
{
    return c->values[src.ssa->index];
}

static uint32_t scalar_kind(slkn_converter *c, uint32_t value)
{
    const slk_type *type = slkn_type_at(c, slkn_inst(c, value)->type);
    return (type->kind == SLK_TYPE_VECTOR ? slkn_type_at(c, type->element) : type)->scalar;
}

static bool is_typeless(nir_op op)
{
    return nir_op_is_vec_or_mov(op) || op == nir_op_bcsel;
}

/* By its first arithmetic user, or by that one's if it is typeless. */
static bool is_read_as_float(const nir_def *def)
{
    for (unsigned steps = 0; def && steps < 8; steps++) {
        const nir_def *passed_on = NULL;
        nir_foreach_use(use, def) {
            if (nir_src_parent_instr(use)->type != nir_instr_type_alu)
                continue;
            const nir_alu_instr *user = nir_instr_as_alu(nir_src_parent_instr(use));
            unsigned operand = container_of(use, nir_alu_src, src) - user->src;
            nir_alu_type kind = nir_alu_type_get_base_type(nir_op_infos[user->op].input_types[operand]);
            if (!is_typeless(user->op))
                return kind == nir_type_float;
            passed_on = &user->def;
            break;
        }
        def = passed_on;
    }
    return false;
}

/* What only passes values on has no type in NIR. Calling floats integers would take a bitcast to turn them
 * back, and no arithmetic moves that feeds one. */
static nir_alu_type alu_kind(slkn_converter *c, const nir_alu_instr *alu, const uint32_t *args)
{
    const nir_op_info *info = &nir_op_infos[alu->op];
    if (!is_typeless(alu->op))
        return info->output_type;
    for (unsigned i = 0; i < info->num_inputs; i++) {
        if (scalar_kind(c, args[i]) == SLK_SCALAR_FLOAT)
            return nir_type_float;
    }
    return is_read_as_float(&alu->def) ? nir_type_float : info->output_type;
}

/* Likewise. Only the values that come before it have a type yet. */
static nir_alu_type phi_kind(slkn_converter *c, nir_phi_instr *phi)
{
    nir_foreach_phi_src(src, phi) {
        if (src->pred->index < phi->instr.block->index && scalar_kind(c, value_of(c, src->src)) == SLK_SCALAR_FLOAT)
            return nir_type_float;
    }
    return is_read_as_float(&phi->def) ? nir_type_float : nir_type_uint;
}

/* What a source points to, or SLKN_VOID unless it is the address of a variable or of a part of one. */
static uint32_t pointee(slkn_converter *c, nir_src src)
{
    const slk_type *type = slkn_type_at(c, slkn_inst(c, value_of(c, src))->type);
    return type->kind == SLK_TYPE_POINTER ? type->element : SLKN_VOID;
}

/* Emits an instruction whose operands are the sources of `instr` as they are. */
static uint32_t emit_plain(slkn_converter *c, nir_instr *instr, uint32_t op, uint32_t type, slkn_literals literals)
{
    uint32_t value = slkn_emit(c, op, type, SLKN_ORIGIN(instr), SLKN_NO_ARGS, literals);
    slkn_sources(instr, &c->sources);
    util_dynarray_foreach(&c->sources, nir_src *, src)
        SLKN_APPEND(&c->args, uint32_t, value_of(c, **src));
    slkn_inst(c, value)->arg_count = util_dynarray_num_elements(&c->sources, nir_src *);
    return value;
}

static uint32_t emit_foreign(slkn_converter *c, nir_instr *instr, nir_alu_type kind, uint32_t effects)
{
    bool portable = effects && !(effects & SLK_EFFECT_STAGE_BOUND);
    uint64_t tag = portable ? slkn_portable_tag(c->portable, instr) : SLKN_ORIGIN(instr);
    return emit_plain(c, instr, SLK_OP_FOREIGN, def_type(c, nir_instr_def(instr), kind), SLKN_LITERALS(tag, effects));
}

static uint32_t alu_operand(slkn_converter *c, nir_alu_instr *alu, unsigned index)
{
    const nir_alu_src *src = &alu->src[index];
    uint32_t whole = value_of(c, src->src);
    unsigned count = nir_ssa_alu_instr_src_components(alu, index);
    uint64_t swizzle[NIR_MAX_VEC_COMPONENTS];
    bool identity = count == src->src.ssa->num_components;
    for (unsigned i = 0; i < count; i++) {
        swizzle[i] = src->swizzle[i];
        identity &= swizzle[i] == i;
    }
    if (identity)
        return whole;

    /* An extract would be dead code, which is not worth an edit. */
    if (slkn_inst(c, whole)->op == SLK_OP_UNDEF) {
        uint32_t type = slkn_numeric_type(c, nir_type_uint, src->src.ssa->bit_size, count);
        return slkn_emit_floating(c, SLK_OP_UNDEF, type, 0, SLKN_NO_ARGS, SLKN_NO_LITERALS);
    }

    /* Scalar code reads each component of a vector many times, and every pass pays by the instruction. */
    uint32_t *known = count == 1 && swizzle[0] < 4 ? &c->extracts[src->src.ssa->index][swizzle[0]] : &(uint32_t){0};
    if (*known && slkn_inst(c, *known)->block == c->block)
        return *known;

    uint32_t type = slkn_numeric_type(c, slkn_scalar_type(scalar_kind(c, whole), 0), src->src.ssa->bit_size, count);
    uint32_t op = count == 1 ? SLK_OP_EXTRACT : SLK_OP_SHUFFLE;
    return *known = slkn_emit(c, op, type, 0, SLKN_ARGS(whole), (slkn_literals){swizzle, count});
}

static uint32_t convert_alu(slkn_converter *c, nir_alu_instr *alu)
{
    const nir_op_info *info = &nir_op_infos[alu->op];
    uint32_t args[NIR_ALU_MAX_INPUTS];
    uint32_t op = slkn_tests_bits_for_infinity(alu) ? SLK_OP_FOREIGN : slkn_op_from_alu(alu->op);
    for (unsigned i = 0; i < info->num_inputs; i++) {
        args[i] = alu_operand(c, alu, i);
        if (nir_src_bit_size(alu->src[i].src) == 1 && !slkn_takes_booleans(op))
            op = SLK_OP_FOREIGN;
    }
    uint64_t foreign[] = {0, 0};
    if (op == SLK_OP_FOREIGN) {
        foreign[0] = slkn_portable_tag(c->portable, &alu->instr);
        foreign[1] = slkn_alu_effects(alu);
    }
    uint32_t value = slkn_emit(c, op, def_type(c, &alu->def, alu_kind(c, alu, args)), SLKN_ORIGIN(alu),
                               (slkn_args){args, info->num_inputs}, (slkn_literals){foreign, foreign[1] ? 2 : 0});
    bool is_exact = slkn_is_exact(alu) && !slkn_is_exact_for_nan(op, foreign[1]);
    slkn_inst(c, value)->flags = is_exact ? SLK_INST_EXACT : 0;
    if (slkn_preserving_controls(alu))
        c->desc.info.flags |= SLK_SHADER_PRESERVE_INF_NAN;
    return value;
}

static uint32_t convert_deref(slkn_converter *c, nir_deref_instr *deref)
{
    if (deref->deref_type == nir_deref_type_var) {
        uint32_t index = slkn_variable(c, deref->var, 0);
        uint32_t type = slkn_pointer_type(c, util_dynarray_element(&c->variables, slk_variable, index)->type);
        return slkn_emit_floating(c, SLK_OP_VAR, type, SLKN_ORIGIN(deref), SLKN_NO_ARGS, SLKN_LITERALS(index));
    }
    /* From a cast on, an address is only a number. One that hides a variable has unknown effects. */
    uint32_t whole = pointee(c, deref->parent);
    if (whole == SLKN_VOID)
        return emit_foreign(c, &deref->instr, nir_type_uint, slkn_pointer_effects(deref));
    bool is_member = deref->deref_type == nir_deref_type_struct;
    uint32_t part = slkn_child_type(c, whole, is_member ? deref->strct.index : 0);
    if ((!is_member && deref->deref_type != nir_deref_type_array) || part == SLKN_VOID)
        return emit_foreign(c, &deref->instr, nir_type_uint, 0);

    uint32_t index = is_member ? slkn_emit_floating(c, SLK_OP_CONST, slkn_numeric_type(c, nir_type_uint, 32, 1), 0,
                                                    SLKN_NO_ARGS, SLKN_LITERALS(deref->strct.index))
                               : value_of(c, deref->arr.index);
    return slkn_emit(c, SLK_OP_ACCESS, slkn_pointer_type(c, part), SLKN_ORIGIN(deref),
                     SLKN_ARGS(value_of(c, deref->parent), index), SLKN_NO_LITERALS);
}

/* Whether stagelink's operation of that name can stand for this access through a pointer. */
static bool is_plain_access(slkn_converter *c, nir_intrinsic_instr *intr)
{
    if (intr->intrinsic == nir_intrinsic_copy_deref)
        return pointee(c, intr->src[0]) != SLKN_VOID && pointee(c, intr->src[0]) == pointee(c, intr->src[1]);
    bool writes_nothing = nir_intrinsic_has_write_mask(intr) && !nir_intrinsic_write_mask(intr);
    return slkn_is_numeric(slkn_type_at(c, pointee(c, intr->src[0]))) && !writes_nothing;
}

static uint32_t convert_access(slkn_converter *c, nir_intrinsic_instr *intr, uint32_t op)
{
    uint64_t mask = op == SLK_OP_STORE ? nir_intrinsic_write_mask(intr) : 0;
    bool partial = mask && mask != BITFIELD_MASK(intr->num_components);
    uint32_t type = nir_intrinsic_infos[intr->intrinsic].has_dest ? pointee(c, intr->src[0]) : SLKN_VOID;
    uint32_t value = emit_plain(c, &intr->instr, op, type, (slkn_literals){&mask, partial});
    slkn_inst(c, value)->flags = slkn_is_volatile(intr) ? SLK_INST_VOLATILE : 0;
    return value;
}

static uint32_t convert_lowered_io(slkn_converter *c, nir_intrinsic_instr *intr, uint32_t op)
{
    uint64_t io = util_dynarray_num_elements(&c->ios, slk_io);
    SLKN_APPEND(&c->ios, slk_io, slkn_lowered_io(c->nir, intr));
    if (op != SLK_OP_STORE_OUTPUT) {
        /* An interpolated load may leave its type unstated. */
        nir_alu_type kind = op == SLK_OP_LOAD_INTERPOLATED ? nir_type_float : nir_intrinsic_dest_type(intr);
        return emit_plain(c, &intr->instr, op, def_type(c, &intr->def, kind), SLKN_LITERALS(io));
    }

    /* NIR's values have no type of their own, and stagelink takes the output's from the value. */
    uint32_t stored = value_of(c, intr->src[0]), type = def_type(c, intr->src[0].ssa, nir_intrinsic_src_type(intr));
    if (slkn_inst(c, stored)->type != type)
        stored = slkn_emit(c, SLK_OP_BITCAST, type, 0, SLKN_ARGS(stored), SLKN_NO_LITERALS);
    uint32_t store = emit_plain(c, &intr->instr, op, SLKN_VOID, SLKN_LITERALS(io, nir_intrinsic_write_mask(intr)));
    *util_dynarray_element(&c->args, uint32_t, slkn_inst(c, store)->first_arg) = stored;
    return store;
}

static uint32_t convert_intrinsic(slkn_converter *c, nir_intrinsic_instr *intr)
{
    nir_instr *instr = &intr->instr;
    uint32_t op = slkn_op_from_intrinsic(intr->intrinsic);
    if (op != SLK_OP_FOREIGN && is_plain_access(c, intr))
        return convert_access(c, intr, op);
    op = slkn_lowered_op(intr->intrinsic);
    if (op != SLK_OP_FOREIGN)
        return convert_lowered_io(c, intr, op);

    int sampling = slkn_sampling_from_intrinsic(intr->intrinsic);
    if (sampling >= 0) {
        return emit_plain(c, instr, SLK_OP_BARYCENTRIC, def_type(c, &intr->def, nir_type_float),
                          SLKN_LITERALS(nir_intrinsic_interp_mode(intr), sampling));
    }
    uint32_t system_value = slkn_system_value_from_intrinsic(intr->intrinsic);
    if (system_value != SLK_SYSTEM_OTHER)
        return emit_plain(c, instr, SLK_OP_LOAD_SYSTEM, def_type(c, &intr->def, nir_type_uint),
                          SLKN_LITERALS(system_value));

    switch (intr->intrinsic) {
    case nir_intrinsic_emit_vertex:
    case nir_intrinsic_emit_vertex_with_counter:
        return emit_plain(c, instr, SLK_OP_EMIT_VERTEX, SLKN_VOID, SLKN_LITERALS(nir_intrinsic_stream_id(intr)));
    case nir_intrinsic_end_primitive:
    case nir_intrinsic_end_primitive_with_counter:
        return emit_plain(c, instr, SLK_OP_END_PRIMITIVE, SLKN_VOID, SLKN_LITERALS(nir_intrinsic_stream_id(intr)));
    case nir_intrinsic_load_uniform:
        return emit_plain(c, instr, SLK_OP_LOAD_UNIFORM, def_type(c, &intr->def, nir_intrinsic_dest_type(intr)),
                          SLKN_LITERALS((uint32_t)nir_intrinsic_base(intr), nir_intrinsic_range(intr)));
    default:
        break;
    }
    bool reads_color = intr->intrinsic == nir_intrinsic_load_color0 || intr->intrinsic == nir_intrinsic_load_color1;
    bool emits = nir_intrinsic_has_stream_id(intr) && intr->intrinsic != nir_intrinsic_set_vertex_and_primitive_count;
    if (reads_color || emits || slkn_may_reach_varyings(intr))
        slkn_fail(c, "%s reaches an input or output in a way of its own", nir_intrinsic_infos[intr->intrinsic].name);
    return emit_foreign(c, instr, nir_type_uint, slkn_intrinsic_effects(intr));
}

/* NIR passes arguments as plain numbers, so they go to an instruction with unknown effects. */
static uint32_t convert_call(slkn_converter *c, nir_call_instr *call)
{
    if (call->indirect_callee.ssa)
        slkn_fail(c, "it calls a function through a pointer");
    if (call->callee->impl) {
        uint64_t callee = slkn_index_of(c->indices, call->callee);
        slkn_emit(c, SLK_OP_CALL, SLKN_VOID, SLKN_ORIGIN(call) | SLKN_SYNTHETIC, SLKN_NO_ARGS, SLKN_LITERALS(callee));
    }
    return emit_foreign(c, &call->instr, nir_type_uint, 0);
}

static uint32_t convert(slkn_converter *c, nir_instr *instr, nir_def *def)
{
    switch (instr->type) {
    case nir_instr_type_alu:
        return convert_alu(c, nir_instr_as_alu(instr));
    case nir_instr_type_deref:
        return convert_deref(c, nir_instr_as_deref(instr));
    case nir_instr_type_intrinsic:
        return convert_intrinsic(c, nir_instr_as_intrinsic(instr));
    case nir_instr_type_call:
        return convert_call(c, nir_instr_as_call(instr));
    case nir_instr_type_tex:
        return emit_foreign(c, instr, nir_instr_as_tex(instr)->dest_type,
                            slkn_texture_effects(nir_instr_as_tex(instr)));
    case nir_instr_type_load_const:
        return slkn_constant(c, def_type(c, def, nir_type_uint), SLKN_ORIGIN(instr),
                             nir_instr_as_load_const(instr)->value, def->bit_size, def->num_components);
    case nir_instr_type_undef:
        return slkn_emit_floating(c, SLK_OP_UNDEF, def_type(c, def, nir_type_uint), SLKN_ORIGIN(instr), SLKN_NO_ARGS,
                                  SLKN_NO_LITERALS);
    case nir_instr_type_phi:
        return slkn_emit(c, SLK_OP_PHI, def_type(c, def, phi_kind(c, nir_instr_as_phi(instr))), SLKN_ORIGIN(instr),
                         SLKN_NO_ARGS, SLKN_NO_LITERALS);
    default:
        return 0;
    }
}

void slkn_convert_instr(slkn_converter *c, nir_instr *instr)
{
    if (slkn_why_unconvertible(instr)) {
        slkn_fail(c, "%s", slkn_why_unconvertible(instr));
        return;
    }
    nir_def *def = nir_instr_def(instr);
    uint32_t value = convert(c, instr, def);
    if (def)
        c->values[def->index] = value;
}
