// SPDX-License-Identifier: MIT
// Generated from src/ffi by scripts/generate. Do not edit.

// stagelink links the stages of a graphics pipeline and lowers their variables and I/O.
//
// - A call takes its object, its inputs, its outputs, then `error`. Outputs are set only on
//   success. On failure, shaders are unchanged and *error is set to an slk_error to be destroyed.
// - `error` and `changed` may be NULL, and a destroy function ignores NULL. Any other NULL is an
//   error unless its comment allows it, or it is an array whose count is 0.
// - A pointer that is not NULL must be valid for what its type and count say. A call keeps none.
// - Set `size` to the sizeof of its struct. Later versions may add fields to such a struct, whose
//   default is 0. A struct that is larger than the library knows gives SLK_ERROR_UNSUPPORTED.
// - There is no global state. Threads may share an object while all pass it as const.
// - A call needs 128 KiB of stack (512 KiB in an unoptimised build), besides what callbacks use.
// - A call neither depends on the floating-point environment nor changes it.

#ifndef STAGELINK_H
#define STAGELINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "stagelink_shader.h"

// The least work for a desktop GPU.
#define SLK_COSTS_DESKTOP 0

// The fewest slots, at up to 64 operations for each.
#define SLK_COSTS_SLOTS 1

// In the flags of an instruction from slk_shader_export_edits: it is as it was imported, and has
// neither operands nor literals here.
#define SLK_EDIT_UNCHANGED (1 << 30)

// Likewise: it has been removed. Only its origin counts.
#define SLK_EDIT_REMOVED 2147483648

// For slk_assign_io_var_locations: all views of a per-view variable share its driver slots.
#define SLK_LOCATIONS_SHARED_VIEWS (1 << 0)

// Private variables become registers too.
#define SLK_REGISTERS_LOWER_GLOBALS (1 << 0)

// Inputs, outputs and default-block uniforms get driver locations and are accessed by offset.
// Outputs that no other invocation sees are held in registers.
#define SLK_REGISTERS_LOWER_IO (1 << 1)

// A register takes its variable's name.
#define SLK_REGISTERS_ADD_NAMES (1 << 2)

// Offsets are computed in integers rather than floats.
#define SLK_REGISTERS_NATIVE_INTEGERS (1 << 3)

// Plain loads of fragment shader inputs take no barycentric: their qualifiers say how they are
// interpolated.
#define SLK_LOWER_IO_NO_BARYCENTRICS (1 << 0)

// The interpolate-at operations stay on their variables.
#define SLK_LOWER_IO_KEEP_INTERPOLATE_AT (1 << 1)

// 64-bit floats are loaded and stored as pairs of 32-bit words, a slot at a time.
#define SLK_LOWER_IO_SPLIT_DOUBLES (1 << 2)

// Likewise, 64-bit integers.
#define SLK_LOWER_IO_SPLIT_INT64 (1 << 3)

// Split only vectors and arrays of vectors, of up to 32 bits, that are not patch data, fragment
// outputs, captured arrays or SLK_VAR_MUST_BE_SHADER_INPUT. Every piece then keeps its variable's
// location, which suits hosts whose locations are provisional.
#define SLK_SPLIT_SIMPLE_ONLY (1 << 0)

// Generic slots 2n and 2n + 1 become the low and high halves of the 16-bit slot n, and the driver
// locations of the varyings are numbered again.
#define SLK_MEDIUMP_PACK (1 << 0)

// Vertex inputs are narrowed too.
#define SLK_MEDIUMP_VERTEX_INPUTS (1 << 1)

// The program is written in GLSL ES.
#define SLK_MATCH_ES (1 << 0)

// Other programs may supply the stages before and after this one's.
#define SLK_MATCH_SEPARABLE (1 << 1)

// GL_SEPARATE_ATTRIBS in place of GL_INTERLEAVED_ATTRIBS.
#define SLK_MATCH_SEPARATE_XFB (1 << 2)

// For a pass's `mode` or `modes`: inputs.
#define SLK_INPUTS (1 << 8)

// For a pass's `mode` or `modes`: outputs.
#define SLK_OUTPUTS (1 << 9)

