//! What decides whether two lanes may share a slot.

use super::target::Packing;
use crate::analysis::interface::Port;
use crate::ir::{Interpolation, Location, Mode, Precision, Qualifiers, VarFlags};

const SAMPLING: VarFlags = VarFlags::CENTROID.union(VarFlags::SAMPLE);

/// What a lane has one value for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rate {
    #[default]
    Vertex,
    /// Each vertex, read by the fragment shader in the primitive's own order of vertices.
    OrderedVertex,
    /// The primitive. Mates must also agree in what they state, though it has no effect.
    Primitive(Interpolation),
    /// The stages disagree.
    Disputed,
}

/// How a lane travels. Classes sort in the order of their slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Class {
    pub(crate) rate: Rate,
    /// Patch slots come first where they are numbered with the rest: drivers have fewer of them.
    pub(crate) not_patch: bool,
    /// Few drivers can give the components of one slot to different geometry streams.
    stream: u8,
    /// Wide values come first, as they need alignment.
    narrowness: u8,
    /// None where nothing interpolates it, so that any slot mate will do.
    pub(crate) interpolation: Option<Interpolation>,
    pub(crate) sampling: VarFlags,
    pub(crate) is_medium: bool,
    pub(crate) is_float: bool,
    /// It is the operand of an `interpolateAt*`, so it must stay a float and keep its qualifiers.
    pub(crate) is_interpolated_at: bool,
}

impl Class {
    /// Such slots go last.
    pub(crate) fn is_per_primitive(self) -> bool {
        self.rate > Rate::OrderedVertex
    }

    /// That of the scalar which goes from `output` to `port`. Where there is no input, `port` is the output.
    pub(crate) fn new(port: &Port, output: Option<&Port>, has_input: bool, is_rasterized: bool) -> Self {
        let (io, has) = (&port.io, |flag| port.io.flags.contains(flag));
        let is_lowered_input = has_input && port.variable.is_none();
        let can_interpolate = is_lowered_input || (port.scalar.is_float() && port.scalar.bits < 64);
        let interpolation = is_rasterized.then_some(match io.interpolation {
            _ if has(VarFlags::PER_VERTEX) => Interpolation::Explicit,
            Interpolation::Explicit => Interpolation::Explicit,
            _ if !can_interpolate || has(VarFlags::PER_PRIMITIVE) => Interpolation::Flat,
            stated => stated,
        });
        let is_medium = |port: &Port| port.io.precision >= Precision::Medium;
        let is_per_primitive = |port: &Port| port.io.flags.contains(VarFlags::PER_PRIMITIVE);
        let rate = match io.interpolation {
            _ if output.is_some_and(|output| is_per_primitive(output) != is_per_primitive(port)) => Rate::Disputed,
            _ if has(VarFlags::PER_VERTEX) && is_rasterized => Rate::OrderedVertex,
            _ if !is_per_primitive(port) => Rate::Vertex,
            _ if is_lowered_input || !can_interpolate => Rate::Primitive(Interpolation::Flat),
            stated => Rate::Primitive(stated.max(Interpolation::Smooth)),
        };
        Self {
            rate,
            not_patch: !matches!(port.cell.location, Location::Patch(_)),
            stream: output.map_or(0, |port| port.io.stream),
            narrowness: 64 - port.scalar.bits,
            interpolation,
            sampling: if is_rasterized { io.flags & SAMPLING } else { VarFlags::EMPTY },
            is_medium: is_medium(port) || (io.precision == Precision::None && output.is_some_and(is_medium)),
            is_float: port.scalar.is_float(),
            is_interpolated_at: false,
        }
    }

    /// That of a plain 32-bit input of a fragment shader.
    pub(crate) fn of_float(interpolation: Interpolation) -> Self {
        Self { not_patch: true, narrowness: 32, interpolation: Some(interpolation), is_float: true, ..Self::default() }
    }

    /// Whether nothing may share its slot. Only the host knows the size of a boolean.
    pub(crate) fn is_solitary(self) -> bool {
        self.rate == Rate::Disputed || self.narrowness == 63
    }

    pub(crate) fn is_interpolated(self) -> bool {
        matches!(self.interpolation, Some(Interpolation::None | Interpolation::Smooth | Interpolation::NoPerspective))
    }

    /// The class without the differences that the target lets a slot mix.
    pub(crate) fn key(mut self, packing: Packing) -> Self {
        let allows = |flag| packing.contains(flag);
        let is_mixable = allows(Packing::MIX_INTERPOLATION) && self.interpolation != Some(Interpolation::Explicit);
        let is_smooth = self.interpolation == Some(Interpolation::None) && !allows(Packing::UNQUALIFIED_IS_DISTINCT);
        // An integer never sits beside an interpolated float.
        let is_unqualified = self.interpolation == Some(Interpolation::None);
        if is_smooth || (is_mixable && !is_unqualified && self.is_float && self.narrowness > 0) {
            self.interpolation = self.interpolation.and(Some(Interpolation::Smooth));
        }
        Self {
            narrowness: if allows(Packing::MIX_WIDTHS) { 0 } else { self.narrowness },
            sampling: if allows(Packing::MIX_SAMPLING) { VarFlags::EMPTY } else { self.sampling },
            is_medium: self.is_medium && !allows(Packing::MIX_PRECISION),
            is_float: false,
            // Beside an integer it would be cast to one.
            is_interpolated_at: self.is_interpolated_at && !self.is_interpolated(),
            ..self
        }
    }

    /// The [key](Self::key) of a slot that holds both keys, if one may.
    pub(crate) fn joined(self, other: Self) -> Option<Self> {
        let filled = |own: Self, from: Self| match own.interpolation {
            None => Self { interpolation: from.interpolation, sampling: from.sampling, ..own },
            Some(_) => own,
        };
        Some(filled(self, other)).filter(|&joined| joined == filled(other, self))
    }

    /// The class that a value that is equal at all vertices would have in a slot of `other`s.
    pub(crate) fn converted_to(self, other: Self, packing: Packing) -> Option<Self> {
        let is_flat = |class: Self| class.interpolation == Some(Interpolation::Flat);
        let may_leave = self.is_interpolated()
            || (is_flat(self)
                && self.is_float
                && self.narrowness > 0
                && packing.contains(Packing::EXACT_CONSTANT_INTERPOLATION));
        let may_enter = other.is_interpolated() || (is_flat(other) && !packing.contains(Packing::NO_FLAT_INPUTS));
        let converted = Self { interpolation: other.interpolation, sampling: other.sampling, ..self };
        let may_change = !self.sampling.contains(VarFlags::SAMPLE) && !self.is_interpolated_at;
        (may_leave && may_enter && may_change && converted.key(packing) == other.key(packing)).then_some(converted)
    }

    /// The class that a value that is equal at all vertices would have as a flat input.
    pub(crate) fn as_flat(self, packing: Packing) -> Option<Self> {
        self.converted_to(Self { interpolation: Some(Interpolation::Flat), sampling: VarFlags::EMPTY, ..self }, packing)
    }

    /// Gives one stage's qualifiers this interpolation, so that slot mates agree in both stages.
    pub(crate) fn write_to(self, io: &mut Qualifiers, mode: Mode) {
        let is_readers_matter = self.interpolation == Some(Interpolation::Explicit) || self.rate != Rate::Vertex;
        if !is_readers_matter {
            io.interpolation = self.interpolation.unwrap_or_default();
        }
        if !is_readers_matter || mode == Mode::Input {
            io.flags.set(SAMPLING, false);
            io.flags |= self.sampling;
        }
    }
}
