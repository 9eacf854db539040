/* Each lowering pass through the header. What it makes goes out in the C structs and comes back in. */

#include "fixtures.h"

static const char vertex_text[] = "stagelink 1\n"
                                  "shader vertex\n"
                                  "in @index: i32 location=2\n"
                                  "uniform @offsets: [f32x3; 4]\n"
                                  "out @position: f32x4 location=position\n"
                                  "out @uv: f32x2 location=5 component=2 mediump\n"
                                  "out @exact: f32 location=7 mediump\n"
                                  "function @main {\n"
                                  "  local @last: f32x3\n"
                                  "  %i = load @index\n"
                                  "  %element = access @offsets, %i\n"
                                  "  copy_memory @last, %element\n"
                                  "  %offset = load @last\n"
                                  "  %position: f32x4 = construct %offset, 1.0\n"
                                  "  store @position, %position\n"
                                  "  store @uv, f32x2(0.0, 1.0)\n"
                                  "  store @exact, 0.5\n"
                                  "  return\n"
                                  "}\n";

static const char fragment_text[] = "stagelink 1\n"
                                    "shader fragment\n"
                                    "in @unwritten: f32 location=1\n"
                                    "in @uv: f32x2 location=5 component=2 mediump\n"
                                    "in @exact: f32 location=7 highp\n"
                                    "out @color: f32x3 location=0\n"
                                    "function @main {\n"
                                    "  %uv = load @uv\n"
                                    "  %exact = load @exact\n"
                                    "  %color: f32x3 = construct %uv, %exact\n"
                                    "  store @color, %color\n"
                                    "  return\n"
                                    "}\n";

#define GENERIC(slot) (UINT64_C(1) << (32 + (slot)))
#define MODES_IO (SLK_MODES_IN | SLK_MODES_OUT)

/* Describes a shader, and checks that the description gives the same shader and masks again. */
static slk_shader_desc *round_trip(const slk_shader *shader)
{
    slk_shader_desc *desc = export_shader(shader);
    slk_shader *again;
    CHECK_OK(slk_shader_import(desc, &again, &error));
    CHECK(same_shader(shader, again));
    slk_shader_desc *second = export_shader(again);
    CHECK(memcmp(&desc->info, &second->info, sizeof desc->info) == 0);
    slk_shader_desc_destroy(second);
    slk_shader_destroy(again);
    return desc;
}

static uint32_t count_ops(const slk_shader_desc *desc, uint32_t op)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < desc->inst_count; i++)
        count += desc->insts[i].op == op;
    return count;
}

static const slk_inst *nth_op(const slk_shader_desc *desc, uint32_t op, uint32_t n)
{
    for (uint32_t i = 0; i < desc->inst_count; i++) {
        if (desc->insts[i].op == op && n-- == 0)
            return &desc->insts[i];
    }
    FAIL("too few instructions of operation %u", op);
}

static uint64_t literal(const slk_shader_desc *desc, const slk_inst *inst, uint32_t n)
{
    return desc->literals[inst->first_literal + n];
}

static const slk_io *nth_io(const slk_shader_desc *desc, uint32_t op, uint32_t n)
{
    return &desc->ios[literal(desc, nth_op(desc, op, n), 0)];
}

static void driver_locations(slk_shader *vs, slk_shader *fs)
{
    uint32_t slots = 0;
    bool changed = false;
    CHECK_OK(slk_assign_io_var_locations(vs, SLK_MODE_OUT, 0, &slots, &changed, &error));
    CHECK(slots == 3 && changed);
    CHECK_OK(slk_assign_io_var_locations(vs, SLK_MODE_OUT, 0, &slots, &changed, &error));
    CHECK(slots == 3 && !changed);
    slk_shader_desc *desc = round_trip(vs);
    CHECK_EQ(desc->info.output_count, 3);
    CHECK_EQ(find_variable(desc, "uv")->driver_location, 1);
    CHECK(!(find_variable(desc, "index")->has & SLK_HAS_DRIVER_LOCATION));
    slk_shader_desc_destroy(desc);

    slk_linked_slots counts;
    CHECK_OK(slk_assign_linked_io_var_locations(vs, fs, &counts, &changed, &error));
    CHECK(counts.slots == 4 && counts.patch_slots == 0 && changed);
    for (uint32_t side = 0; side < 2; side++) {
        desc = round_trip(side ? fs : vs);
        CHECK_EQ(find_variable(desc, "uv")->driver_location, 2);
        slk_shader_desc_destroy(desc);
    }
}

