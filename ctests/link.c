/* The pipeline linker, its options, its report and its single steps, on the sample pipeline. */

#include "fixtures.h"

typedef struct pipeline {
    slk_shader *shaders[2];
    slk_report *report;
    slk_report_desc desc;
} pipeline;

static pipeline link_pair(slk_shader *first, slk_shader *second, slk_link_options options)
{
    pipeline p = {.shaders = {first, second}, .desc = {.size = sizeof(slk_report_desc)}};
    options.size = sizeof options;
    CHECK_OK(slk_link_pipeline(p.shaders, 2, &options, &p.report, &error));
    CHECK_OK(slk_report_describe(p.report, &p.desc, &error));
    CHECK_OK(slk_shader_verify(first, &error));
    CHECK_OK(slk_shader_verify(second, &error));
    CHECK_EQ(p.desc.boundary_count, 1);
    return p;
}

static pipeline link_sample(uint32_t flags)
{
    slk_link_options options = {.flags = flags};
    return link_pair(sample_shader(SLK_STAGE_FRAGMENT), sample_shader(SLK_STAGE_VERTEX), options);
}

static void release(pipeline p)
{
    destroy_shaders(p.shaders, 2);
    slk_report_destroy(p.report);
}

/* The slots that are left. */
static uint32_t finish(pipeline p)
{
    uint32_t slots = p.desc.boundaries[0].after_count;
    release(p);
    return slots;
}

static const slk_report_varying *find_varying(const slk_report_boundary *boundary, const char *name)
{
    for (uint32_t i = 0; i < boundary->varying_count; i++) {
        if (strcmp(boundary->varyings[i].name, name) == 0)
            return &boundary->varyings[i];
    }
    FAIL("the report lacks %s", name);
}

static void the_report_tells_each_fate(void)
{
    pipeline p = link_sample(0);
    const slk_report_boundary *boundary = &p.desc.boundaries[0];
    CHECK(boundary->producer == SLK_STAGE_VERTEX && boundary->consumer == SLK_STAGE_FRAGMENT);
    CHECK_EQ(boundary->before_count, 5);
    CHECK(strcmp(boundary->before[3].components[0], "second") == 0 && !boundary->before[3].components[1]);
    CHECK_EQ(boundary->after_count, 1);
    CHECK_EQ(count_slots(p.shaders[0], SLK_MODE_IN), 1);
    CHECK_EQ(count_slots(p.shaders[1], SLK_MODE_OUT), 1);

    CHECK_EQ(find_varying(boundary, "dead")->fate, SLK_FATE_REMOVED);
    CHECK_EQ(find_varying(boundary, "dead")->to.location, SLK_NONE);
    CHECK_EQ(find_varying(boundary, "constant")->fate, SLK_FATE_CONSTANT);
    CHECK_EQ(find_varying(boundary, "again")->fate, SLK_FATE_DUPLICATE);
    const slk_report_varying *second = find_varying(boundary, "second");
    CHECK(second->fate == SLK_FATE_MOVED && second->from.location == 3);
    CHECK_EQ(second->to.location, boundary->after[0].location);
    CHECK(strcmp(boundary->after[0].components[second->to.component], "second") == 0);

    CHECK(p.desc.stage_count == 2 && p.desc.stages[0].stage == SLK_STAGE_VERTEX && p.desc.warning_count == 0);
    CHECK(p.desc.stages[0].instructions_removed > 0);

    char *text, *json;
    CHECK_OK(slk_report_print(p.report, SLK_FORMAT_TEXT, &text, &error));
    CHECK_OK(slk_report_print(p.report, SLK_FORMAT_JSON, &json, &error));
    CHECK_CONTAINS(text, "again");
    CHECK_CONTAINS(json, "\"duplicate\"");
    slk_string_destroy(text);
    slk_string_destroy(json);
    release(p);
}

static void the_report_changes_nothing(void)
{
    pipeline p = link_sample(0);
    slk_shader *quiet[] = {sample_shader(SLK_STAGE_VERTEX), sample_shader(SLK_STAGE_FRAGMENT)};
    CHECK_OK(slk_link_pipeline(quiet, 2, NULL, NULL, &error));
    CHECK(same_shader(quiet[0], p.shaders[1]) && same_shader(quiet[1], p.shaders[0]));
    destroy_shaders(quiet, 2);
    release(p);
}

