//! Making new accesses of an interface, and replacing what old ones give.

use super::stage::Edit;
use crate::analysis::accesses::{Access, Accesses};
use crate::analysis::interface::{Cell, Interface};
use crate::analysis::slots::{is_arrayed, slot_type};
use crate::ir::{Builder, Handle, Io, Op, Sampling, Scalar, Shader, TypeId, Types, Value, VarFlags, VarId};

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

/// One scalar of a value, counted over all its parts.
pub(super) fn scalar_of(b: &mut Builder, value: Value, index: u32) -> Value {
    let (path, ty, _) = path_to(&b.shader.types, b.shader[value].ty, index, |_| false);
    let path: Vec<u64> = path.into_iter().map(u64::from).collect();
    if path.is_empty() {
        value
    } else {
        b.push(Op::Extract, ty, &[value], &path)
    }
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
    let io = moved_io(shader, model, cell, slots);
    shader.ios.push(io).index() as u64
}

fn moved_io(shader: &Shader, model: Value, cell: Cell, slots: u32) -> Io {
    let mut io = Io { slots, ..*shader.io(model) };
    let old = Cell { location: io.qualifiers.location, ..cell };
    io.base = (io.base + cell.number()).saturating_sub(old.number());
    (io.qualifiers.location, io.qualifiers.component) = (cell.location, cell.component);
    io.qualifiers.flags.set(VarFlags::HIGH_HALF, cell.high_half);
    io
}

/// An operand that equals every other with the same constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Index {
    Constant(u32),
    Computed(Value),
}

impl Index {
    fn of(shader: &Shader, value: Value) -> Self {
        shader.constant_bits(value).and_then(|bits| bits.try_into().ok()).map_or(Self::Computed(value), Self::Constant)
    }

    fn value(self, b: &mut Builder) -> Value {
        match self {
            Self::Constant(index) => b.index(index),
            Self::Computed(value) => value,
        }
    }
}

/// At which vertex, or which point of a pixel, an input is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ReadPoint {
    vertex: Option<Index>,
    point: Point,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Point {
    /// The one that the input's qualifiers give.
    Own,
    /// That of an `interpolateAt*` with its operand.
    At(Op, Option<Value>),
    /// That of a barycentric with these literals and no operand.
    Plain([u64; 2]),
    Barycentric(Value),
}

impl ReadPoint {
    pub(super) const PLAIN: Self = Self { vertex: None, point: Point::Own };

    /// That of a direct read, or one for each vertex if it reads them all.
    pub(super) fn all_of(shader: &Shader, access: &Access) -> impl Iterator<Item = Self> {
        let (op, operand) = (shader[access.inst].op, shader.args(access.inst).get(1).copied());
        let point = match operand {
            _ if op.is_interpolate_at() => Point::At(op, operand),
            Some(barycentric) if op == Op::LoadInterpolated => Point::of_barycentric(shader, barycentric),
            _ => Point::Own,
        };
        let (vertex, all) = (access.vertex.map(|vertex| Index::of(shader, vertex)), access.all_vertices);
        let count = if all { shader.types.child_count(shader[access.inst].ty) } else { 1 };
        (0..count).map(move |index| Self { vertex: if all { Some(Index::Constant(index)) } else { vertex }, point })
    }
}

impl Point {
    fn of_barycentric(shader: &Shader, barycentric: Value) -> Self {
        match (shader[barycentric].op, shader.args(barycentric), shader.literals(barycentric)) {
            (Op::Barycentric, [], &[interpolation, sampling]) => Self::Plain([interpolation, sampling]),
            _ => Self::Barycentric(barycentric),
        }
    }
}

/// All that new code needs in order to read or write a port.
#[derive(Clone, Copy)]
pub(super) struct PortAddress {
    port: u32,
    /// Its place in the vector that a read gives.
    element: u32,
    spelling: Spelling,
}

#[derive(Clone, Copy)]
enum Spelling {
    /// A scalar of a variable, within one vertex.
    Variable { variable: VarId, scalar: u32 },
    /// With the point at which the shader reads it.
    Lowered { io: Io, scalar: Scalar, point: Point },
}

impl PortAddress {
    /// None if the port is lowered, and the shader has no access to take after.
    pub(super) fn new(shader: &Shader, interface: &Interface, accesses: &Accesses, port: u32) -> Option<Self> {
        let own = interface.ports.get(port as usize)?;
        let spelling = match own.variable {
            Some(variable) => Spelling::Variable { variable, scalar: port - interface.of(variable).start },
            None => {
                let model = accesses.first_of(port)?;
                let point = match shader[model.inst].op {
                    Op::LoadInterpolated => {
                        Point::Plain([own.io.interpolation as u64, Sampling::of(own.io.flags) as u64])
                    }
                    _ => Point::Own,
                };
                Spelling::Lowered { io: moved_io(shader, model.inst, own.cell, 1), scalar: own.scalar, point }
            }
        };
        Some(Self { port, element: own.element.into(), spelling })
    }

