//! The shader summary.

use super::call::{call, slk_error, slk_result};
use super::growable::{check_size, growable, write_sized};
use super::pointers::input;
use super::shader::{borrow, slk_shader};
use crate::limits;
use crate::scan::{highest, scan_shader, Barycentrics, Bindless, Reads, Summary, Uses, Writes};
use crate::Result;
use std::array::from_fn;

/// The most driver locations that a summary has for inputs, and for outputs.
pub const SLK_SCAN_SLOTS: usize = 80;
/// Room for every TGSI_PROPERTY.
pub const SLK_SCAN_PROPERTIES: usize = 32;
/// Room for every TGSI_FILE.
pub const SLK_SCAN_FILES: usize = 16;
/// The semantic of a built-in that TGSI has no name for.
pub const SLK_SCAN_UNKNOWN_SEMANTIC: u32 = 255;

const FILE_CONSTANT: usize = 1;
const FILE_INPUT: usize = 2;
const FILE_OUTPUT: usize = 3;
const FILE_SAMPLER: usize = 5;
const FILE_IMAGE: usize = 9;
const FILE_SAMPLER_VIEW: usize = 10;

/// What a shader declares and does. Names and numbers are those of Gallium's tgsi_shader_info.
#[repr(C)]
pub struct slk_scan_info {
    /// sizeof(slk_scan_info)
    pub size: u32,
    /// PIPE_SHADER_*
    pub processor: u32,
    /// 1 if the shader is empty, else 2.
    pub num_instructions: u32,
    /// Instructions with SLK_EFFECT_PLAIN_SAMPLE: opcode_count[TGSI_OPCODE_TEX].
    pub num_tex_instructions: u32,
    /// By TGSI_PROPERTY.
    pub properties: [u32; SLK_SCAN_PROPERTIES],
    /// By TGSI_FILE: the highest index of a constant, input, output, sampler, image or sampler
    /// view. It is -1 if there is none, and in the other files.
    pub file_max: [i32; SLK_SCAN_FILES],
    /// By TGSI_FILE: the declared samplers, images and sampler views.
    pub file_mask: [u32; SLK_SCAN_FILES],
    /// The bits of TGSI_FILE_INPUT and TGSI_FILE_OUTPUT, if a computed index reaches them.
    pub indirect_files: u32,
    /// The default block is bit 0, and uniform buffers follow it.
    pub const_buffers_declared: u32,
    /// The declared sampler views.
    pub samplers_declared: u32,
    pub images_declared: u32,
    /// One more than the highest driver location of an input.
    pub num_inputs: u32,
    /// The driver locations at which an output sits.
    pub num_outputs: u32,
    pub num_stream_output_components: [u32; 4],
    /// Four bits for each colour input.
    pub colors_read: u32,
    /// One bit for each colour output.
    pub colors_written: u32,
    pub num_written_clipdistance: u32,
    pub num_written_culldistance: u32,
    pub clipdist_writemask: u32,
    pub culldist_writemask: u32,
    /// TGSI_SEMANTIC_*, by driver location like the arrays after it.
    pub input_semantic_name: [u8; SLK_SCAN_SLOTS],
    pub input_semantic_index: [u8; SLK_SCAN_SLOTS],
    /// TGSI_INTERPOLATE_*
    pub input_interpolate: [u8; SLK_SCAN_SLOTS],
    /// TGSI_INTERPOLATE_LOC_*
    pub input_interpolate_loc: [u8; SLK_SCAN_SLOTS],
    /// The components that a fragment shader reads.
    pub input_usage_mask: [u8; SLK_SCAN_SLOTS],
    pub output_semantic_name: [u8; SLK_SCAN_SLOTS],
    pub output_semantic_index: [u8; SLK_SCAN_SLOTS],
    pub output_usagemask: [u8; SLK_SCAN_SLOTS],
    /// Two bits for each component.
    pub output_streams: [u8; SLK_SCAN_SLOTS],
    pub reads_pervertex_outputs: bool,
    pub reads_perpatch_outputs: bool,
    pub reads_tessfactor_outputs: bool,
    pub reads_samplemask: bool,
    pub reads_tess_factors: bool,
    pub writes_position: bool,
    pub writes_psize: bool,
    pub writes_clipvertex: bool,
    pub writes_edgeflag: bool,
    pub writes_layer: bool,
    pub writes_viewport_index: bool,
    pub writes_primid: bool,
    pub writes_z: bool,
    pub writes_stencil: bool,
    pub writes_samplemask: bool,
    pub writes_memory: bool,
    pub uses_derivatives: bool,
    pub uses_kill: bool,
    pub uses_fbfetch: bool,
    pub uses_vertexid: bool,
    pub uses_vertexid_nobase: bool,
    pub uses_instanceid: bool,
    pub uses_drawid: bool,
    pub uses_basevertex: bool,
    pub uses_primid: bool,
    pub uses_invocationid: bool,
    pub uses_frontface: bool,
    pub uses_grid_size: bool,
    pub uses_block_size: bool,
    pub uses_thread_id: [bool; 3],
    pub uses_block_id: [bool; 3],
    pub uses_persp_center: bool,
    pub uses_persp_centroid: bool,
    pub uses_persp_sample: bool,
    pub uses_persp_opcode_interp_centroid: bool,
    pub uses_persp_opcode_interp_sample: bool,
    pub uses_persp_opcode_interp_offset: bool,
    pub uses_linear_center: bool,
    pub uses_linear_centroid: bool,
    pub uses_linear_sample: bool,
    pub uses_linear_opcode_interp_centroid: bool,
    pub uses_linear_opcode_interp_sample: bool,
    pub uses_linear_opcode_interp_offset: bool,
    pub uses_bindless_samplers: bool,
    pub uses_bindless_images: bool,
    pub uses_bindless_image_load: bool,
    pub uses_bindless_image_store: bool,
    pub uses_bindless_image_atomic: bool,
    pub uses_bindless_buffer_load: bool,
    pub uses_bindless_buffer_store: bool,
    pub uses_bindless_buffer_atomic: bool,
    /// Zero.
    pub reserved: [u8; 1],
}
growable!(slk_scan_info, first ended with reserved);

