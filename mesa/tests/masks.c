/* SPDX-License-Identifier: MIT */

/* After linking, the slot masks of varyings in shader_info are those that Mesa would gather. */

#include "pipelines.h"

/* With variables, some masks may have more: those of invocations cover whole variables, and Mesa's leave
 * out computed indices into compact arrays. */
static void compare_masks(const pipeline *p, nir_shader *nir, bool has_variables)
{
    nir_shader *gathered = nir_shader_clone(nir, nir);
    nir_shader_gather_info(gathered, nir_shader_get_entrypoint(gathered));
#define COMPARE(mask, may_have_more)                                                                               \
    if ((may_have_more) ? gathered->info.mask & ~nir->info.mask : gathered->info.mask != nir->info.mask)           \
    fail(p, "%s shader: " #mask " is %#" PRIx64 ", not %#" PRIx64, _mesa_shader_stage_to_string(nir->info.stage),  \
         (uint64_t)nir->info.mask, (uint64_t)gathered->info.mask)
#define SAME(mask) COMPARE(mask, false)
#define COMPARE_ALL(mask, may_have_more) COMPARE(mask, may_have_more); SAME(patch_##mask); SAME(mask##_16bit)
    if (nir->info.stage != MESA_SHADER_VERTEX) {
        COMPARE_ALL(inputs_read, false);
        COMPARE_ALL(inputs_read_indirectly, has_variables);
    }
    if (nir->info.stage != MESA_SHADER_FRAGMENT) {
        COMPARE_ALL(outputs_written, false);
        COMPARE_ALL(outputs_read, false);
        COMPARE_ALL(outputs_accessed_indirectly, has_variables);
    }
    SAME(per_primitive_inputs);
    SAME(per_primitive_outputs);
    SAME(per_view_outputs);
    if (nir->info.stage == MESA_SHADER_TESS_CTRL) {
        COMPARE(tess.tcs_same_invocation_inputs_read, has_variables);
        COMPARE(tess.tcs_cross_invocation_inputs_read, has_variables);
        COMPARE(tess.tcs_cross_invocation_outputs_read, has_variables);
    }
    if (nir->info.stage == MESA_SHADER_MESH) {
        COMPARE(mesh.ms_cross_invocation_output_access, has_variables);
    }
}

static void link_and_compare(const pipeline *from, bool has_variables)
{
    pipeline p = copy_pipeline(from);
    slk_link_options options = {.size = sizeof(options), .flags = SLK_LINK_MOVE_CODE};
    slk_nir_link_pipeline(p.shaders, p.count, &options, NULL);
    if (slk_nir_error())
        fail(&p, "%s", slk_nir_error());
    for (unsigned i = 0; i < p.count; i++)
        compare_masks(&p, p.shaders[i], has_variables);
}

static void check(const pipeline *read)
{
    for (form form = VARIABLES; form < FORM_COUNT; form++) {
        pipeline p = prepare(read, form);
        if (p.count > 1)
            link_and_compare(&p, form == VARIABLES);
    }
}

int main(int argc, char **argv)
{
    return for_each_pipeline(argc, argv, check);
}
