//! Results that go on to SPIRV-Cross or naga.

use super::translators::{translate, CHECKS};
use super::{link, link_text, run, text_with_only, Linked, TOOLS};
use crate::spirv::tools::{assert_has, assert_lacks, lines};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

fn case(name: &str) -> Linked {
    link(&format!("translation/{name}"))
}

impl Linked {
    fn modules(&self, folder: &str) -> Vec<PathBuf> {
        self.files.values().map(|file| self.folder.path().join(folder).join(file)).collect()
    }

    #[track_caller]
    fn assert_translates(&self) -> &Self {
        for (outcome, (check, _)) in translate(&self.modules("linked")).into_iter().zip(CHECKS) {
            outcome.unwrap_or_else(|complaint| panic!("{check}: {complaint}"));
        }
        self
    }

    /// Each variable of a storage class that has a location, as `NAME TYPE` and its decorations.
    fn varyings(&self, stage: &str, class: &str) -> Vec<String> {
        let code = self.code(stage);
        let variables = code.lines().filter_map(|line| line.split_once(&format!(" = OpVariable %_ptr_{class}_")));
        let describe = |(id, ty): (&str, &str)| {
            let prefix = format!("OpDecorate {id} ");
            let mut decorations: Vec<_> = code.lines().filter_map(|line| line.strip_prefix(&prefix)).collect();
            decorations.sort_unstable();
            format!("{} {} {}", &id[1..], ty.split(' ').next().unwrap(), decorations.join(", "))
        };
        let mut all: Vec<_> = variables.map(describe).filter(|one| one.contains("Location")).collect();
        all.sort();
        all
    }

    #[track_caller]
    fn assert_varyings(&self, expected: &[&str]) {
        assert_eq!(self.varyings("vert", "Output"), expected);
        assert_eq!(self.varyings("frag", "Input"), expected);
    }
}

#[test]
fn a_portable_slot_is_one_variable() {
    let expected = ["v_bent_haze v4float Location 0", "v_uv_maskUv v4float Location 1"];
    case("packed_translate").assert_translates().assert_varyings(&expected);
    let default = link_text(&text_with_only("translation/packed_translate", ""));
    let refusals =
        translate(&default.modules("linked")).into_iter().zip(CHECKS).filter(|(outcome, _)| outcome.is_err());
    let refusals: Vec<_> = refusals.map(|(_, (check, _))| check).collect();
    assert!(refusals.contains(&"HLSL") && refusals.contains(&"naga"), "the checks are too lenient: {refusals:?}");
}

#[test]
fn portable_varyings_agree_in_name_type_and_qualifiers() {
    case("unlike_sides").assert_translates().assert_varyings(&[
        "v_Color_1 v4float Location 0",
        "v_id_weight v2uint Flat, Location 2",
        "v_low_high v4float Location 1",
    ]);
}

#[test]
fn a_portable_layout_joins_components_without_packing() {
    case("own_components").assert_translates().assert_varyings(&["c float Location 5", "v_a_b v3float Location 3"]);
}

#[test]
fn nothing_joins_what_must_stay_whole() {
    case("rigid").assert_varyings(&[
        "indexed v2float Location 0",
        "taps _arr_float_uint_2 Location 1",
        "v_small_tiny v2float Location 3",
    ]);
}

#[test]
fn portable_push_constants_are_declared_alike() {
    let linked = case("push_constants");
    assert_eq!(linked.assert_translates().fates("tint"), ["uniform"]);
}

#[test]
fn without_packing_no_component_appears() {
    case("no_pack_component").assert_translates().assert_varyings(&["coord v3float Location 0"]);
    assert_lacks(&case("no_pack_control").code("tesc"), &["Component"]);
    assert_lacks(&case("no_pack_halves").code("vert"), &["Component"]);
}

#[test]
fn split_blocks_are_named_alike() {
    case("gl_names").assert_translates().assert_varyings(&["toPixel_paint_xyz v3float Location 0"]);
}

