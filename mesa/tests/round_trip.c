/* SPDX-License-Identifier: MIT */

/* NIR to stagelink and back, with no pass, prints the same NIR. */

#include "pipelines.h"

static unsigned shaders;

static void check(const pipeline *read)
{
    for (form form = 0; form < FORM_COUNT; form++) {
        pipeline p = prepare(read, form);
        for (unsigned i = 0; i < p.count; i++) {
            const char *before = printed(p.shaders[i]);
            slkn_call call;
            slkn_begin(&call, &p.shaders[i], 1, SLKN_ALL_VARIABLES);
            call.changed = true;
            bool changed = slkn_end(&call);
            if (slk_nir_error())
                fail(&p, "%s: %s", form_names[form], slk_nir_error());
            else if (changed || strcmp(before, printed(p.shaders[i])) != 0)
                fail(&p, "%s: this\n%sbecame\n%s", form_names[form], before, printed(p.shaders[i]));
        }
    }
    shaders += read->count;
}

int main(int argc, char **argv)
{
    int status = for_each_pipeline(argc, argv, check);
    printf("%u shaders, each in %u forms\n", shaders, FORM_COUNT);
    return status;
}
