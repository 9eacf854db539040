/* slk_shader_export_edits tells a host all that a full export would, and little else. */

#include "fixtures.h"

static bool is_kept(const slk_inst *inst)
{
    return inst->origin && !(inst->flags & (SLK_INST_COPIED | SLK_EDIT_REMOVED));
}

static const slk_inst *with_origin(const slk_shader_desc *desc, uint64_t origin)
{
    for (uint32_t i = 0; i < desc->inst_count; i++) {
        if (desc->insts[i].origin == origin && !(desc->insts[i].flags & SLK_INST_COPIED))
            return &desc->insts[i];
    }
    return NULL;
}

/* A hash of what an instruction reads, down to the instructions that the host has. */
static uint64_t operands(const slk_shader_desc *desc, const slk_inst *inst, unsigned depth)
{
    uint64_t hash = inst->op;
    for (uint32_t i = 0; i < inst->arg_count && depth < 8; i++) {
        const slk_inst *arg = &desc->insts[desc->args[inst->first_arg + i]];
        hash = 31 * hash + (is_kept(arg) ? arg->origin : operands(desc, arg, depth + 1));
    }
    for (uint32_t i = 0; i < inst->literal_count && inst->op != SLK_OP_VAR; i++)
        hash = 31 * hash + desc->literals[inst->first_literal + i];
    return hash;
}

/* The origin of the last kept instruction ahead of a block's nth new store. */
static uint64_t place_of_store(const slk_shader_desc *desc, uint32_t block, unsigned nth)
{
    uint64_t last = 0;
    for (uint32_t i = 0; i < desc->blocks[block].inst_count; i++) {
        const slk_inst *inst = &desc->insts[desc->blocks[block].first_inst + i];
        if (is_kept(inst))
            last = inst->origin;
        else if (inst->op == SLK_OP_STORE && !nth--)
            return last;
    }
    return UINT64_MAX;
}

static unsigned rewired, removed, omitted, new_stores;

static void compare(const slk_shader_desc *imported, const slk_shader_desc *edits, const slk_shader_desc *full)
{
    for (const slk_inst *old = imported->insts; old < imported->insts + imported->inst_count; old++) {
        if (!old->origin || old->block == SLK_FLOATING)
            continue;
        const slk_inst *now = with_origin(full, old->origin), *edit = with_origin(edits, old->origin);
        CHECK_EQ(edit && (edit->flags & SLK_EDIT_REMOVED), !now);
        if (!now) {
            removed++;
        } else if (edit && !(edit->flags & SLK_EDIT_UNCHANGED)) {
            CHECK(operands(edits, edit, 0) == operands(full, now, 0));
            rewired++;
        } else {
            CHECK(operands(imported, old, 0) == operands(full, now, 0));
            omitted += !edit;
        }
    }
    for (uint32_t block = 0; block < full->block_count; block++) {
        for (unsigned nth = 0; place_of_store(full, block, nth) != UINT64_MAX; nth++, new_stores++)
            CHECK(place_of_store(edits, block, nth) == place_of_store(full, block, nth));
    }
}

/* As in NIR, the host has no instruction for an extract. */
static slk_shader_desc *describe_example(const char *name, const char *stage)
{
    slk_shader *shader = example_shader(name, stage);
    slk_shader_desc *desc = export_shader(shader);
    slk_shader_destroy(shader);
    slk_inst *insts = (slk_inst *)desc->insts;
    for (uint32_t i = 0; i < desc->inst_count; i++)
        insts[i].origin = insts[i].op == SLK_OP_EXTRACT ? 0 : (uint64_t)(desc->stage + 1) << 32 | i;
    return desc;
}

static void edits_agree_with_a_full_export(const char *name)
{
    slk_shader_desc *imported[] = {describe_example(name, "vert"), describe_example(name, "frag")};
    slk_shader *shaders[2];
    for (unsigned i = 0; i < 2; i++)
        CHECK_OK(slk_shader_import(imported[i], &shaders[i], &error));
    slk_link_options options = {.size = sizeof options, .flags = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES};
    CHECK_OK(slk_link_pipeline(shaders, 2, &options, NULL, &error));
    for (unsigned i = 0; i < 2; i++) {
        slk_shader_desc *edits, *full = export_shader(shaders[i]);
        CHECK_OK(slk_shader_export_edits(shaders[i], imported[i], &edits, &error));
        compare(imported[i], edits, full);
        CHECK_EQ(edits->variable_count, full->variable_count);
        slk_shader_desc_destroy(edits);
        slk_shader_desc_destroy(full);
        slk_shader_desc_destroy(imported[i]);
    }
    destroy_shaders(shaders, 2);
}

static void an_untouched_shader_has_no_edits(void)
{
    static sample s;
    describe_sample(&s, SLK_STAGE_VERTEX);
    slk_shader *shader = sample_shader(SLK_STAGE_VERTEX);
    slk_shader_desc *edits;
    CHECK_OK(slk_shader_export_edits(shader, &s.desc, &edits, &error));
    CHECK_EQ(edits->inst_count, 0);
    slk_shader_desc_destroy(edits);

    CHECK_REFUSED(slk_shader_export_edits(shader, NULL, &edits, &error), "imported is null");
    CHECK_REFUSED(slk_shader_export_edits(shader, &s.desc, NULL, &error), "edits is null");
    s.desc.inst_count++;
    CHECK_REFUSED(slk_shader_export_edits(shader, &s.desc, &edits, &error), "another's description");
    slk_shader_destroy(shader);
}

int main(void)
{
    an_untouched_shader_has_no_edits();
    const char *names[] = {"16bit", "64bit", "aggregates", "basic", "dependent", "feedback", "hoisting", "uniforms"};
    for (unsigned i = 0; i < COUNT(names); i++)
        edits_agree_with_a_full_export(names[i]);
    CHECK(rewired && removed && new_stores && omitted > rewired);
    return 0;
}
