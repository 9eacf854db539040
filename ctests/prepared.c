/* Shaders that are prepared once, and linked by many threads. */

#include "fixtures.h"

#include <pthread.h>

enum { THREADS = 4 };

static const char *const NAMES[] = {"vert", "frag"};
static const uint32_t STAGES[] = {SLK_STAGE_VERTEX, SLK_STAGE_FRAGMENT};
static const uint32_t FLAGS[] = {0, SLK_LINK_NO_PACK, SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES,
                                 SLK_LINK_FREEZE_SPECIALIZATIONS, SLK_LINK_PORTABLE | SLK_LINK_STRIP_UNUSED};

typedef struct example {
    const char *name;
    slk_spirv_stage stages[2];
    const slk_prepared_spirv *modules[2];
    const slk_prepared_shader *shaders[2];
} example;

static void modules_link_as_if_unprepared(const example *e, const slk_link_options *options)
{
    slk_spirv_outputs *outputs[2];
    CHECK_OK(slk_link_spirv_stages(e->stages, 2, options, &outputs[0], NULL, &error));
    CHECK_OK(slk_link_prepared_spirv(e->modules, 2, options, &outputs[1], NULL, &error));
    for (uint32_t stage = 0; stage < 2; stage++) {
        const uint32_t *words[2];
        size_t counts[2];
        for (uint32_t i = 0; i < 2; i++)
            CHECK_OK(slk_spirv_outputs_get(outputs[i], stage, &words[i], &counts[i], &error));
        CHECK_EQ(counts[0], counts[1]);
        CHECK(memcmp(words[0], words[1], 4 * counts[0]) == 0);
    }
    slk_spirv_outputs_destroy(outputs[0]);
    slk_spirv_outputs_destroy(outputs[1]);
}

static void shaders_link_as_if_unprepared(const example *e, const slk_link_options *options)
{
    slk_shader *plain[] = {example_shader(e->name, NAMES[0]), example_shader(e->name, NAMES[1])}, *linked[2];
    CHECK_OK(slk_link_pipeline(plain, 2, options, NULL, &error));
    CHECK_OK(slk_link_prepared_shaders(e->shaders, 2, options, linked, NULL, &error));
    CHECK(same_shader(plain[0], linked[0]) && same_shader(plain[1], linked[1]));
    destroy_shaders(plain, 2);
    destroy_shaders(linked, 2);
}

static void *link_in_every_way(void *e)
{
    for (uint32_t i = 0; i < COUNT(FLAGS); i++) {
        const slk_link_options options = {.size = sizeof options, .flags = FLAGS[i]};
        modules_link_as_if_unprepared(e, &options);
        shaders_link_as_if_unprepared(e, &options);
    }
    return NULL;
}

static void bad_arguments_are_refused(const example *e)
{
    slk_spirv_outputs *outputs;
    slk_prepared_spirv *prepared;
    slk_shader *linked[2];
    const slk_prepared_spirv *twice[] = {e->modules[0], e->modules[0]}, *missing[] = {e->modules[0], NULL};
    CHECK_REFUSED(slk_link_prepared_spirv(twice, 2, NULL, &outputs, NULL, &error), "two vertex shaders");
    CHECK_REFUSED(slk_link_prepared_spirv(missing, 2, NULL, &outputs, NULL, &error), "one of stages is null");
    CHECK_REFUSED(slk_link_prepared_shaders(e->shaders, 0, NULL, linked, NULL, &error), "stage_count is 0");
    CHECK_REFUSED(slk_link_prepared_shaders(e->shaders, 2, NULL, NULL, NULL, &error), "linked is null");
    CHECK_SIZES(slk_spirv_stage, slk_prepare_spirv(bad, NULL, &prepared, &error));
}

static void test(const char *name)
{
    example e = {.name = name};
    slk_spirv_module modules[2];
    slk_prepared_spirv *prepared_modules[2];
    slk_prepared_shader *prepared_shaders[2];
    for (uint32_t i = 0; i < 2; i++) {
        /* Each is prepared from something that is freed at once. */
        slk_spirv_module copy = example_module(name, NAMES[i]);
        e.stages[i] = (slk_spirv_stage){
            .size = sizeof e.stages[i], .stage = STAGES[i], .words = copy.words, .word_count = copy.word_count};
        CHECK_OK(slk_prepare_spirv(&e.stages[i], NULL, &prepared_modules[i], &error));
        free_module(copy);
        slk_shader *shader = example_shader(name, NAMES[i]);
        CHECK_OK(slk_prepare_shader(shader, &prepared_shaders[i], &error));
        slk_shader_destroy(shader);

        modules[i] = example_module(name, NAMES[i]);
        e.stages[i].words = modules[i].words;
        e.modules[i] = prepared_modules[i];
        e.shaders[i] = prepared_shaders[i];
    }
    pthread_t threads[THREADS];
    for (uint32_t i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, link_in_every_way, &e), 0);
    for (uint32_t i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_join(threads[i], NULL), 0);
    bad_arguments_are_refused(&e);
    for (uint32_t i = 0; i < 2; i++) {
        slk_prepared_spirv_destroy(prepared_modules[i]);
        slk_prepared_shader_destroy(prepared_shaders[i]);
        free_module(modules[i]);
    }
}

int main(void)
{
    const char *const examples[] = {"basic", "uniforms", "dependent", "specialization"};
    for (uint32_t i = 0; i < COUNT(examples); i++)
        test(examples[i]);
    return 0;
}
