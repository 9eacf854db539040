//! Making both sides of a varying agree on its precision.

use super::declaration::Declaration;
use super::step::check_pair;
use crate::hash::FastMap;
use crate::ir::{Builtin, Location, Mode, Precision, Qualifiers, Shader, Stage};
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
        wanted.entry(start(io)).or_insert(io.precision);
    }
    let mut agreed = FastMap::default();
    for (place, io) in outputs.iter().filter_map(|(_, io)| Some((Some(start(io)?), io))) {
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
            if let Some(&precision) = agreed.get(&start(&io)).filter(|&&precision| precision != io.precision) {
                changed |= declaration.edit(shader, |io| io.precision = precision);
            }
        }
    }
    Ok(changed)
}

fn start(io: &Qualifiers) -> Option<(Location, u8)> {
    let is_known = !matches!(io.location, Location::Unassigned | Location::Builtin(Builtin::Other));
    is_known.then_some((io.location, io.component))
}

/// Precisions compare as none, high, medium, low.
fn combine(given: Precision, taken: Precision, is_rasterized: bool) -> Precision {
    if is_rasterized || taken == Precision::None {
        given.max(taken)
    } else {
        taken
    }
}
