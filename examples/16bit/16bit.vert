#version 460
// 16-bit values share slots with each other, and with wider ones only where the target allows it.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 inColor;

layout(location = 0) out f16vec3 tint;
layout(location = 1) out float16_t opacity;
layout(location = 2) flat out int16_t band;
layout(location = 3) out float depth;

void main() {
    gl_Position = vec4(position.xy, 0.5, 1.0);
    tint = f16vec3(inColor.rgb);
    opacity = float16_t(inColor.a);
    band = int16_t(gl_VertexIndex);
    depth = position.z;
}
