// vkCreateGraphicsPipelines: links each pipeline, and gives the driver a copy of its create info with the new code.
#include "known.h"
#include "state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ALL_SUBSETS                                                                                                    \
    (VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |                                                     \
     VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |                                                  \
     VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |                                                            \
     VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT)

// A chain holds each struct once at most.
#define MAX_STAGE_EXTENSIONS 8

// What a stage's copy points to in place of the application's memory.
struct replacement {
    union stage_extension chain[MAX_STAGE_EXTENSIONS];
    uint8_t identifier[VK_MAX_SHADER_MODULE_IDENTIFIER_SIZE_EXT];
    VkShaderModule module;
};

struct pipeline {
    struct job job;
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    struct replacement replacements[MAX_STAGES];
};

static uint64_t flags_of(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineCreateFlags2CreateInfoKHR *wide =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    return wide ? wide->flags : info->flags;
}

// The parts of a pipeline that the create info describes itself, rather than through libraries.
static VkGraphicsPipelineLibraryFlagsEXT subsets_of(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *own =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *libraries =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (own)
        return own->flags;
    return flags_of(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (libraries && libraries->libraryCount) ? 0
                                                                                                         : ALL_SUBSETS;
}

static const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *
identifier_of(const VkPipelineShaderStageCreateInfo *stage)
{
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier =
        find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    return identifier && identifier->identifierSize ? identifier : NULL;
}

static void check_stage(struct job *job, const VkPipelineShaderStageCreateInfo *stage)
{
    if (stage->flags & ~KNOWN_STAGE_FLAGS)
        job_not_understood(job, "stage flags %#x", stage->flags);
    size_t length = 0;
    for (const VkBaseInStructure *link = stage->pNext; link; link = link->pNext)
        if (!stage_extension_size(link->sType) || ++length > MAX_STAGE_EXTENSIONS)
            job_not_understood(job, "structure type %d", link->sType);
    // A read that is safe out of bounds in one stage may not be in the next.
    if (find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT))
        job->pins_descriptors = true;
}

static void add_stage(struct job *job, const VkPipelineShaderStageCreateInfo *stage, const struct layout *layout)
{
    const struct module *module = table_find(&job->device->modules, (uint64_t)stage->module);
    const VkShaderModuleCreateInfo *code = find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (module)
        job_add_stage(job, stage->stage, module->code, module->code_size, stage->pName, stage->pSpecializationInfo,
                      layout);
    else if (code && !stage->module)
        job_add_stage(job, stage->stage, code->pCode, code->codeSize, stage->pName, stage->pSpecializationInfo, layout);
    else if (identifier_of(stage))
        job_pass(job, OUTCOME_CODE_REQUIRED);
    else
        job_not_understood(job, "the module of shader stage %#x", stage->stage);
}

static void read_pipeline(struct job *job, const VkGraphicsPipelineCreateInfo *info)
{
    const uint64_t flags = flags_of(info);
    const VkGraphicsPipelineLibraryFlagsEXT subsets = subsets_of(info);
    if (!(subsets & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT))
        job_pass(job, OUTCOME_NOTHING_TO_LINK);
    // The application files a binary under a key of the original shaders, and may load it without the layer.
    const VkPipelineBinaryInfoKHR *binaries = find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    if ((binaries && binaries->binaryCount) || flags & VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR)
        job_pass(job, OUTCOME_BINARY);
    if (flags & ~KNOWN_PIPELINE_FLAGS)
        job_not_understood(job, "pipeline flags %#" PRIx64, flags);
    job_check_chain(job, info->pNext);
    if (job->outcome != OUTCOME_PENDING)
        return;

    VkShaderStageFlags stages = 0;
    for (uint32_t i = 0; i < info->stageCount; i++) {
        check_stage(job, &info->pStages[i]);
        stages |= info->pStages[i].stage;
    }
    if (info->stageCount == 0 || info->stageCount > MAX_STAGES)
        job_not_understood(job, "%u stages", info->stageCount);
    read_state(job, info, subsets, stages);
    if (info->stageCount == 1 && !(job->state.flags & SLK_STATE_NO_FRAGMENT))
        job_pass(job, OUTCOME_NOTHING_TO_LINK);

    const struct layout *layout = table_find(&job->device->pipeline_layouts, (uint64_t)info->layout);
    if (!layout && info->layout)
        job_not_understood(job, "the pipeline layout");
    job->pins_descriptors |= !layout || flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
    for (uint32_t i = 0; i < info->stageCount; i++)
        add_stage(job, &info->pStages[i], layout);
}

// Points the stage to a copy of its chain, and gives the copy of the struct of this type.
static union stage_extension *copy_chain(VkPipelineShaderStageCreateInfo *stage, struct replacement *replacement,
                                         VkStructureType type)
{
    const VkBaseInStructure *link = stage->pNext;
    stage->pNext = replacement->chain;
    for (union stage_extension *copy = replacement->chain;; copy++, link = link->pNext) {
        memcpy(copy, link, stage_extension_size(link->sType));
        if (link->sType == type)
            return copy;
        copy->base.pNext = &copy[1].base;
    }
}

