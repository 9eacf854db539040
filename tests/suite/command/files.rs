//! Paths, bad inputs and failed writes.

use super::Folder;
use stagelink::limits::MODULE_BYTES;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

const LINK: &str = "stagelink link vert.spv frag.spv";

fn linked_example() -> Folder {
    let folder = Folder::with_example("basic");
    folder.succeeds(&format!("{LINK} -o out"));
    folder
}

#[test]
fn paths_may_hold_spaces_and_accents_and_the_folder_is_made() {
    let folder = linked_example();
    folder.write("mes shaders/é v.spv", folder.read("vert.spv"));
    folder.succeeds("stagelink link 'mes shaders/é v.spv' frag.spv -o 'déjà lié/a b'");
    assert_eq!(folder.read("déjà lié/a b/é v.spv"), folder.read("out/vert.spv"));
    assert_eq!(folder.path("déjà lié/a b").read_dir().unwrap().count(), 2);
}

#[test]
fn the_inputs_own_folder_gets_the_results_in_their_place() {
    let folder = linked_example();
    fs::set_permissions(folder.path("vert.spv"), fs::Permissions::from_mode(0o640)).unwrap();
    let files = folder.contents().len();
    assert_ne!(folder.read("vert.spv"), folder.read("out/vert.spv"));
    folder.succeeds(&format!("{LINK} -o ."));
    assert_eq!(folder.read("vert.spv"), folder.read("out/vert.spv"));
    assert_eq!(folder.read("frag.spv"), folder.read("out/frag.spv"));
    assert_eq!(folder.path("vert.spv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.contents().len(), files);
}

#[test]
fn two_inputs_may_not_share_a_name() {
    let folder = Folder::with_example("basic");
    folder.write("a/main.spv", folder.read("vert.spv"));
    folder.write("b/main.spv", folder.read("frag.spv"));
    folder.fails("stagelink link a/main.spv b/main.spv -o out", 1, &["a/main.spv", "b/main.spv", "same file name"]);
}

#[test]
fn a_file_that_is_no_module_is_named() {
    let folder = Folder::with_example("basic");
    let module = folder.read("frag.spv");
    folder.write("source.frag", "#version 450\nvoid main() {}\n");
    folder.write("empty.spv", "");
    folder.write("odd.spv", &module[..module.len() - 1]);
    folder.write("cut.spv", &module[..module.len() / 8 * 4]);
    folder.write("folder/file", "");
    for name in ["source.frag", "empty.spv", "odd.spv", "cut.spv", "folder", "missing.spv"] {
        folder.fails(&format!("stagelink link vert.spv {name} -o out"), 1, &[name]);
        folder.fails(&format!("stagelink print {name}"), 1, &[name]);
    }
}

#[test]
fn every_command_says_that_source_must_be_compiled() {
    let folder = Folder::with_example("basic");
    let plain = b"#version 450\nvoid main() {}\n".to_vec();
    for start in [&b""[..], b"\xef\xbb\xbf", b"// For stagelink, by Ren\xe9e\r\n"] {
        folder.write("a.frag", [start, &plain].concat());
        for command in ["link -o out", "print", "scan", "run scan_shader", "print --entry main"] {
            folder.fails(&format!("stagelink {command} a.frag"), 1, &["a.frag", "compile GLSL"]);
        }
    }
    folder.write("headless.slk", "shader vertex\n");
    folder.fails("stagelink print headless.slk", 1, &["line 1"]);
    folder.fails("printf '// IR\\nstagelink 1\\nshader pixel' | stagelink print /dev/stdin", 1, &["line 3"]);
}

#[test]
fn stages_that_do_not_fit_are_refused() {
    let folder = Folder::with_example("basic");
    folder.write("again.spv", folder.read("vert.spv"));
    folder.fails(&format!("{LINK} again.spv -o out"), 1, &["vertex"]);
    folder.write("other.spv", Folder::with_example("interpolation").read("frag.spv"));
    folder.fails("stagelink link vert.spv other.spv -o out", 1, &["material", "vertex", "fragment"]);
}

#[test]
fn oversized_input_is_refused() {
    let folder = Folder::with_example("basic");
    fs::File::create(folder.path("big.spv")).unwrap().set_len(MODULE_BYTES as u64 + 4).unwrap();
    folder.fails("stagelink link vert.spv big.spv -o out", 1, &["big.spv", "limit"]);
    folder.fails("cat big.spv | stagelink print /dev/stdin", 1, &["limit"]);
}

#[test]
fn a_failed_write_changes_nothing() {
    let folder = Folder::with_example("basic");
    folder.write("out/vert.spv", "older");
    folder.write("out/frag.spv/file", "");
    folder.fails(&format!("{LINK} -o out"), 1, &["out/frag.spv"]);
    folder.fails(&format!("{LINK} -o vert.spv"), 1, &["folder vert.spv"]);
    // As on a full disk, the write stops part of the way.
    for output in [".", "new/deeper"] {
        folder.fails(&format!("trap '' XFSZ; ulimit -f 1; {LINK} -o {output}"), 1, &["cannot write", "vert.spv"]);
    }
}

#[test]
fn a_reader_that_has_left_is_no_failure() {
    let folder = linked_example();
    let mut shell = folder.shell(&format!("read go; {LINK} -o again"));
    let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    // This closes its input, and so lets it start.
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(folder.read("again/frag.spv"), folder.read("out/frag.spv"));

    folder.succeeds("stagelink print vert.spv >&-");
    folder.fails("stagelink print vert.spv > /dev/full", 1, &["standard output"]);
}

#[test]
fn names_stay_plain_text() {
    let folder = Folder::with_example("basic");
    let hostile = "\x1b[H\u{202e}\"";
    for file in ["vert.spv", "frag.spv"] {
        let mut module = folder.read(file);
        let at = module.windows(8).position(|bytes| bytes == b"detailUv").unwrap();
        module[at..at + 8].copy_from_slice(format!("{hostile}\n").as_bytes());
        folder.write(file, module);
    }
    assert!(folder.succeeds(&format!("{LINK} -o out")).contains(r#"\u{1b}[H\u{202e}"\n"#));
    assert!(folder.succeeds(&format!("{LINK} -o out --json")).contains(r#"\u001b[H\u202e\"\u000a"#));
    assert!(!folder.succeeds("stagelink print vert.spv").contains(['\x1b', '\u{202e}']));
    folder.fails(&format!("stagelink print '{hostile}'"), 1, &[r"\u{1b}[H\u{202e}"]);
}