// For the `modes` of slk_lower_io: default-block uniforms.
#define SLK_UNIFORMS (1 << 10)

// Only for `modes`. Prefer SLK_INPUTS: as a `mode`, this is SLK_MODE_OUT.
#define SLK_MODES_IN (1 << 0)

// Only for `modes`. Prefer SLK_OUTPUTS.
#define SLK_MODES_OUT (1 << 1)

// Only for `modes`. Prefer SLK_UNIFORMS.
#define SLK_MODES_UNIFORM (1 << 2)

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

// A lowered load may be flat in an interpolated slot, if its value is equal at all vertices.
#define SLK_PACKING_FLAT_CONVERGENT_LOADS (1 << 10)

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

// Every stage may read every resource. A read of a buffer may then move to another stage, which the
// application's barriers must cover.
#define SLK_LINK_SHARED_RESOURCES (1 << 3)

// Specialization constants that are given no value take their defaults.
#define SLK_LINK_FREEZE_SPECIALIZATIONS (1 << 4)

// Seek the fewest slots within `cost_budget`, whatever the costs of the target.
#define SLK_LINK_COST_BUDGET (1 << 5)

// An input that no output declares reads as zero, and one of another type reinterprets the bits,
// where each is otherwise an error. For hosts whose own passes drop unwritten outputs.
#define SLK_LINK_ALLOW_MISMATCH (1 << 6)

// One set and binding may name another resource in each stage, as with per-stage mappings of a
// descriptor heap, so no read of a descriptor moves.
#define SLK_LINK_PER_STAGE_BINDINGS (1 << 7)

// Each location holds one whole variable, named alike in both stages, as translators to HLSL, MSL, GLSL
// and WGSL need.
#define SLK_LINK_PORTABLE (1 << 8)

// Remove unused vertex attributes and resources, and from SPIR-V all else that is unused.
#define SLK_LINK_STRIP_UNUSED (1 << 9)

// Pair outputs with inputs by HLSL semantic, else by name, whatever their locations.
#define SLK_LINK_MATCH_NAME (1 << 10)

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

// In a report: a cost that is not known, or does not apply.
#define SLK_NO_COST -9223372036854775807

// The slot maps that `stagelink link` prints.
#define SLK_FORMAT_TEXT 0

// What `stagelink link --json` prints.
#define SLK_FORMAT_JSON 1

// The most driver locations that a summary has for inputs, and for outputs.
#define SLK_SCAN_SLOTS 80

// Room for every TGSI_PROPERTY.
#define SLK_SCAN_PROPERTIES 32

// Room for every TGSI_FILE.
#define SLK_SCAN_FILES 16

// The semantic of a built-in that TGSI has no name for.
#define SLK_SCAN_UNKNOWN_SEMANTIC 255

// No fragment shader runs: there is none, or the rasterizer discards everything.
#define SLK_STATE_NO_FRAGMENT (1 << 0)

// Neither alpha-to-coverage nor an alpha test reads the alpha at location 0.
#define SLK_STATE_NO_ALPHA_TO_COVERAGE (1 << 1)

// Locations that `attachments` does not list have no attachment.
#define SLK_STATE_NO_OTHER_ATTACHMENTS (1 << 2)

// The view may choose the layer or the viewport, so both are left alone.
#define SLK_STATE_MULTIVIEW (1 << 3)

// The topology is dynamic, or patches.
#define SLK_TOPOLOGY_UNKNOWN 0

// Points.
#define SLK_TOPOLOGY_POINTS 1

// Line lists and strips, with or without adjacency.
#define SLK_TOPOLOGY_LINES 2

// Triangle lists, strips and fans, with or without adjacency.
#define SLK_TOPOLOGY_TRIANGLES 3

// The polygon mode is dynamic.
#define SLK_POLYGON_MODE_UNKNOWN 0

// Triangles are filled.
#define SLK_POLYGON_MODE_FILL 1

// Their edges are drawn.
#define SLK_POLYGON_MODE_LINE 2

// Their vertices are drawn.
#define SLK_POLYGON_MODE_POINT 3

// Blending may read everything, as the advanced equations do.
#define SLK_BLEND_UNKNOWN 0

