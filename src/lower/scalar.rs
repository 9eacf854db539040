//! Lowered loads and stores, one for each component.

use super::io_emit::{IoPool, Place};
use super::{check_room, transact, Modes};
use crate::ir::{Builder, Mode, Op, Qualifiers, Shader, Value, VarFlags};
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
    let is_vector = |access: &IoAccess| shader.types.scalar_count(shader[access.data].ty) > 1;
    let accesses: Vec<IoAccess> =
        IoAccess::all(shader, modes).filter(|access| is_vector(access) && filter(shader, access.inst)).collect();
    if accesses.is_empty() {
        return Ok(false);
    }
    transact(shader, |shader| {
        let mut pool = IoPool::default();
        for access in accesses {
            split(shader, access, &mut pool);
            check_room(shader, 0)?;
        }
        Ok(true)
    })
}

/// A lowered load or store.
#[derive(Clone, Copy)]
pub(super) struct IoAccess {
    pub(super) inst: Value,
    pub(super) mode: Mode,
    /// What it stores, or else itself.
    pub(super) data: Value,
    /// Which operand is the slot offset.
    pub(super) offset: usize,
    /// The components that it accesses.
    pub(super) mask: u64,
}

impl IoAccess {
    /// Those of the chosen modes.
    pub(super) fn all(shader: &Shader, modes: Modes) -> impl Iterator<Item = Self> + '_ {
        let describe = |inst: Value| match shader[inst].op {
            Op::StoreOutput => {
                Self { inst, mode: Mode::Output, data: shader.args(inst)[0], offset: 1, mask: shader.literals(inst)[1] }
            }
            op => {
                let mode = if op == Op::LoadOutput { Mode::Output } else { Mode::Input };
                Self { inst, mode, data: inst, offset: 0, mask: (1 << shader.types.scalar_count(shader[inst].ty)) - 1 }
            }
        };
        shader
            .placed()
            .filter(|&inst| shader[inst].op.is_lowered_io())
            .map(describe)
            .filter(move |access| modes.has(access.mode))
    }

    pub(super) fn is_store(&self) -> bool {
        self.offset == 1
    }

    /// The indices of the scalars that it accesses.
    pub(super) fn scalars(&self) -> impl Iterator<Item = u32> + '_ {
        (0..16).filter(|index| self.mask >> index & 1 != 0)
    }
}

fn split(shader: &mut Shader, access: IoAccess, pool: &mut IoPool) {
    let IoAccess { inst, data, .. } = access;
    let (op, flags, ty) = (shader[inst].op, shader[inst].flags, shader[data].ty);
    let Some(scalar) = shader.types.scalar_of(ty) else { return };
    let scalar_type = shader.types.scalar(scalar);
    let mut args = shader.args(inst).to_vec();
    let whole = Place { io: *shader.io(inst), offset: args[access.offset], vertex: None, slot_size: 1 };
    let mut builder = Builder::before(shader, inst);
    let mut parts = Vec::new();
    for index in access.scalars() {
        let mut place = whole.of_scalar(&mut builder, scalar, index);
        unpack_stream(&mut place.io.qualifiers);
        let io = pool.literal(builder.shader, place.io);
        args[access.offset] = place.offset;
        let part = if access.is_store() {
            args[0] = builder.extract(data, index);
            builder.effect(op, &args, &[io, 1])
        } else {
            builder.push(op, scalar_type, &args, &[io])
        };
        builder.shader[part].flags = flags;
        parts.push(part);
    }
    if access.is_store() {
        shader.remove(inst);
    } else {
        shader.redefine(inst, Op::Construct, &parts, &[]);
    }
}

/// Gives a scalar the one stream of its component.
pub(super) fn unpack_stream(io: &mut Qualifiers) {
    if io.flags.contains(VarFlags::PACKED_STREAMS) {
        io.stream = io.stream >> (2 * io.component) & 0b11;
        io.flags.set(VarFlags::PACKED_STREAMS, false);
    }
}
