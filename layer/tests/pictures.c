// Draws on lavapipe with each way of making a pipeline, without the layer and with it, above the validation layer.
#include "common.h"

#include <pthread.h>
#include <stdatomic.h>

#define CALL(name) ((PFN_vk##name)vkGetDeviceProcAddr(device, "vk" #name))
#define ALL_GRAPHICS VK_SHADER_STAGE_ALL_GRAPHICS

struct picture {
    uint8_t pixels[SIDE * SIDE * 4];
};

static const VkPushConstantRange PUSH_RANGE = {.stageFlags = ALL_GRAPHICS, .size = 16};

static VkInstance instance;
static VkDebugUtilsMessengerEXT messenger;
static VkDevice device;
static VkCommandPool pool;
static VkCommandBuffer commands;
static VkImage image;
static VkImageView view;
static VkDeviceMemory memory;
static VkPipelineLayout layout;
static VkRenderPass render_pass;
static VkFramebuffer framebuffer;
static atomic_int complaints, allocations;

static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                           const VkDebugUtilsMessengerCallbackDataEXT *data, void *)
{
    // Exiting from here would wait for a lock that the validation layer holds.
    fprintf(stderr, "%s\n", data->pMessage);
    complaints++;
    return VK_FALSE;
}

static void *allocate(void *, size_t size, size_t alignment, VkSystemAllocationScope)
{
    allocations++;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void *reallocate(void *, void *block, size_t size, size_t, VkSystemAllocationScope)
{
    allocations += !block;
    return realloc(block, size);
}

static void release(void *, void *block)
{
    allocations -= block != NULL;
    free(block);
}

static const VkAllocationCallbacks ALLOCATOR = {
    .pfnAllocation = allocate, .pfnReallocation = reallocate, .pfnFree = release};

static void open_instance(bool with_layer)
{
    // The first is nearest to the application.
    const char *const layers[] = {LAYER, "VK_LAYER_KHRONOS_validation"};
    const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
    const VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {TYPE(INSTANCE_CREATE_INFO),
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = 1 + with_layer,
                                       .ppEnabledLayerNames = layers + !with_layer,
                                       .enabledExtensionCount = COUNT(extensions),
                                       .ppEnabledExtensionNames = extensions};
    CHECK_VK(vkCreateInstance(&info, NULL, &instance));
    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = on_message,
    };
    const PFN_vkVoidFunction listen = vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT");
    CHECK_VK(((PFN_vkCreateDebugUtilsMessengerEXT)listen)(instance, &listener, NULL, &messenger));
}

static void open_device(void)
{
    VkPhysicalDevice physical;
    CHECK_VK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    VkPhysicalDeviceShaderObjectFeaturesEXT objects = {TYPE(PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT),
                                                       .shaderObject = VK_TRUE};
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries = {
        TYPE(PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT), &objects, .graphicsPipelineLibrary = VK_TRUE};
    VkPhysicalDeviceExtendedDynamicState3FeaturesEXT dynamic = {
        TYPE(PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT), &libraries,
        .extendedDynamicState3ColorWriteMask = VK_TRUE};
    VkPhysicalDeviceVulkan13Features core = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), &dynamic,
                                             .dynamicRendering = VK_TRUE};
    const char *const extensions[] = {VK_EXT_SHADER_OBJECT_EXTENSION_NAME, VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                                      VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME,
                                      VK_EXT_EXTENDED_DYNAMIC_STATE_3_EXTENSION_NAME};
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO),
                                     &core,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = COUNT(extensions),
                                     .ppEnabledExtensionNames = extensions,
                                     .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.geometryShader = VK_TRUE}};
    CHECK_VK(vkCreateDevice(physical, &info, NULL, &device));

    const VkCommandPoolCreateInfo pool_info = {TYPE(COMMAND_POOL_CREATE_INFO),
                                               .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    CHECK_VK(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    const VkCommandBufferAllocateInfo buffer = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool,
                                                .commandBufferCount = 1};
    CHECK_VK(vkAllocateCommandBuffers(device, &buffer, &commands));
    const VkPipelineLayoutCreateInfo layout_info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .pushConstantRangeCount = 1,
                                                    .pPushConstantRanges = &PUSH_RANGE};
    CHECK_VK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));
}

