//! How the code uses each variable, which decides whether a pass can rewrite it.

use crate::ir::path::{is_step, root_variable, trace};
use crate::ir::slots::{outer_levels, Part};
use crate::ir::{Effects, Mode, Op, Shader, Stage, Table, Type, TypeId, Types, Value, VarFlags, VarId};

named_flags! {
    /// What the code does with a variable.
    pub(super) struct Usage {
        /// Its address goes to something other than a load, store, copy or interpolation.
        ESCAPES = 0, "escapes";
        /// The address that escapes is that of the whole variable, or of a whole vertex of it.
        ESCAPES_WHOLE = 1, "escapes_whole";
        /// What is done with its address may need the real input or output, not a copy.
        PINNED = 2, "pinned";
        READ = 3, "read";
        /// An index below the vertex is computed.
        INDIRECT = 4, "indirect";
        /// A store picks a component of a vector or compact array by a computed index.
        STORES_COMPUTED_COMPONENT = 5, "stores_computed_component";
        /// Something uses its address.
        ACCESSED = 6, "accessed";
    }
}

/// The usage of every variable.
pub(super) fn survey(shader: &Shader) -> Table<VarId, Usage> {
    let mut usages = Table::filled(shader.variable_bound(), Usage::EMPTY);
    let mut indices = Vec::new();
    let mut pins_unknown = false;
    for user in shader.values().filter(|&user| !is_step(shader, user) && !shader.is_annotation(user)) {
        for (position, &arg) in shader.args(user).iter().enumerate() {
            if shader.types.pointee(shader[arg].ty).is_none() {
                continue;
            }
            let usage = Usage::ACCESSED | usage_by(shader, user, position);
            match trace(shader, arg, &mut indices) {
                Some(id) => {
                    usages[id] |= usage | usage_of_path(shader, id, &indices, usage, is_written(shader, user, position))
                }
                None => pins_unknown |= usage.contains(Usage::PINNED) && shader[arg].op != Op::Foreign,
            }
        }
    }
    for id in shader.variables().filter_map(|(_, variable)| root_variable(shader, variable.initializer?)) {
        usages[id] |= Usage::ESCAPES | Usage::ESCAPES_WHOLE | Usage::PINNED;
    }
    // An address that escaped may be the one that a callee interpolates.
    for id in usages.handles() {
        if pins_unknown && usages[id].contains(Usage::ESCAPES) {
            usages[id] |= Usage::PINNED;
        }
    }
    usages
}

/// Whether `user` may write through the pointer that is its operand at `position`.
pub(super) fn is_written(shader: &Shader, user: Value, position: usize) -> bool {
    let op = shader[user].op;
    !(op == Op::Load || op.is_interpolate_at() || (op, position) == (Op::CopyMemory, 1))
}

fn usage_by(shader: &Shader, user: Value, position: usize) -> Usage {
    let escapes = Usage::ESCAPES | Usage::READ;
    match (shader[user].op, position) {
        (Op::Store | Op::CopyMemory, 0) => Usage::EMPTY,
        (Op::Load | Op::CopyMemory, _) => Usage::READ,
        (op, _) if op.is_interpolate_at() => Usage::READ | Usage::PINNED,
        _ if shader[user].block().is_none() => escapes | Usage::ESCAPES_WHOLE | Usage::PINNED,
        (Op::Foreign, _) => {
            // An operation such as `modf` only writes a result there; any other may know what it is given.
            let effects = shader.effects(user);
            let special = Effects::SIDE_EFFECT | Effects::ATOMIC | Effects::CROSS_INVOCATION | Effects::STAGE_BOUND;
            let is_plain = effects.contains(Effects::KNOWN | Effects::WRITES_MEMORY) && !effects.intersects(special);
            escapes | if is_plain { Usage::EMPTY } else { Usage::PINNED }
        }
        _ => escapes,
    }
}

fn usage_of_path(shader: &Shader, id: VarId, indices: &[Value], by_user: Usage, is_written: bool) -> Usage {
    let (types, variable) = (&shader.types, &shader[id]);
    let mut usage = Usage::EMPTY;
    if !matches!(variable.mode, Mode::Input | Mode::Output) {
        return usage;
    }
    let inner = indices.get(outer_levels(shader, variable)..).unwrap_or(&[]);
    usage.set(Usage::ESCAPES_WHOLE, inner.is_empty() && by_user.contains(Usage::ESCAPES));
    let mut part = Part::whole(shader, variable);
    for &index in inner {
        let constant = shader.constant_bits(index);
        if constant.is_none() {
            usage |= Usage::INDIRECT;
            usage.set(Usage::STORES_COMPUTED_COMPONENT, is_written && part.component_stride(types).is_some());
        }
        let Some(child) = part.child(types, constant.unwrap_or(0)) else { break };
        part = child;
    }
    usage
}

/// Whether a store to one component can be done by reading the others and writing them back,
/// which it cannot where another invocation may be writing those.
pub(super) fn has_one_writer(shader: &Shader, id: VarId) -> bool {
    let is_own_vertex = shader.stage == Stage::TessControl && outer_levels(shader, &shader[id]) > 0;
    is_own_vertex || !shader.stage.shares_outputs()
}

/// Whether any part of a variable has one of `flags`.
pub(super) fn has_flag(shader: &Shader, id: VarId, flags: VarFlags) -> bool {
    let mut found = shader[id].io.flags.intersects(flags);
    crate::ir::slots::for_each_leaf(&shader.types, shader.stage, &shader[id], &mut |leaf| {
        found |= leaf.io.flags.intersects(flags);
    });
    found
}

/// For each type, whether it is made only of booleans and numbers, in arrays of known length.
pub(super) fn plain_types(types: &Types) -> Table<TypeId, bool> {
    let mut plain = Table::default();
    for (_, ty) in types.iter() {
        let is_plain = match ty {
            Type::Scalar(_) | Type::Vector { .. } | Type::Matrix { .. } => true,
            Type::Array { element, length, .. } => length.count() > 0 && plain[*element],
            Type::Struct(fields) => fields.members.iter().all(|member| plain[member.ty]),
            _ => false,
        };
        plain.push(is_plain);
    }
    plain
}

/// The variables that a pass has chosen to rewrite. Later ones are not among them.
pub(super) struct Picks(Table<VarId, bool>);

impl Picks {
    pub(super) fn new(shader: &Shader, mut picks: impl FnMut(VarId) -> bool) -> Self {
        let mut table = Table::filled(shader.variable_bound(), false);
        shader.variables().for_each(|(id, _)| table[id] = picks(id));
        Self(table)
    }

    pub(super) fn has(&self, id: VarId) -> bool {
        self.0.get(id) == Some(&true)
    }

    /// Whether `pointer` points into one of them.
    pub(super) fn holds(&self, shader: &Shader, pointer: Value) -> bool {
        root_variable(shader, pointer).is_some_and(|id| self.has(id))
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = VarId> + '_ {
        self.0.iter().filter(|(_, &picked)| picked).map(|(id, _)| id)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}
