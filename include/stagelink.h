// SPDX-License-Identifier: MIT
// Generated from src/ffi by scripts/generate. Do not edit.

// stagelink links the stages of a graphics pipeline and lowers their variables and I/O.
//
// - A call takes its object, its inputs, its outputs, then `error`. Outputs are set only on
//   success. On failure, shaders are unchanged and *error is set to an slk_error to be destroyed.
// - `error` and `changed` may be NULL, and a destroy function ignores NULL. Any other NULL is an
//   error unless its comment allows it, or it is an array whose count is 0.
// - A pointer that is not NULL must be valid for what its type and count say. A call keeps none.
// - Set `size` to the sizeof of its struct. It also fixes the layout of the arrays in that struct.
// - There is no global state. Threads may share an object while all pass it as const.

#ifndef STAGELINK_H
#define STAGELINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "stagelink_shader.h"

// Flat, smooth and noperspective inputs may share a slot.
#define SLK_PACKING_MIX_INTERPOLATION (1 << 0)

// Centre, centroid and sample inputs may share a slot.
#define SLK_PACKING_MIX_SAMPLING (1 << 1)

// Medium and high precision values may share a slot.
#define SLK_PACKING_MIX_PRECISION (1 << 2)

// 16-, 32- and 64-bit values may share a slot.
#define SLK_PACKING_MIX_WIDTHS (1 << 3)

// Two 16-bit values may share a component.
#define SLK_PACKING_PAIR_16_BIT (1 << 4)

// Other varyings may take the components that an array or matrix leaves free.
#define SLK_PACKING_FILL_BESIDE_ARRAYS (1 << 5)

// Interpolating equal values gives exactly that value, so a flat float that is equal at all
// vertices may fill a gap in an interpolated slot.
#define SLK_PACKING_EXACT_CONSTANT_INTERPOLATION (1 << 6)

// The target has no flat inputs, so an interpolated value never becomes flat.
#define SLK_PACKING_NO_FLAT_INPUTS (1 << 7)

// Inputs that state no interpolation are not smooth, but follow the draw state.
#define SLK_PACKING_UNQUALIFIED_IS_DISTINCT (1 << 8)

// Patch slots are numbered with the others, as in SPIR-V, so no number may be both.
#define SLK_PACKING_SHARED_PATCH_NUMBERS (1 << 9)

// The preset for any driver's own IR.
#define SLK_TARGET_DEFAULT 0

// The preset for SPIR-V on any Vulkan driver.
#define SLK_TARGET_VULKAN 1

// The preset for SPIR-V on any OpenGL driver.
#define SLK_TARGET_OPENGL 2

// A descriptor, or an OpenGL binding in set 0.
#define SLK_VISIBLE_DESCRIPTOR 0

// A range of push constants.
#define SLK_VISIBLE_PUSH_CONSTANTS 1

// Leave varyings where they are.
#define SLK_LINK_NO_PACK (1 << 0)

// Keep constants, duplicates and uniform expressions as varyings.
#define SLK_LINK_NO_PROPAGATE (1 << 1)

// Move arithmetic between stages, which may change rounding.
#define SLK_LINK_MOVE_CODE (1 << 2)

// Every stage may read every resource.
#define SLK_LINK_SHARED_RESOURCES (1 << 3)

// Specialization constants that are given no value take their defaults.
#define SLK_LINK_FREEZE_SPECIALIZATIONS (1 << 4)

// Use `cost_budget` in place of the default.
#define SLK_LINK_COST_BUDGET (1 << 5)

// In a report: a number or stage that does not apply.
#define SLK_NONE 4294967295

// It stays where it was.
#define SLK_FATE_KEPT 0

// It travels in another place.
#define SLK_FATE_MOVED 1

// Nothing needs it.
#define SLK_FATE_REMOVED 2

// The consumer has its value as a constant.
#define SLK_FATE_CONSTANT 3

// The consumer reads another varying with the same value.
#define SLK_FATE_DUPLICATE 4

// The consumer computes it from uniforms.
#define SLK_FATE_UNIFORM 5

// The consumer computes it from other varyings.
#define SLK_FATE_REBUILT 6

// The producer does the arithmetic that read it.
#define SLK_FATE_HOISTED 7

// It is new, and replaces others.
#define SLK_FATE_ADDED 8

// The slot maps that `stagelink link` prints.
#define SLK_FORMAT_TEXT 0

// What `stagelink link --json` prints.
#define SLK_FORMAT_JSON 1

