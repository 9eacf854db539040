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
    %in = OpVariable %input Input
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

static Module assemble_stage(const Code &code, bool fragment)
{
    std::string text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint ";
    text += std::string(fragment ? "Fragment" : "Vertex") + " %main \"main\" %in %out %copy " + code.interface + "\n";
    text += fragment ? "OpExecutionMode %main OriginUpperLeft\n" : "";
    text += code.decorations + DECORATIONS + GLOBALS + code.globals + "\n" + code.functions;
    text += "\n%main = OpFunction %void None %procedure\n%entry = OpLabel\n" + code.locals + PROLOGUE + code.body +
            EPILOGUE;

    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
    std::string complaint;
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char *, const spv_position_t &, const char *message) { complaint = message; });
    Module module = {fragment ? "frag" : "vert", {}};
    if (!tools.Assemble(text, &module.words))
        throw std::runtime_error("cannot assemble: " + complaint);
    return module;
}

Pipeline assemble(const Code &code)
{
    return {"synthetic", {assemble_stage(code, false), assemble_stage(code, true)}};
}
