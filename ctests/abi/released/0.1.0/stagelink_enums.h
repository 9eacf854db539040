/* SPDX-License-Identifier: MIT */

/* The numbers that the fields of stagelink_shader.h take. None ever changes; later versions add
 * more. */

#ifndef STAGELINK_ENUMS_H
#define STAGELINK_ENUMS_H

/* A shader stage. Stages compare in pipeline order. */
enum slk_stage {
    SLK_STAGE_VERTEX = 0,
    SLK_STAGE_TESS_CONTROL = 1,
    SLK_STAGE_TESS_EVAL = 2,
    SLK_STAGE_GEOMETRY = 3,
    SLK_STAGE_TASK = 4,
    SLK_STAGE_MESH = 5,
    SLK_STAGE_FRAGMENT = 6,
    SLK_STAGE_COMPUTE = 7,
};

/* A kind of primitive. */
enum slk_primitive {
    SLK_PRIMITIVE_UNSPECIFIED = 0,
    SLK_PRIMITIVE_POINTS = 1,
    SLK_PRIMITIVE_LINES = 2,
    SLK_PRIMITIVE_LINE_STRIP = 3,
    SLK_PRIMITIVE_LINES_ADJACENCY = 4,
    SLK_PRIMITIVE_TRIANGLES = 5,
    SLK_PRIMITIVE_TRIANGLE_STRIP = 6,
    SLK_PRIMITIVE_TRIANGLES_ADJACENCY = 7,
    SLK_PRIMITIVE_QUADS = 8,
    SLK_PRIMITIVE_ISOLINES = 9,
};

/* How the tessellator divides an edge. */
enum slk_spacing {
    SLK_SPACING_UNSPECIFIED = 0,
    SLK_SPACING_EQUAL = 1,
    SLK_SPACING_FRACTIONAL_ODD = 2,
    SLK_SPACING_FRACTIONAL_EVEN = 3,
};

/* How a fragment shader promises to change depth. */
enum slk_depth_layout {
    SLK_DEPTH_LAYOUT_NONE = 0,
    SLK_DEPTH_LAYOUT_ANY = 1,
    SLK_DEPTH_LAYOUT_GREATER = 2,
    SLK_DEPTH_LAYOUT_LESS = 3,
    SLK_DEPTH_LAYOUT_UNCHANGED = 4,
};

/* Yes-or-no properties of a shader. */
enum slk_shader_flags {
    SLK_SHADER_WINDOW_SPACE_POSITION = 1 << 0,
    SLK_SHADER_POINT_MODE = 1 << 1,
    SLK_SHADER_CCW = 1 << 2,
    SLK_SHADER_EARLY_FRAGMENT_TESTS = 1 << 3,
    SLK_SHADER_POST_DEPTH_COVERAGE = 1 << 4,
    SLK_SHADER_PIXEL_CENTER_INTEGER = 1 << 5,
    /* Must run once for each sample, though the input that asked for it is gone. */
    SLK_SHADER_SAMPLE_SHADING = 1 << 6,
    /* Infinities, NaNs and signed zeros must be preserved. */
    SLK_SHADER_PRESERVE_INF_NAN = 1 << 7,
    /* Asks for a rounding or denormal mode, so float arithmetic is neither folded nor moved. */
    SLK_SHADER_FLOAT_CONTROLS = 1 << 8,
    /* 16-bit values can only be loaded, stored and converted, so they are never split or folded. */
    SLK_SHADER_STORAGE_ONLY_16_BIT = 1 << 9,
};

/* What a type is, and which fields of slk_type it uses. */
enum slk_type_kind {
    SLK_TYPE_VOID = 0,
    /* scalar, bits */
    SLK_TYPE_SCALAR = 1,
    /* element (a scalar), count (2 to 16) */
    SLK_TYPE_VECTOR = 2,
    /* element (a column vector), count (2 to 4) */
    SLK_TYPE_MATRIX = 3,
    /* element, count, length, stride, tag */
    SLK_TYPE_ARRAY = 4,
    /* first_member, count, name, tag */
    SLK_TYPE_STRUCT = 5,
    /* An interface block, with the fields of a struct. */
    SLK_TYPE_BLOCK = 6,
    /* element (what it points to) */
    SLK_TYPE_POINTER = 7,
    /* resource, tag */
    SLK_TYPE_RESOURCE = 8,
    /* One that only the host knows: tag, bits (32 or 64 if it can be a varying, else 0) */
    SLK_TYPE_FOREIGN = 9,
};

