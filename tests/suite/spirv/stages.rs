//! The call that takes one module, entry point and set of constants for each stage.

use super::tools::*;
use super::{FRAGMENT, READS_SECOND, VERTEX};
use stagelink::ir::Stage::{self, Fragment, Vertex};
use stagelink::link::LinkOptions;
use stagelink::spirv::{self, link_stages, Entry, LinkedStages, SpecializationEntry, StageInput};

fn compile_as(name: &str, flags: &[&str], stage: &str, source: &str) -> Module {
    compile_with("glslangValidator", &[flags, &["--source-entrypoint", "main", "-e", name]].concat(), stage, source)
}

/// One module with these entry points, each given as its name, stage and source.
fn module_of(flags: &[&str], entries: &[(&str, &str, &str)]) -> Module {
    let parts: Vec<_> = entries.iter().map(|(name, stage, source)| compile_as(name, flags, stage, source)).collect();
    // spirv-link does not renumber the operands of these.
    let without_lines = |part| {
        let text = disassemble(part);
        assemble(&text.lines().filter(|line| !line.contains(" DebugLine ")).collect::<Vec<_>>().join("\n"))
    };
    let parts: Vec<_> =
        parts.iter().map(|part| if flags.contains(&"-gVS") { without_lines(part) } else { part.clone() }).collect();
    transform("spirv-link", &[], &parts.iter().collect::<Vec<_>>())
}

fn disassembled(linked: &LinkedStages) -> Vec<String> {
    let modules = linked.stages.iter().map(|stage| from_words(&stage.words));
    modules.inspect(|module| validate(module, "vulkan1.3")).map(|module| disassemble(&module)).collect()
}

const WRITES_TWO: &str = "layout(location = 0) in vec2 p; layout(location = 0) out float first;
    layout(location = 1) out float second; void main() { first = sin(p.x); second = cos(p.y); }";
const READS_FIRST: &str = "layout(location = 0) in float first; layout(location = 0) out float colour;
    void main() { colour = first; }";

#[test]
fn each_stage_may_come_from_another_module_that_holds_both() {
    for flags in [&["-V"][..], &["-V", "-gVS"], &["--target-env", "vulkan1.3"]] {
        let one = to_words(&module_of(flags, &[("main", "vert", WRITES_TWO), ("main", "frag", FRAGMENT)]));
        let other = to_words(&module_of(flags, &[("main", "vert", VERTEX), ("main", "frag", READS_SECOND)]));
        let stages = [StageInput::new(Fragment, &other).entry("main"), StageInput::new(Vertex, &one)];
        let linked = link_stages(&stages, &LinkOptions::default()).unwrap();
        let [fragment, vertex] = &disassembled(&linked)[..] else { panic!() };
        assert_eq!([fragment, vertex].map(|code| lines(code, &["OpEntryPoint"])), [1, 1]);
        assert_has(vertex, &["OpEntryPoint Vertex", " Cos ", "%second Location 0"]);
        assert_lacks(vertex, &[" Sin ", "OpKill", "OriginUpperLeft"]);
        assert_has(fragment, &["%second Location 0"]);
        assert!(linked.stages.iter().all(|stage| stage.changed) && linked.report.warnings.is_empty());
    }
}

#[test]
fn two_stages_of_one_module_are_specialized_apart() {
    let vertex = "layout(constant_id = 0) const int n = 1; layout(location = 0) out float first;
        void main() { first = float(n); }";
    // A length of 0 would be an error, if the vertex shader's value reached it.
    let fragment = "layout(constant_id = 0) const int n = 1; layout(location = 0) in float first;
        layout(location = 0) out float colour; float table[n];
        void main() { table[0] = first; colour = table[int(gl_FragCoord.x)]; }";
    let words = to_words(&module_of(&["-V"], &[("vs", "vert", vertex), ("fs", "frag", fragment)]));
    let data = [0u32, 7].map(u32::to_ne_bytes).concat();
    let at = |offset| [SpecializationEntry { id: 0, offset, size: 4 }, SpecializationEntry { id: 9, offset, size: 3 }];
    let (first, second) = (at(0), at(4));
    let stages = [
        StageInput::new(Vertex, &words).specialization(&first, &data),
        StageInput::new(Fragment, &words).specialization(&second, &data),
    ];
    let linked = link_stages(&stages, &LinkOptions::default()).unwrap();
    assert_eq!(linked.report.boundaries[0].varyings[0].reason, "always 0.0");
    assert_has(&disassembled(&linked)[1], &["%n = OpConstant %int 7"]);
}

