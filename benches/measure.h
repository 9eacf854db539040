// The time and memory that a call takes.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

using Work = std::function<void()>;

// The CPU time of one call, in microseconds.
double cpu_microseconds(const Work &work);

// The typical CPU time of each job, in microseconds. The jobs take turns, so that all meet the same machine.
std::vector<double> median_microseconds(const std::vector<Work> &jobs, unsigned rounds);

// The most heap that a call holds at once, in bytes, beyond what was held before it.
size_t peak_heap(const Work &work);

// The value that this fraction of the values lie below.
double quantile(std::vector<double> values, double fraction);

inline double median(const std::vector<double> &values)
{
    return quantile(values, 0.5);
}
