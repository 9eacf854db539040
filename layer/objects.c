#include "objects.h"

#include "known.h"

#include <stdlib.h>
#include <string.h>

// Defines the hook for vkCreateNAME. `describe` makes the record from the device and the create info.
#define CREATE_HOOK(name, Info, Handle, table, describe)                                                               \
    VkResult layer_Create##name(VkDevice handle, const Info *info, const VkAllocationCallbacks *allocator,             \
                                Handle *object)                                                                        \
    {                                                                                                                  \
        struct device *device = device_of(handle);                                                                     \
        const VkResult result = device->next.Create##name(handle, info, allocator, object);                            \
        if (result == VK_SUCCESS)                                                                                      \
            table_add(&device->table, (uint64_t)*object, describe);                                                    \
        return result;                                                                                                 \
    }

#define DESTROY_HOOK(name, table)                                                                                      \
    void layer_Destroy##name(VkDevice handle, Vk##name object, const VkAllocationCallbacks *allocator)                 \
    {                                                                                                                  \
        struct device *device = device_of(handle);                                                                     \
        table_remove(&device->table, (uint64_t)object);                                                                \
        device->next.Destroy##name(handle, object, allocator);                                                         \
    }

static struct module *describe_module(const VkShaderModuleCreateInfo *info)
{
    struct module *module = info->flags || unknown_struct(info->pNext) ? NULL : malloc(sizeof *module + info->codeSize);
    if (module) {
        module->code_size = info->codeSize;
        memcpy(module->code, info->pCode, info->codeSize);
    }
    return module;
}

CREATE_HOOK(ShaderModule, VkShaderModuleCreateInfo, VkShaderModule, modules, describe_module(info))
DESTROY_HOOK(ShaderModule, modules)

static struct layout *new_layout(size_t most_bindings, uint32_t range_count)
{
    struct layout *layout =
        malloc(sizeof *layout + range_count * sizeof *layout->ranges + most_bindings * sizeof *layout->bindings);
    if (layout)
        *layout = (struct layout){.range_count = range_count, .bindings = (void *)(layout->ranges + range_count)};
    return layout;
}

static struct layout *describe_set_layout(const VkDescriptorSetLayoutCreateInfo *info)
{
    const bool known = !(info->flags & ~KNOWN_SET_LAYOUT_FLAGS) && !unknown_struct(info->pNext);
    struct layout *layout = known ? new_layout(info->bindingCount, 0) : NULL;
    if (!layout)
        return NULL;
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    const bool set_in_buffer = info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        const VkDescriptorType type = binding->descriptorType;
        const bool is_inline = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        const bool is_buffer = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
                               type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                               type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
        if (binding->descriptorCount == 0 || !(is_inline || is_buffer))
            continue;
        if (flags && flags->bindingCount && flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT)
            layout->pins_descriptors = true;
        layout->bindings[layout->binding_count++] = (struct uniform_binding){
            .binding = binding->binding,
            .stages = binding->stageFlags,
            .in_buffer = is_buffer || set_in_buffer,
        };
    }
    return layout;
}

CREATE_HOOK(DescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout, set_layouts,
            describe_set_layout(info))
DESTROY_HOOK(DescriptorSetLayout, set_layouts)

// Copies all that it needs, since the set layouts may be destroyed first.
struct layout *join_layouts(struct device *device, uint32_t set_count, const VkDescriptorSetLayout *sets,
                            uint32_t range_count, const VkPushConstantRange *ranges)
{
    size_t binding_count = 0;
    for (uint32_t set = 0; set < set_count; set++) {
        const struct layout *part = table_find(&device->set_layouts, (uint64_t)sets[set]);
        binding_count += part ? part->binding_count : 0;
    }
    struct layout *layout = new_layout(binding_count, range_count);
    if (!layout)
        return NULL;
    for (uint32_t i = 0; i < range_count; i++)
        layout->ranges[i] = ranges[i];
    for (uint32_t set = 0; set < set_count; set++) {
        const struct layout *part = table_find(&device->set_layouts, (uint64_t)sets[set]);
        layout->pins_descriptors |= part ? part->pins_descriptors : sets[set] != VK_NULL_HANDLE;
        for (uint32_t i = 0; part && i < part->binding_count; i++) {
            layout->bindings[layout->binding_count] = part->bindings[i];
            layout->bindings[layout->binding_count++].set = set;
        }
    }
    return layout;
}

static struct layout *describe_pipeline_layout(struct device *device, const VkPipelineLayoutCreateInfo *info)
{
    if (info->flags & ~VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT || unknown_struct(info->pNext))
        return NULL;
    return join_layouts(device, info->setLayoutCount, info->pSetLayouts, info->pushConstantRangeCount,
                        info->pPushConstantRanges);
}

CREATE_HOOK(PipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout, pipeline_layouts,
            describe_pipeline_layout(device, info))
DESTROY_HOOK(PipelineLayout, pipeline_layouts)

// An attachment of an external format has none that Vulkan names, but is written all the same.
static VkFormat format_in_use(VkFormat format)
{
    return format == VK_FORMAT_UNDEFINED ? VK_FORMAT_MAX_ENUM : format;
}

static bool has_view_masks(const VkRenderPassCreateInfo *info)
{
    const VkRenderPassMultiviewCreateInfo *views =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    // Either all subpasses have one, or none.
    return views && views->subpassCount && views->pViewMasks[0];
}

// The two versions of the create info have much the same fields, in different structs.
#define DESCRIBE_RENDER_PASS(function, Info, subpass_chain, is_multiview)                                              \
    static struct subpass *function(const Info *info)                                                                  \
    {                                                                                                                  \
        struct subpass *subpasses = unknown_struct(info->pNext) ? NULL : calloc(info->subpassCount, sizeof *subpasses);\
        for (uint32_t i = 0; subpasses && i < info->subpassCount; i++) {                                               \
            const __typeof__(*info->pSubpasses) *given = &info->pSubpasses[i];                                         \
            if (given->flags & ~KNOWN_SUBPASS_FLAGS || unknown_struct(subpass_chain) ||                                \
                given->colorAttachmentCount > MAX_COLOR_ATTACHMENTS) {                                                 \
                free(subpasses);                                                                                       \
                return NULL;                                                                                           \
            }                                                                                                          \
            subpasses[i].multiview = is_multiview;                                                                     \
            subpasses[i].color_count = given->colorAttachmentCount;                                                    \
            for (uint32_t color = 0; color < given->colorAttachmentCount; color++) {                                   \
                const uint32_t attachment = given->pColorAttachments[color].attachment;                                \
                if (attachment != VK_ATTACHMENT_UNUSED)                                                                \
                    subpasses[i].color_formats[color] = format_in_use(info->pAttachments[attachment].format);          \
            }                                                                                                          \
        }                                                                                                              \
        return subpasses;                                                                                              \
    }

DESCRIBE_RENDER_PASS(describe_render_pass, VkRenderPassCreateInfo, NULL, has_view_masks(info))
DESCRIBE_RENDER_PASS(describe_render_pass2, VkRenderPassCreateInfo2, given->pNext, given->viewMask)

CREATE_HOOK(RenderPass, VkRenderPassCreateInfo, VkRenderPass, render_passes, describe_render_pass(info))
CREATE_HOOK(RenderPass2, VkRenderPassCreateInfo2, VkRenderPass, render_passes, describe_render_pass2(info))
CREATE_HOOK(RenderPass2KHR, VkRenderPassCreateInfo2, VkRenderPass, render_passes, describe_render_pass2(info))
DESTROY_HOOK(RenderPass, render_passes)
