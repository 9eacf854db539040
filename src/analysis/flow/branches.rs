//! The nodes of branches, and of the values that meet after them.

use super::loops::Written;
use super::memory::Content;
use super::storage::output_address;
use super::walk::{Arrival, Dependency, Frame, Held, Return, Walk};
use super::{Choice, NodeKind};
use crate::ir::{BlockId, Handle, Op, OpKind, Span, Stage, Value, View};

impl<'a> Walk<'a> {
    /// Gives each scalar that the loop may write a node for its value in any iteration.
    pub(super) fn enter_loop(&mut self, header: BlockId) -> Option<()> {
        let start = self.carried.len();
        for &written in self.shape.loops.writes.from(header) {
            let addresses: Vec<_> = match written {
                Written::Variable(variable) => self.addresses_of(variable).iter().collect(),
                Written::LoweredOutputs => self.outputs.lowered().map(output_address).collect(),
                Written::Parameter(parameter) => match self.pointer(parameter) {
                    Some(pointer) => self.addresses_of(pointer.variable).iter().collect(),
                    None => continue,
                },
            };
            self.fuel.burn(1 + 2 * addresses.len())?;
            for address in addresses {
                let node = self.unknown();
                self.late.push(Dependency { node, on: self.memory.get(address) });
                self.memory.set(address, node);
                self.carried.push(Content { address, node });
            }
        }
        self.visits[header].carried = Span::since(start, &self.carried);
        Some(())
    }

