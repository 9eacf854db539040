// A Vulkan device on lavapipe, under the validation layer.
//
// Each pipeline is drawn in a process of its own, so no Vulkan object is ever destroyed.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vulkan/vulkan.h>

// Makes a zeroed Vulkan structure with its type set.
template <class Struct> Struct vk(VkStructureType type)
{
    Struct value{};
    value.sType = type;
    return value;
}

struct Buffer {
    VkBuffer handle;
    size_t size;
    char *bytes; // mapped and coherent
};

// An image, which is always in the general layout.
struct Image {
    VkImageCreateInfo info;
    VkImageAspectFlags aspect;
    VkImage handle;
    VkImageView view;

    VkImageSubresourceRange whole() const { return {aspect, 0, info.mipLevels, 0, info.arrayLayers}; }
};

enum class Checks {
    Calls,   // the layer's usual ones
    Shaders, // only what instrumented shaders find as they run
};

// Whether scripts/install-tools has put the driver and the layer in place.
bool has_driver_and_layer();

class Device
{
public:
    explicit Device(Checks checks);
    Device(const Device &) = delete;

    // Throws if a call failed or the validation layer has complained. Going on after that could crash the driver.
    void check(VkResult result = VK_SUCCESS) const;

    // Gives the layer's first complaint, if it has one, and forgets it.
    std::string take_complaint() { return std::exchange(complaint, {}); }

    Buffer make_buffer(size_t size, VkBufferUsageFlags usage);
    Image make_image(VkImageCreateInfo info, VkImageViewType view_type);

    // Records commands, runs them and waits. Their writes are visible to the host and to later commands.
    // A complaint that arises while they run is left for the caller.
    void run(const std::function<void(VkCommandBuffer)> &record);

    VkDevice handle;

private:
    VkInstance make_instance();
    void make_device();
    VkDeviceMemory allocate(const VkMemoryRequirements &needs);

    std::string complaint;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkQueue queue;
    VkCommandBuffer commands;
};

// A 2D image with one level, one layer and one sample.
VkImageCreateInfo plain_image(VkFormat format, uint32_t side, VkImageUsageFlags usage);
