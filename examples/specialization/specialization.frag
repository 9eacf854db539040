#version 460
// The constants decide which varyings are needed: try --freeze-spec, or --spec frag:1=0.

layout(constant_id = 0) const bool SHADOWS = false;
layout(constant_id = 1) const int LIGHTS = 1;

layout(location = 0) in vec3 albedo;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 shadowCoord;

layout(binding = 1) uniform sampler2DShadow shadowMap;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(albedo, 1.0);
    if (LIGHTS > 0)
        color.rgb *= abs(normalize(normal).z);
    if (SHADOWS)
        color.rgb *= textureProj(shadowMap, shadowCoord);
}
