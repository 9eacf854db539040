//! Damaged shader structs, for the mutation test and the fuzzer.

use super::export::{export, Exported};
use super::import::import;
use crate::ir::Shader;
use crate::Result;

/// The bytes of one mutation: an array, an item in it, a field of that, a way to change it and a value.
pub const MUTATION_BYTES: usize = 6;

/// Picks one of the fields by number, and applies `change` to it.
macro_rules! one_of {
    ($field:expr, $change:expr, $($place:expr),*) => {{
        let mut countdown = usize::from($field) % [$(stringify!($place)),*].len() + 1;
        $(
            countdown = countdown.wrapping_sub(1);
            if countdown == 0 {
                $place = $change(u64::from($place)) as _;
            }
        )*
    }};
}

/// As `one_of`, for an item of an array, if it has any. `io` stands for all of the item's qualifiers.
macro_rules! in_array {
    ($array:expr, $index:expr, $field:expr, $change:expr, $($name:ident),* $(; $io:ident)?) => {{
        if let Some(item) = pick(&mut $array, $index) {
            one_of!($field, $change, $(item.$name),* $(
                , item.$io.location_kind, item.$io.location, item.$io.flags, item.$io.component, item.$io.index,
                item.$io.stream, item.$io.interpolation, item.$io.precision, item.$io.xfb_buffer,
                item.$io.xfb_stride, item.$io.xfb_offset
            )?);
        }
    }};
}

/// Exports a shader, changes a number for each [`MUTATION_BYTES`] of `mutations`, and imports it.
pub fn import_mutated(shader: &Shader, mutations: &[u8]) -> Result<Shader> {
    let mut exported = export(shader);
    for mutation in mutations.chunks_exact(MUTATION_BYTES) {
        mutate(&mut exported, mutation);
    }
    // SAFETY: the pointers and counts are those that `export` made, and no array has moved.
    unsafe { import(&exported.desc) }
}

fn pick<T>(items: &mut [T], index: usize) -> Option<&mut T> {
    items.get_mut(index.checked_rem(items.len())?)
}

#[rustfmt::skip]
fn mutate(Exported { desc, arrays }: &mut Exported, mutation: &[u8]) {
    let &[array, low, high, field, way, value] = mutation else { return };
    let (index, value) = (usize::from(u16::from_le_bytes([low, high])), u64::from(value));
    let change = |old: u64| match way % 8 {
        0 | 1 => value,
        2 => value % 8,
        3 => old.wrapping_add(1 + value % 4),
        4 => old.wrapping_sub(1 + value % 4),
        5 => old ^ (1 << (value % 32)),
        6 => 1 << (value % 64),
        _ => u64::MAX >> (value % 64),
    };
    let info = &mut desc.info;
    match array % 12 {
        0 => in_array!(arrays.types, index, field, change,
            tag, kind, scalar, bits, element, count, length, stride, first_member, resource),
        1 => in_array!(arrays.members, index, field, change, type_, has, offset, matrix_stride, row_major; io),
        2 | 3 => in_array!(arrays.variables, index, field, change,
            origin, type_, mode, has, function, driver_location, set, binding, initializer; io),
        4 => in_array!(arrays.functions, index, field, change, origin, result),
        5 => in_array!(arrays.blocks, index, field, change, origin, function),
        6 => in_array!(arrays.insts, index, field, change,
            origin, op, flags, type_, block, first_arg, arg_count, first_literal, literal_count),
        7 => pick(&mut arrays.args, index).into_iter().for_each(|arg| *arg = change((*arg).into()) as u32),
        8 => pick(&mut arrays.literals, index).into_iter().for_each(|literal| *literal = change(*literal)),
        9 => in_array!(arrays.ios, index, field, change, base, slots; io),
        10 => in_array!(arrays.registers, index, field, change, type_, has, function),
        _ => one_of!(field, change,
            desc.stage, desc.entry, info.flags, info.has, info.next_stage, info.input_primitive,
            info.output_primitive, info.spacing, info.vertices_out, info.invocations, info.depth_layout,
            info.workgroup_size[0], info.clip_distances, info.cull_distances, info.input_count, info.output_count),
    }
}
