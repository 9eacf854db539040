//! Code that is defined, or means what it does, only where and as it stands. It is bait for a pass
//! that moves it out of its branch, zeroes its unused components, or reorders it.

use super::code::{Operand, Writer};
use super::expressions::Diet;
use super::outputs::Recipe;
use super::ty::{Ty, BOOL, FLOAT, UINT, VEC4};
use super::varyings::Varying;
use crate::interpreter::{BARRIER, READ_FIRST};
use stagelink::ir::{Scalar, Stage};

#[derive(Clone, Copy, PartialEq)]
pub enum Hazard {
    /// A vector operation of which only one component is used, and whose others could be undefined.
    UnusedComponent,
    /// An operation or a load that is defined only behind its branch, early return or discard.
    Guard,
    /// A loop that gives no value, but decides which invocations are active or makes volatile reads.
    Loop,
    /// A test for infinity or NaN, in a stage that preserves them and beside one that may not.
    NonFinite,
    /// Outputs that are written again after a barrier or in a callee.
    Order,
}

impl Hazard {
    pub const ALL: [Self; 5] = [Self::UnusedComponent, Self::Guard, Self::Loop, Self::NonFinite, Self::Order];
}

/// The opcode and literals of divisions, ours and a host's.
const DIVISIONS: [(&str, &str); 5] = [
    ("sdiv", ""),
    ("udiv", ""),
    ("smod", ""),
    ("umod", ""),
    ("foreign", "[210, known componentwise expensive undefined_by_others]"),
];

/// What a guard protects.
#[derive(Clone, Copy)]
enum Risk {
    Division,
    Conversion,
    Index,
    Descriptor,
    BufferRange,
    HostResource,
}

impl Writer {
    pub fn hazard(&mut self, hazard: Hazard, ty: &Ty, diet: Diet) {
        match hazard {
            Hazard::UnusedComponent => self.partly_used(diet),
            Hazard::Loop if self.random.percent(70) => self.waterfall(ty),
            Hazard::Loop => self.volatile_read(),
            Hazard::NonFinite => {
                let value = self.finite_or_else(&FLOAT, diet);
                self.body.values.push((value, FLOAT));
            }
            Hazard::Guard => {
                let operands = [(); 2].map(|()| self.leaf(ty, diet));
                self.guarded(operands, ty);
            }
            // It is in the outline of a stage, not in a statement.
            Hazard::Order => {}
        }
    }

    /// Shows one component of an operation that zero in another would make undefined.
    fn partly_used(&mut self, diet: Diet) {
        let count = 2 + self.random.below(3);
        let (vector, integer) = (|scalar| Ty::Vector(scalar, count), &Ty::Vector(Scalar::I32, 1));
        let positive = |this: &mut Self| {
            let component = |_| {
                let any = this.leaf(integer, diet);
                let small = this.inst(integer, format_args!("and {any}, 15"));
                this.inst(integer, format_args!("iadd {small}, 1"))
            };
            let components: Vec<_> = (0..count).map(component).collect();
            this.inst(&vector(Scalar::I32), format_args!("construct {}", components.join(", ")))
        };
        let (operand, other) = (positive(self), self.leaf(&vector(Scalar::I32), diet));
        let operation = match self.random.below(8) {
            0 => format!("sdiv {}, -1", self.inst(&vector(Scalar::I32), format_args!("iadd {operand}, -2147483648"))),
            1 => {
                let number = self.inst(&vector(Scalar::F32), format_args!("stof {operand}"));
                format!("ftou {}", self.inst(&vector(Scalar::F32), format_args!("fsub {number}, 1.0")))
            }
            2 => format!("foreign {operand}, {other} [211, known componentwise undefined_by_first]"),
            _ => {
                let (op, literals) = self.random.pick(&DIVISIONS);
                format!("{op} {other}, {operand} {literals}")
            }
        };
        let (result, used) = (self.inst(&vector(Scalar::I32), operation), self.random.below(count));
        let component = self.inst(integer, format_args!("extract {result} [{used}]"));
        self.show(&component);
    }

    /// Each round serves the invocations that have the first one's key. Nothing else depends on its branch.
    fn waterfall(&mut self, ty: &Ty) {
        let [header, body, latch, exit] = ["b"; 4].map(|prefix| self.name(prefix));
        let (wide, operand) = (self.leaf(&UINT, Diet::Any), self.leaf(ty, Diet::Any));
        let key = self.inst(&UINT, format_args!("and {wide}, 3u"));
        self.line(format_args!("jump [{header}]"));
        self.start(&header);
        let first = self.inst(&UINT, format_args!("foreign {key} [{READ_FIRST}, known stage_bound cross_invocation]"));
        let is_served = self.inst(&BOOL, format_args!("ieq {first}, {key}"));
        self.line(format_args!("branch {is_served} [{body}, {latch}]"));
        self.start(&body);
        let result = self.inst(ty, format_args!("foreign {operand} [212, known stage_bound cross_invocation]"));
        self.line(format_args!("jump [{exit}]\n{latch}:\njump [{header}]"));
        self.start(&exit);
        self.show(&result);
    }

