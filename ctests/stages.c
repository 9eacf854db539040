/* One module for each stage, pipeline state, and kept stages. */

#include "fixtures.h"

static slk_spirv_stage stage_of(slk_spirv_module module, uint32_t stage)
{
    return (slk_spirv_stage){
        .size = sizeof(slk_spirv_stage), .stage = stage, .words = module.words, .word_count = module.word_count};
}

/* A bit for each stage that changed, which must be those whose words differ. */
static uint32_t changed_stages(const slk_spirv_stage stages[2], const slk_link_options *options)
{
    slk_spirv_outputs *outputs;
    uint32_t all = 0;
    CHECK_OK(slk_link_spirv_stages(stages, 2, options, &outputs, NULL, &error));
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t *words;
        size_t count;
        bool changed;
        CHECK_OK(slk_spirv_outputs_get(outputs, i, &words, &count, &error));
        CHECK_OK(slk_spirv_outputs_changed(outputs, i, &changed, &error));
        CHECK_EQ(changed, count != stages[i].word_count || memcmp(words, stages[i].words, 4 * count) != 0);
        all |= (uint32_t)changed << stages[i].stage;
    }
    CHECK_REFUSED(slk_spirv_outputs_changed(outputs, 2, NULL, &error), "out of range");
    slk_spirv_outputs_destroy(outputs);
    return all;
}

static void a_kept_stage_is_unchanged(const slk_spirv_stage stages[2])
{
    const uint32_t vertex = 1 << SLK_STAGE_VERTEX, fragment = 1 << SLK_STAGE_FRAGMENT;
    slk_link_options options = {.size = sizeof options, .kept_stages = vertex};
    CHECK_EQ(changed_stages(stages, NULL), vertex | fragment);
    CHECK_EQ(changed_stages(stages, &options), fragment);
    options.kept_stages = vertex | fragment;
    CHECK_EQ(changed_stages(stages, &options), 0);
}

static void specialization_data_is_applied(void)
{
    slk_spirv_module vertex = example_module("specialization", "vert"), fragment = example_module("specialization", "frag");
    const uint32_t data[] = {0, 1};
    slk_specialization_entry entry = {.id = 0, .offset = 4, .size = 4};
    const slk_specialization_info info = {1, &entry, sizeof data, data};
    slk_spirv_stage stages[] = {stage_of(vertex, SLK_STAGE_VERTEX), stage_of(fragment, SLK_STAGE_FRAGMENT)};
    const slk_link_options in_place = {
        .size = sizeof in_place, .flags = SLK_LINK_NO_PACK, .kept_stages = 1 << SLK_STAGE_VERTEX};
    CHECK_EQ(changed_stages(stages, &in_place), 0);
    stages[1].specialization = &info;
    CHECK_EQ(changed_stages(stages, &in_place), 1 << SLK_STAGE_FRAGMENT);

    slk_spirv_outputs *outputs;
    entry.offset = 5;
    CHECK_REFUSED(slk_link_spirv_stages(stages, 2, NULL, &outputs, NULL, &error), "the data has only 8");
    free_module(vertex);
    free_module(fragment);
}

static void bad_stages_are_refused(const slk_spirv_stage good[2])
{
    slk_spirv_outputs *outputs = NULL;
    slk_spirv_stage stages[] = {good[0], good[1]};
    CHECK_REFUSED(slk_link_spirv_stages(NULL, 2, NULL, &outputs, NULL, &error), "stages is null");
    CHECK_REFUSED(slk_link_spirv_stages(stages, 0, NULL, &outputs, NULL, &error), "stage_count is 0");
    CHECK_SIZES(slk_spirv_stage, slk_link_spirv_stages(bad, 1, NULL, &outputs, NULL, &error));
    stages[1].size = 0;
    CHECK_REFUSED(slk_link_spirv_stages(stages, 2, NULL, &outputs, NULL, &error), "the size of stages[1] is 0");
    stages[1] = good[1];
    stages[1].entry = "other";
    stages[1].name = "sky.spv";
    CHECK_REFUSED(slk_link_spirv_stages(stages, 2, NULL, &outputs, NULL, &error), "sky.spv: no fragment entry point");
    stages[1].stage = 99;
    CHECK_REFUSED(slk_link_spirv_stages(stages, 2, NULL, &outputs, NULL, &error), "stages[1]: stage");
    CHECK(!outputs);
}