/* What an array's count means. */
enum slk_length {
    SLK_LENGTH_FIXED = 0,
    /* It is the default of a specialization constant. */
    SLK_LENGTH_SPECIALIZED = 1,
    /* Nothing: the length is known only at run time. */
    SLK_LENGTH_RUNTIME = 2,
};

/* How a scalar's bits are read. */
enum slk_scalar_kind {
    SLK_SCALAR_BOOL = 0,
    SLK_SCALAR_INT = 1,
    SLK_SCALAR_UINT = 2,
    SLK_SCALAR_FLOAT = 3,
};

/* An opaque object that a shader names. */
enum slk_resource_kind {
    /* A sampler without a texture. */
    SLK_RESOURCE_SAMPLER = 0,
    /* A texture without a sampler. */
    SLK_RESOURCE_TEXTURE = 1,
    /* A texture with its sampler, as GLSL's sampler2D. */
    SLK_RESOURCE_SAMPLED_TEXTURE = 2,
    SLK_RESOURCE_IMAGE = 3,
    SLK_RESOURCE_ATOMIC_COUNTER = 4,
};

/* Where a variable is stored. */
enum slk_mode {
    SLK_MODE_IN = 0,
    SLK_MODE_OUT = 1,
    SLK_MODE_SYSTEM = 2,
    /* A default-block uniform, sampler, texture or image. */
    SLK_MODE_UNIFORM = 3,
    SLK_MODE_UNIFORM_BUFFER = 4,
    SLK_MODE_PUSH_CONSTANT = 5,
    SLK_MODE_STORAGE_BUFFER = 6,
    /* A global of which each invocation has its own. */
    SLK_MODE_PRIVATE = 7,
    /* Belongs to one function. */
    SLK_MODE_LOCAL = 8,
    /* Shared by a workgroup. */
    SLK_MODE_SHARED = 9,
    /* Storage that only the host knows. Every write to it is kept. */
    SLK_MODE_FOREIGN = 10,
};

/* How a fragment shader input varies across a primitive. */
enum slk_interpolation {
    /* Not stated. */
    SLK_INTERPOLATION_NONE = 0,
    SLK_INTERPOLATION_SMOOTH = 1,
    SLK_INTERPOLATION_FLAT = 2,
    SLK_INTERPOLATION_NOPERSPECTIVE = 3,
    /* The shader reads the vertices' values and interpolates them itself. */
    SLK_INTERPOLATION_EXPLICIT = 4,
};

/* The point of a pixel at which an input is interpolated. */
enum slk_sampling {
    SLK_SAMPLING_CENTER = 0,
    SLK_SAMPLING_CENTROID = 1,
    /* The sample that is being shaded. */
    SLK_SAMPLING_SAMPLE = 2,
    /* The sample that an operand names. */
    SLK_SAMPLING_AT_SAMPLE = 3,
    /* The offset from the centre that an operand gives. */
    SLK_SAMPLING_AT_OFFSET = 4,
};

/* A GLSL precision qualifier. */
enum slk_precision {
    /* Not stated. */
    SLK_PRECISION_NONE = 0,
    SLK_PRECISION_HIGHP = 1,
    SLK_PRECISION_MEDIUMP = 2,
    SLK_PRECISION_LOWP = 3,
};

