#include "setup.h"

#include <regex>
#include <stdexcept>

// Zero for any other text.
static VkShaderStageFlags stage_named(const std::string &name)
{
    static const std::map<std::string, VkShaderStageFlags> stages = {
        {"vert", VK_SHADER_STAGE_VERTEX_BIT},
        {"vertex", VK_SHADER_STAGE_VERTEX_BIT},
        {"tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
        {"tess_control", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
        {"tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
        {"tess_eval", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
        {"geom", VK_SHADER_STAGE_GEOMETRY_BIT},
        {"geometry", VK_SHADER_STAGE_GEOMETRY_BIT},
        {"task", VK_SHADER_STAGE_TASK_BIT_EXT},
        {"mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
        {"frag", VK_SHADER_STAGE_FRAGMENT_BIT},
        {"fragment", VK_SHADER_STAGE_FRAGMENT_BIT},
    };
    return stages.count(name) ? stages.at(name) : 0;
}

static std::smatch fields(const std::string &value, const char *pattern)
{
    std::smatch found;
    if (!std::regex_match(value, found, std::regex(pattern)))
        throw std::runtime_error("cannot set up Vulkan for the option value '" + value + "'");
    return found;
}

static void add_visible(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, R"((\w+):(?:(\d+):(\d+)|push:\d+:\d+))");
    if (field[2].matched)
        setup.visibility.descriptors[{std::stoul(field[2]), std::stoul(field[3])}] |= stage_named(field[1]);
    else
        setup.visibility.push_constants |= stage_named(field[1]);
}

static void add_entry(Setup &setup, const std::string &value)
{
    const size_t colon = value.find(':');
    const VkShaderStageFlags stage = colon == value.npos ? 0 : stage_named(value.substr(0, colon));
    setup.entries.push_back(stage ? EntryChoice{stage, value.substr(colon + 1)}
                                  : EntryChoice{VK_SHADER_STAGE_ALL, value});
}

static void add_specialization(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, R"((\w+):(\d+)=(.+))");
    setup.specializations.push_back({stage_named(field[1]), uint32_t(std::stoul(field[2])), field[3]});
}

static void add_color_mask(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, R"((\d+)=(?:none|([rgba]+)))");
    VkColorComponentFlags &mask = setup.color_masks[std::stoul(field[1])] = 0;
    for (const char channel : field[2].str())
        mask |= 1 << std::string("rgba").find(channel);
}

static void set_topology(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, "(points)|(lines)|triangles");
    setup.topology = field[1].matched   ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST
                     : field[2].matched ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST
                                        : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

static void set_polygon_mode(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, "(point)|(line)|fill|unknown");
    setup.fixed.polygon_mode = field[1].matched   ? VK_POLYGON_MODE_POINT
                               : field[2].matched ? VK_POLYGON_MODE_LINE
                                                  : VK_POLYGON_MODE_FILL;
}

static void add_blend(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, R"((\d+)=(?:(none)|(dual_source)|alpha|unknown))");
    if (!field[2].matched)
        setup.fixed.blends[std::stoul(field[1])] = field[3].matched ? Blend::SecondSource : Blend::Alpha;
}

static void add_vertex_format(Setup &setup, const std::string &value)
{
    const std::smatch field = fields(value, R"((\d+)=(r|rg|rgb|rgba))");
    setup.fixed.attribute_channels[std::stoul(field[1])] = field[2].length();
}

Setup parse_setup(const std::vector<std::string> &options)
{
    static const std::map<std::string, void (*)(Setup &, const std::string &)> state_options = {
        {"--entry", add_entry},
        {"--spec", add_specialization},
        {"--color-mask", add_color_mask},
        {"--topology", set_topology},
        {"--polygon-mode", set_polygon_mode},
        {"--blend", add_blend},
        {"--vertex-format", add_vertex_format},
    };
    Setup setup;
    for (size_t at = 0; at < options.size(); at++) {
        const size_t equals = options[at].find('=');
        const std::string name = options[at].substr(0, equals);
        const auto take_value = [&] {
            if (equals == name.npos && at + 1 == options.size())
                throw std::runtime_error(name + " needs a value");
            return equals == name.npos ? options[++at] : options[at].substr(equals + 1);
        };
        if (name == "--shared-resources") {
            setup.visibility.everything = VK_SHADER_STAGE_ALL;
        } else if (name == "--visible") {
            add_visible(setup, take_value());
        } else if (name == "--no-fragment" || name == "--no-other-attachments") {
            (name == "--no-fragment" ? setup.no_fragment : setup.no_other_attachments) = true;
            setup.state += name;
        } else if (state_options.count(name)) {
            const std::string value = take_value();
            state_options.at(name)(setup, value);
            setup.state += name + value;
        }
    }
    return setup;
}
