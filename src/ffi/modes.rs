//! Which variables a pass works on.
//!
//! The values of `enum slk_mode` and the SLK_MODES bits overlap, so one in place of the other means another side.
//! The names here are apart from both, and every pass takes them.

use super::pointers::{known, known_flags};
use crate::error::{bail, Result};
use crate::ir::Mode;
use crate::lower::Modes;

/// For a pass's `mode` or `modes`: inputs.
pub const SLK_INPUTS: u32 = 1 << 8;
/// For a pass's `mode` or `modes`: outputs.
pub const SLK_OUTPUTS: u32 = 1 << 9;
/// For the `modes` of slk_lower_io: default-block uniforms.
pub const SLK_UNIFORMS: u32 = 1 << 10;

/// Only for `modes`. Prefer SLK_INPUTS: as a `mode`, this is SLK_MODE_OUT.
pub const SLK_MODES_IN: u32 = 1 << 0;
/// Only for `modes`. Prefer SLK_OUTPUTS.
pub const SLK_MODES_OUT: u32 = 1 << 1;
/// Only for `modes`. Prefer SLK_UNIFORMS.
pub const SLK_MODES_UNIFORM: u32 = 1 << 2;

pub(super) fn import_mode(mode: u32) -> Result<Mode> {
    match mode {
        SLK_INPUTS => Ok(Mode::Input),
        SLK_OUTPUTS => Ok(Mode::Output),
        SLK_UNIFORMS => Ok(Mode::Uniform),
        SLK_MODES_OUT => {
            bail!(Precondition, "mode is SLK_MODES_OUT or SLK_MODE_SYSTEM: give SLK_INPUTS or SLK_OUTPUTS")
        }
        _ => known(Mode::from_number, mode, "mode"),
    }
}

/// A mixture of both kinds of name is refused, since an SLK_MODE may have slipped in.
pub(super) fn import_modes(modes: u32) -> Result<Modes> {
    let from_bits = |bits| Modes::from_bits(if bits % SLK_INPUTS == 0 { bits / SLK_INPUTS } else { bits });
    known_flags(from_bits, modes, "modes")
}
