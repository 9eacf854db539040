//! A shader being linked, with what has been worked out about it.

use crate::analysis::accesses::{Accesses, MAX_SCALARS};
use crate::analysis::flow::{Flow, Live};
use crate::analysis::interface::{Interface, Port};
use crate::analysis::path::root_variable;
use crate::analysis::sampling::asks_for_samples;
use crate::ir::{Mode, Shader, ShaderFlags, VarFlags};
use crate::opt::initializers::lower_initializer;
use crate::opt::split_copies::split_copies;
use crate::opt::sweep::sweep;
use crate::opt::tidy::tidy;
use crate::opt::unused::remove_if_unused;
use std::cell::OnceCell;

/// The facts are worked out when first needed, and forgotten when the code changes.
pub(super) struct Linking<'a> {
    shader: &'a mut Shader,
    pub(super) inputs: Interface,
    pub(super) outputs: Interface,
    reads: OnceCell<Accesses>,
    writes: OnceCell<Accesses>,
    flow: OnceCell<Option<Flow>>,
    /// The last liveness, and the live outputs that it was for.
    live: Option<(Vec<bool>, Live)>,
    asked_for_samples: bool,
    /// Handles from here on are those of instructions that linking made.
    first_bound: usize,
    is_changed: bool,
    needs_tidying: bool,
}

/// A shader to change, and the accesses of one of its interfaces as they were until now.
pub(super) struct Edit<'a> {
    pub(super) shader: &'a mut Shader,
    pub(super) interface: &'a Interface,
    pub(super) accesses: Accesses,
}

impl<'a> Linking<'a> {
    pub(super) fn new(shader: &'a mut Shader) -> Self {
        let (inputs, outputs) = (Interface::new(shader, Mode::Input), Interface::new(shader, Mode::Output));
        let asked_for_samples = asks_for_samples(shader);
        Self {
            first_bound: shader.value_bound(),
            is_changed: false,
            needs_tidying: false,
            shader,
            asked_for_samples,
            inputs,
            outputs,
            reads: OnceCell::new(),
            writes: OnceCell::new(),
            flow: OnceCell::new(),
            live: None,
        }
    }

    pub(super) fn shader(&self) -> &Shader {
        self.shader
    }

    pub(super) fn interface(&self, mode: Mode) -> &Interface {
        if mode == Mode::Input {
            &self.inputs
        } else {
            &self.outputs
        }
    }

    pub(super) fn accesses(&self, mode: Mode) -> &Accesses {
        let cell = if mode == Mode::Input { &self.reads } else { &self.writes };
        cell.get_or_init(|| Accesses::new(self.shader, self.interface(mode)))
    }

    /// None if the shader is beyond analysis; it is then linked by its accesses alone.
    pub(super) fn flow(&self) -> Option<&Flow> {
        self.flow.get_or_init(|| Flow::new(self.shader, &self.inputs, &self.outputs)).as_ref()
    }

    /// The shader, to change its code.
    pub(super) fn shader_mut(&mut self) -> &mut Shader {
        (self.reads, self.writes, self.flow, self.live) = (OnceCell::new(), OnceCell::new(), OnceCell::new(), None);
        self.shader
    }

