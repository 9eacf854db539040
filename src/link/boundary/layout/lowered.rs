//! Applying a layout to a stage's lowered loads and stores.

use super::{Assignment, Class, Form, Packing, Side};
use crate::analysis::accesses::Access;
use crate::analysis::interface::{Interface, PortId};
use crate::ir::slots::{Cell, Lowered};
use crate::ir::{Builder, Handle, Interpolation, Io, Mode, Op, Sampling, Scalar, Shader, TypeId, Value, VarFlags};
use crate::link::boundary::address::io_at;
use crate::link::boundary::stage::Edit;
use crate::lower::numbering::renumber_lowered;
use crate::opt::sweep::filler;
use crate::opt::values::{partial_vector, vector_of};

pub(super) fn apply(side: &Side, Edit { shader, interface, accesses }: &mut Edit) -> bool {
    let mut changed = false;
    for access in accesses.list.iter().filter(|access| access.variable.is_none() && side.is_generic(access.first)) {
        let stays = |port: PortId| {
            side.assignment(port).is_some_and(|place| {
                place.cell == interface[port].cell && new_class(side, interface, port, place).is_none()
            })
        };
        if accesses.ports(access).all(stays) {
            continue;
        }
        changed = true;
        if let Some(cell) = whole_destination(side, shader, interface, access, accesses.touched(access)) {
            let io = io_at(shader, access.inst, cell, 1);
            shader.renew(access.inst, io);
            continue;
        }
        let mut b = Builder::before(shader, access.inst);
        let value = match access.is_indirect() {
            true => shift(side, &mut b, access),
            false => scatter(side, &mut b, interface, access, accesses.touched(access)),
        };
        match (access.stored, value) {
            (None, Some(value)) => shader.replace(access.inst, value),
            _ => shader.remove(access.inst),
        }
    }
    if changed {
        // The old driver locations no longer fit.
        renumber_lowered(shader, side.mode, |_, location| location.key());
    }
    changed
}

/// The class of an input that is to be read with another interpolation: flat, or that of its new slot.
fn new_class(side: &Side, interface: &Interface, port: PortId, place: Assignment) -> Option<Class> {
    (side.mode == Mode::Input && side.is_rasterized).then_some(())?;
    let lane = Some(&side.lanes[side.lanes.of(side.mode, port)?]).filter(|lane| lane.is_convergent)?;
    let (io, varying) = (&interface[port].io, side.varying(place));
    let own = (Some(io.interpolation), io.flags & (VarFlags::CENTROID | VarFlags::SAMPLE));
    let may_be_flat =
        side.packing.contains(Packing::FLAT_CONVERGENT_LOADS) && varying.form == Form::Vector && lane.scalar.bits == 32;
    let flat = may_be_flat.then(|| lane.class.as_flat(side.packing)).flatten();
    flat.or(varying.class).filter(|class| (class.interpolation, class.sampling) != own)
}

/// Where a direct access goes if all its scalars stay side by side, and are read as before.
fn whole_destination(
    side: &Side,
    shader: &Shader,
    interface: &Interface,
    access: &Access,
    ports: &[Option<PortId>],
) -> Option<Cell> {
    let offset = shader.args(access.inst)[usize::from(access.stored.is_some())];
    let (start, scalar) = (side.assignment(access.first)?.cell, interface[access.first].scalar);
    let follows = |(index, &port): (u32, &Option<PortId>)| {
        let Some(port) = port else { return false };
        let cell = start.after(index, scalar);
        side.assignment(port)
            .is_some_and(|place| place.cell == cell && new_class(side, interface, port, place).is_none())
    };
    (shader.constant_bits(offset) == Some(0) && (0..).zip(ports).all(follows)).then_some(start)
}

