//! From one entry point of a module to a shader.
//!
//! Origin tags are word offsets for instructions, blocks and functions, and ids for variables and types.
//!
//! `OpFAdd` at word 310 becomes `fadd` with the origin 310. `OpImageFetch`, which the IR lacks, becomes `foreign`.

mod composites;
mod constants;
mod effects;
mod function;
mod info;
mod instruction;
mod marks;
mod memory;
mod qualifiers;
mod types;
mod variables;

pub(super) use variables::make_resources_foreign;

use super::binary::Raw;
use super::evaluate::Evaluator;
use super::fast_math::FastMath;
use super::module::Module;
use crate::analysis::sampling::reads_sample_variable;
use crate::error::{bail, Error, ErrorKind, Result};
use crate::hash::FastMap;
use crate::ir::{
    BlockId, FunctionId, Handle, Inst, InstFlags, Mode, Op, Origin, Qualifiers, Shader, Span, Stage, TypeId, Value,
    VarId,
};
use crate::limits;
use std::cell::OnceCell;

/// What the writer needs to know of how a shader was read. Each table is indexed by handle.
#[derive(Default)]
pub(super) struct Source {
    /// The index of the entry point in its module.
    pub entry: usize,
    /// The result id of each instruction, or 0.
    pub value_ids: Vec<u32>,
    pub type_ids: Vec<u32>,
    pub variables: Vec<Declaration>,
    /// The offset of each block's merge instruction, or 0.
    pub merges: Vec<u32>,
    /// Some instruction's ids cannot be told from its literals, so no value may change its id.
    pub has_unknown_layout: bool,
    pub shades_per_sample: bool,
    pub distances: Distances,
    pub fast_math: FastMath,
    /// Why the IR does not tell the whole truth, so that no link of it may be written.
    pub obstacle: Option<Error>,
    /// Indexed by id.
    items: Vec<Item>,
}

/// How many a shader had.
#[derive(Clone, Copy, Default)]
pub(super) struct Distances {
    pub clip: u32,
    pub cull: u32,
}

impl Source {
    /// The instruction that an id became.
    pub(super) fn value(&self, id: u32) -> Option<Value> {
        match self.items.get(id as usize)? {
            Item::Value(value) => Some(*value),
            _ => None,
        }
    }

    /// The variable that an id became.
    pub(super) fn variable(&self, id: u32) -> Option<VarId> {
        let address = self.value(id)?;
        let index = self.variables.binary_search_by_key(&address, |variable| variable.address).ok()?;
        Some(VarId::from_index(index))
    }
}

/// The parts of a variable that linking may change, as they were.
pub(super) struct Declaration {
    pub id: u32,
    address: Value,
    /// Only of an input or output.
    pub name: String,
    pub ty: TypeId,
    pub mode: Mode,
    pub io: Qualifiers,
    pub initializer: Option<Value>,
}

/// What an id has become.
#[derive(Clone, Copy)]
enum Item {
    Unread,
    Type(TypeId),
    Value(Value),
    Block(BlockId),
    Function(FunctionId),
}

struct Reader<'a> {
    module: &'a Module,
    shader: Shader,
    source: Source,
    evaluator: Evaluator,
    /// The types that have any.
    oddities: FastMap<TypeId, types::Oddities>,
    /// The operands that replicated composites have been given so far.
    replicated_parts: usize,
    /// Some conversion has a rounding mode.
    has_rounding_modes: bool,
    has_float16: OnceCell<bool>,
    has_phis: bool,
    purpose: Purpose,
    /// The ids of the blocks whose members' offsets are for transform feedback, if the shader has any.
    xfb_blocks: Option<Vec<u32>>,
    /// The operands and literals of the instruction being read.
    args: Vec<Value>,
    literals: Vec<u64>,
}

/// What a shader is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The caller gets it.
    Keeping,
    /// It is linked and written back, which needs neither its masks nor the names of its locals. What
    /// the writer could not rebuild is read as foreign.
    Linking,
}

