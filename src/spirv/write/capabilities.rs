//! Finding the capabilities and extensions that a stripped module no longer needs.
//!
//! Only those that are listed here can go. A capability stays as long as anything of its family is left,
//! so none is missed that it declared implicitly.

#![allow(non_upper_case_globals)]

use super::edits::{Body, Edits};
use crate::hash::FastMap;
use crate::spirv::binary::Raw;
use crate::spirv::generated::{built_in, capability::*, class, decoration, dim, glsl, image_operand, op};
use crate::spirv::grammar::Rest;
use crate::spirv::module::{is_note, Module};
use crate::spirv::operands::Set;
use std::ops::RangeInclusive;

/// Something that a module may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    Opcode(u32),
    Glsl(u32),
    Float(u32),
    Int(u32),
    BuiltIn(u32),
    Decoration(u32),
    Image {
        dim: u32,
    },
    CubeArray,
    /// Or any image with a format.
    StorageImage,
    ImageOperand(u32),
    DescriptorsWithoutLength,
    /// A scalar of this width in this storage class.
    Stored {
        bits: u32,
        class: u32,
    },
    /// An instruction that may need any capability.
    Unknown,
}

/// Each extension that is of no use without one of these capabilities.
const EXTENSIONS: &[(&str, &[u32])] = &[
    (
        "SPV_KHR_16bit_storage",
        &[StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16],
    ),
    ("SPV_KHR_8bit_storage", &[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8]),
    ("SPV_KHR_shader_draw_parameters", &[DrawParameters]),
    ("SPV_KHR_multiview", &[MultiView, PerViewAttributesNV]),
    ("SPV_KHR_device_group", &[DeviceGroup]),
    ("SPV_KHR_shader_clock", &[ShaderClockKHR]),
    ("SPV_KHR_ray_query", &[RayQueryKHR, RayQueryProvisionalKHR, RayTraversalPrimitiveCullingKHR]),
    ("SPV_KHR_fragment_shader_barycentric", &[FragmentBarycentricKHR]),
    ("SPV_NV_fragment_shader_barycentric", &[FragmentBarycentricKHR]),
    ("SPV_EXT_demote_to_helper_invocation", &[DemoteToHelperInvocation]),
    ("SPV_EXT_shader_image_int64", &[Int64ImageEXT]),
    (
        "SPV_EXT_descriptor_indexing",
        &[
            ShaderNonUniform,
            RuntimeDescriptorArray,
            InputAttachmentArrayDynamicIndexing,
            UniformTexelBufferArrayDynamicIndexing,
            StorageTexelBufferArrayDynamicIndexing,
            UniformBufferArrayNonUniformIndexing,
            SampledImageArrayNonUniformIndexing,
            StorageBufferArrayNonUniformIndexing,
            StorageImageArrayNonUniformIndexing,
            InputAttachmentArrayNonUniformIndexing,
            UniformTexelBufferArrayNonUniformIndexing,
            StorageTexelBufferArrayNonUniformIndexing,
        ],
    ),
];

/// Notes which to leave out, given the declarations and functions that `edits` removes.
pub(super) fn drop_unused(edits: &mut Edits) {
    let (module, left) = (edits.module, Traits::of(edits));
    if left.has(Trait::Unknown) {
        return;
    }
    let declared = || module.all_instructions().take_while(|raw| raw.opcode() == op::Capability).map(|raw| raw.word(1));
    let dropped: Vec<_> = declared().filter(|&capability| !left.may_need(module, capability)).collect();
    if dropped.is_empty() {
        return;
    }
    // What goes may be all that declared these.
    edits.require(Shader);
    if dropped.iter().any(|dropped| (GroupNonUniformVote..=GroupNonUniformQuad).contains(dropped))
        && left.may_need(module, GroupNonUniform)
    {
        edits.require(GroupNonUniform);
    }
    let is_left = |capability: &u32| module.has_capability(*capability) && !dropped.contains(capability);
    let unused = EXTENSIONS.iter().filter(|(_, capabilities)| !capabilities.iter().any(is_left));
    edits.dropped_extensions = unused.map(|&(name, _)| name).collect();
    edits.dropped_capabilities.extend(dropped);
}

struct Traits(FastMap<Trait, ()>);

impl Traits {
    fn of(edits: &Edits) -> Self {
        let (module, mut this) = (edits.module, Self(FastMap::default()));
        // For each type, the widths below 32 of the scalars in it, which are single bits.
        let mut narrow = vec![0; module.id_count()];
        for raw in module.all_instructions() {
            let is_gone = match module.function_holding(raw.at) {
                Some(index) => matches!(edits.bodies[index], Body::Dropped),
                None => edits.is_gone(if is_note(raw.opcode()) { raw.word(1) } else { module.result(raw) }),
            };
            if !is_gone {
                this.add_instruction(module, raw);
                this.add_storage(raw, &mut narrow);
            }
        }
        this
    }

    fn add(&mut self, new: Trait) {
        self.0.insert(new, ());
    }

