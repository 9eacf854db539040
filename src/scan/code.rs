//! The walk over the instructions that the entry point can reach.

use super::access::{source, Access};
use super::{Bindless, Reads, Scanner, Uses, Writes};
use crate::error::{bail, Result};
use crate::ir::calls::reachable_insts;
use crate::ir::path::{base, root_variable, trace, Action, PointerUse};
use crate::ir::slots::{ByScalar, Lowered};
use crate::ir::{Effects, Location, Mode, Op, Shader, SystemValue, Table, Value, VarFlags};

/// Whether code that cannot be followed may write a buffer: it takes both of these.
#[derive(Default)]
struct Escapes {
    /// A buffer's address is passed to a function, chosen at run time, or computed.
    buffer_address: bool,
    /// Such an address is written through.
    written: bool,
}

impl Scanner<'_> {
    pub(super) fn scan_code(&mut self) -> Result<()> {
        let shader = self.shader;
        for (_, output) in shader.variables_of(Mode::Output).filter(|(_, output)| output.initializer.is_some()) {
            self.summary.is_empty = false;
            self.access_variable(output, &[], Access::Write);
        }
        let code: Vec<Value> = reachable_insts(shader).filter(|&value| !shader.is_annotation(value)).collect();
        let used = used_scalars(shader, &code);
        let (mut escapes, mut indices) = (Escapes::default(), Vec::new());
        for &value in &code {
            self.instruction(value, used[value])?;
            for pointer in PointerUse::all_by(shader, value) {
                self.pointer(pointer, used[value], &mut indices, &mut escapes);
            }
        }
        if escapes.buffer_address && escapes.written {
            self.summary.writes |= Writes::MEMORY;
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value, used: u64) -> Result<()> {
        use Op::*;
        let (op, literals) = (self.shader[value].op, self.shader.literals(value));
        self.summary.is_empty &= matches!(op, Jump | Branch | Switch | Return | Halt | Unreachable | Call | Param);
        match op {
            Kill => self.summary.uses |= Uses::DISCARD,
            Foreign => self.foreign(value),
            LoadSystem => self.system_value(SystemValue::from_number(literals[0]).unwrap_or(SystemValue::Other), used),
            _ if ByScalar::of(self.shader, value).is_some_and(|access| access.mode.is_io()) => {
                bail!(
                    Precondition,
                    "its inputs and outputs are laid out in scalars, not slots; scan before lowering them"
                )
            }
            _ => return Lowered::of(self.shader, value).map_or(Ok(()), |access| self.access_lowered(access, used)),
        }
        Ok(())
    }

    /// Records what an instruction does through a pointer. The scalars in `used` matter of its result.
    fn pointer(&mut self, operand: PointerUse, used: u64, indices: &mut Vec<Value>, escapes: &mut Escapes) {
        let shader = self.shader;
        let (op, action) = (shader[operand.user].op, operand.action(shader));
        let writes = matches!(action, Action::Write | Action::Update);
        let read = match action {
            Action::Write => None,
            _ if op == Op::Load || op.is_interpolate_at() => Some(used),
            _ => Some(u64::MAX),
        };
        let Some(variable) = trace(shader, operand.pointer, indices).map(|id| &shader[id]) else {
            if writes && !shader.effects(operand.user).contains(Effects::LOCAL_MEMORY) {
                escapes.written = true;
                // A buffer's device address starts from a number or a load.
                escapes.buffer_address |= !matches!(shader[base(shader, operand.pointer)].op, Op::Param | Op::Undef);
            }
            return;
        };
        match (variable.mode, variable.io.location) {
            (Mode::Input | Mode::Output, _) => {
                if let Some(used) = read {
                    self.access_variable(variable, indices, Access::Read { op, used });
                }
                if action != Action::Read {
                    self.access_variable(variable, indices, Access::Write);
                }
            }
            (Mode::SystemValue, Location::System(value)) => {
                let used = match indices.first().map(|&index| shader.constant_bits(source(shader, index))) {
                    None => read.unwrap_or(0),
                    Some(Some(component)) => 1 << component.min(63),
                    Some(None) => u64::MAX,
                };
                self.system_value(value, used);
            }
            (Mode::StorageBuffer, _) if writes => self.summary.writes |= Writes::MEMORY,
            (Mode::StorageBuffer, _) => escapes.buffer_address |= action == Action::Escape,
            _ => {}
        }
    }

    fn system_value(&mut self, value: SystemValue, used: u64) {
        let axes = |flags: [Reads; 3]| {
            (0..3).filter(|axis| used >> axis & 1 != 0).fold(Reads::EMPTY, |all, axis| all | flags[axis])
        };
        self.summary.reads |= match value {
            SystemValue::VertexId => Reads::VERTEX_ID,
            SystemValue::VertexIdZeroBase => Reads::VERTEX_ID_ZERO_BASE,
            SystemValue::InstanceId => Reads::INSTANCE_ID,
            SystemValue::DrawId => Reads::DRAW_ID,
            SystemValue::BaseVertex => Reads::BASE_VERTEX,
            SystemValue::PrimitiveId => Reads::PRIMITIVE_ID,
            SystemValue::InvocationId => Reads::INVOCATION_ID,
            SystemValue::FrontFace => Reads::FRONT_FACE,
            SystemValue::SampleMask => Reads::SAMPLE_MASK,
            SystemValue::TessLevelOuter | SystemValue::TessLevelInner => Reads::TESS_LEVELS,
            SystemValue::GridSize => Reads::GRID_SIZE,
            SystemValue::BlockSize if self.shader.info.workgroup_size[0] == 0 => Reads::BLOCK_SIZE,
            SystemValue::ThreadId => axes([Reads::THREAD_ID_X, Reads::THREAD_ID_Y, Reads::THREAD_ID_Z]),
            SystemValue::BlockId => axes([Reads::BLOCK_ID_X, Reads::BLOCK_ID_Y, Reads::BLOCK_ID_Z]),
            _ => Reads::EMPTY,
        };
    }

    fn foreign(&mut self, value: Value) {
        let (shader, summary) = (self.shader, &mut self.summary);
        let effects = shader.effects(value);
        if effects.contains(Effects::DERIVATIVE) {
            summary.uses |= Uses::DERIVATIVES;
        }
        if effects.contains(Effects::DISCARD) {
            summary.uses |= Uses::DISCARD;
        }
        summary.plain_samples += u32::from(effects.contains(Effects::PLAIN_SAMPLE));

        let pointers = || PointerUse::all_by(shader, value);
        let roots = || pointers().filter_map(|operand| root_variable(shader, operand.pointer)).map(|id| &shader[id]);
        // Where a write goes through a pointer, that tells which memory it is.
        let writes_resource = pointers().next().is_none()
            || effects.contains(Effects::IMAGE)
            || roots().any(|root| root.mode == Mode::Uniform);
        if effects.contains(Effects::WRITES_MEMORY) && !effects.contains(Effects::LOCAL_MEMORY) && writes_resource {
            summary.writes |= Writes::MEMORY;
        }
        if effects.contains(Effects::BINDLESS) || roots().any(|root| root.io.flags.contains(VarFlags::BINDLESS)) {
            summary.bindless |= bindless(effects);
        }
    }
}

