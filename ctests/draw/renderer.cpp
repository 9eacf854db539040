#include "renderer.h"

#include <cstring>

static const uint32_t FEEDBACK_BUFFERS = 4, FEEDBACK_BYTES = 1 << 14, MESH_WORKGROUPS = 4;

static uint32_t count_vertices(const Interface &interface)
{
    if (interface.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST)
        return 768;
    // Without attributes a shader indexes a table or makes one triangle that covers the screen.
    return interface.attributes.empty() && !interface.patch_vertices ? 3 : 96;
}

static VkSampleCountFlagBits count_samples(const Interface &interface, const Resources &resources)
{
    // Lavapipe draws nothing of a multisampled mesh pipeline that leaves location 0 free.
    const bool possible = resources.input_attachments.empty() && !(interface.stages & VK_SHADER_STAGE_MESH_BIT_EXT);
    // With one sample, its position, the centroid and the centre are all the same.
    return interface.minds_samples && possible ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT;
}

Renderer::Renderer(Device &device, const Interface &interface, const Visibility &visibility)
    : device(device), interface(interface), resources(device, interface, visibility),
      samples(count_samples(interface, resources)),
      vertex_count(count_vertices(interface)),
      vertices(device.make_buffer((interface.attributes.size() + 1) * vertex_count * VECTOR_BYTES,
                                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT))
{
    const uint32_t color_count = interface.colors.empty() ? 0 : interface.colors.rbegin()->first + 1;
    for (uint32_t location = 0; location < color_count; location++) {
        const Slot slot = interface.colors.count(location) ? interface.colors.at(location) : Slot{};
        add_target("colour " + std::to_string(location), slot, format_of(slot.number),
                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    }
    add_target("depth", {}, VK_FORMAT_D32_SFLOAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    while (interface.feedback && feedback.size() < FEEDBACK_BUFFERS)
        feedback.push_back(device.make_buffer(FEEDBACK_BYTES, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT));
    make_render_pass();
}

void Renderer::add_target(const std::string &name, Slot slot, VkFormat format, VkImageUsageFlags usage)
{
    const bool is_color = usage == VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImageCreateInfo info = plain_image(format, SIDE, usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    info.samples = samples;
    const Image image = device.make_image(info, VK_IMAGE_VIEW_TYPE_2D);
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    const Image resolved = is_color && samples != info.samples ? device.make_image(info, VK_IMAGE_VIEW_TYPE_2D) : image;
    const size_t bytes = SIDE * SIDE * (is_color ? VECTOR_BYTES : sizeof(float));
    targets.push_back({name, slot, image, resolved, device.make_buffer(bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT)});
}

void Renderer::make_render_pass()
{
    std::vector<VkAttachmentDescription> attachments;
    std::vector<VkImageView> views;
    const auto attach = [&](const Image &image, VkAttachmentLoadOp load) {
        attachments.push_back({0, image.info.format, image.info.samples, load, VK_ATTACHMENT_STORE_OP_STORE,
                               VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE,
                               VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL});
        views.push_back(image.view);
        return VkAttachmentReference{uint32_t(views.size() - 1), VK_IMAGE_LAYOUT_GENERAL};
    };
    std::vector<VkAttachmentReference> outputs, resolves, inputs;
    for (const Target &target : targets)
        outputs.push_back(attach(target.image, VK_ATTACHMENT_LOAD_OP_CLEAR));
    for (const Target &target : targets)
        if (target.resolved.handle != target.image.handle)
            resolves.push_back(attach(target.resolved, VK_ATTACHMENT_LOAD_OP_DONT_CARE));
    for (const auto &[index, image] : resources.input_attachments) {
        inputs.resize(index, {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL});
        inputs.push_back(attach(image, VK_ATTACHMENT_LOAD_OP_LOAD));
    }

    VkSubpassDescription subpass{};
    subpass.inputAttachmentCount = inputs.size();
    subpass.pInputAttachments = inputs.data();
    subpass.colorAttachmentCount = outputs.size() - 1;
    subpass.pColorAttachments = outputs.data();
    subpass.pResolveAttachments = resolves.empty() ? nullptr : resolves.data();
    subpass.pDepthStencilAttachment = &outputs.back();
    auto pass = vk<VkRenderPassCreateInfo>(VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO);
    pass.attachmentCount = attachments.size();
    pass.pAttachments = attachments.data();
    pass.subpassCount = 1;
    pass.pSubpasses = &subpass;
    device.check(vkCreateRenderPass(device.handle, &pass, nullptr, &render_pass));

    auto info = vk<VkFramebufferCreateInfo>(VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO);
    info.renderPass = render_pass;
    info.attachmentCount = views.size();
    info.pAttachments = views.data();
    info.width = info.height = SIDE;
    info.layers = 1;
    device.check(vkCreateFramebuffer(device.handle, &info, nullptr, &framebuffer));
}

static VkPipelineShaderStageCreateInfo make_stage(Device &device, const Stage &stage)
{
    auto code = vk<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    code.codeSize = stage.words.size() * sizeof(uint32_t);
    code.pCode = stage.words.data();
    auto info = vk<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    info.stage = stage.flag;
    info.pName = stage.entry.c_str();
    device.check(vkCreateShaderModule(device.handle, &code, nullptr, &info.module));
    return info;
}

VkPipeline Renderer::compile(const std::vector<Stage> &code)
{
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (const Stage &stage : code)
        stages.push_back(make_stage(device, stage));

    std::vector<VkVertexInputAttributeDescription> attributes;
    const FixedFunctions &fixed = interface.fixed;
    for (const auto &[location, slot] : interface.attributes) {
        const uint32_t channels = fixed.attribute_channels.count(location) ? fixed.attribute_channels.at(location) : 4;
        attributes.push_back(
            {location, 0, format_of(slot.number, channels), uint32_t(attributes.size() * VECTOR_BYTES)});
    }
    const VkVertexInputBindingDescription binding = {0, uint32_t(attributes.size() * VECTOR_BYTES),
                                                     VK_VERTEX_INPUT_RATE_VERTEX};
    auto input = vk<VkPipelineVertexInputStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
    input.vertexBindingDescriptionCount = 1;
    input.pVertexBindingDescriptions = &binding;
    input.vertexAttributeDescriptionCount = attributes.size();
    input.pVertexAttributeDescriptions = attributes.data();

    auto assembly =
        vk<VkPipelineInputAssemblyStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
    assembly.topology = interface.topology;
    auto tessellation =
        vk<VkPipelineTessellationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO);
    tessellation.patchControlPoints = interface.patch_vertices;

    const VkViewport area = {0, 0, SIDE, SIDE, 0, 1};
    const VkRect2D scissor = {{0, 0}, {SIDE, SIDE}};
    auto viewport = vk<VkPipelineViewportStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO);
    viewport.viewportCount = viewport.scissorCount = 1;
    viewport.pViewports = &area;
    viewport.pScissors = &scissor;

    // Depth neither clips nor hides anything. It is written only to be compared.
    auto raster =
        vk<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
    raster.depthClampEnable = VK_TRUE;
    raster.lineWidth = 1;
    raster.polygonMode = fixed.polygon_mode;
    auto depth = vk<VkPipelineDepthStencilStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
    depth.depthTestEnable = depth.depthWriteEnable = VK_TRUE;
    depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;
    auto multisample =
        vk<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
    multisample.rasterizationSamples = samples;
    multisample.alphaToCoverageEnable = fixed.alpha_to_coverage;

    // Channels that the shader lacks would be undefined.
    std::vector<VkPipelineColorBlendAttachmentState> masks(targets.size() - 1);
    for (size_t location = 0; location < masks.size(); location++) {
        masks[location].colorWriteMask = targets[location].slot.components;
        if (fixed.blends.count(location)) {
            masks[location].blendEnable = VK_TRUE;
            masks[location].srcColorBlendFactor = masks[location].srcAlphaBlendFactor =
                fixed.blends.at(location) == Blend::Alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_SRC1_COLOR;
        }
    }
    auto blend = vk<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
    blend.attachmentCount = masks.size();
    blend.pAttachments = masks.data();

    auto info = vk<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
    info.stageCount = stages.size();
    info.pStages = stages.data();
    info.pVertexInputState = &input;
    info.pInputAssemblyState = &assembly;
    info.pTessellationState = interface.patch_vertices ? &tessellation : nullptr;
    info.pViewportState = &viewport;
    info.pRasterizationState = &raster;
    info.pMultisampleState = &multisample;
    info.pDepthStencilState = &depth;
    info.pColorBlendState = &blend;
    info.layout = resources.layout;
    info.renderPass = render_pass;
    VkPipeline compiled;
    device.check(vkCreateGraphicsPipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &compiled));
    return compiled;
}

