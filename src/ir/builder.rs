//! Making instructions at a place in a block.

use super::path::part_type;
use super::{BlockId, Handle, InstFlags, Op, Scalar, Shader, TypeId, Value, VarId};

/// Adds instructions one after another. Constants and variables' addresses float.
pub struct Builder<'a> {
    /// The shader being built.
    pub shader: &'a mut Shader,
    block: BlockId,
    next: Option<Value>,
}

impl<'a> Builder<'a> {
    /// Builds at the end of a block that has no terminator yet.
    pub fn at_end(shader: &'a mut Shader, block: BlockId) -> Self {
        Self { shader, block, next: None }
    }

    /// Builds at the start of a block, after its parameters and phis.
    pub fn at_start(shader: &'a mut Shader, block: BlockId) -> Self {
        let next = shader.insts(block).find(|&value| !matches!(shader[value].op, Op::Param | Op::Phi));
        Self { shader, block, next }
    }

    /// Builds ahead of an instruction, or at the start of the shader if that floats.
    pub fn before(shader: &'a mut Shader, value: Value) -> Self {
        match shader[value].block {
            Some(block) => Self { shader, block, next: Some(value) },
            None => Self::at_start(shader, shader.entry_block()),
        }
    }

    /// Builds at the first place where `value` can be used.
    pub fn after(shader: &'a mut Shader, value: Value) -> Self {
        match (shader[value].block, shader[value].op) {
            (None, _) => Self::at_start(shader, shader.entry_block()),
            (Some(block), Op::Param | Op::Phi) => Self::at_start(shader, block),
            (Some(block), _) => Self { next: shader[value].next, shader, block },
        }
    }

    /// The block that it builds in.
    pub(crate) fn block(&self) -> BlockId {
        self.block
    }

    /// Adds any instruction.
    pub fn push(&mut self, op: Op, ty: TypeId, args: &[Value], literals: &[u64]) -> Value {
        let value = self.shader.create(op, ty, args, literals);
        self.shader.place(value, self.block, self.next);
        value
    }

    /// The same, with marks on it.
    pub(crate) fn marked(&mut self, op: Op, ty: TypeId, args: &[Value], literals: &[u64], marks: InstFlags) -> Value {
        let value = self.push(op, ty, args, literals);
        self.shader[value].flags = marks;
        value
    }

    /// Adds an instruction that gives no value.
    pub fn effect(&mut self, op: Op, args: &[Value], literals: &[u64]) -> Value {
        self.push(op, self.shader.types.void(), args, literals)
    }

    /// A scalar constant.
    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        let ty = self.shader.types.scalar(scalar);
        self.shader.create(Op::Const, ty, &[], &[bits])
    }

    /// A constant to index with.
    pub fn index(&mut self, index: u32) -> Value {
        self.constant(Scalar::I32, index.into())
    }

    /// One such constant for each step of a path.
    pub(crate) fn indices(&mut self, path: &[u32]) -> Vec<Value> {
        path.iter().map(|&index| self.index(index)).collect()
    }

    /// A variable's address.
    pub fn address(&mut self, variable: VarId) -> Value {
        let ty = self.shader.types.pointer(self.shader[variable].ty);
        self.shader.create(Op::Var, ty, &[], &[variable.index() as u64])
    }

    /// The address of a part of what `pointer` points to.
    pub fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return pointer;
        }
        let part = part_type(self.shader, self.pointee(pointer), indices).unwrap_or(self.shader.types.void());
        let ty = self.shader.types.pointer(part);
        self.push(Op::Access, ty, &[&[pointer], indices].concat(), &[])
    }

    /// Loads through a pointer.
    pub fn load(&mut self, pointer: Value) -> Value {
        self.push(Op::Load, self.pointee(pointer), &[pointer], &[])
    }

    /// Stores through a pointer.
    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        let value = self.cast(value, self.pointee(pointer));
        self.effect(Op::Store, &[pointer, value], &[])
    }

    /// A part of a composite. A scalar is its own part 0.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        match self.shader.types.child(self.shader[composite].ty, index) {
            Some(ty) => self.push(Op::Extract, ty, &[composite], &[index.into()]),
            None => composite,
        }
    }

    /// Some components of a vector or scalar, in the order given.
    pub fn swizzle(&mut self, vector: Value, components: &[u64]) -> Value {
        let Some((scalar, count)) = self.shader.types.as_vector(self.shader[vector].ty) else { return vector };
        let ty = self.shader.types.vector(scalar, components.len() as u32);
        match components {
            _ if components.iter().copied().eq(0..count.into()) => vector,
            [component] => self.extract(vector, *component as u32),
            _ if count == 1 => self.construct(ty, &vec![vector; components.len()]),
            _ => self.push(Op::Shuffle, ty, &[vector], components),
        }
    }

    /// A value of type `ty` made of `parts`; a sole part of that type is the value itself.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        match parts {
            [whole] if self.shader[*whole].ty == ty => *whole,
            _ => self.push(Op::Construct, ty, parts, &[]),
        }
    }

    /// The same bits as type `ty`. Only scalars and vectors are changed.
    pub fn cast(&mut self, value: Value, ty: TypeId) -> Value {
        if self.shader[value].ty == ty || self.shader.types.as_vector(ty).is_none() {
            return value;
        }
        self.push(Op::Bitcast, ty, &[value], &[])
    }

    pub(crate) fn pointee(&self, pointer: Value) -> TypeId {
        let types = &self.shader.types;
        types.pointee(self.shader[pointer].ty).unwrap_or(types.void())
    }
}