/* Yes-or-no qualifiers of a variable, member or lowered access. */
enum slk_var_flags {
    SLK_VAR_CENTROID = 1 << 0,
    SLK_VAR_SAMPLE = 1 << 1,
    SLK_VAR_PATCH = 1 << 2,
    /* Has an outer array with one element for each view. */
    SLK_VAR_PER_VIEW = 1 << 3,
    SLK_VAR_PER_PRIMITIVE = 1 << 4,
    /* A fragment shader input with an outer array of the primitive's vertices. */
    SLK_VAR_PER_VERTEX = 1 << 5,
    /* An array of scalars stored four to a slot. */
    SLK_VAR_COMPACT = 1 << 6,
    SLK_VAR_INVARIANT = 1 << 7,
    SLK_VAR_BINDLESS = 1 << 8,
    /* The source gave the location. */
    SLK_VAR_EXPLICIT_LOCATION = 1 << 9,
    /* Something outside the pipeline sees it: it is never removed, split or moved. */
    SLK_VAR_ALWAYS_ACTIVE_IO = 1 << 10,
    SLK_VAR_EXPLICIT_XFB_BUFFER = 1 << 11,
    SLK_VAR_EXPLICIT_XFB_STRIDE = 1 << 12,
    /* The source gave a transform-feedback offset, so the output is captured. */
    SLK_VAR_EXPLICIT_XFB_OFFSET = 1 << 13,
    /* The source writes it somewhere. */
    SLK_VAR_ASSIGNED = 1 << 14,
    /* Transform feedback captures it. */
    SLK_VAR_IS_XFB = 1 << 15,
    /* Captured, and not read by the next stage. */
    SLK_VAR_IS_XFB_ONLY = 1 << 16,
    /* The operand of an interpolateAt*. */
    SLK_VAR_MUST_BE_SHADER_INPUT = 1 << 17,
    /* stream holds two bits for each component. */
    SLK_VAR_PACKED_STREAMS = 1 << 18,
    /* A fragment output that the shader reads from the framebuffer. */
    SLK_VAR_FB_FETCH = 1 << 19,
    /* Sits in the high 16 bits of its components. */
    SLK_VAR_HIGH_HALF = 1 << 20,
    /* Has qualifiers that only the host knows, so it is never split, moved or folded. */
    SLK_VAR_FOREIGN = 1 << 21,
    /* Copied from another stage: the origin tag is that of the variable there. */
    SLK_VAR_COPIED = 1 << 22,
};

/* What the number of a location counts. */
enum slk_location_kind {
    /* Nothing yet. A member without a location follows the member before it. */
    SLK_LOCATION_UNASSIGNED = 0,
    /* An slk_builtin. */
    SLK_LOCATION_BUILTIN = 1,
    /* A generic varying slot, vertex attribute, colour buffer or default-block uniform. */
    SLK_LOCATION_GENERIC = 2,
    /* A generic patch slot. Set SLK_VAR_PATCH too. */
    SLK_LOCATION_PATCH = 3,
    /* One of a driver's slots for two 16-bit vectors. */
    SLK_LOCATION_PACKED16 = 4,
    /* A fixed-function vertex attribute of OpenGL, in the host's numbering. */
    SLK_LOCATION_LEGACY_ATTRIBUTE = 5,
    /* An slk_system_value, for a variable of SLK_MODE_SYSTEM. */
    SLK_LOCATION_SYSTEM = 6,
};

