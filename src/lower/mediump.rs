//! Medium and low precision I/O in 16 bits.

use super::io_emit::IoPool;
use super::numbering::{renumber_lowered, Rank};
use super::usage::{survey, Usage};
use super::{transact, Modes};
use crate::hash::FastMap;
use crate::ir::masks::slot_mask;
use crate::ir::slots::{leaves, Cell, Leaf, Lowered};
use crate::ir::{Builder, Builtin, Io, Location, Mode, Op, Precision, Scalar, ScalarKind, Shader};
use crate::ir::{SlotMask, Stage, VarFlags};
use crate::Result;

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

/// One component of an input or output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Component {
    mode: Mode,
    cell: Cell,
    dual_source_index: u8,
}

impl Component {
    fn new(mode: Mode, leaf: &Leaf, index: u32) -> Self {
        Self { mode, cell: Cell { high_half: false, ..leaf.cell(index) }, dual_source_index: leaf.io.index }
    }

    /// Its slot's bit, where it is a varying.
    fn slot(self) -> SlotMask {
        slot_mask(Stage::Geometry, self.mode, self.cell.location)
    }
}

/// Makes the lowered loads and stores of medium and low precision fragment outputs, and of such
/// varyings in the mask, 16-bit, with conversions at the access. Depth, stencil, sample mask,
/// position and captured outputs stay 32-bit.
pub fn lower_mediump_io(shader: &mut Shader, options: &MediumpOptions) -> Result<bool> {
    shader.verify_unless_sealed()?;
    options.modes.check_only_io("narrowing to 16 bits")?;
    let Partition { narrow, .. } = partition(shader, options);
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
        for mode in packed.iter() {
            renumber_lowered(shader, mode, |io, slot| (io.flags.contains(VarFlags::PER_PRIMITIVE), Rank::of(slot)));
        }
        Ok(true)
    })
}

/// The slots in which both sides can narrow every access.
pub(crate) fn agreed_varyings(producer: &Shader, consumer: &Shader, flags: MediumpFlags) -> SlotMask {
    let without = |all: SlotMask, some: SlotMask| SlotMask {
        slots: all.slots & !some.slots,
        patch: all.patch & !some.patch,
        packed16: 0,
    };
    let sides = [(producer, Modes::OUTPUTS), (consumer, Modes::INPUTS)];
    // Whatever else sees an always-active varying has not agreed to anything.
    let mut seen = SlotMask::default();
    for (shader, modes) in sides {
        let accesses = modes.accesses(shader).filter(|access| access.io.flags.contains(VarFlags::ALWAYS_ACTIVE));
        accesses.flat_map(|access| components(shader, &access)).for_each(|component| seen.add(component.slot()));
    }
    let mut varyings = without(SlotMask { slots: u64::MAX, patch: u32::MAX, packed16: 0 }, seen);
    // A slot that is left out can take with it an array that reaches into others.
    loop {
        let (mut narrow_slots, mut wide_slots) = <(SlotMask, SlotMask)>::default();
        for (shader, modes) in sides {
            let Partition { narrow, wide } = partition(shader, &MediumpOptions { modes, varyings, flags });
            let narrow = narrow.iter().flat_map(|access| components(shader, access));
            narrow.for_each(|component| narrow_slots.add(component.slot()));
            wide.iter().for_each(|component| wide_slots.add(component.slot()));
        }
        let next = without(narrow_slots, wide_slots);
        if std::mem::replace(&mut varyings, next) == next {
            return next;
        }
    }
}

struct Partition {
    /// The accesses to narrow.
    narrow: Vec<Lowered>,
    /// The components that keep their width.
    wide: Vec<Component>,
}

/// All accesses to one component must agree, so one that cannot be narrowed holds back those that overlap it.
fn partition(shader: &Shader, options: &MediumpOptions) -> Partition {
    let mut wide = unlowered_components(shader, options.modes);
    let mut narrow = Vec::new();
    let mut narrow_at: FastMap<Component, Vec<usize>> = FastMap::default();
    for access in options.modes.accesses(shader) {
        if is_eligible(shader, &access, options) {
            components(shader, &access)
                .for_each(|component| narrow_at.entry(component).or_default().push(narrow.len()));
            narrow.push(Some(access));
        } else {
            wide.extend(components(shader, &access));
        }
    }
    let mut next = 0;
    while let Some(component) = wide.get(next) {
        next += 1;
        let held_back = narrow_at.remove(component).into_iter().flatten().filter_map(|index| narrow[index].take());
        wide.extend(held_back.flat_map(|access| components(shader, &access)));
    }
    Partition { narrow: narrow.into_iter().flatten().collect(), wide }
}

