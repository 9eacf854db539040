//! Dense driver locations for one shader's inputs or outputs.

use super::describe;
use crate::error::{bail, Result};
use crate::hash::FastMap;
use crate::ir::slots::{views, Leaf, Lowered, Part};
use crate::ir::{Io, Location, Mode, Qualifiers, Scalar, Shader, VarFlags, VarId};
use crate::limits;

/// The number of the first generic vertex attribute among the fixed-function ones.
const FIRST_GENERIC_ATTRIBUTE: u32 = 15;

/// A location that sorts as drivers number them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    EarlyAttribute(u32),
    Other(Location),
}

impl Rank {
    pub(crate) fn of(location: Location) -> Self {
        match location {
            Location::LegacyAttribute(slot) if slot < FIRST_GENERIC_ATTRIBUTE => Self::EarlyAttribute(slot),
            _ => Self::Other(location),
        }
    }
}

/// Fails unless every variable of `mode` has a location.
pub(crate) fn check_located(shader: &Shader, mode: Mode) -> Result<()> {
    match shader.variables_of(mode).find(|(_, variable)| variable.io.location == Location::Unassigned) {
        Some((id, _)) => bail!(Precondition, "{} has no location", describe(shader, id)),
        None => Ok(()),
    }
}

/// Gives out driver locations to the variables of `mode`, none of which is a block that needs
/// splitting, and records the count. Returns whether anything changed.
pub(crate) fn number(shader: &mut Shader, mode: Mode, slots_for_each_view: bool) -> Result<bool> {
    check_located(shader, mode)?;
    let mut order: Vec<VarId> = shader.variables_of(mode).map(|(id, _)| id).collect();
    order.sort_by_key(|&id| {
        let io = &shader[id].io;
        (io.flags.contains(VarFlags::PER_PRIMITIVE), Rank::of(io.location), io.component)
    });
    if mode == Mode::Output {
        check_distinct(shader, &order)?;
    }
    let mut numbering = Numbering::default();
    let mut changed = false;
    for (at, &id) in order.iter().enumerate() {
        let part = Part::whole(shader, &shader[id]);
        let copies = if slots_for_each_view { views(shader, id) } else { 1 };
        let first = if part.io.flags.contains(VarFlags::COMPACT) {
            numbering
                .compact(Leaf { io: part.io, scalar: Scalar::U32, count: shader.types.scalar_count(part.ty) }, copies)
        } else {
            let first = numbering.ordinary(part.io.location, part.io.index, || run_length(shader, &order[at..]));
            numbering.next = numbering.next.max(first + part.slots(&shader.types) * copies);
            first
        };
        changed |= shader[id].driver_location.replace(first) != Some(first);
    }
    numbering.close_slot();
    Ok(set_count(shader, mode, numbering.next) || changed)
}

/// The slots that the first of `sorted` takes together with the later variables that overlap it or
/// each other. They are reserved at once, so that the other dual-source index cannot come between.
fn run_length(shader: &Shader, sorted: &[VarId]) -> u32 {
    let first = Part::whole(shader, &shader[sorted[0]]);
    let mut length = first.slots(&shader.types);
    let parts = sorted.iter().map(|&id| Part::whole(shader, &shader[id]));
    for part in
        parts.filter(|part| part.io.index == first.io.index && !matches!(part.io.location, Location::Builtin(_)))
    {
        let Some(start) = (0..length).find(|&slot| first.io.location.offset(slot) == part.io.location) else { break };
        length = length.max(start + part.slots(&shader.types));
    }
    length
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

/// Whether a uniform is not a buffer or a member of one.
pub(super) fn is_default_block(shader: &Shader, id: VarId) -> bool {
    shader[id].block_name.is_empty() && shader.types.block_under_arrays(shader[id].ty).is_none()
}

/// Numbers the slots that the lowered accesses of `mode` reach densely, in the order of their `key`.
pub(crate) fn renumber_lowered<K: Ord>(shader: &mut Shader, mode: Mode, key: impl Fn(&Qualifiers, Location) -> K) {
    let key = |io: &Io, offset| key(&io.qualifiers, io.qualifiers.location.offset(offset));
    let accesses: Vec<_> = Lowered::instructions(shader, mode).collect();
    let mut slots = Vec::with_capacity(accesses.len());
    for io in accesses.iter().map(|&inst| shader.io(inst)) {
        slots.extend((0..io.slots).map(|offset| key(io, offset)));
    }
    slots.sort_unstable();
    slots.dedup();
    for inst in accesses {
        let io = *shader.io(inst);
        let base = slots.binary_search(&key(&io, 0)).unwrap_or(0) as u32;
        if base != io.base {
            shader.set_io(inst, Io { base, ..io });
        }
    }
    set_count(shader, mode, slots.len() as u32);
}

/// Records how many driver locations a mode takes. Returns whether that changed.
fn set_count(shader: &mut Shader, mode: Mode, count: u32) -> bool {
    let field = match mode {
        Mode::Input => &mut shader.info.input_count,
        Mode::Output => &mut shader.info.output_count,
        _ => &mut shader.info.uniform_count,
    };
    std::mem::replace(field, count) != count
}

/// Inputs may alias each other. So may an output that reads the framebuffer, and one that belongs
/// to a transform-feedback buffer, which needs no location of its own to be captured.
fn check_distinct(shader: &Shader, outputs: &[VarId]) -> Result<()> {
    let mut taken = FastMap::default();
    for &id in outputs {
        let io = &shader[id].io;
        let may_alias =
            io.is_captured() || io.flags.intersects(VarFlags::FRAMEBUFFER_FETCH | VarFlags::EXPLICIT_XFB_BUFFER);
        if may_alias || matches!(io.location, Location::Builtin(_)) {
            continue;
        }
        if let Some(other) = taken.insert((io.location, io.component, io.index, io.flags & VarFlags::HIGH_HALF), id) {
            let (first, second) = (describe(shader, other), describe(shader, id));
            bail!(Precondition, "{first} and {second} have the same location, component and index");
        }
    }
    Ok(())
}

#[derive(Default)]
struct Numbering {
    next: u32,
    /// A compact array has filled part of the slot `next`.
    is_open: bool,
    /// The driver location of each slot so far, by location and dual-source index.
    given: FastMap<(Location, u8), u32>,
}

impl Numbering {
    fn close_slot(&mut self) {
        self.next += u32::from(std::mem::take(&mut self.is_open));
    }

    fn compact(&mut self, array: Leaf, views: u32) -> u32 {
        if array.io.component == 0 {
            self.close_slot();
        }
        let first = self.next;
        self.next += (views - 1) * array.slots() + array.slot_of(array.count);
        self.is_open = array.component_of(array.count) != 0;
        first
    }

    fn ordinary(&mut self, location: Location, index: u8, run_length: impl FnOnce() -> u32) -> u32 {
        self.close_slot();
        if let Some(&shared) = self.given.get(&(location, index)) {
            return shared;
        }
        let (first, slots) = (self.next, run_length());
        if !matches!(location, Location::Builtin(_)) {
            self.given.extend((0..slots).map(|slot| ((location.offset(slot), index), first + slot)));
        }
        self.next += slots;
        first
    }
}
