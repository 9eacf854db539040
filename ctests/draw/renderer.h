// Draws any pipeline that fits an interface.
#pragma once

#include "picture.h"
#include "resources.h"

class Renderer
{
public:
    Renderer(Device &device, const Interface &interface, const Visibility &visibility);

    // One picture for each scene. Throws on a validation message.
    std::vector<Picture> draw_scenes(const std::vector<Stage> &stages);

    VkPipeline compile(const std::vector<Stage> &stages);
    // Leaves any complaint about the running shaders with the device.
    void draw(VkPipeline pipeline, unsigned scene_index, const std::set<Resources::Element> &unbound = {});
    const std::vector<Resources::Element> &array_elements() const { return resources.array_elements; }

    Device &device;

private:
    struct Target {
        std::string name;
        Slot slot;
        Image image;
        Image resolved; // the same, unless that is a multisampled colour
        Buffer readback;
    };

    void add_target(const std::string &name, Slot slot, VkFormat format, VkImageUsageFlags usage);
    void make_render_pass();
    void fill(unsigned scene_index);
    void record(VkCommandBuffer commands, VkPipeline pipeline, unsigned scene_index);
    Picture read_back(unsigned scene_index);

    const Interface &interface;
    Resources resources;
    VkSampleCountFlagBits samples;
    std::vector<Target> targets; // colours by location, then depth
    uint32_t vertex_count;
    Buffer vertices;
    std::vector<Buffer> feedback;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
};
