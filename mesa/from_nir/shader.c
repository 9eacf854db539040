/* SPDX-License-Identifier: MIT */

/* A shader's functions and control flow, and the arrays that all parts of the converter fill. */

#include "converter.h"

#define COUNT(array, type) ((uint32_t)util_dynarray_num_elements(&(array), type))

void slkn_fail(slkn_converter *c, const char *format, ...)
{
    if (c->error)
        return;
    va_list args;
    va_start(args, format);
    const char *cause = ralloc_vasprintf(c->memory, format, args);
    va_end(args);
    c->error = ralloc_asprintf(c->memory, "%s shader: %s", _mesa_shader_stage_to_string(c->nir->info.stage), cause);
}

void slkn_set_index(slkn_converter *c, const void *object, uint32_t index)
{
    _mesa_hash_table_insert(c->indices, object, (void *)(uintptr_t)index);
}

uint32_t slkn_emit(slkn_converter *c, uint32_t op, uint32_t type, uint64_t origin, slkn_args args,
                   slkn_literals literals)
{
    slk_inst inst = {
        .origin = origin,
        .op = op,
        .type = type,
        .block = c->block,
        .first_arg = COUNT(c->args, uint32_t),
        .arg_count = args.count,
        .first_literal = COUNT(c->literals, uint64_t),
        .literal_count = literals.count,
    };
    for (uint32_t i = 0; i < args.count; i++)
        SLKN_APPEND(&c->args, uint32_t, args.items[i]);
    for (uint32_t i = 0; i < literals.count; i++)
        SLKN_APPEND(&c->literals, uint64_t, literals.items[i]);
    SLKN_APPEND(&c->insts, slk_inst, inst);
    return COUNT(c->insts, slk_inst) - 1;
}

uint32_t slkn_emit_floating(slkn_converter *c, uint32_t op, uint32_t type, uint64_t origin, slkn_args args,
                            slkn_literals literals)
{
    uint32_t value = slkn_emit(c, op, type, origin, args, literals);
    slkn_inst(c, value)->block = SLK_FLOATING;
    return value;
}

uint32_t slkn_emit_kept(slkn_converter *c, uint32_t type, uint64_t origin, slkn_args args)
{
    return slkn_emit(c, SLK_OP_FOREIGN, type, origin, args,
                     SLKN_LITERALS(origin, SLK_EFFECT_KNOWN | SLK_EFFECT_SIDE_EFFECT));
}

static void end_block(slkn_converter *c, nir_function_impl *impl, nir_block *block, uint32_t first_block)
{
    nir_block **next = block->successors;
    nir_if *branch = nir_block_get_following_if(block);
    if (nir_block_ends_in_jump(block)) {
        branch = NULL;
        if (nir_instr_as_jump(nir_block_last_instr(block))->type == nir_jump_halt) {
            slkn_emit(c, SLK_OP_HALT, SLKN_VOID, SLKN_SYNTHETIC, SLKN_NO_ARGS, SLKN_NO_LITERALS);
            return;
        }
    }
    if (branch) {
        slkn_emit(c, SLK_OP_BRANCH, SLKN_VOID, SLKN_ORIGIN(branch), SLKN_ARGS(c->values[branch->condition.ssa->index]),
                  SLKN_LITERALS(first_block + next[0]->index, first_block + next[1]->index));
    } else if (next[0] == impl->end_block) {
        slkn_emit(c, SLK_OP_RETURN, SLKN_VOID, SLKN_SYNTHETIC, SLKN_NO_ARGS, SLKN_NO_LITERALS);
    } else {
        slkn_emit(c, SLK_OP_JUMP, SLKN_VOID, SLKN_SYNTHETIC, SLKN_NO_ARGS, SLKN_LITERALS(first_block + next[0]->index));
    }
}

/* Its operands may come later, so they are appended once the function is done. */
static void finish_phi(slkn_converter *c, nir_phi_instr *phi, uint32_t first_block)
{
    slk_inst *inst = slkn_inst(c, c->values[phi->def.index]);
    inst->first_arg = COUNT(c->args, uint32_t);
    inst->first_literal = COUNT(c->literals, uint64_t);
    nir_foreach_phi_src(src, phi) {
        SLKN_APPEND(&c->args, uint32_t, c->values[src->src.ssa->index]);
        SLKN_APPEND(&c->literals, uint64_t, first_block + src->pred->index);
        inst->literal_count = ++inst->arg_count;
    }
}

