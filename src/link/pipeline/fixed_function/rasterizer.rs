//! The built-in outputs that make no difference to the rasterizer.

use crate::analysis::accesses::accesses_builtins;
use crate::analysis::interface::{Interface, Port, PortId};
use crate::ir::number::{is_finite, Float};
use crate::ir::{Builtin, Location, Mode, Op, Primitive, ShaderFlags, Stage, SystemValue, VarFlags};
use crate::link::boundary::LinkStage;
use crate::link::pipeline::builtins::{Builtins, Written};
use crate::link::pipeline::draw_state::{PolygonMode, Topology};
use crate::link::pipeline::options::LinkOptions;
use crate::link::pipeline::state::Pipeline;
use crate::opt::unused::remove_if_unused;

const CLIP: &[Builtin] = Builtin::CLIP;
const CULL: &[Builtin] = Builtin::CULL;
/// What a fragment shader may take from the last stage, though the rasterizer can do without it.
const OPTIONAL: [&[Builtin]; 5] = [CLIP, CULL, &[Builtin::Layer], &[Builtin::Viewport], &[Builtin::PrimitiveId]];

/// Finds those of the stage ahead of the fragment shader. They still stay if that one reads them.
pub(in crate::link::pipeline) fn ignore_builtins(pipeline: &mut Pipeline) {
    let (options, draws_points) = (pipeline.options, may_draw_points(pipeline));
    let [.., producer, fragment] = &mut pipeline.stages[..] else { return };
    if fragment.shader().stage != Stage::Fragment || producer.is_kept {
        return;
    }
    let mut builtins = Builtins::new(producer, options);
    let mut ignored = Vec::new();
    for group in OPTIONAL.into_iter().chain([&[Builtin::PointSize][..]]) {
        let ports = || ports_in(&producer.outputs, group);
        let is_ignored = match group[0] {
            _ if !ports().any(|port| producer.accesses(Mode::Output).usage[port].written) => false,
            _ if ports().any(|port| is_held(&producer.outputs[port])) => false,
            Builtin::PointSize => !draws_points,
            Builtin::PrimitiveId => !takes_primitive_id_unseen(fragment),
            _ => options.propagate && ports().all(|port| acts_as_unwritten(&mut builtins, port, group, options)),
        };
        ignored.extend(ports().filter(|_| is_ignored));
    }
    producer.ignored = ignored;
}

fn ports_in<'a>(interface: &'a Interface, group: &'a [Builtin]) -> impl Iterator<Item = PortId> + 'a {
    interface.ports.iter().filter(|(_, port)| port.cell.location.is_among(group)).map(|(id, _)| id)
}

fn is_held(port: &Port) -> bool {
    port.io.is_captured() || port.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN | VarFlags::PER_VIEW)
}

fn may_draw_points(pipeline: &Pipeline) -> bool {
    let [earlier @ .., last, _] = &pipeline.stages[..] else { return true };
    let (state, last) = (&pipeline.options.state, last.shader());
    let topology = match (last.stage, earlier.last().map(LinkStage::shader)) {
        (Stage::Vertex, _) => state.topology,
        // Either tessellation stage may set the tessellator's modes.
        (Stage::TessEval, Some(control))
            if !(control.info.flags | last.info.flags).contains(ShaderFlags::POINT_MODE) =>
        {
            topology_of(last.info.input_primitive.max(control.info.input_primitive))
        }
        _ => topology_of(last.info.output_primitive),
    };
    let keeps_triangles = matches!(state.polygon_mode, PolygonMode::Fill | PolygonMode::Line);
    !(topology == Topology::Lines || topology == Topology::Triangles && keeps_triangles)
}

fn topology_of(primitive: Primitive) -> Topology {
    match primitive {
        Primitive::Lines | Primitive::LineStrip | Primitive::Isolines => Topology::Lines,
        Primitive::Triangles | Primitive::TriangleStrip | Primitive::Quads => Topology::Triangles,
        _ => Topology::Unknown,
    }
}

