//! Making new accesses of an interface, and replacing what old ones give.

use super::stage::Edit;
use crate::analysis::accesses::{Access, Accesses};
use crate::analysis::interface::{Interface, Port, PortId};
use crate::ir::slots::{slot_type, Cell};
use crate::ir::{
    BlockId, Builder, Handle, Interpolation, Io, Op, Qualifiers, Sampling, Scalar, Shader, Table, Value, VarFlags,
    VarId,
};
use crate::opt::values::{address_of_vector, replace_scalars, store_elements};

/// The literal of a lowered access like `model` that starts at `cell`.
pub(crate) fn io_at(shader: &mut Shader, model: Value, cell: Cell, slots: u32) -> u64 {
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
    /// With the block that uses it. Ahead of that block's guards it may be out of range.
    Computed(Value, Option<BlockId>),
}

impl Index {
    fn of(shader: &Shader, value: Value, user: Value) -> Self {
        let constant = shader.constant_bits(value).and_then(|bits| bits.try_into().ok());
        constant.map_or(Self::Computed(value, shader[user].block()), Self::Constant)
    }

    fn value(self, b: &mut Builder) -> Value {
        match self {
            Self::Constant(index) => b.index(index),
            Self::Computed(value, _) => value,
        }
    }
}

/// At which vertex, or which point of a pixel, an input is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ReadPoint {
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
    pub(crate) const PLAIN: Self = Self { vertex: None, point: Point::Own };

    /// That of a direct read, or one for each vertex if it reads them all.
    pub(crate) fn all_of(shader: &Shader, access: &Access) -> impl Iterator<Item = Self> {
        let (op, operand) = (shader[access.inst].op, shader.args(access.inst).get(1).copied());
        let point = match operand {
            _ if op.is_interpolate_at() => Point::At(op, operand),
            Some(barycentric) if op == Op::LoadInterpolated => Point::of_barycentric(shader, barycentric),
            _ => Point::Own,
        };
        let (vertex, all) = (access.vertex.map(|vertex| Index::of(shader, vertex, access.inst)), access.all_vertices);
        let count = if all { shader.types.child_count(shader[access.inst].ty) } else { 1 };
        (0..count).map(move |index| Self { vertex: if all { Some(Index::Constant(index)) } else { vertex }, point })
    }
}

impl Point {
    fn of_port(port: &Port) -> Self {
        Self::Plain([port.io.interpolation as u64, Sampling::of(port.io.flags) as u64])
    }

    fn of_barycentric(shader: &Shader, barycentric: Value) -> Self {
        match (shader[barycentric].op, shader.args(barycentric), shader.literals(barycentric)) {
            (Op::Barycentric, [], &[interpolation, sampling]) => Self::Plain([interpolation, sampling]),
            _ => Self::Barycentric(barycentric),
        }
    }
}

/// All that new code needs in order to read or write a port.
#[derive(Clone, Copy)]
pub(crate) struct PortAddress {
    /// The first port of its vector.
    pub(crate) vector: PortId,
    /// Its place in the vector that a read gives.
    pub(crate) element: u32,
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
    pub(crate) fn new(shader: &Shader, interface: &Interface, accesses: &Accesses, port: PortId) -> Option<Self> {
        let (own, mut address) = (&interface[port], Self::of_new(interface, port));
        if let Spelling::Lowered { io, point, .. } = &mut address.spelling {
            let model = accesses.first_of(port)?.inst;
            *io = moved_io(shader, model, own.cell, 1);
            *point = if shader[model].op == Op::LoadInterpolated { Point::of_port(own) } else { Point::Own };
        }
        Some(address)
    }

    /// That of a port which goes by its own qualifiers alone.
    pub(super) fn of_new(interface: &Interface, port: PortId) -> Self {
        let own = &interface[port];
        let spelling = match own.variable {
            Some(variable) => Spelling::Variable { variable, scalar: port - interface.of(variable).first },
            None => {
                let qualifiers = Qualifiers { component: own.cell.component, ..own.io };
                let point = if own.io.interpolation == Interpolation::Flat { Point::Own } else { Point::of_port(own) };
                Spelling::Lowered {
                    io: Io { base: own.cell.number(), slots: 1, qualifiers },
                    scalar: own.scalar,
                    point,
                }
            }
        };
        Self { vector: interface.vector_start(port), element: own.element.into(), spelling }
    }

    fn pointer(b: &mut Builder, variable: VarId, scalar: u32, vertex: Option<Value>) -> Value {
        let (whole, ty) = (b.address(variable), slot_type(&b.shader.types, b.shader.stage, &b.shader[variable]));
        address_of_vector(b, whole, vertex, ty, scalar).0
    }

    /// Reads the vector that holds the port.
    pub(crate) fn read_vector(&self, b: &mut Builder, at: &ReadPoint) -> Value {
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

    pub(crate) fn read_scalar(&self, b: &mut Builder, at: &ReadPoint) -> Value {
        let vector = self.read_vector(b, at);
        b.extract(vector, self.element)
    }
}

/// Stores scalars to outputs ahead of an instruction, with one store for each vector.
pub(crate) fn store_scalars(
    shader: &mut Shader,
    before: Value,
    vertex: Option<Value>,
    mut values: Vec<(PortAddress, Value)>,
) {
    let mut b = Builder::before(shader, before);
    values.sort_unstable_by_key(|(address, _)| (address.vector, address.element));
    for vector in values.chunk_by(|(a, _), (b, _)| a.vector == b.vector) {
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

/// What the consumer takes in place of a port.
#[derive(Clone, Copy)]
pub(crate) enum Substitute {
    Constant(u64),
    /// Another port, read at the same point.
    Port(PortAddress),
}

/// Replaces every direct read of the ports that have a substitute.
pub(crate) fn replace_reads(
    Edit { shader, interface, accesses }: &mut Edit,
    substitutes: &Table<PortId, Option<Substitute>>,
) {
    for access in accesses.list.iter().filter(|access| access.stored.is_none() && !access.is_indirect()) {
        if accesses.ports(access).all(|port| substitutes[port].is_none()) {
            continue;
        }
        let (ports, points) = (accesses.touched(access), ReadPoint::all_of(shader, access).collect::<Vec<_>>());
        // The last vector that was read, by its vertex and first port.
        let mut last = None;
        replace_scalars(shader, access.inst, |b, index| {
            let (vertex, port) = (index as usize / ports.len(), ports[index as usize % ports.len()]?);
            Some(match substitutes[port]? {
                Substitute::Constant(bits) => b.constant(interface[port].scalar, bits),
                Substitute::Port(address) => {
                    let key = (vertex, address.vector);
                    last.take_if(|(read, _)| *read != key);
                    let (_, vector) = *last.get_or_insert_with(|| (key, address.read_vector(b, &points[vertex])));
                    b.extract(vector, address.element)
                }
            })
        });
    }
}
