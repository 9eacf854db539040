#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 inDiffuse;
layout(location = 2) in vec4 inEmissive;
layout(location = 3) in vec4 inA;
layout(location = 4) in vec4 inB;

layout(location = 0) out vec4 diffuse;
layout(location = 1) out vec4 emissive;
layout(location = 2) flat out vec4 a;
layout(location = 3) flat out vec4 b;

void main() {
    gl_Position = vec4(position.xy, 0.5, 1.0);
    diffuse = inDiffuse;
    emissive = inEmissive;
    a = inA;
    b = inB;
}
