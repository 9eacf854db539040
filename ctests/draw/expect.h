// What the tests of the drawing tools share.
#pragma once

#include "compare.h"
#include "device.h"

#include <cstdio>
#include <cstring>

// The exit status that Meson reports as a skipped test.
const int SKIPPED = 77;

inline int failures;

inline void expect(const std::string &what, const Outcome &outcome, Verdict verdict, const char *detail = "")
{
    const bool passed = outcome.verdict == verdict && std::strstr(outcome.detail, detail);
    std::printf("%s %s: %s %s\n", passed ? "ok  " : "FAIL", what.c_str(), name_of(outcome.verdict),
                passed ? "" : outcome.detail);
    failures += !passed;
}
