//! What is easier to check from Rust than from `ctests/`.

mod mutation;
mod panics;
