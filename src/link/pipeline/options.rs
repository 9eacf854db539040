//! What the caller asks of the pipeline linker, and how each option is written as text.

use super::draw_state::PipelineState;
use super::settings::Kind::{List, Number, Switch, Value};
use super::settings::{constant, number, one_of, parts, settings, stage, Setting};
use crate::error::{bail, Result};
use crate::ir::Stage;
use crate::link::boundary::{Costs, Packing, Target};

/// A resource that a pipeline layout names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visibility {
    /// The stage.
    pub stage: Stage,
    /// What it may read.
    pub resource: ResourceId,
}

/// The value of a specialization constant in one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Specialization {
    /// The stage.
    pub stage: Stage,
    /// The constant's id. One that the stage lacks is ignored, as in Vulkan.
    pub id: u32,
    /// The value's bits, cut to the constant's width. A boolean is true unless they are zero.
    pub bits: u64,
}

/// What pairs an output with an input of the next stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MatchBy {
    /// Location and component, as in Vulkan.
    #[default]
    Location,
    /// The HLSL semantic, else the name. The results have locations that agree.
    Name,
}

/// The steps that [`link_pipeline`](crate::link::link_pipeline) takes. Dead varyings always go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// The most scalar operations that may be added to a consumer for each slot that this frees. Any
    /// but the default, 64, asks for the fewest slots within that budget, whatever the target's costs.
    pub cost_budget: u32,
    /// Values for specialization constants.
    pub specializations: Vec<Specialization>,
    /// Other specialization constants take their defaults. Off by default.
    pub freeze_specializations: bool,
    /// An input that no output declares reads as zero, and one of another type reinterprets the
    /// bits, where each is an error by default. For hosts whose own passes drop unwritten outputs.
    pub allow_mismatch: bool,
    /// What pairs outputs with inputs.
    pub match_by: MatchBy,
    /// Each location holds one whole variable, named alike in both stages, as translators to HLSL, MSL,
    /// GLSL and WGSL need. Off by default.
    pub portable: bool,
    /// Remove unused vertex attributes and resources, and from SPIR-V all else that is unused. Off by
    /// default, since reflection may need them.
    pub strip_unused: bool,
    /// Fill in the report. On by default; without it the report is empty and linking is faster.
    pub report: bool,
    /// What the fixed functions are known to do. By default, nothing is known.
    pub state: PipelineState,
    /// Stages that stay exactly as they are. Their neighbours adapt as far as they can.
    pub keep: Vec<Stage>,
}

impl LinkOptions {
    pub(crate) fn keeps(&self, stage: Stage) -> bool {
        self.keep.contains(&stage)
    }
}

const DEFAULT_BUDGET: u32 = 64;

impl LinkOptions {
    pub(super) fn costs(&self) -> Costs {
        if self.cost_budget == DEFAULT_BUDGET {
            self.target.costs
        } else {
            Costs::with_budget(self.cost_budget)
        }
    }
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
            cost_budget: DEFAULT_BUDGET,
            specializations: Vec::new(),
            freeze_specializations: false,
            allow_mismatch: false,
            match_by: MatchBy::Location,
            portable: false,
            strip_unused: false,
            report: true,
            state: PipelineState::default(),
            keep: Vec::new(),
        }
    }
}

