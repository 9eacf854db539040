//! What a stage's code costs, once its driver has compiled it.
//!
//! `u.a * u.b + x` has two operations, but its product is *fused* with the sum and costs nothing. If the
//! product also decides a branch, it *steers*: the driver counts on its being the same in all invocations.

use crate::analysis::flow::{Flow, Frequency, Live, NodeId, NodeKind};
use crate::analysis::interface::{Interface, Port, PortId};
use crate::ir::fold::is_number;
use crate::ir::path::root_variable;
use crate::ir::{Effects, Interpolation, Mode, Op, Scalar, ScalarKind, Shader, Stage, Table, Value};
use crate::link::boundary::{Costs, Work};

/// What a compiler would make of each live node.
pub(super) struct Compiled<'a> {
    shader: &'a Shader,
    flow: &'a Flow,
    live: &'a Live,
    diverges: Table<NodeId, bool>,
    /// Whether it is used other than as an addend that takes its product in.
    stands_alone: Table<NodeId, bool>,
}

impl<'a> Compiled<'a> {
    pub(super) fn new(shader: &'a Shader, flow: &'a Flow, live: &'a Live) -> Self {
        let count = flow.nodes.len();
        let (mut diverges, mut stands_alone) = (Table::filled(count, false), Table::filled(count, false));
        flow.ends().for_each(|end| stands_alone[flow[end].same] = true);
        for (id, node) in flow.nodes.iter().filter(|&(id, _)| live.nodes[id]) {
            let is_source = matches!(node.kind, NodeKind::Input(_) | NodeKind::FromInput(_) | NodeKind::System(..));
            diverges[id] = is_source || operands(flow, id).any(|operand| diverges[operand]);
            let is_product = |&dep: &NodeId| matches!(flow[dep].kind, NodeKind::Compute(Op::FMul | Op::FDiv));
            let used = || flow.deps(id).iter().map(|&dep| flow[dep].same).filter(|_| node.same == id);
            let is_sum = matches!(node.kind, NodeKind::Compute(Op::FAdd | Op::FSub));
            let fused = used().find(is_product).filter(|_| is_sum);
            used().filter(|&dep| Some(dep) != fused).for_each(|dep| stands_alone[dep] = true);
        }
        Self { shader, flow, live, diverges, stands_alone }
    }

    pub(super) fn is_fused(&self, node: NodeId) -> bool {
        !self.stands_alone[node]
    }

    /// The nodes that feed a branch or an address which is the same in all invocations.
    pub(super) fn steering(&self) -> Table<NodeId, bool> {
        let flow = self.flow;
        let is_address = |&site: &NodeId| {
            flow.inst(site).is_some_and(|inst| match self.shader[inst].op {
                Op::Foreign => self.shader.effects(inst).intersects(Effects::READS_UNIFORM | Effects::READS_MEMORY),
                op => op == Op::Access,
            })
        };
        let sites = flow.nodes.handles().filter(is_address).chain(flow.branches().iter().copied());
        let mut pending: Vec<_> =
            sites.filter(|&site| self.live.nodes[site]).flat_map(|site| operands(flow, site)).collect();
        let mut steers = Table::filled(flow.nodes.len(), false);
        while let Some(node) = pending.pop() {
            if !self.diverges[node] && !std::mem::replace(&mut steers[node], true) {
                pending.extend(operands(flow, node));
            }
        }
        steers
    }

    /// The price of one run of a node.
    fn price(&self, node: NodeId, costs: &Costs) -> Option<u64> {
        let (shader, flow) = (self.shader, self.flow);
        let (deps, size) = (flow.deps(node), |value: Value| shader.types.scalar_count(shader[value].ty));
        let (op, inst, width) = match flow[node].kind {
            NodeKind::Uniform(..) => return Some(costs.uniform_load.into()),
            NodeKind::Compute(op) => (op, flow.inst_of(node)?, if op == Op::Dot { deps.len() as u32 / 2 } else { 1 }),
            NodeKind::Site(inst) if shader[inst].op == Op::Foreign => {
                let values = shader.args(inst).iter().copied().chain([inst]);
                let is_whole = !shader.effects(inst).contains(Effects::COMPONENTWISE);
                (Op::Foreign, inst, values.map(size).max().filter(|_| is_whole)?)
            }
            NodeKind::Site(inst) if matches!(shader[inst].op, Op::Load | Op::Store) => {
                let mode = shader[root_variable(shader, shader.args(inst)[0])?].mode;
                return (mode == Mode::StorageBuffer).then_some(costs.memory_access.into());
            }
            _ => return None,
        };
        let typed = shader.args(inst).last().filter(|_| op != Op::Foreign).unwrap_or(&inst);
        let scalar_of = |value: Value| shader.types.scalar_of(shader[value].ty).unwrap_or(Scalar::F32);
        let scalar = worked_on(scalar_of(inst), scalar_of(*typed));
        let op = simplified(op, scalar, |at| flow.constant(deps[at]));
        let (is_fused, is_uniform) = (self.is_fused(node), !self.diverges[node]);
        Some(costs.of(Work { op, effects: shader.effects(inst), scalar, width, is_fused, is_uniform }))
    }

