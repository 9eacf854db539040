//! Entry points of matching by name, and of the passes that carry qualifiers across an interface.

use super::call::{call, slk_error, slk_result};
use super::growable::{growable, read_sized, write_sized};
use super::options::{import_target, slk_target};
use super::pointers::{array, check_bits, check_reserved, destroy, give, input, optional_output, string};
use super::qualifiers::export_location;
use super::report::SLK_NONE;
use super::shader::{edit_array, run_on_pair, slk_shader};
use super::storage::Storage;
use crate::error::{bail, Result};
use crate::link::{self, Capture, CaptureMode, GlslVersion, MatchOptions, Matched, XfbLimits};
use std::ffi::c_char;

/// The program is written in GLSL ES.
pub const SLK_MATCH_ES: u32 = 1 << 0;
/// Other programs may supply the stages before and after this one's.
pub const SLK_MATCH_SEPARABLE: u32 = 1 << 1;
/// GL_SEPARATE_ATTRIBS in place of GL_INTERLEAVED_ATTRIBS.
pub const SLK_MATCH_SEPARATE_XFB: u32 = 1 << 2;

/// A program's state and the driver's limits. A number that is zero takes its default.
#[repr(C)]
pub struct slk_match_options {
    /// sizeof(slk_match_options)
    pub size: u32,
    /// SLK_MATCH flags.
    pub flags: u32,
    /// NULL for SLK_TARGET_DEFAULT with SLK_PACKING_FILL_BESIDE_ARRAYS.
    pub target: *const slk_target,
    /// The list given to glTransformFeedbackVaryings.
    pub xfb_varyings: *const *const c_char,
    /// The length of `xfb_varyings`.
    pub xfb_varying_count: u32,
    /// The number of `#version`: by default 460, or 320 for ES.
    pub version: u32,
    /// Transform-feedback buffers: 4 by default and at most.
    pub max_xfb_buffers: u32,
    /// Components in an interleaved buffer: 64 by default.
    pub max_interleaved_components: u32,
    /// Components in a separate buffer: 4 by default.
    pub max_separate_components: u32,
    /// Zero.
    pub reserved: u32,
}
growable!(slk_match_options, first ended with reserved);

/// Components of one output slot that go to consecutive words of a buffer.
#[repr(C)]
pub struct slk_capture {
    /// The index in `xfb_varyings` that asks for it, or SLK_NONE if the shader's qualifiers do.
    pub entry: u32,
    /// enum slk_location_kind
    pub location_kind: u32,
    /// The slot, as in slk_qualifiers.
    pub location: u32,
    /// The first component.
    pub component: u32,
    /// The number of 32-bit components.
    pub count: u32,
    /// The geometry stream.
    pub stream: u32,
    /// The buffer's index.
    pub buffer: u32,
    /// Bytes from the start of the vertex.
    pub offset: u32,
}

/// The result of matching, as structs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct slk_match_desc {
    /// sizeof(slk_match_desc)
    pub size: u32,
    /// The length of `captures`.
    pub capture_count: u32,
    /// The length of `warnings`.
    pub warning_count: u32,
    /// Zero.
    pub reserved: u32,
    /// Bytes between vertices in each transform-feedback buffer.
    pub strides: [u32; 4],
    /// What transform feedback writes, by buffer and offset.
    pub captures: *const slk_capture,
    /// Lines for the program's info log.
    pub warnings: *const *const c_char,
}
growable!(slk_match_desc, first ended with warnings);

/// The warnings and the transform-feedback layout of a matched program.
pub struct slk_match {
    desc: slk_match_desc,
    _storage: Storage,
}

impl slk_match {
    fn new(matched: &Matched) -> Self {
        let mut storage = Storage::default();
        let (captures, capture_count) = storage.array(&matched.captures, |_, capture| export_capture(capture));
        let (warnings, warning_count) = storage.array(&matched.warnings, |storage, text| storage.string(text));
        let (size, strides) = (size_of::<slk_match_desc>() as u32, matched.strides);
        let desc = slk_match_desc { size, capture_count, warning_count, reserved: 0, strides, captures, warnings };
        Self { desc, _storage: storage }
    }
}

