#include "common.h"

#include <unistd.h>

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        FAIL("cannot read %s", path);
    const size_t length = ftell(file);
    char *bytes = calloc(length + 1, 1);
    rewind(file);
    CHECK(bytes && fread(bytes, 1, length, file) == length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

VkShaderModuleCreateInfo shader(const char *name)
{
    static struct {
        const char *name;
        VkShaderModuleCreateInfo info;
    } loaded[8];
    size_t at = 0;
    while (loaded[at].name && strcmp(loaded[at].name, name) != 0)
        at++;
    if (!loaded[at].name) {
        char path[4096];
        snprintf(path, sizeof path, SHADER_DIR "/%s.spv", name);
        loaded[at].name = name;
        loaded[at].info.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO;
        loaded[at].info.pCode = (const uint32_t *)read_file(path, &loaded[at].info.codeSize);
    }
    return loaded[at].info;
}

// The second constant is not in the shader, which Vulkan allows.
static const VkSpecializationMapEntry ENTRIES[] = {{.constantID = 0, .offset = 4, .size = 4},
                                                   {.constantID = 9, .size = 4}};
static const float VALUES[] = {7.0f, 0.75f};
const VkSpecializationInfo SPECIALIZATION = {COUNT(ENTRIES), ENTRIES, sizeof VALUES, VALUES};

static void add_stage(struct recipe *recipe, VkShaderStageFlagBits stage, const char *name)
{
    const uint32_t at = recipe->info.stageCount++;
    recipe->code[at] = shader(name);
    recipe->stages[at] = (VkPipelineShaderStageCreateInfo){
        TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
        .pNext = &recipe->code[at],
        .stage = stage,
        .pName = "main",
        .pSpecializationInfo = stage == VERTEX ? &SPECIALIZATION : NULL,
    };
}

void write_recipe(struct recipe *recipe, VkPipelineLayout layout, VkShaderStageFlags stages)
{
    static const VkViewport viewport = {.width = SIDE, .height = SIDE, .maxDepth = 1};
    static const VkRect2D scissor = {.extent = {SIDE, SIDE}};
    static const VkFormat format = COLOR_FORMAT;
    *recipe = (struct recipe){
        .info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .pNext = &recipe->rendering, .pStages = recipe->stages,
                 .pVertexInputState = &recipe->input, .pInputAssemblyState = &recipe->assembly,
                 .pTessellationState = GARBAGE, .pViewportState = &recipe->viewport,
                 .pRasterizationState = &recipe->rasterization, .pMultisampleState = &recipe->multisample,
                 .pDepthStencilState = &recipe->depth, .pColorBlendState = &recipe->blend,
                 .pDynamicState = &recipe->dynamic, .layout = layout, .basePipelineIndex = -1},
        .input = {TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)},
        .assembly = {TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .viewport = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1, .pViewports = &viewport,
                     .scissorCount = 1, .pScissors = &scissor},
        .rasterization = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .multisample = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .depth = {TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO)},
        .attachment = {.colorWriteMask = 0xf, .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA},
        .blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
                  .pAttachments = &recipe->attachment},
        .dynamic = {TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .pDynamicStates = recipe->dynamic_states},
        .rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &format},
    };
    if (stages & VERTEX)
        add_stage(recipe, VERTEX, "scene.vert");
    if (stages & GEOMETRY)
        add_stage(recipe, GEOMETRY, "scene.geom");
    if (stages & FRAGMENT)
        add_stage(recipe, FRAGMENT, "scene.frag");
}

void make_dynamic(struct recipe *recipe, VkDynamicState state)
{
    recipe->dynamic_states[recipe->dynamic.dynamicStateCount++] = state;
}

void make_library(struct recipe *recipe, VkGraphicsPipelineLibraryFlagsEXT subsets)
{
    recipe->library = (VkGraphicsPipelineLibraryCreateInfoEXT){TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT),
                                                               .pNext = recipe->info.pNext, .flags = subsets};
    recipe->info.pNext = &recipe->library;
    recipe->info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

static char scratch[] = "/tmp/stagelink-layer-XXXXXX";
static pid_t owner;

static void remove_scratch_folder(void)
{
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", scratch);
    if (owner == getpid() && system(command) != 0)
        _exit(1);
}

void enter_scratch_folder(void)
{
    CHECK(mkdtemp(scratch) && chdir(scratch) == 0);
    owner = getpid();
    atexit(remove_scratch_folder);
    setenv("XDG_DATA_HOME", scratch, true);
    setenv("VK_LINK_LOG", "reports", true);
    setenv("VK_LINK_LOG_FILE", "log", true);
}

const char *take_log(void)
{
    static char *text;
    free(text);
    text = access("log", F_OK) == 0 ? read_file("log", NULL) : strdup("");
    unlink("log");
    return text;
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
