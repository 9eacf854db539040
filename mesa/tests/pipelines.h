/* SPDX-License-Identifier: MIT */

/* Reading folders of SPIR-V into NIR, and running a check on each pipeline in them. */

#ifndef STAGELINK_NIR_TESTS_PIPELINES_H
#define STAGELINK_NIR_TESTS_PIPELINES_H

#include "../passes/call.h"

typedef struct spirv_module {
    const uint32_t *words;
    size_t bytes;
    const char *entry;
} spirv_module;

/* The stages of one pipeline, in order. */
typedef struct pipeline {
    const char *name;
    unsigned count;
    nir_shader *shaders[SLKN_MAX_STAGES];
    spirv_module modules[SLKN_MAX_STAGES]; /* What they were read from. */
    bool is_opengl;
} pipeline;

/* How far a driver has got with its shaders. */
typedef enum form {
    AS_READ,   /* Straight from the SPIR-V reader, with calls and blocks. */
    VARIABLES, /* Inlined and optimised, with variables for I/O. */
    VECTORS,   /* The same with lowered I/O. */
    LOWERED,   /* The same with lowered, scalar I/O, as nir_opt_varyings needs. */
    FORM_COUNT,
} form;

extern const char *const form_names[FORM_COUNT];

/* Makes prepare() reach Vulkan's uniform buffers through their variables, as OpenGL's are reached.
 * nir_opt_varyings can move loads only of those. */
extern bool buffers_as_variables;

/* Calls `check` on each pipeline, AS_READ, that Mesa reads from the folders in argv and in
 * $SLK_PIPELINES, separated by colons. A pipeline is the files of one folder whose names differ only
 * in the stage, as "sky.vert.spv" and "sky.frag.spv" do. Returns an exit status: 1 if any check called fail(). */
int for_each_pipeline(int argc, char **argv, void (*check)(const pipeline *));

/* Prints the pipeline's name and a message, and makes the run fail. */
void fail(const pipeline *p, const char *format, ...) PRINTFLIKE(2, 3);

/* A copy of an AS_READ pipeline in that form, with no stages if Mesa cannot get it there. Like any
 * copy, it is freed after the check. */
pipeline prepare(const pipeline *p, form form);
pipeline copy_pipeline(const pipeline *p);

/* The clean-up loop that a driver runs after a pass has made progress. */
extern void (*optimize)(nir_shader *nir);

/* A type_size callback for nir_lower_io. */
int count_vec4s(const glsl_type *type, bool bindless);

/* The shader as text, freed with it. */
const char *printed(nir_shader *nir);

#endif
