//! Stores, calls, side effects and control flow.

use super::code::{Helper, Operand, Storage, Writer};
use super::expressions::Diet;
use super::ty::{Ty, BOOL, FLOAT, UINT};
use stagelink::ir::Stage;

impl Writer {
    pub fn statements(&mut self, most: usize, depth: usize) {
        (0..self.random.below(most + 1)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: usize) {
        let branches = self.features.control_flow && depth > 0;
        let diet = self.random.pick(&[Diet::Any, Diet::Any, Diet::Any, Diet::Uniform, Diet::Constant]);
        let ty = Ty::vector(&mut self.random, self.features);
        if let Some(hazard) = self.features.hazard.filter(|_| self.random.percent(40)) {
            return self.hazard(hazard, &ty, diet);
        }
        let result = match self.random.below(100) {
            0..16 if branches => self.choice(&ty, diet, depth - 1),
            16..26 if branches => self.accumulation(&ty, diet, depth - 1),
            26..34 if branches => return self.exit(diet),
            34..52 if self.features.functions && depth > 0 => return self.call(depth - 1),
            52..66 => return self.new_local(),
            66..88 => return self.overwrite(),
            88..92 => return self.side_effect(&ty),
            92..96 if self.features.escapes => return self.either_local(),
            96..98 if self.features.escapes && branches => return self.tangle(depth - 1),
            _ => self.value(&ty, diet, 2),
        };
        self.body.values.push((result, ty));
    }

    fn choice(&mut self, ty: &Ty, diet: Diet, depth: usize) -> Operand {
        let arm = |this: &mut Self, _| {
            this.statements(2, depth);
            let diet = this.random.pick(&[Diet::Any, Diet::Constant]);
            this.value(ty, diet, 0)
        };
        let sources = if self.random.percent(70) {
            let condition = self.condition(diet);
            self.branch(&condition, arm)
        } else {
            let wide = self.leaf(&UINT, diet);
            let selector = self.inst(&UINT, format_args!("and {wide}, 3u"));
            self.fork(|to| format!("switch {selector} [{}, 0, {}, 1, {}, 3, {}]", to[0], to[1], to[2], to[1]), 3, arm)
        };
        self.inst(ty, format_args!("phi {sources}"))
    }

    fn accumulation(&mut self, ty: &Ty, diet: Diet, depth: usize) -> Operand {
        let wide = self.leaf(&UINT, diet);
        let bound = self.inst(&UINT, format_args!("and {wide}, 3u"));
        let first = self.value(ty, diet, 0);
        self.repeat(&bound, (&first, ty), |this, count, carried, exit| {
            this.body.values.extend([(count.into(), UINT), (carried.into(), ty.clone())]);
            this.statements(2, depth);
            if this.random.percent(30) {
                let (condition, rest) = (this.condition(diet), this.name("b"));
                this.line(format_args!("branch {condition} [{exit}, {rest}]"));
                this.start(&rest);
            }
            let step = this.value(ty, diet, 0);
            let op = if ty.vectors()[0].0.is_float() { "fadd" } else { "iadd" };
            this.inst(ty, format_args!("{op} {carried}, {step}"))
        })
    }

    /// Perhaps returns early or discards.
    fn exit(&mut self, diet: Diet) {
        let kills = self.stage == Stage::Fragment && self.random.percent(50);
        let Some(result) = self.body.early_result.clone().or(kills.then_some(None)) else { return };
        let (first, second) = (self.condition(diet), self.condition(Diet::Any));
        let condition = self.inst(&BOOL, format_args!("and {first}, {second}"));
        let (leave, stay) = (self.name("b"), self.name("b"));
        self.line(format_args!("branch {condition} [{leave}, {stay}]"));
        self.nested(&leave, |this| {
            let value = result.map(|ty| this.value(&ty, Diet::Any, 0)).unwrap_or_default();
            let ends = !this.body.is_helper && this.random.percent(20);
            this.line(if kills {
                "kill".into()
            } else if ends {
                "halt".into()
            } else {
                format!("return {value}")
            });
        });
        self.start(&stay);
    }

    /// Writes through a pointer that is one of two.
    fn either_local(&mut self) {
        let Some(first) = self.storage(true) else { return };
        let second = self.local(&first.ty);
        self.line(format_args!("copy_memory {}, {}", second.address, first.address));
        let (condition, address) = (self.condition(Diet::Any), self.name("%"));
        self.line(format_args!("{address} = select {condition}, {}, {}", first.address, second.address));
        self.overwrite_part(&Storage { address, ty: first.ty });
        self.body.locals.push(second);
    }

    /// A loop with two ways in, and a block that nothing reaches.
    fn tangle(&mut self, depth: usize) {
        let [first, second, lost, exit] = ["b"; 4].map(|prefix| self.name(prefix));
        let (again, condition) = (self.local(&BOOL).address, self.condition(Diet::Any));
        self.line(format_args!("store {again}, true\nbranch {condition} [{first}, {second}]"));
        for block in [&lost, &first] {
            self.nested(block, |this| this.statements(2, depth));
            self.line(format_args!("jump [{second}]"));
        }
        self.start(&second);
        let repeats = self.inst(&BOOL, format_args!("load {again}"));
        self.line(format_args!("store {again}, false\nbranch {repeats} [{first}, {exit}]"));
        self.start(&exit);
    }

    fn new_local(&mut self) {
        let ty = Ty::any(&mut self.random, self.features, 4);
        let (value, local) = (self.value(&ty, Diet::Any, 1), self.local(&ty));
        self.line(format_args!("store {}, {value}", local.address));
        self.body.locals.push(local);
    }

    fn overwrite(&mut self) {
        if let Some(storage) = self.storage(true) {
            self.overwrite_part(&storage);
        }
    }

    pub fn overwrite_part(&mut self, storage: &Storage) {
        let mut indices = Vec::new();
        let ty = self.descend(storage.ty.clone(), &mut indices, Diet::Any);
        let (value, pointer) = (self.value(&ty, Diet::Any, 1), self.access(&storage.address, &indices));
        let may_escape = self.features.escapes || !storage.address.contains(".out") && storage.address.starts_with('@');
        match self.random.below(100) {
            0..20 => {
                let mask = 1 + self.random.below((1 << ty.vectors()[0].1) - 1);
                self.line(format_args!("store {pointer}, {value} [{mask}]"));
            }
            20..28 if may_escape => self.line(format_args!("foreign {value}, {pointer} [201, known writes_memory]")),
            _ => self.line(format_args!("store {pointer}, {value}")),
        }
    }

    fn side_effect(&mut self, ty: &Ty) {
        if self.random.percent(60) {
            let value = self.value(ty, Diet::Any, 1);
            return self.show(&value);
        }
        let value = self.value(&FLOAT, Diet::Any, 1);
        self.global("storage_buffer @log: f32 binding=2");
        self.line(format_args!("store @log, {value}\nforeign {value} [202, known annotation]"));
    }

    /// Makes a value visible to the application.
    pub fn show(&mut self, value: &str) {
        self.line(format_args!("foreign {value} [203, known side_effect]"));
    }

    fn call(&mut self, depth: usize) {
        let Some(storage) = self.storage(self.features.escapes) else { return self.new_local() };
        let fitting = self.helpers.iter().filter(|helper| helper.pointee == storage.ty).cloned();
        let helper = self.random.choose(fitting).unwrap_or_else(|| self.helper(&storage.ty, depth));
        for _ in 0..1 + self.random.below(2) {
            let diet = self.random.pick(&[Diet::Any, Diet::Constant, Diet::Uniform]);
            let argument = self.value(&helper.ty, diet, 0);
            let result = self.inst(&helper.ty, format_args!("call {}, {argument} [{}]", storage.address, helper.name));
            self.body.values.push((result, helper.ty.clone()));
        }
    }

    fn helper(&mut self, pointee: &Ty, depth: usize) -> Helper {
        let ty = Ty::vector(&mut self.random, self.features);
        let name = self.function(Some(&ty), |this| {
            this.line(format_args!("%pointer: *{pointee} = param\n%value: {ty} = param"));
            this.body.locals.push(Storage { address: "%pointer".into(), ty: pointee.clone() });
            this.body.values.extend(vec![("%value".into(), ty.clone()); 3]);
            this.body.early_result = Some(Some(ty.clone()));
            this.statements(3, depth);
            let result = if this.random.percent(40) { "%value".into() } else { this.value(&ty, Diet::Any, 1) };
            this.line(format_args!("return {result}"));
        });
        let helper = Helper { name, pointee: pointee.clone(), ty };
        self.helpers.push(helper.clone());
        helper
    }
}
