//! Applying a layout to a stage's variables.

use super::items::Form;
use super::{Assignment, PackedId, PackedVarying, Side};
use crate::analysis::accesses::Access;
use crate::analysis::interface::{Interface, PortId};
use crate::ir::path::trace;
use crate::ir::slots::{part_qualifiers, slot_type, vertex_count};
use crate::ir::{
    Builder, InstFlags, Mode, Op, Origin, Precision, Qualifiers, Run, Shader, Table, Type, TypeId, Value, VarFlags,
    VarId, Variable, Xfb,
};
use crate::link::boundary::names::{part_name, swizzled_name};
use crate::link::boundary::semantics::inherited_semantic;
use crate::link::boundary::stage::Edit;
use crate::opt::sweep::filler;
use crate::opt::values::{store_elements, vector_of};

/// A variable that is exactly one packed varying only gets its new place. Any other is replaced by a new
/// variable for each of those in it.
pub(super) fn apply(side: &Side, Edit { shader, interface, accesses }: &mut Edit) -> bool {
    let mut changed = false;
    let mut intact = Vec::new();
    let mut holders = Table::filled(side.layout.varyings.len(), None);
    for (id, varying) in side.layout.varyings.iter().filter(|(_, varying)| side.has(varying)) {
        let ports = || side.layout.lanes_of(varying).iter().map(|&lane| side.lanes[lane].ports[side.mode]);
        let Some((first, old)) = ports().flatten().find_map(|port| Some((port, interface[port].variable?))) else {
            continue;
        };
        let new_name = side.names[id].as_ref().filter(|name| side.layout.is_portable && **name != shader[old].name);
        let ty = varying_type(side, shader, interface, varying, first);
        let is_whole = interface.of(old).iter().map(Some).eq(ports())
            && ty == slot_type(&shader.types, shader.stage, &shader[old]);
        let begins_fixed = varying.form == Form::Fixed && interface.of(old).first == first;
        if let Some(name) = new_name.filter(|_| is_whole || begins_fixed) {
            (shader[old].name, changed) = (name.clone(), true);
        }
        if varying.form == Form::Fixed {
            intact.push(old);
            continue;
        }
        if is_whole {
            let mut io = shader[old].io;
            // The members of a block that stays where it is may have locations of their own.
            if varying.cell != interface[first].cell || varying.class.is_some() {
                requalify(side, &mut io, varying);
            }
            if io != shader[old].io {
                (shader[old].io, shader[old].driver_location, changed) = (io, None, true);
            }
            intact.push(old);
        } else {
            holders[id] = Some(add_variable(side, shader, interface, id, old, ty));
        }
    }
    tell_semantics_apart(shader, holders.items().iter().flatten().copied());

    let mut replaced: Vec<_> = interface
        .ports
        .iter()
        .filter(|&(port, _)| side.is_generic(port))
        .filter_map(|(_, port)| port.variable)
        .collect();
    replaced.dedup();
    intact.sort_unstable();
    replaced.retain(|variable| intact.binary_search(variable).is_err());
    if replaced.is_empty() {
        return changed;
    }
    let of_replaced =
        |access: &&Access| access.variable.is_some_and(|variable| replaced.binary_search(&variable).is_ok());
    // An output that the shader reads back lives on as a private variable.
    let reads_back = side.mode == Mode::Output && !shader.stage.shares_outputs();
    let loads = accesses.list.iter().filter(of_replaced).filter(|access| reads_back && access.stored.is_none());
    let mut private: Vec<_> = loads.filter_map(|access| access.variable).collect();
    private.sort_unstable();
    for access in accesses.list.iter().filter(of_replaced) {
        let is_private = access.variable.is_some_and(|variable| private.binary_search(&variable).is_ok());
        let rewriter = Rewriter { side, holders: &holders, access, ports: accesses.touched(access) };
        match access.stored {
            Some(value) => {
                rewriter.store(&mut Builder::before(shader, access.inst), value);
                if !is_private {
                    shader.remove(access.inst);
                }
            }
            None if is_private => {}
            None => {
                let value = rewriter.load(&mut Builder::before(shader, access.inst));
                shader.replace(access.inst, value);
            }
        }
    }
    // Those that nothing uses any more are removed with the other private variables.
    replaced.into_iter().for_each(|variable| shader[variable].make_private());
    true
}

fn varying_type(
    side: &Side,
    shader: &mut Shader,
    interface: &Interface,
    varying: &PackedVarying,
    first: PortId,
) -> TypeId {
    match varying.form {
        Form::Aggregate(_, types) => types[side.mode].unwrap_or(shader.types.void()),
        _ => shader.types.vector(varying.retyped.unwrap_or(interface[first].scalar), varying.lanes.len),
    }
}

