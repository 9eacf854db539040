// The buffers, images and descriptor sets that an interface asks for.
#pragma once

#include "device.h"
#include "scene.h"

// The width and height of what is drawn.
const uint32_t SIDE = 64;

// The bytes of a texel or attribute with four channels.
const uint32_t VECTOR_BYTES = 16;

class Resources
{
public:
    // Unless `shared`, the layout shows a resource only to the stages that use it, so the validation
    // layer catches a linker that reads it from another.
    Resources(Device &device, const Interface &interface, bool shared);

    void fill(Scene &scene);
    void bind(VkCommandBuffer commands) const;

    VkPipelineLayout layout;
    std::map<uint32_t, Image> input_attachments; // by index
    std::vector<Buffer> storage_buffers;

private:
    struct Texture {
        const Descriptor &descriptor;
        Image image;
        Buffer staging;
    };

    void make_sets(bool shared);
    void supply(VkDescriptorSet set, uint32_t binding, uint32_t element, const Descriptor &descriptor);
    Buffer make_buffer(const Descriptor &descriptor);
    VkBufferView make_texel_view(const Descriptor &descriptor, const Buffer &buffer);
    Image make_texture(const Descriptor &descriptor);
    VkSampler make_sampler(const Descriptor &descriptor);
    static void upload(VkCommandBuffer commands, const Texture &texture, Scene &scene);

    Device &device;
    const Interface &interface;
    std::vector<VkDescriptorSet> sets;
    std::vector<std::pair<const Descriptor &, Buffer>> buffers;
    std::vector<Texture> textures;
    std::vector<char> push_constants;
    VkShaderStageFlags push_constant_stages;
};
