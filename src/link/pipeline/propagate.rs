//! Step 3: sending constants and duplicates forwards through the stages.

use super::motion;
use super::state::Pipeline;
use crate::analysis::interface::{Port, PortId};
use crate::analysis::terms::{Blends, Head, Terms};
use crate::ir::slots::Cell;
use crate::ir::{fold::portable_float, number::Float};
use crate::ir::{Builtin, Location, Mode, Stage, Table, VarFlags};
use crate::link::boundary::{exported, replace_reads, substitute, LinkStage, Pair, Substitute};

/// Returns each producer's terms, where they were needed.
pub(super) fn run(pipeline: &mut Pipeline) -> Vec<Option<Terms>> {
    let (options, count) = (pipeline.options, pipeline.boundaries.len());
    let may_blend = options.move_code && pipeline.stages.iter().any(|stage| stage.shader().stage == Stage::TessEval);
    if may_blend {
        motion::assess(pipeline);
    }
    let step = |index| {
        let (producer, consumer, lanes) = pipeline.boundary(index);
        let pair = Pair { producer, consumer };
        let blends = if may_blend { motion::harmless_blends(pair, lanes) } else { Blends::None };
        let terms = substitute::decide(pair, lanes, options.propagate.then_some(blends));
        substitute::apply(consumer, lanes);
        if options.propagate {
            fold_builtins(producer, consumer);
        }
        terms
    };
    (0..count).map(step).collect()
}

/// Replaces the consumer's reads of built-ins that reach it as the constants they were.
fn fold_builtins(producer: &LinkStage, consumer: &mut LinkStage) {
    let mut builtins = Builtins { pair: Pair { producer, consumer }, terms: None };
    let ports = &consumer.inputs.ports;
    if ports.items().iter().all(|port| port.cell.is_generic()) {
        return;
    }
    let substitutes = Table::of(ports.handles().map(|port| builtins.constant(port).map(Substitute::Constant)));
    if substitutes.items().iter().any(Option::is_some) {
        replace_reads(&mut consumer.edit(Mode::Input), &substitutes);
    }
}

struct Builtins<'a> {
    pair: Pair<'a>,
    /// The producer's, made when first needed.
    terms: Option<Terms>,
}

/// What the producer leaves in a built-in.
#[derive(PartialEq)]
enum Written {
    Nothing,
    Constant(u64),
    Unknown,
}

fn is_known(port: &Port) -> bool {
    !port.io.flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW)
}

impl Builtins<'_> {
    fn constant(&mut self, port: PortId) -> Option<u64> {
        let input = &self.pair.consumer.inputs[port];
        let Location::Builtin(builtin) = input.cell.location else { return None };
        (self.pair.accesses(Mode::Input).usage[port].read && is_known(input)).then_some(())?;
        let Written::Constant(bits) = self.written(input, builtin) else { return None };
        let arrives_so = match (self.pair.is_rasterized(), builtin) {
            (false, Builtin::Position | Builtin::PointSize | Builtin::TessLevelOuter | Builtin::TessLevelInner) => true,
            // Draw state may clamp a colour, and pick the front or the back one.
            (true, Builtin::Color0 | Builtin::Color1) => {
                let back = self
                    .written(input, if builtin == Builtin::Color0 { Builtin::BackColor0 } else { Builtin::BackColor1 });
                let is_in_range = portable_float(bits, input.scalar.bits)
                    .is_some_and(|value| (0..=Float::nearest(1, value.width).rank()).contains(&value.rank()));
                is_in_range && [Written::Nothing, Written::Constant(bits)].contains(&back)
            }
            _ => false,
        };
        arrives_so.then_some(bits)
    }

    /// The output at the place in a built-in that `input` has in its own.
    fn written(&mut self, input: &Port, builtin: Builtin) -> Written {
        let (producer, cell) = (self.pair.producer, Cell { location: Location::Builtin(builtin), ..input.cell });
        let usage = &producer.accesses(Mode::Output).usage;
        let mut ports =
            producer.outputs.ports.iter().filter(|&(port, output)| output.cell == cell && usage[port].written);
        let Some((port, output)) = ports.next() else { return Written::Nothing };
        let is_plain = ports.next().is_none() && is_known(output) && output.scalar == input.scalar;
        let Some(flow) = producer.flow().filter(|_| is_plain) else { return Written::Unknown };
        let terms = self.terms.get_or_insert_with(|| Terms::new(flow, Blends::None));
        let value = exported(producer.shader(), flow, terms, port, input.scalar).value;
        match terms[value].head {
            Head::Const(bits) => Written::Constant(bits),
            _ => Written::Unknown,
        }
    }
}
