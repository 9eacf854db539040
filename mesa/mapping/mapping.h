/* SPDX-License-Identifier: MIT */

/* What is what in NIR and in stagelink: operations, locations and qualifiers, each in both directions.
 * from_nir/ and to_nir/ are built on this, and it knows neither.
 *
 * For example, nir_op_fneu is SLK_OP_FNE, and VARYING_SLOT_VAR3 is SLK_LOCATION_GENERIC 3. */

#ifndef STAGELINK_NIR_MAPPING_H
#define STAGELINK_NIR_MAPPING_H

#include "version.h"

#include "util/hash_table.h"

#define SLKN_IO_MODES (nir_var_shader_in | nir_var_shader_out)

/* An origin is the address of a NIR object, 0 for a swizzle or constant that NIR has no
 * instruction for, or odd for an instruction that the bridge adds to tell stagelink something. */
#define SLKN_SYNTHETIC ((uint64_t)1)
#define SLKN_ORIGIN(object) ((uint64_t)(uintptr_t)(object))
#define SLKN_OBJECT(type, origin) ((type *)(uintptr_t)(origin))

static inline bool slkn_is_object(uint64_t origin)
{
    return origin && !(origin & SLKN_SYNTHETIC);
}

static inline bool slkn_is_numeric(const slk_type *type)
{
    return type->kind == SLK_TYPE_SCALAR || type->kind == SLK_TYPE_VECTOR;
}

/* A nir_shader, and what stagelink was told of it. */
typedef struct slkn_description {
    nir_shader *nir;
    slk_shader_desc desc;
    struct hash_table *indices; /* Where each glsl_type, nir_variable and nir_function is in `desc`. */
} slkn_description;

/* An object's entry in such a table, or -1. */
static inline int slkn_index_of(struct hash_table *indices, const void *object)
{
    struct hash_entry *entry = _mesa_hash_table_search(indices, object);
    return entry ? (int)(uintptr_t)entry->data : -1;
}

/* operations.c */

/* SLK_OP_FOREIGN if stagelink lacks it. */
uint32_t slkn_op_from_alu(nir_op op);
/* nir_num_opcodes if no single opcode does it. */
nir_op slkn_alu_from_op(uint32_t op);
/* Whether stagelink's operation takes booleans, as all of NIR's integer ones do. */
bool slkn_takes_booleans(uint32_t op);
/* NIR marks comparisons exact to keep their result on NaN, which stagelink always keeps. Passing the mark
 * on would hold all that feeds a comparison in place, so it is dropped, and set again on each new one. */
bool slkn_is_exact_for_nan(uint32_t op, uint32_t effects);
/* The SLK_OP of an intrinsic that has no literals to work out, or SLK_OP_FOREIGN. */
uint32_t slkn_op_from_intrinsic(nir_intrinsic_op intrinsic);
nir_intrinsic_op slkn_intrinsic_from_op(uint32_t op);
/* An slk_sampling, or -1 for an intrinsic that is not such a barycentric. */
int slkn_sampling_from_intrinsic(nir_intrinsic_op intrinsic);
nir_intrinsic_op slkn_intrinsic_from_sampling(uint32_t sampling);
/* `kind` is an slk_scalar_kind. */
nir_alu_type slkn_scalar_type(uint32_t kind, unsigned bits);
/* Fills `sources` with a nir_src pointer for each operand, in stagelink's order. */
void slkn_sources(nir_instr *instr, struct util_dynarray *sources);

/* locations.c */

uint32_t slkn_system_value(gl_system_value value);
uint32_t slkn_system_value_from_intrinsic(nir_intrinsic_op intrinsic);
/* nir_num_intrinsics for SLK_SYSTEM_OTHER. */
nir_intrinsic_op slkn_intrinsic_from_system_value(uint32_t value);
/* Sets the location in `io`, whose SLK_VAR_PATCH flag must already be right. */
void slkn_set_location(slk_qualifiers *io, slkn_mesa_stage stage, nir_variable_mode mode, int location);
int slkn_nir_location(const slk_qualifiers *io, slkn_mesa_stage stage, nir_variable_mode mode);

/* qualifiers.c */

uint32_t slkn_mode(nir_variable_mode mode);
slk_qualifiers slkn_qualifiers(slkn_mesa_stage stage, nir_variable_mode mode, const nir_variable_data *data);
void slkn_set_qualifiers(slkn_mesa_stage stage, nir_variable_data *data, const slk_qualifiers *io);

/* lowered_io.c */

/* A computed offset into a compact array counts elements in NIR, so it may meet any access to one. If a
 * call has such an offset, all its compact accesses get these flags. */
#define SLKN_IMMOVABLE (SLK_VAR_ALWAYS_ACTIVE_IO | SLK_VAR_FOREIGN)

/* SLK_OP_FOREIGN unless it is a lowered load or store that stagelink has. */
uint32_t slkn_lowered_op(nir_intrinsic_op intrinsic);
/* Whether an SLK_OP is a lowered access of inputs, of outputs, or neither (0). */
nir_variable_mode slkn_lowered_mode(uint32_t op);
/* Likewise, an intrinsic. */
static inline nir_variable_mode slkn_accessed_mode(const nir_intrinsic_instr *intr)
{
    return slkn_lowered_mode(slkn_lowered_op(intr->intrinsic));
}
nir_intrinsic_op slkn_lowered_intrinsic(slkn_mesa_stage stage, uint32_t op, const slk_io *io, bool arrayed);
/* Drivers that call nir_lower_io themselves need not set info.io_lowered. */
bool slkn_has_lowered_io(const nir_shader *nir);
slk_io slkn_lowered_io(const nir_shader *nir, nir_intrinsic_instr *intr);
void slkn_set_lowered_io(const nir_shader *nir, nir_intrinsic_instr *intr, const slk_io *io);

/* 32-bit components of all of Mesa's slots, each numbered 4 * slot + component. */
enum { SLKN_ALL_COMPONENTS = 4 * NUM_TOTAL_VARYING_SLOTS };
typedef struct slkn_component_set {
    BITSET_DECLARE(bits, SLKN_ALL_COMPONENTS);
} slkn_component_set;

/* Those that a lowered access may load or store. */
slkn_component_set slkn_reached_components(const nir_shader *nir, nir_intrinsic_instr *intr);

/* stages.c */

/* -1 for a stage that stagelink lacks. */
int slkn_stage(slkn_mesa_stage stage);
/* The modes that hold varyings: all inputs and outputs but vertex inputs and fragment outputs. */
nir_variable_mode slkn_varying_modes(const nir_shader *nir);

#endif
