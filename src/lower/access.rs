//! Loads, stores and interpolations of chosen variables, reduced to scalars and vectors.

use super::check_room;
use super::usage::Picks;
use crate::ir::path::{is_step, part_type, trace};
use crate::ir::slots::Part;
use crate::ir::{Builder, Handle, InstFlags, Length, Mode, Op, Shader, Type, TypeId, Value, VarId};
use crate::opt::initializers::{lower_initializer, part_of};
use crate::opt::split_copies::{leaf_paths, split_copies};
use crate::Result;

/// The most instructions that one step towards a scalar or vector adds.
const STEP_COST: usize = 4;

/// A load, store or interpolation of part of a variable.
#[derive(Clone)]
pub(super) struct Access {
    pub(super) variable: VarId,
    /// The way from the variable to the part.
    pub(super) indices: Vec<Value>,
    pub(super) op: Op,
    pub(super) flags: InstFlags,
    /// What is stored, or where to interpolate.
    pub(super) operand: Option<Value>,
    /// The components that a store writes.
    pub(super) mask: u64,
}

impl Access {
    fn of(shader: &Shader, inst: Value, picks: &Picks) -> Option<Self> {
        let (op, args) = (shader[inst].op, shader.args(inst));
        if !(matches!(op, Op::Load | Op::Store) || op.is_interpolate_at()) || !picks.holds(shader, args[0]) {
            return None;
        }
        let mut indices = Vec::new();
        let variable = trace(shader, args[0], &mut indices)?;
        let operand = args.get(1).copied();
        let all = operand.map_or(0, |value| (1 << shader.types.scalar_count(shader[value].ty).min(16)) - 1);
        let mask = shader.literals(inst).first().copied().unwrap_or(all);
        Some(Self { variable, indices, op, flags: shader[inst].flags, operand, mask })
    }

    /// What a store writes.
    pub(super) fn stored(&self) -> Option<Value> {
        self.operand.filter(|_| self.op == Op::Store)
    }

    /// The type that the first `levels` indices lead to.
    pub(super) fn type_at(&self, shader: &Shader, levels: usize) -> TypeId {
        part_type(shader, shader[self.variable].ty, &self.indices[..levels]).unwrap_or(shader.types.void())
    }

    /// The type of the part that is accessed.
    pub(super) fn ty(&self, shader: &Shader) -> TypeId {
        self.type_at(shader, self.indices.len())
    }

    /// How many indices lead to a scalar, vector or compact array, rather than to a component of one.
    pub(super) fn levels_above_components(&self, shader: &Shader) -> usize {
        let (types, variable) = (&shader.types, &shader[self.variable]);
        let holds_components = |&levels: &usize| {
            let part = variable.mode.is_io().then(|| Part::at(shader, variable, &self.indices[..levels])).flatten();
            matches!(types[self.type_at(shader, levels)], Type::Vector { .. })
                || part.is_some_and(|part| part.components(types).is_some())
        };
        self.indices.len().checked_sub(1).filter(holds_components).unwrap_or(self.indices.len())
    }

    /// The same access one level further in.
    pub(super) fn with_index(&self, index: Value) -> Self {
        Self { indices: [&self.indices[..], &[index]].concat(), ..self.clone() }
    }

    /// Adds the access as instructions, giving the value that it loads.
    pub(super) fn build(&self, builder: &mut Builder) -> Value {
        let address = builder.address(self.variable);
        let pointer = builder.access(address, &self.indices);
        let ty = self.ty(builder.shader);
        let is_partial = builder.shader.types.as_vector(ty).is_some_and(|(_, count)| self.mask.trailing_ones() < count);
        let inst = match self.stored() {
            Some(value) if is_partial => builder.effect(Op::Store, &[pointer, value], &[self.mask]),
            Some(value) => builder.store(pointer, value),
            None => builder.push(self.op, ty, &[&[pointer], self.operand.as_slice()].concat(), &[]),
        };
        builder.shader[inst].flags = self.flags;
        inst
    }

    fn is_out_of_bounds(&self, shader: &Shader) -> bool {
        self.indices.iter().enumerate().any(|(level, &index)| {
            let ty = self.type_at(shader, level);
            let is_open =
                matches!(shader.types[ty], Type::Array { length: Length::Specialized(_) | Length::Runtime, .. });
            !is_open && shader.constant_bits(index).is_some_and(|index| index >= shader.types.child_count(ty).into())
        })
    }
}

