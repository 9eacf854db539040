// The layer's side of the loader's protocol: instances, devices and the look-up of functions.
#include "device.h"
#include "log.h"

#include <stdlib.h>
#include <string.h>

struct instance {
    VkInstance handle;
    struct settings settings;
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    PFN_vkDestroyInstance DestroyInstance;
    PFN_vkGetPhysicalDeviceProperties GetPhysicalDeviceProperties;
};

static struct table instances = EMPTY_TABLE, devices = EMPTY_TABLE;

// A dispatchable object starts with a pointer to the loader's table, which an instance shares with its physical
// devices.
static uint64_t dispatch_key(const void *object)
{
    return (uintptr_t)*(void *const *)object;
}

struct device *device_of(VkDevice handle)
{
    return table_find(&devices, dispatch_key(handle));
}

// The loader's struct that leads to the next layer. Those for instances and for devices begin alike.
static void *find_loader_link(const void *chain, VkStructureType type)
{
    const VkLayerInstanceCreateInfo *link = find_in_chain(chain, type);
    while (link && link->function != VK_LAYER_LINK_INFO)
        link = find_in_chain(link->pNext, type);
    return (void *)link;
}

static VKAPI_ATTR VkResult VKAPI_CALL layer_CreateInstance(const VkInstanceCreateInfo *info,
                                                           const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link = find_loader_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    const PFN_vkGetInstanceProcAddr next = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result = ((PFN_vkCreateInstance)next(NULL, "vkCreateInstance"))(info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    const PFN_vkDestroyInstance destroy = (PFN_vkDestroyInstance)next(*handle, "vkDestroyInstance");
    struct instance *instance = malloc(sizeof *instance);
    if (!table_add(&instances, dispatch_key(*handle), instance)) {
        destroy(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    instance->handle = *handle;
    instance->GetInstanceProcAddr = next;
    instance->DestroyInstance = destroy;
    instance->GetPhysicalDeviceProperties =
        (PFN_vkGetPhysicalDeviceProperties)next(*handle, "vkGetPhysicalDeviceProperties");
    read_settings(info, &instance->settings);
    log_summary_at_exit(&instance->settings);
    return VK_SUCCESS;
}

static VKAPI_ATTR void VKAPI_CALL layer_DestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    const struct instance *instance = table_find(&instances, dispatch_key(handle));
    const PFN_vkDestroyInstance destroy = instance->DestroyInstance;
    table_remove(&instances, dispatch_key(handle));
    destroy(handle, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL layer_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const struct instance *instance = table_find(&instances, dispatch_key(physical));
    VkLayerDeviceCreateInfo *link = find_loader_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    const PFN_vkGetDeviceProcAddr next = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    const PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    const VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    struct device *device = malloc(sizeof *device);
    if (!table_add(&devices, dispatch_key(*handle), device)) {
        ((PFN_vkDestroyDevice)next(*handle, "vkDestroyDevice"))(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkPhysicalDeviceProperties properties;
    instance->GetPhysicalDeviceProperties(physical, &properties);
#define LOOK_UP(name) .name = (PFN_vk##name)next(*handle, "vk" #name),
    *device = (struct device){
        .handle = *handle,
        .settings = &instance->settings,
        .limits = properties.limits,
        .next = {DEVICE_CALLS(LOOK_UP)},
        .modules = EMPTY_TABLE,
        .set_layouts = EMPTY_TABLE,
        .pipeline_layouts = EMPTY_TABLE,
        .render_passes = EMPTY_TABLE,
    };
    device->next.GetDeviceProcAddr = next;
    return VK_SUCCESS;
}

void layer_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    if (!handle)
        return;
    struct device *device = device_of(handle);
    const PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    table_destroy(&device->modules);
    table_destroy(&device->set_layouts);
    table_destroy(&device->pipeline_layouts);
    table_destroy(&device->render_passes);
    table_remove(&devices, dispatch_key(handle));
    destroy(handle, allocator);
}

#define RETURN_IF_NAMED(hook)                                                                                          \
    if (strcmp(name, "vk" #hook) == 0)                                                                                 \
        return (PFN_vkVoidFunction)layer_##hook;

// A function that is missing beneath the layer is missing above it too.
static PFN_vkVoidFunction hook_over(PFN_vkVoidFunction beneath, const char *name)
{
    if (!beneath)
        return NULL;
    DEVICE_HOOKS(RETURN_IF_NAMED)
    return beneath;
}

PFN_vkVoidFunction layer_GetDeviceProcAddr(VkDevice handle, const char *name)
{
    return hook_over(device_of(handle)->next.GetDeviceProcAddr(handle, name), name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL layer_GetInstanceProcAddr(VkInstance handle, const char *name)
{
    RETURN_IF_NAMED(GetInstanceProcAddr)
    RETURN_IF_NAMED(CreateInstance)
    RETURN_IF_NAMED(DestroyInstance)
    RETURN_IF_NAMED(CreateDevice)
    const struct instance *instance = handle ? table_find(&instances, dispatch_key(handle)) : NULL;
    return instance ? hook_over(instance->GetInstanceProcAddr(handle, name), name) : NULL;
}

__attribute__((visibility("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface)
{
    const uint32_t version = 2;
    if (interface->loaderLayerInterfaceVersion < version)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = version;
    interface->pfnGetInstanceProcAddr = layer_GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = layer_GetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