// Lavapipe's one type of memory is visible to the host, so the image is read where it is.
static void make_target(void)
{
    const VkImageCreateInfo info = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = COLOR_FORMAT,
                                    .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1,
                                    .tiling = VK_IMAGE_TILING_LINEAR, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    CHECK_VK(vkCreateImage(device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    CHECK_VK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size},
                              NULL, &memory));
    CHECK_VK(vkBindImageMemory(device, image, memory, 0));
    const VkImageViewCreateInfo view_info = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = image,
                                             .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = COLOR_FORMAT,
                                             .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    CHECK_VK(vkCreateImageView(device, &view_info, NULL, &view));

    const VkAttachmentDescription attachment = {.format = COLOR_FORMAT,
                                                .samples = 1,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                          .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}};
    const VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 1,
                                         .pAttachments = &attachment, .subpassCount = 1, .pSubpasses = &subpass};
    CHECK_VK(vkCreateRenderPass(device, &pass, NULL, &render_pass));
    const VkFramebufferCreateInfo frame = {TYPE(FRAMEBUFFER_CREATE_INFO),
                                           .renderPass = render_pass,
                                           .attachmentCount = 1,
                                           .pAttachments = &view,
                                           .width = SIDE,
                                           .height = SIDE,
                                           .layers = 1};
    CHECK_VK(vkCreateFramebuffer(device, &frame, NULL, &framebuffer));
}

// The validation layer complains of any object that is left.
static void close_all(void)
{
    vkDestroyFramebuffer(device, framebuffer, NULL);
    vkDestroyRenderPass(device, render_pass, NULL);
    vkDestroyImageView(device, view, NULL);
    vkDestroyImage(device, image, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    const PFN_vkVoidFunction stop = vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT");
    ((PFN_vkDestroyDebugUtilsMessengerEXT)stop)(instance, messenger, NULL);
    vkDestroyInstance(instance, NULL);
    CHECK_EQ(complaints, 0);
    CHECK_EQ(allocations, 0);
}

static void begin(bool in_render_pass)
{
    CHECK_VK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    const VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER), .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .image = image, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0,
                         NULL, 1, &barrier);
    const VkRect2D area = {.extent = {SIDE, SIDE}};
    static const VkClearValue black;
    const VkRenderPassBeginInfo pass = {TYPE(RENDER_PASS_BEGIN_INFO), NULL, render_pass, framebuffer, area, 1, &black};
    const VkRenderingAttachmentInfo color = {TYPE(RENDERING_ATTACHMENT_INFO), .imageView = view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo rendering = {TYPE(RENDERING_INFO), .renderArea = area, .layerCount = 1,
                                       .colorAttachmentCount = 1, .pColorAttachments = &color};
    in_render_pass ? vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE)
                   : vkCmdBeginRendering(commands, &rendering);
}

static struct picture draw(bool in_render_pass)
{
    vkCmdPushConstants(commands, layout, ALL_GRAPHICS, 0, 16, (float[]){0.75f, 0.5f, 1.0f, 1.0f});
    vkCmdDraw(commands, 3, 1, 0, 0);
    in_render_pass ? vkCmdEndRenderPass(commands) : vkCmdEndRendering(commands);
    CHECK_VK(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    CHECK_VK(vkQueueSubmit(
        queue, 1, &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands}, NULL));
    CHECK_VK(vkQueueWaitIdle(queue));

