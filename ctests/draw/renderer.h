// Draws any pipeline that fits an interface.
#pragma once

#include "picture.h"
#include "resources.h"

class Renderer
{
public:
    Renderer(Device &device, const Interface &interface, bool shared_resources);

    // One picture for each scene. Throws on a validation message.
    std::vector<Picture> draw_scenes(const Pipeline &pipeline);

private:
    struct Target {
        std::string name;
        Slot slot;
        Image image;
        Buffer readback;
    };

    void add_target(const std::string &name, Slot slot, VkFormat format, VkImageUsageFlags usage);
    void make_render_pass();
    VkPipeline compile(const Pipeline &pipeline);
    void fill(unsigned scene_index);
    void record(VkCommandBuffer commands, VkPipeline pipeline, unsigned scene_index);
    Picture read_back(unsigned scene_index);

    Device &device;
    const Interface &interface;
    Resources resources;
    std::vector<Target> targets; // colours by location, then depth
    uint32_t vertex_count;
    Buffer vertices;
    std::vector<Buffer> feedback;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
};