// Blending is off, or no factor has the source's alpha or a second source.
#define SLK_BLEND_NONE 1

// It may read the source's alpha.
#define SLK_BLEND_ALPHA 2

// It may read the source's alpha and a second source.
#define SLK_BLEND_DUAL_SOURCE 3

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

// The warnings and the transform-feedback layout of a matched program.
typedef struct slk_match slk_match;

// A shader with its analysis. It never changes, so threads can share it.
typedef struct slk_prepared_shader slk_prepared_shader;

// One stage of a SPIR-V module, specialized, read and analysed. It never changes, so threads can
// share it.
typedef struct slk_prepared_spirv slk_prepared_spirv;

// What linking did, and why.
typedef struct slk_report slk_report;

// One stage of a pipeline, in stagelink's own form.
typedef struct slk_shader slk_shader;

// Linked SPIR-V modules.
typedef struct slk_spirv_outputs slk_spirv_outputs;

// SLK_OK, or one of the SLK_ERROR codes. Later versions may add codes.
typedef uint32_t slk_result;

// The prices by which code is placed in one stage or another. Start from slk_costs_preset.
//
// Each is for one scalar in one invocation. Only their ratios matter, and the presets take an addition as 10.
typedef struct slk_costs {
  // sizeof(slk_costs)
  uint32_t size;
  // An addition, a multiplication, a comparison or another simple operation.
  uint32_t arithmetic;
  // A multiplication that only feeds additions, which hardware may do in the same step.
  uint32_t fused_multiply;
  // A division of floats.
  uint32_t division;
  // A root, a power, a sine, a division of integers and the like.
  uint32_t expensive;
  // A texture sample, or an access of an image or a storage buffer.
  uint32_t memory_access;
  // How many times dearer an operation on doubles is.
  uint32_t double_factor;
  // The percentage of its price that is paid for an operation on uniform floats. It is 0 if the
  // driver does those once for a whole draw.
  uint32_t uniform_float_percent;
  // The same for integers and booleans.
  uint32_t uniform_integer_percent;
  // A load of a uniform.
  uint32_t uniform_load;
  // Reading a uniform buffer at all.
  uint32_t buffer;
  // An input component that is interpolated.
  uint32_t interpolated_component;
  // Any other input component.
  uint32_t flat_component;
  // What is added for each component by which a boundary grows, such as for the register that holds it.
  uint32_t added_component;
  // What moving code must gain in a stage that has branches, since its driver may then flatten
  // one that it did not.
  uint32_t branch_risk;
  // A saturation or an export, once the arithmetic that did it in the same step has moved away.
  uint32_t lone_sequel;
  // A slot, to the stage that reads it.
  uint32_t slot;
  // A slot, to the stage that writes it.
  uint32_t exported_slot;
  // How many times a stage runs for each run of the stage before it.
  uint32_t pixels_per_vertex;
} slk_costs;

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
  // 1 if uniform blocks with one binding are one block whatever their names, as in Vulkan.
  uint32_t blocks_by_binding;
  // 1 if the clip distances in use are those that the shader has, as in Vulkan, so that those
  // that never clip may go.
  uint32_t clips_by_declaration;
  // Slots that moving code may add to take work out of the fragment shader.
  uint32_t extra_slots;
  // The highest price, in `costs`, of an expression that a consumer may compute in place of an
  // input component. Uniform operations count in full. 0 is no limit.
  uint32_t expression_limit;
  // NULL for SLK_COSTS_DESKTOP.
  const struct slk_costs *costs;
} slk_target;

// The pipeline layout lets a stage see a resource. A read of it may move to that stage, which the
// application's barriers must then cover.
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

// Where the fragment shader's outputs at one location go.
typedef struct slk_color_attachment {
  // The location in the shader.
  uint32_t location;
  // The components that are written, as in VkColorComponentFlags. An absent attachment has none.
  uint32_t write_mask;
  // An SLK_BLEND.
  uint32_t blend;
  // Zero.
  uint32_t reserved;
} slk_color_attachment;

// The format of a vertex attribute. A missing colour component reads as 0, and a missing alpha
// as 1.
typedef struct slk_vertex_format {
  // The location in the shader.
  uint32_t location;
  // The components that the format has, as in VkColorComponentFlags: at least one.
  uint32_t components;
} slk_vertex_format;