/// Summarizes a shader into `info`, whose size must be set. Inputs and outputs need locations and
/// driver locations. Without `need_texcoord`, texture and point coordinates are generic.
#[no_mangle]
pub unsafe extern "C" fn slk_scan_shader(
    shader: *const slk_shader,
    need_texcoord: bool,
    info: *mut slk_scan_info,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            check_size::<slk_scan_info>(*input(info.cast(), "info")?, "info")?;
            let summary = scan_shader(borrow(shader, "shader")?, need_texcoord)?;
            check_fits(&summary).map_err(|error| error.within(format_args!("{} shader", summary.stage)))?;
            write_sized(info, "info", export(&summary))
        })
    }
}

fn check_fits(summary: &Summary) -> Result<()> {
    limits::check("the number of driver locations", summary.inputs.len().max(summary.outputs.len()), SLK_SCAN_SLOTS)?;
    let indices =
        summary.inputs.iter().map(|input| input.index).chain(summary.outputs.iter().map(|output| output.index));
    limits::check("a semantic index", indices.max().unwrap_or(0) as usize, u8::MAX.into())
}

fn column<T>(slots: &[T], field: fn(&T) -> u8) -> [u8; SLK_SCAN_SLOTS] {
    from_fn(|slot| slots.get(slot).map_or(0, field))
}

