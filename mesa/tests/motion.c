/* SPDX-License-Identifier: MIT */

/* What slk_nir_link makes of NIR's own ways: values without a type, flat loads, and the position's code. */

#include "cases.h"

typedef struct pair {
    nir_builder vertex, fragment;
    slk_nir_change changes[2];
} pair;

static pair new_pair(void)
{
    return (pair){.vertex = new_shader(MESA_SHADER_VERTEX), .fragment = new_shader(MESA_SHADER_FRAGMENT)};
}

static void link_pair(pair *p)
{
    slk_link_options options = {.size = sizeof(options), .flags = SLK_LINK_MOVE_CODE};
    slk_nir_link((nir_shader *[]){p->vertex.shader, p->fragment.shader}, 2, &options, p->changes, NULL);
    expect_valid(p->vertex.shader);
    expect_valid(p->fragment.shader);
}

static nir_def *interpolate(nir_builder *b, unsigned component)
{
    nir_def *point = nir_load_barycentric_pixel(b, 32, .interp_mode = INTERP_MODE_SMOOTH);
    return nir_load_interpolated_input(b, 1, 32, point, nir_imm_int(b, 0), .component = component,
                                       .dest_type = nir_type_float32, .io_semantics = at_slot(VARYING_SLOT_VAR0));
}

static unsigned count_alu(nir_shader *nir, nir_op op)
{
    unsigned count = 0;
    nir_foreach_instr(instr, nir_start_block(nir_shader_get_entrypoint(nir)))
        count += instr->type == nir_instr_type_alu && nir_instr_as_alu(instr)->op == op;
    return count;
}

/* Whether the product of an input and `factor` leaves the fragment shader. */
static bool hoists_product(float factor)
{
    pair p = new_pair();
    store_output(&p.vertex, load_input(&p.vertex, 1, VERT_ATTRIB_GENERIC0), at_slot(VARYING_SLOT_VAR0), 0);
    nir_def *wave = nir_fsat(&p.fragment, nir_fmul_imm(&p.fragment, interpolate(&p.fragment, 0), factor));
    store_output(&p.fragment, nir_vec2(&p.fragment, wave, wave), at_slot(FRAG_RESULT_DATA0), 0);
    link_pair(&p);
    return count_alu(p.fragment.shader, nir_op_fmul) == 0;
}

static void a_vector_of_floats_is_no_bitcast(void)
{
    EXPECT(hoists_product(1.5));
}

static void a_large_constant_magnifies_rounding(void)
{
    EXPECT(!hoists_product(1e6));
}

/* Whether an input's product with 1.5 moves, if it goes on to be multiplied by `factor`. */
static bool hoists_ahead_of(pair *p, nir_def *factor)
{
    store_output(&p->vertex, load_input(&p->vertex, 1, VERT_ATTRIB_GENERIC0), at_slot(VARYING_SLOT_VAR0), 0);
    nir_def *scaled = nir_fmul_imm(&p->fragment, interpolate(&p->fragment, 0), 1.5);
    store_output(&p->fragment, nir_fmul(&p->fragment, scaled, factor), at_slot(FRAG_RESULT_DATA0), 0);
    link_pair(p);
    return count_alu(p->fragment.shader, nir_op_fmul) == 1;
}

static void a_choice_of_floats_is_no_large_integer(void)
{
    pair p = new_pair();
    nir_builder *b = &p.fragment;
    nir_def *inner = nir_bcsel(b, nir_load_front_face(b, 1), nir_imm_float(b, 1), nir_imm_float(b, 0.5));
    nir_def *is_left = nir_flt_imm(b, nir_channel(b, nir_load_frag_coord(b), 0), 0.5);
    EXPECT(hoists_ahead_of(&p, nir_bcsel(b, is_left, nir_imm_float(b, 2), inner)));
}

