/* SPDX-License-Identifier: MIT */

/* Bringing shader_info up to date, above all the slot masks of varyings. nir_shader_gather_info cannot do
 * it, since it asserts on provisional locations and on copies that are yet to be split. */

#include "applier.h"

bool slkn_apply_info(nir_shader *nir, const slk_info *before, const slk_info *after)
{
    bool gains_sample_shading = after->flags & ~before->flags & SLK_SHADER_SAMPLE_SHADING;
    if (gains_sample_shading)
        nir->info.fs.uses_sample_shading = true;
    nir->info.clip_distance_array_size = after->clip_distances;
    nir->info.cull_distance_array_size = after->cull_distances;
    return gains_sample_shading || after->clip_distances != before->clip_distances ||
           after->cull_distances != before->cull_distances;
}

/* Those of vertex inputs and fragment outputs stay, since drivers number the API's bindings by them. */
static void set_accessed_slots(shader_info *info, const slk_io_masks *masks)
{
#define SET(ours, mesa)                                                                                                \
    (info->mesa = masks->ours.slots, info->patch_##mesa = masks->ours.patch, info->mesa##_16bit = masks->ours.packed16)
    if (info->stage != MESA_SHADER_VERTEX) {
        SET(inputs_read, inputs_read);
        SET(inputs_indirect, inputs_read_indirectly);
    }
    if (info->stage != MESA_SHADER_FRAGMENT) {
        SET(outputs_written, outputs_written);
        SET(outputs_read, outputs_read);
        slkn_set_indirect_outputs(info, masks->outputs_indirect);
    }
#undef SET
}

static uint64_t slot_range(const nir_variable_data *data, const glsl_type *type)
{
    if (data->location < 0 || data->location >= 64)
        return 0;
    unsigned slots = data->compact ? DIV_ROUND_UP(data->location_frac + glsl_get_length(type), 4)
                                   : glsl_count_attribute_slots(type, false);
    return BITFIELD64_RANGE(data->location, MIN2(slots, 64u - data->location));
}

/* The slots of a variable, or only those that are per-primitive. */
static uint64_t variable_slots(const nir_shader *nir, const nir_variable *var, bool only_per_primitive)
{
    const glsl_type *type = nir_is_arrayed_io(var, nir->info.stage) ? glsl_get_array_element(var->type) : var->type;
    bool counts = var->data.per_primitive || !only_per_primitive;
    uint64_t slots = counts ? slot_range(&var->data, type) : 0;
    for (unsigned i = 0; i < var->num_members; i++) {
        if (counts || var->members[i].per_primitive)
            slots |= slot_range(&var->members[i], glsl_get_struct_field(glsl_without_array(type), i));
    }
    return slots;
}

/* Whether the index of a vertex or primitive is that of the invocation itself. NULL stands for all. */
static bool is_own_index(const shader_info *info, const nir_src *index)
{
    if (!index)
        return false;
    nir_scalar value = nir_scalar_resolved(index->ssa, 0);
    nir_intrinsic_op op = nir_scalar_is_intrinsic(value) ? nir_scalar_intrinsic_op(value) : nir_num_intrinsics;
    if (info->stage == MESA_SHADER_TESS_CTRL)
        return op == nir_intrinsic_load_invocation_id;
    const uint16_t *size = info->workgroup_size;
    return op == nir_intrinsic_load_local_invocation_index ||
           (op == nir_intrinsic_load_local_invocation_id && size[value.comp] == size[0] * size[1] * size[2]);
}

/* An access to inputs or outputs that have an element for each vertex or primitive. */
typedef struct arrayed_access {
    uint64_t slots;
    bool is_input;
    bool is_store;
    const nir_src *index;
} arrayed_access;

static void note_invocations(shader_info *info, arrayed_access access)
{
    bool is_own = is_own_index(info, access.index);
    if (info->stage == MESA_SHADER_MESH)
        info->mesh.ms_cross_invocation_output_access |= is_own ? 0 : access.slots;
    else if (access.is_input && is_own)
        info->tess.tcs_same_invocation_inputs_read |= access.slots & info->inputs_read;
    else if (access.is_input)
        info->tess.tcs_cross_invocation_inputs_read |= access.slots & info->inputs_read;
    else if (!access.is_store && !is_own)
        info->tess.tcs_cross_invocation_outputs_read |= access.slots & info->outputs_read;
}

static void note_pointer(nir_shader *nir, nir_deref_instr *pointer, bool is_store)
{
    nir_variable *var = pointer ? nir_deref_instr_get_variable(pointer) : NULL;
    if (!var || !(var->data.mode & SLKN_IO_MODES) ||
        !nir_is_arrayed_io(var, nir->info.stage))
        return;
    const nir_src *index = NULL;
    for (; pointer->deref_type != nir_deref_type_var; pointer = nir_deref_instr_parent(pointer))
        index = pointer->deref_type == nir_deref_type_array ? &pointer->arr.index : NULL;
    bool is_input = var->data.mode == nir_var_shader_in;
    note_invocations(&nir->info, (arrayed_access){variable_slots(nir, var, false), is_input, is_store, index});
}

static void note_lowered_access(nir_shader *nir, nir_intrinsic_instr *intr, uint32_t op)
{
    bool is_per_primitive = slkn_lowered_io(nir, intr).io.flags & SLK_VAR_PER_PRIMITIVE;
    arrayed_access access = {
        .is_input = op == SLK_OP_LOAD_INPUT,
        .is_store = op == SLK_OP_STORE_OUTPUT,
        .index = nir_get_io_arrayed_index_src(intr),
    };
    slkn_component_set reached = slkn_reached_components(nir, intr);
    unsigned i;
    BITSET_FOREACH_SET(i, reached.bits, SLKN_ALL_COMPONENTS)
        access.slots |= i / 4 < 64 ? BITFIELD64_BIT(i / 4) : 0;

    if (is_per_primitive)
        *(access.is_input ? &nir->info.per_primitive_inputs : &nir->info.per_primitive_outputs) |= access.slots;
    if (access.index && nir->info.stage != MESA_SHADER_FRAGMENT)
        note_invocations(&nir->info, access);
}

static void note_intrinsic(nir_shader *nir, nir_intrinsic_instr *intr)
{
    if (nir->info.stage == MESA_SHADER_FRAGMENT && intr->intrinsic != nir_intrinsic_load_per_primitive_input)
        return;
    uint32_t op = slkn_lowered_op(intr->intrinsic);
    if (op != SLK_OP_FOREIGN)
        note_lowered_access(nir, intr, op);
    bool writes = intr->intrinsic == nir_intrinsic_store_deref || intr->intrinsic == nir_intrinsic_copy_deref;
    for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++)
        note_pointer(nir, nir_src_as_deref(intr->src[i]), writes && i == 0);
}

