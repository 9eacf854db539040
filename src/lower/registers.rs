//! Variables to registers, for scalar back ends.

use super::access::{flatten, retire, rewrite_accesses, Access};
use super::numbering::{is_default_block, number_in_order};
use super::offset::{Offset, Sizes};
use super::scalar_layout::{load_as_words, resize, to_words, Elements};
use super::shadow::{can_shadow, shadow};
use super::usage::{survey, Picks, Usage};
use super::{transact, Modes};
use crate::ir::{Builder, Handle, Mode, Op, Register, RegisterId, Scalar, Shader, Table, Value, VarId};
use crate::Result;

named_flags! {
    /// Choices for [`lower_variables_scalar`].
    pub struct ScalarFlags {
        /// Private variables become registers too.
        LOWER_GLOBALS = 0, "lower_globals";
        /// Inputs, outputs and default-block uniforms get driver locations and are accessed by
        /// offset. Outputs that no other invocation sees are held in registers.
        LOWER_IO = 1, "lower_io";
        /// A register takes its variable's name.
        ADD_NAMES = 2, "add_names";
        /// Offsets are computed in integers rather than floats.
        NATIVE_INTEGERS = 3, "native_integers";
    }
}

/// Turns locals, and what `flags` adds, into registers and accesses by offset. Sizes are tight, in
/// scalars. A variable whose address is passed on stays a variable.
pub fn lower_variables_scalar(shader: &mut Shader, flags: ScalarFlags) -> Result<bool> {
    shader.verify_unless_sealed()?;
    transact(shader, |shader| {
        let mut sizes = Sizes::new(|types, ty| types.as_vector(ty).map_or(0, |(_, count)| count));
        let modes = match flags.contains(ScalarFlags::LOWER_IO) {
            true => (Modes::IO | Modes::UNIFORMS).without(Modes::by_slot(shader) | Modes::by_scalar(shader)),
            false => Modes::EMPTY,
        };
        let mut changed = false;
        for mode in modes.iter() {
            changed |= number_in_order(shader, mode, |shader, id| sizes.of(&shader.types, shader[id].ty))?;
        }
        let shadows = hold_in_private(shader, modes)?;
        let usages = survey(shader);
        let can_lower = |id: VarId| shader.types.is_numeric(shader[id].ty) && !usages[id].contains(Usage::ESCAPES);
        let registers = Picks::new(shader, |id| {
            let is_wanted = match shader[id].mode {
                Mode::Private => flags.contains(ScalarFlags::LOWER_GLOBALS) || shadows.binary_search(&id).is_ok(),
                mode => mode == Mode::Local,
            };
            is_wanted && can_lower(id) && shader.types.is_plain(shader[id].ty)
        });
        let picks = Picks::new(shader, |id| match shader[id].mode {
            mode if !modes.has(mode) => registers.has(id),
            Mode::Uniform => is_default_block(shader, id),
            _ => can_lower(id),
        });
        changed |= !shadows.is_empty() || !registers.is_empty();
        changed |= flatten(shader, &picks)?;
        let number = if flags.contains(ScalarFlags::NATIVE_INTEGERS) { Scalar::I32 } else { Scalar::F32 };
        let homes = add_registers(shader, &registers, flags.contains(ScalarFlags::ADD_NAMES));
        changed |= rewrite_accesses(shader, &picks, |builder, access| {
            if access.op.is_interpolate_at() || builder.shader.types.as_vector(access.ty(builder.shader)).is_none() {
                return Ok(None);
            }
            let offset = Offset::of(builder, access, 0..access.indices.len(), &mut sizes, number);
            Ok(Some(match homes[access.variable] {
                Some(register) => access_register(builder, access, register, offset),
                None => access_in_place(builder, access, offset),
            }))
        })?;
        retire(shader, &registers);
        Ok(changed)
    })
}

/// Puts a private variable in front of each output that can have one, and of each input whose
/// address is passed on.
fn hold_in_private(shader: &mut Shader, modes: Modes) -> Result<Vec<VarId>> {
    let usages = survey(shader);
    let picks = Picks::new(shader, |id| {
        let is_wanted = match shader[id].mode {
            Mode::Output => usages[id].contains(Usage::ACCESSED) || shader[id].initializer.is_some(),
            mode => mode == Mode::Input && usages[id].contains(Usage::ESCAPES),
        };
        let is_numeric = shader.types.is_numeric(shader[id].ty);
        is_wanted && modes.has(shader[id].mode) && is_numeric && can_shadow(shader, id, usages[id])
    });
    shadow(shader, &picks, &usages)
}

fn add_registers(shader: &mut Shader, picks: &Picks, add_names: bool) -> Table<VarId, Option<RegisterId>> {
    let mut homes = Table::filled(shader.variable_bound(), None);
    let mut elements = Elements::default();
    for id in picks.iter() {
        let ty = shader[id].ty;
        let types = &mut shader.types;
        let Some(scalar) = elements.of(types, ty) else { continue };
        let (element, count) = (types.scalar(scalar), types.scalar_count(ty));
        let ty = if types.as_vector(ty).is_some() { types.vector(scalar, count) } else { types.array(element, count) };
        let name = if add_names { shader[id].name.clone() } else { String::new() };
        homes[id] = Some(shader.registers.push(Register { name, ty, function: shader[id].function }));
    }
    homes
}

fn access_register(builder: &mut Builder, access: &Access, register: RegisterId, offset: Offset) -> Value {
    let types = &builder.shader.types;
    let element = types.scalar_of(types.without_arrays(builder.shader.registers[register].ty)).unwrap_or(Scalar::U32);
    let place = [register.index() as u64, offset.constant.into()];
    if let Some(value) = access.stored() {
        let words = to_words(builder, value);
        let value = resize(builder, words, element);
        return store(builder, access, Op::StoreRegister, value, &place, offset);
    }
    load_as_words(builder, access.ty(builder.shader), |builder, ty| {
        let (scalar, count) = builder.shader.types.as_vector(ty).unwrap_or((element, 1));
        let held = builder.shader.types.vector(element, count);
        let value = builder.push(Op::LoadRegister, held, offset.computed.as_slice(), &place);
        resize(builder, value, scalar)
    })
}

fn access_in_place(builder: &mut Builder, access: &Access, offset: Offset) -> Value {
    let variable = &builder.shader[access.variable];
    let (mode, first) = (variable.mode, variable.driver_location.unwrap_or(0).saturating_add(offset.constant));
    if let Some(value) = access.stored() {
        let words = to_words(builder, value);
        return store(builder, access, Op::StoreScalars, words, &[first.into()], offset);
    }
    load_as_words(builder, access.ty(builder.shader), |builder, ty| {
        builder.marked(Op::LoadScalars, ty, offset.computed.as_slice(), &[mode as u64, first.into()], access.flags)
    })
}

fn store(builder: &mut Builder, access: &Access, op: Op, value: Value, place: &[u64], offset: Offset) -> Value {
    let (args, literals) = ([&[value], offset.computed.as_slice()].concat(), [place, &[access.mask]].concat());
    builder.marked(op, builder.shader.types.void(), &args, &literals, access.flags)
}
