#include "resources.h"

#include <algorithm>

static const uint32_t TEXTURE_LEVELS = 5, TEXTURE_SIDE = 1 << (TEXTURE_LEVELS - 1), TEXTURE_LAYERS = 4;
static const uint32_t BUFFER_TEXELS = 256;

Resources::Resources(Device &device, const Interface &interface, const Visibility &visibility)
    : device(device), interface(interface), push_constants((interface.push_constants.size + 3) / 4 * 4),
      push_constant_stages(interface.push_constant_stages | visibility.push_constants | visibility.everything)
{
    make_layout(visibility);
    for (const auto &[place, descriptor] : interface.descriptors)
        for (uint32_t index = 0; index < descriptor.count; index++)
            supply(place, index, descriptor);
}

static VkDescriptorSetLayout make_set_layout(Device &device, const std::vector<VkDescriptorSetLayoutBinding> &bindings)
{
    std::vector<VkDescriptorBindingFlags> flags;
    for (const VkDescriptorSetLayoutBinding &binding : bindings)
        flags.push_back(binding.descriptorCount > 1 ? VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT : 0);
    auto indexing = vk<VkDescriptorSetLayoutBindingFlagsCreateInfo>(
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    auto info = vk<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    info.pNext = &indexing;
    info.bindingCount = indexing.bindingCount = bindings.size();
    info.pBindings = bindings.data();
    indexing.pBindingFlags = flags.data();
    VkDescriptorSetLayout layout;
    device.check(vkCreateDescriptorSetLayout(device.handle, &info, nullptr, &layout));
    return layout;
}

void Resources::make_layout(Visibility visibility)
{
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings;
    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto &[place, descriptor] : interface.descriptors) {
        VkShaderStageFlags stages = descriptor.stages;
        if (descriptor.type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            stages |= visibility.descriptors[place] | visibility.everything;
        bindings.resize(place.first + 1);
        bindings.back().push_back({place.second, descriptor.type, descriptor.count, stages, nullptr});
        sizes.push_back({descriptor.type, descriptor.count});
    }
    for (const auto &set : bindings)
        set_layouts.push_back(make_set_layout(device, set));

    const VkPushConstantRange range = {push_constant_stages, 0, uint32_t(push_constants.size())};
    auto info = vk<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    info.setLayoutCount = set_layouts.size();
    info.pSetLayouts = set_layouts.data();
    info.pushConstantRangeCount = range.size > 0;
    info.pPushConstantRanges = &range;
    device.check(vkCreatePipelineLayout(device.handle, &info, nullptr, &layout));
    if (set_layouts.empty())
        return;

    auto pool_info = vk<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
    pool_info.maxSets = set_layouts.size();
    pool_info.poolSizeCount = sizes.size();
    pool_info.pPoolSizes = sizes.data();
    device.check(vkCreateDescriptorPool(device.handle, &pool_info, nullptr, &pool));
}

void Resources::supply(Binding place, uint32_t index, const Descriptor &descriptor)
{
    if (descriptor.count > 1)
        array_elements.push_back(Element(writes.size()));
    Write &write = writes.emplace_back(Write{place, index, descriptor.type});
    switch (descriptor.type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: write.buffer.buffer = make_buffer(descriptor).handle; break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        write.texels = make_texel_view(descriptor, make_buffer(descriptor));
        break;
    case VK_DESCRIPTOR_TYPE_SAMPLER: write.image.sampler = make_sampler(descriptor); break;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER: write.image.sampler = make_sampler(descriptor); [[fallthrough]];
    default: write.image.imageView = make_texture(descriptor).view;
    }
}

void Resources::write_sets(const std::set<Element> &unbound)
{
    if (!pool)
        return;
    // Only a new set has descriptors that were never written.
    device.check(vkResetDescriptorPool(device.handle, pool, 0));
    auto allocation = vk<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
    allocation.descriptorPool = pool;
    allocation.descriptorSetCount = set_layouts.size();
    allocation.pSetLayouts = set_layouts.data();
    sets.resize(set_layouts.size());
    device.check(vkAllocateDescriptorSets(device.handle, &allocation, sets.data()));

    for (const Write &write : writes) {
        auto info = vk<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
        info.dstSet = sets[write.place.first];
        info.dstBinding = write.place.second;
        info.dstArrayElement = write.index;
        info.descriptorCount = 1;
        info.descriptorType = write.type;
        info.pBufferInfo = &write.buffer;
        info.pImageInfo = &write.image;
        info.pTexelBufferView = &write.texels;
        if (!unbound.count(Element(&write - writes.data())))
            vkUpdateDescriptorSets(device.handle, 1, &info, 0, nullptr);
    }
    device.check();
}

Buffer Resources::make_buffer(const Descriptor &descriptor)
{
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                     VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                     VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    // A driver may read a block in whole vectors.
    const size_t vectors =
        descriptor.block.size ? (descriptor.block.size + VECTOR_BYTES - 1) / VECTOR_BYTES : BUFFER_TEXELS;
    const Buffer buffer = device.make_buffer(vectors * VECTOR_BYTES, usage);
    buffers.emplace_back(descriptor, buffer);
    if (descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
        storage_buffers.push_back(buffer);
    return buffer;
}

VkBufferView Resources::make_texel_view(const Descriptor &descriptor, const Buffer &buffer)
{
    auto info = vk<VkBufferViewCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO);
    info.buffer = buffer.handle;
    info.format = format_of(descriptor.number, descriptor.channels);
    info.range = VK_WHOLE_SIZE;
    VkBufferView view;
    device.check(vkCreateBufferView(device.handle, &info, nullptr, &view));
    return view;
}

static void shape(VkImageCreateInfo &info, VkImageViewType view_type)
{
    const uint32_t faces = 6;
    switch (view_type) {
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: info.arrayLayers = TEXTURE_LAYERS; [[fallthrough]];
    case VK_IMAGE_VIEW_TYPE_1D:
        info.imageType = VK_IMAGE_TYPE_1D;
        info.extent.height = 1;
        break;
    case VK_IMAGE_VIEW_TYPE_2D_ARRAY: info.arrayLayers = TEXTURE_LAYERS; break;
    case VK_IMAGE_VIEW_TYPE_3D:
        info.imageType = VK_IMAGE_TYPE_3D;
        info.extent.depth = info.extent.width;
        break;
    case VK_IMAGE_VIEW_TYPE_CUBE_ARRAY: info.arrayLayers = TEXTURE_LAYERS; [[fallthrough]];
    case VK_IMAGE_VIEW_TYPE_CUBE:
        info.arrayLayers *= faces;
        info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
        break;
    default: break;
    }
}

Image Resources::make_texture(const Descriptor &descriptor)
{
    const VkFormat format = descriptor.depth ? VK_FORMAT_D32_SFLOAT : format_of(descriptor.number, descriptor.channels);
    VkImageCreateInfo info = plain_image(format, SIDE, VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    if (descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) {
        info.usage |= VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
    } else if (descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
        info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    } else {
        info.usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
        info.extent = {TEXTURE_SIDE, TEXTURE_SIDE, 1};
        info.mipLevels = descriptor.multisampled ? 1 : TEXTURE_LEVELS;
    }
    if (descriptor.multisampled)
        info.samples = VK_SAMPLE_COUNT_4_BIT;
    shape(info, descriptor.view_type);

    const Image image = device.make_image(info, descriptor.view_type);
    // All the smaller levels together are no larger than the first.
    const size_t texels = 2 * info.extent.width * info.extent.height * info.extent.depth * info.arrayLayers;
    textures.push_back(
        {descriptor, image, device.make_buffer(texels * VECTOR_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT)});
    if (descriptor.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        input_attachments[descriptor.attachment_index] = image;
    return image;
}

VkSampler Resources::make_sampler(const Descriptor &descriptor)
{
    auto info = vk<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
    if (descriptor.number == Number::Float) {
        info.magFilter = info.minFilter = VK_FILTER_LINEAR;
        info.mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR;
    }
    info.maxLod = VK_LOD_CLAMP_NONE;
    info.compareEnable = descriptor.depth;
    info.compareOp = VK_COMPARE_OP_LESS;
    VkSampler sampler;
    device.check(vkCreateSampler(device.handle, &info, nullptr, &sampler));
    return sampler;
}

void Resources::upload(VkCommandBuffer commands, const Texture &texture, Scene &scene)
{
    const auto &[descriptor, image, staging] = texture;
    if (descriptor.multisampled) {
        // Nothing can be copied into such an image, so it gets one colour.
        VkClearColorValue color;
        scene.fill_texels(descriptor.number, 4, {1, 1, 1}, 1, reinterpret_cast<char *>(&color));
        const VkImageSubresourceRange range = image.whole();
        vkCmdClearColorImage(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &range);
        return;
    }
    const uint32_t layers = image.info.arrayLayers;
    VkBufferImageCopy copy = {0, 0, 0, {image.aspect, 0, 0, layers}, {0, 0, 0}, image.info.extent};
    // Each level starts from the same seed, and so is a coarser copy of the first.
    const Scene start = scene;
    for (uint32_t &level = copy.imageSubresource.mipLevel; level < image.info.mipLevels; level++) {
        VkExtent3D &extent = copy.imageExtent;
        scene = start;
        scene.fill_texels(descriptor.number, descriptor.depth ? 1 : descriptor.channels, extent, layers,
                          staging.bytes + copy.bufferOffset);
        vkCmdCopyBufferToImage(commands, staging.handle, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
        copy.bufferOffset += extent.width * extent.height * extent.depth * layers * VECTOR_BYTES;
        extent = {std::max(1u, extent.width / 2), std::max(1u, extent.height / 2), std::max(1u, extent.depth / 2)};
    }
}

void Resources::fill(Scene &scene)
{
    scene.fill_block(interface.push_constants, push_constants.data());
    for (const auto &[descriptor, buffer] : buffers) {
        if (descriptor.block.size)
            scene.fill_block(descriptor.block, buffer.bytes);
        else
            scene.fill_texels(descriptor.number, 4, {BUFFER_TEXELS, 1, 1}, 1, buffer.bytes);
    }
    device.run([&](VkCommandBuffer commands) {
        for (const Texture &texture : textures)
            upload(commands, texture, scene);
    });
}

void Resources::bind(VkCommandBuffer commands) const
{
    if (!sets.empty())
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, sets.size(), sets.data(), 0,
                                nullptr);
    if (!push_constants.empty())
        vkCmdPushConstants(commands, layout, push_constant_stages, 0, push_constants.size(), push_constants.data());
}
