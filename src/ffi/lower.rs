//! Entry points of the lowering passes.

use super::bindings::slk_slot_mask;
use super::call::{call, slk_error, slk_result};
use super::modes::import_modes;
use super::pointers::{input, known_flags, output};
use super::shader::{borrow, run_pass, slk_shader};
use crate::ir::{Shader, SlotMask, Type, TypeId, Types, Value};
use crate::lower::{self, IoFlags, IoOptions, MediumpFlags, MediumpOptions, ScalarFlags, SplitFlags, TypeSize};
use std::ffi::c_void;

/// Private variables become registers too.
pub const SLK_REGISTERS_LOWER_GLOBALS: u32 = 1 << 0;
/// Inputs, outputs and default-block uniforms get driver locations and are accessed by offset.
/// Outputs that no other invocation sees are held in registers.
pub const SLK_REGISTERS_LOWER_IO: u32 = 1 << 1;
/// A register takes its variable's name.
pub const SLK_REGISTERS_ADD_NAMES: u32 = 1 << 2;
/// Offsets are computed in integers rather than floats.
pub const SLK_REGISTERS_NATIVE_INTEGERS: u32 = 1 << 3;

/// Turns locals, and what the SLK_REGISTERS bits in `flags` add, into registers and accesses by
/// offset. Sizes are tight, in scalars. A variable whose address is passed on stays a variable.
#[no_mangle]
pub unsafe extern "C" fn slk_lower_variables_scalar(
    shader: *mut slk_shader,
    flags: u32,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            lower::lower_variables_scalar(shader, known_flags(ScalarFlags::from_bits, flags, "flags")?)
        })
    }
}

/// Plain loads of fragment shader inputs take no barycentric: their qualifiers say how they are
/// interpolated.
pub const SLK_LOWER_IO_NO_BARYCENTRICS: u32 = 1 << 0;
/// The interpolate-at operations stay on their variables.
pub const SLK_LOWER_IO_KEEP_INTERPOLATE_AT: u32 = 1 << 1;
/// 64-bit floats are loaded and stored as pairs of 32-bit words, a slot at a time.
pub const SLK_LOWER_IO_SPLIT_DOUBLES: u32 = 1 << 2;
/// Likewise, 64-bit integers.
pub const SLK_LOWER_IO_SPLIT_INT64: u32 = 1 << 3;

/// A scalar, a vector or an opaque type, whose size slk_lower_io asks for.
#[repr(C)]
pub struct slk_size_query {
    /// The host's tag of a resource or foreign type; else 0.
    pub tag: u64,
    /// enum slk_scalar_kind
    pub scalar: u32,
    /// The width of each component.
    pub bits: u32,
    /// 1 to 16, or 0 for a resource or foreign type.
    pub components: u32,
    /// 1 in an input, an output or a bindless uniform.
    pub bindless: u32,
}

/// Gives the driver locations that a type takes. Matrices, arrays and structs add up their parts.
pub type slk_type_size = Option<unsafe extern "C" fn(query: *const slk_size_query, data: *mut c_void) -> u32>;

/// Turns accesses to the variables in `modes` into loads and stores by driver location, component
/// and offset. If no variable of a mode has a driver location, they are assigned first. `flags`
/// holds SLK_LOWER_IO bits. `type_size` gets `data`, must not use the shader, and may be NULL to
/// count slots.
#[no_mangle]
pub unsafe extern "C" fn slk_lower_io(
    shader: *mut slk_shader,
    modes: u32,
    flags: u32,
    type_size: slk_type_size,
    data: *mut c_void,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract, which covers the callback.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            let size = type_size.map(|size| move |types: &Types, ty, bindless| size(&query(types, ty, bindless), data));
            let (modes, flags) = (import_modes(modes)?, known_flags(IoFlags::from_bits, flags, "flags")?);
            lower::lower_io(shader, &IoOptions { modes, flags, type_size: size.as_ref().map(|size| size as TypeSize) })
        })
    }
}