settings! {
    impl LinkOptions {
        /// Leave the remaining varyings where they are
        pack: Switch(|options| &mut options.pack);
        /// Leave constants, duplicates and uniform expressions as varyings
        propagate: Switch(|options| &mut options.propagate);
        /// Move arithmetic between stages, which may change rounding
        move_code: Switch(|options| &mut options.move_code);
        /// The pipeline layout lets every stage see every resource
        shared_resources: Switch(|options| &mut options.shared_resources);
        /// One set and binding may name another resource in each stage, so no read of a descriptor moves
        per_stage_bindings: Switch(|options| &mut options.per_stage_bindings);
        /// The layout lets a stage see a descriptor, or with STAGE:push:OFFSET:SIZE some push constants
        visible: List("STAGE:SET:BINDING", add_visibility);
        /// Give a specialization constant its value
        spec: List("STAGE:ID=BITS", add_specialization);
        /// Give all other specialization constants their default values
        freeze_spec: Switch(|options| &mut options.freeze_specializations);
        /// Accept an input that no output declares, which reads as zero, or one of another type
        allow_mismatch: Switch(|options| &mut options.allow_mismatch);
        /// Give this stage back byte for byte, and adapt its neighbours as far as they can
        keep: List("STAGE", |options, text| stage(text).map(|stage| options.keep.push(stage)));
        /// No fragment shader runs: there is none, or the rasterizer discards everything
        no_fragment: Switch(|options| &mut options.state.no_fragment);
        /// The components that a colour attachment takes, or none if it is absent
        color_mask: List("LOCATION=rgba|rg|none", |options, text| options.state.add_color_mask(text));
        /// What blending may read besides those; unknown covers the advanced equations [default: dual_source]
        blend: List("LOCATION=none|alpha|dual_source|unknown", |options, text| options.state.add_blend(text));
        /// Locations without a colour mask have no attachment
        no_other_attachments: Switch(|options| &mut options.state.no_other_attachments);
        /// Neither alpha-to-coverage nor an alpha test reads the alpha at location 0
        no_alpha_to_coverage: Switch(|options| &mut options.state.no_alpha_to_coverage);
        /// What is drawn; with lines or triangles, polygons count as filled unless a polygon mode is given
        topology: Value("points|lines|triangles", |options, text| options.state.set_topology(text));
        /// How triangles are rasterized
        polygon_mode: Value("fill|line|point|unknown", |options, text| options.state.set_polygon_mode(text));
        /// The components that a vertex attribute's format has
        vertex_format: List("LOCATION=r|rg|rgb", |options, text| options.state.add_vertex_format(text));
        /// The view may choose the layer or the viewport, so leave both alone
        multiview: Switch(|options| &mut options.state.multiview);
        /// Pair outputs with inputs by location, or by HLSL semantic and else by name [default: location]
        match: Value("location|name", set_match_by);
        /// Give each location one whole variable, named alike in both stages, for SPIRV-Cross and naga
        portable: Switch(|options| &mut options.portable);
        /// Remove unused attributes, bindings, functions, types and capabilities
        strip_unused: Switch(|options| &mut options.strip_unused);
        /// Leave the report empty
        report: Switch(|options| &mut options.report);
        /// The API whose rules the result follows [default: by the modules' contents]
        target: Value("vulkan|opengl", set_target);
        /// Packing rules that your driver has beyond those of its API
        packing: List("RULE", |options, text| one_of(Packing::NAMED, text).map(|rule| options.target.packing |= rule));
        /// Generic slots between two stages
        slots: Number(|options| &mut options.target.slots);
        /// Slots that moving code may add to take work out of the fragment shader
        extra_slots: Number(|options| &mut options.target.extra_slots);
        /// The highest price of an expression that may replace an input component; 0 is no limit
        expression_limit: Number(|options| &mut options.target.expression_limit);
        /// Generic patch slots
        patch_slots: Number(|options| &mut options.target.patch_slots);
        /// Uniform buffers that one stage may use
        uniform_buffers: Number(|options| &mut options.target.uniform_buffers);
        /// Components of default-block uniforms that one stage may use
        uniform_components: Number(|options| &mut options.target.uniform_components);
        /// Place code for the least work, or for the fewest slots [default: desktop]
        costs: Value("desktop|slots", set_costs);
        /// Seek the fewest slots, and add at most this many scalar operations to a stage for each
        cost_budget: Value("N", set_budget);
        /// Change one price of the costs
        price: List("NAME=N", set_price);
    }
}

fn add_visibility(options: &mut LinkOptions, text: &str) -> Result<()> {
    let parts = parts(text);
    let resource = match parts[1..] {
        ["push", offset, size] => ResourceId::PushConstants { offset: number(offset)?, size: number(size)? },
        [set, binding] if set != "push" => ResourceId::Descriptor { set: number(set)?, binding: number(binding)? },
        _ => bail!(InvalidArgument, "expected STAGE:SET:BINDING or STAGE:push:OFFSET:SIZE, such as frag:0:1"),
    };
    options.visible.push(Visibility { stage: stage(parts[0])?, resource });
    Ok(())
}

fn add_specialization(options: &mut LinkOptions, text: &str) -> Result<()> {
    let (stage, id, bits) = constant(text)?;
    options.specializations.push(Specialization { stage, id, bits: number(bits)? });
    Ok(())
}

fn set_match_by(options: &mut LinkOptions, text: &str) -> Result<()> {
    options.match_by = one_of(&[(MatchBy::Location, "location"), (MatchBy::Name, "name")], text)?;
    Ok(())
}

fn set_target(options: &mut LinkOptions, text: &str) -> Result<()> {
    options.target = one_of(&[(Target::vulkan(), "vulkan"), (Target::opengl(), "opengl")], text)?;
    Ok(())
}

fn set_costs(options: &mut LinkOptions, text: &str) -> Result<()> {
    options.target.costs = one_of(&[(Costs::desktop(), "desktop"), (Costs::slots(), "slots")], text)?;
    Ok(())
}

fn set_budget(options: &mut LinkOptions, text: &str) -> Result<()> {
    options.target.costs = Costs::with_budget(number(text)?);
    Ok(())
}

fn set_price(options: &mut LinkOptions, text: &str) -> Result<()> {
    let Some((name, price)) = text.split_once('=') else { bail!(InvalidArgument, "expected NAME=N, such as slot=40") };
    *one_of(Costs::NAMED, name)?(&mut options.target.costs) = number(price)?;
    Ok(())
}
