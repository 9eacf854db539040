/* SPDX-License-Identifier: MIT */

/* What slk_nir_link says of each stage is true: an unchanged one prints the same, and the clean-up loop
 * finds nothing to remove from one that was only relocated. */

#include "linkers.h"

static unsigned stages[SLK_NIR_NEW_CODE + 1];

/* Back ends merge constants and regroup vectors for nothing, so those do not count. */
static unsigned count_work(nir_shader *nir)
{
    unsigned count = 0;
    nir_foreach_block(block, nir_shader_get_entrypoint(nir)) {
        count++;
        nir_foreach_instr(instr, block) {
            bool regroups = instr->type == nir_instr_type_alu && nir_op_is_vec_or_mov(nir_instr_as_alu(instr)->op);
            count += !regroups && instr->type != nir_instr_type_load_const && instr->type != nir_instr_type_undef;
        }
    }
    return count;
}

static void check_form(const pipeline *read, form form, uint32_t flags)
{
    pipeline before = prepare(read, form);
    if (before.count == 0)
        return;
    for (unsigned i = 0; i < before.count; i++)
        optimize(before.shaders[i]);
    pipeline p = copy_pipeline(&before);
    slk_nir_change changes[SLKN_MAX_STAGES];
    slk_nir_link(p.shaders, p.count, &(slk_link_options){.size = sizeof(slk_link_options), .flags = flags}, changes, NULL);
    stagelink_linker.inspect(&p, "link");
    for (unsigned i = 0; i < p.count; i++) {
        const char *linked = printed(p.shaders[i]);
        const char *original = printed(nir_shader_clone(p.shaders[i], before.shaders[i]));
        unsigned work = count_work(p.shaders[i]);
        optimize(p.shaders[i]);
        stages[changes[i]]++;
        if (changes[i] == SLK_NIR_UNCHANGED && strcmp(linked, original) != 0)
            fail(&p, "%s: this is said to be unchanged:\n%sbut became\n%s", form_names[form], original, linked);
        if (changes[i] == SLK_NIR_RELOCATED && count_work(p.shaders[i]) < work)
            fail(&p, "%s: this is said to be tidy:\n%sbut cleans up to\n%s", form_names[form], linked, printed(p.shaders[i]));
    }
}

static void check(const pipeline *read)
{
    for (form form = VARIABLES; form < FORM_COUNT; form++) {
        check_form(read, form, 0);
        check_form(read, form, SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES);
    }
}

int main(int argc, char **argv)
{
    int status = for_each_pipeline(argc, argv, check);
    printf("%u stages unchanged, %u relocated, %u with new code\n", stages[SLK_NIR_UNCHANGED], stages[SLK_NIR_RELOCATED],
           stages[SLK_NIR_NEW_CODE]);
    return status || !stages[SLK_NIR_RELOCATED] || !stages[SLK_NIR_NEW_CODE];
}
