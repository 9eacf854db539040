//! Options as text. A [`Setting`] is both a flag of `stagelink link` and an option of `stagelink run`.
//!
//! This is public only for the command, and may change in any version.

use crate::error::{bail, Result};
use crate::ir::{unsigned, Stage};

/// One option of a `T`.
pub struct Setting<T> {
    /// Its name in `run`. The flag has hyphens for the underscores.
    pub name: &'static str,
    /// What giving the flag does.
    pub help: &'static str,
    pub kind: Kind<T>,
}

/// What an option takes, and where that goes. A text here shows the form of a value in `--help`.
pub enum Kind<T> {
    /// `true` or `false`. The flag gives the one that is not the default, so it may begin with `--no-`.
    Switch(fn(&mut T) -> &mut bool),
    Number(fn(&mut T) -> &mut u32),
    Value(&'static str, fn(&mut T, &str) -> Result<()>),
    /// The function adds one item.
    List(&'static str, fn(&mut T, &str) -> Result<()>),
}

impl<T> Setting<T> {
    /// Sets the option from `text`, which for a list is one item.
    pub fn apply(&self, options: &mut T, text: &str) -> Result<()> {
        match self.kind {
            Kind::Switch(field) => *field(options) = switch(text)?,
            Kind::Number(field) => *field(options) = number(text)?,
            Kind::Value(_, set) | Kind::List(_, set) => set(options, text)?,
        }
        Ok(())
    }
}

/// Gives a type its table of settings, from rows of help and `name: Kind;`.
macro_rules! settings {
    (impl $options:ty { $(#[doc = $help:literal] $name:ident: $kind:expr;)* }) => {
        impl $options {
            /// In the order in which they apply, so a preset comes before what changes it.
            #[doc(hidden)]
            pub const SETTINGS: &[Setting<Self>] =
                &[$(Setting { name: stringify!($name), help: $help.trim_ascii(), kind: $kind }),*];

            pub(crate) const SETTING_NAMES: &str = concat!($(stringify!($name), " "),*).trim_ascii();
        }
    };
}
pub(super) use settings;

pub const STAGE_HELP: &str =
    "A STAGE is vert, tesc, tese, geom, task, mesh or frag, or its long name, such as tess_eval.";

/// The name that GLSL's file extensions give a stage.
pub fn short_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::TessControl => "tesc",
        Stage::TessEval => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
        Stage::Task | Stage::Mesh => stage.name(),
    }
}

pub fn stage(name: &str) -> Result<Stage> {
    match Stage::ALL.iter().find(|&&stage| [stage.name(), short_name(stage)].contains(&name)) {
        Some(&stage) => Ok(stage),
        None => bail!(InvalidArgument, "'{name}' is no stage. {STAGE_HELP}"),
    }
}

/// The parts of `STAGE:ID=VALUE`. Each caller reads the value in its own way.
pub fn constant(text: &str) -> Result<(Stage, u32, &str)> {
    match text.split_once('=').map(|(constant, value)| (parts(constant), value)) {
        Some((constant, value)) if constant.len() == 2 => Ok((stage(constant[0])?, number(constant[1])?, value)),
        _ => bail!(InvalidArgument, "expected STAGE:ID=VALUE, such as frag:0=1"),
    }
}

/// A slash does as well as a colon.
pub(super) fn parts(text: &str) -> Vec<&str> {
    text.split([':', '/']).collect()
}

/// A decimal or hexadecimal number.
pub(crate) fn number<T: TryFrom<u64>>(text: &str) -> Result<T> {
    match unsigned(text).and_then(|number| number.try_into().ok()) {
        Some(number) => Ok(number),
        None => bail!(InvalidArgument, "'{text}' is not a number from 0 to {}", u64::MAX >> (64 - 8 * size_of::<T>())),
    }
}

pub(crate) fn switch(text: &str) -> Result<bool> {
    one_of(&[(true, "true"), (false, "false")], text)
}

/// The value that has the name `text`.
pub(crate) fn one_of<T: Clone>(named: &[(T, &str)], text: &str) -> Result<T> {
    match named.iter().find(|(_, name)| *name == text) {
        Some((value, _)) => Ok(value.clone()),
        None => bail!(InvalidArgument, "expected one of {}", names(named)),
    }
}

pub fn names<T>(named: &[(T, &str)]) -> String {
    named.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
}
