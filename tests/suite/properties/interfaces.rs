//! What must hold of the interfaces after a pass, whatever the shaders compute.

use crate::interpreter::layout::{lowered_ports, variable_ports, Place, Port};
use stagelink::ir::{
    Interpolation, Location, Mode, Op, Sampling, Shader, ShaderFlags, Stage, SystemValue, Value, VarFlags, VarId,
};
use stagelink::link::{Packing, UsedSlots};
use std::collections::{BTreeMap, BTreeSet};

type Verdict = Result<(), String>;

fn declared(shader: &Shader, mode: Mode) -> Vec<Port> {
    shader.variables_of(mode).flat_map(|(_, variable)| variable_ports(shader, variable)).collect()
}

fn lowered(shader: &Shader, mode: Mode) -> Vec<Port> {
    let mut ports = Vec::new();
    for inst in shader.placed().filter(|&inst| shader[inst].op.is_lowered_io()) {
        let is_store = shader[inst].op == Op::StoreOutput;
        if (mode == Mode::Input) != (shader[inst].op <= Op::LoadInterpolated) {
            continue;
        }
        let constant = shader.constant_bits(shader.args(inst)[usize::from(is_store)]).map(|offset| offset as u32);
        let mask = if is_store { shader.literals(inst)[1] } else { u64::MAX };
        for offset in constant.map_or(0..shader.io(inst).slots, |offset| offset..offset + 1) {
            let reached = lowered_ports(shader, inst, offset).into_iter().zip(0..);
            ports.extend(reached.filter(|(_, index)| mask >> index & 1 == 1).map(|(port, _)| port));
        }
    }
    ports
}

fn generic_ports(shader: &Shader, mode: Mode) -> Vec<Port> {
    declared(shader, mode).into_iter().chain(lowered(shader, mode)).filter(Port::is_generic).collect()
}

fn slots_between(pair: &[Shader]) -> BTreeSet<Location> {
    let ports = [generic_ports(&pair[0], Mode::Output), generic_ports(&pair[1], Mode::Input)].concat();
    ports.iter().map(|port| port.place.location).collect()
}

/// The generic slots between all the stages.
pub fn slot_count(shaders: &[Shader]) -> usize {
    shaders.windows(2).map(|pair| slots_between(pair).len()).sum()
}

pub fn used_slots(shader: &Shader, mode: Mode) -> UsedSlots {
    let mut used = UsedSlots::default();
    for (location, half) in generic_ports(shader, mode).iter().flat_map(halves) {
        match location {
            Location::Generic(slot) => used.slots[usize::from(half / 2)] |= 1 << (32 + slot),
            Location::Patch(slot) => used.patch[usize::from(half / 2)] |= 1 << slot,
            _ => {}
        }
    }
    used
}

/// Checks that nothing has grown, and that no rule is broken that was kept before.
pub fn check(before: &[Shader], after: &[Shader], packing: Packing, extra_slots: usize) -> Verdict {
    let rules: [fn(&[Shader], Packing) -> Verdict; 6] =
        [do_not_overlap, have_outputs, have_legal_mates, are_flat_if_needed, suit_the_target, leave_arrays_alone];
    for (old, new) in before.windows(2).zip(after.windows(2)) {
        let place = |fault| format!("{fault} between the {} and {} shaders", old[0].stage, old[1].stage);
        if slots_between(new).len()
            > slots_between(old).len() + if new[1].stage == Stage::Fragment { extra_slots } else { 0 }
        {
            return Err(place(format!("the interface grows: to {:?}", slots_between(new))));
        }
        rules
            .iter()
            .filter(|rule| rule(old, packing).is_ok())
            .try_for_each(|rule| rule(new, packing).map_err(place))?;
    }
    Ok(())
}

/// The halves of components that a scalar covers.
fn halves(port: &Port) -> impl Iterator<Item = (Location, u8)> {
    let Place { location, component, is_high_half, .. } = port.place;
    let first = 2 * component + u8::from(is_high_half);
    (first..first + (port.scalar.bits / 16).max(1)).map(move |half| (location, half))
}

