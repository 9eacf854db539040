/* SPDX-License-Identifier: MIT */

/* Transform feedback on lowered stores. stagelink only needs to know that a store is captured,
 * since it never moves one. Where it splits one, the pieces get their buffers and offsets here. */

#include "mapping.h"

bool slkn_is_captured(const nir_shader *nir, nir_intrinsic_instr *store)
{
    if (nir_instr_xfb_write_mask(store))
        return true;
    nir_io_semantics sem = nir_intrinsic_io_semantics(store);
    unsigned written = nir_intrinsic_write_mask(store) << nir_intrinsic_component(store);
    for (unsigned i = 0; nir->xfb_info && i < nir->xfb_info->output_count; i++) {
        const nir_xfb_output_info *output = &nir->xfb_info->outputs[i];
        bool in_reach = output->location >= sem.location && output->location < sem.location + sem.num_slots;
        if (in_reach && ((output->component_mask & written) || nir_src_bit_size(store->src[0]) == 64))
            return true;
    }
    return false;
}

void slkn_record_captures(slkn_captures *captures, nir_intrinsic_instr *store)
{
    if (!nir_intrinsic_has_io_xfb(store))
        return;
    nir_io_semantics sem = nir_intrinsic_io_semantics(store);
    nir_io_xfb pairs[2] = {nir_intrinsic_io_xfb(store), nir_intrinsic_io_xfb2(store)};
    for (unsigned first = 0; first < 4; first++) {
        const nir_io_xfb *pair = &pairs[first / 2];
        for (unsigned i = 0; i < pair->out[first % 2].num_components && first + i < 4; i++) {
            captures->components[sem.location][sem.high_16bits][first + i] =
                (slkn_capture){true, pair->out[first % 2].buffer, pair->out[first % 2].offset + i};
        }
    }
}

void slkn_restore_captures(const slkn_captures *captures, nir_intrinsic_instr *store)
{
    if (!nir_intrinsic_has_io_xfb(store))
        return;
    nir_io_semantics sem = nir_intrinsic_io_semantics(store);
    nir_io_xfb pairs[2] = {0};
    unsigned written = nir_intrinsic_write_mask(store) << nir_intrinsic_component(store);
    u_foreach_bit(i, written & 0xf) {
        slkn_capture capture = captures->components[sem.location][sem.high_16bits][i];
        pairs[i / 2].out[i % 2].num_components = capture.captured;
        pairs[i / 2].out[i % 2].buffer = capture.buffer;
        pairs[i / 2].out[i % 2].offset = capture.offset;
    }
    nir_intrinsic_set_io_xfb(store, pairs[0]);
    nir_intrinsic_set_io_xfb2(store, pairs[1]);
}
