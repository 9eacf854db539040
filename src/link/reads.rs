//! Making new accesses of an interface, and replacing what old ones give.

use super::stage::Edit;
use crate::analysis::accesses::Accesses;
use crate::analysis::interface::{Cell, Interface};
use crate::analysis::slots::{is_arrayed, slot_type};
use crate::ir::{Builder, FunctionId, Handle, Io, Op, Scalar, Shader, TypeId, Types, Value, VarFlags};

/// The indices that lead from `ty` to the part at `offset` for which `stop` holds, that part's
/// type, and the offset that is left.
pub(super) fn path_to(
    types: &Types,
    mut ty: TypeId,
    mut offset: u32,
    stop: impl Fn(TypeId) -> bool,
) -> (Vec<u32>, TypeId, u32) {
    let mut path = Vec::new();
    while !stop(ty) {
        let Some(index) = types.child_holding(ty, offset) else { break };
        let Some((child, ahead)) = types.child_at(ty, index) else { break };
        path.push(index);
        (ty, offset) = (child, offset - ahead);
    }
    (path, ty, offset)
}

/// The address of the scalar or vector that holds the `offset`th scalar of what `pointer` points
/// to, below `vertex` if there is one, and the scalar's place in it.
pub(super) fn address_of_vector(
    b: &mut Builder,
    pointer: Value,
    vertex: Option<Value>,
    ty: TypeId,
    offset: u32,
) -> (Value, u32) {
    let types = &b.shader.types;
    let (path, _, element) = path_to(types, ty, offset, |ty| types.as_vector(ty).is_some());
    let indices: Vec<_> = vertex.into_iter().chain(path.into_iter().map(|index| b.index(index))).collect();
    (b.access(pointer, &indices), element)
}

fn address_of_port(b: &mut Builder, interface: &Interface, port: u32, vertex: Option<Value>) -> Option<(Value, u32)> {
    let id = interface[port].variable?;
    let (pointer, ty) = (b.address(id), slot_type(&b.shader.types, b.shader.stage, &b.shader[id]));
    Some(address_of_vector(b, pointer, vertex, ty, port - interface.of(id).start))
}

/// A read through `pointer` that loads or interpolates as `model` does.
pub(super) fn read_like(b: &mut Builder, model: Value, pointer: Value) -> Value {
    let (op, flags) = (b.shader[model].op, b.shader[model].flags);
    let ty = b.shader.types.pointee(b.shader[pointer].ty).unwrap_or(b.shader[model].ty);
    let read = match b.shader.args(model).get(1).copied() {
        Some(operand) => b.push(op, ty, &[pointer, operand], &[]),
        None => b.push(op, ty, &[pointer], &[]),
    };
    b.shader[read].flags = flags;
    read
}

/// The literal of a lowered access like `model` that starts at `cell`.
pub(super) fn io_at(shader: &mut Shader, model: Value, cell: Cell, slots: u32) -> u64 {
    let mut io = Io { slots, ..*shader.io(model) };
    let old = Cell { location: io.qualifiers.location, ..cell };
    io.base = (io.base + cell.number()).saturating_sub(old.number());
    (io.qualifiers.location, io.qualifiers.component) = (cell.location, cell.component);
    io.qualifiers.flags.set(VarFlags::HIGH_HALF, cell.high_half);
    shader.ios.push(io).index() as u64
}

/// Where a replaced load is, and how it read.
pub(super) struct ReadSite<'a> {
    interface: &'a Interface,
    /// A copy of the load.
    model: Value,
    vertex: Option<Value>,
    /// The vectors read so far, by first port.
    vectors: Vec<(u32, Value)>,
}

impl ReadSite<'_> {
    pub(super) fn function(&self, shader: &Shader) -> FunctionId {
        shader[self.model].block().map_or(shader.entry, |block| shader[block].function)
    }

    /// Reads another port of the same vertex, interpolated at the same point.
    pub(super) fn read(&mut self, b: &mut Builder, port: u32) -> Value {
        let element = self.interface[port].element.into();
        if let Some(&(_, vector)) = self.vectors.iter().find(|(first, _)| *first == port - element) {
            return b.extract(vector, element);
        }
        if let Some((pointer, _)) = address_of_port(b, self.interface, port, self.vertex) {
            let vector = read_like(b, self.model, pointer);
            self.vectors.push((port - element, vector));
            return b.extract(vector, element);
        }
        let io = io_at(b.shader, self.model, self.interface[port].cell, 1);
        let mut args = b.shader.args(self.model).to_vec();
        args[0] = b.index(0);
        let ty = b.shader.types.scalar(self.interface[port].scalar);
        b.push(b.shader[self.model].op, ty, &args, &[io])
    }
}

/// Loads a port of a variable that is not arrayed.
pub(super) fn load_port(b: &mut Builder, interface: &Interface, port: u32) -> Option<Value> {
    let (pointer, element) = address_of_port(b, interface, port, None)?;
    let vector = b.load(pointer);
    Some(b.extract(vector, element))
}

