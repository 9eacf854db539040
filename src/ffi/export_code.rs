//! A shader's blocks and instructions as C structs.

use super::bindings::{slk_block, slk_inst, SLK_FLOATING};
use super::edits::SLK_EDIT_UNCHANGED;
use crate::ir::{Handle, Op, Shader, Span, Table, Value, VarId};

/// The place of an instruction that is not exported, or not yet.
const ABSENT: u32 = u32::MAX;

pub(super) fn index(handle: impl Handle) -> u32 {
    handle.index() as u32
}

/// How much of an instruction in a block is exported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    Omitted,
    /// Without its operands and literals.
    Unchanged,
    Whole,
}

/// The floating values that are used, and then the instructions of each block.
pub(super) struct Code {
    pub(super) blocks: Vec<slk_block>,
    pub(super) insts: Vec<slk_inst>,
    pub(super) args: Vec<u32>,
    pub(super) literals: Vec<u64>,
    /// The new index of each instruction.
    numbers: Table<Value, u32>,
}

impl Code {
    /// No operand of an instruction that is listed whole may be omitted, unless it floats.
    #[inline(never)]
    pub(super) fn of(shader: &Shader, listing: impl Fn(Value) -> Listing) -> Self {
        let size = shader.value_bound();
        let (mut numbers, mut order) = (Table::filled(size, ABSENT), Vec::with_capacity(size));
        let mut blocks = Vec::with_capacity(shader.blocks().len());
        let mut operands = Vec::with_capacity(2 * size);
        for (id, block) in shader.blocks().iter() {
            let first_inst = order.len() as u32;
            for (value, inst) in shader.code_of(id).filter(|&(value, _)| listing(value) != Listing::Omitted) {
                numbers[value] = order.len() as u32;
                order.push((value, listing(value)));
                if listing(value) == Listing::Whole {
                    Span::append(&mut operands, shader.args_of(inst));
                }
            }
            let (origin, function, inst_count) =
                (block.origin.0, index(block.function), order.len() as u32 - first_inst);
            blocks.push(slk_block { origin, function, first_inst, inst_count, reserved: 0 });
        }

        // The operands tell which floating values are used, and so how far the rest move up.
        let floating = used_floating(shader, &operands, &mut numbers);
        let count = floating.len() as u32;
        blocks.iter_mut().for_each(|block| block.first_inst += count);
        let mut numbers = Table::of(numbers.items().iter().map(|number| number.wrapping_add(count)));
        (0..).zip(&floating).for_each(|(number, &value)| numbers[value] = number);
        let mut args = Vec::with_capacity(operands.len());
        args.extend(floating.iter().flat_map(|&value| shader.args(value)).map(|&arg| numbers[arg]));
        args.extend(operands.iter().map(|&arg| numbers[arg]));
        order.splice(0..0, floating.iter().map(|&value| (value, Listing::Whole)));
        let (insts, literals) = describe(shader, &order);
        Self { blocks, insts, args, literals, numbers }
    }

    /// The new index of an instruction that is exported.
    pub(super) fn number(&self, value: Value) -> u32 {
        self.numbers[value]
    }
}

/// In their own order, which puts each after its operands. They are no longer absent from `numbers`.
fn used_floating(shader: &Shader, operands: &[Value], numbers: &mut Table<Value, u32>) -> Vec<Value> {
    let mut used = Vec::with_capacity(32);
    let mut note = |value: Value, used: &mut Vec<Value>| {
        if numbers[value] == ABSENT {
            numbers[value] = 0;
            used.push(value);
        }
    };
    operands.iter().for_each(|&operand| note(operand, &mut used));
    shader.variables().filter_map(|(_, variable)| variable.initializer).for_each(|value| note(value, &mut used));
    let mut next = 0;
    while let Some(&value) = used.get(next) {
        shader.args(value).iter().for_each(|&arg| note(arg, &mut used));
        next += 1;
    }
    used.sort_unstable();
    used
}

/// The instructions and their literals. Their operands follow each other in the same order.
fn describe(shader: &Shader, order: &[(Value, Listing)]) -> (Vec<slk_inst>, Vec<u64>) {
    let mut variables = Table::<VarId, _>::filled(shader.variable_bound(), ABSENT);
    (0..).zip(shader.variables()).for_each(|(number, (id, _))| variables[id] = number);
    let (mut args, mut literals) = (0, Vec::with_capacity(2 * order.len()));
    let describe = |&(value, listing): &(Value, Listing)| {
        let (inst, is_whole) = (&shader[value], listing == Listing::Whole);
        let (first_arg, first_literal) = (args, literals.len() as u32);
        if is_whole {
            args += shader.args_of(inst).len() as u32;
            match (inst.op, shader.literals_of(inst)) {
                (Op::Var, &[variable]) => literals.push(variables[VarId::from_index(variable as usize)].into()),
                (_, own) => _ = Span::append(&mut literals, own),
            }
        }
        slk_inst {
            origin: inst.origin.0,
            op: inst.op as u32,
            flags: inst.flags.bits() | if is_whole { 0 } else { SLK_EDIT_UNCHANGED },
            type_: index(inst.ty),
            block: inst.block().map_or(SLK_FLOATING, index),
            first_arg,
            arg_count: args - first_arg,
            first_literal,
            literal_count: literals.len() as u32 - first_literal,
        }
    };
    (order.iter().map(describe).collect(), literals)
}
