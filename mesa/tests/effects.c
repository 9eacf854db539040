/* SPDX-License-Identifier: MIT */

/* What the bridge tells stagelink of the instructions that only NIR knows. */

#include "cases.h"

#define MOTION (SLK_EFFECT_SPECULATABLE | SLK_EFFECT_UNDEFINED_BY_FIRST | SLK_EFFECT_UNDEFINED_BY_OTHERS)
#define UNDEFINED (SLK_EFFECT_UNDEFINED_BY_FIRST | SLK_EFFECT_UNDEFINED_BY_OTHERS)
#define ROUNDING                                                                                                   \
    (SLK_EFFECT_CONTINUOUS | SLK_EFFECT_STEEP | SLK_EFFECT_UNIT_RANGE | SLK_EFFECT_WRAPS |                         \
     SLK_EFFECT_SEES_NON_FINITE)

/* The effects with which an instruction is described. A volatile load counts as a side effect. */
static uint32_t described_effects(nir_builder *b, const nir_instr *instr)
{
    slkn_call call;
    EXPECT(slkn_begin(&call, &b->shader, 1, SLKN_ALL_VARIABLES));
    const slk_shader_desc *desc = &call.stages[0].desc;
    uint32_t effects = 0;
    for (const slk_inst *inst = desc->insts; inst < desc->insts + desc->inst_count; inst++) {
        if (inst->origin == SLKN_ORIGIN(instr) && inst->op == SLK_OP_FOREIGN)
            effects = desc->literals[inst->first_literal + 1];
        else if (inst->origin == SLKN_ORIGIN(instr) && (inst->flags & SLK_INST_VOLATILE))
            effects = SLK_EFFECT_SIDE_EFFECT;
    }
    slkn_end(&call);
    return effects;
}

