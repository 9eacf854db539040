//! One invocation of a shader: control flow and values.

use super::arithmetic::{component, dot, fault};
use super::datum::{truncate, Datum};
use super::hazards::OutputUses;
use super::interface::{Inputs, Record, Records};
use super::layout::Port;
use super::subgroup::{is_collective, Active, Order};
use super::Trace;
use stagelink::ir::{BlockId, FunctionId, Handle, InstFlags, Op, Shader, TypeId, Value};

/// Instructions after which an invocation counts as hanging.
const STEPS: u32 = 200_000;

/// Why a shader has no meaning for these inputs.
pub type Fallible<T = ()> = Result<T, &'static str>;

/// What the invocations of a group share.
pub struct Group<'a> {
    pub shader: &'a Shader,
    /// By variable.
    pub ports: &'a [Vec<Port>],
    pub order: &'a Order,
    pub inputs: Inputs<'a>,
    pub outputs: Records,
    pub output_uses: OutputUses,
    /// Each emitted vertex with its stream.
    pub emitted: Vec<(u8, Record)>,
    pub is_killed: bool,
    pub trace: Trace,
}

/// Every value is a flat list of scalars. There is no recursion, so one place for each is enough.
pub struct Invocation {
    pub id: usize,
    /// The side effects that it has had.
    pub effects: usize,
    pub variables: Vec<Option<Vec<Datum>>>,
    pub registers: Vec<Vec<Datum>>,
    values: Vec<Option<Vec<Datum>>>,
    calls: Vec<Value>,
    /// None once it has ended.
    pub next: Option<Value>,
    steps: u32,
}

impl Invocation {
    pub fn new(group: &mut Group, id: usize) -> Fallible<Self> {
        let shader = group.shader;
        let registers = shader.registers.iter().map(|(_, register)| undefined(shader, register.ty)).collect();
        let (variables, values) = (vec![None; shader.variable_bound()], vec![None; shader.value_bound()]);
        let next = shader[shader.entry_block()].first();
        let mut this = Self { id, effects: 0, variables, registers, values, calls: Vec::new(), next, steps: 0 };
        this.initialize(group, None)?;
        this.initialize(group, Some(shader.entry))?;
        Ok(this)
    }

    /// The places of its calls and of its next instruction, unless it has ended.
    pub fn position(&self, order: &Order) -> Option<Vec<usize>> {
        Some(self.calls.iter().chain([&self.next?]).map(|&inst| order.of(inst)).collect())
    }

    /// Runs an instruction along with the `active` invocations, and then up to the next meeting point.
    pub fn run(&mut self, group: &mut Group, active: &Active) -> Fallible {
        let (shader, start) = (group.shader, self.steps);
        while let Some(inst) = self.next {
            if self.steps > start && group.order.is_meeting_point(shader, inst) {
                break;
            }
            self.steps += 1;
            if self.steps > STEPS {
                return Err("a loop does not end");
            }
            self.next = shader[inst].next();
            let args = self.operands(group, inst)?;
            match shader[inst].op {
                Op::Jump | Op::Branch | Op::Switch => self.branch(group, inst, &args)?,
                Op::Call => self.call(group, inst, args)?,
                Op::Return => {
                    let Some(call) = self.calls.pop() else { break };
                    self.values[call.index()] = Some(args.concat());
                    self.next = shader[call].next();
                }
                Op::Halt => {}
                Op::Kill => group.is_killed = true,
                Op::Unreachable => return Err("unreachable code is reached"),
                Op::Foreign if is_collective(shader, inst) => {
                    self.values[inst.index()] = Some(self.foreign(group, inst, &args, Some(active))?);
                }
                _ => self.values[inst.index()] = Some(self.compute(group, inst, &args)?),
            }
        }
        Ok(())
    }

    pub fn value(&mut self, group: &mut Group, value: Value) -> Fallible<Vec<Datum>> {
        if self.values[value.index()].is_none() {
            assert!(group.shader[value].block().is_none(), "{value:?} is used before it is computed");
            let args = self.operands(group, value)?;
            self.values[value.index()] = Some(self.compute(group, value, &args)?);
        }
        Ok(self.values[value.index()].clone().unwrap())
    }

    fn operands(&mut self, group: &mut Group, inst: Value) -> Fallible<Vec<Vec<Datum>>> {
        group.shader.args(inst).iter().map(|&arg| self.value(group, arg)).collect()
    }

