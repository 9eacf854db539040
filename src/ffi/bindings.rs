// Generated from include/stagelink_shader.h by scripts/generate. Do not edit.

pub const SLK_FLOATING: u32 = 4294967295;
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
pub const SLK_LOCATION_UNASSIGNED: slk_location_kind = 0;
pub const SLK_LOCATION_BUILTIN: slk_location_kind = 1;
pub const SLK_LOCATION_GENERIC: slk_location_kind = 2;
pub const SLK_LOCATION_PATCH: slk_location_kind = 3;
pub const SLK_LOCATION_PACKED16: slk_location_kind = 4;
pub const SLK_LOCATION_LEGACY_ATTRIBUTE: slk_location_kind = 5;
pub const SLK_LOCATION_SYSTEM: slk_location_kind = 6;
pub type slk_location_kind = u32;
pub const SLK_HAS_DRIVER_LOCATION: slk_has = 1;
pub const SLK_HAS_BINDING: slk_has = 2;
pub const SLK_HAS_INITIALIZER: slk_has = 4;
pub const SLK_HAS_FUNCTION: slk_has = 8;
pub const SLK_HAS_OFFSET: slk_has = 16;
pub const SLK_HAS_NEXT_STAGE: slk_has = 32;
pub type slk_has = u32;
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
