/* SPDX-License-Identifier: MIT */

/* The time of stagelink's pipeline call beside Mesa's link step, on the same lowered NIR. Each figure
 * is the median over the pipelines of the fastest of several runs, which take turns. */

#include "linkers.h"

#include "util/os_time.h"

enum { RUNS = 15 };

static int64_t time_mesa(pipeline *p)
{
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
    target.uniform_components = UNIFORM_COMPONENTS;
    target.uniform_buffers = UNIFORM_BUFFERS;
    slk_link_options options = {
        .size = sizeof(options),
        .flags = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES | SLK_LINK_ALLOW_MISMATCH,
        .target = &target,
    };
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

static int64_t time_nir(pipeline *p)
{
    int64_t start = os_time_get_nano();
    slk_nir_opt_pipeline_varyings(p->shaders, p->count, UNIFORM_COMPONENTS, UNIFORM_BUFFERS);
    return os_time_get_nano() - start;
}

static int64_t time_nir_and_clean_up(pipeline *p)
{
    int64_t start = os_time_get_nano();
    unsigned changed = slk_nir_opt_pipeline_varyings(p->shaders, p->count, UNIFORM_COMPONENTS, UNIFORM_BUFFERS);
    u_foreach_bit(i, changed)
        optimize(p->shaders[i]);
    return os_time_get_nano() - start;
}

static struct contender {
    const char *name;
    int64_t (*run)(pipeline *p);
    struct util_dynarray times;
} contenders[] = {
    {.name = "Mesa: nir_opt_varyings with its clean-up loops", .run = time_mesa},
    {.name = "stagelink: C structs in, linked, C structs out", .run = time_structs},
    {.name = "stagelink: NIR in, linked, NIR out", .run = time_nir},
    {.name = "stagelink: that, then Mesa's clean-up loops", .run = time_nir_and_clean_up},
};

static void measure(const pipeline *read)
{
    pipeline lowered = prepare(read, LOWERED);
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
        util_dynarray_append(&contenders[i].times, int64_t, fastest[i]);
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
    int status = for_each_pipeline(argc, argv, measure);
    for (unsigned i = 0; i < ARRAY_SIZE(contenders) && contenders[i].times.size; i++) {
        double time = median_microseconds(&contenders[i].times);
        printf("%-48s %8.1f us %6.2fx\n", contenders[i].name, time, median_microseconds(&contenders[0].times) / time);
    }
#ifndef NDEBUG
    printf("This Mesa has assertions, so its time says little.\n");
#endif
    return status;
}