// What holds in every draw with a pipeline. Zero is unknown, so leave dynamic state out.
typedef struct slk_pipeline_state {
  // sizeof(slk_pipeline_state)
  uint32_t size;
  // SLK_STATE flags.
  uint32_t flags;
  // The SLK_TOPOLOGY of input assembly. A tessellation, geometry or mesh shader says itself what
  // it makes.
  uint32_t topology;
  // An SLK_POLYGON_MODE.
  uint32_t polygon_mode;
  // Colour attachments.
  const struct slk_color_attachment *attachments;
  // Vertex formats.
  const struct slk_vertex_format *vertex_formats;
  // The length of `attachments`.
  uint32_t attachment_count;
  // The length of `vertex_formats`.
  uint32_t vertex_format_count;
} slk_pipeline_state;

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
  // What the fixed functions are known to do, or NULL.
  const struct slk_pipeline_state *state;
  // Bit `1 << stage` for each enum slk_stage that is to stay exactly as it is.
  uint32_t kept_stages;
  // Zero.
  uint32_t reserved2;
} slk_link_options;

// The slots that the other stage uses, as one mask for each component.
typedef struct slk_used_slots {
  // Built-ins by number, then generic slots from bit 32.
  uint64_t slots[4];
  // Generic patch slots from bit 0.
  uint64_t patch[4];
} slk_used_slots;

// The driver locations of an interface.
typedef struct slk_linked_slots {
  // How many there are for each vertex.
  uint32_t slots;
  // How many there are for patch data, which is numbered apart.
  uint32_t patch_slots;
} slk_linked_slots;

// A scalar, a vector or an opaque type, whose size slk_lower_io asks for.
typedef struct slk_size_query {
  // The host's tag of a resource or foreign type; else 0.
  uint64_t tag;
  // enum slk_scalar_kind
  uint32_t scalar;
  // The width of each component.
  uint32_t bits;
  // 1 to 16, or 0 for a resource or foreign type.
  uint32_t components;
  // 1 in an input, an output or a bindless uniform.
  uint32_t bindless;
} slk_size_query;

// Gives the driver locations that a type takes. Matrices, arrays and structs add up their parts.
typedef uint32_t (*slk_type_size)(const struct slk_size_query *query, void *data);

// Says whether to split the load or store with this origin tag.
typedef bool (*slk_inst_filter)(uint64_t origin, void *data);

// A program's state and the driver's limits. A number that is zero takes its default.
typedef struct slk_match_options {
  // sizeof(slk_match_options)
  uint32_t size;
  // SLK_MATCH flags.
  uint32_t flags;
  // NULL for SLK_TARGET_DEFAULT with SLK_PACKING_FILL_BESIDE_ARRAYS.
  const struct slk_target *target;
  // The list given to glTransformFeedbackVaryings.
  const char *const *xfb_varyings;
  // The length of `xfb_varyings`.
  uint32_t xfb_varying_count;
  // The number of `#version`: by default 460, or 320 for ES.
  uint32_t version;
  // Transform-feedback buffers: 4 by default and at most.
  uint32_t max_xfb_buffers;
  // Components in an interleaved buffer: 64 by default.
  uint32_t max_interleaved_components;
  // Components in a separate buffer: 4 by default.
  uint32_t max_separate_components;
  // Zero.
  uint32_t reserved;
} slk_match_options;

// Components of one output slot that go to consecutive words of a buffer.
typedef struct slk_capture {
  // The index in `xfb_varyings` that asks for it, or SLK_NONE if the shader's qualifiers do.
  uint32_t entry;
  // enum slk_location_kind
  uint32_t location_kind;
  // The slot, as in slk_qualifiers.
  uint32_t location;
  // The first component.
  uint32_t component;
  // The number of 32-bit components.
  uint32_t count;
  // The geometry stream.
  uint32_t stream;
  // The buffer's index.
  uint32_t buffer;
  // Bytes from the start of the vertex.
  uint32_t offset;
} slk_capture;

