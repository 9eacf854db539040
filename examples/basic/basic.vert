#version 460
// Seven varyings, of which one is dead, one constant and one a duplicate. The rest fit two slots.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 inNormal;
layout(location = 2) in vec2 inUv;
layout(location = 3) in vec3 inTangent;

layout(binding = 0) uniform Camera { mat4 viewProjection; mat4 model; } camera;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 tangent;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec2 detailUv;
layout(location = 4) out vec4 tint;
layout(location = 5) out float fog;
layout(location = 6) out float height;

void main() {
    gl_Position = camera.viewProjection * camera.model * vec4(position, 1.0);
    normal = mat3(camera.model) * inNormal;
    tangent = mat3(camera.model) * inTangent;
    uv = inUv;
    detailUv = inUv;
    tint = vec4(1.0, 0.9, 0.8, 1.0);
    fog = exp(-gl_Position.z);
    height = max(position.y, 0.0);
}
