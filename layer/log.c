#include "log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const OUTCOMES[OUTCOME_COUNT] = {
    [OUTCOME_CHANGED] = "changed",
    [OUTCOME_UNCHANGED] = "unchanged",
    [OUTCOME_OUT_OF_RANGE] = "passed through: outside the range",
    [OUTCOME_NOT_UNDERSTOOD] = "passed through: not understood",
    [OUTCOME_BINARY] = "passed through: made from or for a binary",
    [OUTCOME_REFUSED] = "passed through: refused by the linker",
    [OUTCOME_DRIVER_FAILED] = "passed through: the driver failed on the linked code",
    [OUTCOME_OUT_OF_MEMORY] = "passed through: out of memory",
    [OUTCOME_NOTHING_TO_LINK] = "not counted: a library, shader object or join of libraries with no stages to link",
    [OUTCOME_CODE_REQUIRED] = "not counted: given by module identifier, and sent back for its code",
};

struct slots {
    uint64_t before, after;
};

static struct {
    pthread_mutex_t lock;
    uint64_t outcomes[OUTCOME_COUNT];
    struct slots slots;
    // The process that asked for the summary. A child that it forks has the same totals, and stays silent.
    pid_t printer;
    char log_file[PATH_MAX];
} totals = {.lock = PTHREAD_MUTEX_INITIALIZER};

// Text that appears all at once, so that threads and processes can share a log.
struct message {
    FILE *stream;
    char *text;
    size_t size;
};

static FILE *begin_message(struct message *message)
{
    return message->stream = open_memstream(&message->text, &message->size);
}

static void end_message(struct message *message, const char *log_file)
{
    if (fclose(message->stream) == 0) {
        const int file = *log_file ? open(log_file, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
        if (file < 0 || write(file, message->text, message->size) < 0) {
            if (*log_file)
                fprintf(stderr, "stagelink: cannot write %s: %m\n", log_file);
            fputs(message->text, stderr);
        }
        if (file >= 0)
            close(file);
    }
    free(message->text);
}

static bool is_linked(const struct job *job)
{
    return job->outcome == OUTCOME_CHANGED || job->outcome == OUTCOME_UNCHANGED;
}

static void print_job(FILE *out, const struct job *job, const slk_report_desc *report, struct slots slots)
{
    fprintf(out, "stagelink: pipeline %" PRIu64, job->number);
    if (job->hash)
        fprintf(out, " (%016" PRIx64 ")", job->hash);
    fprintf(out, ": %s", OUTCOMES[job->outcome]);
    if (is_linked(job))
        fprintf(out, "; slots: %" PRIu64 " before, %" PRIu64 " after", slots.before, slots.after);
    else if (job->error || *job->detail)
        fprintf(out, ": %s", job->error ? slk_error_message(job->error) : job->detail);
    fputc('\n', out);

    char *text;
    if (job->device->settings->log >= LOG_REPORTS && report->stage_count &&
        slk_report_print(job->report, SLK_FORMAT_TEXT, &text, NULL) == SLK_OK) {
        fprintf(out, "%s\n", text);
        slk_string_destroy(text);
    }
}

void log_job(const struct job *job)
{
    slk_report_desc report = {.size = sizeof report};
    if (job->report && is_linked(job))
        slk_report_describe(job->report, &report, NULL);
    struct slots slots = {0};
    for (uint32_t i = 0; i < report.boundary_count; i++) {
        slots.before += report.boundaries[i].before_count;
        slots.after += report.boundaries[i].after_count;
    }
    pthread_mutex_lock(&totals.lock);
    totals.outcomes[job->outcome]++;
    totals.slots.before += slots.before;
    totals.slots.after += slots.after;
    pthread_mutex_unlock(&totals.lock);

    const struct settings *settings = job->device->settings;
    struct message message;
    if (settings->log >= LOG_PIPELINES && job->outcome < OUTCOME_NOTHING_TO_LINK && begin_message(&message)) {
        print_job(message.stream, job, &report, slots);
        end_message(&message, settings->log_file);
    }
}

void log_summary_at_exit(const struct settings *settings)
{
    if (settings->log < LOG_SUMMARY)
        return;
    pthread_mutex_lock(&totals.lock);
    totals.printer = getpid();
    strcpy(totals.log_file, settings->log_file);
    pthread_mutex_unlock(&totals.lock);
}

// Many programs exit without destroying their instance, and some make several. The layer is never unloaded before.
__attribute__((destructor)) static void print_summary(void)
{
    struct message message;
    if (totals.printer != getpid() || !begin_message(&message))
        return;
    pthread_mutex_lock(&totals.lock);
    const uint64_t *counts = totals.outcomes;
    uint64_t passed = 0;
    for (int outcome = OUTCOME_OUT_OF_RANGE; outcome < OUTCOME_NOTHING_TO_LINK; outcome++)
        passed += counts[outcome];
    fprintf(message.stream,
            "stagelink: pipelines: %" PRIu64 " linked, %" PRIu64 " changed, %" PRIu64 " passed through; slots: %" PRIu64
            " before, %" PRIu64 " after\n",
            counts[OUTCOME_CHANGED] + counts[OUTCOME_UNCHANGED], counts[OUTCOME_CHANGED], passed, totals.slots.before,
            totals.slots.after);
    for (int outcome = OUTCOME_OUT_OF_RANGE; outcome < OUTCOME_COUNT; outcome++)
        if (counts[outcome])
            fprintf(message.stream, "stagelink:   %" PRIu64 " %s\n", counts[outcome], OUTCOMES[outcome]);
    end_message(&message, totals.log_file);
    pthread_mutex_unlock(&totals.lock);
}