/* Of the effects in `among`, the instruction that gives `value` has just those in `wanted`. */
#define EXPECT_EFFECTS(value, among, wanted)                                                                       \
    do {                                                                                                           \
        uint32_t found = described_effects(&b, slkn_instr_of(value)) & (among);                                   \
        expect(found == (wanted), "%s has the effects %#x, not %#x", #value, found, wanted);                       \
    } while (0)

static void arithmetic(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_def *x = load_input(&b, 2, VARYING_SLOT_VAR0), *y = load_input(&b, 2, VARYING_SLOT_VAR1);
    const uint32_t smooth = SLK_EFFECT_CONTINUOUS, steep = smooth | SLK_EFFECT_STEEP, unit = SLK_EFFECT_UNIT_RANGE;
    EXPECT_EFFECTS(nir_fabs(&b, x), ROUNDING, smooth);
    EXPECT_EFFECTS(nir_fmin(&b, x, y), ROUNDING, smooth);
    EXPECT_EFFECTS(nir_ddy_fine(&b, x), ROUNDING, smooth);
    EXPECT_EFFECTS(nir_fsat(&b, x), ROUNDING, smooth | unit);
    EXPECT_EFFECTS(nir_fcos(&b, x), ROUNDING, smooth | unit);
    EXPECT_EFFECTS(nir_frsq(&b, x), ROUNDING, steep);
    EXPECT_EFFECTS(nir_fpow(&b, x, y), ROUNDING, steep);
    EXPECT_EFFECTS(nir_ffract(&b, x), ROUNDING, unit | SLK_EFFECT_WRAPS);
    EXPECT_EFFECTS(nir_fsign(&b, x), ROUNDING, unit);
    EXPECT_EFFECTS(nir_b2f32(&b, nir_flt(&b, x, y)), ROUNDING, unit);
    EXPECT_EFFECTS(nir_ffloor(&b, x), ROUNDING, 0);
    EXPECT_EFFECTS(nir_imin(&b, x, y), ROUNDING, 0);

    EXPECT_EFFECTS(nir_fmod(&b, x, y), MOTION, SLK_EFFECT_SPECULATABLE);
    EXPECT_EFFECTS(nir_bit_count(&b, x), MOTION, SLK_EFFECT_SPECULATABLE);
    EXPECT_EFFECTS(nir_irem(&b, x, y), MOTION, UNDEFINED);
}

/* NIR has no isnan or isinf. Front ends write them as comparisons. */
static void tests_for_nan_and_infinity(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_def *x = load_input(&b, 1, VARYING_SLOT_VAR0), *y = load_input(&b, 1, VARYING_SLOT_VAR1);
    nir_def *infinity = nir_imm_float(&b, INFINITY), *half = nir_f2f16(&b, x);
    const uint32_t sees = SLK_EFFECT_SEES_NON_FINITE;
    EXPECT_EFFECTS(nir_fneu32(&b, x, x), sees, sees);
    EXPECT_EFFECTS(nir_fisfinite(&b, x), sees, sees);
    EXPECT_EFFECTS(nir_funord(&b, x, y), sees, sees);
    EXPECT_EFFECTS(nir_ieq(&b, nir_fabs(&b, x), infinity), sees, sees);
    EXPECT_EFFECTS(nir_ine(&b, nir_imm_float16(&b, -INFINITY), half), sees, sees);
    EXPECT_EFFECTS(nir_ieq32(&b, x, nir_imm_int(&b, -1)), sees, 0);
}

static nir_def *texture(nir_builder *b, nir_texop op, nir_alu_type type, bool is_shadow)
{
    nir_tex_instr *tex = nir_tex_instr_create(b->shader, 1);
    tex->op = op;
    tex->dest_type = type;
    tex->is_shadow = is_shadow;
    tex->sampler_dim = GLSL_SAMPLER_DIM_2D;
    tex->coord_components = 2;
    tex->src[0] = nir_tex_src_for_ssa(nir_tex_src_coord, load_input(b, 2, VARYING_SLOT_VAR0));
    nir_def_init(&tex->instr, &tex->def, 4, 32);
    nir_builder_instr_insert(b, &tex->instr);
    return &tex->def;
}

static void textures(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    const uint32_t smooth = SLK_EFFECT_CONTINUOUS, crosses = SLK_EFFECT_CROSS_INVOCATION;
    EXPECT_EFFECTS(texture(&b, nir_texop_tex, nir_type_float32, false), ROUNDING | crosses, smooth | crosses);
    EXPECT_EFFECTS(texture(&b, nir_texop_txl, nir_type_float32, false), ROUNDING | crosses, smooth);
    EXPECT_EFFECTS(texture(&b, nir_texop_tex, nir_type_float32, true), ROUNDING, 0);
    EXPECT_EFFECTS(texture(&b, nir_texop_tex, nir_type_uint32, false), ROUNDING, 0);
    EXPECT_EFFECTS(texture(&b, nir_texop_tg4, nir_type_float32, false), ROUNDING, 0);
    EXPECT_EFFECTS(texture(&b, nir_texop_txf, nir_type_float32, false), ROUNDING | MOTION, UNDEFINED);
}

/* NIR's own tables mark only some of these. */
static void active_invocations(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_def *x = load_input(&b, 1, VARYING_SLOT_VAR0);
    const uint32_t crosses = SLK_EFFECT_CROSS_INVOCATION, among = crosses | SLK_EFFECT_SPECULATABLE;
    EXPECT_EFFECTS(nir_read_first_invocation(&b, x), among, crosses);
    EXPECT_EFFECTS(nir_ddx(&b, x), among, crosses);
    EXPECT_EFFECTS(nir_as_uniform(&b, x), among, crosses);
    EXPECT_EFFECTS(nir_lane_permute_16_amd(&b, x, x, x), among, crosses);
    EXPECT_EFFECTS(nir_elect_any_ir3(&b, 1), among, crosses);
    EXPECT_EFFECTS(nir_load_active_subgroup_count_agx(&b, 32), among, crosses);
    EXPECT_EFFECTS(nir_load_ssbo(&b, 1, 32, x, x), among, 0);
    EXPECT_EFFECTS(nir_load_scratch(&b, 1, 32, x), among, 0);
    EXPECT_EFFECTS(nir_load_subgroup_invocation(&b), crosses, 0);
}

static nir_def *descriptor(nir_builder *b)
{
    return nir_load_vulkan_descriptor(b, 2, 32, nir_vulkan_resource_index(b, 2, 32, nir_imm_int(b, 0)));
}

static void uniform_loads(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_def *x = load_input(&b, 1, VARYING_SLOT_VAR0), *zero = nir_imm_int(&b, 0), *buffer = descriptor(&b);
    const uint32_t uniform = SLK_EFFECT_READS_UNIFORM, anywhere = uniform | SLK_EFFECT_SPECULATABLE;
    EXPECT_EFFECTS(buffer, uniform | MOTION, uniform | UNDEFINED);
    EXPECT_EFFECTS(nir_load_ubo(&b, 1, 32, buffer, zero), uniform | MOTION, uniform | UNDEFINED);
    EXPECT_EFFECTS(nir_load_ubo(&b, 1, 32, buffer, x, .access = ACCESS_CAN_SPECULATE), uniform | MOTION, anywhere);
    EXPECT_EFFECTS(nir_load_push_constant(&b, 1, 32, zero), uniform | MOTION, anywhere);
    EXPECT_EFFECTS(nir_load_push_constant(&b, 1, 32, x), uniform | MOTION, uniform | UNDEFINED);

    nir_deref_instr *pointer = nir_build_deref_cast(&b, buffer, nir_var_mem_ubo, glsl_float_type(), 0);
    EXPECT_EFFECTS(nir_load_deref(&b, pointer), uniform | MOTION, uniform | UNDEFINED);
    EXPECT_EFFECTS(nir_load_deref_with_access(&b, pointer, ACCESS_CAN_SPECULATE), uniform | MOTION, anywhere);
}

/* A pointer must never become a varying, so it moves only as part of a uniform load. */
static void pointers(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    const uint32_t among = SLK_EFFECT_READS_UNIFORM | SLK_EFFECT_STAGE_BOUND;
    nir_deref_instr *described = nir_build_deref_cast(&b, descriptor(&b), nir_var_mem_ubo, glsl_vec4_type(), 0);
    nir_deref_instr *numbered = nir_build_deref_cast(&b, nir_imm_ivec2(&b, 1, 0), nir_var_mem_ubo, glsl_vec4_type(), 0);
    EXPECT_EFFECTS(&nir_build_deref_array_imm(&b, described, 1)->def, among, SLK_EFFECT_READS_UNIFORM);
    EXPECT_EFFECTS(&nir_build_deref_array_imm(&b, numbered, 1)->def, among, SLK_EFFECT_STAGE_BOUND);
}

static void volatile_accesses(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_def *zero = nir_imm_int(&b, 0), *coordinates = nir_imm_ivec4(&b, 0, 0, 0, 0);
    const uint32_t stays = SLK_EFFECT_SIDE_EFFECT, among = stays | SLK_EFFECT_SPECULATABLE | SLK_EFFECT_READS_UNIFORM;
    EXPECT_EFFECTS(nir_load_ssbo(&b, 1, 32, zero, zero), among, 0);
    EXPECT_EFFECTS(nir_load_ssbo(&b, 1, 32, zero, zero, .access = ACCESS_VOLATILE), among, stays);
    EXPECT_EFFECTS(nir_load_ubo(&b, 1, 32, descriptor(&b), zero, .access = ACCESS_VOLATILE | ACCESS_CAN_SPECULATE),
                   among, stays);
    EXPECT(described_effects(&b, &nir_store_ssbo(&b, zero, zero, zero, .access = ACCESS_VOLATILE)->instr) & stays);

    /* Here only the variable says so. */
    const glsl_type *image_type = glsl_image_type(GLSL_SAMPLER_DIM_2D, false, GLSL_TYPE_FLOAT);
    nir_variable *image = nir_variable_create(b.shader, nir_var_image, image_type, "image");
    nir_variable *buffer = nir_variable_create(b.shader, nir_var_mem_ssbo, glsl_uint_type(), "buffer");
    image->data.access = buffer->data.access = ACCESS_VOLATILE;
    EXPECT_EFFECTS(nir_load_var(&b, buffer), among, stays);
    EXPECT_EFFECTS(nir_image_deref_load(&b, 4, 32, &nir_build_deref_var(&b, image)->def, coordinates, zero, zero),
                   among, stays);
}

int main(void)
{
    const test_case cases[] = {
        CASE(arithmetic),    CASE(tests_for_nan_and_infinity), CASE(textures),          CASE(active_invocations),
        CASE(uniform_loads), CASE(pointers),                   CASE(volatile_accesses),
    };
    return run_cases(cases, ARRAY_SIZE(cases));
}