/* The scalars that the sample's vertex shader still sends under some state. */
static uint32_t scalars_sent(const slk_pipeline_state *state, uint32_t stage_count)
{
    slk_shader *shaders[] = {sample_shader(SLK_STAGE_VERTEX), sample_shader(SLK_STAGE_FRAGMENT)};
    const slk_link_options options = {.size = sizeof options, .flags = SLK_LINK_NO_PACK, .state = state};
    CHECK_OK(slk_link_pipeline(shaders, stage_count, &options, NULL, &error));
    const uint32_t count = count_slots(shaders[0], SLK_MODE_OUT);
    destroy_shaders(shaders, 2);
    return count;
}

static void state_applies_to_structs(void)
{
    const slk_color_attachment red = {.location = 0, .write_mask = 1, .blend = SLK_BLEND_NONE};
    const slk_vertex_format only_x = {.location = 0, .components = 1};
    const uint32_t size = sizeof(slk_pipeline_state);
    CHECK_EQ(scalars_sent(&(slk_pipeline_state){.size = size}, 2), 2);
    CHECK_EQ(scalars_sent(&(slk_pipeline_state){.size = size, .attachments = &red, .attachment_count = 1}, 2), 1);
    CHECK_EQ(scalars_sent(&(slk_pipeline_state){.size = size, .vertex_formats = &only_x, .vertex_format_count = 1}, 2), 1);
    CHECK_EQ(scalars_sent(NULL, 1), 5);
    CHECK_EQ(scalars_sent(&(slk_pipeline_state){.size = size, .flags = SLK_STATE_NO_FRAGMENT}, 1), 0);
}

static slk_result link_under(const slk_pipeline_state *state, uint32_t kept_stages, slk_error **error)
{
    slk_shader *shader = sample_shader(SLK_STAGE_VERTEX);
    const slk_link_options options = {.size = sizeof options, .state = state, .kept_stages = kept_stages};
    const slk_result result = slk_link_pipeline(&shader, 1, &options, NULL, error);
    slk_shader_destroy(shader);
    return result;
}

static void bad_state_is_refused(void)
{
    const slk_color_attachment five = {.write_mask = 31};
    const slk_vertex_format empty = {0};
    const uint32_t size = sizeof(slk_pipeline_state);
    const struct {
        slk_pipeline_state state;
        const char *cause;
    } cases[] = {
        {{.size = size, .flags = 1 << 20}, "state: flags"},
        {{.size = size, .topology = 4}, "state: topology"},
        {{.size = size, .polygon_mode = 4}, "state: polygon_mode"},
        {{.size = size, .attachment_count = 1}, "attachments is null"},
        {{.size = size, .attachments = &five, .attachment_count = 1}, "write_mask"},
        {{.size = size, .vertex_formats = &empty, .vertex_format_count = 1}, "no components"},
    };
    for (uint32_t i = 0; i < COUNT(cases); i++)
        CHECK_REFUSED(link_under(&cases[i].state, 0, &error), cases[i].cause);
    CHECK_SIZES(slk_pipeline_state, link_under(bad, 0, &error));
    CHECK_REFUSED(link_under(NULL, 1 << 8, &error), "kept_stages");
}

int main(void)
{
    slk_spirv_module vertex = example_module("basic", "vert"), fragment = example_module("basic", "frag");
    const slk_spirv_stage stages[] = {stage_of(vertex, SLK_STAGE_VERTEX), stage_of(fragment, SLK_STAGE_FRAGMENT)};
    a_kept_stage_is_unchanged(stages);
    specialization_data_is_applied();
    bad_stages_are_refused(stages);
    state_applies_to_structs();
    bad_state_is_refused();
    free_module(vertex);
    free_module(fragment);
    return 0;
}
