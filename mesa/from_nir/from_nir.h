/* SPDX-License-Identifier: MIT */

/* From NIR to stagelink: describes shaders with the structs of stagelink_shader.h, and only reads them.
 *
 * Each NIR instruction becomes one of stagelink's, with its address as the origin. A swizzle, which NIR
 * has no instruction for, becomes one with no origin, and what stagelink lacks is foreign:
 *
 *     %2 = fadd %0.y, %1          %y = extract %0 [1]
 *                                 %2 = fadd %y, %1
 *     %3 = fsin %2                %3 = foreign %2 [tag, continuous ...] */

#ifndef STAGELINK_NIR_FROM_NIR_H
#define STAGELINK_NIR_FROM_NIR_H

#include "../mapping/mapping.h"

typedef enum slkn_variables {
    SLKN_ALL_VARIABLES,
    /* Not the inputs and outputs that lowering left behind, or that OpenGL found no match for. */
    SLKN_LIVE_INTERFACE,
    /* Nor the code that only computes what a vertex shader gives the rasterizer as its position. */
    SLKN_LIVE_VARYINGS,
} slkn_variables;

/* Describes the shaders of one call, in the ralloc context `memory`. Returns NULL, or why it cannot. */
const char *slkn_from_nir(void *memory, nir_shader *const *shaders, unsigned count, slkn_variables variables,
                          slkn_description *descriptions);

#endif
