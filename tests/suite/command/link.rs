//! The options and the report of `stagelink link`.

use super::Folder;

/// The slots that are left at each boundary of an example.
#[track_caller]
fn slots(example: &str, options: &str) -> Vec<u32> {
    let report = Folder::with_example(example).succeeds(&format!("stagelink link *.spv -o out {options}"));
    report.lines().filter_map(|line| line.strip_suffix(" after")?.rsplit_once(", ")?.1.parse().ok()).collect()
}

#[test]
fn the_order_of_the_files_makes_no_difference() {
    let folder = Folder::with_example("tessellation");
    let report = folder.succeeds("stagelink link vert.spv tesc.spv tese.spv frag.spv -o a");
    assert_eq!(folder.succeeds("stagelink link tese.spv frag.spv vert.spv tesc.spv -o b"), report);
    for stage in ["vert", "tesc", "tese", "frag"] {
        assert_eq!(folder.read(&format!("a/{stage}.spv")), folder.read(&format!("b/{stage}.spv")));
    }
}

#[test]
fn the_report_says_what_became_of_each_varying() {
    let folder = Folder::with_example("basic");
    let json = folder.succeeds("stagelink link *.spv -o out --json");
    assert_eq!(json.lines().count(), 1);
    for (name, fate) in [("normal", "kept"), ("tangent", "removed"), ("detailUv", "duplicate"), ("tint", "constant")] {
        assert!(json.contains(&format!(r#"{{"name":"{name}","fate":"{fate}","#)), "{name} in {json}");
    }
    assert!(json.contains(r#""unused_attributes":[{"name":"inTangent","location":3,"#), "{json}");

    let text = Folder::with_example("feedback").succeeds("stagelink link *.spv -o out");
    assert!(text.contains("kept: captured by transform feedback"), "{text}");
}

#[test]
fn packing_and_propagation_can_be_switched_off() {
    assert_eq!(slots("basic", ""), [2]);
    assert_eq!(slots("basic", "--no-pack"), [4]);
    assert_eq!(slots("basic", "--no-propagate"), [4]);
    assert_eq!(slots("basic", "--no-pack --no-propagate"), [6]);
}

#[test]
fn uniform_expressions_follow_what_the_layout_shows() {
    let slots = |example, options| slots(example, &format!("--costs slots {options}"));
    assert_eq!(slots("uniforms", ""), [3]);
    assert_eq!(slots("uniforms", "--shared-resources"), [1]);
    assert_eq!(slots("uniforms", "--visible frag:0:0"), [2]);
    assert_eq!(slots("uniforms", "--visible frag:0:0 --visible fragment:push:0:4"), [1]);
    assert_eq!(slots("uniforms", "--visible frag:0:5 --visible frag:push:4:4"), [3]);
}

#[test]
fn link_and_run_take_both_spellings_of_a_resource() {
    let folder = Folder::with_example("uniforms");
    for [first, second] in [["frag:0:0", "fragment:push:0:4"], ["fragment/0/0", "frag/push/0/0x4"]] {
        assert_eq!(slots("uniforms", &format!("--costs slots --visible {first},{second}")), [1]);
        let text =
            folder.succeeds(&format!("stagelink run link_pipeline:costs=slots:visible={first}+{second}:report *.spv"));
        assert!(text.contains("slots before, 1 after"), "{text}");
    }
    folder.fails("stagelink run link_pipeline:visible=frag:0:report *.spv", 1, &["visible", "STAGE:SET:BINDING"]);
}

#[test]
fn a_preset_comes_before_its_changes_in_any_order() {
    let rules = "--packing mix_interpolation --packing mix_sampling";
    assert_eq!(slots("interpolation", &format!("{rules} --target vulkan")), [3]);
    assert_eq!(slots("uniforms", "--costs slots --uniform-buffers 0 --target vulkan --visible frag:0:0"), [3]);
}

#[test]
fn the_manual_has_every_flag() {
    let help = Folder::with_example("basic").succeeds("stagelink link --help");
    let flags: Vec<_> = help.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert!(flags.contains(&"--no-pack") && help.contains("mix_sampling"), "{help}");
    for flag in flags {
        let is_there = |end| include_str!("../../../docs/command.md").contains(&format!("`{flag}{end}"));
        assert!(is_there('`') || is_there(' '), "docs/command.md lacks {flag}");
    }
}

#[test]
fn code_moves_on_request_and_within_the_budget() {
    assert_eq!(slots("dependent", ""), [3]);
    assert_eq!(slots("dependent", "--move-code"), [2]);
    assert_eq!(slots("dependent", "--move-code --cost-budget 0"), [3]);
    assert_eq!(slots("hoisting", ""), [4]);
    assert_eq!(slots("hoisting", "--move-code"), [2]);
}

#[test]
fn specialization_decides_branches() {
    assert_eq!(slots("specialization", ""), [3]);
    assert_eq!(slots("specialization", "--freeze-spec"), [2]);
    assert_eq!(slots("specialization", "--freeze-spec --spec frag:0=true"), [3]);
    assert_eq!(slots("specialization", "--spec frag:0=false --spec fragment:1=-1"), [1]);
}

#[test]
fn bits_specialize_as_in_vulkan() {
    assert_eq!(slots("specialization", "--freeze-spec --spec frag:0=bits:0x100"), [3]);
    assert_eq!(slots("specialization", "--spec frag:0=bits:0 --spec frag:1=bits:0xffffffff"), [1]);
    assert_eq!(slots("specialization", "--freeze-spec --spec vert:77=bits:1"), [2]);
}

#[test]
fn the_target_decides_what_shares_a_slot() {
    assert_eq!(slots("interpolation", ""), [4]);
    // In SPIR-V, integers and interpolated floats still cannot share one.
    assert_eq!(slots("interpolation", "--packing mix_interpolation,mix_sampling"), [3]);
    assert_eq!(slots("aggregates", "--target vulkan"), slots("aggregates", ""));
    assert!(slots("aggregates", "--target opengl") < slots("aggregates", ""));
}

#[test]
fn bad_options_are_explained() {
    let folder = Folder::with_example("specialization");
    for (options, code, word) in [
        ("--spec frag=1", 2, "STAGE:ID=VALUE"),
        ("--spec pixel:0=1", 2, "'pixel' is no stage"),
        ("--spec frag:first=1", 2, "'first'"),
        ("--spec frag:1=many", 1, "many"),
        ("--spec frag:1=bits:0.5", 1, "'0.5' is not a number"),
        ("--visible frag:push:0", 2, "STAGE:push:OFFSET:SIZE"),
        ("--packing tight", 2, "mix_sampling"),
        ("--target metal", 2, "opengl"),
        ("--cost-budget 4294967296", 2, "4294967295"),
        ("--no-pack --no-pack", 2, "--no-pack"),
        ("--move-code=false", 2, "--move-code"),
        ("--entry start", 1, "start"),
    ] {
        folder.fails(&format!("stagelink link *.spv -o out {options}"), code, &[word]);
    }
    folder.fails("stagelink link *.spv", 2, &["--output"]);
    folder.succeeds("stagelink link *.spv -o out --entry vert:main --entry main");
}

#[test]
fn every_example_shrinks_and_stays_valid() {
    for fragment in crate::common::files("examples", "frag") {
        let name = fragment.file_stem().unwrap().to_str().unwrap();
        let folder = Folder::with_example(name);
        let report = folder.succeeds("stagelink link *.spv -o out --move-code --shared-resources --freeze-spec");
        let shrinks = |line: &str| {
            let (before, after) = line.split_once(": ")?.1.strip_suffix(" after")?.split_once(" slots before, ")?;
            Some(after.parse::<u32>().ok()? < before.parse().ok()?)
        };
        assert!(report.lines().any(|line| shrinks(line) == Some(true)), "{name}: {report}");
        folder.succeeds("for module in out/*; do spirv-val --target-env vulkan1.3 $module || exit; done");
    }
}

#[test]
fn each_stage_may_be_given_its_own_module() {
    let folder = Folder::with_example("specialization");
    let by_file = folder.succeeds("stagelink link -o a --spec frag:0=1 vert.spv frag.spv");
    folder.write("x=y.spv", folder.read("frag.spv"));
    let stages = "stagelink link -o b --stage frag=x=y.spv --stage vertex=vert.spv";
    assert_eq!(folder.succeeds(&format!("{stages} --spec frag:0=1 --entry vert:main")), by_file);
    assert!(["vert", "frag"]
        .iter()
        .all(|stage| folder.read(&format!("a/{stage}.spv")) == folder.read(&format!("b/{stage}.spv"))));
    folder.fails(&format!("{stages} --entry main"), 1, &["--entry vert:main"]);
    folder.fails(&format!("{stages} --spec geom:0=1"), 1, &["no geometry shader"]);
    folder.fails(&format!("{stages} vert.spv"), 2, &["cannot be used with"]);
    folder.fails("stagelink link -o b --stage geom=vert.spv", 1, &["vert.spv: it has no geometry entry point"]);
}

#[test]
fn malformed_state_is_an_error_of_the_command_line() {
    let folder = Folder::with_example("basic");
    for (flag, hint) in [
        ("--color-mask 0", "LOCATION=VALUE"),
        ("--color-mask 0=xy", "r, g, b and a"),
        ("--vertex-format 0=", "r, g, b and a"),
        ("--topology quads", "points, lines, triangles"),
        ("--keep pixel", "no stage"),
    ] {
        folder.fails(&format!("stagelink link -o out {flag} vert.spv frag.spv"), 2, &[hint]);
    }
}
