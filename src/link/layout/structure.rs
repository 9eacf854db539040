//! Which lanes must stay together, or stay where they are.

use super::Class;
use crate::analysis::interface::NONE;
use crate::analysis::sets::Sets;
use crate::analysis::slots::slot_type;
use crate::ir::{Location, Mode, Type, TypeId, Types};
use crate::link::lanes::{Lane, Lanes};
use crate::link::pair::{Pair, SIDES};
use crate::link::pins::Pins;
use crate::link::reads::path_to;

/// Lanes that keep their places relative to each other.
#[derive(Debug)]
pub(super) struct Block {
    /// In the order of their scalars.
    pub(super) lanes: Vec<u32>,
    /// Its type in each stage that has it in a variable.
    pub(super) types: [Option<TypeId>; 2],
    /// It may start at another component.
    pub(super) shifts: bool,
    pub(super) is_vector: bool,
    pub(super) is_struct: bool,
    /// It has no locations of its own below the variable's.
    pub(super) is_movable: bool,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::link) struct Facts {
    /// Why it stays where it is.
    pub(in crate::link) pins: Pins,
    /// The lane's class, with what the code as it is now demands.
    pub(super) class: Class,
    /// The block that a computed index makes it part of, or [`NONE`].
    pub(super) rigid: u32,
    /// The block that is its whole aggregate variable, or [`NONE`]. That one may be split.
    pub(super) whole: u32,
    /// For each stage, the first port of its variable, or of its own if it is lowered.
    pub(super) variables: [u32; 2],
    /// For each stage, the first port of its vector, or [`NONE`] if it has no variable.
    pub(super) vectors: [u32; 2],
    /// It is part of an array, matrix or struct.
    pub(super) in_aggregate: bool,
}

impl Facts {
    pub(super) fn is_pinned(&self) -> bool {
        !self.pins.is_empty()
    }

    pub(in crate::link) fn is_rigid(&self) -> bool {
        self.rigid != NONE
    }

    pub(in crate::link) fn is_free(&self) -> bool {
        self.pins.is_empty() && !self.is_rigid()
    }
}

#[derive(Debug)]
pub(in crate::link) struct Structure {
    /// By lane.
    pub(in crate::link) facts: Vec<Facts>,
    pub(super) blocks: Vec<Block>,
}

impl Structure {
    pub(in crate::link) fn new(pair: Pair, lanes: &Lanes) -> Self {
        let mut this = Self { facts: lanes.list.iter().map(|lane| facts(pair, lane)).collect(), blocks: Vec::new() };
        this.find_rigid(pair, lanes);
        this.spread_pins(lanes);
        if this.facts.iter().any(|facts| facts.in_aggregate) {
            this.find_whole(pair, lanes);
        }
        this
    }

    fn find_rigid(&mut self, pair: Pair, lanes: &Lanes) {
        // Each group of lanes, with how deeply nested a type must be to hold it.
        let mut groups: Vec<(Vec<u32>, u32)> = Vec::new();
        for mode in SIDES {
            let (shader, interface, accesses) = (pair.shader(mode), pair.interface(mode), pair.accesses(mode));
            let lanes_of = |ports: &mut dyn Iterator<Item = u32>| ports.map(|port| lanes.of(mode, port)).collect();
            for access in accesses.list.iter().filter(|access| access.is_indirect()) {
                let depth = access.variable.map_or(0, |_| shader.types.depth(access.part));
                groups.push((lanes_of(&mut accesses.ports(access)), depth));
            }
            let narrow = lanes.list.iter().filter(|lane| pair.is_storage_only(lane));
            for id in narrow.filter_map(|lane| pair.port(lane, mode).filter(|port| port.element == 0)?.variable) {
                let depth = shader.types.depth(slot_type(&shader.types, shader.stage, &shader[id]));
                groups.push((lanes_of(&mut interface.of(id)), depth));
            }
        }
        groups.iter_mut().for_each(|(group, _)| group.retain(|&lane| lane != NONE));
        groups.retain(|(group, _)| !group.is_empty());
        if groups.is_empty() {
            return;
        }
        let mut sets = Sets::new(lanes.list.len());
        groups.iter().for_each(|(group, _)| sets.merge_all(group.iter().copied()));
        let mut depths = vec![None; lanes.list.len()];
        for (group, depth) in &groups {
            let deepest = &mut depths[sets.find(group[0]) as usize];
            *deepest = Some(*depth).max(*deepest);
        }
        let mut members: Vec<_> = lanes.indices().map(|lane| (sets.find(lane), lane)).collect();
        members.sort_unstable();
        for group in members.chunk_by(|a, b| a.0 == b.0) {
            let Some(depth) = depths[group[0].0 as usize] else { continue };
            let group: Vec<_> = group.iter().map(|&(_, lane)| lane).collect();
            let block = block_of(pair, lanes, &group, depth).filter(|block| block.is_movable);
            let pin = if block.is_none() { Pins::SHAPE } else { Pins::EMPTY };
            for &lane in &group {
                let facts = &mut self.facts[lane as usize];
                (facts.rigid, facts.pins) = (self.blocks.len() as u32, facts.pins | pin);
                facts.in_aggregate |= lanes[lane].cell.location != lanes[group[0]].cell.location;
            }
            let unmovable = Block {
                lanes: group,
                types: [None; 2],
                shifts: false,
                is_vector: false,
                is_struct: false,
                is_movable: false,
            };
            self.blocks.push(block.unwrap_or(unmovable));
        }
    }

