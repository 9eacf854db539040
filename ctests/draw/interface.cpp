#include "interface.h"

#include <algorithm>
#include <memory>
#include <spirv_cross_c.h>
#include <stdexcept>

// Above every integer that a scene holds, so that seeded indices stay in range.
static const uint32_t UNSIZED_LENGTH = 64, UNSIZED_DESCRIPTORS = 4;

static const VkShaderStageFlags TESSELLATION =
    VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;

[[noreturn]] static void unsupported(const std::string &what)
{
    throw std::runtime_error("this tool cannot supply " + what);
}

VkFormat format_of(Number number, uint32_t channels)
{
    // The formats come in threes, by their number of channels.
    const uint32_t skipped = 3 * (channels - 1);
    switch (number) {
    case Number::Float: return VkFormat(VK_FORMAT_R32_SFLOAT + skipped);
    case Number::Int: return VkFormat(VK_FORMAT_R32_SINT + skipped);
    case Number::Uint: return VkFormat(VK_FORMAT_R32_UINT + skipped);
    default: unsupported("64-bit attributes or texels");
    }
}

static Number number_of(spvc_type type)
{
    switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_FP32: return Number::Float;
    case SPVC_BASETYPE_FP64: return Number::Double;
    case SPVC_BASETYPE_INT32: return Number::Int;
    case SPVC_BASETYPE_UINT32: return Number::Uint;
    default: unsupported("data other than 32-bit numbers and doubles");
    }
}

