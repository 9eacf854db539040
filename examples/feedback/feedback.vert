#version 460
// Transform feedback captures `velocity` and `age`, so they stay although only `age` is read.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 inVelocity;
layout(location = 2) in vec2 life;

layout(push_constant) uniform Step { vec3 gravity; float seconds; } step;

layout(location = 0, xfb_buffer = 0, xfb_stride = 16, xfb_offset = 0) out vec3 velocity;
layout(location = 1, xfb_buffer = 0, xfb_offset = 12) out float age;
layout(location = 2) out float speed;
layout(location = 3) out float heat;
layout(location = 4) out float mass;

void main() {
    velocity = inVelocity + step.seconds * step.gravity;
    age = life.x + step.seconds;
    speed = length(velocity);
    heat = life.y * life.y;
    mass = 1.0 / (1.0 + life.y);
    gl_Position = vec4(position.xy + 0.1 * velocity.xy, 0.5, 1.0);
}
