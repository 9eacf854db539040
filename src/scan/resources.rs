//! The resources that a shader declares.

use super::Summary;
use crate::ir::{Mode, ResourceKind, Shader, Table, Type, TypeId, Types, VarFlags};
use std::collections::BTreeSet;

/// What a uniform of some type holds.
#[derive(Clone, Copy, Default)]
struct Contents {
    samplers: u32,
    views: u32,
    images: u32,
    has_numbers: bool,
}

impl Contents {
    fn plus(self, other: Self, times: u32) -> Self {
        let add = |own: u32, more: u32| own.saturating_add(more.saturating_mul(times));
        Self {
            samplers: add(self.samplers, other.samplers),
            views: add(self.views, other.views),
            images: add(self.images, other.images),
            has_numbers: self.has_numbers || other.has_numbers,
        }
    }
}

pub(super) fn fill(shader: &Shader, summary: &mut Summary) {
    let contents = contents_by_type(&shader.types);
    let mut has_default_block = shader.info.uniform_count > 0;
    for (_, variable) in shader.variables_of(Mode::Uniform) {
        let held = contents[variable.ty];
        let is_handle = variable.io.flags.contains(VarFlags::BINDLESS);
        has_default_block |= held.has_numbers || is_handle;
        if !is_handle {
            let binding = variable.binding.unwrap_or(0);
            summary.samplers.add(binding, held.samplers);
            summary.sampler_views.add(binding, held.views);
            summary.images.add(binding, held.images);
        }
    }
    summary.constants = shader.info.uniform_count;
    summary.constant_buffers.add(0, has_default_block.into());
    summary.constant_buffers.add(1, uniform_buffer_count(shader));
}

fn contents_by_type(types: &Types) -> Table<TypeId, Contents> {
    let mut table = Table::with_capacity(types.count());
    for (_, ty) in types.iter() {
        let none = Contents::default();
        table.push(match *ty {
            Type::Resource { kind, .. } => Contents {
                samplers: matches!(kind, ResourceKind::Sampler | ResourceKind::SampledTexture).into(),
                views: matches!(kind, ResourceKind::Texture | ResourceKind::SampledTexture).into(),
                images: (kind == ResourceKind::Image).into(),
                has_numbers: false,
            },
            Type::Array { element, length, .. } => none.plus(table[element], length.count().max(1)),
            Type::Struct(ref fields) => fields.members.iter().fold(none, |sum, member| sum.plus(table[member.ty], 1)),
            Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => Contents { has_numbers: true, ..none },
            _ => none,
        });
    }
    table
}

/// Counts each element of an array of blocks, and the loose members of one block once.
fn uniform_buffer_count(shader: &Shader) -> u32 {
    let (mut count, mut blocks) = (0u32, BTreeSet::new());
    for (_, variable) in shader.variables_of(Mode::UniformBuffer) {
        if shader.types.block_under_arrays(variable.ty).is_some() || variable.block_name.is_empty() {
            count = count.saturating_add(element_count(&shader.types, variable.ty));
        } else {
            blocks.insert(&variable.block_name);
        }
    }
    count.saturating_add(blocks.len() as u32)
}

fn element_count(types: &Types, ty: TypeId) -> u32 {
    match types[ty] {
        Type::Array { element, length, .. } => element_count(types, element).saturating_mul(length.count().max(1)),
        _ => 1,
    }
}