static void registers(slk_shader *vs, slk_shader *fs)
{
    uint32_t flags = SLK_REGISTERS_LOWER_GLOBALS | SLK_REGISTERS_LOWER_IO | SLK_REGISTERS_ADD_NAMES;
    bool changed = true;
    CHECK_OK(slk_lower_variables_scalar(fs, 0, &changed, &error));
    CHECK(!changed);
    CHECK_OK(slk_lower_variables_scalar(vs, flags | SLK_REGISTERS_NATIVE_INTEGERS, &changed, &error));
    slk_shader_desc *desc = round_trip(vs);
    CHECK(changed && count_ops(desc, SLK_OP_LOAD) + count_ops(desc, SLK_OP_STORE) == 0);
    CHECK(desc->info.input_count == 1 && desc->info.output_count == 7 && desc->info.uniform_count == 12);
    CHECK_EQ(desc->register_count, 4);
    CHECK(strcmp(desc->registers[0].name, "last") == 0 && desc->registers[0].has & SLK_HAS_FUNCTION);
    CHECK_EQ(count_ops(desc, SLK_OP_IMUL), 1);
    CHECK_EQ(literal(desc, nth_op(desc, SLK_OP_STORE_SCALARS, 2), 0), 6);
    CHECK_EQ(desc->info.masks.outputs_written.slots, 1 | GENERIC(5) | GENERIC(7));
    slk_shader_desc_destroy(desc);
}

/* Uniforms count bytes, and inputs and outputs slots. */
static uint32_t type_size(const slk_size_query *query, void *calls)
{
    ++*(uint32_t *)calls;
    return query->bindless ? 1 : query->components * query->bits / 8;
}

static void lowered_io(slk_shader *vs, slk_shader *fs)
{
    uint32_t calls = 0;
    CHECK_OK(slk_lower_io(vs, MODES_IO | SLK_MODES_UNIFORM, 0, type_size, &calls, NULL, &error));
    slk_shader_desc *desc = round_trip(vs);
    CHECK(calls > 0);
    CHECK_EQ(literal(desc, nth_op(desc, SLK_OP_LOAD_UNIFORM, 0), 1), 48);
    const slk_io *uv = nth_io(desc, SLK_OP_STORE_OUTPUT, 1);
    CHECK(uv->base == 1 && uv->slots == 1 && uv->io.location == 5 && uv->io.component == 2);
    slk_shader_desc_destroy(desc);

    CHECK_OK(slk_lower_io(fs, SLK_MODES_IN, SLK_LOWER_IO_NO_BARYCENTRICS, NULL, NULL, NULL, &error));
    desc = round_trip(fs);
    CHECK(count_ops(desc, SLK_OP_LOAD_INPUT) == 2 && count_ops(desc, SLK_OP_STORE) == 1);
    CHECK_EQ(desc->info.masks.inputs_read.slots, GENERIC(5) | GENERIC(7));
    slk_shader_desc_destroy(desc);
}

static bool has_origin(uint64_t origin, void *wanted)
{
    return origin == *(uint64_t *)wanted;
}

static void late_scalars(slk_shader *vs, slk_shader *fs)
{
    CHECK_OK(slk_lower_io(fs, MODES_IO, 0, NULL, NULL, NULL, &error));
    CHECK_OK(slk_lower_io_to_scalar(fs, SLK_MODES_IN, NULL, NULL, NULL, &error));
    slk_shader_desc *desc = round_trip(fs);
    CHECK(count_ops(desc, SLK_OP_LOAD_INTERPOLATED) == 3 && count_ops(desc, SLK_OP_STORE_OUTPUT) == 1);
    CHECK_EQ(nth_io(desc, SLK_OP_LOAD_INTERPOLATED, 1)->io.component, 3);
    slk_shader_desc_destroy(desc);

    bool changed = true;
    CHECK_OK(slk_lower_io_to_scalar(vs, MODES_IO, NULL, NULL, &changed, &error));
    CHECK(!changed);

    slk_shader *tagged = parse_shader("stagelink 1\nshader vertex\nfunction @main {\n"
                                      "  store_output zero f32x4, 0 [location=0, xyzw] origin=1\n"
                                      "  store_output zero f32x2, 0 [base=1 location=1, xy] origin=2\n"
                                      "  return\n}\n");
    CHECK_OK(slk_lower_io_to_scalar(tagged, SLK_MODES_OUT, has_origin, &(uint64_t){2}, NULL, &error));
    desc = round_trip(tagged);
    CHECK(count_ops(desc, SLK_OP_STORE_OUTPUT) == 3 && nth_op(desc, SLK_OP_STORE_OUTPUT, 0)->origin == 1);
    slk_shader_desc_destroy(desc);
    slk_shader_destroy(tagged);
}

