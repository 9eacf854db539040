#version 460

layout(location = 0) flat in dvec3 origin;
layout(location = 2) flat in double scale;
layout(location = 4) flat in double bias;
layout(location = 5) in vec2 offset;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(origin - 1.0e9lf + scale * dvec3(offset, 1.0), bias);
}
