/* Linking SPIR-V words. */

#include "fixtures.h"

static slk_spirv_outputs *link_modules(const slk_spirv_module *modules, uint32_t count)
{
    slk_spirv_inputs inputs = spirv_inputs(modules, count);
    slk_spirv_outputs *outputs;
    CHECK_OK(slk_link_spirv(&inputs, NULL, &outputs, NULL, &error));
    return outputs;
}

static slk_spirv_module output(const slk_spirv_outputs *outputs, uint32_t index)
{
    slk_spirv_module module = {.name = "linked"};
    CHECK_OK(slk_spirv_outputs_get(outputs, index, &module.words, &module.word_count, &error));
    return module;
}

static bool same_words(slk_spirv_module a, slk_spirv_module b)
{
    return a.word_count == b.word_count && memcmp(a.words, b.words, a.word_count * sizeof *a.words) == 0;
}

static uint32_t module_slots(slk_spirv_module module, uint32_t mode)
{
    slk_spirv_inputs inputs = spirv_inputs(&module, 1);
    slk_shader *shader;
    CHECK_OK(slk_shader_read_spirv(&inputs, &shader, &error));
    uint32_t slots = count_slots(shader, mode);
    slk_shader_destroy(shader);
    return slots;
}

static void the_words_have_the_slots_of_the_report(const slk_spirv_module modules[2])
{
    slk_spirv_inputs inputs = spirv_inputs(modules, 2);
    slk_spirv_outputs *outputs;
    slk_report *report;
    slk_report_desc desc = {.size = sizeof desc};
    CHECK_OK(slk_link_spirv(&inputs, NULL, &outputs, &report, &error));
    CHECK_OK(slk_report_describe(report, &desc, &error));
    CHECK(desc.boundary_count == 1 && desc.boundaries[0].after_count < desc.boundaries[0].before_count);
    CHECK_EQ(module_slots(modules[0], SLK_MODE_OUT), desc.boundaries[0].before_count);
    CHECK_EQ(module_slots(output(outputs, 0), SLK_MODE_OUT), desc.boundaries[0].after_count);
    CHECK_EQ(module_slots(output(outputs, 1), SLK_MODE_IN), desc.boundaries[0].after_count);
    slk_report_destroy(report);
    slk_spirv_outputs_destroy(outputs);
}

static slk_spirv_module byte_swapped(slk_spirv_module module)
{
    uint32_t *words = malloc(module.word_count * sizeof *words);
    CHECK(words);
    for (size_t i = 0; i < module.word_count; i++)
        words[i] = __builtin_bswap32(module.words[i]);
    module.words = words;
    return module;
}

static void outputs_follow_the_inputs_in_order_and_byte_order(const slk_spirv_module modules[2])
{
    slk_spirv_module others[] = {byte_swapped(modules[1]), modules[0]};
    slk_spirv_outputs *plain = link_modules(modules, 2), *mixed = link_modules(others, 2);
    slk_spirv_module expected = byte_swapped(output(plain, 1));
    CHECK(same_words(output(mixed, 0), expected) && same_words(output(mixed, 1), output(plain, 0)));
    free_module(expected);
    free_module(others[0]);
    slk_spirv_outputs_destroy(plain);
    slk_spirv_outputs_destroy(mixed);
}

static void entries_are_chosen_by_name_and_stage(const slk_spirv_module modules[2])
{
    slk_spirv_entry entries[] = {{.name = "main", .stage = SLK_STAGE_VERTEX}, {.name = "main", .stage = SLK_NONE}};
    slk_spirv_inputs inputs = spirv_inputs(modules, 2);
    inputs.entries = entries;
    inputs.entry_count = 2;
    slk_spirv_outputs *plain = link_modules(modules, 2), *chosen;
    CHECK_OK(slk_link_spirv(&inputs, NULL, &chosen, NULL, &error));
    CHECK(same_words(output(chosen, 1), output(plain, 1)));
    slk_spirv_outputs_destroy(plain);
    slk_spirv_outputs_destroy(chosen);

    entries[1].name = "absent";
    CHECK_REFUSED(slk_link_spirv(&inputs, NULL, &chosen, NULL, &error), "absent");
}

