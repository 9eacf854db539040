#version 460
// Only values that are interpolated alike share a slot. Flat integers and floats may.

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 data;
layout(location = 2) in ivec2 ids;

layout(binding = 0) uniform Camera { mat4 viewProjection; } camera;

layout(location = 0) flat out int material;
layout(location = 1) flat out uint vertex;
layout(location = 2) flat out float facet;
layout(location = 3) noperspective out float screenU;
layout(location = 4) noperspective out float screenV;
layout(location = 5) out float smoothU;
layout(location = 6) out float probed;
layout(location = 7) centroid out float inside;

void main() {
    gl_Position = camera.viewProjection * vec4(position, 1.0);
    material = ids.x - ids.y;
    vertex = uint(gl_VertexIndex);
    // One value, interpolated in three ways: these are no duplicates.
    facet = data.x;
    screenU = data.x;
    smoothU = data.x;
    screenV = data.y;
    probed = data.z;
    inside = data.w;
}
