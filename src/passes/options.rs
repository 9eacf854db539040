//! The options in a request for a pass.

use super::Pass;
use crate::error::{bail, Result};

/// `option=value` pairs. An option without a value is `true`, and a list has `+` between its items.
pub(super) struct Options<'a> {
    pass: &'static str,
    pairs: Vec<(&'a str, &'a str)>,
}

impl<'a> Options<'a> {
    pub(super) fn new(pass: &Pass, text: &'a str) -> Result<Self> {
        let pairs: Vec<_> =
            text.split_terminator(':').map(|pair| pair.split_once('=').unwrap_or((pair, "true"))).collect();
        match pairs.iter().find(|(key, _)| !pass.options.split_whitespace().any(|known| known == *key)) {
            Some((key, _)) if pass.options.is_empty() => bail!(InvalidArgument, "{} has no option {key:?}", pass.name),
            Some((key, _)) => bail!(InvalidArgument, "{} has no option {key:?}, only: {}", pass.name, pass.options),
            None => Ok(Self { pass: pass.name, pairs }),
        }
    }

    /// The option's value as `read` makes it, if the option is there.
    pub(super) fn get<T>(&self, key: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<Option<T>> {
        let Some(&(_, text)) = self.pairs.iter().rfind(|(name, _)| *name == key) else { return Ok(None) };
        match read(text) {
            None => bail!(InvalidArgument, "{}: {text:?} is not a valid value for {key}", self.pass),
            value => Ok(value),
        }
    }

    pub(super) fn require<T>(&self, key: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        match self.get(key, read)? {
            Some(value) => Ok(value),
            None => bail!(InvalidArgument, "{} needs the option {key}", self.pass),
        }
    }

    pub(super) fn flag(&self, key: &str, default: bool) -> Result<bool> {
        Ok(self.get(key, |text| text.parse().ok())?.unwrap_or(default))
    }

    pub(super) fn number<T: TryFrom<u64>>(&self, key: &str, default: T) -> Result<T> {
        Ok(self.get(key, number)?.unwrap_or(default))
    }

    /// The items of a list; none if the option is not there.
    pub(super) fn list<T>(&self, key: &str, read: impl FnMut(&'a str) -> Option<T>) -> Result<Vec<T>> {
        Ok(self.get(key, |text| text.split_terminator('+').map(read).collect())?.unwrap_or_default())
    }
}

/// A decimal or hexadecimal number.
pub(super) fn number<T: TryFrom<u64>>(text: &str) -> Option<T> {
    crate::ir::unsigned(text)?.try_into().ok()
}
