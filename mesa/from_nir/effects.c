/* SPDX-License-Identifier: MIT */

/* The effects of instructions that stagelink lacks. They come from NIR's own tables, and from the two
 * lists here for what those do not say. An operation that is in neither list gets the cautious answer. */

#include "converter.h"

enum {
    CONTINUOUS = SLK_EFFECT_CONTINUOUS,
    CROSS_INVOCATION = SLK_EFFECT_CROSS_INVOCATION,
    DERIVATIVE = SLK_EFFECT_DERIVATIVE | SLK_EFFECT_CROSS_INVOCATION,
    DISCARD = SLK_EFFECT_DISCARD,
    EXPENSIVE = SLK_EFFECT_EXPENSIVE,
    READS_UNIFORM = SLK_EFFECT_READS_UNIFORM,
    SEES_NON_FINITE = SLK_EFFECT_SEES_NON_FINITE,
    STEEP = SLK_EFFECT_CONTINUOUS | SLK_EFFECT_STEEP,
    UNDEFINED = SLK_EFFECT_UNDEFINED_BY_FIRST | SLK_EFFECT_UNDEFINED_BY_OTHERS,
    UNIT_RANGE = SLK_EFFECT_UNIT_RANGE,
    WRAPS = SLK_EFFECT_WRAPS,
};

static uint32_t listed_alu_effects(nir_op op)
{
    switch (op) {
    case nir_op_fabs:
        return CONTINUOUS | SLK_EFFECT_MODIFIER;
    case nir_op_fmin: case nir_op_fmax: case nir_op_fclamp_pos:
        return CONTINUOUS;
    case nir_op_fsat: case nir_op_fsat_signed:
        return CONTINUOUS | UNIT_RANGE;
    case nir_op_fsin: case nir_op_fcos:
        return CONTINUOUS | UNIT_RANGE | EXPENSIVE;
    case nir_op_frcp: case nir_op_frsq: case nir_op_fsqrt: case nir_op_flog2:
        return STEEP | EXPENSIVE;
    case nir_op_fexp2: case nir_op_fpow:
        return STEEP | EXPENSIVE | SLK_EFFECT_EXPONENTIAL;
    case nir_op_ffract:
        return WRAPS | UNIT_RANGE;
    case nir_op_fmod: case nir_op_frem:
        return WRAPS | EXPENSIVE;
    case nir_op_fsign: case nir_op_b2f16: case nir_op_b2f32: case nir_op_b2f64:
    case nir_op_unpack_unorm_4x8: case nir_op_unpack_unorm_2x16:
    case nir_op_unpack_snorm_4x8: case nir_op_unpack_snorm_2x16:
        return UNIT_RANGE;
    case nir_op_seq: case nir_op_sne: case nir_op_slt: case nir_op_sge:
        return UNIT_RANGE | SEES_NON_FINITE;
    /* Some drivers turn NIR into SPIR-V, where a zero divisor or a float out of range is undefined. */
    case nir_op_irem:
        return UNDEFINED | EXPENSIVE;
    case nir_op_f2imp: case nir_op_f2ump:
        return SLK_EFFECT_UNDEFINED_BY_FIRST;
    default:
        return 0;
    }
}

/* Whether an intrinsic is listed, and if so with which effects. */
typedef struct listing {
    bool is_listed;
    uint32_t effects;
} listing;

static listing listed_intrinsic_effects(nir_intrinsic_op op)
{
    switch (op) {
    case nir_intrinsic_ddx: case nir_intrinsic_ddx_fine: case nir_intrinsic_ddx_coarse:
    case nir_intrinsic_ddy: case nir_intrinsic_ddy_fine: case nir_intrinsic_ddy_coarse:
        return (listing){true, DERIVATIVE | CONTINUOUS};
    case nir_intrinsic_demote: case nir_intrinsic_demote_if:
    case nir_intrinsic_terminate: case nir_intrinsic_terminate_if:
        return (listing){true, DISCARD};
    /* Those with a buffer operand count only if it is a descriptor. */
    case nir_intrinsic_vulkan_resource_index: case nir_intrinsic_vulkan_resource_reindex:
    case nir_intrinsic_load_vulkan_descriptor: case nir_intrinsic_load_push_constant:
    case nir_intrinsic_load_ubo: case nir_intrinsic_load_deref:
        return (listing){true, READS_UNIFORM | UNDEFINED};
    /* Accesses that a whole subgroup makes together. */
    case nir_intrinsic_load_smem_amd:
    case nir_intrinsic_load_deref_block_intel: case nir_intrinsic_store_deref_block_intel:
    case nir_intrinsic_load_global_block_intel: case nir_intrinsic_store_global_block_intel:
    case nir_intrinsic_load_shared_block_intel: case nir_intrinsic_store_shared_block_intel:
    case nir_intrinsic_load_ssbo_block_intel: case nir_intrinsic_store_ssbo_block_intel:
    case nir_intrinsic_load_global_constant_uniform_block_intel: case nir_intrinsic_load_ubo_uniform_block_intel:
    case nir_intrinsic_load_shared_uniform_block_intel: case nir_intrinsic_load_ssbo_uniform_block_intel:
        return (listing){true, CROSS_INVOCATION | UNDEFINED};
    /* These keep their order, but do not depend on which invocations are active. */
    case nir_intrinsic_nop: case nir_intrinsic_use: case nir_intrinsic_load_param: case nir_intrinsic_shader_clock:
    case nir_intrinsic_is_helper_invocation: case nir_intrinsic_load_helper_invocation:
    case nir_intrinsic_decl_reg: case nir_intrinsic_load_reg: case nir_intrinsic_store_reg:
        return (listing){true, 0};
    default:
        return (listing){false, 0};
    }
}

