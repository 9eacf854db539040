//! The changes to make to a module.

use crate::hash::FastMap;
use crate::spirv::binary::{push, push_string};
use crate::spirv::generated::op;
use crate::spirv::module::{Module, Section};
use crate::Error;
use std::ops::Range;

/// What becomes of an id of the original module.
#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    /// Defined in a function that was written, and still there.
    pub is_written: bool,
    /// A declaration outside functions that is gone.
    pub is_removed: bool,
    /// A global variable whose declaration is among the new ones.
    pub is_redeclared: bool,
    pub is_renamed: bool,
    pub loses: Loses,
}

/// The decorations that a variable does not keep.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Loses {
    #[default]
    Nothing,
    /// Those that the IR's qualifiers stand for.
    Qualifiers,
    /// All that a private variable has no use for.
    Interface,
}

/// What becomes of a function.
#[derive(Clone)]
pub(super) enum Body {
    Untouched,
    Dropped,
    /// These words of [`Edits::code`].
    Written(Range<usize>),
}

pub(super) struct Edits<'m> {
    pub module: &'m Module,
    pub next_id: u32,
    pub fates: Vec<Fate>,
    pub bodies: Vec<Body>,
    pub code: Vec<u32>,
    /// The offset of an `OpEntryPoint`, and the variables that it now lists.
    pub interfaces: Vec<(usize, Vec<u32>)>,
    /// What the new code needs, which the module may already declare.
    pub capabilities: Vec<u32>,
    pub dropped_capabilities: Vec<u32>,
    pub extensions: Vec<&'static str>,
    pub dropped_extensions: Vec<&'static str>,
    /// The id of the GLSL.std.450 import, or 0.
    pub glsl: u32,
    pub names: Vec<u32>,
    pub decorations: Vec<u32>,
    /// Types, constants and variables, to follow the module's own.
    pub declarations: Vec<u32>,
    pub failure: Option<Error>,
    declared: FastMap<u64, u32>,
}

impl<'m> Edits<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self {
            module,
            next_id: module.bound(),
            fates: vec![Fate::default(); module.id_count()],
            bodies: vec![Body::Untouched; module.functions.len()],
            code: Vec::with_capacity(module.words.len() - module.section(Section::Globals).end + 64),
            interfaces: Vec::new(),
            capabilities: Vec::new(),
            dropped_capabilities: Vec::new(),
            extensions: Vec::new(),
            dropped_extensions: Vec::new(),
            glsl: module.glsl,
            names: Vec::with_capacity(32),
            decorations: Vec::with_capacity(32),
            declarations: Vec::with_capacity(64),
            failure: None,
            declared: FastMap::default(),
        }
    }

    pub(super) fn fresh_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    pub(super) fn fate(&self, id: u32) -> Fate {
        self.fates.get(id as usize).copied().unwrap_or_default()
    }

    pub(super) fn require(&mut self, capability: u32) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    /// Declares an extension, unless the module's version has it in core, as 1.`core_minor` does.
    pub(super) fn require_extension(&mut self, name: &'static str, core_minor: u32) {
        if !self.extensions.contains(&name) && !self.module.is_at_least(core_minor) {
            self.extensions.push(name);
        }
    }

    pub(super) fn glsl_import(&mut self) -> u32 {
        if self.glsl == 0 {
            self.glsl = self.fresh_id();
        }
        self.glsl
    }

    /// Names an id or, if `target` has two words, a member.
    pub(super) fn name(&mut self, target: &[u32], name: &str) {
        if !name.is_empty() {
            push_string(&mut self.names, if target.len() == 1 { op::Name } else { op::MemberName }, target, name);
        }
    }

    /// Decorates an id or, if `target` has two words, a member.
    pub(super) fn decorate(&mut self, target: &[u32], decoration: &[u32]) {
        let opcode = if target.len() == 1 { op::Decorate } else { op::MemberDecorate };
        push(&mut self.decorations, opcode, target, decoration);
    }

    /// The id of an undecorated type, or of a constant of type `ty`, which is declared if it is new.
    pub(super) fn intern(&mut self, opcode: u32, ty: Option<u32>, operands: &[u32]) -> u32 {
        if self.declared.is_empty() {
            self.index_declarations();
        }
        let key = key(opcode, ty, operands);
        if let Some(&id) = key.and_then(|key| self.declared.get(&key)) {
            return id;
        }
        let id = self.declare(opcode, ty, operands);
        if let Some(key) = key {
            self.declared.insert(key, id);
        }
        id
    }

    /// Declares a type, or a value of type `ty`, that is like no other.
    pub(super) fn declare(&mut self, opcode: u32, ty: Option<u32>, operands: &[u32]) -> u32 {
        let id = self.fresh_id();
        match ty {
            Some(ty) => push(&mut self.declarations, opcode, &[ty, id], operands),
            None => push(&mut self.declarations, opcode, &[id], operands),
        }
        id
    }

    fn index_declarations(&mut self) {
        let module = self.module;
        self.declared.reserve(56);
        for raw in module.instructions(module.section(Section::Globals)) {
            let (ty, result) = match raw.opcode() {
                op::TypeVoid | op::TypeBool | op::TypeInt | op::TypeFloat | op::TypeVector | op::TypeMatrix => {
                    (None, 1)
                }
                op::TypePointer if module.notes(raw.word(1)).all(|note| note.opcode() == op::Name) => (None, 1),
                op::Undef | op::ConstantTrue | op::ConstantFalse | op::Constant | op::ConstantNull => {
                    (Some(raw.word(1)), 2)
                }
                _ => continue,
            };
            if let Some(key) = key(raw.opcode(), ty, raw.tail(result + 1)) {
                self.declared.insert(key, raw.word(result));
            }
        }
    }
}

/// What identifies a declaration of at most two words. Longer ones may be declared twice.
#[inline]
fn key(opcode: u32, ty: Option<u32>, operands: &[u32]) -> Option<u64> {
    let (first, second) = match (ty, operands) {
        (None, []) => (0, 0),
        (Some(first), []) | (None, &[first]) => (first, u32::MAX),
        (Some(first), &[second]) | (None, &[first, second]) => (first, second),
        _ => return None,
    };
    (first < 1 << 24).then(|| u64::from(opcode << 24 | first) << 32 | u64::from(second))
}
