//! Variable accesses as loads and stores by driver location, component and offset.

use super::access::{flatten, rewrite_accesses, Access};
use super::io_emit::{Emitter, Place};
use super::numbering::{check_located, number, set_count};
use super::offset::{convert_index, Offset, Sizes};
use super::select::select_components;
use super::shadow::{can_shadow, shadow};
use super::usage::{has_flag, has_one_writer, plain_types, survey, Picks, Usage};
use super::{describe, split_blocks, transact, Modes};
use crate::error::bail;
use crate::ir::slots::slot_count;
use crate::ir::slots::{outer_levels, Part};
use crate::ir::{
    Builder, Builtin, Io, Location, Mode, Op, Scalar, Shader, Type, TypeId, Types, Value, VarFlags, VarId,
};
use crate::{limits, Result};

named_flags! {
    /// Choices for [`lower_io`].
    pub struct IoFlags {
        /// Plain loads of fragment shader inputs take no barycentric: their qualifiers say how
        /// they are interpolated.
        NO_BARYCENTRICS = 0, "no_barycentrics";
        /// The `interpolateAt*` operations stay on their variables.
        KEEP_INTERPOLATE_AT = 1, "keep_interpolate_at";
        /// 64-bit floats are loaded and stored as pairs of 32-bit words, a slot at a time.
        SPLIT_DOUBLES = 2, "split_doubles";
        /// Likewise, 64-bit integers.
        SPLIT_INT64 = 3, "split_int64";
    }
}

/// The driver locations that a scalar, vector or opaque type takes, and whether it is bindless.
/// Matrices, arrays and structs add up their parts.
pub type TypeSize<'a> = &'a dyn Fn(&Types, TypeId, bool) -> u32;

/// What [`lower_io`] lowers, and how.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct IoOptions<'a> {
    /// Inputs and outputs by default.
    pub modes: Modes,
    /// None by default.
    pub flags: IoFlags,
    /// By default, sizes are in slots.
    pub type_size: Option<TypeSize<'a>>,
}

impl Default for IoOptions<'_> {
    fn default() -> Self {
        Self { modes: Modes::IO, flags: IoFlags::EMPTY, type_size: None }
    }
}

/// Turns accesses to variables into loads and stores by driver location, component and offset,
/// with the vertex index for arrayed I/O. The variables stay declared.
///
/// If no variable of a mode has a driver location, they are assigned first.
pub fn lower_io(shader: &mut Shader, options: &IoOptions) -> Result<bool> {
    shader.verify_unless_sealed()?;
    let size = |bindless| {
        Sizes::new(move |types, ty| {
            options.type_size.map_or_else(|| slot_count(types, ty), |size| size(types, ty, bindless))
        })
    };
    let mut lowering = Lowering { sizes: [size(false), size(true)], emitter: Emitter::new(options.flags) };
    transact(shader, |shader| {
        let (_, by_scalar) = Modes::lowered(shader);
        let modes = options.modes.without(by_scalar);
        let mut changed = lowering.assign_locations(shader, modes)?;
        let picks = pick(shader, modes)?;
        changed |= flatten(shader, &picks)?;
        changed |= select_components(shader, &picks)?;
        changed |= rewrite_accesses(shader, &picks, |builder, access| match builder.shader[access.variable].mode {
            _ if builder.shader.types.as_vector(access.ty(builder.shader)).is_none() => Ok(None),
            _ if access.op.is_interpolate_at() && options.flags.contains(IoFlags::KEEP_INTERPOLATE_AT) => Ok(None),
            Mode::Uniform => lowering.load_uniform(builder, access).map(Some),
            _ => lowering.access_io(builder, access).map(Some),
        })?;
        Ok(changed)
    })
}

