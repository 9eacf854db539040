// Pipelines from GLSL, for the tests.
#pragma once

#include "command.h"

#include <cstdlib>
#include <fstream>

using Sources = std::vector<std::pair<std::string, std::string>>; // stage and GLSL

inline Pipeline compile(const Sources &sources)
{
    const ScratchFolder scratch;
    Pipeline pipeline;
    for (const auto &[stage, text] : sources) {
        const std::string path = scratch.path / ("a." + stage);
        std::ofstream(path) << "#version 460\n" << text;
        const std::string glslang = "'" SOURCE_ROOT "/target/tools/conda/bin/glslang' --quiet --target-env vulkan1.3";
        if (std::system((glslang + " -o '" + path + ".spv' '" + path + "'").c_str()) != 0)
            throw std::runtime_error("glslang failed");
        pipeline.modules.push_back({stage, read_words(path + ".spv")});
    }
    return pipeline;
}