    fn branch(&mut self, group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Fallible {
        let shader = group.shader;
        let literals = shader.literals(inst);
        let target = match args.first().map(|arg| arg[0]) {
            None => literals[0],
            Some(selector) if !selector.is_defined => return Err("a branch depends on an undefined value"),
            Some(condition) if shader[inst].op == Op::Branch => literals[1 - condition.bits as usize],
            Some(selector) => {
                literals[1..].chunks(2).find(|case| case[0] == selector.bits).map_or(literals[0], |case| case[1])
            }
        };
        let (from, to) = (shader[inst].block().unwrap().index() as u64, BlockId::from_index(target as usize));
        let mut incoming = Vec::new();
        for phi in shader.insts(to).take_while(|&value| shader[value].op == Op::Phi) {
            let edge = shader.literals(phi).iter().position(|&block| block == from).unwrap();
            incoming.push(self.value(group, shader.args(phi)[edge])?);
        }
        self.enter(shader, to, incoming);
        Ok(())
    }

    fn call(&mut self, group: &mut Group, inst: Value, args: Vec<Vec<Datum>>) -> Fallible {
        let callee: FunctionId = group.shader.named(inst, 0);
        self.calls.push(inst);
        self.enter(group.shader, group.shader[callee].blocks[0], args);
        self.initialize(group, Some(callee))
    }

    /// Goes to a block, giving its phis or parameters their values.
    fn enter(&mut self, shader: &Shader, block: BlockId, values: Vec<Vec<Datum>>) {
        self.next = shader.insts(block).nth(values.len());
        shader.insts(block).zip(values).for_each(|(inst, value)| self.values[inst.index()] = Some(value));
    }

    fn compute(&mut self, group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Fallible<Vec<Datum>> {
        let shader = group.shader;
        let (op, ty, literals) = (shader[inst].op, shader[inst].ty, shader.literals(inst));
        let count = shader.types.scalar_count(ty) as usize;
        let part_of = |operand: usize| {
            let step = |(ty, start), &index| part(shader, ty, index as u32).map(|(ty, ahead)| (ty, start + ahead));
            literals.iter().try_fold((shader[shader.args(inst)[operand]].ty, 0), step).unwrap().1
        };
        Ok(match op {
            Op::Undef => undefined(shader, ty),
            Op::Const => (0..count).map(|index| Datum::of(literals.get(index).copied().unwrap_or(0))).collect(),
            Op::SpecConst => {
                let scalar = shader.types.scalar_of(ty).unwrap();
                vec![group.inputs.draw.specialized(shader.stage, scalar, literals[0] as u32, literals[1])]
            }
            Op::Copy | Op::Construct => args.concat(),
            Op::Extract => args[0][part_of(0)..][..count].to_vec(),
            Op::Insert => [&args[1][..part_of(1)], &args[0], &args[1][part_of(1) + args[0].len()..]].concat(),
            Op::Shuffle => {
                let both = args.concat();
                literals.iter().map(|&pick| both.get(pick as usize).copied().unwrap_or(Datum::UNDEFINED)).collect()
            }
            Op::Foreign => self.foreign(group, inst, args, None)?,
            _ if op == Op::Var || op >= Op::Access => self.access(group, inst, args)?,
            _ => {
                let mut result = arithmetic(group, inst, args);
                if shader[inst].flags.contains(InstFlags::EXACT) {
                    result.iter_mut().for_each(|datum| datum.is_exact = true);
                }
                result
            }
        })
    }
}

fn arithmetic(group: &mut Group, inst: Value, args: &[Vec<Datum>]) -> Vec<Datum> {
    let (shader, types) = (group.shader, &group.shader.types);
    let (op, first) = (shader[inst].op, shader[shader.args(inst)[0]].ty);
    let bits = |ty| types.scalar_of(ty).map_or(64, |scalar| scalar.bits);
    let (width, result) = (bits(first), bits(shader[inst].ty));
    let indices = 0..types.scalar_count(shader[inst].ty) as usize;
    let reads_floats =
        matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Fma | Op::Mix | Op::Dot | Op::MatMul)
            || (Op::FEq..=Op::FToF).contains(&op);
    let seen = |datum: Datum| if reads_floats { datum.as_seen(width, shader.info.flags) } else { datum };
    // A vector on the left is one row.
    let rows = types.child(first, 0).map_or(1, |column| types.scalar_count(column)) as usize;
    let (a, columns) = (&args[0], args[0].len() / rows);
    match op {
        Op::Dot | Op::MatMul => {
            let terms = |at: usize| {
                (0..columns).map(move |k| (seen(a[k * rows + at % rows]), seen(args[1][at / rows * columns + k])))
            };
            indices.map(|at| dot(terms(at), width)).collect()
        }
        Op::Transpose => indices.map(|at| a[at % columns * rows + at / columns]).collect(),
        _ => {
            let each = |at: usize| {
                let operands: Vec<_> = args.iter().map(|arg| seen(arg[at % arg.len()])).collect();
                if let Some(fault) = fault(op, &operands, width, result) {
                    group.trace.hazards.faults.insert(fault);
                    return Datum::UNDEFINED;
                }
                let datum = component(op, &operands, width, result, &mut group.trace.has_close_call);
                Datum { bits: truncate(datum.bits, result), ..datum }
            };
            indices.map(each).collect()
        }
    }
}

pub fn undefined(shader: &Shader, ty: TypeId) -> Vec<Datum> {
    vec![Datum::UNDEFINED; shader.types.scalar_count(ty) as usize]
}

/// A part of a composite and the number of scalars ahead of it, if the index is in range.
pub fn part(shader: &Shader, ty: TypeId, index: u32) -> Option<(TypeId, usize)> {
    let types = &shader.types;
    let (child, count) = (types.child(ty, index)?, types.child_count(ty));
    let ahead = match types.as_struct(ty) {
        Some(fields) => fields.members[..index as usize].iter().map(|member| types.scalar_count(member.ty)).sum(),
        None => index.checked_mul(types.scalar_count(child))?,
    };
    (index < count || count == 0).then_some((child, ahead as usize))
}
