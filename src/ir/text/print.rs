//! Writing a shader. What is written depends only on its content, not on the order of its making.

use super::attributes::{flags_text, info_text, pair, variable_text};
use super::constants::bare_text;
use super::labels::Labeller;
use super::VERSION;
use crate::graph::Edges;
use crate::ir::{BlockId, FunctionId, Handle, InstFlags, Op, Origin, RegisterId, Shader, Table, TypeId, Value, VarId};
use std::fmt::{self, Formatter};

/// A shader, and the label of each of its items.
pub(super) struct Printer<'a> {
    pub(super) shader: &'a Shader,
    shows_origins: bool,
    pub(super) structs: Table<TypeId, String>,
    pub(super) variables: Table<VarId, String>,
    pub(super) registers: Table<RegisterId, String>,
    pub(super) functions: Table<FunctionId, String>,
    pub(super) blocks: Table<BlockId, String>,
    numbers: Table<Value, Option<u32>>,
    /// Those of each function, and after the last those of the shader as a whole.
    variables_of: Edges<FunctionId, VarId>,
    registers_of: Edges<FunctionId, RegisterId>,
}

fn scope(shader: &Shader, function: Option<FunctionId>) -> FunctionId {
    function.unwrap_or(shader.functions.next_handle())
}

impl<'a> Printer<'a> {
    pub(super) fn new(shader: &'a Shader, shows_origins: bool) -> Self {
        let scopes = shader.functions.len() + 1;
        let variables: Vec<_> =
            shader.variables().map(|(id, variable)| (scope(shader, variable.function), id)).collect();
        let registers = shader.registers.iter().map(|(id, register)| (scope(shader, register.function), id));
        let mut this = Self {
            shader,
            shows_origins,
            structs: Table::filled(shader.types.count(), String::new()),
            variables: Table::filled(shader.variable_bound(), "@<removed>".into()),
            registers: Table::filled(shader.registers.len(), String::new()),
            functions: Table::default(),
            blocks: Table::filled(shader.blocks.len(), String::new()),
            numbers: Table::filled(shader.value_bound(), None),
            variables_of: Edges::new(scopes, variables.into_iter()),
            registers_of: Edges::new(scopes, registers),
        };
        this.label_items();
        this
    }

    fn label_items(&mut self) {
        let shader = self.shader;
        let [mut variables, mut registers, mut functions] = <[Labeller; 3]>::default();
        for function in std::iter::once(None).chain(shader.functions.handles().map(Some)) {
            for &id in self.variables_of.from(scope(self.shader, function)) {
                self.variables[id] = variables.label('@', &shader[id].name);
            }
            for &id in self.registers_of.from(scope(self.shader, function)) {
                self.registers[id] = registers.label('@', &shader.registers[id].name);
            }
        }
        for (_, function) in shader.functions.iter() {
            self.functions.push(functions.label('@', &function.name));
            function.blocks.iter().zip(0..).for_each(|(&block, number)| self.blocks[block] = format!("b{number}"));
        }
    }

    /// The floating values that are used, or that are declarations of the host's.
    fn shown_floating(&self) -> Vec<Value> {
        let shader = self.shader;
        let mut is_shown = Table::filled(shader.value_bound(), false);
        let mut is_stale = is_shown.clone();
        let floating = || shader.values().filter(|&value| shader[value].block.is_none());
        for value in floating() {
            is_stale[value] = match shader[value].op {
                Op::Removed => true,
                Op::Var => !shader.is_declared(shader.named(value, 0)),
                _ => shader.args(value).iter().any(|&arg| is_stale[arg]),
            };
            let is_tagged = self.shows_origins && shader[value].origin != Origin::NEW;
            is_shown[value] = !is_stale[value] && (is_tagged || shader[value].op == Op::SpecConst);
        }
        let initializers = shader.variables().filter_map(|(_, variable)| variable.initializer);
        let operands = shader.placed().flat_map(|value| shader.args(value)).copied();
        operands.chain(initializers).for_each(|value| is_shown[value] = true);
        for value in floating().rev() {
            if is_shown[value] {
                shader.args(value).iter().for_each(|&arg| is_shown[arg] = true);
            }
        }
        floating().filter(|&value| is_shown[value] && shader[value].op != Op::Removed).collect()
    }

    /// Whether the value is spelled out wherever it is used.
    fn is_inline(&self, value: Value) -> bool {
        let (shader, inst) = (self.shader, &self.shader[value]);
        let is_plain = inst.flags == InstFlags::EMPTY && (!self.shows_origins || inst.origin == Origin::NEW);
        let is_simple = match inst.op {
            Op::Var => shader.types.pointee(inst.ty) == Some(shader[shader.named::<VarId>(value, 0)].ty),
            op => matches!(op, Op::Const | Op::Undef),
        };
        inst.block.is_none() && is_plain && is_simple
    }

