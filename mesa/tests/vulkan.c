/* SPDX-License-Identifier: MIT */

#include "vulkan.h"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define CALL(d, name, ...) ((PFN_##name)(d)->find((d)->instance, #name))(__VA_ARGS__)

enum { SETS = 32, BINDINGS = 64, ATTRIBUTES = 32, COLORS = 8, STATISTICS = 64, PIXELS_PER_VERTEX = 10 };

struct driver {
    PFN_vkGetInstanceProcAddr find;
    VkInstance instance;
    VkDevice device;
};

static void require(bool holds, const char *library, const char *cause)
{
    if (!holds) {
        printf("%s: %s\n", library, cause);
        exit(1);
    }
}

driver *open_driver(const char *library)
{
    driver *d = calloc(1, sizeof(*d));
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    require(handle, library, dlerror());
    d->find = (PFN_vkGetInstanceProcAddr)dlsym(handle, "vk_icdGetInstanceProcAddr");
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    require(d->find && CALL(d, vkCreateInstance, &instance, NULL, &d->instance) == VK_SUCCESS, library, "no instance");
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    CALL(d, vkEnumeratePhysicalDevices, d->instance, &(uint32_t){1}, &physical);

    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &(float){1}};
    const char *extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
    VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
    require(physical && CALL(d, vkCreateDevice, physical, &device, NULL, &d->device) == VK_SUCCESS, library, "no device");
    return d;
}

/* A layout that shows every resource to every stage, and a format for each attribute and colour. */
typedef struct interface {
    VkDescriptorSetLayoutBinding bindings[SETS][BINDINGS];
    VkVertexInputAttributeDescription attributes[ATTRIBUTES];
    VkFormat colors[COLORS];
    uint32_t binding_counts[SETS], set_count, attribute_count, color_count;
} interface;

static VkDescriptorType descriptor_type(const nir_variable *var)
{
    const glsl_type *type = glsl_without_array(var->type);
    if (var->data.mode & (nir_var_mem_ubo | nir_var_mem_ssbo))
        return var->data.mode == nir_var_mem_ubo ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    if (!glsl_type_is_bare_sampler(type) && glsl_get_sampler_dim(type) == GLSL_SAMPLER_DIM_BUF)
        return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    /* It holds a sampler, an image or both, and some modules declare one of each at a binding. */
    return glsl_type_is_image(type) ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

static void add_descriptor(interface *to, const nir_variable *var)
{
    unsigned set = var->data.descriptor_set, at = 0;
    while (at < to->binding_counts[set] && to->bindings[set][at].binding != var->data.binding)
        at++;
    require(at < BINDINGS, "a pipeline", "too many bindings");
    unsigned count = glsl_type_is_unsized_array(var->type) ? 16 : MAX2(glsl_get_aoa_size(var->type), 1);
    to->bindings[set][at] =
        (VkDescriptorSetLayoutBinding){var->data.binding, descriptor_type(var), count, VK_SHADER_STAGE_ALL, NULL};
    to->binding_counts[set] = MAX2(to->binding_counts[set], at + 1);
    to->set_count = MAX2(to->set_count, set + 1);
}

static VkFormat format_for(const nir_variable *var)
{
    if (glsl_type_is_integer(glsl_without_array_or_matrix(var->type)))
        return VK_FORMAT_R32G32B32A32_UINT;
    /* Most colour formats are exported as halves. */
    return var->data.mode == nir_var_shader_out ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT;
}

static void add_variable(interface *to, slkn_mesa_stage stage, const nir_variable *var)
{
    if (var->data.mode & (nir_var_uniform | nir_var_image | nir_var_mem_ubo | nir_var_mem_ssbo))
        add_descriptor(to, var);
    bool is_attribute = stage == MESA_SHADER_VERTEX && var->data.mode == nir_var_shader_in;
    bool is_color = stage == MESA_SHADER_FRAGMENT && var->data.mode == nir_var_shader_out;
    int first = var->data.location - (is_color ? FRAG_RESULT_DATA0 : VERT_ATTRIB_GENERIC0);
    if (!(is_attribute || is_color) || first < 0)
        return;
    for (unsigned at = first; at < first + glsl_count_attribute_slots(var->type, false); at++) {
        if (is_color && at < COLORS) {
            to->colors[at] = format_for(var);
            to->color_count = MAX2(to->color_count, at + 1);
        } else if (is_attribute && to->attribute_count < ATTRIBUTES) {
            to->attributes[to->attribute_count++] = (VkVertexInputAttributeDescription){at, 0, format_for(var), 16 * at};
        }
    }
}

static VkPipelineLayout create_layout(const driver *d, const interface *from)
{
    VkDescriptorSetLayout sets[SETS];
    for (unsigned i = 0; i < from->set_count; i++) {
        VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                               .bindingCount = from->binding_counts[i], .pBindings = from->bindings[i]};
        CALL(d, vkCreateDescriptorSetLayout, d->device, &set, NULL, &sets[i]);
    }
    VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = from->set_count,
                                       .pSetLayouts = sets, .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, 256}};
    VkPipelineLayout layout = VK_NULL_HANDLE;
    CALL(d, vkCreatePipelineLayout, d->device, &info, NULL, &layout);
    for (unsigned i = 0; i < from->set_count; i++)
        CALL(d, vkDestroyDescriptorSetLayout, d->device, sets[i], NULL);
    return layout;
}

