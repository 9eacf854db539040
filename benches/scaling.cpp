// Links shaders of one shape at 1, 10 and 100 times a size, and prints how time and memory grow.
#include "../ctests/pipelines/link.h"
#include "measure.h"
#include "shapes.h"

#include <algorithm>
#include <cstdio>
#include <spirv-tools/libspirv.hpp>

static const unsigned ROUNDS = 21;

static void measure(const Shape &shape)
{
    std::vector<Work> jobs;
    for (size_t factor : {1, 10, 100}) {
        const Pipeline pipeline = assemble(shape.make(shape.base_size * factor));
        // The validator is far from linear, so it sees only the smallest.
        for (const Module &module : pipeline.modules)
            if (factor == 1 && !spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Validate(module.words))
                throw std::runtime_error(std::string(shape.name) + " is not valid SPIR-V");
        jobs.push_back([pipeline] { link_modules(pipeline, ALL_OPTIMIZATIONS); });
    }
    const std::vector<double> time = median_microseconds(jobs, ROUNDS);
    std::vector<double> heap(jobs.size());
    std::transform(jobs.begin(), jobs.end(), heap.begin(), peak_heap);
    std::printf("%-24s %8zu %9.0f %7.1f %7.1f %9.0f %7.1f %7.1f\n", shape.name, shape.base_size, time[0],
                time[1] / time[0], time[2] / time[1], heap[0] / 1024, heap[1] / heap[0], heap[2] / heap[1]);
    std::fflush(stdout);
}

int main(int argc, char **argv)
try {
    const std::string filter = argc > 1 ? argv[1] : "";
    std::printf("%-24s %8s %9s %7s %7s %9s %7s %7s\n", "shape", "size", "us", "10/1", "100/10", "KiB", "10/1",
                "100/10");
    for (const Shape &shape : SHAPES)
        if (std::string(shape.name).find(filter) != std::string::npos)
            measure(shape);
} catch (const std::exception &error) {
    std::fprintf(stderr, "scaling: %s\n", error.what());
    return 1;
}
