#version 460
// With --move-code, the sum of interpolated inputs and all the arithmetic on flat ones go to the vertex shader.

layout(location = 0) in vec4 diffuse;
layout(location = 1) in vec4 emissive;
layout(location = 2) flat in vec4 a;
layout(location = 3) flat in vec4 b;

layout(location = 0) out vec4 color;

void main() {
    color = (0.75 * diffuse + emissive) * sqrt(abs(dot(a, b)));
}
