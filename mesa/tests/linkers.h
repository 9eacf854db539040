/* SPDX-License-Identifier: MIT */

/* A driver's link step, made from Mesa's functions or from stagelink's. */

#ifndef STAGELINK_NIR_TESTS_LINKERS_H
#define STAGELINK_NIR_TESTS_LINKERS_H

#include "pipelines.h"

/* Limits high enough that no linker is held back by them. */
enum { UNIFORM_COMPONENTS = 16384, UNIFORM_BUFFERS = 16 };

typedef struct linker {
    __typeof__(nir_lower_io_to_scalar_early) *lower_io_to_scalar_early;
    __typeof__(nir_link_opt_varyings) *link_opt_varyings;
    __typeof__(nir_remove_unused_io_vars) *remove_unused_io_vars;
    __typeof__(nir_remove_unused_varyings) *remove_unused_varyings;
    __typeof__(nir_compact_varyings) *compact_varyings;
    __typeof__(nir_opt_varyings) *opt_varyings;
    /* Called after each of those. */
    void (*inspect)(const pipeline *p, const char *function);
} linker;

extern const linker mesa_linker, stagelink_linker;

typedef void link_step(const linker *linker, pipeline *p);

/* On VARIABLES: one function each, with the clean-up that it needs, and then all of them. */
link_step remove_unused_io_vars, remove_unused_varyings, link_opt_varyings, compact_varyings, link_variables;
/* On LOWERED: each pair forwards and then backwards, cleaning up after each change. */
link_step link_lowered;

/* The generic and patch slots that either side of a boundary uses, summed over the boundaries. */
unsigned count_slots(const pipeline *p);

#endif
