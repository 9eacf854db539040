#include "job.h"

#include "dump.h"
#include "known.h"
#include "log.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const struct {
    VkShaderStageFlagBits bit;
    const char *name;
} STAGES[] = {
    [SLK_STAGE_VERTEX] = {VK_SHADER_STAGE_VERTEX_BIT, "vert"},
    [SLK_STAGE_TESS_CONTROL] = {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, "tesc"},
    [SLK_STAGE_TESS_EVAL] = {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, "tese"},
    [SLK_STAGE_GEOMETRY] = {VK_SHADER_STAGE_GEOMETRY_BIT, "geom"},
    [SLK_STAGE_TASK] = {VK_SHADER_STAGE_TASK_BIT_EXT, "task"},
    [SLK_STAGE_MESH] = {VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
    [SLK_STAGE_FRAGMENT] = {VK_SHADER_STAGE_FRAGMENT_BIT, "frag"},
};

const char *stage_name(uint32_t stage)
{
    return STAGES[stage].name;
}

void job_pass(struct job *job, enum outcome outcome)
{
    if (job->outcome == OUTCOME_PENDING)
        job->outcome = outcome;
}

void job_not_understood(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (job->outcome == OUTCOME_PENDING)
        vsnprintf(job->detail, sizeof job->detail, format, arguments);
    va_end(arguments);
    job_pass(job, OUTCOME_NOT_UNDERSTOOD);
}

void job_check_chain(struct job *job, const void *chain)
{
    const VkBaseInStructure *unknown = unknown_struct(chain);
    if (unknown)
        job_not_understood(job, "structure type %d", unknown->sType);
}

// FNV-1a
static void hash_bytes(uint64_t *hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
}

#define HASH(value) hash_bytes(&hash, &(value), sizeof(value))

static uint64_t hash_layout(uint64_t hash, const struct layout *layout)
{
    hash_bytes(&hash, layout->ranges, layout->range_count * sizeof *layout->ranges);
    for (uint32_t i = 0; i < layout->binding_count; i++) {
        HASH(layout->bindings[i].set);
        HASH(layout->bindings[i].binding);
        HASH(layout->bindings[i].stages);
        HASH(layout->bindings[i].in_buffer);
    }
    return hash;
}

// Push constants and inline uniform blocks need no barrier, so any stage that the layout shows them to may read them.
static void add_visible(struct job *job, uint32_t stage, const struct layout *layout)
{
    const size_t most = (size_t)job->visible_count + layout->range_count + layout->binding_count;
    slk_visibility *visible = reallocarray(job->visible, most + 1, sizeof *visible);
    if (!visible) {
        job_pass(job, OUTCOME_OUT_OF_MEMORY);
        return;
    }
    job->visible = visible;
    job->pins_descriptors |= layout->pins_descriptors;
    for (uint32_t i = 0; i < layout->range_count; i++) {
        const VkPushConstantRange *range = &layout->ranges[i];
        if (range->stageFlags & STAGES[stage].bit)
            visible[job->visible_count++] = (slk_visibility){
                .stage = stage, .kind = SLK_VISIBLE_PUSH_CONSTANTS, .offset = range->offset, .bytes = range->size};
    }
    for (uint32_t i = 0; i < layout->binding_count; i++) {
        const struct uniform_binding *uniform = &layout->bindings[i];
        if (uniform->stages & STAGES[stage].bit && (!uniform->in_buffer || job->device->settings->shared_resources))
            visible[job->visible_count++] = (slk_visibility){
                .stage = stage, .kind = SLK_VISIBLE_DESCRIPTOR, .set = uniform->set, .binding = uniform->binding};
    }
}

void job_add_stage(struct job *job, VkShaderStageFlagBits bit, const uint32_t *code, size_t code_size,
                   const char *entry, const VkSpecializationInfo *specialization, const struct layout *layout)
{
    uint32_t stage = 0;
    while (stage < COUNT(STAGES) && STAGES[stage].bit != bit)
        stage++;
    if (stage == COUNT(STAGES) || job->stage_count == MAX_STAGES) {
        job_not_understood(job, "shader stage %#x", bit);
        return;
    }
    job->stages[job->stage_count++] = (slk_spirv_stage){
        .size = sizeof(slk_spirv_stage),
        .stage = stage,
        .words = code,
        .word_count = code_size / sizeof *code,
        .entry = entry,
        .specialization = (const slk_specialization_info *)specialization,
        .name = stage_name(stage),
    };
    if (layout) {
        add_visible(job, stage, layout);
        job->layout_hash = hash_layout(job->layout_hash, layout);
    }
}

// Of what the application gave, so that it is the same in every run and under every setting.
static uint64_t hash_job(const struct job *job)
{
    uint64_t hash = 0xcbf29ce484222325;
    HASH(job->layout_hash);
    HASH(job->pins_descriptors);
    HASH(job->state.flags);
    HASH(job->state.topology);
    HASH(job->state.polygon_mode);
    hash_bytes(&hash, job->attachments, job->state.attachment_count * sizeof *job->attachments);
    hash_bytes(&hash, job->vertex_formats, job->state.vertex_format_count * sizeof *job->vertex_formats);
    for (const slk_spirv_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        const slk_specialization_info *constants = stage->specialization;
        for (uint32_t i = 0; constants && i < constants->entry_count; i++) {
            HASH(constants->entries[i].id);
            hash_bytes(&hash, (const char *)constants->data + constants->entries[i].offset, constants->entries[i].size);
        }
        HASH(stage->stage);
        hash_bytes(&hash, stage->entry, strlen(stage->entry) + 1);
        hash_bytes(&hash, stage->words, stage->word_count * sizeof *stage->words);
    }
    return hash;
}

// The components that fit through every interface of the stage. Mesh shaders have at least 128.
static uint32_t component_limit(const VkPhysicalDeviceLimits *limits, uint32_t stage)
{
    switch (stage) {
    case SLK_STAGE_VERTEX: return limits->maxVertexOutputComponents;
    case SLK_STAGE_TESS_CONTROL:
        return MIN(limits->maxTessellationControlPerVertexInputComponents,
                   limits->maxTessellationControlPerVertexOutputComponents);
    case SLK_STAGE_TESS_EVAL:
        return MIN(limits->maxTessellationEvaluationInputComponents, limits->maxTessellationEvaluationOutputComponents);
    case SLK_STAGE_GEOMETRY: return MIN(limits->maxGeometryInputComponents, limits->maxGeometryOutputComponents);
    case SLK_STAGE_FRAGMENT: return limits->maxFragmentInputComponents;
    default: return 128;
    }
}

// The target points to `costs`.
static bool choose_target(struct job *job, slk_target *target, slk_costs *costs)
{
    const struct settings *settings = job->device->settings;
    const VkPhysicalDeviceLimits *limits = &job->device->limits;
    if (slk_target_preset(SLK_TARGET_VULKAN, target, &job->error) != SLK_OK ||
        slk_costs_preset(settings->costs, costs, &job->error) != SLK_OK)
        return false;
    target->costs = costs;
    target->extra_slots = settings->extra_slots.value;
    uint32_t components = UINT32_MAX;
    for (uint32_t i = 0; i < job->stage_count; i++)
        components = MIN(components, component_limit(limits, job->stages[i].stage));
    target->slots = components / 4;
    target->patch_slots = limits->maxTessellationControlPerPatchOutputComponents / 4;
    target->uniform_buffers = limits->maxPerStageDescriptorUniformBuffers;
    return true;
}

static uint32_t link_flags(const struct job *job)
{
    const struct settings *settings = job->device->settings;
    return SLK_LINK_FREEZE_SPECIALIZATIONS | (settings->pack ? 0 : SLK_LINK_NO_PACK) |
           (settings->propagate ? 0 : SLK_LINK_NO_PROPAGATE) | (settings->move_code ? SLK_LINK_MOVE_CODE : 0) |
           (settings->allow_mismatch ? SLK_LINK_ALLOW_MISMATCH : 0) |
           (settings->cost_budget.given ? SLK_LINK_COST_BUDGET : 0) |
           (job->pins_descriptors ? SLK_LINK_PER_STAGE_BINDINGS : 0);
}

static enum outcome run_linker(struct job *job)
{
    const struct settings *settings = job->device->settings;
    slk_target target = {.size = sizeof target};
    slk_costs costs = {.size = sizeof costs};
    if (!choose_target(job, &target, &costs))
        return OUTCOME_REFUSED;
    // All other state only lets more be removed. Multiview keeps the layer and the viewport from being folded.
    if (!settings->pipeline_state)
        job->state = (slk_pipeline_state){.flags = job->state.flags & SLK_STATE_MULTIVIEW};
    job->state.size = sizeof job->state;
    job->state.attachments = job->attachments;
    job->state.vertex_formats = job->vertex_formats;
    const slk_link_options options = {
        .size = sizeof options,
        .flags = link_flags(job),
        .target = &target,
        .visible = job->visible,
        .visible_count = job->visible_count,
        .cost_budget = settings->cost_budget.value,
        .state = &job->state,
    };
    // First, so that there is a dump even if linking never returns.
    if (*settings->dump)
        dump_job(job, &options);

    slk_report **report = settings->log == LOG_NONE ? NULL : &job->report;
    if (slk_link_spirv_stages(job->stages, job->stage_count, &options, &job->outputs, report, &job->error) != SLK_OK)
        return OUTCOME_REFUSED;
    for (uint32_t i = 0; i < job->stage_count; i++)
        if (job_new_code(job, i, &(const uint32_t *){NULL}, &(size_t){0}))
            return OUTCOME_CHANGED;
    return OUTCOME_UNCHANGED;
}

static bool is_inside(uint64_t number, struct range range)
{
    return number >= range.first && number <= range.last;
}

void job_link(struct job *job)
{
    static atomic_uint_fast64_t next_number;
    const struct settings *settings = job->device->settings;
    if (job->outcome >= OUTCOME_NOTHING_TO_LINK)
        return;
    job->number = next_number++;
    if (job->outcome != OUTCOME_PENDING)
        return;
    job->hash = hash_job(job);
    const bool chosen = is_inside(job->number, settings->range) && is_inside(job->hash, settings->hashes);
    job->outcome = chosen ? run_linker(job) : OUTCOME_OUT_OF_RANGE;
}

bool job_new_code(const struct job *job, uint32_t index, const uint32_t **code, size_t *code_size)
{
    bool changed = false;
    size_t word_count;
    if (!job->outputs || slk_spirv_outputs_changed(job->outputs, index, &changed, NULL) != SLK_OK || !changed ||
        slk_spirv_outputs_get(job->outputs, index, code, &word_count, NULL) != SLK_OK)
        return false;
    *code_size = word_count * sizeof **code;
    return true;
}

void job_finish(struct job *job)
{
    log_job(job);
    free(job->visible);
    slk_spirv_outputs_destroy(job->outputs);
    slk_report_destroy(job->report);
    slk_error_destroy(job->error);
}

void job_skip(struct device *device, enum outcome outcome)
{
    struct job job = {.device = device, .outcome = outcome};
    job_link(&job);
    job_finish(&job);
}
