/* SPDX-License-Identifier: MIT */

/* What the descriptions of one call's shaders must agree on. */

#include "converter.h"

/* num_uniforms is set once a stage has laid out its uniforms, or a pass has added built-in state to them.
 * The layout is the stage's own, and passes use one name for different state. */
static bool any_has_uniform_layout(nir_shader *const *shaders, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (shaders[i]->num_uniforms)
            return true;
    }
    return false;
}

/* Gives each compact access these flags, and returns all the flags that they then have. */
static uint32_t flag_compact_accesses(slkn_converter *stages, unsigned count, uint32_t flags)
{
    uint32_t all = 0;
    for (unsigned i = 0; i < count; i++) {
        util_dynarray_foreach(&stages[i].ios, slk_io, access) {
            if (access->io.flags & SLK_VAR_COMPACT)
                all |= access->io.flags |= flags;
        }
    }
    return all;
}

const char *slkn_from_nir(void *memory, nir_shader *const *shaders, unsigned count, slkn_variables variables,
                          slkn_description *descriptions)
{
    slkn_converter *stages = rzalloc_array(memory, slkn_converter, count);
    struct set *portable = slkn_create_portable_set(memory);
    for (unsigned i = 0; i < count; i++) {
        slkn_converter *stage = &stages[i];
        stage->memory = memory;
        stage->nir = shaders[i];
        stage->hide_unused_io = variables != SLKN_ALL_VARIABLES && slkn_has_lowered_io(shaders[i]);
        stage->hide_unmatched_io = variables != SLKN_ALL_VARIABLES;
        stage->hide_position_code = variables == SLKN_LIVE_VARYINGS && count == 2 &&
                                    shaders[i]->info.stage == MESA_SHADER_VERTEX &&
                                    shaders[1 - i]->info.stage == MESA_SHADER_FRAGMENT;
        stage->keep_uniforms = count > 1 && any_has_uniform_layout(shaders, count);
        stage->portable = portable;
        if (!slkn_convert(stage))
            return stage->error;
        descriptions[i] = (slkn_description){stage->nir, stage->desc, stage->indices};
    }
    if (flag_compact_accesses(stages, count, 0) & SLKN_IMMOVABLE)
        flag_compact_accesses(stages, count, SLKN_IMMOVABLE);
    return NULL;
}
