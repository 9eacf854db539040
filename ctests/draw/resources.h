// The buffers, images and descriptor sets that an interface asks for.
#pragma once

#include "device.h"
#include "scene.h"

#include <set>

// The width and height of what is drawn.
const uint32_t SIDE = 64;

// The bytes of a texel or attribute with four channels.
const uint32_t VECTOR_BYTES = 16;

class Resources
{
public:
    // One of the descriptors, counted through all sets, bindings and arrays.
    enum class Element : size_t {};

    // The layout shows a resource only to the stages that use it or may see it, so the validation
    // layer catches a linker that reads it from another.
    Resources(Device &device, const Interface &interface, const Visibility &visibility);

    void fill(Scene &scene);
    // Only elements of arrays may be left unbound.
    void write_sets(const std::set<Element> &unbound);
    void bind(VkCommandBuffer commands) const;

    VkPipelineLayout layout;
    std::map<uint32_t, Image> input_attachments; // by index
    std::vector<Buffer> storage_buffers;
    std::vector<Element> array_elements;

private:
    struct Texture {
        const Descriptor &descriptor;
        Image image;
        Buffer staging;
    };

    struct Write {
        Binding place;
        uint32_t index;
        VkDescriptorType type;
        VkDescriptorBufferInfo buffer = {VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
        VkDescriptorImageInfo image = {VK_NULL_HANDLE, VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};
        VkBufferView texels = VK_NULL_HANDLE;
    };

    void make_layout(Visibility visibility);
    void supply(Binding place, uint32_t index, const Descriptor &descriptor);
    Buffer make_buffer(const Descriptor &descriptor);
    VkBufferView make_texel_view(const Descriptor &descriptor, const Buffer &buffer);
    Image make_texture(const Descriptor &descriptor);
    VkSampler make_sampler(const Descriptor &descriptor);
    static void upload(VkCommandBuffer commands, const Texture &texture, Scene &scene);

    Device &device;
    const Interface &interface;
    std::vector<VkDescriptorSetLayout> set_layouts;
    VkDescriptorPool pool = VK_NULL_HANDLE;
    std::vector<VkDescriptorSet> sets;
    std::vector<Write> writes; // by Element
    std::vector<std::pair<const Descriptor &, Buffer>> buffers;
    std::vector<Texture> textures;
    std::vector<char> push_constants;
    VkShaderStageFlags push_constant_stages;
};
