//! The lanes that motion may change, in groups within which one can stand in for another.

use super::exits::Exits;
use crate::analysis::flow::Flow;
use crate::analysis::interface::PortId;
use crate::analysis::terms::Terms;
use crate::ir::{Arena, Interpolation, Mode, Scalar, ShaderFlags, Stage, VarFlags};
use crate::link::boundary::substitute::arrive_alike;
use crate::link::boundary::{exported, Class, Exported, Lane, LaneId, Lanes, Need, NewLanes, Packing, Pair, Rate};
use crate::link::pipeline::options::LinkOptions;

handle! {
    pub(super) struct GroupId
}

/// A lane, and the value that it carries now.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) lane: LaneId,
    pub(super) input: PortId,
    pub(super) output: PortId,
    pub(super) value: Exported,
}

/// Lanes that are written at the same places and interpolated alike.
pub(super) struct Group {
    /// What a lane that joined them would be.
    pub(super) like: NewLanes,
    pub(super) may_grow: bool,
    pub(super) members: Vec<Member>,
    /// Found when first needed. The inner value is None if nothing can be written there.
    exits: Option<Option<Exits>>,
}

pub(super) struct Groups<'a> {
    pub(super) pair: Pair<'a>,
    pub(super) flow: &'a Flow,
    /// The producer's.
    pub(super) terms: Terms,
    pub(super) list: Arena<GroupId, Group>,
    may_grow: bool,
}

impl<'a> Groups<'a> {
    pub(super) fn new(pair: Pair<'a>, lanes: &Lanes, flow: &'a Flow, mut terms: Terms, options: &LinkOptions) -> Self {
        // A geometry or mesh shader has a limit on all its outputs together, which is not known here.
        let has_room = matches!(pair.producer.shader().stage, Stage::Vertex | Stage::TessEval);
        let may_grow = has_room && pair.is_rasterized() && options.pack && options.move_code;
        let mut list = Arena::<GroupId, Group>::default();
        for (index, lane) in lanes
            .list
            .iter()
            .filter(|(_, lane)| is_negotiable(pair, lane) && !must_stay_convergent(lanes, lane, options))
        {
            let Some((output, input)) = lane.ports.output.zip(lane.ports.input) else { continue };
            let value = exported(pair.producer.shader(), flow, &mut terms, output, lane.scalar);
            let is_alike =
                |first: Member| first.value.places == value.places && arrive_alike(pair, &lanes[first.lane], lane);
            let group = list.handles().find(|&group| is_alike(list[group].members[0]));
            let group = group.unwrap_or_else(|| {
                let like = NewLanes { class: lane.class, scalar: lane.scalar, is_convergent: false };
                let may_grow = may_grow
                    && lane.class.rate == Rate::Vertex
                    && lane.class.interpolation != Some(Interpolation::Explicit);
                list.push(Group { like, may_grow, members: Vec::with_capacity(16), exits: None })
            });
            list[group].members.push(Member { lane: index, input, output, value });
        }
        Self { pair, flow, terms, list, may_grow }
    }

    /// Adds an empty group for floats that are the same at all vertices, if any can be sent.
    pub(super) fn add_uniform(&mut self, interpolation: Interpolation) -> Option<GroupId> {
        let like = NewLanes { class: Class::of_float(interpolation), scalar: Scalar::F32, is_convergent: true };
        let group =
            self.may_grow.then(|| self.list.push(Group { like, may_grow: true, members: Vec::new(), exits: None }))?;
        self.exits(group).map(|_| group)
    }

    /// Whether new values may be stored to these lanes together.
    pub(super) fn may_take_over(&self, lanes: impl Iterator<Item = LaneId> + Clone) -> bool {
        let members = self.list.items().iter().flat_map(|group| &group.members);
        let taken = members.filter(|member| lanes.clone().any(|lane| lane == member.lane)).map(|member| member.output);
        let mut vectors = taken.clone().flat_map(|port| self.pair.producer.outputs.vector_of(port).iter());
        self.pair.allows_partial_stores() || vectors.all(|port| taken.clone().any(|own| own == port))
    }

    /// The places where new values of a group would be written, with the terms that they speak of.
    pub(super) fn exits(&mut self, group: GroupId) -> Option<(&mut Exits, &Terms)> {
        let Group { members, exits, .. } = &mut self.list[group];
        // Only a shader that shares its outputs has other exits for each.
        let any = self.pair.producer.outputs.ports.handles().take(usize::from(members.is_empty()));
        let ports = members.iter().map(|member| member.output).chain(any);
        let exits =
            exits.get_or_insert_with(|| Exits::new(self.pair.producer.shader(), self.flow, &mut self.terms, ports));
        Some((exits.as_mut()?, &self.terms))
    }
}

/// Whether a lane travels only for the consumer's direct reads, and may hold another value or none.
fn is_negotiable(pair: Pair, lane: &Lane) -> bool {
    let is_held = !lane.all_constraints().is_empty() || lane.feeds_exact || lane.is_storage_only(pair);
    let Some(output) = lane.port(pair, Mode::Output).filter(|_| lane.need == Need::Consumer && !is_held) else {
        return false;
    };
    let (read, written) = (lane.usage(pair, Mode::Input), lane.usage(pair, Mode::Output));
    // After a return nothing can read an output back, but after an emit or a barrier something can.
    let is_read_later = written.read
        && (output.variable.is_none() || !matches!(pair.producer.shader().stage, Stage::Vertex | Stage::TessEval));
    let keeps_infinities = pair.either_has(ShaderFlags::PRESERVE_INF_NAN) && lane.class.is_interpolated();
    !read.indirect
        && !written.indirect
        && written.written
        && !is_read_later
        && !keeps_infinities
        && !output.io.flags.contains(VarFlags::INVARIANT)
}

/// Whether a lane is read flat from an interpolated slot, which is right only for the value that it has.
fn must_stay_convergent(lanes: &Lanes, lane: &Lane, options: &LinkOptions) -> bool {
    options.target.packing.contains(Packing::FLAT_CONVERGENT_LOADS)
        && lane.class.interpolation == Some(Interpolation::Flat)
        && lanes.all().any(|mate| mate.cell.location == lane.cell.location && mate.class.is_interpolated())
}
