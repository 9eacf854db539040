//! SPIR-V in and out. These tests need glslang, glslc and SPIRV-Tools.

mod all_stages;
mod bad_input;
mod compilers;
mod entry_points;
mod grammar;
mod operations;
mod reading;
mod rebuilding;
mod resources;
mod rounding;
mod sizes;
mod specialization;
mod stack;
mod stages;
mod targets;
pub mod tools;
mod unknown;
mod unlinked;
mod variables;
mod volatile;

/// Writes a live, a dead and a constant varying, one of them in a helper function.
const VERTEX: &str = "
    layout(location = 0) in vec4 position;
    layout(binding = 0) uniform Camera { mat4 view; vec4 tint; } camera;
    layout(location = 0) out vec2 uv;
    layout(location = 1) out vec4 dead;
    layout(location = 2) out float fixed_value;
    layout(location = 3) out float depth;
    vec4 shade(vec4 colour) { return sqrt(colour * camera.tint); }
    void main() {
        gl_Position = camera.view * position;
        uv = position.xy;
        dead = shade(position);
        fixed_value = 0.25;
        float sum = 0.0;
        for (int i = 0; i < int(position.w); i++) sum += sin(position.z * float(i));
        depth = sum;
    }";

const FRAGMENT: &str = "
    layout(binding = 1) uniform sampler2D image;
    layout(location = 0) in vec2 uv;
    layout(location = 1) in vec4 dead;
    layout(location = 2) in float fixed_value;
    layout(location = 3) in float depth;
    layout(location = 0) out vec4 colour;
    float fog() { return exp(-depth); }
    void main() {
        vec4 unused = dead * 2.0;
        if (depth < 0.0) discard;
        colour = texture(image, uv) * fixed_value * fog();
    }";

/// A vertex shader in assembly with outputs `%20` and `%21` at locations 0 and 1, and input `%22`.
pub fn vertex_assembly(preamble: &str, decorations: &str, declarations: &str, body: &str) -> String {
    format!(
        "OpCapability Shader\n{preamble}
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %1 \"main\" %20 %21 %22
        OpDecorate %20 Location 0\nOpDecorate %21 Location 1\nOpDecorate %22 Location 0\n{decorations}
        %2 = OpTypeVoid\n%3 = OpTypeFunction %2\n%4 = OpTypeFloat 32\n%5 = OpTypeInt 32 0
        %6 = OpTypePointer Output %4\n%7 = OpTypePointer Input %4\n%8 = OpConstant %4 0.5\n%9 = OpConstant %5 1
        %20 = OpVariable %6 Output\n%21 = OpVariable %6 Output\n%22 = OpVariable %7 Input\n{declarations}
        %1 = OpFunction %2 None %3\n%10 = OpLabel\n%11 = OpLoad %4 %22\n{body}
        OpReturn\nOpFunctionEnd"
    )
}

/// Reads only the varying at location 1.
pub const READS_SECOND: &str = "
    layout(location = 1) in float second;
    layout(location = 0) out float colour;
    void main() { colour = second; }";
