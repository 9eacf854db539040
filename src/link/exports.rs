//! What a producer's outputs hold when they leave it.

use crate::analysis::flow::{Export, Flow};
use crate::analysis::interface::NONE;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::ir::{InstFlags, Scalar, Shader};

/// The value of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Exported {
    /// Stands for the places where it is written. Values compare only if these are equal.
    pub(super) places: TermId,
    /// A [`Terms::bundle`].
    pub(super) value: TermId,
    /// The producer has computed that value whenever the consumer runs.
    pub(super) is_certain: bool,
}

/// The exports of a port, without a shared output's stores that the next one overwrites.
pub(super) fn final_exports(shader: &Shader, flow: &Flow, terms: &mut Terms, port: u32) -> Vec<(Export, [TermId; 2])> {
    let mut exports: Vec<(Export, [TermId; 2])> = Vec::new();
    for &export in flow.exports(port) {
        let mut place = [NONE; 2];
        if shader.stage.shares_outputs() {
            let segment = terms.intern(Head::Opaque(export.segment), Scalar::I32, InstFlags::EMPTY, &[]);
            let vertex =
                if export.vertex == NONE { segment } else { terms.of(shader, flow, export.vertex, Scalar::I32) };
            place = [segment, vertex];
            if exports.last().is_some_and(|(_, last)| *last == place) {
                exports.pop();
            }
        }
        exports.push((export, place));
    }
    exports
}

pub(super) fn exported(shader: &Shader, flow: &Flow, terms: &mut Terms, port: u32, scalar: Scalar) -> Exported {
    let mut all = flow.exports(port);
    if let (false, Some(only), None) = (shader.stage.shares_outputs(), all.next(), all.next()) {
        return Exported { places: NONE, value: terms.of(shader, flow, only.value, scalar), is_certain: true };
    }
    let exports = final_exports(shader, flow, terms, port);
    let values: Vec<_> = exports.iter().map(|(export, _)| terms.of(shader, flow, export.value, scalar)).collect();
    let places: Vec<_> = exports.iter().flat_map(|(_, place)| *place).filter(|&term| term != NONE).collect();
    let places =
        if places.is_empty() { NONE } else { terms.intern(Head::Bundle, Scalar::I32, InstFlags::EMPTY, &places) };
    let is_certain = match shader.stage.shares_outputs() {
        true => exports.iter().any(|(export, _)| export.site != NONE && flow.always_runs(export.site)),
        false => values.iter().all(|&value| terms[value].head != Head::Undefined),
    };
    Exported { places, value: terms.bundle(scalar, &values), is_certain }
}
