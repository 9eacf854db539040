//! One side's inputs or outputs, and what the code does with them.

use crate::analysis::interface::Port;
use crate::error::{bail, Result};
use crate::ir::slots::{leaves, slot_type, Leaf};
use crate::ir::{Location, Mode, Qualifiers, Shader, TypeId, VarFlags, VarId, Variable};
use crate::lower::usage::{survey, Usage};
use std::fmt;

/// An input or output. It displays as the words that name it in a message.
pub(super) struct Varying<'a> {
    pub(super) shader: &'a Shader,
    pub(super) id: VarId,
    pub(super) variable: &'a Variable,
    /// Its type without the per-vertex and per-view arrays.
    pub(super) ty: TypeId,
    /// Never empty.
    pub(super) leaves: Vec<Leaf>,
    /// By instructions anywhere in the shader: GLSL's static use.
    pub(super) usage: Usage,
}

impl<'a> Varying<'a> {
    /// The variables of one mode that hold anything, in declaration order.
    pub(super) fn all(shader: &'a Shader, mode: Mode) -> Result<Vec<Self>> {
        let usage = survey(shader);
        let mut all = Vec::new();
        for (id, variable) in shader.variables_of(mode) {
            let leaves = leaves(shader, variable);
            let located = leaves.iter().filter(|leaf| leaf.io.location != Location::Unassigned).count();
            let ty = slot_type(&shader.types, shader.stage, variable);
            let varying = Self { shader, id, variable, ty, leaves, usage: usage[id] };
            if located != 0 && located != varying.leaves.len() {
                bail!(InvalidShader, "{varying} has locations on only some of its members");
            }
            all.extend(Some(varying).filter(|varying| !varying.leaves.is_empty()));
        }
        Ok(all)
    }

    /// Its scalars, from the first slot on if it has no location yet.
    pub(super) fn ports(&self) -> Vec<Port> {
        let (mut variable, mut ports) = (self.variable.clone(), Vec::new());
        if self.place().is_none() {
            let first = if self.has(VarFlags::PATCH) { Location::Patch(0) } else { Location::Generic(0) };
            (variable.io.location, variable.io.component) = (first, 0);
        }
        Port::for_each(self.shader, self.id, &variable, |port| ports.push(port));
        ports
    }

    /// The qualifiers of its first scalar.
    pub(super) fn io(&self) -> &Qualifiers {
        &self.leaves[0].io
    }

    /// Whether the variable or a member has one of the flags.
    pub(super) fn has(&self, flags: VarFlags) -> bool {
        self.leaves.iter().any(|leaf| leaf.io.flags.intersects(flags))
    }

    pub(super) fn is_builtin(&self) -> bool {
        matches!(self.io().location, Location::Builtin(_))
    }

    /// Its first slot and component, if it has them.
    pub(super) fn place(&self) -> Option<(Location, u8)> {
        Some((self.io().location, self.io().component)).filter(|place| place.0 != Location::Unassigned)
    }

    /// The name of the block that the variable is, or is an array of.
    pub(super) fn whole_block(&self) -> Option<&'a str> {
        self.shader.types.block_under_arrays(self.ty).map(|block| &*block.name)
    }

    /// The block's name and the variable's, as far as the other stage must share them.
    pub(super) fn name(&self) -> (&'a str, &'a str) {
        self.whole_block().map_or((&self.variable.block_name, &self.variable.name), |block| (block, ""))
    }

    pub(super) fn is_assigned(&self) -> bool {
        self.usage.contains(Usage::WRITTEN) || self.variable.initializer.is_some() || self.has(VarFlags::ASSIGNED)
    }
}

impl fmt::Display for Varying<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let direction = if self.variable.mode == Mode::Input { "input" } else { "output" };
        write!(f, "{} shader {direction} ", self.shader.stage)?;
        match (self.name(), self.place()) {
            (("", ""), Some((Location::Generic(slot) | Location::Patch(slot), _))) => write!(f, "at location {slot}"),
            (("", name), _) => write!(f, "`{name}`"),
            ((block, ""), _) => write!(f, "block `{block}`"),
            ((block, name), _) => write!(f, "`{block}.{name}`"),
        }
    }
}
