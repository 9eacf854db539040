// What reaches the driver when an application is awkward, the driver fails, or a setting is given.
#include "mock.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static const VkBaseInStructure FUTURE_STRUCT = {.sType = (VkStructureType)1000999000};

// What the driver got for the last pipeline.
static _Thread_local struct received got;

static void submit(const struct recipe *recipe)
{
    VkPipeline pipeline;
    const struct recipe before = *recipe;
    CHECK_VK(CALL(CreateGraphicsPipelines)(mock.device, NULL, 1, &recipe->info, NULL, &pipeline));
    CHECK(memcmp(&before, recipe, sizeof before) == 0);
    got = *(const struct received *)pipeline;
    CALL(DestroyPipeline)(mock.device, pipeline, NULL);
}

// Gives the log.
static const char *create(const struct recipe *recipe)
{
    take_log();
    submit(recipe);
    return take_log();
}

static bool holds(const struct received *received, uint32_t stage, const void *code, size_t size)
{
    return received->code_size[stage] == size && memcmp(received->code[stage], code, size) == 0;
}

static bool is_original(const void *received, uint32_t stage, const char *name)
{
    return holds(received, stage, shader(name).pCode, shader(name).codeSize);
}

#define CHECK_LINKS(recipe, part)                                                                                      \
    do {                                                                                                               \
        const char *log_ = create(recipe);                                                                             \
        CHECK_CONTAINS(log_, ": changed");                                                                             \
        CHECK_CONTAINS(log_, part);                                                                                    \
        CHECK(got.stages != (recipe)->stages);                                                                         \
    } while (0)

#define CHECK_UNTOUCHED(recipe, part)                                                                                  \
    do {                                                                                                               \
        const char *log_ = create(recipe);                                                                             \
        CHECK_CONTAINS(log_, part);                                                                                    \
        CHECK(got.stages == (recipe)->info.pStages);                                                                   \
    } while (0)

// Whether the report of a link gives the varying, or its first part, a fate that starts so.
static bool fares(const struct recipe *recipe, const char *varying, const char *fate)
{
    char start[32];
    snprintf(start, sizeof start, "\n  %s", varying);
    const char *log = create(recipe);
    CHECK_CONTAINS(log, start);
    const char *line = strstr(log, start) + strlen(start);
    line += strcspn(line, " ");
    return strncmp(line + strspn(line, " "), fate, strlen(fate)) == 0;
}

// Opens the device again, with one variable changed.
static void set(const char *variable, const char *value)
{
    close_device();
    value ? setenv(variable, value, true) : unsetenv(variable);
    open_device(NULL);
}

static void write_plain(struct recipe *recipe)
{
    write_recipe(recipe, NULL, VERTEX | FRAGMENT);
}

static void use_modules(struct recipe *recipe)
{
    for (uint32_t i = 0; i < recipe->info.stageCount; i++) {
        CHECK_VK(CALL(CreateShaderModule)(mock.device, &recipe->code[i], NULL, &recipe->stages[i].module));
        recipe->stages[i].pNext = NULL;
    }
}

static void destroy_modules(const struct recipe *recipe)
{
    for (uint32_t i = 0; i < recipe->info.stageCount; i++)
        CALL(DestroyShaderModule)(mock.device, recipe->stages[i].module, NULL);
}

// Runs first, while the numbers and totals are still zero.
static void test_range_and_summary(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    int status;
    if (fork() == 0) {
        set("VK_LINK_RANGE", "1-2");
        CHECK_UNTOUCHED(&recipe, "passed through: outside the range");
        CHECK_LINKS(&recipe, "pipeline 1 (");
        // Numbers run on in the next instance.
        set("VK_LINK_LOG", "pipelines");
        CHECK_LINKS(&recipe, "pipeline 2 (");
        set("VK_LINK_LOG", "summary");
        CHECK_EQ(strlen(create(&recipe)), 0);
        CHECK(got.stages == recipe.stages);
        if (fork() == 0)
            exit(0);
        wait(NULL);
        exit(0);
    }
    CHECK(wait(&status) > 0 && status == 0);
    const char *log = take_log();
    CHECK_CONTAINS(log, "stagelink: pipelines: 2 linked, 2 changed, 2 passed through; slots: 12 before, 4 after\n"
                        "stagelink:   2 passed through: outside the range\n");
    CHECK_EQ(count_of(log, "pipelines:"), 1);
}

