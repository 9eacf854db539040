/* SPDX-License-Identifier: MIT */

/* Leaving out the code that only computes a vertex's position, which is most of a typical vertex shader.
 * The rasterizer needs all of it, so linking would learn nothing from it and change none of it.
 *
 *     %1 = fmul %0, %model            %1 = fmul %0, %model        shared with a varying
 *     %2 = fmul %1, %view                                         left out
 *     %3 = fmul %2, %projection       %3 = foreign                stands for all that is left out
 *     store_output %3 (position)      store_output %3
 *     store_output %1 (varying)       store_output %1
 *                                     foreign %1                  keeps what that code reads
 *
 * Only the first block is searched, since it surely runs. */

#include "converter.h"

typedef enum role { DESCRIBED, SHARED, LEFT_OUT, POSITION } role;

static bool stores_position(nir_src *use)
{
    if (nir_src_parent_instr(use)->type != nir_instr_type_intrinsic)
        return false;
    nir_intrinsic_instr *store = nir_instr_as_intrinsic(nir_src_parent_instr(use));
    if (store->intrinsic == nir_intrinsic_store_output)
        return use == &store->src[0] && nir_intrinsic_io_semantics(store).location == VARYING_SLOT_POS;
    if (store->intrinsic != nir_intrinsic_store_deref || use != &store->src[1])
        return false;
    const nir_variable *var = nir_intrinsic_get_var(store, 0);
    return var && var->data.mode == nir_var_shader_out && var->data.location == VARYING_SLOT_POS && !var->num_members;
}

/* Linking replaces loads of outputs and of temporaries, and must see all of their uses. */
static bool is_never_replaced(nir_src *src, void *data)
{
    (void)data;
    nir_intrinsic_instr *load = nir_src_as_intrinsic(*src);
    if (!load)
        return slkn_instr_of(src->ssa)->type != nir_instr_type_deref;
    if (load->intrinsic != nir_intrinsic_load_deref)
        return slkn_accessed_mode(load) != nir_var_shader_out;
    return !nir_deref_mode_may_be(nir_src_as_deref(load->src[0]),
                                  nir_var_shader_out | nir_var_shader_temp | nir_var_function_temp);
}

static bool may_be_left_out(nir_instr *instr)
{
    if (instr->type != nir_instr_type_intrinsic)
        return instr->type == nir_instr_type_alu || instr->type == nir_instr_type_load_const;
    nir_intrinsic_op op = nir_instr_as_intrinsic(instr)->intrinsic;
    return op == nir_intrinsic_load_ubo || op == nir_intrinsic_load_push_constant;
}

/* The roles of its users are known. */
static role role_of(nir_instr *instr, nir_def *def, const uint8_t *roles)
{
    bool is_position = false, has_described_use = false, has_hidden_use = false;
    nir_foreach_use_including_if(use, def) {
        const nir_def *user = nir_src_is_if(use) ? NULL : nir_instr_def(nir_src_parent_instr(use));
        if (user && roles[user->index] >= LEFT_OUT)
            has_hidden_use = true;
        else if (!user && !nir_src_is_if(use) && stores_position(use))
            is_position = true;
        else
            has_described_use = true;
    }
    bool is_constant = instr->type == nir_instr_type_load_const;
    if (is_constant)
        return has_described_use || is_position ? DESCRIBED : LEFT_OUT;
    if (has_described_use || !may_be_left_out(instr) || !nir_foreach_src(instr, is_never_replaced, NULL))
        return has_hidden_use ? SHARED : DESCRIBED;
    return is_position ? POSITION : has_hidden_use ? LEFT_OUT : DESCRIBED;
}

void slkn_convert_without_position(slkn_converter *c, nir_function_impl *impl)
{
    uint8_t *roles = rzalloc_array(c->memory, uint8_t, impl->ssa_alloc);
    nir_foreach_instr_reverse(instr, nir_start_block(impl)) {
        nir_def *def = nir_instr_def(instr);
        if (def)
            roles[def->index] = role_of(instr, def, roles);
    }

    uint32_t *shared = ralloc_array(c->memory, uint32_t, impl->ssa_alloc), count = 0;
    nir_foreach_instr(instr, nir_start_block(impl)) {
        nir_def *def = nir_instr_def(instr);
        role role = def ? roles[def->index] : DESCRIBED;
        if (role == POSITION) {
            uint32_t type = slkn_numeric_type(c, nir_type_float, def->bit_size, def->num_components);
            c->values[def->index] = slkn_emit_kept(c, type, SLKN_ORIGIN(instr), SLKN_NO_ARGS);
        } else if (role != LEFT_OUT) {
            slkn_convert_instr(c, instr);
        }
        if (role == SHARED)
            shared[count++] = c->values[def->index];
    }
    if (count)
        slkn_emit_kept(c, SLKN_VOID, SLKN_SYNTHETIC, (slkn_args){shared, count});
}