// An identifier names the original code, which a cache may hold unlinked. With one that names nothing, the driver
// answers VK_PIPELINE_COMPILE_REQUIRED, and the application comes back with the code.
static void spoil_identifier(VkPipelineShaderStageCreateInfo *stage, struct replacement *replacement)
{
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *original = identifier_of(stage);
    if (!original)
        return;
    for (uint32_t i = 0; i < original->identifierSize && i < sizeof replacement->identifier; i++)
        replacement->identifier[i] = ~original->pIdentifier[i];
    copy_chain(stage, replacement, original->sType)->identifier.pIdentifier = replacement->identifier;
}

static VkResult replace_code(struct pipeline *pipeline, uint32_t index, const VkAllocationCallbacks *allocator)
{
    VkPipelineShaderStageCreateInfo *stage = &pipeline->stages[index];
    struct replacement *replacement = &pipeline->replacements[index];
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    if (!job_new_code(&pipeline->job, index, &code.pCode, &code.codeSize))
        return VK_SUCCESS;
    if (!stage->module) {
        VkShaderModuleCreateInfo *copy = &copy_chain(stage, replacement, code.sType)->code;
        copy->pCode = code.pCode;
        copy->codeSize = code.codeSize;
        return VK_SUCCESS;
    }
    const struct device *device = pipeline->job.device;
    const VkResult result = device->next.CreateShaderModule(device->handle, &code, allocator, &stage->module);
    if (result == VK_SUCCESS)
        replacement->module = stage->module;
    return result;
}

static void replace_stages(struct pipeline *pipeline, VkGraphicsPipelineCreateInfo *info,
                           const VkAllocationCallbacks *allocator)
{
    struct job *job = &pipeline->job;
    if (job->outcome != OUTCOME_CHANGED && job->outcome != OUTCOME_CODE_REQUIRED)
        return;
    for (uint32_t i = 0; i < info->stageCount; i++) {
        pipeline->stages[i] = info->pStages[i];
        if (job->outcome == OUTCOME_CODE_REQUIRED) {
            spoil_identifier(&pipeline->stages[i], &pipeline->replacements[i]);
        } else if (replace_code(pipeline, i, allocator) != VK_SUCCESS) {
            job->outcome = OUTCOME_DRIVER_FAILED;
            return;
        }
    }
    info->pStages = pipeline->stages;
}

static void finish(struct pipeline *pipeline, const VkAllocationCallbacks *allocator)
{
    const struct device *device = pipeline->job.device;
    for (size_t i = 0; i < MAX_STAGES; i++)
        if (pipeline->replacements[i].module)
            device->next.DestroyShaderModule(device->handle, pipeline->replacements[i].module, allocator);
    job_finish(&pipeline->job);
}

// The batch stays whole, since derivatives name their base by its index. The driver's caches key on the code that it
// gets.
VkResult layer_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                       const VkGraphicsPipelineCreateInfo *originals,
                                       const VkAllocationCallbacks *allocator, VkPipeline *results)
{
    struct device *device = device_of(handle);
    struct pipeline *pipelines = calloc(count, sizeof *pipelines);
    VkGraphicsPipelineCreateInfo *infos = calloc(count, sizeof *infos);
    if (!pipelines || !infos) {
        free(pipelines);
        free(infos);
        for (uint32_t i = 0; i < count; i++)
            job_skip(device, OUTCOME_OUT_OF_MEMORY);
        return device->next.CreateGraphicsPipelines(handle, cache, count, originals, allocator, results);
    }

    bool any_changed = false;
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = originals[i];
        results[i] = VK_NULL_HANDLE;
        pipelines[i].job.device = device;
        read_pipeline(&pipelines[i].job, &infos[i]);
        job_link(&pipelines[i].job);
        replace_stages(&pipelines[i], &infos[i], allocator);
        any_changed |= pipelines[i].job.outcome == OUTCOME_CHANGED;
    }

    VkResult result = device->next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, results);
    if (result < 0 && any_changed) {
        for (uint32_t i = 0; i < count; i++) {
            device->next.DestroyPipeline(handle, results[i], allocator);
            results[i] = VK_NULL_HANDLE;
            if (pipelines[i].job.outcome == OUTCOME_CHANGED)
                pipelines[i].job.outcome = OUTCOME_DRIVER_FAILED;
        }
        result = device->next.CreateGraphicsPipelines(handle, cache, count, originals, allocator, results);
    }

    for (uint32_t i = 0; i < count; i++)
        finish(&pipelines[i], allocator);
    free(pipelines);
    free(infos);
    return result;
}