/// Reads a port of a fragment shader at its own sampling point.
pub(super) fn read_anywhere(b: &mut Builder, interface: &Interface, accesses: &Accesses, port: u32) -> Option<Value> {
    if interface[port].variable.is_some() {
        return load_port(b, interface, port);
    }
    let model = accesses.first_of(port)?.inst;
    let value = ReadSite { interface, model, vertex: None, vectors: Vec::new() }.read(b, port);
    // The model's barycentric may not reach this far.
    if b.shader[model].op == Op::LoadInterpolated {
        let old = b.shader.args(model)[1];
        let (ty, literals) = (b.shader[old].ty, b.shader.literals(old).to_vec());
        b.shader.args_mut(value)[1] = Builder::before(b.shader, value).push(Op::Barycentric, ty, &[], &literals);
    }
    Some(value)
}

/// Stores `(port, scalar)` pairs to outputs that the shader already writes.
pub(super) fn store_ports(
    b: &mut Builder,
    interface: &Interface,
    accesses: &Accesses,
    vertex: Option<Value>,
    mut values: Vec<(u32, Value)>,
) {
    values.sort_unstable();
    for vector in values.chunk_by(|a, b| interface.vector_of(a.0) == interface.vector_of(b.0)) {
        let (port, value) = vector[0];
        if let Some((pointer, _)) = address_of_port(b, interface, port, vertex) {
            let elements: Vec<_> =
                vector.iter().map(|&(port, value)| (interface[port].element.into(), value)).collect();
            store_elements(b, pointer, &elements);
        } else if let Some(model) = accesses.first_of(port) {
            let io = io_at(b.shader, model.inst, interface[port].cell, 1);
            let args: Vec<_> = [value, b.index(0)].into_iter().chain(vertex).collect();
            b.effect(Op::StoreOutput, &args, &[io, 1]);
        }
    }
}

/// Stores scalars to some elements of the scalar or vector that `pointer` points to.
pub(super) fn store_elements(b: &mut Builder, pointer: Value, elements: &[(u32, Value)]) {
    let types = &b.shader.types;
    let Some((scalar, count)) = types.pointee(b.shader[pointer].ty).and_then(|ty| types.as_vector(ty)) else { return };
    let (vector, mask) = partial_vector(b, scalar, count, elements);
    let is_whole = mask.count_ones() == count;
    b.effect(Op::Store, &[pointer, vector], &[mask][..usize::from(!is_whole)]);
}

/// A vector with the given elements and zeros between them, and the mask of those given.
pub(super) fn partial_vector(b: &mut Builder, scalar: Scalar, count: u32, elements: &[(u32, Value)]) -> (Value, u64) {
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
pub(super) fn vector_of(b: &mut Builder, ty: TypeId, scalars: &[Value]) -> Value {
    if let Some(bits) = scalars.iter().map(|&scalar| b.shader.constant_bits(scalar)).collect::<Option<Vec<_>>>() {
        return b.shader.create(Op::Const, ty, &[], &bits);
    }
    let element = b.shader.types.child(ty, 0).unwrap_or(ty);
    let parts: Vec<_> = scalars.iter().map(|&scalar| b.cast(scalar, element)).collect();
    b.construct(ty, &parts)
}

/// Replaces the scalars of an instruction's result for which `replacement(builder, copy, index)`
/// gives a value; `copy` is the instruction as it was.
pub(super) fn replace_scalars(
    shader: &mut Shader,
    inst: Value,
    mut replacement: impl FnMut(&mut Builder, Value, u32) -> Option<Value>,
) {
    let old = shader.duplicate(inst);
    let mut b = Builder::before(shader, inst);
    let new = patched(&mut b, old, 0, &mut |b, index| replacement(b, old, index));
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

/// Replaces every direct read of the ports that `is_replaced` picks.
pub(super) fn replace_reads(
    Edit { shader, interface, accesses }: &mut Edit,
    is_replaced: impl Fn(u32) -> bool,
    mut replacement: impl FnMut(&mut Builder, &mut ReadSite, u32) -> Value,
) {
    for access in accesses.list.iter().filter(|access| access.stored.is_none() && !access.is_indirect()) {
        if !accesses.ports(access).any(&is_replaced) {
            continue;
        }
        let ports = accesses.touched(access);
        let mut site = None;
        replace_scalars(shader, access.inst, |b, model, index| {
            let (vertex, port) = (index / ports.len() as u32, ports[index as usize % ports.len()]);
            is_replaced(port).then(|| {
                site.take_if(|(last, _)| *last != vertex);
                let (_, site) = site.get_or_insert_with(|| {
                    let index = if access.all_vertices { Some(b.index(vertex)) } else { access.vertex };
                    (vertex, ReadSite { interface, model, vertex: index, vectors: Vec::new() })
                });
                replacement(b, site, port)
            })
        });
    }
}

/// Whether a read of one port can be the model for reading the other.
pub(super) fn same_spelling(shader: &Shader, interface: &Interface, a: u32, b: u32) -> bool {
    let takes_vertex =
        |port: u32| interface[port].variable.map(|id| is_arrayed(&shader.types, shader.stage, &shader[id]));
    takes_vertex(a) == takes_vertex(b)
}
