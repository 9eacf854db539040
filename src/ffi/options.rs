//! The target description and the pipeline linker's options.

use super::call::{call, slk_error, slk_result};
use super::costs::{import_costs, slk_costs};
use super::growable::{growable, read_sized, write_sized};
use super::pointers::{array, check_bits, known, known_flags};
use super::state::{import_state, slk_pipeline_state};
use crate::error::{bail, Result};
use crate::ir::Stage;
use crate::link::{Costs, LinkOptions, MatchBy, Packing, ResourceId, Specialization, Target, Visibility};

/// Flat, smooth and noperspective inputs may share a slot.
pub const SLK_PACKING_MIX_INTERPOLATION: u32 = 1 << 0;
/// Centre, centroid and sample inputs may share a slot.
pub const SLK_PACKING_MIX_SAMPLING: u32 = 1 << 1;
/// Medium and high precision values may share a slot.
pub const SLK_PACKING_MIX_PRECISION: u32 = 1 << 2;
/// 16-, 32- and 64-bit values may share a slot.
pub const SLK_PACKING_MIX_WIDTHS: u32 = 1 << 3;
/// Two 16-bit values may share a component.
pub const SLK_PACKING_PAIR_16_BIT: u32 = 1 << 4;
/// Other varyings may take the components that an array or matrix leaves free.
pub const SLK_PACKING_FILL_BESIDE_ARRAYS: u32 = 1 << 5;
/// Interpolating equal values gives exactly that value, so a flat float that is equal at all
/// vertices may fill a gap in an interpolated slot.
pub const SLK_PACKING_EXACT_CONSTANT_INTERPOLATION: u32 = 1 << 6;
/// The target has no flat inputs, so an interpolated value never becomes flat.
pub const SLK_PACKING_NO_FLAT_INPUTS: u32 = 1 << 7;
/// Inputs that state no interpolation are not smooth, but follow the draw state.
pub const SLK_PACKING_UNQUALIFIED_IS_DISTINCT: u32 = 1 << 8;
/// Patch slots are numbered with the others, as in SPIR-V, so no number may be both.
pub const SLK_PACKING_SHARED_PATCH_NUMBERS: u32 = 1 << 9;
/// A lowered load may be flat in an interpolated slot, if its value is equal at all vertices.
pub const SLK_PACKING_FLAT_CONVERGENT_LOADS: u32 = 1 << 10;

/// What the linked shaders will run on. Start from slk_target_preset.
#[repr(C)]
pub struct slk_target {
    /// sizeof(slk_target)
    pub size: u32,
    /// Generic slots between two stages. No varying is moved past them.
    pub slots: u32,
    /// Generic patch slots.
    pub patch_slots: u32,
    /// Uniform buffers that one stage may use. None is added to a stage that has this many.
    pub uniform_buffers: u32,
    /// Components of default-block uniforms that one stage may use, likewise.
    pub uniform_components: u32,
    /// SLK_PACKING flags. With none, the layout is safe for any conformant driver.
    pub packing: u32,
    /// 1 if uniform blocks with one binding are one block whatever their names, as in Vulkan.
    pub blocks_by_binding: u32,
    /// 1 if the clip distances in use are those that the shader has, as in Vulkan, so that those
    /// that never clip may go.
    pub clips_by_declaration: u32,
    /// Slots that moving code may add to take work out of the fragment shader.
    pub extra_slots: u32,
    /// The highest price, in `costs`, of an expression that a consumer may compute in place of an
    /// input component. Uniform operations count in full. 0 is no limit.
    pub expression_limit: u32,
    /// NULL for SLK_COSTS_DESKTOP.
    pub costs: *const slk_costs,
}
growable!(slk_target, first ended with packing);

/// The preset for any driver's own IR.
pub const SLK_TARGET_DEFAULT: u32 = 0;
/// The preset for SPIR-V on any Vulkan driver.
pub const SLK_TARGET_VULKAN: u32 = 1;
/// The preset for SPIR-V on any OpenGL driver.
pub const SLK_TARGET_OPENGL: u32 = 2;

/// Fills in a target, whose size must be set, from an SLK_TARGET preset.
#[no_mangle]
pub unsafe extern "C" fn slk_target_preset(
    preset: u32,
    target: *mut slk_target,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let preset = match preset {
                SLK_TARGET_DEFAULT => Target::default(),
                SLK_TARGET_VULKAN => Target::vulkan(),
                SLK_TARGET_OPENGL => Target::opengl(),
                _ => bail!(InvalidArgument, "preset has the unknown value {preset}"),
            };
            write_sized(target, "target", export_target(&preset))
        })
    }
}

