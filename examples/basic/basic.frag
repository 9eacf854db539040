#version 460

layout(location = 0) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec2 detailUv;
layout(location = 4) in vec4 tint;
layout(location = 5) in float fog;
layout(location = 6) in float height;

layout(binding = 1) uniform sampler2D albedo;
layout(binding = 2) uniform sampler2D detail;

layout(location = 0) out vec4 color;

void main() {
    float light = 0.6 + 0.4 * normalize(normal).y;
    vec4 surface = tint * texture(albedo, uv) + height * texture(detail, detailUv);
    color = mix(vec4(0.5), light * surface, fog);
}
