//! The interpreter gives values worked out by hand, and tells apart what a pass must not confuse.

use super::hazards::Fault;
use super::{run, Draw, Event, Tolerance, Trace, BARRIER, READ_FIRST};
use stagelink::ir::Shader;

fn trace(text: &str) -> Trace {
    run(&Shader::parse_all(&format!("stagelink 1\n{text}")).unwrap(), &Draw::default()).unwrap()
}

fn faults(text: &str) -> Vec<Fault> {
    trace(text).hazards.faults.into_iter().collect()
}

fn vertex_shader(declarations: &str, code: &str) -> String {
    format!("shader vertex {declarations}\nfunction @main {{\n{code}\nreturn\n}}")
}

fn floats(trace: &Trace, is_wanted: fn(&Event) -> bool) -> Vec<Option<f64>> {
    let wanted = trace.events.iter().filter(|(event, _)| is_wanted(event));
    wanted.map(|(_, (scalar, datum))| datum.is_defined.then(|| datum.float(scalar.bits))).collect()
}

#[test]
fn loops_calls_and_matrices() {
    let text = "shader vertex
        out @o: f32x4 location=0
        function @main {
          local @sum: f32x2 init=f32x2(1.0, 2.0)
        start:
          jump [loop]
        loop:
          %i: i32 = phi 0, %next [start, loop]
          call @sum [@turn]
          %next = iadd %i, 1
          %more = slt %next, 2
          branch %more [loop, done]
        done:
          %sum = load @sum
          %half: f16 = ftof 0.1
          %back: f32 = ftof %half
          %all: f32x4 = construct %sum, %back, undef f32
          store @o, %all
          return
        }
        function @turn {
          %p: *f32x2 = param
          %m: f32x2x2 = construct f32x2(1.0, 2.0), f32x2(3.0, 4.0)
          %v = load %p
          %turned: f32x2 = matmul %m, %v
          store %p, %turned
          return
        }";
    let first_vertex = floats(&trace(text), |event| matches!(event, Event::Output { number: 0, .. }));
    assert_eq!(first_vertex, [Some(37.0), Some(54.0), Some(0.0999755859375), None]);
}

#[test]
fn control_invocations_see_each_other_after_a_barrier() {
    let text = format!(
        "shader tess_control
        out @own: [f32; 3] location=0
        out @last: f32 location=patch:0
        function @main {{
          %id: u32 = load_system [invocation_id]
          %own = access @own, %id
          %number: f32 = utof %id
          store %own, %number
          foreign [{BARRIER}, known side_effect cross_invocation]
          %next = iadd %id, 1
          %wrapped = umod %next, 3
          %other = access @own, %wrapped
          copy_memory @last, %other
          return
        }}
        shader tess_eval
        in @own: [f32; 32] location=0
        in @last: f32 location=patch:0
        out @o: f32x2 location=0 explicit_xfb_offset xfb_stride=8
        function @main {{
          %second = access @own, 1
          %own = load %second
          %last = load @last
          %both: f32x2 = construct %own, %last
          store @o, %both
          return
        }}"
    );
    let captured = |text: &str| floats(&trace(text), |event| matches!(event, Event::Captured { byte: 8..16, .. }));
    assert_eq!(captured(&text), [Some(1.0), Some(0.0)]);
    let looks_ahead = text.replace("copy_memory @last,", "copy_memory %own,");
    assert_eq!(captured(&looks_ahead), [Some(2.0), None]);
    assert_eq!(faults(&text), [Fault::DataRace], "all write the patch, each with another value");
    let no_race = text.replace("copy_memory @last, %other", "%seen = load %other\nstore @last, 1.0");
    assert_eq!(faults(&no_race), []);
    assert_eq!(faults(&no_race.replace(&BARRIER.to_string(), "1")), [Fault::DataRace]);
}

#[test]
fn each_way_to_interpolate_differs() {
    let drawn = |qualifier: &str| {
        trace(&format!(
            "shader vertex\nin @a: f32 location=0\nout @v: f32 location=0\nfunction @main {{\ncopy_memory @v, @a\nreturn\n}}
            shader fragment\nin @v: f32 {qualifier}\nout @c: f32 location=0\nfunction @main {{\ncopy_memory @c, @v\nreturn\n}}"
        ))
    };
    let smooth = drawn("location=0");
    assert_eq!(smooth.admits(&drawn("location=0 smooth"), Tolerance::Exact), Ok(()));
    for other in ["flat", "noperspective", "centroid", "sample", "mediump", "component=1", "per_primitive"] {
        assert!(smooth.admits(&drawn(&format!("location=0 {other}")), Tolerance::Rounding).is_err(), "{other}");
    }
}

