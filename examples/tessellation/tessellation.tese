#version 460

layout(triangles, equal_spacing, ccw) in;

layout(location = 0) in vec3 inPosition[];
layout(location = 1) in vec2 inUv[];
layout(location = 2) in float inShine[];
layout(location = 4) patch in float perimeter;
layout(location = 5) patch in float lift;

layout(binding = 0) uniform Camera { mat4 viewProjection; } camera;

layout(location = 0) out vec2 uv;
layout(location = 1) out float shine;
layout(location = 2) out float bulge;

#define BLEND(values) (gl_TessCoord.x * values[0] + gl_TessCoord.y * values[1] + gl_TessCoord.z * values[2])

void main() {
    uv = BLEND(inUv);
    shine = BLEND(inShine);
    bulge = gl_TessCoord.x * gl_TessCoord.y * gl_TessCoord.z * perimeter;
    gl_Position = camera.viewProjection * vec4(BLEND(inPosition) + vec3(0.0, lift * bulge, 0.0), 1.0);
}
