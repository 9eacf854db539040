#version 450
layout(constant_id = 0) const float brightness = 0.25;
layout(push_constant) uniform Push { vec4 tint; } push;
#ifdef WITH_UNIFORMS
layout(set = 1, binding = 2) uniform Block { vec4 fog; } block;
layout(location = 0) in vec4 attribute0;
#endif

layout(location = 0) out vec4 unread;
layout(location = 1) out vec2 uv;
layout(location = 2) out float level;
layout(location = 3) out vec4 tint;
layout(location = 4) out vec4 fog;
layout(location = 5) out float alpha;

void main()
{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
    unread = corner.xyxy;
    uv = corner;
    level = brightness;
    tint = push.tint;
    alpha = corner.x * corner.y * 0.25 + corner.x;
#ifdef WITH_UNIFORMS
    fog = block.fog;
    uv *= attribute0.xw;
#else
    fog = vec4(0.125);
#endif
}
