/* SPDX-License-Identifier: MIT */

/* slk_nir_opt_varyings moves what the driver's costs allow, and nothing else. */

#include "cases.h"

/* Whether `u + u + ...`, with that many additions, moves to the fragment shader. */
static bool moves(nir_shader_compiler_options options, unsigned additions)
{
    nir_builder vertex = new_shader(MESA_SHADER_VERTEX), fragment = new_shader(MESA_SHADER_FRAGMENT);
    vertex.shader->options = fragment.shader->options = &options;
    nir_def *u = nir_load_var(&vertex, nir_variable_create(vertex.shader, nir_var_uniform, glsl_float_type(), "u"));
    nir_def *sum = u;
    for (unsigned i = 0; i < additions; i++)
        sum = nir_fadd(&vertex, sum, u);
    store_output(&vertex, sum, at_slot(VARYING_SLOT_VAR0), 0);
    store_output(&fragment, load_input(&fragment, 1, VARYING_SLOT_VAR0), at_slot(FRAG_RESULT_DATA0), 0);
    slk_nir_opt_varyings(vertex.shader, fragment.shader, false, 1024, 12);
    expect_valid(fragment.shader);
    return !find_intrinsic(fragment.shader, nir_intrinsic_load_input, 0);
}

static void a_fixed_limit(void)
{
    for (unsigned limit = 0; limit < 8; limit++) {
        for (unsigned additions = 0; additions < 8; additions++) {
            bool moved = moves((nir_shader_compiler_options){.max_varying_expression_cost = limit}, additions);
            expect(moved == (2 + additions <= limit), "%u additions with a limit of %u", additions, limit);
        }
    }
}

static unsigned five_into_fragments(nir_shader *producer, nir_shader *consumer)
{
    return producer->info.stage == MESA_SHADER_VERTEX && consumer->info.stage == MESA_SHADER_FRAGMENT ? 5 : 0;
}

static unsigned unlimited(UNUSED nir_shader *producer, UNUSED nir_shader *consumer)
{
    return UINT_MAX;
}

static void a_limit_from_the_callback(void)
{
    nir_shader_compiler_options options = {.varying_expression_max_cost = five_into_fragments,
                                           .max_varying_expression_cost = 100};
    EXPECT(moves(options, 3));
    EXPECT(!moves(options, 4));
    options.varying_expression_max_cost = unlimited;
    EXPECT(moves(options, 40));
}

static unsigned dear_arithmetic(nir_instr *instr)
{
    return instr->type == nir_instr_type_alu ? 3 : 0;
}

static void the_drivers_own_estimate(void)
{
    nir_shader_compiler_options options = {.varying_estimate_instr_cost = dear_arithmetic,
                                           .max_varying_expression_cost = 6};
    EXPECT(moves(options, 2));
    EXPECT(!moves(options, 3));
}

static bool hoists(unsigned limit)
{
    nir_shader_compiler_options options = {.max_varying_expression_cost = limit};
    nir_builder vertex = new_shader(MESA_SHADER_VERTEX), fragment = new_shader(MESA_SHADER_FRAGMENT);
    vertex.shader->options = fragment.shader->options = &options;
    store_output(&vertex, load_input(&vertex, 1, VERT_ATTRIB_GENERIC0), at_slot(VARYING_SLOT_VAR0), 0);
    nir_def *scaled = nir_fmul_imm(&fragment, load_input(&fragment, 1, VARYING_SLOT_VAR0), 3);
    nir_def *sum = nir_fadd(&fragment, scaled, nir_channel(&fragment, nir_load_frag_coord(&fragment), 2));
    nir_def *color = nir_fmul(&fragment, sum, scaled);
    store_output(&fragment, color, at_slot(FRAG_RESULT_DATA0), 0);
    slk_nir_opt_varyings(vertex.shader, fragment.shader, false, 0, 0);
    expect_valid(fragment.shader);
    return nir_scalar_is_intrinsic(nir_scalar_chase_movs(nir_scalar_chase_alu_src(nir_get_scalar(color, 0), 1)));
}

static void nothing_moves_backwards_either_at_zero(void)
{
    EXPECT(hoists(2));
    EXPECT(!hoists(0));
}

int main(void)
{
    const test_case cases[] = {
        CASE(a_fixed_limit),
        CASE(a_limit_from_the_callback),
        CASE(the_drivers_own_estimate),
        CASE(nothing_moves_backwards_either_at_zero),
    };
    return run_cases(cases, ARRAY_SIZE(cases));
}
