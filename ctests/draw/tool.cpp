// Draws every pipeline in some folders before and after linking, and compares the pictures.
#include "../pipelines/link.h"
#include "compare.h"

#include <algorithm>
#include <cstdio>
#include <map>

static const std::map<std::string, uint32_t> FLAGS = {
    {"--no-pack", SLK_LINK_NO_PACK},
    {"--no-propagate", SLK_LINK_NO_PROPAGATE},
    {"--move-code", SLK_LINK_MOVE_CODE},
    {"--shared-resources", SLK_LINK_SHARED_RESOURCES},
    {"--freeze-spec", SLK_LINK_FREEZE_SPECIALIZATIONS},
};

static int usage()
{
    std::fputs("usage: draw", stderr);
    for (const auto &flag : FLAGS)
        std::fprintf(stderr, " [%s]", flag.first.c_str());
    std::fputs(" FOLDER...\n", stderr);
    return 2;
}

static bool draw_all(const std::vector<std::string> &folders, uint32_t flags)
{
    const auto link = [&](const Pipeline &pipeline) { return link_pipeline(pipeline, flags); };
    std::map<Verdict, size_t> counts;
    size_t exact = 0, outliers = 0;
    double largest_error = 0;
    for (const std::string &folder : folders)
        for (const Pipeline &pipeline : load_pipelines(folder)) {
            const Outcome outcome = compare(pipeline, link, flags & SLK_LINK_SHARED_RESOURCES, ROUNDING);
            counts[outcome.verdict]++;
            if (outcome.verdict != Verdict::Same || outcome.outliers > 0)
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
    std::vector<std::string> folders;
    uint32_t flags = 0;
    for (const std::string &argument : std::vector<std::string>(argv + 1, argv + argc)) {
        if (FLAGS.count(argument))
            flags |= FLAGS.at(argument);
        else if (argument[0] == '-')
            return usage();
        else
            folders.push_back(argument);
    }
    return folders.empty() ? usage() : !draw_all(folders, flags);
} catch (const std::exception &error) {
    std::fprintf(stderr, "draw: %s\n", error.what());
    return 2;
}
