// Generated from include/stagelink_shader.h by scripts/generate. Do not edit.

pub const SLK_FLOATING: u32 = 4294967295;
pub const SLK_STAGE_VERTEX: slk_stage = 0;
pub const SLK_STAGE_TESS_CONTROL: slk_stage = 1;
pub const SLK_STAGE_TESS_EVAL: slk_stage = 2;
pub const SLK_STAGE_GEOMETRY: slk_stage = 3;
pub const SLK_STAGE_TASK: slk_stage = 4;
pub const SLK_STAGE_MESH: slk_stage = 5;
pub const SLK_STAGE_FRAGMENT: slk_stage = 6;
pub const SLK_STAGE_COMPUTE: slk_stage = 7;
pub type slk_stage = u32;
pub const SLK_PRIMITIVE_UNSPECIFIED: slk_primitive = 0;
pub const SLK_PRIMITIVE_POINTS: slk_primitive = 1;
pub const SLK_PRIMITIVE_LINES: slk_primitive = 2;
pub const SLK_PRIMITIVE_LINE_STRIP: slk_primitive = 3;
pub const SLK_PRIMITIVE_LINES_ADJACENCY: slk_primitive = 4;
pub const SLK_PRIMITIVE_TRIANGLES: slk_primitive = 5;
pub const SLK_PRIMITIVE_TRIANGLE_STRIP: slk_primitive = 6;
pub const SLK_PRIMITIVE_TRIANGLES_ADJACENCY: slk_primitive = 7;
pub const SLK_PRIMITIVE_QUADS: slk_primitive = 8;
pub const SLK_PRIMITIVE_ISOLINES: slk_primitive = 9;
pub type slk_primitive = u32;
pub const SLK_SPACING_UNSPECIFIED: slk_spacing = 0;
pub const SLK_SPACING_EQUAL: slk_spacing = 1;
pub const SLK_SPACING_FRACTIONAL_ODD: slk_spacing = 2;
pub const SLK_SPACING_FRACTIONAL_EVEN: slk_spacing = 3;
pub type slk_spacing = u32;
pub const SLK_DEPTH_LAYOUT_NONE: slk_depth_layout = 0;
pub const SLK_DEPTH_LAYOUT_ANY: slk_depth_layout = 1;
pub const SLK_DEPTH_LAYOUT_GREATER: slk_depth_layout = 2;
pub const SLK_DEPTH_LAYOUT_LESS: slk_depth_layout = 3;
pub const SLK_DEPTH_LAYOUT_UNCHANGED: slk_depth_layout = 4;
pub type slk_depth_layout = u32;
pub const SLK_SHADER_WINDOW_SPACE_POSITION: slk_shader_flags = 1;
pub const SLK_SHADER_POINT_MODE: slk_shader_flags = 2;
pub const SLK_SHADER_CCW: slk_shader_flags = 4;
pub const SLK_SHADER_EARLY_FRAGMENT_TESTS: slk_shader_flags = 8;
pub const SLK_SHADER_POST_DEPTH_COVERAGE: slk_shader_flags = 16;
pub const SLK_SHADER_PIXEL_CENTER_INTEGER: slk_shader_flags = 32;
pub const SLK_SHADER_SAMPLE_SHADING: slk_shader_flags = 64;
pub const SLK_SHADER_PRESERVE_INF_NAN: slk_shader_flags = 128;
pub const SLK_SHADER_FLOAT_CONTROLS: slk_shader_flags = 256;
pub const SLK_SHADER_STORAGE_ONLY_16_BIT: slk_shader_flags = 512;
pub type slk_shader_flags = u32;
pub const SLK_TYPE_VOID: slk_type_kind = 0;
pub const SLK_TYPE_SCALAR: slk_type_kind = 1;
pub const SLK_TYPE_VECTOR: slk_type_kind = 2;
pub const SLK_TYPE_MATRIX: slk_type_kind = 3;
pub const SLK_TYPE_ARRAY: slk_type_kind = 4;
pub const SLK_TYPE_STRUCT: slk_type_kind = 5;
pub const SLK_TYPE_BLOCK: slk_type_kind = 6;
pub const SLK_TYPE_POINTER: slk_type_kind = 7;
pub const SLK_TYPE_RESOURCE: slk_type_kind = 8;
pub const SLK_TYPE_FOREIGN: slk_type_kind = 9;
pub type slk_type_kind = u32;
pub const SLK_LENGTH_FIXED: slk_length = 0;
pub const SLK_LENGTH_SPECIALIZED: slk_length = 1;
pub const SLK_LENGTH_RUNTIME: slk_length = 2;
pub type slk_length = u32;
pub const SLK_SCALAR_BOOL: slk_scalar_kind = 0;
pub const SLK_SCALAR_INT: slk_scalar_kind = 1;
pub const SLK_SCALAR_UINT: slk_scalar_kind = 2;
pub const SLK_SCALAR_FLOAT: slk_scalar_kind = 3;
pub type slk_scalar_kind = u32;
pub const SLK_RESOURCE_SAMPLER: slk_resource_kind = 0;
pub const SLK_RESOURCE_TEXTURE: slk_resource_kind = 1;
pub const SLK_RESOURCE_SAMPLED_TEXTURE: slk_resource_kind = 2;
pub const SLK_RESOURCE_IMAGE: slk_resource_kind = 3;
pub const SLK_RESOURCE_ATOMIC_COUNTER: slk_resource_kind = 4;
pub type slk_resource_kind = u32;
pub const SLK_MODE_IN: slk_mode = 0;
pub const SLK_MODE_OUT: slk_mode = 1;
pub const SLK_MODE_SYSTEM: slk_mode = 2;
pub const SLK_MODE_UNIFORM: slk_mode = 3;
pub const SLK_MODE_UNIFORM_BUFFER: slk_mode = 4;
pub const SLK_MODE_PUSH_CONSTANT: slk_mode = 5;
pub const SLK_MODE_STORAGE_BUFFER: slk_mode = 6;
pub const SLK_MODE_PRIVATE: slk_mode = 7;
pub const SLK_MODE_LOCAL: slk_mode = 8;
pub const SLK_MODE_SHARED: slk_mode = 9;
pub const SLK_MODE_FOREIGN: slk_mode = 10;
pub type slk_mode = u32;
pub const SLK_INTERPOLATION_NONE: slk_interpolation = 0;
pub const SLK_INTERPOLATION_SMOOTH: slk_interpolation = 1;
pub const SLK_INTERPOLATION_FLAT: slk_interpolation = 2;
pub const SLK_INTERPOLATION_NOPERSPECTIVE: slk_interpolation = 3;
pub const SLK_INTERPOLATION_EXPLICIT: slk_interpolation = 4;
pub type slk_interpolation = u32;
pub const SLK_SAMPLING_CENTER: slk_sampling = 0;
pub const SLK_SAMPLING_CENTROID: slk_sampling = 1;
pub const SLK_SAMPLING_SAMPLE: slk_sampling = 2;
pub const SLK_SAMPLING_AT_SAMPLE: slk_sampling = 3;
pub const SLK_SAMPLING_AT_OFFSET: slk_sampling = 4;
pub type slk_sampling = u32;
pub const SLK_PRECISION_NONE: slk_precision = 0;
pub const SLK_PRECISION_HIGHP: slk_precision = 1;
pub const SLK_PRECISION_MEDIUMP: slk_precision = 2;
pub const SLK_PRECISION_LOWP: slk_precision = 3;
pub type slk_precision = u32;
pub const SLK_VAR_CENTROID: slk_var_flags = 1;
pub const SLK_VAR_SAMPLE: slk_var_flags = 2;
pub const SLK_VAR_PATCH: slk_var_flags = 4;
pub const SLK_VAR_PER_VIEW: slk_var_flags = 8;
pub const SLK_VAR_PER_PRIMITIVE: slk_var_flags = 16;
pub const SLK_VAR_PER_VERTEX: slk_var_flags = 32;
pub const SLK_VAR_COMPACT: slk_var_flags = 64;
pub const SLK_VAR_INVARIANT: slk_var_flags = 128;
pub const SLK_VAR_BINDLESS: slk_var_flags = 256;
pub const SLK_VAR_EXPLICIT_LOCATION: slk_var_flags = 512;
pub const SLK_VAR_ALWAYS_ACTIVE_IO: slk_var_flags = 1024;
pub const SLK_VAR_EXPLICIT_XFB_BUFFER: slk_var_flags = 2048;
pub const SLK_VAR_EXPLICIT_XFB_STRIDE: slk_var_flags = 4096;
pub const SLK_VAR_EXPLICIT_XFB_OFFSET: slk_var_flags = 8192;
pub const SLK_VAR_ASSIGNED: slk_var_flags = 16384;
pub const SLK_VAR_IS_XFB: slk_var_flags = 32768;
pub const SLK_VAR_IS_XFB_ONLY: slk_var_flags = 65536;
pub const SLK_VAR_MUST_BE_SHADER_INPUT: slk_var_flags = 131072;
pub const SLK_VAR_PACKED_STREAMS: slk_var_flags = 262144;
pub const SLK_VAR_FB_FETCH: slk_var_flags = 524288;
pub const SLK_VAR_HIGH_HALF: slk_var_flags = 1048576;
pub const SLK_VAR_FOREIGN: slk_var_flags = 2097152;
pub const SLK_VAR_COPIED: slk_var_flags = 4194304;
pub type slk_var_flags = u32;
pub const SLK_LOCATION_UNASSIGNED: slk_location_kind = 0;
pub const SLK_LOCATION_BUILTIN: slk_location_kind = 1;
pub const SLK_LOCATION_GENERIC: slk_location_kind = 2;
pub const SLK_LOCATION_PATCH: slk_location_kind = 3;
pub const SLK_LOCATION_PACKED16: slk_location_kind = 4;
pub const SLK_LOCATION_LEGACY_ATTRIBUTE: slk_location_kind = 5;
pub const SLK_LOCATION_SYSTEM: slk_location_kind = 6;
pub type slk_location_kind = u32;
pub const SLK_BUILTIN_POSITION: slk_builtin = 0;
pub const SLK_BUILTIN_COLOR0: slk_builtin = 1;
pub const SLK_BUILTIN_COLOR1: slk_builtin = 2;
pub const SLK_BUILTIN_FOG: slk_builtin = 3;
pub const SLK_BUILTIN_TEXCOORD0: slk_builtin = 4;
pub const SLK_BUILTIN_TEXCOORD1: slk_builtin = 5;
pub const SLK_BUILTIN_TEXCOORD2: slk_builtin = 6;
pub const SLK_BUILTIN_TEXCOORD3: slk_builtin = 7;
pub const SLK_BUILTIN_TEXCOORD4: slk_builtin = 8;
pub const SLK_BUILTIN_TEXCOORD5: slk_builtin = 9;
pub const SLK_BUILTIN_TEXCOORD6: slk_builtin = 10;
pub const SLK_BUILTIN_TEXCOORD7: slk_builtin = 11;
pub const SLK_BUILTIN_POINT_SIZE: slk_builtin = 12;
pub const SLK_BUILTIN_BACK_COLOR0: slk_builtin = 13;
pub const SLK_BUILTIN_BACK_COLOR1: slk_builtin = 14;
pub const SLK_BUILTIN_EDGE_FLAG: slk_builtin = 15;
pub const SLK_BUILTIN_CLIP_VERTEX: slk_builtin = 16;
pub const SLK_BUILTIN_CLIP_DISTANCE0: slk_builtin = 17;
pub const SLK_BUILTIN_CLIP_DISTANCE1: slk_builtin = 18;
pub const SLK_BUILTIN_CULL_DISTANCE0: slk_builtin = 19;
pub const SLK_BUILTIN_CULL_DISTANCE1: slk_builtin = 20;
pub const SLK_BUILTIN_PRIMITIVE_ID: slk_builtin = 21;
pub const SLK_BUILTIN_LAYER: slk_builtin = 22;
pub const SLK_BUILTIN_VIEWPORT: slk_builtin = 23;
pub const SLK_BUILTIN_FACE: slk_builtin = 24;
pub const SLK_BUILTIN_POINT_COORD: slk_builtin = 25;
pub const SLK_BUILTIN_TESS_LEVEL_OUTER: slk_builtin = 26;
pub const SLK_BUILTIN_TESS_LEVEL_INNER: slk_builtin = 27;
pub const SLK_BUILTIN_BOUNDING_BOX0: slk_builtin = 28;
pub const SLK_BUILTIN_BOUNDING_BOX1: slk_builtin = 29;
pub const SLK_BUILTIN_VIEW_INDEX: slk_builtin = 30;
pub const SLK_BUILTIN_VIEWPORT_MASK: slk_builtin = 31;
pub const SLK_BUILTIN_FRAG_DEPTH: slk_builtin = 32;
pub const SLK_BUILTIN_FRAG_STENCIL: slk_builtin = 33;
pub const SLK_BUILTIN_FRAG_COLOR: slk_builtin = 34;
pub const SLK_BUILTIN_SAMPLE_MASK: slk_builtin = 35;
pub const SLK_BUILTIN_OTHER: slk_builtin = 36;
pub type slk_builtin = u32;
pub const SLK_SYSTEM_OTHER: slk_system_value = 0;
pub const SLK_SYSTEM_VERTEX_ID: slk_system_value = 1;
pub const SLK_SYSTEM_VERTEX_ID_ZERO_BASE: slk_system_value = 2;
pub const SLK_SYSTEM_INSTANCE_ID: slk_system_value = 3;
pub const SLK_SYSTEM_DRAW_ID: slk_system_value = 4;
pub const SLK_SYSTEM_BASE_VERTEX: slk_system_value = 5;
pub const SLK_SYSTEM_BASE_INSTANCE: slk_system_value = 6;
pub const SLK_SYSTEM_PRIMITIVE_ID: slk_system_value = 7;
pub const SLK_SYSTEM_INVOCATION_ID: slk_system_value = 8;
pub const SLK_SYSTEM_PATCH_VERTICES: slk_system_value = 9;
pub const SLK_SYSTEM_TESS_COORD: slk_system_value = 10;
pub const SLK_SYSTEM_TESS_LEVEL_OUTER: slk_system_value = 11;
pub const SLK_SYSTEM_TESS_LEVEL_INNER: slk_system_value = 12;
pub const SLK_SYSTEM_FRAG_COORD: slk_system_value = 13;
pub const SLK_SYSTEM_FRONT_FACE: slk_system_value = 14;
pub const SLK_SYSTEM_POINT_COORD: slk_system_value = 15;
pub const SLK_SYSTEM_SAMPLE_ID: slk_system_value = 16;
pub const SLK_SYSTEM_SAMPLE_POSITION: slk_system_value = 17;
pub const SLK_SYSTEM_SAMPLE_MASK: slk_system_value = 18;
pub const SLK_SYSTEM_GRID_SIZE: slk_system_value = 19;
pub const SLK_SYSTEM_BLOCK_SIZE: slk_system_value = 20;
pub const SLK_SYSTEM_THREAD_ID: slk_system_value = 21;
pub const SLK_SYSTEM_BLOCK_ID: slk_system_value = 22;
pub type slk_system_value = u32;
pub const SLK_HAS_DRIVER_LOCATION: slk_has = 1;
pub const SLK_HAS_BINDING: slk_has = 2;
pub const SLK_HAS_INITIALIZER: slk_has = 4;
pub const SLK_HAS_FUNCTION: slk_has = 8;
pub const SLK_HAS_OFFSET: slk_has = 16;
pub const SLK_HAS_NEXT_STAGE: slk_has = 32;
pub type slk_has = u32;
pub const SLK_OP_UNDEF: slk_op = 1;
pub const SLK_OP_CONST: slk_op = 2;
pub const SLK_OP_SPEC_CONST: slk_op = 3;
pub const SLK_OP_VAR: slk_op = 4;
pub const SLK_OP_PARAM: slk_op = 5;
pub const SLK_OP_PHI: slk_op = 6;
pub const SLK_OP_COPY: slk_op = 7;
pub const SLK_OP_CONSTRUCT: slk_op = 8;
pub const SLK_OP_EXTRACT: slk_op = 9;
pub const SLK_OP_INSERT: slk_op = 10;
pub const SLK_OP_SHUFFLE: slk_op = 11;
pub const SLK_OP_SELECT: slk_op = 12;
pub const SLK_OP_BITCAST: slk_op = 13;
pub const SLK_OP_FOREIGN: slk_op = 14;
pub const SLK_OP_CALL: slk_op = 15;
pub const SLK_OP_FNEG: slk_op = 20;
pub const SLK_OP_FADD: slk_op = 21;
pub const SLK_OP_FSUB: slk_op = 22;
pub const SLK_OP_FMUL: slk_op = 23;
pub const SLK_OP_FDIV: slk_op = 24;
pub const SLK_OP_FMA: slk_op = 25;
pub const SLK_OP_MIX: slk_op = 26;
pub const SLK_OP_DOT: slk_op = 27;
pub const SLK_OP_MATMUL: slk_op = 28;
pub const SLK_OP_TRANSPOSE: slk_op = 29;
pub const SLK_OP_INEG: slk_op = 40;
pub const SLK_OP_IADD: slk_op = 41;
pub const SLK_OP_ISUB: slk_op = 42;
pub const SLK_OP_IMUL: slk_op = 43;
pub const SLK_OP_SDIV: slk_op = 44;
pub const SLK_OP_UDIV: slk_op = 45;
pub const SLK_OP_SMOD: slk_op = 46;
pub const SLK_OP_UMOD: slk_op = 47;
pub const SLK_OP_SHL: slk_op = 48;
pub const SLK_OP_SSHR: slk_op = 49;
pub const SLK_OP_USHR: slk_op = 50;
pub const SLK_OP_AND: slk_op = 51;
pub const SLK_OP_OR: slk_op = 52;
pub const SLK_OP_XOR: slk_op = 53;
pub const SLK_OP_NOT: slk_op = 54;
pub const SLK_OP_IEQ: slk_op = 60;
pub const SLK_OP_INE: slk_op = 61;
pub const SLK_OP_SLT: slk_op = 62;
pub const SLK_OP_SLE: slk_op = 63;
pub const SLK_OP_SGT: slk_op = 64;
pub const SLK_OP_SGE: slk_op = 65;
pub const SLK_OP_ULT: slk_op = 66;
pub const SLK_OP_ULE: slk_op = 67;
pub const SLK_OP_UGT: slk_op = 68;
pub const SLK_OP_UGE: slk_op = 69;
pub const SLK_OP_FEQ: slk_op = 70;
pub const SLK_OP_FNE: slk_op = 71;
pub const SLK_OP_FLT: slk_op = 72;
pub const SLK_OP_FLE: slk_op = 73;
pub const SLK_OP_FGT: slk_op = 74;
pub const SLK_OP_FGE: slk_op = 75;
pub const SLK_OP_FTOF: slk_op = 80;
pub const SLK_OP_STOS: slk_op = 81;
pub const SLK_OP_UTOU: slk_op = 82;
pub const SLK_OP_STOF: slk_op = 83;
pub const SLK_OP_UTOF: slk_op = 84;
pub const SLK_OP_FTOS: slk_op = 85;
pub const SLK_OP_FTOU: slk_op = 86;
pub const SLK_OP_ACCESS: slk_op = 100;
pub const SLK_OP_LOAD: slk_op = 101;
pub const SLK_OP_STORE: slk_op = 102;
pub const SLK_OP_COPY_MEMORY: slk_op = 103;
pub const SLK_OP_INTERPOLATE_AT_CENTROID: slk_op = 104;
pub const SLK_OP_INTERPOLATE_AT_SAMPLE: slk_op = 105;
pub const SLK_OP_INTERPOLATE_AT_OFFSET: slk_op = 106;
pub const SLK_OP_INTERPOLATE_AT_VERTEX: slk_op = 107;
pub const SLK_OP_EMIT_VERTEX: slk_op = 108;
pub const SLK_OP_END_PRIMITIVE: slk_op = 109;
pub const SLK_OP_LOAD_INPUT: slk_op = 120;
pub const SLK_OP_LOAD_INTERPOLATED: slk_op = 121;
pub const SLK_OP_LOAD_OUTPUT: slk_op = 122;
pub const SLK_OP_STORE_OUTPUT: slk_op = 123;
pub const SLK_OP_BARYCENTRIC: slk_op = 124;
pub const SLK_OP_LOAD_SYSTEM: slk_op = 125;
pub const SLK_OP_LOAD_UNIFORM: slk_op = 126;
pub const SLK_OP_LOAD_REGISTER: slk_op = 127;
pub const SLK_OP_STORE_REGISTER: slk_op = 128;
pub const SLK_OP_LOAD_SCALARS: slk_op = 129;
pub const SLK_OP_STORE_SCALARS: slk_op = 130;
pub const SLK_OP_JUMP: slk_op = 200;
pub const SLK_OP_BRANCH: slk_op = 201;
pub const SLK_OP_SWITCH: slk_op = 202;
pub const SLK_OP_RETURN: slk_op = 203;
pub const SLK_OP_HALT: slk_op = 204;
pub const SLK_OP_KILL: slk_op = 205;
pub const SLK_OP_UNREACHABLE: slk_op = 206;
pub type slk_op = u32;
pub const SLK_INST_EXACT: slk_inst_flags = 1;
pub const SLK_INST_RELAXED: slk_inst_flags = 2;
pub const SLK_INST_VOLATILE: slk_inst_flags = 4;
pub const SLK_INST_COPIED: slk_inst_flags = 8;
pub type slk_inst_flags = u32;
pub const SLK_EFFECT_KNOWN: slk_effects = 1;
pub const SLK_EFFECT_READS_MEMORY: slk_effects = 2;
pub const SLK_EFFECT_WRITES_MEMORY: slk_effects = 4;
pub const SLK_EFFECT_SIDE_EFFECT: slk_effects = 8;
pub const SLK_EFFECT_CROSS_INVOCATION: slk_effects = 16;
pub const SLK_EFFECT_STAGE_BOUND: slk_effects = 32;
pub const SLK_EFFECT_READS_UNIFORM: slk_effects = 64;
pub const SLK_EFFECT_COMPONENTWISE: slk_effects = 128;
pub const SLK_EFFECT_ANNOTATION: slk_effects = 256;
pub const SLK_EFFECT_EXPENSIVE: slk_effects = 512;
pub const SLK_EFFECT_DERIVATIVE: slk_effects = 1024;
pub const SLK_EFFECT_DISCARD: slk_effects = 2048;
pub const SLK_EFFECT_TEXTURE: slk_effects = 4096;
pub const SLK_EFFECT_IMAGE: slk_effects = 8192;
pub const SLK_EFFECT_TEXEL_BUFFER: slk_effects = 16384;
pub const SLK_EFFECT_BINDLESS: slk_effects = 32768;
pub const SLK_EFFECT_ATOMIC: slk_effects = 65536;
pub const SLK_EFFECT_LOCAL_MEMORY: slk_effects = 131072;
pub const SLK_EFFECT_PLAIN_SAMPLE: slk_effects = 262144;
pub const SLK_EFFECT_WRAPS: slk_effects = 524288;
pub const SLK_EFFECT_UNDEFINED_BY_FIRST: slk_effects = 1048576;
pub const SLK_EFFECT_UNDEFINED_BY_OTHERS: slk_effects = 2097152;
pub const SLK_EFFECT_SPECULATABLE: slk_effects = 4194304;
pub const SLK_EFFECT_SEES_NON_FINITE: slk_effects = 8388608;
pub const SLK_EFFECT_CONTINUOUS: slk_effects = 16777216;
pub const SLK_EFFECT_STEEP: slk_effects = 33554432;
pub const SLK_EFFECT_UNIT_RANGE: slk_effects = 67108864;
pub type slk_effects = u32;
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_qualifiers {
    pub location_kind: u32,
    pub location: u32,
    pub flags: u32,
    pub component: u8,
    pub index: u8,
    pub stream: u8,
    pub interpolation: u8,
    pub precision: u8,
    pub reserved: [u8; 3usize],
    pub xfb_buffer: u32,
    pub xfb_stride: u32,
    pub xfb_offset: u32,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct slk_type {
    pub tag: u64,
    pub name: *const ::std::os::raw::c_char,
    pub reserved_pointer: *const ::std::os::raw::c_void,
    pub kind: u32,
    pub scalar: u32,
    pub bits: u32,
    pub element: u32,
    pub count: u32,
    pub length: u32,
    pub stride: u32,
    pub first_member: u32,
    pub resource: u32,
    pub reserved: u32,
}
impl Default for slk_type {
    fn default() -> Self {
        let mut s = ::std::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::std::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct slk_member {
    pub name: *const ::std::os::raw::c_char,
    pub reserved_pointer: *const ::std::os::raw::c_void,
    pub type_: u32,
    pub has: u32,
    pub offset: u32,
    pub matrix_stride: u32,
    pub row_major: u32,
    pub reserved: u32,
    pub io: slk_qualifiers,
}
impl Default for slk_member {
    fn default() -> Self {
        let mut s = ::std::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::std::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct slk_variable {
    pub origin: u64,
    pub name: *const ::std::os::raw::c_char,
    pub block_name: *const ::std::os::raw::c_char,
    pub type_: u32,
    pub mode: u32,
    pub has: u32,
    pub function: u32,
    pub driver_location: u32,
    pub set: u32,
    pub binding: u32,
    pub initializer: u32,
    pub io: slk_qualifiers,
}
impl Default for slk_variable {
    fn default() -> Self {
        let mut s = ::std::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::std::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct slk_function {
    pub origin: u64,
    pub name: *const ::std::os::raw::c_char,
    pub reserved_pointer: *const ::std::os::raw::c_void,
    pub result: u32,
    pub reserved: u32,
}
impl Default for slk_function {
    fn default() -> Self {
        let mut s = ::std::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::std::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_block {
    pub origin: u64,
    pub function: u32,
    pub first_inst: u32,
    pub inst_count: u32,
    pub reserved: u32,
}
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_inst {
    pub origin: u64,
    pub op: u32,
    pub flags: u32,
    pub type_: u32,
    pub block: u32,
    pub first_arg: u32,
    pub arg_count: u32,
    pub first_literal: u32,
    pub literal_count: u32,
}
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_io {
    pub base: u32,
    pub slots: u32,
    pub io: slk_qualifiers,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct slk_register {
    pub name: *const ::std::os::raw::c_char,
    pub reserved_pointer: *const ::std::os::raw::c_void,
    pub type_: u32,
    pub has: u32,
    pub function: u32,
    pub reserved: u32,
}
impl Default for slk_register {
    fn default() -> Self {
        let mut s = ::std::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::std::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_slot_mask {
    pub slots: u64,
    pub patch: u32,
    pub packed16: u32,
}
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_io_masks {
    pub inputs_read: slk_slot_mask,
    pub outputs_written: slk_slot_mask,
    pub outputs_read: slk_slot_mask,
    pub inputs_indirect: slk_slot_mask,
    pub outputs_indirect: slk_slot_mask,
}
#[repr(C)]
#[derive(Default, Copy, Clone)]
pub struct slk_info {
    pub masks: slk_io_masks,
    pub flags: u32,
    pub has: u32,
    pub next_stage: u32,
    pub input_primitive: u32,
    pub output_primitive: u32,
    pub spacing: u32,
    pub vertices_out: u32,
    pub invocations: u32,
    pub depth_layout: u32,
    pub workgroup_size: [u32; 3usize],
    pub clip_distances: u32,
    pub cull_distances: u32,
    pub input_count: u32,
    pub output_count: u32,
    pub uniform_count: u32,
    pub reserved: u32,
}
#[repr(C)]
#[derive(Copy, Clone)]
pub struct slk_shader_desc {
    pub size: u32,
    pub stage: u32,
    pub info: slk_info,
    pub types: *const slk_type,
    pub members: *const slk_member,
    pub variables: *const slk_variable,
    pub functions: *const slk_function,
    pub blocks: *const slk_block,
    pub insts: *const slk_inst,
    pub args: *const u32,
    pub literals: *const u64,
    pub ios: *const slk_io,
    pub registers: *const slk_register,
    pub type_count: u32,
    pub member_count: u32,
    pub variable_count: u32,
    pub function_count: u32,
    pub block_count: u32,
    pub inst_count: u32,
    pub arg_count: u32,
    pub literal_count: u32,
    pub io_count: u32,
    pub register_count: u32,
    pub entry: u32,
    pub reserved: u32,
}
impl Default for slk_shader_desc {
    fn default() -> Self {
        let mut s = ::std::mem::MaybeUninit::<Self>::uninit();
        unsafe {
            ::std::ptr::write_bytes(s.as_mut_ptr(), 0, 1);
            s.assume_init()
        }
    }
}
