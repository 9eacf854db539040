//! The masks of the slots that a shader's code reads and writes.

use super::calls::reachable_insts;
use super::number::Float;
use super::path::{base, root_variable, trace, Action, PointerUse};
use super::slots::{outer_levels, ByScalar, Leaf, Lowered, Part};
use super::{
    Builtin, Effects, FunctionId, Inst, IoMasks, Location, Mode, Op, Shader, SlotMask, Stage, Value, Variable,
};
use crate::hash::FastMap;

named_flags! {
    /// What is done to a slot.
    struct Uses {
        READ = 0, "read";
        WRITE = 1, "write";
        INDIRECT = 2, "indirect";
    }
}

/// Bits that one kind of location can set in a mask.
const MASK_BITS: u32 = 64;

impl Shader {
    /// Recomputes [`Info::masks`](crate::ir::Info::masks) from the code that the entry point can
    /// reach. Readers and passes do this themselves; call it after editing a shader by hand.
    pub fn refresh_masks(&mut self) {
        self.info.masks = compute(self);
    }
}

/// The masks of the code as it is.
pub(crate) fn compute(shader: &Shader) -> IoMasks {
    let interface = shader.variables_of(Mode::Input).chain(shader.variables_of(Mode::Output));
    let interface: Vec<_> = interface.map(|(_, variable)| variable).collect();
    let (masks, indices, params) = Default::default();
    let mut gather = Gather { shader, interface: &interface, masks, indices, params };
    for output in interface.iter().filter(|variable| variable.mode == Mode::Output && variable.initializer.is_some()) {
        gather.variable(output, Uses::WRITE, None);
    }
    let may_count = |inst: &Inst| inst.op.is_lowered_io() || !(interface.is_empty() || inst.op.is_arithmetic());
    if shader.functions.len() == 1 {
        let placed = shader.picked(|inst| may_count(inst) && inst.block().is_some());
        placed.for_each(|(value, _)| gather.instruction(value));
    } else {
        reachable_insts(shader).for_each(|value| gather.instruction(value));
    }
    gather.masks
}

/// The mask of the one slot at `location`, which is empty if no mask has a bit for it.
pub(crate) fn slot_mask(stage: Stage, mode: Mode, location: Location) -> SlotMask {
    let bit = |first: u32, slot: u32| 1u64.checked_shl(first.saturating_add(slot)).unwrap_or(0);
    let mut mask = SlotMask::default();
    match (location, stage, mode) {
        (Location::Generic(slot), Stage::Vertex, Mode::Input) => mask.slots = bit(15, slot),
        (Location::Generic(slot), Stage::Fragment, Mode::Output) => mask.slots = bit(4, slot),
        (Location::Generic(slot), ..) => mask.slots = bit(32, slot),
        (Location::LegacyAttribute(slot), ..) => mask.slots = bit(0, slot),
        (Location::Builtin(Builtin::Other), ..) => {}
        (Location::Builtin(builtin), ..) => mask.slots = bit(0, builtin as u32 % 32),
        (Location::Patch(slot), ..) => mask.patch = bit(0, slot) as u32,
        (Location::Packed16(slot), ..) => mask.packed16 = bit(0, slot) as u32,
        (Location::Unassigned | Location::System(_), ..) => {}
    }
    mask
}

struct Gather<'a> {
    shader: &'a Shader,
    /// The inputs and outputs.
    interface: &'a [&'a Variable],
    masks: IoMasks,
    /// The way into the variable that is being marked.
    indices: Vec<Value>,
    /// What the functions that were given an input's or output's address do with each parameter.
    params: FastMap<FunctionId, Vec<Uses>>,
}

