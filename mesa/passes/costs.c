/* SPDX-License-Identifier: MIT */

/* A driver's costs for nir_opt_varyings, as stagelink's prices. */

#include "call.h"

enum {
    UNIT = 10,          /* The price of what costs 1 in NIR. */
    DEAREST = 1u << 16, /* Drivers say UINT_MAX for no limit. */
};

static uint32_t estimate(nir_builder *b, nir_def *sample)
{
    return UNIT * MIN2(b->shader->options->varying_estimate_instr_cost(slkn_instr_of(sample)), DEAREST);
}

/* stagelink prices kinds of operations, so the driver is shown one of each kind. */
static void ask_driver(const nir_shader *producer, slk_costs *costs)
{
    nir_builder b = nir_builder_init_simple_shader(producer->info.stage, producer->options, "samples");
    nir_def *x = nir_load_var(&b, nir_variable_create(b.shader, nir_var_uniform, glsl_float_type(), "x"));
    nir_def *wide = nir_f2f64(&b, x);
    costs->uniform_load = estimate(&b, x);
    costs->arithmetic = estimate(&b, nir_fadd(&b, x, x));
    costs->fused_multiply = estimate(&b, nir_fmul(&b, x, x));
    costs->division = estimate(&b, nir_fdiv(&b, x, x));
    costs->expensive = estimate(&b, nir_fsqrt(&b, x));
    costs->double_factor = DIV_ROUND_UP(estimate(&b, nir_fadd(&b, wide, wide)), MAX2(costs->arithmetic, 1));
    ralloc_free(b.shader);
}

slk_costs slkn_default_costs(void)
{
    slk_costs costs = {.size = sizeof(costs)};
    slk_costs_preset(SLK_COSTS_DESKTOP, &costs, NULL);
    /* These margins leave doubtful moves to the driver's own linker, and here there is none. */
    costs.branch_risk = costs.lone_sequel = 0;
    return costs;
}

void slkn_set_driver_costs(const nir_shader *producer, unsigned max_cost, slk_target *target, slk_costs *costs)
{
    *costs = slkn_default_costs();
    /* The units in which drivers without a callback state their limit. */
    costs->arithmetic = costs->fused_multiply = UNIT;
    costs->uniform_load = 2 * UNIT;
    costs->expensive = 4 * UNIT;
    costs->division = 5 * UNIT;
    costs->buffer = 0;
    if (producer->options->varying_estimate_instr_cost)
        ask_driver(producer, costs);

    /* The driver would pay this much to be rid of a component. Half a unit more settles a tie, and keeps the
     * limit from being 0, which is none. */
    target->expression_limit = UNIT * MIN2(max_cost, DEAREST) + UNIT / 2;
    costs->interpolated_component = costs->flat_component = target->expression_limit;
    /* Hardware stores and fetches whole slots, so one is worth its four components. */
    costs->slot = 4 * target->expression_limit;
    target->costs = costs;
}
