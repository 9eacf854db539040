//! A shader's blocks and instructions as C structs.

use super::bindings::{slk_block, slk_inst, SLK_FLOATING};
use crate::ir::{Handle, Inst, Op, Shader, Table, Value, VarId};

/// The place of an instruction that is not exported, or not yet.
const ABSENT: u32 = u32::MAX;

pub(super) fn index(handle: impl Handle) -> u32 {
    handle.index() as u32
}

/// The floating values that are used, and then the instructions of each block.
pub(super) struct Code {
    pub(super) blocks: Vec<slk_block>,
    pub(super) insts: Vec<slk_inst>,
    pub(super) args: Vec<u32>,
    pub(super) literals: Vec<u64>,
    /// By instruction, its place while the floating values still come last.
    places: Vec<u32>,
    placed: u32,
    /// The new index of each variable.
    variables: Table<VarId, u32>,
}

impl Code {
    /// The blocks go first, since their operands tell which floating values are used.
    #[inline(never)]
    pub(super) fn of(shader: &Shader) -> Self {
        let size = shader.value_bound();
        let mut code = Self {
            blocks: Vec::with_capacity(shader.blocks().len()),
            insts: Vec::with_capacity(size),
            args: Vec::with_capacity(2 * size),
            literals: Vec::with_capacity(size),
            places: vec![ABSENT; size],
            placed: 0,
            variables: Table::filled(shader.variable_bound(), ABSENT),
        };
        (0..).zip(shader.variables()).for_each(|(number, (id, _))| code.variables[id] = number);
        for (id, block) in shader.blocks().iter() {
            let first_inst = code.insts.len() as u32;
            shader.code_of(id).for_each(|(value, inst)| code.add(shader, value, inst));
            let (origin, function) = (block.origin.0, index(block.function));
            let inst_count = code.insts.len() as u32 - first_inst;
            code.blocks.push(slk_block { origin, function, first_inst, inst_count, reserved: 0 });
        }
        code.placed = code.insts.len() as u32;
        let floating = code.used_floating(shader);
        floating.iter().for_each(|&value| code.add(shader, value, &shader[value]));

        let last = code.insts.split_off(code.placed as usize);
        code.insts.splice(0..0, last);
        code.blocks.iter_mut().for_each(|block| block.first_inst += floating.len() as u32);
        let mut args = std::mem::take(&mut code.args);
        args.iter_mut().for_each(|arg| *arg = code.renumbered(*arg));
        Self { args, ..code }
    }

    /// The new index of an instruction that is exported.
    pub(super) fn number(&self, value: Value) -> u32 {
        self.renumbered(index(value))
    }

    #[inline]
    fn renumbered(&self, old: u32) -> u32 {
        let place = self.places[old as usize];
        place.checked_sub(self.placed).unwrap_or(place + (self.insts.len() as u32 - self.placed))
    }

    /// Its operands keep their old indices for now.
    #[inline(always)]
    fn add(&mut self, shader: &Shader, value: Value, inst: &Inst) {
        let view = shader.view(value, inst);
        self.places[value.index()] = self.insts.len() as u32;
        self.insts.push(slk_inst {
            origin: inst.origin.0,
            op: inst.op as u32,
            flags: inst.flags.bits(),
            type_: index(inst.ty),
            block: inst.block().map_or(SLK_FLOATING, index),
            first_arg: self.args.len() as u32,
            arg_count: view.args.len() as u32,
            first_literal: self.literals.len() as u32,
            literal_count: view.literals.len() as u32,
        });
        // Most runs have one or two entries, where `extend` costs more than it saves.
        view.args.iter().for_each(|&arg| self.args.push(index(arg)));
        match inst.op {
            Op::Var => self.literals.push(self.variables[shader.named(value, 0)].into()),
            _ => view.literals.iter().for_each(|&literal| self.literals.push(literal)),
        }
    }

    /// In their own order, which puts each after its operands.
    fn used_floating(&mut self, shader: &Shader) -> Vec<Value> {
        let mut used = Vec::with_capacity(32);
        let mut note = |old: u32, used: &mut Vec<Value>| {
            if self.places[old as usize] == ABSENT {
                self.places[old as usize] = 0;
                used.push(Value::from_index(old as usize));
            }
        };
        self.args.iter().for_each(|&arg| note(arg, &mut used));
        shader
            .variables()
            .filter_map(|(_, variable)| variable.initializer)
            .for_each(|value| note(index(value), &mut used));
        let mut next = 0;
        while let Some(&value) = used.get(next) {
            shader.args(value).iter().for_each(|&arg| note(index(arg), &mut used));
            next += 1;
        }
        used.sort_unstable();
        used
    }
}
