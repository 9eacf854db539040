/* SPDX-License-Identifier: MIT */

/* Our scan gives the bytes that Mesa's does, once the faults in scan_faults.c are corrected. */

#include "nir/nir_to_tgsi_info.h"
#include "scan_faults.h"
#include "stagelink_nir_tgsi.h"

#define FIELD(name) {#name, offsetof(struct tgsi_shader_info, name)}

/* In order. They only name the place of a difference. */
static const struct {
    const char *name;
    size_t offset;
} landmarks[] = {
    FIELD(num_inputs), FIELD(num_outputs), FIELD(input_semantic_name), FIELD(input_semantic_index),
    FIELD(input_interpolate), FIELD(input_interpolate_loc), FIELD(input_usage_mask), FIELD(output_semantic_name),
    FIELD(output_semantic_index), FIELD(output_usagemask), FIELD(output_streams), FIELD(processor),
    FIELD(file_mask), FIELD(file_max), FIELD(const_file_max), FIELD(num_stream_output_components),
    FIELD(num_instructions), FIELD(opcode_count), FIELD(reads_pervertex_outputs), FIELD(writes_z), FIELD(uses_kill),
    FIELD(writes_position), FIELD(writes_memory), FIELD(num_written_culldistance), FIELD(indirect_files),
    FIELD(properties),
};

static unsigned scans, skipped;

/* Mesa's scan asserts on a varying that has no semantic. */
static bool mesa_can_scan(const nir_shader *nir)
{
    uint64_t nameless = VARYING_BIT_CULL_DIST0 | VARYING_BIT_CULL_DIST1 | BITFIELD64_BIT(VARYING_SLOT_VIEW_INDEX);
    return nir->info.stage == MESA_SHADER_VERTEX || !(nir->info.inputs_read & nameless);
}

static void compare(const pipeline *p, form form, nir_shader *nir, bool need_texcoord)
{
    struct tgsi_shader_info ours, theirs;
    memset(&ours, 0, sizeof(ours));
    memset(&theirs, 0, sizeof(theirs));
    const char *stage = _mesa_shader_stage_to_string(nir->info.stage);
    slk_nir_tgsi_scan_shader(nir, &ours, need_texcoord);
    if (slk_nir_error()) {
        fail(p, "%s: %s", form_names[form], slk_nir_error());
        return;
    }
    if (!mesa_can_scan(nir)) {
        skipped++;
        return;
    }
    nir_tgsi_scan_shader(nir, &theirs, need_texcoord);
    correct_scan(nir, need_texcoord, &theirs);
    scans++;

    const uint8_t *a = (const uint8_t *)&ours, *b = (const uint8_t *)&theirs;
    for (size_t at = 0, mark = 0; at < sizeof(ours); at++) {
        mark += mark + 1 < ARRAY_SIZE(landmarks) && at == landmarks[mark + 1].offset;
        if (a[at] != b[at]) {
            fail(p, "%s %s: byte %zu from %s is %u, not %u", form_names[form], stage, at - landmarks[mark].offset,
                 landmarks[mark].name, a[at], b[at]);
            return;
        }
    }
}

/* Mesa's scan crashes on a load through a cast, which is how Vulkan's buffers are reached. */
static void lower_casts(nir_shader *nir)
{
    nir_variable_mode modes = 0;
    nir_foreach_block(block, nir_shader_get_entrypoint(nir)) {
        nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_deref && nir_instr_as_deref(instr)->deref_type == nir_deref_type_cast)
                modes |= nir_instr_as_deref(instr)->modes;
        }
    }
    nir_lower_explicit_io(nir, modes & (nir_var_mem_ubo | nir_var_mem_ssbo), nir_address_format_32bit_index_offset);
    nir_lower_explicit_io(nir, modes & nir_var_mem_global, nir_address_format_64bit_global);
}

static void check(const pipeline *read)
{
    for (form form = VARIABLES; form < FORM_COUNT; form++) {
        pipeline p = prepare(read, form);
        for (unsigned i = 0; i < p.count; i++) {
            nir_shader *nir = p.shaders[i];
            lower_casts(nir);
            if (nir->info.io_lowered) {
                nir_recompute_io_bases(nir, SLKN_IO_MODES);
            } else {
                nir_assign_io_var_locations(nir, nir_var_shader_in, &nir->num_inputs, nir->info.stage);
                nir_assign_io_var_locations(nir, nir_var_shader_out, &nir->num_outputs, nir->info.stage);
            }
            compare(&p, form, nir, true);
            compare(&p, form, nir, false);
        }
    }
}

int main(int argc, char **argv)
{
    int status = for_each_pipeline(argc, argv, check);
    printf("%u scans compared, %u on which Mesa would assert\n", scans, skipped);
    print_scan_faults();
    return status;
}
