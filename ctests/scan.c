/* The shader summary, in TGSI's numbers. */

#include "fixtures.h"

enum { POSITION = 0, COLOR = 1, GENERIC = 5, TEXCOORD = 19 };
enum { CONSTANT = 0, LINEAR = 1, PERSPECTIVE = 2, BY_DRAW_STATE = 3 };
enum { FILE_CONSTANT = 1, FILE_INPUT = 2, FILE_OUTPUT = 3, FILE_SAMPLER = 5, FILE_IMAGE = 9, FILE_VIEW = 10 };
enum { GS_INPUT_PRIM = 0, GS_MAX_OUTPUT_VERTICES = 2, FS_EARLY_DEPTH_STENCIL = 17, NEXT_SHADER = 19 };

static slk_scan_info scan(const char *text, bool need_texcoord)
{
    slk_shader *shader = parse_shader(text);
    slk_scan_info info;
    memset(&info, 0xff, sizeof info);
    info.size = sizeof info;
    CHECK_OK(slk_scan_shader(shader, need_texcoord, &info, &error));
    slk_shader_destroy(shader);
    return info;
}

static const char fragment[] = "stagelink 1\n"
                               "shader fragment post_depth_coverage uniform_count=3\n"
                               "uniform @pictures: [sampled_texture(1); 2] binding=1\n"
                               "in @color: f32x4 location=color1 driver_location=0\n"
                               "in @uv: f32x4 location=texcoord3 noperspective centroid driver_location=1\n"
                               "in @which: i32 location=2 component=2 driver_location=2\n"
                               "out @depth: f32 location=frag_depth driver_location=0\n"
                               "out @second: f32x4 location=0 index=1 driver_location=1\n"
                               "function @main {\n"
                               "  %color = load @color\n"
                               "  %alpha = extract %color [3]\n"
                               "  %which = load @which\n"
                               "  %part = access @uv, %which\n"
                               "  %u = load %part\n"
                               "  %texel: f32x4 = foreign %u [1, known texture derivative plain_sample]\n"
                               "  store @second, %texel\n"
                               "  store @depth, %alpha\n"
                               "  kill\n"
                               "}\n";

static void a_fragment_shader(void)
{
    slk_scan_info info = scan(fragment, true);
    CHECK(info.processor == 4 && info.num_instructions == 2 && info.num_tex_instructions == 1);
    CHECK_EQ(info.properties[FS_EARLY_DEPTH_STENCIL], 1);
    CHECK(info.num_inputs == 3 && info.file_max[FILE_INPUT] == 2);
    CHECK(memcmp(info.input_semantic_name, (uint8_t[]){COLOR, TEXCOORD, GENERIC, 0}, 4) == 0);
    CHECK(memcmp(info.input_semantic_index, (uint8_t[]){1, 3, 2, 0}, 4) == 0);
    CHECK(memcmp(info.input_interpolate, (uint8_t[]){BY_DRAW_STATE, LINEAR, CONSTANT, 0}, 4) == 0);
    CHECK(memcmp(info.input_interpolate_loc, (uint8_t[]){0, 1, 0, 0}, 4) == 0);
    CHECK(memcmp(info.input_usage_mask, (uint8_t[]){0x8, 0xf, 0x4, 0}, 4) == 0);
    CHECK(info.colors_read == 0x80 && info.indirect_files == 1 << FILE_INPUT);
    CHECK(info.uses_persp_center && info.uses_linear_centroid && !info.uses_linear_center);

    CHECK(info.num_outputs == 2 && info.file_max[FILE_OUTPUT] == 1);
    CHECK(info.output_semantic_name[0] == POSITION && info.output_usagemask[0] == 0x1);
    CHECK(info.output_semantic_name[1] == COLOR && info.output_semantic_index[1] == 1);
    CHECK(info.writes_z && !info.writes_position && !info.writes_memory && info.colors_written == 0x2);
    CHECK(info.uses_kill && info.uses_derivatives);

    CHECK(info.samplers_declared == 0x6 && info.file_mask[FILE_SAMPLER] == 0x6 && info.file_max[FILE_VIEW] == 2);
    CHECK(info.const_buffers_declared == 0x1 && info.file_max[FILE_CONSTANT] == 2 && info.file_max[FILE_IMAGE] == -1);

    info = scan(fragment, false);
    CHECK(memcmp(info.input_semantic_name, (uint8_t[]){COLOR, GENERIC, GENERIC}, 3) == 0);
    CHECK(memcmp(info.input_semantic_index, (uint8_t[]){1, 3, 11}, 3) == 0);
}

static void a_geometry_shader(void)
{
    slk_scan_info info = scan("stagelink 1\n"
                              "shader geometry next_stage=fragment input_primitive=lines_adjacency vertices_out=4"
                              " clip_distances=3 cull_distances=1\n"
                              "in @position: [f32x4; 4] location=position driver_location=0\n"
                              "out @side: f32x2 location=0 component=1 stream=2 driver_location=0\n"
                              "function @main {\n  return\n}\n",
                              true);
    CHECK(info.processor == 3 && info.properties[NEXT_SHADER] == 4);
    CHECK(info.properties[GS_INPUT_PRIM] == 10 && info.properties[GS_MAX_OUTPUT_VERTICES] == 4);
    CHECK(info.file_max[FILE_INPUT] == 0 && info.input_interpolate[0] == PERSPECTIVE);
    CHECK(info.output_streams[0] == 0x28 && info.num_stream_output_components[2] == 2);
    CHECK(info.num_written_clipdistance == 3 && info.clipdist_writemask == 0x7 && info.culldist_writemask == 0x1);
}

static void an_empty_shader(void)
{
    slk_scan_info info = scan("stagelink 1\nshader vertex\nfunction @main {\n  return\n}\n", true);
    CHECK(info.num_instructions == 1 && info.num_inputs == 0 && info.num_outputs == 0);
    for (uint32_t file = 0; file < SLK_SCAN_FILES; file++)
        CHECK(info.file_max[file] == -1 && info.file_mask[file] == 0);
}

static void errors_leave_the_info_alone(void)
{
    slk_scan_info info = {.size = sizeof info, .processor = 99};
    slk_shader *shader = sample_shader(SLK_STAGE_FRAGMENT);
    CHECK_FAILS(slk_scan_shader(shader, true, &info, &error), SLK_ERROR_PRECONDITION, "no driver location");
    CHECK_REFUSED(slk_scan_shader(NULL, true, &info, &error), "shader is null");
    CHECK_REFUSED(slk_scan_shader(shader, true, NULL, &error), "info is null");
    CHECK_SIZES(slk_scan_info, slk_scan_shader(shader, true, bad, &error));
    slk_shader_destroy(shader);

    shader = parse_shader("stagelink 1\nshader vertex\nout @far: f32 location=0 driver_location=80\n"
                          "function @main {\n  return\n}\n");
    CHECK_FAILS(slk_scan_shader(shader, true, &info, &error), SLK_ERROR_LIMIT, "above the limit of 80");
    slk_shader_destroy(shader);
    CHECK_EQ(info.processor, 99);
}

int main(void)
{
    a_fragment_shader();
    a_geometry_shader();
    an_empty_shader();
    errors_leave_the_info_alone();
    return 0;
}
