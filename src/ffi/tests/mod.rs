//! What is easier to check from Rust than from `ctests/`.

mod numbers;