    /// The operands of a phi, each with the block that it comes from.
    pub(super) fn incoming(&self, phi: Value) -> impl Iterator<Item = (Value, BlockId)> + use<'a> {
        let shader = self.shader;
        shader.args(phi).iter().enumerate().map(move |(at, &value)| (value, shader.named(phi, at)))
    }

    pub(super) fn phi(&mut self, phi: Value, is_header: bool) -> Option<()> {
        let here = self.shader[phi].block()?;
        let mut ways: Vec<_> = self.incoming(phi).filter(|&(_, from)| self.was_taken(from, here)).collect();
        ways.sort_unstable_by_key(|&(_, from)| from);
        self.fuel.burn(self.shader.args(phi).len())?;
        let count = self.node_count(self.shader[phi].ty);
        let site = self.flow.push(NodeKind::Site(phi), self.block, &[]);
        self.held[phi] = Held::after(site, count);
        let is_followed = !is_header && self.is_followed(self.shader[phi].ty);
        for index in 0..count {
            if is_followed {
                self.scratch.clear();
                self.scratch.extend(ways.iter().map(|&(value, _)| self.held[value].scalar(index)));
                self.flow.push_merge(self.block?, Some(site), &self.scratch);
            } else {
                self.flow.push(NodeKind::Opaque, Some(site), &[]);
            }
        }
        ways.into_iter().try_for_each(|(value, from)| self.feed_phi(phi, value, from, !is_followed))
    }

    /// Makes a phi depend on the edge from a block, and on the value that comes with it.
    fn feed_phi(&mut self, phi: Value, value: Value, from: BlockId, with_value: bool) -> Option<()> {
        let (result, value) = (self.held[phi], self.held[value]);
        self.late.extend(self.visits[from].terminator.map(|on| Dependency { node: result.site(), on }));
        if with_value {
            let reads = self.escape(value);
            self.flow.roots.extend(reads.iter());
            self.fuel.burn(result.nodes.count as usize)?;
            self.late.extend(
                (0..).zip(result.nodes.iter()).map(|(index, node)| Dependency { node, on: value.scalar(index) }),
            );
        }
        Some(())
    }

    /// Notes the condition that picks between the two ways into the current block, if one does.
    pub(super) fn note_choice(&mut self, block: BlockId, ways: [BlockId; 2]) -> Option<()> {
        let (shader, shape) = (self.shader, self.shape);
        let fork = shape.dominators.parent(block)?;
        let branch = shader[fork].last().filter(|&branch| shader[branch].op == Op::Branch)?;
        let comes_by = |way: BlockId, side: usize| match shader.named(branch, side) {
            target if target == block => way == fork,
            target => shape.predecessors.from(target).len() == 1 && shape.dominators.dominates(target, way),
        };
        let if_true = (0..2).find(|&way| comes_by(ways[way], 0) && comes_by(ways[1 - way], 1))?;
        let condition = self.held[shader.args(branch)[0]].nodes.first;
        self.flow.choices.push(Choice { join: self.block?, condition, if_true });
        Some(())
    }

    fn was_taken(&self, from: BlockId, to: BlockId) -> bool {
        let terminator = self.visits[from].terminator.and_then(|site| self.flow.inst(site));
        terminator.is_some_and(|terminator| self.decided_target(terminator).is_none_or(|target| target == to))
    }

    /// The only block that a branch can go to, if its condition is constant.
    fn decided_target(&self, terminator: Value) -> Option<BlockId> {
        let condition = *self.shader.args(terminator).first().filter(|_| self.folds_branches)?;
        let (bits, targets) = (self.flow.constant(self.held[condition].nodes.first)?, self.shader.literals(terminator));
        let target = match self.shader[terminator].op {
            Op::Branch => targets[usize::from(bits == 0)],
            Op::Switch => {
                let width = self.shader.types.scalar_of(self.shader[condition].ty)?.bits;
                let matches = |case: &&[u64]| (case[0] ^ bits) << (64 - width) == 0;
                targets[1..].chunks(2).find(matches).map_or(targets[0], |case| case[1])
            }
            _ => return None,
        };
        Some(BlockId::from_index(target as usize))
    }

    pub(super) fn terminator(&mut self, view: &View, block: BlockId, frame: &mut Frame) -> Option<()> {
        let (shader, inst, op) = (self.shader, view.value, view.op);
        let returned = view.args.first().filter(|_| op == Op::Return);
        let site = match returned {
            Some(&value) if self.is_followed(shader[value].ty) => self.flow.push(NodeKind::Site(inst), self.block, &[]),
            _ => self.site_on_operands(view).site(),
        };
        if let Some(&value) = returned {
            self.flow.push_copies(site, self.held[value].nodes);
            self.fuel.burn(self.held[value].nodes.count as usize)?;
        }
        let visit = &mut self.visits[block];
        (visit.terminator, visit.mark) = (Some(site), self.memory.mark());
        if matches!(op, Op::Branch | Op::Switch) {
            self.flow.branches.push(site);
        }
        if op.kind() == OpKind::Exit && frame.call.is_some() {
            self.flow.first_hidden_exit.get_or_insert(site);
        }
        if op.kind() == OpKind::Exit || self.shape.trapped.binary_search(&block).is_ok() {
            self.flow.roots.push(site);
        }
        match op {
            Op::Return if frame.call.is_some() => {
                frame.returns.push(Return { memory: self.memory.snapshot(frame.mark, self.fuel)?, value: site + 1 });
            }
            Op::Return | Op::Halt if shader.stage != Stage::Geometry => self.export_all(site)?,
            _ => {}
        }
        match self.decided_target(inst) {
            Some(target) => self.edge(block, target),
            None => op.targets(view.literals).try_for_each(|to| self.edge(block, to)),
        }
    }

    fn edge(&mut self, from: BlockId, to: BlockId) -> Option<()> {
        self.fuel.burn(1)?;
        self.flow.taken.push((from, to));
        if self.shape.dominators.dominates(to, from) && !self.visits[to].is_unrolled {
            return self.back_edge(from, to);
        }
        let is_join = self.shape.predecessors.from(to).len() > 1;
        let is_repeat = self.visits[to].arrivals.last().is_some_and(|last| last.from == from);
        if is_join && !is_repeat {
            let memory = self.memory.snapshot(self.visits[self.shape.dominators.parent(to)?].mark, self.fuel)?;
            self.visits[to].arrivals.push(Arrival { from, memory });
        }
        self.visits[to].is_reached = true;
        Some(())
    }

    fn back_edge(&mut self, from: BlockId, header: BlockId) -> Option<()> {
        let (shader, carried) = (self.shader, &self.carried[self.visits[header].carried.range()]);
        self.fuel.burn(carried.len())?;
        self.late
            .extend(carried.iter().map(|&Content { address, node }| Dependency { node, on: self.memory.get(address) }));
        for phi in shader.insts(header).take_while(|&inst| shader[inst].op == Op::Phi) {
            self.fuel.burn(shader.args(phi).len())?;
            let (value, _) = self.incoming(phi).find(|&(_, block)| block == from)?;
            self.feed_phi(phi, value, from, true)?;
        }
        Some(())
    }
}
