//! What a producer's outputs hold when they leave it.

use crate::analysis::flow::{Export, Flow};
use crate::analysis::interface::PortId;
use crate::analysis::terms::{Head, TermId, Terms};
use crate::ir::{InstFlags, Scalar, Shader, Stage};

/// The value of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Exported {
    /// Stands for the places where it is written, if outputs could differ in that. Values compare only if these are equal.
    pub(crate) places: Option<TermId>,
    /// One term for all of its exits; see [`Terms::per_exit`].
    pub(crate) value: TermId,
    /// The producer has computed that value whenever the consumer runs.
    pub(crate) is_certain: bool,
}

/// The segment and the vertex of a store to a shared output.
fn place(shader: &Shader, flow: &Flow, terms: &mut Terms, export: &Export) -> [TermId; 2] {
    let segment = terms.intern(Head::Opaque(export.segment), Scalar::I32, InstFlags::EMPTY, &[]);
    [segment, export.vertex.map_or(segment, |vertex| terms.of(shader, flow, vertex, Scalar::I32))]
}

/// The exports of a port, without a shared output's stores that the next one overwrites.
pub(crate) fn final_exports(shader: &Shader, flow: &Flow, terms: &mut Terms, port: PortId) -> Vec<Export> {
    let (mut exports, mut last) = (Vec::new(), None);
    for export in flow.exports(port) {
        let place = shader.stage.shares_outputs().then(|| place(shader, flow, terms, export));
        if place.is_some() && std::mem::replace(&mut last, place) == place {
            exports.pop();
        }
        exports.push(*export);
    }
    exports
}

pub(crate) fn exported(shader: &Shader, flow: &Flow, terms: &mut Terms, port: PortId, scalar: Scalar) -> Exported {
    let is_shared = shader.stage.shares_outputs();
    if let (false, [only]) = (is_shared || shader.stage == Stage::Geometry, flow.exports(port)) {
        return Exported { places: None, value: terms.of(shader, flow, only.value, scalar), is_certain: true };
    }
    let exports = final_exports(shader, flow, terms, port);
    let values: Vec<_> = exports.iter().map(|export| terms.of(shader, flow, export.value, scalar)).collect();
    let value = terms.per_exit(scalar, &values);
    let mut places: Vec<_> =
        exports.iter().filter(|_| is_shared).flat_map(|export| place(shader, flow, terms, export)).collect();
    let segments = flow.writing_segments(port).chunk_by(PartialEq::eq);
    places.extend(segments.map(|same| terms.intern(Head::Opaque(same[0]), Scalar::I32, InstFlags::EMPTY, &[])));
    // A uniform value is also taken for the exits that lack it, though the output does not hold it there.
    if terms.is_uniform(value) && values.iter().any(|&own| own != value) {
        places.extend(&values);
    }
    let places = (!places.is_empty()).then(|| terms.intern(Head::PerExit, Scalar::I32, InstFlags::EMPTY, &places));
    let is_certain = match is_shared {
        true => exports.iter().any(|export| export.site.is_some_and(|site| flow.always_runs(site))),
        false => values.iter().all(|&value| terms[value].head != Head::Undefined),
    };
    Exported { places, value, is_certain }
}
