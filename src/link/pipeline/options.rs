//! What the caller asks of the pipeline linker.

use crate::ir::Stage;
use crate::link::boundary::Target;

/// A resource that a pipeline layout names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceId {
    /// A descriptor, or an OpenGL binding in set 0.
    Descriptor {
        /// The descriptor set.
        set: u32,
        /// The binding in it.
        binding: u32,
    },
    /// A range of push constants.
    PushConstants {
        /// The first byte.
        offset: u32,
        /// The number of bytes.
        size: u32,
    },
}

/// The pipeline layout lets a stage see a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visibility {
    /// The stage.
    pub stage: Stage,
    /// What it may read.
    pub resource: ResourceId,
}

/// The value of a specialization constant in one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Specialization {
    /// The stage.
    pub stage: Stage,
    /// The constant's id. One that the stage lacks is ignored, as in Vulkan.
    pub id: u32,
    /// The value's bits, cut to the constant's width. A boolean is true unless they are zero.
    pub bits: u64,
}

/// The steps that [`link_pipeline`](crate::link::link_pipeline) takes. Dead varyings always go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkOptions {
    /// What the result must suit.
    pub target: Target,
    /// Pack what is left into the fewest slots. On by default.
    pub pack: bool,
    /// Replace constants, duplicates and uniform expressions in the consumer. On by default.
    pub propagate: bool,
    /// Move arithmetic between stages, which may change rounding. Off by default.
    pub move_code: bool,
    /// Every stage may read every resource. Off by default. A read of a buffer may then move to another
    /// stage, which the application's barriers must cover.
    pub shared_resources: bool,
    /// One set and binding may name another resource in each stage, as with per-stage mappings of a
    /// descriptor heap, so no read of a descriptor moves. Off by default.
    pub per_stage_bindings: bool,
    /// Resources that a stage may read besides those that it already uses. Barriers must cover it too.
    pub visible: Vec<Visibility>,
    /// The most scalar operations that may be added to a consumer for each slot that this frees.
    pub cost_budget: u32,
    /// Values for specialization constants.
    pub specializations: Vec<Specialization>,
    /// Other specialization constants take their defaults. Off by default.
    pub freeze_specializations: bool,
    /// An input that no output declares reads as zero, and one of another type reinterprets the
    /// bits, where each is an error by default. For hosts whose own passes drop unwritten outputs.
    pub allow_mismatch: bool,
    /// Fill in the report. On by default; without it the report is empty and linking is faster.
    pub report: bool,
}

impl Default for LinkOptions {
    fn default() -> Self {
        Self {
            target: Target::default(),
            pack: true,
            propagate: true,
            move_code: false,
            shared_resources: false,
            per_stage_bindings: false,
            visible: Vec::new(),
            cost_budget: 64,
            specializations: Vec::new(),
            freeze_specializations: false,
            allow_mismatch: false,
            report: true,
        }
    }
}
