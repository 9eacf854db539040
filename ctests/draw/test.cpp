// Linking leaves the examples' pictures as they are, and the comparison notices when it doesn't.
#include "../pipelines/link.h"
#include "expect.h"

#include <set>
#include <spirv/unified1/spirv.h>

static std::filesystem::path examples;

static Pipeline example(const char *name)
{
    return load_pipelines(examples / name).at(0);
}

static Outcome compare(const Pipeline &pipeline, const Linker &link, bool shared_resources, Tolerance tolerance)
{
    return compare(pipeline, {{link, shared_resources ? parse_setup({"--shared-resources"}) : Setup{}}}, tolerance);
}

static Pipeline with_flat_inputs(Pipeline pipeline, const std::set<uint32_t> &locations)
{
    std::vector<uint32_t> &words = pipeline.modules.back().words, added;
    ptrdiff_t end = 0;
    for_each_instruction(words, [&](uint32_t opcode, const uint32_t *operands, size_t count) {
        if (opcode == SpvOpDecorate && operands[1] == SpvDecorationLocation && locations.count(operands[2])) {
            added.insert(added.end(), {3 << 16 | SpvOpDecorate, operands[0], SpvDecorationFlat});
            end = operands + count - words.data();
        }
    });
    words.insert(words.begin() + end, added.begin(), added.end());
    return pipeline;
}

// The driver rounds when it interpolates even a constant: 0.75 arrives as 0.7500002, which a propagated
// value never does. So the reference picture takes the inputs at `constant_locations` flat.
static void expect_same(const char *name, uint32_t flags, Tolerance tolerance,
                        const std::set<uint32_t> &constant_locations = {})
{
    const Pipeline original = example(name);
    const auto link = [&](const Pipeline &) {
        Pipeline linked = link_pipeline(original, flags);
        if (linked.modules.front().words == original.modules.front().words &&
            linked.modules.back().words == original.modules.back().words)
            throw std::runtime_error("linking changed nothing, so the pictures prove nothing");
        return linked;
    };
    const Outcome outcome =
        compare(with_flat_inputs(original, constant_locations), link, flags & SLK_LINK_SHARED_RESOURCES, tolerance);
    expect(name + std::string(" with flags ") + std::to_string(flags), outcome, Verdict::Same);
}

template <class Visit> static void for_each_float_constant(Module &module, Visit visit)
{
    uint32_t float_type = 0;
    for_each_instruction(module.words, [&](uint32_t opcode, uint32_t *operands, size_t) {
        if (opcode == SpvOpTypeFloat && operands[1] == 32)
            float_type = operands[0];
        if (opcode == SpvOpConstant && operands[0] == float_type)
            visit(operands[2]);
    });
}

// Links, then puts an error of 1% into the coefficients that came into the fragment shader.
static Pipeline link_with_wrong_coefficients(Pipeline pipeline)
{
    std::set<uint32_t> own;
    for_each_float_constant(pipeline.modules.back(), [&](uint32_t bits) { own.insert(bits); });
    Pipeline linked = link_pipeline(pipeline, ALL_OPTIMIZATIONS);
    for_each_float_constant(linked.modules.back(), [&](uint32_t &bits) {
        float value;
        std::memcpy(&value, &bits, sizeof value);
        value *= own.count(bits) ? 1 : 1.01f;
        std::memcpy(&bits, &value, sizeof value);
    });
    return linked;
}

static void expect_faults_to_be_caught()
{
    expect("a wrong coefficient", compare(example("dependent"), link_with_wrong_coefficients, true, ROUNDING),
           Verdict::Differs);

    const auto assume_shared = [](const Pipeline &pipeline) {
        return link_pipeline(pipeline, SLK_LINK_SHARED_RESOURCES);
    };
    expect("a resource that the layout hides", compare(example("uniforms"), assume_shared, false, ROUNDING),
           Verdict::Failed, "VUID");

    const auto crash = [](const Pipeline &) -> Pipeline { std::abort(); };
    expect("a crash", compare(example("basic"), crash, false, ROUNDING), Verdict::Failed, "Abort");
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        std::fputs("usage: draw_test EXAMPLES\n", stderr);
        return 2;
    }
    examples = argv[1];
    if (!has_driver_and_layer())
        return SKIPPED;

    // Lavapipe has no 16-bit varyings.
    for (const char *name : {"basic", "interpolation", "aggregates", "64bit", "tessellation", "geometry", "mesh",
                             "feedback", "uniforms"}) {
        expect_same(name, SLK_LINK_NO_PROPAGATE, EXACT);
        expect_same(name, ALL_OPTIMIZATIONS, ROUNDING);
    }
    for (const char *name : {"interpolation", "aggregates", "64bit", "tessellation", "mesh", "feedback"})
        expect_same(name, 0, EXACT);
    expect_same("basic", 0, EXACT, {4});
    expect_same("geometry", 0, EXACT, {3});
    expect_same("specialization", SLK_LINK_FREEZE_SPECIALIZATIONS, EXACT);
    // The driver regroups arithmetic that arrives in a stage with the arithmetic already there.
    expect_same("uniforms", 0, ROUNDING);
    expect_same("dependent", SLK_LINK_MOVE_CODE, ROUNDING);
    expect_same("hoisting", SLK_LINK_MOVE_CODE, ROUNDING);
    expect_faults_to_be_caught();
    return failures > 0;
}
