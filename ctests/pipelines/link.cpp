#include "link.h"

#include <stdexcept>

[[noreturn]] static void fail(slk_error *error)
{
    const std::string message = slk_error_message(error);
    slk_error_destroy(error);
    throw std::runtime_error(message);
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
    slk_link_options options{};
    options.size = sizeof options;
    options.flags = flags;

    slk_spirv_outputs *outputs;
    slk_error *error;
    if (slk_link_spirv(&inputs, &options, &outputs, nullptr, &error) != SLK_OK)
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
