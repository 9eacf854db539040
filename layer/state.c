#include "state.h"

#include "known.h"

enum { R = 0x1, RG = 0x3, RGB = 0x7, RGBA = 0xf };

static bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        if (info->pDynamicState->pDynamicStates[i] == state)
            return true;
    return false;
}

// All four for any other format. That includes those of 64 bits, whose missing components have no defaults.
static uint32_t components_of(VkFormat format)
{
    static const struct {
        VkFormat first, last;
        uint32_t components;
    } runs[] = {
        {VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_B5G6R5_UNORM_PACK16, RGB},
        {VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SRGB, R},
        {VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SRGB, RG},
        {VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_B8G8R8_SRGB, RGB},
        {VK_FORMAT_R16_UNORM, VK_FORMAT_R16_SFLOAT, R},
        {VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16_SFLOAT, RG},
        {VK_FORMAT_R16G16B16_UNORM, VK_FORMAT_R16G16B16_SFLOAT, RGB},
        {VK_FORMAT_R32_UINT, VK_FORMAT_R32_SFLOAT, R},
        {VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32_SFLOAT, RG},
        {VK_FORMAT_R32G32B32_UINT, VK_FORMAT_R32G32B32_SFLOAT, RGB},
        {VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, RGB},
    };
    for (size_t i = 0; i < COUNT(runs); i++)
        if (format >= runs[i].first && format <= runs[i].last)
            return runs[i].components;
    return RGBA;
}

static uint32_t topology_class(VkPrimitiveTopology topology)
{
    switch (topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST: return SLK_TOPOLOGY_POINTS;
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY: return SLK_TOPOLOGY_LINES;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY: return SLK_TOPOLOGY_TRIANGLES;
    default: return SLK_TOPOLOGY_UNKNOWN;
    }
}

static void read_vertex_input(struct job *job, const VkGraphicsPipelineCreateInfo *info)
{
    if (!is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY)) {
        job_check_chain(job, info->pInputAssemblyState->pNext);
        job->state.topology = topology_class(info->pInputAssemblyState->topology);
    }
    if (is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))
        return;
    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    job_check_chain(job, input->pNext);
    for (uint32_t i = 0; i < input->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &input->pVertexAttributeDescriptions[i];
        const uint32_t components = components_of(attribute->format);
        if (components != RGBA && job->state.vertex_format_count < MAX_VERTEX_FORMATS)
            job->vertex_formats[job->state.vertex_format_count++] =
                (slk_vertex_format){.location = attribute->location, .components = components};
    }
}

static void read_rasterization(struct job *job, const VkGraphicsPipelineCreateInfo *info)
{
    // It may be missing if all of it is dynamic.
    const VkPipelineRasterizationStateCreateInfo *rasterization = info->pRasterizationState;
    if (rasterization) {
        job_check_chain(job, rasterization->pNext);
        if (!is_dynamic(info, VK_DYNAMIC_STATE_POLYGON_MODE_EXT))
            job->state.polygon_mode = rasterization->polygonMode == VK_POLYGON_MODE_FILL    ? SLK_POLYGON_MODE_FILL
                                      : rasterization->polygonMode == VK_POLYGON_MODE_LINE  ? SLK_POLYGON_MODE_LINE
                                      : rasterization->polygonMode == VK_POLYGON_MODE_POINT ? SLK_POLYGON_MODE_POINT
                                                                                            : SLK_POLYGON_MODE_UNKNOWN;
        if (!is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) && rasterization->rasterizerDiscardEnable) {
            job->state.flags |= SLK_STATE_NO_FRAGMENT;
            return;
        }
    }
    if (info->pViewportState)
        job_check_chain(job, info->pViewportState->pNext);
}

static bool reads_second_source(VkBlendFactor factor)
{
    return factor >= VK_BLEND_FACTOR_SRC1_COLOR;
}

