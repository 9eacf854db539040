//! Reading an instruction that the IR lacks as a foreign one, with its true effects.

use super::memory::image_operands;
use super::{Item, Reader};
use crate::error::{bail, Result};
use crate::ir::{Effects, TypeId};
use crate::spirv::binary::Raw;
use crate::spirv::generated::{class, dim, image_operand, op};
use crate::spirv::mapping::Tag;
use crate::spirv::operands::Set;

const BOUND: Effects = Effects::KNOWN.union(Effects::STAGE_BOUND);
pub(super) const ANNOTATION: Effects = BOUND.union(Effects::ANNOTATION);
pub(super) const NON_SEMANTIC: Effects = BOUND.union(Effects::SIDE_EFFECT);

impl Reader<'_> {
    /// Only extended instructions may name a result that is no value, and it is not among their operands.
    /// An id past the bound would come to name something that linking adds.
    fn check_ids(&self, raw: Raw) -> Result<()> {
        let (mut wrong, bound) = (None, self.module.bound());
        if !matches!(raw.opcode(), op::ExtInst | op::ExtInstWithForwardRefsKHR) && self.module.knows_layout(raw) {
            let is_void = |id: u32| matches!(self.item(id), Item::Value(value) if self.shader[value].ty == self.shader.types.void());
            let is_wrong = |&id: &u32| id >= bound || is_void(id);
            self.module.for_each_id(raw, |index| wrong = wrong.or(Some(raw.word(index)).filter(is_wrong)));
        }
        match wrong {
            Some(id) if id >= bound => {
                bail!(InvalidShader, "%{id} at word {} is outside the module's id bound of {bound}", raw.at)
            }
            Some(id) => bail!(InvalidShader, "%{id} is used as a value, but its type is void"),
            None => Ok(()),
        }
    }

    /// The IR has only the functions that are called, so it would miss what any other reads and writes.
    /// Nor can an operand come after its use.
    #[cold]
    fn check_nothing_hidden(&mut self, raw: Raw) {
        let module = self.module;
        let main = module.entry_point(self.source.entry).function();
        module.for_each_id(raw, |index| {
            let (id, opcode, at) = (raw.word(index), raw.opcode(), raw.at);
            if module.definition(id).opcode() == op::Function && id != main {
                self.obstruct(format_args!("opcode {opcode} at word {at} calls back function %{id}"));
            } else if opcode == op::ExtInstWithForwardRefsKHR && module.definition(id).at > at {
                self.obstruct(format_args!("opcode {opcode} at word {at} names %{id} ahead of its definition"));
            }
        });
    }

    /// Leaves a foreign instruction's operands and literals pending. `effects` are those of its opcode.
    pub(super) fn read_foreign(&mut self, raw: Raw, ty: TypeId, effects: Effects) -> Result<()> {
        let module = self.module;
        self.args.clear();
        self.literals.clear();
        let mut outcome = Ok(());
        module.for_each_foreign_operand(raw, |index| match self.value(raw.word(index)) {
            Ok(value) => self.args.push(value),
            Err(error) => outcome = Err(error),
        });
        outcome?;
        self.check_ids(raw)?;
        if !effects.contains(Effects::KNOWN) || effects == NON_SEMANTIC {
            self.check_nothing_hidden(raw);
        }
        self.source.has_unknown_layout |= !module.knows_layout(raw);

        let is_glsl = raw.opcode() == op::ExtInst && module.set_of(raw) == Set::Glsl;
        let mut effects = self.refine(effects, raw, ty);
        let first_operand = if is_glsl { 5 } else { 3 };
        if effects.is_portable() && !(self.is_numeric(ty) && self.args.len() == raw.tail(first_operand).len()) {
            effects |= BOUND;
            effects.set(Effects::COMPONENTWISE, false);
        }
        let extended = if is_glsl { raw.word(4) & 0xffff } else { 0 };
        let tag = Tag { opcode: raw.opcode(), extended, at: if effects.is_portable() { 0 } else { raw.at as u32 } };
        self.literals.extend([tag.pack(), effects.bits().into()]);
        Ok(())
    }

    /// Adds what depends on an instruction's operands and types.
    fn refine(&mut self, mut effects: Effects, raw: Raw, ty: TypeId) -> Effects {
        if !effects.contains(Effects::KNOWN) || effects.contains(Effects::ANNOTATION) {
            return effects;
        }
        if !effects.must_keep() && !effects.contains(Effects::READS_MEMORY) {
            // What is done through a pointer that this makes cannot be followed. An untyped one leads into a
            // buffer, which is never followed.
            let mut types = self.args.iter().map(|&arg| self.shader[arg].ty).chain([ty]);
            return if types.any(|ty| self.is_typed_pointer(ty)) { Effects::EMPTY } else { effects };
        }
        if self.must_happen(raw) {
            effects |= Effects::SIDE_EFFECT;
        }
        let module = self.module;
        let subject = raw.word(1 + module.result_word(raw));
        if effects.contains(Effects::ATOMIC) {
            return effects | self.atomic_traits(raw, subject);
        }
        if effects.intersects(Effects::TEXTURE | Effects::IMAGE) {
            effects |= self.image_traits(module.type_of(subject));
            let is_biased = image_operands(raw) & image_operand::Bias != 0;
            let is_plain = effects.contains(Effects::DERIVATIVE) && raw.opcode() != op::ImageQueryLod && !is_biased;
            effects.set(Effects::PLAIN_SAMPLE, is_plain);
            // Integer texels are never filtered.
            if !self.shader.types.scalar_of(ty).is_some_and(|scalar| scalar.is_float()) {
                effects.set(Effects::CONTINUOUS | Effects::STEEP, false);
            }
        }
        effects
    }

    fn atomic_traits(&mut self, raw: Raw, pointer: u32) -> Effects {
        let module = self.module;
        let mut traits = match module.type_of(pointer).word(2) {
            class::Image => {
                let image = module.type_of(module.definition(pointer).word(3)).word(3);
                Effects::IMAGE | self.image_traits(module.definition(image))
            }
            class::Workgroup => Effects::LOCAL_MEMORY,
            _ => Effects::EMPTY,
        };
        // Any semantics make it a barrier, or volatile.
        let semantics = self.evaluator.value(module, raw.word(3 + module.result_word(raw)));
        traits.set(Effects::SIDE_EFFECT, semantics.is_none_or(|one| one.is_default || one.bits != Some(0)));
        traits
    }

    fn image_traits(&self, ty: Raw) -> Effects {
        let image = if ty.opcode() == op::TypeSampledImage { self.module.definition(ty.word(2)) } else { ty };
        let mut traits = Effects::EMPTY;
        traits.set(Effects::TEXEL_BUFFER, image.word(3) == dim::Buffer);
        traits
    }
}
