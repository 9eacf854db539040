//! Reading instructions and their operands.

use super::attributes::{read_flag, read_origin};
use super::constants::bare;
use super::line::Line;
use super::parse::Parser;
use crate::ir::verify::Culprit;
use crate::ir::{BlockId, FunctionId, Handle, InstFlags, Op, OpKind, Scalar, TypeId, Value};
use crate::{limits, Result};

/// An operand that names a value not yet read.
struct ForwardUse<'a> {
    user: Value,
    index: usize,
    line: Line<'a>,
}

impl<'a> Parser<'a> {
    pub(super) fn read_code(&mut self) -> Result<()> {
        let mut code = std::mem::take(&mut self.code);
        code.sort_by_key(|(block, _)| block.is_some());
        let mut forward_uses = Vec::new();
        for (block, line) in code {
            self.function = block.map(|block| self.shader[block].function);
            self.read_inst(block, line, &mut forward_uses)?;
        }
        for ForwardUse { user, index, mut line } in forward_uses {
            self.function = self.shader[user].block.map(|block| self.shader[block].function);
            self.shader.args_mut(user)[index] = self.read_defined_operand(&mut line)?;
        }
        self.function = None;
        for (variable, mut line) in std::mem::take(&mut self.initializers) {
            self.shader[variable].initializer = Some(self.read_defined_operand(&mut line)?);
            line.finish()?;
        }
        Ok(())
    }

    fn read_inst(&mut self, block: Option<BlockId>, start: Line<'a>, forward: &mut Vec<ForwardUse<'a>>) -> Result<()> {
        let mut line = start;
        let (name, stated) = self.read_result(&mut line)?;
        let op = line.word("an operation", |word| Op::from_name(word).filter(|&op| op != Op::Removed))?;
        let (args, undefined) = self.read_operands(&mut line)?;
        let literals = match line.eat('[') {
            true => line.list(']', |line, index| self.read_literal(line, op, stated, index))?,
            false => Vec::new(),
        };
        let ty = match (name, stated) {
            (None, _) => Some(self.shader.types.void()),
            (_, None) if undefined.is_empty() => self.evident_type(op, &args, &literals),
            _ => stated,
        };
        let Some(ty) = ty else { return start.fail("the type of this result must be stated") };
        let value = self.create(&start, op, ty, &args, &literals)?;
        forward.extend(undefined.into_iter().map(|(index, line)| ForwardUse { user: value, index, line }));
        if let Some(block) = block {
            self.shader.place(value, block, None);
        }
        if let Some(name) = name {
            if self.value_named(name).is_some() {
                return start.fail("this value is already defined");
            }
            self.values.insert((self.function, name), value);
        }
        let inst = &mut self.shader[value];
        while read_flag(&mut line, InstFlags::NAMED).map(|flag| inst.flags |= flag).is_some()
            || read_origin(&mut line, &mut inst.origin)?
        {}
        line.finish()
    }

    /// Reads `%name: type =` as far as it is there.
    fn read_result(&mut self, line: &mut Line<'a>) -> Result<(Option<&'a str>, Option<TypeId>)> {
        if !line.eat('%') {
            return Ok((None, None));
        }
        let name = line.word("a name", Some)?;
        let ty = if line.eat(':') { Some(self.read_type(line)?) } else { None };
        line.expect('=').map(|()| (Some(name), ty))
    }

