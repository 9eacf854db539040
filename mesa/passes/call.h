/* SPDX-License-Identifier: MIT */

/* The entry points of stagelink_nir.h. Each is one call into stagelink: describe and import the shaders,
 * run a pass, then export the edits and apply them.
 *
 *     slkn_call call;
 *     if (slkn_begin(&call, shaders, count, SLKN_ALL_VARIABLES))
 *         slk_some_pass(call.shaders[0], &call.changed, &call.error);
 *     return slkn_end(&call); */

#ifndef STAGELINK_NIR_CALL_H
#define STAGELINK_NIR_CALL_H

#include "../from_nir/from_nir.h"
#include "../to_nir/to_nir.h"
#include "stagelink_nir.h"

#define SLKN_MAX_STAGES 8

typedef struct slkn_call {
    void *memory;
    unsigned count;
    slkn_description stages[SLKN_MAX_STAGES];
    slk_shader *shaders[SLKN_MAX_STAGES];
    bool changed;      /* Unless this is set, nothing is applied. */
    slkn_pass pass;    /* Set it unless the pass is SLKN_KEEPS_SLOTS. */
    unsigned new_code; /* Set by slkn_end: a mask of the shaders with SLK_NIR_NEW_CODE. */
    slk_error *error;  /* Why stagelink failed. */
    const char *cause; /* Why the bridge did. */
} slkn_call;

/* The first half of slkn_begin, which leaves a description in each of `stages`. */
bool slkn_describe(slkn_call *call, nir_shader *const *shaders, unsigned count, slkn_variables variables);
bool slkn_begin(slkn_call *call, nir_shader *const *shaders, unsigned count, slkn_variables variables);

/* Applies the results to all shaders or to none, sets slk_nir_error and frees the call. Returns a
 * mask of the shaders that changed. */
unsigned slkn_end(slkn_call *call);

/* costs.c */

slk_costs slkn_default_costs(void);
/* Gives `target` a driver's limit on moved expressions, and its prices, which are kept in `costs`. */
void slkn_set_driver_costs(const nir_shader *producer, unsigned max_cost, slk_target *target, slk_costs *costs);

/* lowered_interface.c: after linking, what Mesa expects of the I/O between two stages, if it is lowered.
 * Returns whether no_varying changed in the producer. */
bool slkn_update_lowered_interface(nir_shader *producer, nir_shader *consumer);

#endif
