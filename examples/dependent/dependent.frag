#version 460

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 eyePosition;
layout(location = 2) in vec3 view;
layout(location = 3) in vec3 light;

layout(binding = 0) uniform Scene { mat4 projection; mat4 modelView; vec3 lamp; vec3 lampColor; } scene;

layout(location = 0) out vec4 color;

void main() {
    vec3 n = normalize(normal);
    float diffuse = abs(dot(n, normalize(light)));
    float specular = abs(dot(reflect(normalize(light), n), normalize(view)));
    color = vec4(diffuse * scene.lampColor + 0.5 * specular, exp(-length(eyePosition)));
}
