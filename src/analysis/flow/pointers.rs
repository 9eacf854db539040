//! Where each pointer may point.

use super::storage::Storage;
use super::walk::{Held, Walk};
use super::{KnownIndex, NodeId};
use crate::ir::slots::is_arrayed;
use crate::ir::{Mode, Op, Run, Span, Value, VarId, View};

handle! {
    pub(super) struct PointerId
}

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub(super) variable: VarId,
    /// The scalars ahead of it, in the variable or in one vertex of it.
    pub(super) offset: u32,
    /// After a computed index, each amount that may be added to that: a span of [`Walk::offsets`].
    pub(super) spread: Option<Span>,
    /// The next index picks a vertex.
    pub(super) awaits_vertex: bool,
    pub(super) vertex: Option<NodeId>,
}

impl Pointer {
    /// Whether it points to one known part.
    pub(super) fn is_direct(&self) -> bool {
        self.spread.is_none() && !self.awaits_vertex
    }

    /// The places in [`Walk::offsets`] of what may be added to its offset. The first of all is zero.
    pub(super) fn ways(&self) -> std::ops::Range<usize> {
        self.spread.map_or(0..1, Span::range)
    }
}

/// What a load or store through a pointer reaches.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) storage: Storage,
    pub(super) pointer: Pointer,
    /// The scalars at each offset.
    pub(super) count: u32,
}

impl Walk<'_> {
    /// The site of a pointer stands for its value too.
    fn hold_pointer(&mut self, inst: &View, pointer: Option<PointerId>) {
        let site = self.site_on(inst, inst.args, Run::default()).site();
        self.held[inst.value] = Held { nodes: Run::new(site, 1), pointer };
    }

    pub(super) fn pointer_to(&mut self, variable: VarId) -> Option<PointerId> {
        let shader = self.shader;
        // A floating address may outlive its variable.
        let may_be_arrayed = matches!(shader.mode_of(variable)?, Mode::Input | Mode::Output);
        let awaits_vertex = may_be_arrayed && is_arrayed(&shader.types, shader.stage, &shader[variable]);
        Some(self.pointers.push(Pointer { variable, offset: 0, spread: None, awaits_vertex, vertex: None }))
    }

    /// Where a value points, if that is known.
    pub(super) fn pointer(&self, value: Value) -> Option<Pointer> {
        Some(self.pointers[self.held[value].pointer?])
    }

    pub(super) fn variable(&mut self, inst: &View) {
        let pointer = self.pointer_to(self.shader.named(inst.value, 0));
        self.hold_pointer(inst, pointer);
    }

    pub(super) fn access(&mut self, inst: &View) {
        let pointer = self.indexed(inst).map(|pointer| self.pointers.push(pointer));
        self.hold_pointer(inst, pointer);
    }

    fn indexed(&mut self, inst: &View) -> Option<Pointer> {
        let (shader, types, args) = (self.shader, &self.shader.types, inst.args);
        let (mut pointer, mut ty) = (self.pointer(args[0])?, types.pointee(shader[args[0]].ty)?);
        for (operand, &index) in args.iter().enumerate().skip(1) {
            let node = self.held[index].nodes.first;
            let constant = self.flow.constant(node).filter(|&index| index < types.child_count(ty).into());
            let (child, ahead) = types.child_at(ty, constant.unwrap_or(0) as u32)?;
            if std::mem::take(&mut pointer.awaits_vertex) {
                pointer.vertex = Some(node);
            } else if let Some(bits) = constant {
                pointer.offset = pointer.offset.saturating_add(ahead);
                if shader[index].op != Op::Const && matches!(shader[pointer.variable].mode, Mode::Input | Mode::Output)
                {
                    self.flow.known_indices.push(KnownIndex { access: inst.value, operand, bits });
                }
            } else {
                if matches!(shader[pointer.variable].mode, Mode::Input | Mode::Output) {
                    self.flow.indexed.push(pointer.variable);
                }
                pointer.spread = Some(self.spread(&pointer, types.child_count(ty), types.scalar_count(child)));
            }
            ty = child;
        }
        Some(pointer)
    }

    /// The offsets of a pointer after one more computed index.
    fn spread(&mut self, pointer: &Pointer, count: u32, stride: u32) -> Span {
        let start = self.offsets.len();
        if let Storage::Followed(_) = self.storage[pointer.variable] {
            for way in pointer.ways() {
                let base = self.offsets[way];
                self.offsets.extend((0..if stride == 0 { 1 } else { count }).map(|element| base + element * stride));
            }
        }
        Span::since(start, &self.offsets)
    }

    #[inline(always)]
    pub(super) fn reach(&self, pointer: Value) -> Option<Reach> {
        let ty = self.shader.types.pointee(self.shader[pointer].ty)?;
        let pointer = self.pointer(pointer)?;
        let count = match pointer.awaits_vertex {
            true => self.scalars_in(pointer.variable),
            false => self.shader.types.scalar_count(ty),
        };
        Some(Reach { storage: self.storage[pointer.variable], pointer, count })
    }
}
