/* SPDX-License-Identifier: MIT */

/* A new lowered load or store says all that the access which it replaces said. */

#include "cases.h"

static uint32_t index_bits(const nir_intrinsic_instr *intr, nir_intrinsic_index_flag index)
{
    unsigned position = nir_intrinsic_infos[intr->intrinsic].index_map[index];
    return position ? intr->const_index[position - 1] : 0;
}

/* A line for each lowered access. Indices are given as bits, so that no field can be overlooked. */
static const char *list_accesses(nir_shader *nir)
{
    nir_opt_constant_folding(nir);
    slkn_fold_io_offsets(nir, SLKN_IO_MODES);
    char *list = ralloc_strdup(nir, "");
    nir_foreach_block(block, nir_shader_get_entrypoint(nir)) {
        nir_foreach_instr(instr, block) {
            nir_intrinsic_instr *intr = instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) : NULL;
            if (!intr || !nir_intrinsic_has_io_semantics(intr))
                continue;
            ralloc_asprintf_append(
                &list, "%s base=%d component=%u mask=%x type=%x semantics=%08x xfb=%08x,%08x\n",
                nir_intrinsic_infos[intr->intrinsic].name, nir_intrinsic_base(intr), nir_intrinsic_component(intr),
                index_bits(intr, NIR_INTRINSIC_WRITE_MASK),
                index_bits(intr, NIR_INTRINSIC_SRC_TYPE) | index_bits(intr, NIR_INTRINSIC_DEST_TYPE),
                index_bits(intr, NIR_INTRINSIC_IO_SEMANTICS), index_bits(intr, NIR_INTRINSIC_IO_XFB),
                index_bits(intr, NIR_INTRINSIC_IO_XFB2));
        }
    }
    return list;
}

static void expect_same_accesses(nir_shader *ours, nir_shader *mesa)
{
    expect_valid(ours);
    const char *got = list_accesses(ours), *wanted = list_accesses(mesa);
    expect(strcmp(got, wanted) == 0, "stagelink gives\n%sand Mesa\n%s", got, wanted);
}

static void expect_split_as_mesa(nir_shader *nir)
{
    nir_shader *mesa = nir_shader_clone(nir, nir);
    slkn_scalarize_io(mesa, SLKN_IO_MODES);
    EXPECT(slk_nir_lower_io_to_scalar(nir, SLKN_IO_MODES, NULL, NULL));
    expect_same_accesses(nir, mesa);
}

static void expect_lowered_as_mesa(nir_shader *nir)
{
    nir_shader *mesa = nir_shader_clone(nir, nir);
    nir_lower_io(mesa, SLKN_IO_MODES, count_vec4s, nir_lower_io_use_interpolated_input_intrinsics);
    EXPECT(slk_nir_lower_io(nir, SLKN_IO_MODES, count_vec4s, nir_lower_io_use_interpolated_input_intrinsics));
    expect_same_accesses(nir, mesa);
}

/* Has transform feedback write `count` dwords of the store's slot, from the component `first` on. */
static void capture(nir_intrinsic_instr *store, unsigned first, unsigned count, unsigned buffer, unsigned offset)
{
    nir_io_xfb xfb = {0};
    xfb.out[first % 2].num_components = count;
    xfb.out[first % 2].buffer = buffer;
    xfb.out[first % 2].offset = offset;
    (first < 2 ? nir_intrinsic_set_io_xfb : nir_intrinsic_set_io_xfb2)(store, xfb);
}

static nir_def *load_output(nir_builder *b, unsigned count, nir_io_semantics semantics)
{
    return nir_load_output(b, count, 32, nir_imm_int(b, 0), .dest_type = nir_type_float32, .io_semantics = semantics);
}

static void disabled_uses_of_an_output(void)
{
    nir_builder b = new_shader(MESA_SHADER_VERTEX);
    nir_def *pair = load_input(&b, 2, VERT_ATTRIB_GENERIC0);
    nir_io_semantics for_clipper = at_slot(VARYING_SLOT_CLIP_DIST0), for_shader = for_clipper;
    for_clipper.no_varying = for_shader.no_sysval_output = true;
    store_output(&b, pair, for_clipper, 0);
    store_output(&b, pair, for_shader, 2);
    store_output(&b, pair, at_slot(VARYING_SLOT_CLIP_DIST1), 0);
    expect_split_as_mesa(b.shader);
}

