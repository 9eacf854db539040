//! Which lanes must stay together, or stay where they are.

use super::Class;
use crate::analysis::interface::PortId;
use crate::graph::Sets;
use crate::ir::slots::{slot_type, vector_slots};
use crate::ir::{Arena, Location, Mode, Table, Type, TypeId, Types, VarId};
use crate::link::boundary::constraints::Constraints;
use crate::link::boundary::lanes::{Lane, LaneId, Lanes};
use crate::link::boundary::pair::{Pair, Sides, SIDES};

handle! {
    pub(super) struct AggregateId
}

/// Lanes that keep their places relative to each other: an array, matrix, struct or indexed vector.
#[derive(Debug, Default)]
pub(super) struct Aggregate {
    /// In the order of their scalars.
    pub(super) lanes: Vec<LaneId>,
    /// Its type in each stage that has it in a variable.
    pub(super) types: Sides<Option<TypeId>>,
    /// It may start at another component.
    pub(super) shifts: bool,
    pub(super) is_vector: bool,
    pub(super) is_struct: bool,
    /// It has no locations of its own below the variable's.
    pub(super) is_movable: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LaneShape {
    /// Why it stays where it is.
    pub(crate) constraints: Constraints,
    /// The lane's class, with what the code as it is now demands.
    pub(super) class: Class,
    /// It is part of an aggregate that cannot be split, as one with a computed index cannot.
    pub(crate) is_rigid: bool,
    /// The aggregate that is its whole variable. That one may be split.
    pub(super) whole: Option<AggregateId>,
    /// The first port of its variable, or its own if it is lowered.
    pub(super) variables: Sides<Option<PortId>>,
    /// The first port of its vector, if it has a variable.
    pub(super) vectors: Sides<Option<PortId>>,
    /// It is part of an array, matrix or struct.
    pub(super) in_aggregate: bool,
    /// Its variable is a struct or a block, or an array of them.
    pub(super) in_struct: bool,
    /// It follows the lane before it in a vector of either stage, and one variable could hold both.
    follows: bool,
}

impl LaneShape {
    fn new(pair: Pair, lane: &Lane) -> Self {
        let (mut variables, mut vectors) = (lane.ports, Sides::default());
        let (mut in_aggregate, mut in_struct) = (false, false);
        for mode in SIDES {
            let (shader, interface) = (pair.shader(mode), pair.interface(mode));
            let Some((port, id)) = lane.ports[mode].and_then(|port| Some((port, interface[port].variable?))) else {
                continue;
            };
            (variables[mode], vectors[mode]) = (Some(interface.of(id).first), Some(interface.vector_start(port)));
            let vector = shader.types.as_vector(variable_type(pair, mode, id));
            in_aggregate |= vector.is_none_or(|(scalar, count)| vector_slots(scalar, count) > 1);
            in_struct |= vector.is_none() && shader.types.struct_under_arrays(shader[id].ty).is_some();
        }
        let mut class = lane.class;
        class.is_interpolated_at = lane.usage(pair, Mode::Input).interpolated_at;
        Self {
            constraints: lane.all_constraints(),
            class,
            is_rigid: false,
            whole: None,
            variables,
            vectors,
            in_aggregate,
            in_struct,
            follows: false,
        }
    }

    pub(super) fn is_fixed(&self) -> bool {
        !self.constraints.is_empty()
    }

    pub(super) fn is_free(&self) -> bool {
        !self.is_fixed() && !self.is_rigid
    }
}

#[derive(Debug)]
pub(crate) struct Shapes {
    pub(crate) lanes: Table<LaneId, LaneShape>,
    pub(super) aggregates: Arena<AggregateId, Aggregate>,
    /// Vectors may become parts of one variable, which is then stored in parts.
    pub(super) may_join: bool,
}

/// Lanes that one access takes as a whole.
struct Reached {
    lanes: Vec<LaneId>,
    /// How deeply nested a type must be to hold them.
    depth: u32,
}

impl Shapes {
    pub(crate) fn new(pair: Pair, lanes: &Lanes) -> Self {
        let mut this = Self {
            lanes: Table::of(lanes.all().map(|lane| LaneShape::new(pair, lane))),
            aggregates: Arena::default(),
            may_join: pair.allows_partial_stores(),
        };
        this.find_vectors(lanes);
        this.find_rigid(pair, lanes);
        this.spread_constraints(lanes);
        if this.lanes.items().iter().any(|shape| shape.in_aggregate) {
            SIDES.into_iter().for_each(|mode| this.find_whole(pair, lanes, mode));
        }
        this
    }