fn export_capture(capture: &Capture) -> slk_capture {
    let (location_kind, location) = export_location(capture.location);
    slk_capture {
        entry: capture.entry.map_or(SLK_NONE, |entry| entry as u32),
        location_kind,
        location,
        component: capture.component.into(),
        count: capture.count.into(),
        stream: capture.stream.into(),
        buffer: capture.buffer,
        offset: capture.offset,
    }
}

/// The options. `options` and each pointer in it is null or readable.
unsafe fn import_options(options: *const slk_match_options) -> Result<MatchOptions> {
    let defaults = MatchOptions::default();
    if options.is_null() {
        return Ok(defaults);
    }
    // SAFETY: passed on from the caller.
    let options = unsafe { read_sized(options, "options") }?;
    // SAFETY: likewise.
    let (target, xfb_varyings) = unsafe {
        let list = array(options.xfb_varyings, options.xfb_varying_count as usize, "xfb_varyings")?;
        if let Some(index) = list.iter().position(|entry| entry.is_null()) {
            bail!(InvalidArgument, "xfb_varyings[{index}] is null");
        }
        (import_target(options.target)?, list.iter().map(|&entry| string(entry).into_owned()).collect())
    };
    check_bits(options.flags, (SLK_MATCH_SEPARATE_XFB << 1) - 1, "options: flags")?;
    check_reserved(options.reserved == 0)?;
    let has = |flag| options.flags & flag != 0;
    let or = |number, default| if number == 0 { default } else { number };
    Ok(MatchOptions {
        version: match has(SLK_MATCH_ES) {
            true => GlslVersion::Es(or(options.version, 320)),
            false => GlslVersion::Desktop(or(options.version, 460)),
        },
        separable: has(SLK_MATCH_SEPARABLE),
        xfb_varyings,
        xfb_mode: if has(SLK_MATCH_SEPARATE_XFB) { CaptureMode::Separate } else { CaptureMode::Interleaved },
        xfb_limits: XfbLimits {
            buffers: or(options.max_xfb_buffers, defaults.xfb_limits.buffers),
            interleaved_components: or(options.max_interleaved_components, defaults.xfb_limits.interleaved_components),
            separate_components: or(options.max_separate_components, defaults.xfb_limits.separate_components),
        },
        target: target.unwrap_or(defaults.target),
    })
}

/// Matches the varyings of an OpenGL program, whose shaders are in pipeline order, by location or
/// else by name. It resolves the transform-feedback list, gives out locations, and makes private
/// what nothing reads or captures. `options` and `result` may be NULL.
#[no_mangle]
pub unsafe extern "C" fn slk_match_varyings(
    shaders: *const *mut slk_shader,
    shader_count: u32,
    options: *const slk_match_options,
    result: *mut *mut slk_match,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let (result, changed) = (optional_output(result, "result")?, optional_output(changed, "changed")?);
            let options = import_options(options)?;
            let matched = edit_array(shaders, shader_count, |shaders| link::match_varyings(shaders, &options))?;
            changed.map(|changed| changed.write(matched.changed));
            result.map(|result| result.write(give(slk_match::new(&matched))));
            Ok(())
        })
    }
}

/// Fills in a description, whose size must be set. It points into the result.
#[no_mangle]
pub unsafe extern "C" fn slk_match_describe(
    result: *const slk_match,
    desc: *mut slk_match_desc,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { call(error, || write_sized(desc, "desc", input(result, "result")?.desc)) }
}

/// Frees the result of matching.
#[no_mangle]
pub unsafe extern "C" fn slk_match_destroy(result: *mut slk_match) {
    // SAFETY: the header's contract.
    unsafe { destroy(result) }
}

/// Gives SLK_VAR_ALWAYS_ACTIVE_IO to each input that shares a component with such an output.
#[no_mangle]
pub unsafe extern "C" fn slk_link_xfb_varyings(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { run_on_pair(producer, consumer, changed, error, link::link_xfb_varyings) }
}

/// Gives an output, and the input that starts at its location and component, one precision.
#[no_mangle]
pub unsafe extern "C" fn slk_link_varying_precision(
    producer: *mut slk_shader,
    consumer: *mut slk_shader,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe { run_on_pair(producer, consumer, changed, error, link::link_varying_precision) }
}
