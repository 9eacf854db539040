/* SPDX-License-Identifier: MIT */

/* The properties of a shader as a whole. */

#include "converter.h"

static uint32_t primitive(enum mesa_prim prim)
{
    switch (prim) {
    case MESA_PRIM_POINTS: return SLK_PRIMITIVE_POINTS;
    case MESA_PRIM_LINES: return SLK_PRIMITIVE_LINES;
    case MESA_PRIM_LINE_STRIP: return SLK_PRIMITIVE_LINE_STRIP;
    case MESA_PRIM_LINES_ADJACENCY: return SLK_PRIMITIVE_LINES_ADJACENCY;
    case MESA_PRIM_TRIANGLES: return SLK_PRIMITIVE_TRIANGLES;
    case MESA_PRIM_TRIANGLE_STRIP: return SLK_PRIMITIVE_TRIANGLE_STRIP;
    case MESA_PRIM_TRIANGLES_ADJACENCY: return SLK_PRIMITIVE_TRIANGLES_ADJACENCY;
    default: return SLK_PRIMITIVE_UNSPECIFIED;
    }
}

static uint32_t domain(enum tess_primitive_mode mode)
{
    switch (mode) {
    case TESS_PRIMITIVE_TRIANGLES: return SLK_PRIMITIVE_TRIANGLES;
    case TESS_PRIMITIVE_QUADS: return SLK_PRIMITIVE_QUADS;
    case TESS_PRIMITIVE_ISOLINES: return SLK_PRIMITIVE_ISOLINES;
    default: return SLK_PRIMITIVE_UNSPECIFIED;
    }
}

static void read_stage_info(const shader_info *from, slk_info *info)
{
    switch (from->stage) {
    case MESA_SHADER_VERTEX:
        info->flags |= from->vs.window_space_position ? SLK_SHADER_WINDOW_SPACE_POSITION : 0;
        break;
    case MESA_SHADER_TESS_CTRL:
    case MESA_SHADER_TESS_EVAL:
        info->input_primitive = domain(from->tess._primitive_mode);
        info->spacing = from->tess.spacing;
        info->vertices_out = from->tess.tcs_vertices_out;
        info->flags |= (from->tess.ccw ? SLK_SHADER_CCW : 0) | (from->tess.point_mode ? SLK_SHADER_POINT_MODE : 0);
        break;
    case MESA_SHADER_GEOMETRY:
        info->input_primitive = primitive(from->gs.input_primitive);
        info->output_primitive = primitive(from->gs.output_primitive);
        info->vertices_out = from->gs.vertices_out;
        info->invocations = from->gs.invocations;
        break;
    case MESA_SHADER_MESH:
        info->output_primitive = primitive(from->mesh.primitive_type);
        info->vertices_out = from->mesh.max_vertices_out;
        break;
    case MESA_SHADER_FRAGMENT:
        info->depth_layout = from->fs.depth_layout;
        info->flags |= (from->fs.early_fragment_tests ? SLK_SHADER_EARLY_FRAGMENT_TESTS : 0) |
                       (from->fs.post_depth_coverage ? SLK_SHADER_POST_DEPTH_COVERAGE : 0) |
                       (from->fs.pixel_center_integer ? SLK_SHADER_PIXEL_CENTER_INTEGER : 0) |
                       (from->fs.uses_sample_shading ? SLK_SHADER_SAMPLE_SHADING : 0);
        break;
    default:
        break;
    }
}

slk_info slkn_info(const nir_shader *nir)
{
    const shader_info *from = &nir->info;
    unsigned controls = from->float_controls_execution_mode;
    slk_info info = {
        .flags = (controls & SLKN_PRESERVING_CONTROLS ? SLK_SHADER_PRESERVE_INF_NAN : 0) |
                 (controls & ~SLKN_PRESERVING_CONTROLS ? SLK_SHADER_FLOAT_CONTROLS : 0),
        .workgroup_size = {from->workgroup_size[0], from->workgroup_size[1], from->workgroup_size[2]},
        .clip_distances = from->clip_distance_array_size,
        .cull_distances = from->cull_distance_array_size,
        .input_count = nir->num_inputs,
        .output_count = nir->num_outputs,
        .uniform_count = nir->num_uniforms,
    };
    /* Most front ends leave next_stage at zero, which is the vertex stage. */
    if (slkn_stage(from->next_stage) > slkn_stage(from->stage)) {
        info.has = SLK_HAS_NEXT_STAGE;
        info.next_stage = slkn_stage(from->next_stage);
    }
    read_stage_info(from, &info);
    return info;
}
