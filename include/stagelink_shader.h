/* SPDX-License-Identifier: MIT */

/* A shader as flat arrays linked by indices: what slk_shader_import reads and slk_shader_export
 * writes.
 *
 * Filling it in
 *
 * Zero everything, set slk_shader_desc.size, then set what applies. A field that may be absent
 * counts only if `has` says so. Names are UTF-8 and may be NULL. Reserved fields stay zero.
 * Code is SSA in basic blocks, and an instruction's index is also the value that it gives. An
 * operation that stagelink lacks is SLK_OP_FOREIGN, with the host's tag and its effects.
 *
 * Applying a result
 *
 * Give each variable, function, block and instruction a non-zero `origin` of your choice, such as
 * its address. In an exported shader:
 *
 * - Functions and blocks are all there, at the same indices and with the same edges. A function
 *   that is no longer called may have its body emptied.
 * - An instruction with your origin has its operation, type and literals, and its order among the
 *   others that were kept. Only its operands may differ, so set them all: a dead operand becomes
 *   a zero constant, and a dead or decided branch condition a constant. For lowered I/O, read its
 *   slk_io again.
 * - A variable with your origin may have new qualifiers, a new driver location, no initializer,
 *   or SLK_MODE_PRIVATE in place of input or output.
 * - An item with origin 0 is new: create it. A new instruction is never SLK_OP_FOREIGN, and is
 *   SLK_OP_SELECT only if you described one.
 * - An instruction with SLK_INST_COPIED, or a variable with SLK_VAR_COPIED, comes from another
 *   stage of the same call and has the origin of the one there: clone that. So apply the results
 *   to all stages before freeing anything, and keep origins distinct across stages. Only uniform
 *   variables are copied, and only instructions whose effects allow it.
 * - An instruction or variable whose origin is missing has been removed, and nothing uses it.
 *   Linking never removes fragment outputs, nor vertex inputs and resources unless asked to.
 * - Indices of types, variables and instructions are not those that went in. types[0] is void.
 *   Floating instructions come first, each after its operands, then those of each block.
 * - `info` is up to date, masks included.
 *
 * Compatibility
 *
 * Only slk_shader_desc grows, and its `size` tells the library how much of it you have. The other
 * structs keep their sizes, so a program built against an older header indexes the arrays as
 * usual. No struct has implicit padding on a 32- or 64-bit target. */

#ifndef STAGELINK_SHADER_H
#define STAGELINK_SHADER_H

#include "stagelink_enums.h"
#include "stagelink_ops.h"

#include <stdint.h>

/* The `block` of an instruction that is in none: a constant, a variable's address, or a pure
 * operation on earlier floating values. Any function may use it. */
#define SLK_FLOATING 0xffffffffu

/* What a variable, block member or lowered access says of itself as an input or output. */
typedef struct slk_qualifiers {
    uint32_t location_kind; /* enum slk_location_kind */
    uint32_t location;      /* The first slot. */
    uint32_t flags;         /* enum slk_var_flags */
    uint8_t component;      /* The first 32-bit component in that slot. */
    uint8_t index;          /* The dual-source blend index. */
    uint8_t stream;         /* The geometry stream; see SLK_VAR_PACKED_STREAMS. */
    uint8_t interpolation;  /* enum slk_interpolation */
    uint8_t precision;      /* enum slk_precision */
    uint8_t reserved[3];
    uint32_t xfb_buffer; /* Where transform feedback writes it, if the flags say that it does. */
    uint32_t xfb_stride; /* Bytes between vertices. */
    uint32_t xfb_offset; /* Bytes from the start of the vertex. */
} slk_qualifiers;

/* A type, which refers only to earlier ones. It may repeat an earlier one. */
typedef struct slk_type {
    uint64_t tag; /* The host's. Types that differ in it stay apart. */
    const char *name;
    const void *reserved_pointer;
    uint32_t kind;         /* enum slk_type_kind, which says what other fields count. */
    uint32_t scalar;       /* enum slk_scalar_kind */
    uint32_t bits;         /* 1 for a boolean, else 8, 16, 32 or 64. */
    uint32_t element;      /* Index into types. */
    uint32_t count;        /* Components, columns, elements or members. */
    uint32_t length;       /* enum slk_length */
    uint32_t stride;       /* In a buffer: bytes between elements. */
    uint32_t first_member; /* Index into members. No two types share a member. */
    uint32_t resource;     /* enum slk_resource_kind */
    uint32_t reserved;
} slk_type;

/* A member of a struct or interface block. */
typedef struct slk_member {
    const char *name;
    const void *reserved_pointer;
    uint32_t type;          /* Index into types. */
    uint32_t has;           /* SLK_HAS_OFFSET */
    uint32_t offset;        /* In a buffer: the offset in bytes. */
    uint32_t matrix_stride; /* In a buffer: bytes between a matrix's columns, or its rows. */
    uint32_t row_major;     /* In a buffer: 1 if matrices are stored by rows. */
    uint32_t reserved;
    slk_qualifiers io; /* In an interface block: what it adds to its variable's qualifiers. */
} slk_member;

/* A named piece of storage. */
typedef struct slk_variable {
    uint64_t origin;
    const char *name;
    const char *block_name; /* The interface block that it was a member of. */
    uint32_t type;          /* Index into types: that of its value. */
    uint32_t mode;          /* enum slk_mode */
    uint32_t has;           /* SLK_HAS_FUNCTION, _DRIVER_LOCATION, _BINDING, _INITIALIZER */
    uint32_t function;      /* Index into functions: the owner, which every local has. */
    uint32_t driver_location;
    uint32_t set;
    uint32_t binding;
    uint32_t initializer; /* Index into insts: a floating value. */
    slk_qualifiers io;
} slk_variable;

