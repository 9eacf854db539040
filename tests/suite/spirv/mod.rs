//! SPIR-V in and out.

mod grammar;
