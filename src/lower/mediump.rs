//! Medium and low precision I/O in 16 bits.

use super::io_emit::IoPool;
use super::numbering::{rank, set_count};
use super::scalar::IoAccess;
use super::usage::{survey, Usage};
use super::{transact, Modes};
use crate::hash::FastMap;
use crate::ir::masks::slot_mask;
use crate::ir::slots::for_each_leaf;
use crate::ir::{
    Builder, Builtin, Io, Location, Mode, Op, Precision, Scalar, ScalarKind, Shader, SlotMask, Stage, VarFlags,
};
use crate::Result;
use std::collections::BTreeMap;

named_flags! {
    /// Choices for [`lower_mediump_io`].
    pub struct MediumpFlags {
        /// Generic slots 2n and 2n + 1 become the low and high halves of the 16-bit slot n, and
        /// the driver locations of the varyings are numbered again.
        PACK = 0, "pack";
        /// Vertex inputs are narrowed too.
        VERTEX_INPUTS = 1, "vertex_inputs";
    }
}

/// What [`lower_mediump_io`] narrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MediumpOptions {
    /// Inputs and outputs by default.
    pub modes: Modes,
    /// The varyings that may be narrowed; none by default. Both sides of an interface need the same
    /// mask, such as the one from [`mediump_varyings`](crate::link::mediump_varyings).
    pub varyings: SlotMask,
    /// None by default.
    pub flags: MediumpFlags,
}

impl Default for MediumpOptions {
    fn default() -> Self {
        Self { modes: Modes::IO, varyings: SlotMask::default(), flags: MediumpFlags::EMPTY }
    }
}

/// One component: its mode, slot, dual-source index and number.
type Cell = (Mode, Location, u8, u8);

/// Makes the lowered loads and stores of medium and low precision fragment outputs, and of such
/// varyings in the mask, 16-bit, with conversions at the access. Depth, stencil, sample mask,
/// position and captured outputs stay 32-bit.
pub fn lower_mediump_io(shader: &mut Shader, options: &MediumpOptions) -> Result<bool> {
    shader.verify_unless_sealed()?;
    options.modes.check_only_io("narrowing to 16 bits")?;
    let (narrow, _) = partition(shader, options);
    if narrow.is_empty() {
        return Ok(false);
    }
    transact(shader, |shader| {
        let (mut pool, mut packed) = (IoPool::default(), Modes::EMPTY);
        for access in narrow {
            let io = packed_io(shader, &access).filter(|_| options.flags.contains(MediumpFlags::PACK));
            packed |= io.map_or(Modes::EMPTY, |_| Modes::of(access.mode));
            convert(shader, &access, io, &mut pool);
        }
        for modes in [Modes::INPUTS, Modes::OUTPUTS].into_iter().filter(|&modes| packed.contains(modes)) {
            renumber(shader, modes);
        }
        Ok(true)
    })
}

/// The slots in which both sides can narrow every access.
pub(crate) fn agreed_varyings(producer: &Shader, consumer: &Shader, flags: MediumpFlags) -> SlotMask {
    let mut varyings = SlotMask { slots: u64::MAX, patch: u32::MAX, packed16: 0 };
    let sides = [(producer, Modes::OUTPUTS), (consumer, Modes::INPUTS)];
    let mask_of = |cells: &mut dyn Iterator<Item = Cell>| {
        let masks = cells.map(|(mode, location, ..)| slot_mask(Stage::Geometry, mode, location));
        masks.fold((0, 0), |(slots, patch), mask| (slots | mask.slots, patch | mask.patch))
    };
    // Whatever else sees an always-active varying has not agreed to anything.
    for (shader, modes) in sides {
        let is_seen = |access: &IoAccess| shader.io(access.inst).qualifiers.flags.contains(VarFlags::ALWAYS_ACTIVE);
        let accesses: Vec<_> = IoAccess::all(shader, modes).filter(is_seen).collect();
        let seen = mask_of(&mut accesses.iter().flat_map(|access| cells(shader, access)));
        (varyings.slots, varyings.patch) = (varyings.slots & !seen.0, varyings.patch & !seen.1);
    }
    // A slot that is left out can take with it an array that reaches into others.
    loop {
        let parts =
            sides.map(|(shader, modes)| (shader, partition(shader, &MediumpOptions { modes, varyings, flags })));
        let wide = mask_of(&mut parts.iter().flat_map(|(_, (_, wide))| wide.iter().copied()));
        let narrow = mask_of(
            &mut parts.iter().flat_map(|(shader, (narrow, _))| narrow.iter().flat_map(|access| cells(shader, access))),
        );
        let next = SlotMask { slots: narrow.0 & !wide.0, patch: narrow.1 & !wide.1, packed16: 0 };
        if std::mem::replace(&mut varyings, next) == next {
            return next;
        }
    }
}

