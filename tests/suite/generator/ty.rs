//! The types of generated values.

use super::{Features, Hazard};
use crate::random::Random;
use stagelink::ir::{Scalar, ScalarKind};
use std::fmt;

pub const F16: Scalar = Scalar { kind: ScalarKind::Float, bits: 16 };
pub const F64: Scalar = Scalar { kind: ScalarKind::Float, bits: 64 };
pub const FLOAT: Ty = Ty::Vector(Scalar::F32, 1);
pub const VEC4: Ty = Ty::Vector(Scalar::F32, 4);
pub const UINT: Ty = Ty::Vector(Scalar::U32, 1);
pub const BOOL: Ty = Ty::Vector(Scalar::BOOL, 1);

#[derive(Clone, PartialEq)]
pub enum Ty {
    /// Or a scalar.
    Vector(Scalar, usize),
    /// Rows and columns of 32-bit floats.
    Matrix(usize, usize),
    Array(Box<Ty>, usize),
    Struct(Box<Fields>),
}

#[derive(Clone, PartialEq)]
pub struct Fields {
    pub name: String,
    pub is_block: bool,
    /// Each with its qualifiers.
    pub members: Vec<(Ty, String)>,
}

impl Ty {
    pub fn vector(random: &mut Random, features: Features) -> Self {
        let sized = |kind, bits| Scalar { kind, bits };
        let unusual = [F16, F16, F16, F64, F64, sized(ScalarKind::Int, 16), sized(ScalarKind::Uint, 64)];
        if features.has(Hazard::Order) && random.percent(75) {
            return VEC4;
        }
        let scalar = match random.below(100) {
            0..45 if features.widths => random.pick(&unusual),
            40..80 if features.has(Hazard::Guard) => Scalar::I32,
            80.. if !features.dependence || random.percent(30) => random.pick(&[Scalar::I32, Scalar::U32]),
            _ => Scalar::F32,
        };
        Self::Vector(scalar, 1 + random.below(4))
    }

    /// A type of at most `slots` slots, or two for a vector.
    pub fn any(random: &mut Random, features: Features, slots: usize) -> Self {
        match random.below(100) {
            _ if !features.aggregates || slots < 2 => Self::vector(random, features),
            0..8 => Self::Matrix(2 + random.below(3), 2 + random.below(slots.min(4) - 1)),
            8..28 => Self::array(random, features, slots),
            28..38 => {
                let members = (0..2).map(|_| (Self::any(random, features, slots / 2), String::new())).collect();
                Self::Struct(Box::new(Fields { name: format!("S{}", random.bits() >> 40), is_block: false, members }))
            }
            _ => Self::vector(random, features),
        }
    }

    fn array(random: &mut Random, features: Features, slots: usize) -> Self {
        let length = 1 + random.below(slots.min(3));
        Self::Array(Box::new(Self::any(random, features, slots / length.max(2))), length)
    }

    /// The columns, elements or members; none for a vector.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Vector(..) => Vec::new(),
            &Self::Matrix(rows, columns) => vec![Self::Vector(Scalar::F32, rows); columns],
            Self::Array(element, length) => vec![(**element).clone(); *length],
            Self::Struct(fields) => fields.members.iter().map(|(ty, _)| ty.clone()).collect(),
        }
    }

    pub fn vectors(&self) -> Vec<(Scalar, usize)> {
        match *self {
            Self::Vector(scalar, count) => vec![(scalar, count)],
            _ => self.parts().iter().flat_map(Self::vectors).collect(),
        }
    }

    pub fn slots(&self) -> usize {
        self.vectors().iter().map(|(scalar, count)| (scalar.components() as usize * count).div_ceil(4)).sum()
    }

    pub fn can_interpolate(&self) -> bool {
        self.vectors().iter().all(|(scalar, _)| scalar.is_float() && scalar.bits < 64)
    }

    pub fn is_f32(&self) -> bool {
        self.vectors().iter().all(|(scalar, _)| *scalar == Scalar::F32)
    }

    /// Adds the declarations of the structs within it to `text`, unless they are there.
    pub fn declare(&self, text: &mut String) {
        self.parts().iter().for_each(|part| part.declare(text));
        if let (Self::Struct(fields), false) = (self, text.contains(&format!("{self} {{"))) {
            *text += &format!("{} {self} {{\n", if fields.is_block { "block" } else { "struct" });
            for (index, (ty, qualifiers)) in fields.members.iter().enumerate() {
                *text += &format!("m{index}: {ty} {qualifiers}\n");
            }
            *text += "}\n";
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Vector(scalar, 1) => write!(f, "{scalar}"),
            Self::Vector(scalar, count) => write!(f, "{scalar}x{count}"),
            Self::Matrix(rows, columns) => write!(f, "f32x{rows}x{columns}"),
            Self::Array(element, length) => write!(f, "[{element}; {length}]"),
            Self::Struct(fields) => write!(f, "${}", fields.name),
        }
    }
}
