/* SPDX-License-Identifier: MIT */

/* Applying a result to the code: what is listed is rewired, built or removed.
 * Nothing else is touched, so a result that changes nothing leaves the very same NIR. */

#include "applier.h"

/* Whether the instruction is one that NIR still has where it was. */
static bool is_kept(const slk_inst *inst)
{
    return slkn_is_object(inst->origin) && inst->block != SLK_FLOATING && !(inst->flags & SLK_INST_COPIED);
}

/* NIR's control flow stays as it is, and a synthetic instruction stands for nothing in NIR. */
static bool needs_no_instr(const slk_inst *inst)
{
    switch (inst->op) {
    case SLK_OP_JUMP: case SLK_OP_BRANCH: case SLK_OP_RETURN: case SLK_OP_HALT: case SLK_OP_UNREACHABLE:
        return true;
    default:
        return inst->origin & SLKN_SYNTHETIC;
    }
}

const char *slkn_check_result(void *memory, const slk_shader_desc *after)
{
    for (uint32_t i = 0; i < after->inst_count; i++) {
        const slk_inst *inst = &after->insts[i];
        bool is_new = !is_kept(inst) && !needs_no_instr(inst) && !(inst->flags & SLK_EDIT_REMOVED);
        if (is_new && !slkn_can_build(after, inst))
            return ralloc_asprintf(memory, "NIR has no form for a new instruction with slk_op %u", inst->op);
    }
    return NULL;
}

/* Whether a value is a constant or address that `def` already gives. In stagelink these are in no
 * block, so a new use may be where the NIR instruction does not dominate. Only an existing use keeps it. */
static bool already_gives(const slkn_applier *a, uint32_t index, const nir_def *def)
{
    const slk_inst *inst = &a->desc->insts[index];
    return inst->block == SLK_FLOATING && inst->origin == SLKN_ORIGIN(slkn_instr_of(def));
}

static void set_source(slkn_applier *a, nir_src *src, nir_def *def)
{
    nir_src_rewrite(src, def);
    a->changed = true;
    /* Whatever now reads a constant may fold. */
    a->has_new_code |= nir_src_is_const(*src) || nir_src_is_undef(*src);
}

static void rewire(slkn_applier *a, nir_src *src, uint32_t index)
{
    /* A stored value's change of type is none in NIR. */
    const slk_inst *inst = &a->desc->insts[index];
    if (inst->op == SLK_OP_BITCAST && !inst->origin)
        index = a->desc->args[inst->first_arg];
    if (already_gives(a, index, src->ssa))
        return;
    nir_def *def = slkn_def_of(a, slkn_value_at(a, index));
    if (def != src->ssa)
        set_source(a, src, def);
}

/* An operand of an ALU instruction, without building again a constant that it already reads. */
static slkn_value alu_operand(slkn_applier *a, const nir_alu_src *src, uint32_t index)
{
    const slk_inst *inst = &a->desc->insts[index];
    if (already_gives(a, index, src->src.ssa))
        return slkn_whole(src->src.ssa);
    if (!slkn_is_swizzle(a, inst) || !already_gives(a, a->desc->args[inst->first_arg], src->src.ssa))
        return slkn_value_at(a, index);
    slkn_value value = slkn_whole(src->src.ssa);
    for (unsigned i = 0; i < inst->literal_count; i++) {
        value.swizzle[i] = MIN2(slkn_literals_of(a, inst)[i], src->src.ssa->num_components - 1u);
        value.count = i + 1;
    }
    return value;
}

static void rewire_alu(slkn_applier *a, nir_alu_instr *alu, const slk_inst *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++) {
        nir_alu_src *src = &alu->src[i];
        slkn_value value = alu_operand(a, src, a->desc->args[inst->first_arg + i]);
        if (value.def != src->src.ssa) {
            set_source(a, &src->src, value.def);
            memset(src->swizzle, 0, sizeof(src->swizzle));
        }
        for (unsigned at = 0; at < nir_ssa_alu_instr_src_components(alu, i); at++) {
            uint8_t component = value.swizzle[MIN2(at, value.count - 1u)];
            a->changed |= src->swizzle[at] != component;
            src->swizzle[at] = component;
        }
    }
}

static void update_lowered_io(slkn_applier *a, nir_intrinsic_instr *intr, const slk_inst *inst)
{
    const slk_io *io = &a->desc->ios[slkn_literals_of(a, inst)[0]];
    slk_io present = slkn_lowered_io(a->b.shader, intr);
    present.io.flags |= io->io.flags & SLKN_IMMOVABLE;
    if (memcmp(io, &present, sizeof(present)) != 0) {
        slkn_set_lowered_io(a->b.shader, intr, io);
        a->changed = true;
    }
    if (inst->op == SLK_OP_STORE_OUTPUT &&
        nir_alu_type_get_type_size(nir_intrinsic_src_type(intr)) != nir_src_bit_size(intr->src[0]))
        nir_intrinsic_set_src_type(intr, slkn_alu_type(a, slkn_arg_type(a, inst, 0)));
}

static void update(slkn_applier *a, nir_instr *instr, const slk_inst *inst)
{
    a->b.cursor = nir_before_instr(instr);
    if (instr->type == nir_instr_type_alu) {
        rewire_alu(a, nir_instr_as_alu(instr), inst);
    } else {
        slkn_sources(instr, &a->sources);
        unsigned count = util_dynarray_num_elements(&a->sources, nir_src *);
        for (unsigned i = 0; i < count; i++)
            rewire(a, *util_dynarray_element(&a->sources, nir_src *, i), a->desc->args[inst->first_arg + i]);
    }
    if (slkn_lowered_mode(inst->op))
        update_lowered_io(a, nir_instr_as_intrinsic(instr), inst);
}

