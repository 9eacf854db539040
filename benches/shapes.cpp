#include "shapes.h"

// Each step makes `%v#` from `%v@`.
static Code steps(size_t size, const std::string &step, const std::string &first = "%x")
{
    Code code;
    code.body = "%v0 = OpCopyObject %float " + first + "\n" + repeat(size, step) +
                numbered(size, "%result = OpCopyObject %float %v#");
    return code;
}

static Code affine_chain(size_t size)
{
    return steps(size, "%t# = OpFMul %float %v@ %uniform %v# = OpFAdd %float %t# %x");
}

static Code nonlinear_chain(size_t size)
{
    return steps(size, "%t# = OpFMul %float %v@ %v@ %v# = OpFSub %float %t# %v@");
}

static Code uniform_chain(size_t size)
{
    return steps(size, "%t# = OpFMul %float %v@ %v@ %v# = OpFAdd %float %t# %v@", "%uniform");
}

static Code constants(size_t size)
{
    Code code = steps(size, "%v# = OpFAdd %float %v@ %k#", "%half");
    code.globals = repeat(size, "%k# = OpConstant %float #");
    return code;
}

static Code variables(size_t size)
{
    Code code = steps(size, "OpStore %a# %v@ %t# = OpLoad %float %a# %v# = OpFMul %float %t# %x");
    code.locals = repeat(size, "%a# = OpVariable %local Function");
    return code;
}

static std::string branch(const std::string &then)
{
    return "%c# = OpFOrdLessThan %bool %v@ %half OpSelectionMerge %merge# None OpBranchConditional %c# %then# %merge# "
           "%then# = OpLabel " +
           then + " OpBranch %merge# %merge# = OpLabel ";
}

static Code branches(size_t size)
{
    Code code = steps(size, branch("%t# = OpFMul %float %v@ %x OpStore %a %t#") + "%v# = OpLoad %float %a");
    code.locals = "%a = OpVariable %local Function %half\n";
    return code;
}

// Every variable is live across every branch.
static Code branches_and_variables(size_t size)
{
    Code code;
    code.locals = repeat(size, "%a# = OpVariable %local Function %half");
    code.body = "%v0 = OpCopyObject %float %x\n" +
                repeat(size, branch("OpStore %a# %v@") + "%v# = OpFMul %float %v@ %x") +
                "%s0 = OpCopyObject %float %x\n" + repeat(size, "%t# = OpLoad %float %a# %s# = OpFAdd %float %s@ %t#") +
                numbered(size, "%result = OpCopyObject %float %s#");
    return code;
}

static Code loads_and_stores(size_t size)
{
    return steps(size, branch("%t# = OpLoad %float %in OpStore %out %t# OpStore %copy %v@") +
                           "%u# = OpLoad %float %in %v# = OpFAdd %float %v@ %u#");
}

static Code early_returns(size_t size)
{
    return steps(size, "OpStore %out %v@ %c# = OpFOrdLessThan %bool %v@ %half OpSelectionMerge %merge# None "
                       "OpBranchConditional %c# %then# %merge# %then# = OpLabel OpReturn %merge# = OpLabel %v# = "
                       "OpFMul %float %v@ %x");
}

static Code emitted_vertices(size_t size)
{
    Code code = steps(1, "%v# = OpFMul %float %v@ %x");
    code.geometry =
        steps(size, branch("OpStore %out %v@ OpStore %copy %half OpEmitVertex") + "%v# = OpFAdd %float %v@ %x").body;
    return code;
}

static Code switch_cases(size_t size)
{
    Code code;
    code.locals = "%a = OpVariable %local Function %half\n";
    code.body = "%i = OpConvertFToS %int %x OpSelectionMerge %merge None OpSwitch %i %merge\n" +
                repeat(size, "# %case#") +
                repeat(size, "%case# = OpLabel %t# = OpFMul %float %x %uniform OpStore %a %t# OpBranch %merge") +
                "%merge = OpLabel %result = OpLoad %float %a\n";
    return code;
}

static Code uniform_buffers(size_t size)
{
    Code code =
        steps(size, "%e# = OpAccessChain %buffer_float %b# %zero %t# = OpLoad %float %e# %v# = OpFAdd %float %v@ %t#");
    code.decorations = repeat(size, "OpDecorate %b# DescriptorSet 0 OpDecorate %b# Binding #");
    code.globals = "%buffer = OpTypePointer Uniform %block %buffer_float = OpTypePointer Uniform %float\n" +
                   repeat(size, "%b# = OpVariable %buffer Uniform");
    return code;
}

static Code loops(size_t size)
{
    Code code =
        steps(size, "OpBranch %head# %head# = OpLabel %v# = OpLoad %float %a %c# = OpFOrdLessThan %bool %v# %uniform "
                    "OpLoopMerge %merge# %body# None OpBranchConditional %c# %body# %merge# "
                    "%body# = OpLabel %t# = OpFAdd %float %v# %x OpStore %a %t# OpBranch %head# %merge# = OpLabel");
    code.locals = "%a = OpVariable %local Function %half\n";
    return code;
}

