/* A program that is built with a release's headers works with today's library. Each struct that may
 * grow is alone in a block of its old size, so that a checker sees any access past it. */

#include "../fixtures.h"

static void *blocks[16];
static uint32_t block_count;

static void *sized(uint32_t size)
{
    CHECK(block_count < COUNT(blocks));
    uint32_t *block = blocks[block_count++] = calloc(1, size);
    CHECK(block);
    *block = size;
    return block;
}

/* `call` takes the struct at its released size and leaves that as it is, but takes none shorter. */
#define CHECK_TAKES(pointer, call)                                                                           \
    do {                                                                                                     \
        (pointer)->size -= 4;                                                                                \
        CHECK_REFUSED(call, "the size of");                                                                  \
        (pointer)->size += 4;                                                                                \
        CHECK_OK(call);                                                                                      \
        CHECK_EQ((pointer)->size, sizeof *(pointer));                                                        \
    } while (0)

static void link_spirv(slk_target *target)
{
    slk_spirv_module modules[] = {example_module("basic", "vert"), example_module("basic", "frag")};
    slk_spirv_inputs *inputs = sized(sizeof *inputs);
    inputs->modules = modules;
    inputs->module_count = COUNT(modules);
    slk_link_options *options = sized(sizeof *options);
    options->target = target;

    slk_spirv_outputs *outputs;
    slk_report *report;
    CHECK_TAKES(inputs, slk_link_spirv(inputs, options, &outputs, NULL, &error));
    slk_spirv_outputs_destroy(outputs);
    CHECK_TAKES(target, slk_link_spirv(inputs, options, &outputs, NULL, &error));
    slk_spirv_outputs_destroy(outputs);
    CHECK_TAKES(options, slk_link_spirv(inputs, options, &outputs, &report, &error));
    slk_spirv_outputs_destroy(outputs);

    slk_report_desc *desc = sized(sizeof *desc);
    CHECK_TAKES(desc, slk_report_describe(report, desc, &error));
    CHECK(desc->boundary_count == 1 && desc->boundaries[0].after_count == 2);
    CHECK(desc->stage_count == 2 && desc->stages[1].stage == SLK_STAGE_FRAGMENT);
    slk_report_destroy(report);
    free_module(modules[0]);
    free_module(modules[1]);
}

/* Exports a shader, and imports as much of that as this program knows of. */
static slk_shader *copy_through_structs(slk_shader *shader)
{
    slk_shader_desc *exported = export_shader(shader), *desc = sized(sizeof *desc);
    *desc = *exported;
    slk_shader *copy;
    CHECK_TAKES(desc, slk_shader_import(desc, &copy, &error));
    CHECK(same_shader(shader, copy));
    slk_shader_desc_destroy(exported);
    slk_shader_destroy(shader);
    return copy;
}

static void match_and_scan(const slk_target *target)
{
    slk_shader *shaders[] = {
        copy_through_structs(sample_shader(SLK_STAGE_VERTEX)),
        copy_through_structs(sample_shader(SLK_STAGE_FRAGMENT)),
    };
    slk_match_options *options = sized(sizeof *options);
    options->target = target;
    options->xfb_varyings = (const char *[]){"first", "second"};
    options->xfb_varying_count = 2;
    slk_match *match;
    CHECK_TAKES(options, slk_match_varyings(shaders, 2, options, &match, NULL, &error));

    slk_match_desc *desc = sized(sizeof *desc);
    CHECK_TAKES(desc, slk_match_describe(match, desc, &error));
    CHECK(desc->capture_count == 2 && desc->captures[1].offset == 4 && desc->strides[0] == 8);
    slk_match_destroy(match);

    uint32_t slots;
    CHECK_OK(slk_assign_io_var_locations(shaders[1], SLK_MODE_OUT, 0, &slots, NULL, &error));
    CHECK_OK(slk_assign_io_var_locations(shaders[1], SLK_MODE_IN, 0, &slots, NULL, &error));
    slk_scan_info *info = sized(sizeof *info);
    CHECK_TAKES(info, slk_scan_shader(shaders[1], true, info, &error));
    CHECK(info->num_inputs == slots && info->colors_written == 1);
    destroy_shaders(shaders, 2);
}

int main(void)
{
    slk_target *target = sized(sizeof *target);
    CHECK_TAKES(target, slk_target_preset(SLK_TARGET_VULKAN, target, &error));
    CHECK(target->slots == 32 && (target->packing & SLK_PACKING_MIX_PRECISION));
    link_spirv(target);
    match_and_scan(target);
    while (block_count)
        free(blocks[--block_count]);
    return 0;
}