static void test_hashes(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    char hash[17];
    CHECK(sscanf(create(&recipe), "stagelink: pipeline %*d (%16s", hash) == 1);
    set("VK_LINK_HASHES", hash);
    CHECK_LINKS(&recipe, hash);
    recipe.stages[0].pSpecializationInfo = NULL;
    CHECK_UNTOUCHED(&recipe, "outside the range");
    set("VK_LINK_HASHES", NULL);
}

static void test_forms_of_code(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    CHECK_LINKS(&recipe, "always 0.75");
    const struct received from_inline = got;
    CHECK(!is_original(&got, 0, "scene.vert") && !is_original(&got, 1, "scene.frag"));

    // Structs on both sides of the code stay in the chain.
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo after = {
        TYPE(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO)};
    VkDebugUtilsObjectNameInfoEXT before = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .pNext = &recipe.code[0]};
    recipe.stages[0].pNext = &before;
    recipe.code[0].pNext = &after;
    submit(&recipe);
    CHECK_EQ(got.chain_length, 4);
    CHECK(holds(&got, 0, from_inline.code[0], from_inline.code_size[0]));

    // The application may reuse its memory as soon as the module exists.
    write_plain(&recipe);
    uint32_t *words = malloc(recipe.code[0].codeSize);
    recipe.code[0].pCode = memcpy(words, recipe.code[0].pCode, recipe.code[0].codeSize);
    use_modules(&recipe);
    free(words);
    submit(&recipe);
    CHECK(memcmp(got.code, from_inline.code, sizeof got.code) == 0);
    destroy_modules(&recipe);

    CALL(DestroyShaderModule)(mock.device, VK_NULL_HANDLE, NULL);
    CHECK(CALL(CreateRenderPass2KHR) == NULL);
}

static void test_the_unknown_passes_through(void)
{
    struct recipe recipe;
    const void **chains[] = {&recipe.rendering.pNext, &recipe.code[1].pNext,        &recipe.input.pNext,
                             &recipe.assembly.pNext,  &recipe.viewport.pNext,       &recipe.rasterization.pNext,
                             &recipe.blend.pNext,     &recipe.multisample.pNext};
    for (size_t i = 0; i < COUNT(chains); i++) {
        write_plain(&recipe);
        *chains[i] = &FUTURE_STRUCT;
        CHECK_UNTOUCHED(&recipe, "not understood: structure type 1000999000");
    }

    write_plain(&recipe);
    make_dynamic(&recipe, VK_DYNAMIC_STATE_COVERAGE_TO_COLOR_ENABLE_NV);
    CHECK_UNTOUCHED(&recipe, "not understood: dynamic state");

    write_plain(&recipe);
    VkPipelineCreateFlags2CreateInfo flags = {TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO), .flags = 1ull << 60};
    recipe.rendering.pNext = &flags;
    CHECK_UNTOUCHED(&recipe, "not understood: pipeline flags");
    flags.flags = VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR;
    CHECK_UNTOUCHED(&recipe, "a binary");
    flags.flags = VK_PIPELINE_CREATE_2_ALLOW_DERIVATIVES_BIT;
    CHECK_LINKS(&recipe, "");
    VkPipelineBinaryInfoKHR binaries = {TYPE(PIPELINE_BINARY_INFO_KHR), .binaryCount = 1};
    recipe.rendering.pNext = &binaries;
    CHECK_UNTOUCHED(&recipe, "a binary");

    write_plain(&recipe);
    recipe.code[0].pNext = &FUTURE_STRUCT;
    use_modules(&recipe);
    CHECK_UNTOUCHED(&recipe, "not understood: the module");
    destroy_modules(&recipe);

    write_plain(&recipe);
    recipe.code[1].codeSize -= 4;
    CHECK_UNTOUCHED(&recipe, "refused by the linker: frag");
}

