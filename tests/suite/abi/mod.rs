//! The C headers keep what was released, have no implicit padding, and agree with Rust.

#[cfg(unix)]
mod layout;
mod numbers;
