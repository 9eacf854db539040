#include "mock.h"

#include <vulkan/vk_layer.h>

struct mock mock;
const uint8_t CACHED_IDENTIFIER[4] = {1, 2, 3, 4};

static PFN_vkGetInstanceProcAddr layer_function;
// A dispatchable object points to a pointer that tells its instance or device apart.
static void *instance_object = &instance_object, *physical_object = &instance_object, *device_object = &device_object;

static void *new_object(size_t size, const VkAllocationCallbacks *allocator)
{
    mock.live++;
    mock.live_with_allocator += allocator != NULL;
    return calloc(1, size);
}

static void destroy_object(VkDevice device, void *object, const VkAllocationCallbacks *allocator)
{
    CHECK(device == mock.device);
    if (!object || object == mock.shared_set_layout)
        return;
    mock.live--;
    mock.live_with_allocator -= allocator != NULL;
    free(object);
}

static VkResult create_object(VkDevice, const void *, const VkAllocationCallbacks *allocator, void **object)
{
    *object = new_object(1, allocator);
    return VK_SUCCESS;
}

static VkResult create_set_layout(VkDevice, const void *, const VkAllocationCallbacks *allocator, void **object)
{
    *object = mock.shared_set_layout ? (void *)mock.shared_set_layout : new_object(1, allocator);
    return VK_SUCCESS;
}

static void receive(struct received *received, uint32_t stage, const void *code, size_t size)
{
    CHECK(size <= sizeof received->code[stage]);
    memcpy(received->code[stage], code, received->code_size[stage] = size);
}

static VkResult create_module(VkDevice, const VkShaderModuleCreateInfo *info, const VkAllocationCallbacks *allocator,
                              struct received **module)
{
    if (mock.module_failures && mock.module_failures--)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    receive(*module = new_object(sizeof **module, allocator), 0, info->pCode, info->codeSize);
    return VK_SUCCESS;
}

static VkResult receive_stage(struct received *pipeline, uint32_t index, const VkPipelineShaderStageCreateInfo *stage)
{
    const struct received *module = (const void *)stage->module;
    if (module)
        receive(pipeline, index, module->code[0], module->code_size[0]);
    for (const VkBaseInStructure *link = stage->pNext; link; link = link->pNext, pipeline->chain_length++) {
        const VkShaderModuleCreateInfo *code = (const void *)link;
        const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = (const void *)link;
        if (link->sType == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO && !module)
            receive(pipeline, index, code->pCode, code->codeSize);
        if (link->sType == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT &&
            memcmp(identifier->pIdentifier, CACHED_IDENTIFIER, identifier->identifierSize) != 0)
            return VK_PIPELINE_COMPILE_REQUIRED;
    }
    return VK_SUCCESS;
}

static VkResult end_batch(VkResult result, struct received **last, const VkAllocationCallbacks *allocator)
{
    if (!mock.batch_failures || !mock.batch_failures--)
        return result;
    destroy_object(mock.device, *last, allocator);
    *last = NULL;
    return VK_ERROR_UNKNOWN;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                 struct received **pipelines)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        pipelines[i] = new_object(sizeof **pipelines, allocator);
        pipelines[i]->stages = infos[i].pStages;
        for (uint32_t stage = 0; pipelines[i] && infos[i].pStages != GARBAGE && stage < infos[i].stageCount; stage++)
            if (receive_stage(pipelines[i], stage, &infos[i].pStages[stage]) != VK_SUCCESS) {
                destroy_object(device, pipelines[i], allocator);
                pipelines[i] = NULL;
                result = VK_PIPELINE_COMPILE_REQUIRED;
            }
    }
    return end_batch(result, &pipelines[count - 1], allocator);
}

static VkResult create_shaders(VkDevice, uint32_t count, const VkShaderCreateInfoEXT *infos,
                               const VkAllocationCallbacks *allocator, struct received **shaders)
{
    for (uint32_t i = 0; i < count; i++)
        receive(shaders[i] = new_object(sizeof **shaders, allocator), 0, infos[i].pCode, infos[i].codeSize);
    return end_batch(VK_SUCCESS, &shaders[count - 1], allocator);
}

