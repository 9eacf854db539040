// Draws every pipeline in some folders before and after linking, and compares the pictures.
#include "command.h"
#include "compare.h"
#include "device.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <sstream>

static const char USAGE[] =
    "usage: draw [--linker COMMAND] [--variant OPTIONS]... [OPTION OF LINK]... FOLDER...\n"
    "  --linker COMMAND   what links, such as 'stagelink link' (default: this checkout's command, through cargo)\n"
    "  --variant OPTIONS  link once for each variant, with these options added\n";

struct Arguments {
    Command linker = {OWN_LINKER, {}};
    std::vector<std::string> variants, folders;
};

static Arguments parse_arguments(int argc, char **argv)
{
    Arguments arguments;
    for (int at = 1; at < argc; at++) {
        const std::string argument = argv[at];
        if (argument == "--linker" && at + 1 < argc)
            arguments.linker.program = argv[++at];
        else if (argument == "--variant" && at + 1 < argc)
            arguments.variants.push_back(argv[++at]);
        else if (std::filesystem::is_directory(argument))
            arguments.folders.push_back(argument);
        else if (argument[0] == '-' || (at > 1 && argv[at - 1][0] == '-'))
            arguments.linker.options.push_back(argument);
        else
            throw std::runtime_error(argument + " is no folder");
    }
    if (arguments.variants.empty())
        arguments.variants.emplace_back();
    return arguments;
}

static void append_words(std::vector<std::string> &words, const std::string &text)
{
    std::istringstream stream(text);
    words.insert(words.end(), std::istream_iterator<std::string>(stream), {});
}

static Trial make_trial(Command linker, const std::string &variant)
{
    append_words(linker.options, variant);
    linker.check_options();
    std::vector<std::string> options;
    append_words(options, linker.program);
    options.insert(options.end(), linker.options.begin(), linker.options.end());
    return {linker, parse_setup(options), variant};
}

static bool draw_all(const std::vector<std::string> &folders, const std::vector<Trial> &trials)
{
    std::map<Verdict, size_t> counts;
    size_t exact = 0, outliers = 0;
    double largest_error = 0;
    const size_t fewest_stages = trials.front().setup.no_fragment ? 1 : 2;
    for (const std::string &folder : folders)
        for (const Pipeline &pipeline : load_pipelines(folder, fewest_stages)) {
            const Outcome outcome = compare(pipeline, trials, ROUNDING);
            counts[outcome.verdict]++;
            if (outcome.verdict != Verdict::Same || outcome.detail[0])
                std::printf("%-9s  %s  %s\n", name_of(outcome.verdict), pipeline.name.c_str(), outcome.detail);
            if (outcome.verdict == Verdict::Same) {
                exact += outcome.largest_error == 0 && outcome.outliers == 0;
                outliers = std::max(outliers, outcome.outliers);
                largest_error = std::max(largest_error, outcome.largest_error);
            }
        }
    std::printf("%zu same, %zu trivial, %zu not drawn, %zu differ, %zu failed\n", counts[Verdict::Same],
                counts[Verdict::Trivial], counts[Verdict::NotDrawn], counts[Verdict::Differs], counts[Verdict::Failed]);
    std::printf("of the same, %zu are exact; in the rest, at most %zu pixels of a picture are off, and no other error "
                "is above %.2g\n",
                exact, outliers, largest_error);
    return counts[Verdict::Same] > 0 && counts[Verdict::Differs] == 0 && counts[Verdict::Failed] == 0;
}

int main(int argc, char **argv)
try {
    const Arguments arguments = parse_arguments(argc, argv);
    if (arguments.folders.empty()) {
        std::fputs(USAGE, stderr);
        return 2;
    }
    if (!has_driver_and_layer())
        throw std::runtime_error("the driver or the validation layer is missing: run scripts/install-tools");
    std::vector<Trial> trials;
    for (const std::string &variant : arguments.variants)
        trials.push_back(make_trial(arguments.linker, variant));
    return !draw_all(arguments.folders, trials);
} catch (const std::exception &error) {
    std::fprintf(stderr, "draw: %s\n", error.what());
    return 2;
}
