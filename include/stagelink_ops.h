/* SPDX-License-Identifier: MIT */

/* The operations of slk_inst. Their numbers never change; later versions add more. */

#ifndef STAGELINK_OPS_H
#define STAGELINK_OPS_H

/* What an instruction does. Below, (a, b) are its operands and [x, y] its literals.  An
 * operation says how it reads its operands' bits, so an operand or result may have any scalar
 * kind of the right width. In arithmetic, a scalar operand stands for all components. */
enum slk_op {
    /* Any value. */
    SLK_OP_UNDEF = 1,
    /* [bits of each component] of a scalar or vector, or [] for the zero of any type. */
    SLK_OP_CONST = 2,
    /* [id, bits of the default]: a scalar that is set when the pipeline is created. */
    SLK_OP_SPEC_CONST = 3,
    /* [variable]: its address. */
    SLK_OP_VAR = 4,
    /* The function's next parameter. These open its first block. */
    SLK_OP_PARAM = 5,
    /* (value from each block) [those blocks]. These open their block. */
    SLK_OP_PHI = 6,
    /* (value) */
    SLK_OP_COPY = 7,
    /* (parts): a composite. A vector's parts may be vectors. */
    SLK_OP_CONSTRUCT = 8,
    /* (composite) [indices] */
    SLK_OP_EXTRACT = 9,
    /* (part, composite) [indices] */
    SLK_OP_INSERT = 10,
    /* (a) [components] or (a, b) [components], counting on from a into b. A component past both
     * is undefined. */
    SLK_OP_SHUFFLE = 11,
    /* (condition, if true, if false) */
    SLK_OP_SELECT = 12,
    /* (value): the same bits as another type with as many components. */
    SLK_OP_BITCAST = 13,
    /* (operands) [tag, effects]: an operation that only the host knows. */
    SLK_OP_FOREIGN = 14,
    /* (arguments) [function] */
    SLK_OP_CALL = 15,

    SLK_OP_FNEG = 20,
    SLK_OP_FADD = 21,
    SLK_OP_FSUB = 22,
    SLK_OP_FMUL = 23,
    SLK_OP_FDIV = 24,
    /* (a, b, c): a * b + c. */
    SLK_OP_FMA = 25,
    /* (a, b, t): a * (1 - t) + b * t. */
    SLK_OP_MIX = 26,
    SLK_OP_DOT = 27,
    /* (a, b): matrix times matrix, matrix times vector, or vector times matrix. */
    SLK_OP_MATMUL = 28,
    SLK_OP_TRANSPOSE = 29,

    SLK_OP_INEG = 40,
    SLK_OP_IADD = 41,
    SLK_OP_ISUB = 42,
    SLK_OP_IMUL = 43,
    SLK_OP_SDIV = 44,
    SLK_OP_UDIV = 45,
    /* The remainder with the sign of the divisor. */
    SLK_OP_SMOD = 46,
    SLK_OP_UMOD = 47,
    SLK_OP_SHL = 48,
    SLK_OP_SSHR = 49,
    SLK_OP_USHR = 50,
    /* On integers or booleans, as are the next three. */
    SLK_OP_AND = 51,
    SLK_OP_OR = 52,
    SLK_OP_XOR = 53,
    SLK_OP_NOT = 54,

    /* On integers or booleans, as is the next. */
    SLK_OP_IEQ = 60,
    SLK_OP_INE = 61,
    SLK_OP_SLT = 62,
    SLK_OP_SLE = 63,
    SLK_OP_SGT = 64,
    SLK_OP_SGE = 65,
    SLK_OP_ULT = 66,
    SLK_OP_ULE = 67,
    SLK_OP_UGT = 68,
    SLK_OP_UGE = 69,
    SLK_OP_FEQ = 70,
    /* True if an operand is NaN, unlike the other comparisons. */
    SLK_OP_FNE = 71,
    SLK_OP_FLT = 72,
    SLK_OP_FLE = 73,
    SLK_OP_FGT = 74,
    SLK_OP_FGE = 75,

