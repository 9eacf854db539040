//! The liberties that a shader lets a driver take with floats.

use super::generated::fast_math::{AllowContract, AllowReassoc, AllowRecip, AllowTransform, Fast, NotInf, NotNaN, NSZ};
use crate::ir::ShaderFlags;

const IGNORES_SPECIAL_VALUES: u32 = NotNaN | NotInf | NSZ;
const REARRANGES: u32 = AllowRecip | AllowContract | AllowReassoc | AllowTransform;
const ALL: u32 = IGNORES_SPECIAL_VALUES | REARRANGES;

/// What is withheld from floats of one width.
#[derive(Clone, Copy, Default)]
struct Withheld {
    /// By the entry point, if it has an `FPFastMathDefault` for them.
    by_default: Option<u32>,
    by_older_modes: u32,
    by_some_instruction: u32,
}

/// The fast-math flags of one entry point.
#[derive(Clone, Copy, Default)]
pub(super) struct FastMath {
    /// For 16, 32 and 64 bits.
    widths: [Withheld; 3],
    has_defaults: bool,
    /// It states flags somewhere, so its module has the capability to.
    pub is_stated: bool,
}

fn place(bits: u32) -> usize {
    (bits as usize / 32).min(2)
}

fn withheld(mask: u32) -> u32 {
    if mask & Fast != 0 {
        0
    } else {
        ALL & !mask
    }
}

fn shader_flags(withheld: u32) -> ShaderFlags {
    let mut flags = ShaderFlags::EMPTY;
    flags.set(ShaderFlags::PRESERVE_INF_NAN, withheld & IGNORES_SPECIAL_VALUES != 0);
    flags.set(ShaderFlags::FLOAT_CONTROLS, withheld & REARRANGES != 0);
    flags
}

impl FastMath {
    pub(super) fn set_default(&mut self, bits: u32, mask: u32) {
        self.widths[place(bits)].by_default = Some(withheld(mask));
        (self.has_defaults, self.is_stated) = (true, true);
    }

    pub(super) fn preserve_special_values(&mut self, bits: u32) {
        self.widths[place(bits)].by_older_modes = IGNORES_SPECIAL_VALUES;
    }

    /// Notes an instruction's own flags, and returns what they mean for the whole shader.
    pub(super) fn note_instruction(&mut self, result_bits: Option<u32>, mask: u32) -> ShaderFlags {
        self.is_stated = true;
        if let Some(bits) = result_bits {
            self.widths[place(bits)].by_some_instruction |= withheld(mask);
        }
        shader_flags(withheld(mask) & IGNORES_SPECIAL_VALUES)
    }

    /// Once there is any default, a width that has none gets no liberties.
    fn withheld_by_default(&self, bits: u32) -> u32 {
        let width = self.widths[place(bits)];
        width.by_default.unwrap_or(if self.has_defaults { ALL } else { width.by_older_modes })
    }

    /// What the defaults mean for a shader that has floats of this width.
    pub(super) fn flags_for(&self, bits: u32) -> ShaderFlags {
        shader_flags(self.withheld_by_default(bits))
    }

    /// The flags to state on a new instruction, unless the defaults will do. It may carry the value of
    /// any old one, so it is as strict as the strictest.
    pub(super) fn for_new_instruction(&self, bits: u32, is_exact: bool) -> Option<u32> {
        let default = self.withheld_by_default(bits);
        let needed = default | self.widths[place(bits)].by_some_instruction | if is_exact { REARRANGES } else { 0 };
        (needed != default).then_some(ALL & !needed)
    }
}
