//! Qualifiers and shader properties, in both directions.

use super::bindings::*;
use super::pointers::{check_bits, check_reserved, known, known_flags};
use crate::error::{bail, Result};
use crate::ir::masks;
use crate::ir::*;

fn import_location(kind: u32, number: u32) -> Result<Location> {
    Ok(match kind {
        SLK_LOCATION_UNASSIGNED => Location::Unassigned,
        SLK_LOCATION_BUILTIN => Location::Builtin(known(Builtin::from_number, number, "location")?),
        SLK_LOCATION_GENERIC => Location::Generic(number),
        SLK_LOCATION_PATCH => Location::Patch(number),
        SLK_LOCATION_PACKED16 => Location::Packed16(number),
        SLK_LOCATION_LEGACY_ATTRIBUTE => Location::LegacyAttribute(number),
        SLK_LOCATION_SYSTEM => Location::System(known(SystemValue::from_number, number, "location")?),
        _ => bail!(InvalidArgument, "location_kind has the unknown value {kind}"),
    })
}

/// A location's kind and number.
pub(super) fn export_location(location: Location) -> (u32, u32) {
    match location {
        Location::Unassigned => (SLK_LOCATION_UNASSIGNED, 0),
        Location::Builtin(builtin) => (SLK_LOCATION_BUILTIN, builtin as u32),
        Location::Generic(slot) => (SLK_LOCATION_GENERIC, slot),
        Location::Patch(slot) => (SLK_LOCATION_PATCH, slot),
        Location::Packed16(slot) => (SLK_LOCATION_PACKED16, slot),
        Location::LegacyAttribute(slot) => (SLK_LOCATION_LEGACY_ATTRIBUTE, slot),
        Location::System(value) => (SLK_LOCATION_SYSTEM, value as u32),
    }
}

pub(super) fn import_qualifiers(io: &slk_qualifiers) -> Result<Qualifiers> {
    check_reserved(io.reserved == [0; 3])?;
    Ok(Qualifiers {
        location: import_location(io.location_kind, io.location)?,
        component: io.component,
        index: io.index,
        stream: io.stream,
        interpolation: known(Interpolation::from_number, io.interpolation, "interpolation")?,
        precision: known(Precision::from_number, io.precision, "precision")?,
        flags: known_flags(VarFlags::from_bits, io.flags, "flags")?,
        xfb: Xfb { buffer: io.xfb_buffer, stride: io.xfb_stride, offset: io.xfb_offset },
    })
}

pub(super) fn export_qualifiers(io: &Qualifiers) -> slk_qualifiers {
    // Naming every field here stops a new one from compiling until it has a place in the header.
    let Qualifiers { location, component, index, stream, interpolation, precision, flags, xfb } = *io;
    let (location_kind, location) = export_location(location);
    slk_qualifiers {
        location_kind,
        location,
        flags: flags.bits(),
        component,
        index,
        stream,
        interpolation: interpolation as u8,
        precision: precision as u8,
        reserved: [0; 3],
        xfb_buffer: xfb.buffer,
        xfb_stride: xfb.stride,
        xfb_offset: xfb.offset,
    }
}

/// All but the masks, which come from the code.
pub(super) fn import_info(info: &slk_info) -> Result<Info> {
    check_reserved(info.reserved == 0)?;
    check_bits(info.has, SLK_HAS_NEXT_STAGE, "has")?;
    Ok(Info {
        next_stage: (info.has != 0).then(|| known(Stage::from_number, info.next_stage, "next_stage")).transpose()?,
        flags: known_flags(ShaderFlags::from_bits, info.flags, "flags")?,
        input_primitive: known(Primitive::from_number, info.input_primitive, "input_primitive")?,
        output_primitive: known(Primitive::from_number, info.output_primitive, "output_primitive")?,
        spacing: known(Spacing::from_number, info.spacing, "spacing")?,
        vertices_out: info.vertices_out,
        invocations: info.invocations,
        depth_layout: known(DepthLayout::from_number, info.depth_layout, "depth_layout")?,
        workgroup_size: info.workgroup_size,
        clip_distances: info.clip_distances,
        cull_distances: info.cull_distances,
        input_count: info.input_count,
        output_count: info.output_count,
        uniform_count: info.uniform_count,
        masks: IoMasks::default(),
    })
}

pub(super) fn export_info(shader: &Shader) -> slk_info {
    let info = &shader.info;
    let masks = if info.masks == IoMasks::default() { masks::compute(shader) } else { info.masks };
    let mask = |SlotMask { slots, patch, packed16 }| slk_slot_mask { slots, patch, packed16 };
    slk_info {
        masks: slk_io_masks {
            inputs_read: mask(masks.inputs_read),
            outputs_written: mask(masks.outputs_written),
            outputs_read: mask(masks.outputs_read),
            inputs_indirect: mask(masks.inputs_indirect),
            outputs_indirect: mask(masks.outputs_indirect),
        },
        flags: info.flags.bits(),
        has: info.next_stage.map_or(0, |_| SLK_HAS_NEXT_STAGE),
        next_stage: info.next_stage.map_or(0, |stage| stage as u32),
        input_primitive: info.input_primitive as u32,
        output_primitive: info.output_primitive as u32,
        spacing: info.spacing as u32,
        vertices_out: info.vertices_out,
        invocations: info.invocations,
        depth_layout: info.depth_layout as u32,
        workgroup_size: info.workgroup_size,
        clip_distances: info.clip_distances,
        cull_distances: info.cull_distances,
        input_count: info.input_count,
        output_count: info.output_count,
        uniform_count: info.uniform_count,
        reserved: 0,
    }
}