    fn has(&self, wanted: Trait) -> bool {
        self.0.contains_key(&wanted)
    }

    fn add_instruction(&mut self, module: &Module, raw: Raw) {
        let Some(shape) = raw.shape() else { return self.add(Trait::Unknown) };
        self.add(Trait::Opcode(raw.opcode()));
        match (raw.opcode(), raw.tail(2)) {
            (op::ExtInst, _) if module.set_of(raw) == Set::Glsl => self.add(Trait::Glsl(raw.word(4))),
            (op::ExtInst, _) if module.set_of(raw) == Set::Unknown => self.add(Trait::Unknown),
            (op::TypeUntypedPointerKHR, _) => self.add(Trait::Unknown),
            (op::TypeFloat, &[bits, ..]) => self.add(Trait::Float(bits)),
            (op::TypeInt, &[bits, ..]) => self.add(Trait::Int(bits)),
            (op::Decorate, &[decoration::BuiltIn, number])
            | (op::MemberDecorate, &[_, decoration::BuiltIn, number]) => self.add(Trait::BuiltIn(number)),
            (op::Decorate, &[kind, ..]) | (op::MemberDecorate, &[_, kind, ..]) => self.add(Trait::Decoration(kind)),
            (op::TypeImage, &[_, dim, _, arrayed, _, sampled, format, ..]) => {
                self.add(Trait::Image { dim });
                if dim == dim::Cube && arrayed == 1 {
                    self.add(Trait::CubeArray);
                }
                if sampled != 1 || format != 0 {
                    self.add(Trait::StorageImage);
                }
            }
            (op::Variable, _) if module.definition(module.pointee(raw)).opcode() == op::TypeRuntimeArray => {
                self.add(Trait::DescriptorsWithoutLength)
            }
            _ if shape.rest == Rest::ImageOperands => {
                let mask = raw.word(1 + usize::from(shape.results) + usize::from(shape.ids));
                (0..32)
                    .map(|bit| 1 << bit)
                    .filter(|bit| mask & bit != 0)
                    .for_each(|bit| self.add(Trait::ImageOperand(bit)));
            }
            _ => {}
        }
    }

    fn add_storage(&mut self, raw: Raw, narrow: &mut [u32]) {
        let within = |ids: &[u32]| ids.iter().fold(0, |all, &id| all | narrow.get(id as usize).unwrap_or(&0));
        let widths = match (raw.opcode(), raw.tail(2)) {
            (op::TypeInt | op::TypeFloat, &[bits @ (8 | 16), ..]) => bits,
            (
                op::TypeVector | op::TypeVectorIdEXT | op::TypeMatrix | op::TypeArray | op::TypeRuntimeArray,
                &[part, ..],
            ) => within(&[part]),
            (op::TypeStruct, members) => within(members),
            (op::TypePointer, &[class, pointee]) => {
                let stored = [8, 16].into_iter().filter(|bits| within(&[pointee]) & bits != 0);
                return stored.for_each(|bits| self.add(Trait::Stored { bits, class }));
            }
            _ => return,
        };
        narrow[raw.word(1) as usize] = widths;
    }

