//! Variables, registers and what lowered accesses reach.

use super::types::Shapes;
use super::{check_type_handle, Culprit, Verdict};
use crate::ir::slots::{for_each_leaf, is_arrayed, outer_levels, slot_count, slot_type, Leaf};
use crate::ir::{Builtin, Stage, VarFlags, Variable};
use crate::ir::{FunctionId, Handle, Io, Location, Mode, Op, Qualifiers, Register, Shader, Type, TypeId, Types};
use crate::{limits, Result};

pub(super) fn check(shader: &Shader, shapes: &Shapes) -> Verdict {
    let mut parts = 0;
    for (id, variable) in shader.variables() {
        Culprit::Variable(id).blame(check_variable(shader, shapes, variable))?;
        if variable.mode.is_io() {
            Culprit::Variable(id).blame(check_interface(shader, variable, &mut parts))?;
        }
    }
    for (id, register) in shader.registers.iter() {
        let named = |error: crate::Error| error.within(format_args!("register {}", id.index()));
        Culprit::Shader.blame(check_register(shader, register).map_err(named))?;
    }
    for (id, io) in shader.ios.iter() {
        let named = |error: crate::Error| error.within(format_args!("lowered I/O {}", id.index()));
        Culprit::Shader.blame(check_io(io).map_err(named))?;
    }
    Ok(())
}

fn check_variable(shader: &Shader, shapes: &Shapes, variable: &Variable) -> Result<()> {
    check_type_handle(shader, variable.ty)?;
    ensure!(variable.ty != shader.types.void(), "it is void");
    let is_local = variable.mode == Mode::Local;
    ensure!(is_local == variable.function.is_some(), "a local, and only a local, belongs to a function");
    check_owner(shader, variable.function)?;
    if let Some(value) = variable.initializer {
        let inst = shader.insts.get(value).filter(|inst| inst.block.is_none() && inst.op != Op::Removed);
        ensure!(inst.is_some(), "its initializer is not a floating value");
        ensure!(shapes.agree(shader[value].ty, variable.ty), "its initializer has another type");
    }
    check_qualifiers(&variable.io)
}

fn check_owner(shader: &Shader, function: Option<FunctionId>) -> Result<()> {
    ensure!(function.is_none_or(|id| shader.functions.get(id).is_some()), "its function does not exist");
    Ok(())
}

pub(super) fn check_qualifiers(io: &Qualifiers) -> Result<()> {
    ensure!(io.component < 4, "component {} is not from 0 to 3", io.component);
    ensure!(io.index < 2, "dual-source index {} is not 0 or 1", io.index);
    ensure!(io.stream < 4 || io.flags.contains(VarFlags::PACKED_STREAMS), "stream {} is not from 0 to 3", io.stream);
    let in_patch_slot = matches!(io.location, Location::Patch(_));
    ensure!(!in_patch_slot || io.flags.contains(VarFlags::PATCH), "it has a patch location but not the patch flag");
    Ok(())
}

/// `parts` counts what a walk over the inputs and outputs so far visits.
fn check_interface(shader: &Shader, variable: &Variable, parts: &mut usize) -> Result<()> {
    let types = &shader.types;
    let inner = slot_type(types, shader.stage, variable);
    let is_per_view = variable.io.flags.contains(VarFlags::PER_VIEW);
    let has_levels = !is_per_view || outer_levels(shader, variable) > is_arrayed(types, shader.stage, variable).into();
    ensure!(has_levels, "it is per-view but has no array of views");
    check_span(&variable.io, 0)?;
    let (mut outer, mut vertices) = (variable.ty, 1usize);
    while let (true, &Type::Array { element, length, .. }) = (outer != inner, &types[outer]) {
        (outer, vertices) = (element, vertices.saturating_mul(length.count().max(1) as usize));
    }
    // A mesh shader has an array for each view in each vertex, and may list all its triangles' corners in one.
    let each = match (shader.stage, variable.io.location) {
        _ if is_per_view => limits::VIEWS,
        (Stage::Mesh, Location::Builtin(Builtin::TessLevelInner)) => 3,
        _ => 1,
    };
    limits::check("the number of vertices", vertices, limits::VERTICES * each)?;
    limits::check("the number of scalars", types.scalar_count(inner) as usize, 4 * limits::LOCATIONS)?;
    count_parts(types, inner, parts)?;
    limits::check("the number of slots", slot_count(types, inner) as usize, limits::LOCATIONS)?;
    limits::check("the driver location", variable.driver_location.unwrap_or(0) as usize, limits::SCALARS)?;
    let mut result = Ok(());
    for_each_leaf(shader, variable, &mut |leaf| {
        if result.is_ok() {
            result = check_leaf(&leaf);
        }
    });
    result
}

/// Stops at the limit, however often the type repeats its parts.
fn count_parts(types: &Types, ty: TypeId, parts: &mut usize) -> Result<()> {
    *parts += 1;
    limits::check("the number of parts in the inputs and outputs", *parts, limits::INTERFACE_PARTS)?;
    if matches!(types[ty], Type::Vector { .. }) {
        return Ok(());
    }
    for member in types.as_struct(ty).iter().flat_map(|block| &block.members) {
        let is_array = matches!(types[member.ty], Type::Array { .. });
        ensure!(
            is_array || !member.io.flags.contains(VarFlags::PER_VIEW),
            "a member is per-view but has no array of views"
        );
    }
    // The element of an empty array is still visited by code that walks types.
    let children = (0..types.child_count(ty).max(1)).filter_map(|index| types.child(ty, index));
    children.into_iter().try_for_each(|child| count_parts(types, child, parts))
}

fn check_leaf(leaf: &Leaf) -> Result<()> {
    ensure!(leaf.is_aligned(), "{} of {} cannot start at component {}", leaf.count, leaf.scalar, leaf.io.component);
    check_span(&leaf.io, leaf.slots())
}

fn check_span(io: &Qualifiers, slots: u32) -> Result<()> {
    let is_generic = matches!(io.location, Location::Generic(_));
    ensure!(!(is_generic && io.flags.contains(VarFlags::PATCH)), "it has the patch flag but not a patch location");
    let reached = io.location.number().saturating_add(slots);
    limits::check("the number of locations reached", reached as usize, limits::LOCATIONS)
}

fn check_io(io: &Io) -> Result<()> {
    check_qualifiers(&io.qualifiers)?;
    ensure!(io.slots > 0, "it reaches no slot");
    check_reach(io)
}

/// Fails if a lowered access reaches past the last location or driver location.
pub(crate) fn check_reach(io: &Io) -> Result<()> {
    limits::check("the driver location", io.base as usize, limits::SCALARS)?;
    check_span(&io.qualifiers, io.slots)
}

fn check_register(shader: &Shader, register: &Register) -> Result<()> {
    check_type_handle(shader, register.ty)?;
    let is_valid = match shader.types[register.ty] {
        Type::Array { element, .. } => matches!(shader.types[element], Type::Scalar(_)),
        _ => shader.types.as_vector(register.ty).is_some(),
    };
    ensure!(is_valid, "it must be a scalar, a vector or an array of scalars");
    check_owner(shader, register.function)
}