/* What follows it in the list is built after it. */
static slkn_value visit_kept(slkn_applier *a, const slk_inst *inst)
{
    nir_instr *instr = SLKN_OBJECT(nir_instr, inst->origin);
    if (instr->type != nir_instr_type_phi) {
        if (!(inst->flags & SLK_EDIT_UNCHANGED))
            update(a, instr, inst);
        a->b.cursor = nir_after_instr(instr);
    }
    return slkn_whole(nir_instr_def(instr));
}

static void apply_block(slkn_applier *a, const slk_block *block)
{
    nir_block *nir_block = SLKN_OBJECT(struct nir_block, block->origin);
    a->b.cursor = nir_after_phis(nir_block);
    if (nir_block == nir_start_block(a->b.impl))
        slkn_store_initializers(a, block->function);

    for (uint32_t index = block->first_inst; index < block->first_inst + block->inst_count; index++) {
        const slk_inst *inst = &a->desc->insts[index];
        if (inst->op == SLK_OP_BRANCH) {
            a->b.cursor = nir_after_block(nir_block);
            rewire(a, &nir_block_get_following_if(nir_block)->condition, a->desc->args[inst->first_arg]);
        } else if (inst->op == SLK_OP_CALL) {
            a->b.cursor = nir_before_instr(SLKN_OBJECT(nir_instr, inst->origin & ~SLKN_SYNTHETIC));
        } else if (needs_no_instr(inst)) {
            continue;
        } else if (is_kept(inst)) {
            a->values[index] = visit_kept(a, inst);
        } else if (!slkn_is_deferred(a, inst)) {
            a->values[index] = slkn_build(a, inst);
        }
    }
}

/* A phi's operands may come later than it does, so they are set once all blocks are done. */
static void finish_phis(slkn_applier *a, const slk_block *block)
{
    uint32_t end = block->first_inst + block->inst_count;
    for (uint32_t index = block->first_inst; index < end && a->desc->insts[index].op == SLK_OP_PHI; index++) {
        const slk_inst *inst = &a->desc->insts[index];
        nir_phi_instr *phi = nir_instr_as_phi(slkn_instr_of(a->values[index].def));
        for (unsigned i = 0; i < inst->arg_count; i++) {
            nir_block *from = SLKN_OBJECT(nir_block, a->desc->blocks[slkn_literals_of(a, inst)[i]].origin);
            a->b.cursor = nir_after_block_before_jump(from);
            rewire(a, &nir_phi_get_src_from_block(phi, from)->src, a->desc->args[inst->first_arg + i]);
        }
    }
}

static void apply_function(slkn_applier *a, uint32_t function, uint32_t *next_block)
{
    nir_function_impl *impl = SLKN_OBJECT(nir_function_impl, a->desc->functions[function].origin);
    a->b = nir_builder_create(impl);
    unsigned defs = impl->ssa_alloc;
    uint32_t first_block = *next_block;
    while (*next_block < a->desc->block_count && a->desc->blocks[*next_block].function == function)
        apply_block(a, &a->desc->blocks[(*next_block)++]);
    for (uint32_t block = first_block; block < *next_block; block++)
        finish_phis(a, &a->desc->blocks[block]);
    a->changed |= impl->ssa_alloc != defs;
}

static void apply_removals(slkn_applier *a)
{
    for (uint32_t i = a->desc->inst_count; i-- && (a->desc->insts[i].flags & SLK_EDIT_REMOVED);) {
        if (slkn_is_object(a->desc->insts[i].origin)) {
            nir_instr_remove(SLKN_OBJECT(nir_instr, a->desc->insts[i].origin));
            a->changed = true;
        }
    }
}

static bool lists_input_load(const slk_shader_desc *edits)
{
    for (const slk_inst *inst = edits->insts; inst < edits->insts + edits->inst_count; inst++) {
        if (slkn_lowered_mode(inst->op) == nir_var_shader_in && !(inst->flags & (SLK_EDIT_UNCHANGED | SLK_EDIT_REMOVED)))
            return true;
    }
    return false;
}

slkn_outcome slkn_apply(void *memory, const slkn_description *before, const slk_shader_desc *after, slkn_pass pass)
{
    slkn_applier a = {
        .memory = memory,
        .before = before,
        .desc = after,
        .pass = pass,
        .b = {.shader = before->nir},
        .variables = ralloc_array(memory, nir_variable *, after->variable_count),
        .values = ralloc_array(memory, slkn_value, after->inst_count),
        .built_in = rzalloc_array(memory, nir_block *, after->inst_count),
    };
    util_dynarray_init(&a.sources, a.memory);
    slkn_record_outputs(&a);
    a.changed = slkn_apply_info(before->nir, &before->desc.info, &after->info);
    slkn_apply_variables(&a);
    a.changed |= a.changes_variables;
    uint32_t next_block = 0;
    for (uint32_t function = 0; function < after->function_count; function++)
        apply_function(&a, function, &next_block);
    apply_removals(&a);
    if (a.changed)
        slkn_apply_masks(&a);
    return (slkn_outcome){
        .changed = a.changed,
        .has_new_code = a.has_new_code || a.adds_temporaries,
        .changes_loads = lists_input_load(after),
        .changes_variables = a.changes_variables,
        .adds_temporaries = a.adds_temporaries,
    };
}
