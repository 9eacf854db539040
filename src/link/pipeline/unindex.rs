//! Freeing the arrays of varyings that only loops with a constant count index.
//!
//! `for (i = 0; i < 3; i++) ray[i] = ...` keeps `ray` in one piece. If the loop fills a private array, which
//! is copied to `ray` at the end, each element can go its own way. A driver that unrolls the loop drops
//! the copy. For one that does not it has a cost, so it is kept only where it frees a slot.

use super::state::Pipeline;
use crate::analysis::accesses::{Access, MAX_SCALARS};
use crate::analysis::flow::{Flow, NodeKind};
use crate::ir::path::trace;
use crate::ir::slots::is_arrayed;
use crate::ir::{Builder, Mode, Op, Shader, Table, Value, VarId, Variable};
use crate::link::boundary::{Lanes, LinkStage, Pair, SIDES};
use crate::opt::values::address_of_vector;

/// Whether there is anything to try.
pub(super) fn is_worth_trying(pipeline: &Pipeline) -> bool {
    let is_indexed = |stage: &LinkStage, mode| {
        let (accesses, interface) = (stage.accesses(mode), stage.interface(mode));
        accesses.list.iter().any(|own| {
            own.is_indirect()
                && own.variable.is_some()
                && own.vertex.is_none()
                && accesses.ports(own).any(|port| interface[port].cell.is_generic())
        })
    };
    pipeline.options.pack
        && pipeline.stages.windows(2).any(|two| is_indexed(&two[0], Mode::Output) || is_indexed(&two[1], Mode::Input))
}

/// Returns whether it freed any.
pub(super) fn run(pipeline: &mut Pipeline) -> bool {
    let mut freed_any = false;
    for index in 0..pipeline.boundaries.len() {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        let [outputs, inputs] = SIDES.map(|mode| candidates(Pair { producer, consumer }, lanes, mode));
        freed_any |= free(producer, Mode::Output, outputs) | free(consumer, Mode::Input, inputs);
    }
    freed_any
}

/// The indexed variables for which a private one could stand in.
fn candidates(pair: Pair, lanes: &Lanes, mode: Mode) -> Vec<VarId> {
    let (shader, interface, usage) = (pair.shader(mode), pair.interface(mode), &pair.accesses(mode).usage);
    let is_free = |port| {
        let is_plain = |lane| lanes[lane].all_constraints().is_empty() && !lanes[lane].is_storage_only(pair);
        lanes.of(mode, port).is_some_and(is_plain) && !usage[port].interpolated_at
    };
    let is_shared = mode == Mode::Output && shader.stage.shares_outputs();
    let is_candidate = |&(id, variable): &(VarId, &Variable)| {
        let ports = interface.of(id);
        !is_shared
            && !is_arrayed(&shader.types, shader.stage, variable)
            && ports.count <= MAX_SCALARS
            && ports.iter().any(|port| usage[port].indirect)
            && ports.iter().all(is_free)
    };
    shader.variables_of(mode).filter(is_candidate).map(|(id, _)| id).collect()
}

fn free(stage: &mut LinkStage, mode: Mode, mut variables: Vec<VarId>) -> bool {
    let unrolled = || Flow::unrolled(stage.shader(), &stage.inputs, &stage.outputs);
    let Some(flow) = variables.first().and_then(|_| unrolled()) else { return false };
    variables.retain(|variable| !flow.indexed.contains(variable));
    let copied = variables.iter().flat_map(|&id| stage.outputs.of(id).iter()).map(|port| flow.exports(port).len());
    if copied.sum::<usize>() > stage.shader().growth_allowance() {
        return false;
    }
    let mut is_read = Table::filled(stage.inputs.ports.len(), false);
    for node in flow.nodes.items() {
        if let NodeKind::Input(port) | NodeKind::FromInput(port) = node.kind {
            is_read[stage.inputs.vector_start(port)] = true;
        }
    }
    let edit = stage.edit(mode);
    for &variable in &variables {
        let (ty, ports) = (edit.shader[variable].ty, edit.interface.of(variable));
        let private = edit.shader.add_variable(Variable::new("", ty, Mode::Private));
        let is_diverted =
            |access: &&Access| access.variable == Some(variable) && (mode == Mode::Output || access.is_indirect());
        edit.accesses.list.iter().filter(is_diverted).for_each(|access| divert(edit.shader, access.inst, private));
        if mode == Mode::Input {
            let vectors = ports.iter().filter(|&port| is_read[port]).map(|port| port - ports.first);
            copy_in(edit.shader, variable, private, vectors);
        } else {
            let mut exits: Vec<_> =
                flow.exports(ports.first).iter().filter_map(|export| flow.inst(export.site?)).collect();
            exits.sort_unstable();
            exits.dedup();
            exits.into_iter().for_each(|exit| copy_out(edit.shader, private, variable, exit));
        }
    }
    if mode == Mode::Output && !variables.is_empty() {
        stage.see_through_loops();
    }
    !variables.is_empty()
}

/// Makes a load or store reach the same part of another variable.
fn divert(shader: &mut Shader, access: Value, to: VarId) {
    let mut indices = Vec::new();
    trace(shader, shader.args(access)[0], &mut indices);
    let mut b = Builder::before(shader, access);
    let whole = b.address(to);
    let pointer = b.access(whole, &indices);
    shader.args_mut(access)[0] = pointer;
}

/// Copies the vectors that start at these scalars, as the shader begins.
fn copy_in(shader: &mut Shader, input: VarId, private: VarId, vectors: impl Iterator<Item = u32>) {
    let (ty, first_block) = (shader[input].ty, shader[shader.entry].blocks[0]);
    let Some(start) = shader.insts(first_block).find(|&inst| shader[inst].op != Op::Param) else { return };
    let mut b = Builder::before(shader, start);
    for scalar in vectors {
        let [from, to] = [input, private].map(|variable| {
            let whole = b.address(variable);
            address_of_vector(&mut b, whole, None, ty, scalar).0
        });
        let value = b.load(from);
        b.store(to, value);
    }
}

fn copy_out(shader: &mut Shader, private: VarId, output: VarId, exit: Value) {
    let mut b = Builder::before(shader, exit);
    let (from, to) = (b.address(private), b.address(output));
    let value = b.load(from);
    b.store(to, value);
}