    fn code(&self, function: FunctionId) -> impl Iterator<Item = Value> + use<'a> {
        let shader = self.shader;
        shader[function].blocks.iter().flat_map(move |&block| shader.insts(block))
    }

    fn used_types(&self, floating: &[Value]) -> Table<TypeId, bool> {
        let shader = self.shader;
        let mut used = Table::filled(shader.types.count(), false);
        shader.placed().chain(floating.iter().copied()).for_each(|value| used[shader[value].ty] = true);
        shader.variables().for_each(|(_, variable)| used[variable.ty] = true);
        shader.functions.iter().for_each(|(_, function)| used[function.result] = true);
        used
    }

    pub(super) fn write(mut self, f: &mut Formatter) -> fmt::Result {
        let shader = self.shader;
        writeln!(f, "stagelink {VERSION}\nshader {}{}", shader.stage, info_text(&shader.info))?;
        let mut floating = self.shown_floating();
        f.write_str(&self.declare_structs(self.used_types(&floating)))?;
        floating.retain(|&value| !self.is_inline(value));
        floating.iter().zip(0..).for_each(|(&value, number)| self.numbers[value] = Some(number));
        self.write_declarations(f, None)?;
        floating.iter().try_for_each(|&value| writeln!(f, "{}", self.inst_text(value)))?;

        let mut is_used = Table::filled(shader.value_bound(), false);
        shader.placed().flat_map(|value| shader.args(value)).for_each(|&arg| is_used[arg] = true);
        for function in shader.functions.handles() {
            let named = self.code(function).filter(|&value| is_used[value] || shader[value].ty != shader.types.void());
            named.zip(floating.len() as u32..).for_each(|(value, number)| self.numbers[value] = Some(number));
            self.write_function(f, function)?;
        }
        Ok(())
    }

    fn write_declarations(&self, f: &mut Formatter, function: Option<FunctionId>) -> fmt::Result {
        let indent = if function.is_some() { "  " } else { "" };
        for &id in self.variables_of.from(scope(self.shader, function)) {
            let variable = &self.shader[id];
            write!(f, "{indent}{} {}: {}", variable.mode, self.variables[id], self.type_text(variable.ty))?;
            write!(f, "{}{}", variable_text(variable), self.origin_text(variable.origin))?;
            match variable.initializer {
                Some(value) => writeln!(f, " init={}", self.operand_text(value))?,
                None => writeln!(f)?,
            }
        }
        for &id in self.registers_of.from(scope(self.shader, function)) {
            writeln!(f, "{indent}register {}: {}", self.registers[id], self.type_text(self.shader.registers[id].ty))?;
        }
        Ok(())
    }

    fn write_function(&self, f: &mut Formatter, id: FunctionId) -> fmt::Result {
        let (shader, function) = (self.shader, &self.shader[id]);
        let entry = if id == shader.entry && id.index() > 0 { " entry" } else { "" };
        let (result, origin) = (self.result_text(function.result), self.origin_text(function.origin));
        writeln!(f, "function {}{result}{entry}{origin} {{", self.functions[id])?;
        self.write_declarations(f, Some(id))?;
        for &block in &function.blocks {
            let origin = self.origin_text(shader[block].origin);
            if function.blocks.len() > 1 || !origin.is_empty() {
                writeln!(f, "{}:{origin}", self.blocks[block])?;
            }
            shader.insts(block).try_for_each(|value| writeln!(f, "  {}", self.inst_text(value)))?;
        }
        writeln!(f, "}}")
    }

    fn result_text(&self, ty: TypeId) -> String {
        match ty == self.shader.types.void() {
            true => String::new(),
            false => format!(": {}", self.type_text(ty)),
        }
    }

    pub(super) fn origin_text(&self, origin: Origin) -> String {
        pair("origin", if self.shows_origins { origin.0 } else { 0 })
    }

    fn inst_text(&self, value: Value) -> String {
        let inst = &self.shader[value];
        let mut text = match self.numbers[value] {
            Some(number) => format!("%{number}: {} = {}", self.type_text(inst.ty), inst.op),
            None => inst.op.to_string(),
        };
        for (index, &arg) in self.shader.args(value).iter().enumerate() {
            text.extend([if index == 0 { " " } else { ", " }, &self.operand_text(arg)]);
        }
        if !self.shader.literals(value).is_empty() {
            text.extend([" [", &self.literals_text(value), "]"]);
        }
        text + &flags_text(InstFlags::NAMED, |flag| inst.flags.contains(flag)) + &self.origin_text(inst.origin)
    }

    fn operand_text(&self, value: Value) -> String {
        let (shader, ty) = (self.shader, self.shader[value].ty);
        if !self.is_inline(value) {
            return self.numbers[value].map_or("%<removed>".into(), |number| format!("%{number}"));
        }
        let bare = match shader.literals(value) {
            _ if shader[value].op == Op::Var => return self.literals_text(value),
            _ if shader[value].op == Op::Undef => return format!("undef {}", self.type_text(ty)),
            [] => return format!("zero {}", self.type_text(ty)),
            &[bits] => shader.types.scalar_of(ty).and_then(|scalar| bare_text(scalar, bits)),
            _ => None,
        };
        bare.unwrap_or_else(|| format!("{}({})", self.type_text(ty), self.literals_text(value)))
    }
}
