//! The rule on rounding, against the manual's table.

use super::tools::{compile, disassemble, inputs, options, Module};
use stagelink::ir::Stage;
use stagelink::link::{Fate, Specialization};
use stagelink::spirv::Linked;

const SHARED: &str = "
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 0) uniform U { vec4 v; float x; int n; } u;
    layout(constant_id = 0) const float K = 1;
    float large() { return u.x * 64; }";

/// A stage that writes `a` and `b`, which have these qualifiers.
fn vertex(qualifiers: &str, body: &str) -> Module {
    let outputs =
        format!("layout(location = 0) {qualifiers} out vec4 a; layout(location = 1) {qualifiers} out vec4 b;");
    compile("vert", &format!("{SHARED} {outputs} layout(location = 0) in vec4 p; void main() {{ a = p; {body}; }}"))
}

fn fragment(qualifiers: &str, body: &str) -> Module {
    let source = format!(
        "{SHARED}
        layout(binding = 1) uniform sampler2D image;
        layout(binding = 2, rgba8) uniform image2D target;
        layout(binding = 3) buffer B {{ vec4 stored; }};
        layout(constant_id = 1) const float LARGE = 64;
        layout(constant_id = 2) const float SMALL = 0.125;
        layout(constant_id = 3) const int SIDE = 8;
        layout(location = 0) {qualifiers} in vec4 a;
        layout(location = 1) {qualifiers} in vec4 b;
        layout(location = 0) out vec4 colour;
        void main() {{ vec4 c = vec4(0); {body}; }}"
    );
    compile("frag", &source)
}

/// Links with `K` set to 2 to the power of `exponent`.
fn link(stages: &[&Module], exponent: i32) -> Linked {
    let bits = 2f32.powi(exponent).to_bits().into();
    let options = options(|options| {
        (options.move_code, options.shared_resources, options.report) = (true, true, true);
        options.specializations = vec![Specialization { stage: Stage::Fragment, id: 0, bits }];
    });
    stagelink::spirv::link(&inputs(stages), &[], &options).unwrap()
}

fn has_fate(linked: &Linked, fate: Fate) -> bool {
    linked.report.boundaries[0].varyings.iter().any(|varying| varying.fate == fate)
}

/// The bits that stand between `b` and the picture: 12, less the largest exponent of `K` at which `b` stops travelling.
/// None if no factor is small enough.
fn gain(stages: &[&Module]) -> Option<i32> {
    let exponents: Vec<_> = (-19..=28).collect();
    let count = exponents.partition_point(|&exponent| link(stages, exponent).report.boundaries[0].after.len() == 1);
    Some(12 - exponents[count.checked_sub(1)?])
}

