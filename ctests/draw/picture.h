// What a draw leaves behind, and how two such results are compared.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

// What a pixel holds until something is drawn on it.
const float CLEAR = 12345;

// A render target or a buffer that the shaders may write, as numbers.
struct Plane {
    std::string name;
    size_t channels;
    bool is_picture; // a colour target, or depth if there is no fragment shader
    std::vector<double> values;
};

using Picture = std::vector<Plane>;

// Whether such a target has finite values in a twentieth of its pixels, and 16 colours among them
// that differ by 1/256 or more.
bool is_nontrivial(const Picture &picture);

struct Tolerance {
    // The error allowed in a value, times its size if that is above one.
    double error;
    // The pixels of a plane that may be further off. Rounding moves a value that lies at one of the
    // shader's own thresholds to the other side.
    size_t outliers;
};

const Tolerance EXACT = {0, 0};
const Tolerance ROUNDING = {1.0 / 1024, 4};

struct Difference {
    size_t outliers = 0;      // the most in any one plane
    double largest_error = 0; // among the other pixels
    std::string example;      // the first outlier of that plane
};

// Widens `difference` to cover two pictures of one scene.
void add_difference(const Picture &before, const Picture &after, double allowed_error, Difference &difference);