/* NIR does not allow a store that nothing consumes, as the last two components would be. */
static void partly_captured_output_that_is_no_varying(void)
{
    nir_builder b = new_shader(MESA_SHADER_VERTEX);
    nir_io_semantics semantics = at_slot(VARYING_SLOT_VAR0);
    semantics.no_varying = true;
    capture(store_output(&b, load_input(&b, 4, VERT_ATTRIB_GENERIC0), semantics, 0), 0, 2, 1, 5);
    nir_shader *read_back = nir_shader_clone(b.shader, b.shader);
    expect_split_as_mesa(b.shader);

    b = nir_builder_at(nir_after_impl(nir_shader_get_entrypoint(read_back)));
    store_output(&b, load_output(&b, 4, semantics), at_slot(VARYING_SLOT_POS), 0);
    slk_nir_lower_io_to_scalar(read_back, nir_var_shader_out, NULL, NULL);
    expect_valid(read_back);
    EXPECT(find_intrinsic(read_back, nir_intrinsic_store_output, 7));
}

static void qualifiers_of_loads_and_stores(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_shader_compiler_options options = {.io_options = nir_io_mediump_is_32bit};
    b.shader->options = &options;
    for (unsigned i = 0; i < 4; i++) {
        nir_io_semantics semantics = at_slot(FRAG_RESULT_DATA0 + i);
        semantics.fb_fetch_output = i < 2;
        semantics.fb_fetch_output_coherent = i == 1;
        semantics.dual_source_blend_index = i == 2;
        semantics.medium_precision = semantics.invariant = i == 3;
        store_output(&b, load_output(&b, 2, semantics), semantics, 0);
    }
    expect_split_as_mesa(b.shader);
}

static void views_halves_and_streams(void)
{
    nir_builder b = new_shader(MESA_SHADER_GEOMETRY);
    nir_def *zero = nir_imm_int(&b, 0);
    nir_io_semantics position = at_slot(VARYING_SLOT_POS), half = at_slot(VARYING_SLOT_VAR0_16BIT);
    nir_def *pair =
        nir_load_per_view_output(&b, 2, 32, zero, zero, .dest_type = nir_type_float32, .io_semantics = position);
    position.per_view = true;
    nir_store_per_view_output(&b, pair, zero, zero, .src_type = nir_type_float32, .io_semantics = position);
    half.high_16bits = true;
    half.gs_streams = 1 | 2 << 2;
    store_output(&b, nir_f2f16(&b, pair), half, 1);
    expect_split_as_mesa(b.shader);
}

static void captured_doubles(void)
{
    for (unsigned first = 0; first <= 2; first += 2) {
        nir_builder b = new_shader(MESA_SHADER_VERTEX);
        nir_def *doubles = nir_f2f64(&b, load_input(&b, 2, VERT_ATTRIB_GENERIC0));
        capture(store_output(&b, doubles, at_slot(VARYING_SLOT_VAR0), 0), first, 4 - first, 2, 6);
        expect_split_as_mesa(b.shader);
    }
}

/* Mesa's function would capture the third double over the first. */
static void captured_double_in_the_next_slot(void)
{
    for (unsigned slots = 1; slots <= 2; slots++) {
        nir_builder b = new_shader(MESA_SHADER_VERTEX);
        nir_def *doubles = nir_f2f64(&b, load_input(&b, 3, VERT_ATTRIB_GENERIC0));
        nir_io_semantics semantics = {.location = VARYING_SLOT_VAR0, .num_slots = slots};
        capture(store_output(&b, doubles, semantics, 0), 0, 4, 2, 6);
        slk_nir_lower_io_to_scalar(b.shader, nir_var_shader_out, NULL, NULL);
        expect_valid(b.shader);
        EXPECT(nir_intrinsic_io_xfb2(find_intrinsic(b.shader, nir_intrinsic_store_output, 1)).out[0].offset == 8);
        EXPECT(!nir_instr_xfb_write_mask(find_intrinsic(b.shader, nir_intrinsic_store_output, 2)));
    }
}

static void qualifiers_of_variables(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    nir_shader_compiler_options options = {.io_options = nir_io_mediump_is_32bit};
    b.shader->options = &options;
    for (unsigned i = 0; i < 4; i++) {
        nir_variable *color =
            nir_create_variable_with_location(b.shader, nir_var_shader_out, FRAG_RESULT_DATA0 + i, glsl_vec4_type());
        color->data.fb_fetch_output = i < 2;
        color->data.access = i == 1 ? ACCESS_COHERENT : 0;
        color->data.index = i == 2;
        color->data.invariant = i == 3;
        color->data.precision = i == 3 ? GLSL_PRECISION_MEDIUM : GLSL_PRECISION_NONE;
        nir_store_var(&b, color, nir_load_var(&b, color), 0xf);
    }
    expect_lowered_as_mesa(b.shader);
}

