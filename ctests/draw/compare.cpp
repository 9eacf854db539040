#include "compare.h"

#include "renderer.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

static const unsigned SECONDS_ALLOWED = 120;

const char *name_of(Verdict verdict)
{
    static const char *const names[] = {"same", "trivial", "not drawn", "DIFFERS", "FAILED"};
    return names[int(verdict)];
}

static void explain(Outcome &outcome, const std::string &detail)
{
    std::snprintf(outcome.detail, sizeof outcome.detail, "%s", detail.c_str());
}

// At each step, `outcome` holds the verdict for the case that the process ends there.
static void draw_both(const Pipeline &pipeline, const Linker &link, bool shared_resources, Tolerance tolerance,
                      Outcome &outcome)
{
    outcome.verdict = Verdict::Failed;
    Device device;

    outcome.verdict = Verdict::NotDrawn;
    // The linked shaders must run on what the application set up for the originals.
    const Interface interface = reflect(pipeline);
    Renderer renderer(device, interface, shared_resources);
    const std::vector<Picture> before = renderer.draw_scenes(pipeline);

    outcome.verdict = Verdict::Failed;
    const std::vector<Picture> after = renderer.draw_scenes(link(pipeline));
    Difference difference;
    for (size_t scene = 0; scene < before.size(); scene++)
        add_difference(before[scene], after[scene], tolerance.error, difference);

    outcome.outliers = difference.outliers;
    outcome.largest_error = difference.largest_error;
    if (difference.outliers > 0)
        explain(outcome, std::to_string(difference.outliers) + " pixels are off, such as " + difference.example);
    if (difference.outliers > tolerance.outliers)
        outcome.verdict = Verdict::Differs;
    else
        outcome.verdict = std::any_of(before.begin(), before.end(), is_nontrivial) ? Verdict::Same : Verdict::Trivial;
}

Outcome compare(const Pipeline &pipeline, const Linker &link, bool shared_resources, Tolerance tolerance)
{
    void *shared = mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    std::fflush(nullptr);
    const pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a process");

    Outcome &outcome = *static_cast<Outcome *>(shared);
    if (child == 0) {
        alarm(SECONDS_ALLOWED);
        // With more threads, shaders that use atomics would draw differently from run to run.
        setenv("LP_NUM_THREADS", "1", true);
        try {
            draw_both(pipeline, link, shared_resources, tolerance, outcome);
        } catch (const std::exception &error) {
            explain(outcome, error.what());
        }
        _exit(0);
    }

    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        explain(outcome, WTERMSIG(status) == SIGALRM ? "it took too long" : strsignal(WTERMSIG(status)));
    const Outcome result = outcome;
    munmap(shared, sizeof(Outcome));
    return result;
}
