//! Variable accesses as loads and stores by driver location, component and offset.

use super::access::{flatten, rewrite_accesses, Access};
use super::io_emit::{Emitter, Place};
use super::numbering::{check_located, is_default_block, number, number_in_order};
use super::offset::{convert_index, Offset, Sizes};
use super::scalar_layout::load_as_words;
use super::select::select_components;
use super::shadow::{can_shadow, shadow};
use super::usage::{is_racy, survey, Picks, Usage};
use super::{describe, split_blocks, transact, Modes};
use crate::error::{bail, Result};
use crate::ir::slots::{leaves, outer_levels, slot_count, Part};
use crate::ir::verify::check_reach;
use crate::ir::{Builder, Builtin, Io, Location, Mode, Op, Scalar, Shader, TypeId, Types, Value, VarFlags, VarId};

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
        let modes = options.modes.without(Modes::by_scalar(shader));
        let mut changed = lowering.assign_locations(shader, modes)?;
        let picks = pick(shader, modes)?;
        changed |= flatten(shader, &picks)?;
        changed |= select_components(shader, &picks)?;
        changed |= rewrite_accesses(shader, &picks, |builder, access| match builder.shader[access.variable].mode {
            _ if builder.shader.types.as_vector(access.ty(builder.shader)).is_none() => Ok(None),
            _ if access.op.is_interpolate_at() && options.flags.contains(IoFlags::KEEP_INTERPOLATE_AT) => Ok(None),
            Mode::Uniform => lowering.load_uniform(builder, access).map(Some),
            _ => lowering.place_of(builder, access).map(|place| Some(lowering.emitter.emit(builder, access, place))),
        })?;
        Ok(changed)
    })
}

/// Chooses the variables to lower, putting a private copy in front of those that need one.
fn pick(shader: &mut Shader, modes: Modes) -> Result<Picks> {
    let usages = survey(shader);
    let is_io = |id: VarId| {
        let variable = &shader[id];
        // A lowered access has one vertex operand, and cannot say which unknown built-in it means.
        (modes & Modes::IO).has(variable.mode)
            && shader.types.is_numeric(variable.ty)
            && outer_levels(shader, variable) < 2
            && variable.io.location != Location::Builtin(Builtin::Other)
    };
    // Each piece of a captured array needs its own place in the buffer, and so a constant index.
    let is_captured = |id: VarId| {
        shader[id].mode == Mode::Output && leaves(shader, &shader[id]).iter().any(|leaf| leaf.io.is_captured())
    };
    let shadowed = Picks::new(shader, |id| {
        let needs_copy = || {
            usages[id].intersects(Usage::ESCAPES | Usage::STORES_COMPUTED_COMPONENT)
                || (usages[id].contains(Usage::INDIRECT) && is_captured(id))
        };
        is_io(id) && needs_copy() && can_shadow(shader, id, usages[id])
    });
    let picks = Picks::new(shader, |id| match shader[id].mode {
        Mode::Uniform => modes.has(Mode::Uniform) && is_default_block(shader, id),
        _ if shadowed.has(id) => true,
        _ => is_io(id) && !usages[id].contains(Usage::ESCAPES) && !is_racy(shader, id, usages[id]),
    });
    shadow(shader, &shadowed, &usages)?;
    Ok(picks)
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
        for mode in modes.iter() {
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
        let levels = access.levels_above_components(builder.shader);
        let sizes = self.sizes(builder.shader, access.variable);
        let slots = sizes.of(&builder.shader.types, builder.shader[access.variable].ty);
        let offset = Offset::of(builder, access, 0..levels, sizes, Scalar::I32).sum(builder);
        let ty = access.type_at(builder.shader, levels);
        let vector = load_as_words(builder, ty, |builder, ty| {
            builder.push(Op::LoadUniform, ty, &[offset], &[base.into(), slots.into()])
        });
        let component = access.indices.get(levels).and_then(|&index| builder.shader.constant_bits(index));
        Ok(component.map_or(vector, |component| builder.extract(vector, component as u32)))
    }

    fn place_of(&mut self, builder: &mut Builder, access: &Access) -> Result<Place> {
        let (shader, variable) = (&*builder.shader, &builder.shader[access.variable]);
        // The driver's sizes count down to the vector or compact array, and whole slots within that.
        let (outer, levels) = (outer_levels(shader, variable), access.levels_above_components(shader));
        let part_at = |indices| Part::at(shader, variable, indices);
        let Some((vector, part)) = part_at(&access.indices[..levels]).zip(part_at(&access.indices)) else {
            bail!(Unsupported, "{} is indexed past its default length", describe(shader, access.variable));
        };
        let whole = Part::whole(shader, variable);
        let mut io = Io { base: driver_location(shader, access.variable)?, slots: 0, qualifiers: part.io };
        let slot_type = builder.shader.types.vector(Scalar::F32, 4);
        let sizes = self.sizes(builder.shader, access.variable);
        let slot_size = sizes.of(&builder.shader.types, slot_type);
        let mut offset = Offset::of(builder, access, outer..levels, sizes, Scalar::I32);
        offset.constant = offset.constant.saturating_add((part.slot - vector.slot).saturating_mul(slot_size));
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
        Ok(Place { io, offset: offset.sum(builder), vertex, slot_size })
    }
}

fn driver_location(shader: &Shader, id: VarId) -> Result<u32> {
    match shader[id].driver_location {
        Some(location) => Ok(location),
        None => bail!(Precondition, "{} has no driver location, though others do", describe(shader, id)),
    }
}
