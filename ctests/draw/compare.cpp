#include "compare.h"

#include "audit.h"

#include <algorithm>
#include <cstdio>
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

namespace
{

// Shared with the parent. At each step it holds the outcome for the case that the process ends there.
struct Progress {
    Outcome outcome;
    size_t trial;
};

// What is known of the original under one state.
struct Original {
    std::vector<Stage> stages;
    Interface interface;
    std::vector<Picture> pictures;
    std::optional<Audit> audit;
};

class Comparison
{
public:
    Comparison(const Pipeline &pipeline, Tolerance tolerance, Outcome &outcome)
        : pipeline(pipeline), tolerance(tolerance), outcome(outcome)
    {
    }

    // Leaves a verdict, and gives what there is to say beside it.
    std::string run(const Trial &trial)
    {
        const Original &original = original_under(trial.setup);
        outcome.verdict = Verdict::Failed;
        const std::vector<Stage> linked = choose_stages(trial.link(pipeline), trial.setup);
        // The linked shaders must run on what the application set up for the originals.
        const std::vector<Picture> after =
            Renderer(device, original.interface, trial.setup.visibility).draw_scenes(linked);
        Difference difference;
        for (size_t scene = 0; scene < after.size(); scene++)
            add_difference(original.pictures[scene], after[scene], tolerance.error, difference);
        outcome.outliers = std::max(outcome.outliers, difference.outliers);
        outcome.largest_error = std::max(outcome.largest_error, difference.largest_error);
        const std::string off = std::to_string(difference.outliers) + " pixels are off, such as " + difference.example;
        if (difference.outliers > tolerance.outliers) {
            outcome.verdict = Verdict::Differs;
            return off;
        }

        if (original.audit) {
            Renderer renderer(*auditor, original.interface, trial.setup.visibility);
            audit_linked(renderer, linked, *original.audit);
        }
        const bool nontrivial = std::any_of(original.pictures.begin(), original.pictures.end(), is_nontrivial);
        outcome.verdict = nontrivial ? Verdict::Same : Verdict::Trivial;
        if (original.audit && !original.audit->complaint.empty())
            return "the original has undefined behaviour: " + original.audit->complaint;
        return difference.outliers > 0 ? off : "";
    }

private:
    const Original &original_under(const Setup &setup)
    {
        if (originals.count(setup.state))
            return originals.at(setup.state);
        outcome.verdict = Verdict::NotDrawn;
        Original &original = originals[setup.state];
        original.stages = choose_stages(pipeline, setup);
        original.interface = reflect(original.stages, setup);
        original.pictures = Renderer(device, original.interface, setup.visibility).draw_scenes(original.stages);
        if (needs_audit(original.stages, original.interface)) {
            if (!auditor)
                auditor.emplace(Checks::Shaders);
            Renderer renderer(*auditor, original.interface, setup.visibility);
            original.audit = audit_original(renderer, original.stages);
        }
        return original;
    }

    const Pipeline &pipeline;
    const Tolerance tolerance;
    Outcome &outcome;
    Device device{Checks::Calls};
    std::optional<Device> auditor;
    std::map<std::string, Original> originals;
};

} // namespace

static void explain(Progress &progress, const std::vector<Trial> &trials, std::string detail)
{
    if (trials.size() > 1)
        detail = "[" + trials[progress.trial].name + "] " + detail;
    std::replace(detail.begin(), detail.end(), '\n', ' ');
    std::snprintf(progress.outcome.detail, sizeof progress.outcome.detail, "%s", detail.c_str());
}

[[noreturn]] static void run_trials(const Pipeline &pipeline, const std::vector<Trial> &trials, Tolerance tolerance,
                                    Progress &progress)
try {
    progress.outcome.verdict = Verdict::Failed;
    Comparison comparison(pipeline, tolerance, progress.outcome);
    for (; progress.trial < trials.size() && progress.outcome.verdict != Verdict::Differs; progress.trial++) {
        alarm(SECONDS_ALLOWED);
        if (const std::string detail = comparison.run(trials[progress.trial]); !detail.empty())
            explain(progress, trials, detail);
    }
    _exit(0);
} catch (const std::exception &error) {
    explain(progress, trials, error.what());
    _exit(0);
}

Outcome compare(const Pipeline &pipeline, const std::vector<Trial> &trials, Tolerance tolerance)
{
    void *shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    std::fflush(nullptr);
    const pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a process");

    Progress &progress = *static_cast<Progress *>(shared);
    if (child == 0)
        run_trials(pipeline, trials, tolerance, progress);

    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        explain(progress, trials, WTERMSIG(status) == SIGALRM ? "it took too long" : strsignal(WTERMSIG(status)));
    const Outcome result = progress.outcome;
    munmap(shared, sizeof(Progress));
    return result;
}
