#version 450
layout(location = 1) in vec2 uv;
layout(location = 2) in float level;
layout(location = 3) in vec4 tint;
layout(location = 4) in vec4 fog;
layout(location = 5) in float alpha;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(vec3(uv, level) * tint.rgb + fog.rgb, alpha);
}
