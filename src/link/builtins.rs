//! Replacing the consumer's reads of built-ins that reach it as the constants they were.

use super::exports::exported;
use super::pair::Pair;
use super::reads::{replace_reads, Substitute};
use super::stage::Linking;
use crate::analysis::interface::{Cell, Port};
use crate::analysis::terms::{Blends, Head, Terms};
use crate::ir::{fold::portable_float, number::Float};
use crate::ir::{Builtin, Location, Mode, VarFlags};

pub(super) fn fold_constant_builtins(producer: &Linking, consumer: &mut Linking) {
    let constants = find(Pair { producer, consumer });
    if !constants.is_empty() {
        let mut substitutes = vec![None; consumer.inputs.ports.len()];
        constants.iter().for_each(|&(port, bits)| substitutes[port as usize] = Some(Substitute::Constant(bits)));
        replace_reads(&mut consumer.edit(Mode::Input), &substitutes);
    }
}

/// `(input port, bits)` for each.
fn find(pair: Pair) -> Vec<(u32, u64)> {
    let outputs = &pair.producer.outputs;
    let is_known = |port: &Port| !port.io.flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW);
    let mut terms = None;
    // The value of the output at the same place in another built-in, if there is one.
    let mut written = |input: &Port, builtin: Builtin| {
        let cell = Cell { location: Location::Builtin(builtin), ..input.cell };
        let is_written =
            |&port: &u32| outputs[port].cell == cell && pair.accesses(Mode::Output).usage[port as usize].written;
        let mut ports = (0..outputs.ports.len() as u32).filter(is_written);
        let (port, is_only) = (ports.next()?, ports.next().is_none());
        let flow = pair
            .producer
            .flow()
            .filter(|_| is_only && is_known(&outputs[port]) && outputs[port].scalar == input.scalar);
        Some(flow.and_then(|flow| {
            let terms = terms.get_or_insert_with(|| Terms::new(flow, Blends::None));
            let value = exported(pair.producer.shader(), flow, terms, port, input.scalar).value;
            match terms[value].head {
                Head::Const(bits) => Some(bits),
                _ => None,
            }
        }))
    };
    let constant = |(index, input): (u32, &Port)| {
        let Location::Builtin(builtin) = input.cell.location else { return None };
        (pair.accesses(Mode::Input).usage[index as usize].read && is_known(input)).then_some(())?;
        let bits = match (pair.is_rasterized(), builtin) {
            (false, Builtin::Position | Builtin::PointSize | Builtin::TessLevelOuter | Builtin::TessLevelInner) => {
                written(input, builtin)??
            }
            // Draw state may clamp a colour, and pick the front or the back one.
            (true, Builtin::Color0 | Builtin::Color1) => {
                let front = written(input, builtin)??;
                let back =
                    written(input, if builtin == Builtin::Color0 { Builtin::BackColor0 } else { Builtin::BackColor1 });
                let is_in_range = portable_float(front, input.scalar.bits)
                    .is_some_and(|value| (0..=Float::nearest(1, value.width).rank()).contains(&value.rank()));
                (is_in_range && back.is_none_or(|back| back == Some(front))).then_some(front)?
            }
            _ => return None,
        };
        Some((index, bits))
    };
    (0..).zip(&pair.consumer.inputs.ports).filter_map(constant).collect()
}
