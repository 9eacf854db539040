#version 460
// `opacity` is one constant at every vertex. `corner` is a different constant at each, so it must stay.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 0) in vec3 inColor[];
layout(location = 1) in vec2 inUv[];
layout(location = 2) in float shrink[];

layout(location = 0) out vec3 color;
layout(location = 1) out vec2 uv;
layout(location = 2) out float corner;
layout(location = 3) out float opacity;

void emit(int vertex, float cornerValue) {
    vec4 center = (gl_in[0].gl_Position + gl_in[1].gl_Position + gl_in[2].gl_Position) / 3.0;
    gl_Position = mix(gl_in[vertex].gl_Position, center, shrink[vertex]);
    color = inColor[vertex];
    uv = inUv[vertex];
    corner = cornerValue;
    opacity = 0.75;
    EmitVertex();
}

void main() {
    emit(0, 0.25);
    emit(1, 0.5);
    emit(2, 1.0);
}
