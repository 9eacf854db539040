#include "fixtures.h"

uint32_t add_inst(sample *s, uint32_t op, uint32_t type, uint32_t block, const uint32_t *args,
                  uint32_t arg_count, const uint64_t *literals, uint32_t literal_count)
{
    slk_shader_desc *desc = &s->desc;
    s->insts[desc->inst_count] = (slk_inst){
        .origin = 1000 * (desc->stage + 1) + desc->inst_count,
        .op = op,
        .type = type,
        .block = block,
        .first_arg = desc->arg_count,
        .arg_count = arg_count,
        .first_literal = desc->literal_count,
        .literal_count = literal_count,
    };
    for (uint32_t i = 0; i < arg_count; i++)
        s->args[desc->arg_count++] = args[i];
    for (uint32_t i = 0; i < literal_count; i++)
        s->literals[desc->literal_count++] = literals[i];
    return desc->inst_count++;
}

/* Declares a variable and returns its address. */
static uint32_t declare(sample *s, const char *name, uint32_t type, uint32_t mode, uint32_t kind,
                        uint32_t location)
{
    uint64_t index = s->desc.variable_count++;
    s->variables[index] = (slk_variable){
        .origin = 1000 * (s->desc.stage + 1) + 500 + index,
        .name = name,
        .type = type,
        .mode = mode,
        .io = {.location_kind = kind, .location = location},
    };
    uint32_t pointer = type == T_FLOAT ? T_FLOAT_POINTER : T_VEC4_POINTER;
    return add_inst(s, SLK_OP_VAR, pointer, SLK_FLOATING, NULL, 0, &index, 1);
}

static void store(sample *s, uint32_t pointer, uint32_t value)
{
    add_inst(s, SLK_OP_STORE, T_VOID, 0, (uint32_t[]){pointer, value}, 2, NULL, 0);
}

static const char *const varyings[] = {"dead", "first", "constant", "second", "again"};

static void add_vertex_code(sample *s)
{
    uint32_t pointer = declare(s, "attribute", T_VEC4, SLK_MODE_IN, SLK_LOCATION_GENERIC, 0);
    uint32_t attribute = add_inst(s, SLK_OP_LOAD, T_VEC4, 0, &pointer, 1, NULL, 0);
    store(s, declare(s, "position", T_VEC4, SLK_MODE_OUT, SLK_LOCATION_BUILTIN, SLK_BUILTIN_POSITION),
          attribute);
    const uint64_t components[] = {3, 0, 0, 1, 0}, one = 0x3f800000;
    for (uint32_t i = 0; i < COUNT(varyings); i++) {
        uint32_t value = i == 2 ? add_inst(s, SLK_OP_CONST, T_FLOAT, SLK_FLOATING, NULL, 0, &one, 1)
                                : add_inst(s, SLK_OP_EXTRACT, T_FLOAT, 0, &attribute, 1, &components[i], 1);
        store(s, declare(s, varyings[i], T_FLOAT, SLK_MODE_OUT, SLK_LOCATION_GENERIC, i), value);
    }
}

static void add_fragment_code(sample *s)
{
    uint32_t parts[4];
    for (uint32_t i = 1; i < COUNT(varyings); i++) {
        uint32_t pointer = declare(s, varyings[i], T_FLOAT, SLK_MODE_IN, SLK_LOCATION_GENERIC, i);
        parts[i - 1] = add_inst(s, SLK_OP_LOAD, T_FLOAT, 0, &pointer, 1, NULL, 0);
    }
    uint32_t color = add_inst(s, SLK_OP_CONSTRUCT, T_VEC4, 0, parts, 4, NULL, 0);
    store(s, declare(s, "color", T_VEC4, SLK_MODE_OUT, SLK_LOCATION_GENERIC, 0), color);
}

