//! The options in a request for a pass.

use super::Pass;
use crate::error::{bail, Result};
use crate::link::settings::{number, one_of, switch, Kind};
use crate::link::LinkOptions;

/// `option=value` pairs. An option without a value is `true`, and a list has `+` between its items.
pub(super) struct Options<'a> {
    pass: &'static str,
    pairs: Vec<(&'a str, &'a str)>,
}

/// Splits at each colon but those within a value, such as `frag:0:1` or `frag:push:0:4`.
fn split(text: &str) -> Vec<&str> {
    let mut options = Vec::new();
    let mut start = 0;
    for (colon, _) in text.match_indices(':') {
        let rest = &text[colon + 1..];
        if !rest.starts_with(|first: char| first.is_ascii_digit()) && !rest.starts_with("push:") {
            options.push(&text[start..colon]);
            start = colon + 1;
        }
    }
    options.extend((start < text.len()).then(|| &text[start..]));
    options
}

impl<'a> Options<'a> {
    pub(super) fn new(pass: &Pass, text: &'a str) -> Result<Self> {
        let pairs: Vec<_> =
            split(text).into_iter().map(|pair| pair.split_once('=').unwrap_or((pair, "true"))).collect();
        match pairs.iter().find(|(key, _)| !pass.options.split_whitespace().any(|known| known == *key)) {
            Some((key, _)) if pass.options.is_empty() => bail!(InvalidArgument, "{} has no option {key:?}", pass.name),
            Some((key, _)) => bail!(InvalidArgument, "{} has no option {key:?}, only: {}", pass.name, pass.options),
            None => Ok(Self { pass: pass.name, pairs }),
        }
    }

    /// The option's value as `read` makes it, if the option is there.
    pub(super) fn get<T>(&self, key: &str, read: impl FnOnce(&'a str) -> Result<T>) -> Result<Option<T>> {
        let Some(&(_, text)) = self.pairs.iter().rfind(|(name, _)| *name == key) else { return Ok(None) };
        let place = || format!("{}: {text:?} is not a valid value for {key}", self.pass);
        read(text).map(Some).map_err(|error| error.within(place()))
    }

    /// The variant of an enum that the option names.
    pub(super) fn variant<T: Copy>(&self, key: &str, all: &[T], name: fn(T) -> &'static str) -> Result<Option<T>> {
        let named: Vec<_> = all.iter().map(|&variant| (variant, name(variant))).collect();
        self.get(key, |text| one_of(&named, text))
    }

    pub(super) fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.get(key, switch)? == Some(true))
    }

    pub(super) fn number<T: TryFrom<u64>>(&self, key: &str, default: T) -> Result<T> {
        Ok(self.get(key, number)?.unwrap_or(default))
    }

    /// The items of a list; none if the option is not there.
    pub(super) fn list<T>(&self, key: &str, read: impl FnMut(&'a str) -> Result<T>) -> Result<Vec<T>> {
        Ok(self.get(key, |text| text.split_terminator('+').map(read).collect())?.unwrap_or_default())
    }

    /// `base`, changed by those options that the linker or its target has.
    pub(super) fn for_linker(&self, mut base: LinkOptions) -> Result<LinkOptions> {
        for setting in LinkOptions::SETTINGS {
            let apply = |text| setting.apply(&mut base, text);
            match setting.kind {
                Kind::List(..) => drop(self.list(setting.name, apply)?),
                _ => drop(self.get(setting.name, apply)?),
            }
        }
        Ok(base)
    }
}
