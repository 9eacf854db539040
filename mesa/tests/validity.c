/* SPDX-License-Identifier: MIT */

/* Each pass succeeds on each form that it takes, does its job, and leaves NIR that Mesa validates. */

#include "linkers.h"

static unsigned calls;

static void inspect(const pipeline *p, const char *function)
{
    stagelink_linker.inspect(p, function);
    calls++;
}

static bool any_intrinsic(nir_shader *nir, bool (*matches)(nir_intrinsic_instr *))
{
    nir_foreach_block(block, nir_shader_get_entrypoint(nir)) {
        nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_intrinsic && matches(nir_instr_as_intrinsic(instr)))
                return true;
        }
    }
    return false;
}

static bool reaches_io_variable(nir_intrinsic_instr *intr)
{
    return slkn_op_from_intrinsic(intr->intrinsic) != SLK_OP_FOREIGN &&
           (nir_src_as_deref(intr->src[0])->modes & SLKN_IO_MODES);
}

static bool is_lowered_vector(nir_intrinsic_instr *intr)
{
    return slkn_lowered_op(intr->intrinsic) != SLK_OP_FOREIGN && intr->num_components > 1;
}

static void lower(const pipeline *variables, nir_lower_io_options options)
{
    pipeline p = copy_pipeline(variables);
    for (unsigned i = 0; i < p.count; i++) {
        nir_shader *nir = p.shaders[i];
        slk_nir_assign_io_var_locations(nir, nir_var_shader_in, &nir->num_inputs, nir->info.stage);
        inspect(&p, "assign_io_var_locations");
        slk_nir_assign_io_var_locations(nir, nir_var_shader_out, &nir->num_outputs, nir->info.stage);
        inspect(&p, "assign_io_var_locations");

        slk_nir_lower_io(nir, SLKN_IO_MODES, count_vec4s, options | nir_lower_io_use_interpolated_input_intrinsics);
        inspect(&p, "lower_io");
        if (any_intrinsic(nir, reaches_io_variable))
            fail(&p, "lower_io left an access to a variable");
        slk_nir_lower_io_to_scalar(nir, SLKN_IO_MODES, NULL, NULL);
        inspect(&p, "lower_io_to_scalar");
        if (any_intrinsic(nir, is_lowered_vector))
            fail(&p, "lower_io_to_scalar left a vector");

        nir_force_mediump_io(nir, SLKN_IO_MODES, nir_type_float | nir_type_int | nir_type_uint);
        slk_nir_lower_mediump_io(nir, SLKN_IO_MODES, ~BITFIELD64_MASK(VARYING_SLOT_VAR0), options != 0);
        inspect(&p, "lower_mediump_io");
    }
}

static void link_pairs(const pipeline *from)
{
    pipeline p = copy_pipeline(from);
    for (unsigned i = 0; i + 1 < p.count; i++) {
        nir_shader *producer = p.shaders[i], *consumer = p.shaders[i + 1];
        slk_nir_link_xfb_varyings(producer, consumer);
        inspect(&p, "link_xfb_varyings");
        slk_nir_link_varying_precision(producer, consumer);
        inspect(&p, "link_varying_precision");
        slk_nir_link_opt_varyings(producer, consumer);
        inspect(&p, "link_opt_varyings");
        slk_nir_remove_unused_varyings(producer, consumer);
        inspect(&p, "remove_unused_varyings");
        slk_nir_compact_varyings(producer, consumer, false);
        inspect(&p, "compact_varyings");
    }
}

static void link_whole(const pipeline *from, uint32_t flags)
{
    pipeline p = copy_pipeline(from);
    slk_nir_link_pipeline(p.shaders, p.count, &(slk_link_options){.size = sizeof(slk_link_options), .flags = flags},
                          NULL);
    inspect(&p, "link_pipeline");
}

static void check(const pipeline *read)
{
    for (form form = 0; form < FORM_COUNT; form++) {
        pipeline p = prepare(read, form);
        if (p.count == 0)
            continue;
        link_pairs(&p);
        link_whole(&p, SLK_LINK_NO_PROPAGATE);
        link_whole(&p, SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES);
        if (form != VARIABLES)
            continue;
        lower(&p, 0);
        lower(&p, nir_lower_io_lower_64bit_to_32);
        for (unsigned i = 0; i < p.count; i++) {
            slk_nir_lower_io_to_scalar_early(p.shaders[i], SLKN_IO_MODES);
            inspect(&p, "lower_io_to_scalar_early");
        }
    }
}

int main(int argc, char **argv)
{
    int status = for_each_pipeline(argc, argv, check);
    printf("%u calls validated\n", calls);
#ifdef NDEBUG
    printf("This Mesa has no assertions, so it validated nothing.\n");
    return status ? status : 77;
#endif
    return status;
}