fn export(summary: &Summary) -> slk_scan_info {
    let Summary { inputs, outputs, reads, writes, uses, barycentrics, bindless, .. } = summary;
    let mut properties = [0; SLK_SCAN_PROPERTIES];
    for &(property, value) in &summary.properties {
        properties[property as usize] = value;
    }
    let (mut file_max, mut file_mask) = ([-1; SLK_SCAN_FILES], [0; SLK_SCAN_FILES]);
    file_max[FILE_CONSTANT] = highest(summary.constants as usize);
    file_max[FILE_INPUT] = highest(inputs.len());
    file_max[FILE_OUTPUT] = highest(outputs.len());
    for (file, declared) in
        [(FILE_SAMPLER, summary.samplers), (FILE_IMAGE, summary.images), (FILE_SAMPLER_VIEW, summary.sampler_views)]
    {
        (file_max[file], file_mask[file]) = (declared.highest(), declared.mask);
    }
    slk_scan_info {
        size: size_of::<slk_scan_info>() as u32,
        processor: summary.processor(),
        num_instructions: if summary.is_empty { 1 } else { 2 },
        num_tex_instructions: summary.plain_samples,
        properties,
        file_max,
        file_mask,
        indirect_files: u32::from(uses.contains(Uses::INDIRECT_INPUTS)) << FILE_INPUT
            | u32::from(uses.contains(Uses::INDIRECT_OUTPUTS)) << FILE_OUTPUT,
        const_buffers_declared: summary.constant_buffers.mask,
        samplers_declared: summary.sampler_views.mask,
        images_declared: summary.images.mask,
        num_inputs: inputs.len() as u32,
        num_outputs: summary.output_count() as u32,
        num_stream_output_components: summary.stream_components,
        colors_read: summary.colors_read.into(),
        colors_written: summary.colors_written,
        num_written_clipdistance: summary.clip_distances,
        num_written_culldistance: summary.cull_distances,
        clipdist_writemask: summary.clip_mask(),
        culldist_writemask: summary.cull_mask(),
        input_semantic_name: column(inputs, |input| input.semantic.map_or(0, |semantic| semantic as u8)),
        input_semantic_index: column(inputs, |input| input.index as u8),
        input_interpolate: column(inputs, |input| input.interpolate as u8),
        input_interpolate_loc: column(inputs, |input| input.interpolate_at as u8),
        input_usage_mask: column(inputs, |input| input.usage_mask),
        output_semantic_name: column(outputs, |output| output.semantic.map_or(0, |semantic| semantic as u8)),
        output_semantic_index: column(outputs, |output| output.index as u8),
        output_usagemask: column(outputs, |output| output.usage_mask),
        output_streams: column(outputs, |output| output.streams),
        reads_pervertex_outputs: reads.contains(Reads::PER_VERTEX_OUTPUTS),
        reads_perpatch_outputs: reads.contains(Reads::PER_PATCH_OUTPUTS),
        reads_tessfactor_outputs: reads.contains(Reads::TESS_LEVEL_OUTPUTS),
        reads_samplemask: reads.contains(Reads::SAMPLE_MASK),
        reads_tess_factors: reads.contains(Reads::TESS_LEVELS),
        writes_position: writes.contains(Writes::POSITION),
        writes_psize: writes.contains(Writes::POINT_SIZE),
        writes_clipvertex: writes.contains(Writes::CLIP_VERTEX),
        writes_edgeflag: writes.contains(Writes::EDGE_FLAG),
        writes_layer: writes.contains(Writes::LAYER),
        writes_viewport_index: writes.contains(Writes::VIEWPORT),
        writes_primid: writes.contains(Writes::PRIMITIVE_ID),
        writes_z: writes.contains(Writes::DEPTH),
        writes_stencil: writes.contains(Writes::STENCIL),
        writes_samplemask: writes.contains(Writes::SAMPLE_MASK),
        writes_memory: writes.contains(Writes::MEMORY),
        uses_derivatives: uses.contains(Uses::DERIVATIVES),
        uses_kill: uses.contains(Uses::DISCARD),
        uses_fbfetch: reads.contains(Reads::FRAMEBUFFER),
        uses_vertexid: reads.contains(Reads::VERTEX_ID),
        uses_vertexid_nobase: reads.contains(Reads::VERTEX_ID_ZERO_BASE),
        uses_instanceid: reads.contains(Reads::INSTANCE_ID),
        uses_drawid: reads.contains(Reads::DRAW_ID),
        uses_basevertex: reads.contains(Reads::BASE_VERTEX),
        uses_primid: reads.contains(Reads::PRIMITIVE_ID),
        uses_invocationid: reads.contains(Reads::INVOCATION_ID),
        uses_frontface: reads.contains(Reads::FRONT_FACE),
        uses_grid_size: reads.contains(Reads::GRID_SIZE),
        uses_block_size: reads.contains(Reads::BLOCK_SIZE),
        uses_thread_id: [Reads::THREAD_ID_X, Reads::THREAD_ID_Y, Reads::THREAD_ID_Z].map(|axis| reads.contains(axis)),
        uses_block_id: [Reads::BLOCK_ID_X, Reads::BLOCK_ID_Y, Reads::BLOCK_ID_Z].map(|axis| reads.contains(axis)),
        uses_persp_center: barycentrics.contains(Barycentrics::PERSPECTIVE_CENTER),
        uses_persp_centroid: barycentrics.contains(Barycentrics::PERSPECTIVE_CENTROID),
        uses_persp_sample: barycentrics.contains(Barycentrics::PERSPECTIVE_SAMPLE),
        uses_persp_opcode_interp_centroid: barycentrics.contains(Barycentrics::PERSPECTIVE_AT_CENTROID),
        uses_persp_opcode_interp_sample: barycentrics.contains(Barycentrics::PERSPECTIVE_AT_SAMPLE),
        uses_persp_opcode_interp_offset: barycentrics.contains(Barycentrics::PERSPECTIVE_AT_OFFSET),
        uses_linear_center: barycentrics.contains(Barycentrics::LINEAR_CENTER),
        uses_linear_centroid: barycentrics.contains(Barycentrics::LINEAR_CENTROID),
        uses_linear_sample: barycentrics.contains(Barycentrics::LINEAR_SAMPLE),
        uses_linear_opcode_interp_centroid: barycentrics.contains(Barycentrics::LINEAR_AT_CENTROID),
        uses_linear_opcode_interp_sample: barycentrics.contains(Barycentrics::LINEAR_AT_SAMPLE),
        uses_linear_opcode_interp_offset: barycentrics.contains(Barycentrics::LINEAR_AT_OFFSET),
        uses_bindless_samplers: bindless.contains(Bindless::SAMPLERS),
        uses_bindless_images: bindless.contains(Bindless::IMAGES),
        uses_bindless_image_load: bindless.contains(Bindless::IMAGE_LOAD),
        uses_bindless_image_store: bindless.contains(Bindless::IMAGE_STORE),
        uses_bindless_image_atomic: bindless.contains(Bindless::IMAGE_ATOMIC),
        uses_bindless_buffer_load: bindless.contains(Bindless::BUFFER_LOAD),
        uses_bindless_buffer_store: bindless.contains(Bindless::BUFFER_STORE),
        uses_bindless_buffer_atomic: bindless.contains(Bindless::BUFFER_ATOMIC),
        reserved: [0; 1],
    }
}
