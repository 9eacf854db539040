/* Null pointers, bad enums, wrong sizes and indices out of range give errors and change nothing. */

#include "fixtures.h"

static void nulls_that_are_allowed(void)
{
    char version[32];
    uint32_t number = slk_version();
    snprintf(version, sizeof version, "%u.%u.%u", number >> 16, number >> 8 & 0xff, number & 0xff);
    CHECK(strcmp(version, PROJECT_VERSION) == 0);

    CHECK(strcmp(slk_error_message(NULL), "") == 0);
    CHECK_EQ(slk_shader_verify(NULL, NULL), SLK_ERROR_INVALID_ARGUMENT);
    slk_error_destroy(NULL);
    slk_report_destroy(NULL);
    slk_shader_desc_destroy(NULL);
    slk_shader_destroy(NULL);
    slk_spirv_outputs_destroy(NULL);
    slk_string_destroy(NULL);
}

static void shader_calls(const slk_shader *shader)
{
    sample s;
    describe_sample(&s, SLK_STAGE_VERTEX);
    slk_shader *made = NULL;
    slk_shader_desc *desc = NULL;
    char *text = NULL;

    CHECK_REFUSED(slk_shader_import(NULL, &made, &error), "desc is null");
    CHECK_REFUSED(slk_shader_import(&s.desc, NULL, &error), "shader is null");
    CHECK_SIZES(slk_shader_desc, slk_shader_import(bad, &made, &error));
    CHECK_REFUSED(slk_shader_export(NULL, sizeof *desc, &desc, &error), "shader is null");
    CHECK_REFUSED(slk_shader_export(shader, sizeof *desc, NULL, &error), "desc is null");
    CHECK_REFUSED(slk_shader_export(shader, sizeof desc, &desc, &error), "the size of desc");
    CHECK_FAILS(slk_shader_export(shader, sizeof *desc + 8, &desc, &error), SLK_ERROR_UNSUPPORTED, "newer");
    CHECK_REFUSED(slk_shader_clone(NULL, &made, &error), "shader is null");
    CHECK_REFUSED(slk_shader_clone(shader, NULL, &error), "copy is null");
    CHECK_REFUSED(slk_shader_verify(NULL, &error), "shader is null");
    CHECK_REFUSED(slk_shader_print(NULL, &text, &error), "shader is null");
    CHECK_REFUSED(slk_shader_print(shader, NULL, &error), "text is null");
    CHECK_REFUSED(slk_shader_parse(NULL, &made, &error), "text is null");
    CHECK_FAILS(slk_shader_parse("not a shader", &made, &error), SLK_ERROR_INVALID_SHADER, "line 1");
    CHECK(!made && !desc && !text);

    CHECK_OK(slk_shader_print(shader, &text, &error));
    CHECK_REFUSED(slk_shader_parse(text, NULL, &error), "shader is null");
    slk_string_destroy(text);
}

static void targets(slk_shader *vs, slk_shader *fs)
{
    slk_target target = {.size = sizeof target};
    CHECK_REFUSED(slk_target_preset(SLK_TARGET_VULKAN, NULL, &error), "target is null");
    CHECK_REFUSED(slk_target_preset(3, &target, &error), "preset has the unknown value 3");
    CHECK_SIZES(slk_target, slk_target_preset(SLK_TARGET_VULKAN, bad, &error));
    CHECK_EQ(target.slots, 0);

    target.blocks_by_binding = 2;
    CHECK_REFUSED(slk_compact_varyings(vs, fs, &target, NULL, &error), "blocks_by_binding");
    target.blocks_by_binding = 0;
    target.packing = 1u << 31;
    CHECK_REFUSED(slk_compact_varyings(vs, fs, &target, NULL, &error), "packing has unknown bits");
    CHECK_SIZES(slk_target, slk_compact_varyings(vs, fs, bad, NULL, &error));
}

