#include "stages.h"

#include <algorithm>
#include <cstring>
#include <spirv/unified1/spirv.h>
#include <stdexcept>

static const std::vector<std::pair<uint32_t, VkShaderStageFlagBits>> MODELS_IN_ORDER = {
    {SpvExecutionModelVertex, VK_SHADER_STAGE_VERTEX_BIT},
    {SpvExecutionModelTessellationControl, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {SpvExecutionModelTessellationEvaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {SpvExecutionModelGeometry, VK_SHADER_STAGE_GEOMETRY_BIT},
    {SpvExecutionModelTaskEXT, VK_SHADER_STAGE_TASK_BIT_EXT},
    {SpvExecutionModelMeshEXT, VK_SHADER_STAGE_MESH_BIT_EXT},
    {SpvExecutionModelFragment, VK_SHADER_STAGE_FRAGMENT_BIT},
};

static std::vector<Stage> chosen_in(const Module &module, const std::vector<EntryChoice> &choices)
{
    std::vector<Stage> all, chosen;
    for_each_instruction(module.words, [&](uint32_t opcode, const uint32_t *operands, size_t count) {
        if (opcode != SpvOpEntryPoint || count < 3)
            return;
        const char *name = reinterpret_cast<const char *>(operands + 2);
        for (const auto &[model, flag] : MODELS_IN_ORDER)
            if (model == operands[0])
                all.push_back({flag, model, {name, strnlen(name, (count - 2) * sizeof(uint32_t))}, module.words});
    });
    std::copy_if(all.begin(), all.end(), std::back_inserter(chosen), [&](const Stage &stage) {
        return std::any_of(choices.begin(), choices.end(), [&](const EntryChoice &choice) {
            return choice.stages & stage.flag && choice.name == stage.entry;
        });
    });
    return chosen.empty() ? all : chosen;
}

template <class Value> static void put(uint32_t *words, Value value)
{
    std::memcpy(words, &value, sizeof value);
}

static const std::string BITS_PREFIX = "bits:";

static bool gives_bits(const std::string &text)
{
    return text.rfind(BITS_PREFIX, 0) == 0;
}

static uint64_t parse_integer(const std::string &text)
{
    const std::string digits = text.substr(gives_bits(text) ? BITS_PREFIX.size() : 0);
    return std::stoull(digits, nullptr, digits.find("0x") == digits.npos ? 10 : 16);
}

// `float_width` is zero for an integer.
static void write_literal(const std::string &text, uint32_t float_width, uint32_t *words, size_t count)
{
    if (!float_width || gives_bits(text)) {
        const uint64_t value = parse_integer(text);
        std::memcpy(words, &value, std::min(count * sizeof(uint32_t), sizeof value));
    } else if (float_width == 32) {
        put(words, std::stof(text));
    } else if (float_width == 64) {
        put(words, std::stod(text));
    } else {
        throw std::runtime_error("this tool cannot specialize a float of " + std::to_string(float_width) + " bits");
    }
}

// Changing the default does what VkSpecializationInfo would, and reflection then finds the right array lengths.
static void specialize(std::vector<uint32_t> &words, const Specialization &given)
{
    std::optional<uint32_t> constant;
    std::map<uint32_t, uint32_t> float_widths;
    for_each_instruction(words, [&](uint32_t opcode, uint32_t *operands, size_t count) {
        if (opcode == SpvOpDecorate && operands[1] == SpvDecorationSpecId && operands[2] == given.id)
            constant = operands[0];
        if (opcode == SpvOpTypeFloat)
            float_widths[operands[0]] = operands[1];
        if (opcode == SpvOpSpecConstant && operands[1] == constant)
            write_literal(given.value, float_widths[operands[0]], operands + 2, count - 2);
        if ((opcode == SpvOpSpecConstantTrue || opcode == SpvOpSpecConstantFalse) && operands[1] == constant) {
            const bool is_true = given.value == "true" || (given.value != "false" && parse_integer(given.value));
            operands[-1] = (count + 1) << 16 | (is_true ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        }
    });
}

std::vector<Stage> choose_stages(const Pipeline &pipeline, const Setup &setup)
{
    std::multimap<uint32_t, Stage> by_model;
    for (const Module &module : without_source_language(pipeline).modules)
        for (Stage &stage : chosen_in(module, setup.entries)) {
            for (const Specialization &given : setup.specializations)
                if (given.stage == stage.flag)
                    specialize(stage.words, given);
            by_model.emplace(stage.model, stage);
        }

    std::vector<Stage> stages;
    for (const auto &[model, flag] : MODELS_IN_ORDER) {
        if (by_model.count(model) > 1)
            throw std::runtime_error("two entry points are of one stage: choose one with --entry");
        if (by_model.count(model) && !(setup.no_fragment && flag == VK_SHADER_STAGE_FRAGMENT_BIT))
            stages.push_back(by_model.find(model)->second);
    }
    return stages;
}
