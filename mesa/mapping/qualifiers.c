/* SPDX-License-Identifier: MIT */

/* A variable's mode and qualifiers, in both directions. */

#include "mapping.h"

uint32_t slkn_mode(nir_variable_mode mode)
{
    switch (mode) {
    case nir_var_shader_in: return SLK_MODE_IN;
    case nir_var_shader_out: return SLK_MODE_OUT;
    case nir_var_system_value: return SLK_MODE_SYSTEM;
    case nir_var_uniform: return SLK_MODE_UNIFORM;
    case nir_var_image: return SLK_MODE_UNIFORM;
    case nir_var_mem_ubo: return SLK_MODE_UNIFORM_BUFFER;
    case nir_var_mem_push_const: return SLK_MODE_PUSH_CONSTANT;
    case nir_var_mem_ssbo: return SLK_MODE_STORAGE_BUFFER;
    case nir_var_shader_temp: return SLK_MODE_PRIVATE;
    case nir_var_function_temp: return SLK_MODE_LOCAL;
    case nir_var_mem_shared: return SLK_MODE_SHARED;
    default: return SLK_MODE_FOREIGN;
    }
}

#define FLAGS(FLAG)                                                                                                \
    FLAG(centroid, CENTROID) FLAG(sample, SAMPLE) FLAG(patch, PATCH) FLAG(per_view, PER_VIEW)                      \
    FLAG(per_primitive, PER_PRIMITIVE) FLAG(per_vertex, PER_VERTEX) FLAG(compact, COMPACT)                         \
    FLAG(invariant, INVARIANT) FLAG(bindless, BINDLESS) FLAG(explicit_location, EXPLICIT_LOCATION)                 \
    FLAG(always_active_io, ALWAYS_ACTIVE_IO) FLAG(explicit_xfb_buffer, EXPLICIT_XFB_BUFFER)                        \
    FLAG(explicit_xfb_stride, EXPLICIT_XFB_STRIDE) FLAG(explicit_offset, EXPLICIT_XFB_OFFSET)                      \
    FLAG(assigned, ASSIGNED) FLAG(is_xfb, IS_XFB) FLAG(is_xfb_only, IS_XFB_ONLY)                                   \
    FLAG(must_be_shader_input, MUST_BE_SHADER_INPUT) FLAG(fb_fetch_output, FB_FETCH)

slk_qualifiers slkn_qualifiers(slkn_mesa_stage stage, nir_variable_mode mode, const nir_variable_data *data)
{
    slk_qualifiers io = {.precision = data->precision};
    if (!(mode & SLKN_IO_MODES)) {
        io.flags = data->bindless ? SLK_VAR_BINDLESS : 0;
        if (mode == nir_var_system_value || (mode == nir_var_uniform && data->explicit_location))
            slkn_set_location(&io, stage, mode, data->location);
        return io;
    }

#define FLAG(field, flag) io.flags |= data->field ? SLK_VAR_##flag : 0;
    FLAGS(FLAG)
#undef FLAG
    io.flags |= data->stream & NIR_STREAM_PACKED ? SLK_VAR_PACKED_STREAMS : 0;
    io.stream = data->stream & ~NIR_STREAM_PACKED;
    io.component = data->location_frac;
    io.index = data->index;
    io.interpolation = data->interpolation;
    io.xfb_buffer = data->xfb.buffer;
    io.xfb_stride = data->xfb.stride;
    io.xfb_offset = data->offset;
    slkn_set_location(&io, stage, mode, data->location);
    return io;
}

void slkn_set_qualifiers(slkn_mesa_stage stage, nir_variable_data *data, const slk_qualifiers *io)
{
#define FLAG(field, flag) data->field = (io->flags & SLK_VAR_##flag) != 0;
    FLAGS(FLAG)
#undef FLAG
    data->stream = io->stream | (io->flags & SLK_VAR_PACKED_STREAMS ? NIR_STREAM_PACKED : 0);
    data->location_frac = io->component;
    data->index = io->index;
    data->interpolation = io->interpolation;
    data->precision = io->precision;
    data->xfb.buffer = io->xfb_buffer;
    data->xfb.stride = io->xfb_stride;
    data->offset = io->xfb_offset;
    data->location = slkn_nir_location(io, stage, data->mode);
}
