//! The nodes of instructions that compute and move values.

use super::walk::{Held, Walk};
use super::{NodeId, NodeKind, UNDEFINED};
use crate::analysis::sampling::sets_rate;
use crate::ir::fold::{fold, fold_ignoring_zeros, Folded};
use crate::ir::{Effects, InstFlags, Op, Run, Scalar, ShaderFlags, Stage, SystemValue, Type, TypeId, Value, View};

impl Walk<'_> {
    /// Adds the nodes of anything but a parameter, phi, call or terminator. The commonest know their
    /// own cost in fuel, which is quicker than being [metered](Self::metered).
    #[inline(always)]
    pub(super) fn instruction(&mut self, inst: &View) -> Option<()> {
        match inst.op {
            Op::FNeg | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Fma | Op::Mix => {
                let result = self.site(inst);
                self.componentwise(inst, result);
                self.fuel.burn(2 + result.nodes.count as usize * (4 + inst.args.len()) / 4)
            }
            Op::Extract if self.is_followed(self.shader[inst.args[0]].ty) && self.is_followed(inst.ty) => {
                self.extract(inst)
            }
            _ => self.metered(|walk| walk.other_instruction(inst)),
        }
    }

    #[inline(never)]
    fn other_instruction(&mut self, inst: &View) -> Option<()> {
        let View { op, args, .. } = *inst;
        match op {
            Op::Var => self.variable(inst),
            Op::Access => self.access(inst),
            Op::Load => self.load(inst),
            Op::Store => self.store(inst),
            Op::CopyMemory => self.copy_memory(inst),
            Op::Copy => self.copy(inst, args[0]),
            Op::Foreign => return self.foreign(inst),
            _ if op.is_interpolate_at() => self.load(inst),
            _ if op.is_lowered_io() => self.lowered_access(inst),
            Op::EmitVertex => {
                let site = self.opaque(inst, NodeKind::Opaque);
                self.segment = site;
                return self.export_all(site);
            }
            _ if !self.is_followed(inst.ty) => _ = self.opaque(inst, NodeKind::Opaque),
            Op::Const => {
                let site = self.site(inst).site();
                self.constant(inst, Some(site));
            }
            Op::Undef => self.each_scalar(inst, |walk, site, _| walk.flow.push_copy(site, UNDEFINED)),
            Op::LoadSystem => {
                let value = SystemValue::from_number(inst.literals[0])?;
                self.each_scalar(inst, |walk, site, index| walk.system_value(value, site, Some(index)));
            }
            Op::Construct => {
                let site = self.site(inst).site();
                args.iter().for_each(|&arg| self.flow.push_copies(site, self.held[arg].nodes));
            }
            Op::Insert | Op::Shuffle | Op::Transpose => self.rearrange(inst)?,
            Op::Dot | Op::MatMul => self.product(inst),
            _ if op.is_componentwise() => self.arithmetic(inst),
            _ => _ = self.opaque(inst, NodeKind::Opaque),
        }
        Some(())
    }

    #[inline(always)]
    fn extract(&mut self, inst: &View) -> Option<()> {
        let whole = inst.args[0];
        let first = self.held[whole].nodes.first + self.scalars_ahead(self.shader[whole].ty, inst.literals)?;
        let result = self.site(inst);
        self.flow.push_copies(result.site(), Run::new(first, result.nodes.count));
        self.fuel.burn(2 + result.nodes.count as usize)
    }

    /// Adds a site that depends on all of every operand. Pointers among them escape.
    pub(super) fn site_on_operands(&mut self, inst: &View) -> Held {
        let first_other = self.flow.nodes.next_handle();
        inst.args.iter().for_each(|&arg| _ = self.escape(self.held[arg]));
        // An operand without scalars has only its site to depend on.
        for &arg in
            inst.args.iter().filter(|&&arg| self.held[arg].nodes.count == 0 && self.shader[arg].block().is_some())
        {
            self.flow.push(NodeKind::Opaque, Some(self.held[arg].site()), &[]);
        }
        self.site_on(inst, inst.args, self.flow.nodes.since(first_other))
    }

    /// Adds the site of an instruction, which depends on all of `operands` and on `others`. The
    /// nodes that follow it are its result.
    #[inline(always)]
    pub(super) fn site_on(&mut self, inst: &View, operands: &[Value], others: Run<NodeId>) -> Held {
        let start = self.flow.deps.len();
        for &operand in operands {
            self.held[operand].nodes.iter().for_each(|node| self.flow.deps.push(node));
        }
        others.iter().for_each(|node| self.flow.deps.push(node));
        let site = self.flow.push_since(NodeKind::Site(inst.value), self.block, start);
        let result = Held::after(site, self.node_count(inst.ty));
        self.held[inst.value] = result;
        if inst.flags.contains(InstFlags::VOLATILE) {
            self.flow.roots.push(site);
        }
        result
    }

    /// Adds a site that depends on nothing of its own.
    #[inline(always)]
    fn site(&mut self, inst: &View) -> Held {
        self.site_on(inst, &[], Run::default())
    }

    #[inline]
    fn each_scalar(&mut self, inst: &View, mut node: impl FnMut(&mut Self, NodeId, u32) -> NodeId) {
        let result = self.site(inst);
        (0..result.nodes.count).for_each(|index| _ = node(self, result.site(), index));
    }

    /// An instruction whose whole result depends on all of its operands.
    #[inline(never)]
    pub(super) fn opaque(&mut self, inst: &View, kind: NodeKind) -> NodeId {
        let result = self.site_on_operands(inst);
        result.nodes.iter().for_each(|_| _ = self.flow.push(kind, Some(result.site()), &[]));
        if self.shader.has_effect(inst.value) {
            self.flow.roots.push(result.site());
        }
        result.site()
    }

    /// A floating constant stays in any case, so it has no site.
    #[inline]
    pub(super) fn constant(&mut self, inst: &View, site: Option<NodeId>) {
        let (first, count) = (self.flow.nodes.next_handle(), self.node_count(inst.ty));
        for index in 0..count as usize {
            self.flow.push(NodeKind::Const(inst.literals.get(index).unwrap_or(&0).to_ne_bytes()), site, &[]);
        }
        self.held[inst.value] = Held { nodes: Run::new(first, count), pointer: None };
    }

    pub(super) fn copy(&mut self, inst: &View, source: Value) {
        let source = self.held[source];
        self.each_scalar(inst, |walk, site, index| walk.flow.push_copy(site, source.scalar(index)));
        self.held[inst.value].pointer = source.pointer;
    }

    pub(super) fn system_value(&mut self, value: SystemValue, site: NodeId, index: Option<u32>) -> NodeId {
        if sets_rate(value) {
            self.flow.roots.push(site);
        }
        let index = index.filter(|&index| value != SystemValue::Other && index < 4);
        self.flow.push(index.map_or(NodeKind::Opaque, |index| NodeKind::System(value, index as u8)), Some(site), &[])
    }

    fn foreign(&mut self, inst: &View) -> Option<()> {
        let (shader, effects) = (self.shader, inst.effects());
        if effects.contains(Effects::ANNOTATION) {
            return Some(());
        }
        let is_numeric = |ty: TypeId| shader.types.scalar_of(ty).is_some();
        let sees_others = effects.contains(Effects::CROSS_INVOCATION) && !effects.contains(Effects::DERIVATIVE);
        let numeric = is_numeric(inst.ty) && inst.args.iter().all(|&arg| is_numeric(shader[arg].ty));
        if numeric && effects.contains(Effects::COMPONENTWISE) && !effects.must_keep() && !sees_others {
            self.arithmetic(inst);
            if !effects.is_portable() {
                self.held[inst.value].nodes.iter().for_each(|node| self.flow.nodes[node].kind = NodeKind::Opaque);
            }
            return Some(());
        }
        let site =
            self.opaque(inst, if numeric && effects.is_portable() { NodeKind::ForeignPart } else { NodeKind::Opaque });
        if sees_others || !effects.contains(Effects::KNOWN) {
            self.flow.convergent_sites.push(site);
        }
        if effects.must_keep() {
            self.segment = site;
        }
        if !effects.contains(Effects::KNOWN) && shader.stage == Stage::Geometry && inst.block.is_some() {
            self.export_all(site)?;
        }
        Some(())
    }

    /// The scalars of a composite that are ahead of the part that `indices` lead to.
    #[inline(always)]
    fn scalars_ahead(&self, composite: TypeId, indices: &[u64]) -> Option<u32> {
        let step = |(ty, start): (TypeId, u32), &index: &u64| {
            self.shader.types.child_at(ty, index as u32).map(|(child, ahead)| (child, start + ahead))
        };
        indices.iter().try_fold((composite, 0), step).map(|(_, start)| start)
    }

    fn rearrange(&mut self, inst: &View) -> Option<()> {
        let (shader, types) = (self.shader, &self.shader.types);
        let View { args, literals, .. } = *inst;
        let a = self.held[args[0]];
        let b = args.get(1).map_or(Held::after(UNDEFINED, 0), |&arg| self.held[arg]);
        match inst.op {
            Op::Insert => {
                let start = self.scalars_ahead(shader[args[1]].ty, literals)?;
                self.each_scalar(inst, |walk, site, index| {
                    let inside = index.checked_sub(start).filter(|&inside| inside < a.nodes.count);
                    walk.flow.push_copy(site, inside.map_or(b.scalar(index), |inside| a.scalar(inside)))
                });
            }
            Op::Shuffle => self.each_scalar(inst, |walk, site, index| {
                let source = match literals[index as usize].min(64) as u32 {
                    at if at < a.nodes.count => a.nodes.first + at,
                    at if at < a.nodes.count + b.nodes.count => b.nodes.first + (at - a.nodes.count),
                    _ => UNDEFINED,
                };
                walk.flow.push_copy(site, source)
            }),
            _ => {
                let columns = types.child_count(shader[args[0]].ty);
                let rows = a.nodes.count / columns;
                self.each_scalar(inst, |walk, site, index| {
                    walk.flow.push_copy(site, a.scalar(index % columns * rows + index / columns))
                });
            }
        }
        Some(())
    }

    /// Each scalar of a dot or matrix product is a row of one operand times a column of the other.
    fn product(&mut self, inst: &View) {
        let (shader, args) = (self.shader, inst.args);
        let (a, b) = (self.held[args[0]], self.held[args[1]]);
        let length = match shader.types[shader[args[0]].ty] {
            Type::Matrix { count, .. } => count.into(),
            _ => a.nodes.count,
        };
        let rows = a.nodes.count / length;
        self.each_scalar(inst, |walk, site, index| {
            let start = walk.flow.deps.len();
            let (row, column) = (a.nodes.first + index % rows, b.nodes.first + index / rows * length);
            let deps = &mut walk.flow.deps;
            (0..length).for_each(|k| deps.push(row + k * rows));
            (0..length).for_each(|k| deps.push(column + k));
            let node = walk.flow.push_since(NodeKind::Compute(Op::Dot), Some(site), start);
            if walk.flow.constant(row).is_some() {
                walk.fold_operation(node, Op::Dot, inst);
            }
            node
        });
    }

    #[inline(never)]
    fn arithmetic(&mut self, inst: &View) {
        // What stands in for a dead component of these operands could make the whole undefined.
        let result = self.site_on(inst, inst.effects().undefining(inst.args), Run::default());
        self.componentwise(inst, result);
    }

    /// Adds the nodes of `result`, each folded if it can be.
    #[inline(always)]
    fn componentwise(&mut self, inst: &View, result: Held) {
        if result.nodes.count == 1 {
            return self.operation(inst, result.site(), |operand| operand.nodes.first);
        }
        (0..result.nodes.count).for_each(|index| self.operation(inst, result.site(), |operand| operand.scalar(index)));
    }

    #[inline(always)]
    fn operation(&mut self, inst: &View, site: NodeId, scalar: impl Fn(Held) -> NodeId) {
        let (start, mut has_constant) = (self.flow.deps.len(), false);
        for &arg in inst.args {
            let dep = scalar(self.held[arg]);
            has_constant |= self.flow[dep].is_constant;
            self.flow.deps.push(dep);
        }
        let node = self.flow.push_since(NodeKind::Compute(inst.op), Some(site), start);
        if has_constant && inst.op != Op::Foreign {
            self.fold_operation(node, inst.op, inst);
        }
    }

    #[inline(never)]
    fn fold_operation(&mut self, node: NodeId, op: Op, inst: &View) {
        let (result, operand) =
            (self.scalar_type(inst.value), self.scalar_type(*inst.args.last().unwrap_or(&inst.value)));
        let deps = self.flow.deps(node);

        let info = self.shader.info.flags;
        if info.contains(ShaderFlags::FLOAT_CONTROLS) && (result.is_float() || operand.is_float()) && op != Op::Select {
            return;
        }
        if op == Op::Dot && deps.iter().any(|&dep| self.flow.constant(dep).is_none()) {
            return;
        }
        let (mut few, mut many) = ([None; 3], Vec::new());
        let constants = few.get_mut(..deps.len()).unwrap_or_else(|| {
            many.resize(deps.len(), None);
            &mut many
        });
        constants.iter_mut().zip(deps).for_each(|(constant, &dep)| *constant = self.flow.constant(dep));
        let keeps_zeros = inst.flags.contains(InstFlags::EXACT) || info.contains(ShaderFlags::PRESERVE_INF_NAN);
        match if keeps_zeros { fold } else { fold_ignoring_zeros }(op, result, operand, constants) {
            Folded::Unknown => {}
            Folded::Const(bits) => self.flow.set_constant(node, bits),
            Folded::Operand { chosen, needed } => {
                let (chosen, needed) = (deps[chosen], deps[needed]);
                self.flow.set_same(node, chosen);
                self.flow.set_deps(node, [chosen, needed].into_iter());
            }
        }
    }

    fn scalar_type(&self, value: Value) -> Scalar {
        self.shader.types.scalar_of(self.shader[value].ty).unwrap_or(Scalar::U32)
    }
}