// The result of matching, as structs.
typedef struct slk_match_desc {
  // sizeof(slk_match_desc)
  uint32_t size;
  // The length of `captures`.
  uint32_t capture_count;
  // The length of `warnings`.
  uint32_t warning_count;
  // Zero.
  uint32_t reserved;
  // Bytes between vertices in each transform-feedback buffer.
  uint32_t strides[4];
  // What transform feedback writes, by buffer and offset.
  const struct slk_capture *captures;
  // Lines for the program's info log.
  const char *const *warnings;
} slk_match_desc;

// Where a constant's value is in the data. It has the layout of VkSpecializationMapEntry.
typedef struct slk_specialization_entry {
  // The constant's id. One that the module lacks is ignored.
  uint32_t id;
  // The first byte.
  uint32_t offset;
  // The number of bytes.
  size_t size;
} slk_specialization_entry;

// Values for specialization constants. It has the layout of VkSpecializationInfo.
typedef struct slk_specialization_info {
  // The length of `entries`.
  uint32_t entry_count;
  // The constants.
  const struct slk_specialization_entry *entries;
  // The number of bytes in `data`.
  size_t data_size;
  // Their values.
  const void *data;
} slk_specialization_info;

// One stage of a pipeline, as in VkPipelineShaderStageCreateInfo.
typedef struct slk_spirv_stage {
  // sizeof(slk_spirv_stage), in every item of an array.
  uint32_t size;
  // enum slk_stage
  uint32_t stage;
  // The module, in either byte order.
  const uint32_t *words;
  // The length of `words`.
  size_t word_count;
  // The entry point's name, or NULL for the module's only one of this stage.
  const char *entry;
  // NULL for none. Other constants are unknown, unless SLK_LINK_FREEZE_SPECIALIZATIONS is set.
  const struct slk_specialization_info *specialization;
  // What errors call the module, or NULL.
  const char *name;
} slk_spirv_stage;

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

// The estimated cost of one run of a stage, by the target's prices.
typedef struct slk_report_cost {
  // Before linking, or SLK_NO_COST.
  int64_t before;
  // After linking, or SLK_NO_COST.
  int64_t after;
} slk_report_cost;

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
  // One for each of `stages`.
  const struct slk_report_cost *stage_costs;
  // By boundary and varying: what computing it in the consumer would add to each run of that, or SLK_NO_COST.
  const int64_t *const *costs_of_moving;
} slk_report_desc;