// The first part of this header's version.
#define SLK_VERSION_MAJOR 0

// The second part.
#define SLK_VERSION_MINOR 1

// The third part.
#define SLK_VERSION_PATCH 0

// This header's version as one number, which grows with each release.
#define SLK_VERSION (((SLK_VERSION_MAJOR << 16) | (SLK_VERSION_MINOR << 8)) | SLK_VERSION_PATCH)

// Why a call failed.
typedef struct slk_error slk_error;

// What linking did, and why.
typedef struct slk_report slk_report;

// One stage of a pipeline, in stagelink's own form.
typedef struct slk_shader slk_shader;

// Linked SPIR-V modules.
typedef struct slk_spirv_outputs slk_spirv_outputs;

// SLK_OK, or one of the SLK_ERROR codes. Later versions may add codes.
typedef uint32_t slk_result;

// What the linked shaders will run on. Start from slk_target_preset.
typedef struct slk_target {
  // sizeof(slk_target)
  uint32_t size;
  // Generic slots between two stages. No varying is moved past them.
  uint32_t slots;
  // Generic patch slots.
  uint32_t patch_slots;
  // Uniform buffers that one stage may use. None is added to a stage that has this many.
  uint32_t uniform_buffers;
  // Components of default-block uniforms that one stage may use, likewise.
  uint32_t uniform_components;
  // SLK_PACKING flags. With none, the layout is safe for any conformant driver.
  uint32_t packing;
} slk_target;

// The pipeline layout lets a stage see a resource.
typedef struct slk_visibility {
  // enum slk_stage
  uint32_t stage;
  // SLK_VISIBLE_DESCRIPTOR or SLK_VISIBLE_PUSH_CONSTANTS.
  uint32_t kind;
  // A descriptor's set.
  uint32_t set;
  // A descriptor's binding.
  uint32_t binding;
  // The first byte of the push constants.
  uint32_t offset;
  // Their number of bytes.
  uint32_t bytes;
} slk_visibility;

// The value of a specialization constant in one stage.
typedef struct slk_specialization {
  // enum slk_stage
  uint32_t stage;
  // The constant's id. One that the stage lacks is ignored, as in Vulkan.
  uint32_t id;
  // The value's bits, cut to the constant's width. A boolean is true unless they are zero.
  uint64_t bits;
} slk_specialization;

// What the pipeline linker is to do. All zeros but the size, or NULL, gives the defaults.
typedef struct slk_link_options {
  // sizeof(slk_link_options)
  uint32_t size;
  // SLK_LINK flags.
  uint32_t flags;
  // NULL for SLK_TARGET_DEFAULT, or for SPIR-V the preset that suits the modules.
  const struct slk_target *target;
  // Resources that a stage may read besides those that it already uses.
  const struct slk_visibility *visible;
  // Values for specialization constants.
  const struct slk_specialization *specializations;
  // The length of `visible`.
  uint32_t visible_count;
  // The length of `specializations`.
  uint32_t specialization_count;
  // The most scalar operations that may be added to a consumer for each slot that this frees.
  uint32_t cost_budget;
  // Zero.
  uint32_t reserved;
} slk_link_options;

// The slots that the other stage uses, as one mask for each component.
typedef struct slk_used_slots {
  // Built-ins by number, then generic slots from bit 32.
  uint64_t slots[4];
  // Generic patch slots from bit 0.
  uint64_t patch[4];
} slk_used_slots;

// One slot of an interface.
typedef struct slk_report_slot {
  // What each component holds, such as "normal.x", or NULL.
  const char *components[4];
  // Its number.
  uint32_t location;
  // 1 if it is a patch slot.
  uint32_t patch;
} slk_report_slot;

// A component of a slot.
typedef struct slk_report_place {
  // The slot's number, or SLK_NONE.
  uint32_t location;
  // The component, from 0 to 3.
  uint16_t component;
  // 1 if it is a patch slot.
  uint16_t patch;
} slk_report_place;

// A varying, or a part of one.
typedef struct slk_report_varying {
  // Its name, with the part if it is one, such as "light.color.xy".
  const char *name;
  // Why it fared so, such as "captured by transform feedback".
  const char *reason;
  // Where it began, unless it is new.
  struct slk_report_place from;
  // Where it begins now, if it still travels.
  struct slk_report_place to;
  // An SLK_FATE. Later versions may add more.
  uint32_t fate;
  // Zero.
  uint32_t reserved;
} slk_report_varying;

