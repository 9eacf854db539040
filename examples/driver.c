/* The link step of vkCreateGraphicsPipelines, tried on a shadow pass and a colour pass:
 * driver basic/basic.vert.spv basic/basic.frag.spv */

#include <stagelink.h>
#include <stdio.h>
#include <vulkan/vulkan.h>

enum { MOST_STAGES = 5, MOST_ATTACHMENTS = 8 };

static uint32_t stage_number(VkShaderStageFlagBits stage)
{
    switch (stage) {
    case VK_SHADER_STAGE_VERTEX_BIT: return SLK_STAGE_VERTEX;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: return SLK_STAGE_TESS_CONTROL;
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: return SLK_STAGE_TESS_EVAL;
    case VK_SHADER_STAGE_GEOMETRY_BIT: return SLK_STAGE_GEOMETRY;
    case VK_SHADER_STAGE_TASK_BIT_EXT: return SLK_STAGE_TASK;
    case VK_SHADER_STAGE_MESH_BIT_EXT: return SLK_STAGE_MESH;
    default: return SLK_STAGE_FRAGMENT;
    }
}

/* Says only what is sure. This driver has no extension that changes the meaning of these fields. */
static void describe_state(const VkGraphicsPipelineCreateInfo *info, slk_pipeline_state *state,
                           slk_color_attachment attachments[MOST_ATTACHMENTS])
{
    if (info->pDynamicState)
        return;
    bool has_fragment = false;
    for (uint32_t i = 0; i < info->stageCount; i++)
        has_fragment |= info->pStages[i].stage == VK_SHADER_STAGE_FRAGMENT_BIT;
    if (info->pInputAssemblyState && info->pInputAssemblyState->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST)
        state->topology = SLK_TOPOLOGY_TRIANGLES;
    if (info->pRasterizationState->polygonMode == VK_POLYGON_MODE_FILL)
        state->polygon_mode = SLK_POLYGON_MODE_FILL;
    if (!has_fragment || info->pRasterizationState->rasterizerDiscardEnable) {
        state->flags |= SLK_STATE_NO_FRAGMENT;
        return;
    }
    if (!info->pMultisampleState->alphaToCoverageEnable)
        state->flags |= SLK_STATE_NO_ALPHA_TO_COVERAGE;
    state->attachments = attachments;
    state->attachment_count = info->pColorBlendState->attachmentCount;
    for (uint32_t i = 0; i < state->attachment_count; i++) {
        const VkPipelineColorBlendAttachmentState *own = &info->pColorBlendState->pAttachments[i];
        attachments[i] = (slk_color_attachment){.location = i,
                                                .write_mask = own->colorWriteMask,
                                                .blend = own->blendEnable ? SLK_BLEND_UNKNOWN : SLK_BLEND_NONE};
    }
}

/* `code` has each stage's module. Returns NULL if the pipeline is to be compiled as it came. */
static slk_spirv_outputs *link_stages(const VkGraphicsPipelineCreateInfo *info, const VkShaderModuleCreateInfo *code)
{
    slk_spirv_stage stages[MOST_STAGES];
    for (uint32_t i = 0; i < info->stageCount; i++)
        stages[i] = (slk_spirv_stage){
            .size = sizeof stages[i],
            .stage = stage_number(info->pStages[i].stage),
            .words = code[i].pCode,
            .word_count = code[i].codeSize / 4,
            .entry = info->pStages[i].pName,
            .specialization = (const slk_specialization_info *)info->pStages[i].pSpecializationInfo,
        };
    slk_color_attachment attachments[MOST_ATTACHMENTS];
    slk_pipeline_state state = {.size = sizeof state};
    describe_state(info, &state, attachments);
    const slk_link_options options = {
        .size = sizeof options, .flags = SLK_LINK_FREEZE_SPECIALIZATIONS, .state = &state};

    slk_spirv_outputs *outputs;
    slk_error *error;
    if (slk_link_spirv_stages(stages, info->stageCount, &options, &outputs, NULL, &error) == SLK_OK)
        return outputs;
    fprintf(stderr, "not linked: %s\n", slk_error_message(error));
    slk_error_destroy(error);
    return NULL;
}

static bool create_pipeline(const char *name, const VkGraphicsPipelineCreateInfo *info,
                            const VkShaderModuleCreateInfo *code)
{
    slk_spirv_outputs *outputs = link_stages(info, code);
    if (!outputs)
        return false;
    for (uint32_t i = 0; i < info->stageCount; i++) {
        const uint32_t *words; /* What the driver compiles. */
        size_t count;
        bool changed;
        slk_spirv_outputs_get(outputs, i, &words, &count, NULL);
        slk_spirv_outputs_changed(outputs, i, &changed, NULL);
        printf("%s, stage %u: %s, %zu words, was %zu\n", name, i, changed ? "changed" : "unchanged", count,
               code[i].codeSize / 4);
    }
    slk_spirv_outputs_destroy(outputs);
    return true;
}

int main(int argc, char **argv)
{
    static uint32_t words[2][1 << 22]; /* The library's limit. */
    VkShaderModuleCreateInfo code[2];
    if (argc != 3) {
        fprintf(stderr, "usage: %s VERTEX.spv FRAGMENT.spv\n", argv[0]);
        return 2;
    }
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(argv[i + 1], "rb");
        if (!file) {
            perror(argv[i + 1]);
            return 1;
        }
        code[i] = (VkShaderModuleCreateInfo){.pCode = words[i], .codeSize = fread(words[i], 1, sizeof words[i], file)};
        fclose(file);
    }

    VkGraphicsPipelineCreateInfo info = {
        .stageCount = 1,
        .pStages = (VkPipelineShaderStageCreateInfo[]){{.stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = "main"},
                                                       {.stage = VK_SHADER_STAGE_FRAGMENT_BIT, .pName = "main"}},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){.polygonMode = VK_POLYGON_MODE_FILL},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            .attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0x7}},
    };
    const bool has_shadow_pass = create_pipeline("shadow pass", &info, code);
    info.stageCount = 2;
    return !(create_pipeline("colour pass", &info, code) && has_shadow_pass);
}