    /// The operands, and the index and place of each one that is only a stand-in so far.
    #[expect(clippy::type_complexity)]
    fn read_operands(&mut self, line: &mut Line<'a>) -> Result<(Vec<Value>, Vec<(usize, Line<'a>)>)> {
        let (mut args, mut undefined) = (Vec::new(), Vec::new());
        let is_attribute = line.peek() == "origin" || read_flag(&mut line.clone(), InstFlags::NAMED).is_some();
        let mut has_more = !(line.is_done() || line.sees('[') || is_attribute);
        while has_more {
            let start = *line;
            let operand = self.read_operand(line)?;
            undefined.extend(operand.is_none().then_some((args.len(), start)));
            args.push(operand.unwrap_or(Value::from_index(0)));
            has_more = line.eat(',');
        }
        Ok((args, undefined))
    }

    fn value_named(&self, name: &'a str) -> Option<Value> {
        self.values.get(&(self.function, name)).or_else(|| self.values.get(&(None, name))).copied()
    }

    fn read_defined_operand(&mut self, line: &mut Line<'a>) -> Result<Value> {
        let start = *line;
        self.read_operand(line)?.map_or_else(|| start.expected("a defined value"), Ok)
    }

    /// Gives nothing for a name that is not defined yet.
    fn read_operand(&mut self, line: &mut Line<'a>) -> Result<Option<Value>> {
        if line.eat('%') {
            return line.word("a name", Some).map(|name| self.value_named(name));
        }
        let key = self.read_inline(line)?;
        if let Some(&value) = self.inline_values.get(&key) {
            return Ok(Some(value));
        }
        let value = self.create(line, key.0, key.1, &[], &key.2)?;
        self.inline_values.insert(key, value);
        Ok(Some(value))
    }

    fn read_inline(&mut self, line: &mut Line<'a>) -> Result<(Op, TypeId, Vec<u64>)> {
        if line.sees('@') {
            let id = self.variables.read(line)?;
            let pointee = self.shader[id].ty;
            Ok((Op::Var, self.shader.types.pointer(pointee), vec![id.index() as u64]))
        } else if let Some((scalar, bits)) = line.try_word(bare) {
            Ok((Op::Const, self.shader.types.scalar(scalar), vec![bits]))
        } else if line.keyword("undef") {
            Ok((Op::Undef, self.read_type(line)?, Vec::new()))
        } else if line.keyword("zero") {
            Ok((Op::Const, self.read_type(line)?, Vec::new()))
        } else {
            let ty = line.word("an operand", |word| self.numeric_type(word))?;
            line.expect('(')?;
            Ok((Op::Const, ty, line.list(')', |line, index| self.read_literal(line, Op::Const, Some(ty), index))?))
        }
    }

    fn create(&mut self, line: &Line, op: Op, ty: TypeId, args: &[Value], literals: &[u64]) -> Result<Value> {
        line.limit("the number of instructions", self.shader.value_bound() + 1, limits::INSTRUCTIONS)?;
        let value = self.shader.create(op, ty, args, literals);
        self.sources.push((Culprit::Value(value), line.number));
        Ok(value)
    }

    /// The result's type, where the operands leave only one natural choice.
    fn evident_type(&mut self, op: Op, args: &[Value], literals: &[u64]) -> Option<TypeId> {
        let shader = &self.shader;
        let types = &shader.types;
        let operand = |index: usize| args.get(index).map(|&arg| shader[arg].ty);
        let widest = args.iter().rev().map(|&arg| shader[arg].ty).max_by_key(|&ty| types.scalar_count(ty));
        let (scalar, count) = match op {
            Op::Copy | Op::Phi => return operand(0),
            Op::Insert | Op::Select => return operand(1),
            Op::Extract => return literals.iter().try_fold(operand(0)?, |ty, &index| types.child(ty, index as u32)),
            Op::Call => return Some(shader[FunctionId::from_index(*literals.first()? as usize)].result),
            Op::Access => {
                let part = |ty, &index| types.child(ty, shader.constant_bits(index).unwrap_or(0) as u32);
                let part = types.pointee(operand(0)?).and_then(|whole| args[1..].iter().try_fold(whole, part))?;
                return Some(self.shader.types.pointer(part));
            }
            _ if op == Op::Load || op.is_interpolate_at() => return types.pointee(operand(0)?),
            Op::Dot => (types.scalar_of(widest?)?, 1),
            Op::Shuffle if (1..=16).contains(&literals.len()) => (types.scalar_of(widest?)?, literals.len() as u32),
            _ if op.kind() == OpKind::Comparison => (Scalar::BOOL, types.as_vector(widest?)?.1),
            _ if matches!(op.kind(), OpKind::Float | OpKind::Integer) => return widest,
            _ => return None,
        };
        Some(self.shader.types.vector(scalar, count))
    }
}
