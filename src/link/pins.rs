//! What keeps a varying where it is.

use super::lanes::Lanes;
use super::layout::Rate;
use super::pair::{Pair, SIDES};
use crate::analysis::interface::Interface;
use crate::analysis::slots::slot_type;
use crate::ir::{Length, Mode, Scalar, Shader, Type, TypeId, Types, VarFlags, VarId};

named_flags! {
    /// Every reason why a varying cannot move, each named as the report says it.
    pub(super) struct Pins {
        SPECIALIZED_LENGTH = 0, "its length is a specialization constant";
        OVERLAPS = 1, "overlaps another varying";
        FOREIGN = 2, "has a type or qualifier that the linker does not know";
        PER_VIEW = 3, "has a value for each view";
        ESCAPES = 4, "its address is passed on";
        CAPTURED = 5, "captured by transform feedback";
        ALWAYS_ACTIVE = 6, "always active";
        INITIALIZED = 7, "is shared by invocations and has an initializer";
        WITH_BUILTINS = 8, "shares a block with built-ins";
        STREAM = 9, "belongs to another vertex stream";
        RATES_DIFFER = 10, "is per-primitive in only one of the stages";
        SHAPE = 11, "its layout cannot be changed alike in both stages";
        NEIGHBOUR = 12, "shares a variable with a value that cannot move";
    }
}

impl Pins {
    /// The reasons that do not stop an unused varying from going.
    pub(super) const REMOVABLE: Self = Self::STREAM.union(Self::RATES_DIFFER).union(Self::SHAPE).union(Self::NEIGHBOUR);

    pub(super) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether the varying stays even if nothing uses it.
    pub(super) fn keeps(self) -> bool {
        !Self::REMOVABLE.contains(self)
    }

    /// The first reason, in words.
    pub(super) fn reason(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|&&(pin, _)| self.contains(pin)).map(|&(_, reason)| reason)
    }

    fn of<const N: usize>(reasons: [(bool, Self); N]) -> Self {
        reasons.into_iter().filter(|&(holds, _)| holds).fold(Self::EMPTY, |all, (_, pin)| all | pin)
    }
}

impl Lanes {
    /// Works out which lanes cannot move, from their qualifiers and from the code as it is now.
    pub(super) fn find_pins(&mut self, pair: Pair) {
        for (side, mode) in SIDES.into_iter().enumerate() {
            let (interface, usage) = (pair.interface(mode), &pair.accesses(mode).usage);
            let (mut variable, mut of_variable) = (None, Pins::EMPTY);
            for (index, port) in (0..).zip(&interface.ports).filter(|(_, port)| port.cell.is_generic()) {
                if port.variable != variable {
                    variable = port.variable;
                    of_variable = variable.map_or(Pins::EMPTY, |id| variable_pins(pair.shader(mode), interface, id));
                }
                let has = |flags| port.io.flags.intersects(flags);
                let lane = self.of(mode, index);
                self[lane].pins[side] = of_variable
                    | Pins::of([
                        (has(VarFlags::FOREIGN | VarFlags::COMPACT) || port.scalar == Scalar::BOOL, Pins::FOREIGN),
                        (has(VarFlags::PER_VIEW), Pins::PER_VIEW),
                        (usage[index as usize].escapes, Pins::ESCAPES),
                        (mode == Mode::Output && pair.is_rasterized() && port.io.is_captured(), Pins::CAPTURED),
                        (has(VarFlags::ALWAYS_ACTIVE), Pins::ALWAYS_ACTIVE),
                        (mode == Mode::Output && port.io.stream != 0, Pins::STREAM),
                        (self[lane].class.rate == Rate::Disputed, Pins::RATES_DIFFER),
                    ]);
            }
        }
        for lane in self.overlaps().into_iter().flat_map(|(a, b)| [a, b]) {
            self[lane].pins = self[lane].pins.map(|pins| pins | Pins::OVERLAPS);
        }
    }

    /// Whether a varying may reach further than its default length says.
    pub(super) fn has_unknown_extent(&self) -> bool {
        self.list.iter().any(|lane| lane.all_pins().contains(Pins::SPECIALIZED_LENGTH))
    }
}

fn variable_pins(shader: &Shader, interface: &Interface, id: VarId) -> Pins {
    Pins::of([
        (is_specialized(&shader.types, slot_type(&shader.types, shader.stage, &shader[id])), Pins::SPECIALIZED_LENGTH),
        (shader[id].initializer.is_some(), Pins::INITIALIZED),
        (interface.of(id).any(|port| !interface[port].cell.is_generic()), Pins::WITH_BUILTINS),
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