/// The accesses to narrow, and the components that keep their width. All accesses to one component
/// must agree, so one that cannot be narrowed holds back those that overlap it.
fn partition(shader: &Shader, options: &MediumpOptions) -> (Vec<IoAccess>, Vec<Cell>) {
    let accesses: Vec<IoAccess> = IoAccess::all(shader, options.modes).collect();
    let mut wide = unlowered_cells(shader, options.modes);
    let mut waiting: FastMap<Cell, Vec<usize>> = FastMap::default();
    let mut is_narrow = Vec::with_capacity(accesses.len());
    for (index, access) in accesses.iter().enumerate() {
        is_narrow.push(is_eligible(shader, access, options));
        match is_narrow[index] {
            true => cells(shader, access).for_each(|cell| waiting.entry(cell).or_default().push(index)),
            false => wide.extend(cells(shader, access)),
        }
    }
    let mut next = 0;
    while let Some(cell) = wide.get(next) {
        next += 1;
        for index in waiting.remove(cell).unwrap_or_default() {
            if std::mem::take(&mut is_narrow[index]) {
                wide.extend(cells(shader, &accesses[index]));
            }
        }
    }
    (accesses.into_iter().zip(is_narrow).filter_map(|(access, narrow)| narrow.then_some(access)).collect(), wide)
}

/// The components of the variables that the code still accesses as variables.
fn unlowered_cells(shader: &Shader, modes: Modes) -> Vec<Cell> {
    let (usages, mut cells) = (survey(shader), Vec::new());
    for (_, variable) in
        shader.variables().filter(|&(id, variable)| modes.has(variable.mode) && usages[id].contains(Usage::ACCESSED))
    {
        for_each_leaf(&shader.types, shader.stage, variable, &mut |leaf| {
            let places = (0..leaf.count).map(|index| leaf.place(index));
            cells.extend(places.map(|(location, component)| (variable.mode, location, leaf.io.index, component)));
        });
    }
    cells
}

/// Every component that an access can reach.
fn cells<'a>(shader: &'a Shader, access: &'a IoAccess) -> impl Iterator<Item = Cell> + 'a {
    let io = &shader.io(access.inst).qualifiers;
    let slots =
        constant_offset(shader, access).map_or(0..shader.io(access.inst).slots, |slot| slot..slot.saturating_add(1));
    let stride = shader.types.scalar_of(shader[access.data].ty).map_or(1, Scalar::components);
    slots.flat_map(move |slot| {
        access.scalars().map(move |index| {
            let component = u32::from(io.component) + index * stride;
            (access.mode, io.location.offset(slot).offset(component / 4), io.index, (component % 4) as u8)
        })
    })
}

fn constant_offset(shader: &Shader, access: &IoAccess) -> Option<u32> {
    shader.constant_bits(shader.args(access.inst)[access.offset]).map(|slot| slot as u32)
}

fn is_varying(shader: &Shader, access: &IoAccess) -> bool {
    !matches!((shader.stage, access.mode), (Stage::Vertex, Mode::Input) | (Stage::Fragment, Mode::Output))
}