/// Chooses the variables to lower, putting a private copy in front of those that need one.
fn pick(shader: &mut Shader, modes: Modes) -> Result<Picks> {
    let (usages, plain) = (survey(shader), plain_types(&shader.types));
    let is_io = |id: VarId| {
        let variable = &shader[id];
        // A lowered access has one vertex operand, and cannot say which unknown built-in it means.
        (modes & Modes::IO).has(variable.mode)
            && plain[variable.ty]
            && outer_levels(shader, variable) < 2
            && variable.io.location != Location::Builtin(Builtin::Other)
    };
    // Each piece of a captured array needs its own place in the buffer, and so a constant index.
    let is_captured = |id: VarId| {
        shader[id].mode == Mode::Output && has_flag(shader, id, VarFlags::XFB | VarFlags::EXPLICIT_XFB_OFFSET)
    };
    let shadowed = Picks::new(shader, |id| {
        let needs_copy = || {
            usages[id].intersects(Usage::ESCAPES | Usage::STORES_COMPUTED_COMPONENT)
                || (usages[id].contains(Usage::INDIRECT) && is_captured(id))
        };
        is_io(id) && needs_copy() && can_shadow(shader, id, usages[id])
    });
    let picks = Picks::new(shader, |id| {
        let is_racy = usages[id].contains(Usage::STORES_COMPUTED_COMPONENT) && !has_one_writer(shader, id);
        match shader[id].mode {
            Mode::Uniform => modes.has(Mode::Uniform) && is_default_block(shader, id),
            _ => shadowed.has(id) || (is_io(id) && !usages[id].contains(Usage::ESCAPES) && !is_racy),
        }
    });
    shadow(shader, &shadowed, &usages)?;
    Ok(picks)
}

/// Whether a uniform is not a buffer or a member of one.
pub(super) fn is_default_block(shader: &Shader, id: VarId) -> bool {
    let block = shader.types.as_struct(shader.types.without_arrays(shader[id].ty));
    shader[id].block_name.is_empty() && !block.is_some_and(|block| block.is_block)
}

struct Lowering<'a> {
    /// For variables that are not bindless, and for those that are.
    sizes: [Sizes<'a>; 2],
    emitter: Emitter,
}

impl<'a> Lowering<'a> {
    fn sizes(&mut self, shader: &Shader, id: VarId) -> &mut Sizes<'a> {
        let is_bindless = shader[id].mode != Mode::Uniform || shader[id].io.flags.contains(VarFlags::BINDLESS);
        &mut self.sizes[usize::from(is_bindless)]
    }

    fn assign_locations(&mut self, shader: &mut Shader, modes: Modes) -> Result<bool> {
        let mut changed = split_blocks(shader, modes)?;
        for mode in [Mode::Input, Mode::Output, Mode::Uniform].into_iter().filter(|&mode| modes.has(mode)) {
            let is_numbered = shader.variables_of(mode).any(|(_, variable)| variable.driver_location.is_some());
            changed |= match mode {
                _ if shader.variables_of(mode).next().is_none() => false,
                Mode::Uniform if is_numbered => false,
                Mode::Uniform => {
                    number_in_order(shader, mode, |shader, id| self.sizes(shader, id).of(&shader.types, shader[id].ty))?
                }
                _ if is_numbered => check_located(shader, mode).map(|()| false)?,
                _ => number(shader, mode, true)?,
            };
        }
        Ok(changed)
    }

    fn load_uniform(&mut self, builder: &mut Builder, access: &Access) -> Result<Value> {
        let base = driver_location(builder.shader, access.variable)?;
        // A uniform load has no first component, so it takes the whole vector.
        let levels = levels_above_components(builder.shader, access);
        let sizes = self.sizes(builder.shader, access.variable);
        let slots = sizes.of(&builder.shader.types, builder.shader[access.variable].ty);
        let offset = Offset::of(builder, access, 0..levels, sizes, Scalar::I32).sum(builder);
        let ty = access.type_at(builder.shader, levels);
        let vector = super::scalar_layout::load_as_words(builder, ty, |builder, ty| {
            builder.push(Op::LoadUniform, ty, &[offset], &[base.into(), slots.into()])
        });
        let component = access.indices.get(levels).and_then(|&index| builder.shader.constant_bits(index));
        Ok(component.map_or(vector, |component| builder.extract(vector, component as u32)))
    }

    fn access_io(&mut self, builder: &mut Builder, access: &Access) -> Result<Value> {
        let shader = &*builder.shader;
        let (types, variable) = (&shader.types, &shader[access.variable]);
        let outer = outer_levels(shader, variable).min(access.indices.len());
        let whole = Part::whole(shader, variable);
        // Whole slots count in the driver's sizes down to the vector or compact array.
        let (mut part, mut levels, mut slots_within) = (whole, outer, 0);
        for &index in &access.indices[outer..] {
            let index = shader.constant_bits(index).unwrap_or(0);
            match part.component_stride(types) {
                Some(stride) => slots_within = (u32::from(part.io.component) + index as u32 * stride) / 4,
                None => levels += 1,
            }
            let Some(child) = part.child(types, index) else {
                bail!(Unsupported, "{} is indexed past its default length", describe(shader, access.variable));
            };
            part = child;
        }
        let mut io = Io { base: driver_location(shader, access.variable)?, slots: 0, qualifiers: part.io };
        let slot_type = builder.shader.types.vector(Scalar::F32, 4);
        let sizes = self.sizes(builder.shader, access.variable);
        let slot_size = sizes.of(&builder.shader.types, slot_type);
        let mut offset = Offset::of(builder, access, outer..levels, sizes, Scalar::I32);
        offset.constant = offset.constant.saturating_add(slots_within.saturating_mul(slot_size));
        let types = &builder.shader.types;
        // A capture offset describes the slot that the access names, so that must be its own.
        let reach = if part.io.is_captured() && offset.computed.is_none() {
            io.base = io.base.saturating_add(std::mem::take(&mut offset.constant));
            part
        } else {
            io.qualifiers.location = whole.io.location;
            whole
        };
        let is_compact = reach.io.flags.contains(VarFlags::COMPACT);
        io.slots =
            if is_compact { reach.slots(types).saturating_mul(slot_size) } else { sizes.of(types, reach.ty) }.max(1);
        check_reach(&io).map_err(|error| error.within(describe(builder.shader, access.variable)))?;
        let vertex = access.indices[..outer].first().map(|&vertex| convert_index(builder, vertex, Scalar::I32));
        let place = Place { io, offset: offset.sum(builder), vertex, slot_size };
        Ok(self.emitter.emit(builder, access, place))
    }
}

