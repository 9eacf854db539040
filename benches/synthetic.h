// Pipelines of any size, written as SPIR-V assembly.
#pragma once

#include "../ctests/pipelines/files.h"

// Code that turns the float `%x` into the float `%result`. It may use `%float`, `%int`, `%bool`,
// `%void`, `%local` (a pointer to a float), `%unary` (a function type), `%half`, `%zero` (an integer)
// and `%uniform` (a push constant's value).
struct Code {
    std::string globals{};
    std::string functions{};
    std::string locals{};
    std::string body{};
    std::string decorations{};
    std::string listed{};   // further inputs and outputs of the entry point
    std::string geometry{}; // if it is not empty, the body of a geometry shader between the two
};

// Joins copies of `pattern` for 1 to `count`, with `#` replaced by that number and `@` by the one before.
std::string repeat(size_t count, const std::string &pattern);

// One copy, for `number`.
std::string numbered(size_t number, const std::string &pattern);

// A vertex and a fragment shader that both run the code, with a live and a dead varying between them.
Pipeline assemble(const Code &code);