    /// The cost of one invocation.
    pub(super) fn estimate(&self, inputs: &Interface, outputs: &Interface, costs: &Costs) -> u64 {
        let (shader, flow) = (self.shader, self.flow);
        let weighed = |node| Some(self.price(node, costs)?.saturating_mul(flow.frequency(node).weight()));
        let nodes = || flow.nodes.handles().filter(|&node| self.live.nodes[node] && flow[node].same == node);
        let reads = read_frequencies(flow, self.live);
        let component = |(id, port): (_, &Port)| {
            let is_interpolated = shader.stage == Stage::Fragment
                && port.scalar.is_float()
                && port.io.interpolation != Interpolation::Flat;
            Some(costs.component(is_interpolated) * reads[id]?.weight())
        };
        let work = nodes().filter_map(weighed).chain(inputs.ports.iter().filter_map(component));
        let mut buffers: Vec<_> = nodes()
            .filter_map(|node| match flow[node].kind {
                NodeKind::Uniform(variable, _) if shader[variable].mode == Mode::UniformBuffer => Some(variable),
                _ => None,
            })
            .collect();
        buffers.sort_unstable();
        buffers.dedup();
        let fixed = [
            (buffers.len() as u32, costs.buffer),
            (if shader.stage == Stage::Vertex { 0 } else { slots(inputs) }, costs.slot),
            (if shader.stage == Stage::Fragment { 0 } else { slots(outputs) }, costs.exported_slot),
        ];
        let fixed: u64 = fixed.into_iter().map(|(count, price)| u64::from(count) * u64::from(price)).sum();
        work.fold(0, u64::saturating_add) / Frequency::ONCE.weight() + fixed
    }
}

/// What a node's value is computed from.
fn operands(flow: &Flow, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
    let site = flow[node].parent.filter(|&parent| flow.inst(parent).is_some() && flow.inst(node).is_none());
    let own = match flow[node].kind {
        NodeKind::Block(_) => None,
        NodeKind::Copy(source) => Some(source),
        _ => site,
    };
    own.into_iter().chain(flow.deps(node).iter().copied())
}

/// The type that an operation works on. A host whose values have no type gives a float's bits as unsigned.
pub(super) fn worked_on(result: Scalar, operand: Scalar) -> Scalar {
    if result.is_float() && operand == (Scalar { kind: ScalarKind::Uint, ..result }) {
        result
    } else {
        operand
    }
}

/// The operation that a compiler leaves of one with some constant operands.
pub(super) fn simplified(op: Op, scalar: Scalar, constant: impl Fn(usize) -> Option<u64>) -> Op {
    let is_trivial = |at| constant(at).is_some_and(|bits| (-1..=0).any(|number| is_number(bits, scalar.bits, number)));
    match op {
        Op::FMul if is_trivial(0) || is_trivial(1) => Op::Copy,
        Op::FDiv if constant(1).is_some() => Op::FMul,
        _ => op,
    }
}

/// How often each input is read, if at all. A driver shares one read among those that follow it.
pub(super) fn read_frequencies(flow: &Flow, live: &Live) -> Table<PortId, Option<Frequency>> {
    let mut reads = Table::filled(live.inputs.len(), None);
    for (id, node) in flow.nodes.iter().filter(|&(id, _)| live.nodes[id]) {
        if let NodeKind::Input(port) | NodeKind::FromInput(port) = node.kind {
            reads[port] = reads[port].max(Some(flow.frequency(id)));
        }
    }
    reads
}

pub(super) fn slots(interface: &Interface) -> u32 {
    let cells = interface.ports.items().iter().map(|port| port.cell).filter(|cell| cell.is_generic());
    let mut locations: Vec<_> = cells.map(|cell| cell.location).collect();
    locations.sort_unstable();
    locations.dedup();
    locations.len() as u32
}
