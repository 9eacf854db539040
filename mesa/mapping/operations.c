/* SPDX-License-Identifier: MIT */

/* Which NIR operation is which of stagelink's, and the order of its operands. */

#include "mapping.h"

#define ALU_PAIRS(PAIR)                                                                                            \
    PAIR(mov, COPY) PAIR(bcsel, SELECT)                                                                            \
    PAIR(fneg, FNEG) PAIR(fadd, FADD) PAIR(fsub, FSUB) PAIR(fmul, FMUL) PAIR(fdiv, FDIV) SLKN_FMA_PAIRS(PAIR)      \
    PAIR(flrp, MIX) PAIR(ineg, INEG) PAIR(iadd, IADD) PAIR(isub, ISUB) PAIR(imul, IMUL) PAIR(idiv, SDIV)           \
    PAIR(udiv, UDIV) PAIR(imod, SMOD) PAIR(umod, UMOD) PAIR(ishl, SHL) PAIR(ishr, SSHR) PAIR(ushr, USHR)           \
    PAIR(iand, AND) PAIR(ior, OR) PAIR(ixor, XOR) PAIR(inot, NOT)                                                  \
    PAIR(ieq, IEQ) PAIR(ine, INE) PAIR(ilt, SLT) PAIR(ige, SGE) PAIR(ult, ULT) PAIR(uge, UGE)                      \
    PAIR(feq, FEQ) PAIR(fneu, FNE) PAIR(flt, FLT) PAIR(fge, FGE)

#define INTRINSIC_PAIRS(PAIR)                                                                                      \
    PAIR(load_deref, LOAD) PAIR(store_deref, STORE) PAIR(copy_deref, COPY_MEMORY)                                  \
    PAIR(interp_deref_at_centroid, INTERPOLATE_AT_CENTROID) PAIR(interp_deref_at_sample, INTERPOLATE_AT_SAMPLE)    \
    PAIR(interp_deref_at_offset, INTERPOLATE_AT_OFFSET) PAIR(interp_deref_at_vertex, INTERPOLATE_AT_VERTEX)

#define FLOAT_SIZES(name) case nir_op_##name##16: case nir_op_##name##32: case nir_op_##name##64
#define INTEGER_SIZES(name) case nir_op_##name##8: FLOAT_SIZES(name)

uint32_t slkn_op_from_alu(nir_op op)
{
    switch (op) {
#define PAIR(alu, ours) case nir_op_##alu: return SLK_OP_##ours;
    ALU_PAIRS(PAIR)
#undef PAIR
    case nir_op_amul: return SLK_OP_IMUL;
    case nir_op_fdot2: case nir_op_fdot3: case nir_op_fdot4: return SLK_OP_DOT;
    FLOAT_SIZES(f2f): return SLK_OP_FTOF;
    FLOAT_SIZES(i2f): return SLK_OP_STOF;
    FLOAT_SIZES(u2f): return SLK_OP_UTOF;
    INTEGER_SIZES(i2i): return SLK_OP_STOS;
    INTEGER_SIZES(u2u): return SLK_OP_UTOU;
    INTEGER_SIZES(f2i): return SLK_OP_FTOS;
    INTEGER_SIZES(f2u): return SLK_OP_FTOU;
    default: return nir_op_is_vec(op) ? SLK_OP_CONSTRUCT : SLK_OP_FOREIGN;
    }
}

nir_op slkn_alu_from_op(uint32_t op)
{
    /* Of several opcodes for one operation, the first is built. */
#define PAIR(alu, ours) op == SLK_OP_##ours ? nir_op_##alu :
    return ALU_PAIRS(PAIR) nir_num_opcodes;
#undef PAIR
}

bool slkn_takes_booleans(uint32_t op)
{
    switch (op) {
    case SLK_OP_COPY: case SLK_OP_CONSTRUCT: case SLK_OP_SELECT:
    case SLK_OP_AND: case SLK_OP_OR: case SLK_OP_XOR: case SLK_OP_NOT: case SLK_OP_IEQ: case SLK_OP_INE:
        return true;
    default:
        return false;
    }
}

bool slkn_is_exact_for_nan(uint32_t op, uint32_t effects)
{
    switch (op) {
    case SLK_OP_FEQ: case SLK_OP_FNE: case SLK_OP_FLT: case SLK_OP_FLE: case SLK_OP_FGT: case SLK_OP_FGE:
        return true;
    default:
        return effects & SLK_EFFECT_SEES_NON_FINITE;
    }
}

uint32_t slkn_op_from_intrinsic(nir_intrinsic_op intrinsic)
{
    switch (intrinsic) {
#define PAIR(name, ours) case nir_intrinsic_##name: return SLK_OP_##ours;
    INTRINSIC_PAIRS(PAIR)
#undef PAIR
    default: return SLK_OP_FOREIGN;
    }
}

nir_intrinsic_op slkn_intrinsic_from_op(uint32_t op)
{
    switch (op) {
#define PAIR(name, ours) case SLK_OP_##ours: return nir_intrinsic_##name;
    INTRINSIC_PAIRS(PAIR)
#undef PAIR
    default: return nir_num_intrinsics;
    }
}

static const nir_intrinsic_op barycentrics[] = {
    [SLK_SAMPLING_CENTER] = nir_intrinsic_load_barycentric_pixel,
    [SLK_SAMPLING_CENTROID] = nir_intrinsic_load_barycentric_centroid,
    [SLK_SAMPLING_SAMPLE] = nir_intrinsic_load_barycentric_sample,
    [SLK_SAMPLING_AT_SAMPLE] = nir_intrinsic_load_barycentric_at_sample,
    [SLK_SAMPLING_AT_OFFSET] = nir_intrinsic_load_barycentric_at_offset,
};

int slkn_sampling_from_intrinsic(nir_intrinsic_op intrinsic)
{
    for (unsigned sampling = 0; sampling < ARRAY_SIZE(barycentrics); sampling++) {
        if (barycentrics[sampling] == intrinsic)
            return sampling;
    }
    return -1;
}

nir_intrinsic_op slkn_intrinsic_from_sampling(uint32_t sampling)
{
    return barycentrics[sampling];
}

nir_alu_type slkn_scalar_type(uint32_t kind, unsigned bits)
{
    static const nir_alu_type kinds[] = {
        [SLK_SCALAR_BOOL] = nir_type_bool,
        [SLK_SCALAR_INT] = nir_type_int,
        [SLK_SCALAR_UINT] = nir_type_uint,
        [SLK_SCALAR_FLOAT] = nir_type_float,
    };
    return kinds[kind] | bits;
}

static bool append_source(nir_src *src, void *sources)
{
    SLKN_APPEND((struct util_dynarray *)sources, nir_src *, src);
    return true;
}

void slkn_sources(nir_instr *instr, struct util_dynarray *sources)
{
    util_dynarray_clear(sources);
    nir_foreach_src(instr, append_source, sources);
    if (instr->type != nir_instr_type_intrinsic)
        return;

    /* NIR puts the vertex or barycentric ahead of the offset, and stagelink after it. */
    uint32_t op = slkn_lowered_op(nir_instr_as_intrinsic(instr)->intrinsic);
    unsigned offset = op == SLK_OP_STORE_OUTPUT;
    if (op != SLK_OP_FOREIGN && util_dynarray_num_elements(sources, nir_src *) == offset + 2) {
        nir_src **pair = util_dynarray_element(sources, nir_src *, offset);
        nir_src *first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
}