static void bad_modules_are_named(const slk_spirv_module modules[2])
{
    uint32_t glsl[8] = {0};
    strcpy((char *)glsl, "#version 450\nvoid main() {}\n");
    slk_spirv_module given[] = {modules[0], {glsl, COUNT(glsl), "shader.frag"}};
    slk_spirv_inputs inputs = spirv_inputs(given, 2);
    slk_spirv_outputs *outputs = NULL;
    slk_report *report = NULL;
    CHECK_FAILS(slk_link_spirv(&inputs, NULL, &outputs, &report, &error), SLK_ERROR_INVALID_SHADER, "shader.frag");
    given[1] = (slk_spirv_module){modules[1].words, modules[1].word_count / 2, NULL};
    CHECK_FAILS(slk_link_spirv(&inputs, NULL, &outputs, &report, &error), SLK_ERROR_INVALID_SHADER, "modules[1]");
    given[1] = (slk_spirv_module){NULL, 0, "empty"};
    CHECK_FAILS(slk_link_spirv(&inputs, NULL, &outputs, &report, &error), SLK_ERROR_INVALID_SHADER, "empty");
    CHECK(!outputs && !report);
}

static void the_default_target_numbers_patch_slots_with_the_others(void)
{
    slk_spirv_module modules[] = {example_module("tessellation", "tesc"), example_module("tessellation", "tese")};
    slk_spirv_inputs inputs = spirv_inputs(modules, 2);
    slk_target target = {.size = sizeof target};
    CHECK_OK(slk_target_preset(SLK_TARGET_DEFAULT, &target, &error));
    slk_link_options options = {.size = sizeof options, .target = &target};
    slk_spirv_outputs *for_vulkan = link_modules(modules, 2), *for_default;
    CHECK_OK(slk_link_spirv(&inputs, &options, &for_default, NULL, &error));
    for (uint32_t i = 0; i < 2; i++) {
        CHECK(same_words(output(for_default, i), output(for_vulkan, i)));
        free_module(modules[i]);
    }
    slk_spirv_outputs_destroy(for_vulkan);
    slk_spirv_outputs_destroy(for_default);
}

/* Counts the instructions with this opcode, or with `decoration` those that give it. */
static uint32_t count_instructions(slk_spirv_module module, uint32_t opcode, uint32_t decoration)
{
    uint32_t count = 0;
    for (size_t at = 5; at < module.word_count; at += module.words[at] >> 16)
        count += (module.words[at] & 0xffff) == opcode && (decoration == SLK_NONE || module.words[at + 2] == decoration);
    return count;
}

static void the_options_for_engines_apply(const slk_spirv_module modules[2])
{
    enum { OP_VARIABLE = 59, OP_DECORATE = 71, COMPONENT = 31 };
    slk_spirv_inputs inputs = spirv_inputs(modules, 2);
    slk_link_options options = {.size = sizeof options, .flags = SLK_LINK_PORTABLE};
    slk_spirv_outputs *plain = link_modules(modules, 2), *portable, *stripped;
    CHECK_OK(slk_link_spirv(&inputs, &options, &portable, NULL, &error));
    CHECK(count_instructions(output(plain, 1), OP_DECORATE, COMPONENT) > 0);
    CHECK_EQ(count_instructions(output(portable, 1), OP_DECORATE, COMPONENT), 0);

    options.flags = SLK_LINK_STRIP_UNUSED;
    CHECK_OK(slk_link_spirv(&inputs, &options, &stripped, NULL, &error));
    CHECK(count_instructions(output(stripped, 0), OP_VARIABLE, SLK_NONE) <
          count_instructions(output(plain, 0), OP_VARIABLE, SLK_NONE));
    slk_spirv_outputs_destroy(plain);
    slk_spirv_outputs_destroy(portable);
    slk_spirv_outputs_destroy(stripped);

    slk_spirv_module strangers[] = {modules[0], example_module("hoisting", "frag")};
    inputs = spirv_inputs(strangers, 2);
    options.flags = SLK_LINK_MATCH_NAME;
    CHECK_FAILS(slk_link_spirv(&inputs, &options, &plain, NULL, &error), SLK_ERROR_MISMATCH, "semantic or name");
    free_module(strangers[1]);
}

int main(void)
{
    slk_spirv_module modules[] = {example_module("basic", "vert"), example_module("basic", "frag")};
    bad_modules_are_named(modules);
    outputs_follow_the_inputs_in_order_and_byte_order(modules);
    entries_are_chosen_by_name_and_stage(modules);
    the_words_have_the_slots_of_the_report(modules);
    the_default_target_numbers_patch_slots_with_the_others();
    the_options_for_engines_apply(modules);

    slk_spirv_module fresh = example_module("basic", "vert");
    CHECK(same_words(fresh, modules[0]));
    free_module(fresh);
    free_module(modules[0]);
    free_module(modules[1]);
    return 0;
}
