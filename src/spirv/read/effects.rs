//! Reading an instruction that the IR lacks as a foreign one, with its true effects.

use super::{Item, Reader};
use crate::error::{bail, Result};
use crate::ir::{Effects, InstFlags, TypeId};
use crate::spirv::binary::Raw;
use crate::spirv::generated::{class, dim, glsl, op};
use crate::spirv::mapping::Tag;
use crate::spirv::operands::Set;

const PURE: Effects = Effects::KNOWN;
const COMPONENTWISE: Effects = PURE.union(Effects::COMPONENTWISE);
const BOUND: Effects = PURE.union(Effects::STAGE_BOUND);
const READS: Effects = BOUND.union(Effects::READS_MEMORY);
const WRITES: Effects = BOUND.union(Effects::WRITES_MEMORY);
const KEPT: Effects = BOUND.union(Effects::SIDE_EFFECT);
const COLLECTIVE: Effects = BOUND.union(Effects::CROSS_INVOCATION);
const DERIVATIVE: Effects = COLLECTIVE.union(Effects::DERIVATIVE);
const TEXTURE: Effects = READS.union(Effects::TEXTURE).union(Effects::EXPENSIVE);
const UNKNOWN: Effects = Effects::EMPTY;

impl Reader<'_> {
    /// Only extended instructions may name a result that is no value, and it is not among their operands.
    fn check_no_void_operand(&self, raw: Raw) -> Result<()> {
        let mut void = None;
        if !matches!(raw.opcode(), op::ExtInst | op::ExtInstWithForwardRefsKHR) && self.module.knows_layout(raw) {
            let is_void = |&id: &u32| matches!(self.item(id), Item::Value(value) if self.shader[value].ty == self.shader.types.void());
            self.module.for_each_id(raw, |index| void = void.or(Some(raw.word(index)).filter(is_void)));
        }
        void.map_or(Ok(()), |id| bail!(InvalidShader, "%{id} is used as a value, but its type is void"))
    }

    /// Leaves a foreign instruction's operands and literals pending.
    pub(super) fn read_foreign(&mut self, raw: Raw, ty: TypeId, flags: InstFlags) -> Result<()> {
        let module = self.module;
        self.args.clear();
        self.literals.clear();
        let mut outcome = Ok(());
        module.for_each_foreign_operand(raw, |index| match self.value(raw.word(index)) {
            Ok(value) => self.args.push(value),
            Err(error) => outcome = Err(error),
        });
        outcome?;
        self.check_no_void_operand(raw)?;
        self.source.has_unknown_layout |= !module.knows_layout(raw);

        let is_glsl = raw.opcode() == op::ExtInst && module.set_of(raw) == Set::Glsl;
        let mut effects = if is_glsl { glsl_effects(raw.word(4)) } else { self.effects(raw, ty) };
        if effects != UNKNOWN && flags.contains(InstFlags::VOLATILE) {
            effects |= Effects::SIDE_EFFECT;
        }
        let first_operand = if is_glsl { 5 } else { 3 };
        if effects.is_portable() && !(self.is_numeric(ty) && self.args.len() == raw.tail(first_operand).len()) {
            effects = BOUND;
        }
        let extended = if is_glsl { raw.word(4) & 0xffff } else { 0 };
        let tag = Tag { opcode: raw.opcode(), extended, at: if effects.is_portable() { 0 } else { raw.at as u32 } };
        self.literals.extend([tag.pack(), effects.bits().into()]);
        Ok(())
    }

    fn effects(&self, raw: Raw, ty: TypeId) -> Effects {
        let module = self.module;
        let is_pointer = |ty| self.shader.types.pointee(ty).is_some();
        let effects = match raw.opcode() {
            _ if module.is_debug_info(raw) => return BOUND | Effects::ANNOTATION,
            op::ExtInst if module.set_of(raw) == Set::NonSemantic => return KEPT,
            op::ImageTexelPointer | op::ArrayLength => return READS,
            opcode => core_effects(opcode),
        };
        // What is done through a pointer that this makes cannot be followed.
        if BOUND.contains(effects) && (is_pointer(ty) || self.args.iter().any(|&arg| is_pointer(self.shader[arg].ty))) {
            return UNKNOWN;
        }
        let subject = raw.word(1 + module.result_word(raw));
        if effects.contains(Effects::ATOMIC) && module.type_of(subject).word(2) == class::Image {
            let image = module.type_of(module.definition(subject).word(3)).word(3);
            return effects | Effects::IMAGE | self.image_traits(module.definition(image));
        }
        if effects.contains(Effects::ATOMIC) && module.type_of(subject).word(2) == class::Workgroup {
            return effects | Effects::LOCAL_MEMORY;
        }
        if effects.intersects(Effects::TEXTURE | Effects::IMAGE) {
            let mut effects = effects | self.image_traits(module.type_of(subject));
            effects.set(Effects::PLAIN_SAMPLE, effects.contains(DERIVATIVE) && is_plain_sample(raw));
            return effects;
        }
        effects
    }

    fn image_traits(&self, ty: Raw) -> Effects {
        let image = if ty.opcode() == op::TypeSampledImage { self.module.definition(ty.word(2)) } else { ty };
        let mut traits = Effects::EMPTY;
        traits.set(Effects::TEXEL_BUFFER, image.word(3) == dim::DimBuffer);
        traits
    }
}

