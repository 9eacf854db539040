//! The library's version. Meson sets no `CARGO_PKG_VERSION`, so tests keep the copies equal.

/// The first part of this header's version.
pub const SLK_VERSION_MAJOR: u32 = 0;
/// The second part.
pub const SLK_VERSION_MINOR: u32 = 1;
/// The third part.
pub const SLK_VERSION_PATCH: u32 = 0;
/// This header's version as one number, which grows with each release.
pub const SLK_VERSION: u32 = (SLK_VERSION_MAJOR << 16) | (SLK_VERSION_MINOR << 8) | SLK_VERSION_PATCH;

/// The SLK_VERSION of the library that is running.
#[no_mangle]
pub extern "C" fn slk_version() -> u32 {
    SLK_VERSION
}
