//! An instruction's literals, each spelled as what it means.

use super::attributes::{flags_text, io_text, read_flag, read_io};
use super::constants::{component_text, read_component};
use super::line::Line;
use super::parse::Parser;
use super::print::Printer;
use crate::ir::{Arena, Effects, Handle, Interpolation, Mode, Op, Sampling, Scalar, SystemValue, TypeId, Value};
use crate::Result;

const COMPONENTS: &str = "xyzw";

enum Meaning {
    Number,
    /// A component of the result.
    Component,
    Mask,
    Effects,
    Variable,
    Function,
    Block,
    Register,
    Io,
    Interpolation,
    Sampling,
    System,
    Mode,
}

fn meaning(op: Op, index: usize) -> Meaning {
    match (op, index) {
        (Op::Const, _) | (Op::SpecConst, 1) => Meaning::Component,
        (Op::Store, 0) | (Op::StoreOutput | Op::StoreScalars, 1) | (Op::StoreRegister, 2) => Meaning::Mask,
        (Op::Foreign, 1) => Meaning::Effects,
        (Op::Var, 0) => Meaning::Variable,
        (Op::Call, 0) => Meaning::Function,
        (Op::Phi | Op::Jump | Op::Branch, _) => Meaning::Block,
        (Op::Switch, _) if index % 2 == 0 => Meaning::Block,
        (Op::LoadRegister | Op::StoreRegister, 0) => Meaning::Register,
        (_, 0) if op.is_lowered_io() => Meaning::Io,
        (Op::Barycentric, 0) => Meaning::Interpolation,
        (Op::Barycentric, 1) => Meaning::Sampling,
        (Op::LoadSystem, 0) => Meaning::System,
        (Op::LoadScalars, 0) => Meaning::Mode,
        _ => Meaning::Number,
    }
}

impl Printer<'_> {
    /// The literals with commas between them. One that means nothing appears as its number.
    pub(super) fn literals_text(&self, value: Value) -> String {
        let literals = self.shader.literals(value).iter().enumerate();
        let text = |(index, number): (usize, &u64)| self.literal_text(value, index).unwrap_or(number.to_string());
        literals.map(text).collect::<Vec<_>>().join(", ")
    }

    fn literal_text(&self, value: Value, index: usize) -> Option<String> {
        fn label<H: Handle>(labels: &Arena<H, String>, handle: H) -> Option<String> {
            labels.get(handle).cloned()
        }
        let shader = self.shader;
        let number = shader.literals(value)[index];
        Some(match meaning(shader[value].op, index) {
            Meaning::Component => component_text(shader.types.scalar_of(shader[value].ty)?, number),
            Meaning::Mask if (1..16).contains(&number) => {
                COMPONENTS.char_indices().filter(|(at, _)| number >> at & 1 == 1).map(|(_, name)| name).collect()
            }
            Meaning::Number | Meaning::Mask => return None,
            Meaning::Effects if number == 0 => "unknown".into(),
            Meaning::Effects => flags_text(Effects::NAMED, |flag| shader.effects(value).contains(flag)).trim().into(),
            Meaning::Variable => label(&self.variables, shader.named(value, index))?,
            Meaning::Function => label(&self.functions, shader.named(value, index))?,
            Meaning::Block => label(&self.blocks, shader.named(value, index))?,
            Meaning::Register => label(&self.registers, shader.named(value, index))?,
            Meaning::Io => io_text(shader.ios.get(shader.named(value, index))?),
            Meaning::Interpolation => Interpolation::from_number(number)?.to_string(),
            Meaning::Sampling => Sampling::from_number(number)?.to_string(),
            Meaning::System => SystemValue::from_number(number)?.to_string(),
            Meaning::Mode => Mode::from_number(number)?.to_string(),
        })
    }
}

impl<'a> Parser<'a> {
    pub(super) fn read_literal(
        &mut self,
        line: &mut Line<'a>,
        op: Op,
        ty: Option<TypeId>,
        index: usize,
    ) -> Result<u64> {
        Ok(match meaning(op, index) {
            Meaning::Number => line.number()?,
            Meaning::Component => {
                let scalar: Option<Scalar> = ty.and_then(|ty| self.shader.types.scalar_of(ty));
                let Some(scalar) = scalar else { return line.fail("only a stated scalar or vector type has values") };
                read_component(line, scalar)?
            }
            Meaning::Mask => {
                let letters = |word: &str| word.chars().try_fold(0, |mask, c| Some(mask | 1 << COMPONENTS.find(c)?));
                line.try_word(letters).map_or_else(|| line.number(), Ok)?
            }
            Meaning::Effects if line.keyword("unknown") => 0,
            Meaning::Effects => match std::iter::from_fn(|| read_flag(line, Effects::NAMED)).reduce(Effects::union) {
                Some(effects) => effects.bits().into(),
                None => return line.expected("effects"),
            },
            Meaning::Variable => self.variables.read(line)?.index() as u64,
            Meaning::Function => self.functions.read(line)?.index() as u64,
            Meaning::Register => self.registers.read(line)?.index() as u64,
            Meaning::Block => {
                line.word("a block of this function", |word| self.blocks.get(&(self.function?, word)))?.index() as u64
            }
            Meaning::Io => self.shader.ios.push(read_io(line)?).index() as u64,
            Meaning::Interpolation => line.word("an interpolation", Interpolation::from_name)? as u64,
            Meaning::Sampling => line.word("a sampling point", Sampling::from_name)? as u64,
            Meaning::System => line.word("a system value", SystemValue::from_name)? as u64,
            Meaning::Mode => line.word("a mode", Mode::from_name)? as u64,
        })
    }
}
