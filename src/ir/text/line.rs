//! Reading the tokens of one line.

use crate::{limits, Error, ErrorKind, Result};
use std::fmt::Display;

/// What is left of a line, always starting at a token.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    text: &'a str,
    rest: &'a str,
}

/// The lines that hold more than space and a comment.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.strip_prefix('\u{feff}').unwrap_or(text).lines().zip(1..);
    lines.map(|(text, number)| Line::new(text, number)).filter(|line| !line.is_done())
}

impl<'a> Line<'a> {
    fn new(text: &'a str, number: usize) -> Self {
        Self { number, text, rest: text.trim_start() }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with("//")
    }

    pub(super) fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// The same error, saying that it is at the next token.
    pub(super) fn locate(&self, error: Error) -> Error {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        error.within(format_args!("line {}, column {column}", self.number))
    }

    pub(super) fn fail<T>(&self, message: impl Display) -> Result<T> {
        Err(self.locate(Error::new(ErrorKind::InvalidShader, message.to_string())))
    }

    pub(super) fn expected<T>(&self, what: impl Display) -> Result<T> {
        let found: String = self.rest.chars().take_while(|c| !c.is_whitespace()).take(32).collect();
        match self.is_done() {
            true => self.fail(format_args!("expected {what}, found the end of the line")),
            false => self.fail(format_args!("expected {what}, found {found:?}")),
        }
    }

    pub(super) fn limit(&self, what: &str, count: usize, limit: usize) -> Result<()> {
        limits::check(what, count, limit).map_err(|error| self.locate(error))
    }

    pub(super) fn finish(&self) -> Result<()> {
        match self.is_done() {
            true => Ok(()),
            false => self.expected("the end of the line"),
        }
    }

    pub(super) fn sees(&self, symbol: char) -> bool {
        self.rest.starts_with(symbol)
    }

    pub(super) fn eat(&mut self, symbol: char) -> bool {
        let is_there = self.sees(symbol);
        if is_there {
            self.advance(symbol.len_utf8());
        }
        is_there
    }

    pub(super) fn expect(&mut self, symbol: char) -> Result<()> {
        match self.eat(symbol) {
            true => Ok(()),
            false => self.expected(format_args!("`{symbol}`")),
        }
    }

    /// The next keyword, name or number, or nothing.
    pub(super) fn peek(&self) -> &'a str {
        let end = self.rest.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"_.+-".contains(&byte));
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    /// Takes the next word if `read` makes something of it.
    pub(super) fn try_word<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = Some(self.peek()).filter(|word| !word.is_empty())?;
        read(word).inspect(|_| _ = self.advance(word.len()))
    }

    pub(super) fn word<T>(&mut self, what: impl Display, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        self.try_word(read).map_or_else(|| self.expected(what), Ok)
    }

    pub(super) fn keyword(&mut self, keyword: &str) -> bool {
        self.try_word(|word| (word == keyword).then_some(())).is_some()
    }

    /// Takes `key=` if that comes next.
    pub(super) fn key(&mut self, key: &str) -> bool {
        let mut after = *self;
        let is_there = after.keyword(key) && after.eat('=');
        if is_there {
            *self = after;
        }
        is_there
    }

    pub(super) fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let what = format!("an unsigned number of at most {} bits", 8 * size_of::<T>());
        self.word(what, |word| unsigned(word)?.try_into().ok())
    }

    /// Items with commas between them, up to and including `close`.
    pub(super) fn list<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self, usize) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(',') {
                return self.expected(format_args!("`,` or `{close}`"));
            }
            items.push(item(self, items.len())?);
        }
        Ok(items)
    }
}

/// A decimal or hexadecimal number.
pub(crate) fn unsigned(word: &str) -> Option<u64> {
    match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word.parse().ok(),
    }
}
