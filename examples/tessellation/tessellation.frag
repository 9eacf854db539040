#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) in float shine;
layout(location = 2) in float bulge;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(uv, 4.0 * bulge, 1.0);
}
