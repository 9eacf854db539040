/* SPDX-License-Identifier: MIT */

/* What the files of this folder share. */

#ifndef STAGELINK_NIR_CONVERTER_H
#define STAGELINK_NIR_CONVERTER_H

#include "from_nir.h"

typedef struct slkn_converter {
    void *memory; /* The ralloc context of all that is made. */
    nir_shader *nir;
    /* Leave out inputs and outputs that no instruction names, as lowering leaves them behind. */
    bool hide_unused_io;
    /* Pass off those without a location, which OpenGL has yet to remove, as unknown built-ins. */
    bool hide_unmatched_io;
    /* Keep default-block uniforms in their stage, as a name no longer says which is which. */
    bool keep_uniforms;
    bool hide_position_code;
    /* Shared by the stages of a call, so that equal instructions get equal tags. */
    struct set *portable;
    const char *error;

    slk_shader_desc desc;

    struct util_dynarray types, members, variables, functions, blocks, insts, args, literals, ios;
    struct util_dynarray pointers; /* For each type, the pointer to it, or 0. */
    uint32_t numeric_types[4][7][NIR_MAX_VEC_COMPONENTS + 1]; /* By kind, log2 of width and count. */
    struct hash_table *indices; /* Of each glsl_type, nir_variable and nir_function. */
    struct util_dynarray sources;

    uint32_t *values; /* The instruction that gives each nir_def of the current function. */
    uint32_t (*extracts)[4]; /* For each, the last extract of its first components, or 0. */
    uint32_t block;
} slkn_converter;

/* shader.c */

/* Fills `desc` from the fields above `error`, or sets `error` and returns false. */
bool slkn_convert(slkn_converter *c);
void slkn_fail(slkn_converter *c, const char *format, ...) PRINTFLIKE(2, 3);

typedef struct slkn_args {
    const uint32_t *items;
    uint32_t count;
} slkn_args;

typedef struct slkn_literals {
    const uint64_t *items;
    uint32_t count;
} slkn_literals;

#define SLKN_LIST(type, ...) {(const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)}
#define SLKN_ARGS(...) (slkn_args) SLKN_LIST(uint32_t, __VA_ARGS__)
#define SLKN_LITERALS(...) (slkn_literals) SLKN_LIST(uint64_t, __VA_ARGS__)
#define SLKN_NO_ARGS (slkn_args){0}
#define SLKN_NO_LITERALS (slkn_literals){0}

/* Appends an instruction to the current block and returns its index. */
uint32_t slkn_emit(slkn_converter *c, uint32_t op, uint32_t type, uint64_t origin, slkn_args args,
                   slkn_literals literals);
uint32_t slkn_emit_floating(slkn_converter *c, uint32_t op, uint32_t type, uint64_t origin, slkn_args args,
                            slkn_literals literals);

/* A foreign instruction that no pass removes or copies. */
uint32_t slkn_emit_kept(slkn_converter *c, uint32_t type, uint64_t origin, slkn_args args);

static inline slk_inst *slkn_inst(slkn_converter *c, uint32_t value)
{
    return util_dynarray_element(&c->insts, slk_inst, value);
}

void slkn_set_index(slkn_converter *c, const void *object, uint32_t index);

/* types.c */

enum { SLKN_VOID };

static inline const slk_type *slkn_type_at(slkn_converter *c, uint32_t type)
{
    return util_dynarray_element(&c->types, slk_type, type);
}

void slkn_add_void(slkn_converter *c);
/* `kind` counts only for its base type. One bit is a boolean, and a wider boolean is unsigned. */
uint32_t slkn_numeric_type(slkn_converter *c, nir_alu_type kind, unsigned bits, unsigned count);
uint32_t slkn_type(slkn_converter *c, const glsl_type *type);
uint32_t slkn_variable_type(slkn_converter *c, const nir_variable *var);
uint32_t slkn_pointer_type(slkn_converter *c, uint32_t pointee);
uint32_t slkn_child_type(slkn_converter *c, uint32_t type, unsigned index);

/* variables.c */

/* Declares the variable if that has not been done. `function` matters only to a local. */
uint32_t slkn_variable(slkn_converter *c, nir_variable *var, uint32_t function);
uint32_t slkn_constant(slkn_converter *c, uint32_t type, uint64_t origin, const nir_const_value *values,
                       unsigned bits, unsigned count);

/* effects.c: enum slk_effects */

uint32_t slkn_alu_effects(const nir_alu_instr *alu);
uint32_t slkn_texture_effects(const nir_tex_instr *tex);
uint32_t slkn_intrinsic_effects(const nir_intrinsic_instr *intr);
/* Of an address that does not come from a variable. */
uint32_t slkn_pointer_effects(const nir_deref_instr *pointer);
/* Whether it is an integer comparison with the bits of infinity, which is how NIR writes isinf. */
bool slkn_tests_bits_for_infinity(const nir_alu_instr *alu);
bool slkn_is_volatile(const nir_intrinsic_instr *intr);

/* info.c */

slk_info slkn_info(const nir_shader *nir);

/* position.c */

/* Converts the instructions of the function's first block. */
void slkn_convert_without_position(slkn_converter *c, nir_function_impl *impl);

/* tags.c */

struct set *slkn_create_portable_set(void *memory);
uint64_t slkn_portable_tag(struct set *portable, const nir_instr *instr);

/* instructions.c */

void slkn_convert_instr(slkn_converter *c, nir_instr *instr);

#endif
