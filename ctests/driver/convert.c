/* The driver's IR to stagelink's structs. */

#include "driver.h"

/* A float vector's type has its width as its index, and a pointer to it is POINTER_TO further. */
enum { VOID = 0, FLOAT = 1, POINTER_TO = 4, BOOL = 9, TYPE_COUNT, MAX_INSTS = 4 * MAX_NODES, MAX_BLOCKS = 64 };

typedef struct converter {
    const toy_shader *shader;
    slk_shader_desc desc;
    slk_type types[TYPE_COUNT];
    slk_variable variables[MAX_VARS];
    slk_block blocks[MAX_BLOCKS];
    slk_inst insts[MAX_INSTS];
    uint32_t args[2 * MAX_INSTS];
    uint64_t literals[2 * MAX_INSTS];
    uint32_t values[MAX_NODES];
    /* For each open if, the literal that will name the block after it. */
    uint64_t *open_ifs[MAX_BLOCKS];
    uint32_t depth;
} converter;

static uint32_t begin(converter *c, const toy_node *origin, uint32_t op, uint32_t type)
{
    bool floats = op == SLK_OP_CONST || op == SLK_OP_VAR;
    c->insts[c->desc.inst_count] = (slk_inst){
        .origin = (uintptr_t)origin,
        .op = op,
        .type = type,
        .block = floats ? SLK_FLOATING : c->desc.block_count - 1,
        .first_arg = c->desc.arg_count,
        .first_literal = c->desc.literal_count,
    };
    return c->desc.inst_count++;
}

static void arg(converter *c, uint32_t value)
{
    c->insts[c->desc.inst_count - 1].arg_count++;
    c->args[c->desc.arg_count++] = value;
}

static uint64_t *literal(converter *c, uint64_t bits)
{
    c->insts[c->desc.inst_count - 1].literal_count++;
    c->literals[c->desc.literal_count] = bits;
    return &c->literals[c->desc.literal_count++];
}

static uint32_t value_of(const converter *c, const toy_node *node)
{
    return c->values[node - c->shader->nodes];
}

static uint32_t with_sources(converter *c, const toy_node *node, uint32_t op, uint32_t type)
{
    uint32_t value = begin(c, node, op, type);
    for (uint32_t i = 0; i < toy_source_count(node); i++)
        arg(c, value_of(c, node->src[i]));
    return value;
}

static uint32_t foreign(converter *c, const toy_node *node, uint32_t type, uint32_t effects)
{
    uint32_t value = with_sources(c, node, SLK_OP_FOREIGN, type);
    literal(c, node->op);
    literal(c, SLK_EFFECT_KNOWN | effects);
    return value;
}

static uint32_t constant(converter *c, const toy_node *node)
{
    uint32_t value = begin(c, node, SLK_OP_CONST, node->width), bits[4];
    memcpy(bits, node->imm, sizeof bits);
    for (uint32_t i = 0; i < node->width; i++)
        literal(c, bits[i]);
    return value;
}

/* A helper instruction with no origin is made afresh when the result is applied. */
static uint32_t load_or_store(converter *c, const toy_node *node)
{
    uint32_t address = begin(c, NULL, SLK_OP_VAR, POINTER_TO + node->var->width);
    literal(c, (uint64_t)(node->var - c->shader->vars));
    bool is_load = node->op == TOY_LOAD;
    uint32_t value = begin(c, node, is_load ? SLK_OP_LOAD : SLK_OP_STORE, is_load ? node->width : VOID);
    arg(c, address);
    if (!is_load) {
        arg(c, value_of(c, node->src[0]));
        if (node->mask != (1u << node->width) - 1)
            literal(c, node->mask);
    }
    return value;
}

static uint32_t gather(converter *c, const toy_node *node)
{
    uint32_t parts[4] = {0};
    for (uint32_t i = 0; i < node->width; i++) {
        parts[i] = value_of(c, node->src[i]);
        if (node->src[i]->width > 1) {
            uint32_t vector = parts[i];
            parts[i] = begin(c, NULL, SLK_OP_EXTRACT, FLOAT);
            arg(c, vector);
            literal(c, node->lane[i]);
        }
    }
    if (node->width == 1)
        return parts[0];
    uint32_t value = begin(c, NULL, SLK_OP_CONSTRUCT, node->width);
    for (uint32_t i = 0; i < node->width; i++)
        arg(c, parts[i]);
    return value;
}

