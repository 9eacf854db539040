//! Input and output variables, one for each component.

use super::access::{flatten, retire, rewrite_accesses, Access};
use super::blocks::under_arrays;
use super::scalar::unpack_stream;
use super::select::select_components;
use super::usage::{is_racy, survey, Picks, Usage};
use super::{transact, Modes};
use crate::ir::path::{is_step, trace};
use crate::ir::slots::{leaves, outer_levels, Leaf, Part};
use crate::ir::{Builder, Location, Mode, Origin, Shader, Stage, Table, Type, TypeId, Types, Value, VarFlags, VarId};
use crate::Result;

named_flags! {
    /// Choices for [`lower_io_to_scalar_early`].
    pub struct SplitFlags {
        /// Split only vectors and arrays of vectors, of up to 32 bits, that are not patch data,
        /// fragment outputs, captured arrays or marked `must_be_shader_input`. Every piece then
        /// keeps its variable's location, which suits hosts whose locations are provisional.
        SIMPLE_ONLY = 0, "simple_only";
    }
}

/// What a part of a variable was split into.
#[derive(Clone)]
enum Pieces {
    /// A variable for each component, with the arrays and matrix columns above the vector.
    Components(Vec<VarId>),
    /// Members, or elements that cannot stay an array.
    Apart(Vec<Pieces>),
}

/// Splits the variables of the chosen modes into one for each component, keeping array levels, and
/// rewrites the accesses to them. Built-ins and `always_active_io` variables stay whole.
pub fn lower_io_to_scalar_early(shader: &mut Shader, modes: Modes, flags: SplitFlags) -> Result<bool> {
    shader.verify_unless_sealed()?;
    modes.check_only_io("splitting variables")?;
    transact(shader, |shader| {
        let (usages, needs_array) = (survey(shader), indexed_apart(shader));
        let modes = modes.without(Modes::by_scalar(shader));
        let picks = Picks::new(shader, |id| {
            modes.has(shader[id].mode)
                && !needs_array[id]
                && can_split(shader, id, usages[id])
                && (!flags.contains(SplitFlags::SIMPLE_ONLY) || is_simple(shader, id))
        });
        if picks.is_empty() {
            return Ok(false);
        }
        flatten(shader, &picks)?;
        select_components(shader, &picks)?;
        let mut pieces = Table::filled(shader.variable_bound(), Pieces::Apart(Vec::new()));
        for id in picks.iter() {
            let (whole, name) = (Part::whole(shader, &shader[id]), shader[id].name.clone());
            pieces[id] = declare(shader, id, whole, &name);
        }
        rewrite_accesses(shader, &picks, |builder, access| Ok(rewrite(builder, access, &pieces[access.variable])))?;
        retire(shader, &picks);
        Ok(true)
    })
}

fn can_split(shader: &Shader, id: VarId, usage: Usage) -> bool {
    let (types, variable) = (&shader.types, &shader[id]);
    let is_attribute = (shader.stage, variable.mode) == (Stage::Vertex, Mode::Input);
    let is_fixed = |leaf: &Leaf| {
        matches!(leaf.io.location, Location::Unassigned | Location::Builtin(_))
            || leaf.io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN | VarFlags::COMPACT)
            // In OpenGL the second slot of such an attribute has no location of its own.
            || (is_attribute && leaf.slots() > 1)
    };
    let leaves = leaves(shader, variable);
    let has_pieces = leaves.iter().any(|leaf| leaf.count > 1) || types.struct_under_arrays(variable.ty).is_some();
    let can_rewrite = types.is_numeric(variable.ty) && !usage.contains(Usage::ESCAPES) && !is_racy(shader, id, usage);
    has_pieces && can_rewrite && !leaves.iter().any(is_fixed)
}

fn is_simple(shader: &Shader, id: VarId) -> bool {
    let (types, whole) = (&shader.types, Part::whole(shader, &shader[id]));
    types.as_vector(types.without_arrays(whole.ty)).is_some_and(|(scalar, _)| scalar.bits < 64)
        && keeps_levels(types, whole)
        && !whole.io.flags.intersects(VarFlags::PATCH | VarFlags::MUST_BE_INPUT)
        && (shader.stage, shader[id].mode) != (Stage::Fragment, Mode::Output)
}

/// The scalar or vector under all arrays and matrix columns, and how many levels those are.
fn innermost(types: &Types, mut part: Part) -> (Part, usize) {
    let mut levels = 0;
    while let (Type::Array { .. } | Type::Matrix { .. }, Some(child)) = (&types[part.ty], part.child(types, 0)) {
        (part, levels) = (child, levels + 1);
    }
    (part, levels)
}

/// Whether arrays of its components would sit where those components do now: an array of scalars
/// steps by one slot, and by one scalar in a transform-feedback buffer.
fn keeps_levels(types: &Types, part: Part) -> bool {
    let (leaf, levels) = innermost(types, part);
    types
        .as_vector(leaf.ty)
        .is_some_and(|(_, count)| levels == 0 || (leaf.slots(types) == 1 && (count == 1 || !part.io.is_captured())))
}

