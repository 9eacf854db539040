//! The words and `key=value` pairs that follow an item. Those at their default are left out.

use super::labels::{name_text, read_name};
use super::line::{unsigned, Line};
use crate::ir::{Builtin, DepthLayout, Info, Interpolation, Io, Location, Member, Origin, Precision, Primitive};
use crate::ir::{Qualifiers, ShaderFlags, Spacing, Stage, SystemValue, VarFlags, Variable};
use crate::Result;
use std::fmt::Display;

/// ` key=value`, or nothing for the default value.
pub(super) fn pair<T: Default + PartialEq + Display>(key: &str, value: T) -> String {
    optional(key, Some(value).filter(|value| *value != T::default()))
}

fn optional(key: &str, value: Option<impl Display>) -> String {
    value.map_or_else(String::new, |value| format!(" {key}={value}"))
}

fn named(key: &str, name: &str) -> String {
    optional(key, (!name.is_empty()).then(|| name_text(name)))
}

fn bare<T: Default + PartialEq + Display>(value: T) -> String {
    match value == T::default() {
        true => String::new(),
        false => format!(" {value}"),
    }
}

/// The name of each flag that `is_set`, each after a space.
pub(super) fn flags_text<F: Copy>(named: &[(F, &str)], is_set: impl Fn(F) -> bool) -> String {
    named.iter().filter(|(flag, _)| is_set(*flag)).flat_map(|(_, name)| [" ", name]).collect()
}

pub(super) fn read_flag<F: Copy>(line: &mut Line, named: &[(F, &str)]) -> Option<F> {
    line.try_word(|word| named.iter().find(|(_, name)| *name == word).map(|(flag, _)| *flag))
}

/// Reads `key=number` into `place`, if that comes next.
pub(super) fn read_pair<T: TryFrom<u64>>(line: &mut Line, key: &str, place: &mut T) -> Result<bool> {
    read_with(line, key, place, Line::number)
}

fn read_with<'a, T>(
    line: &mut Line<'a>,
    key: &str,
    place: &mut T,
    read: impl FnOnce(&mut Line<'a>) -> Result<T>,
) -> Result<bool> {
    let is_there = line.key(key);
    if is_there {
        *place = read(line)?;
    }
    Ok(is_there)
}

fn read_optional(line: &mut Line, key: &str, place: &mut Option<u32>) -> Result<bool> {
    read_with(line, key, place, |line| line.number().map(Some))
}

pub(super) fn read_origin(line: &mut Line, origin: &mut Origin) -> Result<bool> {
    read_pair(line, "origin", &mut origin.0)
}

fn location_text(location: Location) -> Option<String> {
    Some(match location {
        Location::Unassigned => return None,
        Location::Builtin(builtin) => builtin.to_string(),
        Location::Generic(slot) => slot.to_string(),
        Location::Patch(slot) => format!("patch:{slot}"),
        Location::Packed16(slot) => format!("packed16:{slot}"),
        Location::LegacyAttribute(slot) => format!("legacy:{slot}"),
        Location::System(value) => format!("system:{value}"),
    })
}

fn read_location(line: &mut Line) -> Result<Location> {
    let kind = line.try_word(|word| ["patch", "packed16", "legacy", "system"].contains(&word).then_some(word));
    let Some(kind) = kind else {
        let generic = |word| Some(Location::Generic(unsigned(word)?.try_into().ok()?));
        return line.word("a location", |word| generic(word).or(Builtin::from_name(word).map(Location::Builtin)));
    };
    line.expect(':')?;
    Ok(match kind {
        "patch" => Location::Patch(line.number()?),
        "packed16" => Location::Packed16(line.number()?),
        "legacy" => Location::LegacyAttribute(line.number()?),
        _ => Location::System(line.word("a system value", SystemValue::from_name)?),
    })
}

fn qualifiers_text(io: &Qualifiers) -> String {
    let Qualifiers { location, component, index, stream, interpolation, precision, flags, xfb } = *io;
    let is_implied = |flag| flag == VarFlags::PATCH && matches!(location, Location::Patch(_));
    [
        optional("location", location_text(location)),
        pair("component", component),
        pair("index", index),
        pair("stream", stream),
        bare(interpolation),
        bare(precision),
        flags_text(VarFlags::NAMED, |flag| flags.contains(flag) && !is_implied(flag)),
        pair("xfb_buffer", xfb.buffer),
        pair("xfb_stride", xfb.stride),
        pair("xfb_offset", xfb.offset),
    ]
    .concat()
}

fn read_qualifier(line: &mut Line, io: &mut Qualifiers) -> Result<bool> {
    if read_with(line, "location", &mut io.location, read_location)? {
        if matches!(io.location, Location::Patch(_)) {
            io.flags |= VarFlags::PATCH;
        }
        return Ok(true);
    }
    Ok(line.try_word(Interpolation::from_name).map(|stated| io.interpolation = stated).is_some()
        || line.try_word(Precision::from_name).map(|stated| io.precision = stated).is_some()
        || read_flag(line, VarFlags::NAMED).map(|flag| io.flags |= flag).is_some()
        || read_pair(line, "component", &mut io.component)?
        || read_pair(line, "index", &mut io.index)?
        || read_pair(line, "stream", &mut io.stream)?
        || read_pair(line, "xfb_buffer", &mut io.xfb.buffer)?
        || read_pair(line, "xfb_stride", &mut io.xfb.stride)?
        || read_pair(line, "xfb_offset", &mut io.xfb.offset)?)
}

