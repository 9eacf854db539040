//! The loads and stores of an interface, by the ports that they touch.

use super::interface::{Interface, PortId};
use crate::ir::path::{root_variable, trace};
use crate::ir::slots::{is_arrayed, slot_type, Lowered};
use crate::ir::{Builtin, Mode, Op, Shader, Table, TypeId, Value, VarFlags, VarId};
use std::ops::Range;

/// An access of more scalars than this is not taken apart.
pub(crate) const MAX_SCALARS: u32 = 4096;

/// One load, interpolation or store.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub(crate) inst: Value,
    /// None if it is lowered.
    pub(crate) variable: Option<VarId>,
    pub(crate) stored: Option<Value>,
    pub(crate) vertex: Option<Value>,
    is_interpolate_at: bool,
    /// It takes the whole per-vertex array.
    pub(crate) all_vertices: bool,
    /// The type of the part that its constant indices lead to, within one vertex.
    pub(crate) part: TypeId,
    /// The first port of that part.
    pub(crate) first: PortId,
    /// How many indices there are from the first computed one on.
    pub(crate) computed_indices: u32,
    touched: Range<u32>,
}

impl Access {
    pub(crate) fn is_indirect(&self) -> bool {
        self.computed_indices > 0
    }
}

/// What the code does with a port, whether or not that code matters.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) read: bool,
    pub(crate) written: bool,
    /// It is the operand of an `interpolateAt*`.
    pub(crate) interpolated_at: bool,
    /// A computed index can reach it.
    pub(crate) indirect: bool,
    /// Its address goes where it cannot be followed or rewritten.
    pub(crate) escapes: bool,
}

/// Every access of one interface.
#[derive(Clone, Debug)]
pub(crate) struct Accesses {
    pub(crate) list: Vec<Access>,
    pub(crate) usage: Table<PortId, Usage>,
    touched: Vec<Option<PortId>>,
}

impl Accesses {
    pub(crate) fn new(shader: &Shader, interface: &Interface) -> Self {
        let usage = Table::filled(interface.ports.len(), Usage::default());
        let mut this = Self { list: Vec::with_capacity(16), usage, touched: Vec::with_capacity(64) };
        if interface.has_variables() {
            this.add_variable_accesses(shader, interface);
        }
        if interface.has_lowered() {
            Lowered::all(shader, interface.mode).for_each(|lowered| this.add_lowered(shader, interface, &lowered));
            if interface.has_variables() {
                this.list.sort_by_key(|access| access.inst);
            }
        }
        this
    }

    fn add_variable_accesses(&mut self, shader: &Shader, interface: &Interface) {
        let mut indices = Vec::new();
        let own = |pointer: Value| root_variable(shader, pointer).filter(|&id| !interface.of(id).is_empty());
        for (value, inst) in shader.code().filter(|(_, inst)| inst.block().is_some()) {
            let op = inst.op;
            let others = match op {
                Op::Access | Op::Copy | Op::Extract | Op::Shuffle => continue,
                _ if op.is_arithmetic() || op.is_lowered_io() => continue,
                _ if matches!(op, Op::Load | Op::Store) || op.is_interpolate_at() => {
                    let args = shader.args_of(inst);
                    if let Some(variable) = own(args[0]) {
                        self.add(shader, interface, value, variable, &mut indices);
                    }
                    &args[1..]
                }
                _ if shader.is_annotation(value) => continue,
                _ => shader.args_of(inst),
            };
            for &arg in others.iter().filter(|&&arg| matches!(shader[arg].op, Op::Var | Op::Access | Op::Copy)) {
                own(arg).into_iter().for_each(|variable| self.escape(interface, variable));
            }
        }
    }

    /// For a direct access, the port of each scalar, unless a mask leaves it out. For
    /// an indirect one, every port that it can reach.
    pub(crate) fn touched(&self, access: &Access) -> &[Option<PortId>] {
        &self.touched[access.touched.start as usize..access.touched.end as usize]
    }