/// For each variable, whether a computed index steps through an array that would come apart.
fn indexed_apart(shader: &Shader) -> Table<VarId, bool> {
    let mut found = Table::filled(shader.variable_bound(), false);
    let (types, mut indices) = (&shader.types, Vec::new());
    for pointer in shader.values().filter(|&value| is_step(shader, value)) {
        let Some(id) = trace(shader, pointer, &mut indices).filter(|&id| shader[id].mode.is_io()) else { continue };
        let mut part = Some(Part::whole(shader, &shader[id]));
        for &index in indices.iter().skip(outer_levels(shader, &shader[id])) {
            let Some(apart) = part.filter(|&part| !keeps_levels(types, part)) else { break };
            part = shader.constant_bits(index).and_then(|index| apart.child(types, index));
            found[id] |= part.is_none() && shader.constant_bits(index).is_none();
        }
    }
    found
}

fn declare(shader: &mut Shader, id: VarId, part: Part, name: &str) -> Pieces {
    if keeps_levels(&shader.types, part) {
        return Pieces::Components(declare_components(shader, id, part, name));
    }
    let mut pieces = Vec::new();
    while let Some(child) = part.child(&shader.types, pieces.len() as u64) {
        let suffix = match shader.types.as_struct(part.ty).map(|fields| &fields.members[pieces.len()].name) {
            Some(member) if member.is_empty() => format!(".{}", pieces.len()),
            Some(member) => format!(".{member}"),
            None => format!("[{}]", pieces.len()),
        };
        pieces.push(declare(shader, id, child, &piece_name(name, &suffix)));
    }
    Pieces::Apart(pieces)
}

fn declare_components(shader: &mut Shader, id: VarId, part: Part, name: &str) -> Vec<VarId> {
    let (leaf, _) = innermost(&shader.types, part);
    let count = shader.types.scalar_count(leaf.ty);
    let declare = |index: u32| {
        let scalar = leaf.child(&shader.types, index.into()).unwrap_or(leaf);
        let mut piece = shader[id].clone();
        let (inner, levels) = (with_scalar(&mut shader.types, part.ty, scalar.ty), outer_levels(shader, &piece));
        piece.ty = under_arrays(&mut shader.types, piece.ty, levels, inner);
        piece.name = match "xyzw".get(index as usize..=index as usize) {
            _ if count == 1 => name.into(),
            Some(letter) => piece_name(name, &format!(".{letter}")),
            None => piece_name(name, &format!("[{index}]")),
        };
        (piece.io, piece.origin) = (scalar.io, Origin::NEW);
        unpack_stream(&mut piece.io);
        piece.driver_location = piece.driver_location.map(|first| first + scalar.slot);
        shader.add_variable(piece)
    };
    (0..count).map(declare).collect()
}

/// An unnamed variable has unnamed pieces.
fn piece_name(name: &str, suffix: &str) -> String {
    match name {
        "" => String::new(),
        _ => format!("{name}{suffix}"),
    }
}

/// `scalar` in arrays like those of `ty`, with one more for the columns of a matrix.
fn with_scalar(types: &mut Types, ty: TypeId, scalar: TypeId) -> TypeId {
    match types[ty] {
        Type::Matrix { count, .. } => types.array(scalar, count.into()),
        Type::Array { element, .. } => {
            let inner = with_scalar(types, element, scalar);
            under_arrays(types, ty, 1, inner)
        }
        _ => scalar,
    }
}

fn rewrite(builder: &mut Builder, access: &Access, mut pieces: &Pieces) -> Option<Value> {
    let shader = &*builder.shader;
    let outer = outer_levels(shader, &shader[access.variable]);
    let mut level = outer;
    let components = loop {
        match pieces {
            Pieces::Components(components) => break components,
            Pieces::Apart(parts) => pieces = parts.get(shader.constant_bits(*access.indices.get(level)?)? as usize)?,
        }
        level += 1;
    };
    let mut indices = [&access.indices[..outer], &access.indices[level..]].concat();
    let ty = access.ty(shader);
    let piece = |variable, indices: &[Value]| Access { variable, indices: indices.to_vec(), mask: 1, ..access.clone() };
    if shader.types.scalar_count(ty) == 1 {
        let component = if components.len() > 1 { shader.constant_bits(indices.pop()?)? } else { 0 };
        return Some(piece(*components.get(component as usize)?, &indices).build(builder));
    }
    let mut parts = Vec::new();
    for (index, &variable) in (0..).zip(components) {
        match access.stored() {
            Some(_) if access.mask >> index & 1 == 0 => {}
            Some(value) => {
                let operand = Some(builder.extract(value, index));
                parts.push(Access { operand, ..piece(variable, &indices) }.build(builder));
            }
            None => parts.push(piece(variable, &indices).build(builder)),
        }
    }
    Some(access.stored().unwrap_or_else(|| builder.construct(ty, &parts)))
}