static void options(slk_shader *vs, slk_shader *fs)
{
    slk_shader *both[] = {vs, fs};
#define LINK_WITH(...)                                                                                       \
    slk_link_pipeline(both, 2, &(slk_link_options){.size = sizeof(slk_link_options), __VA_ARGS__}, NULL, &error)
    CHECK_SIZES(slk_link_options, slk_link_pipeline(both, 2, bad, NULL, &error));
    CHECK_SIZES(slk_target, LINK_WITH(.target = bad));
    CHECK_REFUSED(LINK_WITH(.flags = 1u << 30), "flags has unknown bits");
    CHECK_REFUSED(LINK_WITH(.reserved = 1), "reserved");
    CHECK_REFUSED(LINK_WITH(.visible_count = 1), "visible is null");
    CHECK_REFUSED(LINK_WITH(.visible_count = 1, .visible = &(slk_visibility){.stage = 8}), "visible: stage");
    CHECK_REFUSED(LINK_WITH(.visible_count = 1, .visible = &(slk_visibility){.kind = 2}), "visible: kind");
    CHECK_REFUSED(LINK_WITH(.specialization_count = 1), "specializations is null");
    CHECK_REFUSED(LINK_WITH(.specialization_count = 1, .specializations = &(slk_specialization){.stage = 256}),
                  "specializations: stage");
}

static void pipelines(slk_shader *vs, slk_shader *fs)
{
    slk_report *report = NULL;
    CHECK_REFUSED(slk_link_pipeline(NULL, 2, NULL, &report, &error), "shaders is null");
    CHECK_REFUSED(slk_link_pipeline(&vs, 0, NULL, &report, &error), "shader_count is 0");
    CHECK_REFUSED(slk_link_pipeline(&vs, UINT32_MAX, NULL, &report, &error), "shader_count");
    CHECK_REFUSED(slk_link_pipeline((slk_shader *[]){vs, NULL}, 2, NULL, &report, &error), "is null");
    CHECK_REFUSED(slk_link_pipeline((slk_shader *[]){vs, fs, vs}, 3, NULL, &report, &error),
                  "the same vertex shader is given twice");
    CHECK(!report);
}

static slk_result compact(slk_shader *producer, slk_shader *consumer, bool *changed, slk_error **error)
{
    return slk_compact_varyings(producer, consumer, NULL, changed, error);
}

static void passes(slk_shader *vs, slk_shader *fs)
{
    slk_result (*const on_pairs[])(slk_shader *, slk_shader *, bool *, slk_error **) = {
        slk_remove_unused_varyings,
        slk_link_opt_varyings,
        compact,
    };
    bool changed = true;
    for (uint32_t i = 0; i < COUNT(on_pairs); i++) {
        CHECK_REFUSED(on_pairs[i](NULL, fs, &changed, &error), "producer is null");
        CHECK_REFUSED(on_pairs[i](vs, NULL, &changed, &error), "consumer is null");
        CHECK_REFUSED(on_pairs[i](vs, vs, &changed, &error), "given twice");
        CHECK_FAILS(on_pairs[i](fs, vs, &changed, &error), SLK_ERROR_PRECONDITION, "wrong stage order");
    }

    slk_used_slots used = {{0}, {0}};
    CHECK_REFUSED(slk_remove_unused_io_vars(NULL, SLK_MODE_OUT, &used, &changed, &error), "shader is null");
    CHECK_REFUSED(slk_remove_unused_io_vars(vs, SLK_MODE_OUT, NULL, &changed, &error), "used is null");
    CHECK_REFUSED(slk_remove_unused_io_vars(vs, 257, &used, &changed, &error), "mode has the unknown value");
    CHECK(changed);
}

static void reports(void)
{
    slk_shader *shaders[] = {sample_shader(SLK_STAGE_VERTEX), sample_shader(SLK_STAGE_FRAGMENT)};
    slk_report *report;
    CHECK_OK(slk_link_pipeline(shaders, 2, NULL, &report, &error));
    destroy_shaders(shaders, 2);

    slk_report_desc desc = {.size = sizeof desc};
    char *text = NULL;
    CHECK_REFUSED(slk_report_describe(NULL, &desc, &error), "report is null");
    CHECK_REFUSED(slk_report_describe(report, NULL, &error), "desc is null");
    CHECK_SIZES(slk_report_desc, slk_report_describe(report, bad, &error));
    CHECK_REFUSED(slk_report_print(NULL, SLK_FORMAT_TEXT, &text, &error), "report is null");
    CHECK_REFUSED(slk_report_print(report, 2, &text, &error), "format has the unknown value 2");
    CHECK_REFUSED(slk_report_print(report, SLK_FORMAT_JSON, NULL, &error), "text is null");
    CHECK(!text && !desc.stages);
    slk_report_destroy(report);
}

