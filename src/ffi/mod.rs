//! The C ABI. `include/stagelink.h` is generated from this module, so its doc comments speak of C.
//!
//! Take `slk_compact_varyings(vs, fs, &target, &changed, &error)`. [`shader`] checks the two handles and lends out
//! their shaders, which [`import`] made from the driver's structs. [`options`] turns the `slk_target` into a `Target`,
//! reading only as much as the caller's header has ([`growable`]). The pass runs, and [`call`] turns its error, or a
//! panic, into a code and a message. The driver then reads the result through [`export`].
//!
//! Every entry point has one safety contract, stated at the top of that header: a pointer is null
//! or valid for what its type and count say, and a handle is live and not being changed by another
//! thread. [`call`] and [`pointers`] turn such pointers into references.

#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc)]
#![allow(dead_code, reason = "many constants are read only by C")]
#![deny(unsafe_op_in_unsafe_fn)]

/// cbindgen:ignore
#[rustfmt::skip]
#[allow(clippy::undocumented_unsafe_blocks, reason = "generated: they only zero plain structs")]
mod bindings;
mod call;
mod claims;
mod costs;
mod edits;
mod export;
mod export_code;
/// cbindgen:ignore
#[cfg(any(test, fuzzing))]
pub mod fuzz;
/// cbindgen:ignore
mod growable;
mod import;
mod link;
mod locations;
mod lower;
mod matching;
mod modes;
/// cbindgen:ignore
#[cfg(any(test, fuzzing))]
mod mutate;
mod options;
mod pointers;
mod prepared;
mod qualifiers;
mod report;
mod scan;
mod shader;
mod spirv;
mod stages;
mod state;
mod storage;
mod text;
mod version;

/// cbindgen:ignore
#[cfg(test)]
mod tests;
