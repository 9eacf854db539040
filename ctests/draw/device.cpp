#include "device.h"

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <vector>

static const char DRIVER[] = SOURCE_ROOT "/target/tools/mesa/usr/share/vulkan/icd.d/lvp_icd.json";
static const char LAYER[] = SOURCE_ROOT "/target/tools/conda/share/vulkan/explicit_layer.d";

bool has_driver_and_layer()
{
    return std::filesystem::exists(DRIVER) && std::filesystem::exists(LAYER);
}

static void set_environment(Checks checks)
{
    const char *const settings[][2] = {
        {"VK_DRIVER_FILES", DRIVER},
        {"VK_LAYER_PATH", LAYER},
        {"VK_LOADER_LAYERS_DISABLE", "~implicit~"},
        // With more threads, shaders that use atomics would draw differently from run to run.
        {"LP_NUM_THREADS", "1"},
        // Compiling takes far longer than drawing so few pixels.
        {"GALLIVM_PERF", "nopt"},
        {"MESA_SHADER_CACHE_DIR", SOURCE_ROOT "/target/shader-cache"},
        {"MESA_SHADER_CACHE_MAX_SIZE", "100M"},
        {"VK_LAYER_CHECK_SHADERS_CACHING", "false"},
        {"VK_LAYER_ENABLE_MESSAGE_LIMIT", "false"},
        {"VK_LAYER_VALIDATE_CORE", checks == Checks::Calls ? "true" : "false"},
        {"VK_LAYER_GPUAV_ENABLE", checks == Checks::Shaders ? "true" : "false"},
        // Skips an access that it complains of, which could crash the driver.
        {"VK_LAYER_GPUAV_SAFE_MODE", "true"},
    };
    for (const auto &[name, value] : settings)
        setenv(name, value, true);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL keep_first(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                 VkDebugUtilsMessageTypeFlagsEXT,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    static const std::set<std::string> harmless = {
        "WARNING-Setting-Limit-Adjusted",
        // These give an undefined value, which matters only if the picture shows it.
        "SPIRV-Sanitizer-Pow",
        "SPIRV-Sanitizer-Atan2",
        "SPIRV-Sanitizer-Fminmax",
    };
    if (data->pMessageIdName && harmless.count(data->pMessageIdName))
        return VK_FALSE;
    std::string &complaint = *static_cast<std::string *>(user);
    if (complaint.empty())
        complaint = data->pMessage;
    return VK_TRUE; // keeps the faulty call from the driver
}

void Device::check(VkResult result) const
{
    if (!complaint.empty())
        throw std::runtime_error(complaint);
    if (result != VK_SUCCESS)
        throw std::runtime_error("a Vulkan call failed with result " + std::to_string(result));
}

VkInstance Device::make_instance()
{
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    auto application = vk<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_3;
    auto info = vk<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    info.enabledLayerCount = info.enabledExtensionCount = 1;
    info.ppEnabledLayerNames = &layer;
    info.ppEnabledExtensionNames = &extension;
    VkInstance instance;
    if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS)
        throw std::runtime_error("cannot start Vulkan: run scripts/install-tools");

    // Performance hints are left out: an output that nothing reads is one, and is what we start from.
    auto listener = vk<VkDebugUtilsMessengerCreateInfoEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
    listener.messageSeverity =
        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    listener.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    listener.pfnUserCallback = keep_first;
    listener.pUserData = &complaint;
    const auto listen = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger;
    check(listen(instance, &listener, nullptr, &messenger));
    return instance;
}

static VkPhysicalDevice find_lavapipe(VkInstance instance)
{
    uint32_t count = 0;
    vkEnumeratePhysicalDevices(instance, &count, nullptr);
    std::vector<VkPhysicalDevice> devices(count);
    vkEnumeratePhysicalDevices(instance, &count, devices.data());
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(device, &properties);
        if (std::strstr(properties.deviceName, "llvmpipe"))
            return device;
    }
    throw std::runtime_error("no lavapipe device: run scripts/install-tools");
}

