//! Sizes past which input is refused. All are far above what real shaders reach.

use crate::error::{bail, Result};

/// Bytes in a SPIR-V module or an IR text.
pub const MODULE_BYTES: usize = 16 << 20;
/// The id bound of a SPIR-V module.
pub const ID_BOUND: usize = 0x3f_ffff;
/// Entry points that one call reads from SPIR-V modules.
pub const ENTRY_POINTS: usize = 256;
/// Names and decorations of one SPIR-V id, unless it is a struct.
pub const DECORATIONS: usize = 256;
/// Instructions in a shader.
pub const INSTRUCTIONS: usize = 1 << 20;
/// Basic blocks in a shader.
pub const BLOCKS: usize = 1 << 17;
/// Variables and registers in a shader.
pub const VARIABLES: usize = 1 << 18;
/// Types in a shader, and likewise the members of all its structs.
pub const TYPES: usize = 1 << 18;
/// Shaders in one IR text.
pub const SHADERS_IN_TEXT: usize = 64;
/// Levels of arrays, structs and pointers in a type.
pub const TYPE_DEPTH: usize = 64;
/// Elements in an array.
pub const ARRAY_LENGTH: usize = 1 << 28;
/// Scalars in a type, and so the highest driver location.
pub const SCALARS: usize = 1 << 30;
/// Indexing steps and copies between an address and the variable or parameter that it points into.
pub const ADDRESS_STEPS: usize = 256;
/// Calls nested below the entry point.
pub const CALL_DEPTH: usize = 64;
/// Locations that inputs or outputs reach, and so the slots that one of them takes.
pub const LOCATIONS: usize = 256;
/// Elements in the per-vertex, per-primitive or per-view array of an input or output.
pub const VERTICES: usize = 1024;
/// How many times that number a per-view input or output may have, over both its outer arrays.
pub const VIEWS: usize = 32;
/// Vectors, and the arrays, matrices and structs around them, in all inputs and outputs of a shader.
pub const INTERFACE_PARTS: usize = 1 << 13;
/// Clip distances, and likewise cull distances.
pub const DISTANCES: usize = 16;

/// Fails if `count` is above `limit`, naming both.
#[inline]
pub(crate) fn check(what: &str, count: usize, limit: usize) -> Result<()> {
    if count > limit {
        return exceeded(what, count, limit);
    }
    Ok(())
}

#[cold]
fn exceeded(what: &str, count: usize, limit: usize) -> Result<()> {
    bail!(Limit, "{what} is {count}, above the limit of {limit}")
}
