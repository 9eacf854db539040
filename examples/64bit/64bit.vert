#version 460
// A double takes two components, so `origin` spills into a second slot.

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 seed;

layout(location = 0) flat out dvec3 origin;
layout(location = 2) flat out double scale;
layout(location = 3) flat out dvec2 unused;
layout(location = 4) flat out double bias;
layout(location = 5) out vec2 offset;

void main() {
    gl_Position = vec4(position.xy, 0.5, 1.0);
    origin = dvec3(seed.xyz) + 1.0e9lf;
    scale = double(seed.w) / 3.0lf;
    unused = dvec2(seed.xy);
    bias = double(position.z) / 7.0lf;
    offset = position.xy;
}