/// Whether the fragment shader depends on the output other than by reading it as an input.
fn takes_primitive_id_unseen(fragment: &LinkStage) -> bool {
    let (shader, id) = (fragment.shader(), SystemValue::PrimitiveId);
    let mut system_loads = shader.picked(|inst| inst.op == Op::LoadSystem);
    // To declare it is to demand it of a geometry or mesh shader.
    fragment.is_kept && ports_in(&fragment.inputs, &[Builtin::PrimitiveId]).next().is_some()
        || shader.variables_of(Mode::SystemValue).any(|(_, variable)| variable.io.location == Location::System(id))
        || system_loads.any(|(load, _)| shader.literals(load)[0] == id as u64)
}

/// Whether a layer or viewport is the first, or a distance never clips.
fn acts_as_unwritten(builtins: &mut Builtins, port: PortId, group: &[Builtin], options: &LinkOptions) -> bool {
    let producer = builtins.producer;
    let output = &producer.outputs[port];
    // The stores that a read needs would stay, and be the last.
    if producer.accesses(Mode::Output).usage[port].read {
        return false;
    }
    let is_distance = group == CLIP || group == CULL;
    // Its declaration must go too, which that of a block's member cannot.
    let stands_alone = output.variable.is_none_or(|id| producer.shader()[id].io.location == output.cell.location);
    // Reading an earlier stage's distances keeps the capability, by which a driver may tell that the member counts.
    let may_lose_distances = || stands_alone || !accesses_builtins(producer.shader(), Mode::Input, group);
    let may_go = if is_distance { options.target.clips_by_declaration && may_lose_distances() } else { stands_alone };
    may_go
        && match builtins.value(port) {
            Written::Nothing => true,
            Written::Constant(bits) if is_distance => {
                is_finite(bits, output.scalar.bits) && Float::new(bits, output.scalar.bits).rank() >= 0
            }
            Written::Constant(bits) => bits == 0,
            Written::Unknown => false,
        }
}

/// Removes the traces of the built-ins that no longer pass between the last two stages.
pub(in crate::link::pipeline) fn remove_builtins(pipeline: &mut Pipeline) {
    let [.., producer, fragment] = &mut pipeline.stages[..] else { return };
    if fragment.shader().stage != Stage::Fragment {
        return;
    }
    if !producer.ignored.is_empty() {
        let is_gone = |group| ports_in(&producer.outputs, group).any(|port| producer.ignored.contains(&port));
        let groups = [CLIP, CULL].map(is_gone);
        forget_distances(producer, Mode::Output, groups);
    }
    let is_optional = |location: Location| OPTIONAL.iter().any(|group| location.is_among(group));
    if !fragment.is_kept && fragment.inputs.ports.items().iter().any(|port| is_optional(port.cell.location)) {
        forget_distances(fragment, Mode::Input, [true; 2]);
        if !fragment.inputs.has_lowered() {
            remove_if_unused(fragment.shader_mut(), &[Mode::Input], |_, variable| {
                is_optional(variable.io.location)
                    && !variable.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN)
            });
        }
    }
}

/// Sets the number of clip distances, and that of cull distances, to zero if it `may_go` and none is accessed.
fn forget_distances(stage: &mut LinkStage, mode: Mode, may_go: [bool; 2]) {
    let was_declared = [CLIP, CULL].map(|group| ports_in(stage.interface(mode), group).next().is_some());
    let shader = stage.shader_mut();
    let [clip, cull] =
        [0, 1].map(|at| may_go[at] && was_declared[at] && !accesses_builtins(shader, mode, [CLIP, CULL][at]));
    if clip {
        shader.info.clip_distances = 0;
    }
    // Cull distances without a place of their own continue the array of clip distances.
    if cull || clip && !was_declared[1] {
        shader.info.cull_distances = 0;
    }
}
