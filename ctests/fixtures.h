/* Shaders and questions about them that several tests share. */

#ifndef FIXTURES_H
#define FIXTURES_H

#include "check.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A description with room in each array, which a test may add to or damage. */
typedef struct sample {
    slk_shader_desc desc;
    slk_type types[16];
    slk_member members[4];
    slk_variable variables[16];
    slk_function functions[2];
    slk_block blocks[2];
    slk_inst insts[64];
    uint32_t args[64];
    uint64_t literals[64];
    slk_io ios[2];
    slk_register registers[2];
} sample;

/* The sample's types, by index. */
enum { T_VOID, T_FLOAT, T_VEC4, T_FLOAT_POINTER, T_VEC4_POINTER };

/* The vertex or fragment shader of a pipeline with these varyings, each a float:
 *
 *   location 0  "dead"      attribute.w, never declared by the fragment shader
 *   location 1  "first"     attribute.x
 *   location 2  "constant"  1.0
 *   location 3  "second"    attribute.y
 *   location 4  "again"     attribute.x
 *
 * The fragment shader writes the last four as its colour. Every item has an origin. */
void describe_sample(sample *s, uint32_t stage);
slk_shader *sample_shader(uint32_t stage);

/* Adds an instruction to the first block, or a floating one, and returns its index. */
uint32_t add_inst(sample *s, uint32_t op, uint32_t type, uint32_t block, const uint32_t *args,
                  uint32_t arg_count, const uint64_t *literals, uint32_t literal_count);

/* Reads examples/NAME/NAME.STAGE.spv. Free it with free_module. */
slk_spirv_module example_module(const char *name, const char *stage);
void free_module(slk_spirv_module module);
slk_spirv_inputs spirv_inputs(const slk_spirv_module *modules, uint32_t count);
slk_shader *example_shader(const char *name, const char *stage);

slk_shader *parse_shader(const char *text);
slk_shader_desc *export_shader(const slk_shader *shader);
void destroy_shaders(slk_shader **shaders, uint32_t count);

/* Whether two shaders print alike. */
bool same_shader(const slk_shader *a, const slk_shader *b);

/* The variable of this name, or NULL. */
const slk_variable *find_variable(const slk_shader_desc *desc, const char *name);

/* The generic locations at which variables of a mode start. */
uint32_t count_slots(const slk_shader *shader, uint32_t mode);

#ifdef __cplusplus
}
#endif

#endif