    /// A variable stays whole if a part of it cannot move, and so do those that it feeds or reads.
    fn spread_pins(&mut self, lanes: &Lanes) {
        if self.facts.iter().all(|facts| facts.pins.is_empty()) {
            return;
        }
        let mut sets = Sets::new(lanes.list.len());
        self.blocks.iter().for_each(|block| sets.merge_all(block.lanes.iter().copied()));
        for (lane, facts) in (0..).zip(&self.facts) {
            let firsts = SIDES.into_iter().zip(facts.variables).map(|(mode, port)| lanes.of(mode, port));
            firsts.filter(|&first| first != NONE).for_each(|first| sets.merge_into(lane, first));
        }
        let mut is_pinned = vec![false; lanes.list.len()];
        (0..).zip(&self.facts).for_each(|(lane, facts)| is_pinned[sets.find(lane) as usize] |= facts.is_pinned());
        for (lane, facts) in (0..).zip(&mut self.facts) {
            facts.pins.set(Pins::NEIGHBOUR, is_pinned[sets.find(lane) as usize]);
        }
    }

    fn find_whole(&mut self, pair: Pair, lanes: &Lanes) {
        for mode in SIDES {
            let shader = pair.shader(mode);
            for (id, variable) in shader.variables_of(mode) {
                let group: Vec<_> = pair.interface(mode).of(id).map(|port| lanes.of(mode, port)).collect();
                let is_open = |&lane: &u32| {
                    self.facts
                        .get(lane as usize)
                        .is_some_and(|f| f.in_aggregate && f.pins.is_empty() && f.whole == NONE)
                };
                if group.is_empty() || !group.iter().all(is_open) {
                    continue;
                }
                let depth = shader.types.depth(slot_type(&shader.types, shader.stage, variable));
                let covers_variables = |block: &Block| {
                    SIDES.into_iter().zip(block.types).all(|(mode, ty)| {
                        let (shader, port) = (pair.shader(mode), pair.port(&lanes[group[0]], mode));
                        let whole = port
                            .and_then(|port| port.variable)
                            .map(|id| slot_type(&shader.types, shader.stage, &shader[id]));
                        ty == whole
                    })
                };
                if let Some(block) = block_of(pair, lanes, &group, depth).filter(covers_variables) {
                    group.iter().for_each(|&lane| self.facts[lane as usize].whole = self.blocks.len() as u32);
                    self.blocks.push(block);
                }
            }
        }
    }
}

fn facts(pair: Pair, lane: &Lane) -> Facts {
    let ports = SIDES.map(|mode| pair.port(lane, mode));
    let mut facts = Facts {
        pins: lane.all_pins(),
        class: lane.class.as_read(pair, lane),
        rigid: NONE,
        whole: NONE,
        variables: [lane.output, lane.input],
        vectors: [NONE; 2],
        in_aggregate: false,
    };
    for (side, mode) in SIDES.into_iter().enumerate() {
        let Some((port, id)) = ports[side].and_then(|port| Some((port, port.variable?))) else { continue };
        let shader = pair.shader(mode);
        facts.variables[side] = pair.interface(mode).of(id).start;
        facts.vectors[side] = lane.port(mode) - u32::from(port.element);
        let vector = shader.types.as_vector(slot_type(&shader.types, shader.stage, &shader[id]));
        facts.in_aggregate |= vector.is_none_or(|(scalar, count)| scalar.components() * count > 4);
    }
    facts
}

/// The lanes as one part of a variable, of the same shape in each stage that has variables.
fn block_of(pair: Pair, lanes: &Lanes, group: &[u32], depth: u32) -> Option<Block> {
    let mut block = Block {
        lanes: group.to_vec(),
        types: [None; 2],
        shifts: true,
        is_vector: false,
        is_struct: false,
        is_movable: true,
    };
    for (side, mode) in SIDES.into_iter().enumerate() {
        let variable_of = |&lane: &u32| pair.port(&lanes[lane], mode).and_then(|port| port.variable);
        let Some(id) = group.iter().find_map(variable_of) else { continue };
        if block.types[0].is_none() {
            block.lanes.sort_unstable_by_key(|&lane| lanes[lane].port(mode));
        }
        let (shader, span, first) = (pair.shader(mode), pair.interface(mode).of(id), lanes[block.lanes[0]].port(mode));
        let is_run = span.contains(&first)
            && (first..).zip(&block.lanes).all(|(port, &lane)| span.contains(&port) && lanes[lane].port(mode) == port);
        let types = &shader.types;
        let whole = slot_type(types, shader.stage, &shader[id]);
        let offset = first.checked_sub(span.start).filter(|_| is_run)?;
        let (_, ty, left) = path_to(types, whole, offset, |ty| {
            types.depth(ty) <= depth.max(1) && types.scalar_count(ty) as usize <= group.len()
        });
        (left == 0 && types.scalar_count(ty) as usize == group.len() && types.depth(ty) >= depth).then_some(())?;
        let element = types.without_arrays(ty);
        let members = types.as_struct(element).map_or(&[][..], |fields| &fields.members);
        block.types[side] = Some(ty);
        block.shifts &= types.as_vector(element).is_some_and(|(scalar, count)| scalar.components() * count <= 4);
        block.is_vector = block.shifts && element == ty;
        block.is_struct = !members.is_empty();
        block.is_movable &= members.iter().all(|member| member.io.location == Location::Unassigned);
    }
    let [output, input] = SIDES.map(|mode: Mode| &pair.shader(mode).types);
    match block.types {
        [Some(a), Some(b)] if !same_shape(output, a, input, b) => None,
        _ => Some(block),
    }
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