fn is_eligible(shader: &Shader, access: &IoAccess, options: &MediumpOptions) -> bool {
    use Builtin::{FragDepth, FragStencil, Other, Position, SampleMask};
    let io = &shader.io(access.inst).qualifiers;
    let Some((Scalar { bits: 32, .. }, count)) = shader.types.as_vector(shader[access.data].ty) else { return false };
    let is_fixed = matches!(io.location, Location::Builtin(Position | FragDepth | FragStencil | SampleMask | Other));
    if is_fixed || io.is_captured() || !matches!(io.precision, Precision::Medium | Precision::Low) {
        return false;
    }
    if !is_varying(shader, access) {
        return access.mode == Mode::Output || options.flags.contains(MediumpFlags::VERTEX_INPUTS);
    }
    // Neither a computed offset nor a vector can step from one half of a slot to the other.
    let stays_in_slot = constant_offset(shader, access).is_some() && u32::from(io.component) + count <= 4;
    let is_packed = options.flags.contains(MediumpFlags::PACK) && matches!(io.location, Location::Generic(_));
    let is_chosen = |(mode, location, ..): Cell| {
        let slot = slot_mask(shader.stage, mode, location);
        slot.slots & options.varyings.slots != 0 || slot.patch & options.varyings.patch != 0
    };
    (stays_in_slot || !is_packed) && cells(shader, access).all(is_chosen)
}

/// Where a generic varying goes when two share a slot.
fn packed_io(shader: &Shader, access: &IoAccess) -> Option<Io> {
    let mut io = *shader.io(access.inst);
    let location = io.qualifiers.location.offset(constant_offset(shader, access)?);
    let (Location::Generic(slot), true) = (location, is_varying(shader, access)) else { return None };
    io.qualifiers.location = Location::Packed16(slot / 2);
    io.qualifiers.flags.set(VarFlags::HIGH_HALF, slot % 2 == 1);
    Some(Io { slots: 1, ..io })
}

fn convert(shader: &mut Shader, access: &IoAccess, moved: Option<Io>, pool: &mut IoPool) {
    let inst = access.inst;
    let Some((scalar, count)) = shader.types.as_vector(shader[access.data].ty) else { return };
    let narrow = shader.types.vector(Scalar { bits: 16, ..scalar }, count);
    let conversion = match scalar.kind {
        ScalarKind::Float => Op::FToF,
        ScalarKind::Int => Op::SToS,
        _ => Op::UToU,
    };
    let (op, flags) = (shader[inst].op, shader[inst].flags);
    let (mut args, mut literals) = (shader.args(inst).to_vec(), shader.literals(inst).to_vec());
    let mut builder = Builder::before(shader, inst);
    if let Some(io) = moved {
        (literals[0], args[access.offset]) = (pool.literal(builder.shader, io), builder.index(0));
    }
    if access.is_store() {
        args[0] = builder.push(conversion, narrow, &[args[0]], &[]);
        shader.redefine(inst, op, &args, &literals);
        shader[inst].flags = flags;
    } else {
        let load = builder.push(op, narrow, &args, &literals);
        shader[load].flags = flags;
        shader.redefine(inst, conversion, &[load], &[]);
    }
}

/// Numbers the slots that the accesses of one mode reach densely, per-primitive ones last.
fn renumber(shader: &mut Shader, modes: Modes) {
    let key = |io: &Io, slot: u32| {
        (io.qualifiers.flags.contains(VarFlags::PER_PRIMITIVE), rank(io.qualifiers.location.offset(slot)))
    };
    let accesses: Vec<IoAccess> = IoAccess::all(shader, modes).collect();
    let ios = accesses.iter().map(|access| shader.io(access.inst));
    let mut bases: BTreeMap<_, u32> = ios.flat_map(|io| (0..io.slots).map(move |slot| (key(io, slot), 0))).collect();
    bases.values_mut().zip(0..).for_each(|(base, number)| *base = number);
    for access in &accesses {
        let io = *shader.io(access.inst);
        shader.set_io(access.inst, Io { base: bases[&key(&io, 0)], ..io });
        set_count(shader, access.mode, bases.len() as u32);
    }
}
