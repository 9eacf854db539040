//! What keeps a varying where it is.

use super::lanes::Lanes;
use super::pair::{Pair, SIDES};
use crate::analysis::interface::Interface;
use crate::analysis::slots::slot_type;
use crate::ir::VarId;
use crate::ir::{Length, Mode, Scalar, Shader, Type, TypeId, Types, VarFlags};

/// Why a varying cannot move. Those before [`Pin::Stream`] cannot be removed either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pin {
    Captured,
    AlwaysActive,
    Foreign,
    PerView,
    Escapes,
    Initialized,
    Overlaps,
    SpecializedLength,
    WithBuiltins,
    Stream,
    Shape,
    Neighbour,
}

impl Pin {
    pub(super) fn keeps(self) -> bool {
        self < Self::Stream
    }

    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::Captured => "captured by transform feedback",
            Self::AlwaysActive => "always active",
            Self::Foreign => "has a type or qualifier that the linker does not know",
            Self::PerView => "has a value for each view",
            Self::Escapes => "its address is passed on",
            Self::Initialized => "is shared by invocations and has an initializer",
            Self::Overlaps => "overlaps another varying",
            Self::SpecializedLength => "its length is a specialization constant",
            Self::WithBuiltins => "shares a block with built-ins",
            Self::Stream => "belongs to another vertex stream",
            Self::Shape => "its layout cannot be changed alike in both stages",
            Self::Neighbour => "shares a variable with a value that cannot move",
        }
    }
}

impl Lanes {
    /// Works out which lanes cannot move, from their qualifiers and from the code as it is now.
    pub(super) fn find_pins(&mut self, pair: Pair) {
        for (side, mode) in SIDES.into_iter().enumerate() {
            let (interface, usage) = (pair.interface(mode), &pair.accesses(mode).usage);
            let (mut variable, mut of_variable) = (None, None);
            for (index, port) in (0..).zip(&interface.ports).filter(|(_, port)| port.cell.is_generic()) {
                if port.variable != variable {
                    variable = port.variable;
                    of_variable = variable.and_then(|id| variable_pin(pair.shader(mode), interface, id));
                }
                let has = |flags| port.io.flags.intersects(flags);
                let lane = self.of(mode, index);
                self[lane].pins[side] = first([
                    (of_variable == Some(Pin::SpecializedLength), Pin::SpecializedLength),
                    (has(VarFlags::FOREIGN | VarFlags::COMPACT) || port.scalar == Scalar::BOOL, Pin::Foreign),
                    (has(VarFlags::PER_VIEW), Pin::PerView),
                    (usage[index as usize].escapes, Pin::Escapes),
                    (mode == Mode::Output && pair.is_rasterized() && port.io.is_captured(), Pin::Captured),
                    (has(VarFlags::ALWAYS_ACTIVE), Pin::AlwaysActive),
                ])
                .or(of_variable)
                .or((mode == Mode::Output && port.io.stream != 0).then_some(Pin::Stream));
            }
        }
        for lane in self.overlaps().into_iter().flat_map(|(a, b)| [a, b]) {
            self[lane].pins =
                self[lane].pins.map(|pin| pin.filter(|&pin| pin == Pin::SpecializedLength).or(Some(Pin::Overlaps)));
        }
    }

    /// Whether a varying may reach further than its default length says.
    pub(super) fn has_unknown_extent(&self) -> bool {
        self.list.iter().any(|lane| lane.pins.contains(&Some(Pin::SpecializedLength)))
    }
}

fn first<const N: usize>(reasons: [(bool, Pin); N]) -> Option<Pin> {
    reasons.into_iter().find_map(|(holds, pin)| holds.then_some(pin))
}

fn variable_pin(shader: &Shader, interface: &Interface, id: VarId) -> Option<Pin> {
    first([
        (is_specialized(&shader.types, slot_type(&shader.types, shader.stage, &shader[id])), Pin::SpecializedLength),
        (shader[id].initializer.is_some(), Pin::Initialized),
        (interface.of(id).any(|port| !interface[port].cell.is_generic()), Pin::WithBuiltins),
    ])
}

fn is_specialized(types: &Types, ty: TypeId) -> bool {
    match &types[ty] {
        _ if types.is_plain(ty) => false,
        Type::Array { length, element, .. } => !matches!(length, Length::Fixed(_)) || is_specialized(types, *element),
        Type::Struct(fields) => fields.members.iter().any(|member| is_specialized(types, member.ty)),
        _ => false,
    }
}
