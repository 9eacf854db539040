/* SPDX-License-Identifier: MIT */

/* What the files of this folder share. */

#ifndef STAGELINK_NIR_APPLIER_H
#define STAGELINK_NIR_APPLIER_H

#include "to_nir.h"

/* What one of stagelink's values is in NIR. */
typedef struct slkn_value {
    /* A scalar or vector is these components of `def`, so that a swizzle costs no instruction. */
    nir_def *def;
    uint8_t count;
    uint8_t swizzle[NIR_MAX_VEC_COMPONENTS];
    /* A pointer to one component is that of the vector in `def`, and this index. */
    nir_def *component;
    /* NIR has no matrix, array or struct values, so these are their parts. */
    struct slkn_value *parts;
} slkn_value;

typedef struct slkn_outputs slkn_outputs;

typedef struct slkn_applier {
    void *memory;
    const slkn_description *before;
    const slk_shader_desc *desc;
    slkn_pass pass;
    slkn_outputs *outputs;
    nir_builder b;
    nir_variable **variables;
    slkn_value *values;
    nir_block **built_in; /* For a deferred value, the block in which it was last built. */
    struct util_dynarray sources;
    bool changed;
    bool has_new_code;
    bool changes_variables;
    bool adds_temporaries;
} slkn_applier;

/* variables.c */

void slkn_apply_variables(slkn_applier *a);
/* Stores the initializers of the function's new variables, at the cursor. */
void slkn_store_initializers(slkn_applier *a, uint32_t function);

/* outputs.c */

/* Must come before any change to the code. */
void slkn_record_outputs(slkn_applier *a);
/* Completes a new load or store of an output. Returns false for a store that nothing would see. */
bool slkn_restore_output(slkn_applier *a, nir_intrinsic_instr *access, const slk_qualifiers *io);

/* info.c */

/* Returns whether anything changed. */
bool slkn_apply_info(nir_shader *nir, const slk_info *before, const slk_info *after);
/* Must come after all changes to the code. */
void slkn_apply_masks(const slkn_applier *a);

/* values.c */

slkn_value slkn_whole(nir_def *def);
/* Whether it is a swizzle or change of type that NIR has no instruction for. */
bool slkn_is_swizzle(const slkn_applier *a, const slk_inst *inst);
/* Whether it is built only where it is used: a floating value, or a swizzle of one. */
bool slkn_is_deferred(const slkn_applier *a, const slk_inst *inst);
/* Builds a deferred value at the cursor, unless the block already has it. */
slkn_value slkn_value_at(slkn_applier *a, uint32_t index);
nir_def *slkn_def_of(slkn_applier *a, slkn_value value);
slkn_value slkn_arg(slkn_applier *a, const slk_inst *inst, unsigned arg);
nir_def *slkn_arg_def(slkn_applier *a, const slk_inst *inst, unsigned arg);
void slkn_arg_defs(slkn_applier *a, const slk_inst *inst, nir_def **defs);
/* Gives the operands of `inst` to an instruction that is yet to be inserted. */
void slkn_set_sources(slkn_applier *a, nir_instr *instr, const slk_inst *inst);
const slk_type *slkn_arg_type(const slkn_applier *a, const slk_inst *inst, unsigned arg);
const slk_type *slkn_part_type(const slkn_applier *a, const slk_type *type, unsigned index);
bool slkn_is_aggregate(const slk_type *type);
/* Of a scalar or vector. */
nir_alu_type slkn_alu_type(const slkn_applier *a, const slk_type *type);
unsigned slkn_bit_size(const slkn_applier *a, const slk_type *type);
unsigned slkn_components(const slk_type *type);

static inline const uint64_t *slkn_literals_of(const slkn_applier *a, const slk_inst *inst)
{
    return inst->literal_count ? &a->desc->literals[inst->first_literal] : NULL;
}

/* Each of these builds a new instruction at the cursor. */

/* build.c */
bool slkn_can_build(const slk_shader_desc *desc, const slk_inst *inst);
slkn_value slkn_build(slkn_applier *a, const slk_inst *inst);
/* build_composites.c */
slkn_value slkn_build_composite(slkn_applier *a, const slk_inst *inst);
/* build_intrinsics.c */
nir_def *slkn_build_intrinsic(slkn_applier *a, const slk_inst *inst);
/* build_memory.c */
slkn_value slkn_build_access(slkn_applier *a, const slk_inst *inst);
void slkn_store(slkn_applier *a, nir_deref_instr *pointer, slkn_value value, unsigned mask, unsigned access);

#endif