#[track_caller]
fn assert_rows<T: PartialEq + std::fmt::Debug>(rows: &[(&str, T)], measure: impl Fn(&str) -> T) {
    let found = rows.iter().map(|(code, expected)| (code, expected, measure(code)));
    let wrong = found.filter(|(_, expected, found)| *expected != found);
    let wrong: Vec<_> = wrong.map(|(code, expected, found)| format!("{code}: {found:?}, not {expected:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each row computes `c` from `b`. A gain of 99 stands for too many.
#[track_caller]
fn assert_gains(rows: &[(&str, i32)]) {
    let producer = vertex("", "b = p + u.v");
    let consumer = |code: &str| fragment("", &format!("{code}; colour = c * K * sin(a)"));
    assert_rows(rows, |code| gain(&[&producer, &consumer(code)]).unwrap_or(99));
}

#[test]
fn a_factor_gains_its_size() {
    assert_gains(&[
        ("c = b", 0),
        ("c = b * 64", 6),
        ("c = 0.125 * b", -3),
        ("c = b / 0.125", 3),
        ("c = b * u.x", 0),
        ("c = b * LARGE", 6),
        ("c = b * large()", 6),
        ("c = b * (a * 8 + 64)", 6),
        ("c = b * fma(a, vec4(8), vec4(64))", 6),
        ("c = b * fma(a * 8, vec4(8), vec4(2))", 6),
        ("c = b * mix(a, vec4(8), u.x * 4)", 5),
        ("c = b * dot(a.xy, vec2(2, 64))", 6),
        ("c = b * (a / 0.125)", 3),
        ("c = b * max(a * 64, 2)", 6),
        ("c = b * sin(a * 64)", 0),
        ("c = b * (u.n > 0 ? 2.0 : 64.0)", 6),
        ("c = b * gl_FragCoord.x", 11),
        ("c = b * gl_FragCoord.z", 0),
        ("c = b * texture(image, a.xy * 64)", 0),
        ("c = b * cross(a.xyz * 8, u.v.xyz * 4).x", 5),
        ("c = b * exp2(u.x * 4)", 6),
        ("c = b * pow(8, 2 + u.x)", 6),
        ("c = fma(b, vec4(64), a)", 6),
        ("c = fma(a, vec4(64), b)", 0),
        ("c = mix(vec4(2), vec4(64), b)", 6),
        ("c = mix(b, vec4(2), u.x * 8)", 3),
        ("c = vec4(dot(b, vec4(1, 2, 8, 1)))", 3),
        ("c = vec4(dot(vec4(64, 2, 8, 1), b))", 6),
        ("c = reflect(b, vec4(8))", 3),
        ("c = b * b", 1),
        ("c = fma(b, b, a)", 1),
        ("c = fma(a * 8, b, a)", 3),
        ("c = reflect(b * 8, u.v)", 6),
        ("c = min(b, 64)", 0),
        ("c = b * pow(4, 3 + u.x)", 6),
        ("c = b * mix(2, 64, a.x > 0)", 6),
        ("mediump float k = u.x * 64; c = b * k", 6),
        ("c = b * float(float16_t(u.x) * 64.0hf)", 6),
    ]);
}

#[test]
fn integers_and_doubles_have_sizes_too() {
    assert_gains(&[
        ("c = b * (u.n + 64)", 6),
        ("c = b * (u.n * 8 * 8)", 6),
        ("c = b * (SIDE * SIDE)", 6),
        ("c = b * (2 << (u.n & 4))", 5),
        ("c = b * int[](2, 64, 8)[u.n]", 6),
        ("int k = -2; if (u.n > 0) k = -64; c = b * k", 6),
        ("double k = 2; if (u.n > 0) k = 64; c = b * float(k)", 6),
        ("c = b * textureSize(image, 0).x", 11),
        ("c = ldexp(b, ivec4(8))", 11),
        ("int k = 2; if (u.n > 0) k = 8; c = ldexp(b, ivec4(k))", 11),
    ]);
}

#[test]
fn a_difference_of_values_that_vary_gains_ten_bits() {
    assert_gains(&[
        ("c = b + sin(a)", 0),
        ("c = b - u.v", 0),
        ("c = u.v - b", 0),
        ("c = b - sin(a)", 10),
        ("c = b + sin(a) * -1", 10),
        ("c = b - -sin(a)", 0),
        ("c = -b + -sin(a)", 0),
        ("c = b + (u.v * -1 - sin(a))", 10),
        ("c = b + (u.n > 0 ? -sin(a) : sin(a))", 0),
        ("c = fma(b, vec4(-1), sin(a))", 10),
        ("c = fma(sin(a), vec4(-1), b)", 10),
        ("c = mix(sin(a), -b, 0.5)", 10),
        ("c = vec4(dot(b, vec4(1, -1, 1, -1)))", 10),
        ("c = cross(b.xyz, a.xyz).xyzz * b.w", 10),
        ("c = cross(b.xyz, u.v.xyz * 8).xyzz + b.w", 3),
        ("c = b / sin(a) - 1", 13),
        ("c = 1 - b / sin(a)", 13),
        ("c = (b / sin(a) + 1) - 2", 13),
        ("c = (1 + b / sin(a)) - 2", 13),
        ("c = b + mix(-sin(a), sin(a), 0.5)", 0),
        ("c = b - texture(image, u.v.xy)", 10),
        ("c = b - mix(u.v, vec4(1), greaterThan(a, u.v))", 10),
        ("c = b / u.v - 1", 3),
        ("c = u.v / b - 1", 3),
    ]);
}

#[test]
fn a_pole_gains_more_the_nearer_the_code_expects_it() {
    assert_gains(&[
        ("c = b / a", 3),
        ("c = 8 / b", 6),
        ("c = normalize(b)", 3),
        ("c = normalize(b * 0.125)", 3),
        ("c = b / max(a, 0)", 3),
        ("c = b / max(a, 0.125)", 6),
        ("c = b / (abs(a) + 0.125)", 6),
        ("c = b / (0.125 + abs(a))", 6),
        ("c = b / (abs(a) * 0.125 + 1)", 3),
        ("c = b / (abs(a) * 0.125 + a)", 3),
        ("c = b / (a / 8)", 6),
        ("c = b / (a * 0.5 * 0.25)", 6),
        ("c = b / SMALL", 6),
        ("c = b / (u.n > 0 ? 1 : 0.125)", 6),
        ("c = 1 / max(b, 0.125)", 9),
        ("c = b * (1 / max(a, 0.125))", 3),
        ("c = exp(-b * 8)", 6),
        ("c = pow(abs(b), vec4(16))", 4),
    ]);
}

#[test]
fn a_value_that_may_rest_at_the_edge_of_a_domain_stays() {
    assert_gains(&[
        ("c = sqrt(b)", 99),
        ("c = acos(b * u.x + 1)", 99),
        ("c = sqrt(min(b, 1))", 99),
        ("c = sqrt(abs(a) + b)", 99),
        ("c = sqrt(b * a)", 99),
        ("c = sqrt(abs(b) - gl_FragCoord.z)", 99),
        ("c = pow(b, vec4(2.2))", 99),
        ("c = pow(max(b, 0), vec4(0.2))", 99),
        ("c = pow(max(b, 0), vec4(0.5))", 3),
        ("c = pow(a, b)", 3),
        ("c = sqrt(max(b, 0))", 3),
        ("c = sqrt(abs(b))", 3),
        ("c = sqrt(max(b, u.v * 0.001))", 99),
        ("c = sqrt(abs(b) * abs(a))", 3),
        ("c = sqrt(min(abs(b), 1))", 3),
        ("c = sqrt(b * b)", 4),
        ("c = vec4(sqrt(dot(b, b)))", 3),
        ("c = vec4(sqrt(length(b)))", 3),
    ]);
}

#[test]
fn steps_and_wraps_gain_too_many() {
    assert_gains(&[
        ("c = floor(b)", 99),
        ("c = fract(b)", 99),
        ("c = fract(b * 1e-30 * u.x * 1e-30)", 99),
        ("c = dFdx(b)", 99),
        ("c = vec4(floatBitsToInt(b))", 99),
        ("c = vec4(b.x > 0) + b", 99),
        ("c = b; gl_FragDepth = b.x", 99),
        ("c = b; stored = b", 99),
        ("c = b; atomicStore(stored.x, b.x * K, gl_ScopeDevice, 0, 0)", 99),
        ("c = b; imageStore(target, ivec2(0), b * K * 8)", 3),
        ("c = b; float whole; modf(b.x, whole); c.x = whole", 99),
        ("c = b; gl_FragDepth = u.x; stored = u.v", 0),
    ]);
}

#[test]
fn a_loop_gains_the_growth_of_sixteen_turns() {
    assert_gains(&[
        ("for (int i = 0; i < u.n; i++) c += sin(b)", 0),
        ("for (int i = 0; i < u.n; i++) c += sin(b * i)", 4),
        ("for (float f = 0; f < u.x; f++) c += sin(b * f)", 4),
        ("for (int i = 0; i < u.n; i++) c += sin(b * (1 << i))", 16),
        ("for (float f = 1; f < u.x; f *= 2) c += sin(b * f)", 17),
        ("for (float f = 1; f < u.x; f = 64) c += sin(b * f)", 6),
        ("for (float f = 1; f < u.x; f += f * 2) c += sin(b * f)", 17),
        ("for (float f = 1; f < u.x; f = f * 2 + 1) c += sin(b * f)", 17),
        ("c = b; for (int i = 0; i < u.n; i++) c = c * c - 1.1", 99),
        ("c = b; for (int i = 0; i < u.n; i++) c = 1 - abs(c + c)", 99),
        ("c = b; for (int i = 0; i < u.n; i++) c = fma(c, sin(c), u.v)", 99),
        ("c = b; for (int i = 0; i < u.n; i++) c = c * 0.5 + i", 0),
    ]);
}

#[test]
fn what_follows_a_sample_does_not_count() {
    let producer = vertex("", "b = p + u.v");
    let rows = [("texture(image, b.xy * K)", Some(6)), ("fract(texture(image, b.xy * K) * 1e6)", Some(6))];
    assert_rows(&rows, |code| gain(&[&producer, &fragment("", &format!("colour = {code} * sin(a)"))]));
}

#[test]
fn the_difference_starts_at_the_largest_value_that_moves() {
    let consumer = fragment("", "colour = b * K * sin(a)");
    let rows = [
        ("b = p * 64", 6),
        ("b = (p + 64) - 64", 6),
        ("b = (p + 64) * 0.125", 3),
        ("b = (p + large()) - large()", 6),
        ("a = p + 64; b = a - 64", 6),
        ("a = sin(p + 64); b = a + 1", 0),
        ("b = (p - (p * u.v).yzwx) + 1", 10),
        ("b = (p - p.yzwx) / 2", 9),
        ("mediump vec4 narrow = p; a = narrow; b = narrow + narrow.yzwx", 99),
        ("a = sin(p - p.yzwx); b = a * u.x", 0),
        ("b = p + 1; if (u.n > 0) b = p + 64", 99),
    ];
    assert_rows(&rows, |code| gain(&[&vertex("", code), &consumer]).unwrap_or(99));
}

#[test]
fn scaling_down_earns_nothing_ahead_of_a_normalization() {
    let stages = [&vertex("", "a = p + 64; b = (65 - a) * 0.125"), &fragment("", "colour = normalize(b) * K * sin(a)")];
    assert_eq!(gain(&stages), Some(6 + 3));
}

#[test]
fn what_a_uniform_can_make_infinite_is_not_interpolated_ahead_of_its_bound() {
    let producer = vertex("", "b = sin(p)");
    let rows = [
        ("clamp((a + b) * 3 + 0.5, 0, 1)", true),
        ("sin((a + b) * u.x)", true),
        ("clamp(sin((a + b) * u.x), 0, 1)", true),
        ("abs((a + b) * u.x)", true),
        ("clamp((a + b) * u.n, 0, 1)", true),
        ("((a + b) * u.x) / gl_FragCoord.z", true),
        ("clamp((a + b) * u.x, 0, 1)", false),
        ("clamp((a + b) * u.x + gl_FragCoord.z, 0, 1)", false),
        ("max(u.x - a + b, 0)", false),
        ("exp2((a + b) * u.x)", false),
        ("1 / ((a + b) * u.x)", false),
        ("tanh((a + b) * u.x)", false),
        ("scaled * 8 + clamp(scaled, 0, 1)", false),
        ("clamp(scaled, 0, 1) + scaled * 8", false),
        ("clamp((a + b) * abs(u.x), 0, 1)", false),
        ("sin((a + b) * u.x * 4) * clamp((a + b) * u.x, 0, 1) + sin((a + b) * u.x * 2)", false),
    ];
    assert_rows(&rows, |code| {
        let linked = link(&[&producer, &fragment("", &format!("vec4 scaled = (a + b) * u.x; colour = {code}"))], 0);
        let code = disassemble(&linked.modules[0]);
        code.contains("OpAccessChain %_ptr_Uniform") || code.contains("%float_3")
    });
}

#[test]
fn flat_and_uniform_arithmetic_stays_apart_from_a_hash() {
    let hash = |seed: &str| format!("fract(sin({seed} * 78.233) * 43758.5)");
    for (qualifiers, produced, seed, fate) in [
        ("flat", "b = sin(p) * 37.3", "dot(b, u.v)", Fate::Hoisted),
        ("flat", "b = p * 12.9898", "(b + gl_FragCoord)", Fate::Rebuilt),
        ("flat", "b = u.v * 12.9898", "(b + gl_FragCoord)", Fate::Uniform),
    ] {
        let producer = vertex(qualifiers, produced);
        let moves = |code: &str| {
            let consumer = fragment(qualifiers, &format!("colour = {code} * sin(a * gl_FragCoord.z)"));
            has_fate(&link(&[&producer, &consumer], 0), fate)
        };
        assert_eq!([moves(seed), moves(&hash(seed))], [true, false], "{produced}");
    }
}

#[test]
fn uniform_arithmetic_stays_apart_from_what_magnifies_its_rounding() {
    let producer = vertex("flat", "b = u.v * 3");
    let rows = [
        ("b * 64", true),
        ("floor(b)", false),
        ("b * 65536", false),
        ("fract(b)", false),
        ("fract(b * 0.001)", false),
        ("floatBitsToInt(b)", false),
    ];
    assert_rows(&rows, |code| {
        let consumer = fragment("flat", &format!("colour = {code} * sin(a * gl_FragCoord.z)"));
        has_fate(&link(&[&producer, &consumer], 0), Fate::Uniform)
    });
}

#[test]
fn what_a_later_stage_does_counts_too() {
    let (producer, consumer) = (vertex("", "b = p + u.v"), fragment("", "colour = b * K * sin(a)"));
    let rows = [
        ("next_b = b[0]", Some(0)),
        ("next_b = b[0] * 64", Some(6)),
        ("next_b = b[0]; gl_Position = b[0]", None),
        ("next_b = b[0]; captured = b[0]", None),
    ];
    assert_rows(&rows, |code| {
        let source = format!(
            "layout(points) in; layout(points, max_vertices = 1) out;
            layout(location = 0) in vec4 a[]; layout(location = 1) in vec4 b[];
            layout(location = 0) out vec4 next_a; layout(location = 1) out vec4 next_b;
            layout(location = 2, xfb_buffer = 0, xfb_offset = 0) out vec4 captured;
            void main() {{ next_a = sin(a[0]); {code}; EmitVertex(); }}"
        );
        gain(&[&producer, &compile("geom", &source), &consumer])
    });
}
