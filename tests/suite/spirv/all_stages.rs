//! What is known of a value carries through all five stages of unoptimised GLSL.

use super::tools::*;
use stagelink::spirv;

const VARYINGS: [&str; 5] = ["view", "light", "tint", "factor", "steps"];

/// A declaration or statement for each varying, with `@` for its name and `#` for its location.
fn each(pattern: &str) -> String {
    let one = |(location, name): (usize, &&str)| pattern.replace('@', name).replace('#', &location.to_string());
    VARYINGS.iter().enumerate().map(one).collect()
}

/// `view` and `light` follow from one vector, `tint` is uniform, and `factor` is a constant that
/// decides the only branch to need `steps`.
fn pipeline() -> [Module; 5] {
    let (inputs, outputs) = (each("layout(location = #) in vec4 @_in[];"), each("layout(location = #) out vec4 @;"));
    let vertex = format!(
        "layout(location = 0) in vec4 position;
        layout(location = 1) in vec4 weights;
        layout(binding = 0) uniform Scene {{ mat4 model; vec4 lamp; vec4 colour; }} scene;
        {outputs}
        vec4 negated(vec4 value) {{ return -value; }}
        void fill(out vec4 value) {{ value = vec4(1, 2, 3, 4); }}
        void main() {{
            gl_Position = scene.model * position;
            view = negated(gl_Position);
            light = scene.lamp - gl_Position;
            tint = scene.colour * 2.0;
            fill(factor);
            steps = weights;
        }}"
    );
    let control = format!(
        "layout(vertices = 3) out; {inputs} {}
        void main() {{ {} gl_TessLevelInner[0] = 2.0; gl_TessLevelOuter = float[](2.0, 2.0, 2.0, 2.0); }}",
        each("layout(location = #) out vec4 @[];"),
        each("@[gl_InvocationID] = @_in[gl_InvocationID];")
    );
    let evaluation = format!(
        "layout(triangles) in; {inputs} {outputs}
        void main() {{ {} gl_Position = vec4(gl_TessCoord, 1.0); }}",
        each("@ = gl_TessCoord.x * @_in[0] + gl_TessCoord.y * @_in[1] + gl_TessCoord.z * @_in[2];")
    );
    let geometry = format!(
        "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; {inputs} {outputs}
        void pass_on(int i) {{ {} gl_Position = gl_in[i].gl_Position; EmitVertex(); }}
        void main() {{ for (int i = 0; i < 3; i++) pass_on(i); }}",
        each("@ = @_in[i];")
    );
    let fragment = format!(
        "{} layout(location = 0) out vec4 colour;
        void main() {{
            float sum = 0.0;
            for (int i = 0; i < int(steps.x); i++) sum += steps.y;
            colour = tint * factor * dot(normalize(view), normalize(light));
            if (factor.x > 5.0) colour += sum;
        }}",
        each("layout(location = #) in vec4 @;")
    );
    [("vert", vertex), ("tesc", control), ("tese", evaluation), ("geom", geometry), ("frag", fragment)]
        .map(|(stage, source)| compile(stage, &source))
}

#[test]
fn one_vector_travels_through_every_boundary() {
    let options = options(|options| {
        (options.move_code, options.shared_resources, options.target.costs) =
            (true, true, stagelink::link::Costs::slots())
    });
    let modules = pipeline();
    link_with(modules.each_ref(), &[], &options);
    let report = spirv::link(&inputs(&modules.each_ref()), &[], &options).unwrap().report;
    let slots: Vec<_> =
        report.boundaries.iter().map(|boundary| (boundary.before.len(), boundary.after.len())).collect();
    assert_eq!(slots, [(5, 1); 4], "{report}");
}
