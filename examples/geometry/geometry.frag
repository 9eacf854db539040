#version 460

layout(location = 0) in vec3 inColor;
layout(location = 2) in float corner;
layout(location = 3) in float opacity;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(corner * inColor, opacity);
}