static VkResult create_instance(const void *, const void *, VkInstance *instance)
{
    *instance = (VkInstance)&instance_object;
    return VK_SUCCESS;
}

static VkResult create_device(VkPhysicalDevice, const void *, const void *, VkDevice *device)
{
    *device = (VkDevice)&device_object;
    return VK_SUCCESS;
}

static void destroy_dispatchable(void *, const void *) {}

// The least that Vulkan allows, on a device without tessellation.
static void get_properties(VkPhysicalDevice, VkPhysicalDeviceProperties *properties)
{
    properties->limits = (VkPhysicalDeviceLimits){
        .maxVertexOutputComponents = 64,
        .maxGeometryInputComponents = 64,
        .maxGeometryOutputComponents = 64,
        .maxFragmentInputComponents = 64,
        .maxPerStageDescriptorUniformBuffers = 12,
    };
}

static PFN_vkVoidFunction driver_function(void *, const char *name)
{
#define FUNCTION(name, function) {"vk" #name, (PFN_vkVoidFunction)function}
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } functions[] = {
        FUNCTION(CreateInstance, create_instance),
        FUNCTION(DestroyInstance, destroy_dispatchable),
        FUNCTION(GetPhysicalDeviceProperties, get_properties),
        FUNCTION(CreateDevice, create_device),
        FUNCTION(DestroyDevice, destroy_dispatchable),
        FUNCTION(CreateShaderModule, create_module),
        FUNCTION(CreateDescriptorSetLayout, create_set_layout),
        FUNCTION(CreatePipelineLayout, create_object),
        FUNCTION(CreateRenderPass, create_object),
        FUNCTION(CreateRenderPass2, create_object),
        FUNCTION(CreateGraphicsPipelines, create_pipelines),
        FUNCTION(CreateShadersEXT, create_shaders),
    };
    for (size_t i = 0; i < COUNT(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    return strstr(name, "vkDestroy") ? (PFN_vkVoidFunction)destroy_object : NULL;
}

void open_device(const void *chain)
{
    VkNegotiateLayerInterface layer = {.sType = LAYER_NEGOTIATE_INTERFACE_STRUCT, .loaderLayerInterfaceVersion = 2};
    CHECK_VK(vkNegotiateLoaderLayerInterfaceVersion(&layer));
    layer_function = layer.pfnGetInstanceProcAddr;
    mock.get_function = layer.pfnGetDeviceProcAddr;

    VkLayerInstanceLink instance_link = {.pfnNextGetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)driver_function};
    VkLayerInstanceCreateInfo instance_chain = {
        TYPE(LOADER_INSTANCE_CREATE_INFO), chain, VK_LAYER_LINK_INFO, {&instance_link}};
    const VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pNext = &instance_chain};
    CHECK_VK(((PFN_vkCreateInstance)layer_function(NULL, "vkCreateInstance"))(&instance, NULL, &mock.instance));

    VkLayerDeviceLink device_link = {NULL, (PFN_vkGetInstanceProcAddr)driver_function,
                                     (PFN_vkGetDeviceProcAddr)driver_function};
    VkLayerDeviceCreateInfo device_chain = {TYPE(LOADER_DEVICE_CREATE_INFO), NULL, VK_LAYER_LINK_INFO, {&device_link}};
    const VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .pNext = &device_chain};
    const PFN_vkCreateDevice create = (PFN_vkCreateDevice)layer_function(mock.instance, "vkCreateDevice");
    CHECK_VK(create((VkPhysicalDevice)&physical_object, &device, NULL, &mock.device));
}

void close_device(void)
{
    CHECK_EQ(mock.live, 0);
    CHECK_EQ(mock.live_with_allocator, 0);
    CALL(DestroyDevice)(mock.device, NULL);
    ((PFN_vkDestroyInstance)layer_function(mock.instance, "vkDestroyInstance"))(mock.instance, NULL);
}
