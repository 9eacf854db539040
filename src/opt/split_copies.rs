//! Whole-variable copies as loads and stores of scalars and vectors.

use crate::ir::{Builder, InstFlags, Op, Shader, TypeId, Types, Value};

/// Splits each copy for which `picks(shader, destination, source)` holds. Returns whether any did.
///
/// The code grows with the size of what is copied, so `picks` must bound that.
pub(crate) fn split_copies(shader: &mut Shader, mut picks: impl FnMut(&Shader, Value, Value) -> bool) -> bool {
    let mut changed = false;
    for copy in shader.values() {
        let (Op::CopyMemory, &[destination, source]) = (shader[copy].op, shader.args(copy)) else { continue };
        if !picks(shader, destination, source) {
            continue;
        }
        let Some(ty) = shader.types.pointee(shader[destination].ty) else { continue };
        let volatile = shader[copy].flags & InstFlags::VOLATILE;
        let paths = leaf_paths(&shader.types, ty);
        let mut builder = Builder::before(shader, copy);
        for path in paths {
            let indices = builder.indices(&path);
            let from = builder.access(source, &indices);
            let load = builder.load(from);
            let to = builder.access(destination, &indices);
            let store = builder.store(to, load);
            builder.shader[load].flags = volatile;
            builder.shader[store].flags = volatile;
        }
        shader.remove(copy);
        changed = true;
    }
    changed
}

/// The indices that lead to each scalar, vector or opaque value in a type, in order.
pub(crate) fn leaf_paths(types: &Types, ty: TypeId) -> Vec<Vec<u32>> {
    if types.scalar_count(ty) == 0 {
        return Vec::new();
    }
    if !types.is_aggregate(ty) {
        return vec![Vec::new()];
    }
    let through = |(child, index)| leaf_paths(types, child).into_iter().map(move |rest| [vec![index], rest].concat());
    types.children(ty).zip(0..).flat_map(through).collect()
}
