#version 460
// `ambient` comes from a buffer that the fragment shader already reads, so it is computed there.
// `sun` and `exposure` follow only if that stage may see their sources: try --shared-resources.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 inNormal;

layout(binding = 0) uniform Camera { mat4 viewProjection; vec3 sun; } camera;
layout(binding = 1) uniform Material { vec4 albedo; vec4 sky; } material;
layout(push_constant) uniform Frame { float stops; } frame;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec4 ambient;
layout(location = 2) out vec3 sun;
layout(location = 3) out vec2 exposure;
layout(location = 4) out float height;

void main() {
    gl_Position = camera.viewProjection * vec4(position, 1.0);
    normal = inNormal;
    height = position.y;
    ambient = 0.25 * material.sky;
    sun = -camera.sun;
    exposure = vec2(1.0 + frame.stops, 0.1 * frame.stops);
}