fn export_target(target: &Target) -> slk_target {
    slk_target {
        size: size_of::<slk_target>() as u32,
        slots: target.slots,
        patch_slots: target.patch_slots,
        uniform_buffers: target.uniform_buffers,
        uniform_components: target.uniform_components,
        packing: target.packing.bits(),
        blocks_by_binding: target.blocks_by_binding.into(),
        clips_by_declaration: target.clips_by_declaration.into(),
        extra_slots: target.extra_slots,
        expression_limit: target.expression_limit,
        costs: std::ptr::null(),
    }
}

/// The target, unless it is null. `target` and its costs are null or readable for their sizes.
pub(super) unsafe fn import_target(target: *const slk_target) -> Result<Option<Target>> {
    if target.is_null() {
        return Ok(None);
    }
    // SAFETY: passed on from the caller.
    let target = unsafe { read_sized(target, "target") }?;
    check_bits(target.blocks_by_binding, 1, "target: blocks_by_binding")?;
    check_bits(target.clips_by_declaration, 1, "target: clips_by_declaration")?;
    Ok(Some(Target {
        slots: target.slots,
        patch_slots: target.patch_slots,
        uniform_buffers: target.uniform_buffers,
        uniform_components: target.uniform_components,
        packing: known_flags(Packing::from_bits, target.packing, "target: packing")?,
        blocks_by_binding: target.blocks_by_binding != 0,
        clips_by_declaration: target.clips_by_declaration != 0,
        is_portable: false,
        extra_slots: target.extra_slots,
        expression_limit: target.expression_limit,
        // SAFETY: passed on from the caller.
        costs: unsafe { import_costs(target.costs) }?,
    }))
}

/// A descriptor, or an OpenGL binding in set 0.
pub const SLK_VISIBLE_DESCRIPTOR: u32 = 0;
/// A range of push constants.
pub const SLK_VISIBLE_PUSH_CONSTANTS: u32 = 1;

/// The pipeline layout lets a stage see a resource. A read of it may move to that stage, which the
/// application's barriers must then cover.
#[repr(C)]
pub struct slk_visibility {
    /// enum slk_stage
    pub stage: u32,
    /// SLK_VISIBLE_DESCRIPTOR or SLK_VISIBLE_PUSH_CONSTANTS.
    pub kind: u32,
    /// A descriptor's set.
    pub set: u32,
    /// A descriptor's binding.
    pub binding: u32,
    /// The first byte of the push constants.
    pub offset: u32,
    /// Their number of bytes.
    pub bytes: u32,
}

/// The value of a specialization constant in one stage.
#[repr(C)]
pub struct slk_specialization {
    /// enum slk_stage
    pub stage: u32,
    /// The constant's id. One that the stage lacks is ignored, as in Vulkan.
    pub id: u32,
    /// The value's bits, cut to the constant's width. A boolean is true unless they are zero.
    pub bits: u64,
}

/// Leave varyings where they are.
pub const SLK_LINK_NO_PACK: u32 = 1 << 0;
/// Keep constants, duplicates and uniform expressions as varyings.
pub const SLK_LINK_NO_PROPAGATE: u32 = 1 << 1;
/// Move arithmetic between stages, which may change rounding.
pub const SLK_LINK_MOVE_CODE: u32 = 1 << 2;
/// Every stage may read every resource. A read of a buffer may then move to another stage, which the
/// application's barriers must cover.
pub const SLK_LINK_SHARED_RESOURCES: u32 = 1 << 3;
/// Specialization constants that are given no value take their defaults.
pub const SLK_LINK_FREEZE_SPECIALIZATIONS: u32 = 1 << 4;
/// Seek the fewest slots within `cost_budget`, whatever the costs of the target.
pub const SLK_LINK_COST_BUDGET: u32 = 1 << 5;
/// An input that no output declares reads as zero, and one of another type reinterprets the bits,
/// where each is otherwise an error. For hosts whose own passes drop unwritten outputs.
pub const SLK_LINK_ALLOW_MISMATCH: u32 = 1 << 6;
/// One set and binding may name another resource in each stage, as with per-stage mappings of a
/// descriptor heap, so no read of a descriptor moves.
pub const SLK_LINK_PER_STAGE_BINDINGS: u32 = 1 << 7;
/// Each location holds one whole variable, named alike in both stages, as translators to HLSL, MSL, GLSL
/// and WGSL need.
pub const SLK_LINK_PORTABLE: u32 = 1 << 8;
/// Remove unused vertex attributes and resources, and from SPIR-V all else that is unused.
pub const SLK_LINK_STRIP_UNUSED: u32 = 1 << 9;
/// Pair outputs with inputs by HLSL semantic, else by name, whatever their locations.
pub const SLK_LINK_MATCH_NAME: u32 = 1 << 10;

