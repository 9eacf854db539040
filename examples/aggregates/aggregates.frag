#version 460

struct Light { vec3 direction; float power; };

layout(location = 0) in Surface { vec2 uv; vec4 debugColor; float occlusion; } surface;
layout(location = 3) in Light light;
layout(location = 5) in mat2 warp;
layout(location = 7) in float weights[3];

layout(location = 0) out vec4 color;

float brightness(Light source) {
    return source.power * abs(source.direction.z);
}

void main() {
    color = vec4(warp * surface.uv, surface.occlusion + brightness(light), weights[int(gl_FragCoord.x) % 3]);
}
