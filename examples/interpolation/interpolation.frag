#version 460

layout(location = 0) flat in int material;
layout(location = 1) flat in uint vertex;
layout(location = 2) flat in float facet;
layout(location = 3) noperspective in float screenU;
layout(location = 4) noperspective in float screenV;
layout(location = 5) in float smoothU;
layout(location = 6) in float probed;
layout(location = 7) centroid in float inside;

layout(location = 0) out vec4 color;

void main() {
    float id = 0.125 * float(material) + 0.0625 * float(vertex % 7u);
    color = vec4(id + facet, screenU - smoothU, screenV * inside, interpolateAtOffset(probed, vec2(0.25, -0.25)));
}
