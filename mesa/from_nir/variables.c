/* SPDX-License-Identifier: MIT */

/* Variables and their initializers. */

#include "converter.h"

uint32_t slkn_constant(slkn_converter *c, uint32_t type, uint64_t origin, const nir_const_value *values,
                       unsigned bits, unsigned count)
{
    uint64_t literals[NIR_MAX_VEC_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        literals[i] = nir_const_value_as_uint(values[i], bits);
    return slkn_emit_floating(c, SLK_OP_CONST, type, origin, SLKN_NO_ARGS, (slkn_literals){literals, count});
}

static uint32_t initializer(slkn_converter *c, const nir_constant *constant, uint32_t type)
{
    slk_type whole = *slkn_type_at(c, type);
    if (whole.kind == SLK_TYPE_SCALAR)
        return slkn_constant(c, type, 0, constant->values, whole.bits, 1);
    if (whole.kind == SLK_TYPE_VECTOR)
        return slkn_constant(c, type, 0, constant->values, slkn_type_at(c, whole.element)->bits, whole.count);
    if (constant->num_elements == 0)
        return slkn_emit_floating(c, SLK_OP_CONST, type, 0, SLKN_NO_ARGS, SLKN_NO_LITERALS);

    uint32_t *parts = ralloc_array(c->memory, uint32_t, constant->num_elements);
    for (unsigned i = 0; i < constant->num_elements; i++)
        parts[i] = initializer(c, constant->elements[i], slkn_child_type(c, type, i));
    return slkn_emit_floating(c, SLK_OP_CONSTRUCT, type, 0, (slkn_args){parts, constant->num_elements},
                              SLKN_NO_LITERALS);
}

/* A sampler or image always has a binding. A buffer has one only if the source gave it. */
static bool has_binding(const nir_variable *var)
{
    bool is_buffer = var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo);
    return var->data.explicit_binding || (!is_buffer && glsl_contains_opaque(var->type));
}

uint32_t slkn_variable(slkn_converter *c, nir_variable *var, uint32_t function)
{
    int known = slkn_index_of(c->indices, var);
    if (known >= 0)
        return known;

    slk_variable variable = {
        .origin = SLKN_ORIGIN(var),
        .name = var->name,
        .type = slkn_variable_type(c, var),
        .mode = slkn_is_subroutine_uniform(var) ? SLK_MODE_FOREIGN : slkn_mode(var->data.mode),
        .has = SLK_HAS_DRIVER_LOCATION,
        .driver_location = var->data.driver_location,
        .set = var->data.descriptor_set,
        .binding = var->data.binding,
        .io = slkn_qualifiers(c->nir->info.stage, var->data.mode, &var->data),
    };
    bool is_io = var->data.mode & SLKN_IO_MODES;
    if (c->hide_unmatched_io && is_io && var->data.location < 0 && !var->num_members) {
        variable.io.location_kind = SLK_LOCATION_BUILTIN;
        variable.io.location = SLK_BUILTIN_OTHER;
    }
    if (c->keep_uniforms && var->data.mode == nir_var_uniform)
        variable.io.flags |= SLK_VAR_FOREIGN;
    /* GLSL makes a variable of each member of a nameless block, so a binding would not tell them apart. */
    if (var->interface_type && glsl_without_array(var->type) != glsl_without_array(var->interface_type))
        variable.block_name = glsl_get_type_name(glsl_without_array(var->interface_type));
    else if (has_binding(var))
        variable.has |= SLK_HAS_BINDING;

    if (variable.mode == SLK_MODE_LOCAL) {
        variable.has |= SLK_HAS_FUNCTION;
        variable.function = function;
    }
    /* A uniform's initializer is only a default. */
    if (var->constant_initializer &&
        (var->data.mode & (nir_var_shader_out | nir_var_shader_temp | nir_var_function_temp))) {
        variable.has |= SLK_HAS_INITIALIZER;
        variable.initializer = initializer(c, var->constant_initializer, variable.type);
    }
    if (var->pointer_initializer)
        slkn_fail(c, "variable \"%s\" starts as a pointer to another", var->name ? var->name : "");

    uint32_t index = util_dynarray_num_elements(&c->variables, slk_variable);
    SLKN_APPEND(&c->variables, slk_variable, variable);
    slkn_set_index(c, var, index);
    return index;
}
