//! Where each pointer may point.

use super::storage::Storage;
use super::walk::{Held, Walk};
use super::NodeId;
use crate::analysis::interface::NONE;
use crate::analysis::slots::is_arrayed;
use crate::ir::{Mode, Op, Value, VarId, View};
use std::ops::Range;

/// Where a pointer may point.
#[derive(Clone)]
pub(super) struct Pointer {
    pub(super) variable: VarId,
    /// The scalars ahead of it, in the variable or in one vertex of it.
    pub(super) offset: u32,
    /// What computed indices may add to that, as a span of [`Walk::offsets`]; empty if none do.
    pub(super) spread: Range<u32>,
    /// False after a computed index.
    pub(super) is_exact: bool,
    /// The next index picks a vertex.
    pub(super) awaits_vertex: bool,
    pub(super) vertex: NodeId,
}

/// What a load or store through a pointer reaches.
pub(super) struct Reach {
    pub(super) storage: Storage,
    pub(super) pointer: Pointer,
    /// The scalars at each offset.
    pub(super) count: u32,
}

impl Walk<'_> {
    /// The site of a pointer stands for its value too.
    #[inline(always)]
    fn hold_pointer(&mut self, inst: &View, pointer: u32) {
        let site = self.site_on(inst, inst.args, 0..0).site();
        self.held[inst.value] = Held { first: site, count: 1, pointer };
    }

    fn add_pointer(&mut self, pointer: Pointer) -> u32 {
        self.pointers.push(pointer);
        self.pointers.len() as u32 - 1
    }

    pub(super) fn pointer_to(&mut self, variable: VarId) -> u32 {
        let shader = self.shader;
        // A floating address may outlive its variable.
        let Some(mode) = shader.mode_of(variable) else { return NONE };
        let may_be_arrayed = matches!(mode, Mode::Input | Mode::Output);
        let awaits_vertex = may_be_arrayed && is_arrayed(&shader.types, shader.stage, &shader[variable]);
        self.add_pointer(Pointer { variable, offset: 0, spread: 0..0, is_exact: true, awaits_vertex, vertex: NONE })
    }

    pub(super) fn variable(&mut self, inst: &View) {
        let pointer = self.pointer_to(self.shader.named(inst.value, 0));
        self.hold_pointer(inst, pointer);
    }

    #[inline(never)]
    pub(super) fn access(&mut self, inst: &View) {
        let (shader, types, args) = (self.shader, &self.shader.types, inst.args);
        let pointer = self.pointers.get(self.held[args[0]].pointer as usize).cloned().and_then(|mut pointer| {
            let mut ty = types.pointee(shader[args[0]].ty)?;
            for (operand, &index) in args.iter().enumerate().skip(1) {
                let node = self.held[index].first;
                let constant = self.flow.constant(node).filter(|&index| index < types.child_count(ty).into());
                let (child, ahead) = types.child_at(ty, constant.unwrap_or(0) as u32)?;
                if std::mem::take(&mut pointer.awaits_vertex) {
                    pointer.vertex = node;
                } else if let Some(bits) = constant {
                    pointer.offset = pointer.offset.saturating_add(ahead);
                    let is_io = matches!(shader[pointer.variable].mode, Mode::Input | Mode::Output);
                    if is_io && shader[index].op != Op::Const {
                        self.flow.known_indices.push((inst.value, operand, bits));
                    }
                } else {
                    self.spread(&mut pointer, types.child_count(ty), types.scalar_count(child));
                }
                ty = child;
            }
            Some(pointer)
        });
        let pointer = pointer.map_or(NONE, |pointer| self.add_pointer(pointer));
        self.hold_pointer(inst, pointer);
    }

    fn spread(&mut self, pointer: &mut Pointer, count: u32, stride: u32) {
        if let Storage::Cells(_) | Storage::Input(_) | Storage::Shared(_) = self.storage[pointer.variable] {
            let start = self.offsets.len() as u32;
            for way in 0..self.ways(pointer) {
                let base = self.added(pointer, way);
                self.offsets.extend((0..if stride == 0 { 1 } else { count }).map(|element| base + element * stride));
            }
            pointer.spread = start..self.offsets.len() as u32;
        }
        pointer.is_exact = false;
    }

    /// How many places a pointer may point to.
    pub(super) fn ways(&self, pointer: &Pointer) -> u32 {
        if pointer.is_exact {
            1
        } else {
            pointer.spread.len() as u32
        }
    }

    pub(super) fn added(&self, pointer: &Pointer, way: u32) -> u32 {
        if pointer.is_exact {
            0
        } else {
            self.offsets[(pointer.spread.start + way) as usize]
        }
    }

    #[inline(always)]
    pub(super) fn reach(&self, pointer: Value) -> Option<Reach> {
        let ty = self.shader.types.pointee(self.shader[pointer].ty)?;
        let pointer = self.pointers.get(self.held[pointer].pointer as usize)?.clone();
        let count = match pointer.awaits_vertex {
            true => self.scalars_in(pointer.variable),
            false => self.shader.types.scalar_count(ty),
        };
        Some(Reach { storage: self.storage[pointer.variable], pointer, count })
    }
}