#[test]
fn undefined_behaviour_counts_in_any_component_even_if_unused() {
    let cases = [
        ("%x = umod u32x2(4, 4), u32x2(3, 0)", Some(Fault::ZeroDivisor)),
        ("%x = sdiv 4, undef i32", Some(Fault::ZeroDivisor)),
        ("%x = sdiv i32x2(1, -2147483648), -1", Some(Fault::DivisionOverflow)),
        ("%x = sdiv i32x2(1, -2147483647), -1", None),
        ("%x: u32x2 = ftou f32x2(-0.5, 4e9)", None),
        ("%x: u32x2 = ftou f32x2(1.0, -1.0)", Some(Fault::ConversionOutOfRange)),
        ("%x: i32 = ftos 3e9", Some(Fault::ConversionOutOfRange)),
        ("%p = access @table, 2\n%x = load %p", Some(Fault::IndexOutOfRange)),
        ("%x: i32 = foreign 0, i32x2(1, 2) [1, known undefined_by_others]", None),
        ("%x: i32 = foreign 1, i32x2(1, 0) [1, known undefined_by_others]", Some(Fault::ForeignOperand)),
    ];
    let shader = |code| vertex_shader("\nprivate @table: [f32; 2]", code);
    for (code, fault) in cases {
        assert_eq!(faults(&shader(code)), fault.as_slice(), "{code}");
        assert_eq!(trace(&shader("")).admits(&trace(&shader(code)), Tolerance::Exact).is_err(), fault.is_some());
    }
}

#[test]
fn only_descriptors_and_ranges_that_were_touched_may_be() {
    let buffers =
        "\nblock $B {\na: f32 offset=0\nb: f32 offset=16\nc: f32 offset=32\n}\nuniform_buffer @all: [$B; 2] binding=0";
    let reading = |part| trace(&vertex_shader(buffers, &format!("%p = access @all, {part}\n%x = load %p")));
    let is_admitted = |part| reading("1, 1").admits(&reading(part), Tolerance::Exact).is_ok();
    assert_eq!(["1, 0", "1, 1", "1, 2", "0, 0"].map(is_admitted), [true, true, false, false]);
}

#[test]
fn only_a_shader_that_preserves_infinity_can_test_for_it() {
    let code = "%infinite: bool = foreign f32(0x7f800000) [1, known sees_non_finite]
        %x = select %infinite, 1.0, 2.0
        store @o, %x";
    let output = |flag| {
        let text = vertex_shader(&format!("{flag}\nout @o: f32 location=0"), code);
        floats(&trace(&text), |event| matches!(event, Event::Output { number: 0, .. }))
    };
    assert_eq!([output("preserve_inf_nan"), output("")], [[Some(1.0)], [None]]);
}

#[test]
fn a_block_that_leaves_a_loop_runs_with_the_invocations_of_its_iteration() {
    let text = format!(
        "shader tess_control
        function @main {{
        start:
          %id: u32 = load_system [invocation_id]
          %key = and %id, 1u
          %number: f32 = utof %id
          jump [loop]
        loop:
          %first: u32 = foreign %key [{READ_FIRST}, known cross_invocation]
          %is_first = ieq %first, %key
          branch %is_first [inside, again]
        inside:
          %inside: f32 = foreign %number [{READ_FIRST}, known cross_invocation]
          jump [after]
        again:
          jump [loop]
        after:
          %after: f32 = foreign %number [{READ_FIRST}, known cross_invocation]
          foreign %inside, %after [1, known side_effect]
          return
        }}"
    );
    let shown = floats(&trace(&text), |event| matches!(event, Event::SideEffect { index: 1.., .. }));
    assert_eq!(shown, [0.0, 0.0, 1.0, 0.0, 0.0, 0.0].map(Some));
    let barrier = format!("foreign [{BARRIER}, known side_effect cross_invocation]\njump [after]");
    assert_eq!(faults(&text.replace("jump [after]", &barrier)), [Fault::DivergentBarrier]);
}