// What a shader declares and does. Names and numbers are those of Gallium's tgsi_shader_info.
typedef struct slk_scan_info {
  // sizeof(slk_scan_info)
  uint32_t size;
  // PIPE_SHADER_*
  uint32_t processor;
  // 1 if the shader is empty, else 2.
  uint32_t num_instructions;
  // Instructions with SLK_EFFECT_PLAIN_SAMPLE: opcode_count[TGSI_OPCODE_TEX].
  uint32_t num_tex_instructions;
  // By TGSI_PROPERTY.
  uint32_t properties[SLK_SCAN_PROPERTIES];
  // By TGSI_FILE: the highest index of a constant, input, output, sampler, image or sampler
  // view. It is -1 if there is none, and in the other files.
  int32_t file_max[SLK_SCAN_FILES];
  // By TGSI_FILE: the declared samplers, images and sampler views.
  uint32_t file_mask[SLK_SCAN_FILES];
  // The bits of TGSI_FILE_INPUT and TGSI_FILE_OUTPUT, if a computed index reaches them.
  uint32_t indirect_files;
  // The default block is bit 0, and uniform buffers follow it.
  uint32_t const_buffers_declared;
  // The declared sampler views.
  uint32_t samplers_declared;
  uint32_t images_declared;
  // One more than the highest driver location of an input.
  uint32_t num_inputs;
  // The driver locations at which an output sits.
  uint32_t num_outputs;
  uint32_t num_stream_output_components[4];
  // Four bits for each colour input.
  uint32_t colors_read;
  // One bit for each colour output.
  uint32_t colors_written;
  uint32_t num_written_clipdistance;
  uint32_t num_written_culldistance;
  uint32_t clipdist_writemask;
  uint32_t culldist_writemask;
  // TGSI_SEMANTIC_*, by driver location like the arrays after it.
  uint8_t input_semantic_name[SLK_SCAN_SLOTS];
  uint8_t input_semantic_index[SLK_SCAN_SLOTS];
  // TGSI_INTERPOLATE_*
  uint8_t input_interpolate[SLK_SCAN_SLOTS];
  // TGSI_INTERPOLATE_LOC_*
  uint8_t input_interpolate_loc[SLK_SCAN_SLOTS];
  // The components that a fragment shader reads.
  uint8_t input_usage_mask[SLK_SCAN_SLOTS];
  uint8_t output_semantic_name[SLK_SCAN_SLOTS];
  uint8_t output_semantic_index[SLK_SCAN_SLOTS];
  uint8_t output_usagemask[SLK_SCAN_SLOTS];
  // Two bits for each component.
  uint8_t output_streams[SLK_SCAN_SLOTS];
  bool reads_pervertex_outputs;
  bool reads_perpatch_outputs;
  bool reads_tessfactor_outputs;
  bool reads_samplemask;
  bool reads_tess_factors;
  bool writes_position;
  bool writes_psize;
  bool writes_clipvertex;
  bool writes_edgeflag;
  bool writes_layer;
  bool writes_viewport_index;
  bool writes_primid;
  bool writes_z;
  bool writes_stencil;
  bool writes_samplemask;
  bool writes_memory;
  bool uses_derivatives;
  bool uses_kill;
  bool uses_fbfetch;
  bool uses_vertexid;
  bool uses_vertexid_nobase;
  bool uses_instanceid;
  bool uses_drawid;
  bool uses_basevertex;
  bool uses_primid;
  bool uses_invocationid;
  bool uses_frontface;
  bool uses_grid_size;
  bool uses_block_size;
  bool uses_thread_id[3];
  bool uses_block_id[3];
  bool uses_persp_center;
  bool uses_persp_centroid;
  bool uses_persp_sample;
  bool uses_persp_opcode_interp_centroid;
  bool uses_persp_opcode_interp_sample;
  bool uses_persp_opcode_interp_offset;
  bool uses_linear_center;
  bool uses_linear_centroid;
  bool uses_linear_sample;
  bool uses_linear_opcode_interp_centroid;
  bool uses_linear_opcode_interp_sample;
  bool uses_linear_opcode_interp_offset;
  bool uses_bindless_samplers;
  bool uses_bindless_images;
  bool uses_bindless_image_load;
  bool uses_bindless_image_store;
  bool uses_bindless_image_atomic;
  bool uses_bindless_buffer_load;
  bool uses_bindless_buffer_store;
  bool uses_bindless_buffer_atomic;
  // Zero.
  uint8_t reserved[1];
} slk_scan_info;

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

// Fills in costs, whose size must be set, from an SLK_COSTS preset.
slk_result slk_costs_preset(uint32_t preset, struct slk_costs *costs, struct slk_error **error);

// As slk_shader_export, but with only the instructions that a host must touch. `imported` is the
// description that the shader, or the one that it is a clone of, was imported from.
//
// Each block lists, in order, its new instructions and those whose operands or slk_io changed.
// Among them, with SLK_EDIT_UNCHANGED, are their other operands and the last kept instruction
// ahead of each new one. An operand that was imported with origin 0 is listed as if it were new.
// Instructions that have left their blocks come last, with SLK_EDIT_REMOVED.
slk_result slk_shader_export_edits(const struct slk_shader *shader,
                                   const slk_shader_desc *imported,
                                   slk_shader_desc **edits,
                                   struct slk_error **error);

// Links the stages of one pipeline, given in any order. `options` may be NULL. So may `report`,
// and linking is then faster.
slk_result slk_link_pipeline(struct slk_shader *const *shaders,
                             uint32_t shader_count,
                             const struct slk_link_options *options,
                             struct slk_report **report,
                             struct slk_error **error);

// Makes private each input or output of which the other stage uses no component. `mode` is
// SLK_INPUTS or SLK_OUTPUTS, or the enum slk_mode of either.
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

