//! The HLSL semantics of varyings.

use crate::analysis::interface::{Interface, PortId};
use crate::ir::slots::{slot_count, slot_type};
use crate::ir::{Shader, Variable};

/// A semantic as Direct3D compares it: `color` is `COLOR0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Semantic {
    name: String,
    index: u32,
}

impl Semantic {
    /// That of the slot which is `slots` after the first of something declared with `text`.
    fn new(text: &str, slots: u32) -> Self {
        let (name, digits) = text.split_at(text.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        Self { name: name.to_ascii_uppercase(), index: digits.parse::<u32>().unwrap_or(0).saturating_add(slots) }
    }

    /// That of the slot that `port` is in.
    pub(crate) fn of(shader: &Shader, interface: &Interface, port: PortId) -> Option<Self> {
        let (text, slots) = nearest(shader, interface, port, stated_or_in_name)?;
        let variable = &shader[interface[port].variable?];
        let size = slot_count(&shader.types, slot_type(&shader.types, shader.stage, variable));
        Some(Self::new(text, slots.saturating_add(flattened_index(&variable.name).saturating_mul(size))))
    }
}

impl std::fmt::Display for Semantic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.name, self.index)
    }
}

/// glslang makes a variable `name[N]` of each element of an array, and gives all of them the array's semantic.
fn flattened_index(name: &str) -> u32 {
    name.strip_suffix(']').and_then(|name| name.rsplit_once('[')?.1.parse().ok()).unwrap_or(0)
}

/// DXC states a semantic only on request, but names every varying after its own.
pub(crate) fn stated_or_in_name(variable: &Variable) -> &str {
    let in_name = || ["in.var.", "out.var."].into_iter().find_map(|prefix| variable.name.strip_prefix(prefix));
    Some(&variable.semantic[..]).filter(|stated| !stated.is_empty()).or_else(in_name).unwrap_or_default()
}

/// The semantic for a new variable that starts with `port`, or nothing if the old one stated none.
pub(crate) fn inherited_semantic(shader: &Shader, interface: &Interface, port: PortId) -> String {
    match nearest(shader, interface, port, |variable| &variable.semantic) {
        Some((text, 0)) => text.to_owned(),
        Some((text, slots)) => Semantic::new(text, slots).to_string(),
        None => String::new(),
    }
}

/// The semantic of the innermost member around `port` that has one, else its variable's, and the
/// slots from the start of that to the port.
fn nearest<'a>(
    shader: &'a Shader,
    interface: &Interface,
    port: PortId,
    of_variable: fn(&Variable) -> &str,
) -> Option<(&'a str, u32)> {
    let (types, id) = (&shader.types, interface[port].variable?);
    let (mut ty, mut first) = (slot_type(types, shader.stage, &shader[id]), interface.of(id).first);
    let (mut text, mut start) = (of_variable(&shader[id]), first);
    while let Some(index) = types.child_holding(ty, port - first) {
        let (child, ahead) = types.child_at(ty, index)?;
        let member = types.as_struct(ty).map(|fields| &fields.members[index as usize].semantic);
        (ty, first) = (child, first + ahead);
        if let Some(stated) = member.filter(|stated| !stated.is_empty()) {
            (text, start) = (stated, first);
        }
    }
    let slots = interface[port].cell.number().saturating_sub(interface[start].cell.number());
    (!text.is_empty()).then_some((text, slots))
}
