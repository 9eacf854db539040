/* SPDX-License-Identifier: MIT */

/* What a lowered load or store reaches, in both directions. */

#include "mapping.h"

uint32_t slkn_lowered_op(nir_intrinsic_op intrinsic)
{
    switch (intrinsic) {
    case nir_intrinsic_load_input:
    case nir_intrinsic_load_input_vertex:
    case nir_intrinsic_load_per_vertex_input:
    case nir_intrinsic_load_per_primitive_input:
        return SLK_OP_LOAD_INPUT;
    case nir_intrinsic_load_interpolated_input:
        return SLK_OP_LOAD_INTERPOLATED;
    case nir_intrinsic_load_output:
    case nir_intrinsic_load_per_vertex_output:
    case nir_intrinsic_load_per_view_output:
    case nir_intrinsic_load_per_primitive_output:
        return SLK_OP_LOAD_OUTPUT;
    case nir_intrinsic_store_output:
    case nir_intrinsic_store_per_vertex_output:
    case nir_intrinsic_store_per_view_output:
    case nir_intrinsic_store_per_primitive_output:
        return SLK_OP_STORE_OUTPUT;
    default:
        return SLK_OP_FOREIGN;
    }
}

nir_variable_mode slkn_lowered_mode(uint32_t op)
{
    switch (op) {
    case SLK_OP_LOAD_INPUT: case SLK_OP_LOAD_INTERPOLATED: return nir_var_shader_in;
    case SLK_OP_LOAD_OUTPUT: case SLK_OP_STORE_OUTPUT: return nir_var_shader_out;
    default: return 0;
    }
}

nir_intrinsic_op slkn_lowered_intrinsic(slkn_mesa_stage stage, uint32_t op, const slk_io *io, bool arrayed)
{
    bool per_primitive = io->io.flags & SLK_VAR_PER_PRIMITIVE, store = op == SLK_OP_STORE_OUTPUT;
    if (op == SLK_OP_LOAD_INTERPOLATED)
        return nir_intrinsic_load_interpolated_input;
    if (op == SLK_OP_LOAD_INPUT && arrayed)
        return stage == MESA_SHADER_FRAGMENT ? nir_intrinsic_load_input_vertex : nir_intrinsic_load_per_vertex_input;
    if (op == SLK_OP_LOAD_INPUT)
        return per_primitive ? nir_intrinsic_load_per_primitive_input : nir_intrinsic_load_input;
    if (!arrayed)
        return store ? nir_intrinsic_store_output : nir_intrinsic_load_output;
    if (io->io.flags & SLK_VAR_PER_VIEW)
        return store ? nir_intrinsic_store_per_view_output : nir_intrinsic_load_per_view_output;
    if (per_primitive)
        return store ? nir_intrinsic_store_per_primitive_output : nir_intrinsic_load_per_primitive_output;
    return store ? nir_intrinsic_store_per_vertex_output : nir_intrinsic_load_per_vertex_output;
}

bool slkn_has_lowered_io(const nir_shader *nir)
{
    if (nir->info.io_lowered)
        return true;
    nir_foreach_function_impl(impl, nir) {
        nir_foreach_block(block, impl) {
            nir_foreach_instr(instr, block) {
                if (instr->type == nir_instr_type_intrinsic && slkn_accessed_mode(nir_instr_as_intrinsic(instr)))
                    return true;
            }
        }
    }
    return false;
}