void describe_sample(sample *s, uint32_t stage)
{
    *s = (sample){
        .desc = {.size = sizeof(slk_shader_desc),
                 .stage = stage,
                 .types = s->types,
                 .members = s->members,
                 .variables = s->variables,
                 .functions = s->functions,
                 .blocks = s->blocks,
                 .insts = s->insts,
                 .args = s->args,
                 .literals = s->literals,
                 .ios = s->ios,
                 .registers = s->registers,
                 .type_count = 5,
                 .function_count = 1,
                 .block_count = 1},
        .types = {[T_FLOAT] = {.kind = SLK_TYPE_SCALAR, .scalar = SLK_SCALAR_FLOAT, .bits = 32},
                  [T_VEC4] = {.kind = SLK_TYPE_VECTOR, .element = T_FLOAT, .count = 4},
                  [T_FLOAT_POINTER] = {.kind = SLK_TYPE_POINTER, .element = T_FLOAT},
                  [T_VEC4_POINTER] = {.kind = SLK_TYPE_POINTER, .element = T_VEC4}},
        .functions = {{.origin = 1, .name = "main", .result = T_VOID}},
        .blocks = {{.origin = 2}},
    };
    if (stage == SLK_STAGE_VERTEX)
        add_vertex_code(s);
    else
        add_fragment_code(s);
    add_inst(s, SLK_OP_RETURN, T_VOID, 0, NULL, 0, NULL, 0);
}

slk_shader *sample_shader(uint32_t stage)
{
    sample s;
    slk_shader *shader;
    describe_sample(&s, stage);
    CHECK_OK(slk_shader_import(&s.desc, &shader, &error));
    return shader;
}

slk_spirv_module example_module(const char *name, const char *stage)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s/%s.%s.spv", EXAMPLES_DIR, name, name, stage);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0)
        FAIL("cannot read %s", path);
    size_t count = (size_t)ftell(file) / sizeof(uint32_t);
    uint32_t *words = malloc(count * sizeof *words);
    rewind(file);
    CHECK(words && fread(words, sizeof *words, count, file) == count);
    fclose(file);
    return (slk_spirv_module){.words = words, .word_count = count, .name = stage};
}

void free_module(slk_spirv_module module)
{
    free((void *)module.words);
}

slk_spirv_inputs spirv_inputs(const slk_spirv_module *modules, uint32_t count)
{
    return (slk_spirv_inputs){.size = sizeof(slk_spirv_inputs), .module_count = count, .modules = modules};
}

slk_shader *example_shader(const char *name, const char *stage)
{
    slk_spirv_module module = example_module(name, stage);
    slk_spirv_inputs inputs = spirv_inputs(&module, 1);
    slk_shader *shader;
    CHECK_OK(slk_shader_read_spirv(&inputs, &shader, &error));
    free_module(module);
    return shader;
}

slk_shader *parse_shader(const char *text)
{
    slk_shader *shader;
    CHECK_OK(slk_shader_parse(text, &shader, &error));
    return shader;
}

slk_shader_desc *export_shader(const slk_shader *shader)
{
    slk_shader_desc *desc;
    CHECK_OK(slk_shader_export(shader, sizeof *desc, &desc, &error));
    return desc;
}

void destroy_shaders(slk_shader **shaders, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        slk_shader_destroy(shaders[i]);
}

bool same_shader(const slk_shader *a, const slk_shader *b)
{
    char *first, *second;
    CHECK_OK(slk_shader_print(a, &first, &error));
    CHECK_OK(slk_shader_print(b, &second, &error));
    bool same = strcmp(first, second) == 0;
    slk_string_destroy(first);
    slk_string_destroy(second);
    return same;
}

const slk_variable *find_variable(const slk_shader_desc *desc, const char *name)
{
    for (uint32_t i = 0; i < desc->variable_count; i++) {
        if (strcmp(desc->variables[i].name, name) == 0)
            return &desc->variables[i];
    }
    return NULL;
}

uint32_t count_slots(const slk_shader *shader, uint32_t mode)
{
    slk_shader_desc *desc = export_shader(shader);
    bool seen[256] = {false};
    uint32_t count = 0;
    for (uint32_t i = 0; i < desc->variable_count; i++) {
        const slk_variable *variable = &desc->variables[i];
        if (variable->mode == mode && variable->io.location_kind == SLK_LOCATION_GENERIC) {
            count += !seen[variable->io.location];
            seen[variable->io.location] = true;
        }
    }
    slk_shader_desc_destroy(desc);
    return count;
}
