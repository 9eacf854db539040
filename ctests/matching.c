/* Matching by name, and the passes that carry qualifiers across an interface. */

#include "fixtures.h"

static void make_program(slk_shader *shaders[2])
{
    shaders[0] = parse_shader("stagelink 1\nshader vertex\n"
                              "out @normal: f32x3 highp assigned\n"
                              "out @fog: f32 highp\n"
                              "out @speed: [f32x2; 2] assigned\n"
                              "out @spare: f32 assigned\n"
                              "function @main {\n  return\n}\n");
    shaders[1] = parse_shader("stagelink 1\nshader fragment\n"
                              "in @fog: f32 mediump centroid\n"
                              "in @normal: f32x3 mediump centroid\n"
                              "function @main {\n"
                              "  %fog = load @fog\n"
                              "  %normal = interpolate_at_centroid @normal\n"
                              "  return\n}\n");
}

static slk_qualifiers qualifiers(const slk_shader *shader, const char *name)
{
    slk_shader_desc *desc = export_shader(shader);
    const slk_variable *variable = find_variable(desc, name);
    CHECK(variable);
    slk_qualifiers io = variable->io;
    slk_shader_desc_destroy(desc);
    return io;
}

static void a_program_is_matched_and_captured(void)
{
    slk_shader *shaders[2];
    make_program(shaders);
    const char *list[] = {"speed[1]", "gl_SkipComponents1", "gl_NextBuffer", "normal"};
    slk_match_options options = {.size = sizeof options, .xfb_varyings = list, .xfb_varying_count = COUNT(list)};
    slk_match *result = NULL;
    bool changed = false;
    CHECK_OK(slk_match_varyings(shaders, 2, &options, &result, &changed, &error));
    CHECK(changed);

    for (uint32_t i = 0; i < 2; i++) {
        slk_qualifiers normal = qualifiers(shaders[i], "normal"), fog = qualifiers(shaders[i], "fog");
        CHECK(normal.location_kind == SLK_LOCATION_GENERIC && normal.location == 0 && normal.component == 0);
        CHECK(fog.location_kind == SLK_LOCATION_GENERIC && fog.location == 0 && fog.component == 3);
    }
    CHECK_EQ(qualifiers(shaders[0], "normal").flags, SLK_VAR_ASSIGNED | SLK_VAR_IS_XFB);
    CHECK(qualifiers(shaders[0], "speed").flags & SLK_VAR_IS_XFB_ONLY);
    CHECK(qualifiers(shaders[1], "normal").flags & SLK_VAR_MUST_BE_SHADER_INPUT);
    CHECK_EQ(qualifiers(shaders[0], "spare").location_kind, SLK_LOCATION_UNASSIGNED);

    slk_match_desc desc = {.size = sizeof desc};
    CHECK_OK(slk_match_describe(result, &desc, &error));
    CHECK_EQ(desc.warning_count, 1);
    CHECK_CONTAINS(desc.warnings[0], "vertex shader output `fog` is never assigned");
    CHECK(memcmp(desc.strides, (uint32_t[]){12, 12, 0, 0}, sizeof desc.strides) == 0);
    const slk_capture expected[] = {
        {.entry = 0, .location_kind = SLK_LOCATION_GENERIC, .location = 2, .count = 2, .buffer = 0},
        {.entry = 3, .location_kind = SLK_LOCATION_GENERIC, .location = 0, .count = 3, .buffer = 1},
    };
    CHECK(desc.capture_count == COUNT(expected) && memcmp(desc.captures, expected, sizeof expected) == 0);
    CHECK_REFUSED(slk_match_describe(NULL, &desc, &error), "result is null");
    CHECK_SIZES(slk_match_desc, slk_match_describe(result, bad, &error));
    slk_match_destroy(result);
    slk_match_destroy(NULL);

    CHECK_OK(slk_match_varyings(shaders, 2, &options, NULL, &changed, &error));
    CHECK(!changed);

    CHECK_OK(slk_link_varying_precision(shaders[0], shaders[1], &changed, &error));
    CHECK(changed);
    CHECK_EQ(qualifiers(shaders[0], "fog").precision, SLK_PRECISION_MEDIUMP);
    CHECK_EQ(qualifiers(shaders[1], "normal").precision, SLK_PRECISION_HIGHP);
    destroy_shaders(shaders, 2);
}