pub(super) fn variable_text(variable: &Variable) -> String {
    [
        qualifiers_text(&variable.io),
        optional("driver_location", variable.driver_location),
        pair("set", variable.set),
        optional("binding", variable.binding),
        named("block", &variable.block_name),
        named("semantic", &variable.semantic),
    ]
    .concat()
}

pub(super) fn read_variable(line: &mut Line, variable: &mut Variable) -> Result<()> {
    while read_qualifier(line, &mut variable.io)?
        || read_optional(line, "driver_location", &mut variable.driver_location)?
        || read_pair(line, "set", &mut variable.set)?
        || read_optional(line, "binding", &mut variable.binding)?
        || read_with(line, "block", &mut variable.block_name, read_name)?
        || read_with(line, "semantic", &mut variable.semantic, read_name)?
        || read_origin(line, &mut variable.origin)?
    {}
    Ok(())
}

pub(super) fn member_text(member: &Member) -> String {
    let layout = optional("offset", member.offset) + &pair("matrix_stride", member.matrix_stride);
    qualifiers_text(&member.io)
        + &named("semantic", &member.semantic)
        + &layout
        + if member.row_major { " row_major" } else { "" }
}

pub(super) fn read_member(line: &mut Line, member: &mut Member) -> Result<()> {
    while read_qualifier(line, &mut member.io)?
        || read_optional(line, "offset", &mut member.offset)?
        || read_pair(line, "matrix_stride", &mut member.matrix_stride)?
        || read_with(line, "semantic", &mut member.semantic, read_name)?
        || line.keyword("row_major").then(|| member.row_major = true).is_some()
    {}
    Ok(())
}

pub(super) fn io_text(io: &Io) -> String {
    let slots = optional("slots", Some(io.slots).filter(|&slots| slots != 1));
    format!("base={}{slots}{}", io.base, qualifiers_text(&io.qualifiers))
}

pub(super) fn read_io(line: &mut Line) -> Result<Io> {
    let mut io = Io { slots: 1, ..Io::default() };
    while read_qualifier(line, &mut io.qualifiers)?
        || read_pair(line, "base", &mut io.base)?
        || read_pair(line, "slots", &mut io.slots)?
    {}
    Ok(io)
}

pub(super) fn info_text(info: &Info) -> String {
    let Info {
        next_stage,
        flags,
        input_primitive,
        output_primitive,
        spacing,
        vertices_out,
        invocations,
        depth_layout,
        workgroup_size: size @ [x, y, z],
        clip_distances,
        cull_distances,
        input_count,
        output_count,
        uniform_count,
        masks: _,
    } = *info;
    [
        optional("next_stage", next_stage),
        pair("input_primitive", input_primitive),
        pair("output_primitive", output_primitive),
        pair("spacing", spacing),
        pair("vertices_out", vertices_out),
        pair("invocations", invocations),
        pair("depth_layout", depth_layout),
        optional("workgroup_size", (size != [0; 3]).then(|| format!("{x},{y},{z}"))),
        pair("clip_distances", clip_distances),
        pair("cull_distances", cull_distances),
        pair("input_count", input_count),
        pair("output_count", output_count),
        pair("uniform_count", uniform_count),
        flags_text(ShaderFlags::NAMED, |flag| flags.contains(flag)),
    ]
    .concat()
}

pub(super) fn read_info(line: &mut Line, info: &mut Info) -> Result<()> {
    let stage = |line: &mut Line| line.word("a stage", Stage::from_name).map(Some);
    let primitive = |line: &mut Line| line.word("a primitive", Primitive::from_name);
    let spacing = |line: &mut Line| line.word("a spacing", Spacing::from_name);
    let depth_layout = |line: &mut Line| line.word("a depth layout", DepthLayout::from_name);
    let after_comma = |line: &mut Line| line.expect(',').and_then(|()| line.number());
    let size = |line: &mut Line| Ok([line.number()?, after_comma(line)?, after_comma(line)?]);
    while read_flag(line, ShaderFlags::NAMED).map(|flag| info.flags |= flag).is_some()
        || read_with(line, "next_stage", &mut info.next_stage, stage)?
        || read_with(line, "input_primitive", &mut info.input_primitive, primitive)?
        || read_with(line, "output_primitive", &mut info.output_primitive, primitive)?
        || read_with(line, "spacing", &mut info.spacing, spacing)?
        || read_pair(line, "vertices_out", &mut info.vertices_out)?
        || read_pair(line, "invocations", &mut info.invocations)?
        || read_with(line, "depth_layout", &mut info.depth_layout, depth_layout)?
        || read_with(line, "workgroup_size", &mut info.workgroup_size, size)?
        || read_pair(line, "clip_distances", &mut info.clip_distances)?
        || read_pair(line, "cull_distances", &mut info.cull_distances)?
        || read_pair(line, "input_count", &mut info.input_count)?
        || read_pair(line, "output_count", &mut info.output_count)?
        || read_pair(line, "uniform_count", &mut info.uniform_count)?
    {}
    Ok(())
}