/// Offers each access to the picked variables to `rewrite`, which builds ahead of it and gives the
/// loaded value (any value for a store), or `None` to keep it. An access that is known to be out of
/// bounds loads zero or stores nothing. Returns whether anything changed.
pub(super) fn rewrite_accesses(
    shader: &mut Shader,
    picks: &Picks,
    mut rewrite: impl FnMut(&mut Builder, &Access) -> Result<Option<Value>>,
) -> Result<bool> {
    let mut changed = false;
    let first_new = Value::from_index(shader.value_bound());
    for inst in shader.values() {
        let Some(access) = Access::of(shader, inst, picks) else { continue };
        let ty = shader[inst].ty;
        let mut builder = Builder::before(shader, inst);
        let result = match access.is_out_of_bounds(builder.shader) {
            true if access.op == Op::Store => inst,
            true => builder.shader.create(Op::Const, ty, &[], &[]),
            false => match rewrite(&mut builder, &access)? {
                Some(result) => result,
                None => continue,
            },
        };
        if access.op == Op::Store {
            shader.remove(inst);
        } else {
            let result = builder.cast(result, ty);
            take_over(shader, inst, result, first_new);
        }
        check_room(shader, 0)?;
        changed = true;
    }
    Ok(changed)
}

/// Makes `inst` give `result`, and with no copy if that was just built ahead of it.
fn take_over(shader: &mut Shader, inst: Value, result: Value, first_new: Value) {
    if result < first_new || shader[result].next() != Some(inst) {
        return shader.replace(inst, result);
    }
    let (args, literals) = (shader.args(result).to_vec(), shader.literals(result).to_vec());
    shader.redefine(inst, shader[result].op, &args, &literals);
    shader[inst].flags = shader[result].flags;
    shader.remove(result);
}

/// Leaves the picked variables with no initializer, no copy and no access to a matrix, array or
/// struct as a whole. Uniforms keep their initializers, which the host loads into them.
pub(super) fn flatten(shader: &mut Shader, picks: &Picks) -> Result<bool> {
    let mut changed = false;
    // Each goes to the very start, so the last goes first.
    for id in picks.iter().rev() {
        if shader[id].mode != Mode::Uniform && shader[id].initializer.is_some() {
            check_room_to_split(shader, shader[id].ty)?;
            changed |= lower_initializer(shader, id);
        }
    }
    let mut room = Ok(());
    changed |= split_copies(shader, |shader, destination, source| {
        let is_picked = room.is_ok() && (picks.holds(shader, destination) || picks.holds(shader, source));
        if is_picked {
            room = shader.types.pointee(shader[source].ty).map_or(Ok(()), |ty| check_room_to_split(shader, ty));
        }
        is_picked && room.is_ok()
    });
    room?;
    changed |= rewrite_accesses(shader, picks, |builder, access| {
        let ty = access.ty(builder.shader);
        if !builder.shader.types.is_aggregate(ty) {
            return Ok(None);
        }
        check_room_to_split(builder.shader, ty)?;
        Ok(Some(match access.stored() {
            Some(value) => store_parts(builder, access, value),
            None => load_parts(builder, access, ty),
        }))
    })?;
    Ok(changed)
}

fn check_room_to_split(shader: &Shader, ty: TypeId) -> Result<()> {
    let (scalars, depth) = (shader.types.scalar_count(ty) as usize, shader.types.depth(ty) as usize);
    check_room(shader, scalars.saturating_mul(STEP_COST + depth))
}

fn store_parts(builder: &mut Builder, whole: &Access, value: Value) -> Value {
    for path in leaf_paths(&builder.shader.types, builder.shader[value].ty) {
        let indices = [whole.indices.clone(), builder.indices(&path)].concat();
        let operand = Some(part_of(builder, value, &path));
        Access { indices, operand, mask: u64::MAX, ..whole.clone() }.build(builder);
    }
    value
}

fn load_parts(builder: &mut Builder, access: &Access, ty: TypeId) -> Value {
    let types = &builder.shader.types;
    if types.scalar_count(ty) == 0 {
        return builder.shader.create(Op::Undef, ty, &[], &[]);
    }
    if !types.is_aggregate(ty) {
        return access.build(builder);
    }
    let children: Vec<TypeId> = types.children(ty).collect();
    let load = |(child, index)| {
        let index = builder.index(index);
        load_parts(builder, &access.with_index(index), child)
    };
    let parts: Vec<Value> = children.into_iter().zip(0..).map(load).collect();
    builder.push(Op::Construct, ty, &parts, &[])
}

/// Removes the picked variables and the addresses into them, which nothing uses any more.
pub(super) fn retire(shader: &mut Shader, picks: &Picks) {
    let is_address = |&value: &Value| is_step(shader, value) || shader[value].op == Op::Var;
    let addresses: Vec<Value> =
        shader.values().filter(is_address).filter(|&value| picks.holds(shader, value)).collect();
    addresses.into_iter().for_each(|address| shader.remove(address));
    picks.iter().for_each(|id| shader.remove_variable(id));
}