static void early_scalars(slk_shader *vs, slk_shader *fs)
{
    CHECK_OK(slk_lower_io_to_scalar_early(vs, SLK_MODES_OUT, 0, NULL, &error));
    CHECK_OK(slk_lower_io_to_scalar_early(fs, MODES_IO, SLK_SPLIT_SIMPLE_ONLY, NULL, &error));
    for (uint32_t side = 0; side < 2; side++) {
        slk_shader_desc *desc = round_trip(side ? fs : vs);
        const slk_variable *y = find_variable(desc, "uv.y");
        CHECK(y && y->io.location == 5 && y->io.component == 3 && !find_variable(desc, "uv"));
        CHECK(find_variable(desc, side ? "color" : "position"));
        slk_shader_desc_destroy(desc);
    }
}

static void medium_precision(slk_shader *vs, slk_shader *fs)
{
    slk_slot_mask mask;
    CHECK_OK(slk_lower_io(vs, MODES_IO, 0, NULL, NULL, NULL, &error));
    CHECK_OK(slk_lower_io(fs, MODES_IO, 0, NULL, NULL, NULL, &error));
    CHECK_OK(slk_mediump_varyings(vs, fs, SLK_MEDIUMP_PACK, &mask, &error));
    CHECK(mask.slots == GENERIC(5) && mask.patch == 0);
    CHECK_OK(slk_lower_mediump_io(vs, SLK_MODES_OUT, &mask, SLK_MEDIUMP_PACK, NULL, &error));
    CHECK_OK(slk_lower_mediump_io(fs, SLK_MODES_IN, &mask, SLK_MEDIUMP_PACK, NULL, &error));
    for (uint32_t side = 0; side < 2; side++) {
        slk_shader_desc *desc = round_trip(side ? fs : vs);
        const slk_io *uv = side ? nth_io(desc, SLK_OP_LOAD_INTERPOLATED, 0) : nth_io(desc, SLK_OP_STORE_OUTPUT, 1);
        CHECK(uv->io.location_kind == SLK_LOCATION_PACKED16 && uv->io.location == 2);
        CHECK(uv->io.flags & SLK_VAR_HIGH_HALF && count_ops(desc, SLK_OP_FTOF) == 1);
        CHECK_EQ((side ? desc->info.masks.inputs_read : desc->info.masks.outputs_written).packed16, 1 << 2);
        slk_shader_desc_destroy(desc);
    }
}

static void every_pass_takes_the_same_names_for_a_side(slk_shader *vs, slk_shader *fs)
{
    const struct {
        uint32_t name, mode, modes;
    } sides[] = {{SLK_INPUTS, SLK_MODE_IN, SLK_MODES_IN}, {SLK_OUTPUTS, SLK_MODE_OUT, SLK_MODES_OUT}};
    uint32_t slots;
    for (uint32_t i = 0; i < COUNT(sides); i++) {
        slk_shader *both[] = {parse_shader(vertex_text), parse_shader(vertex_text)};
        CHECK_OK(slk_assign_io_var_locations(both[0], sides[i].name, 0, &slots, NULL, &error));
        CHECK_OK(slk_assign_io_var_locations(both[1], sides[i].mode, 0, &slots, NULL, &error));
        CHECK(same_shader(both[0], both[1]) && !same_shader(both[0], vs));
        CHECK_OK(slk_lower_io(both[0], sides[i].name | SLK_UNIFORMS, 0, NULL, NULL, NULL, &error));
        CHECK_OK(slk_lower_io(both[1], sides[i].modes | SLK_MODES_UNIFORM, 0, NULL, NULL, NULL, &error));
        CHECK(same_shader(both[0], both[1]));
        destroy_shaders(both, 2);
    }
    CHECK_REFUSED(slk_lower_io(fs, SLK_MODE_OUT | SLK_UNIFORMS, 0, NULL, NULL, NULL, &error), "modes has");
    CHECK_REFUSED(slk_assign_io_var_locations(fs, SLK_INPUTS | SLK_OUTPUTS, 0, &slots, NULL, &error), "mode has");
    CHECK_FAILS(slk_assign_io_var_locations(fs, SLK_MODES_OUT, 0, &slots, NULL, &error), SLK_ERROR_PRECONDITION,
                "SLK_OUTPUTS");
}

