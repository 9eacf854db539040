//! The walk through blocks and calls.

use super::memory::{Address, Content, Mark, Memory, Snapshot};
use super::pointers::{Pointer, PointerId};
use super::shape::Shape;
use super::storage::{output_address, Storage};
use super::{Export, Flow, Frequency, Fuel, NodeId, NodeKind, MAX_SCALARS, UNDEFINED};
use crate::analysis::interface::{Interface, PortId};
use crate::graph::Edges;
use crate::ir::{
    Arena, BlockId, Effects, FunctionId, InstFlags, Op, Run, Shader, Span, Table, TypeId, Value, VarId, View,
};

/// The nodes of a value in the current run of its function.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub(super) nodes: Run<NodeId>,
    /// Where it points, if that is known.
    pub(super) pointer: Option<PointerId>,
}

impl Held {
    const UNDEFINED: Self = Self { nodes: Run { first: UNDEFINED, count: 1 }, pointer: None };

    /// The result whose nodes follow a site.
    pub(super) fn after(site: NodeId, count: u32) -> Self {
        Self { nodes: Run::new(site + 1, count), pointer: None }
    }

    /// A scalar, or a lump, stands for every index.
    pub(super) fn scalar(self, index: u32) -> NodeId {
        self.nodes.first + index.min(self.nodes.count.saturating_sub(1))
    }

    /// The site of an instruction that has one ahead of its nodes.
    pub(super) fn site(self) -> NodeId {
        self.nodes.first.back(1)
    }
}

/// A block in the current run of its function.
#[derive(Clone, Default)]
pub(super) struct Visit {
    pub(super) node: Option<NodeId>,
    pub(super) terminator: Option<NodeId>,
    /// The trail at the block's end.
    pub(super) mark: Mark,
    pub(super) arrivals: Vec<Arrival>,
    pub(super) is_reached: bool,
    /// For a loop header, its span of [`Walk::carried`].
    pub(super) carried: Span,
    /// It heads a loop that is walked once for each iteration.
    pub(super) is_unrolled: bool,
    /// The iteration before has given its phis their values.
    pub(super) has_phis: bool,
}

/// What a walk learns too late, so that another must start knowing it.
pub(super) struct Lessons {
    /// The variables whose address escapes; empty until one does.
    pub(super) escaped: Table<VarId, bool>,
    /// The headers of loops that cannot be unrolled; None if no loop is to be.
    pub(super) rolled: Option<Table<BlockId, bool>>,
}

/// An edge that was taken to a block.
#[derive(Clone)]
pub(super) struct Arrival {
    pub(super) from: BlockId,
    pub(super) memory: Snapshot,
}

/// One run of a function.
#[derive(Default)]
pub(super) struct Frame {
    pub(super) call: Option<Value>,
    pub(super) site: Option<NodeId>,
    pub(super) mark: Mark,
    pub(super) returns: Vec<Return>,
}