// The generic varyings between two stages.
typedef struct slk_report_boundary {
  // The slots that either side declared, in order.
  const struct slk_report_slot *before;
  // The slots that are left, in order.
  const struct slk_report_slot *after;
  // What became of each varying, or of each part where the parts fared differently.
  const struct slk_report_varying *varyings;
  // The length of `before`.
  uint32_t before_count;
  // The length of `after`.
  uint32_t after_count;
  // The length of `varyings`.
  uint32_t varying_count;
  // enum slk_stage: the stage that writes them.
  uint32_t producer;
  // enum slk_stage: the stage that reads them, or SLK_NONE.
  uint32_t consumer;
  // Zero.
  uint32_t reserved;
} slk_report_boundary;

// A vertex attribute or resource that a stage declares and does not use.
typedef struct slk_report_unused {
  // Its name, which may be empty.
  const char *name;
  // The location of an attribute or a default-block uniform, or SLK_NONE.
  uint32_t location;
  // The descriptor set of a resource, or SLK_NONE.
  uint32_t set;
  // Its binding, or SLK_NONE.
  uint32_t binding;
  // Zero.
  uint32_t reserved;
} slk_report_unused;

// What changed in one stage.
typedef struct slk_report_stage {
  // Vertex attributes that the shader no longer reads.
  const struct slk_report_unused *unused_attributes;
  // Buffers, textures, images and uniforms that the shader no longer uses.
  const struct slk_report_unused *unused_resources;
  // The length of `unused_attributes`.
  uint32_t unused_attribute_count;
  // The length of `unused_resources`.
  uint32_t unused_resource_count;
  // enum slk_stage
  uint32_t stage;
  // Instructions that linking added.
  uint32_t instructions_added;
  // Instructions that linking removed.
  uint32_t instructions_removed;
  // Zero.
  uint32_t reserved;
} slk_report_stage;

// A report as structs.
typedef struct slk_report_desc {
  // sizeof(slk_report_desc)
  uint32_t size;
  // The length of `boundaries`.
  uint32_t boundary_count;
  // The length of `stages`.
  uint32_t stage_count;
  // The length of `warnings`.
  uint32_t warning_count;
  // The interfaces between stages, in pipeline order.
  const struct slk_report_boundary *boundaries;
  // The stages, in pipeline order.
  const struct slk_report_stage *stages;
  // What the caller may want to know, though linking succeeded.
  const char *const *warnings;
} slk_report_desc;

// A SPIR-V module, in either byte order.
typedef struct slk_spirv_module {
  // Its contents.
  const uint32_t *words;
  // The length of `words`.
  size_t word_count;
  // What errors call it, or NULL for its index.
  const char *name;
} slk_spirv_module;

// Chooses the entry points of a name. A module in which no choice matches gives all of its own.
typedef struct slk_spirv_entry {
  // The name in the module.
  const char *name;
  // enum slk_stage, or SLK_NONE for any.
  uint32_t stage;
  // Zero.
  uint32_t reserved;
} slk_spirv_entry;

// The modules of a pipeline. Give a module once, even if it holds several of the stages.
typedef struct slk_spirv_inputs {
  // sizeof(slk_spirv_inputs)
  uint32_t size;
  // The length of `modules`.
  uint32_t module_count;
  // The length of `entries`, which may be 0.
  uint32_t entry_count;
  // Zero.
  uint32_t reserved;
  // The modules, in any order.
  const struct slk_spirv_module *modules;
  // The entry points to use.
  const struct slk_spirv_entry *entries;
} slk_spirv_inputs;

// Success.
#define SLK_OK 0

// An argument or option makes no sense.
#define SLK_ERROR_INVALID_ARGUMENT 1

// A shader is malformed.
#define SLK_ERROR_INVALID_SHADER 2

// The stages are each valid but do not fit together.
#define SLK_ERROR_MISMATCH 3

// The input is valid but cannot be handled safely.
#define SLK_ERROR_UNSUPPORTED 4

// The input is past one of the library's limits or one of the target's.
#define SLK_ERROR_LIMIT 5

// The shader is not in the state that the pass needs.
#define SLK_ERROR_PRECONDITION 6

// A bug in stagelink. Shaders that the call was changing can only be destroyed.
#define SLK_ERROR_INTERNAL 255

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// A message that names the cause, valid until the error is destroyed. For NULL it is empty.
const char *slk_error_message(const struct slk_error *error);

// Frees an error.
void slk_error_destroy(struct slk_error *error);

