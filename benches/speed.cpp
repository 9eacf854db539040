// Times stagelink beside SPIRV-Tools' cross-stage passes, SPIR-V to SPIR-V, on folders of pipelines.
#include "../ctests/pipelines/link.h"
#include "measure.h"

#include <cstdio>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>
#include <unordered_set>

static const unsigned ROUNDS = 9;

// Each module is parsed and written once, with no validation, and gets only the passes that it needs.
static std::vector<std::vector<uint32_t>> link_with_spirv_tools(const Pipeline &pipeline)
{
    struct Live {
        std::unordered_set<uint32_t> locations, builtins;
    };
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<std::vector<uint32_t>> results(pipeline.modules.size());
    Live consumer;
    for (size_t index = pipeline.modules.size(); index-- > 0;) {
        spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
        optimizer.SetMessageConsumer([](spv_message_level_t, const char *, const spv_position_t &, const char *) {});
        Live own;
        if (index + 1 < pipeline.modules.size()) {
            optimizer.RegisterPass(
                spvtools::CreateEliminateDeadOutputStoresPass(&consumer.locations, &consumer.builtins));
            optimizer.RegisterPass(spvtools::CreateEliminateDeadOutputComponentsPass());
        }
        // Only this pass drops a declaration, so no slot is freed unless both sides of a boundary get it.
        optimizer.RegisterPass(spvtools::CreateAggressiveDCEPass(/*preserve_interface=*/false, /*remove_outputs=*/true));
        if (index > 0)
            optimizer.RegisterPass(spvtools::CreateAnalyzeLiveInputPass(&own.locations, &own.builtins));
        const std::vector<uint32_t> &words = pipeline.modules[index].words;
        if (!optimizer.Run(words.data(), words.size(), &results[index], options))
            throw std::runtime_error("SPIRV-Tools refuses the " + pipeline.modules[index].stage + " stage");
        consumer = std::move(own);
    }
    return results;
}

struct Contender {
    const char *name;
    std::function<void(const Pipeline &)> link;
    std::vector<double> microseconds{}, kibibytes{}; // one for each pipeline
};

static void measure(const Pipeline &pipeline, std::vector<Contender> &contenders)
{
    std::vector<Work> jobs;
    for (const Contender &contender : contenders)
        jobs.push_back([&] { contender.link(pipeline); });
    const std::vector<double> times = median_microseconds(jobs, ROUNDS);
    for (size_t index = 0; index < jobs.size(); index++) {
        contenders[index].microseconds.push_back(times[index]);
        contenders[index].kibibytes.push_back(peak_heap(jobs[index]) / 1024.0);
    }
}

static void print_table(const std::vector<Contender> &contenders)
{
    const Contender &peer = contenders.front();
    std::printf("%zu pipelines, %s\n\n", peer.microseconds.size(), spvSoftwareVersionDetailsString());
    std::printf("%-30s %10s %10s %10s %13s %12s %12s\n", "", "median us", "worst us", "speed-up", "least of all",
                "median KiB", "worst KiB");
    for (const Contender &contender : contenders) {
        std::vector<double> ratios;
        for (size_t index = 0; index < peer.microseconds.size(); index++)
            ratios.push_back(peer.microseconds[index] / contender.microseconds[index]);
        const double time = median(contender.microseconds);
        std::printf("%-30s %10.1f %10.1f %9.2fx %12.2fx %12.0f %12.0f\n", contender.name, time,
                    quantile(contender.microseconds, 1), median(peer.microseconds) / time, quantile(ratios, 0),
                    median(contender.kibibytes), quantile(contender.kibibytes, 1));
    }
}

int main(int argc, char **argv)
try {
    if (argc < 2)
        throw std::runtime_error("expected one or more folders of pipelines");
    std::vector<Prepared> prepared;
    std::vector<Contender> contenders = {
        {"SPIRV-Tools", link_with_spirv_tools},
        {"stagelink, default options", [](const Pipeline &pipeline) { link_modules(pipeline, 0); }},
        {"stagelink, all optimisations", [](const Pipeline &pipeline) { link_modules(pipeline, ALL_OPTIMIZATIONS); }},
        {"the same, from prepared stages", [&](const Pipeline &) { link_prepared(prepared, ALL_OPTIMIZATIONS); }},
    };
    for (int argument = 1; argument < argc; argument++)
        for (const Pipeline &pipeline : load_pipelines(argv[argument])) {
            try {
                const Pipeline input = without_source_language(pipeline);
                prepared = prepare_stages(input);
                measure(input, contenders);
            } catch (const std::runtime_error &error) {
                std::printf("left out: %s: %s\n", pipeline.name.c_str(), error.what());
            }
        }
    if (contenders.front().microseconds.empty())
        throw std::runtime_error("no pipeline is left to measure");
    print_table(contenders);
} catch (const std::exception &error) {
    std::fprintf(stderr, "speed: %s\n", error.what());
    return 1;
}
