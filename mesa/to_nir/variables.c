/* SPDX-License-Identifier: MIT */

/* Applying a result to the variables. */

#include "applier.h"

/* `member`, if given, is the one that holds the type, and so lays out its matrices. */
static const glsl_type *glsl_type_of(const slkn_applier *a, const slk_type *type, const slk_member *member)
{
    if (type->tag)
        return SLKN_OBJECT(const glsl_type, type->tag);
    if (type->kind == SLK_TYPE_ARRAY)
        return glsl_array_type(glsl_type_of(a, slkn_part_type(a, type, 0), member), type->count, type->stride);
    if (type->kind == SLK_TYPE_MATRIX) {
        const glsl_type *column = glsl_type_of(a, slkn_part_type(a, type, 0), NULL);
        const glsl_type *matrix = glsl_matrix_type(glsl_get_base_type(column), glsl_get_length(column), type->count);
        bool has_layout = member && member->matrix_stride;
        return has_layout ? glsl_explicit_matrix_type(matrix, member->matrix_stride, member->row_major) : matrix;
    }
    if (!slkn_is_aggregate(type))
        return glsl_vector_type(nir_get_glsl_base_type_for_nir_type(slkn_alu_type(a, type)), slkn_components(type));

    glsl_struct_field *fields = rzalloc_array(a->memory, glsl_struct_field, type->count);
    for (unsigned i = 0; i < type->count; i++) {
        member = &a->desc->members[type->first_member + i];
        fields[i].type = glsl_type_of(a, slkn_part_type(a, type, i), member);
        fields[i].name = member->name;
        fields[i].offset = member->has & SLK_HAS_OFFSET ? (int)member->offset : -1;
        fields[i].location = fields[i].component = -1;
    }
    if (type->kind == SLK_TYPE_BLOCK)
        return glsl_interface_type(fields, type->count, GLSL_INTERFACE_PACKING_STD140, false, type->name);
    return glsl_struct_type(fields, type->count, type->name, false);
}

static nir_variable_mode nir_mode(uint32_t mode)
{
    switch (mode) {
    case SLK_MODE_IN: return nir_var_shader_in;
    case SLK_MODE_OUT: return nir_var_shader_out;
    case SLK_MODE_UNIFORM_BUFFER: return nir_var_mem_ubo;
    case SLK_MODE_PUSH_CONSTANT: return nir_var_mem_push_const;
    default: return nir_var_shader_temp;
    }
}

static bool is_io(const slk_variable *variable)
{
    return variable->mode == SLK_MODE_IN || variable->mode == SLK_MODE_OUT;
}

static nir_variable *create(slkn_applier *a, const slk_variable *variable)
{
    nir_shader *nir = a->b.shader;
    a->changes_variables = true;
    if (variable->origin) {
        nir_variable *copy = nir_variable_clone(SLKN_OBJECT(nir_variable, variable->origin), nir);
        nir_shader_add_variable(nir, copy);
        return copy;
    }

    const glsl_type *type = glsl_type_of(a, &a->desc->types[variable->type], NULL);
    a->adds_temporaries |= nir_mode(variable->mode) == nir_var_shader_temp;
    if (variable->mode == SLK_MODE_LOCAL) {
        nir_function_impl *impl = SLKN_OBJECT(nir_function_impl, a->desc->functions[variable->function].origin);
        return nir_local_variable_create(impl, type, variable->name);
    }
    nir_variable *var = nir_variable_create(nir, nir_mode(variable->mode), type, variable->name);
    var->data.driver_location = variable->driver_location;
    if (is_io(variable)) {
        slkn_set_qualifiers(nir->info.stage, &var->data, &variable->io);
    } else if (variable->mode != SLK_MODE_PRIVATE) {
        /* A block that has gained a member which only another stage declared. */
        var->interface_type = type;
        var->data.descriptor_set = variable->set;
        var->data.binding = variable->binding;
        var->data.explicit_binding = (variable->has & SLK_HAS_BINDING) != 0;
    }
    return var;
}

static void update(slkn_applier *a, nir_variable *var, const slk_variable *before, const slk_variable *after)
{
    if (before->has & ~after->has & SLK_HAS_INITIALIZER) {
        var->constant_initializer = NULL;
        a->changes_variables = true;
    }
    if (before->mode != after->mode) {
        var->data = (nir_variable_data){.mode = nir_var_shader_temp, .precision = var->data.precision};
        var->num_members = 0;
        var->members = NULL;
        a->changes_variables = a->adds_temporaries = true;
        return;
    }
    if (is_io(after) && memcmp(&before->io, &after->io, sizeof(after->io)) != 0) {
        slkn_set_qualifiers(a->b.shader->info.stage, &var->data, &after->io);
        a->changes_variables = true;
    }
    if ((after->has & SLK_HAS_DRIVER_LOCATION) && after->driver_location != before->driver_location) {
        var->data.driver_location = after->driver_location;
        a->changes_variables = true;
    }
}

static bool is_new(const slk_variable *variable)
{
    return !variable->origin || (variable->io.flags & SLK_VAR_COPIED);
}

void slkn_apply_variables(slkn_applier *a)
{
    const slk_shader_desc *before = &a->before->desc;
    bool *came_back = rzalloc_array(a->memory, bool, before->variable_count);
    for (uint32_t i = 0; i < a->desc->variable_count; i++) {
        const slk_variable *variable = &a->desc->variables[i];
        a->variables[i] = is_new(variable) ? create(a, variable) : SLKN_OBJECT(nir_variable, variable->origin);
        if (!is_new(variable)) {
            int index = slkn_index_of(a->before->indices, a->variables[i]);
            update(a, a->variables[i], &before->variables[index], variable);
            came_back[index] = true;
        }
    }
    for (uint32_t i = 0; i < before->variable_count; i++) {
        if (!came_back[i]) {
            exec_node_remove(&SLKN_OBJECT(nir_variable, before->variables[i].origin)->node);
            a->changes_variables = true;
        }
    }
}

void slkn_store_initializers(slkn_applier *a, uint32_t function)
{
    for (uint32_t i = 0; i < a->desc->variable_count; i++) {
        const slk_variable *variable = &a->desc->variables[i];
        uint32_t owner = variable->has & SLK_HAS_FUNCTION ? variable->function : a->desc->entry;
        if (owner == function && (variable->has & SLK_HAS_INITIALIZER) && !a->variables[i]->constant_initializer) {
            slkn_value value = slkn_value_at(a, variable->initializer);
            slkn_store(a, nir_build_deref_var(&a->b, a->variables[i]), value, ~0u, 0);
        }
    }
}
