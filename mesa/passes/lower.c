/* SPDX-License-Identifier: MIT */

/* The passes that work on one stage: lowering, and driver locations. */

#include "call.h"

/* Fails the call if `modes` holds any that the pass does not take. */
static bool takes_modes(slkn_call *call, nir_variable_mode modes, nir_variable_mode allowed)
{
    if (modes & ~allowed)
        call->cause = ralloc_asprintf(call->memory, "the pass does not take the variable modes %#x", modes & ~allowed);
    return !call->cause;
}

static uint32_t modes_of(nir_variable_mode modes)
{
    return (modes & nir_var_shader_in ? SLK_MODES_IN : 0) | (modes & nir_var_shader_out ? SLK_MODES_OUT : 0) |
           (modes & nir_var_uniform ? SLK_MODES_UNIFORM : 0);
}

void slk_nir_assign_io_var_locations(nir_shader *shader, nir_variable_mode mode, unsigned *size, slkn_mesa_stage stage)
{
    slkn_call call;
    uint32_t slots = 0;
    if (slkn_begin(&call, &shader, 1, SLKN_ALL_VARIABLES)) {
        uint32_t flags = slkn_views_share_locations(shader->options) ? SLK_LOCATIONS_SHARED_VIEWS : 0;
        if (stage == shader->info.stage)
            slk_assign_io_var_locations(call.shaders[0], slkn_mode(mode), flags, &slots, &call.changed, &call.error);
        else
            call.cause = "the stage is not that of the shader";
    }
    slkn_end(&call);
    if (!slk_nir_error()) {
        nir_sort_variables_by_location(shader, mode);
        *size = slots;
    }
}

typedef struct size_callback {
    slkn_type_size type_size;
} size_callback;

static uint32_t size_of_type(const slk_size_query *query, void *data)
{
    const glsl_type *type = SLKN_OBJECT(const glsl_type, query->tag);
    if (query->components) {
        nir_alu_type scalar = slkn_scalar_type(query->scalar, query->bits);
        type = glsl_vector_type(nir_get_glsl_base_type_for_nir_type(scalar), query->components);
    }
    return ((size_callback *)data)->type_size(type, query->bindless);
}

static bool has_dual_slot_attribute(const nir_shader *shader)
{
    nir_foreach_shader_in_variable(var, shader) {
        if (shader->info.stage == MESA_SHADER_VERTEX && glsl_type_is_dual_slot(glsl_without_array(var->type)))
            return true;
    }
    return false;
}

static uint32_t lower_io_flags(const nir_shader *shader, nir_lower_io_options options)
{
    uint32_t flags = options & SLKN_SPLITS_ONLY_DOUBLES ? SLK_LOWER_IO_SPLIT_DOUBLES : 0;
    if (options & (nir_lower_io_lower_64bit_to_32 | nir_lower_io_lower_64bit_to_32_new))
        flags |= SLK_LOWER_IO_SPLIT_DOUBLES | SLK_LOWER_IO_SPLIT_INT64;
    if (!(options & nir_lower_io_use_interpolated_input_intrinsics))
        flags |= SLK_LOWER_IO_NO_BARYCENTRICS |
                 (shader->options->lower_interpolate_at ? 0 : SLK_LOWER_IO_KEEP_INTERPOLATE_AT);
    return flags;
}

static bool is_left_over(nir_builder *b, nir_intrinsic_instr *intr, void *modes)
{
    (void)b;
    bool is_access = intr->intrinsic == nir_intrinsic_load_deref || intr->intrinsic == nir_intrinsic_store_deref;
    return is_access && nir_deref_mode_may_be(nir_src_as_deref(intr->src[0]), *(nir_variable_mode *)modes);
}

bool slk_nir_lower_io(nir_shader *shader, nir_variable_mode modes, slkn_type_size type_size,
                      nir_lower_io_options options)
{
    slkn_call call;
    if (slkn_begin(&call, &shader, 1, SLKN_ALL_VARIABLES) &&
        takes_modes(&call, modes, SLKN_IO_MODES | nir_var_uniform)) {
        if ((options & nir_lower_io_lower_64bit_to_32_new) && (modes & nir_var_shader_in) &&
            has_dual_slot_attribute(shader)) {
            call.cause = "vertex shader: a dvec3 or dvec4 attribute cannot be lowered to high_dvec2 loads";
        } else {
            call.pass = SLKN_LOWERS_VARIABLES;
            slk_lower_io(call.shaders[0], modes_of(modes), lower_io_flags(shader, options), size_of_type,
                         &(size_callback){type_size}, &call.changed, &call.error);
        }
    }
    bool changed = slkn_end(&call);
    /* Only NIR has a lowered form for a bindless handle, or a store to gl_TessLevelOuter[i]. */
    if (!slk_nir_error() && nir_shader_intrinsics_pass(shader, is_left_over, nir_metadata_all, &modes))
        changed |= nir_lower_io(shader, modes, type_size, options);
    return changed;
}

typedef struct filter_callback {
    slkn_io_filter filter;
    void *data;
} filter_callback;

static bool accepts(uint64_t origin, void *data)
{
    const filter_callback *callback = data;
    return callback->filter(SLKN_OBJECT(nir_instr, origin), callback->data);
}

bool slk_nir_lower_io_to_scalar(nir_shader *shader, nir_variable_mode mask, slkn_io_filter filter,
                                void *filter_data)
{
    slkn_call call;
    if (slkn_begin(&call, &shader, 1, SLKN_LIVE_INTERFACE) &&
        takes_modes(&call, mask, SLKN_IO_MODES)) {
        slk_lower_io_to_scalar(call.shaders[0], modes_of(mask), filter ? accepts : NULL,
                               &(filter_callback){filter, filter_data}, &call.changed, &call.error);
    }
    return slkn_end(&call);
}

bool slk_nir_lower_io_to_scalar_early(nir_shader *shader, nir_variable_mode mask)
{
    slkn_call call;
    if (slkn_begin(&call, &shader, 1, SLKN_ALL_VARIABLES) &&
        takes_modes(&call, mask, SLKN_IO_MODES)) {
        /* OpenGL calls this while its locations are provisional. */
        slk_lower_io_to_scalar_early(call.shaders[0], modes_of(mask), SLK_SPLIT_SIMPLE_ONLY, &call.changed,
                                     &call.error);
    }
    return slkn_end(&call);
}

bool slk_nir_lower_mediump_io(nir_shader *shader, nir_variable_mode modes, uint64_t varying_mask, bool use_16bit_slots)
{
    slkn_call call;
    if (slkn_begin(&call, &shader, 1, SLKN_LIVE_INTERFACE) &&
        takes_modes(&call, modes, SLKN_IO_MODES)) {
        slk_slot_mask varyings = {.slots = varying_mask, .patch = UINT32_MAX};
        uint32_t flags = SLK_MEDIUMP_VERTEX_INPUTS | (use_16bit_slots ? SLK_MEDIUMP_PACK : 0);
        slk_lower_mediump_io(call.shaders[0], modes_of(modes), &varyings, flags, &call.changed, &call.error);
    }
    bool changed = slkn_end(&call);
    /* This also counts the inputs and outputs again. */
    if (changed && use_16bit_slots)
        nir_recompute_io_bases(shader, modes);
    return changed;
}