#[test]
fn a_private_block_translates() {
    case("private_block").assert_translates();
}

#[test]
fn added_members_are_in_offset_order() {
    assert_eq!(case("member_order").assert_translates().fates("tint"), ["uniform"]);
}

#[test]
fn semantics_survive() {
    let (trimmed, split) = (case("sem_keep"), case("sem_split"));
    for stage in ["vert", "frag"] {
        let of_attributes = usize::from(stage == "vert");
        for semantic in ["\"COLOR0\"", "\"NORMAL\""] {
            assert_eq!(lines(&trimmed.code(stage), &["UserSemantic", semantic]), 1 + of_attributes);
        }
        assert_has(&split.code(stage), &["\"TEXCOORD3\"", "\"TEXCOORD3_PART1\"", "\"TEXCOORD5\""]);
    }
}

#[test]
fn the_manuals_build_script_runs() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let read = |path: PathBuf| std::fs::read_to_string(path).unwrap();
    let (script, manual) = (root.join("examples/engine.sh"), read(root.join("docs/engines.md")));
    assert_has(&manual, &[&read(script.clone())]);
    let command = Path::new(env!("CARGO_BIN_EXE_stagelink")).parent().unwrap().display();
    let path = format!("PATH={command}:{TOOLS}:/usr/bin:/bin");
    let report = run(folder.path(), "/usr/bin/env", &[&path, script.to_str().unwrap(), "."]);
    assert_has(&report, &["4 slots before, 2 after"]);
    let vertex = read(folder.path().join("es.vert"));
    let outputs: Vec<_> = vertex.lines().filter(|line| line.starts_with("out ")).collect();
    assert_has(&manual, &[&format!("```glsl\n{}\n```", outputs.join("\n"))]);
    let linked = run(folder.path(), "spirv-dis", &["linked/vert.spv"]);
    assert_lacks(&linked, &["Wind", "weights"]);
}

/// The pipelines under a folder, each as its files `NAME.STAGE.spv`.
fn find_pipelines(folder: &Path, found: &mut BTreeMap<PathBuf, Vec<PathBuf>>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            find_pipelines(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "spv") {
            found.entry(path.with_extension("").with_extension("")).or_default().push(path);
        }
    }
}

/// `STAGELINK_PIPELINES` names another folder, and `STAGELINK_FLAGS` other options.
#[test]
fn what_translated_still_translates() {
    let folder =
        std::env::var("STAGELINK_PIPELINES").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/examples").into());
    let flags =
        std::env::var("STAGELINK_FLAGS").unwrap_or("--portable --strip-unused --move-code --shared-resources".into());
    let mut pipelines = BTreeMap::new();
    find_pipelines(&Path::new(&folder).canonicalize().unwrap(), &mut pipelines);
    let (mut accepted, mut losses) = ([[0; 2]; CHECKS.len()], Vec::new());
    for (name, modules) in &pipelines {
        let scratch = tempfile::tempdir().unwrap();
        let files = modules.iter().map(|module| module.to_str().unwrap());
        let arguments: Vec<_> = ["link", "-o", "."].into_iter().chain(flags.split_whitespace()).chain(files).collect();
        run(scratch.path(), env!("CARGO_BIN_EXE_stagelink"), &arguments);
        let linked: Vec<_> = modules.iter().map(|module| scratch.path().join(module.file_name().unwrap())).collect();
        for (index, (before, after)) in translate(modules).into_iter().zip(translate(&linked)).enumerate() {
            accepted[index][0] += usize::from(before.is_ok());
            accepted[index][1] += usize::from(after.is_ok());
            losses.extend(
                before.ok().and(after.err()).map(|why| format!("{}, {}: {why}", name.display(), CHECKS[index].0)),
            );
        }
    }
    for ([before, after], (check, _)) in accepted.into_iter().zip(CHECKS) {
        println!("{check}: {before} of {} before, {after} after", pipelines.len());
        assert!(before > 0, "{check} takes nothing");
    }
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}