static VkPrimitiveTopology topology(const pipeline *p)
{
    const shader_info *second = &p->shaders[MIN2(1, p->count - 1)]->info;
    if (second->stage != MESA_SHADER_GEOMETRY)
        return second->stage == MESA_SHADER_TESS_CTRL ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    switch (second->gs.input_primitive) {
    case MESA_PRIM_POINTS: return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    case MESA_PRIM_LINES: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case MESA_PRIM_LINES_ADJACENCY: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
    case MESA_PRIM_TRIANGLES_ADJACENCY: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    default: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    }
}

static VkPipeline create_pipeline(const driver *d, const pipeline *p)
{
    interface io = {0};
    VkShaderModuleCreateInfo modules[SLKN_MAX_STAGES];
    VkPipelineShaderStageCreateInfo stages[SLKN_MAX_STAGES];
    for (unsigned i = 0; i < p->count; i++) {
        nir_foreach_variable_in_shader(var, p->shaders[i])
            add_variable(&io, p->shaders[i]->info.stage, var);
        modules[i] = (VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = p->modules[i].bytes,
                                                .pCode = p->modules[i].words};
        stages[i] = (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .pNext = &modules[i],
                                                      .stage = 1u << p->shaders[i]->info.stage, .pName = p->modules[i].entry};
    }
    VkPipelineColorBlendAttachmentState blends[COLORS];
    for (unsigned i = 0; i < COLORS; i++)
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
    VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &(VkPipelineRenderingCreateInfo){TYPE(PIPELINE_RENDERING_CREATE_INFO),
            .colorAttachmentCount = io.color_count, .pColorAttachmentFormats = io.colors,
            .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT},
        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
        .stageCount = p->count,
        .pStages = stages,
        .pVertexInputState = &(VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
            .vertexBindingDescriptionCount = 1,
            .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * ATTRIBUTES},
            .vertexAttributeDescriptionCount = io.attribute_count, .pVertexAttributeDescriptions = io.attributes},
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = topology(p)},
        .pTessellationState = &(VkPipelineTessellationStateCreateInfo){
            TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO), .patchControlPoints = 4},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO)},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),
            .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE, .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
            .attachmentCount = io.color_count, .pAttachments = blends},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO),
            .dynamicStateCount = ARRAY_SIZE(dynamic), .pDynamicStates = dynamic},
        .layout = create_layout(d, &io),
    };
    VkPipeline created = VK_NULL_HANDLE;
    CALL(d, vkCreateGraphicsPipelines, d->device, VK_NULL_HANDLE, 1, &info, NULL, &created);
    CALL(d, vkDestroyPipelineLayout, d->device, info.layout, NULL);
    return created;
}

static uint64_t busy_cycles(const driver *d, VkPipeline created, uint32_t executable)
{
    VkPipelineExecutableStatisticKHR statistics[STATISTICS];
    uint32_t count = STATISTICS;
    for (unsigned i = 0; i < count; i++)
        statistics[i] = (VkPipelineExecutableStatisticKHR){TYPE(PIPELINE_EXECUTABLE_STATISTIC_KHR)};
    VkPipelineExecutableInfoKHR info = {TYPE(PIPELINE_EXECUTABLE_INFO_KHR), .pipeline = created,
                                        .executableIndex = executable};
    CALL(d, vkGetPipelineExecutableStatisticsKHR, d->device, &info, &count, statistics);
    for (unsigned i = 0; i < count; i++) {
        if (strcmp(statistics[i].name, "Inverse Throughput") == 0)
            return statistics[i].value.u64;
    }
    return 0;
}

/* NIR does not keep the binding of one, so no layout can be made for it. */
static bool has_acceleration_structure(const pipeline *p)
{
    for (unsigned i = 0; i < p->count; i++) {
        nir_foreach_uniform_variable(var, p->shaders[i]) {
            if (glsl_get_base_type(glsl_without_array(var->type)) == GLSL_TYPE_UINT64)
                return true;
        }
    }
    return false;
}

uint64_t compiled_cost(const driver *d, const pipeline *read)
{
    VkPipeline created = has_acceleration_structure(read) ? VK_NULL_HANDLE : create_pipeline(d, read);
    if (!created)
        return 0;
    VkPipelineExecutablePropertiesKHR executables[SLKN_MAX_STAGES];
    uint32_t count = SLKN_MAX_STAGES;
    for (unsigned i = 0; i < count; i++)
        executables[i] = (VkPipelineExecutablePropertiesKHR){TYPE(PIPELINE_EXECUTABLE_PROPERTIES_KHR)};
    VkPipelineInfoKHR info = {TYPE(PIPELINE_INFO_KHR), .pipeline = created};
    CALL(d, vkGetPipelineExecutablePropertiesKHR, d->device, &info, &count, executables);
    uint64_t cost = 0;
    for (unsigned i = 0; i < count; i++)
        cost += busy_cycles(d, created, i) * (executables[i].stages == VK_SHADER_STAGE_FRAGMENT_BIT ? PIXELS_PER_VERTEX : 1);
    CALL(d, vkDestroyPipeline, d->device, created, NULL);
    return cost;
}