    /// The shader, to change the accesses of one interface.
    pub(super) fn edit(&mut self, mode: Mode) -> Edit<'_> {
        let known = if mode == Mode::Input { self.reads.take() } else { self.writes.take() };
        let accesses = known.unwrap_or_else(|| Accesses::new(self.shader, self.interface(mode)));
        self.shader_mut();
        Edit {
            shader: self.shader,
            interface: if mode == Mode::Input { &self.inputs } else { &self.outputs },
            accesses,
        }
    }

    /// Removes the declarations that lowering left behind, which would hold the accesses in place.
    /// A host may still need those that are always active, or captured if the stage `captures`.
    /// Returns whether there were any; lanes must then be made again.
    pub(super) fn drop_lowered_variables(&mut self, mode: Mode, captures: bool) -> bool {
        let interface = if mode == Mode::Input { &self.inputs } else { &self.outputs };
        let has_variables = self.shader.variables_of(mode).next().is_some();
        if !has_variables || interface.lowered().is_empty() || interface.declares_interpolation() {
            return false;
        }
        let is_free = |port: u32| {
            let Port { cell, io, .. } = interface[port];
            let is_held =
                (captures && io.is_captured()) || io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN);
            cell.is_generic() && !is_held
        };
        let declared = self.shader.variables().count();
        remove_if_unused(self.shader, |id, variable| {
            variable.mode == mode && variable.initializer.is_none() && interface.of(id).all(is_free)
        });
        if self.shader.variables().count() == declared {
            return false;
        }
        let interface = Interface::new(self.shader_mut(), mode);
        *if mode == Mode::Input { &mut self.inputs } else { &mut self.outputs } = interface;
        true
    }

    /// Turns copies to and from varyings, and their initializers, into plain loads and stores.
    /// Returns whether there were any.
    pub(super) fn spell_out_accesses(&mut self, modes: &[Mode]) -> bool {
        let may_be_copied = modes.iter().any(|&mode| self.accesses(mode).usage.iter().any(|usage| usage.escapes));
        let interfaces = [&self.inputs, &self.outputs];
        let is_varying = |variable| {
            let mut linked = interfaces.iter().filter(|interface| modes.contains(&interface.mode));
            linked.any(|interface| interface.of(variable).next().is_some_and(|port| interface[port].cell.is_generic()))
        };
        let mut changed = may_be_copied
            && split_copies(self.shader, |shader, destination, source| {
                let size = shader.types.pointee(shader[source].ty).map_or(0, |ty| shader.types.scalar_count(ty));
                let is_small = size <= MAX_SCALARS;
                is_small
                    && [destination, source].into_iter().filter_map(|end| root_variable(shader, end)).any(is_varying)
            });
        // Every invocation would store an initializer that they share, over what the others wrote.
        if !self.shader.stage.shares_outputs() {
            let outputs = self.shader.variables_of(Mode::Output).filter(|(_, output)| output.initializer.is_some());
            let initialized: Vec<_> = outputs
                .filter(|(id, output)| is_varying(*id) && !output.io.flags.contains(VarFlags::PER_VIEW))
                .map(|(id, _)| id)
                .collect();
            initialized.into_iter().for_each(|output| changed |= lower_initializer(self.shader, output));
        }
        if changed {
            self.shader_mut();
        }
        changed
    }

    /// Removes the code that [`Self::mark`] did not reach.
    pub(super) fn sweep(&mut self) {
        let (Some(Some(flow)), Some((_, live))) = (self.flow.take(), self.live.take()) else { return };
        self.is_changed |= sweep(self.shader, &flow, &live);
        // Only a constant that the sweep made can have become an operand of an access that stays.
        let has_new_operands = self.shader.value_bound() > live.insts.len();
        for accesses in [&mut self.reads, &mut self.writes] {
            match accesses.get_mut().filter(|_| !has_new_operands) {
                Some(accesses) => accesses.drop_removed(self.shader),
                None => *accesses = OnceCell::new(),
            }
        }
    }

    /// Notes that variables were replaced, and whether accesses were removed with them.
    pub(super) fn note_change(&mut self, orphans_code: bool) {
        self.is_changed = true;
        self.needs_tidying |= orphans_code;
    }

    /// Removes what the changes have left behind.
    pub(super) fn clean_up(&mut self) {
        if self.needs_tidying || self.shader.value_bound() > self.first_bound {
            tidy(self.shader);
            self.is_changed = true;
        }
        if self.is_changed {
            remove_if_unused(self.shader, |_, variable| matches!(variable.mode, Mode::Private | Mode::Local));
        }
    }

    /// Keeps the shader running once for each sample if what asked for that has gone.
    pub(super) fn keep_shading_rate(&mut self) {
        if self.asked_for_samples && !asks_for_samples(self.shader) {
            self.shader.info.flags |= ShaderFlags::SAMPLE_SHADING;
        }
    }

    /// Brings the shader's properties up to date after a change.
    pub(super) fn finish(&mut self) {
        self.keep_shading_rate();
        self.shader.refresh_masks();
    }

    /// Works out what matters if the output ports marked in `outputs` do.
    pub(super) fn mark(&mut self, outputs: Vec<bool>) {
        if self.live.as_ref().is_none_or(|(old, _)| *old != outputs) {
            let live = self.flow().map(|flow| flow.live(self.shader, self.inputs.ports.len(), &outputs));
            self.live = live.map(|live| (outputs, live));
        }
    }

    /// The result of [`Self::mark`].
    pub(super) fn live(&self) -> Option<&Live> {
        self.live.as_ref().map(|(_, live)| live)
    }

    pub(super) fn needs_input(&self, port: u32) -> bool {
        self.live()
            .map_or_else(|| self.accesses(Mode::Input).usage[port as usize].read, |live| live.inputs[port as usize])
    }

    /// Whether an output must stay one for the shader's own sake.
    pub(super) fn needs_own_output(&self, port: u32) -> bool {
        // A lowered output has no variable that could become private.
        let is_lowered = self.outputs[port].variable.is_none();
        let is_read = || self.accesses(Mode::Output).usage[port as usize].read;
        match (self.shader.stage.shares_outputs(), self.live().zip(self.flow())) {
            (true, Some((live, flow))) => flow.is_read_back(live, port),
            (is_shared, _) => (is_shared || is_lowered) && is_read(),
        }
    }
}