// Turns on every core feature that the driver has, since any shader may come.
void Device::make_device()
{
    auto feedback = vk<VkPhysicalDeviceTransformFeedbackFeaturesEXT>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT);
    auto mesh = vk<VkPhysicalDeviceMeshShaderFeaturesEXT>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
    auto core13 = vk<VkPhysicalDeviceVulkan13Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    auto core12 = vk<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    auto core11 = vk<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    auto features = vk<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    features.pNext = &core11;
    core11.pNext = &core12;
    core12.pNext = &core13;
    core13.pNext = &feedback;
    feedback.pNext = &mesh;
    vkGetPhysicalDeviceFeatures2(physical, &features);

    const float priority = 1;
    auto queue_info = vk<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue_info.queueCount = 1;
    queue_info.pQueuePriorities = &priority;
    const char *extensions[] = {VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME, VK_EXT_MESH_SHADER_EXTENSION_NAME};
    auto info = vk<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.pNext = &features;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue_info;
    info.enabledExtensionCount = std::size(extensions);
    info.ppEnabledExtensionNames = extensions;
    check(vkCreateDevice(physical, &info, nullptr, &handle));
    vkGetDeviceQueue(handle, 0, 0, &queue);
}

Device::Device(Checks checks)
{
    set_environment(checks);
    physical = find_lavapipe(make_instance());
    make_device();

    auto pool_info = vk<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
    pool_info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
    auto info = vk<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
    check(vkCreateCommandPool(handle, &pool_info, nullptr, &info.commandPool));
    info.commandBufferCount = 1;
    check(vkAllocateCommandBuffers(handle, &info, &commands));
}

// Lavapipe has one memory type, which is visible to the host and coherent.
VkDeviceMemory Device::allocate(const VkMemoryRequirements &needs)
{
    auto info = vk<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
    info.allocationSize = needs.size;
    VkDeviceMemory memory;
    check(vkAllocateMemory(handle, &info, nullptr, &memory));
    return memory;
}

Buffer Device::make_buffer(size_t size, VkBufferUsageFlags usage)
{
    auto info = vk<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
    info.size = size;
    info.usage = usage;
    VkBuffer buffer;
    check(vkCreateBuffer(handle, &info, nullptr, &buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(handle, buffer, &needs);
    const VkDeviceMemory memory = allocate(needs);
    check(vkBindBufferMemory(handle, buffer, memory, 0));
    void *bytes;
    check(vkMapMemory(handle, memory, 0, VK_WHOLE_SIZE, 0, &bytes));
    std::memset(bytes, 0, size);
    return {buffer, size, static_cast<char *>(bytes)};
}

VkImageCreateInfo plain_image(VkFormat format, uint32_t side, VkImageUsageFlags usage)
{
    auto info = vk<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = format;
    info.extent = {side, side, 1};
    info.mipLevels = info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = usage;
    return info;
}

Image Device::make_image(VkImageCreateInfo info, VkImageViewType view_type)
{
    Image image{};
    image.info = info;
    image.aspect = info.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    check(vkCreateImage(handle, &info, nullptr, &image.handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(handle, image.handle, &needs);
    check(vkBindImageMemory(handle, image.handle, allocate(needs), 0));

    auto view = vk<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
    view.image = image.handle;
    view.viewType = view_type;
    view.format = info.format;
    view.subresourceRange = image.whole();
    check(vkCreateImageView(handle, &view, nullptr, &image.view));

    auto barrier = vk<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
    barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.image = image.handle;
    barrier.subresourceRange = image.whole();
    run([&](VkCommandBuffer commands) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
    });
    return image;
}

void Device::run(const std::function<void(VkCommandBuffer)> &record)
{
    const auto begin = vk<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    check(vkBeginCommandBuffer(commands, &begin));
    record(commands);
    auto barrier = vk<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0,
                         nullptr);
    check(vkEndCommandBuffer(commands));

    auto submit = vk<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
    submit.commandBufferCount = 1;
    submit.pCommandBuffers = &commands;
    VkResult result = vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
    if (result == VK_SUCCESS)
        result = vkQueueWaitIdle(queue);
    if (result != VK_SUCCESS)
        check(result);
}
