//! Lanes that neither stage declared.

use super::address::PortAddress;
use super::class::Class;
use super::lanes::{Lane, LaneId, Lanes, Need};
use super::pair::Sides;
use super::stage::LinkStage;
use crate::ir::slots::Cell;
use crate::ir::{Location, Mode, Qualifiers, Run, Scalar, Variable};

/// What some new lanes of 32 bits have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NewLanes {
    pub(crate) class: Class,
    pub(crate) scalar: Scalar,
    pub(crate) is_convergent: bool,
}

impl Lanes {
    /// Adds lanes without ports, past all others. Only the packer gives them a place to travel in.
    pub(crate) fn reserve(&mut self, like: NewLanes, count: u32) -> Run<LaneId> {
        let first = self.list.next_handle();
        let free = self.all().map(|lane| lane.cell.number() + 1).max().unwrap_or(0);
        for index in 0..count {
            let cell =
                Cell { location: Location::Generic(free + index / 4), component: index as u8 % 4, high_half: false };
            let mut lane = Lane::without_ports(cell, like.scalar, like.class);
            (lane.need, lane.is_new, lane.is_convergent) = (Need::Consumer, true, like.is_convergent);
            self.list.push(lane);
        }
        self.list.since(first)
    }

    /// Adds lanes, and gives them their ports in both stages. Those that are `lowered` get no variables.
    pub(crate) fn grow(
        &mut self,
        producer: &mut LinkStage,
        consumer: &mut LinkStage,
        lowered: Sides<bool>,
        like: NewLanes,
        count: u32,
    ) -> Vec<Sides<PortAddress>> {
        let mut addresses = Vec::new();
        let lanes: Vec<_> = self.reserve(like, count).iter().collect();
        for vector in lanes.chunks(4) {
            let outputs = self.declare(producer, Mode::Output, lowered.output, like, vector);
            let inputs = self.declare(consumer, Mode::Input, lowered.input, like, vector);
            addresses.extend(outputs.into_iter().zip(inputs).map(|(output, input)| Sides { output, input }));
        }
        addresses
    }

    fn declare(
        &mut self,
        stage: &mut LinkStage,
        mode: Mode,
        is_lowered: bool,
        like: NewLanes,
        vector: &[LaneId],
    ) -> Vec<PortAddress> {
        let (first, length) = (self[vector[0]].cell, vector.len() as u32);
        let mut io = Qualifiers { location: first.location, ..Qualifiers::default() };
        like.class.write_to(&mut io, mode);
        let ports = if is_lowered {
            stage.add_lowered(mode, io, like.scalar, length)
        } else {
            let ty = stage.shader_mut().types.vector(like.scalar, length);
            stage.add_variable(Variable { io, ..Variable::new(format!("moved{}", first.number()), ty, mode) })
        };
        vector.iter().zip(ports.iter()).for_each(|(&lane, port)| self.connect(lane, mode, port));
        ports.iter().map(|port| PortAddress::of_new(stage.interface(mode), port)).collect()
    }
}
