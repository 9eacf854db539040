// Gives the linker a pipeline past each limit, in 256 MiB of address space, and times the refusal.
#include "../ctests/pipelines/link.h"
#include "measure.h"
#include "synthetic.h"

#include <cstdio>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const rlim_t MEMORY_CAP = 256 << 20;

static Code with_body(const std::string &body = "")
{
    Code code;
    code.body = body + "%result = OpCopyObject %float %x\n";
    return code;
}

static Pipeline module_size()
{
    Pipeline pipeline = assemble(with_body());
    const uint32_t no_op = 1 << 16;
    pipeline.modules[0].words.resize((16 << 20) / sizeof(uint32_t) + 1, no_op);
    return pipeline;
}

static Pipeline id_bound()
{
    Pipeline pipeline = assemble(with_body());
    pipeline.modules[0].words[3] = UINT32_MAX;
    return pipeline;
}

static Pipeline instructions()
{
    return assemble(with_body(repeat(1 << 20, "OpStore %out %x")));
}

static Pipeline blocks()
{
    return assemble(with_body(repeat(1 << 17, "OpBranch %b# %b# = OpLabel")));
}

static Pipeline variables()
{
    Code code = with_body();
    code.locals = repeat((1 << 18) + 1, "%a# = OpVariable %local Function");
    return assemble(code);
}

static Pipeline types()
{
    Code code = with_body(repeat(1 << 18, "%u# = OpUndef %t#"));
    code.globals = repeat(1 << 18, "%k# = OpConstant %int # %t# = OpTypeArray %float %k#");
    return assemble(code);
}

static Pipeline with_private(const std::string &types)
{
    Code code = with_body("%value = OpLoad %type %variable\n");
    code.globals = types + "%pointer = OpTypePointer Private %type %variable = OpVariable %pointer Private";
    return assemble(code);
}

static Pipeline type_depth()
{
    const size_t depth = 100000;
    return with_private("%t0 = OpTypeStruct %float\n" + repeat(depth, "%t# = OpTypeStruct %t@") +
                        numbered(depth, "%type = OpTypeStruct %t#"));
}

static Pipeline array_length()
{
    return with_private(numbered(INT32_MAX, "%length = OpConstant %int # %type = OpTypeArray %float %length"));
}

static Pipeline call_depth()
{
    const size_t depth = 100000;
    Code code = with_body(numbered(depth, "%called = OpFunctionCall %void %f#"));
    code.functions = "%f0 = OpFunction %void None %procedure %start0 = OpLabel OpReturn OpFunctionEnd\n" +
                     repeat(depth, "%f# = OpFunction %void None %procedure %start# = OpLabel %r# = OpFunctionCall "
                                   "%void %f@ OpReturn OpFunctionEnd");
    return assemble(code);
}

static Pipeline locations()
{
    Code code = with_body("%none = OpUndef %array OpStore %wide %none\n");
    code.listed = "%wide";
    code.decorations = "OpDecorate %wide Location 2";
    code.globals = "%length = OpConstant %int 100000000 %array = OpTypeArray %float %length "
                   "%pointer = OpTypePointer Output %array %wide = OpVariable %pointer Output";
    return assemble(code);
}

// Whether the pipeline is refused in time, with a message about a limit.
static bool is_refused(const char *name, const Pipeline &pipeline)
{
    malloc_trim(0);
    const rlimit cap = {MEMORY_CAP, MEMORY_CAP};
    if (setrlimit(RLIMIT_AS, &cap) != 0)
        return false;
    std::string message = "accepted";
    const Work link = [&] {
        try {
            link_modules(pipeline, ALL_OPTIMIZATIONS);
        } catch (const std::runtime_error &error) {
            message = error.what();
        }
    };
    const double milliseconds = cpu_microseconds(link) / 1000, mebibytes = peak_heap(link) / 1048576.0;
    std::printf("%-14s %8.1f %8.1f  %s\n", name, milliseconds, mebibytes, message.c_str());
    return milliseconds < 1000 && message.find("limit") != std::string::npos;
}

int main()
{
    const std::pair<const char *, Pipeline (*)()> cases[] = {
        {"module size", module_size}, {"id bound", id_bound},         {"instructions", instructions},
        {"blocks", blocks},           {"variables", variables},       {"types", types},
        {"type depth", type_depth},   {"array length", array_length}, {"call depth", call_depth},
        {"locations", locations},
    };
    std::printf("%-14s %8s %8s  %s\n", "past", "ms", "MiB", "message");
    int failures = 0;
    for (const auto &[name, make] : cases) {
        std::fflush(stdout);
        // A process each, since running out of memory ends it.
        const pid_t child = fork();
        if (child == 0)
            return !is_refused(name, make());
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
            std::printf("%-14s FAILED\n", name);
            failures++;
        }
    }
    return failures > 0;
}