// Links the stages of one pipeline, given in any order. `options` may be NULL. So may `report`,
// and linking is then faster.
slk_result slk_link_pipeline(struct slk_shader *const *shaders,
                             uint32_t shader_count,
                             const struct slk_link_options *options,
                             struct slk_report **report,
                             struct slk_error **error);

// Makes private each input or output of which the other stage uses no component. `mode` is
// SLK_MODE_IN or SLK_MODE_OUT.
slk_result slk_remove_unused_io_vars(struct slk_shader *shader,
                                     uint32_t mode,
                                     const struct slk_used_slots *used,
                                     bool *changed,
                                     struct slk_error **error);

// Makes private each output that the consumer lacks, and each input that the producer lacks.
slk_result slk_remove_unused_varyings(struct slk_shader *producer,
                                      struct slk_shader *consumer,
                                      bool *changed,
                                      struct slk_error **error);

// Replaces the consumer's reads of constant and duplicate outputs.
slk_result slk_link_opt_varyings(struct slk_shader *producer,
                                 struct slk_shader *consumer,
                                 bool *changed,
                                 struct slk_error **error);

// Moves varyings, alike on both sides, so that they take the fewest slots. `target` may be NULL
// for SLK_TARGET_DEFAULT, where "none" counts as smooth and precisions stay apart; see
// SLK_PACKING_UNQUALIFIED_IS_DISTINCT and SLK_PACKING_MIX_PRECISION.
slk_result slk_compact_varyings(struct slk_shader *producer,
                                struct slk_shader *consumer,
                                const struct slk_target *target,
                                bool *changed,
                                struct slk_error **error);

// Fills in a target, whose size must be set, from an SLK_TARGET preset.
slk_result slk_target_preset(uint32_t preset, struct slk_target *target, struct slk_error **error);

// Fills in a description, whose size must be set. It points into the report.
slk_result slk_report_describe(const struct slk_report *report,
                               struct slk_report_desc *desc,
                               struct slk_error **error);

// Writes a report in an SLK_FORMAT, to be freed with slk_string_destroy.
slk_result slk_report_print(const struct slk_report *report,
                            uint32_t format,
                            char **text,
                            struct slk_error **error);

// Frees a report.
void slk_report_destroy(struct slk_report *report);

// Checks a description and makes a shader from it, which keeps no pointer into it.
slk_result slk_shader_import(const slk_shader_desc *desc,
                             struct slk_shader **shader,
                             struct slk_error **error);

// Describes a shader. `desc_size` is sizeof(slk_shader_desc). The result owns all that it points
// to and outlives the shader. Its names are never NULL.
slk_result slk_shader_export(const struct slk_shader *shader,
                             uint32_t desc_size,
                             slk_shader_desc **desc,
                             struct slk_error **error);

// Frees a description that slk_shader_export made.
void slk_shader_desc_destroy(slk_shader_desc *desc);

// Copies a shader, so that one import can serve several pipelines.
slk_result slk_shader_clone(const struct slk_shader *shader,
                            struct slk_shader **copy,
                            struct slk_error **error);

// Repeats the checks of slk_shader_import, as a debug build of a driver may after each pass.
slk_result slk_shader_verify(const struct slk_shader *shader, struct slk_error **error);

// Frees a shader.
void slk_shader_destroy(struct slk_shader *shader);

// Links the chosen entry points as one pipeline. All else in the modules stays as it is.
// `options` may be NULL. So may `report`, and linking is then faster.
slk_result slk_link_spirv(const struct slk_spirv_inputs *inputs,
                          const struct slk_link_options *options,
                          struct slk_spirv_outputs **outputs,
                          struct slk_report **report,
                          struct slk_error **error);

// The linked form of the input module at `index`, in the same byte order. It points into
// `outputs`.
slk_result slk_spirv_outputs_get(const struct slk_spirv_outputs *outputs,
                                 uint32_t index,
                                 const uint32_t **words,
                                 size_t *word_count,
                                 struct slk_error **error);

// Frees linked modules.
void slk_spirv_outputs_destroy(struct slk_spirv_outputs *outputs);

// Makes a shader from the one entry point that `inputs` chooses, to scan, lower or export it.
slk_result slk_shader_read_spirv(const struct slk_spirv_inputs *inputs,
                                 struct slk_shader **shader,
                                 struct slk_error **error);

// Frees a string that a call gave through a `char **`.
void slk_string_destroy(char *string);

// The SLK_VERSION of the library that is running.
uint32_t slk_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* STAGELINK_H */
