//! The errors for interfaces that do not fit together.

use super::lanes::{Lane, Lanes};
use super::names::describe_port;
use super::pair::{Pair, SIDES};
use crate::analysis::interface::{Interface, NONE};
use crate::error::{bail, Result};
use crate::ir::{Location, Mode, ScalarKind, Shader};

impl Lanes {
    /// Fails if the variables of the two stages do not fit together.
    pub(super) fn check_match(&self, pair: Pair) -> Result<()> {
        let declared = |lane: &Lane, mode| pair.port(lane, mode).is_some_and(|port| port.variable.is_some());
        let differ = |output: &Lane, input: &Lane| -> Result<()> {
            let (written, read) =
                (pair.producer.outputs[output.output].scalar, pair.consumer.inputs[input.input].scalar);
            let (output, input) =
                (describe(pair, Mode::Output, output.output), describe(pair, Mode::Input, input.input));
            bail!(Mismatch, "{input} is {read}, but {output} is {written}")
        };
        for (a, b) in self.overlaps().into_iter().map(|(a, b)| (&self[a], &self[b])) {
            if declared(a, Mode::Output) && declared(b, Mode::Output) {
                let (a, b) = (describe(pair, Mode::Output, a.output), describe(pair, Mode::Output, b.output));
                bail!(Mismatch, "{a} overlaps {b}");
            }
            for (output, input) in [(a, b), (b, a)] {
                if declared(output, Mode::Output)
                    && declared(input, Mode::Input)
                    && output.scalar.bits != input.scalar.bits
                {
                    return differ(output, input);
                }
            }
        }
        for lane in self.list.iter().filter(|lane| declared(lane, Mode::Input) && declared(lane, Mode::Output)) {
            let kinds = SIDES.map(|mode| pair.interface(mode)[lane.port(mode)].scalar.kind);
            if kinds[0] != kinds[1] && kinds.contains(&ScalarKind::Float) {
                return differ(lane, lane);
            }
        }
        self.check_declared(pair)
    }

    fn check_declared(&self, pair: Pair) -> Result<()> {
        // Lowered outputs are not declared, so one that is missing is only unwritten.
        if !pair.producer.outputs.lowered().is_empty() || self.list.iter().all(|lane| lane.output != NONE) {
            return Ok(());
        }
        let has_output = |lane: &Lane| self.list.iter().any(|other| other.cell == lane.cell && other.output != NONE);
        for (input, _) in pair.consumer.shader().variables_of(Mode::Input) {
            let ports = pair.consumer.inputs.of(input);
            let mut lanes = ports.clone().filter_map(|port| self.list.get(self.of(Mode::Input, port) as usize));
            let is_read = |port| pair.accesses(Mode::Input).usage[port as usize].read;
            if lanes.clone().next().is_some() && ports.clone().any(is_read) && !lanes.any(has_output) {
                let (input, producer) = (describe(pair, Mode::Input, ports.start), pair.producer.shader().stage);
                bail!(Mismatch, "{input} is read, but the {producer} shader has no output there");
            }
        }
        Ok(())
    }
}

fn describe(pair: Pair, mode: Mode, port: u32) -> String {
    describe_port(pair.shader(mode), pair.interface(mode), port)
}

/// Fails if a port has no location.
pub(super) fn check_located(shader: &Shader, interface: &Interface) -> Result<()> {
    match interface.ports.iter().position(|port| port.cell.location == Location::Unassigned) {
        Some(port) => bail!(
            Precondition,
            "{} has no location; match varyings first",
            describe_port(shader, interface, port as u32)
        ),
        None => Ok(()),
    }
}