static VkImageViewType view_type_of(spvc_type image)
{
    const bool array = spvc_type_get_image_arrayed(image);
    switch (spvc_type_get_image_dimension(image)) {
    case SpvDim1D: return array ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case SpvDim3D: return VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube: return array ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

namespace
{

// Adds what one stage needs to an interface.
class Reflector
{
public:
    Reflector(const Stage &code, Interface &result) : result(result), stage(code.flag)
    {
        spvc_context created;
        if (spvc_context_create(&created) != SPVC_SUCCESS)
            throw std::bad_alloc();
        context.reset(created);
        spvc_parsed_ir ir;
        check(spvc_context_parse_spirv(created, code.words.data(), code.words.size(), &ir));
        check(
            spvc_context_create_compiler(created, SPVC_BACKEND_NONE, ir, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler));
        check(spvc_compiler_set_entry_point(compiler, code.entry.c_str(), SpvExecutionModel(code.model)));
        spvc_set active;
        check(spvc_compiler_get_active_interface_variables(compiler, &active));
        check(spvc_compiler_create_shader_resources_for_active_variables(compiler, &used, active));
        check(spvc_compiler_create_shader_resources(compiler, &declared));
    }

    void run()
    {
        add_stage();
        if (stage == VK_SHADER_STAGE_VERTEX_BIT)
            add_slots(list(declared, SPVC_RESOURCE_TYPE_STAGE_INPUT), result.attributes);
        if (stage == VK_SHADER_STAGE_FRAGMENT_BIT)
            add_slots(list(used, SPVC_RESOURCE_TYPE_STAGE_OUTPUT), result.colors);
        for (const auto &resource : list(used, SPVC_RESOURCE_TYPE_PUSH_CONSTANT)) {
            add_block(resource, result.push_constants);
            result.push_constant_stages |= stage;
        }
        add_descriptors(SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
        add_descriptors(SPVC_RESOURCE_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
        add_descriptors(SPVC_RESOURCE_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
        add_descriptors(SPVC_RESOURCE_TYPE_SEPARATE_IMAGE, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE);
        add_descriptors(SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS, VK_DESCRIPTOR_TYPE_SAMPLER);
        add_descriptors(SPVC_RESOURCE_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
        add_descriptors(SPVC_RESOURCE_TYPE_SUBPASS_INPUT, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);
        if (!list(used, SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE).empty())
            unsupported("acceleration structures");
    }

private:
    using Resources = std::vector<spvc_reflected_resource>;

    void check(spvc_result status) const
    {
        if (status != SPVC_SUCCESS)
            throw std::runtime_error(std::string("reflection failed: ") +
                                     spvc_context_get_last_error_string(context.get()));
    }

    Resources list(spvc_resources resources, spvc_resource_type kind) const
    {
        const spvc_reflected_resource *first;
        size_t count;
        check(spvc_resources_get_resource_list_for_type(resources, kind, &first, &count));
        return {first, first + count};
    }

    spvc_type type_of(spvc_type_id id) const { return spvc_compiler_get_type_handle(compiler, id); }
    uint32_t decoration(SpvId id, SpvDecoration which) const
    {
        return spvc_compiler_get_decoration(compiler, id, which);
    }

    // The length of one array level, the innermost being 0.
    uint32_t length(spvc_type type, unsigned level, uint32_t unsized) const
    {
        const SpvId dimension = spvc_type_get_array_dimension(type, level);
        if (!spvc_type_array_dimension_is_literal(type, level))
            return spvc_constant_get_scalar_u32(spvc_compiler_get_constant_handle(compiler, dimension), 0, 0);
        return dimension ? dimension : unsized;
    }

    uint32_t elements(spvc_type type, uint32_t unsized) const
    {
        uint32_t count = 1;
        for (unsigned level = 0; level < spvc_type_get_num_array_dimensions(type); level++)
            count *= length(type, level, unsized);
        return count;
    }

    void add_stage()
    {
        size_t count;
        const SpvExecutionMode *modes;
        check(spvc_compiler_get_execution_modes(compiler, &modes, &count));
        std::for_each(modes, modes + count, [&](SpvExecutionMode mode) { add_mode(mode); });
        spvc_compiler_update_active_builtins(compiler);
        if (result.stages == VK_SHADER_STAGE_VERTEX_BIT &&
            spvc_compiler_has_active_builtin(compiler, SpvBuiltInPointCoord, SpvStorageClassInput))
            result.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        result.stages |= stage;
    }

    void add_mode(SpvExecutionMode mode)
    {
        static const std::map<SpvExecutionMode, VkPrimitiveTopology> geometry_inputs = {
            {SpvExecutionModeInputPoints, VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
            {SpvExecutionModeInputLines, VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
            {SpvExecutionModeInputLinesAdjacency, VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
            {SpvExecutionModeInputTrianglesAdjacency, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY},
        };
        if (mode == SpvExecutionModeXfb) {
            result.feedback = true;
        } else if (mode == SpvExecutionModeOutputVertices && stage & TESSELLATION) {
            // A shader doesn't say how large its input patch is. Most take as many vertices as they make.
            result.topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
            result.patch_vertices = std::max(4u, spvc_compiler_get_execution_mode_argument(compiler, mode));
        } else if (geometry_inputs.count(mode) && !result.patch_vertices) {
            result.topology = geometry_inputs.at(mode);
        }
    }

    void add_slots(const Resources &variables, std::map<uint32_t, Slot> &slots) const
    {
        for (const auto &variable : variables) {
            const spvc_type type = type_of(variable.type_id);
            const uint32_t mask = (1u << spvc_type_get_vector_size(type)) - 1;
            for (uint32_t index = 0; index < elements(type, 1) * spvc_type_get_columns(type); index++) {
                Slot &slot = slots[decoration(variable.id, SpvDecorationLocation) + index];
                slot.number = number_of(type);
                slot.components |= mask << decoration(variable.id, SpvDecorationComponent);
            }
        }
    }

    void add_block(const spvc_reflected_resource &resource, Block &block) const
    {
        const spvc_type type = type_of(resource.base_type_id);
        size_t size;
        check(spvc_compiler_get_declared_struct_size_runtime_array(compiler, type, UNSIZED_LENGTH, &size));
        block.size = std::max(block.size, size);
        add_fields(resource.base_type_id, 0, block);
    }

    void add_fields(spvc_type_id structure, uint32_t start, Block &block) const
    {
        for (unsigned member = 0; member < spvc_type_get_num_member_types(type_of(structure)); member++) {
            const spvc_type_id id = spvc_type_get_member_type(type_of(structure), member);
            const spvc_type type = type_of(id);
            if (spvc_type_get_storage_class(type) == SpvStorageClassPhysicalStorageBuffer)
                unsupported("buffer addresses");
            unsigned member_offset, vector_stride = 0;
            check(spvc_compiler_type_struct_member_offset(compiler, type_of(structure), member, &member_offset));
            const unsigned levels = spvc_type_get_num_array_dimensions(type);
            const uint32_t count = elements(type, UNSIZED_LENGTH);
            const uint32_t stride =
                levels ? decoration(id, SpvDecorationArrayStride) * length(type, levels - 1, UNSIZED_LENGTH) / count
                       : 0;
            uint32_t vector_size = spvc_type_get_vector_size(type), vectors = spvc_type_get_columns(type);
            if (vectors > 1)
                check(spvc_compiler_type_struct_member_matrix_stride(compiler, type_of(structure), member,
                                                                     &vector_stride));
            if (vectors > 1 && spvc_compiler_has_member_decoration(compiler, structure, member, SpvDecorationRowMajor))
                std::swap(vector_size, vectors);

            for (uint32_t index = 0; index < count; index++) {
                const uint32_t offset = start + member_offset + index * stride;
                if (spvc_type_get_basetype(type) == SPVC_BASETYPE_STRUCT)
                    add_fields(spvc_type_get_base_type_id(type), offset, block);
                else
                    block.fields.push_back({number_of(type), offset, vector_size, vectors, vector_stride});
            }
        }
    }

    void add_descriptors(spvc_resource_type kind, VkDescriptorType type)
    {
        for (const auto &resource : list(used, kind)) {
            Descriptor &descriptor = result.descriptors[{decoration(resource.id, SpvDecorationDescriptorSet),
                                                         decoration(resource.id, SpvDecorationBinding)}];
            // HLSL and Slang reach a combined image and sampler as two variables with one binding.
            const bool combines = descriptor.stages && descriptor.type != type;
            descriptor.type = combines ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : type;
            descriptor.stages |= stage;
            descriptor.count = std::max(descriptor.count, elements(type_of(resource.type_id), UNSIZED_DESCRIPTORS));
            if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
                add_block(resource, descriptor.block);
            else if (type != VK_DESCRIPTOR_TYPE_SAMPLER)
                add_image(resource, descriptor);
        }
    }

    void add_image(const spvc_reflected_resource &resource, Descriptor &descriptor) const
    {
        const spvc_type image = type_of(resource.base_type_id);
        const SpvImageFormat format = spvc_type_get_image_storage_format(image);
        descriptor.view_type = view_type_of(image);
        descriptor.number = number_of(type_of(spvc_type_get_image_sampled_type(image)));
        descriptor.channels =
            format == SpvImageFormatR32f || format == SpvImageFormatR32i || format == SpvImageFormatR32ui ? 1 : 4;
        descriptor.depth = spvc_type_get_image_is_depth(image);
        descriptor.multisampled = spvc_type_get_image_multisampled(image);
        descriptor.attachment_index = decoration(resource.id, SpvDecorationInputAttachmentIndex);
        if (spvc_type_get_image_dimension(image) == SpvDimBuffer)
            descriptor.type = descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                  ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                  : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    }

    Interface &result;
    const VkShaderStageFlagBits stage;
    std::unique_ptr<spvc_context_s, void (*)(spvc_context)> context{nullptr, spvc_context_destroy};
    spvc_compiler compiler;
    spvc_resources used, declared;
};

} // namespace

static bool minds_samples(const Stage &stage)
{
    bool found = false;
    for_each_instruction(stage.words, [&](uint32_t opcode, const uint32_t *operands, size_t) {
        if (opcode == SpvOpCapability)
            found |= operands[0] == SpvCapabilityInterpolationFunction;
        if (opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate) {
            const uint32_t decoration = operands[opcode == SpvOpDecorate ? 1 : 2];
            found |= decoration == SpvDecorationCentroid || decoration == SpvDecorationSample;
        }
    });
    return found && stage.flag == VK_SHADER_STAGE_FRAGMENT_BIT;
}

Interface reflect(const std::vector<Stage> &stages, const Setup &setup)
{
    Interface result;
    for (const Stage &stage : stages) {
        Reflector(stage, result).run();
        result.minds_samples |= minds_samples(stage);
    }
    if (!(result.stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)))
        unsupported("a missing vertex or mesh shader");
    for (auto &[location, color] : result.colors) {
        if (setup.color_masks.count(location))
            color.components &= setup.color_masks.at(location);
        else if (setup.no_other_attachments)
            color.components = 0;
    }
    result.fixed = setup.fixed;
    if (setup.topology && !(result.stages & (TESSELLATION | VK_SHADER_STAGE_GEOMETRY_BIT)))
        result.topology = *setup.topology;
    return result;
}
