//! What a scan finds.

use super::{Interpolate, InterpolateAt, Property, Semantic};
use crate::ir::Stage;

named_flags! {
    /// The system values and outputs that a shader reads.
    pub struct Reads {
        VERTEX_ID = 0, "vertex_id";
        VERTEX_ID_ZERO_BASE = 1, "vertex_id_zero_base";
        INSTANCE_ID = 2, "instance_id";
        DRAW_ID = 3, "draw_id";
        BASE_VERTEX = 4, "base_vertex";
        /// Read as a system value, or declared as an input.
        PRIMITIVE_ID = 5, "primitive_id";
        INVOCATION_ID = 6, "invocation_id";
        FRONT_FACE = 7, "front_face";
        SAMPLE_MASK = 8, "sample_mask";
        /// Read as a system value or an input.
        TESS_LEVELS = 9, "tess_levels";
        GRID_SIZE = 10, "grid_size";
        /// Set only if the size is not fixed.
        BLOCK_SIZE = 11, "block_size";
        THREAD_ID_X = 12, "thread_id_x";
        THREAD_ID_Y = 13, "thread_id_y";
        THREAD_ID_Z = 14, "thread_id_z";
        BLOCK_ID_X = 15, "block_id_x";
        BLOCK_ID_Y = 16, "block_id_y";
        BLOCK_ID_Z = 17, "block_id_z";
        /// By a control shader, as are the next two.
        PER_VERTEX_OUTPUTS = 18, "per_vertex_outputs";
        PER_PATCH_OUTPUTS = 19, "per_patch_outputs";
        TESS_LEVEL_OUTPUTS = 20, "tess_level_outputs";
        FRAMEBUFFER = 21, "framebuffer";
    }
}

named_flags! {
    /// The built-in outputs that a shader has, and whether it writes memory.
    pub struct Writes {
        POSITION = 0, "position";
        POINT_SIZE = 1, "point_size";
        CLIP_VERTEX = 2, "clip_vertex";
        EDGE_FLAG = 3, "edge_flag";
        LAYER = 4, "layer";
        VIEWPORT = 5, "viewport";
        PRIMITIVE_ID = 6, "primitive_id";
        DEPTH = 7, "depth";
        STENCIL = 8, "stencil";
        SAMPLE_MASK = 9, "sample_mask";
        /// A store or atomic on a buffer or an image.
        MEMORY = 10, "memory";
    }
}

named_flags! {
    /// Kinds of instruction that a shader has.
    pub struct Uses {
        /// Openly, or to choose a level of detail.
        DERIVATIVES = 0, "derivatives";
        DISCARD = 1, "discard";
        /// An input reached through a computed index, other than that of its vertex.
        INDIRECT_INPUTS = 2, "indirect_inputs";
        INDIRECT_OUTPUTS = 3, "indirect_outputs";
    }
}

named_flags! {
    /// The barycentric coordinates that a fragment shader needs. `AT` marks those of `interpolateAt*`.
    pub struct Barycentrics {
        PERSPECTIVE_CENTER = 0, "perspective_center";
        PERSPECTIVE_CENTROID = 1, "perspective_centroid";
        PERSPECTIVE_SAMPLE = 2, "perspective_sample";
        PERSPECTIVE_AT_CENTROID = 3, "perspective_at_centroid";
        PERSPECTIVE_AT_SAMPLE = 4, "perspective_at_sample";
        PERSPECTIVE_AT_OFFSET = 5, "perspective_at_offset";
        LINEAR_CENTER = 6, "linear_center";
        LINEAR_CENTROID = 7, "linear_centroid";
        LINEAR_SAMPLE = 8, "linear_sample";
        LINEAR_AT_CENTROID = 9, "linear_at_centroid";
        LINEAR_AT_SAMPLE = 10, "linear_at_sample";
        LINEAR_AT_OFFSET = 11, "linear_at_offset";
    }
}

named_flags! {
    /// What a shader does through handles. `BUFFER` marks images that are texel buffers.
    pub struct Bindless {
        SAMPLERS = 0, "samplers";
        /// Any use of an image, queries included.
        IMAGES = 1, "images";
        IMAGE_LOAD = 2, "image_load";
        IMAGE_STORE = 3, "image_store";
        IMAGE_ATOMIC = 4, "image_atomic";
        BUFFER_LOAD = 5, "buffer_load";
        BUFFER_STORE = 6, "buffer_store";
        BUFFER_ATOMIC = 7, "buffer_atomic";
    }
}

