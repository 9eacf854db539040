//! Where each scalar of a variable sits. It shares no code with the library, so that their faults differ.

use stagelink::ir::{Interpolation, Location, Mode, Op, Precision, Qualifiers, Sampling, Scalar, Shader, Stage};
use stagelink::ir::{Type, TypeId, Types, Value, VarFlags, Variable};

/// What two stages must agree on for a scalar to get from one to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub location: Location,
    pub component: u8,
    pub is_high_half: bool,
    pub is_per_primitive: bool,
    pub blend_index: u8,
}

/// One scalar of an input or output.
#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub place: Place,
    pub scalar: Scalar,
    /// The transform-feedback offset is this scalar's own.
    pub io: Qualifiers,
    /// It is part of an array or matrix.
    pub is_element: bool,
}

impl Port {
    /// The `index`th scalar of the vector that `io` places.
    fn new(mut io: Qualifiers, scalar: Scalar, index: u32) -> Self {
        let component = u32::from(io.component) + index * if scalar.bits == 64 { 2 } else { 1 };
        if io.flags.contains(VarFlags::PACKED_STREAMS) {
            io.stream = io.stream >> (2 * (component % 4)) & 3;
        }
        io.xfb.offset += index * u32::from(scalar.bits / 8);
        let place = Place {
            location: io.location.offset(component / 4),
            component: (component % 4) as u8,
            is_high_half: io.flags.contains(VarFlags::HIGH_HALF),
            is_per_primitive: io.flags.contains(VarFlags::PER_PRIMITIVE),
            blend_index: io.index,
        };
        Self { place, scalar, io, is_element: false }
    }

    pub fn has(&self, flag: VarFlags) -> bool {
        self.io.flags.contains(flag)
    }

    pub fn is_generic(&self) -> bool {
        matches!(self.place.location, Location::Generic(_) | Location::Patch(_))
    }

    pub fn is_medium(&self) -> bool {
        matches!(self.io.precision, Precision::Medium | Precision::Low)
    }

    pub fn sampling(&self) -> Sampling {
        match (self.has(VarFlags::SAMPLE), self.has(VarFlags::CENTROID)) {
            (true, _) => Sampling::Sample,
            (_, true) => Sampling::Centroid,
            _ => Sampling::Center,
        }
    }
}

/// Whether the outermost array counts vertices or primitives.
pub fn has_vertex_array(shader: &Shader, variable: &Variable) -> bool {
    let flags = variable.io.flags;
    let is_array = matches!(shader.types[variable.ty], Type::Array { .. });
    is_array
        && match (shader.stage, variable.mode == Mode::Input) {
            (Stage::TessControl, _) | (Stage::TessEval, true) => !flags.contains(VarFlags::PATCH),
            (Stage::Geometry, true) | (Stage::Mesh, false) => true,
            (Stage::Fragment, true) => flags.contains(VarFlags::PER_VERTEX),
            _ => false,
        }
}

/// The scalars of one vertex of an input or output.
pub fn variable_ports(shader: &Shader, variable: &Variable) -> Vec<Port> {
    let ty = if has_vertex_array(shader, variable) { shader.types.child(variable.ty, 0).unwrap() } else { variable.ty };
    let mut ports = Vec::new();
    add_ports(&shader.types, ty, &mut variable.io.clone(), &mut ports);
    ports
}

/// Leaves the location and the transform-feedback offset in `io` just after the value.
fn add_ports(types: &Types, ty: TypeId, io: &mut Qualifiers, ports: &mut Vec<Port>) {
    let compact = types.child(ty, 0).filter(|_| io.flags.contains(VarFlags::COMPACT));
    let as_vector = compact.and_then(|element| Some((types.as_vector(element)?.0, types.child_count(ty))));
    if let Some((scalar, count)) = as_vector.or(types.as_vector(ty)) {
        let size = u32::from(scalar.bits / 8).max(1);
        io.xfb.offset = io.xfb.offset.next_multiple_of(size);
        ports.extend((0..count).map(|index| Port::new(*io, scalar, index)));
        io.location = ports[ports.len() - 1].place.location.offset(1);
        io.xfb.offset += count * size;
    } else if let Some(fields) = types.as_struct(ty) {
        for member in &fields.members {
            let mut inner = member_qualifiers(io, &member.io);
            add_ports(types, member.ty, &mut inner, ports);
            (io.location, io.xfb.offset) = (inner.location, inner.xfb.offset);
        }
    } else {
        let first = ports.len();
        (0..types.child_count(ty)).for_each(|_| add_ports(types, types.child(ty, 0).unwrap(), io, ports));
        ports[first..].iter_mut().for_each(|port| port.is_element = true);
    }
}

