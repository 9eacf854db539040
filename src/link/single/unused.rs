//! Making whole variables private where the other stage has no use for them.

use super::step::on_boundary;
use crate::analysis::interface::{Port, PortId};
use crate::error::{bail, Result};
use crate::ir::{Location, Mode, Op, Shader, Stage, Table, VarFlags};
use crate::link::boundary::{check_located, Constraints, Edit, Lane, Lanes, LinkStage, Pair, Sides};
use crate::opt::tidy::Baseline;
use crate::opt::values::replace_scalars;

/// The slots that the other stage uses, as one mask for each component.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UsedSlots {
    /// Built-ins by number, then generic slots from bit 32.
    pub slots: [u64; 4],
    /// Generic patch slots from bit 0.
    pub patch: [u64; 4],
}

impl UsedSlots {
    /// A slot that the masks cannot express counts as used.
    fn covers(&self, port: &Port) -> bool {
        let (masks, bit) = match port.cell.location {
            Location::Generic(slot) => (&self.slots, slot + 32),
            Location::Patch(slot) => (&self.patch, slot),
            _ => return true,
        };
        let mut masks = masks.iter().skip(port.cell.component.into()).take(port.scalar.components() as usize);
        masks.any(|mask| mask.checked_shr(bit).is_none_or(|mask| mask & 1 != 0))
    }
}

/// Makes private each input or output of which the other stage uses no component. Built-ins stay,
/// as does what is always active, captured, or read by other invocations.
pub fn remove_unused_io_vars(shader: &mut Shader, mode: Mode, used: &UsedSlots) -> Result<bool> {
    shader.verify_unless_sealed()?;
    match (shader.stage, mode) {
        (Stage::Vertex, Mode::Input) => {
            bail!(Precondition, "vertex inputs belong to the application, not to another stage")
        }
        (Stage::Fragment, Mode::Output) => {
            bail!(Precondition, "fragment outputs belong to the application, not to another stage")
        }
        (_, Mode::Input | Mode::Output) => {}
        _ => bail!(Precondition, "only inputs and outputs can be removed, not variables of mode `{mode}`"),
    }
    let mut stage = LinkStage::new(shader);
    check_located(stage.shader(), stage.interface(mode))?;
    let baseline = Baseline::of(stage.shader());
    let stays = |(index, port): (PortId, &Port)| {
        let is_held =
            port.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN | VarFlags::EXPLICIT_XFB_BUFFER);
        let is_shared = mode == Mode::Output && stage.needs_own_output(index);
        used.covers(port) || is_held || port.io.is_captured() || is_shared
    };
    let staying = Table::of(stage.interface(mode).ports.iter().map(stays));
    let changed = remove(&mut stage, mode, &staying);
    if changed {
        baseline.tidy(stage.shader_mut());
        stage.finish();
    }
    Ok(changed)
}

/// Makes private each output that the consumer does not read, and each input that the producer does
/// not write, which then reads as undefined.
pub fn remove_unused_varyings(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    on_boundary(producer, consumer, |producer, consumer, lanes| {
        if lanes.has_unknown_extent() {
            return false;
        }
        let pair = Pair { producer, consumer };
        let Sides { output: outputs, input: inputs } = staying(pair, lanes);
        remove(producer, Mode::Output, &outputs) | remove(consumer, Mode::Input, &inputs)
    })
}

/// Whether each port stays.
fn staying(pair: Pair, lanes: &Lanes) -> Sides<Table<PortId, bool>> {
    let by_port = |mode, stays: &dyn Fn(&Lane) -> bool| {
        let is_kept =
            |lane: &Lane| !(Constraints::REMOVABLE | Constraints::INITIALIZED).contains(lane.constraints[mode]);
        let stays = |port| lanes.of(mode, port).is_none_or(|lane| is_kept(&lanes[lane]) || stays(&lanes[lane]));
        let mut staying = Table::of(pair.interface(mode).ports.handles().map(stays));
        for ports in pair.shader(mode).variables_of(mode).map(|(id, _)| pair.interface(mode).of(id)) {
            let any_stays = ports.iter().any(|port| staying[port]);
            ports.iter().for_each(|port| staying[port] = any_stays);
        }
        staying
    };
    let is_written = |lane: &Lane| {
        lane.usage(pair, Mode::Output).written || lane.constraints.output.contains(Constraints::INITIALIZED)
    };
    let input = by_port(Mode::Input, &|lane| lane.usage(pair, Mode::Input).read && is_written(lane));
    // An input that stays needs its output declared, even if that is never written.
    let output = by_port(Mode::Output, &|lane| {
        lane.ports.input.is_some_and(|port| input[port])
            || lane.ports.output.is_some_and(|port| pair.producer.needs_own_output(port))
    });
    Sides { output, input }
}

/// Makes private the variables, and drops the lowered accesses, of which no port is `staying`.
fn remove(stage: &mut LinkStage, mode: Mode, staying: &Table<PortId, bool>) -> bool {
    if !staying.items().contains(&false) {
        return false;
    }
    let Edit { shader, interface, accesses } = stage.edit(mode);
    let goes = |port| !staying[port] && !accesses.usage[port].escapes;
    let variable_goes = |id| !interface.of(id).is_empty() && interface.of(id).iter().all(goes);
    let going: Vec<_> = shader.variables_of(mode).map(|(id, _)| id).filter(|&id| variable_goes(id)).collect();
    let mut changed = !going.is_empty();
    for access in &accesses.list {
        let (inst, all_go) = (access.inst, accesses.ports(access).all(goes));
        match (access.variable, access.stored) {
            // A private variable cannot be interpolated.
            (Some(id), _) if variable_goes(id) && shader[inst].op.is_interpolate_at() => {
                shader.redefine(inst, Op::Undef, &[], &[])
            }
            (Some(_), _) => continue,
            (None, Some(_)) if all_go => shader.remove(inst),
            (None, None) if all_go => replace_scalars(shader, inst, |b, _| {
                let ty = b.shader.types.scalar(interface[access.first].scalar);
                Some(b.shader.create(Op::Undef, ty, &[], &[]))
            }),
            (None, _) => continue,
        }
        changed = true;
    }
    going.into_iter().for_each(|id| shader[id].make_private());
    changed
}
