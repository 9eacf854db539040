//! Names, which may be empty, repeated or full of odd characters, and the labels that stand for them.

use super::line::Line;
use crate::Result;
use std::collections::HashMap;

/// A name as it is, or quoted if it is not a plain word.
pub(super) fn name_text(name: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    if name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && name.chars().all(is_plain) {
        return name.into();
    }
    let mut text = String::from('"');
    for c in name.chars() {
        match c {
            '"' | '\\' => text.extend(['\\', c]),
            _ if c == '\'' || c.escape_debug().len() == 1 => text.push(c),
            _ => text.extend(c.escape_unicode()),
        }
    }
    text + "\""
}

/// Gives each item of one kind a label of its own: `name`, `name#1`, or a number if it has no name.
#[derive(Default)]
pub(super) struct Labeller<'a> {
    uses: HashMap<&'a str, u32>,
}

impl<'a> Labeller<'a> {
    pub(super) fn label(&mut self, sigil: char, name: &'a str) -> String {
        match (name, *self.uses.entry(name).and_modify(|uses| *uses += 1).or_default()) {
            ("", number) => format!("{sigil}{number}"),
            (_, 0) => format!("{sigil}{}", name_text(name)),
            (_, number) => format!("{sigil}{}#{number}", name_text(name)),
        }
    }
}

/// The items of one kind that a text has declared.
pub(super) struct Declared<T> {
    kind: &'static str,
    sigil: char,
    items: HashMap<(String, u32), T>,
}

/// A label that was read and is not yet bound to its item.
pub(super) struct NewLabel {
    pub(super) name: String,
    number: u32,
}

impl<T: Copy> Declared<T> {
    pub(super) fn new(kind: &'static str, sigil: char) -> Self {
        Self { kind, sigil, items: HashMap::new() }
    }

    pub(super) fn read_new(&self, line: &mut Line) -> Result<NewLabel> {
        let start = *line;
        let label = self.read_label(line)?;
        if self.items.contains_key(&label) {
            return start.fail(format_args!("this {} is already declared", self.kind));
        }
        Ok(NewLabel { name: label.0, number: label.1 })
    }

    pub(super) fn bind(&mut self, label: NewLabel, item: T) {
        self.items.insert((label.name, label.number), item);
    }

    pub(super) fn read(&self, line: &mut Line) -> Result<T> {
        let start = *line;
        match self.items.get(&self.read_label(line)?) {
            Some(&item) => Ok(item),
            None => start.expected(format_args!("a declared {}", self.kind)),
        }
    }

    fn read_label(&self, line: &mut Line) -> Result<(String, u32)> {
        line.expect(self.sigil)?;
        if let Some(number) = line.try_word(|word| word.parse().ok()) {
            return Ok((String::new(), number));
        }
        Ok((read_name(line)?, if line.eat('#') { line.number()? } else { 0 }))
    }
}

pub(super) fn read_name(line: &mut Line) -> Result<String> {
    let Some(mut rest) = line.rest().strip_prefix('"') else { return line.word("a name", |word| Some(word.into())) };
    let mut name = String::new();
    while let Some(end) = rest.find(['"', '\\']) {
        name.push_str(&rest[..end]);
        if let Some(after) = rest[end..].strip_prefix('"') {
            line.advance(line.rest().len() - after.len());
            return Ok(name);
        }
        let Some((c, after)) = unescape(&rest[end + 1..]) else {
            return line.fail("this name has an escape other than \\\", \\\\ and \\u{hex}");
        };
        name.push(c);
        rest = after;
    }
    line.fail("this name lacks its closing quote")
}

/// The character that follows a backslash, and the text after it.
fn unescape(text: &str) -> Option<(char, &str)> {
    if let Some(rest) = text.strip_prefix(['"', '\\']) {
        return Some((text.chars().next()?, rest));
    }
    let (digits, rest) = text.strip_prefix("u{")?.split_once('}')?;
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
}
