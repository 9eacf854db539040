/* SPDX-License-Identifier: MIT */

/* radv STOCK RELINKED FOLDER...
 *
 * RADV compiles each pipeline on its null device, as it was built and with stagelink standing in for its
 * linking. No call may fall back. Over enough pipelines for a total to mean something, the machine code may cost
 * at most 1% more. */

#include "vulkan.h"

#include "util/os_file.h"

#include <unistd.h>

static driver *stock, *relinked;
static const char *log_path;
static uint64_t stock_total, our_total;
static unsigned compiled, better, worse;

static void check(const pipeline *read)
{
    if (read->is_opengl || read->count < 2 || truncate(log_path, 0) != 0)
        return;
    uint64_t theirs = compiled_cost(stock, read), ours = theirs ? compiled_cost(relinked, read) : 0;
    if (!theirs) {
        printf("RADV does not compile %s\n", read->name);
        return;
    }
    char *calls = os_read_file(log_path, NULL);
    if (!ours || !calls || !strstr(calls, "done") || strstr(calls, "fallback"))
        fail(read, "stagelink did not link it");
    free(calls);

    compiled++;
    stock_total += theirs;
    our_total += ours;
    better += 100 * ours < 98 * theirs;
    if (100 * ours > 102 * theirs) {
        worse++;
        printf("%s costs %.3f of stock\n", read->name, (double)ours / theirs);
    }
}

int main(int argc, char **argv)
{
    char path[] = "calls-XXXXXX";
    if (argc < 3 || close(mkstemp(path)) != 0)
        return 1;
    setenv("SLK_CALL_LOG", log_path = path, true);
    setenv("RADV_FORCE_FAMILY", "navi21", false);
    setenv("RADV_DEBUG", "nocache", false);
    stock = open_driver(argv[1]);
    relinked = open_driver(argv[2]);
    int status = for_each_pipeline(argc - 2, argv + 2, check);
    unlink(path);
    printf("cost %.4f of stock; of %u pipelines %u are better and %u worse by over 2%%\n",
           (double)our_total / stock_total, compiled, better, worse);
    return status || !compiled || (compiled >= 100 && 100 * our_total > 101 * stock_total);
}
