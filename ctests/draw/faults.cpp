// The comparison tells right rewrites from wrong ones. Each is written out in GLSL, so no linker takes part.
#include "expect.h"
#include "glsl.h"

static Outcome rewrite(const Pipeline &before, const Pipeline &after, const std::vector<std::string> &options = {})
{
    return compare(before, {{[&](const Pipeline &) { return after; }, parse_setup(options)}}, ROUNDING);
}

// The vertex shader gives `v` a value, and the fragment shader makes a colour of it.
static Pipeline pair(const std::string &value, const std::string &color, const std::string &qualifier = "")
{
    const std::string resources = R"(
        #extension GL_EXT_nonuniform_qualifier : require
        layout(constant_id = 3) const float SCALE = 1;
        layout(constant_id = 4) const bool DIM = false;
        layout(push_constant) uniform Push { int n; };
        layout(binding = 0) uniform Tint { vec4 tint; } tints[];
        layout(binding = 1) uniform Light { vec4 light; };
        layout(binding = 2) uniform sampler2D textures[];
    )";
    return compile({
        {"vert", resources + "layout(location = 0) in vec4 p; layout(location = 0) out vec4 v;" +
                     "void main() { gl_Position = p; v = " + value + "; }"},
        {"frag", resources + "layout(location = 0) " + qualifier + " in vec4 v; layout(location = 0) out vec4 color;" +
                     "void main() { color = " + color + "; }"},
    });
}

static void test_undefined_behaviour()
{
    const std::vector<std::string> shared = {"--shared-resources"};
    const Pipeline divides = pair("p", "n != 0 ? v * float(6 / n) : vec4(0)");
    expect("a division that stays guarded",
           rewrite(divides, pair("n != 0 ? p * float(6 / n) : p", "n != 0 ? v : vec4(0)"), shared), Verdict::Same);
    expect("a division that leaves its guard",
           rewrite(divides, pair("p * float(6 / n)", "n != 0 ? v : vec4(0)"), shared), Verdict::Failed, "by zero");
    const Pipeline careless = pair("p", "v + float(6 / n)");
    expect("an original that divides by zero", rewrite(careless, careless), Verdict::Same, "the original");

    const Pipeline tinted = pair("p", "n != 0 ? v * tints[n].tint : vec4(0)");
    expect("a descriptor that stays guarded",
           rewrite(tinted, pair("n != 0 ? p * tints[n].tint : p", "n != 0 ? v : vec4(0)"), shared), Verdict::Same);
    expect("a descriptor that leaves its guard",
           rewrite(tinted, pair("p * tints[n].tint", "n != 0 ? v : vec4(0)"), shared), Verdict::Failed, "index 0");
}

static void test_pictures()
{
    const Pipeline textured = pair("p", "texture(textures[nonuniformEXT(int(gl_FragCoord.x) & 3)], v.xy)");
    expect("indexed textures", rewrite(textured, textured), Verdict::Same);
    expect("the wrong texture", rewrite(textured, pair("p", "texture(textures[1], v.xy)")), Verdict::Differs);
    expect("a lost centroid", rewrite(pair("p", "v", "centroid"), pair("p", "v")), Verdict::Differs);

    const auto meshes = [](const std::string &shade) {
        const std::string payload = "#extension GL_EXT_mesh_shader : require\n taskPayloadSharedEXT float shade;";
        return compile({
            {"task", payload + "void main() { shade = " + shade + "; EmitMeshTasksEXT(1, 1, 1); }"},
            {"mesh", payload + R"(
                layout(triangles, max_vertices = 3, max_primitives = 1) out;
                layout(location = 0) out vec2 v[];
                void main() {
                    SetMeshOutputsEXT(3, 1);
                    for (int i = 0; i < 3; i++) {
                        gl_MeshVerticesEXT[i].gl_Position = vec4(i & 1, i >> 1, 0, 1);
                        v[i] = vec2(i, shade);
                    }
                    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
                })"},
            {"frag", "layout(location = 0) in vec2 v; layout(location = 0) out vec2 c; void main() { c = v; }"},
        });
    };
    expect("a task shader", rewrite(meshes("0.5"), meshes("0.5")), Verdict::Same);
    expect("the wrong payload", rewrite(meshes("0.5"), meshes("0.6")), Verdict::Differs);
}

// Each rewrite is right with its options, and wrong without.
static void test_options()
{
    const auto expect_needed = [](const Pipeline &before, const Pipeline &after,
                                  const std::vector<std::string> &options, Verdict without) {
        expect("with " + options.front(), rewrite(before, after, options), Verdict::Same);
        expect("without " + options.front(), rewrite(before, after), without);
    };
    expect_needed(pair("p * light", "v"), pair("p", "v * light"), {"--visible", "frag:0:1"}, Verdict::Failed);
    expect_needed(pair("p * n", "v"), pair("p", "v * n"), {"--visible=fragment:push:0:4"}, Verdict::Failed);
    expect_needed(pair("p * SCALE", "DIM ? v / 4 : v"), pair("p * 2", "v / 4"),
                  {"--spec", "vert:3=2", "--spec", "frag:4=true"}, Verdict::Differs);
    expect_needed(pair("p * SCALE", "DIM ? v / 4 : v"), pair("p * 2", "v"),
                  {"--spec", "vert:3=bits:0x40000000", "--spec", "frag:4=bits:0x0"}, Verdict::Differs);
    expect_needed(pair("p", "v"), pair("p", "v.xyxy"), {"--color-mask", "0=rg"}, Verdict::Differs);
    expect_needed(pair("p", "v"), pair("-p", "v"), {"--no-fragment"}, Verdict::Differs);
}

static void test_command()
{
    const Pipeline pipeline = pair("p", "v");
    const auto run = [&](const std::string &script) {
        return compare(pipeline, {{Command{"sh -c '" + script + "' linker", {"an option"}}}}, EXACT);
    };
    expect("a command that copies", run(R"(mkdir "$3" && cp "$4" "$5" "$3")"), Verdict::Same);
    expect("a command that refuses", run(R"(echo "no $1" >&2; exit 1)"), Verdict::Failed, "no an option");
}

int main()
{
    if (!has_driver_and_layer())
        return SKIPPED;
    test_undefined_behaviour();
    test_pictures();
    test_options();
    test_command();
    return failures > 0;
}