static void convert_function(slkn_converter *c, nir_function_impl *impl)
{
    uint32_t function = slkn_index_of(c->indices, impl->function), first_block = COUNT(c->blocks, slk_block);
    c->values = rzalloc_array(c->memory, uint32_t, impl->ssa_alloc);
    c->extracts = rzalloc_array_size(c->memory, sizeof(*c->extracts), impl->ssa_alloc);
    nir_metadata_require(impl, nir_metadata_block_index);
    nir_foreach_function_temp_variable(var, impl)
        slkn_variable(c, var, function);

    nir_foreach_block(block, impl) {
        c->block = first_block + block->index;
        SLKN_APPEND(&c->blocks, slk_block, ((slk_block){.origin = SLKN_ORIGIN(block), .function = function}));
        /* NIR's call stays whatever stagelink finds, so its callee must too. */
        if (block->index == 0 && !impl->function->is_entrypoint)
            slkn_emit_kept(c, SLKN_VOID, SLKN_SYNTHETIC, SLKN_NO_ARGS);
        if (block->index == 0 && impl->function->is_entrypoint && c->hide_position_code) {
            slkn_convert_without_position(c, impl);
        } else {
            nir_foreach_instr(instr, block)
                slkn_convert_instr(c, instr);
        }
        end_block(c, impl, block, first_block);
    }
    nir_foreach_block(block, impl) {
        nir_foreach_phi(phi, block)
            finish_phi(c, phi, first_block);
    }
}

static void declare_functions(slkn_converter *c)
{
    unsigned entry_points = 0;
    nir_foreach_function_with_impl(function, impl, c->nir) {
        if (!impl->structured)
            slkn_fail(c, "function \"%s\" has unstructured control flow", function->name);
        if (function->is_preamble || (function->is_exported && !function->is_entrypoint))
            slkn_fail(c, "function \"%s\" runs without being called", function->name);
        if (function->is_entrypoint) {
            c->desc.entry = COUNT(c->functions, slk_function);
            entry_points++;
        }
        slkn_set_index(c, function, COUNT(c->functions, slk_function));
        slk_function declared = {.origin = SLKN_ORIGIN(impl), .name = function->name};
        SLKN_APPEND(&c->functions, slk_function, declared);
    }
    if (entry_points != 1)
        slkn_fail(c, "it has %u entry points, and must have one", entry_points);
}

#define PUBLISH(array, count, type) (c->desc.array = c->array.data, c->desc.count = COUNT(c->array, type))

bool slkn_convert(slkn_converter *c)
{
    /* With room for a typical shader, since growing costs as much as converting. */
#define START(array, type, count) \
    (util_dynarray_init(&c->array, c->memory), (void)!util_dynarray_ensure_cap(&c->array, count * sizeof(type)))
    START(types, slk_type, 32);
    START(members, slk_member, 8);
    START(variables, slk_variable, 8);
    START(functions, slk_function, 1);
    START(blocks, slk_block, 8);
    START(insts, slk_inst, 256);
    START(args, uint32_t, 512);
    START(literals, uint64_t, 256);
    START(ios, slk_io, 16);
    START(pointers, uint32_t, 32);
    START(sources, nir_src *, 8);
#undef START
    c->indices = _mesa_pointer_hash_table_create(c->memory);
    c->desc = (slk_shader_desc){.size = sizeof(slk_shader_desc), .stage = slkn_stage(c->nir->info.stage)};
    c->desc.info = slkn_info(c->nir);

    if (slkn_stage(c->nir->info.stage) < 0)
        slkn_fail(c, "it is neither a graphics nor a compute shader");
    declare_functions(c);
    if (c->error)
        return false;

    slkn_add_void(c);
    nir_foreach_variable_in_shader(var, c->nir) {
        if (!c->hide_unused_io || !(var->data.mode & SLKN_IO_MODES))
            slkn_variable(c, var, 0);
    }
    nir_foreach_function_impl(impl, c->nir)
        convert_function(c, impl);

    PUBLISH(types, type_count, slk_type);
    PUBLISH(members, member_count, slk_member);
    PUBLISH(variables, variable_count, slk_variable);
    PUBLISH(functions, function_count, slk_function);
    PUBLISH(blocks, block_count, slk_block);
    PUBLISH(insts, inst_count, slk_inst);
    PUBLISH(args, arg_count, uint32_t);
    PUBLISH(literals, literal_count, uint64_t);
    PUBLISH(ios, io_count, slk_io);
    return !c->error;
}
