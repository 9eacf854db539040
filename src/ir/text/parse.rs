//! Reading a shader's declarations. Code is read after them, so that it can name any of them.

use super::attributes::{read_info, read_origin, read_variable};
use super::labels::Declared;
use super::line::{lines, Line};
use super::VERSION;
use crate::error::bail;
use crate::ir::verify::{self, Culprit};
use crate::ir::{BlockId, FunctionId, Mode, Op, Register, RegisterId, Shader, Stage, TypeId, Value, VarId, Variable};
use crate::{limits, Result};
use std::collections::HashMap;

/// A shader being read, and what its labels stand for.
pub(super) struct Parser<'a> {
    pub(super) shader: Shader,
    pub(super) structs: Declared<TypeId>,
    pub(super) variables: Declared<VarId>,
    pub(super) registers: Declared<RegisterId>,
    pub(super) functions: Declared<FunctionId>,
    pub(super) blocks: HashMap<(FunctionId, &'a str), BlockId>,
    pub(super) values: HashMap<(Option<FunctionId>, &'a str), Value>,
    pub(super) inline_values: HashMap<(Op, TypeId, Vec<u64>), Value>,
    /// The members of all structs so far.
    pub(super) members: usize,
    /// The function being read.
    pub(super) function: Option<FunctionId>,
    /// Instructions still to read, with their blocks.
    pub(super) code: Vec<(Option<BlockId>, Line<'a>)>,
    pub(super) initializers: Vec<(VarId, Line<'a>)>,
    /// The line that gave each item, for the verifier's errors.
    pub(super) sources: Vec<(Culprit, usize)>,
}

pub(super) fn parse_all(text: &str) -> Result<Vec<Shader>> {
    limits::check("the size of the text in bytes", text.len(), limits::MODULE_BYTES)?;
    let mut lines = lines(text).peekable();
    match lines.next() {
        Some(line) => read_version(line)?,
        None => bail!(InvalidShader, "the text is empty"),
    }
    let mut shaders = Vec::new();
    while let Some(head) = lines.next() {
        // Texts that are joined together repeat the version.
        if head.peek() == "stagelink" {
            read_version(head)?;
            continue;
        }
        head.limit("the number of shaders", shaders.len() + 1, limits::SHADERS_IN_TEXT)?;
        let mut parser = Parser::new(head)?;
        while let Some(line) = lines.next_if(|line| !matches!(line.peek(), "shader" | "stagelink")) {
            parser.read_global(line, &mut lines)?;
        }
        shaders.push(parser.finish(head.number)?);
    }
    if shaders.is_empty() {
        bail!(InvalidShader, "the text holds no shader");
    }
    Ok(shaders)
}

fn read_version(mut line: Line) -> Result<()> {
    if !line.keyword("stagelink") {
        return line.expected(format_args!("`stagelink {VERSION}`, which opens IR text"));
    }
    match line.number::<u32>()? {
        VERSION => line.finish(),
        other => bail!(Unsupported, "line {}: the text has format version {other}, not {VERSION}", line.number),
    }
}

impl<'a> Parser<'a> {
    fn new(mut head: Line) -> Result<Self> {
        if !head.keyword("shader") {
            return head.expected("`shader`");
        }
        let mut shader = Shader::new(head.word("a stage", Stage::from_name)?);
        read_info(&mut head, &mut shader.info).and_then(|()| head.finish())?;
        Ok(Self {
            shader,
            structs: Declared::new("struct", '$'),
            variables: Declared::new("variable", '@'),
            registers: Declared::new("register", '@'),
            functions: Declared::new("function", '@'),
            blocks: HashMap::new(),
            values: HashMap::new(),
            inline_values: HashMap::new(),
            members: 0,
            function: None,
            code: Vec::new(),
            initializers: Vec::new(),
            sources: Vec::new(),
        })
    }

    fn finish(mut self, head: usize) -> Result<Shader> {
        self.read_code()?;
        if let Err(fault) = verify::check(&self.shader) {
            let source = self.sources.iter().find(|(item, _)| *item == fault.culprit);
            let line = source.map_or(head, |&(_, line)| line);
            return Err(fault.describe(&self.shader).within(format_args!("line {line}")));
        }
        self.shader.refresh_masks();
        Ok(self.shader)
    }

    fn read_global(&mut self, mut line: Line<'a>, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<()> {
        if let Some(keyword) = line.try_word(|word| matches!(word, "struct" | "block").then_some(word)) {
            self.read_struct(keyword == "block", line, lines)
        } else if line.keyword("function") {
            self.read_function(line, lines)
        } else if line.sees('%') {
            self.defer(None, line)
        } else if self.read_storage(line)? {
            Ok(())
        } else {
            line.expected("a struct, variable, register, value or function")
        }
    }

    fn defer(&mut self, block: Option<BlockId>, line: Line<'a>) -> Result<()> {
        self.code.push((block, line));
        line.limit("the number of instructions", self.code.len(), limits::INSTRUCTIONS)
    }

    /// Reads a variable or register, if the line declares one.
    fn read_storage(&mut self, mut line: Line<'a>) -> Result<bool> {
        let count = self.shader.variable_bound() + self.shader.registers.len();
        line.limit("the number of variables and registers", count, limits::VARIABLES)?;
        if line.keyword("register") {
            let label = self.registers.read_new(&mut line)?;
            let ty = line.expect(':').and_then(|()| self.read_type(&mut line))?;
            let id = self.shader.registers.push(Register { function: self.function, ..Register::new(&label.name, ty) });
            self.registers.bind(label, id);
            return line.finish().map(|()| true);
        }
        // `foreign` is also an operation, but every variable in a function is a local.
        let is_allowed = |mode: &Mode| self.function.is_none() || *mode == Mode::Local;
        let Some(mode) = line.try_word(|word| Mode::from_name(word).filter(is_allowed)) else { return Ok(false) };
        let label = self.variables.read_new(&mut line)?;
        let ty = line.expect(':').and_then(|()| self.read_type(&mut line))?;
        let mut variable = Variable { function: self.function, ..Variable::new(&label.name, ty, mode) };
        read_variable(&mut line, &mut variable)?;
        let id = self.shader.add_variable(variable);
        self.variables.bind(label, id);
        self.sources.push((Culprit::Variable(id), line.number));
        if line.key("init") {
            self.initializers.push((id, line));
        } else if !line.is_done() {
            return line.expected("a qualifier");
        }
        Ok(true)
    }

    fn read_function(&mut self, mut head: Line<'a>, lines: &mut impl Iterator<Item = Line<'a>>) -> Result<()> {
        head.limit("the number of functions", self.shader.functions.len(), limits::BLOCKS)?;
        let label = self.functions.read_new(&mut head)?;
        let result = if head.eat(':') { self.read_type(&mut head)? } else { self.shader.types.void() };
        let id = self.shader.add_function(&label.name, result);
        self.functions.bind(label, id);
        self.sources.push((Culprit::Function(id), head.number));
        if head.keyword("entry") {
            self.shader.entry = id;
        }
        read_origin(&mut head, &mut self.shader[id].origin)?;
        head.expect('{').and_then(|()| head.finish())?;
        self.function = Some(id);
        for mut line in lines {
            if line.eat('}') {
                self.function = None;
                return line.finish();
            }
            if !self.read_block_label(id, line)? && !self.read_storage(line)? {
                let block = self.shader[id].blocks.last().copied().unwrap_or_else(|| self.shader.add_block(id));
                self.defer(Some(block), line)?;
            }
        }
        head.fail("this brace is never closed")
    }

    /// Starts a block, if the line labels one.
    fn read_block_label(&mut self, function: FunctionId, start: Line<'a>) -> Result<bool> {
        let mut line = start;
        let Some(label) = line.try_word(Some).filter(|_| line.eat(':')) else { return Ok(false) };
        let block = self.shader.add_block(function);
        start.limit("the number of blocks", self.shader.blocks.len(), limits::BLOCKS)?;
        if self.blocks.insert((function, label), block).is_some() {
            return start.fail("this block is already declared");
        }
        read_origin(&mut line, &mut self.shader[block].origin)?;
        line.finish().map(|()| true)
    }
}
