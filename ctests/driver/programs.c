/* Pipelines in the driver's IR. */

#include "driver.h"

static toy_var *declare(toy_shader *s, toy_storage storage, uint32_t width, uint32_t slot)
{
    return toy_declare(s, (toy_var){.storage = storage, .width = width, .slot = slot});
}

static toy_node *load(toy_shader *s, toy_var *var)
{
    return toy_emit(s, (toy_node){.op = TOY_LOAD, .width = var->width, .var = var});
}

static void store(toy_shader *s, toy_var *var, toy_node *value)
{
    uint32_t mask = (1u << var->width) - 1;
    toy_emit(s, (toy_node){.op = TOY_STORE, .width = var->width, .mask = mask, .var = var, .src = {value}});
}

static toy_node *imm(toy_shader *s, float value)
{
    return toy_emit(s, (toy_node){.op = TOY_IMM, .width = 1, .imm = {value}});
}

static toy_node *op(toy_shader *s, toy_op op, toy_node *a, toy_node *b)
{
    return toy_emit(s, (toy_node){.op = op, .width = a ? a->width : 1, .src = {a, b}});
}

/* `width` components of a value from `first` on, wrapping round. */
static toy_node *part(toy_shader *s, toy_node *value, uint32_t first, uint32_t width)
{
    toy_node node = {.op = TOY_GATHER, .width = width};
    for (uint32_t i = 0; i < width; i++) {
        node.src[i] = value;
        node.lane[i] = (first + i) % value->width;
    }
    return toy_emit(s, node);
}

static void start(toy_shader *vertex, toy_shader *fragment)
{
    memset(vertex, 0, sizeof *vertex);
    memset(fragment, 0, sizeof *fragment);
    vertex->stage = SLK_STAGE_VERTEX;
    fragment->stage = SLK_STAGE_FRAGMENT;
}

/* Writes a varying in the vertex shader, and returns its value in the fragment shader. */
static toy_node *send(toy_shader *vs, toy_shader *fs, uint32_t slot, toy_node *value)
{
    store(vs, declare(vs, TOY_OUT, value->width, slot), value);
    return load(fs, declare(fs, TOY_IN, value->width, slot));
}

/* Seven slots, of which the fragment shader needs: a.xy, wave(a.z), wave(tint) and a.xy * -2. */
void toy_lighting(toy_shader *vs, toy_shader *fs)
{
    start(vs, fs);
    toy_node *a = load(vs, declare(vs, TOY_IN, 4, 0)), *uv = part(vs, a, 0, 2);
    toy_node *tint = load(vs, declare(vs, TOY_UNIFORM, 4, 3));
    store(vs, declare(vs, TOY_POSITION, 4, 0), a);

    /* Its varying is dead, and one of these waves with it, but the write to memory needs the other. */
    toy_node *logged = op(vs, TOY_WAVE, part(vs, a, 3, 1), NULL);
    op(vs, TOY_SCATTER, logged, NULL);
    send(vs, fs, 0, op(vs, TOY_WAVE, logged, NULL));

    toy_node *terms[] = {
        send(vs, fs, 1, uv),
        send(vs, fs, 2, imm(vs, 0.5f)),
        send(vs, fs, 3, op(vs, TOY_WAVE, tint, NULL)),
        send(vs, fs, 4, uv),
        send(vs, fs, 5, op(vs, TOY_MUL, uv, imm(vs, -2))),
    };
    toy_node *shade = send(vs, fs, 6, op(vs, TOY_WAVE, part(vs, a, 2, 1), NULL));
    toy_node *sum = part(fs, shade, 0, 4);
    for (uint32_t i = 0; i < COUNT(terms); i++)
        sum = op(fs, TOY_WAVE, op(fs, TOY_ADD, sum, part(fs, terms[i], i, 4)), NULL);
    toy_var *color = declare(fs, TOY_OUT, 4, 0);
    store(fs, color, sum);
    op(fs, TOY_IF, op(fs, TOY_LESS, shade, imm(fs, 0)), NULL);
    store(fs, color, op(fs, TOY_NEG, sum, NULL));
    op(fs, TOY_END_IF, NULL, NULL);
}

