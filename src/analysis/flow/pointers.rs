//! Where each pointer may point.

use super::storage::Storage;
use super::walk::Walk;
use super::{NodeId, What};
use crate::analysis::interface::NONE;
use crate::analysis::slots::is_arrayed;
use crate::ir::{Mode, Op, Value, VarId};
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
    fn hold_pointer(&mut self, inst: Value, site: NodeId, pointer: Option<Pointer>) {
        self.flow.push(What::Opaque, site, &[]);
        if let Some(pointer) = pointer {
            self.held[inst].pointer = self.pointers.len() as u32;
            self.pointers.push(pointer);
        }
    }

    pub(super) fn variable(&mut self, inst: Value) {
        let (shader, variable) = (self.shader, self.shader.named(inst, 0));
        // A floating address may outlive its variable.
        let pointer = shader.is_declared(variable).then(|| {
            let awaits_vertex = is_arrayed(&shader.types, shader.stage, &shader[variable]);
            Pointer { variable, offset: 0, spread: 0..0, is_exact: true, awaits_vertex, vertex: NONE }
        });
        let site = self.site_on(inst, &[], 0..0);
        self.hold_pointer(inst, site, pointer);
    }

    pub(super) fn access(&mut self, inst: Value) {
        let (shader, types, args) = (self.shader, &self.shader.types, self.shader.args(inst));
        let site = self.site_on(inst, args, 0..0);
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
                        self.flow.known_indices.push((inst, operand, bits));
                    }
                } else {
                    self.spread(&mut pointer, types.child_count(ty), types.scalar_count(child));
                }
                ty = child;
            }
            Some(pointer)
        });
        self.hold_pointer(inst, site, pointer);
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
