//! Resources that a set and binding do not describe in full are foreign.

use super::tools::*;
use stagelink::ir::{Mode, VarFlags};
use stagelink::spirv;

const VERTEX: &str = "struct Light { vec4 colour[2]; };
    layout(set = 1, binding = 2) uniform Scene { Light light; } scene;
    layout(push_constant) uniform Push { vec4 tint; } push;
    layout(location = 0) out vec4 v;
    void main() { v = scene.light.colour[1] * push.tint; }";

const FRAGMENT: &str = "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c; void main() { c = v; }";

/// Whether `scene` and `push` are foreign.
fn foreign(module: &Module) -> [bool; 2] {
    let shader = read(module);
    ["scene", "push"].map(|name| variable(&shader, name).io.flags.contains(VarFlags::FOREIGN))
}

#[test]
fn a_decoration_that_a_copy_would_lose_makes_only_its_own_resource_foreign() {
    let text = disassemble(&compile_latest("vert", VERTEX));
    let with = |decoration: &str| {
        foreign(&assemble(&text.replace("OpDecorate %Scene Block", &format!("{decoration}\nOpDecorate %Scene Block"))))
    };
    assert_eq!(with(""), [false, false]);
    assert_eq!(with("OpDecorate %Scene UserTypeGOOGLE \"cbuffer\""), [false, false]);
    for target in ["%scene", "%Scene", "%Light", "%_arr_v4float_uint_2"] {
        assert_eq!(with(&format!("OpDecorate {target} GLSLShared")), [true, false], "{target}");
    }
    for decoration in
        ["OpMemberDecorate %Light 0 Volatile", "OpMemberDecorate %Scene 0 Coherent", "OpDecorate %scene Aliased"]
    {
        assert_eq!(with(decoration), [true, false], "{decoration}");
    }
}

#[test]
fn push_constants_in_a_bank_or_at_an_offset_are_foreign() {
    for layout in ["bank = 1", "member_offset = 16"] {
        let source = VERTEX.replace("push_constant", &format!("push_constant, {layout}"));
        let module = compile_latest("vert", &format!("#extension GL_NV_push_constant_bank : require\n{source}"));
        assert_eq!(foreign(&module), [false, true], "{layout}");
    }
}

#[test]
fn with_a_descriptor_heap_in_any_stage_no_resource_moves() {
    let heap = "OpCapability Shader\nOpCapability DescriptorHeapEXT\nOpExtension \"SPV_EXT_descriptor_heap\"
        OpExtension \"SPV_KHR_untyped_pointers\"";
    let with_heap = |module: &Module| rewritten(module, &[("OpCapability Shader", heap)]);
    let (vertex, fragment) = (compile_latest("vert", VERTEX), compile_latest("frag", FRAGMENT));
    assert_eq!(foreign(&with_heap(&vertex)), [true, true]);
    let shared = options(|options| options.shared_resources = true);
    let copies = |modules| lines(&link_with(modules, &[], &shared)[1], &["Binding 2"]);
    assert_eq!(copies([&vertex, &fragment]), 1);
    assert_eq!(copies([&vertex, &with_heap(&fragment)]), 0);
}

const UNTYPED: &str = "OpCapability Shader\nOpCapability UntypedPointersKHR\nOpExtension \"SPV_KHR_untyped_pointers\"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main \"main\" %c %scene %push %idle
    OpExecutionMode %main OriginUpperLeft
    OpName %scene \"scene\"\nOpName %push \"push\"\nOpName %idle \"idle\"
    OpDecorate %c Location 0\nOpDecorate %Block Block\nOpMemberDecorate %Block 0 Offset 0
    OpDecorate %scene DescriptorSet 1\nOpDecorate %scene Binding 2
    OpDecorate %idle DescriptorSet 1\nOpDecorate %idle Binding 3
    %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpTypeFloat 32\n%u = OpTypeInt 32 0\n%zero = OpConstant %u 0
    %Block = OpTypeStruct %f
    %in_push = OpTypeUntypedPointerKHR PushConstant\n%in_uniform = OpTypeUntypedPointerKHR Uniform
    %push = OpUntypedVariableKHR %in_push PushConstant %Block
    %scene = OpUntypedVariableKHR %in_uniform Uniform %Block\n%idle = OpUntypedVariableKHR %in_uniform Uniform %Block
    %out = OpTypePointer Output %f\n%c = OpVariable %out Output
    %main = OpFunction %void None %fn\n%start = OpLabel
    %a = OpLoad %f %push\n%part = OpUntypedAccessChainKHR %in_uniform %Block %scene %zero\n%b = OpLoad %f %part
    %dead = OpUntypedAccessChainKHR %in_uniform %Block %idle %zero\n%unused = OpLoad %f %dead
    %sum = OpFAdd %f %a %b\nOpStore %c %sum\nOpReturn\nOpFunctionEnd";