void slkn_apply_masks(const slkn_applier *a)
{
    nir_shader *nir = a->b.shader;
    shader_info *info = &nir->info;
    set_accessed_slots(info, &a->desc->info.masks);

    /* The rest are masks that stagelink lacks. per_view_outputs stays true, since those never move. */
    if (info->stage == MESA_SHADER_TESS_CTRL) {
        info->tess.tcs_same_invocation_inputs_read = 0;
        info->tess.tcs_cross_invocation_inputs_read = 0;
        info->tess.tcs_cross_invocation_outputs_read = 0;
    } else if (info->stage == MESA_SHADER_MESH) {
        info->mesh.ms_cross_invocation_output_access = 0;
    } else if (info->stage != MESA_SHADER_FRAGMENT) {
        return;
    }
    info->per_primitive_inputs = info->per_primitive_outputs = 0;
    for (uint32_t i = 0; i < a->desc->variable_count; i++) {
        const nir_variable *var = a->variables[i];
        if (var->data.mode == nir_var_shader_in)
            info->per_primitive_inputs |= variable_slots(nir, var, true);
        else if (var->data.mode == nir_var_shader_out)
            info->per_primitive_outputs |= variable_slots(nir, var, true);
    }
    nir_foreach_function_impl(impl, nir) {
        nir_foreach_block(block, impl) {
            nir_foreach_instr(instr, block) {
                if (instr->type == nir_instr_type_intrinsic)
                    note_intrinsic(nir, nir_instr_as_intrinsic(instr));
            }
        }
    }
}
