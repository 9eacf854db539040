//! The integration tests, in one binary so that they link once.

mod common;
mod pass_files;
mod scan;
#[cfg(feature = "spirv")]
mod spirv;
mod text;
mod verifier;
