//! The masks of the slots that a shader's code reads and writes.

use super::calls::reachable_functions;
use super::path::{is_step, root_variable, trace};
use super::slots::{outer_levels, Part};
use crate::hash::FastMap;
use crate::ir::number::Float;
use crate::ir::{
    Builtin, Effects, FunctionId, Inst, IoMasks, Location, Mode, Op, Shader, SlotMask, Stage, Type, Value, VarId,
    Variable,
};

/// What is done through a pointer, as a set of the bits below.
type Uses = u8;
const READ: Uses = 1;
const WRITE: Uses = 2;
const INDIRECT: Uses = 4;

/// Bits that one kind of location can set in a mask.
const MASK_BITS: u32 = 64;

impl Shader {
    /// Recomputes [`Info::masks`](crate::ir::Info::masks) from the code that the entry point can
    /// reach. Readers and passes do this themselves; call it after editing a shader by hand.
    pub fn refresh_masks(&mut self) {
        refresh(self);
    }
}

/// Makes the shader's masks true.
pub(crate) fn refresh(shader: &mut Shader) {
    shader.info.masks = compute(shader);
}

/// The masks of the code as it is.
pub(crate) fn compute(shader: &Shader) -> IoMasks {
    let mut gather = Gather {
        shader,
        masks: IoMasks::default(),
        indices: Vec::new(),
        params: FastMap::default(),
        interface: Vec::new(),
    };
    for (id, _) in shader.variables_of(Mode::Output).filter(|(_, variable)| variable.initializer.is_some()) {
        gather.variable(id, WRITE, None);
    }
    let has_variables = shader.variables_of(Mode::Input).chain(shader.variables_of(Mode::Output)).next().is_some();
    let may_count = |inst: &Inst| has_variables || inst.op.is_lowered_io();
    if shader.functions.len() == 1 {
        let placed = shader.picked(|inst| may_count(inst) && inst.block().is_some());
        placed.for_each(|(value, _)| gather.instruction(value));
    } else {
        let blocks = reachable_functions(shader).into_iter().flat_map(|function| &shader[function].blocks);
        blocks
            .flat_map(|&block| shader.code_of(block))
            .filter(|(_, inst)| may_count(inst))
            .for_each(|(value, _)| gather.instruction(value));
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
    masks: IoMasks,
    /// The way into the variable that is being marked.
    indices: Vec<Value>,
    /// What the functions that were given an input's or output's address do with each parameter.
    params: FastMap<FunctionId, Vec<Uses>>,
    /// The inputs and outputs, once an access by scalars needs them.
    interface: Vec<&'a Variable>,
}

impl Gather<'_> {
    fn instruction(&mut self, value: Value) {
        let shader = self.shader;
        match shader[value].op {
            Op::Access | Op::Copy => {}
            Op::Load => self.pointer(value, 0),
            Op::LoadScalars | Op::StoreScalars => self.scalars(value),
            op if op.is_lowered_io() => self.lowered(value),
            op if op.is_arithmetic() => {}
            _ => {
                for (position, &arg) in shader.args(value).iter().enumerate() {
                    if matches!(shader[arg].op, Op::Var | Op::Access | Op::Copy) {
                        self.pointer(value, position);
                    }
                }
            }
        }
    }

    fn pointer(&mut self, user: Value, position: usize) {
        let shader = self.shader;
        let pointer = shader.args(user)[position];
        let is_io = |&id: &VarId| matches!(shader[id].mode, Mode::Input | Mode::Output);
        let Some(id) = root_variable(shader, pointer).filter(is_io) else { return };
        let uses = self.uses(user, position);
        let written = shader.literals(user).first().copied().filter(|_| shader[user].op == Op::Store);
        trace(shader, pointer, &mut self.indices);
        self.variable(id, uses, written);
    }

    /// What `user` does through the pointer that is its operand at `position`.
    fn uses(&mut self, user: Value, position: usize) -> Uses {
        let shader = self.shader;
        match (shader[user].op, position) {
            (Op::Store | Op::CopyMemory, 0) => WRITE,
            (op, _) if matches!(op, Op::Load | Op::CopyMemory) || op.is_interpolate_at() => READ,
            (Op::Call, _) => self.parameter(shader.named(user, 0), position),
            (Op::Foreign, _) if shader.is_annotation(user) => 0,
            (Op::Foreign, _) if shader.types.pointee(shader[user].ty).is_none() => {
                let effects = shader.effects(user);
                match (effects.contains(Effects::KNOWN), effects.contains(Effects::WRITES_MEMORY)) {
                    (true, false) => READ,
                    (true, true) if !effects.contains(Effects::READS_MEMORY) => WRITE,
                    _ => READ | WRITE,
                }
            }
            _ => READ | WRITE | INDIRECT,
        }
    }

    /// What a function and its callees do through one of its parameters.
    fn parameter(&mut self, function: FunctionId, position: usize) -> Uses {
        if !self.params.contains_key(&function) {
            let uses = self.parameters(function);
            self.params.insert(function, uses);
        }
        self.params[&function].get(position).copied().unwrap_or(0)
    }

    fn parameters(&mut self, function: FunctionId) -> Vec<Uses> {
        let shader = self.shader;
        let insts = || shader[function].blocks.iter().flat_map(|&block| shader.insts(block));
        let params: FastMap<Value, usize> = insts().filter(|&value| shader[value].op == Op::Param).zip(0..).collect();
        let mut uses = vec![0; params.len()];
        for user in insts().filter(|&value| !matches!(shader[value].op, Op::Access | Op::Copy)) {
            for (position, &arg) in shader.args(user).iter().enumerate() {
                let (mut pointer, mut computed) = (arg, false);
                while is_step(shader, pointer) {
                    let args = shader.args(pointer);
                    computed |= args[1..].iter().any(|&index| shader.constant_bits(index).is_none());
                    pointer = args[0];
                }
                if let Some(&param) = params.get(&pointer) {
                    uses[param] |= self.uses(user, position) | if computed { INDIRECT } else { 0 };
                }
            }
        }
        uses
    }

    /// Marks the part of a variable that `self.indices` lead to.
    fn variable(&mut self, id: VarId, uses: Uses, components: Option<u64>) {
        let (shader, variable) = (self.shader, &self.shader[id]);
        self.part(variable.mode, Part::whole(shader, variable), outer_levels(shader, variable), uses, components);
    }

    fn part(&mut self, mode: Mode, part: Part, level: usize, uses: Uses, components: Option<u64>) {
        let types = &self.shader.types;
        let count = types.child_count(part.ty).into();
        let children = match self.indices.get(level).map(|&index| self.shader.constant_bits(index)) {
            Some(Some(index)) if index < count => index..index + 1,
            Some(Some(_)) => 0..count,
            // Drivers number slots by counting bits, so what a computed index steps through has no gaps.
            Some(None) => return self.part(mode, part, self.indices.len(), uses | INDIRECT, None),
            None if types.as_struct(part.ty).is_some() => {
                return part.members(types).for_each(|member| self.part(mode, member, level, uses, None));
            }
            None if types.as_struct(types.without_arrays(part.ty)).is_some() => 0..count,
            None => {
                return match (components, &types[part.ty], part.component_stride(types)) {
                    (Some(mask), Type::Vector { .. }, Some(stride)) => {
                        self.components(mode, part.io.location, part.io.component, stride, mask, uses);
                    }
                    _ => self.mark(mode, part.io.location, part.slots(types), uses),
                };
            }
        };
        if types.scalar_count(part.ty) == 0 {
            return;
        }
        for child in children.filter_map(|index| part.child(types, index)) {
            self.part(mode, child, level + 1, uses, components);
        }
    }

    fn lowered(&mut self, value: Value) {
        let shader = self.shader;
        let (io, args) = (shader.io(value), shader.args(value));
        let (mode, uses, ty, offset, mask) = match shader[value].op {
            Op::StoreOutput => (Mode::Output, WRITE, shader[args[0]].ty, args[1], shader.literals(value)[1]),
            Op::LoadOutput => (Mode::Output, READ, shader[value].ty, args[0], u64::MAX),
            _ => (Mode::Input, READ, shader[value].ty, args[0], u64::MAX),
        };
        let Some(offset) = shader.constant_bits(offset) else {
            return self.mark(mode, io.qualifiers.location, io.slots, uses | INDIRECT);
        };
        let (stride, count) = shader.types.as_vector(ty).map_or((1, 1), |(scalar, count)| (scalar.components(), count));
        let first = io.qualifiers.location.offset(offset as u32);
        self.components(mode, first, io.qualifiers.component, stride, mask & ((1 << count) - 1), uses);
    }

    /// An access by scalars reaches the variable whose driver location covers its offset.
    fn scalars(&mut self, value: Value) {
        let (shader, types) = (self.shader, &self.shader.types);
        let (args, literals) = (shader.args(value), shader.literals(value));
        let (mode, uses, offset, mask, computed) = match shader[value].op {
            Op::StoreScalars => (Some(Mode::Output), WRITE, literals[0], literals[1], args.get(1)),
            _ => {
                let mask = (1 << types.scalar_count(shader[value].ty)) - 1;
                (Mode::from_number(literals[0]), READ, literals[1], mask, args.first())
            }
        };
        let Some(mode @ (Mode::Input | Mode::Output)) = mode else { return };
        if self.interface.is_empty() {
            let all = shader.variables().map(|(_, variable)| variable);
            self.interface.extend(all.filter(|variable| matches!(variable.mode, Mode::Input | Mode::Output)));
        }
        let covering = self.interface.iter().filter(|variable| variable.mode == mode).find_map(|&variable| {
            let scalar = offset.checked_sub(variable.driver_location?.into())?;
            (scalar < types.scalar_count(variable.ty).into()).then_some((variable, scalar as u32))
        });
        let Some((variable, first)) = covering else { return };
        let whole = Part::whole(shader, variable);
        let per_vertex = types.scalar_count(whole.ty);
        let is_indirect =
            computed.is_some_and(|&offset| whole.ty == variable.ty || !is_multiple(shader, offset, per_vertex));
        for component in (0..16).filter(|component| mask >> component & 1 != 0) {
            let (mut part, mut scalar) = (whole, first.saturating_add(component) % per_vertex);
            // A computed offset may move within the outermost array, but never to another member.
            while !is_indirect || types.as_struct(part.ty).is_some() {
                let Some(index) = types.child_holding(part.ty, scalar) else { break };
                let Some((child, (_, start))) = part.child(types, index.into()).zip(types.child_at(part.ty, index))
                else {
                    break;
                };
                (part, scalar) = (child, scalar - start);
            }
            self.mark(mode, part.io.location, part.slots(types), if is_indirect { uses | INDIRECT } else { uses });
        }
    }

    /// Marks the slots that hold the scalars in `mask`, each of which takes `stride` components.
    fn components(&mut self, mode: Mode, location: Location, first: u8, stride: u32, mut mask: u64, uses: Uses) {
        while mask != 0 {
            let slot = (u32::from(first) + mask.trailing_zeros() * stride) / 4;
            self.mark(mode, location.offset(slot), 1, uses);
            let done = ((slot + 1) * 4 - u32::from(first)).div_ceil(stride);
            mask &= u64::MAX.checked_shl(done).unwrap_or(0);
        }
    }

    fn mark(&mut self, mode: Mode, location: Location, slots: u32, uses: Uses) {
        let masks = &mut self.masks;
        for slot in 0..slots.min(MASK_BITS) {
            let bit = slot_mask(self.shader.stage, mode, location.offset(slot));
            let add = |mask: &mut SlotMask, needed: Uses| {
                if uses & needed != 0 {
                    mask.slots |= bit.slots;
                    mask.patch |= bit.patch;
                    mask.packed16 |= bit.packed16;
                }
            };
            if mode == Mode::Input {
                add(&mut masks.inputs_read, READ);
                add(&mut masks.inputs_indirect, INDIRECT);
            } else {
                add(&mut masks.outputs_read, READ);
                add(&mut masks.outputs_written, WRITE);
                add(&mut masks.outputs_indirect, INDIRECT);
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
