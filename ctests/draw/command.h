// Links by running a command, so that every option of `stagelink link` is at hand.
#pragma once

#include "../pipelines/files.h"

struct ScratchFolder {
    ScratchFolder();
    ScratchFolder(const ScratchFolder &) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path); }

    std::filesystem::path path;
};

inline const char OWN_LINKER[] = "cargo run --quiet --manifest-path '" SOURCE_ROOT "/Cargo.toml' -- link";

struct Command {
    std::string program; // as the shell reads it, such as "stagelink link"
    std::vector<std::string> options;

    // Throws the command's message if it does not know the options.
    void check_options() const;

    // Throws the command's message if it fails.
    Pipeline operator()(const Pipeline &pipeline) const;
};
