/* SPDX-License-Identifier: MIT */

/* Tags for instructions that may be copied between stages. The tag is the address of the first
 * instruction of the call that does the same to its operands. */

#include "converter.h"

#include "util/set.h"

/* All that an instruction is, apart from its operands. */
typedef struct operation {
    uint64_t type;
    uint32_t kind, opcode;
    int indices[NIR_INTRINSIC_MAX_CONST_INDEX];
} operation;

static operation operation_of(const nir_instr *instr)
{
    operation op = {.kind = instr->type};
    if (instr->type == nir_instr_type_alu) {
        op.opcode = nir_instr_as_alu(instr)->op;
    } else if (instr->type == nir_instr_type_intrinsic) {
        const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
        op.opcode = intr->intrinsic;
        memcpy(op.indices, intr->const_index, slkn_index_slots(intr) * sizeof(int));
    } else {
        const nir_deref_instr *deref = nir_instr_as_deref(instr);
        op.opcode = deref->deref_type;
        op.type = SLKN_ORIGIN(deref->type);
        if (deref->deref_type == nir_deref_type_struct) {
            op.indices[0] = deref->strct.index;
        } else if (deref->deref_type == nir_deref_type_cast) {
            op.indices[0] = deref->cast.ptr_stride;
            op.indices[1] = deref->cast.align_mul;
            op.indices[2] = deref->cast.align_offset;
        } else if (deref->deref_type != nir_deref_type_array_wildcard) {
            op.indices[0] = deref->arr.in_bounds;
        }
    }
    return op;
}

static uint32_t hash_operation(const void *instr)
{
    operation op = operation_of(instr);
    return _mesa_hash_data(&op, sizeof(op));
}

static bool same_operation(const void *a, const void *b)
{
    operation first = operation_of(a), second = operation_of(b);
    return memcmp(&first, &second, sizeof(first)) == 0;
}

struct set *slkn_create_portable_set(void *memory)
{
    return _mesa_set_create(memory, hash_operation, same_operation);
}

uint64_t slkn_portable_tag(struct set *portable, const nir_instr *instr)
{
    return SLKN_ORIGIN(_mesa_set_search_or_add(portable, instr, NULL)->key);
}