// Numbers a shader's inputs or outputs densely from 0, in the order of their locations, and gives
// the count. `mode` is as for slk_remove_unused_io_vars, and `flags` holds SLK_LOCATIONS bits. A
// block whose members have locations of their own is first split into its members.
slk_result slk_assign_io_var_locations(struct slk_shader *shader,
                                       uint32_t mode,
                                       uint32_t flags,
                                       uint32_t *slots,
                                       bool *changed,
                                       struct slk_error **error);

// Gives each output of `producer` and input of `consumer` the number of slots below its own in
// the union of both sides' slots. Blocks are split as by slk_assign_io_var_locations.
slk_result slk_assign_linked_io_var_locations(struct slk_shader *producer,
                                              struct slk_shader *consumer,
                                              struct slk_linked_slots *counts,
                                              bool *changed,
                                              struct slk_error **error);

// Turns locals, and what the SLK_REGISTERS bits in `flags` add, into registers and accesses by
// offset. Sizes are tight, in scalars. A variable whose address is passed on stays a variable.
slk_result slk_lower_variables_scalar(struct slk_shader *shader,
                                      uint32_t flags,
                                      bool *changed,
                                      struct slk_error **error);

// Turns accesses to the variables in `modes` into loads and stores by driver location, component
// and offset. If no variable of a mode has a driver location, they are assigned first. `flags`
// holds SLK_LOWER_IO bits. `type_size` gets `data`, must not use the shader, and may be NULL to
// count slots.
slk_result slk_lower_io(struct slk_shader *shader,
                        uint32_t modes,
                        uint32_t flags,
                        slk_type_size type_size,
                        void *data,
                        bool *changed,
                        struct slk_error **error);

// Splits each lowered load and store of a vector in `modes` into one for each component that it
// accesses. `filter` gets `data`, must not use the shader, and may be NULL to split them all.
slk_result slk_lower_io_to_scalar(struct slk_shader *shader,
                                  uint32_t modes,
                                  slk_inst_filter filter,
                                  void *data,
                                  bool *changed,
                                  struct slk_error **error);

// Splits the variables in `modes` into one for each component, keeping array levels, and rewrites
// the accesses to them. `flags` holds SLK_SPLIT bits.
slk_result slk_lower_io_to_scalar_early(struct slk_shader *shader,
                                        uint32_t modes,
                                        uint32_t flags,
                                        bool *changed,
                                        struct slk_error **error);

// Makes the lowered loads and stores of medium and low precision fragment outputs, and of such
// varyings in the mask, 16-bit. Both sides of an interface need the same mask, such as the one
// from slk_mediump_varyings. `flags` holds SLK_MEDIUMP bits.
slk_result slk_lower_mediump_io(struct slk_shader *shader,
                                uint32_t modes,
                                const slk_slot_mask *varyings,
                                uint32_t flags,
                                bool *changed,
                                struct slk_error **error);

// Gives the slots that slk_lower_mediump_io with `flags` would narrow alike and in full on both
// sides of an interface whose I/O is lowered.
slk_result slk_mediump_varyings(const struct slk_shader *producer,
                                const struct slk_shader *consumer,
                                uint32_t flags,
                                slk_slot_mask *varyings,
                                struct slk_error **error);

// Matches the varyings of an OpenGL program, whose shaders are in pipeline order, by location or
// else by name. It resolves the transform-feedback list, gives out locations, and makes private
// what nothing reads or captures. `options` and `result` may be NULL.
slk_result slk_match_varyings(struct slk_shader *const *shaders,
                              uint32_t shader_count,
                              const struct slk_match_options *options,
                              struct slk_match **result,
                              bool *changed,
                              struct slk_error **error);

// Fills in a description, whose size must be set. It points into the result.
slk_result slk_match_describe(const struct slk_match *result,
                              struct slk_match_desc *desc,
                              struct slk_error **error);

// Frees the result of matching.
void slk_match_destroy(struct slk_match *result);

// Gives SLK_VAR_ALWAYS_ACTIVE_IO to each input that shares a component with such an output.
slk_result slk_link_xfb_varyings(struct slk_shader *producer,
                                 struct slk_shader *consumer,
                                 bool *changed,
                                 struct slk_error **error);

// Gives an output, and the input that starts at its location and component, one precision.
slk_result slk_link_varying_precision(struct slk_shader *producer,
                                      struct slk_shader *consumer,
                                      bool *changed,
                                      struct slk_error **error);