/// An indirect access moves with its aggregate.
fn shift(side: &Side, b: &mut Builder, access: &Access) -> Option<Value> {
    let (op, ty) = (b.shader[access.inst].op, b.shader[access.inst].ty);
    let Some(place) = side.assignment(access.first) else { return Some(filler(b.shader, ty)) };
    let (Io { slots, .. }, lowered) = (*b.shader.io(access.inst), Lowered::of(b.shader, access.inst)?);
    // Components that a mask leaves out ahead of the first may have no place after the move.
    let skipped = lowered.scalars().next()?;
    let (mut args, mut literals) = (b.shader.args(access.inst).to_vec(), b.shader.literals(access.inst).to_vec());
    if let (Some(value), 1..) = (access.stored, skipped) {
        let kept: Vec<_> = (skipped.into()..lowered.count.into()).collect();
        (args[0], literals[1]) = (b.swizzle(value, &kept), literals[1] >> skipped);
    }
    literals[0] = io_at(b.shader, access.inst, place.cell, slots);
    Some(push_like(b, access, op, ty, &args, &literals))
}

/// A direct access becomes one for each slot that its scalars are in now.
fn scatter(
    side: &Side,
    b: &mut Builder,
    interface: &Interface,
    access: &Access,
    ports: &[Option<PortId>],
) -> Option<Value> {
    let (scalar, count) = b.shader.types.as_vector(access.part)?;
    let assigned = (0..).zip(ports).filter_map(|(at, &port)| {
        let (port, place) = (port?, side.assignment(port?)?);
        Some((place.cell, at, new_class(side, interface, port, place)))
    });
    let mut assigned: Vec<_> = assigned.collect();
    assigned.sort_unstable();
    let mut scalars = vec![b.constant(scalar, 0); count as usize];
    // A load takes only components that are its own, since its neighbours may differ in type.
    let together = |(a, _, a_class): &(Cell, u32, _), (b, _, b_class): &(Cell, u32, _)| {
        a.after(1, scalar) == *b && a_class == b_class
    };
    for run in assigned.chunk_by(together) {
        let (cell, _, class) = run[0];
        let io = io_at(b.shader, access.inst, cell, 1);
        let mut args = b.shader.args(access.inst).to_vec();
        args[usize::from(access.stored.is_some())] = b.index(0);
        if let Some(value) = access.stored {
            let elements: Vec<_> =
                (0..).zip(run).map(|(element, &(_, at, _))| (element, b.extract(value, at))).collect();
            let mask;
            (args[0], mask) = partial_vector(b, scalar, run.len() as u32, &elements);
            push_like(b, access, Op::StoreOutput, b.shader.types.void(), &args, &[io, mask]);
        } else {
            let op = class.map_or(b.shader[access.inst].op, |class| reinterpolate(b, class, io, &mut args));
            let ty = b.shader.types.vector(scalar, run.len() as u32);
            let loaded = push_like(b, access, op, ty, &args, &[io]);
            (0..).zip(run).for_each(|(element, &(_, at, _))| scalars[at as usize] = b.extract(loaded, element));
        }
    }
    Some(vector_of(b, access.part, &scalars))
}

/// Adds an access that has the flags of the one that it replaces.
fn push_like(b: &mut Builder, old: &Access, op: Op, ty: TypeId, args: &[Value], literals: &[u64]) -> Value {
    b.marked(op, ty, args, literals, b.shader[old.inst].flags)
}

/// Changes the operands and qualifiers of a load for another class, and returns its operation.
fn reinterpolate(b: &mut Builder, class: Class, io: u64, args: &mut Vec<Value>) -> Op {
    class.write_to(&mut b.shader.ios[Handle::from_index(io as usize)].qualifiers, Mode::Input);
    args.truncate(1);
    if !class.is_interpolated() {
        return Op::LoadInput;
    }
    let sampling = Sampling::of(class.sampling);
    let ty = b.shader.types.vector(Scalar::F32, 2);
    let interpolation = class.interpolation.unwrap_or(Interpolation::Smooth);
    args.push(b.push(Op::Barycentric, ty, &[], &[interpolation as u64, sampling as u64]));
    Op::LoadInterpolated
}
