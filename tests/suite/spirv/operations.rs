//! What the table of operations says, and the newest instructions.

use super::tools::*;
use stagelink::ir::{Effects as E, Op, Shader};

const INPUTS: &str = "
    layout(binding = 0) uniform sampler2D image;
    layout(binding = 1) uniform sampler2DShadow shadow;
    layout(binding = 2) uniform isampler2D integers;
    layout(binding = 3, r32ui) uniform uimageBuffer counts;
    layout(location = 0) in vec3 v;
    layout(location = 1) flat in ivec2 n;";

fn foreign_effects(shader: &Shader) -> Vec<E> {
    let foreign = shader.insts(shader.entry_block()).filter(|&value| shader[value].op == Op::Foreign);
    foreign.map(|value| shader.effects(value)).collect()
}

/// Checks the flags among `relevant` of each expression, which must be one foreign instruction.
fn check(relevant: E, groups: &[(E, &[&str])]) {
    let cases: Vec<_> =
        groups.iter().flat_map(|&(flags, codes)| codes.iter().map(move |&code| (code, flags))).collect();
    let source = format!(
        "#extension GL_EXT_spirv_intrinsics : require
        #extension GL_EXT_demote_to_helper_invocation : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_ballot : require
        #extension GL_KHR_shader_subgroup_quad : require
        #extension GL_KHR_shader_subgroup_rotate : require
        spirv_instruction(id = 138) ivec2 srem(ivec2 a, ivec2 b);
        spirv_instruction(id = 185) bool unordered_less(float a, float b);
        spirv_instruction(id = 77) float pick(vec3 a, int b);
        spirv_instruction(set = \"GLSL.std.450\", id = 79) float nmin(float a, float b);
        {INPUTS} void main() {{ {} }}",
        cases.iter().map(|case| format!("{};", case.0)).collect::<String>()
    );
    let found = foreign_effects(&read(&compile_latest("frag", &source)));
    assert_eq!(found.len(), cases.len());
    for ((code, expected), found) in cases.into_iter().zip(found) {
        assert_eq!(found & relevant, expected, "{code}");
    }
}

#[test]
fn operations_say_how_their_results_follow_their_operands() {
    let smooth =
        ["abs(v)", "min(v, v)", "clamp(v, v, v)", "length(v)", "cross(v, v)", "outerProduct(v, v)", "fwidth(v)"];
    let steep = ["pow(v, v)", "exp(v)", "log2(v)", "inversesqrt(v)", "tan(v)", "acos(v)", "refract(v, v, v.x)"];
    let jumps = ["floor(v)", "atan(v, v)", "faceforward(v, v, v)", "packUnorm2x16(v.xy)", "unordered_less(v.x, v.y)"];
    let unfiltered = ["textureGather(image, v.xy)", "texture(shadow, v)", "texture(integers, v.xy)"];
    let mut groups = vec![(E::CONTINUOUS, &smooth[..]), (E::CONTINUOUS | E::STEEP, &steep), (E::EMPTY, &jumps)];
    groups.extend([
        (E::CONTINUOUS, &["texture(image, v.xy)", "textureLod(image, v.xy, v.z)"][..]),
        (E::CONTINUOUS | E::UNIT_RANGE, &["sin(v)", "cos(v)"]),
        (E::CONTINUOUS | E::STEEP | E::UNIT_RANGE, &["normalize(v)", "tanh(v)"]),
        (E::UNIT_RANGE, &["sign(v)", "step(v, v)", "smoothstep(v, v, v)"]),
        (E::UNIT_RANGE | E::WRAPS, &["fract(v)"]),
        (E::WRAPS, &["mod(v, v)"]),
        (E::EMPTY, &unfiltered),
    ]);
    check(E::CONTINUOUS | E::STEEP | E::UNIT_RANGE | E::WRAPS, &groups);
}

#[test]
fn operations_say_where_they_are_undefined() {
    check(
        E::SPECULATABLE | E::UNDEFINED_BY_FIRST | E::UNDEFINED_BY_OTHERS | E::SEES_NON_FINITE,
        &[
            (E::SPECULATABLE, &["sqrt(v)", "mod(v, v)", "bitfieldExtract(n, n.x, n.y)", "clamp(n, n, n)"]),
            (
                E::SPECULATABLE | E::SEES_NON_FINITE,
                &["isnan(v)", "isinf(v)", "nmin(v.x, v.y)", "unordered_less(v.x, v.y)"],
            ),
            (E::UNDEFINED_BY_FIRST | E::UNDEFINED_BY_OTHERS, &["srem(n, n)", "imageLoad(counts, n.x)"]),
            (E::UNDEFINED_BY_OTHERS, &["pick(v, n.x)", "subgroupBroadcast(v, 1u)"]),
            (E::UNDEFINED_BY_FIRST, &["texture(image, v.xy)"]),
            (E::EMPTY, &["dFdx(v)", "subgroupElect()"]),
        ],
    );
}

#[test]
fn operations_say_what_else_they_touch() {
    let (bound, collective) = (E::KNOWN | E::STAGE_BOUND, E::KNOWN | E::STAGE_BOUND | E::CROSS_INVOCATION);
    let texture = bound | E::READS_MEMORY | E::TEXTURE | E::EXPENSIVE;
    let older = E::from_bits((E::WRAPS.bits() << 1) - 1).unwrap();
    check(
        older,
        &[
            (E::KNOWN | E::COMPONENTWISE | E::EXPENSIVE, &["sin(v)"]),
            (E::KNOWN | E::EXPENSIVE, &["normalize(v)"]),
            (collective | E::DERIVATIVE, &["dFdx(v)"]),
            (collective, &["subgroupAdd(v)", "subgroupBallot(true)", "subgroupRotate(v, 1u)"]),
            (collective, &["subgroupQuadSwapDiagonal(v)"]),
            (texture | collective | E::DERIVATIVE | E::PLAIN_SAMPLE, &["texture(image, v.xy)"]),
            (texture | collective | E::DERIVATIVE, &["texture(image, v.xy, v.z)"]),
            (texture, &["textureLod(image, v.xy, 0.0)"]),
            (bound | E::SIDE_EFFECT | E::DISCARD, &["demote"]),
        ],
    );
    let shader = read(&compile_latest("frag", &format!("{INPUTS} void main() {{ imageAtomicAdd(counts, 0, 1u); }}")));
    let atomic = bound | E::READS_MEMORY | E::WRITES_MEMORY | E::ATOMIC | E::IMAGE | E::TEXEL_BUFFER;
    assert_eq!(foreign_effects(&shader)[1] & older, atomic);
}

#[test]
fn an_atomic_with_semantics_is_also_a_barrier() {
    let source = "#extension GL_KHR_memory_scope_semantics : require
        layout(binding = 0) buffer B { uint flag; };
        void main() { atomicAdd(flag, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease); }";
    assert!(foreign_effects(&read(&compile_latest("frag", source)))[0].contains(E::SIDE_EFFECT));
}

const TWO_OUTPUTS: &str = "
    layout(location = 0) in vec4 p; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
    void main() { gl_Position = p; a = vec4(0.25); b = p; }";

#[test]
fn an_abort_stays_with_its_message() {
    let fragment = "#extension GL_EXT_abort : require
        layout(location = 0) in vec4 a; layout(location = 1) in vec4 b; layout(location = 0) out vec4 c;
        void check() { if (b.x < 0.0) abortEXT(\"bad %f %f\", a.x, b.w); }
        void main() { check(); c = vec4(1.0); }";
    let [_, fragment] = link([&compile_latest("vert", TWO_OUTPUTS), &compile_latest("frag", fragment)]);
    assert_has(&fragment, &["OpAbortKHR", "OpFunctionCall", "OpFOrdLessThan", "%float_0_25"]);
    assert_eq!(lines(&fragment, &["OpVariable %_ptr_Input_v2float"]), 1, "{fragment}");
}

#[test]
fn replicated_composites_are_seen_through() {
    let pragma = "#pragma use_replicated_composites\n";
    let vertex = "layout(constant_id = 0) const float k = 2.0; const vec2 ks = vec2(k);
        layout(location = 0) in vec4 p; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
        layout(location = 2) out float table[3]; layout(location = 5) out vec2 s;
        void main() { gl_Position = p; a = vec4(0.25); b = vec4(p.x); table = float[](3.0, 3.0, 3.0); s = ks; }";
    let fragment = "layout(location = 0) in vec4 a; layout(location = 1) in vec4 b;
        layout(location = 2) in float table[3]; layout(location = 5) in vec2 s; layout(location = 0) out vec4 c;
        void main() { c = vec4(a.y) * b * table[int(gl_FragCoord.x)] + s.xyxy; }";
    let modules =
        [("vert", vertex), ("frag", fragment)].map(|(stage, code)| compile_latest(stage, &format!("{pragma}{code}")));
    let forms = ["OpConstantCompositeReplicateEXT", "OpSpecConstantCompositeReplicateEXT", "ConstructReplicateEXT"];
    assert_has(&disassemble(&modules[0]), &forms);
    let [_, fragment] = link(modules.each_ref());
    assert_has(&fragment, &["OpCompositeConstructReplicateEXT %v4float %float_0_25", "%float_3"]);
    assert_eq!((lines(&fragment, &["OpVariable %_ptr_Input_float"]), lines(&fragment, &["Location 1"])), (2, 0));
}

#[test]
fn a_vector_that_must_not_wrap_keeps_all_of_its_operands() {
    let vertex = "layout(location = 0) in uvec2 p; layout(location = 0) flat out uvec2 n; void main() { n = p; }";
    let fragment = "layout(location = 0) flat in uvec2 n; layout(location = 0) out uint c;
        void main() { c = (n - 1u).x; }";
    let fragment = compile_latest("frag", fragment);
    let text = disassemble(&fragment);
    let difference = text.lines().find(|line| line.contains("OpISub")).unwrap().split(' ').next().unwrap();
    let decorated = format!("OpDecorate {difference} NoUnsignedWrap\nOpDecorate %c ");
    let [_, fragment] =
        link([&compile_latest("vert", vertex), &rewritten(&fragment, &[("OpDecorate %c ", &decorated)])]);
    assert_has(&fragment, &["OpLoad %v2uint %n"]);
}
