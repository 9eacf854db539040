/* The driver converts, links and applies the result, and its own IR still draws the same. */

#include "driver.h"

#include <math.h>

/* In place of SLK_LINK flags: call the passes one at a time. */
enum { SINGLE_PASSES = 1 << 16, MOVE_ALL = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES, DRAWS = 4 };

static toy_shader vertex, fragment;

static void link_in_place(uint32_t flags)
{
    slk_shader *shaders[] = {toy_convert(&vertex), toy_convert(&fragment)};
    if (flags == SINGLE_PASSES) {
        CHECK_OK(slk_link_opt_varyings(shaders[0], shaders[1], NULL, &error));
        CHECK_OK(slk_remove_unused_varyings(shaders[0], shaders[1], NULL, &error));
        CHECK_OK(slk_compact_varyings(shaders[0], shaders[1], NULL, NULL, &error));
    } else {
        slk_link_options options = {.size = sizeof options, .flags = flags | SLK_LINK_COST_BUDGET, .cost_budget = 64};
        CHECK_OK(slk_link_pipeline(shaders, 2, &options, NULL, &error));
    }
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_OK(slk_shader_verify(shaders[i], &error));
        toy_apply(i ? &fragment : &vertex, shaders[i]);
        slk_shader_destroy(shaders[i]);
    }
}

static bool is_close(float a, float b)
{
    return fabsf(a - b) <= 1e-4f * (1 + fabsf(a));
}

static bool same_picture(const toy_picture *a, const toy_picture *b)
{
    bool same = is_close(a->memory, b->memory);
    for (uint32_t i = 0; i < 12; i++) {
        same &= is_close(a->positions[i / 4][i % 4], b->positions[i / 4][i % 4]);
        same &= is_close(a->colors[i / 4][i % 4], b->colors[i / 4][i % 4]);
    }
    return same;
}

static bool links_to_same_picture(uint32_t flags)
{
    toy_picture before[DRAWS];
    for (uint32_t seed = 0; seed < DRAWS; seed++)
        before[seed] = toy_draw(&vertex, &fragment, seed);
    link_in_place(flags);
    bool same = true;
    for (uint32_t seed = 0; seed < DRAWS; seed++) {
        toy_picture after = toy_draw(&vertex, &fragment, seed);
        same &= same_picture(&before[seed], &after);
    }
    return same;
}

static uint32_t output_slots(void)
{
    uint32_t mask = 0;
    for (uint32_t i = 0; i < vertex.var_count; i++)
        mask |= vertex.vars[i].storage == TOY_OUT ? 1u << vertex.vars[i].slot : 0;
    return (uint32_t)__builtin_popcount(mask);
}

static uint32_t count_op(const toy_shader *shader, toy_op op)
{
    uint32_t count = 0;
    for (uint32_t pc = 0; pc < shader->length; pc++)
        count += shader->code[pc]->op == op;
    return count;
}

static void generated_pipelines(void)
{
    const uint32_t modes[] = {0, SLK_LINK_NO_PROPAGATE, MOVE_ALL, SINGLE_PASSES};
    for (uint32_t seed = 0; seed < 400; seed++) {
        toy_generate(&vertex, &fragment, seed / COUNT(modes));
        if (!links_to_same_picture(modes[seed % COUNT(modes)]))
            FAIL("pipeline %u changes with flags %#x", seed / COUNT(modes), modes[seed % COUNT(modes)]);
    }
}

static void lighting(uint32_t flags, uint32_t slots, uint32_t most_vertex_waves, uint32_t fragment_waves)
{
    toy_lighting(&vertex, &fragment);
    CHECK(output_slots() == 7 && count_op(&vertex, TOY_WAVE) == 4 && count_op(&fragment, TOY_WAVE) == 5);
    CHECK(links_to_same_picture(flags));
    CHECK_EQ(output_slots(), slots);
    CHECK_EQ(count_op(&vertex, TOY_SCATTER), 1);
    CHECK(count_op(&vertex, TOY_WAVE) <= most_vertex_waves);
    CHECK_EQ(count_op(&fragment, TOY_WAVE), fragment_waves);
}

static void a_misplaced_input_is_noticed(void)
{
    toy_lighting(&vertex, &fragment);
    toy_picture before = toy_draw(&vertex, &fragment, 0);
    fragment.vars[1].slot = 5;
    toy_picture after = toy_draw(&vertex, &fragment, 0);
    CHECK(!same_picture(&before, &after));
}

int main(void)
{
    a_misplaced_input_is_noticed();
    generated_pipelines();
    lighting(SLK_LINK_NO_PACK | SLK_LINK_NO_PROPAGATE, 6, 3, 5);
    lighting(SLK_LINK_NO_PACK, 4, 3, 5);
    lighting(0, 3, 3, 5);
    /* The wave of the uniform is copied to the fragment shader. */
    lighting(SLK_LINK_SHARED_RESOURCES | SLK_LINK_NO_PACK, 3, 2, 6);
    lighting(SLK_LINK_SHARED_RESOURCES, 2, 2, 6);
    lighting(MOVE_ALL, 1, 3, 6);
    return 0;
}