static Code nest(size_t size, const std::string &open, const std::string &close)
{
    Code code;
    code.locals = "%a = OpVariable %local Function %half\n";
    code.body = repeat(size, open);
    for (size_t level = size; level > 0; level--)
        code.body += numbered(level, close);
    code.body += "%result = OpLoad %float %a\n";
    return code;
}

static const std::string UPDATE =
    "%v# = OpLoad %float %a %t# = OpFMul %float %v# %x OpStore %a %t# %c# = OpFOrdLessThan %bool %t# %half ";

static Code nested_branches(size_t size)
{
    return nest(size, UPDATE + "OpSelectionMerge %merge# None OpBranchConditional %c# %then# %merge# %then# = OpLabel",
                "OpBranch %merge# %merge# = OpLabel");
}

static Code nested_loops(size_t size)
{
    return nest(size,
                "OpBranch %head# %head# = OpLabel " + UPDATE +
                    "OpLoopMerge %merge# %next# None OpBranchConditional %c# %body# %merge# %body# = OpLabel",
                "OpBranch %next# %next# = OpLabel OpBranch %head# %merge# = OpLabel");
}

static const std::string FUNCTION =
    "%f# = OpFunction %float None %unary %p# = OpFunctionParameter %float %start# = OpLabel ";

static Code functions(size_t size)
{
    Code code = steps(size, "%v# = OpFunctionCall %float %f# %v@");
    code.functions = repeat(size, FUNCTION + "%r# = OpFMul %float %p# %p# OpReturnValue %r# OpFunctionEnd");
    return code;
}

// Towers of functions that each call the one below twice. Inlined, a tower would be a million calls.
static Code call_trees(size_t size)
{
    const size_t height = 20;
    Code code;
    for (size_t number = 1; number <= size * height; number++)
        code.functions +=
            numbered(number, FUNCTION +
                                 (number % height == 1
                                      ? "%r# = OpFMul %float %p# %p#"
                                      : "%t# = OpFunctionCall %float %f@ %p# %r# = OpFunctionCall %float %f@ %t#") +
                                 " OpReturnValue %r# OpFunctionEnd");
    code.body = "%v0 = OpCopyObject %float %x\n";
    for (size_t tower = 1; tower <= size; tower++)
        code.body += numbered(tower, "%v# = OpFunctionCall %float %f" + std::to_string(tower * height) + " %v@");
    code.body += numbered(size, "%result = OpCopyObject %float %v#");
    return code;
}

static Code with_array(Code code, size_t length)
{
    code.globals += numbered(
        length,
        "%length = OpConstant %int # %array = OpTypeArray %float %length %local_array = OpTypePointer Function %array");
    code.locals += "%a = OpVariable %local_array Function %b = OpVariable %local_array Function\n";
    return code;
}

// Every element is written, then the whole is copied and read at a computed index.
static Code filled_array(size_t size)
{
    Code code;
    code.globals = repeat(size, "%k# = OpConstant %int @");
    code.body = "%v0 = OpCopyObject %float %x\n" +
                repeat(size, "%v# = OpFMul %float %v@ %x %e# = OpAccessChain %local %a %k# OpStore %e# %v#") +
                "%all = OpLoad %array %a OpStore %b %all %i = OpConvertFToS %int %x %e = OpAccessChain %local %b %i "
                "%result = OpLoad %float %e\n";
    return with_array(code, size);
}

static Code indexed_array(size_t size)
{
    return with_array(
        steps(size,
              "%i# = OpConvertFToS %int %v@ %e# = OpAccessChain %local %a %i# OpStore %e# %x "
              "%all# = OpLoad %array %a OpStore %b %all# %f# = OpAccessChain %local %b %zero %v# = OpLoad %float %f#"),
        size);
}

// The code stays the same, and only the type grows.
static Code huge_array(size_t size)
{
    Code code;
    code.body = "%i = OpConvertFToS %int %x %e = OpAccessChain %local %a %i OpStore %e %x %all = OpLoad %array %a "
                "OpStore %b %all "
                "%f = OpAccessChain %local %b %zero %result = OpLoad %float %f\n";
    return with_array(code, size);
}

// SPIR-V lets control flow nest 1023 deep.
const std::vector<Shape> SHAPES = {
    {"affine chain", 200, affine_chain},
    {"nonlinear chain", 200, nonlinear_chain},
    {"uniform chain", 200, uniform_chain},
    {"constants", 200, constants},
    {"variables", 200, variables},
    {"branches", 100, branches},
    {"branches and variables", 100, branches_and_variables},
    {"loads and stores", 100, loads_and_stores},
    {"early returns", 100, early_returns},
    {"emitted vertices", 100, emitted_vertices},
    {"switch cases", 100, switch_cases},
    {"uniform buffers", 100, uniform_buffers},
    {"loops", 100, loops},
    {"nested branches", 10, nested_branches},
    {"nested loops", 10, nested_loops},
    {"functions", 100, functions},
    {"call trees", 5, call_trees},
    {"filled array", 200, filled_array},
    {"indexed array", 100, indexed_array},
    {"huge array", 1000000, huge_array},
};
