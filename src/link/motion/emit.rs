//! Turning terms back into instructions, and what that costs.

use crate::analysis::terms::{Head, Numeric, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{Builder, Effects, InstFlags, Op, Type, TypeId, Value};
use crate::link::reads::vector_of;

/// The terms that already have a value at some place.
pub(super) type Emitted = FastMap<TermId, Value>;

/// Computes a term. `given` is asked first at every level, and must answer for every leaf that is
/// not a constant.
pub(super) fn emit(
    b: &mut Builder,
    terms: &Terms,
    term: TermId,
    emitted: &mut Emitted,
    given: &mut dyn FnMut(&mut Builder, TermId) -> Option<Value>,
) -> Value {
    if let Some(&value) = emitted.get(&term) {
        return value;
    }
    let value = given(b, term).unwrap_or_else(|| {
        let args: Vec<_> = terms.args(term).iter().map(|&arg| emit(b, terms, arg, emitted, given)).collect();
        operation(b, terms, term, &args)
    });
    emitted.insert(term, value);
    value
}

fn operation(b: &mut Builder, terms: &Terms, term: TermId, args: &[Value]) -> Value {
    let (scalar, flags) = (terms[term].scalar, terms[term].flags);
    let ty = b.shader.types.scalar(scalar);
    let value = match terms[term].head {
        Head::Const(bits) => return b.constant(scalar, bits),
        Head::Op(Op::Dot) => {
            let vector = b.shader.types.vector(scalar, args.len() as u32 / 2);
            let halves: Vec<_> = args.chunks(args.len() / 2).map(|half| vector_of(b, vector, half)).collect();
            b.push(if args.len() == 2 { Op::FMul } else { Op::Dot }, ty, &halves, &[])
        }
        Head::Op(op) => b.push(op, ty, args, &[]),
        Head::Part(index) => {
            let types = &b.shader.types;
            let rows = match types[b.shader[args[0]].ty] {
                Type::Matrix { column, .. } => types.scalar_count(column),
                _ => return b.extract(args[0], index),
            };
            return b.push(Op::Extract, ty, args, &[(index / rows).into(), (index % rows).into()]);
        }
        Head::Foreign(index) => {
            let (op, origin) = &terms.foreign[index as usize];
            let mut rest = args;
            let mut operand = |numeric: &Numeric| {
                let own;
                (own, rest) = rest.split_at((numeric.rows * numeric.columns) as usize);
                assemble(b, *numeric, own)
            };
            let operands: Vec<_> = op.operands.iter().map(&mut operand).collect();
            let ty = type_of(b, op.result);
            let value = b.push(Op::Foreign, ty, &operands, &[op.tag, op.effects.bits().into()]);
            (b.shader[value].origin, b.shader[value].flags) = (*origin, InstFlags::COPIED);
            value
        }
        _ => return b.constant(scalar, 0),
    };
    b.shader[value].flags |= flags;
    value
}

fn type_of(b: &mut Builder, numeric: Numeric) -> TypeId {
    let column = b.shader.types.vector(numeric.scalar, numeric.rows);
    match numeric.columns {
        1 => column,
        count => b.shader.types.intern(Type::Matrix { column, count: count as u8 }),
    }
}

fn assemble(b: &mut Builder, numeric: Numeric, scalars: &[Value]) -> Value {
    let (column, ty) = (b.shader.types.vector(numeric.scalar, numeric.rows), type_of(b, numeric));
    let columns: Vec<_> = scalars.chunks(numeric.rows as usize).map(|scalars| vector_of(b, column, scalars)).collect();
    b.construct(ty, &columns)
}

/// Visits each term below `roots` once, them included.
pub(super) fn for_each_term(terms: &Terms, roots: impl Iterator<Item = TermId>, mut visit: impl FnMut(TermId)) {
    let mut seen = FastMap::default();
    let mut pending: Vec<_> = roots.collect();
    while let Some(term) = pending.pop() {
        if seen.insert(term, ()).is_none() {
            visit(term);
            pending.extend(terms.args(term));
        }
    }
}

/// The scalar operations that computing `roots` takes. A load of a uniform counts as one.
pub(super) fn cost(terms: &Terms, roots: impl Iterator<Item = TermId>) -> u32 {
    const EXPENSIVE: u32 = 4;
    let mut total = 0;
    for_each_term(terms, roots, |term| {
        let count = terms.args(term).len() as u32;
        let own = match terms[term].head {
            // Hardware negates an operand for nothing.
            Head::Op(Op::FNeg | Op::Bitcast | Op::Copy) => 0,
            Head::Op(Op::FDiv | Op::SDiv | Op::UDiv | Op::SMod | Op::UMod) => EXPENSIVE,
            Head::Op(Op::Dot) => count / 2,
            Head::Op(Op::Mix) => 2,
            Head::Op(_) | Head::Uniform(..) => 1,
            Head::Foreign(index) => {
                let op = &terms.foreign[index as usize].0;
                let scalars =
                    op.operands.iter().chain([&op.result]).map(|numeric| numeric.rows * numeric.columns).max();
                scalars.unwrap_or(1) * if op.effects.contains(Effects::EXPENSIVE) { EXPENSIVE } else { 1 }
            }
            _ => 0,
        };
        total += own * terms[term].scalar.components();
    });
    total
}