    /// Whether a lane and the one before it are free parts of one vector.
    pub(super) fn continues_vector(&self, lane: LaneId) -> bool {
        self.lanes[lane].follows && self.lanes[lane].is_free() && self.lanes[lane.back(1)].is_free()
    }

    fn find_vectors(&mut self, lanes: &Lanes) {
        // How the consumer reads the vector so far.
        let (mut before, mut read_as) = (None::<LaneId>, None);
        for (id, lane) in lanes.list.iter() {
            let vectors = self.lanes[id].vectors;
            let own = lane.ports.input.map(|_| (lane.class.rate, lane.class.interpolation, lane.class.sampling));
            let follows = before.replace(id).is_some_and(|before| {
                let is_shared = |mode| vectors[mode].is_some() && vectors[mode] == self.lanes[before].vectors[mode];
                SIDES.into_iter().any(is_shared)
                    && lanes[before].cell.after(1, lane.scalar) == lane.cell
                    && (self.may_join || vectors.output == self.lanes[before].vectors.output)
                    && lanes[before].scalar == lane.scalar
                    && own.zip(read_as).is_none_or(|(own, so_far)| own == so_far)
            });
            (self.lanes[id].follows, read_as) = (follows, own.or(read_as.filter(|_| follows)));
        }
    }

    fn find_rigid(&mut self, pair: Pair, lanes: &Lanes) {
        let reached: Vec<_> = SIDES
            .into_iter()
            .flat_map(|mode| taken_whole(pair, lanes, mode))
            .filter(|one| !one.lanes.is_empty())
            .collect();
        if reached.is_empty() {
            return;
        }
        let mut sets = Sets::new(lanes.list.len());
        reached.iter().for_each(|one| sets.merge_all(one.lanes.iter().copied()));
        let mut depths = Table::filled(lanes.list.len(), None);
        for one in &reached {
            let deepest = &mut depths[sets.find(one.lanes[0])];
            *deepest = Some(one.depth).max(*deepest);
        }
        let mut members: Vec<_> = lanes.list.handles().map(|lane| (sets.find(lane), lane)).collect();
        members.sort_unstable();
        for set in members.chunk_by(|a, b| a.0 == b.0) {
            let Some(depth) = depths[set[0].0] else { continue };
            let own: Vec<_> = set.iter().map(|&(_, lane)| lane).collect();
            let aggregate = aggregate_of(pair, lanes, &own, depth).filter(|aggregate| aggregate.is_movable);
            let spans_slots = own.iter().any(|&lane| lanes[lane].cell.location != lanes[own[0]].cell.location);
            for &lane in &own {
                let shape = &mut self.lanes[lane];
                shape.is_rigid = true;
                shape.constraints.set(Constraints::SHAPE, aggregate.is_none());
                shape.in_aggregate |= spans_slots;
            }
            self.aggregates.push(aggregate.unwrap_or(Aggregate { lanes: own, ..Aggregate::default() }));
        }
    }

    /// A variable stays whole if a part of it cannot move, and so do those that it feeds or reads.
    fn spread_constraints(&mut self, lanes: &Lanes) {
        if !self.lanes.items().iter().any(LaneShape::is_fixed) {
            return;
        }
        let mut sets = Sets::new(lanes.list.len());
        self.aggregates.items().iter().for_each(|aggregate| sets.merge_all(aggregate.lanes.iter().copied()));
        for (lane, shape) in self.lanes.iter() {
            let firsts = SIDES.into_iter().filter_map(|mode| lanes.of(mode, shape.variables[mode]?));
            firsts.for_each(|first| sets.merge_into(lane, first));
        }
        let mut is_fixed = Table::filled(lanes.list.len(), false);
        self.lanes.iter().for_each(|(lane, shape)| is_fixed[sets.find(lane)] |= shape.is_fixed());
        self.lanes
            .handles()
            .for_each(|lane| self.lanes[lane].constraints.set(Constraints::NEIGHBOUR, is_fixed[sets.find(lane)]));
    }

