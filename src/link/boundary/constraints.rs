//! What keeps a varying where it is.

use super::pair::Pair;
use crate::analysis::interface::{Interface, PortId};
use crate::ir::slots::slot_type;
use crate::ir::{Length, Mode, Scalar, Shader, Type, TypeId, Types, VarFlags, VarId};

named_flags! {
    /// Every reason why a varying cannot move, each named as the report says it.
    pub(crate) struct Constraints {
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
        KEPT = 11, "one of the two stages is kept";
        BULKY = 12, "is copied whole too often to be taken apart";
        SHAPE = 13, "its layout cannot be changed alike in both stages";
        NEIGHBOUR = 14, "shares a variable with a value that cannot move";
    }
}

impl Constraints {
    /// The reasons that do not stop an unused varying from going.
    pub(crate) const REMOVABLE: Self =
        Self::STREAM.union(Self::RATES_DIFFER).union(Self::BULKY).union(Self::SHAPE).union(Self::NEIGHBOUR);

    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Whether the varying stays even if nothing uses it.
    pub(crate) fn keeps(self) -> bool {
        !Self::REMOVABLE.contains(self)
    }

    /// The first reason, in words.
    pub(crate) fn reason(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|&&(constraint, _)| self.contains(constraint)).map(|&(_, reason)| reason)
    }

    fn of<const N: usize>(reasons: [(bool, Self); N]) -> Self {
        reasons.into_iter().filter(|&(holds, _)| holds).fold(Self::EMPTY, |all, (_, constraint)| all | constraint)
    }

    /// Those of each port of one side, from its qualifiers and from the code as it is now.
    pub(crate) fn of_ports(pair: Pair<'_>, mode: Mode) -> impl Iterator<Item = (PortId, Self)> + '_ {
        let (interface, usage) = (pair.interface(mode), &pair.accesses(mode).usage);
        let bulky = if pair.stage(mode).is_kept { Vec::new() } else { pair.accesses(mode).bulky(pair.shader(mode)) };
        let (mut variable, mut of_variable) = (None, Self::EMPTY);
        interface.ports.iter().filter(|(_, port)| port.cell.is_generic()).map(move |(id, port)| {
            if std::mem::replace(&mut variable, port.variable) != port.variable {
                of_variable = variable.map_or(Self::EMPTY, |id| variable_constraints(pair.shader(mode), interface, id));
            }
            let has = |flags| port.io.flags.intersects(flags);
            let own = Self::of([
                (has(VarFlags::FOREIGN | VarFlags::COMPACT) || port.scalar == Scalar::BOOL, Self::FOREIGN),
                (has(VarFlags::PER_VIEW), Self::PER_VIEW),
                (usage[id].escapes, Self::ESCAPES),
                (mode == Mode::Output && pair.is_rasterized() && port.io.is_captured(), Self::CAPTURED),
                (has(VarFlags::ALWAYS_ACTIVE), Self::ALWAYS_ACTIVE),
                (mode == Mode::Output && port.io.stream != 0, Self::STREAM),
                (pair.stage(mode).is_kept, Self::KEPT),
                (port.variable.is_some_and(|id| bulky.contains(&id)), Self::BULKY),
            ]);
            (id, of_variable | own)
        })
    }
}

fn variable_constraints(shader: &Shader, interface: &Interface, id: VarId) -> Constraints {
    Constraints::of([
        (
            is_specialized(&shader.types, slot_type(&shader.types, shader.stage, &shader[id])),
            Constraints::SPECIALIZED_LENGTH,
        ),
        (shader[id].initializer.is_some(), Constraints::INITIALIZED),
        (interface.of(id).iter().any(|port| !interface[port].cell.is_generic()), Constraints::WITH_BUILTINS),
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
