//! The errors for interfaces that do not fit together.

use super::lanes::{Lane, Lanes};
use super::names::describe_port;
use super::pair::Pair;
use crate::analysis::interface::PortId;
use crate::error::{bail, Result};
use crate::ir::Mode;

/// Fails if the variables of the two stages do not fit together.
pub(crate) fn check_match(pair: Pair, lanes: &Lanes) -> Result<()> {
    let declared = |lane: &Lane, mode| lane.ports[mode].filter(|&port| pair.interface(mode)[port].variable.is_some());
    let check_types = |output: &Lane, input: &Lane, compares_kinds: bool| -> Result<()> {
        let Some((output, input)) = declared(output, Mode::Output).zip(declared(input, Mode::Input)) else {
            return Ok(());
        };
        let (written, read) = (pair.producer.outputs[output].scalar, pair.consumer.inputs[input].scalar);
        if written.bits != read.bits || (compares_kinds && written.is_float() != read.is_float()) {
            let (output, input) = (describe(pair, Mode::Output, output), describe(pair, Mode::Input, input));
            bail!(Mismatch, "{input} is {read}, but {output} is {written}");
        }
        Ok(())
    };
    for [a, b] in lanes.overlaps().into_iter().map(|two| two.map(|lane| &lanes[lane])) {
        if let Some((a, b)) = declared(a, Mode::Output).zip(declared(b, Mode::Output)) {
            let (a, b) = (describe(pair, Mode::Output, a), describe(pair, Mode::Output, b));
            bail!(Mismatch, "{a} overlaps {b}");
        }
        check_types(a, b, false).and_then(|()| check_types(b, a, false))?;
    }
    lanes.all().try_for_each(|lane| check_types(lane, lane, true))?;
    check_declared(pair, lanes)
}

fn check_declared(pair: Pair, lanes: &Lanes) -> Result<()> {
    // Lowered outputs are not declared, so one that is missing is only unwritten.
    if pair.producer.outputs.has_lowered() || lanes.all().all(|lane| lane.ports.output.is_some()) {
        return Ok(());
    }
    let has_output = |lane| lanes.all().any(|other| other.cell == lanes[lane].cell && other.ports.output.is_some());
    for (input, _) in pair.consumer.shader().variables_of(Mode::Input) {
        let ports = pair.consumer.inputs.of(input);
        let mut own = ports.iter().filter_map(|port| lanes.of(Mode::Input, port)).peekable();
        let is_read = ports.iter().any(|port| pair.accesses(Mode::Input).usage[port].read);
        if own.peek().is_some() && is_read && !own.any(has_output) {
            let (input, producer) = (describe(pair, Mode::Input, ports.first), pair.producer.shader().stage);
            bail!(Mismatch, "{input} is read, but the {producer} shader has no output there");
        }
    }
    Ok(())
}

fn describe(pair: Pair, mode: Mode, port: PortId) -> String {
    describe_port(pair.shader(mode), pair.interface(mode), port)
}
