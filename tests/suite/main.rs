//! The integration tests, in one binary so that they link once.

mod abi;
#[cfg(all(unix, feature = "cli"))]
mod cases;
#[cfg(all(unix, feature = "cli"))]
mod command;
mod common;
mod generator;
mod guards;
mod interpreter;
mod layers;
mod mutation;
mod pass_files;
mod properties;
mod random;
mod scan;
#[cfg(feature = "spirv")]
mod spirv;
mod text;
mod unverified;
mod verifier;
