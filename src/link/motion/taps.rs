//! Getting a value that the producer computes to the places where its outputs leave.

use super::emit::{emit, Emitted};
use crate::analysis::flow::{Flow, NodeId, What};
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{Builder, Mode, Op, Shader, Value, Variable};
use crate::link::exports::final_exports;
use crate::link::reads::path_to;
use crate::link::stage::Linking;

/// A return, an emit, or a store to shared outputs.
pub(super) struct Exit {
    pub(super) inst: Value,
    /// It is reached in only one run of its function, so code added to it serves no other.
    runs_once: bool,
    /// The instruction and scalar that hold a term on every way here.
    taps: FastMap<TermId, (Value, u32)>,
}

/// The exits of output ports that are written at the same places, in the order of their bundles.
pub(super) fn exits(
    producer: &Linking,
    flow: &Flow,
    terms: &mut Terms,
    ports: impl Iterator<Item = u32>,
) -> Option<Vec<Exit>> {
    let shader = producer.shader();
    let mut exits: Vec<Exit> = Vec::new();
    let mut seen = FastMap::default();
    for port in ports {
        for (at, (export, _)) in final_exports(shader, flow, terms, port).into_iter().enumerate() {
            if at == exits.len() {
                let runs_once = flow.is_only_site(shader, export.site);
                exits.push(Exit { inst: flow.inst(export.site)?, runs_once, taps: FastMap::default() });
            }
            let mut pending = vec![export.value];
            while let Some(node) = pending.pop() {
                let Some(term) = terms.built(flow, node).filter(|_| seen.insert((at, node), ()).is_none()) else {
                    continue;
                };
                if let Some(tap) = tap(shader, flow, node) {
                    exits[at].taps.entry(term).or_insert(tap);
                }
                // What feeds a merge is not computed on every way here.
                if let What::Compute(_) = flow[flow[node].same].what {
                    pending.extend(flow.deps(flow[node].same));
                }
            }
        }
    }
    Some(exits)
}

fn tap(shader: &Shader, flow: &Flow, node: NodeId) -> Option<(Value, u32)> {
    let copies = std::iter::successors(Some(node), |&node| match flow[node].what {
        What::Copy(source) => Some(source),
        _ => None,
    });
    [flow[node].same].into_iter().chain(copies.take(16)).find_map(|node| flow.result_of(shader, node))
}

impl Exit {
    /// Whether [`Self::value`] can give this term.
    pub(super) fn has(&self, terms: &Terms, term: TermId) -> bool {
        let by_parts = || match terms[term].head {
            Head::Const(_) => true,
            head => {
                terms.blended(head, terms.args(term)).is_some()
                    && terms.args(term).iter().all(|&arg| self.has(terms, arg))
            }
        };
        self.runs_once && (self.taps.contains_key(&term) || by_parts())
    }

    /// The value of a term at the builder's place, which is this exit.
    pub(super) fn value(&self, b: &mut Builder, terms: &Terms, term: TermId, emitted: &mut Emitted) -> Value {
        let block = b.shader[self.inst].block();
        emit(b, terms, term, emitted, &mut |b, term| {
            let &(inst, index) = self.taps.get(&term)?;
            let home = b.shader[inst].block()?;
            let function = b.shader[home].function;
            let is_first_block =
                b.shader[function].blocks[0] == home && block.is_some_and(|block| b.shader[block].function == function);
            if Some(home) == block || is_first_block {
                return Some(scalar_of(b, inst, index));
            }
            // It comes first on every way that can be taken, but not on every way that is drawn.
            let mut early = Builder::after(b.shader, inst);
            let value = scalar_of(&mut early, inst, index);
            let carrier = early.shader.add_variable(Variable::new("", early.shader[value].ty, Mode::Private));
            let pointer = early.address(carrier);
            early.store(pointer, value);
            Some(b.load(pointer))
        })
    }
}

fn scalar_of(b: &mut Builder, value: Value, index: u32) -> Value {
    let (path, ty, _) = path_to(&b.shader.types, b.shader[value].ty, index, |_| false);
    let path: Vec<u64> = path.into_iter().map(u64::from).collect();
    if path.is_empty() {
        value
    } else {
        b.push(Op::Extract, ty, &[value], &path)
    }
}

/// The value of a bundle at its `index`th exit.
pub(super) fn at_exit(terms: &Terms, bundle: TermId, index: usize) -> TermId {
    if terms[bundle].head == Head::Bundle {
        terms.args(bundle)[index]
    } else {
        bundle
    }
}
