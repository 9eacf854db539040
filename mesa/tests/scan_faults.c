/* SPDX-License-Identifier: MIT */

#include "scan_faults.h"

#include "nir_deref.h"
#include "tgsi/tgsi_from_mesa.h"

typedef struct scan {
    nir_shader *nir;
    bool need_texcoord;
    struct tgsi_shader_info *info;
} scan;

#define foreach_intrinsic(intr, shader)                                                                            \
    nir_foreach_block(block, nir_shader_get_entrypoint(shader))                                                    \
        nir_foreach_instr(instr, block)                                                                            \
            for (nir_intrinsic_instr *intr = instr->type == nir_instr_type_intrinsic ? nir_instr_as_intrinsic(instr) \
                                                                                     : NULL;                       \
                 intr; intr = NULL)

static const glsl_type *vertex_type(const nir_shader *nir, const nir_variable *var)
{
    return nir_is_arrayed_io(var, nir->info.stage) ? glsl_get_array_element(var->type) : var->type;
}

static int highest_slot(nir_shader *nir, nir_variable_mode mode)
{
    int highest = -1;
    nir_foreach_variable_with_modes(var, nir, mode) {
        int end = var->data.driver_location + nir_variable_count_slots(var, vertex_type(nir, var));
        highest = MAX2(highest, end - 1);
    }
    return highest;
}

static void highest_input(scan s)
{
    if (!s.nir->info.io_lowered)
        s.info->file_max[TGSI_FILE_INPUT] = highest_slot(s.nir, nir_var_shader_in);
}

static void highest_output(scan s)
{
    s.info->file_max[TGSI_FILE_OUTPUT] = highest_slot(s.nir, nir_var_shader_out);
}

static bool has_computed_slot(const nir_shader *nir, nir_deref_instr *deref)
{
    nir_deref_path path;
    nir_deref_path_init(&path, deref, NULL);
    bool computed = false;
    bool skips_vertex = path.path[1] && nir_is_arrayed_io(path.path[0]->var, nir->info.stage);
    for (nir_deref_instr **step = &path.path[1 + skips_vertex]; *step; step++)
        computed |= (*step)->deref_type == nir_deref_type_array && !nir_src_is_const((*step)->arr.index);
    nir_deref_path_finish(&path);
    return computed;
}

/* The input or output that an instruction's first operand points into. */
static nir_deref_instr *io_deref(nir_intrinsic_instr *intr)
{
    nir_deref_instr *deref = nir_intrinsic_infos[intr->intrinsic].num_srcs ? nir_src_as_deref(intr->src[0]) : NULL;
    return deref && nir_deref_mode_is_one_of(deref, SLKN_IO_MODES) ? deref : NULL;
}

static bool is_input_load(uint32_t op)
{
    return op == SLK_OP_LOAD_INPUT || op == SLK_OP_LOAD_INTERPOLATED;
}

static void indirect_files(scan s)
{
    s.info->indirect_files = 0;
    foreach_intrinsic(intr, s.nir) {
        nir_deref_instr *deref = io_deref(intr);
        uint32_t op = slkn_lowered_op(intr->intrinsic);
        if (deref && has_computed_slot(s.nir, deref))
            s.info->indirect_files |= 1 << (deref->modes == nir_var_shader_in ? TGSI_FILE_INPUT : TGSI_FILE_OUTPUT);
        if (op != SLK_OP_FOREIGN && !nir_src_is_const(*nir_get_io_offset_src(intr)))
            s.info->indirect_files |= 1 << (is_input_load(op) ? TGSI_FILE_INPUT : TGSI_FILE_OUTPUT);
    }
}

static void control_reads(scan s)
{
    const shader_info *gathered = &s.nir->info;
    uint64_t levels = VARYING_BIT_TESS_LEVEL_OUTER | VARYING_BIT_TESS_LEVEL_INNER;
    if (gathered->stage == MESA_SHADER_TESS_CTRL) {
        s.info->reads_pervertex_outputs = gathered->outputs_read & ~levels;
        s.info->reads_tessfactor_outputs = gathered->outputs_read & levels;
        s.info->reads_perpatch_outputs = gathered->patch_outputs_read;
    }
}

/* Loops over the elements of a compact array, each with its driver slot and component. */
#define foreach_element(slot, component, nir, var)                                                                 \
    for (unsigned i = 0, slot, component; slot = (var)->data.driver_location + ((var)->data.location_frac + i) / 4, \
                  component = ((var)->data.location_frac + i) % 4, i < glsl_get_length(vertex_type(nir, var));     \
         i++)

static void compact_outputs(scan s)
{
    nir_foreach_shader_out_variable(var, s.nir) {
        if (!var->data.compact)
            continue;
        s.info->num_stream_output_components[var->data.stream] -=
            nir_variable_count_slots(var, vertex_type(s.nir, var));
        foreach_element(slot, component, s.nir, var) {
            s.info->output_usagemask[slot] |= 1 << component;
            s.info->output_streams[slot] |= var->data.stream << 2 * component;
            s.info->num_stream_output_components[var->data.stream]++;
        }
    }
}

