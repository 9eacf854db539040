#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 1) in vec2 inUv[];
layout(location = 2) in float inLevel[];
layout(location = 3) in vec4 inTint[];
layout(location = 4) in vec4 inFog[];
layout(location = 5) in float inAlpha[];
layout(location = 1) out vec2 uv;
layout(location = 2) out float level;
layout(location = 3) out vec4 tint;
layout(location = 4) out vec4 fog;
layout(location = 5) out float alpha;

void main()
{
    for (int i = 0; i < 3; i++) {
        gl_Position = gl_in[i].gl_Position;
        uv = inUv[i].yx;
        level = inLevel[i];
        tint = inTint[i];
        fog = inFog[i];
        alpha = inAlpha[i];
        EmitVertex();
    }
}