    SLK_OP_FTOF = 80,
    SLK_OP_STOS = 81,
    SLK_OP_UTOU = 82,
    SLK_OP_STOF = 83,
    SLK_OP_UTOF = 84,
    SLK_OP_FTOS = 85,
    SLK_OP_FTOU = 86,

    /* (pointer, indices): the address of a part. A struct's index is a constant. */
    SLK_OP_ACCESS = 100,
    /* (pointer) */
    SLK_OP_LOAD = 101,
    /* (pointer, value), with [component mask] to write only part of a vector. */
    SLK_OP_STORE = 102,
    /* (destination pointer, source pointer) */
    SLK_OP_COPY_MEMORY = 103,
    /* (pointer to an input) */
    SLK_OP_INTERPOLATE_AT_CENTROID = 104,
    /* (pointer to an input, sample) */
    SLK_OP_INTERPOLATE_AT_SAMPLE = 105,
    /* (pointer to an input, offset) */
    SLK_OP_INTERPOLATE_AT_OFFSET = 106,
    /* (pointer to an input, vertex) */
    SLK_OP_INTERPOLATE_AT_VERTEX = 107,
    /* [stream], with any operands that the host needs. */
    SLK_OP_EMIT_VERTEX = 108,
    /* [stream], with any operands that the host needs. */
    SLK_OP_END_PRIMITIVE = 109,

    /* (slot offset) [io], with a last operand for the vertex of arrayed I/O. */
    SLK_OP_LOAD_INPUT = 120,
    /* (slot offset, barycentric) [io] */
    SLK_OP_LOAD_INTERPOLATED = 121,
    /* (slot offset) [io], with a last operand for the vertex of arrayed I/O. */
    SLK_OP_LOAD_OUTPUT = 122,
    /* (value, slot offset) [io, component mask], with a last operand for the vertex. */
    SLK_OP_STORE_OUTPUT = 123,
    /* [interpolation, sampling], with an operand if the sampling takes one. */
    SLK_OP_BARYCENTRIC = 124,
    /* [system value] */
    SLK_OP_LOAD_SYSTEM = 125,
    /* (slot offset) [base, slots]: a default-block uniform by driver location. */
    SLK_OP_LOAD_UNIFORM = 126,
    /* [register, constant offset], with an operand for a computed offset, in scalars. */
    SLK_OP_LOAD_REGISTER = 127,
    /* (value) [register, constant offset, component mask], with a last operand for a computed
     * offset. */
    SLK_OP_STORE_REGISTER = 128,
    /* [mode, constant offset], with an operand for a computed offset: inputs, outputs or
     * uniforms in a layout that counts scalars. */
    SLK_OP_LOAD_SCALARS = 129,
    /* (value) [constant offset, component mask], with a last operand for a computed offset:
     * outputs in a layout that counts scalars. */
    SLK_OP_STORE_SCALARS = 130,

    /* [block] */
    SLK_OP_JUMP = 200,
    /* (condition) [block if true, block if false] */
    SLK_OP_BRANCH = 201,
    /* (selector) [default block, then a value and a block for each case] */
    SLK_OP_SWITCH = 202,
    /* () or (value) */
    SLK_OP_RETURN = 203,
    /* Ends the invocation from any function, as a return from the entry point does. It has any
     * operands that the host needs. */
    SLK_OP_HALT = 204,
    /* Discards the fragment and ends the invocation. */
    SLK_OP_KILL = 205,
    SLK_OP_UNREACHABLE = 206,
};

/* Marks on an instruction. */
enum slk_inst_flags {
    /* Must not be fused, reordered or moved: precise, or NoContraction. */
    SLK_INST_EXACT = 1 << 0,
    /* May be computed at medium precision. */
    SLK_INST_RELAXED = 1 << 1,
    /* A load or store that must happen. */
    SLK_INST_VOLATILE = 1 << 2,
    /* A foreign instruction copied from another stage: the origin tag is that of the one there. */
    SLK_INST_COPIED = 1 << 3,
};

