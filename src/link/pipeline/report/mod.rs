//! What linking did, and why.
//!
//! An output `spare` that nothing reads is a [`Varying`] of its [`Boundary`], with the fate [`Fate::Removed`].

mod json;
#[cfg(test)]
mod tests;
mod text;

use crate::ir::Stage;

/// The outcome of linking a pipeline. It displays as a slot map with the fate of each varying.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The interfaces between stages, in pipeline order.
    pub boundaries: Vec<Boundary>,
    /// The stages, in pipeline order.
    pub stages: Vec<StageReport>,
    /// What the caller may want to know, though linking succeeded.
    pub warnings: Vec<String>,
}

/// The generic varyings between two stages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Boundary {
    /// The stage that writes them.
    pub producer: Stage,
    /// The stage that reads them, if it was given.
    pub consumer: Option<Stage>,
    /// The slots that either side declared, in order.
    pub before: Vec<Slot>,
    /// The slots that are left, in order.
    pub after: Vec<Slot>,
    /// What became of each varying, or of each part where the parts fared differently.
    pub varyings: Vec<Varying>,
}

/// One slot of an interface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// Its number.
    pub location: u32,
    /// It is a patch slot.
    pub patch: bool,
    /// What each component holds, such as `normal.x`.
    pub components: [Option<String>; 4],
}

/// A component of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// It is in a patch slot.
    pub patch: bool,
    /// The slot's number.
    pub location: u32,
    /// The component, from 0 to 3.
    pub component: u8,
}

named_enum! {
    /// What became of a varying.
    pub enum Fate {
        /// It stays where it was.
        Kept = 0, "kept";
        /// It travels in another place.
        Moved = 1, "moved";
        /// Nothing needs it.
        Removed = 2, "removed";
        /// The consumer has its value as a constant.
        Constant = 3, "constant";
        /// The consumer reads another varying with the same value.
        Duplicate = 4, "duplicate";
        /// The consumer computes it from uniforms.
        Uniform = 5, "uniform";
        /// The consumer computes it from other varyings.
        Rebuilt = 6, "rebuilt";
        /// The producer does the arithmetic that read it.
        Hoisted = 7, "hoisted";
        /// It is new, and replaces others.
        Added = 8, "added";
    }
}

/// A varying, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// Its name, with the part if it is one, such as `light.color.xy`.
    pub name: String,
    /// What became of it.
    pub fate: Fate,
    /// Why, such as `captured by transform feedback`.
    pub reason: String,
    /// Where it began, unless it is new.
    pub from: Option<Place>,
    /// Where it begins now, if it still travels.
    pub to: Option<Place>,
    /// If it travels though the consumer could compute it, what that would add to the cost of each of its runs.
    pub cost_of_moving: Option<i64>,
}

/// What changed in one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageReport {
    /// The stage.
    pub stage: Stage,
    /// Instructions that linking added.
    pub instructions_added: u32,
    /// Instructions that linking removed.
    pub instructions_removed: u32,
    /// The estimated cost of one run before linking, by the target's prices. None if it is beyond analysis.
    pub cost_before: Option<u64>,
    /// The same after linking.
    pub cost_after: Option<u64>,
    /// Vertex attributes that the shader no longer reads.
    pub unused_attributes: Vec<Unused>,
    /// Buffers, textures, images and uniforms that the shader no longer uses.
    pub unused_resources: Vec<Unused>,
}

/// A vertex attribute or resource that a stage declares and does not use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unused {
    /// Its name, which may be empty.
    pub name: String,
    /// The location of an attribute or a default-block uniform.
    pub location: Option<u32>,
    /// The descriptor set and binding of a resource.
    pub descriptor: Option<(u32, u32)>,
}
