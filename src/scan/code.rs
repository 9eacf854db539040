//! The walk over the instructions that the entry point can reach.

use super::access::{source, Access};
use super::{Bindless, Reads, Scanner, Uses, Writes};
use crate::error::{bail, Result};
use crate::ir::calls::reachable_functions;
use crate::ir::path::{root_variable, trace};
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
        let blocks = reachable_functions(shader).into_iter().flat_map(|function| &shader[function].blocks);
        let code: Vec<Value> =
            blocks.flat_map(|&block| shader.insts(block)).filter(|&value| !shader.is_annotation(value)).collect();
        let used = used_scalars(shader, &code);
        let (mut escapes, mut indices) = (Escapes::default(), Vec::new());
        for &value in &code {
            self.instruction(value, used[value])?;
            if !matches!(shader[value].op, Op::Access | Op::Copy) {
                for (position, &arg) in shader.args(value).iter().enumerate() {
                    if shader.types.pointee(shader[arg].ty).is_some() {
                        self.pointer(value, position, used[value], &mut indices, &mut escapes);
                    }
                }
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
            LoadScalars if Mode::from_number(literals[0]) == Some(Mode::Uniform) => {}
            LoadScalars | StoreScalars => {
                bail!(
                    Precondition,
                    "its inputs and outputs are laid out in scalars, not slots; scan before lowering them"
                )
            }
            _ if op.is_lowered_io() => self.access_lowered(value, used)?,
            _ => {}
        }
        Ok(())
    }

    /// Records what `user` does through its operand at `position`.
    fn pointer(&mut self, user: Value, position: usize, used: u64, indices: &mut Vec<Value>, escapes: &mut Escapes) {
        let shader = self.shader;
        let (op, pointer) = (shader[user].op, shader.args(user)[position]);
        // The scalars that it reads, if any; whether it writes; whether the address lives on.
        let (read, writes, escapes_here) = match (op, position) {
            (Op::Store | Op::CopyMemory, 0) => (None, true, false),
            (Op::CopyMemory, _) => (Some(u64::MAX), false, false),
            _ if op == Op::Load || op.is_interpolate_at() => (Some(used), false, false),
            (Op::Foreign, _) if shader.types.pointee(shader[user].ty).is_none() => {
                let effects = shader.effects(user);
                let writes = !effects.contains(Effects::KNOWN) || effects.contains(Effects::WRITES_MEMORY);
                (Some(u64::MAX), writes, false)
            }
            _ => (Some(u64::MAX), false, true),
        };
        let Some(variable) = trace(shader, pointer, indices).map(|id| &shader[id]) else {
            if writes && !(op == Op::Foreign && shader.effects(user).contains(Effects::LOCAL_MEMORY)) {
                escapes.written = true;
                escapes.buffer_address |= is_computed_address(shader, pointer);
            }
            return;
        };
        match (variable.mode, variable.io.location) {
            (Mode::Input | Mode::Output, _) => {
                if let Some(used) = read {
                    self.access_variable(variable, indices, Access::Read(op, used));
                }
                if writes || escapes_here {
                    self.access_variable(variable, indices, Access::Write);
                }
            }
            (Mode::SystemValue, Location::System(value)) => {
                let component = indices.first().map(|&index| shader.constant_bits(source(shader, index)));
                let used = match component {
                    None => read.unwrap_or(0),
                    Some(Some(component)) => 1 << component.min(63),
                    Some(None) => u64::MAX,
                };
                self.system_value(value, used);
            }
            (Mode::StorageBuffer, _) if writes => self.summary.writes |= Writes::MEMORY,
            (Mode::StorageBuffer, _) => escapes.buffer_address |= escapes_here,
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

        let pointers = || shader.args(value).iter().filter(|&&arg| shader.types.pointee(shader[arg].ty).is_some());
        let roots = || pointers().filter_map(|&pointer| root_variable(shader, pointer)).map(|id| &shader[id]);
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

/// Whether a pointer starts from a number or a load, as a buffer's device address does.
fn is_computed_address(shader: &Shader, mut pointer: Value) -> bool {
    while matches!(shader[pointer].op, Op::Access | Op::Copy) {
        pointer = shader.args(pointer)[0];
    }
    !matches!(shader[pointer].op, Op::Param | Op::Undef)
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
    let types = &shader.types;
    let mut used = Table::filled(shader.value_bound(), 0u64);
    let range = |first: u32, count: u32| {
        (first.min(63)..first.saturating_add(count).min(64)).fold(0, |mask, bit| mask | 1u64 << bit)
    };
    for &user in code.iter().filter(|&&user| shader[user].op != Op::Copy) {
        let (args, literals) = (shader.args(user), shader.literals(user));
        let mut shuffled = 0;
        for (position, &arg) in args.iter().enumerate() {
            used[source(shader, arg)] |= match (shader[user].op, position, literals) {
                (Op::Extract, ..) => {
                    let (part, first) = literals.iter().fold((shader[arg].ty, 0u32), |(ty, first), &index| {
                        types
                            .child_at(ty, index as u32)
                            .map_or((ty, first), |(child, start)| (child, first.saturating_add(start)))
                    });
                    range(first, types.scalar_count(part))
                }
                (Op::Shuffle, ..) => {
                    let own = shuffled..shuffled + u64::from(types.scalar_count(shader[arg].ty));
                    shuffled = own.end;
                    literals
                        .iter()
                        .filter(|component| own.contains(component))
                        .fold(0, |mask, component| mask | 1 << (component - own.start))
                }
                (Op::Store, 1, &[mask]) | (Op::StoreOutput, 0, &[_, mask]) | (Op::StoreRegister, 0, &[_, _, mask]) => {
                    mask
                }
                _ => u64::MAX,
            };
        }
    }
    used
}