    fn pointer(b: &mut Builder, variable: VarId, scalar: u32, vertex: Option<Value>) -> Value {
        let (whole, ty) = (b.address(variable), slot_type(&b.shader.types, b.shader.stage, &b.shader[variable]));
        address_of_vector(b, whole, vertex, ty, scalar).0
    }

    /// Reads the vector that holds the port.
    pub(super) fn read_vector(&self, b: &mut Builder, at: &ReadPoint) -> Value {
        let vertex = at.vertex.map(|vertex| vertex.value(b));
        match self.spelling {
            Spelling::Variable { variable, scalar } => {
                let pointer = Self::pointer(b, variable, scalar, vertex);
                let Point::At(op, operand) = at.point else { return b.load(pointer) };
                let ty = b.pointee(pointer);
                b.push(op, ty, &[&[pointer], operand.as_slice()].concat(), &[])
            }
            Spelling::Lowered { io, scalar, point } => {
                let barycentric = match if at.point == Point::Own { point } else { at.point } {
                    Point::Plain(literals) => {
                        let ty = b.shader.types.vector(Scalar::F32, 2);
                        Some(b.push(Op::Barycentric, ty, &[], &literals))
                    }
                    Point::Barycentric(value) => Some(value),
                    Point::Own | Point::At(..) => None,
                };
                let op = if barycentric.is_some() { Op::LoadInterpolated } else { Op::LoadInput };
                let args: Vec<_> = [b.index(0)].into_iter().chain(barycentric.or(vertex)).collect();
                let (ty, io) = (b.shader.types.scalar(scalar), b.shader.ios.push(io));
                b.push(op, ty, &args, &[io.index() as u64])
            }
        }
    }

    pub(super) fn read_scalar(&self, b: &mut Builder, at: &ReadPoint) -> Value {
        let vector = self.read_vector(b, at);
        b.extract(vector, self.element)
    }
}

/// Stores scalars to outputs ahead of an instruction, with one store for each vector.
pub(super) fn store_scalars(
    shader: &mut Shader,
    before: Value,
    vertex: Option<Value>,
    mut values: Vec<(PortAddress, Value)>,
) {
    let mut b = Builder::before(shader, before);
    values.sort_unstable_by_key(|(address, _)| address.port);
    for vector in values.chunk_by(|(a, _), (b, _)| a.port - a.element == b.port - b.element) {
        match vector[0].0.spelling {
            Spelling::Variable { variable, scalar } => {
                let pointer = PortAddress::pointer(&mut b, variable, scalar, vertex);
                let elements: Vec<_> = vector.iter().map(|&(address, value)| (address.element, value)).collect();
                store_elements(&mut b, pointer, &elements);
            }
            Spelling::Lowered { io, .. } => {
                let args: Vec<_> = [vector[0].1, b.index(0)].into_iter().chain(vertex).collect();
                let io = b.shader.ios.push(io);
                b.effect(Op::StoreOutput, &args, &[io.index() as u64, 1]);
            }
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

/// Replaces the scalars of an instruction's result for which `replacement` gives a value.
pub(super) fn replace_scalars(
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

/// What the consumer takes in place of a port.
#[derive(Clone, Copy)]
pub(super) enum Substitute {
    Constant(u64),
    /// Another port, read at the same point.
    Port(PortAddress),
}

/// Replaces every direct read of the ports that have a substitute.
pub(super) fn replace_reads(Edit { shader, interface, accesses }: &mut Edit, substitutes: &[Option<Substitute>]) {
    for access in accesses.list.iter().filter(|access| access.stored.is_none() && !access.is_indirect()) {
        if accesses.ports(access).all(|port| substitutes[port as usize].is_none()) {
            continue;
        }
        let (ports, points) = (accesses.touched(access), ReadPoint::all_of(shader, access).collect::<Vec<_>>());
        // The last vector that was read, by its vertex and first port.
        let mut last = None;
        replace_scalars(shader, access.inst, |b, index| {
            let (vertex, port) = (index as usize / ports.len(), ports[index as usize % ports.len()]);
            Some(match (*substitutes.get(port as usize)?)? {
                Substitute::Constant(bits) => b.constant(interface[port].scalar, bits),
                Substitute::Port(address) => {
                    let key = (vertex, address.port - address.element);
                    last.take_if(|(read, _)| *read != key);
                    let (_, vector) = *last.get_or_insert_with(|| (key, address.read_vector(b, &points[vertex])));
                    b.extract(vector, address.element)
                }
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
