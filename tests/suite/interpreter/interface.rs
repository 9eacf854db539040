//! What goes into and out of a group of invocations, and the interpolator.

use super::datum::{hash, unit, Datum, BLENDED, COARSE};
use super::layout::{Place, Port};
use super::Draw;
use stagelink::ir::{Interpolation, Sampling, ShaderFlags, Stage, VarFlags};
use stagelink::link::Packing;
use std::collections::BTreeMap;

/// What was stored in each place, and through which port.
pub type Record = BTreeMap<Place, (Port, Datum)>;

/// The inputs or outputs of one vertex, patch, primitive or workgroup.
#[derive(Clone, Default)]
pub struct Records {
    /// What arrayed variables reach.
    pub vertices: Vec<Record>,
    pub shared: Record,
}

impl Records {
    pub fn read(&self, vertex: Option<usize>, port: &Port) -> Datum {
        let record = vertex.map_or(Some(&self.shared), |vertex| self.vertices.get(vertex));
        let found = record.and_then(|record| record.get(&port.place));
        found.filter(|(written, _)| written.scalar.bits == port.scalar.bits).map_or(Datum::UNDEFINED, |found| found.1)
    }

    pub fn write(&mut self, vertex: Option<usize>, port: &Port, mut datum: Datum) {
        datum.is_exact |= port.has(VarFlags::INVARIANT);
        if port.is_medium() && !port.io.is_captured() {
            datum.losses |= COARSE;
        }
        if let Some(vertex) = vertex {
            self.vertices.resize_with(self.vertices.len().max(vertex + 1), Record::new);
        }
        vertex.map_or(&mut self.shared, |vertex| &mut self.vertices[vertex]).insert(port.place, (*port, datum));
    }
}

/// The weights of a triangle's second and third vertices.
pub type Weights = [Datum; 2];

/// What a stage can read.
pub struct Inputs<'a> {
    pub draw: &'a Draw,
    pub stage: Stage,
    pub flags: ShaderFlags,
    /// Tells this vertex, patch, primitive or fragment from the others of its stage.
    pub number: usize,
    /// None if no stage comes before it.
    pub records: Option<&'a Records>,
}

impl Inputs<'_> {
    pub fn read(&self, vertex: Option<usize>, port: &Port, weights: Option<Weights>) -> Datum {
        let Some(records) = self.records else {
            // All invocations of a later stage see the same primitive.
            let vertex = if self.stage == Stage::Vertex { Some(self.number) } else { vertex };
            return Datum::arbitrary(port.scalar, (self.draw.seed, vertex, port.place));
        };
        let mut datum = match self.stage {
            Stage::Fragment if vertex.is_some() || port.place.is_per_primitive => records.read(vertex, port),
            Stage::Fragment if port.io.interpolation == Interpolation::Flat => records.read(Some(0), port),
            Stage::Fragment => {
                let weights = weights.unwrap_or_else(|| self.weights(port.io.interpolation, port.sampling(), &[]));
                self.interpolate([0, 1, 2].map(|vertex| records.read(Some(vertex), port)), port, weights)
            }
            _ => records.read(vertex, port),
        };
        if port.is_medium() {
            datum.losses |= COARSE;
        }
        datum
    }

    /// Every way of interpolating gives other weights, so that none can pass for another.
    pub fn weights(&self, mut interpolation: Interpolation, sampling: Sampling, operand: &[Datum]) -> Weights {
        if interpolation == Interpolation::None && !self.draw.packing.contains(Packing::UNQUALIFIED_IS_DISTINCT) {
            interpolation = Interpolation::Smooth;
        }
        let sample = operand.first().filter(|_| sampling == Sampling::AtSample).map(|sample| sample.bits);
        [0, 1].map(|axis| {
            let weight = unit(hash((self.draw.seed, self.number, interpolation, sampling, sample, axis))) / 2.0;
            let offset = operand.get(axis).filter(|_| sampling == Sampling::AtOffset);
            let (shift, error) = offset.map_or((0.0, 0.0), |offset| (offset.float(32).sin() / 8.0, offset.error));
            Datum { error, ..Datum::rounded(weight + shift, 0.0, 32, operand) }
        })
    }

    fn interpolate(&self, corners: [Datum; 3], port: &Port, [s, t]: Weights) -> Datum {
        let width = port.scalar.bits;
        let [a, b, c] = corners.map(|corner| corner.float(width));
        let is_constant = corners.iter().all(|corner| corner.bits == corners[0].bits) && a.is_finite();
        let value = if is_constant { a } else { a + s.float(32) * (b - a) + t.float(32) * (c - a) };
        let error = corners.iter().map(|corner| corner.error).sum::<f64>()
            + (s.error + t.error) * ((b - a).abs() + (c - a).abs());
        let mut datum = Datum::rounded(value, error, width, &[corners[0], corners[1], corners[2], s, t]);
        datum.is_exact = corners.iter().all(|corner| corner.is_exact);
        datum.is_defined &= port.scalar.is_float() && width < 64;
        datum.is_defined &= value.is_finite() || self.flags.contains(ShaderFlags::PRESERVE_INF_NAN);
        if !self.draw.packing.contains(Packing::EXACT_CONSTANT_INTERPOLATION) {
            datum.losses |= BLENDED;
        }
        datum
    }
}
