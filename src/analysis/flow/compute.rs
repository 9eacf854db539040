//! The nodes of instructions that compute and move values.

use super::walk::{Held, Walk};
use super::{NodeId, What, UNDEFINED};
use crate::analysis::interface::NONE;
use crate::ir::{Effects, InstFlags, Op, Scalar, ShaderFlags, Stage, SystemValue, Type, TypeId, Value};
use crate::opt::fold::{fold, Folded};
use std::ops::Range;

impl Walk<'_> {
    /// Adds the nodes of anything but a parameter, phi, call or terminator.
    pub(super) fn instruction(&mut self, inst: Value) -> Option<()> {
        let shader = self.shader;
        let (op, ty, args) = (shader[inst].op, shader[inst].ty, shader.args(inst));
        match op {
            Op::Var => self.variable(inst),
            Op::Access => self.access(inst),
            Op::Load => self.load(inst),
            Op::Store => self.store(inst),
            Op::CopyMemory => self.copy_memory(inst),
            Op::Copy => return self.copy(inst, args[0]),
            Op::Foreign => return self.foreign(inst),
            _ if op.is_interpolate_at() => self.load(inst),
            _ if op.is_lowered_io() => self.lowered_access(inst),
            Op::EmitVertex => {
                let site = self.opaque(inst, What::Opaque);
                return self.export_all(site);
            }
            _ if !self.is_followed(ty) || (op == Op::Extract && !self.is_followed(shader[args[0]].ty)) => {
                self.opaque(inst, What::Opaque);
            }
            Op::Const => {
                let site = self.site_on(inst, &[], 0..0);
                return self.constant(inst, site);
            }
            Op::Undef => self.each_scalar(inst, |walk, site, _| walk.flow.push_copy(site, UNDEFINED)),
            Op::LoadSystem => {
                let value = SystemValue::from_number(shader.literals(inst)[0])?;
                self.each_scalar(inst, |walk, site, index| walk.system_value(value, site, index));
            }
            Op::Construct => {
                let site = self.site_on(inst, &[], 0..0);
                args.iter().for_each(|&arg| self.flow.push_copies(site, self.held[arg].nodes()));
            }
            Op::Extract => {
                let first = self.held[args[0]].first + self.scalars_ahead(inst, args[0])?;
                let site = self.site_on(inst, &[], 0..0);
                self.flow.push_copies(site, first..first + self.held[inst].count);
            }
            Op::Insert | Op::Shuffle | Op::Transpose => self.rearrange(inst)?,
            Op::Dot | Op::MatMul => self.product(inst),
            // Dividing by the zero that stands in for a dead divisor could be undefined.
            Op::SDiv | Op::UDiv | Op::SMod | Op::UMod => self.componentwise(inst, &args[1..]),
            _ if op.is_componentwise() => self.componentwise(inst, &[]),
            _ => _ = self.opaque(inst, What::Opaque),
        }
        Some(())
    }

    /// Adds a site that depends on all of every operand. Pointers among them escape.
    pub(super) fn site_on_operands(&mut self, inst: Value) -> NodeId {
        let (args, first_other) = (self.shader.args(inst), self.flow.nodes.len() as NodeId);
        args.iter().for_each(|&arg| _ = self.escape(self.held[arg]));
        // An operand without scalars has only its site to depend on.
        for &arg in args.iter().filter(|&&arg| self.held[arg].count == 0 && self.shader[arg].block().is_some()) {
            self.flow.push(What::Opaque, self.held[arg].first - 1, &[]);
        }
        self.site_on(inst, args, first_other..self.flow.nodes.len() as NodeId)
    }

    /// Adds the site of an instruction, which depends on all of `operands` and on `others`. The
    /// nodes that follow it are its result.
    #[inline(always)]
    pub(super) fn site_on(&mut self, inst: Value, operands: &[Value], others: Range<NodeId>) -> NodeId {
        let start = self.flow.deps.len() as u32;
        for &operand in operands {
            self.held[operand].nodes().for_each(|node| self.flow.deps.push(node));
        }
        others.for_each(|node| self.flow.deps.push(node));
        let site = self.flow.push_since(What::Site(inst), self.block, start);
        self.held[inst] = Held { first: site + 1, count: self.node_count(self.shader[inst].ty), pointer: NONE };
        if self.shader[inst].flags.contains(InstFlags::VOLATILE) {
            self.flow.roots.push(site);
        }
        site
    }

    #[inline]
    fn each_scalar(&mut self, inst: Value, mut node: impl FnMut(&mut Self, NodeId, u32) -> NodeId) {
        let site = self.site_on(inst, &[], 0..0);
        (0..self.held[inst].count).for_each(|index| _ = node(self, site, index));
    }

    /// An instruction whose whole result depends on all of its operands.
    pub(super) fn opaque(&mut self, inst: Value, what: What) -> NodeId {
        let site = self.site_on_operands(inst);
        self.held[inst].nodes().for_each(|_| _ = self.flow.push(what, site, &[]));
        if self.shader.has_effect(inst) {
            self.flow.roots.push(site);
        }
        site
    }

    /// A floating constant stays in any case, so it has no site.
    pub(super) fn constant(&mut self, inst: Value, site: NodeId) -> Option<()> {
        let (first, count) = (self.flow.nodes.len() as NodeId, self.node_count(self.shader[inst].ty));
        let bits = self.shader.literals(inst).iter().copied().chain(std::iter::repeat(0));
        bits.take(count as usize).for_each(|bits| _ = self.flow.push(What::Const(bits), site, &[]));
        self.held[inst] = Held { first, count, pointer: NONE };
        Some(())
    }

    pub(super) fn copy(&mut self, inst: Value, source: Value) -> Option<()> {
        let source = self.held[source];
        self.each_scalar(inst, |walk, site, index| walk.flow.push_copy(site, source.scalar(index)));
        self.held[inst].pointer = source.pointer;
        Some(())
    }

    pub(super) fn system_value(&mut self, value: SystemValue, site: NodeId, index: u32) -> NodeId {
        // Reading these sets the shading rate.
        if matches!(value, SystemValue::SampleId | SystemValue::SamplePosition) {
            self.flow.roots.push(site);
        }
        let is_known = value != SystemValue::Other && index < 4;
        self.flow.push(if is_known { What::System(value, index as u8) } else { What::Opaque }, site, &[])
    }

    fn foreign(&mut self, inst: Value) -> Option<()> {
        let shader = self.shader;
        let effects = shader.effects(inst);
        if effects.contains(Effects::ANNOTATION) {
            return Some(());
        }
        let is_numeric = |&value: &Value| shader.types.scalar_of(shader[value].ty).is_some();
        let numeric = is_numeric(&inst) && shader.args(inst).iter().all(is_numeric);
        if numeric && effects.contains(Effects::COMPONENTWISE) && !effects.must_keep() {
            self.componentwise(inst, &[]);
            return Some(());
        }
        let site = self.opaque(inst, if numeric && effects.is_portable() { What::ForeignPart } else { What::Opaque });
        if !effects.contains(Effects::KNOWN) && shader.stage == Stage::Geometry && shader[inst].block().is_some() {
            self.export_all(site)?;
        }
        Some(())
    }

    /// The scalars of a composite that are ahead of the part that an instruction's literals name.
    #[inline]
    fn scalars_ahead(&self, inst: Value, composite: Value) -> Option<u32> {
        let step = |(ty, start): (TypeId, u32), &index: &u64| {
            self.shader.types.child_at(ty, index as u32).map(|(child, ahead)| (child, start + ahead))
        };
        self.shader.literals(inst).iter().try_fold((self.shader[composite].ty, 0), step).map(|(_, start)| start)
    }

    fn rearrange(&mut self, inst: Value) -> Option<()> {
        let (shader, types) = (self.shader, &self.shader.types);
        let (args, literals) = (shader.args(inst), shader.literals(inst));
        let a = self.held[args[0]];
        let b = args.get(1).map_or(Held { count: 0, ..a }, |&arg| self.held[arg]);
        match shader[inst].op {
            Op::Insert => {
                let start = self.scalars_ahead(inst, args[1])?;
                self.each_scalar(inst, |walk, site, index| {
                    let inside = index.checked_sub(start).filter(|&inside| inside < a.count);
                    walk.flow.push_copy(site, inside.map_or(b.scalar(index), |inside| a.scalar(inside)))
                });
            }
            Op::Shuffle => self.each_scalar(inst, |walk, site, index| {
                let source = match literals[index as usize].min(64) as u32 {
                    at if at < a.count => a.first + at,
                    at if at < a.count + b.count => b.first + at - a.count,
                    _ => UNDEFINED,
                };
                walk.flow.push_copy(site, source)
            }),
            _ => {
                let columns = types.child_count(shader[args[0]].ty);
                let rows = a.count / columns;
                self.each_scalar(inst, |walk, site, index| {
                    walk.flow.push_copy(site, a.scalar(index % columns * rows + index / columns))
                });
            }
        }
        Some(())
    }

    /// Each scalar of a dot or matrix product is a row of one operand times a column of the other.
    fn product(&mut self, inst: Value) {
        let (shader, args) = (self.shader, self.shader.args(inst));
        let (a, b) = (self.held[args[0]], self.held[args[1]]);
        let length = match shader.types[shader[args[0]].ty] {
            Type::Matrix { count, .. } => count.into(),
            _ => a.count,
        };
        let rows = a.count / length;
        self.each_scalar(inst, |walk, site, index| {
            let start = walk.flow.deps.len() as u32;
            let (row, column) = (a.first + index % rows, b.first + index / rows * length);
            walk.flow
                .deps
                .extend((0..2 * length).map(|k| if k < length { row + k * rows } else { column + k - length }));
            walk.operation(Op::Dot, inst, site, start)
        });
    }

    fn componentwise(&mut self, inst: Value, needed: &[Value]) {
        let (op, args) = (self.shader[inst].op, self.shader.args(inst));
        let site = self.site_on(inst, needed, 0..0);
        let is_portable = op != Op::Foreign || self.shader.effects(inst).is_portable();
        for index in 0..self.held[inst].count {
            let start = self.flow.deps.len() as u32;
            args.iter().for_each(|&arg| self.flow.deps.push(self.held[arg].scalar(index)));
            match is_portable {
                true => self.operation(op, inst, site, start),
                false => self.flow.push_since(What::Opaque, site, start),
            };
        }
    }

    /// Adds the node of an operation on the dependencies since `start`, folded if it can be.
    #[inline(always)]
    fn operation(&mut self, op: Op, inst: Value, site: NodeId, start: u32) -> NodeId {
        let node = self.flow.push_since(What::Compute(op), site, start);
        let deps = self.flow.deps(node);
        let worth_trying = if op == Op::Dot { &deps[..1] } else { deps };
        if op != Op::Foreign && worth_trying.iter().any(|&dep| self.flow.constant(dep).is_some()) {
            self.fold_operation(node, op, inst);
        }
        node
    }

    #[inline(never)]
    fn fold_operation(&mut self, node: NodeId, op: Op, inst: Value) {
        let (result, operand) =
            (self.scalar_type(inst), self.scalar_type(*self.shader.args(inst).last().unwrap_or(&inst)));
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
        match fold(op, result, operand, constants) {
            Folded::Unknown => {}
            Folded::Const(bits) => self.flow.nodes[node as usize].what = What::Const(bits),
            Folded::Operand { chosen, needed } => {
                let (chosen, needed) = (deps[chosen], deps[needed]);
                self.flow.nodes[node as usize].same = self.flow[chosen].same;
                self.flow.set_deps(node, [chosen, needed].into_iter());
            }
        }
    }

    fn scalar_type(&self, value: Value) -> Scalar {
        self.shader.types.scalar_of(self.shader[value].ty).unwrap_or(Scalar::U32)
    }
}