pub(super) struct Return {
    pub(super) memory: Snapshot,
    /// The first node of what it returns.
    pub(super) value: NodeId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Dependency {
    pub(super) node: NodeId,
    pub(super) on: NodeId,
}

pub(super) struct Walk<'a> {
    pub(super) shader: &'a Shader,
    pub(super) shape: &'a Shape,
    pub(super) inputs: &'a Interface,
    pub(super) outputs: &'a Interface,
    pub(super) flow: Flow,
    pub(super) fuel: &'a mut Fuel,
    pub(super) held: Table<Value, Held>,
    pub(super) memory: Memory,
    pub(super) storage: Table<VarId, Storage>,
    /// The variables that have an initializer.
    pub(super) initialized: Vec<VarId>,
    /// The addresses of each function's locals; empty if nothing can be called.
    pub(super) locals: Table<FunctionId, Run<Address>>,
    pub(super) pointers: Arena<PointerId, Pointer>,
    /// What computed indices may add to pointers.
    pub(super) offsets: Vec<u32>,
    pub(super) lessons: &'a mut Lessons,
    pub(super) must_restart: bool,
    /// How many loops are being unrolled.
    pub(super) unrolling: u32,
    /// Dependencies that are found after their node.
    pub(super) late: Vec<Dependency>,
    pub(super) scratch: Vec<NodeId>,
    pub(super) ports: Vec<Option<PortId>>,
    /// The node of the block being walked.
    pub(super) block: Option<NodeId>,
    /// The current [`Export::segment`].
    pub(super) segment: NodeId,
    /// See [`Flow::writing_segments`].
    pub(super) writing_segments: Vec<(PortId, NodeId)>,
    pub(super) visits: Table<BlockId, Visit>,
    /// The node that stands for each scalar that a loop may write.
    pub(super) carried: Vec<Content>,
    /// An instruction of unknown effect may matter even where it seems never to run.
    pub(super) folds_branches: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        shader: &'a Shader,
        shape: &'a Shape,
        inputs: &'a Interface,
        outputs: &'a Interface,
        lessons: &'a mut Lessons,
        fuel: &'a mut Fuel,
    ) -> Self {
        let size = shader.value_bound();
        let mut flow = Flow { runs: Table::filled(shader.blocks().len(), 0), ..Flow::default() };
        flow.nodes.reserve(4 * size + 32);
        flow.deps.reserve(4 * size + 32);
        flow.exports.reserve(outputs.ports.len());
        flow.push(NodeKind::Undefined, None, &[]);
        Self {
            shader,
            shape,
            inputs,
            outputs,
            flow,
            fuel,
            held: Table::filled(size, Held::UNDEFINED),
            memory: Memory::with_capacity(outputs.ports.len() + 3 * shader.variable_bound()),
            storage: Table::filled(shader.variable_bound(), Storage::Unfollowed),
            initialized: Vec::new(),
            locals: Table::filled(if shader.functions.len() > 1 { shader.functions.len() } else { 0 }, Run::default()),
            pointers: Arena::with_capacity(2 * shader.variable_bound() + size.min(16)),
            offsets: vec![0],
            lessons,
            must_restart: false,
            unrolling: 0,
            late: Vec::new(),
            scratch: Vec::new(),
            ports: Vec::new(),
            block: None,
            segment: UNDEFINED,
            writing_segments: Vec::new(),
            visits: Table::filled(shader.blocks().len(), Visit::default()),
            carried: Vec::new(),
            folds_branches: true,
        }
    }

    pub(super) fn run(&mut self) -> Option<()> {
        let shader = self.shader;
        self.allocate_variables()?;
        for (value, inst) in shader.picked(|inst| inst.block().is_none() || inst.op == Op::Foreign) {
            let inst = shader.view(value, inst);
            match inst.op {
                Op::Removed => {}
                Op::Foreign if inst.block.is_some() => self.folds_branches &= inst.effects().contains(Effects::KNOWN),
                Op::Var => {
                    self.held[value] = Held { pointer: self.pointer_to(shader.named(value, 0)), ..Held::UNDEFINED }
                }
                Op::Const if self.is_followed(inst.ty) => {
                    self.constant(&inst, None);
                    self.fuel.burn(1 + self.held[value].nodes.count as usize)?;
                }
                _ => self.floating(&inst)?,
            }
        }
        self.initialize_variables();
        self.function(shader.entry, &mut Frame::default())
    }

    #[inline(never)]
    fn floating(&mut self, inst: &View) -> Option<()> {
        self.instruction(inst)
    }

    pub(super) fn finish(mut self) -> Flow {
        self.late.sort_unstable();
        for group in self.late.chunk_by(|a, b| a.node == b.node) {
            self.flow.set_deps(group[0].node, group.iter().map(|dependency| dependency.on));
        }
        let exports = self.flow.exports.iter().map(|&export| (export.port, export));
        self.flow.exports_by_port = Edges::new(self.outputs.ports.len(), exports);
        if !self.writing_segments.is_empty() {
            self.flow.segments_by_port = Edges::new(self.outputs.ports.len(), self.writing_segments.iter().copied());
        }
        self.flow
    }

    /// Charges for the nodes and dependencies that `step` adds.
    #[inline(always)]
    pub(super) fn metered(&mut self, step: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let size = |walk: &Self| walk.flow.nodes.len() + (walk.flow.deps.len() + walk.offsets.len()) / 4;
        let before = size(self);
        step(self)?;
        self.fuel.burn(1 + size(self) - before)
    }

    fn function(&mut self, function: FunctionId, frame: &mut Frame) -> Option<()> {
        let order = self.shape.order.from(function);
        self.fuel.burn(order.len())?;

        order.iter().for_each(|&block| self.visits[block] = Visit::default());
        self.visits[order[0]].is_reached = true;
        self.blocks(order, frame)?;
        self.note_controllers(order)
    }

    pub(super) fn blocks(&mut self, mut order: &[BlockId], frame: &mut Frame) -> Option<()> {
        while let Some(&block) = order.first() {
            let mut count = 1;
            if self.visits[block].is_reached && self.may_unroll(block) {
                count = order.iter().take_while(|&&other| self.shape.dominators.dominates(block, other)).count();
                self.unroll(&order[..count], frame)?;
            } else if self.visits[block].is_reached {
                self.block(block, frame)?;
            }
            order = &order[count..];
        }
        Some(())
    }

    /// Makes the last run of each block depend on the branches that decide whether it runs.
    pub(super) fn note_controllers(&mut self, blocks: &[BlockId]) -> Option<()> {
        for &block in blocks {
            let (node, controllers) = (self.visits[block].node, self.shape.controllers.from(block));
            if let Some(node) = node.filter(|_| !controllers.is_empty()) {
                self.fuel.burn(controllers.len())?;
                self.flow.set_deps(node, controllers.iter().filter_map(|&branch| self.visits[branch].terminator));
            }
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn block(&mut self, block: BlockId, frame: &mut Frame) -> Option<()> {
        let (shader, shape) = (self.shader, self.shape);
        let frequency = frame.site.map_or(Frequency::ONCE, |call| self.flow.frequency(call)) * shape.frequency(block);
        let node = self.flow.push(NodeKind::Block(frequency), frame.site, &[]);
        self.flow.runs[block] += 1;
        (self.block, self.segment, self.visits[block].node) = (Some(node), node, Some(node));
        if let Some(dominator) = shape.dominators.parent(block).and_then(|parent| self.visits.get(parent)) {
            self.memory.undo(dominator.mark);
        }
        let mut arrivals = std::mem::take(&mut self.visits[block].arrivals);
        if !arrivals.is_empty() {
            arrivals.sort_unstable_by_key(|arrival| arrival.from);
            self.memory.join(
                arrivals.iter().map(|arrival| &arrival.memory),
                node,
                Run::default(),
                &mut self.flow,
                self.fuel,
            )?;
        }
        let is_header = shape.is_loop_header(block) && !self.visits[block].is_unrolled;
        if is_header {
            self.enter_loop(block)?;
        } else if let [one, other] = &arrivals[..] {
            self.note_choice(block, [one.from, other.from]);
        }
        let mut arguments = frame.call.map_or(&[][..], |call| shader.args(call)).iter();
        for (value, inst) in shader.code_of(block) {
            let inst = shader.view(value, inst);
            match inst.op {
                Op::Param => self.metered(|walk| arguments.next().map(|&argument| walk.copy(&inst, argument)))?,
                Op::Phi if self.visits[block].has_phis => {}
                Op::Phi => self.metered(|walk| walk.phi(value, is_header))?,
                Op::Call => self.call(value)?,
                op if op.is_terminator() => self.terminator(&inst, block, frame)?,
                _ => self.instruction(&inst)?,
            }
            if inst.flags.contains(InstFlags::RELAXED) && self.is_followed(inst.ty) {
                self.held[value].nodes.iter().for_each(|node| self.relax(node));
            }
        }
        Some(())
    }

    /// Notes that a node which passes a value on may give back fewer bits than it was given.
    #[inline(never)]
    pub(super) fn relax(&mut self, node: NodeId) {
        let (shader, flow) = (self.shader, &mut self.flow);
        let same = flow[node].same;
        let was_relaxed = matches!(flow[same].kind, NodeKind::Compute(Op::Copy))
            || flow.inst_of(same).is_some_and(|inst| shader[inst].flags.contains(InstFlags::RELAXED));
        match flow[node].kind {
            _ if same == node || same == UNDEFINED || was_relaxed || flow.constant(node).is_some() => return,
            NodeKind::Copy(source) => flow.set_deps(node, [source].into_iter()),
            // It has the value of its first dependency.
            NodeKind::Compute(_) | NodeKind::Merge(_) => {}
            _ => return,
        }
        (flow.nodes[node].kind, flow.nodes[node].same) = (NodeKind::Compute(Op::Copy), node);
    }

    #[inline(never)]
    fn call(&mut self, call: Value) -> Option<()> {
        let (shader, block) = (self.shader, self.block);
        let callee: FunctionId = shader.named(call, 0);
        // No constant can stand in for a dead pointer or resource, so the call needs those.
        let start = self.flow.deps.len();
        let needed = shader.args(call).iter().filter(|&&arg| !shader.types.is_plain(shader[arg].ty));
        self.flow.deps.extend(needed.flat_map(|&arg| self.held[arg].nodes.iter()));
        let site = self.flow.push_since(NodeKind::Site(call), block, start);
        let count = self.node_count(shader[call].ty);
        (0..count).for_each(|_| _ = self.flow.push(NodeKind::Opaque, Some(site), &[]));
        self.fuel.burn(1 + count as usize + self.flow.deps.len() - start)?;

        let mut frame = Frame { call: Some(call), site: Some(site), mark: self.memory.mark(), returns: Vec::new() };
        self.function(callee, &mut frame)?;
        (self.block, self.segment) = (block, site);
        self.memory.undo(frame.mark);
        let memories = frame.returns.iter().map(|returned| &returned.memory);
        self.memory.join(memories, site, self.locals[callee], &mut self.flow, self.fuel)?;
        for index in 0..count {
            self.scratch.clear();
            self.scratch.extend(frame.returns.iter().map(|returned| returned.value + index));
            let returned = self.flow.push_merge(site, None, &self.scratch);
            self.flow.nodes[site + 1 + index].kind = NodeKind::Copy(returned);
            self.flow.set_same(site + 1 + index, returned);
        }
        self.held[call] = Held::after(site, count);
        Some(())
    }

    /// Records what the outputs hold when a vertex or the shader ends.
    pub(super) fn export_all(&mut self, site: NodeId) -> Option<()> {
        if !self.shader.stage.shares_outputs() {
            let ports = self.outputs.ports.handles();
            self.fuel.burn(ports.len())?;
            let exports = ports.map(|port| Export {
                port,
                value: self.memory.get(output_address(port)),
                site: Some(site),
                vertex: None,
                segment: site,
            });
            self.flow.exports.extend(exports);
        }
        Some(())
    }

    /// Whether values of this type have a node for each scalar, with its own dependencies.
    #[inline(always)]
    pub(super) fn is_followed(&self, ty: TypeId) -> bool {
        self.shader.types.is_plain(ty) && self.shader.types.scalar_count(ty) <= MAX_SCALARS
    }

    #[inline(always)]
    pub(super) fn node_count(&self, ty: TypeId) -> u32 {
        Some(self.shader.types.scalar_count(ty)).filter(|_| self.is_followed(ty)).unwrap_or(1)
    }
}