/* The qualifiers that NIR spells with the choice of intrinsic. */
static void read_intrinsic(slkn_mesa_stage stage, nir_intrinsic_instr *intr, slk_qualifiers *io)
{
    switch (intr->intrinsic) {
    case nir_intrinsic_load_interpolated_input: {
        nir_intrinsic_instr *barycentric = nir_src_as_intrinsic(intr->src[0]);
        if (!barycentric || slkn_sampling_from_intrinsic(barycentric->intrinsic) < 0) {
            io->flags |= SLK_VAR_FOREIGN;
            break;
        }
        io->interpolation = nir_intrinsic_interp_mode(barycentric);
        io->flags |= barycentric->intrinsic == nir_intrinsic_load_barycentric_centroid ? SLK_VAR_CENTROID : 0;
        io->flags |= barycentric->intrinsic == nir_intrinsic_load_barycentric_sample ? SLK_VAR_SAMPLE : 0;
        break;
    }
    case nir_intrinsic_load_input_vertex:
        io->interpolation = SLK_INTERPOLATION_EXPLICIT;
        break;
    case nir_intrinsic_load_per_primitive_input:
        io->interpolation = SLK_INTERPOLATION_FLAT;
        FALLTHROUGH;
    case nir_intrinsic_load_per_primitive_output:
    case nir_intrinsic_store_per_primitive_output:
        io->flags |= SLK_VAR_PER_PRIMITIVE;
        break;
    case nir_intrinsic_load_per_view_output:
    case nir_intrinsic_store_per_view_output:
        io->flags |= SLK_VAR_PER_VIEW;
        break;
    case nir_intrinsic_load_input:
        io->interpolation = stage == MESA_SHADER_FRAGMENT ? SLK_INTERPOLATION_FLAT : SLK_INTERPOLATION_NONE;
        io->flags |= stage == MESA_SHADER_TESS_EVAL ? SLK_VAR_PATCH : 0;
        break;
    case nir_intrinsic_load_output:
    case nir_intrinsic_store_output:
        io->flags |= stage == MESA_SHADER_TESS_CTRL ? SLK_VAR_PATCH : 0;
        break;
    default:
        break;
    }
}

static bool is_compact(const nir_shader *nir, const slk_qualifiers *io)
{
    bool distance = io->location >= SLK_BUILTIN_CLIP_DISTANCE0 && io->location <= SLK_BUILTIN_CULL_DISTANCE1;
    return nir->options->compact_arrays && io->location_kind == SLK_LOCATION_BUILTIN &&
           (distance || (io->flags & SLK_VAR_PATCH));
}

/* NIR counts a store's streams from its first component, and stagelink from the slot's. */
static void read_streams(nir_intrinsic_instr *store, slk_qualifiers *io)
{
    unsigned streams = nir_intrinsic_io_semantics(store).gs_streams;
    unsigned mask = nir_intrinsic_write_mask(store) & 0xf;
    io->stream = mask ? (streams >> 2 * (ffs(mask) - 1)) & 3 : 0;
    u_foreach_bit(i, mask) {
        if (((streams >> 2 * i) & 3) != io->stream) {
            io->stream = streams << 2 * io->component;
            io->flags |= SLK_VAR_PACKED_STREAMS;
            return;
        }
    }
}

/* The dwords that an access loads or stores, counted from the start of its slot and on into the next. */
static uint64_t dword_mask(const nir_intrinsic_instr *intr)
{
    bool is_store = nir_intrinsic_has_write_mask(intr);
    const nir_def *data = is_store ? intr->src[0].ssa : &intr->def;
    unsigned mask = is_store ? nir_intrinsic_write_mask(intr) : BITFIELD_MASK(data->num_components);
    return (uint64_t)util_widen_mask(mask, data->bit_size == 64 ? 2 : 1) << nir_intrinsic_component(intr);
}

/* A store says so itself once nir_io_add_intrinsic_xfb_info has run. Until then only the shader does. */
static bool is_captured(const nir_shader *nir, const nir_intrinsic_instr *store)
{
    uint64_t written = dword_mask(store);
    for (unsigned i = 0; slkn_can_capture(store) && i < 4; i++) {
        if (BITFIELD_RANGE(i, slkn_capture_at(store, i).dwords) & written)
            return true;
    }
    nir_io_semantics sem = nir_intrinsic_io_semantics(store);
    for (unsigned i = 0; nir->xfb_info && i < nir->xfb_info->output_count; i++) {
        const nir_xfb_output_info *output = &nir->xfb_info->outputs[i];
        bool in_reach = output->location >= sem.location && output->location < sem.location + sem.num_slots;
        if (in_reach && (output->component_mask & (written | written >> 4)))
            return true;
    }
    return false;
}