    fn may_need(&self, module: &Module, capability: u32) -> bool {
        use Trait::*;
        let any = |numbers: RangeInclusive<u32>, of: fn(u32) -> Trait| numbers.into_iter().any(|one| self.has(of(one)));
        let one_of = |numbers: &[u32], of: fn(u32) -> Trait| numbers.iter().any(|&one| self.has(of(one)));
        let stores = |bits, classes: &[u32]| {
            // Without the capability to compute with it, a type needs one to store it.
            let lacks = |ty, arithmetic| self.has(ty) && !module.has_capability(arithmetic);
            classes.iter().any(|&class| self.has(Stored { bits, class }))
                || lacks(Float(bits), Float16)
                || lacks(Int(bits), if bits == 8 { Int8 } else { Int16 })
        };
        let buffers =
            &[class::Uniform, class::StorageBuffer, class::PhysicalStorageBuffer, class::ShaderRecordBufferKHR];
        let subgroup_masks = || any(built_in::SubgroupEqMask..=built_in::SubgroupLtMask, BuiltIn);
        match capability {
            Float64 => self.has(Float(64)),
            Float16 => self.has(Float(16)),
            Int64 | Int64Atomics | Int64ImageEXT => self.has(Int(64)),
            Int16 => self.has(Int(16)),
            Int8 => self.has(Int(8)),
            StorageBuffer16BitAccess | UniformAndStorageBuffer16BitAccess => stores(16, buffers),
            StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess => stores(8, buffers),
            StoragePushConstant16 => stores(16, &[class::PushConstant]),
            StoragePushConstant8 => stores(8, &[class::PushConstant]),
            StorageInputOutput16 => stores(16, &[class::Input, class::Output]),

            Sampled1D | Image1D => self.has(Image { dim: dim::_1D }),
            SampledRect | ImageRect => self.has(Image { dim: dim::Rect }),
            SampledBuffer | ImageBuffer => self.has(Image { dim: dim::Buffer }),
            InputAttachment => {
                self.has(Image { dim: dim::SubpassData }) || self.has(Decoration(decoration::InputAttachmentIndex))
            }
            SampledCubeArray | ImageCubeArray => self.has(CubeArray),
            StorageImageMultisample
            | ImageMSArray
            | StorageImageExtendedFormats
            | StorageImageReadWithoutFormat
            | StorageImageWriteWithoutFormat => self.has(StorageImage),
            ImageGatherExtended => {
                one_of(&[image_operand::Offset, image_operand::ConstOffsets, image_operand::Offsets], ImageOperand)
            }
            MinLod => self.has(ImageOperand(image_operand::MinLod)),
            ImageQuery => any(op::ImageQuerySizeLod..=op::ImageQuerySamples, Opcode),
            SparseResidency => {
                any(op::ImageSparseSampleImplicitLod..=op::ImageSparseTexelsResident, Opcode)
                    || self.has(Opcode(op::ImageSparseRead))
            }
            RuntimeDescriptorArray => self.has(DescriptorsWithoutLength),
            // These also declare the capability for their kind of image.
            InputAttachmentArrayDynamicIndexing => self.may_need(module, InputAttachment),
            InputAttachmentArrayNonUniformIndexing => {
                self.may_need(module, InputAttachment) || self.may_need(module, ShaderNonUniform)
            }
            UniformTexelBufferArrayDynamicIndexing | StorageTexelBufferArrayDynamicIndexing => {
                self.may_need(module, ImageBuffer)
            }
            UniformTexelBufferArrayNonUniformIndexing | StorageTexelBufferArrayNonUniformIndexing => {
                self.may_need(module, ImageBuffer) || self.may_need(module, ShaderNonUniform)
            }
            ShaderNonUniform | UniformBufferArrayNonUniformIndexing..=StorageImageArrayNonUniformIndexing => {
                self.has(Decoration(decoration::NonUniform))
            }

            DerivativeControl => any(op::DPdxFine..=op::FwidthCoarse, Opcode),
            InterpolationFunction => any(glsl::InterpolateAtCentroid..=glsl::InterpolateAtOffset, Glsl),
            DemoteToHelperInvocation => one_of(&[op::DemoteToHelperInvocation, op::IsHelperInvocationEXT], Opcode),
            ShaderClockKHR => self.has(Opcode(op::ReadClockKHR)),
            RayQueryKHR => one_of(&[op::TypeRayQueryKHR, op::TypeAccelerationStructureKHR], Opcode),
            GroupNonUniformVote => any(op::GroupNonUniformAll..=op::GroupNonUniformAllEqual, Opcode),
            GroupNonUniformShuffle => any(op::GroupNonUniformShuffle..=op::GroupNonUniformShuffleXor, Opcode),
            GroupNonUniformShuffleRelative => {
                any(op::GroupNonUniformShuffleUp..=op::GroupNonUniformShuffleDown, Opcode)
            }
            GroupNonUniformQuad => any(op::GroupNonUniformQuadBroadcast..=op::GroupNonUniformQuadSwap, Opcode),
            GroupNonUniformArithmetic | GroupNonUniformClustered => {
                any(op::GroupNonUniformIAdd..=op::GroupNonUniformLogicalXor, Opcode)
            }
            GroupNonUniformBallot => {
                any(op::GroupNonUniformBroadcast..=op::GroupNonUniformBallotFindMSB, Opcode) || subgroup_masks()
            }
            GroupNonUniform => {
                any(op::GroupNonUniformElect..=op::GroupNonUniformQuadSwap, Opcode)
                    || any(built_in::SubgroupSize..=built_in::SubgroupLocalInvocationId, BuiltIn)
                    || subgroup_masks()
                    || one_of(
                        &[
                            op::ControlBarrier,
                            op::MemoryBarrier,
                            op::GroupNonUniformQuadAllKHR,
                            op::GroupNonUniformQuadAnyKHR,
                        ],
                        Opcode,
                    )
            }

            ClipDistance => self.has(BuiltIn(built_in::ClipDistance)),
            CullDistance => self.has(BuiltIn(built_in::CullDistance)),
            DrawParameters => any(built_in::BaseVertex..=built_in::DrawIndex, BuiltIn),
            MultiView => self.has(BuiltIn(built_in::ViewIndex)),
            DeviceGroup => self.has(BuiltIn(built_in::DeviceIndex)),
            SampleRateShading => {
                one_of(&[built_in::SampleId, built_in::SamplePosition], BuiltIn)
                    || self.has(Decoration(decoration::Sample))
            }
            FragmentBarycentricKHR => {
                one_of(&[built_in::BaryCoordKHR, built_in::BaryCoordNoPerspKHR], BuiltIn)
                    || self.has(Decoration(decoration::PerVertexKHR))
            }
            _ => true,
        }
    }
}
