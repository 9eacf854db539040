//! New accesses to memory, and old ones whose variable has changed.

use super::{Few, Pointer, Typed, Writer};
use crate::ir::{Handle, InstFlags, Op, Scalar, Value, VarId};
use crate::spirv::binary::push;
use crate::spirv::generated::{capability, class, glsl, memory_access, op};

impl<'m> Writer<'_, 'm> {
    /// What a value really points to, if it is a pointer.
    pub(super) fn pointer(&self, value: Value) -> Option<Pointer> {
        let pointee = self.shader.types.pointee(self.shader[value].ty)?;
        if self.shader[value].op == Op::Var {
            return Some(self.variables[self.shader.named::<VarId>(value, 0).index()].pointer);
        }
        self.pointers.get(&value).copied().or_else(|| {
            let original = *self.source.value_ids.get(value.index())?;
            Some(Pointer { class: self.module.type_of(original).word(2), pointee })
        })
    }

    /// Whether a value is a pointer whose type may not be the one that the module gave it.
    #[inline]
    fn is_retyped(&self, value: Value) -> bool {
        match self.shader[value].op {
            Op::Var => self.variables[self.shader.named::<VarId>(value, 0).index()].is_retyped,
            Op::Access | Op::Copy => !self.pointers.is_empty() && self.pointers.contains_key(&value),
            _ => false,
        }
    }

    fn is_replicated(&self, value: Value) -> bool {
        self.module.at(self.shader[value].origin.0 as usize).opcode() == op::CompositeConstructReplicateEXT
    }

    /// Whether an original instruction's words no longer fit its operands.
    #[inline]
    pub(super) fn must_rebuild(&mut self, value: Value) -> bool {
        let (op, args) = (self.shader[value].op, self.shader.args(value));
        let count = match op {
            Op::Load | Op::Store | Op::Access | Op::Copy => 1,
            Op::CopyMemory => 2,
            _ if op.is_interpolate_at() => 1,
            Op::Construct => return args.windows(2).any(|two| two[0] != two[1]) && self.is_replicated(value),
            Op::Call | Op::Select | Op::Return => return self.refuse_retyped_pointers(value),
            _ => return false,
        };
        let raw = self.module.at(self.shader[value].origin.0 as usize);
        let original = raw.tail(self.first_operand(value, raw));
        args[..count].iter().zip(original).any(|(&arg, &id)| {
            let is_replaced = self.source.value_ids.get(arg.index()) != Some(&id);
            self.is_retyped(arg) || is_replaced && self.shader.types.pointee(self.shader[arg].ty).is_some()
        })
    }

    /// A pointer cannot change its type where it is passed on. Always false.
    pub(super) fn refuse_retyped_pointers(&mut self, value: Value) -> bool {
        let has_changed = |&arg: &Value| {
            let original = self.source.value_ids.get(arg.index()).map(|&id| self.module.type_of(id).word(2));
            self.is_retyped(arg) && self.pointer(arg).map(|pointer| pointer.class) != original
        };
        if self.shader.args(value).iter().any(has_changed) {
            self.refuse(format!("a {} of a pointer to a variable that has moved", self.shader[value].op));
        }
        false
    }

    /// Writes an operation whose first operand is a pointer, and returns its result or 0.
    pub(super) fn write_memory(&mut self, value: Value, args: &[Value]) -> u32 {
        let (op, ty) = (self.shader[value].op, self.shader[value].ty);
        let Some(pointer) = self.pointer(args[0]) else { return self.refuse("an access through an unknown pointer") };
        let address = self.id(args[0]);
        let access = self.memory_operands(value, pointer);
        match op {
            Op::Copy => {
                self.pointers.insert(value, pointer);
                address
            }
            Op::Access => self.write_access(value, pointer, address, &args[1..]),
            Op::Store => {
                let stored = self.operand(args[1], pointer.pointee);
                match self.shader.literals(value).first().copied() {
                    Some(mask) if mask.count_ones() < self.shader.types.scalar_count(stored.ty) => {
                        self.store_components(pointer, address, stored, mask, access);
                    }
                    _ => push(&mut self.edits.code, op::Store, &[address, stored.id], access),
                }
                0
            }
            Op::CopyMemory => {
                let Some(from) = self.pointer(args[1]) else { return self.refuse("a copy from an unknown pointer") };
                let source = self.id(args[1]);
                let loaded = self.load(from, source, access);
                let stored = self.convert(loaded, pointer.pointee);
                push(&mut self.edits.code, op::Store, &[address, stored.id], access);
                0
            }
            _ => {
                let loaded = match op == Op::Load || pointer.class != class::Input {
                    true => self.load(pointer, address, access),
                    false => self.interpolate(op, pointer, address, args.get(1).copied()),
                };
                self.convert(loaded, ty).id
            }
        }
    }

    /// Those of the load or store that it was, while it stays in the same kind of memory. Only hints are
    /// ever lost, since the reader makes an access with any other operand foreign.
    fn memory_operands(&self, value: Value, pointer: Pointer) -> &'m [u32] {
        let (address, first) = match self.shader[value].op {
            _ if self.shader[value].flags.contains(InstFlags::VOLATILE) => return &[memory_access::Volatile],
            Op::Load if self.is_original(value) => (3, 4),
            Op::Store if self.is_original(value) => (1, 3),
            _ => return &[],
        };
        let raw = self.module.at(self.shader[value].origin.0 as usize);
        match raw.tail(first) {
            operands @ [_, ..] if self.module.type_of(raw.word(address)).word(2) == pointer.class => operands,
            _ => &[],
        }
    }

    fn load(&mut self, pointer: Pointer, address: u32, access: &[u32]) -> Typed {
        match access {
            [] => self.emit(op::Load, pointer.pointee, &[address]),
            _ => self.emit(op::Load, pointer.pointee, &[&[address], access].concat()),
        }
    }

    fn write_access(&mut self, value: Value, mut pointer: Pointer, address: u32, indices: &[Value]) -> u32 {
        let mut operands = Few::from_iter([address]);
        for &index in indices {
            let constant = self.shader.constant_bits(index).unwrap_or(0) as u32;
            let is_member = self.shader.types.as_struct(pointer.pointee).is_some();
            let own = self.shader.types.scalar_of(self.shader[index].ty).unwrap_or(Scalar::U32);
            operands.push(match own.bits {
                32 if !own.is_float() => self.id(index),
                _ if is_member => self.index(constant),
                _ => self.operand_of_kind(index, crate::ir::ScalarKind::Int, 1).id,
            });
            pointer.pointee = self.shader.types.child(pointer.pointee, constant).unwrap_or(pointer.pointee);
        }
        self.pointers.insert(value, pointer);
        self.access_chain(pointer, &operands)
    }

    fn access_chain(&mut self, result: Pointer, operands: &[u32]) -> u32 {
        let (ty, id) = (self.pointer_type(result), self.edits.fresh_id());
        push(&mut self.edits.code, op::AccessChain, &[ty, id], operands);
        id
    }

    /// One store for each component, as other invocations may be writing the rest.
    fn store_components(&mut self, vector: Pointer, address: u32, stored: Typed, mask: u64, access: &[u32]) {
        for component in (0..self.shader.types.scalar_count(stored.ty)).filter(|component| mask >> component & 1 != 0) {
            let (part, index) = (self.extract(stored, component), self.index(component));
            let address = self.access_chain(Pointer { pointee: part.ty, ..vector }, &[address, index]);
            push(&mut self.edits.code, op::Store, &[address, part.id], access);
        }
    }

    fn interpolate(&mut self, op: Op, pointer: Pointer, address: u32, place: Option<Value>) -> Typed {
        let (number, place_type) = match op {
            Op::InterpolateAtCentroid => (glsl::InterpolateAtCentroid, None),
            Op::InterpolateAtSample => (glsl::InterpolateAtSample, Some(self.shader.types.scalar(Scalar::I32))),
            Op::InterpolateAtOffset => (glsl::InterpolateAtOffset, Some(self.shader.types.vector(Scalar::F32, 2))),
            _ => (self.refuse(op), None),
        };
        self.edits.require(capability::InterpolationFunction);
        let mut operands = vec![self.edits.glsl_import(), number, address];
        operands.extend(place.zip(place_type).map(|(place, ty)| self.operand(place, ty).id));
        self.emit(op::ExtInst, pointer.pointee, &operands)
    }
}
