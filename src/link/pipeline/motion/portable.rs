//! Which of one stage's operations another stage may do, and which may run where they did not.

use super::graph::{Candidate, CandidateId, Definition, Graph, Home, Safety};
use super::recipe::Operation;
use super::uniforms::{buffer_position, Import, Imports, Place};
use crate::analysis::flow::{Flow, NodeKind};
use crate::analysis::terms::{Head, TermId, Terms};
use crate::hash::FastMap;
use crate::ir::number::is_finite;
use crate::ir::{Effects, InstFlags, Mode, Op, Scalar, Shader, ShaderFlags, VarId};
use crate::link::pipeline::options::LinkOptions;
use std::cell::OnceCell;

/// Turns one stage's terms into candidates that the other stage can compute.
pub(super) struct Portable<'a> {
    from: &'a Shader,
    to: &'a Shader,
    flow: &'a Flow,
    options: &'a LinkOptions,
    imports: Imports<'a>,
    uniforms: FastMap<TermId, Option<CandidateId>>,
    vectors: FastMap<Import, CandidateId>,
    bindings: FastMap<VarId, CandidateId>,
    /// By variable and descriptor, the furthest byte at which every invocation reads a vector.
    always_read: OnceCell<FastMap<(VarId, u32), u64>>,
    may_select: OnceCell<bool>,
}

impl<'a> Portable<'a> {
    pub(super) fn new(from: &'a Shader, flow: &'a Flow, to: &'a Shader, options: &'a LinkOptions) -> Self {
        let (imports, always_read) = (Imports::new(from, to, options), OnceCell::new());
        Self {
            from,
            to,
            flow,
            options,
            imports,
            uniforms: FastMap::default(),
            vectors: FastMap::default(),
            bindings: FastMap::default(),
            always_read,
            may_select: OnceCell::new(),
        }
    }

    /// The candidate for reading a buffer at all, if it has one.
    pub(super) fn binding(&self, buffer: VarId) -> Option<CandidateId> {
        self.bindings.get(&buffer).copied()
    }

    /// The candidate of a term that depends only on uniforms, if the other stage may compute all of it.
    pub(super) fn uniform(
        &mut self,
        graph: &mut Graph,
        terms: &Terms,
        term: TermId,
        home: Home,
    ) -> Option<CandidateId> {
        if let Some(&known) = self.uniforms.get(&term) {
            return known;
        }
        let candidate = match terms[term].head {
            _ if graph.is_full() => None,
            Head::Uniform(variable, scalar) => self.load(graph, Place { variable, scalar }, terms[term].scalar, home),
            _ => {
                self.operation(terms, term).and_then(|operation| {
                    let operands = terms.args(term).iter().map(|&arg| self.uniform(graph, terms, arg, home));
                    let operands: Vec<_> = operands.collect::<Option<_>>()?;
                    // Both sides of a branch are computed from now on.
                    let is_safe = |&side: &CandidateId| graph[side].safety.is_speculatable;
                    (terms[term].head != Head::Choice || operands[1..].iter().all(is_safe)).then_some(())?;
                    Some(graph.add(
                        Candidate::computed(home, terms[term].scalar, operation, operands),
                        self.safety(terms, term),
                    ))
                })
            }
        };
        self.uniforms.insert(term, candidate);
        candidate
    }

    fn load(&mut self, graph: &mut Graph, place: Place, scalar: Scalar, home: Home) -> Option<CandidateId> {
        let (import, element) = self.imports.import(place).filter(|_| is_common(scalar))?;
        let safety = Safety { is_speculatable: self.is_bound(place), is_finite: true };
        let needs_binding = self.from[place.variable].mode == Mode::UniformBuffer
            && (home == Home::Consumer || !self.imports.reads_buffer_of(import));
        let binding = || graph.add(Candidate::new(home, scalar, Some(Definition::Binding), Vec::new()), Safety::FULL);
        let binding = needs_binding.then(|| *self.bindings.entry(place.variable).or_insert_with(binding));
        let vector = Candidate::new(home, scalar, Some(Definition::Load(import)), binding.into_iter().collect());
        let vector = *self.vectors.entry(import).or_insert_with(|| graph.add(vector, Safety::FULL));
        Some(graph.add(Candidate::computed(home, scalar, Operation::Part(element), vec![vector]), safety))
    }

    /// What a term does to its operands, if the other stage would do it alike.
    pub(super) fn operation(&self, terms: &Terms, term: TermId) -> Option<Operation> {
        let (own, effects) = (terms[term], terms.effects(term));
        let keeps_non_finite = |shader: &Shader| shader.info.flags.contains(ShaderFlags::PRESERVE_INF_NAN);
        let is_float = |term: TermId| terms[term].scalar.is_float();
        let is_float_arithmetic =
            !terms.args(term).is_empty() && (is_float(term) || terms.args(term).iter().any(|&arg| is_float(arg)));
        let treats_non_finite_alike = match (keeps_non_finite(self.from), keeps_non_finite(self.to)) {
            (true, false) => !is_float_arithmetic,
            (false, true) => !effects.contains(Effects::SEES_NON_FINITE),
            _ => true,
        };
        let sees_resources = self.options.shared_resources && !self.options.per_stage_bindings;
        // Drivers emulate functions of doubles, at length and not alike in every stage.
        let is_double = |term: TermId| is_float(term) && terms[term].scalar.bits == 64;
        let is_emulated = matches!(own.head, Head::Foreign(_))
            && (is_double(term) || terms.args(term).iter().any(|&arg| is_double(arg)));
        let is_allowed = treats_non_finite_alike
            && (sees_resources || !effects.contains(Effects::READS_UNIFORM))
            && !is_emulated
            && (own.head != Head::Choice || self.may_select())
            && is_common(own.scalar)
            && !own.flags.contains(InstFlags::EXACT);
        Operation::of(terms, term).filter(|_| is_allowed)
    }

