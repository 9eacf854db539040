//! Values of a wanted type.

use super::code::{Operand, Writer};
use super::ty::{Ty, BOOL, FLOAT, UINT};
use stagelink::ir::{Scalar, ScalarKind};

/// What the leaves of an expression may be.
#[derive(Clone, Copy, PartialEq)]
pub enum Diet {
    Constant,
    Uniform,
    Any,
}

impl Writer {
    pub fn value(&mut self, ty: &Ty, diet: Diet, depth: usize) -> Operand {
        let known = self.body.values.iter().filter(|(_, own)| own == ty).map(|(value, _)| value.clone());
        if let Some(known) = self.random.choose(known).filter(|_| diet == Diet::Any && self.random.percent(25)) {
            return known;
        }
        let &Ty::Vector(scalar, count) = ty else {
            let parts: Vec<_> = ty.parts().iter().map(|part| self.value(part, diet, depth.min(1))).collect();
            ty.declare(&mut self.globals);
            return self.inst(ty, format_args!("construct {}", parts.join(", ")));
        };
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(ty, diet) };
        let operand = |this: &mut Self, ty: &Ty| {
            let depth = this.random.below(depth + 1);
            this.value(ty, diet, depth)
        };
        let operation = match self.random.below(100) {
            _ if scalar == Scalar::BOOL => return self.condition(diet),
            0..8 if count > 1 => {
                let first = 1 + self.random.below(count - 1);
                let parts = [first, count - first].map(|count| operand(self, &Ty::Vector(scalar, count)));
                format!("construct {}", parts.join(", "))
            }
            8..13 if count > 1 => {
                let index = self.random.below(count);
                format!("insert {}, {} [{index}]", operand(self, &Ty::Vector(scalar, 1)), operand(self, ty))
            }
            13..19 => format!("select {}, {}, {}", self.condition(diet), operand(self, ty), operand(self, ty)),
            19..30 if diet != Diet::Constant => {
                let (tag, effects) = self.foreign_kind(diet);
                let argument = if effects.contains("componentwise") { ty } else { &Ty::Vector(scalar, 2) };
                format!("foreign {} [{}, {effects}]", operand(self, argument), tag + 16 * count)
            }
            _ if scalar.is_float() => self.float_operation(scalar, count, operand),
            30..40 => format!("{} {}", self.random.pick(&["ineg", "not", "copy"]), operand(self, ty)),
            40..55 => {
                let op = self.random.pick(&["sdiv", "udiv", "smod", "umod", "shl", "sshr", "ushr"]);
                format!("{op} {}, {scalar}({})", operand(self, ty), 1 + self.random.below(7))
            }
            _ => {
                let op = self.random.pick(&["iadd", "isub", "imul", "and", "or", "xor"]);
                format!("{op} {}, {}", operand(self, ty), operand(self, ty))
            }
        };
        self.inst(ty, operation)
    }

    fn float_operation(&mut self, scalar: Scalar, count: usize, operand: impl Fn(&mut Self, &Ty) -> Operand) -> String {
        let (ty, one) = (&Ty::Vector(scalar, count), &Ty::Vector(scalar, 1));
        let other = 2 + self.random.below(2);
        let (op, types) = match self.random.below(100) {
            0..8 => ("fneg", vec![ty.clone()]),
            8..16 => (self.random.pick(&["fma", "mix"]), vec![ty.clone(); 3]),
            16..26 => ("fmul", vec![ty.clone(), one.clone()]),
            26..38 if count == 1 => ("dot", vec![Ty::Vector(scalar, other); 2]),
            26..30 if scalar == Scalar::F32 => ("matmul", vec![Ty::Matrix(count, other), Ty::Vector(scalar, other)]),
            30..34 if scalar == Scalar::F32 => ("matmul", vec![Ty::Vector(scalar, other), Ty::Matrix(other, count)]),
            38..43 => return format!("fdiv {}, {scalar}({})", operand(self, ty), self.random.pick(&[2, -4, 3])),
            _ => (self.random.pick(&["fadd", "fsub", "fmul"]), vec![ty.clone(); 2]),
        };
        let operands: Vec<_> = types.iter().map(|ty| operand(self, ty)).collect();
        format!("{op} {} {}", operands.join(", "), self.marks())
    }

    pub fn marks(&mut self) -> &'static str {
        match self.features.strictness && self.random.percent(15) {
            true => "exact",
            false => "",
        }
    }

    fn foreign_kind(&mut self, diet: Diet) -> (usize, &'static str) {
        const KINDS: [&str; 11] = [
            "known componentwise speculatable continuous unit_range",
            "known speculatable continuous",
            "known expensive speculatable continuous",
            "known componentwise speculatable",
            "known reads_uniform continuous",
            "known stage_bound speculatable continuous",
            "known stage_bound cross_invocation derivative",
            "known stage_bound cross_invocation",
            "known reads_memory continuous",
            "known reads_memory side_effect",
            "unknown",
        ];
        let kind = self.random.below(if diet == Diet::Any { KINDS.len() } else { 6 });
        (kind, KINDS[kind])
    }

    pub fn condition(&mut self, diet: Diet) -> Operand {
        match self.random.below(100) {
            0..6 => self.random.pick(&["true", "false"]).into(),
            6..40 if self.features.specialization => self.specialized(Scalar::BOOL),
            40..48 => {
                let op = self.random.pick(&["and", "or", "xor"]);
                let operation = format!("{op} {}, {}", self.condition(diet), self.condition(diet));
                self.inst(&BOOL, operation)
            }
            48..65 => {
                let op = self.random.pick(&["ult", "sge", "ine", "ieq", "ugt", "sle"]);
                let operation = format!("{op} {}, {}u", self.leaf(&UINT, diet), self.random.below(40));
                self.inst(&BOOL, operation)
            }
            _ => {
                let op = self.random.pick(&["flt", "fle", "fgt", "fge", "fne"]);
                let operation = format!("{op} {}, {:?}", self.leaf(&FLOAT, diet), self.random.pick(&[-0.3, 0.1, 0.7]));
                self.inst(&BOOL, operation)
            }
        }
    }

    pub fn constant(&mut self, scalar: Scalar, count: usize) -> Operand {
        let mut component = |_| match scalar.kind {
            ScalarKind::Float => self.random.pick(&["0.0", "1.0", "1.0", "-1.0", "0.5", "2.0", "-0.25", "1.5"]),
            ScalarKind::Int => self.random.pick(&["0", "1", "-1", "7"]),
            _ => self.random.pick(&["0", "1", "2", "9"]),
        };
        let components: Vec<_> = (0..count).map(&mut component).collect();
        format!("{}({})", Ty::Vector(scalar, count), components.join(", "))
    }

    /// Every stage has the same ids, so that a pass could confuse them.
    fn specialized(&mut self, scalar: Scalar) -> Operand {
        let default = self.stage as u8 % 2;
        let (id, default) = match scalar.kind {
            ScalarKind::Bool => (0, (default == 0).to_string()),
            ScalarKind::Float => (1, format!("{default}.5")),
            _ => (2, default.to_string()),
        };
        self.global(&format!("%spec{id}: {scalar} = spec_const [{id}, {default}]"));
        format!("%spec{id}")
    }

    pub fn leaf(&mut self, ty: &Ty, diet: Diet) -> Operand {
        let &Ty::Vector(scalar, count) = ty else { return self.value(ty, diet, 0) };
        let (value, found) = match self.random.below(100) {
            0..8 if self.features.specialization => {
                let scalar = if scalar.is_float() { Scalar::F32 } else { Scalar::U32 };
                (self.specialized(scalar), Ty::Vector(scalar, 1))
            }
            _ if diet == Diet::Constant => return self.constant(scalar, count),
            8..18 => return self.constant(scalar, count),
            _ if diet == Diet::Uniform => self.uniform(diet),
            18..30 => self.uniform(diet),
            30..55 => self.stored().unwrap_or_else(|| self.input()),
            _ => self.input(),
        };
        self.convert(value, &found, ty)
    }

    /// Any vector as any other.
    pub fn convert(&mut self, mut value: Operand, from: &Ty, to: &Ty) -> Operand {
        let (&Ty::Vector(old, has), &Ty::Vector(new, wants)) = (from, to) else { unreachable!() };
        if has != wants || (has > 1 && self.random.percent(15)) {
            let picks: Vec<_> = (0..wants).map(|_| self.random.below(has).to_string()).collect();
            let operation = match (has, wants) {
                (1, _) => format!("construct {}", vec![value; wants].join(", ")),
                (_, 1) => format!("extract {value} [{}]", picks[0]),
                _ => format!("shuffle {value} [{}]", picks.join(", ")),
            };
            value = self.inst(&Ty::Vector(old, wants), operation);
        }
        let op = match (old.is_float(), new.is_float()) {
            _ if old == new => return value,
            (true, true) => "ftof",
            (true, false) => "ftos",
            (false, true) => {
                // Large integers would drown every other term.
                value = self.inst(&Ty::Vector(old, wants), format_args!("and {value}, {old}(7)"));
                "utof"
            }
            _ if old.bits == new.bits => "bitcast",
            _ => self.random.pick(&["stos", "utou"]),
        };
        self.inst(to, format_args!("{op} {value}"))
    }

    /// Bait for a pass that takes any product for a linear one.
    fn nearly_affine(&mut self, value: &str, ty: &Ty) -> Operand {
        let (other, coefficient) = (self.convert(value.into(), ty, ty), self.leaf(ty, Diet::Constant));
        let operation = match self.random.below(5) {
            0 => format!("fma {value}, {other}, {coefficient}"),
            1 => format!("mix {coefficient}, {value}, {other}"),
            2 => {
                let one = format!("{}(1.0)", ty.vectors()[0].0);
                format!("fdiv {coefficient}, {}", self.inst(ty, format_args!("fma {value}, {value}, {one}")))
            }
            _ => format!("fmul {value}, {other}"),
        };
        self.inst(ty, operation)
    }

    /// `scale * value + offset`, or something like it, with coefficients that are the same throughout a draw.
    pub fn affine(&mut self, value: &str, ty: &Ty) -> Operand {
        let diet = self.random.pick(&[Diet::Constant, Diet::Uniform]);
        let operation = match (self.random.below(9), ty) {
            (8, _) => return self.nearly_affine(value, ty),
            (0, _) => return value.into(),
            (1, _) => format!("fneg {value}"),
            (2, _) => format!("fsub {}, {value}", self.leaf(ty, diet)),
            (3, _) => format!("fadd {value}, {}", self.leaf(ty, diet)),
            (4, &Ty::Vector(Scalar::F32, count @ 2..)) => {
                format!("matmul {}, {value}", self.leaf(&Ty::Matrix(count, count), diet))
            }
            (5, _) => format!("fma {value}, {}, {}", self.leaf(ty, diet), self.leaf(ty, diet)),
            _ => format!("fmul {value}, {}", self.leaf(ty, diet)),
        };
        let marks = self.marks();
        self.inst(ty, format_args!("{operation} {marks}"))
    }
}