/* A function. Its parameters are the SLK_OP_PARAM instructions of its first block. */
typedef struct slk_function {
    uint64_t origin;
    const char *name;
    const void *reserved_pointer;
    uint32_t result; /* Index into types. */
    uint32_t reserved;
} slk_function;

/* Instructions that run in order, the last being a terminator. A function starts at the first
 * block that names it. */
typedef struct slk_block {
    uint64_t origin;
    uint32_t function;   /* Index into functions. */
    uint32_t first_inst; /* Set by export, where a block's instructions are consecutive. */
    uint32_t inst_count; /* Likewise. Import reads neither. */
    uint32_t reserved;
} slk_block;

/* One operation. Those of a block run in the order of the array, where others may come between.
 * A literal that names a variable, function, block, register or slk_io is its index. */
typedef struct slk_inst {
    uint64_t origin;
    uint32_t op;        /* enum slk_op, which lists its operands and literals. */
    uint32_t flags;     /* enum slk_inst_flags */
    uint32_t type;      /* Index into types: that of its result, which may be void. */
    uint32_t block;     /* Index into blocks, or SLK_FLOATING. */
    uint32_t first_arg; /* Index into args. No two instructions share an entry. */
    uint32_t arg_count;
    uint32_t first_literal; /* Index into literals. Likewise. */
    uint32_t literal_count;
} slk_inst;

/* Which input or output a lowered load or store reaches. The access starts at io.component of
 * the slot io.location plus the instruction's offset operand. Components past the fourth run on
 * into the next slot. */
typedef struct slk_io {
    uint32_t base;  /* The driver location of the first slot. */
    uint32_t slots; /* How many slots the access can reach through its offset. */
    slk_qualifiers io;
} slk_io;

/* Storage for a back end without variables. */
typedef struct slk_register {
    const char *name;
    const void *reserved_pointer;
    uint32_t type;     /* Index into types: a scalar, a vector, or an array of scalars. */
    uint32_t has;      /* SLK_HAS_FUNCTION, unless it is global. */
    uint32_t function; /* Index into functions. */
    uint32_t reserved;
} slk_register;

/* One bit for each slot. */
typedef struct slk_slot_mask {
    /* Varyings: built-ins by number, then generic slots from bit 32. Fragment outputs: depth,
     * stencil, colour and sample mask, then colour buffers from bit 4. Vertex inputs:
     * fixed-function attributes by number, and generic ones from bit 15. */
    uint64_t slots;
    uint32_t patch;    /* Generic patch slots. */
    uint32_t packed16; /* Slots for two 16-bit vectors. */
} slk_slot_mask;

/* The slots that the code accesses. */
typedef struct slk_io_masks {
    slk_slot_mask inputs_read;
    slk_slot_mask outputs_written;
    slk_slot_mask outputs_read;
    slk_slot_mask inputs_indirect; /* Those that a computed index can reach. */
    slk_slot_mask outputs_indirect;
} slk_io_masks;

/* A shader's properties. Those that its stage lacks are zero. */
typedef struct slk_info {
    slk_io_masks masks;        /* Set by export, from the code. Import does not read them. */
    uint32_t flags;            /* enum slk_shader_flags */
    uint32_t has;              /* SLK_HAS_NEXT_STAGE */
    uint32_t next_stage;       /* enum slk_stage */
    uint32_t input_primitive;  /* enum slk_primitive: geometry input, or tessellation domain. */
    uint32_t output_primitive; /* enum slk_primitive: geometry or mesh output. */
    uint32_t spacing;          /* enum slk_spacing */
    uint32_t vertices_out;     /* A control shader's patch size, or a geometry or mesh maximum. */
    uint32_t invocations;      /* Of a geometry shader, for each primitive. */
    uint32_t depth_layout;     /* enum slk_depth_layout */
    uint32_t workgroup_size[3];
    uint32_t clip_distances;
    uint32_t cull_distances;
    uint32_t input_count;   /* The driver locations that inputs take. */
    uint32_t output_count;  /* Likewise, outputs. */
    uint32_t uniform_count; /* Likewise, default-block uniforms. */
    uint32_t reserved;
} slk_info;

/* One stage of a pipeline. An array whose count is 0 may be NULL. */
typedef struct slk_shader_desc {
    uint32_t size;  /* sizeof(slk_shader_desc) */
    uint32_t stage; /* enum slk_stage */
    slk_info info;

    const slk_type *types;
    const slk_member *members;
    const slk_variable *variables;
    const slk_function *functions; /* None may call itself, even through others. */
    const slk_block *blocks;
    const slk_inst *insts;
    const uint32_t *args; /* Indices into insts. */
    const uint64_t *literals;
    const slk_io *ios;
    const slk_register *registers;

    uint32_t type_count;
    uint32_t member_count;
    uint32_t variable_count;
    uint32_t function_count;
    uint32_t block_count;
    uint32_t inst_count;
    uint32_t arg_count;
    uint32_t literal_count;
    uint32_t io_count;
    uint32_t register_count;

    uint32_t entry; /* Index into functions. */
    uint32_t reserved;
} slk_shader_desc;

#endif