static void aliased_outputs(scan s)
{
    memset(s.info->num_stream_output_components, 0, sizeof(s.info->num_stream_output_components));
    for (unsigned slot = 0; slot < PIPE_MAX_SHADER_OUTPUTS && !s.nir->info.io_lowered; slot++) {
        u_foreach_bit(component, s.info->output_usagemask[slot])
            s.info->num_stream_output_components[s.info->output_streams[slot] >> 2 * component & 3]++;
    }
}

static void compact_inputs(scan s)
{
    foreach_intrinsic(intr, s.nir) {
        nir_deref_instr *deref = io_deref(intr);
        nir_variable *var = deref ? nir_deref_instr_get_variable(deref) : NULL;
        if (var && var->data.compact && s.nir->info.stage == MESA_SHADER_FRAGMENT && has_computed_slot(s.nir, deref)) {
            foreach_element(slot, component, s.nir, var)
                s.info->input_usage_mask[slot] |= 1 << component;
        }
    }
}

static void memory_writes(scan s)
{
    foreach_intrinsic(intr, s.nir)
        s.info->writes_memory |= nir_intrinsic_writes_external_memory(intr);
}

static void unstated_spacing(scan s)
{
    if (s.nir->info.stage == MESA_SHADER_TESS_EVAL && s.nir->info.tess.spacing == TESS_SPACING_UNSPECIFIED)
        s.info->properties[TGSI_PROPERTY_TES_SPACING] = PIPE_TESS_SPACING_EQUAL;
}

static void point_coordinate(scan s)
{
    for (unsigned slot = 0; slot < s.info->num_inputs && !s.need_texcoord; slot++) {
        if (s.info->input_semantic_name[slot] == TGSI_SEMANTIC_PCOORD) {
            s.info->input_semantic_name[slot] = TGSI_SEMANTIC_GENERIC;
            s.info->input_semantic_index[slot] = tgsi_get_generic_gl_varying_index(VARYING_SLOT_PNTC, false);
        }
    }
}

/* Visits each slot that a lowered access can reach, with the components that it takes there. */
static void for_each_lowered_slot(scan s, bool inputs, void (*visit)(scan, nir_intrinsic_instr *, unsigned, unsigned))
{
    foreach_intrinsic(intr, s.nir) {
        uint32_t op = slkn_lowered_op(intr->intrinsic);
        if (op == SLK_OP_FOREIGN || inputs != is_input_load(op))
            continue;
        unsigned mask =
            op == SLK_OP_STORE_OUTPUT ? nir_intrinsic_write_mask(intr) : nir_def_components_read(&intr->def);
        for (unsigned offset = 0; offset < slkn_lowered_io(s.nir, intr).slots; offset++)
            visit(s, intr, offset, mask << nir_intrinsic_component(intr));
    }
}

static void lowered_input(scan s, nir_intrinsic_instr *intr, unsigned offset, unsigned mask)
{
    struct tgsi_shader_info *info = s.info;
    unsigned slot = nir_intrinsic_base(intr) + offset, name, index;
    info->num_inputs = MAX2(info->num_inputs, slot + 1);
    if (s.nir->info.stage == MESA_SHADER_VERTEX)
        return;
    tgsi_get_gl_varying_semantic(nir_intrinsic_io_semantics(intr).location + offset, s.need_texcoord, &name, &index);
    info->input_semantic_name[slot] = name;
    info->input_semantic_index[slot] = index;
    info->uses_primid |= name == TGSI_SEMANTIC_PRIMID;
    if (s.nir->info.stage != MESA_SHADER_FRAGMENT)
        return;
    info->input_usage_mask[slot] |= mask;
    if (intr->intrinsic == nir_intrinsic_load_interpolated_input) {
        nir_intrinsic_instr *at = nir_src_as_intrinsic(intr->src[0]);
        info->input_interpolate[slot] =
            tgsi_get_interp_mode(nir_intrinsic_interp_mode(at), name == TGSI_SEMANTIC_COLOR);
        if (at->intrinsic == nir_intrinsic_load_barycentric_centroid)
            info->input_interpolate_loc[slot] = TGSI_INTERPOLATE_LOC_CENTROID;
        if (at->intrinsic == nir_intrinsic_load_barycentric_sample)
            info->input_interpolate_loc[slot] = TGSI_INTERPOLATE_LOC_SAMPLE;
    }
}

static void lowered_input_center(scan s, nir_intrinsic_instr *intr, unsigned offset, UNUSED unsigned mask)
{
    if (intr->intrinsic == nir_intrinsic_load_interpolated_input &&
        nir_src_as_intrinsic(intr->src[0])->intrinsic == nir_intrinsic_load_barycentric_pixel)
        s.info->input_interpolate_loc[nir_intrinsic_base(intr) + offset] = TGSI_INTERPOLATE_LOC_CENTER;
}