fn query(types: &Types, ty: TypeId, bindless: bool) -> slk_size_query {
    let tag = match types[ty] {
        Type::Resource { tag, .. } | Type::Foreign { tag, .. } => tag,
        _ => 0,
    };
    let describe = |(scalar, count): (crate::ir::Scalar, u32)| (scalar.kind as u32, scalar.bits.into(), count);
    let (scalar, bits, components) = types.as_vector(ty).map_or((0, 0, 0), describe);
    slk_size_query { tag, scalar, bits, components, bindless: bindless.into() }
}

/// Says whether to split the load or store with this origin tag.
pub type slk_inst_filter = Option<unsafe extern "C" fn(origin: u64, data: *mut c_void) -> bool>;

/// Splits each lowered load and store of a vector in `modes` into one for each component that it
/// accesses. `filter` gets `data`, must not use the shader, and may be NULL to split them all.
#[no_mangle]
pub unsafe extern "C" fn slk_lower_io_to_scalar(
    shader: *mut slk_shader,
    modes: u32,
    filter: slk_inst_filter,
    data: *mut c_void,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract, which covers the callback.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            let mut picks =
                |shader: &Shader, inst: Value| filter.is_none_or(|picks| picks(shader[inst].origin.0, data));
            lower::lower_io_to_scalar_if(shader, import_modes(modes)?, &mut picks)
        })
    }
}

/// Split only vectors and arrays of vectors, of up to 32 bits, that are not patch data, fragment
/// outputs, captured arrays or SLK_VAR_MUST_BE_SHADER_INPUT. Every piece then keeps its variable's
/// location, which suits hosts whose locations are provisional.
pub const SLK_SPLIT_SIMPLE_ONLY: u32 = 1 << 0;

/// Splits the variables in `modes` into one for each component, keeping array levels, and rewrites
/// the accesses to them. `flags` holds SLK_SPLIT bits.
#[no_mangle]
pub unsafe extern "C" fn slk_lower_io_to_scalar_early(
    shader: *mut slk_shader,
    modes: u32,
    flags: u32,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            let flags = known_flags(SplitFlags::from_bits, flags, "flags")?;
            lower::lower_io_to_scalar_early(shader, import_modes(modes)?, flags)
        })
    }
}

/// Generic slots 2n and 2n + 1 become the low and high halves of the 16-bit slot n, and the driver
/// locations of the varyings are numbered again.
pub const SLK_MEDIUMP_PACK: u32 = 1 << 0;
/// Vertex inputs are narrowed too.
pub const SLK_MEDIUMP_VERTEX_INPUTS: u32 = 1 << 1;

/// Makes the lowered loads and stores of medium and low precision fragment outputs, and of such
/// varyings in the mask, 16-bit. Both sides of an interface need the same mask, such as the one
/// from slk_mediump_varyings. `flags` holds SLK_MEDIUMP bits.
#[no_mangle]
pub unsafe extern "C" fn slk_lower_mediump_io(
    shader: *mut slk_shader,
    modes: u32,
    varyings: *const slk_slot_mask,
    flags: u32,
    changed: *mut bool,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        run_pass([(shader, "shader")], changed, error, |[shader]| {
            let &slk_slot_mask { slots, patch, packed16 } = input(varyings, "varyings")?;
            let (modes, flags) = (import_modes(modes)?, known_flags(MediumpFlags::from_bits, flags, "flags")?);
            let varyings = SlotMask { slots, patch, packed16 };
            lower::lower_mediump_io(shader, &MediumpOptions { modes, varyings, flags })
        })
    }
}

/// Gives the slots that slk_lower_mediump_io with `flags` would narrow alike and in full on both
/// sides of an interface whose I/O is lowered.
#[no_mangle]
pub unsafe extern "C" fn slk_mediump_varyings(
    producer: *const slk_shader,
    consumer: *const slk_shader,
    flags: u32,
    varyings: *mut slk_slot_mask,
    error: *mut *mut slk_error,
) -> slk_result {
    // SAFETY: the header's contract.
    unsafe {
        call(error, || {
            let (producer, consumer) = (borrow(producer, "producer")?, borrow(consumer, "consumer")?);
            let flags = known_flags(MediumpFlags::from_bits, flags, "flags")?;
            let SlotMask { slots, patch, packed16 } = crate::link::mediump_varyings(producer, consumer, flags)?;
            output(varyings, "varyings")?.write(slk_slot_mask { slots, patch, packed16 });
            Ok(())
        })
    }
}