fn requalify(side: &Side, io: &mut Qualifiers, varying: &PackedVarying) {
    (io.location, io.component) = (varying.cell.location, varying.cell.component);
    io.flags.set(VarFlags::HIGH_HALF, varying.cell.high_half);
    if let Some(class) = varying.class {
        class.write_to(io, side.mode);
    }
    // Medium precision keeps other bits of each kind of scalar.
    if varying.retyped.is_some() {
        io.precision = io.precision.min(Precision::High);
    }
}

fn add_variable(
    side: &Side,
    shader: &mut Shader,
    interface: &Interface,
    id: PackedId,
    old: VarId,
    ty: TypeId,
) -> VarId {
    let varying = &side.layout.varyings[id];
    let ports: Vec<_> =
        side.layout.lanes_of(varying).iter().filter_map(|&lane| side.lanes[lane].ports[side.mode]).collect();
    let name = match (&side.names[id], varying.form) {
        (Some(name), _) => name.clone(),
        (_, Form::Vector) => swizzled_name(shader, interface, &ports),
        _ => part_name(shader, interface, ports[0], shader.types.depth(ty)),
    };
    // The members of a struct keep their own qualifiers, which must not spread to the others.
    let io = match shader.types.struct_under_arrays(ty) {
        Some(_) => part_qualifiers(shader, &shader[old], ports[0] - interface.of(old).first, ty),
        None => interface[ports[0]].io,
    };
    let lengths = ports.iter().filter_map(|&port| vertex_count(shader, &shader[interface[port].variable?]));
    let ty = match lengths.max_by_key(|length| length.count()) {
        Some(length) => shader.types.intern(Type::Array { element: ty, length, stride: 0, origin: Origin::NEW }),
        None => ty,
    };
    let mut variable = Variable::new(name, ty, side.mode);
    // What moves is not captured: an offset on it belongs to a stage that does not capture.
    variable.io = Qualifiers { xfb: Xfb::default(), ..io };
    for &port in &ports {
        variable.io.precision = variable.io.precision.min(interface[port].io.precision);
        variable.io.flags |= interface[port].io.flags & VarFlags::INVARIANT;
    }
    variable.semantic = inherited_semantic(shader, interface, ports[0]);
    let captured = VarFlags::EXPLICIT_XFB_BUFFER | VarFlags::EXPLICIT_XFB_STRIDE | VarFlags::EXPLICIT_XFB_OFFSET;
    variable.io.flags.set(captured | VarFlags::XFB | VarFlags::XFB_ONLY, false);
    requalify(side, &mut variable.io, varying);
    shader.add_variable(variable)
}

/// Direct3D allows a semantic once, so the second part of `COLOR0` becomes `COLOR0_PART1`.
fn tell_semantics_apart(shader: &mut Shader, added: impl Iterator<Item = VarId>) {
    let mut earlier = Vec::new();
    for id in added {
        let semantic = &mut shader[id].semantic;
        if !semantic.is_empty() {
            let part = earlier.iter().filter(|other| *other == semantic).count();
            earlier.push(semantic.clone());
            if part > 0 {
                *semantic += &format!("_PART{part}");
            }
        }
    }
}

/// Turns one access of a replaced variable into accesses of the varyings' variables.
struct Rewriter<'a> {
    side: &'a Side<'a>,
    holders: &'a Table<PackedId, Option<VarId>>,
    access: &'a Access,
    ports: &'a [Option<PortId>],
}

