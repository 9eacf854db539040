/* SPDX-License-Identifier: MIT */

/* All that the bridge assumes of Mesa 25.1 and that other versions have differently. A port changes this
 * file. Drivers include it through stagelink_nir.h, so it is also C++; its slkn names are not for them. */

#ifndef STAGELINK_NIR_VERSION_H
#define STAGELINK_NIR_VERSION_H

#include "nir.h"
#include "nir_builder.h"
#include "nir_xfb_info.h"
#include "stagelink.h"
#include "util/u_dynarray.h"

/* Types in the signatures that the bridge shares with Mesa. */
typedef gl_shader_stage slkn_mesa_stage;
typedef int (*slkn_type_size)(const struct glsl_type *type, bool bindless);
typedef nir_instr_filter_cb slkn_io_filter;

/* With these in Mesa the bridge would compile, and be wrong or weak. So each name is taken here, and a Mesa
 * that has it does not compile. Do what its line says, then delete the line. */
enum slkn_unknown_to_the_bridge {
    nir_op_ffma_weak,                /* Pair it with SLK_OP_FMA in SLKN_FMA_PAIRS. */
    nir_op_fmad,                     /* Likewise. */
    nir_io_compact_to_higher_16,     /* Read it in slkn_packing. */
    nir_io_non_interpolated_as_uint, /* Read it in slkn_loaded_type. */
    nir_intrinsic_load_tile_image,   /* Leave it out of slkn_may_reach_varyings. */
    nir_intrinsic_store_pixel_local, /* Likewise. */
    nir_instr_type_cmat_call,        /* Name it in slkn_why_unconvertible. */
};

#define SLKN_APPEND(array, type, ...) util_dynarray_append(array, type, (__VA_ARGS__))

#define SLKN_FMA_PAIRS(PAIR) PAIR(ffma, FMA)

/* The nir_lower_io options that split only doubles. */
#define SLKN_SPLITS_ONLY_DOUBLES nir_lower_io_lower_64bit_float_to_32

static inline nir_instr *slkn_instr_of(const nir_def *def)
{
    return def->parent_instr;
}

/* NULL for every kind of instruction that from_nir/ knows. */
static inline const char *slkn_why_unconvertible(const nir_instr *instr)
{
    return instr->type == nir_instr_type_parallel_copy ? "it is no longer in SSA form" : NULL;
}

static_assert(offsetof(nir_intrinsic_info, indices) == offsetof(nir_intrinsic_info, num_indices) + 1,
              "an index may now take several slots: see slkn_index_slots");

/* How much of const_index is in use. */
static inline unsigned slkn_index_slots(const nir_intrinsic_instr *intr)
{
    return nir_intrinsic_infos[intr->intrinsic].num_indices;
}

static inline bool slkn_may_reach_varyings(const nir_intrinsic_instr *intr)
{
    return nir_intrinsic_has_io_semantics(intr);
}

/* The dest_type of a new load that is not interpolated. */
static inline nir_alu_type slkn_loaded_type(const nir_shader_compiler_options *options, nir_alu_type type)
{
    (void)options;
    return type;
}

/* The SLK_VAR flags of a lowered access that not every version has. */
static inline uint32_t slkn_semantic_flags(nir_io_semantics sem)
{
    return sem.invariant ? SLK_VAR_INVARIANT : 0;
}

static inline void slkn_set_semantic_flags(nir_io_semantics *sem, uint32_t flags)
{
    sem->invariant = (flags & SLK_VAR_INVARIANT) != 0;
}

static inline void slkn_set_indirect_outputs(shader_info *info, slk_slot_mask mask)
{
    info->outputs_accessed_indirectly = mask.slots;
    info->patch_outputs_accessed_indirectly = mask.patch;
    info->outputs_accessed_indirectly_16bit = mask.packed16;
}

static inline void slkn_fold_io_offsets(nir_shader *nir, nir_variable_mode modes)
{
    nir_io_add_const_offset_to_base(nir, modes);
}

/* These enums are converted by number. */
#define SLKN_SAME(mesa, ours) static_assert((int)(mesa) == (int)(ours), #mesa " is not " #ours)
SLKN_SAME(VARYING_SLOT_PSIZ, SLK_BUILTIN_POINT_SIZE);
SLKN_SAME(VARYING_SLOT_CLIP_DIST0, SLK_BUILTIN_CLIP_DISTANCE0);
SLKN_SAME(VARYING_SLOT_TESS_LEVEL_OUTER, SLK_BUILTIN_TESS_LEVEL_OUTER);
SLKN_SAME(VARYING_SLOT_VIEWPORT_MASK, SLK_BUILTIN_VIEWPORT_MASK);
SLKN_SAME(FRAG_RESULT_DEPTH, SLK_BUILTIN_FRAG_DEPTH - SLK_BUILTIN_FRAG_DEPTH);
SLKN_SAME(FRAG_RESULT_SAMPLE_MASK, SLK_BUILTIN_SAMPLE_MASK - SLK_BUILTIN_FRAG_DEPTH);
SLKN_SAME(INTERP_MODE_FLAT, SLK_INTERPOLATION_FLAT);
SLKN_SAME(INTERP_MODE_EXPLICIT, SLK_INTERPOLATION_EXPLICIT);
SLKN_SAME(GLSL_PRECISION_MEDIUM, SLK_PRECISION_MEDIUMP);
SLKN_SAME(GLSL_PRECISION_LOW, SLK_PRECISION_LOWP);
SLKN_SAME(TESS_SPACING_FRACTIONAL_EVEN, SLK_SPACING_FRACTIONAL_EVEN);
SLKN_SAME(FRAG_DEPTH_LAYOUT_UNCHANGED, SLK_DEPTH_LAYOUT_UNCHANGED);