/* The effects of a foreign instruction. With no flag they are unknown, and it is always kept. */
enum slk_effects {
    /* The flags describe the instruction in full. Alone, this means that it is pure: equal tags
     * and operands give equal results, in any stage. */
    SLK_EFFECT_KNOWN = 1 << 0,
    SLK_EFFECT_READS_MEMORY = 1 << 1,
    /* Writes a buffer, an image or shared memory, or through a pointer operand. */
    SLK_EFFECT_WRITES_MEMORY = 1 << 2,
    /* Matters in some other way even if its result is unused, as a barrier does. */
    SLK_EFFECT_SIDE_EFFECT = 1 << 3,
    /* Its result depends on other invocations, and on which of them are active. */
    SLK_EFFECT_CROSS_INVOCATION = 1 << 4,
    /* Cannot be copied to another stage. */
    SLK_EFFECT_STAGE_BOUND = 1 << 5,
    /* Reads only a resource that is constant during a draw, and that its tag and operands name
     * in the same way in every stage. */
    SLK_EFFECT_READS_UNIFORM = 1 << 6,
    /* Each component of the result depends only on that component of each operand, and the same
     * tag is valid on scalars. */
    SLK_EFFECT_COMPONENTWISE = 1 << 7,
    /* Debug information: it keeps nothing alive, and goes when one of its operands does. */
    SLK_EFFECT_ANNOTATION = 1 << 8,
    /* Costs several times what an addition does. */
    SLK_EFFECT_EXPENSIVE = 1 << 9,
    /* Takes derivatives, openly or to choose a level of detail. */
    SLK_EFFECT_DERIVATIVE = 1 << 10,
    /* May discard or demote the fragment. */
    SLK_EFFECT_DISCARD = 1 << 11,
    /* Samples, fetches from or queries a texture. */
    SLK_EFFECT_TEXTURE = 1 << 12,
    /* Accesses a storage image. */
    SLK_EFFECT_IMAGE = 1 << 13,
    /* The texture or image is a buffer. */
    SLK_EFFECT_TEXEL_BUFFER = 1 << 14,
    /* The texture or image is named by a handle. */
    SLK_EFFECT_BINDLESS = 1 << 15,
    SLK_EFFECT_ATOMIC = 1 << 16,
    /* The memory that it writes is shared or private, not a buffer or an image. */
    SLK_EFFECT_LOCAL_MEMORY = 1 << 17,
    /* Samples at the level of detail that derivatives give, with no bias. */
    SLK_EFFECT_PLAIN_SAMPLE = 1 << 18,
    /* Its result wraps around, as fract and mod do, so hashes built on it turn the last bit of an
     * operand into another picture. */
    SLK_EFFECT_WRAPS = 1 << 19,
    /* Some values of its first operand make its behaviour undefined, so none of that operand's
     * components is replaced. */
    SLK_EFFECT_UNDEFINED_BY_FIRST = 1 << 20,
    /* The same for its other operands, such as a divisor or an index. */
    SLK_EFFECT_UNDEFINED_BY_OTHERS = 1 << 21,
    /* It is defined for all operands, so it may run where it did not before. */
    SLK_EFFECT_SPECULATABLE = 1 << 22,
    /* It tells NaN or infinity from numbers, as isnan does. */
    SLK_EFFECT_SEES_NON_FINITE = 1 << 23,
    /* A small change in an operand gives a small change in the result, as in min, sin and
     * length, or in a filtered texture sample. Without it, the result may jump, as that of floor
     * does. */
    SLK_EFFECT_CONTINUOUS = 1 << 24,
    /* It is continuous, but has poles or a limited domain, as pow, sqrt and normalize do: near
     * them it magnifies a change, and on them it may give infinity or NaN. */
    SLK_EFFECT_STEEP = 1 << 25,
    /* A finite result is from -1 to 1. */
    SLK_EFFECT_UNIT_RANGE = 1 << 26,
    /* Its last operand is an exponent, as in `exp`, `pow` and `ldexp`. */
    SLK_EFFECT_EXPONENTIAL = 1 << 27,
    /* It takes differences of its operands, as `cross` and `distance` do. */
    SLK_EFFECT_CANCELS = 1 << 28,
    /* It costs nothing, since hardware applies it to an operand of the next step, as it does `abs`. */
    SLK_EFFECT_MODIFIER = 1 << 29,
};

#endif