static void lowered_inputs(scan s)
{
    if (!s.nir->info.io_lowered)
        return;
    s.info->num_inputs = 0;
    for_each_lowered_slot(s, true, lowered_input);
    for_each_lowered_slot(s, true, lowered_input_center);
    s.info->file_max[TGSI_FILE_INPUT] = s.info->num_inputs - 1;
}

/* The components that have been stored in each slot of the shader being corrected. */
static uint8_t stored[PIPE_MAX_SHADER_OUTPUTS];

static void lowered_output(scan s, nir_intrinsic_instr *intr, unsigned offset, unsigned mask)
{
    struct tgsi_shader_info *info = s.info;
    nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
    bool is_fragment = s.nir->info.stage == MESA_SHADER_FRAGMENT;
    unsigned slot = nir_intrinsic_base(intr) + offset, name, index;
    if (is_fragment)
        tgsi_get_gl_frag_result_semantic(sem.location + offset, &name, &index);
    else
        tgsi_get_gl_varying_semantic(sem.location + offset, s.need_texcoord, &name, &index);
    if (!info->output_usagemask[slot]) {
        info->num_outputs++;
        info->output_semantic_name[slot] = name;
        info->output_semantic_index[slot] = index + sem.dual_source_blend_index;
    }
    info->file_max[TGSI_FILE_OUTPUT] = MAX2(info->file_max[TGSI_FILE_OUTPUT], (int)slot);
    info->output_usagemask[slot] = 0xf;
    if (!nir_intrinsic_has_write_mask(intr))
        return;
    u_foreach_bit(component, mask & ~stored[slot]) {
        unsigned stream = sem.gs_streams >> 2 * (component - nir_intrinsic_component(intr)) & 3;
        info->output_streams[slot] |= stream << 2 * component;
        info->num_stream_output_components[stream]++;
    }
    stored[slot] |= mask;
    *(is_fragment ? &info->writes_z : &info->writes_position) |= name == TGSI_SEMANTIC_POSITION;
    info->writes_psize |= name == TGSI_SEMANTIC_PSIZE;
    info->writes_layer |= name == TGSI_SEMANTIC_LAYER;
    info->writes_viewport_index |= name == TGSI_SEMANTIC_VIEWPORT_INDEX;
    info->writes_stencil |= name == TGSI_SEMANTIC_STENCIL;
    info->writes_samplemask |= name == TGSI_SEMANTIC_SAMPLEMASK;
}

static void lowered_outputs(scan s)
{
    if (!s.nir->info.io_lowered)
        return;
    memset(stored, 0, sizeof(stored));
    memset(s.info->output_usagemask, 0, sizeof(s.info->output_usagemask));
    memset(s.info->output_semantic_name, 0, sizeof(s.info->output_semantic_name));
    memset(s.info->output_semantic_index, 0, sizeof(s.info->output_semantic_index));
    s.info->num_outputs = 0;
    for_each_lowered_slot(s, false, lowered_output);
}

static struct {
    const char *fault;
    void (*correct)(scan);
    unsigned count;
} faults[] = {
    {"the highest input counts every vertex, and every element of a compact array", highest_input, 0},
    {"the highest output is always 0", highest_output, 0},
    {"a computed vertex is indirect, and a computed index into an output or a patch is not", indirect_files, 0},
    {"a control shader reads the outputs that it declares", control_reads, 0},
    {"a compact output has one component in each slot", compact_outputs, 0},
    {"a component that two outputs share counts twice", aliased_outputs, 0},
    {"a computed index into a compact input marks one component", compact_inputs, 0},
    {"stores and atomics through a deref or an address write no memory", memory_writes, 0},
    {"unstated spacing is fractional even", unstated_spacing, 0},
    {"lowered inputs have no semantics, interpolation or usage, and patch inputs no slots", lowered_inputs, 0},
    {"lowered outputs have no flags, streams, patch slots or fragment semantics", lowered_outputs, 0},
    {"the point coordinate is PCOORD without need_texcoord", point_coordinate, 0},
};

void correct_scan(nir_shader *nir, bool need_texcoord, struct tgsi_shader_info *info)
{
    for (unsigned i = 0; i < ARRAY_SIZE(faults); i++) {
        struct tgsi_shader_info before;
        memcpy(&before, info, sizeof(before));
        faults[i].correct((scan){nir, need_texcoord, info});
        faults[i].count += memcmp(&before, info, sizeof(before)) != 0;
    }
}

void print_scan_faults(void)
{
    for (unsigned i = 0; i < ARRAY_SIZE(faults); i++)
        printf("%6u where in Mesa %s\n", faults[i].count, faults[i].fault);
}
