//! The integration tests, in one binary so that they link once.

mod common;
mod pass_files;
mod text;
mod verifier;
