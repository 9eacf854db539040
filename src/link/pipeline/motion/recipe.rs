//! New instructions, worked out in full before any is made.
//!
//! A recipe holds only steps that can be carried out, so making it cannot fail or leave a gap.

use super::placement::Placement;
use super::uniforms::{declare, Import};
use crate::analysis::terms::{ForeignOp, Head, Numeric, TermId, Terms};
use crate::ir::{Arena, Builder, InstFlags, Op, Origin, Scalar, Shader, Table, Type, TypeId, Value};
use crate::opt::values::{scalar_of, vector_of};
use std::cell::OnceCell;
use std::rc::Rc;

/// The longest vector that every stage can have.
const LONGEST_VECTOR: u32 = 4;

/// What any stage can do to get a value from its operands.
#[derive(Clone, Debug)]
pub(super) enum Operation {
    Constant(u64),
    Known(Op, InstFlags),
    Foreign(Rc<ForeignOp>, Origin, InstFlags),
    /// One scalar of its operand.
    Part(u32),
    /// Its operand's bits, as its own kind of scalar.
    Cast,
}

impl Operation {
    /// That of a term, unless it is a leaf that belongs to its own stage, or too wide for another.
    pub(super) fn of(terms: &Terms, term: TermId) -> Option<Self> {
        let flags = terms[term].flags;
        match terms[term].head {
            Head::Const(bits) => Some(Self::Constant(bits)),
            Head::Op(op) => Self::known(op, flags, terms.args(term).len()),
            Head::Choice => Some(Self::Known(Op::Select, flags)),
            Head::Part(index) => Some(Self::Part(index)),
            Head::Foreign(index) => {
                let (op, origin) = &terms.foreign[index];
                let fits = op.operands.iter().chain([&op.result]).all(|numeric| numeric.rows <= LONGEST_VECTOR);
                fits.then(|| Self::Foreign(Rc::new(op.clone()), *origin, flags))
            }
            _ => None,
        }
    }

    pub(super) fn known(op: Op, flags: InstFlags, operands: usize) -> Option<Self> {
        (operands as u32 <= 2 * LONGEST_VECTOR).then_some(Self::Known(op, flags))
    }
}

handle! {
    pub(super) struct StepId
}

enum Action<Leaf> {
    /// Takes a value that the stage has.
    Fetch(Leaf),
    /// Loads a vector of the other stage's uniforms: the recipe's import with this index.
    Load(usize),
    Compute {
        operation: Operation,
        scalar: Scalar,
        operands: Vec<StepId>,
    },
}

struct Step<Leaf> {
    action: Action<Leaf>,
    before: Value,
}

/// Steps, each after its operands. `Leaf` names a value that the stage already has.
pub(super) struct Recipe<'a, Leaf> {
    shader: &'a Shader,
    placement: OnceCell<Placement<'a>>,
    placed: Placed<Leaf>,
    most_steps: usize,
}

/// A recipe whose steps each have their place, ahead of an instruction.
pub(super) struct Placed<Leaf> {
    steps: Arena<StepId, Step<Leaf>>,
    imports: Vec<Import>,
}

impl<'a, Leaf> Recipe<'a, Leaf> {
    /// `values` counts all that could move, each of which takes at most two steps if it is computed once.
    pub(super) fn new(shader: &'a Shader, values: usize) -> Self {
        let placed = Placed { steps: Arena::default(), imports: Vec::new() };
        Self { shader, placement: OnceCell::new(), placed, most_steps: 2 * values + shader.growth_allowance() }
    }

    /// Whether repeating steps, at each exit or for each way of reading, has not yet added too much code.
    pub(super) fn is_in_proportion(&self) -> bool {
        self.placed.steps.len() <= self.most_steps
    }

    pub(super) fn fetch(&mut self, leaf: Leaf, before: Value) -> StepId {
        self.placed.steps.push(Step { action: Action::Fetch(leaf), before })
    }

    pub(super) fn load(&mut self, import: Import, before: Value) -> StepId {
        self.placed.imports.push(import);
        self.placed.steps.push(Step { action: Action::Load(self.placed.imports.len() - 1), before })
    }

