//! The places where a producer's outputs leave it, and the values that are at hand there.

use crate::analysis::flow::{Flow, NodeId, NodeKind};
use crate::analysis::interface::PortId;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::{Builder, Mode, Op, Shader, Value, Variable};
use crate::link::boundary::final_exports;
use crate::opt::values::scalar_of;

/// One scalar of an instruction's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Computed {
    pub(super) inst: Value,
    pub(super) index: u32,
}

/// A return, an emit, or the last of some stores to shared outputs.
pub(super) struct Exit {
    site: NodeId,
    pub(super) inst: Value,
    /// What holds a term on every way here.
    pub(super) computed: FastMap<TermId, Computed>,
    /// Whether each blend that was asked for can be made here from its parts.
    blends: FastMap<TermId, bool>,
}

/// The exits of outputs that are written at the same places, in the order of their exports.
pub(super) struct Exits(pub(super) Vec<Exit>);

impl Exits {
    /// None if a function with an exit runs more than once, as new code there would serve both runs, or if
    /// searching each exit's values anew would be out of proportion to the shader.
    pub(super) fn new(
        shader: &Shader,
        flow: &Flow,
        terms: &mut Terms,
        ports: impl Iterator<Item = PortId>,
    ) -> Option<Self> {
        let mut exits: Vec<Exit> = Vec::new();
        let (mut seen, most_seen) = (FastMap::default(), (1 << 14) + 4 * flow.nodes.len());
        for port in ports {
            for (at, export) in final_exports(shader, flow, terms, port).into_iter().enumerate() {
                let (site, inst) =
                    (export.site?, flow.inst(export.site?).filter(|&inst| flow.runs_once(shader, inst))?);
                match exits.get_mut(at) {
                    Some(exit) if exit.site < site => (exit.site, exit.inst) = (site, inst),
                    Some(_) => {}
                    None => exits.push(Exit { site, inst, computed: FastMap::default(), blends: FastMap::default() }),
                }
                (seen.len() <= most_seen).then_some(())?;
                let mut pending = vec![export.value];
                while let Some(node) = pending.pop() {
                    let Some(term) = terms.built(flow, node).filter(|_| seen.insert((at, node), ()).is_none()) else {
                        continue;
                    };
                    if let Some(computed) = holder(shader, flow, node) {
                        exits[at].computed.entry(term).or_insert(computed);
                    }
                    // What feeds a merge is not computed on every way here.
                    if let NodeKind::Compute(_) = flow[flow[node].same].kind {
                        pending.extend(flow.deps(flow[node].same));
                    }
                }
            }
        }
        (!exits.is_empty()).then_some(Self(exits))
    }

    /// Whether a per-exit term can be had at every exit.
    pub(super) fn have(&mut self, terms: &Terms, term: TermId) -> bool {
        self.0.iter_mut().enumerate().all(|(index, exit)| exit.has(terms, at_exit(terms, term, index)))
    }
}

fn holder(shader: &Shader, flow: &Flow, node: NodeId) -> Option<Computed> {
    let copies = std::iter::successors(Some(node), |&node| match flow[node].kind {
        NodeKind::Copy(source) => Some(source),
        _ => None,
    });
    let (inst, index) =
        [flow[node].same].into_iter().chain(copies.take(16)).find_map(|node| flow.result_of(shader, node))?;
    Some(Computed { inst, index })
}

impl Exit {
    /// The instruction ahead of which new stores go.
    pub(super) fn place(&self, shader: &Shader) -> Option<Value> {
        match shader[self.inst].op {
            Op::Store | Op::StoreOutput => shader[self.inst].next(),
            _ => Some(self.inst).filter(|_| !shader.stage.shares_outputs()),
        }
    }

    pub(super) fn has(&mut self, terms: &Terms, term: TermId) -> bool {
        let (head, args) = (terms[term].head, terms.args(term));
        if self.computed.contains_key(&term) || matches!((head, args), (Head::Const(_) | Head::Input(_), [])) {
            return true;
        }
        self.blends.get(&term).copied().unwrap_or_else(|| {
            let has = terms.blended(head, args).is_some() && args.iter().all(|&arg| self.has(terms, arg));
            self.blends.insert(term, has);
            has
        })
    }
}

impl Computed {
    /// Its value at the builder's place, which it comes before on every way that can be taken.
    pub(super) fn fetch(self, b: &mut Builder) -> Value {
        let (here, shader) = (b.block(), &*b.shader);
        let is_sure = |home| home == here || home == shader[shader[here].function].blocks[0];
        if shader[self.inst].block().is_none_or(is_sure) {
            return scalar_of(b, self.inst, self.index);
        }
        // It may be in another function, or behind a branch that is constant.
        let mut early = Builder::after(b.shader, self.inst);
        let value = scalar_of(&mut early, self.inst, self.index);
        let variable = early.shader.add_variable(Variable::new("", early.shader[value].ty, Mode::Private));
        let pointer = early.address(variable);
        early.store(pointer, value);
        b.load(pointer)
    }
}

/// The value of a per-exit term at its `index`th exit.
pub(super) fn at_exit(terms: &Terms, term: TermId, index: usize) -> TermId {
    if terms[term].head == Head::PerExit {
        terms.args(term)[index]
    } else {
        term
    }
}
