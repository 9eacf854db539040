// Seeded data that makes almost any shader draw something.
#pragma once

#include "interface.h"

#include <random>

class Scene
{
public:
    // Scenes differ in their signs, scales and integers, so that between them they take most branches.
    static const unsigned COUNT = 8;

    explicit Scene(unsigned index) : index(index), random(index + 1) {}

    void fill_block(const Block &block, char *bytes);

    // Writes four components. The first attribute is usually the position, and spreads over the screen.
    void fill_attribute(Number number, bool first, char *bytes);

    // Writes one level of an image. It is smooth and tiles, so a rounding error in a coordinate stays small.
    void fill_texels(Number number, uint32_t channels, VkExtent3D extent, uint32_t layers, char *bytes);

    float between(float low, float high);

private:
    double field_value(const Field &field, uint32_t vector, uint32_t component);

    unsigned index;
    std::mt19937 random;
};