/* Both calls that take SPIR-V refuse these inputs. */
static void refuse_inputs(const slk_spirv_inputs *inputs, const char *part)
{
    slk_spirv_outputs *outputs = NULL;
    slk_shader *shader = NULL;
    CHECK_REFUSED(slk_link_spirv(inputs, NULL, &outputs, NULL, &error), part);
    CHECK_REFUSED(slk_shader_read_spirv(inputs, &shader, &error), part);
    CHECK(!outputs && !shader);
}

static void spirv(void)
{
    slk_spirv_module modules[] = {example_module("basic", "vert"), example_module("basic", "frag")};
#define INPUTS(...) &(slk_spirv_inputs){.size = sizeof(slk_spirv_inputs), __VA_ARGS__}
#define MODULE(...) INPUTS(.module_count = 1, .modules = &(slk_spirv_module){__VA_ARGS__})
#define ENTRY(entry) INPUTS(.module_count = 1, .modules = modules, .entry_count = 1, .entries = entry)
    refuse_inputs(NULL, "inputs is null");
    refuse_inputs(INPUTS(.module_count = 0), "module_count is 0");
    refuse_inputs(INPUTS(.module_count = 1), "modules is null");
    refuse_inputs(INPUTS(.reserved = 1), "reserved");
    refuse_inputs(MODULE(.word_count = 5), "modules[0]: words is null");
    refuse_inputs(MODULE(.words = modules[0].words, .word_count = SIZE_MAX, .name = "huge"), "huge: words");
    refuse_inputs(ENTRY(NULL), "entries is null");
    refuse_inputs(ENTRY(&((slk_spirv_entry){.name = NULL})), "entries: name is null");
    refuse_inputs(ENTRY(&((slk_spirv_entry){.name = "main", .stage = 99})), "entries: stage");

    slk_spirv_inputs inputs = spirv_inputs(modules, 2);
    slk_spirv_outputs *outputs;
    slk_shader *shader;
    CHECK_SIZES(slk_spirv_inputs, slk_link_spirv(bad, NULL, &outputs, NULL, &error));
    CHECK_SIZES(slk_spirv_inputs, slk_shader_read_spirv(bad, &shader, &error));
    CHECK_SIZES(slk_link_options, slk_link_spirv(&inputs, bad, &outputs, NULL, &error));
    CHECK_REFUSED(slk_link_spirv(&inputs, NULL, NULL, NULL, &error), "outputs is null");
    CHECK_REFUSED(slk_shader_read_spirv(&inputs, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_shader_read_spirv(&inputs, &shader, &error), "2 entry points");

    const uint32_t *words = NULL;
    size_t count = 0;
    CHECK_OK(slk_link_spirv(&inputs, NULL, &outputs, NULL, &error));
    CHECK_REFUSED(slk_spirv_outputs_get(NULL, 0, &words, &count, &error), "outputs is null");
    CHECK_REFUSED(slk_spirv_outputs_get(outputs, 2, &words, &count, &error), "index is 2");
    CHECK_REFUSED(slk_spirv_outputs_get(outputs, 0, NULL, &count, &error), "words is null");
    CHECK_REFUSED(slk_spirv_outputs_get(outputs, 0, &words, NULL, &error), "word_count is null");
    CHECK(!words && !count);
    slk_spirv_outputs_destroy(outputs);
    free_module(modules[0]);
    free_module(modules[1]);
}

int main(void)
{
    slk_shader *vs = sample_shader(SLK_STAGE_VERTEX), *fs = sample_shader(SLK_STAGE_FRAGMENT);
    nulls_that_are_allowed();
    shader_calls(vs);
    targets(vs, fs);
    options(vs, fs);
    pipelines(vs, fs);
    passes(vs, fs);
    reports();
    spirv();

    slk_shader *all[] = {vs, fs, sample_shader(SLK_STAGE_VERTEX), sample_shader(SLK_STAGE_FRAGMENT)};
    CHECK(same_shader(vs, all[2]) && same_shader(fs, all[3]));
    destroy_shaders(all, 4);
    return 0;
}
