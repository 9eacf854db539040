//! IR to C structs.

use super::bindings::*;
use super::export_code::{index, Code, Listing};
use super::qualifiers::{export_info, export_qualifiers};
use super::storage::Storage;
use crate::ir::*;
use std::ptr::null;

/// What a description points into.
#[derive(Default)]
pub(super) struct Arrays {
    pub(super) types: Vec<slk_type>,
    pub(super) members: Vec<slk_member>,
    pub(super) variables: Vec<slk_variable>,
    pub(super) functions: Vec<slk_function>,
    pub(super) blocks: Vec<slk_block>,
    pub(super) insts: Vec<slk_inst>,
    pub(super) args: Vec<u32>,
    pub(super) literals: Vec<u64>,
    pub(super) ios: Vec<slk_io>,
    pub(super) registers: Vec<slk_register>,
    names: Storage,
}

/// A description that owns its arrays. It comes first, so that C can hold the whole by its address.
#[repr(C)]
pub(super) struct Exported {
    pub(super) desc: slk_shader_desc,
    pub(super) arrays: Arrays,
}

/// The `has` bit for an optional field, and the field.
fn optional(field: Option<u32>, bit: u32) -> (u32, u32) {
    field.map_or((0, 0), |value| (bit, value))
}

/// Describes a shader, less its removed items and unused floating values.
pub(super) fn export(shader: &Shader) -> Exported {
    export_listed(shader, Code::of(shader, |_| Listing::Whole))
}

/// Describes a shader, with only this of its code.
pub(super) fn export_listed(shader: &Shader, code: Code) -> Exported {
    let structs = shader.types.iter().filter_map(|(id, _)| shader.types.as_struct(id));
    let mut arrays = Arrays {
        types: Vec::with_capacity(shader.types.count()),
        members: Vec::with_capacity(structs.map(|fields| fields.members.len()).sum()),
        variables: Vec::with_capacity(shader.variable_bound()),
        ..Arrays::default()
    };
    for (_, ty) in shader.types.iter() {
        arrays.add_type(ty);
    }
    shader.variables().for_each(|(_, variable)| arrays.add_variable(variable, &code));
    (arrays.blocks, arrays.insts, arrays.args, arrays.literals) = (code.blocks, code.insts, code.args, code.literals);
    arrays.add_functions_and_lowered(shader);

    let desc = slk_shader_desc {
        size: size_of::<slk_shader_desc>() as u32,
        stage: shader.stage as u32,
        info: export_info(shader),
        types: arrays.types.as_ptr(),
        members: arrays.members.as_ptr(),
        variables: arrays.variables.as_ptr(),
        functions: arrays.functions.as_ptr(),
        blocks: arrays.blocks.as_ptr(),
        insts: arrays.insts.as_ptr(),
        args: arrays.args.as_ptr(),
        literals: arrays.literals.as_ptr(),
        ios: arrays.ios.as_ptr(),
        registers: arrays.registers.as_ptr(),
        type_count: arrays.types.len() as u32,
        member_count: arrays.members.len() as u32,
        variable_count: arrays.variables.len() as u32,
        function_count: arrays.functions.len() as u32,
        block_count: arrays.blocks.len() as u32,
        inst_count: arrays.insts.len() as u32,
        arg_count: arrays.args.len() as u32,
        literal_count: arrays.literals.len() as u32,
        io_count: arrays.ios.len() as u32,
        register_count: arrays.registers.len() as u32,
        entry: index(shader.entry),
        reserved: 0,
    };
    Exported { desc, arrays }
}

