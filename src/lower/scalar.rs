//! Lowered loads and stores, one for each component.

use super::io_emit::{IoPool, Place};
use super::{check_room, transact, Modes};
use crate::ir::slots::Lowered;
use crate::ir::{Builder, Op, Qualifiers, Shader, Value, VarFlags};
use crate::Result;

/// Splits each lowered load and store of a vector into one for each component that it accesses.
/// Accesses to variables are left alone: [`lower_io`](super::lower_io) comes first.
pub fn lower_io_to_scalar(shader: &mut Shader, modes: Modes) -> Result<bool> {
    lower_io_to_scalar_if(shader, modes, &mut |_, _| true)
}

/// As [`lower_io_to_scalar`], for the loads and stores that `filter` accepts.
pub fn lower_io_to_scalar_if(
    shader: &mut Shader,
    modes: Modes,
    filter: &mut dyn FnMut(&Shader, Value) -> bool,
) -> Result<bool> {
    shader.verify_unless_sealed()?;
    modes.check_only_io("splitting lowered I/O")?;
    let accesses: Vec<_> =
        modes.accesses(shader).filter(|access| access.count > 1 && filter(shader, access.inst)).collect();
    if accesses.is_empty() {
        return Ok(false);
    }
    transact(shader, |shader| {
        let mut pool = IoPool::default();
        for access in accesses {
            split(shader, &access, &mut pool);
            check_room(shader, 0)?;
        }
        Ok(true)
    })
}

fn split(shader: &mut Shader, access: &Lowered, pool: &mut IoPool) {
    let (inst, scalar_type) = (access.inst, shader.types.scalar(access.scalar));
    let (op, flags) = (shader[inst].op, shader[inst].flags);
    let whole = Place { io: *shader.io(inst), offset: access.offset, vertex: access.vertex, slot_size: 1 };
    let mut builder = Builder::before(shader, inst);
    let mut parts = Vec::new();
    for index in access.scalars() {
        let mut place = whole.of_scalar(&mut builder, access.scalar, index);
        unpack_stream(&mut place.io.qualifiers);
        let io = pool.literal(builder.shader, place.io);
        let args = access.operands(access.stored.map(|vector| builder.extract(vector, index)), place.offset);
        parts.push(match access.stored {
            Some(_) => builder.marked(op, builder.shader.types.void(), &args, &[io, 1], flags),
            None => builder.marked(op, scalar_type, &args, &[io], flags),
        });
    }
    match access.stored {
        Some(_) => shader.remove(inst),
        None => shader.redefine(inst, Op::Construct, &parts, &[]),
    }
}

/// Gives a scalar the one stream of its component.
pub(super) fn unpack_stream(io: &mut Qualifiers) {
    io.stream = io.stream_of(io.component);
    io.flags.set(VarFlags::PACKED_STREAMS, false);
}