static uint32_t end_block(converter *c, const toy_node *node)
{
    uint32_t value = with_sources(c, node, node->op == TOY_IF ? SLK_OP_BRANCH : SLK_OP_JUMP, VOID);
    uint32_t next = c->desc.block_count++;
    literal(c, next);
    if (node->op == TOY_IF)
        c->open_ifs[c->depth++] = literal(c, 0);
    else
        *c->open_ifs[--c->depth] = next;
    return value;
}

static uint32_t convert_node(converter *c, const toy_node *node)
{
    switch (node->op) {
    case TOY_IMM: return constant(c, node);
    case TOY_LOAD:
    case TOY_STORE: return load_or_store(c, node);
    case TOY_GATHER: return gather(c, node);
    case TOY_ADD: return with_sources(c, node, SLK_OP_FADD, node->width);
    case TOY_SUB: return with_sources(c, node, SLK_OP_FSUB, node->width);
    case TOY_MUL: return with_sources(c, node, SLK_OP_FMUL, node->width);
    case TOY_NEG: return with_sources(c, node, SLK_OP_FNEG, node->width);
    case TOY_LESS: return with_sources(c, node, SLK_OP_FLT, BOOL);
    case TOY_IF:
    case TOY_END_IF: return end_block(c, node);
    case TOY_WAVE: return foreign(c, node, node->width, SLK_EFFECT_CONTINUOUS | SLK_EFFECT_UNIT_RANGE);
    case TOY_SCATTER: return foreign(c, node, VOID, SLK_EFFECT_WRITES_MEMORY);
    case TOY_GAUGE: return foreign(c, node, FLOAT, SLK_EFFECT_READS_MEMORY);
    }
    FAIL("unknown operation %d", node->op);
}

static slk_variable convert_var(const toy_var *var)
{
    static const uint32_t modes[] = {
        [TOY_IN] = SLK_MODE_IN,           [TOY_OUT] = SLK_MODE_OUT,      [TOY_POSITION] = SLK_MODE_OUT,
        [TOY_UNIFORM] = SLK_MODE_UNIFORM, [TOY_TEMP] = SLK_MODE_PRIVATE,
    };
    slk_variable variable = {.origin = (uintptr_t)var, .type = var->width, .mode = modes[var->storage]};
    if (var->storage == TOY_POSITION)
        variable.io = (slk_qualifiers){.location_kind = SLK_LOCATION_BUILTIN, .location = SLK_BUILTIN_POSITION};
    else if (var->storage != TOY_TEMP)
        variable.io = (slk_qualifiers){.location_kind = SLK_LOCATION_GENERIC,
                                       .location = var->slot,
                                       .component = (uint8_t)var->component,
                                       .interpolation = var->flat ? SLK_INTERPOLATION_FLAT : 0};
    return variable;
}

static void add_types(slk_type *types)
{
    types[FLOAT] = (slk_type){.kind = SLK_TYPE_SCALAR, .scalar = SLK_SCALAR_FLOAT, .bits = 32};
    types[BOOL] = (slk_type){.kind = SLK_TYPE_SCALAR, .scalar = SLK_SCALAR_BOOL, .bits = 1};
    for (uint32_t width = 1; width <= 4; width++) {
        if (width > 1)
            types[width] = (slk_type){.kind = SLK_TYPE_VECTOR, .element = FLOAT, .count = width};
        types[POINTER_TO + width] = (slk_type){.kind = SLK_TYPE_POINTER, .element = width};
    }
}

slk_shader *toy_convert(const toy_shader *shader)
{
    converter *c = calloc(1, sizeof *c);
    CHECK(c);
    c->shader = shader;
    c->desc = (slk_shader_desc){
        .size = sizeof c->desc,
        .stage = shader->stage,
        .types = c->types,
        .variables = c->variables,
        .functions = &(slk_function){.name = "main", .result = VOID},
        .blocks = c->blocks,
        .insts = c->insts,
        .args = c->args,
        .literals = c->literals,
        .type_count = TYPE_COUNT,
        .variable_count = shader->var_count,
        .function_count = 1,
        .block_count = 1,
    };
    add_types(c->types);
    for (uint32_t i = 0; i < shader->var_count; i++)
        c->variables[i] = convert_var(&shader->vars[i]);
    for (uint32_t pc = 0; pc < shader->length; pc++)
        c->values[shader->code[pc] - shader->nodes] = convert_node(c, shader->code[pc]);
    begin(c, NULL, SLK_OP_RETURN, VOID);

    slk_shader *converted;
    CHECK_OK(slk_shader_import(&c->desc, &converted, &error));
    free(c);
    return converted;
}