fn do_not_overlap(pair: &[Shader], _: Packing) -> Verdict {
    for (shader, mode) in pair.iter().zip([Mode::Output, Mode::Input]) {
        let mut taken = BTreeSet::new();
        let ports = declared(shader, mode);
        if let Some(half) =
            ports.iter().filter(|port| port.is_generic()).flat_map(halves).find(|&half| !taken.insert(half))
        {
            return Err(format!("variables overlap: at {half:?}"));
        }
    }
    Ok(())
}

fn have_outputs(pair: &[Shader], _: Packing) -> Verdict {
    let outputs: BTreeSet<_> = declared(&pair[0], Mode::Output).iter().map(|port| (port.place, port.scalar)).collect();
    let inputs = declared(&pair[1], Mode::Input);
    match inputs.iter().find(|port| port.is_generic() && !outputs.contains(&(port.place, port.scalar))) {
        Some(port) if pair[0].ios.is_empty() => Err(format!("an input has no output of its type: at {:?}", port.place)),
        _ => Ok(()),
    }
}

fn mates(ports: Vec<Port>) -> impl Iterator<Item = (Port, Port)> {
    let mut first = BTreeMap::new();
    ports.into_iter().map(move |port| (*first.entry(port.place.location).or_insert(port), port))
}

fn have_legal_mates(pair: &[Shader], packing: Packing) -> Verdict {
    let is_distinct = packing.contains(Packing::UNQUALIFIED_IS_DISTINCT);
    let mode = |port: &Port| match port.io.interpolation {
        Interpolation::None if !is_distinct => Interpolation::Smooth,
        stated => stated,
    };
    let is_fragment = pair[1].stage == Stage::Fragment;
    let is_declared = pair[1].ios.is_empty();
    for (a, b) in mates(generic_ports(&pair[1], Mode::Input)) {
        let both_interpolate = [a, b].iter().all(|port| mode(port) != Interpolation::Flat);
        let may_be_convergent = packing.contains(Packing::FLAT_CONVERGENT_LOADS) && !is_declared && !both_interpolate;
        let rules = [
            (is_fragment && mode(&a) != mode(&b) && !may_be_convergent, Packing::MIX_INTERPOLATION),
            // A lowered input may be read at any sampling point.
            (is_fragment && is_declared && both_interpolate && a.sampling() != b.sampling(), Packing::MIX_SAMPLING),
            (is_fragment && a.is_medium() != b.is_medium(), Packing::MIX_PRECISION),
            (a.scalar.bits != b.scalar.bits, Packing::MIX_WIDTHS),
        ];
        let never_mix = VarFlags::PER_PRIMITIVE | VarFlags::PER_VERTEX;
        if a.io.flags & never_mix != b.io.flags & never_mix
            || rules.iter().any(|&(differ, flag)| differ && !packing.contains(flag))
        {
            return Err(format!("slot mates differ: {a:?} and {b:?}"));
        }
    }
    Ok(())
}

fn are_flat_if_needed(pair: &[Shader], packing: Packing) -> Verdict {
    let inputs = generic_ports(&pair[1], Mode::Input).into_iter().filter(|_| pair[1].stage == Stage::Fragment);
    for port in inputs.filter(|port| !port.has(VarFlags::PER_VERTEX)) {
        let is_flat = port.io.interpolation == Interpolation::Flat;
        if (is_flat && packing.contains(Packing::NO_FLAT_INPUTS))
            || (!is_flat && (!port.scalar.is_float() || port.scalar.bits == 64))
        {
            return Err(format!("an input has the wrong interpolation: {port:?}"));
        }
    }
    Ok(())
}