fn check_reach(io: &Io) -> Result<()> {
    let first = match io.qualifiers.location {
        Location::Generic(slot)
        | Location::Patch(slot)
        | Location::Packed16(slot)
        | Location::LegacyAttribute(slot) => slot,
        _ => 0,
    };
    limits::check("the driver location", io.base as usize, limits::SCALARS)?;
    limits::check("the number of locations reached", first.saturating_add(io.slots) as usize, limits::LOCATIONS)
}

fn driver_location(shader: &Shader, id: VarId) -> Result<u32> {
    match shader[id].driver_location {
        Some(location) => Ok(location),
        None => bail!(Precondition, "{} has no driver location, though others do", describe(shader, id)),
    }
}

/// How many of an access's indices lead to a scalar or vector rather than into one.
fn levels_above_components(shader: &Shader, access: &Access) -> usize {
    let last = access.indices.len().checked_sub(1);
    let in_vector = last.filter(|&last| matches!(shader.types[access.type_at(shader, last)], Type::Vector { .. }));
    in_vector.unwrap_or(access.indices.len())
}

/// Lays the variables of `mode` end to end in declaration order, skipping uniform buffers, and
/// records the total. Returns whether anything changed.
pub(super) fn number_in_order(
    shader: &mut Shader,
    mode: Mode,
    mut size: impl FnMut(&Shader, VarId) -> u32,
) -> Result<bool> {
    let is_counted = |&id: &VarId| mode != Mode::Uniform || is_default_block(shader, id);
    let ids: Vec<VarId> = shader.variables_of(mode).map(|(id, _)| id).filter(is_counted).collect();
    let (mut next, mut changed) = (0u32, false);
    for id in ids {
        changed |= shader[id].driver_location.replace(next) != Some(next);
        next = next.saturating_add(size(shader, id));
        limits::check("the driver location", next as usize, limits::SCALARS)
            .map_err(|error| error.within(describe(shader, id)))?;
    }
    Ok(set_count(shader, mode, next) || changed)
}
