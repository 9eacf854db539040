#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 inColor;
layout(location = 2) in vec2 inUv;

layout(binding = 0) uniform Camera { mat4 viewProjection; } camera;

layout(location = 0) out vec3 color;
layout(location = 1) out vec2 uv;
layout(location = 2) out float shrink;

void main() {
    gl_Position = camera.viewProjection * vec4(position, 1.0);
    color = inColor;
    uv = inUv;
    shrink = 0.25;
}
