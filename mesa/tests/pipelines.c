/* SPDX-License-Identifier: MIT */

#include "pipelines.h"

#include "compiler/spirv/nir_spirv.h"
#include "compiler/spirv/spirv.h"
#include "util/os_file.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

const char *const form_names[FORM_COUNT] = {"as read", "variables", "lowered vectors", "lowered"};

static nir_shader_compiler_options compiler_options = {
    .compact_arrays = true,
    .io_options = nir_io_dont_use_pos_for_non_fs_varyings, /* It would hide a slot from the count. */
    .max_unroll_iterations = 32,
    .max_varying_expression_cost = 12, /* As for AMD's fragment shaders. */
    .support_indirect_inputs = 0xff,
    .support_indirect_outputs = 0xff,
};

static const struct {
    const char *suffix;
    slkn_mesa_stage stage;
} stage_files[] = {
    {"task.spv", MESA_SHADER_TASK},      {"mesh.spv", MESA_SHADER_MESH},      {"vert.spv", MESA_SHADER_VERTEX},
    {"tesc.spv", MESA_SHADER_TESS_CTRL}, {"tese.spv", MESA_SHADER_TESS_EVAL}, {"geom.spv", MESA_SHADER_GEOMETRY},
    {"frag.spv", MESA_SHADER_FRAGMENT},
};

static unsigned checked, unreadable, failures;

void fail(const pipeline *p, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    printf("FAIL %s: ", p->name);
    vprintf(format, args);
    printf("\n");
    va_end(args);
    fflush(stdout);
    failures++;
}

/* Finds the first entry point's name, and whether the module uses what only OpenGL has. */
static const char *inspect(const uint32_t *words, size_t count, bool *opengl)
{
    const char *entry = NULL;
    for (size_t at = 5; at + 2 < count && words[at] >> 16; at += words[at] >> 16) {
        SpvOp op = words[at] & 0xffff;
        if (op == SpvOpEntryPoint && !entry)
            entry = (const char *)&words[at + 3];
        *opengl |= op == SpvOpExecutionMode && words[at + 2] == SpvExecutionModeOriginLowerLeft;
        *opengl |= op == SpvOpDecorate && words[at + 2] == SpvDecorationBuiltIn &&
                   (words[at + 3] == SpvBuiltInVertexId || words[at + 3] == SpvBuiltInInstanceId);
    }
    return entry;
}

static bool read_pipeline(pipeline *p, char *const *paths, void *memory)
{
    uint32_t *words[ARRAY_SIZE(stage_files)] = {0};
    size_t sizes[ARRAY_SIZE(stage_files)] = {0};
    const char *entries[ARRAY_SIZE(stage_files)] = {0};
    bool opengl = false, complete = true;
    for (unsigned i = 0; i < ARRAY_SIZE(stage_files); i++) {
        /* NIR points into the module for the names of functions, so it lives as long as the shaders. */
        char *file = paths[i] ? os_read_file(paths[i], &sizes[i]) : NULL;
        words[i] = file ? ralloc_memdup(memory, file, sizes[i]) : NULL;
        free(file);
        entries[i] = words[i] ? inspect(words[i], sizes[i] / 4, &opengl) : NULL;
    }
    struct spirv_to_nir_options options = {
        .environment = opengl ? NIR_SPIRV_OPENGL : NIR_SPIRV_VULKAN,
        .ubo_addr_format = nir_address_format_32bit_index_offset,
        .ssbo_addr_format = nir_address_format_32bit_index_offset,
        .phys_ssbo_addr_format = nir_address_format_64bit_global,
        .push_const_addr_format = nir_address_format_logical,
        .shared_addr_format = nir_address_format_32bit_offset,
        .task_payload_addr_format = nir_address_format_32bit_offset,
    };
    for (unsigned i = 0; i < ARRAY_SIZE(stage_files); i++) {
        nir_shader *nir = entries[i] ? spirv_to_nir(words[i], sizes[i] / 4, NULL, 0, stage_files[i].stage, entries[i],
                                                    &options, &compiler_options)
                                     : NULL;
        complete &= nir || !paths[i];
        if (nir) {
            ralloc_steal(memory, nir);
            p->modules[p->count] = (spirv_module){words[i], sizes[i], entries[i]};
            p->shaders[p->count++] = nir;
        }
    }
    p->is_opengl = opengl;
    return complete;
}

/* Checks the pipeline whose first stage is in the file at `path`, if there is one. */
static void visit_file(const char *path, void (*check)(const pipeline *), void *memory)
{
    const char *suffix = path + strlen(path) - MIN2(strlen(path), strlen(stage_files[0].suffix));
    char *paths[ARRAY_SIZE(stage_files)], *first = NULL;
    for (unsigned i = 0; i < ARRAY_SIZE(stage_files); i++) {
        char *sibling = ralloc_asprintf(memory, "%.*s%s", (int)(suffix - path), path, stage_files[i].suffix);
        paths[i] = access(sibling, F_OK) == 0 ? sibling : NULL;
        first = first ? first : paths[i];
    }
    if (!first || strcmp(first, path) != 0)
        return;

    pipeline p = {.name = path};
    if (getenv("SLK_TRACE"))
        fprintf(stderr, "%s\n", path);
    if (read_pipeline(&p, paths, memory)) {
        check(&p);
        checked++;
    } else {
        printf("Mesa does not read %s\n", path);
        unreadable++;
    }
}

static void visit(const char *folder, void (*check)(const pipeline *))
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        fail(&(pipeline){.name = folder}, "%s", strerror(errno));
    for (int i = 0; i < count; i++) {
        void *memory = ralloc_context(NULL);
        char *path = ralloc_asprintf(memory, "%s/%s", folder, entries[i]->d_name);
        if (entries[i]->d_type != DT_DIR)
            visit_file(path, check, memory);
        else if (entries[i]->d_name[0] != '.')
            visit(path, check);
        ralloc_free(memory);
        free(entries[i]);
    }
    free(entries);
}

int for_each_pipeline(int argc, char **argv, void (*check)(const pipeline *))
{
    compiler_options.lower_to_scalar = !getenv("SLK_VECTOR_ALU");
    glsl_type_singleton_init_or_ref();
    for (int i = 1; i < argc; i++)
        visit(argv[i], check);
    char *more = getenv("SLK_PIPELINES");
    for (char *folder = more ? strtok(more, ":") : NULL; folder; folder = strtok(NULL, ":"))
        visit(folder, check);
    glsl_type_singleton_decref();
    printf("%u pipelines checked, %u that Mesa does not read, %u failures\n", checked, unreadable, failures);
    return failures > 0 || checked == 0;
}

pipeline copy_pipeline(const pipeline *p)
{
    pipeline copy = *p;
    for (unsigned i = 0; i < p->count; i++)
        copy.shaders[i] = nir_shader_clone(ralloc_parent(p->shaders[i]), p->shaders[i]);
    return copy;
}

int count_vec4s(const glsl_type *type, bool bindless)
{
    return glsl_count_vec4_slots(type, false, bindless);
}

const char *printed(nir_shader *nir)
{
    return nir_shader_as_str(nir, nir);
}
