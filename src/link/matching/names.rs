//! From an entry of the transform-feedback list to the part of an output that it names.

use super::varying::Varying;
use crate::error::{bail, Result};
use crate::ir::{Type, TypeId, Types};

/// The output that `entry` names, and the indices that lead from it to the part.
pub(super) fn find<'a>(outputs: &'a [Varying<'a>], entry: &str) -> Result<(&'a Varying<'a>, Vec<u32>)> {
    // A plain variable outranks a block member that is named without its block.
    let qualified = outputs.iter().find_map(|output| Some((output, qualified_suffix(output, entry)?)));
    let Some((output, suffix)) =
        qualified.or_else(|| outputs.iter().find_map(|output| Some((output, bare_suffix(output, entry)?))))
    else {
        bail!(Mismatch, "there is no such output");
    };
    Ok((output, follow(&output.shader.types, output.ty, &suffix)?))
}

/// What follows `name`, if `text` starts with the whole of it.
fn after<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.strip_prefix(name).filter(|rest| !name.is_empty() && (rest.is_empty() || rest.starts_with(['[', '.'])))
}

/// The subscripts and members after the output's full name.
fn qualified_suffix(output: &Varying, entry: &str) -> Option<String> {
    match output.name() {
        (name, "") | ("", name) => after(entry, name).map(String::from),
        // The loose member of an array of blocks is an array, whose subscripts come first.
        (block, member) => {
            let (subscripts, rest) = after(entry, block)?.split_once('.')?;
            after(rest, member).map(|rest| format!("{subscripts}{rest}"))
        }
    }
}

/// The same for a member of a block that has no instance name, as `gl_Position` is.
fn bare_suffix(output: &Varying, entry: &str) -> Option<String> {
    match output.shader.types.as_struct(output.ty).filter(|fields| fields.is_block) {
        Some(block) => block.members.iter().find_map(|member| after(entry, &member.name)).map(|_| format!(".{entry}")),
        None if output.whole_block().is_none() => after(entry, &output.variable.name).map(String::from),
        None => None,
    }
}

fn follow(types: &Types, mut ty: TypeId, mut suffix: &str) -> Result<Vec<u32>> {
    let mut path = Vec::new();
    while !suffix.is_empty() {
        let (index, rest) = match (&types[ty], suffix.strip_prefix('.')) {
            (Type::Struct(fields), Some(name)) => {
                let found = fields
                    .members
                    .iter()
                    .zip(0..)
                    .find_map(|(member, index)| Some((index, after(name, &member.name)?)));
                let Some(found) = found else { bail!(Mismatch, "`{}` has no member `{name}`", fields.name) };
                found
            }
            (Type::Array { length, .. }, None) => {
                let Some((index, rest)) = subscript(suffix) else { bail!(Mismatch, "`{suffix}` is not a subscript") };
                if index >= length.count() {
                    bail!(Mismatch, "index {index} is past the array's {} elements", length.count());
                }
                (index, rest)
            }
            (_, Some(_)) => bail!(Mismatch, "`{suffix}` follows something that is not a struct or a block"),
            (_, None) => bail!(Mismatch, "`{suffix}` follows something that is not an array"),
        };
        path.push(index);
        (ty, suffix) = (types.child(ty, index).unwrap_or(ty), rest);
    }
    if types.struct_under_arrays(ty).is_some() {
        bail!(Mismatch, "a struct or block cannot be captured whole; name its members");
    }
    Ok(path)
}

/// OpenGL allows a decimal number with no sign, space or leading zero.
fn subscript(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.strip_prefix('[')?.split_once(']')?;
    digits.parse::<u32>().ok().filter(|index| index.to_string() == digits).map(|index| (index, rest))
}
