/* SPDX-License-Identifier: MIT */

/* Gallium's tgsi_shader_info, from stagelink's summary. */

#include "call.h"
#include "stagelink_nir_tgsi.h"
#include "tgsi/tgsi_scan.h"

/* The summary has TGSI's numbers, so a Mesa that renumbers them must not compile. */
SLKN_SAME(PIPE_MAX_SHADER_INPUTS, SLK_SCAN_SLOTS);
SLKN_SAME(PIPE_MAX_SHADER_OUTPUTS, SLK_SCAN_SLOTS);
SLKN_SAME(PIPE_SHADER_MESH, 7);
SLKN_SAME(TGSI_FILE_SAMPLER_VIEW, 10);
SLKN_SAME(TGSI_PROPERTY_CS_FIXED_BLOCK_DEPTH, 22);
SLKN_SAME(TGSI_SEMANTIC_VIEWPORT_MASK, 46);
static_assert(TGSI_PROPERTY_COUNT <= SLK_SCAN_PROPERTIES, "TGSI has more properties than the summary");

#define COPY(field) info->field = from->field
#define COPY_ARRAY(field) memcpy(info->field, from->field, sizeof(info->field))

static void copy_interface(const slk_scan_info *from, struct tgsi_shader_info *info)
{
    COPY(num_inputs);
    COPY(file_max[TGSI_FILE_INPUT]);
    COPY_ARRAY(input_semantic_name);
    COPY_ARRAY(input_semantic_index);
    COPY_ARRAY(input_interpolate);
    COPY_ARRAY(input_interpolate_loc);
    COPY_ARRAY(input_usage_mask);

    COPY(num_outputs);
    COPY(file_max[TGSI_FILE_OUTPUT]);
    COPY_ARRAY(output_semantic_name);
    COPY_ARRAY(output_semantic_index);
    COPY_ARRAY(output_usagemask);
    COPY_ARRAY(output_streams);
    for (unsigned stream = 0; stream < ARRAY_SIZE(info->num_stream_output_components); stream++)
        COPY(num_stream_output_components[stream]);

    COPY(num_written_clipdistance);
    COPY(num_written_culldistance);
    COPY(indirect_files);
}

static void copy_flags(const slk_scan_info *from, struct tgsi_shader_info *info)
{
    COPY(reads_pervertex_outputs);
    COPY(reads_perpatch_outputs);
    COPY(reads_tessfactor_outputs);

    COPY(writes_position);
    COPY(writes_psize);
    COPY(writes_clipvertex);
    COPY(writes_edgeflag);
    COPY(writes_layer);
    COPY(writes_viewport_index);
    COPY(writes_z);
    COPY(writes_stencil);
    COPY(writes_samplemask);
    COPY(writes_memory);

    COPY(uses_kill);
    COPY(uses_fbfetch);
    COPY(uses_vertexid);
    COPY(uses_vertexid_nobase);
    COPY(uses_instanceid);
    COPY(uses_basevertex);
    COPY(uses_primid);
    COPY(uses_invocationid);
    COPY(uses_frontface);
    COPY(uses_grid_size);
}

/* By now a variable's binding need not be its unit. Only NIR's own record has the units. */
static void copy_units(const shader_info *from, struct tgsi_shader_info *info)
{
    info->file_max[TGSI_FILE_SAMPLER] = BITSET_LAST_BIT(from->samplers_used) - 1;
    info->file_max[TGSI_FILE_SAMPLER_VIEW] = BITSET_LAST_BIT(from->textures_used) - 1;
    info->file_max[TGSI_FILE_IMAGE] = BITSET_LAST_BIT(from->images_used) - 1;
    info->file_mask[TGSI_FILE_SAMPLER] = from->samplers_used[0];
    info->file_mask[TGSI_FILE_SAMPLER_VIEW] = info->samplers_declared = from->textures_used[0];
    info->file_mask[TGSI_FILE_IMAGE] = info->images_declared = from->images_used[0];
}

static void copy_summary(const nir_shader *nir, const slk_scan_info *from, struct tgsi_shader_info *info)
{
    COPY(processor);
    COPY(num_instructions);
    COPY_ARRAY(properties);
    /* NIR has a value even where no stage follows. */
    info->properties[TGSI_PROPERTY_NEXT_SHADER] = nir->info.next_stage;
    info->opcode_count[TGSI_OPCODE_TEX] = from->num_tex_instructions;
    info->const_file_max[0] = from->file_max[TGSI_FILE_CONSTANT];
    copy_interface(from, info);
    copy_flags(from, info);
    /* NIR also counts reads of a subpass input, which are foreign instructions to stagelink. */
    info->uses_fbfetch |= nir->info.stage == MESA_SHADER_FRAGMENT && nir->info.fs.uses_fbfetch_output;
    copy_units(&nir->info, info);
}

void slk_nir_tgsi_scan_shader(const nir_shader *nir, struct tgsi_shader_info *info, bool need_texcoord)
{
    slkn_call call;
    slk_scan_info summary = {.size = sizeof(summary)};
    /* Nothing is applied, so only the shader's metadata is written. */
    if (slkn_begin(&call, (nir_shader *[]){(nir_shader *)nir}, 1, SLKN_LIVE_INTERFACE)) {
        if (!info)
            call.cause = "info is null";
        else if (slk_scan_shader(call.shaders[0], need_texcoord, &summary, &call.error) == SLK_OK)
            copy_summary(nir, &summary, info);
    }
    slkn_end(&call);
}