slk_io slkn_lowered_io(const nir_shader *nir, nir_intrinsic_instr *intr)
{
    nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
    slk_io result = {.base = nir_intrinsic_base(intr), .slots = MAX2(sem.num_slots, 1)};
    slk_qualifiers *io = &result.io;
    io->component = nir_intrinsic_component(intr);
    /* The index also tells apart the halves of a vertex input that takes two slots. */
    io->index = sem.dual_source_blend_index | sem.high_dvec2;
    io->precision = sem.medium_precision ? SLK_PRECISION_MEDIUMP : SLK_PRECISION_NONE;
    io->flags = (sem.fb_fetch_output ? SLK_VAR_FB_FETCH : 0) | (sem.high_16bits ? SLK_VAR_HIGH_HALF : 0) |
                slkn_semantic_flags(sem) | (sem.interp_explicit_strict ? SLK_VAR_PER_VERTEX : 0);
    io->flags |= sem.high_dvec2 ? SLK_VAR_FOREIGN : 0;
    read_intrinsic(nir->info.stage, intr, io);
    slkn_set_location(io, nir->info.stage, slkn_accessed_mode(intr), sem.location);
    if (sem.location >= VARYING_SLOT_VAR0_16BIT) {
        io->location_kind = SLK_LOCATION_PACKED16;
        io->location = sem.location - VARYING_SLOT_VAR0_16BIT;
    }
    if (is_compact(nir, io)) {
        io->flags |= SLK_VAR_COMPACT | (nir_src_is_const(*nir_get_io_offset_src(intr)) ? 0 : SLKN_IMMOVABLE);
        result.slots = DIV_ROUND_UP(result.slots, 4);
    }
    if (nir_intrinsic_has_write_mask(intr)) {
        read_streams(intr, io);
        io->flags |= is_captured(nir, intr) ? SLK_VAR_IS_XFB : 0;
    }
    return result;
}

slkn_component_set slkn_reached_components(const nir_shader *nir, nir_intrinsic_instr *intr)
{
    nir_src offset = *nir_get_io_offset_src(intr);
    uint64_t first = nir_intrinsic_io_semantics(intr).location, slots = 1, dwords = dword_mask(intr);
    if (nir_src_is_const(offset)) {
        first += nir_src_as_uint(offset);
    } else {
        slk_io io = slkn_lowered_io(nir, intr);
        slots = io.slots;
        dwords = io.io.flags & SLK_VAR_COMPACT ? 0xf : dwords;
    }
    slkn_component_set reached = {0};
    for (uint64_t slot = first; slot < first + slots; slot++) {
        u_foreach_bit64(i, dwords) {
            if (4 * slot + i < SLKN_ALL_COMPONENTS)
                BITSET_SET(reached.bits, 4 * slot + i);
        }
    }
    return reached;
}

static unsigned nir_streams(const slk_qualifiers *io, unsigned components)
{
    if (io->flags & SLK_VAR_PACKED_STREAMS)
        return (io->stream >> 2 * io->component) & BITFIELD_MASK(2 * components);
    return (io->stream * 0x55) & BITFIELD_MASK(2 * components);
}

void slkn_set_lowered_io(const nir_shader *nir, nir_intrinsic_instr *intr, const slk_io *lowered)
{
    const slk_qualifiers *io = &lowered->io;
    slkn_mesa_stage stage = nir->info.stage;
    nir_variable_mode mode = slkn_accessed_mode(intr);
    bool is_store = nir_intrinsic_has_write_mask(intr);
    nir_io_semantics sem = nir_intrinsic_io_semantics(intr);
    if (!(io->flags & SLK_VAR_COMPACT))
        sem.num_slots = lowered->slots;
    else if (!sem.num_slots)
        sem.num_slots = 4 * lowered->slots; /* NIR counts a compact array's elements. */
    sem.location = slkn_nir_location(io, stage, mode);
    sem.dual_source_blend_index = io->index && stage == MESA_SHADER_FRAGMENT && mode == nir_var_shader_out;
    sem.high_dvec2 = io->index && stage == MESA_SHADER_VERTEX && mode == nir_var_shader_in;
    sem.medium_precision = io->precision >= SLK_PRECISION_MEDIUMP;
    sem.fb_fetch_output = (io->flags & SLK_VAR_FB_FETCH) != 0;
    sem.high_16bits = (io->flags & SLK_VAR_HIGH_HALF) != 0;
    slkn_set_semantic_flags(&sem, io->flags);
    sem.per_view |= (io->flags & SLK_VAR_PER_VIEW) && is_store;
    sem.interp_explicit_strict = (io->flags & SLK_VAR_PER_VERTEX) != 0;
    sem.gs_streams = is_store && stage == MESA_SHADER_GEOMETRY ? nir_streams(io, MIN2(intr->num_components, 4)) : 0;
    nir_intrinsic_set_io_semantics(intr, sem);
    nir_intrinsic_set_base(intr, lowered->base);
    nir_intrinsic_set_component(intr, io->component);
    if (nir_intrinsic_has_range(intr))
        nir_intrinsic_set_range(intr, sem.num_slots);
}