/// Those of the variables that the code still accesses as variables.
fn unlowered_components(shader: &Shader, modes: Modes) -> Vec<Component> {
    let (usages, mut components) = (survey(shader), Vec::new());
    let variables = modes.iter().flat_map(|mode| shader.variables_of(mode));
    for (_, variable) in variables.filter(|&(id, _)| usages[id].contains(Usage::ACCESSED)) {
        for leaf in leaves(shader, variable) {
            components.extend((0..leaf.count).map(|index| Component::new(variable.mode, &leaf, index)));
        }
    }
    components
}

/// Every component that an access can reach.
fn components(shader: &Shader, access: &Lowered) -> impl Iterator<Item = Component> + use<> {
    let offsets = constant_offset(shader, access).map_or(access.offsets.clone(), |slot| slot..slot.saturating_add(1));
    let at = |offset| access.scalars().map(move |index| Component::new(access.mode, &access.leaf(offset), index));
    offsets.flat_map(at).collect::<Vec<_>>().into_iter()
}

fn constant_offset(shader: &Shader, access: &Lowered) -> Option<u32> {
    shader.constant_bits(access.offset).map(|slot| slot as u32)
}

fn is_varying(shader: &Shader, access: &Lowered) -> bool {
    !matches!((shader.stage, access.mode), (Stage::Vertex, Mode::Input) | (Stage::Fragment, Mode::Output))
}

fn is_eligible(shader: &Shader, access: &Lowered, options: &MediumpOptions) -> bool {
    use Builtin::{FragDepth, FragStencil, Other, Position, SampleMask};
    let io = &access.io;
    let is_fixed = matches!(io.location, Location::Builtin(Position | FragDepth | FragStencil | SampleMask | Other));
    let is_relaxed = matches!(io.precision, Precision::Medium | Precision::Low);
    if access.scalar.bits != 32 || is_fixed || io.is_captured() || !is_relaxed {
        return false;
    }
    if !is_varying(shader, access) {
        return access.mode == Mode::Output || options.flags.contains(MediumpFlags::VERTEX_INPUTS);
    }
    // Neither a computed offset nor a vector can step from one half of a slot to the other.
    let stays_in_slot = constant_offset(shader, access).is_some() && access.leaf(0).slots() == 1;
    let is_packed = options.flags.contains(MediumpFlags::PACK) && matches!(io.location, Location::Generic(_));
    let is_chosen =
        |slot: SlotMask| slot.slots & options.varyings.slots != 0 || slot.patch & options.varyings.patch != 0;
    (stays_in_slot || !is_packed) && components(shader, access).map(Component::slot).all(is_chosen)
}

/// Where a generic varying goes when two share a slot.
fn packed_io(shader: &Shader, access: &Lowered) -> Option<Io> {
    let mut io = *shader.io(access.inst);
    let location = io.qualifiers.location.offset(constant_offset(shader, access)?);
    let (Location::Generic(slot), true) = (location, is_varying(shader, access)) else { return None };
    io.qualifiers.location = Location::Packed16(slot / 2);
    io.qualifiers.flags.set(VarFlags::HIGH_HALF, slot % 2 == 1);
    Some(Io { slots: 1, ..io })
}

fn convert(shader: &mut Shader, access: &Lowered, moved: Option<Io>, pool: &mut IoPool) {
    let inst = access.inst;
    let narrow = shader.types.vector(Scalar { bits: 16, ..access.scalar }, access.count);
    let conversion = match access.scalar.kind {
        ScalarKind::Float => Op::FToF,
        ScalarKind::Int => Op::SToS,
        _ => Op::UToU,
    };
    let (op, flags) = (shader[inst].op, shader[inst].flags);
    let (mut offset, mut literals) = (access.offset, shader.literals(inst).to_vec());
    let mut builder = Builder::before(shader, inst);
    if let Some(io) = moved {
        (literals[0], offset) = (pool.literal(builder.shader, io), builder.index(0));
    }
    let args = access.operands(access.stored.map(|wide| builder.push(conversion, narrow, &[wide], &[])), offset);
    if access.stored.is_some() {
        shader.redefine(inst, op, &args, &literals);
        shader[inst].flags = flags;
    } else {
        let load = builder.marked(op, narrow, &args, &literals, flags);
        shader.redefine(inst, conversion, &[load], &[]);
    }
}
