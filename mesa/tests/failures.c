/* SPDX-License-Identifier: MIT */

/* A call that fails says why and leaves every shader as it was. */

#include "pipelines.h"

static void expect_failure(const pipeline *p, const char *const *before, bool progress, const char *cause)
{
    if (progress || !slk_nir_error() || !strstr(slk_nir_error(), cause))
        fail(p, "expected an error with \"%s\", not \"%s\"", cause, slk_nir_error() ? slk_nir_error() : "");
    for (unsigned i = 0; i < p->count; i++) {
        if (strcmp(before[i], printed(p->shaders[i])) != 0)
            fail(p, "a call that failed with \"%s\" changed a shader", cause);
    }
}

#define EXPECT_FAILURE(p, call, cause)                                                                             \
    do {                                                                                                           \
        const char *before[SLKN_MAX_STAGES];                                                                       \
        for (unsigned stage = 0; stage < (p).count; stage++)                                                       \
            before[stage] = printed((p).shaders[stage]);                                                           \
        expect_failure(&(p), before, call, cause);                                                                 \
    } while (0)

static void check(const pipeline *read)
{
    pipeline p = prepare(read, VARIABLES);
    if (p.count < 2)
        return;
    nir_shader *first = p.shaders[0], *last = p.shaders[p.count - 1];
    const char *last_stage = _mesa_shader_stage_to_string(last->info.stage);

    EXPECT_FAILURE(p, slk_nir_link_pipeline(NULL, 2, NULL, NULL), "shaders");
    EXPECT_FAILURE(p, slk_nir_link_opt_varyings(first, NULL), "shader 1 is null");
    EXPECT_FAILURE(p, slk_nir_remove_unused_varyings(last, first), "shader");
    EXPECT_FAILURE(p, slk_nir_lower_io_to_scalar(first, nir_var_mem_ssbo, NULL, NULL), "modes");

    /* Only the last stage cannot be converted, and the others must not change either. */
    nir_builder b = nir_builder_at(nir_before_impl(nir_shader_get_entrypoint(last)));
    nir_def *color = nir_load_color0(&b);
    EXPECT_FAILURE(p, slk_nir_link_pipeline(p.shaders, p.count, NULL, NULL), "load_color0");
    EXPECT_FAILURE(p, slk_nir_link_pipeline(p.shaders, p.count, NULL, NULL), last_stage);
    nir_instr_remove(slkn_instr_of(color));

    nir_shader_get_entrypoint(last)->function->is_entrypoint = false;
    EXPECT_FAILURE(p, slk_nir_link_pipeline(p.shaders, p.count, NULL, NULL), "0 entry points");
    nir_foreach_function(function, last)
        function->is_entrypoint = true;

    slk_report *report = NULL;
    slk_nir_link_pipeline(p.shaders, p.count, NULL, &report);
    if (slk_nir_error() || !report)
        fail(&p, "after failures, a call that should succeed did not");
    slk_report_destroy(report);
}

int main(int argc, char **argv)
{
    return for_each_pipeline(argc, argv, check);
}
