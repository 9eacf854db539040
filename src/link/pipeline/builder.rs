//! Options in one expression.

use super::draw_state::{Blend, Channels, ColorAttachment, PolygonMode, Topology, VertexFormat};
use super::options::{LinkOptions, MatchBy, ResourceId, Specialization, Visibility};
use crate::ir::Stage;
use crate::link::boundary::{Costs, Target};

/// Makes [`LinkOptions`], which can be hashed to be part of a cache's key.
///
/// ```
/// use stagelink::{ir::Stage, link::*};
///
/// let shadow_pass = LinkOptions::builder().no_fragment(true).topology(Topology::Triangles).build();
/// let library = LinkOptions::builder().keep(Stage::Vertex).build();
/// assert_eq!(std::collections::HashSet::from([shadow_pass, library]).len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct LinkOptionsBuilder(LinkOptions);

impl LinkOptions {
    /// Starts from the defaults.
    pub fn builder() -> LinkOptionsBuilder {
        LinkOptionsBuilder::default()
    }
}

/// A method for each of these fields of the options, or of the `state` in them.
macro_rules! setters {
    ($owner:literal: $($name:ident: $ty:ty $(, in $state:ident)?;)*) => {$(
        #[doc = concat!("Sets [`", stringify!($name), "`](crate::link::", $owner, "::", stringify!($name), ").")]
        pub fn $name(mut self, $name: $ty) -> Self {
            self.0$(.$state)?.$name = $name;
            self
        }
    )*};
}

impl LinkOptionsBuilder {
    setters! { "LinkOptions":
        target: Target;
        pack: bool;
        propagate: bool;
        move_code: bool;
        shared_resources: bool;
        per_stage_bindings: bool;
        freeze_specializations: bool;
        allow_mismatch: bool;
        match_by: MatchBy;
        portable: bool;
        strip_unused: bool;
        report: bool;
    }

    setters! { "PipelineState":
        no_fragment: bool, in state;
        no_alpha_to_coverage: bool, in state;
        no_other_attachments: bool, in state;
        multiview: bool, in state;
        topology: Topology, in state;
        polygon_mode: PolygonMode, in state;
    }

    /// Sets the target's prices.
    pub fn costs(mut self, costs: Costs) -> Self {
        self.0.target.costs = costs;
        self
    }

    /// Sets the slots that moving code may add.
    pub fn extra_slots(mut self, slots: u32) -> Self {
        self.0.target.extra_slots = slots;
        self
    }

    /// Describes the colour attachment at a location.
    pub fn attachment(mut self, location: u32, write_mask: Channels, blend: Blend) -> Self {
        self.0.state.attachments.push(ColorAttachment { location, write_mask, blend });
        self
    }

    /// Says which components the vertex format at a location has.
    pub fn vertex_format(mut self, location: u32, components: Channels) -> Self {
        self.0.state.vertex_formats.push(VertexFormat { location, components });
        self
    }

    /// Leaves a stage as it is.
    pub fn keep(mut self, stage: Stage) -> Self {
        self.0.keep.push(stage);
        self
    }

    /// Lets a stage read a resource.
    pub fn visible(mut self, stage: Stage, resource: ResourceId) -> Self {
        self.0.visible.push(Visibility { stage, resource });
        self
    }

    /// Gives a specialization constant its value.
    pub fn specialize(mut self, stage: Stage, id: u32, bits: u64) -> Self {
        self.0.specializations.push(Specialization { stage, id, bits });
        self
    }

    /// The options.
    pub fn build(self) -> LinkOptions {
        self.0
    }
}
