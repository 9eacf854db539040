//! Compiles `ctests/abi/baseline.c`, which compares headers with those of each release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Only the compiler runs, so no 32-bit library is needed. The last aligns 64-bit fields as Arm does.
const MACHINES: &[&[&str]] = match cfg!(target_arch = "x86_64") {
    true => &[&[], &["-m32"], &["-m32", "-malign-double"]],
    false => &[&[]],
};

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A struct that grew into its padding could not be told by its size. `slk_specialization_info` never grows,
/// and has the padding of Vulkan's.
fn is_own_padding(message: &str) -> bool {
    message.contains("[-Wpadded]") && !message.contains("to align 'entries'")
}

/// Fails with the compiler's messages if `headers` break a release on some machine.
fn check(headers: &Path) -> Result<(), String> {
    let (host, scratch) = (env!("STAGELINK_HOST"), tempfile::tempdir().unwrap());
    let mut build = cc::Build::new();
    build.host(host).target(host).opt_level(0).debug(false).cargo_metadata(false);
    build.std("c11").warnings(true).extra_warnings(true).warnings_into_errors(true);
    let compiler = build.include(headers).include(scratch.path()).get_compiler();
    for release in project("ctests/abi/released").read_dir().unwrap() {
        let mut record = Command::new(project("ctests/abi/baseline.sh"));
        let baseline = record.arg(release.unwrap().path()).env("CC", compiler.path()).output().unwrap();
        assert!(baseline.status.success() && baseline.stderr.is_empty(), "{baseline:?}");
        fs::write(scratch.path().join("baseline.inc"), baseline.stdout).unwrap();
        for &machine in MACHINES {
            let mut compile = compiler.to_command();
            compile.args(machine).args([
                "-Wpedantic",
                "-Wpadded",
                "-Wno-error=padded",
                "-ffreestanding",
                "-fsyntax-only",
            ]);
            let output = compile.arg(project("ctests/abi/baseline.c")).env("LC_ALL", "C").output().unwrap();
            let messages = String::from_utf8_lossy(&output.stderr);
            if !output.status.success() || messages.lines().any(is_own_padding) {
                return Err(format!("with {machine:?}: {messages}"));
            }
        }
    }
    Ok(())
}

/// As [`check`], on today's headers with `old` replaced by `new`.
fn check_edited(old: &str, new: &str) -> Result<(), String> {
    let copy = tempfile::tempdir().unwrap();
    let mut is_edited = false;
    for header in crate::common::files("include", "h") {
        let text = fs::read_to_string(&header).unwrap();
        is_edited |= text.contains(old);
        fs::write(copy.path().join(header.file_name().unwrap()), text.replace(old, new)).unwrap();
    }
    assert!(is_edited, "no header has {old:?}");
    check(copy.path())
}

#[test]
fn the_headers_keep_every_release() {
    check(&project("include")).unwrap_or_else(|messages| panic!("{messages}"));
}

#[test]
fn a_struct_that_begins_with_its_size_may_grow() {
    let grown = check_edited("} slk_link_options;", "const void *added[2]; } slk_link_options;");
    grown.unwrap_or_else(|messages| panic!("{messages}"));
}

#[test]
fn each_kind_of_break_is_caught() {
    for (old, new, message) in [
        ("} slk_inst;", "uint64_t added; } slk_inst;", "the size of slk_inst has changed"),
        ("uint32_t uniform_buffers;", "uint32_t added, uniform_buffers;", "slk_target.uniform_buffers has changed"),
        ("uint32_t uniform_buffers;", "int32_t uniform_buffers;", "slk_target.uniform_buffers has changed"),
        ("} slk_target;", "uint8_t added; } slk_target;", "padding"),
        ("SLK_MODE_LOCAL = 8", "SLK_MODE_LOCAL = 80", "SLK_MODE_LOCAL has changed"),
        ("SLK_LINK_NO_PACK (1 << 0)", "SLK_LINK_NO_PACK 2", "SLK_LINK_NO_PACK has changed"),
        ("slk_version(void)", "slk_version(int added)", "slk_version"),
        ("slk_version(void)", "slk_renamed(void)", "slk_version"),
        ("(*slk_inst_filter)(uint64_t", "(*slk_inst_filter)(uint32_t", "slk_inst_filter"),
    ] {
        let messages = check_edited(old, new).expect_err(new);
        assert!(messages.contains(message), "{new}: {messages}");
    }
}
