//! Built-in outputs that are constant, and replacing the next stage's reads of them.

use super::options::LinkOptions;
use crate::analysis::interface::{Port, PortId};
use crate::analysis::terms::{Blends, Head, Terms};
use crate::ir::fold::portable_float;
use crate::ir::number::{is_finite, Float};
use crate::ir::slots::Cell;
use crate::ir::{Builtin, Location, Mode, Table, VarFlags};
use crate::link::boundary::{exported, replace_reads, LinkStage, Pair, Substitute};

/// Replaces the consumer's reads of built-ins that reach it as the constants they were.
pub(super) fn fold(producer: &LinkStage, consumer: &mut LinkStage, options: &LinkOptions) {
    let ports = &consumer.inputs.ports;
    if ports.items().iter().all(|port| port.cell.is_generic()) {
        return;
    }
    let (mut builtins, pair) = (Builtins::new(producer, options), Pair { producer, consumer });
    let substitutes = Table::of(ports.handles().map(|port| builtins.arriving(pair, port).map(Substitute::Constant)));
    if substitutes.items().iter().any(Option::is_some)
        && consumer.accesses(Mode::Input).bulky(consumer.shader()).is_empty()
    {
        replace_reads(&mut consumer.edit(Mode::Input), &substitutes);
    }
}

/// The built-in outputs of a stage.
pub(super) struct Builtins<'a> {
    pub(super) producer: &'a LinkStage<'a>,
    is_multiview: bool,
    /// Made when first needed.
    terms: Option<Terms>,
}

/// What the producer leaves in a built-in.
#[derive(PartialEq)]
pub(super) enum Written {
    Nothing,
    Constant(u64),
    Unknown,
}

fn is_known(port: &Port) -> bool {
    !port.io.flags.intersects(VarFlags::FOREIGN | VarFlags::PER_VIEW)
}

impl<'a> Builtins<'a> {
    pub(super) fn new(producer: &'a LinkStage<'a>, options: &LinkOptions) -> Self {
        Self { producer, is_multiview: options.state.multiview, terms: None }
    }

    /// The constant that an input is read as.
    fn arriving(&mut self, pair: Pair, port: PortId) -> Option<u64> {
        use Builtin::*;
        let input = &pair.consumer.inputs[port];
        let Location::Builtin(builtin) = input.cell.location else { return None };
        (pair.accesses(Mode::Input).usage[port].read && is_known(input)).then_some(())?;
        let bits = match self.written(input, builtin) {
            Written::Constant(bits) => bits,
            Written::Nothing if pair.is_rasterized() && matches!(builtin, Layer | Viewport) => 0,
            _ => return None,
        };
        let arrives_so = match (pair.is_rasterized(), builtin) {
            (false, Position | PointSize | TessLevelOuter | TessLevelInner) => true,
            (true, Layer | Viewport | PrimitiveId) => true,
            (_, ClipDistance0 | ClipDistance1 | CullDistance0 | CullDistance1) => is_finite(bits, input.scalar.bits),
            // Draw state may clamp a colour, and pick the front or the back one.
            (true, Color0 | Color1) => {
                let back = self.written(input, if builtin == Color0 { BackColor0 } else { BackColor1 });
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
        let (producer, cell) = (self.producer, Cell { location: Location::Builtin(builtin), ..input.cell });
        let usage = &producer.accesses(Mode::Output).usage;
        let is_initialized =
            |output: &Port| output.variable.is_some_and(|id| producer.shader()[id].initializer.is_some());
        let is_set =
            |&(port, output): &(PortId, &Port)| output.cell == cell && (usage[port].written || is_initialized(output));
        let mut ports = producer.outputs.ports.iter().filter(is_set);
        let is_alike = |output: &Port| {
            output.scalar.bits == input.scalar.bits && output.scalar.is_float() == input.scalar.is_float()
        };
        match (ports.next(), ports.next()) {
            (None, _) if !self.is_overridden(cell) => Written::Nothing,
            (Some((port, output)), None) if is_alike(output) => self.value(port),
            _ => Written::Unknown,
        }
    }

    /// What leaves through an output port.
    pub(super) fn value(&mut self, port: PortId) -> Written {
        let (producer, output) = (self.producer, &self.producer.outputs[port]);
        let is_plain = is_known(output) && !self.is_overridden(output.cell);
        let Some(flow) = producer.flow().filter(|_| is_plain) else { return Written::Unknown };
        let terms = self.terms.get_or_insert_with(|| Terms::new(flow, Blends::None));
        let value = exported(producer.shader(), flow, terms, port, output.scalar).value;
        match terms[value].head {
            Head::Const(bits) => Written::Constant(bits),
            Head::Undefined => Written::Nothing,
            _ => Written::Unknown,
        }
    }

    /// Whether it is a layer or viewport that something else may choose: the view, or a mask of viewports.
    fn is_overridden(&self, cell: Cell) -> bool {
        let chooses =
            |port: &Port| matches!(port.cell.location, Location::Builtin(Builtin::ViewportMask | Builtin::Other));
        matches!(cell.location, Location::Builtin(Builtin::Layer | Builtin::Viewport))
            && (self.is_multiview || self.producer.outputs.ports.items().iter().any(chooses))
    }
}