/// What the pipeline linker is to do. All zeros but the size, or NULL, gives the defaults.
#[repr(C)]
pub struct slk_link_options {
    /// sizeof(slk_link_options)
    pub size: u32,
    /// SLK_LINK flags.
    pub flags: u32,
    /// NULL for SLK_TARGET_DEFAULT, or for SPIR-V the preset that suits the modules.
    pub target: *const slk_target,
    /// Resources that a stage may read besides those that it already uses.
    pub visible: *const slk_visibility,
    /// Values for specialization constants.
    pub specializations: *const slk_specialization,
    /// The length of `visible`.
    pub visible_count: u32,
    /// The length of `specializations`.
    pub specialization_count: u32,
    /// The most scalar operations that may be added to a consumer for each slot that this frees.
    pub cost_budget: u32,
    /// Zero.
    pub reserved: u32,
    /// What the fixed functions are known to do, or NULL.
    pub state: *const slk_pipeline_state,
    /// Bit `1 << stage` for each enum slk_stage that is to stay exactly as it is.
    pub kept_stages: u32,
    /// Zero.
    pub reserved2: u32,
}
growable!(slk_link_options, first ended with reserved);

fn import_visibility(visible: &slk_visibility) -> Result<Visibility> {
    let resource = match visible.kind {
        SLK_VISIBLE_DESCRIPTOR => ResourceId::Descriptor { set: visible.set, binding: visible.binding },
        SLK_VISIBLE_PUSH_CONSTANTS => ResourceId::PushConstants { offset: visible.offset, size: visible.bytes },
        kind => bail!(InvalidArgument, "visible: kind has the unknown value {kind}"),
    };
    Ok(Visibility { stage: known(Stage::from_number, visible.stage, "visible: stage")?, resource })
}

fn import_specialization(&slk_specialization { stage, id, bits }: &slk_specialization) -> Result<Specialization> {
    Ok(Specialization { stage: known(Stage::from_number, stage, "specializations: stage")?, id, bits })
}

/// The options. `options` and each pointer in it is null or readable.
pub(super) unsafe fn import_options(
    options: *const slk_link_options,
    report: bool,
    default_target: impl FnOnce() -> Target,
) -> Result<LinkOptions> {
    let defaults = LinkOptions::default();
    if options.is_null() {
        return Ok(LinkOptions { target: default_target(), report, ..defaults });
    }
    // SAFETY: passed on from the caller.
    let options = unsafe { read_sized(options, "options") }?;
    // SAFETY: likewise.
    let (target, visible, specializations) = unsafe {
        let visible = array(options.visible, options.visible_count as usize, "visible")?;
        let specializations = array(options.specializations, options.specialization_count as usize, "specializations")?;
        (import_target(options.target)?, visible, specializations)
    };
    check_bits(options.reserved | options.reserved2, 0, "options: reserved")?;
    check_bits(options.kept_stages, (1 << Stage::ALL.len()) - 1, "options: kept_stages")?;
    let mut known_bits = 0;
    let mut has = |flag| {
        known_bits |= flag;
        options.flags & flag != 0
    };
    let mut target = target.unwrap_or_else(default_target);
    if has(SLK_LINK_COST_BUDGET) {
        target.costs = Costs::with_budget(options.cost_budget);
    }
    let imported = LinkOptions {
        target,
        pack: !has(SLK_LINK_NO_PACK),
        propagate: !has(SLK_LINK_NO_PROPAGATE),
        move_code: has(SLK_LINK_MOVE_CODE),
        shared_resources: has(SLK_LINK_SHARED_RESOURCES),
        per_stage_bindings: has(SLK_LINK_PER_STAGE_BINDINGS),
        visible: visible.iter().map(import_visibility).collect::<Result<_>>()?,
        cost_budget: defaults.cost_budget,
        specializations: specializations.iter().map(import_specialization).collect::<Result<_>>()?,
        freeze_specializations: has(SLK_LINK_FREEZE_SPECIALIZATIONS),
        allow_mismatch: has(SLK_LINK_ALLOW_MISMATCH),
        portable: has(SLK_LINK_PORTABLE),
        strip_unused: has(SLK_LINK_STRIP_UNUSED),
        match_by: if has(SLK_LINK_MATCH_NAME) { MatchBy::Name } else { MatchBy::Location },
        report,
        // SAFETY: passed on from the caller.
        state: unsafe { import_state(options.state) }?,
        keep: Stage::ALL.iter().copied().filter(|&stage| options.kept_stages >> stage as u32 & 1 != 0).collect(),
    };
    check_bits(options.flags, known_bits, "options: flags")?;
    Ok(imported)
}
