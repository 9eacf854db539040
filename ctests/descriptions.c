/* What goes in through the shader structs comes out again, and a bad field is named. */

#include "fixtures.h"

enum { T_INT = T_VEC4_POINTER + 1, T_MAT, T_ARRAY, T_BLOCK, T_TEXTURE, T_FOREIGN, TYPE_COUNT };

/* The sample vertex shader, with every kind of type and item and most optional fields. */
static void describe_rich(sample *s)
{
    describe_sample(s, SLK_STAGE_VERTEX);
    slk_shader_desc *desc = &s->desc;
    desc->info = (slk_info){.has = SLK_HAS_NEXT_STAGE,
                            .next_stage = SLK_STAGE_FRAGMENT,
                            .flags = SLK_SHADER_PRESERVE_INF_NAN,
                            .uniform_count = 7};
    s->types[T_INT] = (slk_type){.kind = SLK_TYPE_SCALAR, .scalar = SLK_SCALAR_INT, .bits = 32};
    s->types[T_MAT] = (slk_type){.kind = SLK_TYPE_MATRIX, .element = T_VEC4, .count = 3};
    s->types[T_ARRAY] = (slk_type){
        .kind = SLK_TYPE_ARRAY, .element = T_MAT, .count = 2, .length = SLK_LENGTH_SPECIALIZED, .stride = 64};
    s->types[T_BLOCK] = (slk_type){.kind = SLK_TYPE_BLOCK, .name = "Bl\xc3\xb6" "ck", .count = 2, .tag = 5};
    s->types[T_TEXTURE] = (slk_type){.kind = SLK_TYPE_RESOURCE, .resource = SLK_RESOURCE_TEXTURE, .tag = 6};
    s->types[T_FOREIGN] = (slk_type){.kind = SLK_TYPE_FOREIGN, .bits = 64, .tag = UINT64_MAX};
    s->members[0] = (slk_member){.type = T_FLOAT, .has = SLK_HAS_OFFSET};
    s->members[1] = (slk_member){
        .name = "bones", .type = T_ARRAY, .has = SLK_HAS_OFFSET, .offset = 16, .matrix_stride = 16, .row_major = 1};
    desc->type_count = TYPE_COUNT;
    desc->member_count = 2;

    s->variables[2].has = SLK_HAS_DRIVER_LOCATION;
    s->variables[2].driver_location = 9;
    s->variables[2].block_name = "Outputs";
    s->variables[2].io = (slk_qualifiers){.location_kind = SLK_LOCATION_GENERIC,
                                          .flags = SLK_VAR_CENTROID | SLK_VAR_EXPLICIT_XFB_OFFSET,
                                          .component = 2,
                                          .interpolation = SLK_INTERPOLATION_NOPERSPECTIVE,
                                          .precision = SLK_PRECISION_MEDIUMP,
                                          .xfb_buffer = 1,
                                          .xfb_stride = 32,
                                          .xfb_offset = 8};
    s->variables[desc->variable_count++] = (slk_variable){
        .name = "buffer", .type = T_BLOCK, .mode = SLK_MODE_UNIFORM_BUFFER,
        .has = SLK_HAS_BINDING, .set = 2, .binding = 3};
    s->variables[desc->variable_count++] = (slk_variable){
        .name = "local",
        .type = T_INT,
        .mode = SLK_MODE_LOCAL,
        .has = SLK_HAS_FUNCTION | SLK_HAS_INITIALIZER,
        .initializer = add_inst(s, SLK_OP_CONST, T_INT, SLK_FLOATING, NULL, 0, (uint64_t[]){42}, 1)};
    s->ios[desc->io_count++] = (slk_io){.base = 4, .slots = 1, .io = s->variables[2].io};
    s->registers[desc->register_count++] = (slk_register){.name = "r", .type = T_VEC4, .has = SLK_HAS_FUNCTION};
    add_inst(s, SLK_OP_UNDEF, T_FLOAT, SLK_FLOATING, NULL, 0, NULL, 0);
}

static const char *or_empty(const char *name)
{
    return name ? name : "";
}

/* Two items are equal from `field` on, which is after their pointers. */
#define CHECK_SAME_FROM(type, field, a, b)                                                                   \
    CHECK(strcmp((a).name, or_empty((b).name)) == 0 &&                                                       \
          memcmp((const char *)&(a) + offsetof(type, field), (const char *)&(b) + offsetof(type, field),     \
                 sizeof(type) - offsetof(type, field)) == 0)

