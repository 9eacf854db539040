//! The components of a fragment shader's colours that reach no attachment.

use crate::analysis::interface::Port;
use crate::ir::slots::{Cell, Lowered};
use crate::ir::{Builder, Location, Mode, Op, Qualifiers, Scalar, VarFlags};
use crate::link::boundary::LinkStage;
use crate::link::pipeline::draw_state::{Blend, Channels, PipelineState};

pub(super) fn ignore_unwritten(fragment: &mut LinkStage, state: &PipelineState) {
    if state.attachments.is_empty() && !state.no_other_attachments {
        return;
    }
    let is_ignored = |port: &Port| !is_read(state, port.cell.location, port.cell.component, &port.io, port.scalar);
    fragment.ignored = fragment.outputs.ports.handles().filter(|&port| is_ignored(&fragment.outputs[port])).collect();
    narrow_lowered_stores(fragment, state);
}

/// Whether blending, coverage or an attachment may take this component of an output.
fn is_read(state: &PipelineState, location: Location, component: u8, io: &Qualifiers, scalar: Scalar) -> bool {
    let is_held = io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN | VarFlags::FRAMEBUFFER_FETCH);
    match location {
        Location::Generic(location) if !is_held && scalar.bits <= 32 => {
            let is_second_source = io.index != 0;
            let is_coverage = location == 0 && !is_second_source && !state.no_alpha_to_coverage;
            blended(state, location, is_second_source).has(component) || is_coverage && Channels::A.has(component)
        }
        _ => true,
    }
}

/// The components of a source that can affect what its attachment gets.
fn blended(state: &PipelineState, location: u32, is_second_source: bool) -> Channels {
    let Some(attachment) = state.attachment(location) else {
        return if state.no_other_attachments { Channels::EMPTY } else { Channels::RGBA };
    };
    match attachment.blend {
        _ if attachment.write_mask == Channels::EMPTY => Channels::EMPTY,
        Blend::Unknown => Channels::RGBA,
        Blend::None | Blend::Alpha if is_second_source => Channels::EMPTY,
        Blend::None => attachment.write_mask,
        Blend::Alpha | Blend::DualSource => attachment.write_mask | Channels::A,
    }
}

/// Lowered colours have no ports, and each store counts as an effect, so the stores themselves are cut down.
fn narrow_lowered_stores(fragment: &mut LinkStage, state: &PipelineState) {
    let shader = fragment.shader();
    let accesses = || Lowered::all(shader, Mode::Output).filter(|access| shader[access.inst].block().is_some());
    let loads = accesses().filter(|access| access.stored.is_none());
    let mut read_back: Vec<_> =
        loads.flat_map(|load| load.offsets.map(move |offset| load.io.location.offset(offset))).collect();
    read_back.sort_unstable();
    let narrowed = accesses().filter(|access| access.stored.is_some()).filter_map(|store| {
        let is_needed = |&index: &u32| {
            store.offsets.clone().map(|offset| store.leaf(offset).cell(index)).any(
                |Cell { location, component, .. }| {
                    read_back.binary_search(&location).is_ok()
                        || is_read(state, location, component, &store.io, store.scalar)
                },
            )
        };
        let mask = store.scalars().filter(is_needed).fold(0, |mask, index| mask | 1 << index);
        (mask != store.mask).then_some((store.inst, mask))
    });
    for (store, mask) in narrowed.collect::<Vec<_>>() {
        let shader = fragment.shader_mut();
        if mask != 0 {
            let (args, io) = (shader.args(store).to_vec(), shader.literals(store)[0]);
            let new = Builder::before(shader, store).effect(Op::StoreOutput, &args, &[io, mask]);
            shader[new].flags = shader[store].flags;
        }
        shader.remove(store);
        fragment.note_change(true);
    }
}