static bool is_infinity(const nir_alu_instr *alu, unsigned operand)
{
    const nir_alu_src *src = &alu->src[operand];
    unsigned bits = nir_src_bit_size(src->src);
    if (bits < 16 || !nir_src_is_const(src->src))
        return false;
    uint64_t infinity = bits == 16 ? 0x7c00 : bits == 32 ? 0x7f800000 : 0x7ff0000000000000;
    for (unsigned i = 0; i < nir_ssa_alu_instr_src_components(alu, operand); i++) {
        if ((nir_src_comp_as_uint(src->src, src->swizzle[i]) & BITFIELD64_MASK(bits - 1)) == infinity)
            return true;
    }
    return false;
}

static bool takes_floats(const nir_op_info *info)
{
    return nir_alu_type_get_base_type(info->input_types[0]) == nir_type_float;
}

static bool gives_boolean(const nir_op_info *info)
{
    return nir_alu_type_get_base_type(info->output_type) == nir_type_bool;
}

bool slkn_tests_bits_for_infinity(const nir_alu_instr *alu)
{
    const nir_op_info *info = &nir_op_infos[alu->op];
    return gives_boolean(info) && info->num_inputs == 2 && !takes_floats(info) &&
           (is_infinity(alu, 0) || is_infinity(alu, 1));
}

uint32_t slkn_alu_effects(const nir_alu_instr *alu)
{
    const nir_op_info *info = &nir_op_infos[alu->op];
    bool componentwise = info->output_size == 0;
    for (unsigned i = 0; i < info->num_inputs; i++)
        componentwise &= info->input_sizes[i] == 0;

    uint32_t effects = SLK_EFFECT_KNOWN | listed_alu_effects(alu->op);
    effects |= componentwise ? SLK_EFFECT_COMPONENTWISE : 0;
    effects |= (gives_boolean(info) && takes_floats(info)) || slkn_tests_bits_for_infinity(alu) ? SEES_NON_FINITE : 0;
    /* NIR itself takes any arithmetic out of a branch. */
    return effects | (effects & UNDEFINED ? 0 : SLK_EFFECT_SPECULATABLE);
}

static bool is_filtered(const nir_tex_instr *tex)
{
    bool samples = tex->op == nir_texop_tex || tex->op == nir_texop_txb || tex->op == nir_texop_txl ||
                   tex->op == nir_texop_txd;
    return samples && !tex->is_shadow && !tex->is_sparse &&
           nir_alu_type_get_base_type(tex->dest_type) == nir_type_float;
}

uint32_t slkn_texture_effects(const nir_tex_instr *tex)
{
    /* Any operand may be the one that picks the texture. */
    uint32_t effects =
        SLK_EFFECT_KNOWN | SLK_EFFECT_READS_MEMORY | SLK_EFFECT_STAGE_BOUND | SLK_EFFECT_TEXTURE | UNDEFINED;
    effects |= is_filtered(tex) ? CONTINUOUS : 0;
    effects |= nir_tex_instr_has_implicit_derivative(tex) ? DERIVATIVE : 0;
    effects |= tex->op == nir_texop_tex ? SLK_EFFECT_PLAIN_SAMPLE : 0;
    effects |= tex->sampler_dim == GLSL_SAMPLER_DIM_BUF ? SLK_EFFECT_TEXEL_BUFFER : 0;
    return effects | (nir_tex_instr_src_index(tex, nir_tex_src_texture_handle) >= 0 ? SLK_EFFECT_BINDLESS : 0);
}

/* A plain buffer index may name another buffer in another stage. A Vulkan descriptor cannot. */
static bool is_descriptor(nir_src src)
{
    nir_scalar value = nir_scalar_resolved(src.ssa, 0);
    nir_intrinsic_op op = nir_scalar_is_intrinsic(value) ? nir_scalar_intrinsic_op(value) : nir_num_intrinsics;
    return op == nir_intrinsic_load_vulkan_descriptor || op == nir_intrinsic_vulkan_resource_index;
}

static bool points_into_descriptor(const nir_deref_instr *pointer)
{
    while (nir_deref_instr_parent(pointer))
        pointer = nir_deref_instr_parent(pointer);
    return pointer->modes == nir_var_mem_ubo && pointer->deref_type == nir_deref_type_cast &&
           is_descriptor(pointer->parent);
}

