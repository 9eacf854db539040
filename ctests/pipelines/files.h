// SPIR-V pipelines on disk, for the drawing tools and the benchmarks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

struct Module {
    std::string stage; // "vert", "tesc", "tese", "geom", "task", "mesh" or "frag"
    std::vector<uint32_t> words;
};

struct Pipeline {
    std::string name;
    std::vector<Module> modules; // in pipeline order
};

std::vector<uint32_t> read_words(const std::filesystem::path &path);
void write_words(const std::filesystem::path &path, const std::vector<uint32_t> &words);

// Loads the pipelines at any depth below a folder, sorted by name. The files `[NAME.]STAGE.spv`
// that share a folder and a NAME are one pipeline, if they have enough entry points between them.
std::vector<Pipeline> load_pipelines(const std::filesystem::path &folder, size_t fewest_stages = 2);

// Calls `visit(opcode, operands, operand_count)` for each whole instruction of a module.
template <class Words, class Visit> void for_each_instruction(Words &words, Visit visit)
{
    const size_t header_words = 5;
    for (size_t at = header_words, length; at < words.size(); at += length) {
        length = words[at] >> 16;
        if (length == 0 || at + length > words.size())
            return;
        visit(words[at] & 0xffff, words.data() + at + 1, length - 1);
    }
}

// Makes each module's source language "unknown". It means nothing to a driver, but SPIRV-Tools and
// the validation layer refuse a module in a language that is newer than they are, such as Slang.
Pipeline without_source_language(Pipeline pipeline);
