//! Pipelines that repeat something many times, and whose results must stay in proportion.

use super::{link_text, Linked};

const HEADER: &str = "#version 460\nlayout(binding=0) uniform U { vec4 a[256]; int n; } u;\n";
const ATTRIBUTE: &str = "layout(location=0) in vec4 A;";
const COLOR: &str = "layout(location=0) out vec4 color;";
const MOVING: &str = "--move-code --shared-resources";

fn repeat(count: u32, code: impl Fn(u32) -> String) -> String {
    (0..count).map(|index| code(index) + "\n").collect()
}

#[track_caller]
fn link_in_proportion(options: &str, stages: &[(&str, String)]) -> Linked {
    let sources: String = stages.iter().map(|(stage, code)| format!("//--- a.{stage}\n{HEADER}{code}\n")).collect();
    let linked = link_text(&format!("// link: {options}\n{sources}"));
    for file in linked.files.values() {
        let size = |folder| linked.folder.path().join(folder).join(file).metadata().unwrap().len();
        assert!(size("linked") < 2 * size("."), "{file}: {} bytes became {}", size("."), size("linked"));
    }
    linked
}

#[test]
fn an_array_that_is_often_read_whole_is_not_taken_apart() {
    let stores = repeat(28, |i| format!("v[{i}] = vec4(sin(A.xyz * {i}.5), 1);"));
    let vertex = format!("{ATTRIBUTE} layout(location=0) out vec4 v[28]; void main() {{ {stores} }}");
    let fragment = format!(
        "{COLOR} layout(location=0) in vec4 v[28]; vec4 f(vec4 x[28], int i) {{ return x[i]; }}
        void main() {{ color = vec4(0); {} }}",
        repeat(40, |i| format!("color += f(v, u.n + {i});"))
    );
    link_in_proportion("", &[("vert", vertex), ("frag", fragment)]);
}

#[test]
fn an_array_that_is_often_written_whole_is_not_taken_apart() {
    let emits = [
        repeat(60, |_| "v = s; EmitVertex();".to_owned()),
        // Freeing it of its index would copy it at each emit.
        format!("for (int i = 0; i < 24; i++) v[i] = s[i]; {}", "EmitVertex();".repeat(60)),
    ];
    for emits in emits {
        let geometry = format!(
            "layout(points) in; layout(points, max_vertices=60) out; layout(location=0) out vec4 v[24];
            void main() {{ vec4 s[24]; for (int i = 0; i < u.n; i++) s[i] = u.a[i]; {emits} }}"
        );
        let reads = repeat(24, |i| format!("color.xy += v[{i}].xz;"));
        let fragment = format!("{COLOR} layout(location=0) in vec4 v[24]; void main() {{ color = vec4(0); {reads} }}");
        link_in_proportion("", &[("geom", geometry), ("frag", fragment)]);
    }
}

#[test]
fn hoisted_code_is_not_repeated_at_many_exits() {
    let geometry = format!(
        "layout(points) in; layout(points, max_vertices=24) out; layout(location=0) in vec4 v[];
        layout(location=0) flat out vec4 w; void main() {{ {} }}",
        repeat(24, |i| format!("w = v[0] * {i}.5; EmitVertex();"))
    );
    let fragment = format!(
        "{COLOR} layout(location=0) flat in vec4 w; void main() {{ vec4 c = vec4(0); {} color = c * gl_FragCoord.x; }}",
        repeat(6, |i| format!("c += sin(w * u.a[{i}] + {i}.5);"))
    );
    link_in_proportion(MOVING, &[("geom", geometry), ("frag", fragment)]);
}

#[test]
fn a_large_expression_is_not_searched_at_many_exits() {
    let hoists = |exits| {
        let sum = (0..7).fold("sin(A * #.5)".to_owned(), |half, _| format!("({half} + {half})"));
        let sum = (0..128).fold(sum, |sum, i| sum.replacen('#', &i.to_string(), 1));
        let vertex = format!(
            "{ATTRIBUTE} layout(location=0) flat out vec4 w; void main() {{ w = {sum}; switch (u.n) {{ {} }} }}",
            repeat(exits, |i| format!("case {i}: return;"))
        );
        let fragment =
            format!("{COLOR} layout(location=0) flat in vec4 w; void main() {{ color = w * w * gl_FragCoord.x; }}");
        link_in_proportion(MOVING, &[("vert", vertex), ("frag", fragment)]).fates("w").contains(&"hoisted")
    };
    assert_eq!([hoists(2), hoists(60)], [true, false]);
}

#[test]
fn many_copies_of_an_array_are_not_all_spelled_out() {
    let copies = repeat(200, |_| "OpCopyMemory %s %v\nOpCopyMemory %v %s".to_owned());
    let vertex = format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\" %v %s
        OpDecorate %v Location 0\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpTypeFloat 32
        %i = OpTypeInt 32 1\n%n = OpConstant %i 24\n%v4 = OpTypeVector %f 4\n%a = OpTypeArray %v4 %n
        %po = OpTypePointer Output %a\n%pp = OpTypePointer Private %a\n%v = OpVariable %po Output
        %s = OpVariable %pp Private\n%main = OpFunction %void None %fn\n%l = OpLabel\n{copies}OpReturn\nOpFunctionEnd"
    );
    let fragment = format!("{HEADER}{COLOR} layout(location=0) in vec4 v[24]; void main() {{ color = v[u.n]; }}");
    let linked = link_text(&format!("// link:\n//--- a.vert.spvasm\n{vertex}\n//--- a.frag\n{fragment}"));
    assert!(linked.code("vert").matches("OpCopyMemory").count() > 380, "{}", linked.report);
}
