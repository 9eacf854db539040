/* Written by scripts/abi-baseline. Do not edit. */
CONSTANT(SLK_STAGE_VERTEX, 0)
CONSTANT(SLK_STAGE_TESS_CONTROL, 1)
CONSTANT(SLK_STAGE_TESS_EVAL, 2)
CONSTANT(SLK_STAGE_GEOMETRY, 3)
CONSTANT(SLK_STAGE_TASK, 4)
CONSTANT(SLK_STAGE_MESH, 5)
CONSTANT(SLK_STAGE_FRAGMENT, 6)
CONSTANT(SLK_STAGE_COMPUTE, 7)
CONSTANT(SLK_PRIMITIVE_UNSPECIFIED, 0)
CONSTANT(SLK_PRIMITIVE_POINTS, 1)
CONSTANT(SLK_PRIMITIVE_LINES, 2)
CONSTANT(SLK_PRIMITIVE_LINE_STRIP, 3)
CONSTANT(SLK_PRIMITIVE_LINES_ADJACENCY, 4)
CONSTANT(SLK_PRIMITIVE_TRIANGLES, 5)
CONSTANT(SLK_PRIMITIVE_TRIANGLE_STRIP, 6)
CONSTANT(SLK_PRIMITIVE_TRIANGLES_ADJACENCY, 7)
CONSTANT(SLK_PRIMITIVE_QUADS, 8)
CONSTANT(SLK_PRIMITIVE_ISOLINES, 9)
CONSTANT(SLK_SPACING_UNSPECIFIED, 0)
CONSTANT(SLK_SPACING_EQUAL, 1)
CONSTANT(SLK_SPACING_FRACTIONAL_ODD, 2)
CONSTANT(SLK_SPACING_FRACTIONAL_EVEN, 3)
CONSTANT(SLK_DEPTH_LAYOUT_NONE, 0)
CONSTANT(SLK_DEPTH_LAYOUT_ANY, 1)
CONSTANT(SLK_DEPTH_LAYOUT_GREATER, 2)
CONSTANT(SLK_DEPTH_LAYOUT_LESS, 3)
CONSTANT(SLK_DEPTH_LAYOUT_UNCHANGED, 4)
CONSTANT(SLK_SHADER_WINDOW_SPACE_POSITION, 1 << 0)
CONSTANT(SLK_SHADER_POINT_MODE, 1 << 1)
CONSTANT(SLK_SHADER_CCW, 1 << 2)
CONSTANT(SLK_SHADER_EARLY_FRAGMENT_TESTS, 1 << 3)
CONSTANT(SLK_SHADER_POST_DEPTH_COVERAGE, 1 << 4)
CONSTANT(SLK_SHADER_PIXEL_CENTER_INTEGER, 1 << 5)
CONSTANT(SLK_SHADER_SAMPLE_SHADING, 1 << 6)
CONSTANT(SLK_SHADER_PRESERVE_INF_NAN, 1 << 7)
CONSTANT(SLK_SHADER_FLOAT_CONTROLS, 1 << 8)
CONSTANT(SLK_SHADER_STORAGE_ONLY_16_BIT, 1 << 9)
CONSTANT(SLK_TYPE_VOID, 0)
CONSTANT(SLK_TYPE_SCALAR, 1)
CONSTANT(SLK_TYPE_VECTOR, 2)
CONSTANT(SLK_TYPE_MATRIX, 3)
CONSTANT(SLK_TYPE_ARRAY, 4)
CONSTANT(SLK_TYPE_STRUCT, 5)
CONSTANT(SLK_TYPE_BLOCK, 6)
CONSTANT(SLK_TYPE_POINTER, 7)
CONSTANT(SLK_TYPE_RESOURCE, 8)
CONSTANT(SLK_TYPE_FOREIGN, 9)
CONSTANT(SLK_LENGTH_FIXED, 0)
CONSTANT(SLK_LENGTH_SPECIALIZED, 1)
CONSTANT(SLK_LENGTH_RUNTIME, 2)
CONSTANT(SLK_SCALAR_BOOL, 0)
CONSTANT(SLK_SCALAR_INT, 1)
CONSTANT(SLK_SCALAR_UINT, 2)
CONSTANT(SLK_SCALAR_FLOAT, 3)
CONSTANT(SLK_RESOURCE_SAMPLER, 0)
CONSTANT(SLK_RESOURCE_TEXTURE, 1)
CONSTANT(SLK_RESOURCE_SAMPLED_TEXTURE, 2)
CONSTANT(SLK_RESOURCE_IMAGE, 3)
CONSTANT(SLK_RESOURCE_ATOMIC_COUNTER, 4)
CONSTANT(SLK_MODE_IN, 0)
CONSTANT(SLK_MODE_OUT, 1)
CONSTANT(SLK_MODE_SYSTEM, 2)
CONSTANT(SLK_MODE_UNIFORM, 3)
CONSTANT(SLK_MODE_UNIFORM_BUFFER, 4)
CONSTANT(SLK_MODE_PUSH_CONSTANT, 5)
CONSTANT(SLK_MODE_STORAGE_BUFFER, 6)
CONSTANT(SLK_MODE_PRIVATE, 7)
CONSTANT(SLK_MODE_LOCAL, 8)
CONSTANT(SLK_MODE_SHARED, 9)
CONSTANT(SLK_MODE_FOREIGN, 10)
CONSTANT(SLK_INTERPOLATION_NONE, 0)
CONSTANT(SLK_INTERPOLATION_SMOOTH, 1)
CONSTANT(SLK_INTERPOLATION_FLAT, 2)
CONSTANT(SLK_INTERPOLATION_NOPERSPECTIVE, 3)
CONSTANT(SLK_INTERPOLATION_EXPLICIT, 4)
CONSTANT(SLK_SAMPLING_CENTER, 0)
CONSTANT(SLK_SAMPLING_CENTROID, 1)
CONSTANT(SLK_SAMPLING_SAMPLE, 2)
CONSTANT(SLK_SAMPLING_AT_SAMPLE, 3)
CONSTANT(SLK_SAMPLING_AT_OFFSET, 4)
CONSTANT(SLK_PRECISION_NONE, 0)
CONSTANT(SLK_PRECISION_HIGHP, 1)
CONSTANT(SLK_PRECISION_MEDIUMP, 2)
CONSTANT(SLK_PRECISION_LOWP, 3)
CONSTANT(SLK_VAR_CENTROID, 1 << 0)
CONSTANT(SLK_VAR_SAMPLE, 1 << 1)
CONSTANT(SLK_VAR_PATCH, 1 << 2)
CONSTANT(SLK_VAR_PER_VIEW, 1 << 3)
CONSTANT(SLK_VAR_PER_PRIMITIVE, 1 << 4)
CONSTANT(SLK_VAR_PER_VERTEX, 1 << 5)
CONSTANT(SLK_VAR_COMPACT, 1 << 6)
CONSTANT(SLK_VAR_INVARIANT, 1 << 7)
CONSTANT(SLK_VAR_BINDLESS, 1 << 8)
CONSTANT(SLK_VAR_EXPLICIT_LOCATION, 1 << 9)
CONSTANT(SLK_VAR_ALWAYS_ACTIVE_IO, 1 << 10)
CONSTANT(SLK_VAR_EXPLICIT_XFB_BUFFER, 1 << 11)
CONSTANT(SLK_VAR_EXPLICIT_XFB_STRIDE, 1 << 12)
CONSTANT(SLK_VAR_EXPLICIT_XFB_OFFSET, 1 << 13)
CONSTANT(SLK_VAR_ASSIGNED, 1 << 14)
CONSTANT(SLK_VAR_IS_XFB, 1 << 15)
CONSTANT(SLK_VAR_IS_XFB_ONLY, 1 << 16)
CONSTANT(SLK_VAR_MUST_BE_SHADER_INPUT, 1 << 17)
CONSTANT(SLK_VAR_PACKED_STREAMS, 1 << 18)
CONSTANT(SLK_VAR_FB_FETCH, 1 << 19)
CONSTANT(SLK_VAR_HIGH_HALF, 1 << 20)
CONSTANT(SLK_VAR_FOREIGN, 1 << 21)
CONSTANT(SLK_VAR_COPIED, 1 << 22)
CONSTANT(SLK_LOCATION_UNASSIGNED, 0)
CONSTANT(SLK_LOCATION_BUILTIN, 1)
CONSTANT(SLK_LOCATION_GENERIC, 2)
CONSTANT(SLK_LOCATION_PATCH, 3)
CONSTANT(SLK_LOCATION_PACKED16, 4)
CONSTANT(SLK_LOCATION_LEGACY_ATTRIBUTE, 5)
CONSTANT(SLK_LOCATION_SYSTEM, 6)
CONSTANT(SLK_BUILTIN_POSITION, 0)
CONSTANT(SLK_BUILTIN_COLOR0, 1)
CONSTANT(SLK_BUILTIN_COLOR1, 2)
CONSTANT(SLK_BUILTIN_FOG, 3)
CONSTANT(SLK_BUILTIN_TEXCOORD0, 4)
CONSTANT(SLK_BUILTIN_TEXCOORD1, 5)
CONSTANT(SLK_BUILTIN_TEXCOORD2, 6)
CONSTANT(SLK_BUILTIN_TEXCOORD3, 7)
CONSTANT(SLK_BUILTIN_TEXCOORD4, 8)
CONSTANT(SLK_BUILTIN_TEXCOORD5, 9)
CONSTANT(SLK_BUILTIN_TEXCOORD6, 10)
CONSTANT(SLK_BUILTIN_TEXCOORD7, 11)
CONSTANT(SLK_BUILTIN_POINT_SIZE, 12)
CONSTANT(SLK_BUILTIN_BACK_COLOR0, 13)
CONSTANT(SLK_BUILTIN_BACK_COLOR1, 14)
CONSTANT(SLK_BUILTIN_EDGE_FLAG, 15)
CONSTANT(SLK_BUILTIN_CLIP_VERTEX, 16)
CONSTANT(SLK_BUILTIN_CLIP_DISTANCE0, 17)
CONSTANT(SLK_BUILTIN_CLIP_DISTANCE1, 18)
CONSTANT(SLK_BUILTIN_CULL_DISTANCE0, 19)
CONSTANT(SLK_BUILTIN_CULL_DISTANCE1, 20)
CONSTANT(SLK_BUILTIN_PRIMITIVE_ID, 21)
CONSTANT(SLK_BUILTIN_LAYER, 22)
CONSTANT(SLK_BUILTIN_VIEWPORT, 23)
CONSTANT(SLK_BUILTIN_FACE, 24)
CONSTANT(SLK_BUILTIN_POINT_COORD, 25)
CONSTANT(SLK_BUILTIN_TESS_LEVEL_OUTER, 26)
CONSTANT(SLK_BUILTIN_TESS_LEVEL_INNER, 27)
CONSTANT(SLK_BUILTIN_BOUNDING_BOX0, 28)
CONSTANT(SLK_BUILTIN_BOUNDING_BOX1, 29)
CONSTANT(SLK_BUILTIN_VIEW_INDEX, 30)
CONSTANT(SLK_BUILTIN_VIEWPORT_MASK, 31)
CONSTANT(SLK_BUILTIN_FRAG_DEPTH, 32)
CONSTANT(SLK_BUILTIN_FRAG_STENCIL, 33)
CONSTANT(SLK_BUILTIN_FRAG_COLOR, 34)
CONSTANT(SLK_BUILTIN_SAMPLE_MASK, 35)
CONSTANT(SLK_BUILTIN_OTHER, 36)
CONSTANT(SLK_SYSTEM_OTHER, 0)
CONSTANT(SLK_SYSTEM_VERTEX_ID, 1)
CONSTANT(SLK_SYSTEM_VERTEX_ID_ZERO_BASE, 2)
CONSTANT(SLK_SYSTEM_INSTANCE_ID, 3)
CONSTANT(SLK_SYSTEM_DRAW_ID, 4)
CONSTANT(SLK_SYSTEM_BASE_VERTEX, 5)
CONSTANT(SLK_SYSTEM_BASE_INSTANCE, 6)
CONSTANT(SLK_SYSTEM_PRIMITIVE_ID, 7)
CONSTANT(SLK_SYSTEM_INVOCATION_ID, 8)
CONSTANT(SLK_SYSTEM_PATCH_VERTICES, 9)
CONSTANT(SLK_SYSTEM_TESS_COORD, 10)
CONSTANT(SLK_SYSTEM_TESS_LEVEL_OUTER, 11)
CONSTANT(SLK_SYSTEM_TESS_LEVEL_INNER, 12)
CONSTANT(SLK_SYSTEM_FRAG_COORD, 13)
CONSTANT(SLK_SYSTEM_FRONT_FACE, 14)
CONSTANT(SLK_SYSTEM_POINT_COORD, 15)
CONSTANT(SLK_SYSTEM_SAMPLE_ID, 16)
CONSTANT(SLK_SYSTEM_SAMPLE_POSITION, 17)
CONSTANT(SLK_SYSTEM_SAMPLE_MASK, 18)
CONSTANT(SLK_SYSTEM_GRID_SIZE, 19)
CONSTANT(SLK_SYSTEM_BLOCK_SIZE, 20)
CONSTANT(SLK_SYSTEM_THREAD_ID, 21)
CONSTANT(SLK_SYSTEM_BLOCK_ID, 22)
CONSTANT(SLK_HAS_DRIVER_LOCATION, 1 << 0)
CONSTANT(SLK_HAS_BINDING, 1 << 1)
CONSTANT(SLK_HAS_INITIALIZER, 1 << 2)
CONSTANT(SLK_HAS_FUNCTION, 1 << 3)
CONSTANT(SLK_HAS_OFFSET, 1 << 4)
CONSTANT(SLK_HAS_NEXT_STAGE, 1 << 5)
CONSTANT(SLK_OP_UNDEF, 1)
CONSTANT(SLK_OP_CONST, 2)
CONSTANT(SLK_OP_SPEC_CONST, 3)
CONSTANT(SLK_OP_VAR, 4)
CONSTANT(SLK_OP_PARAM, 5)
CONSTANT(SLK_OP_PHI, 6)
CONSTANT(SLK_OP_COPY, 7)
CONSTANT(SLK_OP_CONSTRUCT, 8)
CONSTANT(SLK_OP_EXTRACT, 9)
CONSTANT(SLK_OP_INSERT, 10)
CONSTANT(SLK_OP_SHUFFLE, 11)
CONSTANT(SLK_OP_SELECT, 12)
CONSTANT(SLK_OP_BITCAST, 13)
CONSTANT(SLK_OP_FOREIGN, 14)
CONSTANT(SLK_OP_CALL, 15)
CONSTANT(SLK_OP_FNEG, 20)
CONSTANT(SLK_OP_FADD, 21)
CONSTANT(SLK_OP_FSUB, 22)
CONSTANT(SLK_OP_FMUL, 23)
CONSTANT(SLK_OP_FDIV, 24)
CONSTANT(SLK_OP_FMA, 25)
CONSTANT(SLK_OP_MIX, 26)
CONSTANT(SLK_OP_DOT, 27)
CONSTANT(SLK_OP_MATMUL, 28)
CONSTANT(SLK_OP_TRANSPOSE, 29)
CONSTANT(SLK_OP_INEG, 40)
CONSTANT(SLK_OP_IADD, 41)
CONSTANT(SLK_OP_ISUB, 42)
CONSTANT(SLK_OP_IMUL, 43)
CONSTANT(SLK_OP_SDIV, 44)
CONSTANT(SLK_OP_UDIV, 45)
CONSTANT(SLK_OP_SMOD, 46)
CONSTANT(SLK_OP_UMOD, 47)
CONSTANT(SLK_OP_SHL, 48)
CONSTANT(SLK_OP_SSHR, 49)
CONSTANT(SLK_OP_USHR, 50)
CONSTANT(SLK_OP_AND, 51)
CONSTANT(SLK_OP_OR, 52)
CONSTANT(SLK_OP_XOR, 53)
CONSTANT(SLK_OP_NOT, 54)
CONSTANT(SLK_OP_IEQ, 60)
CONSTANT(SLK_OP_INE, 61)
CONSTANT(SLK_OP_SLT, 62)
CONSTANT(SLK_OP_SLE, 63)
CONSTANT(SLK_OP_SGT, 64)
CONSTANT(SLK_OP_SGE, 65)
CONSTANT(SLK_OP_ULT, 66)
CONSTANT(SLK_OP_ULE, 67)
CONSTANT(SLK_OP_UGT, 68)
CONSTANT(SLK_OP_UGE, 69)
CONSTANT(SLK_OP_FEQ, 70)
CONSTANT(SLK_OP_FNE, 71)
CONSTANT(SLK_OP_FLT, 72)
CONSTANT(SLK_OP_FLE, 73)
CONSTANT(SLK_OP_FGT, 74)
CONSTANT(SLK_OP_FGE, 75)
CONSTANT(SLK_OP_FTOF, 80)
CONSTANT(SLK_OP_STOS, 81)
CONSTANT(SLK_OP_UTOU, 82)
CONSTANT(SLK_OP_STOF, 83)
CONSTANT(SLK_OP_UTOF, 84)
CONSTANT(SLK_OP_FTOS, 85)
CONSTANT(SLK_OP_FTOU, 86)
CONSTANT(SLK_OP_ACCESS, 100)
CONSTANT(SLK_OP_LOAD, 101)
CONSTANT(SLK_OP_STORE, 102)
CONSTANT(SLK_OP_COPY_MEMORY, 103)
CONSTANT(SLK_OP_INTERPOLATE_AT_CENTROID, 104)
CONSTANT(SLK_OP_INTERPOLATE_AT_SAMPLE, 105)
CONSTANT(SLK_OP_INTERPOLATE_AT_OFFSET, 106)
CONSTANT(SLK_OP_INTERPOLATE_AT_VERTEX, 107)
CONSTANT(SLK_OP_EMIT_VERTEX, 108)
CONSTANT(SLK_OP_END_PRIMITIVE, 109)
CONSTANT(SLK_OP_LOAD_INPUT, 120)
CONSTANT(SLK_OP_LOAD_INTERPOLATED, 121)
CONSTANT(SLK_OP_LOAD_OUTPUT, 122)
CONSTANT(SLK_OP_STORE_OUTPUT, 123)
CONSTANT(SLK_OP_BARYCENTRIC, 124)
CONSTANT(SLK_OP_LOAD_SYSTEM, 125)
CONSTANT(SLK_OP_LOAD_UNIFORM, 126)
CONSTANT(SLK_OP_LOAD_REGISTER, 127)
CONSTANT(SLK_OP_STORE_REGISTER, 128)
CONSTANT(SLK_OP_LOAD_SCALARS, 129)
CONSTANT(SLK_OP_STORE_SCALARS, 130)
CONSTANT(SLK_OP_JUMP, 200)
CONSTANT(SLK_OP_BRANCH, 201)
CONSTANT(SLK_OP_SWITCH, 202)
CONSTANT(SLK_OP_RETURN, 203)
CONSTANT(SLK_OP_HALT, 204)
CONSTANT(SLK_OP_KILL, 205)
CONSTANT(SLK_OP_UNREACHABLE, 206)
CONSTANT(SLK_INST_EXACT, 1 << 0)
CONSTANT(SLK_INST_RELAXED, 1 << 1)
CONSTANT(SLK_INST_VOLATILE, 1 << 2)
CONSTANT(SLK_INST_COPIED, 1 << 3)
CONSTANT(SLK_EFFECT_KNOWN, 1 << 0)
CONSTANT(SLK_EFFECT_READS_MEMORY, 1 << 1)
CONSTANT(SLK_EFFECT_WRITES_MEMORY, 1 << 2)
CONSTANT(SLK_EFFECT_SIDE_EFFECT, 1 << 3)
CONSTANT(SLK_EFFECT_CROSS_INVOCATION, 1 << 4)
CONSTANT(SLK_EFFECT_STAGE_BOUND, 1 << 5)
CONSTANT(SLK_EFFECT_READS_UNIFORM, 1 << 6)
CONSTANT(SLK_EFFECT_COMPONENTWISE, 1 << 7)
CONSTANT(SLK_EFFECT_ANNOTATION, 1 << 8)
CONSTANT(SLK_EFFECT_EXPENSIVE, 1 << 9)
CONSTANT(SLK_EFFECT_DERIVATIVE, 1 << 10)
CONSTANT(SLK_EFFECT_DISCARD, 1 << 11)
CONSTANT(SLK_EFFECT_TEXTURE, 1 << 12)
CONSTANT(SLK_EFFECT_IMAGE, 1 << 13)
CONSTANT(SLK_EFFECT_TEXEL_BUFFER, 1 << 14)
CONSTANT(SLK_EFFECT_BINDLESS, 1 << 15)
CONSTANT(SLK_EFFECT_ATOMIC, 1 << 16)
CONSTANT(SLK_EFFECT_LOCAL_MEMORY, 1 << 17)
CONSTANT(SLK_EFFECT_PLAIN_SAMPLE, 1 << 18)
CONSTANT(SLK_EFFECT_WRAPS, 1 << 19)
CONSTANT(SLK_FLOATING, 0xffffffffu)
STRUCT(slk_qualifiers,
    uint32_t location_kind;
    uint32_t location;
    uint32_t flags;
    uint8_t component;
    uint8_t index;
    uint8_t stream;
    uint8_t interpolation;
    uint8_t precision;
    uint8_t reserved[3];
    uint32_t xfb_buffer;
    uint32_t xfb_stride;
    uint32_t xfb_offset;
)
FIELD(slk_qualifiers, location_kind)
FIELD(slk_qualifiers, location)
FIELD(slk_qualifiers, flags)
FIELD(slk_qualifiers, component)
FIELD(slk_qualifiers, index)
FIELD(slk_qualifiers, stream)
FIELD(slk_qualifiers, interpolation)
FIELD(slk_qualifiers, precision)
FIELD(slk_qualifiers, xfb_buffer)
FIELD(slk_qualifiers, xfb_stride)
FIELD(slk_qualifiers, xfb_offset)
STRUCT(slk_type,
    uint64_t tag;
    const char *name;
    const void *reserved_pointer;
    uint32_t kind;
    uint32_t scalar;
    uint32_t bits;
    uint32_t element;
    uint32_t count;
    uint32_t length;
    uint32_t stride;
    uint32_t first_member;
    uint32_t resource;
    uint32_t reserved;
)
FIELD(slk_type, tag)
FIELD(slk_type, name)
FIELD(slk_type, kind)
FIELD(slk_type, scalar)
FIELD(slk_type, bits)
FIELD(slk_type, element)
FIELD(slk_type, count)
FIELD(slk_type, length)
FIELD(slk_type, stride)
FIELD(slk_type, first_member)
FIELD(slk_type, resource)
STRUCT(slk_member,
    const char *name;
    const void *reserved_pointer;
    uint32_t type;
    uint32_t has;
    uint32_t offset;
    uint32_t matrix_stride;
    uint32_t row_major;
    uint32_t reserved;
    slk_qualifiers io;
)
FIELD(slk_member, name)
FIELD(slk_member, type)
FIELD(slk_member, has)
FIELD(slk_member, offset)
FIELD(slk_member, matrix_stride)
FIELD(slk_member, row_major)
FIELD(slk_member, io)
STRUCT(slk_variable,
    uint64_t origin;
    const char *name;
    const char *block_name;
    uint32_t type;
    uint32_t mode;
    uint32_t has;
    uint32_t function;
    uint32_t driver_location;
    uint32_t set;
    uint32_t binding;
    uint32_t initializer;
    slk_qualifiers io;
)
FIELD(slk_variable, origin)
FIELD(slk_variable, name)
FIELD(slk_variable, block_name)
FIELD(slk_variable, type)
FIELD(slk_variable, mode)
FIELD(slk_variable, has)
FIELD(slk_variable, function)
FIELD(slk_variable, driver_location)
FIELD(slk_variable, set)
FIELD(slk_variable, binding)
FIELD(slk_variable, initializer)
FIELD(slk_variable, io)
STRUCT(slk_function,
    uint64_t origin;
    const char *name;
    const void *reserved_pointer;
    uint32_t result;
    uint32_t reserved;
)
FIELD(slk_function, origin)
FIELD(slk_function, name)
FIELD(slk_function, result)
STRUCT(slk_block,
    uint64_t origin;
    uint32_t function;
    uint32_t first_inst;
    uint32_t inst_count;
    uint32_t reserved;
)
FIELD(slk_block, origin)
FIELD(slk_block, function)
FIELD(slk_block, first_inst)
FIELD(slk_block, inst_count)
STRUCT(slk_inst,
    uint64_t origin;
    uint32_t op;
    uint32_t flags;
    uint32_t type;
    uint32_t block;
    uint32_t first_arg;
    uint32_t arg_count;
    uint32_t first_literal;
    uint32_t literal_count;
)
FIELD(slk_inst, origin)
FIELD(slk_inst, op)
FIELD(slk_inst, flags)
FIELD(slk_inst, type)
FIELD(slk_inst, block)
FIELD(slk_inst, first_arg)
FIELD(slk_inst, arg_count)
FIELD(slk_inst, first_literal)
FIELD(slk_inst, literal_count)
STRUCT(slk_io,
    uint32_t base;
    uint32_t slots;
    slk_qualifiers io;
)
FIELD(slk_io, base)
FIELD(slk_io, slots)
FIELD(slk_io, io)
STRUCT(slk_register,
    const char *name;
    const void *reserved_pointer;
    uint32_t type;
    uint32_t has;
    uint32_t function;
    uint32_t reserved;
)
FIELD(slk_register, name)
FIELD(slk_register, type)
FIELD(slk_register, has)
FIELD(slk_register, function)
STRUCT(slk_slot_mask,
    uint64_t slots;
    uint32_t patch;
    uint32_t packed16;
)
FIELD(slk_slot_mask, slots)
FIELD(slk_slot_mask, patch)
FIELD(slk_slot_mask, packed16)
STRUCT(slk_io_masks,
    slk_slot_mask inputs_read;
    slk_slot_mask outputs_written;
    slk_slot_mask outputs_read;
    slk_slot_mask inputs_indirect;
    slk_slot_mask outputs_indirect;
)
FIELD(slk_io_masks, inputs_read)
FIELD(slk_io_masks, outputs_written)
FIELD(slk_io_masks, outputs_read)
FIELD(slk_io_masks, inputs_indirect)
FIELD(slk_io_masks, outputs_indirect)
STRUCT(slk_info,
    slk_io_masks masks;
    uint32_t flags;
    uint32_t has;
    uint32_t next_stage;
    uint32_t input_primitive;
    uint32_t output_primitive;
    uint32_t spacing;
    uint32_t vertices_out;
    uint32_t invocations;
    uint32_t depth_layout;
    uint32_t workgroup_size[3];
    uint32_t clip_distances;
    uint32_t cull_distances;
    uint32_t input_count;
    uint32_t output_count;
    uint32_t uniform_count;
    uint32_t reserved;
)
FIELD(slk_info, masks)
FIELD(slk_info, flags)
FIELD(slk_info, has)
FIELD(slk_info, next_stage)
FIELD(slk_info, input_primitive)
FIELD(slk_info, output_primitive)
FIELD(slk_info, spacing)
FIELD(slk_info, vertices_out)
FIELD(slk_info, invocations)
FIELD(slk_info, depth_layout)
FIELD(slk_info, workgroup_size)
FIELD(slk_info, clip_distances)
FIELD(slk_info, cull_distances)
FIELD(slk_info, input_count)
FIELD(slk_info, output_count)
FIELD(slk_info, uniform_count)
STRUCT(slk_shader_desc,
    uint32_t size;
    uint32_t stage;
    slk_info info;
    const slk_type *types;
    const slk_member *members;
    const slk_variable *variables;
    const slk_function *functions;
    const slk_block *blocks;
    const slk_inst *insts;
    const uint32_t *args;
    const uint64_t *literals;
    const slk_io *ios;
    const slk_register *registers;
    uint32_t type_count;
    uint32_t member_count;
    uint32_t variable_count;
    uint32_t function_count;
    uint32_t block_count;
    uint32_t inst_count;
    uint32_t arg_count;
    uint32_t literal_count;
    uint32_t io_count;
    uint32_t register_count;
    uint32_t entry;
    uint32_t reserved;
)
FIELD(slk_shader_desc, size)
FIELD(slk_shader_desc, stage)
FIELD(slk_shader_desc, info)
FIELD(slk_shader_desc, types)
FIELD(slk_shader_desc, members)
FIELD(slk_shader_desc, variables)
FIELD(slk_shader_desc, functions)
FIELD(slk_shader_desc, blocks)
FIELD(slk_shader_desc, insts)
FIELD(slk_shader_desc, args)
FIELD(slk_shader_desc, literals)
FIELD(slk_shader_desc, ios)
FIELD(slk_shader_desc, registers)
FIELD(slk_shader_desc, type_count)
FIELD(slk_shader_desc, member_count)
FIELD(slk_shader_desc, variable_count)
FIELD(slk_shader_desc, function_count)
FIELD(slk_shader_desc, block_count)
FIELD(slk_shader_desc, inst_count)
FIELD(slk_shader_desc, arg_count)
FIELD(slk_shader_desc, literal_count)
FIELD(slk_shader_desc, io_count)
FIELD(slk_shader_desc, register_count)
FIELD(slk_shader_desc, entry)
CONSTANT(SLK_LOCATIONS_SHARED_VIEWS, (1 << 0))
CONSTANT(SLK_MODES_IN, (1 << 0))
CONSTANT(SLK_MODES_OUT, (1 << 1))
CONSTANT(SLK_MODES_UNIFORM, (1 << 2))
CONSTANT(SLK_REGISTERS_LOWER_GLOBALS, (1 << 0))
CONSTANT(SLK_REGISTERS_LOWER_IO, (1 << 1))
CONSTANT(SLK_REGISTERS_ADD_NAMES, (1 << 2))
CONSTANT(SLK_REGISTERS_NATIVE_INTEGERS, (1 << 3))
CONSTANT(SLK_LOWER_IO_NO_BARYCENTRICS, (1 << 0))
CONSTANT(SLK_LOWER_IO_KEEP_INTERPOLATE_AT, (1 << 1))
CONSTANT(SLK_LOWER_IO_SPLIT_DOUBLES, (1 << 2))
CONSTANT(SLK_LOWER_IO_SPLIT_INT64, (1 << 3))
CONSTANT(SLK_SPLIT_SIMPLE_ONLY, (1 << 0))
CONSTANT(SLK_MEDIUMP_PACK, (1 << 0))
CONSTANT(SLK_MEDIUMP_VERTEX_INPUTS, (1 << 1))
CONSTANT(SLK_MATCH_ES, (1 << 0))
CONSTANT(SLK_MATCH_SEPARABLE, (1 << 1))
CONSTANT(SLK_MATCH_SEPARATE_XFB, (1 << 2))
CONSTANT(SLK_PACKING_MIX_INTERPOLATION, (1 << 0))
CONSTANT(SLK_PACKING_MIX_SAMPLING, (1 << 1))
CONSTANT(SLK_PACKING_MIX_PRECISION, (1 << 2))
CONSTANT(SLK_PACKING_MIX_WIDTHS, (1 << 3))
CONSTANT(SLK_PACKING_PAIR_16_BIT, (1 << 4))
CONSTANT(SLK_PACKING_FILL_BESIDE_ARRAYS, (1 << 5))
CONSTANT(SLK_PACKING_EXACT_CONSTANT_INTERPOLATION, (1 << 6))
CONSTANT(SLK_PACKING_NO_FLAT_INPUTS, (1 << 7))
CONSTANT(SLK_PACKING_UNQUALIFIED_IS_DISTINCT, (1 << 8))
CONSTANT(SLK_PACKING_SHARED_PATCH_NUMBERS, (1 << 9))
CONSTANT(SLK_TARGET_DEFAULT, 0)
CONSTANT(SLK_TARGET_VULKAN, 1)
CONSTANT(SLK_TARGET_OPENGL, 2)
CONSTANT(SLK_VISIBLE_DESCRIPTOR, 0)
CONSTANT(SLK_VISIBLE_PUSH_CONSTANTS, 1)
CONSTANT(SLK_LINK_NO_PACK, (1 << 0))
CONSTANT(SLK_LINK_NO_PROPAGATE, (1 << 1))
CONSTANT(SLK_LINK_MOVE_CODE, (1 << 2))
CONSTANT(SLK_LINK_SHARED_RESOURCES, (1 << 3))
CONSTANT(SLK_LINK_FREEZE_SPECIALIZATIONS, (1 << 4))
CONSTANT(SLK_LINK_COST_BUDGET, (1 << 5))
CONSTANT(SLK_LINK_ALLOW_MISMATCH, (1 << 6))
CONSTANT(SLK_NONE, 4294967295)
CONSTANT(SLK_FATE_KEPT, 0)
CONSTANT(SLK_FATE_MOVED, 1)
CONSTANT(SLK_FATE_REMOVED, 2)
CONSTANT(SLK_FATE_CONSTANT, 3)
CONSTANT(SLK_FATE_DUPLICATE, 4)
CONSTANT(SLK_FATE_UNIFORM, 5)
CONSTANT(SLK_FATE_REBUILT, 6)
CONSTANT(SLK_FATE_HOISTED, 7)
CONSTANT(SLK_FATE_ADDED, 8)
CONSTANT(SLK_FORMAT_TEXT, 0)
CONSTANT(SLK_FORMAT_JSON, 1)
CONSTANT(SLK_SCAN_SLOTS, 80)
CONSTANT(SLK_SCAN_PROPERTIES, 32)
CONSTANT(SLK_SCAN_FILES, 16)
CONSTANT(SLK_SCAN_UNKNOWN_SEMANTIC, 255)
typedef uint32_t slk_result;
STRUCT(slk_target,
    uint32_t size;
    uint32_t slots;
    uint32_t patch_slots;
    uint32_t uniform_buffers;
    uint32_t uniform_components;
    uint32_t packing;
)
FIELD(slk_target, size)
FIELD(slk_target, slots)
FIELD(slk_target, patch_slots)
FIELD(slk_target, uniform_buffers)
FIELD(slk_target, uniform_components)
FIELD(slk_target, packing)
STRUCT(slk_visibility,
    uint32_t stage;
    uint32_t kind;
    uint32_t set;
    uint32_t binding;
    uint32_t offset;
    uint32_t bytes;
)
FIELD(slk_visibility, stage)
FIELD(slk_visibility, kind)
FIELD(slk_visibility, set)
FIELD(slk_visibility, binding)
FIELD(slk_visibility, offset)
FIELD(slk_visibility, bytes)
STRUCT(slk_specialization,
    uint32_t stage;
    uint32_t id;
    uint64_t bits;
)
FIELD(slk_specialization, stage)
FIELD(slk_specialization, id)
FIELD(slk_specialization, bits)
STRUCT(slk_link_options,
    uint32_t size;
    uint32_t flags;
    const struct slk_target *target;
    const struct slk_visibility *visible;
    const struct slk_specialization *specializations;
    uint32_t visible_count;
    uint32_t specialization_count;
    uint32_t cost_budget;
    uint32_t reserved;
)
FIELD(slk_link_options, size)
FIELD(slk_link_options, flags)
FIELD(slk_link_options, target)
FIELD(slk_link_options, visible)
FIELD(slk_link_options, specializations)
FIELD(slk_link_options, visible_count)
FIELD(slk_link_options, specialization_count)
FIELD(slk_link_options, cost_budget)
STRUCT(slk_used_slots,
    uint64_t slots[4];
    uint64_t patch[4];
)
FIELD(slk_used_slots, slots)
FIELD(slk_used_slots, patch)
STRUCT(slk_linked_slots,
    uint32_t slots;
    uint32_t patch_slots;
)
FIELD(slk_linked_slots, slots)
FIELD(slk_linked_slots, patch_slots)
STRUCT(slk_size_query,
    uint64_t tag;
    uint32_t scalar;
    uint32_t bits;
    uint32_t components;
    uint32_t bindless;
)
FIELD(slk_size_query, tag)
FIELD(slk_size_query, scalar)
FIELD(slk_size_query, bits)
FIELD(slk_size_query, components)
FIELD(slk_size_query, bindless)
STRUCT(slk_match_options,
    uint32_t size;
    uint32_t flags;
    const struct slk_target *target;
    const char *const *xfb_varyings;
    uint32_t xfb_varying_count;
    uint32_t version;
    uint32_t max_xfb_buffers;
    uint32_t max_interleaved_components;
    uint32_t max_separate_components;
    uint32_t reserved;
)
FIELD(slk_match_options, size)
FIELD(slk_match_options, flags)
FIELD(slk_match_options, target)
FIELD(slk_match_options, xfb_varyings)
FIELD(slk_match_options, xfb_varying_count)
FIELD(slk_match_options, version)
FIELD(slk_match_options, max_xfb_buffers)
FIELD(slk_match_options, max_interleaved_components)
FIELD(slk_match_options, max_separate_components)
STRUCT(slk_capture,
    uint32_t entry;
    uint32_t location_kind;
    uint32_t location;
    uint32_t component;
    uint32_t count;
    uint32_t stream;
    uint32_t buffer;
    uint32_t offset;
)
FIELD(slk_capture, entry)
FIELD(slk_capture, location_kind)
FIELD(slk_capture, location)
FIELD(slk_capture, component)
FIELD(slk_capture, count)
FIELD(slk_capture, stream)
FIELD(slk_capture, buffer)
FIELD(slk_capture, offset)
STRUCT(slk_match_desc,
    uint32_t size;
    uint32_t capture_count;
    uint32_t warning_count;
    uint32_t reserved;
    uint32_t strides[4];
    const struct slk_capture *captures;
    const char *const *warnings;
)
FIELD(slk_match_desc, size)
FIELD(slk_match_desc, capture_count)
FIELD(slk_match_desc, warning_count)
FIELD(slk_match_desc, strides)
FIELD(slk_match_desc, captures)
FIELD(slk_match_desc, warnings)
STRUCT(slk_report_slot,
    const char *components[4];
    uint32_t location;
    uint32_t patch;
)
FIELD(slk_report_slot, components)
FIELD(slk_report_slot, location)
FIELD(slk_report_slot, patch)
STRUCT(slk_report_place,
    uint32_t location;
    uint16_t component;
    uint16_t patch;
)
FIELD(slk_report_place, location)
FIELD(slk_report_place, component)
FIELD(slk_report_place, patch)
STRUCT(slk_report_varying,
    const char *name;
    const char *reason;
    struct slk_report_place from;
    struct slk_report_place to;
    uint32_t fate;
    uint32_t reserved;
)
FIELD(slk_report_varying, name)
FIELD(slk_report_varying, reason)
FIELD(slk_report_varying, from)
FIELD(slk_report_varying, to)
FIELD(slk_report_varying, fate)
STRUCT(slk_report_boundary,
    const struct slk_report_slot *before;
    const struct slk_report_slot *after;
    const struct slk_report_varying *varyings;
    uint32_t before_count;
    uint32_t after_count;
    uint32_t varying_count;
    uint32_t producer;
    uint32_t consumer;
    uint32_t reserved;
)
FIELD(slk_report_boundary, before)
FIELD(slk_report_boundary, after)
FIELD(slk_report_boundary, varyings)
FIELD(slk_report_boundary, before_count)
FIELD(slk_report_boundary, after_count)
FIELD(slk_report_boundary, varying_count)
FIELD(slk_report_boundary, producer)
FIELD(slk_report_boundary, consumer)
STRUCT(slk_report_unused,
    const char *name;
    uint32_t location;
    uint32_t set;
    uint32_t binding;
    uint32_t reserved;
)
FIELD(slk_report_unused, name)
FIELD(slk_report_unused, location)
FIELD(slk_report_unused, set)
FIELD(slk_report_unused, binding)
STRUCT(slk_report_stage,
    const struct slk_report_unused *unused_attributes;
    const struct slk_report_unused *unused_resources;
    uint32_t unused_attribute_count;
    uint32_t unused_resource_count;
    uint32_t stage;
    uint32_t instructions_added;
    uint32_t instructions_removed;
    uint32_t reserved;
)
FIELD(slk_report_stage, unused_attributes)
FIELD(slk_report_stage, unused_resources)
FIELD(slk_report_stage, unused_attribute_count)
FIELD(slk_report_stage, unused_resource_count)
FIELD(slk_report_stage, stage)
FIELD(slk_report_stage, instructions_added)
FIELD(slk_report_stage, instructions_removed)
STRUCT(slk_report_desc,
    uint32_t size;
    uint32_t boundary_count;
    uint32_t stage_count;
    uint32_t warning_count;
    const struct slk_report_boundary *boundaries;
    const struct slk_report_stage *stages;
    const char *const *warnings;
)
FIELD(slk_report_desc, size)
FIELD(slk_report_desc, boundary_count)
FIELD(slk_report_desc, stage_count)
FIELD(slk_report_desc, warning_count)
FIELD(slk_report_desc, boundaries)
FIELD(slk_report_desc, stages)
FIELD(slk_report_desc, warnings)
STRUCT(slk_scan_info,
    uint32_t size;
    uint32_t processor;
    uint32_t num_instructions;
    uint32_t num_tex_instructions;
    uint32_t properties[32];
    int32_t file_max[16];
    uint32_t file_mask[16];
    uint32_t indirect_files;
    uint32_t const_buffers_declared;
    uint32_t samplers_declared;
    uint32_t images_declared;
    uint32_t num_inputs;
    uint32_t num_outputs;
    uint32_t num_stream_output_components[4];
    uint32_t colors_read;
    uint32_t colors_written;
    uint32_t num_written_clipdistance;
    uint32_t num_written_culldistance;
    uint32_t clipdist_writemask;
    uint32_t culldist_writemask;
    uint8_t input_semantic_name[80];
    uint8_t input_semantic_index[80];
    uint8_t input_interpolate[80];
    uint8_t input_interpolate_loc[80];
    uint8_t input_usage_mask[80];
    uint8_t output_semantic_name[80];
    uint8_t output_semantic_index[80];
    uint8_t output_usagemask[80];
    uint8_t output_streams[80];
    _Bool reads_pervertex_outputs;
    _Bool reads_perpatch_outputs;
    _Bool reads_tessfactor_outputs;
    _Bool reads_samplemask;
    _Bool reads_tess_factors;
    _Bool writes_position;
    _Bool writes_psize;
    _Bool writes_clipvertex;
    _Bool writes_edgeflag;
    _Bool writes_layer;
    _Bool writes_viewport_index;
    _Bool writes_primid;
    _Bool writes_z;
    _Bool writes_stencil;
    _Bool writes_samplemask;
    _Bool writes_memory;
    _Bool uses_derivatives;
    _Bool uses_kill;
    _Bool uses_fbfetch;
    _Bool uses_vertexid;
    _Bool uses_vertexid_nobase;
    _Bool uses_instanceid;
    _Bool uses_drawid;
    _Bool uses_basevertex;
    _Bool uses_primid;
    _Bool uses_invocationid;
    _Bool uses_frontface;
    _Bool uses_grid_size;
    _Bool uses_block_size;
    _Bool uses_thread_id[3];
    _Bool uses_block_id[3];
    _Bool uses_persp_center;
    _Bool uses_persp_centroid;
    _Bool uses_persp_sample;
    _Bool uses_persp_opcode_interp_centroid;
    _Bool uses_persp_opcode_interp_sample;
    _Bool uses_persp_opcode_interp_offset;
    _Bool uses_linear_center;
    _Bool uses_linear_centroid;
    _Bool uses_linear_sample;
    _Bool uses_linear_opcode_interp_centroid;
    _Bool uses_linear_opcode_interp_sample;
    _Bool uses_linear_opcode_interp_offset;
    _Bool uses_bindless_samplers;
    _Bool uses_bindless_images;
    _Bool uses_bindless_image_load;
    _Bool uses_bindless_image_store;
    _Bool uses_bindless_image_atomic;
    _Bool uses_bindless_buffer_load;
    _Bool uses_bindless_buffer_store;
    _Bool uses_bindless_buffer_atomic;
    uint8_t reserved[1];
)
FIELD(slk_scan_info, size)
FIELD(slk_scan_info, processor)
FIELD(slk_scan_info, num_instructions)
FIELD(slk_scan_info, num_tex_instructions)
FIELD(slk_scan_info, properties)
FIELD(slk_scan_info, file_max)
FIELD(slk_scan_info, file_mask)
FIELD(slk_scan_info, indirect_files)
FIELD(slk_scan_info, const_buffers_declared)
FIELD(slk_scan_info, samplers_declared)
FIELD(slk_scan_info, images_declared)
FIELD(slk_scan_info, num_inputs)
FIELD(slk_scan_info, num_outputs)
FIELD(slk_scan_info, num_stream_output_components)
FIELD(slk_scan_info, colors_read)
FIELD(slk_scan_info, colors_written)
FIELD(slk_scan_info, num_written_clipdistance)
FIELD(slk_scan_info, num_written_culldistance)
FIELD(slk_scan_info, clipdist_writemask)
FIELD(slk_scan_info, culldist_writemask)
FIELD(slk_scan_info, input_semantic_name)
FIELD(slk_scan_info, input_semantic_index)
FIELD(slk_scan_info, input_interpolate)
FIELD(slk_scan_info, input_interpolate_loc)
FIELD(slk_scan_info, input_usage_mask)
FIELD(slk_scan_info, output_semantic_name)
FIELD(slk_scan_info, output_semantic_index)
FIELD(slk_scan_info, output_usagemask)
FIELD(slk_scan_info, output_streams)
FIELD(slk_scan_info, reads_pervertex_outputs)
FIELD(slk_scan_info, reads_perpatch_outputs)
FIELD(slk_scan_info, reads_tessfactor_outputs)
FIELD(slk_scan_info, reads_samplemask)
FIELD(slk_scan_info, reads_tess_factors)
FIELD(slk_scan_info, writes_position)
FIELD(slk_scan_info, writes_psize)
FIELD(slk_scan_info, writes_clipvertex)
FIELD(slk_scan_info, writes_edgeflag)
FIELD(slk_scan_info, writes_layer)
FIELD(slk_scan_info, writes_viewport_index)
FIELD(slk_scan_info, writes_primid)
FIELD(slk_scan_info, writes_z)
FIELD(slk_scan_info, writes_stencil)
FIELD(slk_scan_info, writes_samplemask)
FIELD(slk_scan_info, writes_memory)
FIELD(slk_scan_info, uses_derivatives)
FIELD(slk_scan_info, uses_kill)
FIELD(slk_scan_info, uses_fbfetch)
FIELD(slk_scan_info, uses_vertexid)
FIELD(slk_scan_info, uses_vertexid_nobase)
FIELD(slk_scan_info, uses_instanceid)
FIELD(slk_scan_info, uses_drawid)
FIELD(slk_scan_info, uses_basevertex)
FIELD(slk_scan_info, uses_primid)
FIELD(slk_scan_info, uses_invocationid)
FIELD(slk_scan_info, uses_frontface)
FIELD(slk_scan_info, uses_grid_size)
FIELD(slk_scan_info, uses_block_size)
FIELD(slk_scan_info, uses_thread_id)
FIELD(slk_scan_info, uses_block_id)
FIELD(slk_scan_info, uses_persp_center)
FIELD(slk_scan_info, uses_persp_centroid)
FIELD(slk_scan_info, uses_persp_sample)
FIELD(slk_scan_info, uses_persp_opcode_interp_centroid)
FIELD(slk_scan_info, uses_persp_opcode_interp_sample)
FIELD(slk_scan_info, uses_persp_opcode_interp_offset)
FIELD(slk_scan_info, uses_linear_center)
FIELD(slk_scan_info, uses_linear_centroid)
FIELD(slk_scan_info, uses_linear_sample)
FIELD(slk_scan_info, uses_linear_opcode_interp_centroid)
FIELD(slk_scan_info, uses_linear_opcode_interp_sample)
FIELD(slk_scan_info, uses_linear_opcode_interp_offset)
FIELD(slk_scan_info, uses_bindless_samplers)
FIELD(slk_scan_info, uses_bindless_images)
FIELD(slk_scan_info, uses_bindless_image_load)
FIELD(slk_scan_info, uses_bindless_image_store)
FIELD(slk_scan_info, uses_bindless_image_atomic)
FIELD(slk_scan_info, uses_bindless_buffer_load)
FIELD(slk_scan_info, uses_bindless_buffer_store)
FIELD(slk_scan_info, uses_bindless_buffer_atomic)
STRUCT(slk_spirv_module,
    const uint32_t *words;
    size_t word_count;
    const char *name;
)
FIELD(slk_spirv_module, words)
FIELD(slk_spirv_module, word_count)
FIELD(slk_spirv_module, name)
STRUCT(slk_spirv_entry,
    const char *name;
    uint32_t stage;
    uint32_t reserved;
)
FIELD(slk_spirv_entry, name)
FIELD(slk_spirv_entry, stage)
STRUCT(slk_spirv_inputs,
    uint32_t size;
    uint32_t module_count;
    uint32_t entry_count;
    uint32_t reserved;
    const struct slk_spirv_module *modules;
    const struct slk_spirv_entry *entries;
)
FIELD(slk_spirv_inputs, size)
FIELD(slk_spirv_inputs, module_count)
FIELD(slk_spirv_inputs, entry_count)
FIELD(slk_spirv_inputs, modules)
FIELD(slk_spirv_inputs, entries)
CONSTANT(SLK_OK, 0)
CONSTANT(SLK_ERROR_INVALID_ARGUMENT, 1)
CONSTANT(SLK_ERROR_INVALID_SHADER, 2)
CONSTANT(SLK_ERROR_MISMATCH, 3)
CONSTANT(SLK_ERROR_UNSUPPORTED, 4)
CONSTANT(SLK_ERROR_LIMIT, 5)
CONSTANT(SLK_ERROR_PRECONDITION, 6)
CONSTANT(SLK_ERROR_INTERNAL, 255)
FUNCTION(slk_error_message, const char *slk_error_message(const struct slk_error *error))
FUNCTION(slk_error_destroy, void slk_error_destroy(struct slk_error *error))
FUNCTION(slk_link_pipeline, slk_result slk_link_pipeline(struct slk_shader *const *shaders, uint32_t shader_count, const struct slk_link_options *options, struct slk_report **report, struct slk_error **error))
FUNCTION(slk_remove_unused_io_vars, slk_result slk_remove_unused_io_vars(struct slk_shader *shader, uint32_t mode, const struct slk_used_slots *used, _Bool *changed, struct slk_error **error))
FUNCTION(slk_remove_unused_varyings, slk_result slk_remove_unused_varyings(struct slk_shader *producer, struct slk_shader *consumer, _Bool *changed, struct slk_error **error))
FUNCTION(slk_link_opt_varyings, slk_result slk_link_opt_varyings(struct slk_shader *producer, struct slk_shader *consumer, _Bool *changed, struct slk_error **error))
FUNCTION(slk_compact_varyings, slk_result slk_compact_varyings(struct slk_shader *producer, struct slk_shader *consumer, const struct slk_target *target, _Bool *changed, struct slk_error **error))
FUNCTION(slk_assign_io_var_locations, slk_result slk_assign_io_var_locations(struct slk_shader *shader, uint32_t mode, uint32_t flags, uint32_t *slots, _Bool *changed, struct slk_error **error))
FUNCTION(slk_assign_linked_io_var_locations, slk_result slk_assign_linked_io_var_locations(struct slk_shader *producer, struct slk_shader *consumer, struct slk_linked_slots *counts, _Bool *changed, struct slk_error **error))
FUNCTION(slk_lower_variables_scalar, slk_result slk_lower_variables_scalar(struct slk_shader *shader, uint32_t flags, _Bool *changed, struct slk_error **error))
FUNCTION(slk_lower_io, slk_result slk_lower_io(struct slk_shader *shader, uint32_t modes, uint32_t flags, slk_type_size type_size, void *data, _Bool *changed, struct slk_error **error))
FUNCTION(slk_lower_io_to_scalar, slk_result slk_lower_io_to_scalar(struct slk_shader *shader, uint32_t modes, slk_inst_filter filter, void *data, _Bool *changed, struct slk_error **error))
FUNCTION(slk_lower_io_to_scalar_early, slk_result slk_lower_io_to_scalar_early(struct slk_shader *shader, uint32_t modes, uint32_t flags, _Bool *changed, struct slk_error **error))
FUNCTION(slk_lower_mediump_io, slk_result slk_lower_mediump_io(struct slk_shader *shader, uint32_t modes, const slk_slot_mask *varyings, uint32_t flags, _Bool *changed, struct slk_error **error))
FUNCTION(slk_mediump_varyings, slk_result slk_mediump_varyings(const struct slk_shader *producer, const struct slk_shader *consumer, uint32_t flags, slk_slot_mask *varyings, struct slk_error **error))
FUNCTION(slk_match_varyings, slk_result slk_match_varyings(struct slk_shader *const *shaders, uint32_t shader_count, const struct slk_match_options *options, struct slk_match **result, _Bool *changed, struct slk_error **error))
FUNCTION(slk_match_describe, slk_result slk_match_describe(const struct slk_match *result, struct slk_match_desc *desc, struct slk_error **error))
FUNCTION(slk_match_destroy, void slk_match_destroy(struct slk_match *result))
FUNCTION(slk_link_xfb_varyings, slk_result slk_link_xfb_varyings(struct slk_shader *producer, struct slk_shader *consumer, _Bool *changed, struct slk_error **error))
FUNCTION(slk_link_varying_precision, slk_result slk_link_varying_precision(struct slk_shader *producer, struct slk_shader *consumer, _Bool *changed, struct slk_error **error))
FUNCTION(slk_target_preset, slk_result slk_target_preset(uint32_t preset, struct slk_target *target, struct slk_error **error))
FUNCTION(slk_report_describe, slk_result slk_report_describe(const struct slk_report *report, struct slk_report_desc *desc, struct slk_error **error))
FUNCTION(slk_report_print, slk_result slk_report_print(const struct slk_report *report, uint32_t format, char **text, struct slk_error **error))
FUNCTION(slk_report_destroy, void slk_report_destroy(struct slk_report *report))
FUNCTION(slk_scan_shader, slk_result slk_scan_shader(const struct slk_shader *shader, _Bool need_texcoord, struct slk_scan_info *info, struct slk_error **error))
FUNCTION(slk_shader_import, slk_result slk_shader_import(const slk_shader_desc *desc, struct slk_shader **shader, struct slk_error **error))
FUNCTION(slk_shader_export, slk_result slk_shader_export(const struct slk_shader *shader, uint32_t desc_size, slk_shader_desc **desc, struct slk_error **error))
FUNCTION(slk_shader_desc_destroy, void slk_shader_desc_destroy(slk_shader_desc *desc))
FUNCTION(slk_shader_clone, slk_result slk_shader_clone(const struct slk_shader *shader, struct slk_shader **copy, struct slk_error **error))
FUNCTION(slk_shader_verify, slk_result slk_shader_verify(const struct slk_shader *shader, struct slk_error **error))
FUNCTION(slk_shader_destroy, void slk_shader_destroy(struct slk_shader *shader))
FUNCTION(slk_link_spirv, slk_result slk_link_spirv(const struct slk_spirv_inputs *inputs, const struct slk_link_options *options, struct slk_spirv_outputs **outputs, struct slk_report **report, struct slk_error **error))
FUNCTION(slk_spirv_outputs_get, slk_result slk_spirv_outputs_get(const struct slk_spirv_outputs *outputs, uint32_t index, const uint32_t **words, size_t *word_count, struct slk_error **error))
FUNCTION(slk_spirv_outputs_destroy, void slk_spirv_outputs_destroy(struct slk_spirv_outputs *outputs))
FUNCTION(slk_shader_read_spirv, slk_result slk_shader_read_spirv(const struct slk_spirv_inputs *inputs, struct slk_shader **shader, struct slk_error **error))
FUNCTION(slk_string_destroy, void slk_string_destroy(char *string))
FUNCTION(slk_shader_parse, slk_result slk_shader_parse(const char *text, struct slk_shader **shader, struct slk_error **error))
FUNCTION(slk_shader_print, slk_result slk_shader_print(const struct slk_shader *shader, char **text, struct slk_error **error))
FUNCTION(slk_version, uint32_t slk_version(void))
