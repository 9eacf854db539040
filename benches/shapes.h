// The ways in which a shader can be large.
#pragma once

#include "synthetic.h"

struct Shape {
    const char *name;
    size_t base_size;
    Code (*make)(size_t size);
};

extern const std::vector<Shape> SHAPES;