/* The float controls that preserve signed zeros, infinities and NaNs. */
#define SLKN_PRESERVING_CONTROLS                                                                                   \
    (FLOAT_CONTROLS_SIGNED_ZERO_INF_NAN_PRESERVE_FP16 | FLOAT_CONTROLS_SIGNED_ZERO_INF_NAN_PRESERVE_FP32 |         \
     FLOAT_CONTROLS_SIGNED_ZERO_INF_NAN_PRESERVE_FP64)

/* Which of those an instruction asks for. */
static inline unsigned slkn_preserving_controls(const nir_alu_instr *alu)
{
    return alu->fp_fast_math;
}

static inline bool slkn_is_exact(const nir_alu_instr *alu)
{
    return alu->exact;
}

static inline void slkn_set_float_controls(nir_builder *b, bool exact)
{
    b->exact = exact;
    b->fp_fast_math = b->shader->info.float_controls_execution_mode & SLKN_PRESERVING_CONTROLS;
}

static inline void slkn_code_changed(nir_function_impl *impl)
{
    nir_progress(true, impl, nir_metadata_control_flow);
}

static inline void slkn_scalarize_io(nir_shader *nir, nir_variable_mode modes)
{
    nir_lower_io_to_scalar(nir, modes, NULL, NULL);
}

/* Consecutive dwords of a lowered store that transform feedback writes. */
typedef struct slkn_capture {
    uint8_t dwords;
    uint8_t buffer;
    uint8_t offset; /* In dwords. */
} slkn_capture;

static inline bool slkn_can_capture(const nir_intrinsic_instr *intr)
{
    return nir_intrinsic_has_io_xfb(intr);
}

/* The capture that starts at a component of the store's slot. It has no dwords if none does. */
static inline slkn_capture slkn_capture_at(const nir_intrinsic_instr *store, unsigned component)
{
    nir_io_xfb xfb = component < 2 ? nir_intrinsic_io_xfb(store) : nir_intrinsic_io_xfb2(store);
    unsigned i = component % 2;
    slkn_capture capture = {xfb.out[i].num_components, xfb.out[i].buffer, xfb.out[i].offset};
    return capture;
}

static inline void slkn_set_captures(nir_intrinsic_instr *store, const slkn_capture captures[4])
{
    nir_io_xfb xfb[2];
    memset(xfb, 0, sizeof(xfb));
    for (unsigned i = 0; i < 4; i++) {
        xfb[i / 2].out[i % 2].num_components = captures[i].dwords;
        xfb[i / 2].out[i % 2].buffer = captures[i].buffer;
        xfb[i / 2].out[i % 2].offset = captures[i].offset;
    }
    nir_intrinsic_set_io_xfb(store, xfb[0]);
    nir_intrinsic_set_io_xfb2(store, xfb[1]);
}

/* The SLK_PACKING flags that a driver's options allow. */
static inline uint32_t slkn_packing(const nir_shader_compiler_options *options)
{
    nir_io_options io = options->io_options;
    return SLK_PACKING_FILL_BESIDE_ARRAYS |
           (io & nir_io_has_flexible_input_interpolation_except_flat ? SLK_PACKING_MIX_SAMPLING : 0) |
           (io & nir_io_mediump_is_32bit ? SLK_PACKING_MIX_PRECISION : 0) |
           (io & nir_io_mix_convergent_flat_with_interpolated
                ? SLK_PACKING_EXACT_CONSTANT_INTERPOLATION | SLK_PACKING_FLAT_CONVERGENT_LOADS : 0) |
           (io & nir_io_always_interpolate_convergent_fs_inputs ? SLK_PACKING_NO_FLAT_INPUTS : 0);
}

static inline bool slkn_has_16_bit_io(const nir_shader_compiler_options *options)
{
    return options->io_options & nir_io_16bit_input_output_support;
}

static inline bool slkn_moves_uniform_loads(const nir_shader_compiler_options *options)
{
    return options->max_varying_expression_cost >= 2;
}

/* The dearest expression that the driver wants moved from one stage into the next. Mesa passes the producer
 * first, whatever the callback's declaration says. */
static inline unsigned slkn_max_expression_cost(nir_shader *producer, nir_shader *consumer)
{
    const nir_shader_compiler_options *options = producer->options;
    return options->varying_expression_max_cost ? options->varying_expression_max_cost(producer, consumer)
                                                : options->max_varying_expression_cost;
}

static inline bool slkn_views_share_locations(const nir_shader_compiler_options *options)
{
    return !options->per_view_unique_driver_locations;
}

/* The GLSL linker needs a subroutine uniform to stay with its subroutines. */
static inline bool slkn_is_subroutine_uniform(const nir_variable *var)
{
    return var->name && strncmp(var->name, "__subu_", strlen("__subu_")) == 0;
}

#endif
