//! Making both sides of a varying agree on its precision.

use super::declaration::Declaration;
use super::step::check_pair;
use crate::hash::FastMap;
use crate::ir::slots::Cell;
use crate::ir::{Mode, Precision, Shader, Stage};
use crate::Result;

/// Gives an output, and the input that starts at its location and component, one precision.
///
/// An unstated precision yields to the other. Otherwise the lower wins into a fragment shader, and
/// the consumer's elsewhere. What transform feedback captures is high precision. Varyings without
/// a location are left alone.
///
/// # Errors
///
/// The consumer cannot follow the producer.
pub fn link_varying_precision(producer: &mut Shader, consumer: &mut Shader) -> Result<bool> {
    check_pair(producer, consumer)?;
    let (outputs, inputs) = (Declaration::all(producer, Mode::Output), Declaration::all(consumer, Mode::Input));
    let is_rasterized = consumer.stage == Stage::Fragment;

    let mut wanted = FastMap::default();
    for (_, io) in &inputs {
        wanted.entry(Cell::start_of(io)).or_insert(io.precision);
    }
    let mut agreed = FastMap::default();
    for (_, io) in outputs.iter().filter(|(_, io)| io.location.is_known()) {
        let place = Cell::start_of(io);
        let Some(&taken) = wanted.get(&place) else { continue };
        let precision = agreed.entry(place).or_insert(combine(io.precision, taken, is_rasterized));
        // Only the last stage before rasterization captures.
        if is_rasterized && io.is_captured() {
            *precision = Precision::High.min(*precision);
        }
    }

    let mut changed = false;
    for (shader, declarations) in [(producer, outputs), (consumer, inputs)] {
        for (declaration, io) in declarations {
            if let Some(&precision) = agreed.get(&Cell::start_of(&io)).filter(|&&agreed| agreed != io.precision) {
                changed |= declaration.edit(shader, |io| io.precision = precision);
            }
        }
    }
    Ok(changed)
}

/// Precisions compare as none, high, medium, low.
fn combine(given: Precision, taken: Precision, is_rasterized: bool) -> Precision {
    if is_rasterized || taken == Precision::None {
        given.max(taken)
    } else {
        taken
    }
}