    /// Reads a flag that others write, and perhaps waits for it. Nothing uses the value afterwards.
    fn volatile_read(&mut self) {
        let [header, exit] = ["b"; 2].map(|prefix| self.name(prefix));
        self.global("storage_buffer @flag: u32 binding=3");
        self.line(format_args!("jump [{header}]"));
        self.start(&header);
        let read = self.random.pick(&["load @flag volatile", "foreign [213, known reads_memory image side_effect]"]);
        let (flag, bound) = (self.inst(&UINT, read), self.random.pick(&[0, 20]));
        let waits = self.inst(&BOOL, format_args!("ult {flag}, {bound}u"));
        self.line(format_args!("branch {waits} [{header}, {exit}]"));
        self.start(&exit);
    }

    /// A value that a test keeps from being infinite or NaN, which it can be if the shader preserves them.
    pub fn finite_or_else(&mut self, ty: &Ty, diet: Diet) -> Operand {
        let mut tested = self.leaf(&FLOAT, diet);
        if self.preserves_inf_nan {
            let factor = self.random.pick(&["f32(0x7f800000)", "f32(0x7fc00000)", "0.5"]);
            tested = self.inst(&FLOAT, format_args!("fmul {tested}, {factor}"));
        }
        let test = match self.random.below(3) {
            0 => format!("fne {0}, {0}", self.inst(&FLOAT, format_args!("fsub {tested}, {tested}"))),
            _ => format!("foreign {tested} [214, known componentwise speculatable sees_non_finite]"),
        };
        let is_special = self.inst(&BOOL, test);
        let value = self.inst(&FLOAT, format_args!("select {is_special}, 0.25, {tested}"));
        self.convert(value, &FLOAT, ty)
    }

    /// Shows a scalar that is made of two vectors, in a way that is defined only if a condition holds.
    pub fn guarded(&mut self, [a, b]: [Operand; 2], ty: &Ty) {
        use Risk::*;
        let own = if ty.vectors()[0].0.is_float() { Conversion } else { Division };
        let risk = self.random.pick(&[own, own, own, Index, Descriptor, Descriptor, BufferRange, HostResource]);
        let is_fragment = self.stage == Stage::Fragment;
        let (form, uniform) = (self.random.below(if is_fragment { 6 } else { 4 }), self.leaf(&UINT, Diet::Uniform));
        let write = |this: &mut Self, [a, b, uniform]: [&str; 3]| {
            let (key, is_safe) = this.guard(risk, b, uniform, ty);
            let protected = |this: &mut Self| {
                let value = this.risky(risk, [a, b], &key, ty);
                this.show(&value);
            };
            match form {
                0..3 => return this.when(&is_safe, protected),
                3 => this.leave_unless(&is_safe, "return"),
                4 => this.leave_unless(&is_safe, "kill"),
                _ => {
                    let clip = this.function(None, |this| {
                        this.line("%is_safe: bool = param");
                        this.leave_unless("%is_safe", "kill");
                        this.line("return");
                    });
                    this.line(format_args!("call {is_safe} [{clip}]"));
                }
            }
            protected(this);
        };
        if !matches!(form, 2 | 3) {
            return write(self, [&a, &b, &uniform]);
        }
        let callee = self.function(None, |this| {
            this.line(format_args!("%a: {ty} = param\n%b: {ty} = param\n%uniform: u32 = param"));
            write(this, ["%a", "%b", "%uniform"]);
            this.line("return");
        });
        self.line(format_args!("call {a}, {b}, {uniform} [{callee}]"));
    }

    fn leave_unless(&mut self, condition: &str, terminator: &str) {
        let (leave, stay) = (self.name("b"), self.name("b"));
        self.line(format_args!("branch {condition} [{stay}, {leave}]\n{leave}:\n{terminator}"));
        self.start(&stay);
    }