/// Whether an instruction that takes derivatives samples, and has no bias.
fn is_plain_sample(raw: Raw) -> bool {
    const BIAS: u32 = 0x1;
    raw.opcode() != op::ImageQueryLod
        && raw.shape().is_some_and(|shape| raw.word(3 + usize::from(shape.ids)) & BIAS == 0)
}

fn glsl_effects(number: u32) -> Effects {
    match number {
        glsl::Fract => COMPONENTWISE | Effects::WRAPS,
        glsl::Modf | glsl::Frexp => WRITES | Effects::LOCAL_MEMORY,
        glsl::Round..=glsl::Degrees | glsl::FMin..=glsl::SClamp | glsl::Step | glsl::Ldexp => COMPONENTWISE,
        glsl::FindILsb..=glsl::FindUMsb | glsl::NMin..=glsl::NClamp => COMPONENTWISE,
        glsl::Sin..=glsl::InverseSqrt | glsl::SmoothStep => COMPONENTWISE | Effects::EXPENSIVE,
        glsl::Determinant | glsl::MatrixInverse | glsl::Length..=glsl::Refract => PURE | Effects::EXPENSIVE,
        glsl::PackSnorm4x8..=glsl::UnpackDouble2x32 => PURE,
        glsl::ModfStruct | glsl::FrexpStruct | glsl::Fma | glsl::FMix => BOUND,
        _ => UNKNOWN,
    }
}

fn core_effects(opcode: u32) -> Effects {
    match opcode {
        op::SRem => COMPONENTWISE | Effects::EXPENSIVE,
        op::FRem | op::FMod => COMPONENTWISE | Effects::EXPENSIVE | Effects::WRAPS,
        op::QuantizeToF16 | op::IsNan | op::IsInf | op::BitReverse | op::BitCount => COMPONENTWISE,
        op::FOrdEqual..=op::FUnordGreaterThanEqual => COMPONENTWISE,
        op::VectorExtractDynamic | op::VectorInsertDynamic | op::OuterProduct | op::Any | op::All => PURE,
        op::Bitcast | op::BitFieldInsert..=op::BitFieldUExtract => PURE,

        // These need a capability, or work on types that only this module has.
        op::VectorShuffle..=op::Transpose | op::ConvertFToU..=op::BitCount => BOUND,
        op::AccessChain..=op::PtrAccessChain | op::InBoundsPtrAccessChain | op::CopyLogical..=op::PtrDiff => BOUND,
        op::UntypedAccessChainKHR | op::UntypedInBoundsAccessChainKHR | op::UntypedArrayLengthKHR => BOUND,
        op::SampledImage | op::Image | op::ImageSparseTexelsResident | op::SDot..=op::SUDotAccSat => BOUND,
        op::CompositeConstructReplicateEXT | op::FmaKHR | op::ExpectKHR => BOUND,

        op::Load => READS,
        op::Store => WRITES,
        op::CopyMemory | op::CopyMemorySized => READS | WRITES,
        op::AtomicLoad => READS | KEPT | Effects::ATOMIC,
        op::AtomicStore..=op::AtomicXor | op::AtomicFMinEXT | op::AtomicFMaxEXT | op::AtomicFAddEXT => {
            READS | WRITES | Effects::ATOMIC
        }
        op::ImageRead | op::ImageSparseRead => READS | Effects::IMAGE,
        op::ImageWrite => WRITES | Effects::IMAGE,

        op::ImageSampleImplicitLod | op::ImageSampleDrefImplicitLod | op::ImageQueryLod => TEXTURE | DERIVATIVE,
        op::ImageSampleProjImplicitLod | op::ImageSampleProjDrefImplicitLod => TEXTURE | DERIVATIVE,
        op::ImageSparseSampleImplicitLod | op::ImageSparseSampleDrefImplicitLod => TEXTURE | DERIVATIVE,
        op::ImageSampleExplicitLod..=op::ImageDrefGather | op::ImageQueryFormat..=op::ImageQuerySamples => TEXTURE,
        op::ImageSparseSampleExplicitLod..=op::ImageSparseDrefGather => TEXTURE,
        op::FragmentMaskFetchAMD | op::FragmentFetchAMD => TEXTURE,
        op::DPdx..=op::FwidthCoarse => DERIVATIVE,

        op::GroupAll..=op::GroupSMax | op::GroupNonUniformElect..=op::GroupNonUniformQuadSwap => COLLECTIVE,
        op::SubgroupBallotKHR | op::SubgroupFirstInvocationKHR => COLLECTIVE,
        op::SubgroupAllKHR..=op::SubgroupReadInvocationKHR | op::GroupNonUniformPartitionEXT => COLLECTIVE,
        op::GroupIAddNonUniformAMD..=op::GroupSMaxNonUniformAMD => COLLECTIVE,
        op::GroupNonUniformQuadAllKHR | op::GroupNonUniformQuadAnyKHR => COLLECTIVE,
        op::IsHelperInvocationEXT | op::ColorAttachmentReadEXT..=op::StencilAttachmentReadEXT => READS,

        op::ControlBarrier | op::MemoryBarrier => KEPT | COLLECTIVE,
        op::BeginInvocationInterlockEXT | op::EndInvocationInterlockEXT | op::SetMeshOutputsEXT => KEPT,
        op::ReadClockKHR | op::AssumeTrueKHR => KEPT,
        op::DemoteToHelperInvocation => KEPT | Effects::DISCARD,
        _ => UNKNOWN,
    }
}
