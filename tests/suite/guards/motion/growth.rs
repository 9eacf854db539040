//! Limits on how much code moves, and on how often it is repeated.

use super::{goes, run};

/// Makes `%v12` from `%v0` by adding a constant twelve times.
fn chain() -> String {
    (0..12).map(|at| format!("%v{} = fadd %v{at}, f32x4(0.1, 0.2, 0.3, 0.4)\n", at + 1)).collect()
}

const MOVING: &str = "link_pipeline:report:move_code:costs=slots:cost_budget=100000";

#[test]
fn an_output_is_not_rebuilt_at_great_length_for_each_of_many_vertices() {
    let is_rebuilt = |vertices: u32| {
        let text = format!(
            "shader vertex
            in @p: f32x4 location=0\nout @a: f32x4 location=0\nout @b: f32x4 location=1
            function @main {{\n%v0 = load @p\n{}store @a, %v0\nstore @b, %v12\nreturn\n}}
            shader tess_control vertices_out=1
            in @a: [f32x4; {vertices}] location=0\nin @b: [f32x4; {vertices}] location=1
            function @main {{\n%a = load @a\n%b = load @b\nforeign %a, %b [1, known side_effect]\nreturn\n}}",
            chain()
        );
        goes("b")(&run(MOVING, &text))
    };
    assert_eq!([3, 32].map(is_rebuilt), [true, false]);
}

#[test]
fn long_code_is_not_hoisted_to_each_of_many_emits() {
    let is_hoisted = |emits: u32| {
        let emit =
            |at| format!("%w{at}: f32x4 = foreign %p [{at}, known]\nstore @a, %w{at}\nstore @b, %p\nemit_vertex [0]\n");
        let text = format!(
            "shader geometry input_primitive=points output_primitive=points vertices_out={emits}
            in @p: [f32x4; 1] location=0\nout @a: f32x4 location=0\nout @b: f32x4 location=1
            function @main {{\n%first = access @p, 0\n%p = load %first\n{}return\n}}
            shader fragment
            in @a: f32x4 location=0\nin @b: f32x4 location=1
            function @main {{\n%v0 = load @a\n%b = load @b\n{}%sum = fadd %v12, %b
            foreign %sum [1, known side_effect]\nreturn\n}}",
            (0..emits).map(emit).collect::<String>(),
            chain()
        );
        goes("a")(&run(MOVING, &text))
    };
    assert_eq!([2, 32].map(is_hoisted), [true, false]);
}

#[test]
fn outputs_beyond_the_limit_on_values_stay() {
    let is_last_rebuilt = |pairs: u32| {
        let each = |piece: &str| (1..=pairs).map(|at| piece.replace('#', &at.to_string())).collect::<String>();
        let sums: String = (0..40).map(|at| format!("%v#_{} = fadd %v#_{at}, %v#_0\n", at + 1)).collect();
        let text = format!(
            "shader vertex\n{}function @main {{\n{}return\n}}\nshader fragment\n{}function @main {{\n{}return\n}}",
            each("in @p#: f32x4 location=#\nout @a#: f32x4 location=#0\nout @b#: f32x4 location=#1\n"),
            each(&format!("%v#_0 = load @p#\n{sums}store @a#, %v#_0\nstore @b#, %v#_40\n")),
            each("in @a#: f32x4 location=#0\nin @b#: f32x4 location=#1\n"),
            each("%a# = load @a#\n%b# = load @b#\nforeign %a#, %b# [1, known side_effect]\n"),
        );
        goes(&format!("b{pairs}"))(&run(MOVING, &text))
    };
    assert_eq!([2, 15].map(is_last_rebuilt), [true, false]);
}
