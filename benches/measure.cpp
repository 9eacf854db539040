#include "measure.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cmath>
#include <ctime>
#include <malloc.h>

static double cpu_clock()
{
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

double cpu_microseconds(const Work &work)
{
    const double start = cpu_clock();
    work();
    return cpu_clock() - start;
}

std::vector<double> median_microseconds(const std::vector<Work> &jobs, unsigned rounds)
{
    // Otherwise glibc returns large heaps to the kernel, and only the larger jobs pay for fresh pages.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);

    // Reading the clock is a system call, so a sample repeats a short job.
    const double sample_microseconds = 500;
    std::vector<unsigned> repeats;
    for (const Work &job : jobs)
        repeats.push_back(std::ceil(sample_microseconds / std::max(1.0, cpu_microseconds(job))));

    std::vector<std::vector<double>> samples(jobs.size());
    for (unsigned round = 0; round < rounds; round++)
        for (size_t job = 0; job < jobs.size(); job++) {
            // An untimed call first, so that no job pays for the caches that the one before it filled.
            jobs[job]();
            const double total = cpu_microseconds([&] {
                for (unsigned repeat = 0; repeat < repeats[job]; repeat++)
                    jobs[job]();
            });
            samples[job].push_back(total / repeats[job]);
        }
    std::vector<double> medians(jobs.size());
    std::transform(samples.begin(), samples.end(), medians.begin(), median);
    return medians;
}

double quantile(std::vector<double> values, double fraction)
{
    std::sort(values.begin(), values.end());
    return values.at(std::lround(fraction * (values.size() - 1)));
}

static bool counting;
static ptrdiff_t held, peak;

size_t peak_heap(const Work &work)
{
    held = peak = 0;
    counting = true;
    work();
    counting = false;
    return peak;
}

static void *taken(void *block)
{
    if (counting) {
        held += malloc_usable_size(block);
        peak = std::max(peak, held);
    }
    return block;
}

static void *returned(void *block)
{
    if (counting)
        held -= malloc_usable_size(block);
    return block;
}

// Rust and C++ both allocate through these, and glibc lets a program replace them.
extern "C" {
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);

void *malloc(size_t size) noexcept
{
    return taken(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) noexcept
{
    return taken(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) noexcept
{
    return taken(__libc_realloc(returned(block), size));
}

int posix_memalign(void **block, size_t alignment, size_t size) noexcept
{
    *block = taken(__libc_memalign(alignment, size));
    return *block ? 0 : ENOMEM;
}

void free(void *block) noexcept
{
    __libc_free(returned(block));
}
}
