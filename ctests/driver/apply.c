/* A linked shader back to the driver's IR, in place, by the contract in stagelink_shader.h. */

#include "driver.h"

/* What an instruction became: a node, or the address of a variable's component. */
typedef struct mapped {
    toy_node *node;
    toy_var *var;
    uint32_t lane;
} mapped;

typedef struct applier {
    toy_shader *shader;
    const slk_shader_desc *desc;
    toy_var *vars[MAX_VARS];
    mapped *values;
} applier;

static uint32_t width_of(const applier *a, uint32_t type)
{
    return a->desc->types[type].kind == SLK_TYPE_VECTOR ? a->desc->types[type].count : 1;
}

static toy_var *apply_variable(applier *a, const slk_variable *variable)
{
    toy_var *var = (toy_var *)(uintptr_t)variable->origin;
    if (!var || variable->io.flags & SLK_VAR_COPIED)
        var = toy_declare(a->shader, (toy_var){.width = width_of(a, variable->type)});
    CHECK_EQ(var->width, width_of(a, variable->type));
    switch (variable->mode) {
    case SLK_MODE_IN: var->storage = TOY_IN; break;
    case SLK_MODE_OUT:
        var->storage = variable->io.location_kind == SLK_LOCATION_BUILTIN ? TOY_POSITION : TOY_OUT;
        break;
    case SLK_MODE_UNIFORM: var->storage = TOY_UNIFORM; break;
    default: var->storage = TOY_TEMP;
    }
    var->slot = variable->io.location;
    var->component = variable->io.component;
    var->flat = variable->io.interpolation == SLK_INTERPOLATION_FLAT;
    return var;
}

static mapped operand(const applier *a, const slk_inst *inst, uint32_t index)
{
    return a->values[a->desc->args[inst->first_arg + index]];
}

static uint32_t literal(const applier *a, const slk_inst *inst, uint32_t index)
{
    return (uint32_t)a->desc->literals[inst->first_literal + index];
}

static void set_operands(const applier *a, const slk_inst *inst, toy_node *node)
{
    uint32_t first = node->op == TOY_LOAD || node->op == TOY_STORE;
    if (first) {
        node->var = operand(a, inst, 0).var;
        node->lane[0] = operand(a, inst, 0).lane;
    }
    for (uint32_t i = first; i < inst->arg_count; i++)
        node->src[i - first] = operand(a, inst, i).node;
}

static toy_node constant(const applier *a, const slk_inst *inst)
{
    toy_node node = {.op = TOY_IMM, .width = width_of(a, inst->type)};
    for (uint32_t i = 0; i < inst->literal_count; i++) {
        uint32_t bits = literal(a, inst, i);
        memcpy(&node.imm[i], &bits, sizeof bits);
        if (a->desc->types[inst->type].kind == SLK_TYPE_SCALAR && a->desc->types[inst->type].scalar != SLK_SCALAR_FLOAT)
            node.imm[i] = (float)bits; /* A condition or an index. */
    }
    return node;
}

/* Each way of moving components picks from those of all the operands, laid end to end. */
static toy_node gather(const applier *a, const slk_inst *inst)
{
    toy_node node = {.op = TOY_GATHER, .width = width_of(a, inst->type)};
    for (uint32_t i = 0; i < node.width; i++) {
        uint32_t lane = i, from = 0;
        if (inst->op == SLK_OP_EXTRACT || inst->op == SLK_OP_SHUFFLE)
            lane = literal(a, inst, i);
        else if (inst->op == SLK_OP_INSERT)
            lane = i == literal(a, inst, 0) ? 0 : 1 + i;
        while (from < inst->arg_count && lane >= operand(a, inst, from).node->width)
            lane -= operand(a, inst, from++).node->width;
        bool is_defined = from < inst->arg_count;
        node.src[i] = operand(a, inst, is_defined ? from : 0).node;
        node.lane[i] = is_defined ? lane : 0;
    }
    return node;
}

static toy_node create(applier *a, const slk_inst *inst)
{
    toy_node node = {.width = width_of(a, inst->type)};
    switch (inst->op) {
    case SLK_OP_UNDEF:
    case SLK_OP_CONST: return constant(a, inst);
    case SLK_OP_COPY:
    case SLK_OP_BITCAST:
    case SLK_OP_CONSTRUCT:
    case SLK_OP_EXTRACT:
    case SLK_OP_INSERT:
    case SLK_OP_SHUFFLE: return gather(a, inst);
    case SLK_OP_FMA: {
        node.op = TOY_MUL;
        set_operands(a, inst, &node);
        toy_node *addend = node.src[2];
        node.src[2] = NULL;
        return (toy_node){.op = TOY_ADD, .width = node.width, .src = {toy_emit(a->shader, node), addend}};
    }
    case SLK_OP_LOAD: node.op = TOY_LOAD; break;
    case SLK_OP_STORE:
        node = (toy_node){.op = TOY_STORE, .width = operand(a, inst, 1).node->width};
        node.mask = inst->literal_count ? literal(a, inst, 0) : 0xf;
        break;
    case SLK_OP_FADD: node.op = TOY_ADD; break;
    case SLK_OP_FSUB: node.op = TOY_SUB; break;
    case SLK_OP_FMUL: node.op = TOY_MUL; break;
    case SLK_OP_FNEG: node.op = TOY_NEG; break;
    case SLK_OP_FLT: node.op = TOY_LESS; break;
    default: FAIL("the linker made the unexpected operation %u", inst->op);
    }
    set_operands(a, inst, &node);
    return node;
}

static mapped apply_inst(applier *a, const slk_inst *inst)
{
    toy_node *node = (toy_node *)(uintptr_t)inst->origin;
    if (node) {
        if (inst->flags & SLK_INST_COPIED)
            node = toy_emit(a->shader, *node);
        else
            a->shader->code[a->shader->length++] = node;
        set_operands(a, inst, node);
        return (mapped){.node = node};
    }
    if (inst->op == SLK_OP_VAR)
        return (mapped){.var = a->vars[literal(a, inst, 0)]};
    if (inst->op == SLK_OP_ACCESS)
        return (mapped){.var = operand(a, inst, 0).var, .lane = (uint32_t)operand(a, inst, 1).node->imm[0]};
    if (inst->op == SLK_OP_RETURN)
        return (mapped){.node = NULL};
    return (mapped){.node = toy_emit(a->shader, create(a, inst))};
}

void toy_apply(toy_shader *shader, const slk_shader *result)
{
    slk_shader_desc *desc;
    CHECK_OK(slk_shader_export(result, sizeof *desc, &desc, &error));
    applier a = {.shader = shader, .desc = desc, .values = calloc(desc->inst_count, sizeof(mapped))};
    CHECK(a.values);

    /* What the result does not name again is gone. */
    shader->length = 0;
    for (uint32_t i = 0; i < shader->var_count; i++)
        shader->vars[i].storage = TOY_GONE;
    for (uint32_t i = 0; i < desc->variable_count; i++)
        a.vars[i] = apply_variable(&a, &desc->variables[i]);
    for (uint32_t i = 0; i < desc->inst_count; i++)
        a.values[i] = apply_inst(&a, &desc->insts[i]);

    free(a.values);
    slk_shader_desc_destroy(desc);
}
