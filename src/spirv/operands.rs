//! Which words of an instruction are ids.

use super::binary::Raw;
use super::generated::{memory_access, op};
use super::grammar::Rest;
use super::module::Module;

/// The kinds of extended instruction set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Set {
    Glsl,
    DebugInfo,
    /// Any other whose operands are all ids, and which a driver may ignore.
    NonSemantic,
    Unknown,
}

/// The index of each memory access mask from word `first` on, and that of the word after its operands.
pub(super) fn memory_accesses(raw: Raw<'_>, mut first: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
    const WITHOUT_OPERAND: u32 =
        memory_access::Volatile | memory_access::Nontemporal | memory_access::NonPrivatePointer;
    std::iter::from_fn(move || {
        let end = first + 1 + (raw.words.get(first)? & !WITHOUT_OPERAND).count_ones() as usize;
        Some((std::mem::replace(&mut first, end), end))
    })
}

impl Module {
    /// The set that an extended instruction is from.
    #[inline]
    pub(super) fn set_of(&self, raw: Raw) -> Set {
        if raw.word(3) == self.glsl {
            return Set::Glsl;
        }
        self.set_by_name(self.definition(raw.word(3)))
    }

    #[inline(never)]
    fn set_by_name(&self, import: Raw) -> Set {
        let starts_with = |prefix: &str| import.bytes(2).take(prefix.len()).eq(prefix.bytes());
        if ["NonSemantic.Shader.DebugInfo.", "OpenCL.DebugInfo.100", "DebugInfo"].into_iter().any(starts_with) {
            Set::DebugInfo
        } else if starts_with("NonSemantic.") {
            Set::NonSemantic
        } else if starts_with("GLSL.std.450") {
            Set::Glsl
        } else {
            Set::Unknown
        }
    }

    /// Whether an instruction only describes the source code.
    #[inline]
    pub(super) fn is_debug_info(&self, raw: Raw) -> bool {
        match raw.opcode() {
            op::ExtInst | op::ExtInstWithForwardRefsKHR => self.set_of(raw) == Set::DebugInfo,
            opcode => matches!(opcode, op::Line | op::NoLine | op::Nop),
        }
    }

    /// The index of the word that holds an instruction's result id, or 0.
    #[inline]
    pub(super) fn result_word(&self, raw: Raw) -> usize {
        raw.shape().map_or_else(|| self.guessed_result_word(raw), |shape| shape.results.into())
    }

    /// An instruction's result id, or 0.
    pub(super) fn result(&self, raw: Raw) -> u32 {
        Some(self.result_word(raw)).filter(|&index| index != 0).map_or(0, |index| raw.word(index))
    }

    #[cold]
    fn guessed_result_word(&self, raw: Raw) -> usize {
        (1..=2).find(|&index| self.definition(raw.word(index)).at == raw.at).unwrap_or(0)
    }

    /// The definition of the type of a value.
    pub(super) fn type_of(&self, id: u32) -> Raw<'_> {
        self.definition(self.definition(id).word(1))
    }

    /// The words in each case value of an `OpSwitch`.
    pub(super) fn case_words(&self, switch: Raw) -> usize {
        1 + usize::from(self.type_of(switch.word(1)).word(2) > 32)
    }

    /// Whether [`Self::for_each_id`] can tell this instruction's ids from its literals.
    pub(super) fn knows_layout(&self, raw: Raw) -> bool {
        match raw.opcode() {
            op::ExtInst => self.set_of(raw) != Set::Unknown,
            op::ExtInstWithForwardRefsKHR => self.set_of(raw) == Set::DebugInfo,
            op::Switch => true,
            _ => raw.shape().is_some_and(|shape| shape.rest != Rest::Unknown),
        }
    }

    /// Visits the index of each word after the result that is an id, or that may be one.
    pub(super) fn for_each_id(&self, raw: Raw, mut visit: impl FnMut(usize)) {
        let length = raw.words.len();
        let Some(shape) = raw.shape() else { return (1 + self.result_word(raw)..length).for_each(visit) };
        let first = 1 + usize::from(shape.results);
        let next = length.min(first + usize::from(shape.ids));
        (first..next).for_each(&mut visit);
        match shape.rest {
            _ if raw.opcode() == op::Switch => {
                (next..length).skip(self.case_words(raw)).step_by(self.case_words(raw) + 1).for_each(visit)
            }
            _ if raw.opcode() == op::SpecConstantOp => {
                let ids = super::grammar::Shape::of(raw.word(3)).filter(|inner| inner.rest == Rest::Literals);
                (next + 1..length).take(ids.map_or(length, |inner| inner.ids.into())).for_each(visit)
            }
            Rest::Ids | Rest::Unknown => (next..length).for_each(visit),
            Rest::LiteralThenIds | Rest::ImageOperands => (next + 1..length).for_each(visit),
            Rest::Literals => {}
            Rest::MemoryAccesses => {
                for (mask_word, end) in memory_accesses(raw, next) {
                    let first = mask_word + 1 + usize::from(raw.word(mask_word) & memory_access::Aligned != 0);
                    (first..end.min(length)).for_each(&mut visit);
                }
            }
        }
    }

    /// Visits the index of each word that is an operand of the foreign instruction made from `raw`.
    pub(super) fn for_each_foreign_operand(&self, raw: Raw, mut visit: impl FnMut(usize)) {
        if raw.opcode() == op::ExtInst && raw.word(3) == self.glsl {
            return (5..raw.words.len()).for_each(visit);
        }
        let functions_start = self.functions.first().map_or(0, |function| function.start);
        let (is_debug_info, is_certain) = (self.is_debug_info(raw), self.knows_layout(raw));
        self.for_each_id(raw, |index| {
            let definition = self.definition(raw.word(index));
            let is_local = definition.at >= functions_start;
            let is_value = self.result_word(definition) == 2
                && definition.opcode() != op::Function
                && self.definition(definition.word(1)).opcode() != op::TypeVoid;
            let counts = match () {
                // Line numbers and the like are constants, which stay in the module anyway.
                () if is_debug_info => is_local || definition.opcode() == op::Variable,
                () if is_certain || !is_local => true,
                () => definition.at < raw.at && self.function_holding(definition.at) == self.function_holding(raw.at),
            };
            if is_value && counts {
                visit(index);
            }
        });
    }
}
