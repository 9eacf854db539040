/* SPDX-License-Identifier: MIT */

/* A uniform's load moves to the next stage only where it is sure to read the same resource there. */

#include "cases.h"

/* Loads one float of some resource. Stages that give the same `which` mean the same one. */
typedef nir_def *uniform_load(nir_builder *b, unsigned which);

typedef enum outcome { STAYS, MOVES, MERGES } outcome;

/* The vertex shader passes on resource 0, and the fragment shader also reads resource `own` itself. */
static outcome link_uniforms(uniform_load *load, unsigned own)
{
    nir_builder vertex = new_shader(MESA_SHADER_VERTEX), fragment = new_shader(MESA_SHADER_FRAGMENT);
    store_output(&vertex, load(&vertex, 0), at_slot(VARYING_SLOT_VAR0), 0);
    nir_def *input = load_input(&fragment, 1, VARYING_SLOT_VAR0);
    nir_def *both = nir_vec2(&fragment, input, load(&fragment, own));
    nir_intrinsic_instr *color = store_output(&fragment, both, at_slot(FRAG_RESULT_DATA0), 0);
    slk_nir_opt_varyings(vertex.shader, fragment.shader, false, 1024, 12);
    expect_valid(fragment.shader);
    if (find_intrinsic(fragment.shader, nir_intrinsic_load_input, 0))
        return STAYS;
    optimize(fragment.shader);
    bool is_one_value =
        nir_scalar_equal(nir_scalar_resolved(color->src[0].ssa, 0), nir_scalar_resolved(color->src[0].ssa, 1));
    return is_one_value ? MERGES : MOVES;
}

static nir_variable *add_block(nir_builder *b, const char *name, const glsl_type *second_member)
{
    glsl_struct_field fields[] = {{.type = glsl_float_type(), .name = "x", .offset = 0},
                                  {.type = second_member, .name = "y", .offset = 8}};
    const glsl_type *type = glsl_interface_type(fields, 2, GLSL_INTERFACE_PACKING_STD140, false, name);
    nir_variable *block = nir_variable_create(b->shader, nir_var_mem_ubo, type, "instance");
    block->interface_type = type;
    return block;
}

static nir_def *load_first_member(nir_builder *b, nir_variable *block)
{
    return nir_load_deref(b, nir_build_deref_struct(b, nir_build_deref_var(b, block), 0));
}

static nir_def *block_at_binding_0(nir_builder *b, unsigned which)
{
    nir_variable *block = add_block(b, which ? "B" : "A", glsl_float_type());
    block->data.explicit_binding = true;
    return load_first_member(b, block);
}

/* In GLSL the name says which block it is, since glUniformBlockBinding can change the binding. */
static void blocks_with_one_binding(void)
{
    EXPECT(link_uniforms(block_at_binding_0, 0) == MERGES);
    EXPECT(link_uniforms(block_at_binding_0, 1) != MERGES);
}

static nir_def *block_with_a_handle(nir_builder *b, unsigned which)
{
    const glsl_type *handle = glsl_sampler_type(GLSL_SAMPLER_DIM_2D, false, false, GLSL_TYPE_FLOAT);
    return load_first_member(b, add_block(b, which ? "B" : "A", handle));
}

/* A bindless sampler in a block does not give the block a binding. */
static void blocks_with_no_binding(void)
{
    EXPECT(link_uniforms(block_with_a_handle, 0) == STAYS);
    EXPECT(link_uniforms(block_with_a_handle, 1) == STAYS);
}

static nir_def *named_uniform(nir_builder *b, unsigned which)
{
    return nir_load_var(b, nir_variable_create(b->shader, nir_var_uniform, glsl_float_type(), which ? "b" : "a"));
}

static void default_block(void)
{
    EXPECT(link_uniforms(named_uniform, 0) == MERGES);
    EXPECT(link_uniforms(named_uniform, 1) == MOVES);
}

static nir_def *state_variable(nir_builder *b, unsigned which)
{
    const gl_state_index16 tokens[STATE_LENGTH] = {1, which};
    return nir_load_var(b, nir_state_variable_create(b->shader, glsl_float_type(), "gl_PatchVerticesIn", tokens));
}

