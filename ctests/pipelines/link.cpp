#include "link.h"

#include <map>
#include <stdexcept>

[[noreturn]] static void fail(slk_error *error)
{
    const std::string message = slk_error_message(error);
    slk_error_destroy(error);
    throw std::runtime_error(message);
}

static slk_link_options options_with(uint32_t flags)
{
    slk_link_options options{};
    options.size = sizeof options;
    options.flags = flags;
    return options;
}

Outputs link_modules(const Pipeline &pipeline, uint32_t flags)
{
    std::vector<slk_spirv_module> modules;
    for (const Module &module : pipeline.modules)
        modules.push_back({module.words.data(), module.words.size(), module.stage.c_str()});
    slk_spirv_inputs inputs{};
    inputs.size = sizeof inputs;
    inputs.modules = modules.data();
    inputs.module_count = modules.size();
    const slk_link_options options = options_with(flags);

    slk_spirv_outputs *outputs;
    slk_error *error;
    if (slk_link_spirv(&inputs, &options, &outputs, nullptr, &error) != SLK_OK)
        fail(error);
    return {outputs, slk_spirv_outputs_destroy};
}

std::vector<Prepared> prepare_stages(const Pipeline &pipeline)
{
    static const std::map<std::string, uint32_t> numbers = {
        {"vert", SLK_STAGE_VERTEX},   {"tesc", SLK_STAGE_TESS_CONTROL}, {"tese", SLK_STAGE_TESS_EVAL},
        {"geom", SLK_STAGE_GEOMETRY}, {"task", SLK_STAGE_TASK},         {"mesh", SLK_STAGE_MESH},
        {"frag", SLK_STAGE_FRAGMENT}};
    std::vector<Prepared> stages;
    for (const Module &module : pipeline.modules) {
        slk_spirv_stage stage{};
        stage.size = sizeof stage;
        stage.stage = numbers.at(module.stage);
        stage.words = module.words.data();
        stage.word_count = module.words.size();
        slk_prepared_spirv *prepared;
        slk_error *error;
        if (slk_prepare_spirv(&stage, nullptr, &prepared, &error) != SLK_OK)
            fail(error);
        stages.emplace_back(prepared, slk_prepared_spirv_destroy);
    }
    return stages;
}

Outputs link_prepared(const std::vector<Prepared> &stages, uint32_t flags)
{
    std::vector<const slk_prepared_spirv *> handles;
    for (const Prepared &stage : stages)
        handles.push_back(stage.get());
    const slk_link_options options = options_with(flags);
    slk_spirv_outputs *outputs;
    slk_error *error;
    if (slk_link_prepared_spirv(handles.data(), handles.size(), &options, &outputs, nullptr, &error) != SLK_OK)
        fail(error);
    return {outputs, slk_spirv_outputs_destroy};
}

Pipeline link_pipeline(const Pipeline &pipeline, uint32_t flags)
{
    const Outputs outputs = link_modules(pipeline, flags);
    Pipeline linked = pipeline;
    for (uint32_t index = 0; index < linked.modules.size(); index++) {
        const uint32_t *words;
        size_t count;
        slk_error *error;
        if (slk_spirv_outputs_get(outputs.get(), index, &words, &count, &error) != SLK_OK)
            fail(error);
        linked.modules[index].words.assign(words, words + count);
    }
    return linked;
}
