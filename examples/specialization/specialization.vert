#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 inColor;
layout(location = 2) in vec3 inNormal;

layout(binding = 0) uniform Camera { mat4 viewProjection; mat4 shadow; } camera;

layout(location = 0) out vec3 albedo;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 shadowCoord;

void main() {
    gl_Position = camera.viewProjection * vec4(position, 1.0);
    albedo = inColor;
    normal = inNormal;
    shadowCoord = camera.shadow * vec4(position, 1.0);
}
