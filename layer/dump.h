// Saves a pipeline's original modules, and a script that links them as the layer does.
#pragma once

#include "job.h"

// Writes DUMP/HASH/STAGE.spv and DUMP/HASH/link.sh. A failure gets a message on standard error.
void dump_job(const struct job *job, const slk_link_options *options);
