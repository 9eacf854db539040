/* SPDX-License-Identifier: MIT */

/* The time of stagelink's pipeline call beside Mesa's link step, on the same lowered NIR. Each figure
 * is the median over the pipelines of the fastest of several runs, which take turns. */

#include "linkers.h"

#include "util/os_time.h"

enum { RUNS = 15, LINK_FLAGS = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES };

/* The OpenGL linker's own clean-up loop. */
void gl_nir_opts(nir_shader *nir);

static void make_scalar(pipeline *p)
{
    for (unsigned i = 0; i < p->count; i++) {
        slkn_scalarize_io(p->shaders[i], slkn_varying_modes(p->shaders[i]));
        optimize(p->shaders[i]);
    }
}

/* All that Mesa does to link lowered I/O. nir_opt_varyings needs it scalar, and the code optimised. */
static int64_t time_mesa(pipeline *p)
{
    int64_t start = os_time_get_nano();
    make_scalar(p);
    link_lowered(&mesa_linker, p);
    for (unsigned i = 0; i < p->count; i++) {
        nir_opt_vectorize_io(p->shaders[i], slkn_varying_modes(p->shaders[i]));
        nir_recompute_io_bases(p->shaders[i], SLKN_IO_MODES);
    }
    return os_time_get_nano() - start;
}

static int64_t time_opt_varyings(pipeline *p)
{
    make_scalar(p);
    int64_t start = os_time_get_nano();
    link_lowered(&mesa_linker, p);
    return os_time_get_nano() - start;
}

/* From C structs to C structs, freeing all that was made. */
static int64_t time_structs(pipeline *p)
{
    slkn_call call;
    bool ok = slkn_describe(&call, p->shaders, p->count, SLKN_LIVE_INTERFACE);
    slk_target target = slk_nir_target(p->shaders[0]);
    slk_link_options options = {.size = sizeof(options), .target = &target};
    options.flags = LINK_FLAGS | SLK_LINK_ALLOW_MISMATCH;
    slk_shader *shaders[SLKN_MAX_STAGES] = {0};

    int64_t start = os_time_get_nano();
    for (unsigned i = 0; i < p->count; i++)
        ok = ok && slk_shader_import(&call.stages[i].desc, &shaders[i], &call.error) == SLK_OK;
    ok = ok && slk_link_pipeline(shaders, p->count, &options, NULL, &call.error) == SLK_OK;
    for (unsigned i = 0; i < p->count; i++) {
        slk_shader_desc *result = NULL;
        ok = ok && slk_shader_export(shaders[i], sizeof(*result), &result, &call.error) == SLK_OK;
        slk_shader_desc_destroy(result);
        slk_shader_destroy(shaders[i]);
    }
    int64_t time = os_time_get_nano() - start;
    slkn_end(&call);
    return time;
}

static void link_nir(pipeline *p, slk_nir_change *changes)
{
    slk_link_options options = {.size = sizeof(options), .flags = LINK_FLAGS};
    slk_nir_link(p->shaders, p->count, &options, changes, NULL);
}

static int64_t time_nir(pipeline *p)
{
    int64_t start = os_time_get_nano();
    link_nir(p, NULL);
    return os_time_get_nano() - start;
}

static int64_t time_nir_and_clean_up(pipeline *p)
{
    int64_t start = os_time_get_nano();
    slk_nir_change changes[SLKN_MAX_STAGES];
    link_nir(p, changes);
    for (unsigned i = 0; i < p->count; i++) {
        if (changes[i] == SLK_NIR_NEW_CODE)
            optimize(p->shaders[i]);
    }
    return os_time_get_nano() - start;
}

static struct contender {
    const char *name;
    int64_t (*run)(pipeline *p);
    struct util_dynarray times;
} contenders[] = {
    {.name = "Mesa: the link step with its clean-up loops", .run = time_mesa},
    {.name = "Mesa: only nir_opt_varyings and the loops after it", .run = time_opt_varyings},
    {.name = "stagelink: C structs in, linked, C structs out", .run = time_structs},
    {.name = "stagelink: NIR in, linked, NIR out", .run = time_nir},
    {.name = "stagelink: that, then Mesa's clean-up of new code", .run = time_nir_and_clean_up},
};

static void measure(const pipeline *read)
{
    pipeline lowered = prepare(read, VECTORS);
    if (lowered.count < 2)
        return;
    int64_t fastest[ARRAY_SIZE(contenders)];
    for (unsigned run = 0; run < RUNS; run++) {
        for (unsigned i = 0; i < ARRAY_SIZE(contenders); i++) {
            pipeline p = copy_pipeline(&lowered);
            int64_t time = contenders[i].run(&p);
            fastest[i] = run ? MIN2(fastest[i], time) : time;
            if (slk_nir_error() && run == 0)
                fail(&p, "%s", slk_nir_error());
            for (unsigned stage = 0; stage < p.count; stage++)
                ralloc_free(p.shaders[stage]);
        }
    }
    for (unsigned i = 0; i < ARRAY_SIZE(contenders); i++)
        SLKN_APPEND(&contenders[i].times, int64_t, fastest[i]);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static double median_microseconds(struct util_dynarray *times)
{
    size_t count = util_dynarray_num_elements(times, int64_t);
    qsort(times->data, count, sizeof(int64_t), compare_times);
    return *util_dynarray_element(times, int64_t, count / 2) / 1000.0;
}

int main(int argc, char **argv)
{
    buffers_as_variables = true;
    optimize = gl_nir_opts;
    int status = for_each_pipeline(argc, argv, measure);
    for (unsigned i = 0; i < ARRAY_SIZE(contenders) && contenders[i].times.size; i++) {
        double time = median_microseconds(&contenders[i].times);
        printf("%-52s %8.1f us %6.2fx\n", contenders[i].name, time, median_microseconds(&contenders[0].times) / time);
    }
#ifndef NDEBUG
    printf("This Mesa has assertions, so its time says little.\n");
#endif
    return status;
}