fn member_qualifiers(outer: &Qualifiers, own: &Qualifiers) -> Qualifiers {
    let mut io = *outer;
    io.flags |= own.flags;
    io.component = own.component;
    if own.location != Location::Unassigned {
        io.location = own.location;
    }
    if own.interpolation != Interpolation::None {
        io.interpolation = own.interpolation;
    }
    if own.precision != Precision::None {
        io.precision = own.precision;
    }
    if own.is_captured() {
        io.xfb.offset = own.xfb.offset;
    }
    io
}

/// The scalars that a lowered access reaches at a slot offset, with the interpolation that its operation gives.
pub fn lowered_ports(shader: &Shader, inst: Value, offset: u32) -> Vec<Port> {
    let (op, args) = (shader[inst].op, shader.args(inst));
    let (scalar, count) =
        shader.types.as_vector(shader[if op == Op::StoreOutput { args[0] } else { inst }].ty).unwrap();
    let mut io = shader.io(inst).qualifiers;
    io.location = io.location.offset(offset);
    if op == Op::LoadInput && shader.stage == Stage::Fragment {
        io.interpolation = if args.len() == 2 { Interpolation::Explicit } else { Interpolation::Flat };
    } else if op == Op::LoadInterpolated {
        let literals = shader.literals(args[1]);
        io.interpolation = Interpolation::from_number(literals[0]).unwrap();
        io.flags.set(VarFlags::CENTROID, literals[1] == Sampling::Centroid as u64);
        io.flags.set(VarFlags::SAMPLE, literals[1] == Sampling::Sample as u64);
    }
    (0..count).map(|index| Port::new(io, scalar, index)).collect()
}

/// The index of the last scalar in the vector or column that holds a value's `index`th scalar.
pub fn end_of_vector(types: &Types, ty: TypeId, index: u32) -> u32 {
    if let Some((_, count)) = types.as_vector(ty) {
        return count - 1;
    }
    let mut start = 0;
    for child in (0..types.child_count(ty)).filter_map(|at| types.child(ty, at)) {
        if index < start + types.scalar_count(child) {
            return start + end_of_vector(types, child, index - start);
        }
        start += types.scalar_count(child);
    }
    index
}

/// The type of a value's `index`th scalar, and its offset in bytes if the value is in a buffer.
pub fn scalar_at(types: &Types, ty: TypeId, index: u32) -> (Scalar, u32) {
    locate(types, ty, index, None)
}

/// `steps` are the bytes between the rows and between the columns of a matrix.
fn locate(types: &Types, ty: TypeId, mut index: u32, steps: Option<(u32, u32)>) -> (Scalar, u32) {
    let (child, start, steps) = match &types[ty] {
        Type::Struct(fields) => {
            let mut members = fields.members.iter();
            let mut member = members.next().unwrap();
            while members.len() > 0 && index >= types.scalar_count(member.ty) {
                index -= types.scalar_count(member.ty);
                member = members.next().unwrap();
            }
            let steps = if member.row_major { (member.matrix_stride, 4) } else { (4, member.matrix_stride) };
            (member.ty, member.offset.unwrap_or(0), Some(steps).filter(|_| member.matrix_stride > 0))
        }
        &Type::Array { element, stride, .. } => {
            let start = index / types.scalar_count(element) * stride;
            index %= types.scalar_count(element);
            (element, start, steps)
        }
        _ => {
            let scalar = types.scalar_of(ty).unwrap_or(Scalar::U32);
            let rows = types.child(ty, 0).map_or(1, |column| types.scalar_count(column));
            let in_matrix = |(row_step, column_step)| index % rows * row_step + index / rows * column_step;
            return (scalar, steps.map_or(index * u32::from(scalar.bits / 8), in_matrix));
        }
    };
    let (scalar, offset) = locate(types, child, index, steps);
    (scalar, start + offset)
}
