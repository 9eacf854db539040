/* SPDX-License-Identifier: MIT */

/* Mesa's numbering of slots and system values, and stagelink's. */

#include "mapping.h"

#define SYSTEM_VALUES(ROW)                                                                                         \
    ROW(VERTEX_ID, vertex_id, VERTEX_ID)                                                                           \
    ROW(VERTEX_ID_ZERO_BASE, vertex_id_zero_base, VERTEX_ID_ZERO_BASE)                                             \
    ROW(INSTANCE_ID, instance_id, INSTANCE_ID)                                                                     \
    ROW(DRAW_ID, draw_id, DRAW_ID)                                                                                 \
    ROW(BASE_VERTEX, base_vertex, BASE_VERTEX)                                                                     \
    ROW(BASE_INSTANCE, base_instance, BASE_INSTANCE)                                                               \
    ROW(PRIMITIVE_ID, primitive_id, PRIMITIVE_ID)                                                                  \
    ROW(INVOCATION_ID, invocation_id, INVOCATION_ID)                                                               \
    ROW(VERTICES_IN, patch_vertices_in, PATCH_VERTICES)                                                            \
    ROW(TESS_COORD, tess_coord, TESS_COORD)                                                                        \
    ROW(TESS_LEVEL_OUTER, tess_level_outer, TESS_LEVEL_OUTER)                                                      \
    ROW(TESS_LEVEL_INNER, tess_level_inner, TESS_LEVEL_INNER)                                                      \
    ROW(FRAG_COORD, frag_coord, FRAG_COORD)                                                                        \
    ROW(FRONT_FACE, front_face, FRONT_FACE)                                                                        \
    ROW(POINT_COORD, point_coord, POINT_COORD)                                                                     \
    ROW(SAMPLE_ID, sample_id, SAMPLE_ID)                                                                           \
    ROW(SAMPLE_POS, sample_pos, SAMPLE_POSITION)                                                                   \
    ROW(SAMPLE_MASK_IN, sample_mask_in, SAMPLE_MASK)                                                               \
    ROW(NUM_WORKGROUPS, num_workgroups, GRID_SIZE)                                                                 \
    ROW(WORKGROUP_SIZE, workgroup_size, BLOCK_SIZE)                                                                \
    ROW(LOCAL_INVOCATION_ID, local_invocation_id, THREAD_ID)                                                       \
    ROW(WORKGROUP_ID, workgroup_id, BLOCK_ID)

uint32_t slkn_system_value(gl_system_value value)
{
    switch (value) {
#define ROW(value, intrinsic, ours) case SYSTEM_VALUE_##value: return SLK_SYSTEM_##ours;
    SYSTEM_VALUES(ROW)
#undef ROW
    default: return SLK_SYSTEM_OTHER;
    }
}

uint32_t slkn_system_value_from_intrinsic(nir_intrinsic_op intrinsic)
{
    switch (intrinsic) {
#define ROW(value, intrinsic, ours) case nir_intrinsic_load_##intrinsic: return SLK_SYSTEM_##ours;
    SYSTEM_VALUES(ROW)
#undef ROW
    default: return SLK_SYSTEM_OTHER;
    }
}

nir_intrinsic_op slkn_intrinsic_from_system_value(uint32_t value)
{
    switch (value) {
#define ROW(value, intrinsic, ours) case SLK_SYSTEM_##ours: return nir_intrinsic_load_##intrinsic;
    SYSTEM_VALUES(ROW)
#undef ROW
    default: return nir_num_intrinsics;
    }
}

/* While it links, OpenGL numbers patch varyings among the generic ones. Those become our patch slots
 * from this one on, which no final location reaches. */
enum { FIRST_PROVISIONAL_PATCH = 128 };

static int first_generic(slkn_mesa_stage stage, nir_variable_mode mode)
{
    if (stage == MESA_SHADER_VERTEX && mode == nir_var_shader_in)
        return VERT_ATTRIB_GENERIC0;
    if (stage == MESA_SHADER_FRAGMENT && mode == nir_var_shader_out)
        return FRAG_RESULT_DATA0;
    return mode & SLKN_IO_MODES ? VARYING_SLOT_VAR0 : 0;
}

static void place(slk_qualifiers *io, uint32_t kind, uint32_t location)
{
    io->location_kind = kind;
    io->location = location;
}

void slkn_set_location(slk_qualifiers *io, slkn_mesa_stage stage, nir_variable_mode mode, int location)
{
    int generic = first_generic(stage, mode);
    if (mode == nir_var_system_value)
        place(io, SLK_LOCATION_SYSTEM, slkn_system_value(location));
    else if (location < 0)
        place(io, SLK_LOCATION_UNASSIGNED, 0);
    else if ((io->flags & SLK_VAR_PATCH) && location >= VARYING_SLOT_PATCH0)
        place(io, SLK_LOCATION_PATCH, location - VARYING_SLOT_PATCH0);
    else if ((io->flags & SLK_VAR_PATCH) && location >= generic)
        place(io, SLK_LOCATION_PATCH, FIRST_PROVISIONAL_PATCH + location - generic);
    else if (location >= generic) /* While it links, OpenGL counts generic slots on past the 32nd. */
        place(io, SLK_LOCATION_GENERIC, location - generic);
    else if (generic == VERT_ATTRIB_GENERIC0)
        place(io, SLK_LOCATION_LEGACY_ATTRIBUTE, location);
    else
        place(io, SLK_LOCATION_BUILTIN, location + (generic == FRAG_RESULT_DATA0 ? SLK_BUILTIN_FRAG_DEPTH : 0));
}

int slkn_nir_location(const slk_qualifiers *io, slkn_mesa_stage stage, nir_variable_mode mode)
{
    switch (io->location_kind) {
    case SLK_LOCATION_BUILTIN: return io->location % SLK_BUILTIN_FRAG_DEPTH;
    case SLK_LOCATION_GENERIC: return first_generic(stage, mode) + io->location;
    case SLK_LOCATION_PATCH:
        if (io->location >= FIRST_PROVISIONAL_PATCH)
            return VARYING_SLOT_VAR0 + io->location - FIRST_PROVISIONAL_PATCH;
        return VARYING_SLOT_PATCH0 + io->location;
    case SLK_LOCATION_PACKED16: return VARYING_SLOT_VAR0_16BIT + io->location;
    case SLK_LOCATION_LEGACY_ATTRIBUTE: return io->location;
    default: return -1;
    }
}
