#version 460
// `shine` is passed through every stage and then not read, so it dies in all of them.

layout(location = 0) in vec3 inPosition;
layout(location = 1) in vec2 inUv;
layout(location = 2) in vec2 inMaterial;

layout(location = 0) out vec3 position;
layout(location = 1) out vec2 uv;
layout(location = 2) out float shine;
layout(location = 3) out float lift;

void main() {
    position = inPosition;
    uv = inUv;
    shine = inMaterial.x;
    lift = inMaterial.y;
}
