#version 460
// `view` and `light` are affine in `eyePosition`, so with --move-code only one of the three travels.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 inNormal;

layout(binding = 0) uniform Scene { mat4 projection; mat4 modelView; vec3 lamp; vec3 lampColor; } scene;

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 eyePosition;
layout(location = 2) out vec3 view;
layout(location = 3) out vec3 light;

void main() {
    vec4 eye = scene.modelView * vec4(position, 1.0);
    gl_Position = scene.projection * eye;
    normal = mat3(scene.modelView) * inNormal;
    eyePosition = eye.xyz;
    view = -eye.xyz;
    light = scene.lamp - 0.75 * eye.xyz;
}