    pub(super) fn compute(
        &mut self,
        operation: Operation,
        scalar: Scalar,
        operands: Vec<StepId>,
        before: Value,
    ) -> StepId {
        self.placed.steps.push(Step { action: Action::Compute { operation, scalar, operands }, before })
    }

    /// Notes one more place where a step's value is needed.
    pub(super) fn need(&mut self, step: StepId, before: Value) {
        let place = &mut self.placed.steps[step].before;
        if *place != before {
            *place = self.placement.get_or_init(|| Placement::new(self.shader)).before_both(*place, before);
        }
    }

    /// Puts each step once, as late as all its uses allow.
    pub(super) fn place(mut self) -> Placed<Leaf> {
        for step in self.placed.steps.handles().rev() {
            if let Step { action: Action::Compute { operands, .. }, before } = &self.placed.steps[step] {
                let before = *before;
                operands.clone().into_iter().for_each(|operand| self.need(operand, before));
            }
        }
        self.placed
    }
}

impl<Leaf> Placed<Leaf> {
    /// Declares the uniforms of `from` that it loads, and makes the instructions.
    pub(super) fn make(
        &self,
        from: &Shader,
        shader: &mut Shader,
        mut fetch: impl FnMut(&mut Builder, &Leaf) -> Value,
    ) -> Table<StepId, Value> {
        let uniforms = declare(from, shader, &self.imports);
        let mut values = Table::<StepId, Value>::default();
        for (_, Step { action, before }) in self.steps.iter() {
            let mut b = Builder::before(shader, *before);
            let value = match action {
                Action::Fetch(leaf) => fetch(&mut b, leaf),
                Action::Load(import) => uniforms[*import].load(&mut b),
                Action::Compute { operation, scalar, operands } => {
                    let args: Vec<_> = operands.iter().map(|&operand| values[operand]).collect();
                    match operation {
                        Operation::Constant(bits) => b.constant(*scalar, *bits),

                        Operation::Cast => {
                            let ty = b.shader.types.scalar(*scalar);
                            b.cast(args[0], ty)
                        }
                        Operation::Part(index) => scalar_of(&mut b, args[0], *index),
                        Operation::Known(op, flags) => known(&mut b, *op, *flags, *scalar, &args),
                        Operation::Foreign(op, origin, flags) => foreign(&mut b, op, *origin, *flags, &args),
                    }
                }
            };
            values.push(value);
        }
        values
    }
}

fn known(b: &mut Builder, op: Op, flags: InstFlags, scalar: Scalar, args: &[Value]) -> Value {
    let ty = b.shader.types.scalar(scalar);
    let value = match op {
        Op::Dot => {
            let vector = b.shader.types.vector(scalar, args.len() as u32 / 2);
            let halves: Vec<_> = args.chunks(args.len() / 2).map(|half| vector_of(b, vector, half)).collect();
            b.push(if args.len() == 2 { Op::FMul } else { Op::Dot }, ty, &halves, &[])
        }
        _ => b.push(op, ty, args, &[]),
    };
    b.shader[value].flags = flags;
    value
}

fn foreign(b: &mut Builder, op: &ForeignOp, origin: Origin, flags: InstFlags, mut scalars: &[Value]) -> Value {
    let mut operand = |numeric: &Numeric| {
        let own;
        (own, scalars) = scalars.split_at((numeric.rows * numeric.columns) as usize);
        let (column, ty) = (b.shader.types.vector(numeric.scalar, numeric.rows), type_of(b, *numeric));
        let columns: Vec<_> = own.chunks(numeric.rows as usize).map(|scalars| vector_of(b, column, scalars)).collect();
        b.construct(ty, &columns)
    };
    let operands: Vec<_> = op.operands.iter().map(&mut operand).collect();
    let ty = type_of(b, op.result);
    let value = b.push(Op::Foreign, ty, &operands, &[op.tag, op.effects.bits().into()]);
    (b.shader[value].origin, b.shader[value].flags) = (origin, flags | InstFlags::COPIED);
    value
}

fn type_of(b: &mut Builder, numeric: Numeric) -> TypeId {
    let column = b.shader.types.vector(numeric.scalar, numeric.rows);
    match numeric.columns {
        1 => column,
        count => b.shader.types.intern(Type::Matrix { column, count: count as u8 }),
    }
}
