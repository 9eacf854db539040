//! Structs that begin with their `size`, so that a later version can add fields at the end.
//!
//! An older caller's struct is shorter than ours. It is read with zeros for the rest, so zero must be the default
//! of every new field, and is written only as far as it goes. A struct inside another cannot grow, nor one
//! in an array unless each item has its size: use its reserved fields, or put a second array beside it.

use super::pointers::input;
use crate::error::{bail, Result};
use std::mem::MaybeUninit;

/// A C struct that begins with its size as a `u32`, and is valid with zeros in any of its fields.
pub(super) unsafe trait Growable: Sized {
    /// Its size in the first release that had it.
    const FIRST_SIZE: usize;
}

/// Names a growable struct, and the field that was its last when it was first released.
macro_rules! growable {
    ($name:ty, first ended with $last:ident) => {
        // SAFETY: its size is first, and C structs hold only numbers, booleans and raw pointers.
        unsafe impl $crate::ffi::growable::Growable for $name {
            const FIRST_SIZE: usize = {
                assert!(std::mem::offset_of!($name, size) == 0);
                std::mem::offset_of!($name, $last) + $crate::ffi::growable::size_of_field(|it: &$name| &it.$last)
            };
        }
    };
}
pub(super) use growable;

pub(super) const fn size_of_field<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

/// Fails unless `size` can be that of `T` in this version of the header or an earlier one.
pub(super) fn check_size<T: Growable>(size: u32, name: &str) -> Result<usize> {
    let (size, known) = (size as usize, size_of::<T>());
    if size > known {
        bail!(Unsupported, "the size of {name} is {size}, not {known}: is the header newer than the library?");
    }
    if size < T::FIRST_SIZE || size % size_of::<u32>() != 0 {
        bail!(InvalidArgument, "the size of {name} is {size}, but must be {known}, or that in an earlier header");
    }
    Ok(size)
}

/// A copy of an input. `pointer` is null, or readable for the size that it begins with.
pub(super) unsafe fn read_sized<T: Growable>(pointer: *const T, name: &str) -> Result<T> {
    let mut copy = MaybeUninit::<T>::zeroed();
    // SAFETY: both structs have `size` bytes, and zeros are valid for the rest. Bytes need no alignment, of which an
    // older struct may have less.
    unsafe {
        let size = check_size::<T>(*input(pointer.cast(), name)?, name)?;
        copy.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(pointer.cast(), size);
        Ok(copy.assume_init())
    }
}

/// Copies of the items of an array, whose stride is their size. `pointer` is null, or readable for `count` of those.
pub(super) unsafe fn read_sized_array<T: Growable>(pointer: *const T, count: u32, name: &str) -> Result<Vec<T>> {
    let (mut items, mut offset) = (Vec::new(), 0);
    for index in 0..count {
        // SAFETY: the items ahead of this one had the size of the first, and were readable.
        unsafe {
            let item = pointer.wrapping_byte_add(offset);
            let (stride, size) = (*input(pointer.cast::<u32>(), name)?, *input(item.cast::<u32>(), name)?);
            if size != stride {
                bail!(InvalidArgument, "the size of {name}[{index}] is {size}, but that of the first is {stride}");
            }
            items.push(read_sized(item, name)?);
            offset += stride as usize;
        }
    }
    Ok(items)
}

/// Fills in an output, all but its size. `pointer` is null, or writable for the size that it begins with.
pub(super) unsafe fn write_sized<T: Growable>(pointer: *mut T, name: &str, value: T) -> Result<()> {
    // SAFETY: both structs have `size` bytes.
    unsafe {
        let size = *input(pointer.cast(), name)?;
        pointer.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), check_size::<T>(size, name)?);
        pointer.cast::<u32>().write(size);
    }
    Ok(())
}