/* Mesa gives that one name to different state in the two tessellation stages. */
static void state_variables_with_one_name(void)
{
    EXPECT(link_uniforms(state_variable, 1) != MERGES);
}

static nir_def *placed_uniform(nir_builder *b, unsigned which)
{
    b->shader->num_uniforms = 1;
    return named_uniform(b, which);
}

/* Both are at driver location 0, each of its own stage. */
static void uniforms_with_driver_locations(void)
{
    EXPECT(link_uniforms(placed_uniform, 1) == STAYS);
}

static nir_def *uniform_by_base(nir_builder *b, unsigned which)
{
    return nir_load_uniform(b, 1, 32, nir_imm_int(b, 0), .base = which, .range = 1, .dest_type = nir_type_float32);
}

static nir_def *load_buffer(nir_builder *b, nir_def *buffer)
{
    nir_def *offset = nir_imm_int(b, 0);
    return nir_load_ubo(b, 1, 32, buffer, offset, .access = ACCESS_CAN_SPECULATE, .align_mul = 4, .range = 4);
}

static nir_def *buffer_by_index(nir_builder *b, unsigned which)
{
    return load_buffer(b, nir_imm_int(b, which));
}

static nir_def *buffer_by_pointer(nir_builder *b, unsigned which)
{
    nir_def *address = nir_imm_ivec2(b, which, 0);
    return nir_load_deref(b, nir_build_deref_cast(b, address, nir_var_mem_ubo, glsl_float_type(), 0));
}

static nir_def *constant_data(nir_builder *b, unsigned which)
{
    return nir_load_constant(b, 1, 32, nir_imm_int(b, 0), .base = 4 * which, .range = 4, .align_mul = 4);
}

static void numbers_that_each_stage_has_its_own_of(void)
{
    EXPECT(link_uniforms(uniform_by_base, 0) == STAYS);
    EXPECT(link_uniforms(buffer_by_index, 0) == STAYS);
    EXPECT(link_uniforms(buffer_by_pointer, 0) == STAYS);
    EXPECT(link_uniforms(constant_data, 0) == STAYS);
}

static nir_def *buffer_by_descriptor(nir_builder *b, unsigned which)
{
    nir_def *index = nir_vulkan_resource_index(b, 1, 32, nir_imm_int(b, 0), .desc_set = which);
    return load_buffer(b, nir_load_vulkan_descriptor(b, 1, 32, index));
}

static void vulkan_descriptors(void)
{
    EXPECT(link_uniforms(buffer_by_descriptor, 0) == MERGES);
    EXPECT(link_uniforms(buffer_by_descriptor, 1) == MOVES);
}

/* stagelink may copy any instruction with a tag in place of another, so equal tags must promise the same. */
static void pointers_that_differ_in_alignment(void)
{
    nir_builder b = new_shader(MESA_SHADER_VERTEX);
    nir_def *buffer = nir_load_vulkan_descriptor(&b, 2, 32, nir_vulkan_resource_index(&b, 2, 32, nir_imm_int(&b, 0)));
    for (unsigned alignment = 4; alignment <= 8; alignment += 4)
        nir_build_deref_cast_with_alignment(&b, buffer, nir_var_mem_ubo, glsl_float_type(), 0, alignment, 0);
    slkn_call call;
    EXPECT(slkn_begin(&call, &b.shader, 1, SLKN_ALL_VARIABLES));
    const slk_shader_desc *desc = &call.stages[0].desc;
    const slk_inst *casts = &desc->insts[desc->inst_count - 3];
    EXPECT(desc->literals[casts[0].first_literal] != desc->literals[casts[1].first_literal]);
    slkn_end(&call);
}

int main(void)
{
    const test_case cases[] = {
        CASE(blocks_with_one_binding),
        CASE(blocks_with_no_binding),
        CASE(default_block),
        CASE(state_variables_with_one_name),
        CASE(uniforms_with_driver_locations),
        CASE(numbers_that_each_stage_has_its_own_of),
        CASE(vulkan_descriptors),
        CASE(pointers_that_differ_in_alignment),
    };
    return run_cases(cases, ARRAY_SIZE(cases));
}