    /// A host need not be able to create a selection unless it has described one.
    fn may_select(&self) -> bool {
        let selects = |shader: &Shader| shader.picked(|inst| inst.op == Op::Select).next().is_some();
        *self.may_select.get_or_init(|| !self.to.is_imported || selects(self.from) || selects(self.to))
    }

    /// What can go wrong with a term's own operation.
    pub(super) fn safety(&self, terms: &Terms, term: TermId) -> Safety {
        let (own, effects) = (terms[term], terms.effects(term));
        let divisor = terms.args(term).get(1).and_then(|&arg| match terms[arg].head {
            Head::Const(bits) => Some(bits).filter(|&bits| bits << (65 - own.scalar.bits.max(2)) != 0),
            _ => None,
        });
        let is_speculatable = match own.head {
            Head::Op(Op::SDiv | Op::UDiv | Op::SMod | Op::UMod) => {
                divisor.is_some_and(|bits| bits >> (own.scalar.bits - 1) == 0)
            }
            _ if effects.contains(Effects::READS_UNIFORM | Effects::SPECULATABLE) => true,
            _ if effects.contains(Effects::READS_UNIFORM) => own.node.is_some_and(|node| self.flow.always_runs(node)),
            _ => effects.contains(Effects::SPECULATABLE),
        };
        let is_finite = match own.head {
            _ if !own.scalar.is_float() => true,
            Head::Const(bits) => is_finite(bits, own.scalar.bits),
            Head::Op(Op::FDiv) => divisor.is_some(),
            Head::Op(Op::Bitcast) => false,
            _ if effects.contains(Effects::STEEP) => false,
            _ => effects.intersects(Effects::CONTINUOUS | Effects::UNIT_RANGE | Effects::READS_UNIFORM),
        };
        Safety { is_speculatable, is_finite }
    }

    /// Whether a uniform can be read at any time. Behind a branch, a descriptor need not be bound,
    /// and a buffer may end early.
    fn is_bound(&self, Place { variable, scalar }: Place) -> bool {
        let position = |variable: VarId, scalar| buffer_position(&self.from.types, self.from[variable].ty, scalar);
        let always_read = || {
            let mut furthest = FastMap::default();
            for node in self.flow.nodes.handles() {
                let NodeKind::Uniform(variable, scalar) = self.flow[node].kind else { continue };
                if let Some(at) = position(variable, scalar).filter(|_| self.flow.always_runs(node)) {
                    let byte = furthest.entry((variable, at.descriptor)).or_insert(0);
                    *byte = at.byte.max(*byte);
                }
            }
            furthest
        };
        self.from[variable].mode != Mode::UniformBuffer
            || position(variable, scalar).is_some_and(|at| {
                self.always_read.get_or_init(always_read).get(&(variable, at.descriptor)) >= Some(&at.byte)
            })
    }
}

/// A stage may lack the capabilities for narrow types that another has.
fn is_common(scalar: Scalar) -> bool {
    !matches!(scalar.bits, 8 | 16)
}

#[cfg(test)]
mod tests {
    use crate::ir::Shader;
    use crate::link::{link_pipeline, Costs, LinkOptions};

    /// Whether `sent` goes if it holds this value, where a host describes stages with this other code.
    fn moves(value: &str, vertex_code: &str, fragment_code: &str) -> bool {
        let text = format!(
            "stagelink 1
            shader vertex
            uniform @n: i32
            out @sent: i32 location=0
            function @main {{
            start:
              %n = load @n
              %c = ine %n, 0
              {vertex_code}
              branch %c [then, join]
            then:
              jump [join]
            join:
              %chosen: i32 = phi 7, %n [start, then]
              %tripled = imul %n, 3
              store @sent, {value}
              return
            }}
            shader fragment
            uniform @n: i32
            in @sent: i32 location=0 flat
            function @main {{
              %n = load @n
              %c = ine %n, 0
              {fragment_code}
              %sent = load @sent
              foreign %sent, %c [1, known side_effect]
              return
            }}"
        );
        let mut shaders = Shader::parse_all(&text).unwrap();
        shaders.iter_mut().for_each(|shader| shader.is_imported = true);
        let mut options = LinkOptions::default();
        options.target.costs = Costs::slots();
        link_pipeline(&mut shaders.iter_mut().collect::<Vec<_>>(), &options).unwrap();
        !shaders[1].to_string().contains("@sent")
    }

    #[test]
    fn a_host_gets_a_selection_only_if_it_has_described_one() {
        let selects = "%picked = select %c, 1, 2\nforeign %picked [2, known side_effect]";
        assert!(moves("%chosen", selects, "") && moves("%chosen", "", selects));
        assert!(!moves("%chosen", "", "") && moves("%tripled", "", ""));
    }
}
