#version 460

layout(location = 1) in float age;
layout(location = 2) in float speed;
layout(location = 3) in float heat;

layout(location = 0) out vec4 color;

void main() {
    color = vec4(age, speed, heat, 1.0);
}
