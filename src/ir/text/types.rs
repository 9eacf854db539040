//! Types. Structs are declared and labelled; all others are spelled out where they are used.

use super::attributes::{self, pair, read_origin, read_pair};
use super::labels::{name_text, read_name, Labeller};
use super::line::Line;
use super::parse::Parser;
use super::print::Printer;
use crate::ir::{Length, Member, Origin, ResourceKind, Scalar, ScalarKind, Struct, Table, Type, TypeId};
use crate::{limits, Result};
use std::collections::HashMap;

impl Printer<'_> {
    pub(super) fn type_text(&self, ty: TypeId) -> String {
        match self.shader.types[ty] {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.to_string(),
            Type::Vector { element: part, count } | Type::Matrix { column: part, count } => {
                format!("{}x{count}", self.type_text(part))
            }
            Type::Array { element, length, stride, origin } => {
                let length = match length {
                    Length::Fixed(count) => format!("; {count}"),
                    Length::Specialized(count) => format!("; spec {count}"),
                    Length::Runtime => String::new(),
                };
                format!("[{}{length}{}{}]", self.type_text(element), pair("stride", stride), self.origin_text(origin))
            }
            Type::Struct(_) => self.structs[ty].clone(),
            Type::Pointer(pointee) => format!("*{}", self.type_text(pointee)),
            Type::Resource { kind, tag } => format!("{kind}({tag})"),
            Type::Foreign { tag, bits: 0 } => format!("foreign({tag})"),
            Type::Foreign { tag, bits } => format!("foreign({tag}, {bits})"),
        }
    }

    /// Labels the structs within the `used` types, and returns their declarations.
    pub(super) fn declare_structs(&mut self, mut used: Table<TypeId, bool>) -> String {
        let types = &self.shader.types;
        for id in used.handles().rev() {
            match types[id] {
                _ if !used[id] => {}
                Type::Array { element: part, .. } | Type::Pointer(part) => used[part] = true,
                Type::Struct(ref fields) => fields.members.iter().for_each(|member| used[member.ty] = true),
                _ => {}
            }
        }
        let (mut text, mut labeller) = (String::new(), Labeller::default());
        // Structs that differ only in tags that are not shown would read back as one.
        let mut declared = HashMap::new();
        for (id, fields) in used.handles().filter(|&id| used[id]).filter_map(|id| Some((id, types.as_struct(id)?))) {
            let members: String = fields.members.iter().map(|member| self.member_text(member)).collect();
            let keyword = if fields.is_block { "block" } else { "struct" };
            let body = format!("{} {{\n{members}}}\n", self.origin_text(fields.origin));
            let label = declared.entry((keyword, &fields.name, body)).or_insert_with_key(|(_, _, body)| {
                let label = labeller.label('$', &fields.name);
                text.extend([keyword, " ", &label, body]);
                label
            });
            self.structs[id] = label.clone();
        }
        text
    }

    fn member_text(&self, member: &Member) -> String {
        format!("  {}: {}{}\n", name_text(&member.name), self.type_text(member.ty), attributes::member_text(member))
    }
}

impl<'a> Parser<'a> {
    pub(super) fn read_type(&mut self, line: &mut Line) -> Result<TypeId> {
        self.read_nested_type(line, 0)
    }

    fn read_nested_type(&mut self, line: &mut Line, depth: usize) -> Result<TypeId> {
        line.limit("the type nesting", depth, limits::TYPE_DEPTH)?;
        line.limit("the number of types", self.shader.types.count(), limits::TYPES)?;
        let ty = if line.sees('$') {
            return self.structs.read(line);
        } else if line.eat('*') {
            Type::Pointer(self.read_nested_type(line, depth + 1)?)
        } else if line.eat('[') {
            read_array(self.read_nested_type(line, depth + 1)?, line)?
        } else if line.keyword("void") {
            Type::Void
        } else if let Some(kind) = line.try_word(ResourceKind::from_name) {
            let tag = line.expect('(').and_then(|()| line.number())?;
            line.expect(')')?;
            Type::Resource { kind, tag }
        } else if line.keyword("foreign") {
            let tag = line.expect('(').and_then(|()| line.number())?;
            let bits = if line.eat(',') { line.number()? } else { 0 };
            line.expect(')')?;
            Type::Foreign { tag, bits }
        } else {
            return line.word("a type", |word| self.numeric_type(word));
        };
        Ok(self.shader.types.intern(ty))
    }

    /// A scalar, vector or matrix.
    pub(super) fn numeric_type(&mut self, word: &str) -> Option<TypeId> {
        let mut parts = word.split('x');
        let scalar = match parts.next()? {
            "bool" => Scalar::BOOL,
            name => {
                let (kind, bits) = name.split_at_checked(1)?;
                let bits = bits.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?;
                Scalar { kind: ScalarKind::from_name(kind)?, bits }
            }
        };
        let types = &mut self.shader.types;
        let mut ty = types.scalar(scalar);
        if let Some(count) = parts.next() {
            ty = types.intern(Type::Vector { element: ty, count: count.parse().ok().filter(|&count| count > 1)? });
        }
        if let Some(count) = parts.next() {
            ty = types.intern(Type::Matrix { column: ty, count: count.parse().ok()? });
        }
        parts.next().is_none().then_some(ty)
    }

    /// Reads from after the keyword to the closing brace.
    pub(super) fn read_struct(
        &mut self,
        is_block: bool,
        mut head: Line,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<()> {
        let label = self.structs.read_new(&mut head)?;
        let mut fields = Struct { name: label.name.clone(), is_block, ..Struct::default() };
        read_origin(&mut head, &mut fields.origin)?;
        head.expect('{').and_then(|()| head.finish())?;
        for mut line in lines {
            if line.eat('}') {
                self.structs.bind(label, self.shader.types.intern(Type::Struct(Box::new(fields))));
                return line.finish();
            }
            self.members += 1;
            line.limit("the number of struct members", self.members, limits::TYPES)?;
            let name = read_name(&mut line)?;
            let mut member = Member::new(name, line.expect(':').and_then(|()| self.read_type(&mut line))?);
            attributes::read_member(&mut line, &mut member).and_then(|()| line.finish())?;
            fields.members.push(member);
        }
        head.fail("this brace is never closed")
    }
}

/// Reads from after the element type to the closing bracket.
fn read_array(element: TypeId, line: &mut Line) -> Result<Type> {
    let length = match line.eat(';') {
        false => Length::Runtime,
        true if line.keyword("spec") => Length::Specialized(line.number()?),
        true => Length::Fixed(line.number()?),
    };
    let (mut stride, mut origin) = (0, Origin::NEW);
    while read_pair(line, "stride", &mut stride)? || read_origin(line, &mut origin)? {}
    line.expect(']')?;
    Ok(Type::Array { element, length, stride, origin })
}
