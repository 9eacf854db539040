//! What the hardware or API allows.

use super::costs::Costs;
use crate::ir::slots::Cell;

named_flags! {
    /// What may share a slot. With no flag, the layout is safe for any conformant driver.
    pub struct Packing {
        /// Flat, smooth and noperspective inputs, where each component is interpolated on its own.
        MIX_INTERPOLATION = 0, "mix_interpolation";
        /// Centre, centroid and sample inputs.
        MIX_SAMPLING = 1, "mix_sampling";
        /// Medium and high precision values.
        MIX_PRECISION = 2, "mix_precision";
        /// 16-, 32- and 64-bit values.
        MIX_WIDTHS = 3, "mix_widths";
        /// Two 16-bit values share a component.
        PAIR_16_BIT = 4, "pair_16_bit";
        /// Other varyings take the components that an array or matrix leaves free.
        FILL_BESIDE_ARRAYS = 5, "fill_beside_arrays";
        /// Interpolating equal values gives exactly that value, so a flat float that is equal at
        /// all vertices may fill a gap in an interpolated slot.
        EXACT_CONSTANT_INTERPOLATION = 6, "exact_constant_interpolation";
        /// The target has no flat inputs, so an interpolated value never becomes flat.
        NO_FLAT_INPUTS = 7, "no_flat_inputs";
        /// Inputs that state no interpolation are not smooth, but follow the draw state.
        UNQUALIFIED_IS_DISTINCT = 8, "unqualified_is_distinct";
        /// Patch slots are numbered with the others, as in SPIR-V, so no number may be both.
        SHARED_PATCH_NUMBERS = 9, "shared_patch_numbers";
        /// A lowered load may be flat in an interpolated slot, if its value is equal at all vertices.
        FLAT_CONVERGENT_LOADS = 10, "flat_convergent_loads";
    }
}

/// A description of what the linked shaders will run on. The default suits any driver's own IR.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Target {
    /// Generic slots between two stages. No varying is moved past them.
    pub slots: u32,
    /// Generic patch slots.
    pub patch_slots: u32,
    /// Uniform buffers that one stage may use. None is added to a stage that has this many.
    pub uniform_buffers: u32,
    /// Components of default-block uniforms that one stage may use, likewise.
    pub uniform_components: u32,
    /// What may share a slot.
    pub packing: Packing,
    /// Uniform blocks with one binding are one block whatever their names, as in Vulkan.
    pub blocks_by_binding: bool,
    /// The clip distances in use are those that the shader has, as in Vulkan, so those that never clip may go.
    pub clips_by_declaration: bool,
    /// Each slot holds one whole variable, which has one name in both stages.
    pub(crate) is_portable: bool,
    /// What work and varyings cost.
    pub costs: Costs,
    /// Slots that moving code may add to take work out of the fragment shader.
    pub extra_slots: u32,
    /// The highest price, in [`Self::costs`], of an expression that a consumer may compute in place of
    /// an input component. Uniform operations count in full. 0 is no limit.
    pub expression_limit: u32,
}

impl Default for Target {
    fn default() -> Self {
        Self {
            slots: 32,
            patch_slots: 32,
            uniform_buffers: 12,
            uniform_components: 1024,
            packing: Packing::EMPTY,
            blocks_by_binding: false,
            clips_by_declaration: false,
            is_portable: false,
            extra_slots: 0,
            expression_limit: 0,
            costs: Costs::desktop(),
        }
    }
}

impl Target {
    /// The number of patch slots for a patch cell, and of the others for any other.
    pub(crate) fn slots_like(&self, cell: Cell) -> u32 {
        if cell.is_patch() {
            self.patch_slots
        } else {
            self.slots
        }
    }

    /// SPIR-V for any Vulkan driver.
    pub fn vulkan() -> Self {
        Self {
            packing: Packing::MIX_PRECISION | Packing::SHARED_PATCH_NUMBERS,
            blocks_by_binding: true,
            clips_by_declaration: true,
            ..Self::default()
        }
    }

    /// The same without what lets a slot hold more than one variable can.
    pub(crate) fn portable(&self) -> Self {
        let mut packing = self.packing;
        let mixes = Packing::MIX_INTERPOLATION | Packing::MIX_SAMPLING | Packing::MIX_WIDTHS;
        packing.set(mixes | Packing::PAIR_16_BIT | Packing::FILL_BESIDE_ARRAYS, false);
        Self { packing, is_portable: true, clips_by_declaration: false, ..self.clone() }
    }

    /// SPIR-V for any OpenGL driver.
    pub fn opengl() -> Self {
        Self { packing: Self::vulkan().packing | Packing::FILL_BESIDE_ARRAYS, ..Self::default() }
    }
}