static uint32_t example_slots(const char *name, slk_link_options options)
{
    return finish(link_pair(example_shader(name, "vert"), example_shader(name, "frag"), options));
}

#define SLOTS(name, ...) example_slots(name, (slk_link_options){__VA_ARGS__})

static void options_reach_the_linker(void)
{
    CHECK_EQ(finish(link_sample(SLK_LINK_NO_PACK)), 2);
    CHECK_EQ(finish(link_sample(SLK_LINK_NO_PACK | SLK_LINK_NO_PROPAGATE)), 4);
    CHECK_EQ(finish(link_sample(SLK_LINK_NO_PROPAGATE)), 1);
    CHECK(SLOTS("dependent", .flags = SLK_LINK_MOVE_CODE) < SLOTS("dependent", 0));
}

static void specializations_decide_branches(void)
{
    slk_specialization values[] = {{SLK_STAGE_FRAGMENT, 0, 0}, {SLK_STAGE_FRAGMENT, 1, 0}, {SLK_STAGE_VERTEX, 0, 0}};
    CHECK_EQ(SLOTS("specialization", 0), 3);
    CHECK_EQ(SLOTS("specialization", .flags = SLK_LINK_FREEZE_SPECIALIZATIONS), 2);
    CHECK_EQ(SLOTS("specialization", .specializations = values, .specialization_count = 2), 1);
    CHECK_EQ(SLOTS("specialization", .specializations = &values[2], .specialization_count = 1), 3);
}

static void the_layout_and_budget_decide_which_uniforms_move(void)
{
    slk_visibility visible[] = {
        {.stage = SLK_STAGE_FRAGMENT, .kind = SLK_VISIBLE_DESCRIPTOR, .set = 0, .binding = 0},
        {.stage = SLK_STAGE_FRAGMENT, .kind = SLK_VISIBLE_PUSH_CONSTANTS, .offset = 0, .bytes = 4},
    };
    const uint32_t in_place = SLK_LINK_NO_PACK | SLK_LINK_COST_BUDGET;
    CHECK_EQ(SLOTS("uniforms", .flags = in_place, .cost_budget = 64), 4);
    CHECK_EQ(SLOTS("uniforms", .flags = in_place, .cost_budget = 64, .visible = visible, .visible_count = 1), 3);
    CHECK_EQ(SLOTS("uniforms", .flags = in_place, .cost_budget = 64, .visible = visible, .visible_count = 2), 2);
    CHECK_EQ(SLOTS("uniforms", .flags = SLK_LINK_SHARED_RESOURCES | SLK_LINK_COST_BUDGET, .cost_budget = 64), 1);
    CHECK_EQ(SLOTS("uniforms", .flags = in_place, .cost_budget = 0), 5);
}

static void the_target_gives_the_prices(void)
{
    slk_costs costs = {.size = sizeof costs};
    slk_target target = {.size = sizeof target};
    CHECK_OK(slk_costs_preset(SLK_COSTS_DESKTOP, &costs, &error));
    CHECK_OK(slk_target_preset(SLK_TARGET_VULKAN, &target, &error));
    target.costs = &costs;
    CHECK_EQ(SLOTS("dependent", .flags = SLK_LINK_MOVE_CODE, .target = &target), 2);

    costs.arithmetic = costs.fused_multiply = 1000;
    slk_link_options options = {.flags = SLK_LINK_MOVE_CODE, .target = &target};
    pipeline p = link_pair(example_shader("dependent", "vert"), example_shader("dependent", "frag"), options);
    CHECK(p.desc.stage_costs[1].before > 1000 && p.desc.stage_costs[1].after <= p.desc.stage_costs[1].before);
    int64_t dearest = SLK_NO_COST;
    for (uint32_t i = 0; i < p.desc.boundaries[0].varying_count; i++) {
        if (p.desc.costs_of_moving[0][i] > dearest)
            dearest = p.desc.costs_of_moving[0][i];
    }
    CHECK(dearest > 1000);
    CHECK_EQ(finish(p), 3);
}

