//! A shader: its variables, functions and blocks.

use super::{Arena, Info, Inst, Io, IoId, Mode, Register, RegisterId, Stage, TypeId, Types, Value, VarId, Variable};
use std::ops::{Index, IndexMut};

handle! {
    /// A function of a shader.
    pub struct FunctionId
}

handle! {
    /// A basic block of a shader.
    pub struct BlockId
}

/// The host's tag on an item, which passes carry along unread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin(pub u64);

impl Origin {
    /// The tag of an item that a pass made.
    pub const NEW: Self = Self(0);
}

/// A function. Its parameters are the [`Param`](super::Op::Param) instructions of its first block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// May be empty.
    pub name: String,
    /// The type that it returns.
    pub result: TypeId,
    /// Its blocks, entry first. Passes add and remove none.
    pub blocks: Vec<BlockId>,
    /// The host's tag.
    pub origin: Origin,
}

/// Instructions that run in order, the last being a terminator.
#[derive(Clone, Debug)]
pub struct Block {
    /// The function that it is part of.
    pub function: FunctionId,
    /// The host's tag.
    pub origin: Origin,
    pub(super) first: Option<Value>,
    pub(super) last: Option<Value>,
}

impl Block {
    /// Its first instruction.
    pub fn first(&self) -> Option<Value> {
        self.first
    }

    /// Its last instruction.
    pub fn last(&self) -> Option<Value> {
        self.last
    }
}

/// What a search needs to know of a variable, kept apart because variables are large.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    Declared(Mode),
    /// Declared, and its mode may have been changed.
    Edited,
    Removed,
}

/// One stage of a pipeline. Index it with a [`Value`], [`VarId`], [`BlockId`] or [`FunctionId`].
#[derive(Clone, Debug)]
pub struct Shader {
    /// Its stage.
    pub stage: Stage,
    /// Its properties.
    pub info: Info,
    /// Its types.
    pub types: Types,
    /// Its functions, none of which may call itself.
    pub functions: Arena<FunctionId, Function>,
    /// The entry point; at first, the first function.
    pub entry: FunctionId,
    /// What its lowered loads and stores reach.
    pub ios: Arena<IoId, Io>,
    /// Its registers.
    pub registers: Arena<RegisterId, Register>,
    variables: Arena<VarId, Variable>,
    standings: Arena<VarId, Standing>,
    pub(super) blocks: Arena<BlockId, Block>,
    pub(super) insts: Arena<Value, Inst>,
    pub(super) arg_pool: Vec<Value>,
    pub(super) literal_pool: Vec<u64>,
    /// It is verified, and behind a C handle, where only passes can change it.
    pub(crate) is_sealed: bool,
    /// A host described it in C structs, and will apply the result to an IR of its own.
    pub(crate) is_imported: bool,
}

