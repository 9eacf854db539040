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
            let indices = path_indices(&mut builder, &path);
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

/// Whether a type is a matrix, an array or a struct.
pub(crate) fn is_aggregate(types: &Types, ty: TypeId) -> bool {
    use crate::ir::Type::{Array, Matrix, Struct};
    matches!(types[ty], Matrix { .. } | Array { .. } | Struct(_))
}

/// The indices that lead to each scalar, vector or opaque value in a type, in order.
pub(crate) fn leaf_paths(types: &Types, ty: TypeId) -> Vec<Vec<u32>> {
    fn collect(types: &Types, ty: TypeId, path: &mut Vec<u32>, paths: &mut Vec<Vec<u32>>) {
        if types.scalar_count(ty) == 0 {
            return;
        }
        if !is_aggregate(types, ty) {
            return paths.push(path.clone());
        }
        for (index, child) in (0..types.child_count(ty)).filter_map(|index| Some((index, types.child(ty, index)?))) {
            path.push(index);
            collect(types, child, path, paths);
            path.pop();
        }
    }
    let mut paths = Vec::new();
    collect(types, ty, &mut Vec::new(), &mut paths);
    paths
}

/// A path as operands of an access.
pub(crate) fn path_indices(builder: &mut Builder, path: &[u32]) -> Vec<Value> {
    path.iter().map(|&index| builder.index(index)).collect()
}