#[test]
fn an_untyped_variable_shows_with_its_mode_and_binding() {
    let module = assemble_valid(UNTYPED);
    let shader = read(&module);
    let place = |name| (variable(&shader, name).mode, variable(&shader, name).set, variable(&shader, name).binding);
    assert_eq!([place("scene"), place("push")], [(Mode::UniformBuffer, 1, Some(2)), (Mode::PushConstant, 0, None)]);
    assert_eq!(foreign(&module), [true, true]);

    let report = spirv::link(&inputs(&[&module]), &[], &options(|_| ())).unwrap().report;
    assert_eq!(report.stages[0].unused_resources.iter().map(|unused| &unused.name).collect::<Vec<_>>(), ["idle"]);
    let shared = options(|options| options.shared_resources = true);
    let vertex = compile_latest("vert", VERTEX);
    let reads_v = [
        ("%c %scene", "%c %v %scene"),
        ("%out = ", "%v4 = OpTypeVector %f 4\n%in = OpTypePointer Input %v4\n%v = OpVariable %in Input\n%out = "),
        ("OpDecorate %c ", "OpDecorate %v Location 0\nOpDecorate %c "),
        ("%b = OpLoad %f %part", "%all = OpLoad %v4 %v\n%b = OpDot %f %all %all"),
    ];
    let fragment = assemble_valid(&reads_v.iter().fold(UNTYPED.to_owned(), |text, (old, new)| text.replace(old, new)));
    let [_, fragment] = link_with([&vertex, &fragment], &[], &shared);
    assert_eq!((lines(&fragment, &["Variable", "PushConstant"]), lines(&fragment, &["Binding 2"])), (1, 1));
}

#[test]
fn a_block_that_gains_a_member_stays_for_its_other_users() {
    let fragment = "layout(push_constant) uniform Own { layout(offset = 16) float gain; };
        layout(location = 0) in vec4 v; layout(location = 0) out vec4 c;
        float idle() { return gain; } void main() { c = v * gain; }";
    let shared = options(|options| options.shared_resources = true);
    for version in ["vulkan1.0", "vulkan1.3"] {
        let compile = |flags: &[&str]| {
            compile_with("glslangValidator", &[&["--target-env", version], flags].concat(), "frag", fragment)
        };
        let text = disassemble(&compile(&[]));
        let entry = text.lines().find(|line| line.starts_with("OpEntryPoint")).unwrap();
        let twice = text.replace(entry, &format!("{entry}\n{}", entry.replace("\"main\"", "\"other\"")));
        let twice = if version == "vulkan1.0" { assemble(&twice) } else { assemble_valid(&twice) };
        for fragment in [twice, compile(&["--keep-uncalled"])] {
            let main = [spirv::Entry { stage: None, name: "main" }];
            let [_, fragment] = link_with([&compile_latest("vert", VERTEX), &fragment], &main, &shared);
            assert_eq!(lines(&fragment, &["OpVariable", "PushConstant"]), 2);
        }
    }
}

#[test]
fn a_block_whose_offsets_also_serve_transform_feedback_is_foreign() {
    let decorations = "OpDecorate %30 Block\nOpMemberDecorate %30 0 Offset 0";
    let declarations = "%30 = OpTypeStruct %4\n%31 = OpTypePointer Uniform %30\n%32 = OpVariable %31 Uniform
        %33 = OpTypePointer Output %30\n%34 = OpVariable %33 Output";
    let text = super::vertex_assembly("", decorations, declarations, "")
        .replace("%21 %22", "%21 %22 %34\nOpExecutionMode %1 Xfb\nOpName %32 \"both\"");
    assert!(variable(&read(&assemble(&text)), "both").io.flags.contains(VarFlags::FOREIGN));
}

#[test]
fn an_unused_block_of_push_constants_may_lie_outside_the_layout() {
    let vertex = "layout(push_constant) uniform P { float k; float j; }; layout(location = 1) out float second;
        void main() { second = k; }";
    let shared = options(|options| options.shared_resources = true);
    let inputs_left = |members: &str, colour: &str| {
        let fragment = format!(
            "layout(push_constant) uniform P {{ {members} }}; layout(location = 1) in float second;
            layout(location = 0) out float colour; void main() {{ colour = {colour}; }}"
        );
        let modules = [&compile_latest("vert", vertex), &compile_latest("frag", &fragment)];
        lines(&link_with(modules, &[], &shared)[1], &["OpVariable", "Input"])
    };
    let longer = "float k; layout(offset = 64) float far;";
    assert_eq!([inputs_left("float k;", "second"), inputs_left(longer, "second + far")], [0, 0]);
    assert_eq!(inputs_left(longer, "second"), 1);
}
