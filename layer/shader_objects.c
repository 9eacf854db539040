// vkCreateShadersEXT: links the shaders that are created linked, which Vulkan only lets the application bind together.
#include "job.h"
#include "known.h"

#include <stdlib.h>

static bool is_linked(const VkShaderCreateInfoEXT *info)
{
    return info->flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
}

static void add_shader(struct job *job, const VkShaderCreateInfoEXT *info)
{
    if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT)
        job_pass(job, OUTCOME_BINARY);
    if (info->flags & ~KNOWN_SHADER_FLAGS)
        job_not_understood(job, "shader flags %#x", info->flags);
    job_check_chain(job, info->pNext);
    job->pins_descriptors |= info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT;

    struct layout *layout = join_layouts(job->device, info->setLayoutCount, info->pSetLayouts,
                                         info->pushConstantRangeCount, info->pPushConstantRanges);
    if (!layout)
        job_pass(job, OUTCOME_OUT_OF_MEMORY);
    job_add_stage(job, info->stage, info->pCode, info->codeSize, info->pName, info->pSpecializationInfo, layout);
    free(layout);
}

static VkResult create_with_new_code(const struct job *job, uint32_t count, const VkShaderCreateInfoEXT *originals,
                                     const VkAllocationCallbacks *allocator, VkShaderEXT *results)
{
    const struct device *device = job->device;
    VkShaderCreateInfoEXT *infos = calloc(count, sizeof *infos);
    if (!infos)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0, stage = 0; i < count; i++) {
        const uint32_t *code;
        infos[i] = originals[i];
        results[i] = VK_NULL_HANDLE;
        if (is_linked(&infos[i]) && job_new_code(job, stage++, &code, &infos[i].codeSize))
            infos[i].pCode = code;
    }
    const VkResult result = device->next.CreateShadersEXT(device->handle, count, infos, allocator, results);
    for (uint32_t i = 0; result < 0 && i < count; i++) {
        if (results[i])
            device->next.DestroyShaderEXT(device->handle, results[i], allocator);
        results[i] = VK_NULL_HANDLE;
    }
    free(infos);
    return result;
}

// All state is dynamic, so none is given. A call has one linked set at most.
VkResult layer_CreateShadersEXT(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT *infos,
                                const VkAllocationCallbacks *allocator, VkShaderEXT *results)
{
    struct device *device = device_of(handle);
    uint32_t linked = 0;
    for (uint32_t i = 0; i < count; i++)
        linked += is_linked(&infos[i]);
    for (uint32_t i = 0; i < count; i++)
        if (infos[i].stage != VK_SHADER_STAGE_COMPUTE_BIT && (linked < 2 || !is_linked(&infos[i])))
            job_skip(device, OUTCOME_NOTHING_TO_LINK);
    if (linked < 2)
        return device->next.CreateShadersEXT(handle, count, infos, allocator, results);

    struct job job = {.device = device};
    for (uint32_t i = 0; i < count; i++)
        if (is_linked(&infos[i]))
            add_shader(&job, &infos[i]);
    job_link(&job);

    VkResult result = VK_SUCCESS;
    if (job.outcome == OUTCOME_CHANGED && (result = create_with_new_code(&job, count, infos, allocator, results)) < 0)
        job.outcome = OUTCOME_DRIVER_FAILED;
    if (job.outcome != OUTCOME_CHANGED)
        result = device->next.CreateShadersEXT(handle, count, infos, allocator, results);
    job_finish(&job);
    return result;
}