impl Arrays {
    fn add_type(&mut self, ty: &Type) {
        let none = slk_type { name: c"".as_ptr(), ..slk_type::default() };
        let ty = match *ty {
            Type::Void => slk_type { kind: SLK_TYPE_VOID, ..none },
            Type::Scalar(Scalar { kind, bits }) => {
                slk_type { kind: SLK_TYPE_SCALAR, scalar: kind as u32, bits: bits.into(), ..none }
            }
            Type::Vector { element, count } => {
                slk_type { kind: SLK_TYPE_VECTOR, element: index(element), count: count.into(), ..none }
            }
            Type::Matrix { column, count } => {
                slk_type { kind: SLK_TYPE_MATRIX, element: index(column), count: count.into(), ..none }
            }
            Type::Array { element, length, stride, origin: Origin(tag) } => {
                let (length, count) = match length {
                    Length::Fixed(count) => (SLK_LENGTH_FIXED, count),
                    Length::Specialized(count) => (SLK_LENGTH_SPECIALIZED, count),
                    Length::Runtime => (SLK_LENGTH_RUNTIME, 0),
                };
                slk_type { kind: SLK_TYPE_ARRAY, element: index(element), count, length, stride, tag, ..none }
            }
            Type::Struct(ref fields) => {
                let first_member = self.members.len() as u32;
                fields.members.iter().for_each(|member| self.add_member(member));
                let kind = if fields.is_block { SLK_TYPE_BLOCK } else { SLK_TYPE_STRUCT };
                let (name, count) = (self.names.string(&fields.name), fields.members.len() as u32);
                slk_type { kind, name, first_member, count, tag: fields.origin.0, ..none }
            }
            Type::Pointer(pointee) => slk_type { kind: SLK_TYPE_POINTER, element: index(pointee), ..none },
            Type::Resource { kind, tag } => slk_type { kind: SLK_TYPE_RESOURCE, resource: kind as u32, tag, ..none },
            Type::Foreign { tag, bits } => slk_type { kind: SLK_TYPE_FOREIGN, tag, bits: bits.into(), ..none },
        };
        self.types.push(ty);
    }

    fn add_member(&mut self, member: &Member) {
        let (has, offset) = optional(member.offset, SLK_HAS_OFFSET);
        self.members.push(slk_member {
            name: self.names.string(&member.name),
            reserved_pointer: null(),
            type_: index(member.ty),
            has,
            offset,
            matrix_stride: member.matrix_stride,
            row_major: member.row_major.into(),
            reserved: 0,
            io: export_qualifiers(&member.io),
        });
    }

    fn add_variable(&mut self, variable: &Variable, code: &Code) {
        let (has_function, function) = optional(variable.function.map(index), SLK_HAS_FUNCTION);
        let (has_driver_location, driver_location) = optional(variable.driver_location, SLK_HAS_DRIVER_LOCATION);
        let (has_binding, binding) = optional(variable.binding, SLK_HAS_BINDING);
        let initializer = variable.initializer.map(|value| code.number(value));
        let (has_initializer, initializer) = optional(initializer, SLK_HAS_INITIALIZER);
        self.variables.push(slk_variable {
            origin: variable.origin.0,
            name: self.names.string(&variable.name),
            block_name: self.names.string(&variable.block_name),
            type_: index(variable.ty),
            mode: variable.mode as u32,
            has: has_function | has_driver_location | has_binding | has_initializer,
            function,
            driver_location,
            set: variable.set,
            binding,
            initializer,
            io: export_qualifiers(&variable.io),
        });
    }

    fn add_functions_and_lowered(&mut self, shader: &Shader) {
        self.functions.extend(shader.functions.iter().map(|(_, function)| slk_function {
            origin: function.origin.0,
            name: self.names.string(&function.name),
            result: index(function.result),
            ..slk_function::default()
        }));
        self.ios.extend(shader.ios.iter().map(|(_, &Io { base, slots, qualifiers })| slk_io {
            base,
            slots,
            io: export_qualifiers(&qualifiers),
        }));
        self.registers.extend(shader.registers.iter().map(|(_, register)| {
            let (has, function) = optional(register.function.map(index), SLK_HAS_FUNCTION);
            let (name, type_) = (self.names.string(&register.name), index(register.ty));
            slk_register { name, type_, has, function, ..slk_register::default() }
        }));
    }
}
