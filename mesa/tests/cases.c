/* SPDX-License-Identifier: MIT */

#include "cases.h"

static const nir_shader_compiler_options options = {.compact_arrays = true, .max_varying_expression_cost = 12};

static const char *current_case;
static void *memory;
static unsigned failures;

int run_cases(const test_case *cases, unsigned count)
{
    glsl_type_singleton_init_or_ref();
    for (unsigned i = 0; i < count; i++) {
        current_case = cases[i].name;
        memory = ralloc_context(NULL);
        cases[i].run();
        ralloc_free(memory);
    }
    glsl_type_singleton_decref();
    printf("%u cases, %u failures\n", count, failures);
    return failures > 0;
}

void expect(bool holds, const char *format, ...)
{
    if (holds)
        return;
    va_list args;
    va_start(args, format);
    printf("FAIL %s: %s\n", current_case, ralloc_vasprintf(memory, format, args));
    va_end(args);
    fflush(stdout);
    failures++;
}

void expect_valid(nir_shader *nir)
{
    expect(!slk_nir_error(), "%s", slk_nir_error());
    nir_validate_shader(nir, current_case);
}

nir_builder new_shader(slkn_mesa_stage stage)
{
    nir_builder b = nir_builder_init_simple_shader(stage, &options, "%s", current_case);
    ralloc_steal(memory, b.shader);
    return b;
}

nir_intrinsic_instr *store_output(nir_builder *b, nir_def *value, nir_io_semantics semantics, unsigned component)
{
    return nir_store_output(b, value, nir_imm_int(b, 0), .component = component, .io_semantics = semantics,
                            .src_type = nir_type_float | value->bit_size);
}

nir_def *load_input(nir_builder *b, unsigned count, unsigned location)
{
    return nir_load_input(b, count, 32, nir_imm_int(b, 0), .dest_type = nir_type_float32,
                          .io_semantics = at_slot(location));
}

nir_intrinsic_instr *find_intrinsic(nir_shader *nir, nir_intrinsic_op op, unsigned nth)
{
    nir_foreach_block(block, nir_shader_get_entrypoint(nir)) {
        nir_foreach_instr(instr, block) {
            if (instr->type == nir_instr_type_intrinsic && nir_instr_as_intrinsic(instr)->intrinsic == op && !nth--)
                return nir_instr_as_intrinsic(instr);
        }
    }
    return NULL;
}
