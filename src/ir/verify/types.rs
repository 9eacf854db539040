//! Which types are valid, and which may stand for each other.

use super::variables::check_qualifiers;
use crate::ir::{Handle, ResourceKind, ScalarKind, Table, Type, TypeId, Types};
use crate::{limits, Result};
use std::cell::OnceCell;
use std::collections::HashMap;

pub(super) fn check(types: &Types) -> Result<()> {
    limits::check("the number of types", types.count(), limits::TYPES)?;
    let members = types.iter().filter_map(|(id, _)| types.as_struct(id)).map(|fields| fields.members.len());
    limits::check("the number of struct members", members.sum(), limits::TYPES)?;
    types.iter().try_for_each(|(id, ty)| {
        check_one(types, id, ty).map_err(|error| match ty {
            Type::Struct(fields) if !fields.name.is_empty() => error.within(format_args!("type {:?}", fields.name)),
            _ => error.within(format_args!("type {}", id.index())),
        })
    })
}

fn check_one(types: &Types, id: TypeId, ty: &Type) -> Result<()> {
    match *ty {
        Type::Void | Type::Pointer(_) | Type::Resource { .. } => {}
        Type::Scalar(scalar) => {
            let widths: &[u8] = if scalar.kind == ScalarKind::Bool { &[1] } else { &[8, 16, 32, 64] };
            ensure!(widths.contains(&scalar.bits), "a scalar of this kind cannot have {} bits", scalar.bits);
        }
        Type::Vector { element, count } => {
            ensure!(matches!(types[element], Type::Scalar(_)), "a vector's elements must be scalars");
            ensure!((2..=16).contains(&count), "a vector has 2 to 16 components, not {count}");
        }
        Type::Matrix { column, count } => {
            let is_column = matches!(types[column], Type::Vector { count: 2..=4, .. });
            ensure!(is_column, "a matrix's columns must be vectors of 2 to 4 components");
            ensure!((2..=4).contains(&count), "a matrix has 2 to 4 columns, not {count}");
        }
        Type::Array { element, length, .. } => {
            ensure!(element != types.void(), "an array's elements cannot be void");
            limits::check("the array length", length.count() as usize, limits::ARRAY_LENGTH)?;
        }
        Type::Struct(ref fields) => {
            for (index, member) in fields.members.iter().enumerate() {
                ensure!(member.ty != types.void(), "member {index} is void");
                check_qualifiers(&member.io).map_err(|error| error.within(format_args!("member {index}")))?;
            }
        }
        Type::Foreign { bits, .. } => {
            ensure!(matches!(bits, 0 | 32 | 64), "a foreign type has 0, 32 or 64 bits, not {bits}");
        }
    }
    limits::check("the type nesting", types.depth(id) as usize, limits::TYPE_DEPTH)?;
    limits::check("the number of scalars", types.scalar_count(id) as usize, limits::SCALARS)
}

/// Compares types by shape and width alone: scalar kinds, names and layouts may differ.
pub(super) struct Shapes<'a> {
    types: &'a Types,
    /// Numbered once, because comparing part by part is exponential when types share parts.
    classes: OnceCell<Table<TypeId, usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Void,
    Scalar(u8),
    Vector(usize, u8),
    Matrix(usize, u8),
    Array(usize, u32),
    Struct(Vec<usize>),
    Pointer(usize),
    Resource(ResourceKind),
    Foreign(u8),
}

impl<'a> Shapes<'a> {
    pub(super) fn new(types: &'a Types) -> Self {
        Self { types, classes: OnceCell::new() }
    }

    #[inline]
    pub(super) fn agree(&self, a: TypeId, b: TypeId) -> bool {
        a == b || self.agree_though_distinct(a, b)
    }

    fn agree_though_distinct(&self, a: TypeId, b: TypeId) -> bool {
        if let (Some((a, a_count)), Some((b, b_count))) = (self.types.as_vector(a), self.types.as_vector(b)) {
            return a.bits == b.bits && a_count == b_count;
        }
        let classes = self.classes.get_or_init(|| classify(self.types));
        classes[a] == classes[b]
    }
}

fn classify(types: &Types) -> Table<TypeId, usize> {
    let mut classes = Table::<TypeId, usize>::default();
    let mut first_of_shape = HashMap::new();
    for (id, ty) in types.iter() {
        let shape = match *ty {
            Type::Void => Shape::Void,
            Type::Scalar(scalar) => Shape::Scalar(scalar.bits),
            Type::Vector { element, count } => Shape::Vector(classes[element], count),
            Type::Matrix { column, count } => Shape::Matrix(classes[column], count),
            Type::Array { element, length, .. } => Shape::Array(classes[element], length.count()),
            Type::Struct(ref fields) => Shape::Struct(fields.members.iter().map(|member| classes[member.ty]).collect()),
            Type::Pointer(pointee) => Shape::Pointer(classes[pointee]),
            Type::Resource { kind, .. } => Shape::Resource(kind),
            Type::Foreign { bits, .. } => Shape::Foreign(bits),
        };
        classes.push(*first_of_shape.entry(shape).or_insert(id.index()));
    }
    classes
}
