/* Building and running the driver's IR. */

#include "driver.h"

#include <math.h>

toy_var *toy_declare(toy_shader *shader, toy_var var)
{
    CHECK(shader->var_count < MAX_VARS);
    shader->vars[shader->var_count] = var;
    return &shader->vars[shader->var_count++];
}

toy_node *toy_emit(toy_shader *shader, toy_node node)
{
    CHECK(shader->node_count < MAX_NODES);
    shader->nodes[shader->node_count] = node;
    return shader->code[shader->length++] = &shader->nodes[shader->node_count++];
}

uint32_t toy_source_count(const toy_node *node)
{
    uint32_t count = 0;
    while (count < 4 && node->src[count])
        count++;
    return count;
}

uint32_t toy_random(uint32_t *state, uint32_t bound)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % bound;
}

typedef struct slots {
    float at[MAX_SLOTS][4];
} slots;

/* One invocation. What nothing wrote is NaN, so a read of it spoils the picture. */
typedef struct machine {
    slots in, out, uniforms;
    float position[4], temps[MAX_VARS][4], values[MAX_NODES][4];
    float *memory;
} machine;

static float *storage(machine *m, const toy_shader *shader, const toy_var *var)
{
    CHECK(var >= shader->vars && var < shader->vars + shader->var_count && var->storage != TOY_GONE);
    CHECK(var->slot < MAX_SLOTS && var->component + var->width <= 4);
    if (var->storage == TOY_POSITION)
        return m->position;
    if (var->storage == TOY_TEMP)
        return m->temps[var - shader->vars];
    slots *file = var->storage == TOY_IN ? &m->in : var->storage == TOY_OUT ? &m->out : &m->uniforms;
    return &file->at[var->slot][var->component];
}

/* A scalar stands for all components. */
static float source(const machine *m, const toy_shader *shader, const toy_node *node, uint32_t lane)
{
    CHECK(node >= shader->nodes && node < shader->nodes + shader->node_count);
    return m->values[node - shader->nodes][node->width == 1 ? 0 : lane];
}

static float evaluate(machine *m, const toy_shader *shader, const toy_node *node, uint32_t i)
{
    float a = node->src[0] ? source(m, shader, node->src[0], i) : 0;
    float b = node->src[1] ? source(m, shader, node->src[1], i) : 0;
    switch (node->op) {
    case TOY_IMM: return node->imm[i];
    case TOY_LOAD: return storage(m, shader, node->var)[node->lane[0] + i];
    case TOY_STORE: return node->mask >> i & 1 ? storage(m, shader, node->var)[node->lane[0] + i] = a : 0;
    case TOY_GATHER: return source(m, shader, node->src[i], node->lane[i]);
    case TOY_ADD: return a + b;
    case TOY_SUB: return a - b;
    case TOY_MUL: return a * b;
    case TOY_NEG: return -a;
    case TOY_LESS: return a < b;
    case TOY_WAVE: return sinf(a);
    case TOY_SCATTER: return *m->memory += a;
    case TOY_GAUGE: return *m->memory;
    case TOY_IF:
    case TOY_END_IF: break;
    }
    return 0;
}

static void run(machine *m, const toy_shader *shader)
{
    uint32_t skipped_ifs = 0;
    for (uint32_t pc = 0; pc < shader->length; pc++) {
        const toy_node *node = shader->code[pc];
        if (node->op == TOY_IF && (skipped_ifs || source(m, shader, node->src[0], 0) == 0))
            skipped_ifs++;
        else if (skipped_ifs)
            skipped_ifs -= node->op == TOY_END_IF;
        else
            for (uint32_t i = 0; i < node->width; i++)
                m->values[node - shader->nodes][i] = evaluate(m, shader, node, i);
    }
}

static slots random_slots(uint32_t *state)
{
    slots result;
    for (uint32_t i = 0; i < MAX_SLOTS * 4; i++)
        result.at[i / 4][i % 4] = (float)toy_random(state, 2001) / 1000 - 1;
    return result;
}

/* As hardware does, this takes one way of interpolating for a whole slot. */
static void interpolate(slots *in, const toy_shader *fragment, const slots vertices[3], const float weights[3])
{
    for (const toy_var *var = fragment->vars; var < fragment->vars + fragment->var_count; var++) {
        for (uint32_t c = 0; var->storage == TOY_IN && c < 4; c++) {
            float sum = 0;
            for (uint32_t v = 0; v < 3; v++)
                sum += weights[v] * vertices[v].at[var->slot][c];
            in->at[var->slot][c] = var->flat ? vertices[0].at[var->slot][c] : sum;
        }
    }
}

toy_picture toy_draw(const toy_shader *vertex, const toy_shader *fragment, uint32_t seed)
{
    static const float weights[3][3] = {{0.5f, 0.25f, 0.25f}, {0.125f, 0.75f, 0.125f}, {0.25f, 0.125f, 0.625f}};
    toy_picture picture = {.memory = 0};
    slots uniforms = random_slots(&seed), vertices[3];
    machine m;
    for (uint32_t i = 0; i < 6; i++) {
        memset(&m, 0xff, sizeof m);
        m.uniforms = uniforms;
        m.memory = &picture.memory;
        if (i < 3) {
            m.in = random_slots(&seed);
            run(&m, vertex);
            vertices[i] = m.out;
            memcpy(picture.positions[i], m.position, sizeof m.position);
        } else {
            interpolate(&m.in, fragment, vertices, weights[i - 3]);
            run(&m, fragment);
            memcpy(picture.colors[i - 3], m.out.at[0], sizeof m.out.at[0]);
        }
    }
    return picture;
}
