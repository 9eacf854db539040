//! The nodes of branches, and of the values that meet after them.

use super::loops::Written;
use super::walk::{Frame, Held, Walk};
use super::What;
use crate::analysis::interface::NONE;
use crate::ir::{BlockId, Handle, Op, OpKind, Stage, Value, View};

impl<'a> Walk<'a> {
    /// Gives each cell that the loop may write a node for its value in any iteration.
    pub(super) fn enter_loop(&mut self, header: u32) -> Option<()> {
        let start = self.carried.len() as u32;
        for &written in self.shape.loop_writes.from(header) {
            let cells = match Written::decode(written) {
                Written::Variable(variable) => self.cells_of(variable),
                Written::LoweredOutputs => self.outputs.lowered(),
                Written::Parameter(parameter) => match self.pointers.get(self.held[parameter].pointer as usize) {
                    Some(pointer) => self.cells_of(pointer.variable),
                    None => continue,
                },
            };
            self.fuel.burn(1 + 2 * cells.len())?;
            for cell in cells {
                let node = self.flow.push(What::Opaque, NONE, &[]);
                self.late.push((node, self.memory.get(cell)));
                self.memory.set(cell, node);
                self.carried.push((cell, node));
            }
        }
        self.visits[header as usize].carried = start..self.carried.len() as u32;
        Some(())
    }

    /// The operands of a phi, each with the block that it comes from.
    fn incoming(&self, phi: Value) -> impl Iterator<Item = (Value, u32)> + use<'a> {
        let shader = self.shader;
        shader.args(phi).iter().copied().zip(shader.literals(phi).iter().map(|&block| block as u32))
    }

    #[inline(never)]
    pub(super) fn phi(&mut self, phi: Value, is_header: bool) -> Option<()> {
        let here = self.shader[phi].block()?.index() as u32;
        let mut ways: Vec<_> = self.incoming(phi).filter(|&(_, from)| self.was_taken(from, here)).collect();
        ways.sort_unstable_by_key(|&(_, from)| from);
        self.fuel.burn(self.shader.args(phi).len())?;
        let count = self.node_count(self.shader[phi].ty);
        let site = self.flow.push(What::Site(phi), self.block, &[]);
        self.held[phi] = Held { first: site + 1, count, pointer: NONE };
        let is_followed = !is_header && self.is_followed(self.shader[phi].ty);
        for index in 0..count {
            if is_followed {
                self.scratch.clear();
                self.scratch.extend(ways.iter().map(|&(value, _)| self.held[value].scalar(index)));
                self.flow.push_merge(self.block, site, &self.scratch);
            } else {
                self.flow.push(What::Opaque, site, &[]);
            }
        }
        ways.into_iter().try_for_each(|(value, from)| self.feed_phi(phi, value, from, !is_followed))
    }

    /// Makes a phi depend on the edge from a block, and on the value that comes with it.
    fn feed_phi(&mut self, phi: Value, value: Value, from: u32, with_value: bool) -> Option<()> {
        let (result, value) = (self.held[phi], self.held[value]);
        self.late.push((result.site(), self.visits[from as usize].terminator));
        if with_value {
            let reads = self.escape(value);
            self.flow.roots.extend(reads);
            self.fuel.burn(result.count as usize)?;
            self.late.extend((0..result.count).map(|index| (result.first + index, value.scalar(index))));
        }
        Some(())
    }

    fn was_taken(&self, from: u32, to: u32) -> bool {
        let terminator = self.flow.inst(self.visits[from as usize].terminator);
        terminator.is_some_and(|terminator| self.decided_target(terminator).is_none_or(|target| target == to))
    }

    /// The only block that a branch can go to, if its condition is constant.
    fn decided_target(&self, terminator: Value) -> Option<u32> {
        let condition = *self.shader.args(terminator).first().filter(|_| self.folds_branches)?;
        let (bits, targets) = (self.flow.constant(self.held[condition].first)?, self.shader.literals(terminator));
        let target = match self.shader[terminator].op {
            Op::Branch => targets[usize::from(bits == 0)],
            Op::Switch => {
                let width = self.shader.types.scalar_of(self.shader[condition].ty)?.bits;
                let matches = |case: &&[u64]| (case[0] ^ bits) << (64 - width) == 0;
                targets[1..].chunks(2).find(matches).map_or(targets[0], |case| case[1])
            }
            _ => return None,
        };
        Some(target as u32)
    }

    #[inline(never)]
    pub(super) fn terminator(&mut self, view: &View, block: u32, frame: &mut Frame) -> Option<()> {
        let (shader, inst, op) = (self.shader, view.value, view.op);
        let returned = view.args.first().filter(|_| op == Op::Return);
        let site = match returned {
            Some(&value) if self.is_followed(shader[value].ty) => self.flow.push(What::Site(inst), self.block, &[]),
            _ => self.site_on_operands(view).site(),
        };
        if let Some(&value) = returned {
            self.flow.push_copies(site, self.held[value].nodes());
            self.fuel.burn(self.held[value].count as usize)?;
        }
        let visit = &mut self.visits[block as usize];
        (visit.terminator, visit.mark) = (site, self.memory.mark());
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
                frame.returns.push((self.memory.snapshot(frame.mark, self.fuel)?, site + 1));
            }
            Op::Return | Op::Halt if shader.stage != Stage::Geometry => self.export_all(site)?,
            _ => {}
        }
        if let Some(target) = self.decided_target(inst) {
            return self.edge(block, target);
        }
        op.targets(view.literals).try_for_each(|to| self.edge(block, to.index() as u32))
    }

    fn edge(&mut self, from: u32, to: u32) -> Option<()> {
        self.fuel.burn(1)?;
        self.flow.taken.push((from, to));
        if self.shape.dominators.dominates(to, from) {
            return self.back_edge(from, to);
        }
        let dominator = self.shape.dominators.parent[to as usize];
        let is_join = self.shape.predecessors.from(to).len() > 1;
        let is_repeat = self.visits[to as usize].arrivals.last().is_some_and(|&(last, _)| last == from);
        if is_join && !is_repeat {
            let memory = self.memory.snapshot(self.visits[dominator as usize].mark, self.fuel)?;
            self.visits[to as usize].arrivals.push((from, memory));
        }
        self.visits[to as usize].is_reached = true;
        Some(())
    }

    fn back_edge(&mut self, from: u32, header: u32) -> Option<()> {
        let (shader, span) = (self.shader, self.visits[header as usize].carried.clone());
        self.fuel.burn(span.len())?;
        let carried = &self.carried[span.start as usize..span.end as usize];
        self.late.extend(carried.iter().map(|&(cell, node)| (node, self.memory.get(cell))));
        for phi in shader.insts(BlockId::from_index(header as usize)).take_while(|&inst| shader[inst].op == Op::Phi) {
            self.fuel.burn(shader.args(phi).len())?;
            let (value, _) = self.incoming(phi).find(|&(_, block)| block == from)?;
            self.feed_phi(phi, value, from, true)?;
        }
        Some(())
    }
}
