//! Names for the parts of varyings.

use crate::analysis::interface::{Interface, PortId};
use crate::error::{bail, Result};
use crate::ir::slots::slot_type;
use crate::ir::{Location, Mode, Shader, Type};
use std::fmt::Write;

/// The name of the part around `port` whose type is nested at most `depth` deep, or else
/// of the scalar or vector that `port` is in.
pub(crate) fn part_name(shader: &Shader, interface: &Interface, port: PortId, depth: u32) -> String {
    let by_location = |port: PortId| match interface[port].cell.location {
        Location::Generic(slot) => format!("location{slot}"),
        Location::Patch(slot) => format!("patch{slot}"),
        _ => "unnamed".to_owned(),
    };
    let Some(id) = interface[port].variable else { return by_location(port) };
    let (types, variable, first) = (&shader.types, &shader[id], interface.of(id).first);
    let (mut ty, mut offset) = (slot_type(types, shader.stage, variable), port - first);
    let mut name = variable.name.clone();
    if name.is_empty() && types.as_struct(ty).is_none_or(|block| block.members.iter().any(|m| m.name.is_empty())) {
        name = by_location(first);
    }
    while types.depth(ty) > depth && types.as_vector(ty).is_none() {
        let Some(index) = types.child_holding(ty, offset) else { break };
        let Some((child, ahead)) = types.child_at(ty, index) else { break };
        let separator = if name.is_empty() { "" } else { "." };
        // Writing to a string cannot fail.
        let _ = match &types[ty] {
            Type::Struct(fields) => match &fields.members[index as usize].name[..] {
                "" => write!(name, "{separator}{index}"),
                member => write!(name, "{separator}{member}"),
            },
            _ => write!(name, "[{index}]"),
        };
        (ty, offset) = (child, offset - ahead);
    }
    name
}

/// The name of some scalars of one vector, with a swizzle unless they are all of it.
pub(crate) fn swizzled_name(shader: &Shader, interface: &Interface, ports: &[PortId]) -> String {
    let mut name = part_name(shader, interface, ports[0], 0);
    if interface[ports[0]].variable.is_none() || ports.len() != interface.vector_of(ports[0]).count as usize {
        let element =
            |port: PortId| interface[port].variable.map_or(interface[port].cell.component, |_| interface[port].element);
        name.push('.');
        name.extend(ports.iter().map(|&port| char::from(b"xyzwefghijklmnop"[usize::from(element(port) % 16)])));
    }
    name
}

/// A name without what says which side it is on: the struct that a compiler took it from, as in
/// `input.color`, and the start of `inColor` or `out_color`.
pub(crate) fn stem(name: &str) -> &str {
    let name = name.split_once('.').map_or(name, |(_, member)| member);
    let without = |side| {
        let rest: &str = name.strip_prefix(side)?;
        rest.strip_prefix('_').or(rest.starts_with(|first: char| first.is_ascii_uppercase()).then_some(rest))
    };
    without("in").or_else(|| without("out")).unwrap_or(name)
}

/// A port as an error names it.
pub(crate) fn describe_port(shader: &Shader, interface: &Interface, port: PortId) -> String {
    let side = if interface.mode == Mode::Input { "input" } else { "output" };
    let name = part_name(shader, interface, port, 0);
    let place = match (interface[port].cell.location, interface[port].cell.component) {
        (Location::Generic(slot), component) => format!(" at location {slot}, component {component}"),
        (Location::Patch(slot), component) => format!(" at patch location {slot}, component {component}"),
        _ => String::new(),
    };
    format!("the {} shader's {side} `{name}`{place}", shader.stage)
}

/// Fails if a port has no location.
pub(crate) fn check_located(shader: &Shader, interface: &Interface) -> Result<()> {
    match interface.ports.iter().find(|(_, port)| port.cell.location == Location::Unassigned) {
        Some((port, _)) => {
            bail!(Precondition, "{} has no location; match varyings first", describe_port(shader, interface, port))
        }
        None => Ok(()),
    }
}
