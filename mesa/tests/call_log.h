/* SPDX-License-Identifier: MIT */

/* For the functions that are linked into a Mesa driver with --wrap. */

#ifndef STAGELINK_NIR_TESTS_CALL_LOG_H
#define STAGELINK_NIR_TESTS_CALL_LOG_H

#include "stagelink_nir.h"

#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function

/* Appends "function done" or "function fallback" to the file $SLK_CALL_LOG for the call that has just been
 * made, and returns whether it succeeded. */
static inline bool done(const char *function)
{
    const char *path = getenv("SLK_CALL_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s %s\n", function, slk_nir_error() ? "fallback" : "done");
        fclose(log);
    }
    if (slk_nir_error())
        fprintf(stderr, "stagelink: %s: %s\n", function, slk_nir_error());
    return !slk_nir_error();
}

#endif
