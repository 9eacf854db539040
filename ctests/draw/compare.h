// Draws a pipeline before and after linking.
#pragma once

#include "../pipelines/files.h"
#include "picture.h"
#include "setup.h"

#include <functional>

enum class Verdict {
    Same,     // a non-trivial picture, which linking kept
    Trivial,  // linking kept the picture, but it shows too little to say much
    NotDrawn, // the driver or these tools cannot draw even the original
    Differs,  // linking changed the picture
    Failed,   // linking failed, or its result brought a validation message, undefined behaviour, a crash or a hang
};

struct Outcome {
    Verdict verdict;
    size_t outliers;
    double largest_error;
    char detail[1024];
};

const char *name_of(Verdict verdict);

using Linker = std::function<Pipeline(const Pipeline &)>;

// One way to link, and what the application has then promised.
struct Trial {
    Linker link;
    Setup setup = {};
    std::string name = "";
};

// Stops at the first trial that differs or fails. Works in a process of its own, so that a crash or
// hang ends only this case.
Outcome compare(const Pipeline &pipeline, const std::vector<Trial> &trials, Tolerance tolerance);