    /// Finds the aggregates that are a whole variable in each stage that has them.
    fn find_whole(&mut self, pair: Pair, lanes: &Lanes, mode: Mode) {
        for (id, _) in pair.shader(mode).variables_of(mode) {
            let is_open = |&lane: &LaneId| {
                self.lanes[lane].in_aggregate && !self.lanes[lane].is_fixed() && self.lanes[lane].whole.is_none()
            };
            let own: Option<Vec<_>> =
                pair.interface(mode).of(id).iter().map(|port| lanes.of(mode, port).filter(is_open)).collect();
            let Some(own) = own.filter(|own| !own.is_empty()) else { continue };
            let whole_types =
                Sides::from_fn(|mode| Some(variable_type(pair, mode, lanes[own[0]].port(pair, mode)?.variable?)));
            let depth = pair.shader(mode).types.depth(variable_type(pair, mode, id));
            if let Some(aggregate) =
                aggregate_of(pair, lanes, &own, depth).filter(|aggregate| aggregate.types == whole_types)
            {
                let whole = self.aggregates.push(aggregate);
                own.iter().for_each(|&lane| self.lanes[lane].whole = Some(whole));
            }
        }
    }
}

fn variable_type(pair: Pair, mode: Mode, id: VarId) -> TypeId {
    let shader = pair.shader(mode);
    slot_type(&shader.types, shader.stage, &shader[id])
}

/// What a computed index can reach, and the variables that can only be copied whole.
fn taken_whole(pair: Pair, lanes: &Lanes, mode: Mode) -> Vec<Reached> {
    let (types, accesses) = (&pair.shader(mode).types, pair.accesses(mode));
    let indexed = accesses.list.iter().filter(|access| access.is_indirect()).map(|access| Reached {
        lanes: accesses.ports(access).filter_map(|port| lanes.of(mode, port)).collect(),
        depth: access.variable.map_or(0, |_| types.depth(access.part)),
    });
    let narrow = lanes.all().filter(|lane| lane.is_storage_only(pair));
    let narrow =
        narrow.filter_map(|lane| lane.port(pair, mode).filter(|port| port.element == 0)?.variable).map(|id| Reached {
            lanes: pair.interface(mode).of(id).iter().filter_map(|port| lanes.of(mode, port)).collect(),
            depth: types.depth(variable_type(pair, mode, id)),
        });
    indexed.chain(narrow).collect()
}

/// The lanes as one part of a variable, of the same shape in each stage that has variables.
fn aggregate_of(pair: Pair, lanes: &Lanes, own: &[LaneId], depth: u32) -> Option<Aggregate> {
    let mut aggregate = Aggregate { lanes: own.to_vec(), shifts: true, is_movable: true, ..Aggregate::default() };
    for mode in SIDES {
        let Some(id) = own.iter().find_map(|&lane| lanes[lane].port(pair, mode)?.variable) else { continue };
        if aggregate.types.output.is_none() {
            aggregate.lanes.sort_unstable_by_key(|&lane| lanes[lane].ports[mode]);
        }
        let (types, all, first) =
            (&pair.shader(mode).types, pair.interface(mode).of(id), lanes[aggregate.lanes[0]].ports[mode]?);
        let follows = |(index, &lane): (u32, &LaneId)| {
            all.contains(first + index) && lanes[lane].ports[mode] == Some(first + index)
        };
        (0..).zip(&aggregate.lanes).all(follows).then_some(())?;
        let (_, ty, left) = types.path_to(variable_type(pair, mode, id), first - all.first, |ty| {
            types.depth(ty) <= depth.max(1) && types.scalar_count(ty) as usize <= own.len()
        });
        (left == 0 && types.scalar_count(ty) as usize == own.len() && types.depth(ty) >= depth).then_some(())?;
        let element = types.without_arrays(ty);
        let members = types.as_struct(element).map_or(&[][..], |fields| &fields.members);
        aggregate.types[mode] = Some(ty);
        aggregate.shifts &= types.as_vector(element).is_some_and(|(scalar, count)| vector_slots(scalar, count) == 1);
        aggregate.is_vector = aggregate.shifts && element == ty;
        aggregate.is_struct = !members.is_empty();
        aggregate.is_movable &= members.iter().all(|member| member.io.location == Location::Unassigned);
    }
    let [written, read] = SIDES.map(|mode| &pair.shader(mode).types);
    aggregate
        .types
        .output
        .zip(aggregate.types.input)
        .is_none_or(|(a, b)| same_shape(written, a, read, b))
        .then_some(aggregate)
}

fn same_shape(a_types: &Types, a: TypeId, b_types: &Types, b: TypeId) -> bool {
    let children = match (&a_types[a], &b_types[b]) {
        (Type::Scalar(a), Type::Scalar(b)) => return a.bits == b.bits,
        (Type::Struct(fields), Type::Struct(_)) => fields.members.len() as u32,
        (one, other) if std::mem::discriminant(one) == std::mem::discriminant(other) => 1,
        _ => return false,
    };
    let same_child = |index| {
        a_types.child(a, index).zip(b_types.child(b, index)).is_some_and(|(a, b)| same_shape(a_types, a, b_types, b))
    };
    a_types.child_count(a) == b_types.child_count(b) && (0..children).all(same_child)
}
