#include "command.h"

#include <cstring>
#include <fcntl.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace fs = std::filesystem;

static const unsigned SECONDS_ALLOWED = 60, UNLIMITED = 0;

static void run(const Command &command, const std::vector<std::string> &more, unsigned seconds)
{
    const std::string script = "exec " + command.program + " \"$@\" >/dev/null";
    std::vector<const char *> arguments = {"sh", "-c", script.c_str(), "sh"};
    for (const auto *list : {&command.options, &more})
        for (const std::string &argument : *list)
            arguments.push_back(argument.c_str());
    arguments.push_back(nullptr);

    int errors[2];
    const pid_t child = pipe2(errors, O_CLOEXEC) ? -1 : fork();
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start the linker");
    if (child == 0) {
        alarm(seconds);
        dup2(errors[1], STDERR_FILENO);
        execv("/bin/sh", const_cast<char **>(arguments.data()));
        _exit(127);
    }
    close(errors[1]);
    std::string message;
    char buffer[256];
    for (ssize_t count; (count = read(errors[0], buffer, sizeof buffer)) > 0;)
        message.append(buffer, count);
    close(errors[0]);

    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        message += WTERMSIG(status) == SIGALRM ? "the linker took too long" : strsignal(WTERMSIG(status));
    if (status != 0)
        throw std::runtime_error(message.substr(0, message.find_last_not_of('\n') + 1));
}

void Command::check_options() const
{
    // This may have to build the command first.
    run(*this, {"--help"}, UNLIMITED);
}

ScratchFolder::ScratchFolder()
{
    std::string name = fs::temp_directory_path() / "stagelink-draw-XXXXXX";
    if (!mkdtemp(name.data()))
        throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    path = name;
}

Pipeline Command::operator()(const Pipeline &pipeline) const
{
    const ScratchFolder scratch;
    const fs::path results = scratch.path / "linked";
    std::vector<std::string> arguments = {"-o", results};
    for (const Module &module : pipeline.modules) {
        arguments.push_back(scratch.path / (module.stage + ".spv"));
        write_words(arguments.back(), module.words);
    }
    run(*this, arguments, SECONDS_ALLOWED);

    Pipeline linked = pipeline;
    for (Module &module : linked.modules)
        module.words = read_words(results / (module.stage + ".spv"));
    return linked;
}
