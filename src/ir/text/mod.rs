//! The text form, which `docs/ir.md` describes. A file that knows a piece of syntax both writes and reads it.
//!
//! In `out @uv: f32 location=0`, `types` knows `f32`, and `attributes` knows `location=0`.

mod attributes;
mod constants;
mod labels;
mod line;
mod literals;
mod parse;
mod parse_code;
mod print;
mod types;

pub(crate) use line::unsigned;

use super::Shader;
use crate::error::bail;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// The number on the first line.
const VERSION: u32 = 1;

/// Writes the text form. `{:#}` adds the origin tags.
impl fmt::Display for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        print::Printer::new(self, f.alternate()).write(f)
    }
}

/// Reads and verifies the text form of one shader.
impl FromStr for Shader {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match <[Self; 1]>::try_from(Self::parse_all(text)?) {
            Ok([shader]) => Ok(shader),
            Err(shaders) => bail!(InvalidShader, "the text holds {} shaders where one is expected", shaders.len()),
        }
    }
}

impl Shader {
    /// Reads and verifies the text form of one or more shaders.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        parse::parse_all(text)
    }
}
