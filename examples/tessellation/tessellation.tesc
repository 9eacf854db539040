#version 460
// `edge` stays although the next stage ignores it, because other invocations read it.

layout(vertices = 3) out;

layout(location = 0) in vec3 inPosition[];
layout(location = 1) in vec2 inUv[];
layout(location = 2) in float inShine[];
layout(location = 3) in float inLift[];

layout(location = 0) out vec3 position[];
layout(location = 1) out vec2 uv[];
layout(location = 2) out float shine[];
layout(location = 3) out float edge[];
layout(location = 4) patch out float perimeter;
layout(location = 5) patch out float lift;
layout(location = 6) patch out vec3 center;

void main() {
    position[gl_InvocationID] = inPosition[gl_InvocationID];
    uv[gl_InvocationID] = inUv[gl_InvocationID];
    shine[gl_InvocationID] = inShine[gl_InvocationID];
    edge[gl_InvocationID] = distance(inPosition[gl_InvocationID], inPosition[(gl_InvocationID + 1) % 3]);
    gl_TessLevelOuter[gl_InvocationID] = 3.0;
    barrier();
    if (gl_InvocationID == 0) {
        perimeter = edge[0] + edge[1] + edge[2];
        lift = max(inLift[0], inLift[1]);
        center = (inPosition[0] + inPosition[1] + inPosition[2]) / 3.0;
        gl_TessLevelInner[0] = 3.0;
    }
}
