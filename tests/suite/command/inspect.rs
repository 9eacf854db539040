//! `stagelink print`, `run` and `scan`.

use super::Folder;

#[test]
fn printed_text_reads_back_however_it_is_saved() {
    let folder = Folder::with_example("geometry");
    let text = folder.succeeds("stagelink print vert.spv geom.spv frag.spv");
    assert!(text.contains("opacity"), "{text}");
    for saved in [text.clone(), text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace(' ', "\t")] {
        folder.write("saved.slk", saved);
        assert_eq!(folder.succeeds("stagelink print saved.slk"), text);
    }
    folder.write("wide.slk", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.fails("stagelink print wide.slk", 1, &["wide.slk"]);
}

#[test]
fn a_module_is_known_by_its_contents() {
    let folder = Folder::with_example("basic");
    let swapped: Vec<u8> = folder.read("vert.spv").chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    folder.write("swapped.bin", swapped);
    assert_eq!(folder.succeeds("stagelink print swapped.bin"), folder.succeeds("stagelink print vert.spv"));
}

#[test]
fn run_takes_modules_and_text_in_any_order() {
    let folder = Folder::with_example("basic");
    let passes = "stagelink run remove_unused_varyings,compact_varyings:target=vulkan";
    let result = folder.succeeds(&format!("{passes} vert.spv frag.spv"));
    assert_ne!(result, folder.succeeds("stagelink print vert.spv frag.spv"));
    assert_eq!(folder.succeeds(&format!("stagelink print vert.spv > vert.slk; {passes} frag.spv vert.slk")), result);
}

#[test]
fn what_a_pass_returns_is_printed_as_comments() {
    let folder = Folder::with_example("basic");
    let text = folder.succeeds("stagelink run link_pipeline:report *.spv | tee linked.slk");
    assert!(text.contains("// vertex -> fragment: 7 slots before, 2 after"), "{text}");
    assert!(text.starts_with(&folder.succeeds("stagelink print linked.slk")));
}

#[test]
fn run_explains_what_it_cannot_do() {
    let folder = Folder::with_example("basic");
    folder.fails("stagelink run shrink *.spv", 1, &["shrink", "compact_varyings"]);
    folder.fails("stagelink run compact_varyings vert.spv", 1, &["consumer"]);
    folder.fails("stagelink run compact_varyings vert.spv vert.spv", 1, &["stage order"]);
    assert!(folder.succeeds("stagelink run --help").contains("link_opt_varyings"));
}

#[test]
fn scan_prints_the_summary() {
    let folder = Folder::with_example("basic");
    let text = folder.succeeds("stagelink scan frag.spv");
    assert!(text.starts_with("stage: fragment\n") && text.contains("input 1: generic[11] "), "{text}");
    assert!(folder.succeeds("stagelink scan frag.spv --texcoord").contains("input 1: generic[2] "));
    assert!(folder.succeeds("stagelink scan vert.spv --json").starts_with(r#"{"stage":"vertex","#));
    folder.succeeds("stagelink print *.spv > both.slk");
    folder.fails("stagelink scan both.slk", 1, &["both.slk", "2 shaders"]);
}