static void the_target_decides_what_shares_a_slot(void)
{
    slk_target target = {.size = sizeof target};
    CHECK_OK(slk_target_preset(SLK_TARGET_DEFAULT, &target, &error));
    for (uint32_t may_mix = 0; may_mix < 2; may_mix++) {
        sample s;
        slk_shader *fs;
        describe_sample(&s, SLK_STAGE_FRAGMENT);
        s.variables[2].io.interpolation = SLK_INTERPOLATION_FLAT;
        CHECK_OK(slk_shader_import(&s.desc, &fs, &error));
        target.packing = may_mix ? SLK_PACKING_MIX_INTERPOLATION : 0;
        slk_link_options options = {.target = &target};
        CHECK_EQ(finish(link_pair(sample_shader(SLK_STAGE_VERTEX), fs, options)), may_mix ? 1 : 2);
    }
}

static void the_target_says_whether_a_binding_names_a_block(void)
{
#define BLOCK(name) "block $" name " {\n a: f32x4 offset=0\n }\n uniform_buffer @u: $" name " binding=0\n"
    const char *vertex = "stagelink 1\n shader vertex\n" BLOCK("A") "out @c: f32x4 location=0\n"
                         "function @main {\n %p = access @u, 0\n %v = load %p\n store @c, %v\n return\n }";
    const char *fragment = "stagelink 1\n shader fragment\n" BLOCK("B") "in @c: f32x4 location=0\n"
                           "out @o: f32x4 location=0\n function @main {\n %p = access @u, 0\n %v = load %p\n"
                           "%c = load @c\n %sum = fadd %v, %c\n store @o, %sum\n return\n }";
    slk_target target = {.size = sizeof target};
    slk_link_options options = {.target = &target};
    CHECK_OK(slk_target_preset(SLK_TARGET_OPENGL, &target, &error));
    CHECK_EQ(finish(link_pair(parse_shader(vertex), parse_shader(fragment), options)), 1);
    CHECK_OK(slk_target_preset(SLK_TARGET_VULKAN, &target, &error));
    CHECK_EQ(finish(link_pair(parse_shader(vertex), parse_shader(fragment), options)), 0);

    /* A program from before the field gets its default. */
    target.size = offsetof(slk_target, blocks_by_binding);
    CHECK_EQ(finish(link_pair(parse_shader(vertex), parse_shader(fragment), options)), 1);
}

static void the_report_lists_unused_inputs(void)
{
    slk_specialization unlit = {SLK_STAGE_FRAGMENT, 1, 0};
    slk_link_options options = {
        .flags = SLK_LINK_FREEZE_SPECIALIZATIONS, .specializations = &unlit, .specialization_count = 1};
    pipeline p = link_pair(example_shader("specialization", "vert"), example_shader("specialization", "frag"), options);
    const slk_report_stage *vs = &p.desc.stages[0], *fs = &p.desc.stages[1];
    CHECK(vs->unused_attribute_count == 1 && vs->unused_resource_count == 0 && fs->unused_resource_count == 1);
    CHECK(strcmp(vs->unused_attributes[0].name, "inNormal") == 0);
    CHECK(vs->unused_attributes[0].location == 2 && vs->unused_attributes[0].binding == SLK_NONE);
    CHECK(fs->unused_resources[0].set == 0 && fs->unused_resources[0].binding == 1);
    release(p);
}

static void presets_differ_in_packing(void)
{
    slk_target plain = {.size = sizeof plain}, vulkan = plain, opengl = plain;
    CHECK_OK(slk_target_preset(SLK_TARGET_DEFAULT, &plain, &error));
    CHECK_OK(slk_target_preset(SLK_TARGET_VULKAN, &vulkan, &error));
    CHECK_OK(slk_target_preset(SLK_TARGET_OPENGL, &opengl, &error));
    CHECK(plain.size == sizeof plain && plain.slots == 32 && plain.packing == 0);
    CHECK(vulkan.packing & SLK_PACKING_SHARED_PATCH_NUMBERS);
    CHECK(opengl.packing & ~vulkan.packing & SLK_PACKING_FILL_BESIDE_ARRAYS);
}

