//! Operations on the parts of values. They are foreign where the IR cannot see or count those parts.

use super::Reader;
use crate::error::Result;
use crate::ir::{Length, Op, Type, TypeId};
use crate::limits;

impl Reader<'_> {
    pub(super) fn read_construct(&mut self, parts: &[u32], ty: TypeId) -> Result<Option<Op>> {
        match self.shader.types[ty] {
            Type::Foreign { .. } => Ok(None),
            Type::Vector { .. } => self.numeric(Op::Construct, parts, ty),
            Type::Array { length: Length::Specialized(default), .. } if default as usize != parts.len() => Ok(None),
            _ => self.known(Op::Construct, parts),
        }
    }

    pub(super) fn read_replicated(&mut self, part: u32, ty: TypeId) -> Result<Option<Op>> {
        let count = self.shader.types.child_count(ty) as usize;
        let is_sized = !matches!(self.shader.types[ty], Type::Array { length: Length::Specialized(_), .. });
        // A few words may stand for any number of operands, so all of them together have a limit.
        if !is_sized || count == 0 || self.replicated_parts + count > limits::INSTRUCTIONS {
            return Ok(None);
        }
        self.replicated_parts += count;
        let part = self.value(part)?;
        self.args.resize(count, part);
        Ok(Some(Op::Construct))
    }

    /// Reads an `Extract`, `Insert` or `Shuffle`.
    pub(super) fn read_indexed(&mut self, op: Op, operands: &[u32], ty: TypeId) -> Result<Option<Op>> {
        let count = if op == Op::Extract { 1 } else { 2 };
        let Some((ids, indices)) = operands.split_at_checked(count) else { return Ok(None) };
        self.known(op, ids)?;
        self.literals.extend(indices.iter().map(|&index| u64::from(index)));
        let is_visible = match op {
            Op::Shuffle => self.is_numeric(ty),
            _ => self.can_follow(self.shader[self.args[count - 1]].ty, indices.iter().map(|&index| Some(index))),
        };
        Ok(is_visible.then_some(op))
    }

    pub(super) fn read_access(&mut self, operands: &[u32]) -> Result<Option<Op>> {
        self.known(Op::Access, operands)?;
        let base = self.args.first().and_then(|&base| self.shader.types.pointee(self.shader[base].ty));
        let indices = self.args.iter().skip(1).map(|&index| self.shader.constant_bits(index).map(|bits| bits as u32));
        Ok(base.filter(|&base| !self.enters_foreign(base, indices)).map(|_| Op::Access))
    }

    /// Whether literal indices stay within what the IR sees. It counts a specialized array by its default.
    fn can_follow(&self, ty: TypeId, indices: impl Iterator<Item = Option<u32>> + Clone) -> bool {
        let types = &self.shader.types;
        if types.is_plain(ty) {
            return true;
        }
        let mut part = ty;
        let mut is_past_default = |index: u32| {
            let is_past =
                matches!(types[part], Type::Array { length: Length::Specialized(count), .. } if index >= count);
            part = types.child(part, index).unwrap_or(part);
            is_past
        };
        !indices.clone().flatten().any(&mut is_past_default) && !self.enters_foreign(ty, indices)
    }

    /// Whether the indices lead into a value whose parts the IR cannot see. Only a struct's need be known.
    fn enters_foreign(&self, mut ty: TypeId, indices: impl Iterator<Item = Option<u32>>) -> bool {
        if self.shader.types.is_plain(ty) {
            return false;
        }
        for index in indices {
            match self.shader.types.child(ty, index.unwrap_or(0)) {
                Some(child) => ty = child,
                None => return matches!(self.shader.types[ty], Type::Foreign { .. }),
            }
        }
        false
    }
}