static void test_ignored_pointers(void)
{
    struct recipe recipe;
    write_recipe(&recipe, NULL, VERTEX);
    recipe.rasterization.rasterizerDiscardEnable = VK_TRUE;
    recipe.info.pViewportState = GARBAGE;
    recipe.info.pMultisampleState = GARBAGE;
    recipe.info.pColorBlendState = GARBAGE;
    recipe.rendering.pColorAttachmentFormats = GARBAGE;
    CHECK_LINKS(&recipe, "6 before, 0 after");

    write_plain(&recipe);
    make_dynamic(&recipe, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
    make_dynamic(&recipe, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
    make_dynamic(&recipe, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT);
    make_dynamic(&recipe, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT);
    make_dynamic(&recipe, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    recipe.info.pVertexInputState = GARBAGE;
    recipe.info.pInputAssemblyState = NULL;
    recipe.info.pRasterizationState = NULL;
    recipe.info.pMultisampleState = NULL;
    recipe.blend.pAttachments = GARBAGE;
    CHECK(!fares(&recipe, "alpha", "removed"));
    recipe.info.pColorBlendState = NULL;
    CHECK(!fares(&recipe, "alpha", "removed"));

    write_plain(&recipe);
    recipe.rendering.colorAttachmentCount = 0;
    recipe.info.pColorBlendState = GARBAGE;
    CHECK(fares(&recipe, "uv", "removed"));
}

static void test_state(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    CHECK(!fares(&recipe, "alpha", "removed"));
    recipe.attachment.colorWriteMask = 0x7;
    CHECK(fares(&recipe, "alpha", "removed"));
    set("VK_LINK_PIPELINE_STATE", "false");
    CHECK(!fares(&recipe, "alpha", "removed"));
    set("VK_LINK_PIPELINE_STATE", NULL);

    VkBool32 *const alpha_readers[] = {&recipe.attachment.blendEnable, &recipe.multisample.alphaToCoverageEnable};
    for (size_t i = 0; i < COUNT(alpha_readers); i++) {
        *alpha_readers[i] = VK_TRUE;
        CHECK(!fares(&recipe, "alpha", "removed"));
        *alpha_readers[i] = VK_FALSE;
    }
    const VkDynamicState may_read_alpha[] = {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT,
                                             VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
                                             VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT};
    for (size_t i = 0; i < COUNT(may_read_alpha); i++) {
        make_dynamic(&recipe, may_read_alpha[i]);
        CHECK(!fares(&recipe, "alpha", "removed"));
        recipe.dynamic.dynamicStateCount = 0;
    }
    VkRenderingAttachmentLocationInfo locations = {TYPE(RENDERING_ATTACHMENT_LOCATION_INFO)};
    recipe.rendering.pNext = &locations;
    CHECK(!fares(&recipe, "alpha", "removed"));

    write_plain(&recipe);
    recipe.rasterization.rasterizerDiscardEnable = VK_TRUE;
    CHECK(fares(&recipe, "uv", "removed"));
    make_dynamic(&recipe, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    CHECK(!fares(&recipe, "uv", "removed"));
}

// Each setting reaches the linker, which a dump's script shows. `dumps` checks that the two agree.
static void test_link_options(void)
{
    const char *const options[][3] = {
        {"VK_LINK_MOVE_CODE", "true", " --move-code"},
        {"VK_LINK_COSTS", "slots", " --costs slots"},
        {"VK_LINK_COST_BUDGET", "0", " --cost-budget 0"},
        {"VK_LINK_EXTRA_SLOTS", "3", " --extra-slots 3"},
        {"VK_LINK_ALLOW_MISMATCH", "true", " --allow-mismatch"},
        {"VK_LINK_PIPELINE_STATE", "false", " --polygon-mode unknown --multiview \\"},
    };
    struct recipe recipe;
    write_plain(&recipe);
    recipe.rendering.viewMask = 0x3;
    setenv("VK_LINK_DUMP", "options", true);
    for (size_t i = 0; i < COUNT(options); i++) {
        set(options[i][0], options[i][1]);
        char path[64] = "options/";
        CHECK(sscanf(create(&recipe), "stagelink: pipeline %*d (%16s", path + strlen(path)) == 1);
        char *script = read_file(strcat(path, "/link.sh"), NULL);
        CHECK_CONTAINS(script, options[i][2]);
        CHECK_CONTAINS(script, " --slots 16 --patch-slots 0 --uniform-buffers 12");
        free(script);
        unsetenv(options[i][0]);
    }
    set("VK_LINK_DUMP", NULL);
}

static void test_render_passes(void)
{
    const VkAttachmentDescription2 attachments[] = {{.format = COLOR_FORMAT}, {.format = VK_FORMAT_R8G8_UNORM}};
    const VkAttachmentReference2 colors[] = {
        {.attachment = 0}, {.attachment = 1}, {.attachment = VK_ATTACHMENT_UNUSED}};
    VkSubpassDescription2 subpasses[3];
    for (size_t i = 0; i < COUNT(subpasses); i++)
        subpasses[i] = (VkSubpassDescription2){.colorAttachmentCount = 1, .pColorAttachments = &colors[i]};
    const VkRenderPassCreateInfo2 info = {
        .attachmentCount = 2, .pAttachments = attachments, .subpassCount = 3, .pSubpasses = subpasses};

    struct recipe recipe;
    write_plain(&recipe);
    recipe.rendering.colorAttachmentCount = 0;
    CHECK_VK(CALL(CreateRenderPass2)(mock.device, &info, NULL, &recipe.info.renderPass));
    CHECK(!fares(&recipe, "alpha", "removed"));
    recipe.info.subpass = 1;
    CHECK(fares(&recipe, "alpha", "removed") && !fares(&recipe, "uv", "removed"));
    recipe.info.subpass = 2;
    recipe.info.pColorBlendState = GARBAGE;
    CHECK(fares(&recipe, "uv", "removed"));
    CALL(DestroyRenderPass)(mock.device, recipe.info.renderPass, NULL);

    // Such a subpass writes its resolve attachments from the shader.
    subpasses[2].flags = VK_SUBPASS_DESCRIPTION_CUSTOM_RESOLVE_BIT_EXT;
    CHECK_VK(CALL(CreateRenderPass2)(mock.device, &info, NULL, &recipe.info.renderPass));
    CHECK_UNTOUCHED(&recipe, "not understood: the render pass");
    CALL(DestroyRenderPass)(mock.device, recipe.info.renderPass, NULL);
}

static void test_libraries(void)
{
    struct recipe recipe;
    write_recipe(&recipe, NULL, VERTEX | GEOMETRY);
    make_library(&recipe, PRE_RASTERIZATION_SUBSET);
    recipe.info.pVertexInputState = GARBAGE;
    recipe.info.pInputAssemblyState = GARBAGE;
    recipe.info.pMultisampleState = GARBAGE;
    recipe.info.pColorBlendState = GARBAGE;
    CHECK(fares(&recipe, "unread", "removed") && !fares(&recipe, "uv", "removed"));
    // Another library may bring a fragment shader that reads anything.
    recipe.info.stageCount = 1;
    CHECK_UNTOUCHED(&recipe, "");

    write_plain(&recipe);
    make_library(&recipe, PRE_RASTERIZATION_SUBSET | FRAGMENT_SUBSET);
    recipe.rendering.colorAttachmentCount = 0;
    CHECK(fares(&recipe, "unread", "removed") && !fares(&recipe, "alpha", "removed"));

    recipe.library.flags = INPUT_SUBSET | OUTPUT_SUBSET;
    recipe.info.pStages = GARBAGE;
    CHECK_UNTOUCHED(&recipe, "");
    VkPipelineLibraryCreateInfoKHR join = {TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), .libraryCount = 4};
    recipe.info.pNext = &join;
    recipe.info.flags = 0;
    CHECK_UNTOUCHED(&recipe, "");
}

// The set layout is gone by the time that the pipeline is made.
static VkPipelineLayout make_layout(VkDescriptorType type, VkShaderStageFlags stages,
                                    VkDescriptorSetLayoutCreateFlags flags)
{
    const VkDescriptorSetLayoutBinding binding = {
        .binding = 2, .descriptorType = type, .descriptorCount = 16, .stageFlags = stages};
    const VkDescriptorSetLayoutCreateInfo set_info = {.flags = flags, .bindingCount = 1, .pBindings = &binding};
    VkDescriptorSetLayout sets[2] = {VK_NULL_HANDLE}, twin;
    CHECK_VK(CALL(CreateDescriptorSetLayout)(mock.device, &set_info, NULL, &sets[1]));
    CHECK_VK(CALL(CreateDescriptorSetLayout)(mock.device, &set_info, NULL, &twin));
    CALL(DestroyDescriptorSetLayout)(mock.device, twin, NULL);

    const VkPushConstantRange range = {.stageFlags = stages, .size = 16};
    const VkPipelineLayoutCreateInfo info = {
        .setLayoutCount = 2, .pSetLayouts = sets, .pushConstantRangeCount = 1, .pPushConstantRanges = &range};
    VkPipelineLayout layout;
    CHECK_VK(CALL(CreatePipelineLayout)(mock.device, &info, NULL, &layout));
    CALL(DestroyDescriptorSetLayout)(mock.device, sets[1], NULL);
    return layout;
}

enum { PUSH_CONSTANT = 1, DESCRIPTOR = 2 };

// The reads that move to the fragment shader.
static int moved(VkDescriptorType type, VkShaderStageFlags stages, VkDescriptorSetLayoutCreateFlags flags,
                 const void *stage_chain)
{
    struct recipe recipe;
    write_recipe(&recipe, make_layout(type, stages, flags), VERTEX | FRAGMENT);
    recipe.code[0] = shader("uniforms.vert");
    recipe.code[0].pNext = stage_chain;
    const int reads = fares(&recipe, "tint", "uniform") * PUSH_CONSTANT | fares(&recipe, "fog", "uniform") * DESCRIPTOR;
    CALL(DestroyPipelineLayout)(mock.device, recipe.info.layout, NULL);
    return reads;
}

static void test_resources(void)
{
    const VkDescriptorType buffer = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    const VkPipelineRobustnessCreateInfo robust = {TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO)};
    const VkShaderStageFlags both = VERTEX | FRAGMENT;
    // So that a read moves wherever it may, and not only where that pays.
    set("VK_LINK_COSTS", "slots");
    CHECK_EQ(moved(block, VERTEX, 0, NULL), 0);
    CHECK_EQ(moved(block, both, 0, NULL), PUSH_CONSTANT | DESCRIPTOR);
    CHECK_EQ(moved(block, both, VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, NULL), PUSH_CONSTANT);
    CHECK_EQ(moved(buffer, both, 0, NULL), PUSH_CONSTANT);

    set("VK_LINK_SHARED_RESOURCES", "true");
    CHECK_EQ(moved(buffer, VERTEX, 0, NULL), 0);
    CHECK_EQ(moved(buffer, both, VK_DESCRIPTOR_SET_LAYOUT_CREATE_PER_STAGE_BIT_NV, NULL), PUSH_CONSTANT);
    CHECK_EQ(moved(buffer, both, 0, &robust), PUSH_CONSTANT);
    mock.shared_set_layout = (VkDescriptorSetLayout)&mock;
    CHECK_EQ(moved(buffer, both, 0, NULL), PUSH_CONSTANT | DESCRIPTOR);
    // The handle now names another layout.
    CHECK_EQ(moved(buffer, VERTEX, 0, NULL), 0);
    mock.shared_set_layout = VK_NULL_HANDLE;
    unsetenv("VK_LINK_COSTS");
    set("VK_LINK_SHARED_RESOURCES", NULL);
}

// Layouts decide what may move, so pipelines that differ only in them must not share a dump.
static void test_layouts_are_hashed(void)
{
    char hashes[2][17];
    for (size_t i = 0; i < COUNT(hashes); i++) {
        struct recipe recipe;
        const VkShaderStageFlags readers = i ? VERTEX : VERTEX | FRAGMENT;
        write_recipe(&recipe, make_layout(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, readers, 0), VERTEX | FRAGMENT);
        CHECK(sscanf(create(&recipe), "stagelink: pipeline %*d (%16s", hashes[i]) == 1);
        CALL(DestroyPipelineLayout)(mock.device, recipe.info.layout, NULL);
    }
    CHECK(strcmp(hashes[0], hashes[1]) != 0);
}

static void test_identifiers(void)
{
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier = {
        TYPE(PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT), .identifierSize = 4,
        .pIdentifier = CACHED_IDENTIFIER};
    struct recipe by_identifier, by_code;
    write_plain(&by_identifier);
    write_plain(&by_code);
    by_identifier.stages[1].pNext = &identifier;
    const VkGraphicsPipelineCreateInfo infos[] = {by_identifier.info, by_code.info};
    VkPipeline pipelines[2];
    CHECK_EQ(CALL(CreateGraphicsPipelines)(mock.device, NULL, 2, infos, NULL, pipelines), VK_PIPELINE_COMPILE_REQUIRED);
    CHECK(!pipelines[0] && !is_original(pipelines[1], 0, "scene.vert"));
    CALL(DestroyPipeline)(mock.device, pipelines[1], NULL);

    // With nothing to link, the cache may answer.
    by_identifier.stages[0].pNext = &identifier;
    by_identifier.info.stageCount = 1;
    make_library(&by_identifier, PRE_RASTERIZATION_SUBSET);
    CHECK_UNTOUCHED(&by_identifier, "");

    // An empty identifier is none.
    identifier.identifierSize = 0;
    by_code.code[0].pNext = &identifier;
    CHECK_LINKS(&by_code, "");
}

static void test_driver_failures(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    use_modules(&recipe);
    mock.module_failures = 1;
    CHECK_UNTOUCHED(&recipe, "the driver failed");

    const VkAllocationCallbacks allocator = {0};
    const VkGraphicsPipelineCreateInfo infos[] = {recipe.info, recipe.info};
    VkPipeline pipelines[2];
    mock.batch_failures = 1;
    CHECK_VK(CALL(CreateGraphicsPipelines)(mock.device, NULL, 2, infos, &allocator, pipelines));
    CHECK_EQ(count_of(take_log(), "the driver failed"), 2);
    for (size_t i = 0; i < COUNT(pipelines); i++) {
        CHECK(is_original(pipelines[i], 0, "scene.vert") && is_original(pipelines[i], 1, "scene.frag"));
        CALL(DestroyPipeline)(mock.device, pipelines[i], &allocator);
    }

    mock.batch_failures = 2;
    CHECK_EQ(CALL(CreateGraphicsPipelines)(mock.device, NULL, 1, infos, &allocator, pipelines), VK_ERROR_UNKNOWN);
    CHECK(!pipelines[0]);
    destroy_modules(&recipe);
}

// How many of a compute, a fragment and a vertex shader reach the driver changed.
static int changed_shader_objects(VkShaderCreateFlagsEXT flags, VkShaderCodeTypeEXT type)
{
    const char *const names[] = {"scene.geom", "scene.frag", "scene.vert"};
    const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_COMPUTE_BIT, FRAGMENT, VERTEX};
    VkShaderCreateInfoEXT infos[3];
    VkShaderEXT shaders[3];
    for (size_t i = 0; i < COUNT(infos); i++)
        infos[i] = (VkShaderCreateInfoEXT){.flags = i ? flags : 0,
                                           .stage = stages[i],
                                           .codeType = type,
                                           .pName = "main",
                                           .pCode = shader(names[i]).pCode,
                                           .codeSize = shader(names[i]).codeSize};
    CHECK_VK(CALL(CreateShadersEXT)(mock.device, COUNT(infos), infos, NULL, shaders));
    CHECK(is_original(shaders[0], 0, names[0]));
    int changed = 0;
    for (size_t i = 0; i < COUNT(infos); i++) {
        changed += !is_original(shaders[i], 0, names[i]);
        CALL(DestroyShaderEXT)(mock.device, shaders[i], NULL);
    }
    return changed;
}

static void test_shader_objects(void)
{
    const VkShaderCreateFlagsEXT linked = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    CHECK_EQ(changed_shader_objects(linked, VK_SHADER_CODE_TYPE_SPIRV_EXT), 2);
    CHECK_EQ(changed_shader_objects(0, VK_SHADER_CODE_TYPE_SPIRV_EXT), 0);
    CHECK_EQ(changed_shader_objects(linked, VK_SHADER_CODE_TYPE_BINARY_EXT), 0);
    CHECK_EQ(changed_shader_objects(linked | 1 << 30, VK_SHADER_CODE_TYPE_SPIRV_EXT), 0);
    mock.batch_failures = 1;
    CHECK_EQ(changed_shader_objects(linked, VK_SHADER_CODE_TYPE_SPIRV_EXT), 0);
    CHECK_LOGGED("the driver failed");
}

enum { THREADS = 8, PIPELINES_EACH = 25 };

static void *create_many(void *expected)
{
    for (int i = 0; i < PIPELINES_EACH; i++) {
        struct recipe recipe;
        write_recipe(&recipe, make_layout(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VERTEX, 0), VERTEX | FRAGMENT);
        use_modules(&recipe);
        submit(&recipe);
        CHECK(memcmp(got.code, expected, sizeof got.code) == 0);
        destroy_modules(&recipe);
        CALL(DestroyPipelineLayout)(mock.device, recipe.info.layout, NULL);
    }
    return NULL;
}

static void test_threads(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    create(&recipe);
    set("VK_LINK_DUMP", "threads");
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, create_many, got.code) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ(count_of(take_log(), "): changed; slots: 6 before, 2 after\nvertex -> fragment"),
             THREADS * PIPELINES_EACH);
    CHECK(system("test $(find threads -type f | wc -l) = 3") == 0);
    set("VK_LINK_DUMP", NULL);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

// Opens the device again, and gives what the layer says on standard error.
static const char *reopen(const void *chain)
{
    close_device();
    take_log();
    FILE *const terminal = stderr;
    CHECK(stderr = fopen("log", "w"));
    open_device(chain);
    fclose(stderr);
    stderr = terminal;
    return take_log();
}

static void test_settings(void)
{
    struct recipe recipe;
    write_plain(&recipe);
    const VkBool32 no = VK_FALSE, yes = VK_TRUE;
    const VkLayerSettingEXT settings[] = {
        {"VK_LAYER_other", "propagate", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &yes},
        {LAYER, "unknown", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &yes},
        {LAYER, "pack", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 0, NULL},
        {LAYER, "propagate", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &no},
        {LAYER, "propagate", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &yes},
    };
    const VkLayerSettingsCreateInfoEXT chain = {TYPE(LAYER_SETTINGS_CREATE_INFO_EXT), NULL, COUNT(settings), settings};
    CHECK_EQ(strlen(reopen(&chain)), 0);
    CHECK(!fares(&recipe, "level", "constant"));

    write_file("vk_layer_settings.txt", "\xef\xbb\xbfstagelink_link.propagate = TRUE # as Windows saves it\r\n"
                                        "\r\nkhronos_validation.pack = 7\r\n\tstagelink_link.pack=false");
    CHECK_EQ(strlen(reopen(&chain)), 0);
    CHECK(fares(&recipe, "level", "constant") && fares(&recipe, "uv", "kept"));
    set("VK_LINK_PROPAGATE", "0");
    CHECK(!fares(&recipe, "level", "constant"));
    set("VK_STAGELINK_LINK_PROPAGATE", "1");
    CHECK(fares(&recipe, "level", "constant"));
    unsetenv("VK_LINK_PROPAGATE");
    unsetenv("VK_STAGELINK_LINK_PROPAGATE");

    write_file("other.txt",
               "stagelink_link.pak = true\nstagelink_link.move_code = maybe\nstagelink_link.range = 5-2\n"
               "stagelink_link.range = -1\nstagelink_link.cost_budget = 4294967296\nstagelink_link.pack\n");
    setenv("VK_LAYER_SETTINGS_PATH", "other.txt", true);
    const char *complaints = reopen(NULL);
    CHECK_CONTAINS(complaints, "other.txt: ignoring stagelink_link.pak: no such setting");
    CHECK_CONTAINS(complaints, "ignoring move_code = maybe: expected true or false");
    CHECK_EQ(count_of(complaints, "ignoring"), 6);
    CHECK(fares(&recipe, "uv", "moved"));
    set("VK_LAYER_SETTINGS_PATH", ".");
    CHECK(fares(&recipe, "uv", "kept"));
    unlink("vk_layer_settings.txt");
    set("VK_LAYER_SETTINGS_PATH", NULL);
}

// The dump holds the originals, and its script gives the code that the driver got.
static void check_dump(const struct recipe *recipe)
{
    CHECK_LINKS(recipe, "");
    CHECK(system("rm -rf linked original && mv 'my dump'/* original && sh original/link.sh -o linked >/dev/null") == 0);
    for (uint32_t i = 0; i < recipe->info.stageCount; i++) {
        const char *name = recipe->stages[i].stage == VERTEX     ? "vert"
                           : recipe->stages[i].stage == GEOMETRY ? "geom"
                                                                 : "frag";
        char path[32];
        size_t size;
        snprintf(path, sizeof path, "original/%s.spv", name);
        char *code = read_file(path, &size);
        CHECK(size == recipe->code[i].codeSize && memcmp(code, recipe->code[i].pCode, size) == 0);
        free(code);
        snprintf(path, sizeof path, "linked/%s.spv", name);
        code = read_file(path, &size);
        CHECK(holds(&got, i, code, size));
        free(code);
    }
}

static void test_dumps(void)
{
    set("VK_LINK_DUMP", "my dump");
    struct recipe recipe;
    write_recipe(&recipe, NULL, VERTEX | GEOMETRY | FRAGMENT);
    check_dump(&recipe);
    write_recipe(&recipe, NULL, VERTEX);
    check_dump(&recipe);

    // One module holds both stages, under a name that means something to a shell and to a path.
    write_plain(&recipe);
    recipe.code[0] = recipe.code[1] = shader("both");
    recipe.stages[0].pName = recipe.stages[1].pName = AWKWARD_NAME;
    check_dump(&recipe);

    const char *const options[][2] = {
        {"VK_LINK_SHARED_RESOURCES", "true"}, {"VK_LINK_MOVE_CODE", "true"}, {"VK_LINK_EXTRA_SLOTS", "1"},
        {"VK_LINK_COSTS", "slots"},           {"VK_LINK_COST_BUDGET", "0"},  {"VK_LINK_PACK", "false"},
        {"VK_LINK_PROPAGATE", "false"},       {"VK_LINK_ALLOW_MISMATCH", "true"}, {"VK_LINK_PIPELINE_STATE", "0"}};
    const VkVertexInputAttributeDescription attribute = {.format = VK_FORMAT_R32G32_SFLOAT};
    for (size_t i = 0; i < COUNT(options); i++) {
        set(options[i][0], options[i][1]);
        write_recipe(&recipe, make_layout(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VERTEX | FRAGMENT, 0), VERTEX | FRAGMENT);
        recipe.code[0] = shader("uniforms.vert");
        recipe.attachment.colorWriteMask = 0x7;
        recipe.attachment.blendEnable = i % 2;
        recipe.input.vertexAttributeDescriptionCount = 1;
        recipe.input.pVertexAttributeDescriptions = &attribute;
        check_dump(&recipe);
        CALL(DestroyPipelineLayout)(mock.device, recipe.info.layout, NULL);
    }

    set("VK_LINK_DUMP", "linked/vert.spv/below a file");
    write_plain(&recipe);
    CHECK_LINKS(&recipe, "");
}

int main(int argc, char **argv)
{
    enter_scratch_folder();
    open_device(NULL);
    if (argc > 1 && strcmp(argv[1], "dumps") == 0) {
        const int skipped = 77;
        if (system("command -v stagelink") != 0)
            return skipped;
        test_dumps();
    } else {
        test_range_and_summary();
        test_hashes();
        test_forms_of_code();
        test_the_unknown_passes_through();
        test_ignored_pointers();
        test_state();
        test_link_options();
        test_render_passes();
        test_libraries();
        test_resources();
        test_layouts_are_hashed();
        test_identifiers();
        test_driver_failures();
        test_shader_objects();
        test_threads();
        test_settings();
    }
    set("VK_LINK_LOG_FILE", NULL);
    close_device();
    return 0;
}