/* A control shader that keeps the output in slot 0 to itself, and passes on the one in slot 1. */
static nir_shader *control_shader(bool medium_precision)
{
    nir_builder b = new_shader(MESA_SHADER_TESS_CTRL);
    b.shader->info.tess.tcs_vertices_out = 3;
    nir_def *id = nir_load_invocation_id(&b), *zero = nir_imm_int(&b, 0);
    nir_def *value = nir_load_per_vertex_input(&b, 4, 32, id, zero, .dest_type = nir_type_float32,
                                               .io_semantics = at_slot(VARYING_SLOT_VAR0));
    nir_io_semantics own = at_slot(VARYING_SLOT_VAR0), passed_on = at_slot(VARYING_SLOT_VAR1);
    own.no_varying = true;
    own.medium_precision = medium_precision;
    nir_store_per_vertex_output(&b, nir_channels(&b, value, 0x3), id, zero, .src_type = nir_type_float32,
                                .io_semantics = own);
    nir_def *neighbour =
        nir_load_per_vertex_output(&b, 2, 32, zero, zero, .dest_type = nir_type_float32, .io_semantics = own);
    nir_store_per_vertex_output(&b, nir_vec3(&b, nir_channel(&b, neighbour, 0), nir_channel(&b, value, 2),
                                             nir_channel(&b, neighbour, 1)),
                                id, zero, .write_mask = 0x5, .src_type = nir_type_float32, .io_semantics = passed_on);
    return b.shader;
}

static bool is_no_varying(nir_shader *nir, nir_intrinsic_op op, unsigned nth)
{
    return nir_intrinsic_io_semantics(find_intrinsic(nir, op, nth)).no_varying;
}

static void private_output_is_split(void)
{
    nir_shader *nir = control_shader(false);
    slk_nir_lower_io_to_scalar(nir, nir_var_shader_out, NULL, NULL);
    expect_valid(nir);
    for (unsigned i = 0; i < 4; i++)
        EXPECT(is_no_varying(nir, nir_intrinsic_store_per_vertex_output, i) == (i < 2));
    EXPECT(is_no_varying(nir, nir_intrinsic_load_per_vertex_output, 1));
}

static void private_output_is_narrowed(void)
{
    for (unsigned use_16bit_slots = 0; use_16bit_slots < 2; use_16bit_slots++) {
        nir_shader *nir = control_shader(true);
        EXPECT(slk_nir_lower_mediump_io(nir, nir_var_shader_out, UINT64_MAX, use_16bit_slots));
        expect_valid(nir);
        EXPECT(is_no_varying(nir, nir_intrinsic_store_per_vertex_output, 0));
        EXPECT(is_no_varying(nir, nir_intrinsic_load_per_vertex_output, 0));
    }
}

/* The varying that packing puts where the private output was must not get its mark. */
static void private_output_is_moved(void)
{
    for (unsigned whole_pipeline = 0; whole_pipeline < 2; whole_pipeline++) {
        nir_shader *control = control_shader(false);
        nir_builder b = new_shader(MESA_SHADER_TESS_EVAL);
        nir_def *read[2];
        for (unsigned i = 0; i < 2; i++) {
            read[i] = nir_load_per_vertex_input(&b, 1, 32, nir_imm_int(&b, 1), nir_imm_int(&b, 0), .component = 2 * i,
                                                .dest_type = nir_type_float32,
                                                .io_semantics = at_slot(VARYING_SLOT_VAR1));
        }
        store_output(&b, nir_vec(&b, read, 2), at_slot(VARYING_SLOT_POS), 0);
        if (whole_pipeline)
            slk_nir_link_pipeline((nir_shader *[]){control, b.shader}, 2, NULL, NULL);
        else
            slk_nir_compact_varyings(control, b.shader, true);
        expect_valid(control);
        EXPECT(nir_intrinsic_io_semantics(find_intrinsic(b.shader, nir_intrinsic_load_per_vertex_input, 0)).location ==
               VARYING_SLOT_VAR0);
        nir_intrinsic_instr *store;
        for (unsigned i = 0; (store = find_intrinsic(control, nir_intrinsic_store_per_vertex_output, i)); i++) {
            nir_scalar value = nir_scalar_resolved(store->src[0].ssa, 0);
            bool is_private = nir_scalar_intrinsic_op(value) == nir_intrinsic_load_per_vertex_input;
            EXPECT(nir_intrinsic_io_semantics(store).no_varying == is_private);
        }
    }
}