static uint32_t read_blend(const VkGraphicsPipelineCreateInfo *info, uint32_t location)
{
    const VkPipelineColorBlendAttachmentState *blend = &info->pColorBlendState->pAttachments[location];
    if (!is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) && !blend->blendEnable)
        return SLK_BLEND_NONE;
    if (is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) ||
        is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT) || blend->colorBlendOp > VK_BLEND_OP_MAX)
        return SLK_BLEND_UNKNOWN;
    const bool dual =
        reads_second_source(blend->srcColorBlendFactor) || reads_second_source(blend->dstColorBlendFactor) ||
        reads_second_source(blend->srcAlphaBlendFactor) || reads_second_source(blend->dstAlphaBlendFactor);
    return dual ? SLK_BLEND_DUAL_SOURCE : SLK_BLEND_ALPHA;
}

static void read_attachments(struct job *job, const VkGraphicsPipelineCreateInfo *info, uint32_t count,
                             const VkFormat *formats)
{
    // With a map of locations, an output's location is not the index of its attachment.
    if (count > MAX_COLOR_ATTACHMENTS ||
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO_KHR))
        return;
    const bool static_mask = !is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    const bool partly_static = static_mask || !is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT);
    job->state.flags |= SLK_STATE_NO_OTHER_ATTACHMENTS;
    for (uint32_t location = 0; location < count; location++) {
        if (formats[location] == VK_FORMAT_UNDEFINED)
            continue;
        slk_color_attachment *attachment = &job->attachments[job->state.attachment_count++];
        *attachment = (slk_color_attachment){.location = location, .write_mask = components_of(formats[location])};
        // The pointer need only be valid if an attachment is used.
        const VkPipelineColorBlendStateCreateInfo *blending = info->pColorBlendState;
        if (!blending)
            continue;
        job_check_chain(job, blending->pNext);
        if (!partly_static || location >= blending->attachmentCount)
            continue;
        attachment->blend = read_blend(info, location);
        if (static_mask)
            attachment->write_mask &= blending->pAttachments[location].colorWriteMask;
    }
}

static void read_multisampling(struct job *job, const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineMultisampleStateCreateInfo *multisample = info->pMultisampleState;
    if (!multisample)
        return;
    job_check_chain(job, multisample->pNext);
    if (!is_dynamic(info, VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT) && !multisample->alphaToCoverageEnable)
        job->state.flags |= SLK_STATE_NO_ALPHA_TO_COVERAGE;
}

// From the subpass, or from dynamic rendering.
static void read_targets(struct job *job, const VkGraphicsPipelineCreateInfo *info, bool with_colors)
{
    const VkPipelineRenderingCreateInfo *rendering =
        find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    VkPipelineRenderingCreateInfo targets = rendering ? *rendering : (VkPipelineRenderingCreateInfo){0};
    if (info->renderPass) {
        const struct subpass *subpasses = table_find(&job->device->render_passes, (uint64_t)info->renderPass);
        if (!subpasses) {
            job_not_understood(job, "the render pass");
            return;
        }
        targets.viewMask = subpasses[info->subpass].multiview;
        targets.colorAttachmentCount = subpasses[info->subpass].color_count;
        targets.pColorAttachmentFormats = subpasses[info->subpass].color_formats;
    }
    if (targets.viewMask)
        job->state.flags |= SLK_STATE_MULTIVIEW;
    if (with_colors) {
        read_multisampling(job, info);
        read_attachments(job, info, targets.colorAttachmentCount, targets.pColorAttachmentFormats);
    }
}

void read_state(struct job *job, const VkGraphicsPipelineCreateInfo *info, VkGraphicsPipelineLibraryFlagsEXT subsets,
                VkShaderStageFlags stages)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++)
        if (!is_known_dynamic_state(info->pDynamicState->pDynamicStates[i]))
            job_not_understood(job, "dynamic state %d", info->pDynamicState->pDynamicStates[i]);
    // What the layer does not know may excuse a pointer from being valid.
    if (job->outcome != OUTCOME_PENDING)
        return;

    if (subsets & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT && stages & VK_SHADER_STAGE_VERTEX_BIT)
        read_vertex_input(job, info);
    read_rasterization(job, info);
    if (subsets & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT && !(stages & VK_SHADER_STAGE_FRAGMENT_BIT))
        job->state.flags |= SLK_STATE_NO_FRAGMENT;
    const bool shades = stages & VK_SHADER_STAGE_FRAGMENT_BIT && !(job->state.flags & SLK_STATE_NO_FRAGMENT);
    read_targets(job, info, shades && subsets & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
}
