/* SPDX-License-Identifier: MIT */

/* One call into stagelink: convert and import the shaders, run passes, then export and apply.
 *
 *     slkn_call call;
 *     if (slkn_begin(&call, shaders, count, SLKN_ALL_VARIABLES))
 *         slk_some_pass(call.shaders[0], &call.changed, &call.error);
 *     return slkn_end(&call); */

#ifndef STAGELINK_NIR_CALL_H
#define STAGELINK_NIR_CALL_H

#include "apply.h"
#include "stagelink_nir.h"

#define SLKN_MAX_STAGES 8

typedef struct slkn_call {
    void *memory;
    unsigned count;
    slkn_converter *stages;
    slk_shader *shaders[SLKN_MAX_STAGES];
    bool changed;      /* Unless this is set, nothing is applied. */
    slkn_pass pass;    /* Set it unless the pass is SLKN_KEEPS_SLOTS. */
    slk_error *error;  /* Why stagelink failed. */
    const char *cause; /* Why the bridge did. */
} slkn_call;

typedef enum slkn_variables {
    SLKN_ALL_VARIABLES,
    /* Not the inputs and outputs that lowering left behind, or that OpenGL found no match for. */
    SLKN_LIVE_INTERFACE,
} slkn_variables;

/* The first half of slkn_begin, which leaves a description in each of `stages`. */
bool slkn_describe(slkn_call *call, nir_shader *const *shaders, unsigned count, slkn_variables variables);
bool slkn_begin(slkn_call *call, nir_shader *const *shaders, unsigned count, slkn_variables variables);

/* Applies the results to all shaders or to none, sets slk_nir_error and frees the call. Returns a
 * mask of the shaders that changed. */
unsigned slkn_end(slkn_call *call);

/* settle.c: after linking, what Mesa expects of the I/O between two stages, if it is lowered. */
void slkn_settle_interface(nir_shader *producer, nir_shader *consumer);

#endif
