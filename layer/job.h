// One pipeline, library or linked set of shader objects on its way through the layer.
#pragma once

#include "objects.h"

#include <stagelink.h>

#define MAX_STAGES 5
#define MAX_VERTEX_FORMATS 64

enum outcome {
    // Nothing has kept it from being linked yet.
    OUTCOME_PENDING,
    OUTCOME_CHANGED,
    OUTCOME_UNCHANGED,
    // The driver gets the original.
    OUTCOME_OUT_OF_RANGE,
    OUTCOME_NOT_UNDERSTOOD,
    OUTCOME_BINARY,
    OUTCOME_REFUSED,
    OUTCOME_DRIVER_FAILED,
    OUTCOME_OUT_OF_MEMORY,
    // These get no number.
    OUTCOME_NOTHING_TO_LINK,
    OUTCOME_CODE_REQUIRED,
    OUTCOME_COUNT,
};

// Start from all zeros but `device`.
struct job {
    struct device *device;
    enum outcome outcome;
    char detail[64];
    uint64_t number, hash;

    uint32_t stage_count;
    slk_spirv_stage stages[MAX_STAGES];
    slk_pipeline_state state;
    slk_color_attachment attachments[MAX_COLOR_ATTACHMENTS];
    slk_vertex_format vertex_formats[MAX_VERTEX_FORMATS];
    uint64_t layout_hash;
    bool pins_descriptors;
    uint32_t visible_count;
    slk_visibility *visible;

    slk_spirv_outputs *outputs;
    slk_report *report;
    slk_error *error;
};

// What a stage's file is called in a dump, and the stage in a flag of the command.
const char *stage_name(uint32_t stage);

// Keeps the job from being linked. The first reason stands.
void job_pass(struct job *job, enum outcome outcome);

// Likewise, and says what is not understood.
__attribute__((format(printf, 2, 3))) void job_not_understood(struct job *job, const char *format, ...);

// Passes the job if a struct in the chain is unknown.
void job_check_chain(struct job *job, const void *chain);

// The job keeps these pointers. `layout` may be NULL.
void job_add_stage(struct job *job, VkShaderStageFlagBits stage, const uint32_t *code, size_t code_size,
                   const char *entry, const VkSpecializationInfo *specialization, const struct layout *layout);

// Numbers the job, and links it unless it has been passed.
void job_link(struct job *job);

// Gives the linked code of the stage at `index`, if that differs from the original.
bool job_new_code(const struct job *job, uint32_t index, const uint32_t **code, size_t *code_size);

// Logs the outcome, and frees what the job holds.
void job_finish(struct job *job);

// Counts and logs something that needs no job of its own.
void job_skip(struct device *device, enum outcome outcome);