fn suit_the_target(pair: &[Shader], packing: Packing) -> Verdict {
    let slots = slots_between(pair);
    if let Some((port, _)) = mates(generic_ports(&pair[0], Mode::Output)).find(|(a, b)| a.io.stream != b.io.stream) {
        return Err(format!("streams share a slot: at {:?}", port.place));
    }
    for port in generic_ports(&pair[0], Mode::Output) {
        let (Location::Generic(slot) | Location::Patch(slot)) = port.place.location else { continue };
        let is_both = slots.contains(&Location::Generic(slot)) && slots.contains(&Location::Patch(slot));
        if slot >= 32
            || (is_both && packing.contains(Packing::SHARED_PATCH_NUMBERS))
            || (port.place.is_high_half && !packing.contains(Packing::PAIR_16_BIT))
        {
            return Err(format!("the target has no such place: {:?}", port.place));
        }
    }
    Ok(())
}

fn leave_arrays_alone(pair: &[Shader], packing: Packing) -> Verdict {
    for (shader, mode) in
        pair.iter().zip([Mode::Output, Mode::Input]).filter(|_| !packing.contains(Packing::FILL_BESIDE_ARRAYS))
    {
        let mut first = BTreeMap::new();
        for (id, variable) in shader.variables_of(mode) {
            for port in variable_ports(shader, variable).into_iter().filter(Port::is_generic) {
                let (owner, is_element) = *first.entry(port.place.location).or_insert((id, port.is_element));
                if owner != id && (is_element || port.is_element) {
                    return Err(format!("an array has a slot mate: at {:?}", port.place));
                }
            }
        }
    }
    Ok(())
}

fn is_per_sample(shader: &Shader) -> bool {
    let at_sample = |inst: Value| match (shader[inst].op, shader.literals(inst)) {
        (Op::Barycentric, &[_, sampling]) => sampling == Sampling::Sample as u64,
        (Op::LoadSystem, &[value]) => {
            value == SystemValue::SampleId as u64 || value == SystemValue::SamplePosition as u64
        }
        _ => shader.args(inst).iter().filter(|&&arg| shader[arg].op == Op::Var).any(|&address| {
            let location = shader[shader.named::<VarId>(address, 0)].io.location;
            matches!(location, Location::System(SystemValue::SampleId | SystemValue::SamplePosition))
        }),
    };
    shader.stage == Stage::Fragment
        && (shader.info.flags.contains(ShaderFlags::SAMPLE_SHADING)
            || declared(shader, Mode::Input).iter().any(|port| port.has(VarFlags::SAMPLE))
            || shader.placed().any(at_sample))
}

/// Checks what belongs to the application: its attributes, colours, resources and shading rate.
pub fn check_outside(old: &Shader, new: &Shader, may_add_resources: bool) -> Verdict {
    let mode = if old.stage == Stage::Vertex { Mode::Input } else { Mode::Output };
    let places = |shader| declared(shader, mode).iter().map(|port| port.place).collect::<BTreeSet<_>>();
    let resources = |shader: &Shader| -> BTreeSet<_> {
        let all =
            shader.variables().filter(|(_, variable)| (Mode::Uniform..=Mode::StorageBuffer).contains(&variable.mode));
        all.map(|(_, at)| (at.mode, at.set, at.binding, (at.mode == Mode::Uniform).then(|| at.name.clone()))).collect()
    };
    // Default-block uniforms belong to the whole program.
    let is_allowed = |resource: &(Mode, _, _, _)| may_add_resources || resource.0 == Mode::Uniform;
    let fault = match () {
        () if matches!(old.stage, Stage::Vertex | Stage::Fragment) && places(old) != places(new) => {
            "attributes or colours move"
        }
        () if is_per_sample(old) != is_per_sample(new) => "the shading rate changes",
        () if new.variables_of(Mode::PushConstant).count() > 1 => "there are two push-constant blocks",
        () if !resources(new).difference(&resources(old)).all(is_allowed) => "a resource is not visible",
        () => return Ok(()),
    };
    Err(format!("{fault}: in the {} shader", old.stage))
}