static void refusals(slk_shader *vs, slk_shader *fs)
{
    const uint32_t unknown = 1u << 20;
    uint32_t slots = 99;
    slk_linked_slots counts;
    slk_slot_mask mask = {0};

    CHECK_REFUSED(slk_assign_io_var_locations(NULL, SLK_MODE_IN, 0, &slots, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_assign_io_var_locations(vs, SLK_MODE_IN, 0, NULL, NULL, &error), "slots is null");
    CHECK_REFUSED(slk_assign_io_var_locations(vs, unknown, 0, &slots, NULL, &error), "mode has");
    CHECK_REFUSED(slk_assign_io_var_locations(vs, SLK_MODE_IN, unknown, &slots, NULL, &error), "flags has");
    CHECK_REFUSED(slk_assign_linked_io_var_locations(vs, NULL, &counts, NULL, &error), "consumer is null");
    CHECK_REFUSED(slk_assign_linked_io_var_locations(vs, fs, NULL, NULL, &error), "counts is null");
    CHECK_REFUSED(slk_lower_variables_scalar(NULL, 0, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_lower_variables_scalar(vs, unknown, NULL, &error), "flags has");
    CHECK_REFUSED(slk_lower_io(NULL, MODES_IO, 0, NULL, NULL, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_lower_io(vs, unknown, 0, NULL, NULL, NULL, &error), "modes has");
    CHECK_REFUSED(slk_lower_io(vs, MODES_IO, unknown, NULL, NULL, NULL, &error), "flags has");
    CHECK_REFUSED(slk_lower_io_to_scalar(NULL, MODES_IO, NULL, NULL, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_lower_io_to_scalar(vs, unknown, NULL, NULL, NULL, &error), "modes has");
    CHECK_REFUSED(slk_lower_io_to_scalar_early(NULL, MODES_IO, 0, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_lower_io_to_scalar_early(vs, unknown, 0, NULL, &error), "modes has");
    CHECK_REFUSED(slk_lower_io_to_scalar_early(vs, MODES_IO, unknown, NULL, &error), "flags has");
    CHECK_REFUSED(slk_lower_mediump_io(NULL, MODES_IO, &mask, 0, NULL, &error), "shader is null");
    CHECK_REFUSED(slk_lower_mediump_io(vs, MODES_IO, NULL, 0, NULL, &error), "varyings is null");
    CHECK_REFUSED(slk_lower_mediump_io(vs, unknown, &mask, 0, NULL, &error), "modes has");
    CHECK_REFUSED(slk_lower_mediump_io(vs, MODES_IO, &mask, unknown, NULL, &error), "flags has");
    CHECK_REFUSED(slk_mediump_varyings(NULL, fs, 0, &mask, &error), "producer is null");
    CHECK_REFUSED(slk_mediump_varyings(vs, fs, 0, NULL, &error), "varyings is null");
    CHECK_REFUSED(slk_mediump_varyings(vs, fs, unknown, &mask, &error), "flags has");

#define CHECK_UNMET(call, part) CHECK_FAILS(call, SLK_ERROR_PRECONDITION, part)
    CHECK_UNMET(slk_assign_io_var_locations(vs, SLK_MODE_UNIFORM, 0, &slots, NULL, &error), "uniform");
    CHECK_UNMET(slk_assign_linked_io_var_locations(fs, vs, &counts, NULL, &error), "stage order");
    CHECK_UNMET(slk_lower_io_to_scalar_early(vs, SLK_MODES_UNIFORM, 0, NULL, &error), "not uniforms");
    CHECK_UNMET(slk_mediump_varyings(fs, vs, 0, &mask, &error), "stage order");

    slk_shader *fresh = parse_shader(vertex_text);
    CHECK(same_shader(vs, fresh) && slots == 99);
    slk_shader_destroy(fresh);
}

int main(void)
{
    void (*const tests[])(slk_shader *, slk_shader *) = {
        driver_locations, registers, lowered_io, late_scalars, early_scalars, medium_precision, refusals,
        every_pass_takes_the_same_names_for_a_side,
    };
    for (uint32_t i = 0; i < COUNT(tests); i++) {
        slk_shader *shaders[] = {parse_shader(vertex_text), parse_shader(fragment_text)};
        tests[i](shaders[0], shaders[1]);
        destroy_shaders(shaders, 2);
    }
    return 0;
}
