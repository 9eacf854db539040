/* SPDX-License-Identifier: MIT */

/* Tests on small shaders that are written with nir_builder. */

#ifndef STAGELINK_NIR_TESTS_CASES_H
#define STAGELINK_NIR_TESTS_CASES_H

#include "pipelines.h"

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define CASE(function) {#function, function}

/* Returns an exit status: 1 if any expectation failed. */
int run_cases(const test_case *cases, unsigned count);

void expect(bool holds, const char *format, ...) PRINTFLIKE(2, 3);
#define EXPECT(condition) expect(condition, "line %d: %s", __LINE__, #condition)

/* Expects that the last call succeeded, and has Mesa validate the shader. */
void expect_valid(nir_shader *nir);

/* An empty shader, which is freed after the case. */
nir_builder new_shader(slkn_mesa_stage stage);

static inline nir_io_semantics at_slot(unsigned location)
{
    return (nir_io_semantics){.location = location, .num_slots = 1};
}

/* A lowered store of all of `value`, from that component on. */
nir_intrinsic_instr *store_output(nir_builder *b, nir_def *value, nir_io_semantics semantics, unsigned component);
/* A lowered load of floats that is not interpolated. */
nir_def *load_input(nir_builder *b, unsigned count, unsigned location);

/* The nth such intrinsic of the shader, from 0, or NULL. */
nir_intrinsic_instr *find_intrinsic(nir_shader *nir, nir_intrinsic_op op, unsigned nth);

#endif
