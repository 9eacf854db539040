/* SPDX-License-Identifier: MIT */

/* Side by side with Mesa's own functions, stagelink's never leave more slots. Where code moves, that
 * holds only of the total: Mesa also moves arithmetic whose rounding stagelink finds would show. */

#include "linkers.h"

static void link_whole(const linker *linker, pipeline *p)
{
    slk_nir_opt_pipeline_varyings(p->shaders, p->count, UNIFORM_COMPONENTS, UNIFORM_BUFFERS);
    linker->inspect(p, "opt_pipeline_varyings");
}

static struct comparison {
    const char *name;
    form form;
    link_step *theirs, *ours;
    bool moves_code;
    unsigned pipelines, before, mesa, stagelink, behind;
} comparisons[] = {
#define ROW(name_, form_, theirs_, ...) {.name = name_, .form = form_, .theirs = theirs_, .ours = __VA_ARGS__}
    ROW("remove_unused_io_vars", VARIABLES, remove_unused_io_vars, remove_unused_io_vars),
    ROW("remove_unused_varyings", VARIABLES, remove_unused_varyings, remove_unused_varyings),
    ROW("link_opt_varyings", VARIABLES, link_opt_varyings, link_opt_varyings),
    ROW("compact_varyings", VARIABLES, compact_varyings, compact_varyings),
    ROW("all of those, on scalars", VARIABLES, link_variables, link_variables),
    ROW("the pipeline call on variables", VARIABLES, link_variables, link_whole, .moves_code = true),
    ROW("opt_varyings", LOWERED, link_lowered, link_lowered, .moves_code = true),
    ROW("the pipeline call on lowered I/O", LOWERED, link_lowered, link_whole, .moves_code = true),
#undef ROW
};

static void check(const pipeline *read)
{
    pipeline forms[] = {[VARIABLES] = prepare(read, VARIABLES), [LOWERED] = prepare(read, LOWERED)};
    for (struct comparison *c = comparisons; c < comparisons + ARRAY_SIZE(comparisons); c++) {
        const pipeline *p = &forms[c->form];
        if (p->count < 2)
            continue;
        pipeline theirs = copy_pipeline(p), ours = copy_pipeline(p);
        c->theirs(&mesa_linker, &theirs);
        c->ours(&stagelink_linker, &ours);
        if (count_slots(&ours) > count_slots(&theirs)) {
            printf("%s: %s leaves %u slots, and Mesa %u\n", p->name, c->name, count_slots(&ours), count_slots(&theirs));
            c->behind++;
        }
        for (unsigned i = 0; getenv("SLK_PRINT") && strstr(c->name, getenv("SLK_PRINT")) && i < p->count; i++) {
            printf("before %s:\n%s\nMesa:\n%s\nstagelink:\n%s\n", c->name, printed(p->shaders[i]),
                   printed(theirs.shaders[i]), printed(ours.shaders[i]));
        }
        c->pipelines++;
        c->before += count_slots(p);
        c->mesa += count_slots(&theirs);
        c->stagelink += count_slots(&ours);
    }
}

int main(int argc, char **argv)
{
    buffers_as_variables = true;
    int status = for_each_pipeline(argc, argv, check);
    printf("%-34s %9s %7s %7s %9s %7s\n", "slots after", "pipelines", "before", "Mesa", "stagelink", "behind");
    for (const struct comparison *c = comparisons; c < comparisons + ARRAY_SIZE(comparisons); c++) {
        printf("%-34s %9u %7u %7u %9u %7u\n", c->name, c->pipelines, c->before, c->mesa, c->stagelink, c->behind);
        status |= c->moves_code ? c->stagelink > c->mesa : c->behind > 0;
    }
    return status;
}
