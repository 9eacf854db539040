//! Checked access to what C passes. Each `name` is the one in the header, for the error message.

use crate::error::{bail, Result};
use std::borrow::Cow;
use std::ffi::{c_char, CStr};
use std::mem::MaybeUninit;

/// Fails if a pointer is null or misaligned.
pub(super) fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    if pointer.is_null() {
        bail!(InvalidArgument, "{name} is null");
    }
    if !pointer.is_aligned() {
        bail!(InvalidArgument, "{name} is not aligned to {} bytes", align_of::<T>());
    }
    Ok(())
}

/// An input. `pointer` is null or readable.
pub(super) unsafe fn input<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, so the caller says that it is readable.
    Ok(unsafe { &*pointer })
}

/// An input array. `pointer` is null or readable for `count` items.
pub(super) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        bail!(InvalidArgument, "{name} cannot have {count} items");
    }
    // SAFETY: it is aligned, not null and not too long, so the caller says that it is readable.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// A string, which is empty for null. `pointer` is null or ends in a NUL.
pub(super) unsafe fn string<'a>(pointer: *const c_char) -> Cow<'a, str> {
    if pointer.is_null() {
        return Cow::Borrowed("");
    }
    // SAFETY: it is not null, so the caller says that it ends in a NUL.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy()
}

/// An output. `pointer` is null or writable.
pub(super) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, so the caller says that it is writable.
    Ok(unsafe { &mut *pointer.cast() })
}

/// An output that C may decline. `pointer` is null or writable.
pub(super) unsafe fn optional_output<'a, T>(pointer: *mut T, name: &str) -> Result<Option<&'a mut MaybeUninit<T>>> {
    // SAFETY: passed on from the caller.
    (!pointer.is_null()).then(|| unsafe { output(pointer, name) }).transpose()
}

/// Hands an object to C, which returns it to [`destroy`].
pub(super) fn give<T>(object: T) -> *mut T {
    Box::into_raw(Box::new(object))
}

/// Frees an object. `pointer` is null, or came from [`give`] and is not used again.
pub(super) unsafe fn destroy<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: it is not null, so the caller says that it is a box.
        drop(unsafe { Box::from_raw(pointer) });
    }
}

/// The variant of an enum that C gave as `number`, such as `known(Stage::from_number, stage, "stage")`.
#[inline]
pub(super) fn known<T>(from_number: fn(u64) -> Option<T>, number: impl Into<u64>, name: &str) -> Result<T> {
    let number = number.into();
    match from_number(number) {
        Some(variant) => Ok(variant),
        None => bail!(InvalidArgument, "{name} has the unknown value {number}"),
    }
}

/// The flags that C gave as `bits`.
#[inline]
pub(super) fn known_flags<T>(from_bits: impl FnOnce(u32) -> Option<T>, bits: u32, name: &str) -> Result<T> {
    match from_bits(bits) {
        Some(flags) => Ok(flags),
        None => bail!(InvalidArgument, "{name} has unknown bits in {bits:#x}"),
    }
}

/// Fails if `bits` has one that `allowed` lacks.
#[inline]
pub(super) fn check_bits(bits: u32, allowed: u32, name: &str) -> Result<()> {
    known_flags(|bits| (bits & !allowed == 0).then_some(()), bits, name)
}

/// Fails unless a struct's reserved fields are zero, so that a later version can give them a meaning.
#[inline]
pub(super) fn check_reserved(are_zero: bool) -> Result<()> {
    if !are_zero {
        bail!(InvalidArgument, "a reserved field is not zero");
    }
    Ok(())
}