    /// The scalar that decides whether the risk is safe to take, and whether it is.
    fn guard(&mut self, risk: Risk, operand: &str, uniform: &str, ty: &Ty) -> (Operand, Operand) {
        let scalar = ty.vectors()[0].0;
        let one = &Ty::Vector(scalar, 1);
        let (key, test) = match risk {
            Risk::Division => {
                let wide = self.convert(operand.into(), ty, one);
                let divisor = self.inst(one, format_args!("and {wide}, {scalar}(2)"));
                (divisor.clone(), format!("ine {divisor}, {scalar}(0)"))
            }
            Risk::Conversion => {
                let number = self.convert(operand.into(), ty, one);
                (number.clone(), format!("fgt {number}, {scalar}(0.3)"))
            }
            _ => {
                let index = self.inst(&UINT, format_args!("and {uniform}, 7u"));
                (index.clone(), format!("ult {index}, 3u"))
            }
        };
        (key, self.inst(&BOOL, test))
    }

    /// It ends in one scalar, so that the stage before would save by computing it.
    fn risky(&mut self, risk: Risk, [a, b]: [&str; 2], key: &str, ty: &Ty) -> Operand {
        let (scalar, count) = ty.vectors()[0];
        let one = &Ty::Vector(scalar, 1);
        let (multiply, add) = if scalar.is_float() { ("fmul", "fadd") } else { ("imul", "iadd") };
        let scaled = match risk {
            Risk::Division => {
                let ((op, literals), divisor) = (self.random.pick(&DIVISIONS), self.convert(key.into(), one, ty));
                format!("{op} {a}, {divisor} {literals}")
            }
            _ => {
                let (factor, found) = self.risky_factor(risk, key, scalar);
                format!("{multiply} {a}, {}", self.convert(factor, &found, ty))
            }
        };
        let scaled = self.inst(ty, scaled);
        let sum = self.inst(ty, format_args!("{add} {scaled}, {b}"));
        let part = |this: &mut Self, at| match count {
            1 => sum.clone(),
            _ => this.inst(one, format_args!("extract {sum} [{at}]")),
        };
        (1..count).fold(part(self, 0), |total, at| {
            let part = part(self, at);
            self.inst(one, format_args!("{add} {total}, {part}"))
        })
    }

    fn risky_factor(&mut self, risk: Risk, key: &str, scalar: Scalar) -> (Operand, Ty) {
        let light = "block $Light {\ncolor: f32x4 offset=0\nsteps: [f32x4; 3 stride=16] offset=16\n}";
        let (variable, indices) = match risk {
            Risk::Division => unreachable!(),
            Risk::Conversion => {
                let number = self.inst(&Ty::Vector(scalar, 1), format_args!("fmul {key}, {scalar}(8.0)"));
                return (self.inst(&UINT, format_args!("ftou {number}")), UINT);
            }
            Risk::HostResource => return (self.inst(&VEC4, "foreign [215, known reads_uniform continuous]"), VEC4),
            Risk::Index => ("@sun", format!("1, {key}")),
            Risk::BufferRange => ("@sun", format!("1, {}", self.random.below(3))),
            Risk::Descriptor => ("@lights", format!("{}, 0", self.random.pick(&["0", "1", "2", key]))),
        };
        self.global(light);
        self.global("uniform_buffer @sun: $Light set=2 binding=0\nuniform_buffer @lights: [$Light; 3] set=2 binding=1");
        let address = self.access(variable, &[indices]);
        (self.inst(&VEC4, format_args!("load {address}")), VEC4)
    }

    pub fn barrier(&mut self) {
        self.line(format_args!("foreign [{BARRIER}, known stage_bound side_effect cross_invocation]"));
    }

    /// The second round of stores must win. Either may be in a callee, and barriers may part them.
    pub fn write_outputs_twice(&mut self, outputs: &[Varying], recipes: &[Recipe]) {
        let has_barrier = self.stage.shares_outputs() && self.random.percent(50);
        let in_callee = if has_barrier { self.random.pick(&[0, 1, 2, 2]) } else { self.random.pick(&[0, 1, 1, 1]) };
        for round in 0..2 {
            let write = |this: &mut Self| {
                if round == 1 && has_barrier {
                    this.hand_over_outputs();
                }
                this.written.clear();
                this.write_outputs(outputs, recipes);
            };
            if round != in_callee {
                write(self);
                continue;
            }
            let callee = self.function(None, |this| {
                write(this);
                this.line("return");
            });
            self.line(format_args!("call [{callee}]"));
        }
    }

    /// A mesh shader's invocations go on to each other's vertices. A control shader's may read them.
    fn hand_over_outputs(&mut self) {
        self.barrier();
        self.rotation += 1;
        if self.stage == Stage::TessControl && self.random.percent(50) {
            self.visible = std::mem::take(&mut self.written);
            if let Some((value, _)) = self.stored() {
                self.show(&value);
            }
            self.visible.clear();
            self.barrier();
        }
    }
}
