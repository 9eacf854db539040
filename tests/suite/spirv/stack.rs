//! The deepest input that the limits allow fits the stack that `docs/c-api.md` asks for.
//!
//! An overflow aborts the tests, and names the input's thread. `STAGELINK_STACK_KIB` tries another size.

use super::tools::{compile, inputs, options, Module};
use crate::mutation::exercise::REQUESTS;
use stagelink::ir::Shader;
use stagelink::limits::{ADDRESS_STEPS, CALL_DEPTH, TYPE_DEPTH};
use stagelink::{passes, spirv, ErrorKind};

const STACK_KIB: usize = if cfg!(debug_assertions) { 512 } else { 128 };
/// For what no limit bounds: so long that a call for each step would overflow.
const LONG: usize = 3000;

fn on_small_stack(name: &str, work: impl FnOnce() + Send) {
    let size = std::env::var("STAGELINK_STACK_KIB").map_or(STACK_KIB, |size| size.parse().expect("a size in KiB"));
    let thread = std::thread::Builder::new().name(name.into()).stack_size(size << 10);
    std::thread::scope(|scope| drop(thread.spawn_scoped(scope, work).unwrap()));
}

fn run_passes(shaders: &[Shader]) {
    let text: String = shaders.iter().map(Shader::to_string).collect();
    Shader::parse_all(&text).unwrap();
    for requests in REQUESTS {
        let mut shaders = shaders.to_vec();
        // Some refuse these shaders, which takes stack too.
        requests.split(',').for_each(|request| drop(passes::run(request, &mut shaders)));
    }
}

fn link(name: &str, modules: &[Module; 2], runs_passes: bool) {
    let inputs = inputs(&modules.each_ref());
    on_small_stack(name, || {
        let options = options(|options| [options.move_code, options.shared_resources] = [true; 2]);
        let linked = spirv::link(&inputs, &[], &options).unwrap();
        assert!(linked.modules[..] != modules[..] && linked.report.to_json().contains("varyings"));
        if runs_passes {
            run_passes(&spirv::read(&inputs, &[]).unwrap());
        }
    });
}

fn assert_past_a_limit(modules: &[Module; 2]) {
    assert_eq!(spirv::read(&inputs(&modules.each_ref()), &[]).unwrap_err().kind(), ErrorKind::Limit);
}

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// A varying, a uniform, a constant and a local of nested structs or arrays, used under nested calls.
/// The uniform is at the bottom of an expression that moves.
fn nested(levels: usize, of_structs: bool, calls: usize) -> [Module; 2] {
    let (structs, ty, path, constant) = if of_structs {
        let structs = repeat(levels - 1, |level| format!("struct S{} {{ S{level} m; }};", level + 1));
        let constant = (0..levels).fold("vec2(0.5)".into(), |inner, level| format!("S{level}({inner})"));
        (format!("struct S0 {{ vec2 m; }}; {structs}"), format!("S{}", levels - 1), ".m".repeat(levels), constant)
    } else {
        let constant =
            (1..=levels).fold("vec2(0.5)".into(), |inner, level| format!("vec2{}({inner})", "[1]".repeat(level)));
        (String::new(), format!("vec2{}", "[1]".repeat(levels)), "[0]".repeat(levels), constant)
    };
    let callers = repeat(calls - 1, |level| format!("void f{}() {{ f{level}(); }}", level + 1));
    let callers = format!("{callers} void main() {{ f{}(); }}", calls - 1);
    let (chain, varyings) = (" * 0.75".repeat(40), |mode| {
        format!(
            "{structs} layout(location = 1) {mode} {ty} whole; layout(location = 3) {mode} {ty} part;
            layout(location = 5) {mode} {ty} dead; layout(location = 7) {mode} vec2 moved;"
        )
    });
    let vertex = format!(
        "{} layout(location = 0) in vec4 p; layout(binding = 0) uniform U {{ {ty} deep; }} u;
        {ty} global = {constant};
        void f0() {{
            {ty} local = global; local{path}.x = p.x;
            whole = local; dead = u.deep; part{path} = p.yz; moved = u.deep{path}{chain}; gl_Position = p;
        }} {callers}",
        varyings("out")
    );
    let fragment = format!(
        "{} layout(location = 0) out vec2 colour;
        void f0() {{ {ty} local = whole; colour = local{path} * part{path}.y + moved; }} {callers}",
        varyings("in")
    );
    [compile("vert", &vertex), compile("frag", &fragment)]
}

#[test]
fn types_and_calls_at_their_limits() {
    // The vector, the uniform block and the pointer are levels too.
    let levels = TYPE_DEPTH - 3;
    link("nested structs", &nested(levels, true, CALL_DEPTH), true);
    link("nested arrays", &nested(levels, false, CALL_DEPTH), true);
    assert_past_a_limit(&nested(levels + 1, true, 1));
    assert_past_a_limit(&nested(1, true, CALL_DEPTH + 1));
}

#[test]
fn long_expressions_and_deep_control_flow() {
    let shapes = [
        ("affine steps", "x = x * 0.75 + u.scale;".repeat(LONG / 2)),
        ("movable steps", "x = x * 0.75;".repeat(1000)),
        ("uniform steps", format!("x = u.scale; {}", "x = sin(x);".repeat(LONG))),
        ("branches in a row", "if (x > u.scale) x = -x;".repeat(LONG / 3)),
        ("nested branches", format!("{} x = -x; {}", "if (x > u.scale) {".repeat(LONG / 4), "}".repeat(LONG / 4))),
        ("nested loops", format!("{} x = -x; {}", "while (x > u.scale) {".repeat(LONG / 4), "}".repeat(LONG / 4))),
        (
            "constant steps",
            repeat(LONG, |at| format!("const int c{} = c{at} + 1;", at + 1)) + &format!("x *= c{LONG};"),
        ),
    ];
    for (name, code) in shapes {
        let shared = "layout(binding = 0) uniform U { float scale; } u; layout(constant_id = 0) const int c0 = 1;";
        let vertex = format!(
            "{shared} layout(location = 0) in vec4 p;
            layout(location = 1) out float a; layout(location = 2) out float b;
            void main() {{ float x = p.x; a = x; {code} b = x; gl_Position = p; }}"
        );
        let fragment = format!(
            "{shared} layout(location = 1) in float a; layout(location = 2) in float b;
            layout(location = 0) out vec2 colour; void main() {{ float x = a; {code} colour = vec2(x, b); }}"
        );
        link(name, &[compile("vert", &vertex), compile("frag", &fragment)], false);
    }
}

#[test]
fn long_addresses_and_floating_values() {
    let copies = |name: &str, count| repeat(count, |at| format!("%{name}{} = copy %{name}{at}\n", at + 1));
    let (values, addresses, last) = (copies("v", LONG), copies("p", ADDRESS_STEPS - 1), ADDRESS_STEPS - 1);
    let text = format!(
        "stagelink 1\nshader vertex\nout @a: f32 location=1\n%v0 = copy 0.5\n{values}
        function @main {{\n%p0 = copy @a\n{addresses}store %p{last}, %v{LONG}\nreturn\n}}
        shader fragment\nin @a: f32 location=1\nout @colour: f32 location=0
        function @main {{\n%p0 = copy @a\n{addresses}copy_memory @colour, %p{last}\nreturn\n}}"
    );
    on_small_stack("copies", || run_passes(&Shader::parse_all(&text).unwrap()));
}