static void pinned_outputs_pin_their_inputs(void)
{
    slk_shader *shaders[2] = {
        parse_shader("stagelink 1\nshader vertex\nout @a: f32x2 location=0 always_active_io\n"
                     "function @main {\n  return\n}\n"),
        parse_shader("stagelink 1\nshader fragment\nin @y: f32 location=0 component=1\n"
                     "in @z: f32 location=0 component=2\nfunction @main {\n  return\n}\n"),
    };
    bool changed = false;
    CHECK_OK(slk_link_xfb_varyings(shaders[0], shaders[1], &changed, &error));
    CHECK(changed);
    CHECK_EQ(qualifiers(shaders[1], "y").flags, SLK_VAR_ALWAYS_ACTIVE_IO);
    CHECK_EQ(qualifiers(shaders[1], "z").flags, 0);
    CHECK_OK(slk_link_xfb_varyings(shaders[0], shaders[1], &changed, &error));
    CHECK(!changed);
    destroy_shaders(shaders, 2);
}

#define MATCH(...)                                                                                           \
    slk_match_varyings(shaders, 2, &(slk_match_options){.size = sizeof(slk_match_options), __VA_ARGS__}, NULL, \
                       NULL, &error)

static void errors_change_nothing(void)
{
    slk_shader *shaders[2], *before[2];
    make_program(shaders);
    make_program(before);
    const char *list[] = {"speed", NULL};
    slk_target target = {.size = sizeof target};

    CHECK_FAILS(MATCH(.version = 330), SLK_ERROR_MISMATCH, "`fog` and fragment shader input `fog` differ");
    CHECK_FAILS(MATCH(.target = &target), SLK_ERROR_LIMIT, "does not fit");
    CHECK_FAILS(MATCH(.flags = SLK_MATCH_SEPARATE_XFB, .xfb_varyings = list, .xfb_varying_count = 1,
                      .max_separate_components = 3),
                SLK_ERROR_LIMIT, "above the limit of 3");
    CHECK_FAILS(MATCH(.max_xfb_buffers = 5), SLK_ERROR_LIMIT, "buffers");
    CHECK_REFUSED(MATCH(.version = 3), "GLSL version 3");
    CHECK_REFUSED(MATCH(.flags = 8), "flags");
    CHECK_REFUSED(MATCH(.reserved = 1), "reserved");
    CHECK_REFUSED(MATCH(.xfb_varying_count = 1), "xfb_varyings is null");
    CHECK_REFUSED(MATCH(.xfb_varyings = list, .xfb_varying_count = 2), "xfb_varyings[1] is null");
    CHECK_SIZES(slk_match_options, slk_match_varyings(shaders, 2, bad, NULL, NULL, &error));
    CHECK_REFUSED(slk_match_varyings(NULL, 2, NULL, NULL, NULL, &error), "shaders is null");
    CHECK_REFUSED(slk_match_varyings(shaders, 0, NULL, NULL, NULL, &error), "at least one shader");

    CHECK_FAILS(slk_link_xfb_varyings(shaders[1], shaders[0], NULL, &error), SLK_ERROR_PRECONDITION, "stage order");
    CHECK_FAILS(slk_link_varying_precision(shaders[1], shaders[0], NULL, &error), SLK_ERROR_PRECONDITION, "order");
    CHECK_REFUSED(slk_link_xfb_varyings(NULL, shaders[1], NULL, &error), "producer is null");
    CHECK_REFUSED(slk_link_varying_precision(shaders[0], NULL, NULL, &error), "consumer is null");
    CHECK(same_shader(shaders[0], before[0]) && same_shader(shaders[1], before[1]));

    /* ES lets the centroid qualifiers differ. */
    CHECK_OK(MATCH(.flags = SLK_MATCH_ES, .version = 300));
    destroy_shaders(shaders, 2);
    destroy_shaders(before, 2);
}

int main(void)
{
    a_program_is_matched_and_captured();
    pinned_outputs_pin_their_inputs();
    errors_change_nothing();
    return 0;
}