static void a_uniform_is_not_as_large_as_its_offset(void)
{
    pair p = new_pair();
    nir_builder *b = &p.fragment;
    nir_def *buffer = nir_load_vulkan_descriptor(b, 1, 32, nir_vulkan_resource_index(b, 1, 32, nir_imm_int(b, 0)));
    EXPECT(hoists_ahead_of(&p, nir_load_ubo(b, 1, 32, buffer, nir_imm_int(b, 32768), .align_mul = 4, .range = ~0)));
}

/* How many flat loads there are of a slot with an attribute and a value for the whole instance. */
static unsigned flat_loads(nir_io_options io_options)
{
    nir_shader_compiler_options options = {.io_options = io_options};
    pair p = new_pair();
    p.vertex.shader->options = p.fragment.shader->options = &options;
    store_output(&p.vertex, load_input(&p.vertex, 1, VERT_ATTRIB_GENERIC0), at_slot(VARYING_SLOT_VAR0), 0);
    store_output(&p.vertex, nir_i2f32(&p.vertex, nir_load_instance_id(&p.vertex)), at_slot(VARYING_SLOT_VAR0), 1);
    nir_def *varying = interpolate(&p.fragment, 0), *convergent = interpolate(&p.fragment, 1);
    store_output(&p.fragment, nir_vec2(&p.fragment, varying, convergent), at_slot(FRAG_RESULT_DATA0), 0);
    link_pair(&p);
    unsigned count = 0;
    for (nir_intrinsic_instr *load; (load = find_intrinsic(p.fragment.shader, nir_intrinsic_load_input, count)); count++)
        EXPECT(nir_intrinsic_component(load) == 1);
    return count;
}

static void a_convergent_input_is_read_flat_if_the_driver_can(void)
{
    EXPECT(flat_loads(0) == 0);
    EXPECT(flat_loads(nir_io_mix_convergent_flat_with_interpolated) == 1);
}

static void an_undefined_component_is_no_change(void)
{
    pair p = new_pair();
    store_output(&p.vertex, load_input(&p.vertex, 1, VERT_ATTRIB_GENERIC0), at_slot(VARYING_SLOT_VAR0), 0);
    nir_scalar parts[] = {nir_get_scalar(interpolate(&p.fragment, 0), 0), nir_get_scalar(nir_undef(&p.fragment, 4, 32), 3)};
    nir_def *color = nir_vec_scalars(&p.fragment, parts, 2);
    nir_intrinsic_set_write_mask(store_output(&p.fragment, color, at_slot(FRAG_RESULT_DATA0), 0), 1);
    link_pair(&p);
    EXPECT(p.changes[1] == SLK_NIR_UNCHANGED);
}

static void the_position_keeps_what_it_shares_with_a_dead_varying(void)
{
    pair p = new_pair();
    nir_builder *b = &p.vertex;
    nir_def *shared = nir_fsqrt(b, load_input(b, 4, VERT_ATTRIB_GENERIC0));
    store_output(b, nir_fsin(b, nir_fcos(b, shared)), at_slot(VARYING_SLOT_POS), 0);
    store_output(b, nir_fexp2(b, shared), at_slot(VARYING_SLOT_VAR0), 0);
    link_pair(&p);
    EXPECT(p.changes[0] == SLK_NIR_RELOCATED);
    EXPECT(count_alu(b->shader, nir_op_fexp2) == 0);
    EXPECT(count_alu(b->shader, nir_op_fsqrt) + count_alu(b->shader, nir_op_fcos) + count_alu(b->shader, nir_op_fsin) == 3);
}

int main(void)
{
    const test_case cases[] = {
        CASE(a_vector_of_floats_is_no_bitcast),
        CASE(a_large_constant_magnifies_rounding),
        CASE(a_choice_of_floats_is_no_large_integer),
        CASE(a_uniform_is_not_as_large_as_its_offset),
        CASE(a_convergent_input_is_read_flat_if_the_driver_can),
        CASE(an_undefined_component_is_no_change),
        CASE(the_position_keeps_what_it_shares_with_a_dead_varying),
    };
    return run_cases(cases, ARRAY_SIZE(cases));
}