static void declarations_come_back(const sample *s, const slk_shader_desc *out)
{
    CHECK_EQ(out->type_count, TYPE_COUNT);
    for (uint32_t i = 0; i < out->type_count; i++) {
        CHECK_SAME_FROM(slk_type, kind, out->types[i], s->types[i]);
        CHECK(out->types[i].tag == s->types[i].tag);
    }
    CHECK_EQ(out->member_count, 2);
    for (uint32_t i = 0; i < out->member_count; i++)
        CHECK_SAME_FROM(slk_member, type, out->members[i], s->members[i]);
    CHECK_EQ(out->variable_count, s->desc.variable_count);
    for (uint32_t i = 0; i < out->variable_count; i++) {
        slk_variable variable = out->variables[i];
        if (variable.has & SLK_HAS_INITIALIZER) {
            CHECK_EQ(out->literals[out->insts[variable.initializer].first_literal], 42);
            variable.initializer = s->variables[i].initializer;
        }
        CHECK_SAME_FROM(slk_variable, type, variable, s->variables[i]);
        CHECK(strcmp(variable.block_name, or_empty(s->variables[i].block_name)) == 0);
        CHECK_EQ(variable.origin, s->variables[i].origin);
    }
    CHECK_SAME_FROM(slk_function, result, out->functions[0], s->functions[0]);
    CHECK_SAME_FROM(slk_register, type, out->registers[0], s->registers[0]);
    CHECK(memcmp(out->ios, s->ios, sizeof(slk_io)) == 0);
    CHECK(out->functions[0].origin == 1 && out->blocks[0].origin == 2);

    slk_info info = s->desc.info;
    info.masks.inputs_read.slots = 1ull << 15;
    info.masks.outputs_written.slots = 1ull << SLK_BUILTIN_POSITION | 0x1full << 32;
    CHECK(memcmp(&out->info, &info, sizeof info) == 0);
}

static void code_comes_back(const sample *s, const slk_shader_desc *out)
{
    CHECK_EQ(out->inst_count, s->desc.inst_count - 1); /* The unused floating value is gone. */
    CHECK_EQ(out->blocks[0].first_inst + out->blocks[0].inst_count, out->inst_count);
    for (uint32_t i = 0; i < out->inst_count; i++) {
        const slk_inst *after = &out->insts[i], *before = &s->insts[after->origin - s->insts[0].origin];
        CHECK_EQ(after->block, i < out->blocks[0].first_inst ? SLK_FLOATING : 0);
        CHECK(after->op == before->op && after->type == before->type && after->block == before->block);
        CHECK(after->arg_count == before->arg_count && after->literal_count == before->literal_count);
        for (uint32_t j = 0; j < after->arg_count; j++)
            CHECK_EQ(out->insts[out->args[after->first_arg + j]].origin,
                     s->insts[s->args[before->first_arg + j]].origin);
        for (uint32_t j = 0; j < after->literal_count; j++)
            CHECK_EQ(out->literals[after->first_literal + j], s->literals[before->first_literal + j]);
    }
}

static void round_trip(void)
{
    sample s;
    describe_rich(&s);
    slk_shader *shader;
    CHECK_OK(slk_shader_import(&s.desc, &shader, &error));
    slk_shader_desc *out = export_shader(shader);
    slk_shader_destroy(shader);
    declarations_come_back(&s, out);
    code_comes_back(&s, out);
    slk_shader_desc_destroy(out);
}

static void real_shaders_survive_structs_and_text(void)
{
    const char *const examples[][2] = {{"aggregates", "vert"}, {"tessellation", "tesc"}, {"geometry", "geom"},
                                       {"mesh", "mesh"},       {"specialization", "frag"}, {"uniforms", "frag"}};
    for (uint32_t i = 0; i < COUNT(examples); i++) {
        slk_shader *forms[3] = {example_shader(examples[i][0], examples[i][1])};
        slk_shader_desc *desc = export_shader(forms[0]);
        CHECK_OK(slk_shader_import(desc, &forms[1], &error));
        char *text;
        CHECK_OK(slk_shader_print(forms[1], &text, &error));
        forms[2] = parse_shader(text);
        CHECK(same_shader(forms[0], forms[1]) && same_shader(forms[1], forms[2]));
        slk_string_destroy(text);
        slk_shader_desc_destroy(desc);
        destroy_shaders(forms, 3);
    }
}

