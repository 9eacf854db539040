//! Taking values apart by their scalars, and putting them together again.

use crate::ir::{Builder, Op, Scalar, Shader, TypeId, Value};

/// The address of the scalar or vector that holds the `offset`th scalar of what `pointer` points
/// to, below `vertex` if there is one, and the scalar's place in it.
pub(crate) fn address_of_vector(
    b: &mut Builder,
    pointer: Value,
    vertex: Option<Value>,
    ty: TypeId,
    offset: u32,
) -> (Value, u32) {
    let types = &b.shader.types;
    let (path, _, element) = types.path_to(ty, offset, |ty| types.as_vector(ty).is_some());
    let indices: Vec<_> = vertex.into_iter().chain(b.indices(&path)).collect();
    (b.access(pointer, &indices), element)
}

/// One scalar of a value, counted over all its parts.
pub(crate) fn scalar_of(b: &mut Builder, value: Value, index: u32) -> Value {
    let (path, ty, _) = b.shader.types.path_to(b.shader[value].ty, index, |_| false);
    let path: Vec<u64> = path.into_iter().map(u64::from).collect();
    if path.is_empty() {
        value
    } else {
        b.push(Op::Extract, ty, &[value], &path)
    }
}

/// Stores scalars to some elements of the scalar or vector that `pointer` points to.
pub(crate) fn store_elements(b: &mut Builder, pointer: Value, elements: &[(u32, Value)]) {
    let types = &b.shader.types;
    let Some((scalar, count)) = types.pointee(b.shader[pointer].ty).and_then(|ty| types.as_vector(ty)) else { return };
    let (vector, mask) = partial_vector(b, scalar, count, elements);
    let is_whole = mask.count_ones() == count;
    b.effect(Op::Store, &[pointer, vector], &[mask][..usize::from(!is_whole)]);
}

/// A vector with the given elements and zeros between them, and the mask of those given.
pub(crate) fn partial_vector(b: &mut Builder, scalar: Scalar, count: u32, elements: &[(u32, Value)]) -> (Value, u64) {
    let parts: Vec<_> = (0..count)
        .map(|at| match elements.iter().find(|(element, _)| *element == at) {
            Some(&(_, value)) => value,
            None => b.constant(scalar, 0),
        })
        .collect();
    let ty = b.shader.types.vector(scalar, count);
    (vector_of(b, ty, &parts), elements.iter().fold(0, |mask, (element, _)| mask | 1 << element))
}

/// A scalar or vector of type `ty` made of scalars of its width.
pub(crate) fn vector_of(b: &mut Builder, ty: TypeId, scalars: &[Value]) -> Value {
    if let Some(bits) = scalars.iter().map(|&scalar| b.shader.constant_bits(scalar)).collect::<Option<Vec<_>>>() {
        return b.shader.create(Op::Const, ty, &[], &bits);
    }
    let element = b.shader.types.child(ty, 0).unwrap_or(ty);
    let parts: Vec<_> = scalars.iter().map(|&scalar| b.cast(scalar, element)).collect();
    b.construct(ty, &parts)
}

/// Replaces the scalars of an instruction's result for which `replacement` gives a value.
pub(crate) fn replace_scalars(
    shader: &mut Shader,
    inst: Value,
    mut replacement: impl FnMut(&mut Builder, u32) -> Option<Value>,
) {
    let old = shader.duplicate(inst);
    let mut b = Builder::before(shader, inst);
    let new = patched(&mut b, old, 0, &mut replacement);
    shader.replace(inst, new);
}

fn patched(b: &mut Builder, old: Value, first: u32, new: &mut dyn FnMut(&mut Builder, u32) -> Option<Value>) -> Value {
    let ty = b.shader[old].ty;
    if let Some((_, count)) = b.shader.types.as_vector(ty) {
        let scalars: Vec<_> = (0..count).map(|at| new(b, first + at).unwrap_or_else(|| b.extract(old, at))).collect();
        return vector_of(b, ty, &scalars);
    }
    let children: Vec<_> = (0..b.shader.types.child_count(ty))
        .map(|index| {
            let ahead = b.shader.types.child_at(ty, index).map_or(0, |(_, ahead)| ahead);
            let child = b.extract(old, index);
            patched(b, child, first + ahead, new)
        })
        .collect();
    if children.is_empty() {
        old
    } else {
        b.push(Op::Construct, ty, &children, &[])
    }
}
