//! Variables that are new, removed, private or requalified, and the entry point's list of them.

use super::edits::Loses;
use super::{Pointer, Writer};
use crate::ir::{Handle, Location, Mode, SystemValue, Value, VarId, Variable};
use crate::spirv::binary::{push, push_string};
use crate::spirv::generated::{capability, class, decoration, op};

/// A variable as it is in the result.
#[derive(Clone, Copy)]
pub(super) struct Written {
    /// 0 if it was removed.
    pub id: u32,
    pub pointer: Pointer,
    /// Its pointers do not have their original types.
    pub is_retyped: bool,
    pub is_used: bool,
}

impl Writer<'_, '_> {
    /// Settles every variable's id and decorations, and declares the global ones.
    pub(super) fn write_variables(&mut self) {
        self.variables.reserve_exact(self.shader.variable_bound());
        for id in (0..self.shader.variable_bound()).map(VarId::from_index) {
            let written = match self.source.variables.get(id.index()) {
                Some(_) => self.write_original_variable(id),
                None => self.write_new_variable(id),
            };
            self.variables.push(written);
            if let (Some(Mode::Local), Some(function)) = (self.shader.mode_of(id), self.shader[id].function) {
                self.locals.push((function, id, self.shader[id].initializer));
            }
        }
    }

    fn write_original_variable(&mut self, handle: VarId) -> Written {
        let (before, now) = (&self.source.variables[handle.index()], &self.shader[handle]);
        let (id, mode) = (before.id, now.mode);
        let class = if before.mode == Mode::Local { class::Function } else { self.module.definition(id).word(3) };
        let pointer = Pointer { class, pointee: before.ty };
        let mut written = Written { id, pointer, is_retyped: false, is_used: false };
        if !self.shader.is_declared(handle) {
            // What we don't understand may name it, so it stays, unused.
            let must_stay = self.module.opaque_uses.binary_search(&id).is_ok();
            // An entry point has its own copy of its other variables, but shares its resources.
            let is_own = matches!(class, class::Input | class::Output | class::Private | class::Function);
            self.edits.fates[id as usize].is_removed = !must_stay && (is_own || self.module.is_one_shader());
            return Written { id: if must_stay { id } else { 0 }, ..written };
        }
        let is_varying = mode.is_io();
        let is_renamed = is_varying && now.name != before.name;
        let loses = match () {
            () if mode != before.mode => Loses::Interface,
            () if is_varying && now.io != before.io => Loses::Qualifiers,
            () => Loses::Nothing,
        };
        written.is_retyped = mode != before.mode || now.ty != before.ty;
        let is_redeclared = mode != Mode::Local && (written.is_retyped || now.initializer != before.initializer);
        if written.is_retyped {
            written.pointer = self.storage_for(handle);
            self.keeps_ids_of_retyped = true;
        }
        if loses != Loses::Nothing {
            self.write_qualifiers(&[id], &self.legal_qualifiers(handle));
        }
        if is_redeclared {
            self.declare_variable(written, self.shader[handle].initializer);
        }
        if is_renamed {
            self.edits.name(&[id], &self.shader[handle].name);
        }
        let fate = &mut self.edits.fates[id as usize];
        (fate.loses, fate.is_redeclared, fate.is_renamed) = (loses, is_redeclared, is_renamed);
        written
    }

    fn write_new_variable(&mut self, handle: VarId) -> Written {
        let Variable { ty, mode, set, binding, io, .. } = self.shader[handle];
        let pointer = Pointer { class: class::Private, pointee: ty };
        let mut written = Written { id: 0, pointer, is_retyped: true, is_used: false };
        if !self.shader.is_declared(handle) {
            return written;
        }
        (written.id, written.pointer) = (self.edits.fresh_id(), self.storage_for(handle));
        if mode == Mode::Local {
            return written;
        }
        let target = [written.id];
        self.edits.name(&target, &self.shader[handle].name);
        self.write_qualifiers(&target, &self.legal_qualifiers(handle));
        self.write_builtin(&target, io.location);
        let semantic = &self.shader[handle].semantic;
        // It comes from a variable of this module, which so has the extension for it.
        if matches!(mode, Mode::Input | Mode::Output) && !semantic.is_empty() {
            push_string(
                &mut self.edits.decorations,
                op::DecorateString,
                &[written.id, decoration::UserSemantic],
                semantic,
            );
        }
        if io.location == Location::System(SystemValue::SampleId) {
            self.edits.require(capability::SampleRateShading);
        }
        if let Some(binding) = binding {
            self.edits.decorate(&target, &[decoration::DescriptorSet, set]);
            self.edits.decorate(&target, &[decoration::Binding, binding]);
        }
        self.declare_variable(written, self.shader[handle].initializer);
        written
    }

    fn storage_for(&mut self, handle: VarId) -> Pointer {
        let Variable { ty, mode, .. } = self.shader[handle];
        let class = match mode {
            Mode::Input | Mode::SystemValue => class::Input,
            Mode::Output => class::Output,
            Mode::Uniform => class::UniformConstant,
            Mode::UniformBuffer => class::Uniform,
            Mode::PushConstant => class::PushConstant,
            Mode::Private => class::Private,
            Mode::Local => class::Function,
            _ => self.refuse(format_args!("a new {mode} variable")),
        };
        let pointee = if matches!(mode, Mode::Private | Mode::Local) { self.private_type(ty) } else { ty };
        self.require_storage(class, pointee);
        Pointer { class, pointee }
    }

    /// Appends an `OpVariable` to the declarations or, for a local, to the current function.
    pub(super) fn declare_variable(&mut self, written: Written, initializer: Option<Value>) {
        let ty = match written.is_retyped {
            true => self.pointer_type(written.pointer),
            false => self.module.definition(written.id).word(1),
        };
        let initializer = initializer.map(|value| {
            let constant = self.global_value(value, written.pointer.pointee);
            constant.map_or_else(|| self.refuse("an initializer that is not a constant"), |constant| constant.id)
        });
        let is_local = written.pointer.class == class::Function;
        let out = if is_local { &mut self.edits.code } else { &mut self.edits.declarations };
        push(out, op::Variable, &[ty, written.id, written.pointer.class], initializer.as_slice());
    }

    /// Lists the inputs and outputs or, from SPIR-V 1.4, every global that the code uses.
    pub(super) fn write_interface(&mut self) {
        let entry = self.module.entry_point(self.source.entry);
        let lists_all = self.module.is_at_least(4);
        let is_varying = |written: &Written| matches!(written.pointer.class, class::Input | class::Output);
        let globals =
            self.variables.iter().filter(|written| written.id != 0 && written.pointer.class != class::Function);
        // An entry point may list one block of push constants at most.
        let is_push_constant = |written: &Written| written.pointer.class == class::PushConstant;
        let uses_push_constants = globals.clone().any(|written| is_push_constant(written) && written.is_used);
        let may_list = |written: &Written| {
            is_varying(written) || lists_all && (written.is_used || !(is_push_constant(written) && uses_push_constants))
        };
        let mut listed = entry.interface().to_vec();
        listed.retain(|&id| match self.source.variable(id) {
            Some(handle) => self.variables[handle.index()].id != 0 && may_list(&self.variables[handle.index()]),
            None => true,
        });
        let mut sorted = listed.clone();
        sorted.sort_unstable();
        let needed = globals.filter(|written| may_list(written) && (written.is_used || is_varying(written)));
        listed.extend(needed.map(|written| written.id).filter(|id| sorted.binary_search(id).is_err()));
        self.edits.interfaces.push((entry.raw.at, listed));
    }
}