/* One kind of explicit input sees the vertices in the primitive's order, and the other in any order. */
static void two_kinds_of_explicit_input(void)
{
    nir_builder b = new_shader(MESA_SHADER_FRAGMENT);
    for (unsigned strict = 0; strict < 2; strict++) {
        nir_io_semantics semantics = at_slot(VARYING_SLOT_VAR0 + strict);
        semantics.interp_explicit_strict = strict;
        nir_def *value = nir_load_input_vertex(&b, 2, 32, nir_imm_int(&b, 1), nir_imm_int(&b, 0),
                                               .dest_type = nir_type_float32, .io_semantics = semantics);
        store_output(&b, value, at_slot(FRAG_RESULT_DATA0 + strict), 0);
        const glsl_type *type = strict ? glsl_array_type(glsl_vec4_type(), 3, 0) : glsl_vec4_type();
        nir_variable *input = nir_variable_create(b.shader, nir_var_shader_in, type, "input");
        input->data.location = VARYING_SLOT_VAR2 + strict;
        input->data.interpolation = INTERP_MODE_EXPLICIT;
        input->data.per_vertex = strict;
    }
    slkn_call call;
    EXPECT(slkn_begin(&call, &b.shader, 1, SLKN_ALL_VARIABLES));
    const slk_shader_desc *desc = &call.stages[0].desc;
    for (unsigned strict = 0; strict < 2; strict++) {
        slk_qualifiers lowered = desc->ios[2 * strict].io, variable = desc->variables[strict].io;
        EXPECT(lowered.interpolation == SLK_INTERPOLATION_EXPLICIT && lowered.flags == strict * SLK_VAR_PER_VERTEX);
        EXPECT(variable.interpolation == SLK_INTERPOLATION_EXPLICIT && variable.flags == strict * SLK_VAR_PER_VERTEX);
    }
    slkn_end(&call);
    expect_split_as_mesa(b.shader);
}

static void explicit_inputs_stay_apart(void)
{
    nir_builder vertex = new_shader(MESA_SHADER_VERTEX), b = new_shader(MESA_SHADER_FRAGMENT);
    nir_def *attribute = load_input(&vertex, 1, VERT_ATTRIB_GENERIC0);
    for (unsigned strict = 0; strict < 2; strict++) {
        nir_io_semantics semantics = at_slot(VARYING_SLOT_VAR0 + strict);
        store_output(&vertex, attribute, semantics, 0);
        semantics.interp_explicit_strict = strict;
        nir_def *value = nir_load_input_vertex(&b, 1, 32, nir_imm_int(&b, 1), nir_imm_int(&b, 0),
                                               .dest_type = nir_type_float32, .io_semantics = semantics);
        store_output(&b, value, at_slot(FRAG_RESULT_DATA0), strict);
    }
    slk_nir_link_pipeline((nir_shader *[]){vertex.shader, b.shader}, 2, NULL, NULL);
    expect_valid(b.shader);
    nir_io_semantics first = nir_intrinsic_io_semantics(find_intrinsic(b.shader, nir_intrinsic_load_input_vertex, 0));
    nir_intrinsic_instr *second = find_intrinsic(b.shader, nir_intrinsic_load_input_vertex, 1);
    EXPECT(second && nir_intrinsic_io_semantics(second).interp_explicit_strict);
    EXPECT(second && nir_intrinsic_io_semantics(second).location != first.location);
}

int main(void)
{
    const test_case cases[] = {
        CASE(disabled_uses_of_an_output),
        CASE(partly_captured_output_that_is_no_varying),
        CASE(qualifiers_of_loads_and_stores),
        CASE(views_halves_and_streams),
        CASE(captured_doubles),
        CASE(captured_double_in_the_next_slot),
        CASE(qualifiers_of_variables),
        CASE(private_output_is_split),
        CASE(private_output_is_narrowed),
        CASE(private_output_is_moved),
        CASE(two_kinds_of_explicit_input),
        CASE(explicit_inputs_stay_apart),
    };
    return run_cases(cases, ARRAY_SIZE(cases));
}
