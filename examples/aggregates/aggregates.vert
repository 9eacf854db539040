#version 460
// A block with a dead member, a struct, a matrix, and an array that both stages index at run time.

struct Light { vec3 direction; float power; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 inWeights;

layout(binding = 0) uniform Camera { mat4 viewProjection; vec3 light; } camera;

layout(location = 0) out Surface { vec2 uv; vec4 debugColor; float occlusion; } surface;
layout(location = 3) out Light light;
layout(location = 5) out mat2 warp;
layout(location = 7) out float weights[3];

void main() {
    gl_Position = camera.viewProjection * vec4(position, 1.0);
    surface.uv = fract(position.xy);
    surface.debugColor = vec4(normal, 1.0);
    surface.occlusion = normal.z * normal.z;
    light = Light(normalize(camera.light - position), 1.0 / (1.0 + dot(position, position)));
    warp = mat2(cos(normal.x), sin(normal.x), normal.y, inWeights.w);
    for (int i = 0; i < 3; i++)
        weights[i] = sqrt(abs(inWeights[i]));
}