/* Import fails after `damage` to the rich sample `s`. */
#define DAMAGE(damage, code, part)                                                                           \
    do {                                                                                                     \
        sample s;                                                                                            \
        slk_shader *shader = NULL;                                                                           \
        describe_rich(&s);                                                                                   \
        damage;                                                                                              \
        CHECK_FAILS(slk_shader_import(&s.desc, &shader, &error), SLK_ERROR_##code, part);                    \
        CHECK(!shader);                                                                                      \
    } while (0)

static void bad_descriptions(void)
{
    DAMAGE(s.desc.stage = 8, INVALID_ARGUMENT, "stage has the unknown value 8");
    DAMAGE(s.desc.reserved = 1, INVALID_ARGUMENT, "reserved");
    DAMAGE(s.desc.info.next_stage = 256, INVALID_ARGUMENT, "vertex shader: info: next_stage");
    DAMAGE(s.desc.info.flags = 1u << 31, INVALID_ARGUMENT, "info: flags");
    DAMAGE(s.desc.info.spacing = 9, INVALID_ARGUMENT, "info: spacing");
    DAMAGE(s.desc.entry = 1, INVALID_SHADER, "entry is 1");
    DAMAGE(s.desc.inst_count = UINT32_MAX, LIMIT, "inst_count");
    DAMAGE(s.desc.type_count = UINT32_MAX, LIMIT, "type_count");
    DAMAGE(s.desc.args = (const uint32_t *)((uintptr_t)s.args + 1), INVALID_ARGUMENT, "args is not aligned");
#define NULL_ARRAY(array) DAMAGE(s.desc.array = NULL, INVALID_ARGUMENT, #array " is null")
    NULL_ARRAY(types);
    NULL_ARRAY(members);
    NULL_ARRAY(variables);
    NULL_ARRAY(functions);
    NULL_ARRAY(blocks);
    NULL_ARRAY(insts);
    NULL_ARRAY(args);
    NULL_ARRAY(literals);
    NULL_ARRAY(ios);
    NULL_ARRAY(registers);
}

static void bad_declarations(void)
{
    DAMAGE(s.types[1].kind = 10, INVALID_SHADER, "types[1]: kind");
    DAMAGE(s.types[1].scalar = 4, INVALID_SHADER, "types[1]: scalar");
    DAMAGE(s.types[1].bits = 256 + 32, INVALID_SHADER, "types[1]: bits");
    DAMAGE(s.types[T_VEC4].count = 256 + 4, INVALID_SHADER, "types[2]: count");
    DAMAGE(s.types[T_VEC4].element = T_VEC4, INVALID_SHADER, "not an earlier type");
    DAMAGE(s.types[T_ARRAY].length = 3, INVALID_SHADER, "length");
    DAMAGE(s.types[T_BLOCK].first_member = UINT32_MAX, INVALID_SHADER, "members from index");
    DAMAGE(s.types[T_TEXTURE] = s.types[T_BLOCK], INVALID_SHADER, "more than one item");
    DAMAGE(s.types[T_TEXTURE].resource = 5, INVALID_SHADER, "resource");
    DAMAGE(s.members[1].type = 99, INVALID_SHADER, "members[1]: type is 99");
    DAMAGE(s.variables[2].type = 99, INVALID_SHADER, "vertex shader: variables[2]: \"dead\": type is 99");
    DAMAGE(s.variables[2].mode = 11, INVALID_SHADER, "\"dead\": mode");
    DAMAGE(s.variables[2].has = SLK_HAS_OFFSET, INVALID_SHADER, "has");
    DAMAGE(s.variables[2].io.location_kind = 7, INVALID_SHADER, "location_kind");
    DAMAGE(s.variables[1].io.location = 37, INVALID_SHADER, "\"position\": location");
    DAMAGE(s.variables[2].io.interpolation = 5, INVALID_SHADER, "interpolation");
    DAMAGE(s.variables[2].io.precision = 4, INVALID_SHADER, "precision");
    DAMAGE(s.variables[2].io.flags = 1u << 31, INVALID_SHADER, "flags");
    DAMAGE(s.variables[2].io.component = 4, INVALID_SHADER, "dead");
    DAMAGE(s.variables[8].function = 1, INVALID_SHADER, "\"local\": function is 1");
    DAMAGE(s.variables[8].initializer = 64, INVALID_SHADER, "\"local\": initializer is 64");
    DAMAGE(s.functions[0].result = 99, INVALID_SHADER, "functions[0]: result");
    DAMAGE(s.blocks[0].function = 1, INVALID_SHADER, "blocks[0]: function");
    DAMAGE(s.ios[0].io.reserved[2] = 1, INVALID_SHADER, "ios[0]: a reserved field");
    DAMAGE(s.registers[0].function = 1, INVALID_SHADER, "registers[0]: function");
}

static void bad_code(void)
{
    DAMAGE(s.insts[1].op = 0, INVALID_SHADER, "insts[1]: op has the unknown value 0");
    DAMAGE(s.insts[1].op = 256 + SLK_OP_LOAD, INVALID_SHADER, "insts[1]: op");
    DAMAGE(s.insts[1].flags = 1u << 31, INVALID_SHADER, "insts[1]: flags");
    DAMAGE(s.insts[1].type = 99, INVALID_SHADER, "insts[1]: type");
    DAMAGE(s.insts[1].block = 1, INVALID_SHADER, "insts[1]: block");
    DAMAGE(s.insts[1].first_arg = UINT32_MAX, INVALID_SHADER, "insts[1]: 1 args from index");
    DAMAGE(s.insts[0].literal_count = UINT32_MAX, INVALID_SHADER, "literals from index");
    DAMAGE(s.args[0] = UINT32_MAX, INVALID_SHADER, "instruction 1");
    DAMAGE(s.args[0] = 1, INVALID_SHADER, "instruction 1");
    DAMAGE(s.literals[0] = 1ull << 32, INVALID_SHADER, "instruction 0");
    DAMAGE(s.insts[1].type = T_FLOAT, INVALID_SHADER, "instruction 1");
}

int main(void)
{
    round_trip();
    bad_descriptions();
    bad_declarations();
    bad_code();
    real_shaders_survive_structs_and_text();
    return 0;
}
