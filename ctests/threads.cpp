// Eight threads that link at once, from shared inputs, give the bytes that one gives.

#include "fixtures.h"

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace {

struct Pipeline {
    std::vector<slk_spirv_module> modules;
    std::vector<slk_shader *> shaders;
};

Pipeline load(const char *name, std::vector<const char *> stages)
{
    Pipeline pipeline;
    for (const char *stage : stages) {
        pipeline.modules.push_back(example_module(name, stage));
        pipeline.shaders.push_back(example_shader(name, stage));
    }
    return pipeline;
}

template <typename T> void append(std::string &bytes, const T *items, size_t count)
{
    bytes.append(reinterpret_cast<const char *>(items), count * sizeof(T));
}

void append_and_destroy(std::string &bytes, char *text)
{
    bytes += text;
    slk_string_destroy(text);
}

void link_words(const Pipeline &pipeline, const slk_link_options &options, std::string &bytes)
{
    slk_spirv_inputs inputs = spirv_inputs(pipeline.modules.data(), uint32_t(pipeline.modules.size()));
    slk_spirv_outputs *outputs;
    slk_report *report;
    CHECK_OK(slk_link_spirv(&inputs, &options, &outputs, &report, &error));
    for (uint32_t i = 0; i < inputs.module_count; i++) {
        const uint32_t *words;
        size_t count;
        CHECK_OK(slk_spirv_outputs_get(outputs, i, &words, &count, &error));
        append(bytes, words, count);
    }
    char *json;
    CHECK_OK(slk_report_print(report, SLK_FORMAT_JSON, &json, &error));
    append_and_destroy(bytes, json);
    slk_report_destroy(report);
    slk_spirv_outputs_destroy(outputs);
}

void link_clones(const Pipeline &pipeline, const slk_link_options &options, std::string &bytes)
{
    std::vector<slk_shader *> shaders(pipeline.shaders.size());
    for (size_t i = 0; i < shaders.size(); i++)
        CHECK_OK(slk_shader_clone(pipeline.shaders[i], &shaders[i], &error));
    CHECK_OK(slk_link_pipeline(shaders.data(), uint32_t(shaders.size()), &options, nullptr, &error));
    for (slk_shader *shader : shaders) {
        slk_shader_desc *desc = export_shader(shader);
        append(bytes, desc->insts, desc->inst_count);
        append(bytes, desc->args, desc->arg_count);
        append(bytes, desc->literals, desc->literal_count);
        slk_shader_desc_destroy(desc);
        char *text;
        CHECK_OK(slk_shader_print(shader, &text, &error));
        append_and_destroy(bytes, text);
        slk_shader_destroy(shader);
    }
}

std::string link_all(const std::vector<Pipeline> &pipelines)
{
    slk_link_options options = {};
    options.size = sizeof options;
    options.flags = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES;
    std::string bytes;
    for (const Pipeline &pipeline : pipelines) {
        link_words(pipeline, options, bytes);
        link_clones(pipeline, options, bytes);
        // Each thread has its own errors too.
        CHECK_REFUSED(slk_shader_clone(pipeline.shaders[0], nullptr, &error), "copy is null");
    }
    return bytes;
}

} // namespace

int main()
{
    std::vector<Pipeline> pipelines = {
        load("basic", {"vert", "frag"}),
        load("aggregates", {"vert", "frag"}),
        load("dependent", {"vert", "frag"}),
        load("geometry", {"vert", "geom", "frag"}),
        load("tessellation", {"vert", "tesc", "tese", "frag"}),
        load("mesh", {"mesh", "frag"}),
    };
    const std::string expected = link_all(pipelines);

    const int thread_count = 8, rounds = 5;
    std::atomic<int> started(0), equal(0);
    std::vector<std::thread> threads;
    for (int i = 0; i < thread_count; i++) {
        threads.emplace_back([&] {
            for (started++; started < thread_count;)
                std::this_thread::yield();
            for (int round = 0; round < rounds; round++)
                equal += link_all(pipelines) == expected;
        });
    }
    for (std::thread &thread : threads)
        thread.join();
    CHECK_EQ(equal.load(), thread_count * rounds);

    for (Pipeline &pipeline : pipelines) {
        for (slk_spirv_module module : pipeline.modules)
            free_module(module);
        destroy_shaders(pipeline.shaders.data(), uint32_t(pipeline.shaders.size()));
    }
}