void Renderer::fill(unsigned scene_index)
{
    Scene scene(scene_index);
    resources.fill(scene);
    char *next = vertices.bytes;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        for (const auto &[location, slot] : interface.attributes) {
            scene.fill_attribute(slot.number, location == interface.attributes.begin()->first, next);
            next += VECTOR_BYTES;
        }
    for (const Buffer &buffer : feedback)
        std::memset(buffer.bytes, 0, buffer.size);
}

#define EXTENSION(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device.handle, #name))

void Renderer::record(VkCommandBuffer commands, VkPipeline pipeline, unsigned scene_index)
{
    std::vector<VkClearValue> clears(targets.size());
    for (size_t location = 0; location + 1 < targets.size(); location++)
        for (unsigned channel = 0; channel < 4; channel++) {
            if (targets[location].slot.number == Number::Float)
                clears[location].color.float32[channel] = CLEAR;
            else
                clears[location].color.uint32[channel] = uint32_t(CLEAR);
        }
    auto begin = vk<VkRenderPassBeginInfo>(VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO);
    begin.renderPass = render_pass;
    begin.framebuffer = framebuffer;
    begin.renderArea.extent = {SIDE, SIDE};
    begin.clearValueCount = clears.size();
    begin.pClearValues = clears.data();

    const VkDeviceSize start = 0;
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &start);
    resources.bind(commands);
    for (uint32_t index = 0; index < feedback.size(); index++)
        EXTENSION(vkCmdBindTransformFeedbackBuffersEXT)(commands, index, 1, &feedback[index].handle, &start, nullptr);
    if (interface.feedback)
        EXTENSION(vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
    if (interface.stages & VK_SHADER_STAGE_MESH_BIT_EXT)
        EXTENSION(vkCmdDrawMeshTasksEXT)(commands, MESH_WORKGROUPS, 1, 1);
    else
        vkCmdDraw(commands, vertex_count, 1, 0, scene_index % 2);
    if (interface.feedback)
        EXTENSION(vkCmdEndTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
    vkCmdEndRenderPass(commands);
}

template <class Value> static std::vector<double> values_in(const Buffer &buffer)
{
    const Value *first = reinterpret_cast<const Value *>(buffer.bytes);
    return {first, first + buffer.size / sizeof(Value)};
}

Picture Renderer::read_back(unsigned scene_index)
{
    device.run([&](VkCommandBuffer commands) {
        for (const Target &target : targets) {
            const VkBufferImageCopy copy = {
                0, 0, 0, {target.image.aspect, 0, 0, 1}, {0, 0, 0}, target.image.info.extent};
            if (target.resolved.info.samples == VK_SAMPLE_COUNT_1_BIT)
                vkCmdCopyImageToBuffer(commands, target.resolved.handle, VK_IMAGE_LAYOUT_GENERAL,
                                       target.readback.handle, 1, &copy);
        }
    });
    const std::string scene = "scene " + std::to_string(scene_index) + ", ";
    Picture picture;
    for (const Target &target : targets) {
        const bool is_color = target.image.aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        const auto read = target.slot.number == Number::Float ? values_in<float> : values_in<int32_t>;
        const bool is_picture = is_color || !(interface.stages & VK_SHADER_STAGE_FRAGMENT_BIT);
        picture.push_back({scene + target.name, is_color ? 4u : 1u, is_picture, read(target.readback)});
    }
    for (const Buffer &buffer : feedback)
        picture.push_back({scene + "transform feedback", 1, false, values_in<float>(buffer)});
    for (const Buffer &buffer : resources.storage_buffers)
        picture.push_back({scene + "storage buffer", 1, false, values_in<float>(buffer)});
    return picture;
}

void Renderer::draw(VkPipeline pipeline, unsigned scene_index, const std::set<Resources::Element> &unbound)
{
    fill(scene_index);
    resources.write_sets(unbound);
    device.run([&](VkCommandBuffer commands) { record(commands, pipeline, scene_index); });
}

std::vector<Picture> Renderer::draw_scenes(const std::vector<Stage> &stages)
{
    const VkPipeline pipeline = compile(stages);
    std::vector<Picture> pictures;
    for (unsigned scene = 0; scene < Scene::COUNT; scene++) {
        draw(pipeline, scene);
        pictures.push_back(read_back(scene));
    }
    device.check();
    return pictures;
}
