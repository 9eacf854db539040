#include "synthetic.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

std::string numbered(size_t number, const std::string &pattern)
{
    std::string text;
    for (char character : pattern)
        text += character == '#'   ? std::to_string(number)
                : character == '@' ? std::to_string(number - 1)
                                   : std::string(1, character);
    return text + "\n";
}

std::string repeat(size_t count, const std::string &pattern)
{
    std::string text;
    for (size_t number = 1; number <= count; number++)
        text += numbered(number, pattern);
    return text;
}

static const char DECORATIONS[] = R"(
    OpDecorate %in Location 0
    OpDecorate %out Location 0
    OpDecorate %copy Location 1
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
)";

static const char GLOBALS[] = R"(
    %void = OpTypeVoid
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %block = OpTypeStruct %float
    %procedure = OpTypeFunction %void
    %unary = OpTypeFunction %float %float
    %local = OpTypePointer Function %float
    %input = OpTypePointer Input %float
    %output = OpTypePointer Output %float
    %pushed_block = OpTypePointer PushConstant %block
    %pushed_float = OpTypePointer PushConstant %float
    %zero = OpConstant %int 0
    %half = OpConstant %float 0.5
    %out = OpVariable %output Output
    %copy = OpVariable %output Output
    %pushed = OpVariable %pushed_block PushConstant
)";

static const char PROLOGUE[] = R"(
    %x = OpLoad %float %in
    %member = OpAccessChain %pushed_float %pushed %zero
    %uniform = OpLoad %float %member
)";

static const char EPILOGUE[] = R"(
    OpStore %out %result
    OpStore %copy %x
    OpReturn
    OpFunctionEnd
)";

static Module assemble_module(const std::string &stage, const std::string &text)
{
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
    std::string complaint;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char *, const spv_position_t &, const char *message) { complaint = message; });
    Module module = {stage, {}};
    if (!tools.Assemble(text, &module.words))
        throw std::runtime_error("cannot assemble: " + complaint);
    return module;
}

static const std::string MODEL = "OpMemoryModel Logical GLSL450 ";
static const std::string MAIN = "\n%main = OpFunction %void None %procedure %entry = OpLabel\n";

static Module assemble_stage(const Code &code, bool fragment)
{
    std::string text = "OpCapability Shader " + MODEL + "OpEntryPoint " + (fragment ? "Fragment" : "Vertex");
    text += " %main \"main\" %in %out %copy " + code.listed +
            (fragment ? " OpExecutionMode %main OriginUpperLeft\n" : "\n");
    text += code.decorations + DECORATIONS + GLOBALS + "%in = OpVariable %input Input\n" + code.globals + "\n" +
            code.functions;
    return assemble_module(fragment ? "frag" : "vert", text + MAIN + code.locals + PROLOGUE + code.body + EPILOGUE);
}

static Module assemble_geometry(const std::string &body)
{
    const std::string modes = "OpEntryPoint Geometry %main \"main\" %in %out %copy OpExecutionMode %main InputPoints "
                              "OpExecutionMode %main OutputPoints OpExecutionMode %main OutputVertices 256";
    const std::string input =
        "%one = OpConstant %int 1 %point = OpTypeArray %float %one %inputs = OpTypePointer Input %point "
        "%in = OpVariable %inputs Input";
    return assemble_module("geom", "OpCapability Geometry " + MODEL + modes + DECORATIONS + GLOBALS + input + MAIN +
                                       "%first = OpAccessChain %input %in %zero %x = OpLoad %float %first\n" + body +
                                       EPILOGUE);
}

Pipeline assemble(const Code &code)
{
    Pipeline pipeline = {"synthetic", {assemble_stage(code, false), assemble_stage(code, true)}};
    if (!code.geometry.empty())
        pipeline.modules.insert(pipeline.modules.begin() + 1, assemble_geometry(code.geometry));
    return pipeline;
}
