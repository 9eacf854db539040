/* SPDX-License-Identifier: MIT */

/* GLSL types as stagelink's. A type that its parts do not rebuild has its glsl_type as its tag. */

#include "converter.h"

static uint32_t add_type(slkn_converter *c, slk_type type)
{
    SLKN_APPEND(&c->types, slk_type, type);
    SLKN_APPEND(&c->pointers, uint32_t, 0);
    return util_dynarray_num_elements(&c->types, slk_type) - 1;
}

void slkn_add_void(slkn_converter *c)
{
    add_type(c, (slk_type){.kind = SLK_TYPE_VOID});
}

uint32_t slkn_numeric_type(slkn_converter *c, nir_alu_type kind, unsigned bits, unsigned count)
{
    nir_alu_type base = nir_alu_type_get_base_type(kind);
    uint32_t scalar = bits == 1                ? SLK_SCALAR_BOOL
                      : base == nir_type_float ? SLK_SCALAR_FLOAT
                      : base == nir_type_int   ? SLK_SCALAR_INT
                                               : SLK_SCALAR_UINT;
    uint32_t *known = &c->numeric_types[scalar][util_logbase2(bits)][count];
    if (*known)
        return *known;
    if (count == 1)
        return *known = add_type(c, (slk_type){.kind = SLK_TYPE_SCALAR, .scalar = scalar, .bits = bits});
    uint32_t element = slkn_numeric_type(c, kind, bits, 1);
    return *known = add_type(c, (slk_type){.kind = SLK_TYPE_VECTOR, .element = element, .count = count});
}

uint32_t slkn_pointer_type(slkn_converter *c, uint32_t pointee)
{
    if (!*util_dynarray_element(&c->pointers, uint32_t, pointee)) {
        uint32_t pointer = add_type(c, (slk_type){.kind = SLK_TYPE_POINTER, .element = pointee});
        *util_dynarray_element(&c->pointers, uint32_t, pointee) = pointer;
    }
    return *util_dynarray_element(&c->pointers, uint32_t, pointee);
}

uint32_t slkn_child_type(slkn_converter *c, uint32_t type, unsigned index)
{
    const slk_type *whole = slkn_type_at(c, type);
    if (whole->kind == SLK_TYPE_STRUCT || whole->kind == SLK_TYPE_BLOCK)
        return util_dynarray_element(&c->members, slk_member, whole->first_member + index)->type;
    return whole->element;
}

static uint32_t array_type(slkn_converter *c, const glsl_type *type, uint32_t element)
{
    return add_type(c, (slk_type){
                           .kind = SLK_TYPE_ARRAY,
                           .element = element,
                           .count = glsl_get_length(type),
                           .length = glsl_type_is_unsized_array(type) ? SLK_LENGTH_RUNTIME : SLK_LENGTH_FIXED,
                           .stride = glsl_get_explicit_stride(type),
                       });
}

/* `var`, if given, has qualifiers for each member. */
static uint32_t struct_type(slkn_converter *c, const glsl_type *type, const nir_variable *var)
{
    /* A struct's members must be consecutive, so those of nested structs go in first. */
    unsigned count = glsl_get_length(type);
    for (unsigned i = 0; i < count; i++)
        slkn_type(c, glsl_get_struct_field(type, i));

    uint32_t first = util_dynarray_num_elements(&c->members, slk_member);
    for (unsigned i = 0; i < count; i++) {
        const glsl_struct_field *field = glsl_get_struct_field_data(type, i);
        const glsl_type *leaf = glsl_without_array(field->type);
        slk_member member = {.name = field->name, .type = slkn_type(c, field->type)};
        if (var) {
            member.io = slkn_qualifiers(c->nir->info.stage, var->data.mode, &var->members[i]);
        } else if (field->offset >= 0) {
            member.has = SLK_HAS_OFFSET;
            member.offset = field->offset;
        }
        if (glsl_type_is_matrix(leaf) && glsl_get_explicit_stride(leaf)) {
            member.matrix_stride = glsl_get_explicit_stride(leaf);
            member.row_major = glsl_matrix_type_is_row_major(leaf);
        }
        SLKN_APPEND(&c->members, slk_member, member);
    }
    return add_type(c, (slk_type){
                           .kind = var || glsl_type_is_interface(type) ? SLK_TYPE_BLOCK : SLK_TYPE_STRUCT,
                           .tag = SLKN_ORIGIN(type),
                           .name = glsl_get_type_name(type),
                           .first_member = first,
                           .count = count,
                       });
}

static uint32_t opaque_type(slkn_converter *c, const glsl_type *type)
{
    slk_type opaque = {.kind = SLK_TYPE_RESOURCE, .tag = SLKN_ORIGIN(type)};
    if (glsl_type_is_sampler(type))
        opaque.resource = glsl_type_is_bare_sampler(type) ? SLK_RESOURCE_SAMPLER : SLK_RESOURCE_SAMPLED_TEXTURE;
    else if (glsl_type_is_texture(type))
        opaque.resource = SLK_RESOURCE_TEXTURE;
    else if (glsl_type_is_image(type))
        opaque.resource = SLK_RESOURCE_IMAGE;
    else if (glsl_get_base_type(type) == GLSL_TYPE_ATOMIC_UINT)
        opaque.resource = SLK_RESOURCE_ATOMIC_COUNTER;
    else
        opaque.kind = SLK_TYPE_FOREIGN;
    return add_type(c, opaque);
}

static uint32_t new_type(slkn_converter *c, const glsl_type *type)
{
    if (glsl_type_is_matrix(type)) {
        uint32_t column = slkn_type(c, glsl_get_column_type(type));
        return add_type(c, (slk_type){.kind = SLK_TYPE_MATRIX, .element = column, .count = glsl_get_length(type)});
    }
    if (glsl_type_is_array(type))
        return array_type(c, type, slkn_type(c, glsl_get_array_element(type)));
    return glsl_type_is_struct_or_ifc(type) ? struct_type(c, type, NULL) : opaque_type(c, type);
}

uint32_t slkn_type(slkn_converter *c, const glsl_type *type)
{
    if (glsl_type_is_vector_or_scalar(type) && (glsl_type_is_numeric(type) || glsl_type_is_boolean(type))) {
        return slkn_numeric_type(c, nir_get_nir_type_for_glsl_type(type), glsl_get_bit_size(type),
                                 glsl_get_vector_elements(type));
    }
    int index = slkn_index_of(c->indices, type);
    if (index < 0) {
        index = new_type(c, type);
        slkn_set_index(c, type, index);
    }
    return index;
}

static uint32_t type_with_members(slkn_converter *c, const glsl_type *type, const nir_variable *var)
{
    if (glsl_type_is_array(type))
        return array_type(c, type, type_with_members(c, glsl_get_array_element(type), var));
    return struct_type(c, type, var);
}

uint32_t slkn_variable_type(slkn_converter *c, const nir_variable *var)
{
    return var->num_members ? type_with_members(c, var->type, var) : slkn_type(c, var->type);
}
