//! How the code uses each variable, which decides whether a pass can rewrite it.

use crate::ir::path::{root_variable, trace, Action, PointerUse};
use crate::ir::slots::{outer_levels, Part};
use crate::ir::{Effects, Op, Shader, Stage, Table, Value, VarId};

named_flags! {
    /// What the code does with a variable.
    pub(crate) struct Usage {
        /// Its address goes to something other than a load, store, copy or interpolation.
        ESCAPES = 0, "escapes";
        /// The address that escapes is that of the whole variable, or of a whole vertex of it.
        ESCAPES_WHOLE = 1, "escapes_whole";
        /// What is done with its address may need the real input or output, not a copy.
        NEEDS_ORIGINAL = 2, "needs_original";
        READ = 3, "read";
        /// An index below the vertex is computed.
        INDIRECT = 4, "indirect";
        /// A store picks a component of a vector or compact array by a computed index.
        STORES_COMPUTED_COMPONENT = 5, "stores_computed_component";
        /// Something uses its address.
        ACCESSED = 6, "accessed";
        WRITTEN = 7, "written";
        INTERPOLATED = 8, "interpolated";
    }
}

/// The usage of every variable.
pub(crate) fn survey(shader: &Shader) -> Table<VarId, Usage> {
    let mut usages = Table::filled(shader.variable_bound(), Usage::EMPTY);
    let mut indices = Vec::new();
    let mut unknown_needs_original = false;
    for used in shader.values().flat_map(|user| PointerUse::all_by(shader, user)) {
        let mut usage = Usage::ACCESSED | usage_by(shader, used);
        usage.set(Usage::WRITTEN, used.action(shader) != Action::Read);
        match trace(shader, used.pointer, &mut indices) {
            Some(id) => usages[id] |= usage | usage_of_path(shader, id, &indices, usage, is_written(shader, used)),
            None => {
                unknown_needs_original |=
                    usage.contains(Usage::NEEDS_ORIGINAL) && shader[used.pointer].op != Op::Foreign
            }
        }
    }
    for id in shader.variables().filter_map(|(_, variable)| root_variable(shader, variable.initializer?)) {
        usages[id] |= Usage::ESCAPES | Usage::ESCAPES_WHOLE | Usage::NEEDS_ORIGINAL;
    }
    // An address that escaped may be the one that a callee interpolates.
    for usage in usages.items_mut().iter_mut().filter(|usage| unknown_needs_original && usage.contains(Usage::ESCAPES))
    {
        *usage |= Usage::NEEDS_ORIGINAL;
    }
    usages
}

/// Whether to count it as a write, as every use by a foreign instruction is.
pub(super) fn is_written(shader: &Shader, used: PointerUse) -> bool {
    used.action(shader) != Action::Read || shader[used.user].op == Op::Foreign
}

fn usage_by(shader: &Shader, used: PointerUse) -> Usage {
    let (user, escapes) = (&shader[used.user], Usage::ESCAPES | Usage::READ);
    match used.action(shader) {
        _ if user.block().is_none() => escapes | Usage::ESCAPES_WHOLE | Usage::NEEDS_ORIGINAL,
        _ if user.op == Op::Foreign => {
            // An operation such as `modf` only writes a result there; any other may know what it is given.
            let effects = shader.effects(used.user);
            let special = Effects::SIDE_EFFECT | Effects::ATOMIC | Effects::CROSS_INVOCATION | Effects::STAGE_BOUND;
            let is_plain = effects.contains(Effects::KNOWN | Effects::WRITES_MEMORY) && !effects.intersects(special);
            escapes | if is_plain { Usage::EMPTY } else { Usage::NEEDS_ORIGINAL }
        }
        Action::Write => Usage::EMPTY,
        Action::Read if user.op.is_interpolate_at() => Usage::READ | Usage::INTERPOLATED | Usage::NEEDS_ORIGINAL,
        Action::Read => Usage::READ,
        Action::Update | Action::Escape => escapes,
    }
}

fn usage_of_path(shader: &Shader, id: VarId, indices: &[Value], by_user: Usage, is_written: bool) -> Usage {
    let (types, variable) = (&shader.types, &shader[id]);
    let mut usage = Usage::EMPTY;
    if !variable.mode.is_io() {
        return usage;
    }
    let inner = indices.get(outer_levels(shader, variable)..).unwrap_or(&[]);
    usage.set(Usage::ESCAPES_WHOLE, inner.is_empty() && by_user.contains(Usage::ESCAPES));
    let mut part = Part::whole(shader, variable);
    for &index in inner {
        let constant = shader.constant_bits(index);
        if constant.is_none() {
            usage |= Usage::INDIRECT;
            usage.set(Usage::STORES_COMPUTED_COMPONENT, is_written && part.components(types).is_some());
        }
        let Some(child) = part.child(types, constant.unwrap_or(0)) else { break };
        part = child;
    }
    usage
}

/// A store to a computed component is lowered by reading the others and writing them back. That is a
/// race where another invocation may be writing those.
pub(super) fn is_racy(shader: &Shader, id: VarId, usage: Usage) -> bool {
    let is_own_vertex = || shader.stage == Stage::TessControl && outer_levels(shader, &shader[id]) > 0;
    usage.contains(Usage::STORES_COMPUTED_COMPONENT) && shader.stage.shares_outputs() && !is_own_vertex()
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
