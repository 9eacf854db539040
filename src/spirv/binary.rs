//! Words, instructions and strings as a module stores them.

use super::generated::op;
use super::grammar::Shape;
use crate::error::{bail, Result};
use crate::ir::number::truncate;
use crate::limits;

const MAGIC: u32 = 0x0723_0203;
pub(super) const HEADER_WORDS: usize = 5;
/// The header word that holds one more than the highest id.
pub(super) const BOUND_WORD: usize = 3;
/// The most words in one instruction.
pub(super) const MAX_INSTRUCTION_WORDS: usize = 0xffff;

/// A module's words in the machine's byte order, and whether the module is in the other.
pub(super) fn decode(bytes: &[u8]) -> Result<(Vec<u32>, bool)> {
    limits::check("the module's size in bytes", bytes.len(), limits::MODULE_BYTES)?;
    let swapped = bytes.starts_with(&MAGIC.swap_bytes().to_ne_bytes());
    if bytes.is_empty() {
        bail!(InvalidShader, "not SPIR-V: it is empty");
    }
    if !swapped && !bytes.starts_with(&MAGIC.to_ne_bytes()) {
        if bytes.iter().take(256).all(|&byte| byte >= b' ' || byte.is_ascii_whitespace()) {
            bail!(InvalidShader, "not SPIR-V: it looks like text; compile GLSL, HLSL or assembly to a binary first");
        }
        bail!(InvalidShader, "not SPIR-V: it does not start with the magic number");
    }
    if bytes.len() % 4 != 0 || bytes.len() < 4 * HEADER_WORDS {
        bail!(InvalidShader, "truncated SPIR-V: {} bytes are not a header and whole words", bytes.len());
    }
    let word = |bytes: &[u8]| u32::from_ne_bytes(bytes.try_into().unwrap_or_default());
    in_native_order(bytes.chunks_exact(4).map(word).collect())
}

/// As [`decode`], which also says what is wrong with words that have no header.
pub(super) fn decode_words(words: &[u32]) -> Result<(Vec<u32>, bool)> {
    limits::check("the module's size in bytes", size_of_val(words), limits::MODULE_BYTES)?;
    if words.len() < HEADER_WORDS || ![MAGIC, MAGIC.swap_bytes()].contains(&words[0]) {
        return decode(&to_bytes(words));
    }
    in_native_order(words.to_vec())
}

pub(super) fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

fn in_native_order(mut words: Vec<u32>) -> Result<(Vec<u32>, bool)> {
    let swapped = words[0] != MAGIC;
    if swapped {
        swap_bytes(&mut words);
    }
    let [_, major, minor, _] = words[1].to_be_bytes();
    if major != 1 || minor > 6 {
        bail!(Unsupported, "SPIR-V {major}.{minor} is not supported, only 1.0 to 1.6");
    }
    Ok((words, swapped))
}

pub(super) fn swap_bytes(words: &mut [u32]) {
    words.iter_mut().for_each(|word| *word = word.swap_bytes());
}

/// One instruction of a module. Word 0 holds its opcode.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a> {
    /// Its offset in the module, in words.
    pub at: usize,
    pub words: &'a [u32],
}

impl<'a> Raw<'a> {
    /// Stands for the definition of an id that has none.
    pub(super) const MISSING: Self = Self { at: 0, words: &[op::Nop] };

    #[inline]
    pub(super) fn opcode(self) -> u32 {
        self.word(0) & 0xffff
    }

    /// A word, or 0, which is no id, if the instruction is shorter.
    #[inline]
    pub(super) fn word(self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn tail(self, first: usize) -> &'a [u32] {
        self.words.get(first..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn end(self) -> usize {
        self.at + self.words.len()
    }

    #[inline]
    pub(super) fn shape(self) -> Option<Shape> {
        Shape::of(self.opcode())
    }

    /// A literal number of one or two words.
    pub(super) fn number(self, first: usize, bits: u32) -> u64 {
        let both = u64::from(self.word(first)) | u64::from(self.word(first + 1)) << 32;
        truncate(both, bits)
    }

    /// The bytes of the string that starts at a word.
    pub(super) fn bytes(self, first: usize) -> impl Iterator<Item = u8> + 'a {
        self.tail(first).iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
    }

    pub(super) fn string(self, first: usize) -> String {
        let mut bytes = Vec::with_capacity(4 * self.tail(first).len());
        bytes.extend(self.bytes(first));
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    /// The index of the word after the string that starts at `first`.
    pub(super) fn after_string(self, first: usize) -> usize {
        self.words.len().min(first + self.bytes(first).count() / 4 + 1)
    }
}

/// Appends an instruction whose operands are `head` and then `tail`.
#[inline]
pub(super) fn push(out: &mut Vec<u32>, opcode: u32, head: &[u32], tail: &[u32]) {
    out.reserve(1 + head.len() + tail.len());
    out.push(((1 + head.len() + tail.len()) as u32) << 16 | opcode);
    out.extend(head.iter().chain(tail));
}

/// Appends an instruction that ends in a string, which is cut short if it cannot fit.
pub(super) fn push_string(out: &mut Vec<u32>, opcode: u32, head: &[u32], text: &str) {
    let room = text.len().min(4 * (MAX_INSTRUCTION_WORDS - head.len() - 2));
    let bytes = &text.as_bytes()[..(0..=room).rev().find(|&end| text.is_char_boundary(end)).unwrap_or(0)];
    let start = out.len();
    push(out, opcode, head, &[]);
    out.extend(bytes.chunks(4).map(|chunk| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))));
    out.extend((bytes.len() % 4 == 0).then_some(0));
    out[start] = ((out.len() - start) as u32) << 16 | opcode;
}