/// Reads and verifies the entry point with this index.
pub(super) fn read(module: &Module, entry: usize, stage: Stage, purpose: Purpose) -> Result<(Shader, Source)> {
    let mut reader = Reader::new(module, entry, stage, purpose);
    let entry = module.entry_point(entry);
    reader.read_modes(entry);
    reader.read_interface(entry)?;
    reader.shader.entry = reader.function(entry.function())?;
    reader.read_bodies()?;
    reader.count_distances();
    reader.note_scalar_types();
    let Reader { mut shader, mut source, has_phis, .. } = reader;
    let main = shader.entry;
    shader[main].name = entry.name();
    shader.verify_built_in_order(has_phis)?;
    source.shades_per_sample = reads_sample_variable(&shader);
    if purpose == Purpose::Keeping {
        shader.refresh_masks();
    }
    Ok((shader, source))
}

impl<'a> Reader<'a> {
    fn new(module: &'a Module, entry: usize, stage: Stage, purpose: Purpose) -> Self {
        // Constants and passes add some.
        let instructions =
            (module.function_instructions / module.entry_points.len()).min(limits::INSTRUCTIONS) * 9 / 8 + 48;
        let mut shader = Shader::new(stage);
        let variables =
            ((module.variables.len() + module.locals) / module.entry_points.len()).min(limits::VARIABLES) + 4;
        shader.reserve(instructions, variables);
        let mut source = Source {
            entry,
            value_ids: Vec::with_capacity(instructions),
            type_ids: Vec::with_capacity(48),
            variables: Vec::with_capacity(variables),
            items: vec![Item::Unread; module.id_count()],
            ..Source::default()
        };
        // Void is a type of every shader, whether or not the module declares it.
        source.type_ids.push(0);
        Self {
            module,
            shader,
            source,
            evaluator: Evaluator::default(),
            oddities: FastMap::default(),
            replicated_parts: 0,
            has_rounding_modes: false,
            has_float16: OnceCell::new(),
            has_phis: false,
            purpose,
            xfb_blocks: None,
            args: Vec::with_capacity(16),
            literals: Vec::with_capacity(16),
        }
    }

    #[cold]
    fn obstruct(&mut self, reason: std::fmt::Arguments) {
        self.source.obstacle.get_or_insert_with(|| Error::new(ErrorKind::Unsupported, reason.to_string()));
    }

    #[inline]
    fn item(&self, id: u32) -> Item {
        self.source.items.get(id as usize).copied().unwrap_or(Item::Unread)
    }

    /// The value of an id that is global, or that an earlier instruction defines.
    #[inline(always)]
    fn value(&mut self, id: u32) -> Result<Value> {
        match self.item(id) {
            Item::Value(value) => Ok(value),
            _ => self.read_global(id),
        }
    }

    fn block(&self, id: u32) -> Result<u64> {
        match self.item(id) {
            Item::Block(block) => Ok(block.index() as u64),
            _ => bail!(InvalidShader, "%{id} is used as a block, but is not one of this function"),
        }
    }

    /// Makes the floating instruction for `raw` from the pending operands and literals.
    #[inline(always)]
    fn create(&mut self, raw: Raw, id: u32, op: Op, ty: TypeId) -> Result<Value> {
        let value = self.shader.create(op, ty, &self.args, &self.literals);
        self.args.clear();
        self.literals.clear();
        self.adopt(raw, id, value)
    }

    /// As [`Self::create`], at the end of a block.
    #[inline(always)]
    fn create_in(&mut self, block: BlockId, raw: Raw, id: u32, op: Op, ty: TypeId, flags: InstFlags) -> Result<Value> {
        let (args, literals) = self.shader.pools_mut();
        let mut inst = Inst::new(op, ty, Span::append(args, &self.args), Span::append(literals, &self.literals));
        (inst.flags, inst.origin) = (flags, Origin(raw.at as u64));
        self.args.clear();
        self.literals.clear();
        let value = self.shader.append(inst, Some(block));
        self.note_id(id, value)
    }

    /// Records that the newest instruction stands for `raw`, whose result is `id` or 0.
    #[inline(always)]
    fn adopt(&mut self, raw: Raw, id: u32, value: Value) -> Result<Value> {
        self.shader[value].origin = Origin(raw.at as u64);
        self.note_id(id, value)
    }

    #[inline(always)]
    fn note_id(&mut self, id: u32, value: Value) -> Result<Value> {
        self.source.value_ids.push(id);
        if id != 0 {
            self.source.items[id as usize] = Item::Value(value);
        }
        limits::check("the number of instructions", self.source.value_ids.len(), limits::INSTRUCTIONS)?;
        Ok(value)
    }
}
