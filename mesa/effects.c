/* SPDX-License-Identifier: MIT */

/* The effects of instructions that stagelink does not know, from NIR's own tables. */

#include "mapping.h"

uint32_t slkn_alu_effects(nir_op op)
{
    const nir_op_info *info = &nir_op_infos[op];
    bool componentwise = info->output_size == 0;
    for (unsigned i = 0; i < info->num_inputs; i++)
        componentwise &= info->input_sizes[i] == 0;
    uint32_t effects = SLK_EFFECT_KNOWN | (componentwise ? SLK_EFFECT_COMPONENTWISE : 0);

    switch (op) {
    case nir_op_frcp: case nir_op_frsq: case nir_op_fsqrt: case nir_op_fexp2: case nir_op_flog2: case nir_op_fpow:
    case nir_op_fsin: case nir_op_fcos: case nir_op_irem:
        return effects | SLK_EFFECT_EXPENSIVE;
    case nir_op_fmod: case nir_op_frem:
        return effects | SLK_EFFECT_EXPENSIVE | SLK_EFFECT_WRAPS;
    case nir_op_ffract:
        return effects | SLK_EFFECT_WRAPS;

    default:
        return effects;
    }
}

uint32_t slkn_texture_effects(const nir_tex_instr *tex)
{
    uint32_t effects = SLK_EFFECT_KNOWN | SLK_EFFECT_READS_MEMORY | SLK_EFFECT_STAGE_BOUND | SLK_EFFECT_TEXTURE;
    if (nir_tex_instr_has_implicit_derivative(tex))
        effects |= SLK_EFFECT_DERIVATIVE | SLK_EFFECT_CROSS_INVOCATION;
    if (tex->op == nir_texop_tex)
        effects |= SLK_EFFECT_PLAIN_SAMPLE;
    if (tex->sampler_dim == GLSL_SAMPLER_DIM_BUF)
        effects |= SLK_EFFECT_TEXEL_BUFFER;
    if (nir_tex_instr_src_index(tex, nir_tex_src_texture_handle) >= 0)
        effects |= SLK_EFFECT_BINDLESS;
    return effects;
}

/* A plain buffer index may name another buffer in another stage. A Vulkan descriptor cannot. */
static bool is_descriptor(nir_src src)
{
    nir_instr *instr = nir_scalar_resolved(src.ssa, 0).def->parent_instr;
    if (instr->type != nir_instr_type_intrinsic)
        return false;
    nir_intrinsic_op intrinsic = nir_instr_as_intrinsic(instr)->intrinsic;
    return intrinsic == nir_intrinsic_load_vulkan_descriptor || intrinsic == nir_intrinsic_vulkan_resource_index;
}

/* Whether it gives the same value in every stage of a draw. */
static bool reads_uniform(nir_intrinsic_instr *intr)
{
    switch (intr->intrinsic) {
    case nir_intrinsic_vulkan_resource_index:
    case nir_intrinsic_vulkan_resource_reindex:
    case nir_intrinsic_load_vulkan_descriptor:
    case nir_intrinsic_load_push_constant:
        return true;
    case nir_intrinsic_load_ubo:
        return is_descriptor(intr->src[0]);
    case nir_intrinsic_load_deref: {
        nir_deref_instr *root = nir_src_as_deref(intr->src[0]);
        while (nir_deref_instr_parent(root))
            root = nir_deref_instr_parent(root);
        return root->modes == nir_var_mem_ubo && root->deref_type == nir_deref_type_cast && is_descriptor(root->parent);
    }
    default:
        return false;
    }
}

static uint32_t lasting_effects(nir_intrinsic_instr *intr)
{
    bool has_pointer = false;
    for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++)
        has_pointer |= nir_src_as_deref(intr->src[i]) != NULL;
    if (nir_intrinsic_writes_external_memory(intr))
        return SLK_EFFECT_WRITES_MEMORY;
    return SLK_EFFECT_SIDE_EFFECT | (has_pointer ? SLK_EFFECT_WRITES_MEMORY | SLK_EFFECT_LOCAL_MEMORY : 0);
}

/* What the scan wants to know. */
static uint32_t traits(nir_intrinsic_instr *intr)
{
    const char *name = nir_intrinsic_infos[intr->intrinsic].name;
    uint32_t effects = nir_intrinsic_has_atomic_op(intr) ? SLK_EFFECT_ATOMIC : 0;
    if (nir_intrinsic_has_image_dim(intr)) {
        effects |= SLK_EFFECT_IMAGE;
        effects |= nir_intrinsic_image_dim(intr) == GLSL_SAMPLER_DIM_BUF ? SLK_EFFECT_TEXEL_BUFFER : 0;
        effects |= strstr(name, "bindless_") == name ? SLK_EFFECT_BINDLESS : 0;
    }
    switch (intr->intrinsic) {
    case nir_intrinsic_ddx: case nir_intrinsic_ddx_fine: case nir_intrinsic_ddx_coarse:
    case nir_intrinsic_ddy: case nir_intrinsic_ddy_fine: case nir_intrinsic_ddy_coarse:
        return SLK_EFFECT_DERIVATIVE | SLK_EFFECT_CROSS_INVOCATION;
    case nir_intrinsic_demote: case nir_intrinsic_demote_if:
    case nir_intrinsic_terminate: case nir_intrinsic_terminate_if:
        return SLK_EFFECT_DISCARD;
    case nir_intrinsic_barrier:
        return SLK_EFFECT_CROSS_INVOCATION;
    default:
        return effects;
    }
}

uint32_t slkn_intrinsic_effects(nir_intrinsic_instr *intr)
{
    bool is_volatile = nir_intrinsic_has_access(intr) && (nir_intrinsic_access(intr) & ACCESS_VOLATILE);
    if (reads_uniform(intr) && !is_volatile)
        return SLK_EFFECT_KNOWN | SLK_EFFECT_READS_UNIFORM;

    uint32_t effects = SLK_EFFECT_KNOWN | SLK_EFFECT_STAGE_BOUND | traits(intr);
    if (nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_SUBGROUP | NIR_INTRINSIC_QUADGROUP))
        effects |= SLK_EFFECT_CROSS_INVOCATION;
    if (!nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_CAN_ELIMINATE))
        return effects | SLK_EFFECT_READS_MEMORY | lasting_effects(intr);
    if (is_volatile)
        effects |= SLK_EFFECT_SIDE_EFFECT;
    bool reorders = nir_intrinsic_has_semantic(intr, NIR_INTRINSIC_CAN_REORDER) && !is_volatile;
    return effects | (reorders ? 0 : SLK_EFFECT_READS_MEMORY);
}
