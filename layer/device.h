// A device as the layer sees it, and the calls that the layer takes over.
#pragma once

#include "settings.h"
#include "table.h"

// The layer's function for vkNAME is layer_NAME.
#define DEVICE_HOOKS(X)                                                                                                \
    X(DestroyDevice)                                                                                                   \
    X(CreateShaderModule)                                                                                              \
    X(DestroyShaderModule)                                                                                             \
    X(CreateDescriptorSetLayout)                                                                                       \
    X(DestroyDescriptorSetLayout)                                                                                      \
    X(CreatePipelineLayout)                                                                                            \
    X(DestroyPipelineLayout)                                                                                           \
    X(CreateRenderPass)                                                                                                \
    X(CreateRenderPass2)                                                                                               \
    X(CreateRenderPass2KHR)                                                                                            \
    X(DestroyRenderPass)                                                                                               \
    X(CreateGraphicsPipelines)                                                                                         \
    X(CreateShadersEXT)                                                                                                \
    X(GetDeviceProcAddr)

#define DEVICE_CALLS(X) DEVICE_HOOKS(X) X(DestroyPipeline) X(DestroyShaderEXT)

#define DECLARE_HOOK(name) __typeof__(*(PFN_vk##name)NULL) layer_##name;
DEVICE_HOOKS(DECLARE_HOOK)

struct device {
    VkDevice handle;
    const struct settings *settings;
    VkPhysicalDeviceLimits limits;
    // The next layer, or the driver.
    struct {
#define DECLARE_CALL(name) PFN_vk##name name;
        DEVICE_CALLS(DECLARE_CALL)
    } next;
    struct table modules, set_layouts, pipeline_layouts, render_passes;
};

struct device *device_of(VkDevice handle);