    /// The ports that an access can reach.
    pub(crate) fn ports(&self, access: &Access) -> impl Iterator<Item = PortId> + '_ {
        self.touched(access).iter().flatten().copied()
    }

    /// The variables with accesses of whole aggregates, if taking all of those apart would add too much code.
    pub(crate) fn bulky(&self, shader: &Shader) -> Vec<VarId> {
        let whole = self.list.iter().filter_map(|access| {
            let ty = shader[access.stored.unwrap_or(access.inst)].ty;
            shader.types.is_aggregate(ty).then_some((access.variable?, shader.types.scalar_count(ty) as usize))
        });
        let scalars = whole.clone().fold(0usize, |sum, (_, count)| sum.saturating_add(count));
        if scalars == 0 || scalars <= shader.growth_allowance() {
            return Vec::new();
        }
        let mut variables: Vec<_> = whole.map(|(variable, _)| variable).collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// Forgets the accesses that have been removed.
    pub(crate) fn drop_removed(&mut self, shader: &Shader) {
        if self.list.iter().any(|access| shader[access.inst].op == Op::Removed) {
            self.usage
                .items_mut()
                .iter_mut()
                .filter(|usage| !usage.escapes)
                .for_each(|usage| *usage = Usage::default());
            self.list.retain(|access| shader[access.inst].op != Op::Removed);
            self.list.iter().for_each(|access| note(&mut self.usage, &self.touched, access));
        }
    }

    /// The access that an instruction is.
    pub(crate) fn of_inst(&self, inst: Value) -> Option<&Access> {
        self.list.binary_search_by_key(&inst, |access| access.inst).ok().map(|at| &self.list[at])
    }

    /// An access that reaches `port`.
    pub(crate) fn first_of(&self, port: PortId) -> Option<&Access> {
        self.list.iter().find(|access| self.touched(access).contains(&Some(port)))
    }

    fn escape(&mut self, interface: &Interface, variable: VarId) {
        for port in interface.of(variable).iter() {
            self.usage[port] =
                Usage { read: true, written: true, interpolated_at: true, indirect: true, escapes: true };
        }
    }

    #[inline(never)]
    fn add(&mut self, shader: &Shader, interface: &Interface, inst: Value, id: VarId, indices: &mut Vec<Value>) {
        let pointer = shader.args(inst)[0];
        let (types, variable) = (&shader.types, &shader[id]);
        let size = types.pointee(shader[pointer].ty).map_or(0, |ty| types.scalar_count(ty));
        if variable.io.flags.contains(VarFlags::PER_VIEW) || size > MAX_SCALARS {
            return self.escape(interface, id);
        }
        trace(shader, pointer, indices);
        let arrayed = is_arrayed(types, shader.stage, variable);
        let vertex = indices.first().copied().filter(|_| arrayed);
        let mut rest = &indices[usize::from(vertex.is_some())..];
        let (mut part, mut first) = (slot_type(types, shader.stage, variable), interface.of(id).first);
        while let Some((child, start)) = rest.first().and_then(|&index| constant_child(shader, part, index)) {
            (part, first, rest) = (child, first + start, &rest[1..]);
        }
        let stored = (shader[inst].op == Op::Store).then(|| shader.args(inst)[1]);
        let mask = shader.literals(inst).first().filter(|_| rest.is_empty());
        let start = self.touched.len() as u32;
        let masked = |index: u32| mask.is_some_and(|mask| mask.checked_shr(index).unwrap_or(0) & 1 == 0);
        self.touched.extend((0..types.scalar_count(part)).map(|index| (!masked(index)).then_some(first + index)));
        self.finish(Access {
            inst,
            variable: Some(id),
            stored,
            vertex,
            is_interpolate_at: shader[inst].op.is_interpolate_at(),
            all_vertices: arrayed && vertex.is_none(),
            part,
            first,
            computed_indices: rest.len() as u32,
            touched: start..self.touched.len() as u32,
        });
    }

    fn add_lowered(&mut self, shader: &Shader, interface: &Interface, lowered: &Lowered) {
        let (inst, start) = (lowered.inst, self.touched.len() as u32);
        interface.add_lowered_ports(lowered, &mut self.touched);
        let Some(&first) = self.touched[start as usize..].iter().flatten().next() else { return };
        self.finish(Access {
            inst,
            variable: None,
            stored: lowered.stored,
            vertex: lowered.vertex,
            is_interpolate_at: false,
            all_vertices: false,
            part: shader[lowered.stored.unwrap_or(inst)].ty,
            first,
            computed_indices: lowered.is_indirect.into(),
            touched: start..self.touched.len() as u32,
        });
    }

    fn finish(&mut self, access: Access) {
        note(&mut self.usage, &self.touched, &access);
        self.list.push(access);
    }
}

/// Whether the code as it is now reads or writes any of these inputs or outputs.
pub(crate) fn accesses_builtins(shader: &Shader, mode: Mode, builtins: &[Builtin]) -> bool {
    let interface = Interface::new(shader, mode);
    let usage = Accesses::new(shader, &interface).usage;
    let is_accessed = |port: PortId| usage[port].read || usage[port].written;
    interface.ports.handles().any(|port| is_accessed(port) && interface[port].cell.location.is_among(builtins))
}

fn note(usage: &mut Table<PortId, Usage>, touched: &[Option<PortId>], access: &Access) {
    for &port in touched[access.touched.start as usize..access.touched.end as usize].iter().flatten() {
        let usage = &mut usage[port];
        usage.read |= access.stored.is_none();
        usage.written |= access.stored.is_some();
        usage.interpolated_at |= access.is_interpolate_at;
        usage.indirect |= access.is_indirect();
    }
}

/// The part of `ty` that `index` names and the scalars ahead of it, if it is a constant in range.
fn constant_child(shader: &Shader, ty: TypeId, index: Value) -> Option<(TypeId, u32)> {
    let index = shader.constant_bits(index).filter(|&index| index < shader.types.child_count(ty).into())?;
    shader.types.child_at(ty, index as u32)
}