// Fills in a target, whose size must be set, from an SLK_TARGET preset.
slk_result slk_target_preset(uint32_t preset, struct slk_target *target, struct slk_error **error);

// Analyses a copy of a shader.
slk_result slk_prepare_shader(const struct slk_shader *shader,
                              struct slk_prepared_shader **prepared,
                              struct slk_error **error);

// As slk_link_pipeline on copies of the shaders. `linked` has room for `stage_count` new shaders,
// which come in the order of `stages`.
slk_result slk_link_prepared_shaders(const struct slk_prepared_shader *const *stages,
                                     uint32_t stage_count,
                                     const struct slk_link_options *options,
                                     struct slk_shader **linked,
                                     struct slk_report **report,
                                     struct slk_error **error);

// Frees a prepared shader. What was linked from it stays.
void slk_prepared_shader_destroy(struct slk_prepared_shader *prepared);

// Specializes, reads and analyses one stage, and keeps no pointer into it. Of `options`, which may
// be NULL, only those on specialization count.
slk_result slk_prepare_spirv(const struct slk_spirv_stage *stage,
                             const struct slk_link_options *options,
                             struct slk_prepared_spirv **prepared,
                             struct slk_error **error);

// As slk_link_spirv_stages, in less time. A constant keeps the value that it was prepared with.
// Options that fix any other cost the time of preparing again.
slk_result slk_link_prepared_spirv(const struct slk_prepared_spirv *const *stages,
                                   uint32_t stage_count,
                                   const struct slk_link_options *options,
                                   struct slk_spirv_outputs **outputs,
                                   struct slk_report **report,
                                   struct slk_error **error);

// Frees a prepared stage. What was linked from it stays.
void slk_prepared_spirv_destroy(struct slk_prepared_spirv *prepared);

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

// Summarizes a shader into `info`, whose size must be set. Inputs and outputs need locations and
// driver locations. Without `need_texcoord`, texture and point coordinates are generic.
slk_result slk_scan_shader(const struct slk_shader *shader,
                           bool need_texcoord,
                           struct slk_scan_info *info,
                           struct slk_error **error);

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

// Frees a description that slk_shader_export or slk_shader_export_edits made.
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

// The linked form of the input module or stage at `index`, in the same byte order. It points
// into `outputs`.
slk_result slk_spirv_outputs_get(const struct slk_spirv_outputs *outputs,
                                 uint32_t index,
                                 const uint32_t **words,
                                 size_t *word_count,
                                 struct slk_error **error);

// Says whether the words at `index` differ from those that were given.
slk_result slk_spirv_outputs_changed(const struct slk_spirv_outputs *outputs,
                                     uint32_t index,
                                     bool *changed,
                                     struct slk_error **error);

// Frees linked modules.
void slk_spirv_outputs_destroy(struct slk_spirv_outputs *outputs);

// Makes a shader from the one entry point that `inputs` chooses, to scan, lower or export it.
slk_result slk_shader_read_spirv(const struct slk_spirv_inputs *inputs,
                                 struct slk_shader **shader,
                                 struct slk_error **error);

// Links the stages of one pipeline, given in any order. Two of them may have the same words.
// `outputs` gets one module for each, with no other entry point if it changed. Create the pipeline
// with the same entry names and specialization data as before. `options` may be NULL. So may
// `report`, and linking is then faster.
slk_result slk_link_spirv_stages(const struct slk_spirv_stage *stages,
                                 uint32_t stage_count,
                                 const struct slk_link_options *options,
                                 struct slk_spirv_outputs **outputs,
                                 struct slk_report **report,
                                 struct slk_error **error);

// Frees a string that a call gave through a `char **`.
void slk_string_destroy(char *string);

// Makes a shader from IR text.
slk_result slk_shader_parse(const char *text, struct slk_shader **shader, struct slk_error **error);

// Writes a shader as IR text, to be freed with slk_string_destroy.
slk_result slk_shader_print(const struct slk_shader *shader, char **text, struct slk_error **error);

// The SLK_VERSION of the library that is running.
uint32_t slk_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* STAGELINK_H */
