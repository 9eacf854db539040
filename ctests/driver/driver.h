/* A small driver with an IR of its own: float vectors, variables and structured ifs. */

#ifndef DRIVER_H
#define DRIVER_H

#include "../check.h"

enum { MAX_VARS = 64, MAX_NODES = 512, MAX_SLOTS = 32 };

typedef enum toy_storage { TOY_IN, TOY_OUT, TOY_POSITION, TOY_UNIFORM, TOY_TEMP, TOY_GONE } toy_storage;

typedef struct toy_var {
    toy_storage storage;
    uint32_t width, slot, component;
    bool flat;
} toy_var;

typedef enum toy_op {
    TOY_IMM,
    TOY_LOAD,   /* From var, starting at lane[0]. */
    TOY_STORE,  /* src[0] to var, starting at lane[0], where mask says. */
    TOY_GATHER, /* Component i is lane[i] of src[i]. */
    TOY_ADD,
    TOY_SUB,
    TOY_MUL,
    TOY_NEG,
    TOY_LESS,
    TOY_IF,
    TOY_END_IF,
    /* stagelink knows none of these. */
    TOY_WAVE,    /* Pure. */
    TOY_SCATTER, /* Adds to a sum in memory. */
    TOY_GAUGE,   /* Reads that sum. */
} toy_op;

typedef struct toy_node {
    toy_op op;
    uint32_t width, mask, lane[4];
    struct toy_node *src[4];
    toy_var *var;
    float imm[4];
} toy_node;

/* Nodes never move, so their addresses serve as origin tags. */
typedef struct toy_shader {
    uint32_t stage, var_count, node_count, length;
    toy_var vars[MAX_VARS];
    toy_node nodes[MAX_NODES];
    toy_node *code[MAX_NODES];
} toy_shader;

/* ir.c */
toy_var *toy_declare(toy_shader *shader, toy_var var);
toy_node *toy_emit(toy_shader *shader, toy_node node);
uint32_t toy_source_count(const toy_node *node);

/* All that a draw leaves behind. */
typedef struct toy_picture {
    float positions[3][4], colors[3][4], memory;
} toy_picture;

/* Draws three pixels of a triangle whose attributes and uniforms come from `seed`. */
toy_picture toy_draw(const toy_shader *vertex, const toy_shader *fragment, uint32_t seed);
uint32_t toy_random(uint32_t *state, uint32_t bound);

/* convert.c */
slk_shader *toy_convert(const toy_shader *shader);

/* apply.c */
void toy_apply(toy_shader *shader, const slk_shader *result);

/* programs.c */
void toy_lighting(toy_shader *vertex, toy_shader *fragment);
void toy_generate(toy_shader *vertex, toy_shader *fragment, uint32_t seed);

#endif
