#include "files.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <spirv/unified1/spirv.h>
#include <stdexcept>

namespace fs = std::filesystem;

std::vector<uint32_t> read_words(const fs::path &path)
{
    std::vector<uint32_t> words(fs::file_size(path) / sizeof(uint32_t));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char *>(words.data()), words.size() * sizeof(uint32_t)))
        throw std::runtime_error("cannot read " + path.string());
    return words;
}

void write_words(const fs::path &path, const std::vector<uint32_t> &words)
{
    std::ofstream file(path, std::ios::binary);
    if (!file.write(reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t)).flush())
        throw std::runtime_error("cannot write " + path.string());
}

static size_t count_entry_points(const Module &module)
{
    size_t count = 0;
    for_each_instruction(module.words, [&](uint32_t opcode, auto, size_t) { count += opcode == SpvOpEntryPoint; });
    return count;
}

std::vector<Pipeline> load_pipelines(const fs::path &folder, size_t fewest_stages)
{
    static const std::array<std::string, 7> stages = {"vert", "tesc", "tese", "geom", "task", "mesh", "frag"};
    std::map<fs::path, std::map<size_t, fs::path>> groups;
    for (const fs::path &path : fs::recursive_directory_iterator(folder)) {
        const fs::path stem = path.stem();
        const bool named = stem.has_extension();
        const auto stage =
            std::find(stages.begin(), stages.end(), named ? stem.extension().string().substr(1) : stem.string());
        if (path.extension() == ".spv" && stage != stages.end())
            groups[named ? path.parent_path() / stem.stem() : path.parent_path()][stage - stages.begin()] = path;
    }

    std::vector<Pipeline> pipelines;
    for (const auto &[name, files] : groups) {
        Pipeline pipeline = {name.string(), {}};
        for (const auto &[stage, path] : files)
            pipeline.modules.push_back({stages[stage], read_words(path)});
        if (files.size() >= fewest_stages || count_entry_points(pipeline.modules.front()) >= fewest_stages)
            pipelines.push_back(pipeline);
    }
    if (pipelines.empty())
        throw std::runtime_error(folder.string() +
                                 " holds no pipeline: expected files such as NAME.vert.spv and NAME.frag.spv");
    return pipelines;
}

Pipeline without_source_language(Pipeline pipeline)
{
    for (Module &module : pipeline.modules)
        for_each_instruction(module.words, [](uint32_t opcode, uint32_t *operands, size_t count) {
            if (opcode == SpvOpSource && count > 0)
                operands[0] = SpvSourceLanguageUnknown;
        });
    return pipeline;
}