/// The input at one driver location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputSlot {
    /// None for a vertex input, and where no input sits.
    pub semantic: Option<Semantic>,
    /// Which of that semantic it is.
    pub index: u32,
    /// How it is interpolated.
    pub interpolate: Interpolate,
    /// Where it is interpolated.
    pub interpolate_at: InterpolateAt,
    /// The components that a fragment shader reads; 0 in other stages.
    pub usage_mask: u8,
}

/// The output at one driver location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutputSlot {
    /// None where no output sits.
    pub semantic: Option<Semantic>,
    /// Which of that semantic it is.
    pub index: u32,
    /// The components that are declared. A struct and a lowered store declare all four.
    pub usage_mask: u8,
    /// The stream of each component, in two bits each.
    pub streams: u8,
}

/// The bindings that resources of one kind take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declared {
    /// One bit for each of the first 32.
    pub mask: u32,
    /// One more than the highest.
    pub end: u32,
}

/// The result of [`scan_shader`](super::scan_shader). It displays as text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The shader's stage.
    pub stage: Stage,
    /// The shader has nothing but control flow.
    pub is_empty: bool,
    /// The properties that its stage has, by number, each with TGSI's number for its value.
    pub properties: Vec<(Property, u32)>,
    /// By driver location, up to the highest.
    pub inputs: Vec<InputSlot>,
    /// By driver location, up to the highest.
    pub outputs: Vec<OutputSlot>,
    /// The output components of each stream.
    pub stream_components: [u32; 4],
    /// The components of the two colour inputs that are read, in four bits each.
    pub colors_read: u8,
    /// One bit for each index of a colour output.
    pub colors_written: u32,
    /// The number of clip distances.
    pub clip_distances: u32,
    /// The number of cull distances.
    pub cull_distances: u32,
    /// System values and outputs read.
    pub reads: Reads,
    /// Built-in outputs and memory written.
    pub writes: Writes,
    /// Kinds of instruction.
    pub uses: Uses,
    /// Barycentric coordinates.
    pub barycentrics: Barycentrics,
    /// Uses of handles.
    pub bindless: Bindless,
    /// Instructions that sample at an implicit level of detail, with no bias.
    pub plain_samples: u32,
    /// Samplers, with or without a texture.
    pub samplers: Declared,
    /// Textures, with or without a sampler.
    pub sampler_views: Declared,
    /// Storage images.
    pub images: Declared,
    /// The default block is buffer 0, and uniform buffers follow it.
    pub constant_buffers: Declared,
    /// The driver locations that default-block uniforms take.
    pub constants: u32,
}

impl Summary {
    pub(super) fn new(stage: Stage) -> Self {
        Self {
            stage,
            is_empty: true,
            properties: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            stream_components: [0; 4],
            colors_read: 0,
            colors_written: 0,
            clip_distances: 0,
            cull_distances: 0,
            reads: Reads::EMPTY,
            writes: Writes::EMPTY,
            uses: Uses::EMPTY,
            barycentrics: Barycentrics::EMPTY,
            bindless: Bindless::EMPTY,
            plain_samples: 0,
            samplers: Declared::default(),
            sampler_views: Declared::default(),
            images: Declared::default(),
            constant_buffers: Declared::default(),
            constants: 0,
        }
    }

    /// Gallium's number for the stage.
    pub fn processor(&self) -> u32 {
        super::tgsi::processor(self.stage)
    }

    /// The value of a property, which is 0 if the stage lacks it.
    pub fn property(&self, property: Property) -> u32 {
        self.properties.iter().find(|entry| entry.0 == property).map_or(0, |entry| entry.1)
    }

    /// The driver locations at which an output sits.
    pub fn output_count(&self) -> usize {
        self.outputs.iter().filter(|slot| slot.semantic.is_some()).count()
    }

    /// One bit for each clip distance.
    pub fn clip_mask(&self) -> u32 {
        low_bits(self.clip_distances)
    }

    /// One bit for each cull distance.
    pub fn cull_mask(&self) -> u32 {
        low_bits(self.cull_distances)
    }
}

impl Declared {
    /// The highest binding, or -1 if there is none.
    pub fn highest(&self) -> i32 {
        highest(self.end as usize)
    }

    pub(super) fn add(&mut self, first: u32, count: u32) {
        if count > 0 {
            self.mask |= low_bits(count).checked_shl(first).unwrap_or(0);
            self.end = self.end.max(first.saturating_add(count));
        }
    }
}

/// The highest index among `count` registers, or -1.
pub(crate) fn highest(count: usize) -> i32 {
    i32::try_from(count).map_or(i32::MAX, |count| count - 1)
}

fn low_bits(count: u32) -> u32 {
    1u32.checked_shl(count).map_or(u32::MAX, |bit| bit - 1)
}