impl Shader {
    /// A shader with nothing in it. It needs a function before it is valid.
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            info: Info::default(),
            types: Types::default(),
            functions: Arena::default(),
            entry: super::Handle::from_index(0),
            ios: Arena::default(),
            registers: Arena::default(),
            variables: Arena::default(),
            standings: Arena::default(),
            blocks: Arena::default(),
            insts: Arena::default(),
            arg_pool: Vec::new(),
            literal_pool: Vec::new(),
            is_sealed: false,
            is_imported: false,
        }
    }

    /// Makes room for this many more instructions and variables.
    #[cfg(feature = "spirv")]
    pub(crate) fn reserve(&mut self, insts: usize, variables: usize) {
        self.insts.reserve(insts);
        self.arg_pool.reserve(2 * insts);
        self.literal_pool.reserve(insts);
        self.variables.reserve(variables);
        self.standings.reserve(variables);
    }

    /// Adds a function with no blocks.
    pub fn add_function(&mut self, name: impl Into<String>, result: TypeId) -> FunctionId {
        self.functions.push(Function { name: name.into(), result, blocks: Vec::new(), origin: Origin::NEW })
    }

    /// Adds an empty block to the end of a function.
    pub fn add_block(&mut self, function: FunctionId) -> BlockId {
        let block = self.blocks.push(Block { function, origin: Origin::NEW, first: None, last: None });
        self.functions[function].blocks.push(block);
        block
    }

    /// Declares a variable.
    pub fn add_variable(&mut self, variable: Variable) -> VarId {
        self.standings.push(Standing::Declared(variable.mode));
        self.variables.push(variable)
    }

    /// Removes a variable that no instruction in a block uses any more.
    pub fn remove_variable(&mut self, variable: VarId) {
        self.standings[variable] = Standing::Removed;
    }

    /// Whether the variable exists and has not been removed.
    pub fn is_declared(&self, variable: VarId) -> bool {
        self.standings.get(variable).is_some_and(|&standing| standing != Standing::Removed)
    }

    /// The variables, in declaration order.
    pub fn variables(&self) -> impl Iterator<Item = (VarId, &Variable)> {
        let declared = self.standings.iter().filter(|(_, &standing)| standing != Standing::Removed);
        declared.map(|(id, _)| (id, &self.variables[id]))
    }

    /// The variables of one mode, in declaration order.
    pub fn variables_of(&self, mode: Mode) -> impl Iterator<Item = (VarId, &Variable)> {
        self.variables.handles().filter(move |&id| self.mode_of(id) == Some(mode)).map(|id| (id, &self.variables[id]))
    }

    /// The mode of a variable, unless it was removed. It is quicker than reading the variable.
    #[inline]
    pub(crate) fn mode_of(&self, variable: VarId) -> Option<Mode> {
        match self.standings[variable] {
            Standing::Declared(mode) => Some(mode),
            Standing::Edited => Some(self.variables[variable].mode),
            Standing::Removed => None,
        }
    }

    /// One more than the highest index of a variable, removed ones included.
    pub fn variable_bound(&self) -> usize {
        self.variables.len()
    }

    /// One more than the highest index of an instruction, removed ones included.
    pub fn value_bound(&self) -> usize {
        self.insts.len()
    }

    /// The blocks of all functions.
    pub fn blocks(&self) -> &Arena<BlockId, Block> {
        &self.blocks
    }

    /// The block where the shader starts.
    pub fn entry_block(&self) -> BlockId {
        self.functions[self.entry].blocks[0]
    }
}

macro_rules! index_by {
    ($handle:ty => $item:ty, $arena:ident) => {
        impl Index<$handle> for Shader {
            type Output = $item;
            #[inline]
            fn index(&self, handle: $handle) -> &$item {
                &self.$arena[handle]
            }
        }

        impl IndexMut<$handle> for Shader {
            #[inline]
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$arena[handle]
            }
        }
    };
}

index_by!(Value => Inst, insts);
index_by!(BlockId => Block, blocks);
index_by!(FunctionId => Function, functions);

impl Index<VarId> for Shader {
    type Output = Variable;
    #[inline]
    fn index(&self, variable: VarId) -> &Variable {
        &self.variables[variable]
    }
}

impl IndexMut<VarId> for Shader {
    fn index_mut(&mut self, variable: VarId) -> &mut Variable {
        if self.standings[variable] != Standing::Removed {
            self.standings[variable] = Standing::Edited;
        }
        &mut self.variables[variable]
    }
}

#[cfg(test)]
mod tests {
    use crate::ir::{Mode, Scalar, Shader, Stage, Variable};

    #[test]
    fn a_search_by_mode_follows_edits_and_removals() {
        let mut shader = Shader::new(Stage::Vertex);
        let ty = shader.types.scalar(Scalar::F32);
        let [a, b, c] = ["a", "b", "c"].map(|name| shader.add_variable(Variable::new(name, ty, Mode::Output)));
        shader[a].mode = Mode::Private;
        shader.remove_variable(b);
        shader[b].name.clear();
        let of = |mode| shader.variables_of(mode).map(|(id, _)| id).collect::<Vec<_>>();
        assert_eq!((of(Mode::Private), of(Mode::Output)), (vec![a], vec![c]));
        assert!(!shader.is_declared(b));
    }
}