fn bindless(effects: Effects) -> Bindless {
    if !effects.contains(Effects::IMAGE) {
        return if effects.contains(Effects::TEXTURE) { Bindless::SAMPLERS } else { Bindless::EMPTY };
    }
    let (image, buffer) = match effects {
        _ if effects.contains(Effects::ATOMIC) => (Bindless::IMAGE_ATOMIC, Bindless::BUFFER_ATOMIC),
        _ if effects.contains(Effects::WRITES_MEMORY) => (Bindless::IMAGE_STORE, Bindless::BUFFER_STORE),
        _ if effects.contains(Effects::READS_MEMORY) => (Bindless::IMAGE_LOAD, Bindless::BUFFER_LOAD),
        _ => (Bindless::EMPTY, Bindless::EMPTY),
    };
    Bindless::IMAGES | if effects.contains(Effects::TEXEL_BUFFER) { buffer } else { image }
}

/// For each value, the scalars that its users take, whether or not those users matter themselves.
fn used_scalars(shader: &Shader, code: &[Value]) -> Table<Value, u64> {
    let mut used = Table::filled(shader.value_bound(), 0u64);
    for &user in code.iter().filter(|&&user| shader[user].op != Op::Copy) {
        for (position, &arg) in shader.args(user).iter().enumerate() {
            used[source(shader, arg)] |= scalars_taken(shader, user, position);
        }
    }
    used
}

/// The scalars that an instruction takes of one operand. The last bit stands for all from there on.
fn scalars_taken(shader: &Shader, user: Value, position: usize) -> u64 {
    let (types, args) = (&shader.types, shader.args(user));
    let count = |value: Value| u64::from(types.scalar_count(shader[value].ty));
    let add = |mask, scalar: u64| mask | 1 << scalar;
    match (shader[user].op, position, shader.literals(user)) {
        (Op::Extract, _, path) => {
            let step =
                |(ty, first), &index| types.child_at(ty, index as u32).map(|(part, ahead)| (part, first + ahead));
            let first = path.iter().try_fold((shader[args[0]].ty, 0), step).map_or(0, |(_, first)| u64::from(first));
            (first.min(63)..(first + count(user)).min(64)).fold(0, add)
        }
        (Op::Shuffle, _, components) => {
            let first = if position == 0 { 0 } else { count(args[0]) };
            let own = components.iter().filter_map(|component| component.checked_sub(first));
            own.filter(|&component| component < count(args[position])).fold(0, add)
        }
        (Op::Store, 1, &[mask]) | (Op::StoreOutput, 0, &[_, mask]) | (Op::StoreRegister, 0, &[_, _, mask]) => mask,
        _ => u64::MAX,
    }
}