/* The values that generated code can use. */
typedef struct pool {
    toy_shader *shader;
    uint32_t *state, count;
    toy_node *values[64];
} pool;

static toy_node *pick(pool *p, uint32_t width)
{
    toy_node *value = p->values[toy_random(p->state, p->count)];
    uint32_t first = toy_random(p->state, 4);
    return value->width == width && first ? value : part(p->shader, value, first, width);
}

static void add_arithmetic(pool *p, uint32_t count)
{
    static const toy_op ops[] = {TOY_ADD, TOY_SUB, TOY_MUL, TOY_NEG, TOY_WAVE, TOY_IMM, TOY_GAUGE, TOY_SCATTER};
    while (count--) {
        toy_op chosen = ops[toy_random(p->state, COUNT(ops))];
        uint32_t width = chosen == TOY_SCATTER ? 1 : 1 + toy_random(p->state, 4);
        toy_node *a = chosen == TOY_IMM || chosen == TOY_GAUGE ? NULL : pick(p, width);
        toy_node *b = chosen >= TOY_ADD && chosen <= TOY_MUL ? pick(p, width) : NULL;
        toy_node *value = op(p->shader, chosen, a, b);
        value->imm[0] = (float)toy_random(p->state, 9) / 4 - 1;
        if (chosen != TOY_SCATTER)
            p->values[p->count++] = value;
    }
}

/* Stores to a variable, and sometimes to some of its components again under a condition. */
static void write_output(pool *p, toy_var *var, toy_node *value)
{
    store(p->shader, var, value);
    if (toy_random(p->state, 4) == 0) {
        /* The threshold is none of the constants, so that rounding does not decide. */
        toy_node *tested = pick(p, 1);
        op(p->shader, TOY_IF, op(p->shader, TOY_LESS, tested, imm(p->shader, 0.123457f)), NULL);
        store(p->shader, var, pick(p, var->width));
        p->shader->code[p->shader->length - 1]->mask = 1 + toy_random(p->state, (1u << var->width) - 1);
        op(p->shader, TOY_END_IF, NULL, NULL);
    }
}

void toy_generate(toy_shader *vs, toy_shader *fs, uint32_t seed)
{
    start(vs, fs);
    pool v = {.shader = vs, .state = &seed}, f = {.shader = fs, .state = &seed};
    for (uint32_t slot = 0; slot < 2; slot++) {
        v.values[v.count++] = load(vs, declare(vs, TOY_IN, 4, slot));
        v.values[v.count++] = load(vs, declare(vs, TOY_UNIFORM, 4, slot));
    }
    f.values[f.count++] = load(fs, declare(fs, TOY_UNIFORM, 4, 1));
    add_arithmetic(&v, 10);
    toy_var *position = declare(vs, TOY_POSITION, 4, 0);
    write_output(&v, position, pick(&v, 4));

    for (uint32_t slot = 0; slot < 8; slot++) {
        toy_var *out = declare(vs, TOY_OUT, 1 + toy_random(&seed, 4), slot);
        out->flat = toy_random(&seed, 4) == 0;
        write_output(&v, out, pick(&v, out->width));
        if (toy_random(&seed, 8)) {
            toy_var *in = toy_declare(fs, *out);
            in->storage = TOY_IN;
            f.values[f.count++] = load(fs, in);
        }
    }
    add_arithmetic(&f, 8);
    toy_node *sum = pick(&f, 4);
    for (uint32_t i = 0; i < 5; i++)
        sum = op(fs, TOY_ADD, sum, pick(&f, 4));
    write_output(&f, declare(fs, TOY_OUT, 4, 0), sum);
}
