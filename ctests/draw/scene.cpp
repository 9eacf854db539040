#include "scene.h"

#include <algorithm>
#include <cmath>
#include <cstring>

// Integers are mostly indices, loop counts and modes, so they stay below this.
static const unsigned INTEGERS = 4;

template <class Value> static char *put(char *bytes, Value value)
{
    std::memcpy(bytes, &value, sizeof value);
    return bytes + sizeof value;
}

static char *put(char *bytes, Number number, double value)
{
    if (number == Number::Double)
        return put(bytes, value);
    return number == Number::Float ? put(bytes, float(value)) : put(bytes, uint32_t(value));
}

// The standard distributions differ between C++ libraries; the generator doesn't.
float Scene::between(float low, float high)
{
    return low + (high - low) * float(random() >> 8) / float(1 << 24);
}

double Scene::field_value(const Field &field, uint32_t vector, uint32_t component)
{
    if (field.number == Number::Int || field.number == Number::Uint)
        return index < INTEGERS ? index : random() % INTEGERS;
    if (field.vectors > 1) {
        // Near enough to the identity that a product of several keeps geometry in view, with
        // some perspective, and far enough that a transposed or swapped matrix shows.
        const float spread = vector == 3 || component == 3 ? 0.1f : 0.25f;
        return (vector == component) + between(-spread, spread);
    }
    // Scalars are often divisors, exponents and loop steps, so they stay well above zero.
    const float scale = index >= 6 ? 4 : 1;
    return scale * (field.vector_size > 1 && index % 2 ? between(-1, 1) : between(0.25f, 1));
}

void Scene::fill_block(const Block &block, char *bytes)
{
    for (const Field &field : block.fields)
        for (uint32_t vector = 0; vector < field.vectors; vector++) {
            char *next = bytes + field.offset + vector * field.vector_stride;
            for (uint32_t component = 0; component < field.vector_size; component++)
                next = put(next, field.number, field_value(field, vector, component));
        }
}

void Scene::fill_attribute(Number number, bool first, char *bytes)
{
    for (unsigned component = 0; component < 4; component++) {
        const bool any_sign = component < 3 && (first || index % 4 >= 2);
        const float low = any_sign ? -1 : first ? 0.8f : 0;
        bytes = put(bytes, number, number == Number::Float ? between(low, 1) : random() % INTEGERS);
    }
}

void Scene::fill_texels(Number number, uint32_t channels, VkExtent3D extent, uint32_t layers, char *bytes)
{
    const float turn = 6.2831853f;
    for (uint32_t layer = 0; layer < layers; layer++) {
        float phases[4][3];
        for (auto &channel : phases)
            std::generate(channel, channel + 3, [&] { return between(0, 1); });
        for (uint32_t texel = 0; texel < extent.width * extent.height * extent.depth; texel++) {
            const float at[3] = {float(texel % extent.width) / extent.width,
                                 float(texel / extent.width % extent.height) / extent.height,
                                 float(texel / extent.width / extent.height) / extent.depth};
            for (uint32_t channel = 0; channel < channels; channel++) {
                const auto wave = [&](int axis) { return std::sin(turn * (at[axis] + phases[channel][axis])); };
                float value = 0.5f + 0.2f * (wave(0) + wave(1)) + 0.09f * wave(2);
                // Alpha is often tested against a threshold near one.
                if (channel == 3)
                    value = std::min(1.0f, 2 * value);
                bytes = put(bytes, number, number == Number::Float ? value : value * (INTEGERS - 1));
            }
        }
    }
}