#[test]
fn a_stage_that_did_not_change_is_the_words_that_came() {
    let both = to_words(&module_of(&["-V"], &[("vs", "vert", WRITES_TWO), ("fs", "frag", READS_FIRST)]));
    for words in [both.clone(), both.iter().map(|word| word.swap_bytes()).collect()] {
        let stages = [Vertex, Fragment].map(|stage| StageInput::new(stage, &words));
        for (options, changed) in
            [(LinkOptions::builder(), [true, false]), (LinkOptions::builder().keep(Vertex), [false, false])]
        {
            for (stage, changed) in link_stages(&stages, &options.build()).unwrap().stages.iter().zip(changed) {
                assert_eq!((stage.changed, stage.words != words, stage.words[0]), (changed, changed, words[0]));
            }
        }
    }
}

#[test]
fn a_bad_stage_is_named_with_the_cause() {
    let constant = "layout(constant_id = 2) const float k = 1.0; void main() { gl_Position = vec4(k); }";
    let words = to_words(&module_of(&["-V"], &[("a", "vert", constant), ("b", "vert", WRITES_TWO)]));
    let input = |stage: Stage| StageInput::new(stage, &words);
    let (past_end, odd) =
        ([SpecializationEntry { id: 2, offset: 2, size: 4 }], [SpecializationEntry { id: 2, offset: 0, size: 3 }]);
    for (stages, message) in [
        (vec![], "there is no shader"),
        (vec![input(Vertex)], r#"the vertex module: it has more than one vertex entry point, so name one: vertex "a""#),
        (vec![input(Fragment).name("sky.spv")], "sky.spv: it has no fragment entry point"),
        (vec![input(Vertex).entry("c")], r#"no vertex entry point is named "c""#),
        (vec![input(Vertex).entry("a"), input(Vertex).entry("b")], "there are two vertex shaders"),
        (
            vec![input(Vertex).entry("a").specialization(&past_end, &[0; 4])],
            "4 bytes at offset 2, but the data has only 4",
        ),
        (vec![input(Vertex).entry("a").specialization(&odd, &[0; 4])], "constant 2 has 3 bytes"),
        (vec![StageInput::new(Vertex, &words[..3])], "truncated"),
        (vec![StageInput::new(Vertex, &words[1..])], "not SPIR-V"),
    ] {
        assert_has(&link_stages(&stages, &LinkOptions::default()).unwrap_err().to_string(), &[message]);
    }
}

#[test]
fn an_entry_point_that_is_left_behind_gets_a_warning() {
    let warnings = |entries: &[(&str, &str, &str)]| {
        let chosen = [Entry { stage: None, name: "main" }];
        spirv::link(&inputs(&[&module_of(&["-V"], entries)]), &chosen, &options(|_| ())).unwrap().report.warnings
    };
    let (vertex, first, second) =
        (("main", "vert", WRITES_TWO), ("main", "frag", READS_FIRST), ("main", "frag", READS_SECOND));
    assert_eq!(
        warnings(&[
            vertex,
            first,
            ("loses", "frag", READS_SECOND),
            ("fits", "frag", READS_FIRST),
            ("twin", "vert", WRITES_TWO)
        ]),
        [r#"fragment "loses" in a.spv no longer matches the linked vertex shader"#]
    );
    assert_eq!(
        warnings(&[vertex, second, ("twin", "vert", WRITES_TWO), ("unrelated", "frag", FRAGMENT)]),
        [r#"vertex "twin" in a.spv no longer matches the linked fragment shader"#]
    );
}

#[test]
fn a_prepared_stage_keeps_its_constants_and_takes_the_others_later() {
    fn shared<T: Send + Sync>(prepared: T) -> T {
        prepared
    }
    let vertex = "layout(constant_id = 0) const int a = 1; layout(constant_id = 1) const int b = 2;
        layout(location = 0) out float first; void main() { first = float(10 * a + b); }";
    let (vertex, fragment) = (to_words(&compile("vert", vertex)), to_words(&compile("frag", READS_FIRST)));
    let prepare = |stage, words| {
        let options = LinkOptions::builder().specialize(Vertex, 0, 3).build();
        shared(spirv::PreparedStage::new(&StageInput::new(stage, words), &options).unwrap())
    };
    let stages = [&prepare(Vertex, &vertex), &prepare(Fragment, &fragment)];
    for (options, reason) in [
        (LinkOptions::builder(), "read by the fragment shader"),
        (LinkOptions::builder().freeze_specializations(true), "always 32.0"),
        (LinkOptions::builder().specialize(Vertex, 0, 5).specialize(Vertex, 1, 7), "always 37.0"),
    ] {
        let linked = spirv::link_prepared_stages(&stages, &options.propagate(true).build()).unwrap();
        assert_has(&linked.report.boundaries[0].varyings[0].reason, &[reason]);
        disassembled(&linked);
    }
}