    VkSubresourceLayout rows;
    vkGetImageSubresourceLayout(device, image, &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, &rows);
    char *bytes;
    CHECK_VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&bytes));
    struct picture picture;
    for (size_t y = 0; y < SIDE; y++)
        memcpy(&picture.pixels[y * SIDE * 4], bytes + rows.offset + y * rows.rowPitch, SIDE * 4);
    vkUnmapMemory(device, memory);
    return picture;
}

static VkPipeline create(const VkGraphicsPipelineCreateInfo *info, VkPipelineCache cache)
{
    VkPipeline pipeline;
    CHECK_VK(vkCreateGraphicsPipelines(device, cache, 1, info, &ALLOCATOR, &pipeline));
    return pipeline;
}

// Destroys the pipeline.
static struct picture draw_with(VkPipeline pipeline, const struct recipe *recipe)
{
    begin(recipe->info.renderPass);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (recipe->dynamic.dynamicStateCount) {
        vkCmdSetRasterizerDiscardEnable(commands, VK_FALSE);
        vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
        CALL(CmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkColorComponentFlags){0xf});
    }
    const struct picture picture = draw(recipe->info.renderPass);
    vkDestroyPipeline(device, pipeline, &ALLOCATOR);
    return picture;
}

// The modules are gone before the pipeline is used.
static VkPipeline create_from_modules(struct recipe *recipe, VkPipelineCache cache)
{
    for (uint32_t i = 0; i < recipe->info.stageCount; i++) {
        CHECK_VK(vkCreateShaderModule(device, &recipe->code[i], NULL, &recipe->stages[i].module));
        recipe->stages[i].pNext = NULL;
    }
    const VkPipeline pipeline = create(&recipe->info, cache);
    for (uint32_t i = 0; i < recipe->info.stageCount; i++)
        vkDestroyShaderModule(device, recipe->stages[i].module, NULL);
    return pipeline;
}

static struct picture modules_and_render_pass(struct recipe *recipe)
{
    recipe->info.renderPass = render_pass;
    recipe->info.pNext = NULL;
    return draw_with(create_from_modules(recipe, NULL), recipe);
}

static struct picture inline_code(struct recipe *recipe)
{
    write_recipe(recipe, layout, VERTEX | GEOMETRY | FRAGMENT);
    return draw_with(create(&recipe->info, NULL), recipe);
}

static struct picture one_module(struct recipe *recipe)
{
    recipe->code[0] = recipe->code[1] = shader("both");
    recipe->stages[0].pName = recipe->stages[1].pName = AWKWARD_NAME;
    return draw_with(create_from_modules(recipe, NULL), recipe);
}

static struct picture masked(struct recipe *recipe)
{
    recipe->attachment.colorWriteMask = 0x5;
    return draw_with(create(&recipe->info, NULL), recipe);
}

static struct picture masked_and_blended(struct recipe *recipe)
{
    recipe->attachment.blendEnable = VK_TRUE;
    return masked(recipe);
}