uint32_t slkn_pointer_effects(const nir_deref_instr *pointer)
{
    /* As a uniform read it moves only with its load, and never becomes a varying. */
    return SLK_EFFECT_KNOWN | SLK_EFFECT_SPECULATABLE |
           (points_into_descriptor(pointer) ? READS_UNIFORM : SLK_EFFECT_STAGE_BOUND);
}

static bool names_same_resource_in_every_stage(const nir_intrinsic_instr *intr)
{
    if (intr->intrinsic == nir_intrinsic_load_deref)
        return points_into_descriptor(nir_src_as_deref(intr->src[0]));
    return intr->intrinsic != nir_intrinsic_load_ubo || is_descriptor(intr->src[0]);
}

static bool can_speculate(const nir_intrinsic_instr *intr)
{
    if (nir_intrinsic_has_access(intr))
        return nir_intrinsic_access(intr) & ACCESS_CAN_SPECULATE;
    return intr->intrinsic == nir_intrinsic_load_push_constant && nir_src_is_const(intr->src[0]);
}

bool slkn_is_volatile(const nir_intrinsic_instr *intr)
{
    unsigned access = nir_intrinsic_has_access(intr) ? nir_intrinsic_access(intr) : 0;
    if (nir_intrinsic_has_src_access(intr))
        access = nir_intrinsic_src_access(intr) | nir_intrinsic_dst_access(intr);
    /* Not every pass that makes an access copies the variable's qualifiers to it. */
    for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
        nir_deref_instr *pointer = nir_src_as_deref(intr->src[i]);
        const nir_variable *var = pointer ? nir_deref_instr_get_variable(pointer) : NULL;
        access |= var ? var->data.access : 0;
    }
    return access & ACCESS_VOLATILE;
}

/* NIR does not mark every subgroup operation, least of all drivers' own. So whatever it may not reorder is
 * taken for one, unless that is because it accesses memory. */
static uint32_t unlisted_effects(const nir_intrinsic_instr *intr)
{
    bool accesses_memory = nir_intrinsic_has_access(intr) || nir_intrinsic_has_src_access(intr) ||
                           nir_intrinsic_has_align_mul(intr) || nir_intrinsic_has_atomic_op(intr) ||
                           nir_intrinsic_writes_external_memory(intr) || nir_intrinsic_is_ray_query(intr->intrinsic);
    bool stands_alone = accesses_memory || nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_CAN_REORDER);
    return (stands_alone ? 0 : CROSS_INVOCATION) | (nir_intrinsic_infos[intr->intrinsic].num_srcs ? UNDEFINED : 0);
}

static uint32_t memory_effects(const nir_intrinsic_instr *intr)
{
    if (nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_CAN_ELIMINATE))
        return nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_CAN_REORDER) ? 0 : SLK_EFFECT_READS_MEMORY;
    if (nir_intrinsic_writes_external_memory(intr))
        return SLK_EFFECT_READS_MEMORY | SLK_EFFECT_WRITES_MEMORY;
    uint32_t effects = SLK_EFFECT_READS_MEMORY | SLK_EFFECT_SIDE_EFFECT;
    for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++)
        effects |= nir_src_as_deref(intr->src[i]) ? SLK_EFFECT_WRITES_MEMORY | SLK_EFFECT_LOCAL_MEMORY : 0;
    return effects;
}

/* What the scan wants to know. */
static uint32_t resource_effects(const nir_intrinsic_instr *intr)
{
    const char *name = nir_intrinsic_infos[intr->intrinsic].name;
    uint32_t effects = nir_intrinsic_has_atomic_op(intr) ? SLK_EFFECT_ATOMIC : 0;
    if (nir_intrinsic_has_image_dim(intr)) {
        effects |= SLK_EFFECT_IMAGE;
        effects |= nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_BUF ? SLK_EFFECT_TEXEL_BUFFER : 0;
        effects |= strstr(name, "bindless_") == name ? SLK_EFFECT_BINDLESS : 0;
    }
    return effects;
}

uint32_t slkn_intrinsic_effects(const nir_intrinsic_instr *intr)
{
    listing listed = listed_intrinsic_effects(intr->intrinsic);
    bool is_volatile = slkn_is_volatile(intr);
    if ((listed.effects & READS_UNIFORM) && !is_volatile && names_same_resource_in_every_stage(intr))
        return SLK_EFFECT_KNOWN | READS_UNIFORM | (can_speculate(intr) ? SLK_EFFECT_SPECULATABLE : UNDEFINED);

    uint32_t effects = SLK_EFFECT_KNOWN | SLK_EFFECT_STAGE_BOUND | memory_effects(intr) | resource_effects(intr);
    effects |= listed.is_listed ? listed.effects & ~READS_UNIFORM : unlisted_effects(intr);
    effects |= nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_SUBGROUP) ? CROSS_INVOCATION : 0;
    return effects | (is_volatile ? SLK_EFFECT_READS_MEMORY | SLK_EFFECT_SIDE_EFFECT : 0);
}
