#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require

layout(location = 0) in f16vec3 tint;
layout(location = 1) in float16_t opacity;
layout(location = 2) flat in int16_t band;
layout(location = 3) in float depth;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(vec3(tint) * depth, float(opacity) + 0.01 * float(band));
}