// The static state would draw nothing.
static struct picture dynamic_state(struct recipe *recipe)
{
    make_dynamic(recipe, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    make_dynamic(recipe, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
    make_dynamic(recipe, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    recipe->rasterization.rasterizerDiscardEnable = VK_TRUE;
    recipe->attachment.colorWriteMask = 0;
    return draw_with(create(&recipe->info, NULL), recipe);
}

// Of three in a batch, the first discards and the second has no fragment shader.
static struct picture derivatives(struct recipe *recipe)
{
    struct recipe base, shadow;
    write_recipe(&base, layout, VERTEX);
    base.rasterization.rasterizerDiscardEnable = VK_TRUE;
    base.info.flags = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
    write_recipe(&shadow, layout, VERTEX);
    recipe->info.flags = VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    recipe->info.basePipelineIndex = 0;
    VkPipelineCreationFeedback whole = {0}, stages[2];
    recipe->rendering.pNext =
        &(VkPipelineCreationFeedbackCreateInfo){TYPE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO), NULL, &whole, 2, stages};
    const VkGraphicsPipelineCreateInfo infos[] = {base.info, shadow.info, recipe->info};
    VkPipeline pipelines[3];
    CHECK_VK(vkCreateGraphicsPipelines(device, NULL, 3, infos, &ALLOCATOR, pipelines));
    CHECK(whole.flags & VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
    vkDestroyPipeline(device, pipelines[0], &ALLOCATOR);
    draw_with(pipelines[1], &shadow);
    return draw_with(pipelines[2], recipe);
}

static struct picture join(struct recipe *recipe, VkShaderStageFlags first_stages, VkFlags first_subsets,
                           VkPipelineCreateFlags flags)
{
    VkPipeline libraries[2];
    for (size_t i = 0; i < COUNT(libraries); i++) {
        write_recipe(recipe, layout, i == 0 ? first_stages : FRAGMENT & ~first_stages);
        make_library(recipe, i == 0 ? first_subsets : 0xf & ~first_subsets);
        recipe->info.flags |= VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
        libraries[i] = create_from_modules(recipe, NULL);
    }
    const VkPipelineLibraryCreateInfoKHR parts = {TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL, COUNT(libraries),
                                                  libraries};
    const VkGraphicsPipelineCreateInfo info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), &parts, flags, .layout = layout};
    const struct picture picture = draw_with(create(&info, NULL), recipe);
    for (size_t i = 0; i < COUNT(libraries); i++)
        vkDestroyPipeline(device, libraries[i], &ALLOCATOR);
    return picture;
}

static struct picture library_of_both_stages(struct recipe *recipe)
{
    return join(recipe, VERTEX | FRAGMENT, PRE_RASTERIZATION_SUBSET | FRAGMENT_SUBSET,
                VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT);
}

static struct picture library_before_rasterization(struct recipe *recipe)
{
    return join(recipe, VERTEX | GEOMETRY, INPUT_SUBSET | PRE_RASTERIZATION_SUBSET, 0);
}

static struct picture library_for_each_stage(struct recipe *recipe)
{
    return join(recipe, VERTEX, INPUT_SUBSET | PRE_RASTERIZATION_SUBSET, 0);
}

static void set_all_state(void)
{
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){.width = SIDE, .height = SIDE, .maxDepth = 1});
    vkCmdSetScissorWithCount(commands, 1, &(VkRect2D){.extent = {SIDE, SIDE}});
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_CLOCKWISE);
    const PFN_vkCmdSetDepthTestEnable switches[] = {vkCmdSetRasterizerDiscardEnable,
                                                    vkCmdSetPrimitiveRestartEnable,
                                                    vkCmdSetDepthTestEnable,
                                                    vkCmdSetDepthWriteEnable,
                                                    vkCmdSetDepthBiasEnable,
                                                    vkCmdSetStencilTestEnable,
                                                    CALL(CmdSetAlphaToCoverageEnableEXT)};
    for (size_t i = 0; i < COUNT(switches); i++)
        switches[i](commands, VK_FALSE);
    CALL(CmdSetVertexInputEXT)(commands, 0, NULL, 0, NULL);
    CALL(CmdSetPolygonModeEXT)(commands, VK_POLYGON_MODE_FILL);
    CALL(CmdSetRasterizationSamplesEXT)(commands, 1);
    CALL(CmdSetSampleMaskEXT)(commands, 1, &(VkSampleMask){1});
    CALL(CmdSetColorBlendEnableEXT)(commands, 0, 1, &(VkBool32){VK_FALSE});
    CALL(CmdSetColorWriteMaskEXT)(commands, 0, 1, &(VkColorComponentFlags){0xf});
}

