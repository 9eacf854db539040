#version 460

layout(location = 0) in vec3 normal;
layout(location = 1) in vec4 ambient;
layout(location = 2) in vec3 sun;
layout(location = 3) in vec2 exposure;
layout(location = 4) in float height;

layout(binding = 1) uniform Material { vec4 albedo; vec4 sky; } material;

layout(location = 0) out vec4 color;

void main() {
    color = (height * ambient + material.albedo * abs(dot(normal, sun))) * exposure.x + exposure.y;
}
