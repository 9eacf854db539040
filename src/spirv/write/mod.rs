//! From linked shaders back to their module.
//!
//! An instruction that kept its origin is copied from the original words with its operands patched,
//! and keeps its id. Only what linking made is built anew.
//!
//! If linking made `%x` a constant, `%9 = OpFMul %float %x %y` stays `%9`, and names a new `OpConstant`.

mod arithmetic;
mod assemble;
mod capabilities;
mod composites;
mod constants;
mod distances;
mod edits;
mod few;
mod function;
mod memory;
mod narrow;
mod qualifiers;
mod strip;
#[cfg(test)]
mod tests;
mod types;
mod variables;

pub(super) use narrow::Features;
pub(super) use strip::strip;

use super::binary::push;
use super::generated::decoration;
use super::module::Module;
use super::read::Source;
use crate::hash::FastMap;
use crate::ir::{FunctionId, Handle, InstFlags, Op, Origin, Shader, ShaderFlags, TypeId, Value, VarId};
use crate::Result;
use edits::Edits;
use few::Few;

/// A SPIR-V value.
#[derive(Clone, Copy)]
struct Typed {
    id: u32,
    ty: TypeId,
}

/// What a pointer really is. IR pointers have no storage class, and a private variable's type
/// may differ from what the IR says.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pointer {
    class: u32,
    pointee: TypeId,
}

/// A local variable, with its function and its initializer.
type Local = (FunctionId, VarId, Option<Value>);

/// Writes one shader. Tables are indexed by handle, and an id of 0 is yet to be made.
struct Writer<'a, 'm> {
    module: &'m Module,
    edits: &'a mut Edits<'m>,
    shader: &'a mut Shader,
    source: &'a Source,
    value_ids: Vec<u32>,
    type_ids: Vec<u32>,
    /// Of the pointers that are not what their original instruction made.
    pointers: FastMap<Value, Pointer>,
    variables: Vec<variables::Written>,
    locals: Vec<Local>,
    /// Some pointer may have a new type and yet its old id.
    keeps_ids_of_retyped: bool,
    private_types: FastMap<TypeId, TypeId>,
    /// The 8- and 16-bit scalars within each type.
    narrow: Vec<Features>,
    features: Features,
    /// What the current function computes ahead of its own code, and the floating values among that.
    prologue: Vec<u32>,
    in_prologue: Vec<Value>,
    /// The instruction being built must not be fused or reordered.
    is_exact: bool,
    /// The words to replace in the instruction being copied, with their new ids.
    patches: Vec<(usize, u32)>,
}

/// The module's words, in its own byte order, with these of its entry points replaced.
pub(super) fn write<'a>(
    module: &Module,
    stages: impl Iterator<Item = (&'a mut Shader, &'a Source)>,
    features: Features,
) -> Result<Vec<u32>> {
    let mut edits = Edits::new(module);
    for (shader, source) in stages {
        if source.shades_per_sample || shader.info.flags.contains(ShaderFlags::SAMPLE_SHADING) {
            super::sample_shading::request(shader);
        }
        let type_ids = source.type_ids.clone();
        let mut writer = Writer { type_ids, ..Writer::new(&mut edits, shader, source, features) };
        writer.write_variables();
        writer.write_functions();
        writer.write_interface();
        writer.drop_distance_capabilities();
    }
    edits.assemble()
}

impl<'a, 'm> Writer<'a, 'm> {
    fn new(edits: &'a mut Edits<'m>, shader: &'a mut Shader, source: &'a Source, features: Features) -> Self {
        let mut writer = Self {
            module: edits.module,
            narrow: Features::by_type(&shader.types),
            edits,
            shader,
            source,
            value_ids: Vec::new(),
            type_ids: Vec::new(),
            pointers: FastMap::default(),
            variables: Vec::new(),
            locals: Vec::new(),
            private_types: FastMap::default(),
            features,
            prologue: Vec::new(),
            in_prologue: Vec::new(),
            is_exact: false,
            patches: Vec::new(),
            keeps_ids_of_retyped: source.has_unknown_layout,
        };
        // An address is looked up on its first use, which shows that its variable is used.
        let keeps_id = |value: Value| writer.is_original(value) && writer.shader[value].op != Op::Var;
        let ids = writer.shader.values().map(|value| if keeps_id(value) { source.value_ids[value.index()] } else { 0 });
        writer.value_ids = ids.collect();
        writer
    }

    /// Whether an instruction still does what its words in the module say.
    #[inline]
    fn is_original(&self, value: Value) -> bool {
        let inst = &self.shader[value];
        value.index() < self.source.value_ids.len()
            && inst.origin != Origin::NEW
            && !inst.flags.contains(InstFlags::COPIED)
    }

    #[inline]
    fn id(&mut self, value: Value) -> u32 {
        match self.value_ids[value.index()] {
            0 => self.write_floating(value),
            id => id,
        }
    }

    fn typed(&mut self, value: Value) -> Typed {
        Typed { id: self.id(value), ty: self.shader[value].ty }
    }

    /// Appends an instruction with a fresh result to the current function.
    fn emit(&mut self, opcode: u32, ty: TypeId, operands: &[u32]) -> Typed {
        let (type_id, id) = (self.type_id(ty), self.edits.fresh_id());
        push(&mut self.edits.code, opcode, &[type_id, id], operands);
        if self.source.fast_math.is_stated {
            self.state_fast_math(id, ty);
        }
        Typed { id, ty }
    }

    #[cold]
    fn state_fast_math(&mut self, id: u32, ty: TypeId) {
        let float = self.shader.types.scalar_of(ty).filter(|scalar| scalar.is_float());
        let mask = float.and_then(|float| self.source.fast_math.for_new_instruction(float.bits.into(), self.is_exact));
        if let Some(mask) = mask {
            self.edits.decorate(&[id], &[decoration::FPFastMathMode, mask]);
        }
    }

    /// Records that the shader cannot be written, so that all of the result is thrown away, and gives an
    /// id to carry on with. The reader marks as foreign what it knows would end here.
    #[cold]
    fn refuse(&mut self, what: impl std::fmt::Display) -> u32 {
        let message = format!("{} shader: {what} cannot be written as SPIR-V", self.shader.stage);
        self.edits.failure.get_or_insert_with(|| crate::Error::new(crate::ErrorKind::Unsupported, message));
        self.edits.fresh_id()
    }
}
