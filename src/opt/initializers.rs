//! Initializers as stores of scalars and vectors.

use super::split_copies::leaf_paths;
use crate::ir::{Builder, Op, Shader, Value, VarId};

/// Turns a variable's initializer into stores at the start of its function, or of the entry point
/// for a global. Returns whether it had one.
///
/// The code grows with the size of the variable, so the caller must bound that.
pub(crate) fn lower_initializer(shader: &mut Shader, variable: VarId) -> bool {
    let Some(initializer) = shader[variable].initializer.take() else { return false };
    let function = shader[variable].function.unwrap_or(shader.entry);
    let (block, paths) = (shader[function].blocks[0], leaf_paths(&shader.types, shader[variable].ty));
    let mut builder = Builder::at_start(shader, block);
    let address = builder.address(variable);
    for path in paths {
        let indices = builder.indices(&path);
        let pointer = builder.access(address, &indices);
        let value = part_of(&mut builder, initializer, &path);
        builder.store(pointer, value);
    }
    true
}

/// The part of a matrix, array or struct that `path` leads to, with no new instruction in a block
/// where the whole is constant or was put together from its parts.
pub(crate) fn part_of(builder: &mut Builder, mut whole: Value, mut path: &[u32]) -> Value {
    while let Some((&index, rest)) = path.split_first() {
        let shader = &mut *builder.shader;
        let types = &shader.types;
        let ty = path.iter().fold(shader[whole].ty, |ty, &index| types.child(ty, index).unwrap_or(ty));
        (whole, path) = match (shader[whole].op, shader.args(whole).get(index as usize)) {
            (Op::Construct, Some(&part)) => (part, rest),
            (op @ (Op::Const | Op::Undef), _) => return shader.create(op, ty, &[], &[]),
            _ => {
                let indices: Vec<u64> = path.iter().map(|&index| index.into()).collect();
                return builder.push(Op::Extract, ty, &[whole], &indices);
            }
        };
    }
    whole
}