static void a_mismatch_names_the_variable_and_changes_nothing(void)
{
    sample s;
    describe_sample(&s, SLK_STAGE_FRAGMENT);
    s.variables[2].io.location = 9;
    slk_shader *shaders[4] = {sample_shader(SLK_STAGE_VERTEX), NULL, sample_shader(SLK_STAGE_VERTEX)};
    CHECK_OK(slk_shader_import(&s.desc, &shaders[1], &error));
    CHECK_OK(slk_shader_clone(shaders[1], &shaders[3], &error));

    CHECK_FAILS(slk_link_pipeline(shaders, 2, NULL, NULL, &error), SLK_ERROR_MISMATCH, "second");
    CHECK_REFUSED(slk_link_pipeline(shaders, 3, NULL, NULL, &error), "two vertex shaders");
    CHECK(same_shader(shaders[0], shaders[2]) && same_shader(shaders[1], shaders[3]));

    CHECK_EQ(finish(link_pair(shaders[2], shaders[3], (slk_link_options){.flags = SLK_LINK_ALLOW_MISMATCH})), 1);
    destroy_shaders(shaders, 2);
}

/* The pass changes something once, and nothing the second time. */
#define CHECK_CHANGES_ONCE(call)                                                                             \
    for (int run = 0; run < 2; run++) {                                                                      \
        bool changed = run;                                                                                  \
        CHECK_OK(call);                                                                                      \
        CHECK_EQ(changed, !run);                                                                             \
    }

static void single_steps(void)
{
    slk_shader *vs = sample_shader(SLK_STAGE_VERTEX), *fs = sample_shader(SLK_STAGE_FRAGMENT);
    CHECK_CHANGES_ONCE(slk_remove_unused_varyings(vs, fs, &changed, &error));
    CHECK_EQ(count_slots(vs, SLK_MODE_OUT), 4);

    CHECK_CHANGES_ONCE(slk_link_opt_varyings(vs, fs, &changed, &error));
    slk_shader_desc *desc = export_shader(fs);
    CHECK_EQ(desc->info.masks.inputs_read.slots >> 32, 1 << 1 | 1 << 3);
    slk_shader_desc_destroy(desc);

    CHECK_CHANGES_ONCE(slk_compact_varyings(vs, fs, NULL, &changed, &error));
    CHECK(count_slots(vs, SLK_MODE_OUT) == 1 && count_slots(fs, SLK_MODE_IN) == 1);
    destroy_shaders((slk_shader *[]){vs, fs}, 2);
}

static void used_slots_decide_what_stays(void)
{
    slk_shader *vs = sample_shader(SLK_STAGE_VERTEX);
    /* "first" is used, but of the slot of "second" only a component that it lacks. */
    slk_used_slots used = {.slots = {1ull << (32 + 1), 1ull << (32 + 3)}};
    CHECK_CHANGES_ONCE(slk_remove_unused_io_vars(vs, SLK_MODE_OUT, &used, &changed, &error));
    slk_shader_desc *desc = export_shader(vs);
    CHECK_EQ(find_variable(desc, "first")->mode, SLK_MODE_OUT);
    CHECK_EQ(desc->info.masks.outputs_written.slots, 1ull << SLK_BUILTIN_POSITION | 1ull << (32 + 1));
    slk_shader_desc_destroy(desc);
    slk_shader_destroy(vs);
}

int main(void)
{
    the_target_says_whether_a_binding_names_a_block();
    presets_differ_in_packing();
    the_report_tells_each_fate();
    the_report_changes_nothing();
    a_mismatch_names_the_variable_and_changes_nothing();
    single_steps();
    used_slots_decide_what_stays();
    the_target_gives_the_prices();
    the_target_decides_what_shares_a_slot();
    specializations_decide_branches();
    the_report_lists_unused_inputs();
    the_layout_and_budget_decide_which_uniforms_move();
    options_reach_the_linker();
    return 0;
}