impl Gather<'_> {
    fn instruction(&mut self, value: Value) {
        let shader = self.shader;
        if let Some(access) = Lowered::of(shader, value) {
            self.lowered(&access);
        } else if let Some(access) = ByScalar::of(shader, value) {
            self.by_scalar(&access);
        } else {
            PointerUse::all_by(shader, value).for_each(|used| self.pointer(used));
        }
    }

    fn pointer(&mut self, used: PointerUse) {
        let shader = self.shader;
        let Some(id) = root_variable(shader, used.pointer).filter(|&id| shader[id].mode.is_io()) else { return };
        let uses = self.uses(used);
        trace(shader, used.pointer, &mut self.indices);
        self.variable(&shader[id], uses, used.write_mask(shader));
    }

    fn uses(&mut self, used: PointerUse) -> Uses {
        let shader = self.shader;
        let only_writes = || shader.effects(used.user) & (Effects::KNOWN | Effects::READS_MEMORY) == Effects::KNOWN;
        match used.action(shader) {
            Action::Read => Uses::READ,
            Action::Write => Uses::WRITE,
            Action::Update if only_writes() => Uses::WRITE,
            Action::Update => Uses::READ | Uses::WRITE,
            Action::Escape if shader[used.user].op == Op::Call => {
                self.parameters(shader.named(used.user, 0)).get(used.position).copied().unwrap_or_default()
            }
            Action::Escape => Uses::READ | Uses::WRITE | Uses::INDIRECT,
        }
    }

    /// What a function and its callees do through each of its parameters.
    fn parameters(&mut self, function: FunctionId) -> &[Uses] {
        if self.params.contains_key(&function) {
            return &self.params[&function];
        }
        let (shader, mut indices) = (self.shader, Vec::new());
        let params = shader.function_insts(function).take_while(|&value| shader[value].op == Op::Param);
        let positions: FastMap<Value, usize> = params.zip(0..).collect();
        let mut uses = vec![Uses::EMPTY; positions.len()];
        for used in shader.function_insts(function).flat_map(|user| PointerUse::all_by(shader, user)) {
            let Some(&position) = positions.get(&base(shader, used.pointer)) else { continue };
            uses[position] |= self.uses(used);
            trace(shader, used.pointer, &mut indices);
            if indices.iter().any(|&index| shader.constant_bits(index).is_none()) {
                uses[position] |= Uses::INDIRECT;
            }
        }
        self.params.entry(function).or_insert(uses)
    }

    /// Marks the part of a variable that `self.indices` lead to.
    fn variable(&mut self, variable: &Variable, uses: Uses, write_mask: Option<u64>) {
        let shader = self.shader;
        self.part(variable.mode, Part::whole(shader, variable), outer_levels(shader, variable), uses, write_mask);
    }

    /// The same below a part, to which the first `level` indices have led.
    fn part(&mut self, mode: Mode, part: Part, level: usize, uses: Uses, write_mask: Option<u64>) {
        let types = &self.shader.types;
        let index = self.indices.get(level).map(|&index| self.shader.constant_bits(index));
        if index == Some(None) {
            // Drivers number slots by counting bits, so what a computed index steps through has no gaps.
            self.part(mode, part, self.indices.len(), uses | Uses::INDIRECT, None);
        } else if index.is_none() && types.struct_under_arrays(part.ty).is_none() {
            match write_mask.zip(part.components(types)) {
                Some((mask, vector)) => self.scalars(mode, &vector, mask, uses),
                None => self.mark(mode, part.io.location, part.slots(types), uses),
            }
        } else if types.scalar_count(part.ty) > 0 {
            // Members may have locations of their own, and an index out of range may reach any child.
            match index.flatten().and_then(|index| part.child(types, index)) {
                Some(child) => self.part(mode, child, level + 1, uses, write_mask),
                None => part.children(types).for_each(|child| self.part(mode, child, level + 1, uses, write_mask)),
            }
        }
    }

    fn lowered(&mut self, access: &Lowered) {
        let uses = if access.stored.is_some() { Uses::WRITE } else { Uses::READ };
        match self.shader.constant_bits(access.offset) {
            Some(offset) => self.scalars(access.mode, &access.leaf(offset as u32), access.mask, uses),
            None => self.mark(access.mode, access.io.location, access.offsets.end, uses | Uses::INDIRECT),
        }
    }

    /// Such an access reaches the variable whose driver location covers its offset.
    fn by_scalar(&mut self, access: &ByScalar) {
        let (shader, types) = (self.shader, &self.shader.types);
        let covering = self.interface.iter().filter(|variable| variable.mode == access.mode).find_map(|&variable| {
            let scalar = access.first.checked_sub(variable.driver_location?.into())?;
            (scalar < types.scalar_count(variable.ty).into()).then_some((variable, scalar as u32))
        });
        let Some((variable, first)) = covering else { return };
        let whole = Part::whole(shader, variable);
        let per_vertex = types.scalar_count(whole.ty);
        let picks_vertex = |offset| whole.ty != variable.ty && is_multiple(shader, offset, per_vertex);
        let is_indirect = access.computed.is_some_and(|offset| !picks_vertex(offset));
        let mut uses = if access.is_store { Uses::WRITE } else { Uses::READ };
        uses.set(Uses::INDIRECT, is_indirect);
        for index in (0..16).filter(|index| access.mask >> index & 1 != 0) {
            // A computed offset may move within the outermost array, but never to another member.
            let stops = |ty| is_indirect && types.as_struct(ty).is_none();
            let (path, ..) = types.path_to(whole.ty, first.saturating_add(index) % per_vertex, stops);
            let part = whole.descend(types, &path);
            self.mark(access.mode, part.io.location, part.slots(types), uses);
        }
    }

    /// Marks the slots that hold the scalars in `mask`.
    fn scalars(&mut self, mode: Mode, leaf: &Leaf, mask: u64, uses: Uses) {
        for index in (0..leaf.count).filter(|index| mask >> index & 1 != 0) {
            self.mark(mode, leaf.cell(index).location, 1, uses);
        }
    }

    fn mark(&mut self, mode: Mode, location: Location, slots: u32, uses: Uses) {
        let masks = &mut self.masks;
        for slot in 0..slots.min(MASK_BITS) {
            let bit = slot_mask(self.shader.stage, mode, location.offset(slot));
            let add = |mask: &mut SlotMask, needed: Uses| {
                if uses.contains(needed) {
                    mask.add(bit);
                }
            };
            if mode == Mode::Input {
                add(&mut masks.inputs_read, Uses::READ);
                add(&mut masks.inputs_indirect, Uses::INDIRECT);
            } else {
                add(&mut masks.outputs_read, Uses::READ);
                add(&mut masks.outputs_written, Uses::WRITE);
                add(&mut masks.outputs_indirect, Uses::INDIRECT);
            }
        }
    }
}

/// Whether a computed offset is plainly an index times `stride`, in integers or floats.
fn is_multiple(shader: &Shader, offset: Value, stride: u32) -> bool {
    let factor = || shader.constant_bits(shader.args(offset)[1]);
    match shader[offset].op {
        _ if stride == 1 => true,
        Op::IMul => factor() == Some(stride.into()),
        Op::FMul => factor() == Some(Float::nearest(i64::from(stride), 32).bits),
        _ => false,
    }
}
