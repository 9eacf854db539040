//! What GLSL demands of an output and the input that it feeds.

use super::varying::Varying;
use super::GlslVersion::{self, Desktop, Es};
use crate::error::{bail, Result};
use crate::ir::{Interpolation, Qualifiers, Scalar, ScalarKind, Type, TypeId, Types, VarFlags};

pub(super) fn check_pair(output: &Varying, input: &Varying, version: GlslVersion) -> Result<()> {
    // This comes first because it decides whether an outer array is part of the type.
    if output.has(VarFlags::PATCH) != input.has(VarFlags::PATCH) {
        bail!(Mismatch, "{output} and {input} differ in the `patch` qualifier");
    }
    let (given, taken) = ((&output.shader.types, output.ty), (&input.shader.types, input.ty));
    if let Some(difference) = type_difference(given, taken) {
        bail!(Mismatch, "{output} and {input} differ in {difference}");
    }
    for (given, taken) in output.leaves.iter().zip(&input.leaves) {
        if let Some(difference) = qualifier_difference(&given.io, &taken.io, version) {
            bail!(Mismatch, "{output} and {input} differ in {difference}");
        }
    }
    Ok(())
}

fn qualifier_difference(given: &Qualifiers, taken: &Qualifiers, version: GlslVersion) -> Option<String> {
    let flags = [
        (VarFlags::PER_PRIMITIVE, "perprimitive", true),
        // ES 3.00 asks for equal `centroid` too, but its conformance tests expect ES 3.10's rule.
        (VarFlags::CENTROID, "centroid", matches!(version, Desktop(..430))),
        (VarFlags::SAMPLE, "sample", matches!(version, Desktop(..430))),
        (VarFlags::INVARIANT, "invariant", matches!(version, Desktop(..420) | Es(..300))),
    ];
    let differs = |flag| given.flags.contains(flag) != taken.flags.contains(flag);
    if let Some((_, name, _)) = flags.iter().find(|&&(flag, _, must_agree)| must_agree && differs(flag)) {
        return Some(format!("the `{name}` qualifier"));
    }
    let stated = |io: &Qualifiers| match (io.interpolation, version) {
        (Interpolation::None, Es(_)) => Interpolation::Smooth,
        (interpolation, _) => interpolation,
    };
    let is_free = matches!(version, Desktop(440..)) || taken.flags.contains(VarFlags::PER_VERTEX);
    (!is_free && stated(given) != stated(taken))
        .then(|| format!("interpolation: {} and {}", given.interpolation, taken.interpolation))
}

/// The first difference between types of two shaders. A struct's own name does not count.
fn type_difference((ours, a): (&Types, TypeId), (theirs, b): (&Types, TypeId)) -> Option<String> {
    let is_same = match (&ours[a], &theirs[b]) {
        (Type::Struct(given), Type::Struct(taken)) if given.is_block == taken.is_block => {
            if given.members.len() != taken.members.len() {
                return Some(format!("the number of members: {} and {}", given.members.len(), taken.members.len()));
            }
            return given.members.iter().zip(&taken.members).find_map(|(given, taken)| {
                let name = &given.name;
                if *name != taken.name {
                    return Some(format!("a member's name: `{name}` and `{}`", taken.name));
                }
                if (given.io.location, given.io.component) != (taken.io.location, taken.io.component) {
                    return Some(format!("the location of member `{name}`"));
                }
                type_difference((ours, given.ty), (theirs, taken.ty))
                    .map(|inner| format!("member `{name}`, in {inner}"))
            });
        }
        (&Type::Array { element: given, .. }, &Type::Array { element: taken, .. })
            if ours.child_count(a) == theirs.child_count(b) =>
        {
            let difference = type_difference((ours, given), (theirs, taken));
            if ours.struct_under_arrays(a).is_some() {
                return difference;
            }
            difference.is_none()
        }
        (Type::Vector { .. }, Type::Vector { .. }) | (Type::Matrix { .. }, Type::Matrix { .. }) => {
            (ours.scalar_of(a), ours.child_count(a), ours.scalar_count(a))
                == (theirs.scalar_of(b), theirs.child_count(b), theirs.scalar_count(b))
        }
        (given @ (Type::Scalar(_) | Type::Resource { .. } | Type::Foreign { .. }), taken) => given == taken,
        _ => false,
    };
    (!is_same).then(|| format!("type: {} and {}", glsl_name(ours, a), glsl_name(theirs, b)))
}

fn glsl_name(types: &Types, mut ty: TypeId) -> String {
    let mut lengths = String::new();
    while let Type::Array { element, length, .. } = types[ty] {
        lengths += &format!("[{}]", length.count());
        ty = element;
    }
    let (scalar, prefix) = types.scalar_of(ty).map(scalar_names).unwrap_or_default();
    match &types[ty] {
        Type::Scalar(_) => format!("{scalar}{lengths}"),
        Type::Vector { count, .. } => format!("{prefix}vec{count}{lengths}"),
        Type::Matrix { column, count } => format!("{prefix}mat{count}x{}{lengths}", types.child_count(*column)),
        Type::Struct(fields) => {
            format!("{} {}{lengths}", if fields.is_block { "block" } else { "struct" }, fields.name)
        }
        _ => format!("an opaque type{lengths}"),
    }
}

/// GLSL's name for a scalar type, and the prefix of its vectors.
fn scalar_names(scalar: Scalar) -> (String, String) {
    let (name, prefix) = match (scalar.kind, scalar.bits) {
        (ScalarKind::Bool, _) => ("bool", "b"),
        (ScalarKind::Float, 32) => ("float", ""),
        (ScalarKind::Float, 64) => ("double", "d"),
        (ScalarKind::Float, _) => return (format!("float{}_t", scalar.bits), scalar.to_string()),
        (ScalarKind::Int, 32) => ("int", "i"),
        (ScalarKind::Uint, 32) => ("uint", "u"),
        (ScalarKind::Int, bits) => return (format!("int{bits}_t"), scalar.to_string()),
        (ScalarKind::Uint, bits) => return (format!("uint{bits}_t"), scalar.to_string()),
    };
    (name.into(), prefix.into())
}
