//! Bringing a stage into the form that linking works on.

use super::LinkStage;
use crate::analysis::accesses::MAX_SCALARS;
use crate::analysis::interface::{Interface, Port};
use crate::ir::path::root_variable;
use crate::ir::{Mode, VarFlags};
use crate::opt::initializers::lower_initializer;
use crate::opt::split_copies::split_copies;
use crate::opt::unused::remove_if_unused;

impl LinkStage<'_> {
    /// Removes the declarations that lowering left behind, which would hold the accesses in place.
    /// A host may still need those that are always active, or captured if the stage `captures`.
    /// Returns whether there were any; lanes must then be made again.
    pub(crate) fn drop_lowered_variables(&mut self, mode: Mode, captures: bool) -> bool {
        let interface = if mode == Mode::Input { &self.inputs } else { &self.outputs };
        let has_variables = self.shader.variables_of(mode).next().is_some();
        if !has_variables || !interface.has_lowered() || interface.declares_interpolation() {
            return false;
        }
        let is_free = |port| {
            let Port { cell, io, .. } = interface[port];
            let is_held =
                (captures && io.is_captured()) || io.flags.intersects(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN);
            cell.is_generic() && !is_held
        };
        let declared = self.shader.variables().count();
        remove_if_unused(self.shader, &[mode], |id, variable| {
            variable.initializer.is_none() && interface.of(id).iter().all(is_free)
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
    pub(crate) fn spell_out_accesses(&mut self, modes: &[Mode]) -> bool {
        let may_be_copied =
            modes.iter().any(|&mode| self.accesses(mode).usage.items().iter().any(|usage| usage.escapes));
        let interfaces = [&self.inputs, &self.outputs];
        let is_varying = |variable| {
            let mut linked = interfaces.iter().filter(|interface| modes.contains(&interface.mode));
            linked.any(|interface| {
                interface.of(variable).iter().next().is_some_and(|port| interface[port].cell.is_generic())
            })
        };
        let mut allowance = if may_be_copied { self.shader.growth_allowance() } else { 0 };
        let mut changed = may_be_copied
            && split_copies(self.shader, |shader, destination, source| {
                let size = shader.types.pointee(shader[source].ty).map_or(0, |ty| shader.types.scalar_count(ty));
                let mut variables = [destination, source].into_iter().filter_map(|end| root_variable(shader, end));
                // A single vector is not taken apart.
                let price = if size > 4 { size as usize } else { 0 };
                let splits = size <= MAX_SCALARS && price <= allowance && variables.any(is_varying);
                allowance -= if splits { price } else { 0 };
                splits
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
}