impl Rewriter<'_> {
    fn load(&self, b: &mut Builder) -> Value {
        let (access, ty) = (self.access, b.shader[self.access.inst].ty);
        if access.is_indirect() {
            return match self.aggregate_address(b, access.part, access.first, access.vertex, true) {
                Some(pointer) => read_like(b, access.inst, pointer),
                None => filler(b.shader, ty),
            };
        }
        if !access.all_vertices {
            return self.load_part(b, ty, access.first, access.vertex);
        }
        let vertices: Vec<_> = (0..b.shader.types.child_count(ty))
            .map(|vertex| {
                let vertex = b.index(vertex);
                self.load_part(b, access.part, access.first, Some(vertex))
            })
            .collect();
        b.push(Op::Construct, ty, &vertices, &[])
    }

    fn load_part(&self, b: &mut Builder, ty: TypeId, first: PortId, vertex: Option<Value>) -> Value {
        if Run::new(first, b.shader.types.scalar_count(ty)).iter().all(|port| self.side.assignment(port).is_none()) {
            return filler(b.shader, ty);
        }
        if let Some(pointer) = self.aggregate_address(b, ty, first, vertex, false) {
            return read_like(b, self.access.inst, pointer);
        }
        let Some((scalar, count)) = b.shader.types.as_vector(ty) else {
            let children: Vec<_> = (0..b.shader.types.child_count(ty))
                .filter_map(|index| {
                    let (child, ahead) = b.shader.types.child_at(ty, index)?;
                    Some(self.load_part(b, child, first + ahead, vertex))
                })
                .collect();
            return b.push(Op::Construct, ty, &children, &[]);
        };
        let mut loaded = None;
        let scalars: Vec<_> = Run::new(first, count)
            .iter()
            .map(|port| {
                let Some((place, holder)) = self.holder(port) else { return b.constant(scalar, 0) };
                let vector = loaded
                    .filter(|&(varying, _)| varying == place.varying)
                    .map(|(_, vector)| vector)
                    .unwrap_or_else(|| {
                        let pointer = address(b, holder, vertex, &[]);
                        let read = read_like(b, self.access.inst, pointer);
                        if self.side.varying(place).retyped.is_some() {
                            b.shader[read].flags.set(InstFlags::RELAXED, false);
                        }
                        read
                    });
                loaded = Some((place.varying, vector));
                b.extract(vector, place.index)
            })
            .collect();
        vector_of(b, ty, &scalars)
    }

    fn store(&self, b: &mut Builder, value: Value) {
        let access = self.access;
        if access.is_indirect() {
            if let Some(pointer) = self.aggregate_address(b, access.part, access.first, access.vertex, true) {
                self.store_like(b, pointer, value);
            }
        } else if access.all_vertices {
            for index in 0..b.shader.types.child_count(b.shader[value].ty) {
                let (vertex, part) = (b.index(index), b.extract(value, index));
                self.store_part(b, part, access.part, access.first, Some(vertex));
            }
        } else {
            self.store_part(b, value, access.part, access.first, access.vertex);
        }
    }

    fn store_like(&self, b: &mut Builder, pointer: Value, value: Value) {
        let mask = b.shader.literals(self.access.inst).to_vec();
        b.effect(Op::Store, &[pointer, value], &mask);
    }

    fn store_part(&self, b: &mut Builder, value: Value, ty: TypeId, first: PortId, vertex: Option<Value>) {
        if Run::new(first, b.shader.types.scalar_count(ty)).iter().all(|port| self.side.assignment(port).is_none()) {
            return;
        }
        if let Some(pointer) = self.aggregate_address(b, ty, first, vertex, false) {
            return self.store_like(b, pointer, value);
        }
        let Some((_, count)) = b.shader.types.as_vector(ty) else {
            for index in 0..b.shader.types.child_count(ty) {
                let Some((child, ahead)) = b.shader.types.child_at(ty, index) else { continue };
                let part = b.extract(value, index);
                self.store_part(b, part, child, first + ahead, vertex);
            }
            return;
        };
        let is_written = |at: &u32| self.ports[(first + *at - self.access.first) as usize].is_some();
        let written: Vec<_> =
            (0..count).filter(is_written).filter_map(|at| Some((at, self.holder(first + at)?))).collect();
        for run in written.chunk_by(|(_, a), (_, b)| a.1 == b.1) {
            let elements: Vec<_> = run.iter().map(|&(at, (place, _))| (place.index, b.extract(value, at))).collect();
            let pointer = address(b, run[0].1 .1, vertex, &[]);
            store_elements(b, pointer, &elements);
        }
    }

    fn holder(&self, port: PortId) -> Option<(Assignment, VarId)> {
        let place = self.side.assignment(port)?;
        Some((place, self.holders[place.varying]?))
    }

    /// The new address of a part that lies within a packed aggregate, followed by the access's computed
    /// indices if `with_computed`.
    fn aggregate_address(
        &self,
        b: &mut Builder,
        part: TypeId,
        first: PortId,
        vertex: Option<Value>,
        with_computed: bool,
    ) -> Option<Value> {
        let (place, holder) = self.holder(first).filter(|&(place, _)| self.side.varying(place).form != Form::Vector)?;
        let types = &b.shader.types;
        let whole = slot_type(types, b.shader.stage, &b.shader[holder]);
        let (path, found, _) = types.path_to(whole, place.index, |ty| ty == part);
        (found == part).then_some(())?;
        let mut indices: Vec<_> = path.into_iter().map(|index| b.index(index)).collect();
        if with_computed {
            let mut old = Vec::new();
            trace(b.shader, b.shader.args(self.access.inst)[0], &mut old);
            indices.extend(&old[old.len() - self.access.computed_indices as usize..]);
        }
        Some(address(b, holder, vertex, &indices))
    }
}

fn address(b: &mut Builder, variable: VarId, vertex: Option<Value>, indices: &[Value]) -> Value {
    let pointer = b.address(variable);
    b.access(pointer, &[vertex.as_slice(), indices].concat())
}

/// A read through `pointer` that loads or interpolates as `model` does.
fn read_like(b: &mut Builder, model: Value, pointer: Value) -> Value {
    let (op, flags) = (b.shader[model].op, b.shader[model].flags);
    let ty = b.shader.types.pointee(b.shader[pointer].ty).unwrap_or(b.shader[model].ty);
    let read = match b.shader.args(model).get(1).copied() {
        Some(operand) => b.push(op, ty, &[pointer, operand], &[]),
        None => b.push(op, ty, &[pointer], &[]),
    };
    b.shader[read].flags = flags;
    read
}
