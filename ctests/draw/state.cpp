// Linking under each kind of pipeline state keeps the picture, and linking under a false one does not.
#include "expect.h"
#include "glsl.h"

using Options = std::vector<std::string>;

static const char VERTEX[] = R"(
    #extension GL_ARB_shader_viewport_layer_array : require
    layout(location = 0) in vec4 p;
    layout(location = 1) in vec4 q;
    layout(location = 0) out vec4 a;
    layout(location = 1) out vec4 b;
    void main() {
        gl_Position = p;
        gl_PointSize = 3 + sin(q.x);
        gl_ClipDistance[0] = 1;
        gl_ViewportIndex = 0;
        a = sin(q) + q.wzyx;
        b = cos(p);
    })";

static Pipeline with_second_output(const std::string &layout)
{
    return compile({{"vert", VERTEX},
                    {"frag", R"(
        layout(location = 0) in vec4 a;
        layout(location = 1) in vec4 b;
        layout(location = 0) out vec4 first;
        layout()" + layout + R"() out vec4 second;
        void main() { first = a + gl_ViewportIndex; second = b; gl_FragDepth = abs(sin(b.z)); })"}});
}

// Draws under `setup`. The options must make a difference to the result, or the picture would prove nothing.
static Outcome link_and_draw(const Pipeline &pipeline, const Options &options, const Setup &setup)
{
    const auto link = [&](const Pipeline &given) {
        const Pipeline linked = Command{OWN_LINKER, options}(given);
        const Pipeline plain = options.empty() ? given : Command{OWN_LINKER, {}}(given);
        if (linked.modules.front().words == plain.modules.front().words &&
            linked.modules.back().words == plain.modules.back().words)
            throw std::runtime_error("the options changed nothing");
        return linked;
    };
    return compare(pipeline, {{link, setup}}, ROUNDING);
}

static void expect_under(const Pipeline &pipeline, const Options &options, const Setup &setup, Verdict verdict)
{
    std::string name = "linked with";
    for (const std::string &option : options)
        name += " " + option;
    expect(name, link_and_draw(pipeline, options, setup), verdict);
}

int main()
{
    if (!has_driver_and_layer())
        return SKIPPED;
    const Pipeline two = with_second_output("location = 1"), dual = with_second_output("location = 0, index = 1");
    for (const Options &options : std::vector<Options>{
             {},
             {"--no-fragment"},
             {"--color-mask=0=rg", "--color-mask=1=none"},
             {"--color-mask=0=gb", "--blend=0=alpha", "--no-other-attachments"},
             {"--color-mask=0=r", "--blend=0=none", "--no-alpha-to-coverage"},
             {"--topology=triangles"},
             {"--topology=lines"},
             {"--topology=triangles", "--polygon-mode=line"},
             {"--topology=triangles", "--polygon-mode=point", "--color-mask=1=none"},
             {"--topology=points", "--color-mask=1=none"},
             {"--vertex-format=1=rg"},
             {"--keep=vert"},
             {"--keep=frag", "--topology=triangles"},
             {"--portable", "--strip-unused", "--color-mask=1=b"},
         })
        expect_under(two, options, parse_setup(options), Verdict::Same);
    const Options second_source = {"--color-mask=0=rg", "--blend=0=dual_source"};
    expect_under(dual, second_source, parse_setup(second_source), Verdict::Same);
    const Options red = {"--color-mask=0=r", "--blend=0=none"};
    Setup covered = parse_setup(red);
    covered.fixed.alpha_to_coverage = true;
    expect_under(two, red, covered, Verdict::Same);

    const Options opaque_red = {"--color-mask=0=r", "--blend=0=none", "--no-alpha-to-coverage"};
    expect_under(two, opaque_red, covered, Verdict::Differs);
    expect_under(two, opaque_red, parse_setup({"--color-mask=0=r", "--blend=0=alpha"}), Verdict::Differs);
    expect_under(dual, {"--color-mask=0=rg", "--blend=0=alpha"}, parse_setup(second_source), Verdict::Differs);
    expect_under(two, {"--vertex-format=1=rg"}, {}, Verdict::Differs);
    expect_under(two, {"--topology=triangles"}, parse_setup({"--polygon-mode=point"}), Verdict::Failed);
    return failures > 0;
}
