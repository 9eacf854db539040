// What the layer tells the user: a line or a report for each pipeline, and the totals.
#pragma once

#include "job.h"

void log_job(const struct job *job);

// Has the totals of the process printed when it exits, if the settings ask for that.
void log_summary_at_exit(const struct settings *settings);