static struct picture shader_objects(struct recipe *recipe)
{
    VkShaderCreateInfoEXT infos[2];
    for (size_t i = 0; i < COUNT(infos); i++)
        infos[i] = (VkShaderCreateInfoEXT){TYPE(SHADER_CREATE_INFO_EXT),
                                           .flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT,
                                           .stage = recipe->stages[i].stage,
                                           .nextStage = i == 0 ? FRAGMENT : 0,
                                           .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                           .pName = "main",
                                           .codeSize = recipe->code[i].codeSize,
                                           .pCode = recipe->code[i].pCode,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &PUSH_RANGE,
                                           .pSpecializationInfo = recipe->stages[i].pSpecializationInfo};
    VkShaderEXT shaders[3] = {VK_NULL_HANDLE};
    CHECK_VK(CALL(CreateShadersEXT)(device, COUNT(infos), infos, &ALLOCATOR, shaders));
    begin(false);
    CALL(CmdBindShadersEXT)(commands, 3, (VkShaderStageFlagBits[]){VERTEX, FRAGMENT, GEOMETRY}, shaders);
    set_all_state();
    const struct picture picture = draw(false);
    for (size_t i = 0; i < COUNT(infos); i++)
        CALL(DestroyShaderEXT)(device, shaders[i], &ALLOCATOR);
    return picture;
}

static void *create_in_thread(void *cache)
{
    struct recipe recipe;
    write_recipe(&recipe, layout, VERTEX | FRAGMENT);
    return create_from_modules(&recipe, cache);
}

// The run with the layer starts from the cache of the run without.
static struct picture threads_and_cache(struct recipe *recipe)
{
    static char saved[1 << 16];
    static size_t saved_size;
    VkPipelineCache cache;
    const VkPipelineCacheCreateInfo info = {TYPE(PIPELINE_CACHE_CREATE_INFO), .initialDataSize = saved_size,
                                            .pInitialData = saved};
    CHECK_VK(vkCreatePipelineCache(device, &info, NULL, &cache));
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, create_in_thread, cache) == 0);
    struct picture picture;
    for (size_t i = 0; i < COUNT(threads); i++) {
        void *pipeline;
        pthread_join(threads[i], &pipeline);
        picture = draw_with(pipeline, recipe);
    }
    saved_size = sizeof saved;
    CHECK_VK(vkGetPipelineCacheData(device, cache, &saved_size, saved));
    vkDestroyPipelineCache(device, cache, NULL);
    return picture;
}

#define WAY(function, changed) {#function, function, changed}

static const struct way {
    const char *name;
    // Starts from a plain recipe.
    struct picture (*draw)(struct recipe *);
    size_t changed;
} WAYS[] = {
    WAY(modules_and_render_pass, 1),
    WAY(inline_code, 1),
    WAY(one_module, 1),
    WAY(masked, 1),
    WAY(masked_and_blended, 1),
    WAY(dynamic_state, 1),
    WAY(derivatives, 3),
    WAY(library_of_both_stages, 1),
    WAY(library_before_rasterization, 1),
    WAY(library_for_each_stage, 0),
    WAY(shader_objects, 1),
    WAY(threads_and_cache, 4),
};

int main(void)
{
    enter_scratch_folder();
    struct picture pictures[2][COUNT(WAYS)];
    for (int with_layer = 0; with_layer < 2; with_layer++) {
        open_instance(with_layer);
        open_device();
        make_target();
        for (size_t i = 0; i < COUNT(WAYS); i++) {
            printf("%s %s the layer\n", WAYS[i].name, with_layer ? "with" : "without");
            struct recipe recipe;
            write_recipe(&recipe, layout, VERTEX | FRAGMENT);
            pictures[with_layer][i] = WAYS[i].draw(&recipe);
            CHECK_EQ(count_of(take_log(), ": changed"), with_layer * WAYS[i].changed);

            const uint8_t *before = pictures[0][i].pixels, *now = pictures[with_layer][i].pixels;
            CHECK(memcmp(now, now + sizeof(struct picture) - 4, 4) != 0);
            for (size_t at = 0; at < sizeof(struct picture); at++)
                CHECK_EQ(now[at], before[at]);
        }
        close_all();
    }
    return 0;
}
