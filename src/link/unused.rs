//! Making whole variables private where the other stage has no use for them.

use super::lanes::Lanes;
use super::mismatch::check_located;
use super::pair::Pair;
use super::pins::Pins;
use super::reads::replace_scalars;
use super::single::on_boundary;
use super::stage::{Edit, Linking};
use crate::analysis::interface::{Port, NONE};
use crate::error::{bail, Result};
use crate::ir::{Location, Mode, Op, Shader, Stage, VarFlags};
use crate::opt::tidy::Baseline;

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
    let mut stage = Linking::new(shader);
    check_located(stage.shader(), stage.interface(mode))?;
    let baseline = Baseline::of(stage.shader());
    let stays = |(index, port): (u32, &Port)| {
        let is_pinned =
            port.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN | VarFlags::EXPLICIT_XFB_BUFFER);
        let is_shared = mode == Mode::Output && stage.needs_own_output(index);
        used.covers(port) || is_pinned || port.io.is_captured() || is_shared
    };
    let staying: Vec<_> = (0..).zip(&stage.interface(mode).ports).map(stays).collect();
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
        let (inputs, outputs) = staying(pair, lanes);
        remove(producer, Mode::Output, &outputs) | remove(consumer, Mode::Input, &inputs)
    })
}

/// By input port and by output port, whether it stays.
fn staying(pair: Pair, lanes: &Lanes) -> (Vec<bool>, Vec<bool>) {
    let by_port = |mode, stays: &dyn Fn(u32) -> bool| -> Vec<bool> {
        let lanes_of_ports = (0..pair.interface(mode).ports.len() as u32).map(|port| lanes.of(mode, port));
        let is_kept = |lane: u32| !(Pins::REMOVABLE | Pins::INITIALIZED).contains(lanes[lane].pins(mode));
        let mut staying: Vec<_> = lanes_of_ports.map(|lane| lane == NONE || is_kept(lane) || stays(lane)).collect();
        for (id, _) in pair.shader(mode).variables_of(mode) {
            let ports = pair.interface(mode).of(id);
            let own = &mut staying[ports.start as usize..ports.end as usize];
            own.fill(own.contains(&true));
        }
        staying
    };
    let usage =
        |lane: u32, mode| pair.accesses(mode).usage.get(lanes[lane].port(mode) as usize).copied().unwrap_or_default();
    let is_written =
        |lane| usage(lane, Mode::Output).written || lanes[lane].pins(Mode::Output).contains(Pins::INITIALIZED);
    let inputs = by_port(Mode::Input, &|lane| usage(lane, Mode::Input).read && is_written(lane));
    // An input that stays needs its output declared, even if that is never written.
    let outputs = by_port(Mode::Output, &|lane| {
        inputs.get(lanes[lane].input as usize) == Some(&true) || pair.producer.needs_own_output(lanes[lane].output)
    });
    (inputs, outputs)
}

/// Makes private the variables, and drops the lowered accesses, of which no port is `staying`.
fn remove(stage: &mut Linking, mode: Mode, staying: &[bool]) -> bool {
    if !staying.contains(&false) {
        return false;
    }
    let Edit { shader, interface, accesses } = stage.edit(mode);
    let goes = |port: u32| !staying[port as usize] && !accesses.usage[port as usize].escapes;
    let variable_goes = |id| !interface.of(id).is_empty() && interface.of(id).all(goes);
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
