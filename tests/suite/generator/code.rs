//! The shader being written: its lines, labels, variables and control flow.

use super::ty::Ty;
use super::varyings::Varying;
use super::Features;
use crate::random::Random;
use stagelink::ir::Stage;
use std::fmt::Display;

/// An operand in text.
pub type Operand = String;

/// Something that can be loaded from: a variable, or a pointer parameter.
#[derive(Clone)]
pub struct Storage {
    pub address: Operand,
    pub ty: Ty,
}

/// A function that takes a pointer and a value, and returns a value of that type.
#[derive(Clone)]
pub struct Helper {
    pub name: String,
    pub pointee: Ty,
    pub ty: Ty,
}

/// The function being written.
#[derive(Default)]
pub struct Body {
    pub text: String,
    pub block: String,
    /// Values that are defined here.
    pub values: Vec<(Operand, Ty)>,
    /// Locals and pointer parameters that have been written.
    pub locals: Vec<Storage>,
    /// How it may return early, if it may.
    pub early_result: Option<Option<Ty>>,
    pub is_helper: bool,
}

pub struct Writer {
    pub random: Random,
    pub features: Features,
    pub stage: Stage,
    pub inputs: Vec<Varying>,
    /// Outputs that may be read back or written again.
    pub written: Vec<Varying>,
    /// Outputs of other invocations that may be read.
    pub visible: Vec<Varying>,
    pub privates: Vec<Storage>,
    pub helpers: Vec<Helper>,
    /// Vectors in which outputs are affine.
    pub bases: Vec<Operand>,
    /// The input vertex that a geometry shader is passing on.
    pub vertex: Operand,
    /// How far a mesh shader's invocations have moved on from the vertices that they wrote first.
    pub rotation: usize,
    pub preserves_inf_nan: bool,
    pub globals: String,
    pub functions: String,
    pub body: Body,
    pub names: usize,
}

impl Writer {
    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn line(&mut self, line: impl Display) {
        self.body.text += &format!("{line}\n");
    }

    pub fn inst(&mut self, ty: &Ty, operation: impl Display) -> Operand {
        let name = self.name("%");
        self.line(format_args!("{name}: {ty} = {operation}"));
        name
    }

    pub fn access(&mut self, pointer: &str, indices: &[Operand]) -> Operand {
        match indices {
            [] => pointer.into(),
            [first, rest @ ..] if !rest.is_empty() && self.random.percent(30) => {
                let part = self.access(pointer, std::slice::from_ref(first));
                self.access(&part, rest)
            }
            _ => {
                let name = self.name("%");
                self.line(format_args!("{name} = access {pointer}, {}", indices.join(", ")));
                name
            }
        }
    }

    /// Declares a global, unless it is there.
    pub fn global(&mut self, line: &str) {
        if !self.globals.contains(line) {
            self.globals += &format!("{line}\n");
        }
    }

    /// A local that nothing has written.
    pub fn local(&mut self, ty: &Ty) -> Storage {
        let address = self.name("@t");
        ty.declare(&mut self.globals);
        self.line(format_args!("local {address}: {ty}"));
        Storage { address, ty: ty.clone() }
    }

    pub fn start(&mut self, block: &str) {
        self.line(format_args!("{block}:"));
        self.body.block = block.into();
    }

    /// Writes a block whose values are not seen outside it, returning the block where it ends.
    pub fn nested<T>(&mut self, block: &str, write: impl FnOnce(&mut Self) -> T) -> (T, String) {
        let (values, locals) = (self.body.values.len(), self.body.locals.len());
        self.start(block);
        let result = write(self);
        self.body.values.truncate(values);
        self.body.locals.truncate(locals);
        (result, self.body.block.clone())
    }

    /// Writes the arms of a branch or switch, and returns the operands of a phi over their results.
    pub fn fork(
        &mut self,
        terminator: impl FnOnce(&[String]) -> String,
        arms: usize,
        mut write: impl FnMut(&mut Self, usize) -> Operand,
    ) -> String {
        let (labels, merge): (Vec<_>, _) = ((0..arms).map(|_| self.name("b")).collect(), self.name("b"));
        self.line(terminator(&labels));
        let mut arm = |(index, label): (usize, &String)| {
            let end = self.nested(label, |this| write(this, index));
            self.line(format_args!("jump [{merge}]"));
            end
        };
        let (results, ends): (Vec<_>, Vec<_>) = labels.iter().enumerate().map(&mut arm).unzip();
        self.start(&merge);
        format!("{} [{}]", results.join(", "), ends.join(", "))
    }

    pub fn branch(&mut self, condition: &str, write: impl FnMut(&mut Self, usize) -> Operand) -> String {
        self.fork(|labels| format!("branch {condition} [{}]", labels.join(", ")), 2, write)
    }

    pub fn when(&mut self, condition: &str, write: impl FnOnce(&mut Self)) {
        let (then, merge) = (self.name("b"), self.name("b"));
        self.line(format_args!("branch {condition} [{then}, {merge}]"));
        self.nested(&then, write);
        self.line(format_args!("jump [{merge}]"));
        self.start(&merge);
    }

    /// Writes a loop that counts up to `bound` and carries a value. `write` gets the count, the value
    /// and the label to break to; the carried value is returned.
    pub fn repeat(
        &mut self,
        bound: &str,
        (first, ty): (&str, &Ty),
        write: impl FnOnce(&mut Self, &str, &str, &str) -> Operand,
    ) -> Operand {
        let [header, body, latch, exit] = ["b"; 4].map(|prefix| self.name(prefix));
        let [count, next, carried, passed] = ["%"; 4].map(|prefix| self.name(prefix));
        let (before, counter) =
            (self.body.block.clone(), self.random.percent(50).then(|| self.local(&super::ty::UINT)));
        if let Some(counter) = &counter {
            self.line(format_args!("store {}, 0u", counter.address));
        }
        self.line(format_args!("jump [{header}]"));
        self.start(&header);
        self.line(format_args!("{carried}: {ty} = phi {first}, {passed} [{before}, {latch}]"));
        match &counter {
            Some(counter) => self.line(format_args!("{count} = load {}", counter.address)),
            None => self.line(format_args!("{count}: u32 = phi 0u, {next} [{before}, {latch}]")),
        }
        let more = self.inst(&super::ty::BOOL, format_args!("ult {count}, {bound}"));
        self.line(format_args!("branch {more} [{body}, {exit}]"));
        let (result, _) = self.nested(&body, |this| write(this, &count, &carried, &exit));
        self.line(format_args!("jump [{latch}]\n{latch}:\n{passed} = copy {result}\n{next} = iadd {count}, 1u"));
        if let Some(counter) = &counter {
            self.line(format_args!("store {}, {next}", counter.address));
        }
        self.line(format_args!("jump [{header}]"));
        self.start(&exit);
        carried
    }

    /// Writes another function, with `write` giving all its lines.
    pub fn function(&mut self, result: Option<&Ty>, write: impl FnOnce(&mut Self)) -> String {
        let name = self.name("@f");
        let outer = std::mem::replace(&mut self.body, Body { is_helper: true, ..Body::default() });
        let (bases, vertex) = (std::mem::take(&mut self.bases), std::mem::replace(&mut self.vertex, "1u".into()));
        self.start("start");
        write(self);
        let text = std::mem::replace(&mut self.body, outer).text;
        (self.bases, self.vertex) = (bases, vertex);
        self.functions +=
            &format!("function {name}{} {{\n{text}}}\n", result.map_or(String::new(), |ty| format!(": {ty}")));
        name
    }
}
