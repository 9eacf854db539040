//! Runs all invocations of a stage together, as one subgroup.
//!
//! Those that are furthest back in the code go first. Blocks are in structured order, so they meet again
//! after a branch's arms and after a loop's last block, and a block that breaks out runs in its own iteration.

use super::foreign::Typed;
use super::hazards::Fault;
use super::invocation::{Fallible, Group, Invocation};
use super::BARRIER;
use stagelink::ir::{BlockId, Effects, Handle, Op, Shader, Value};

/// The invocations that are active at an instruction.
pub struct Active {
    pub mask: u32,
    /// Each one's operands, if the instruction is foreign.
    pub operands: Vec<Vec<Typed>>,
}

/// Where each instruction stands in the code.
pub struct Order(Vec<usize>);

impl Order {
    pub fn new(shader: &Shader) -> Self {
        let mut order = vec![0; shader.value_bound()];
        let blocks = shader.functions.iter().flat_map(|(_, function)| &function.blocks);
        blocks.flat_map(|&block| shader.insts(block)).enumerate().for_each(|(at, inst)| order[inst.index()] = at);
        Self(order)
    }

    pub fn of(&self, inst: Value) -> usize {
        self.0[inst.index()]
    }

    /// Whether an invocation must let those behind it catch up first.
    pub fn is_meeting_point(&self, shader: &Shader, inst: Value) -> bool {
        let goes_back = |block: BlockId| shader[block].first().is_some_and(|first| self.of(first) <= self.of(inst));
        let ends_iteration =
            shader[inst].op.is_terminator() && shader.successors(shader[inst].block().unwrap()).any(goes_back);
        ends_iteration || is_collective(shader, inst)
    }
}

pub fn is_collective(shader: &Shader, inst: Value) -> bool {
    let may_be = |effects: Effects| effects.contains(Effects::CROSS_INVOCATION) || !effects.contains(Effects::KNOWN);
    shader[inst].op == Op::Foreign && may_be(shader.effects(inst))
}

/// Runs `size` invocations of each group to their end.
pub fn run(groups: &mut [Group], size: usize) -> Fallible {
    let mut lanes = Vec::new();
    for group in groups.iter_mut() {
        for id in 0..size {
            lanes.push(Invocation::new(group, id)?);
            // Initializers take effect before any invocation starts.
            group.output_uses = Default::default();
        }
    }
    loop {
        let positions: Vec<_> = lanes.iter().map(|lane| lane.position(groups[0].order)).collect();
        let Some(first) = positions.iter().flatten().min() else { return Ok(()) };
        let chosen: Vec<_> = (0..lanes.len()).filter(|&lane| positions[lane].as_ref() == Some(first)).collect();
        let (shader, inst) = (groups[0].shader, lanes[chosen[0]].next.unwrap());
        let mut active = Active { mask: 0, operands: Vec::new() };
        for &lane in &chosen {
            let group = &mut groups[lane / size];
            active.mask |= 1 << lane;
            if is_collective(shader, inst) {
                active.operands.push(lanes[lane].shared_operands(group, inst)?);
            }
        }
        if is_collective(shader, inst) && shader.literals(inst)[0] == BARRIER {
            groups[0].output_uses = Default::default();
            groups[0].trace.hazards.faults.extend((chosen.len() < lanes.len()).then_some(Fault::DivergentBarrier));
        }
        chosen.iter().try_for_each(|&lane| lanes[lane].run(&mut groups[lane / size], &active))?;
    }
}