/* An input or output with a fixed meaning. Numbers below 32 are also bits of a slot mask. */
enum slk_builtin {
    /* In a fragment shader, the fragment's coordinates. */
    SLK_BUILTIN_POSITION = 0,
    SLK_BUILTIN_COLOR0 = 1,
    SLK_BUILTIN_COLOR1 = 2,
    SLK_BUILTIN_FOG = 3,
    SLK_BUILTIN_TEXCOORD0 = 4,
    SLK_BUILTIN_TEXCOORD1 = 5,
    SLK_BUILTIN_TEXCOORD2 = 6,
    SLK_BUILTIN_TEXCOORD3 = 7,
    SLK_BUILTIN_TEXCOORD4 = 8,
    SLK_BUILTIN_TEXCOORD5 = 9,
    SLK_BUILTIN_TEXCOORD6 = 10,
    SLK_BUILTIN_TEXCOORD7 = 11,
    SLK_BUILTIN_POINT_SIZE = 12,
    SLK_BUILTIN_BACK_COLOR0 = 13,
    SLK_BUILTIN_BACK_COLOR1 = 14,
    SLK_BUILTIN_EDGE_FLAG = 15,
    SLK_BUILTIN_CLIP_VERTEX = 16,
    SLK_BUILTIN_CLIP_DISTANCE0 = 17,
    SLK_BUILTIN_CLIP_DISTANCE1 = 18,
    SLK_BUILTIN_CULL_DISTANCE0 = 19,
    SLK_BUILTIN_CULL_DISTANCE1 = 20,
    SLK_BUILTIN_PRIMITIVE_ID = 21,
    SLK_BUILTIN_LAYER = 22,
    SLK_BUILTIN_VIEWPORT = 23,
    /* Outside a fragment shader, the primitive's shading rate. */
    SLK_BUILTIN_FACE = 24,
    SLK_BUILTIN_POINT_COORD = 25,
    /* In a mesh shader, the primitive count. */
    SLK_BUILTIN_TESS_LEVEL_OUTER = 26,
    /* In a mesh shader, the primitive indices. */
    SLK_BUILTIN_TESS_LEVEL_INNER = 27,
    /* In a mesh shader, whether to cull the primitive. */
    SLK_BUILTIN_BOUNDING_BOX0 = 28,
    SLK_BUILTIN_BOUNDING_BOX1 = 29,
    SLK_BUILTIN_VIEW_INDEX = 30,
    SLK_BUILTIN_VIEWPORT_MASK = 31,
    SLK_BUILTIN_FRAG_DEPTH = 32,
    SLK_BUILTIN_FRAG_STENCIL = 33,
    /* The colour that goes to every colour buffer. */
    SLK_BUILTIN_FRAG_COLOR = 34,
    SLK_BUILTIN_SAMPLE_MASK = 35,
    /* One that only the host knows. It is always kept. */
    SLK_BUILTIN_OTHER = 36,
};

/* A value that the hardware supplies without a slot. */
enum slk_system_value {
    /* One that only the host knows. */
    SLK_SYSTEM_OTHER = 0,
    SLK_SYSTEM_VERTEX_ID = 1,
    SLK_SYSTEM_VERTEX_ID_ZERO_BASE = 2,
    SLK_SYSTEM_INSTANCE_ID = 3,
    SLK_SYSTEM_DRAW_ID = 4,
    SLK_SYSTEM_BASE_VERTEX = 5,
    SLK_SYSTEM_BASE_INSTANCE = 6,
    SLK_SYSTEM_PRIMITIVE_ID = 7,
    SLK_SYSTEM_INVOCATION_ID = 8,
    SLK_SYSTEM_PATCH_VERTICES = 9,
    SLK_SYSTEM_TESS_COORD = 10,
    SLK_SYSTEM_TESS_LEVEL_OUTER = 11,
    SLK_SYSTEM_TESS_LEVEL_INNER = 12,
    SLK_SYSTEM_FRAG_COORD = 13,
    SLK_SYSTEM_FRONT_FACE = 14,
    SLK_SYSTEM_POINT_COORD = 15,
    SLK_SYSTEM_SAMPLE_ID = 16,
    SLK_SYSTEM_SAMPLE_POSITION = 17,
    SLK_SYSTEM_SAMPLE_MASK = 18,
    SLK_SYSTEM_GRID_SIZE = 19,
    SLK_SYSTEM_BLOCK_SIZE = 20,
    SLK_SYSTEM_THREAD_ID = 21,
    SLK_SYSTEM_BLOCK_ID = 22,
};

/* Which of a struct's optional fields are set. */
enum slk_has {
    SLK_HAS_DRIVER_LOCATION = 1 << 0,
    SLK_HAS_BINDING = 1 << 1,
    SLK_HAS_INITIALIZER = 1 << 2,
    SLK_HAS_FUNCTION = 1 << 3,
    SLK_HAS_OFFSET = 1 << 4,
    SLK_HAS_NEXT_STAGE = 1 << 5,
};

#endif
