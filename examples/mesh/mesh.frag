#version 460
#extension GL_EXT_mesh_shader : require

layout(location = 0) in vec2 uv;
layout(location = 1) in float shade;
layout(location = 3) perprimitiveEXT in float roughness;
layout(location = 4) perprimitiveEXT in vec2 offset;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(uv + offset, shade * roughness, 1.0);
}
