//! The interpreter gives values worked out by hand, and tells apart what a pass must not confuse.

use super::{run, Draw, Event, Tolerance, Trace, BARRIER};
use stagelink::ir::Shader;

fn trace(text: &str) -> Trace {
    run(&Shader::parse_all(&format!("stagelink 1\n{text}")).unwrap(), &Draw::default()).unwrap()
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
          foreign [{BARRIER}, known side_effect]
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
    assert_eq!(captured(&looks_ahead.replace(&BARRIER.to_string(), "1")), [None, None]);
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
