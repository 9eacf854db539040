//! What becomes of the outputs and inputs between two stages.

use super::capture::Layout;
use super::places::{check_located, Places, Request};
use super::varying::Varying;
use super::{rules, MatchOptions};
use crate::error::{bail, Result};
use crate::ir::{Location, Mode, Qualifiers, Shader, VarFlags, VarId};
use crate::link::boundary::Sides;
use crate::lower::usage::Usage;
use crate::plain::Plain;
use std::collections::BTreeMap;

/// A change to one variable.
pub(super) struct Edit {
    id: VarId,
    /// Its new qualifiers, or none if it becomes private.
    io: Option<Qualifiers>,
}

impl Edit {
    /// Returns whether that changed anything.
    pub(super) fn apply(&self, shader: &mut Shader) -> bool {
        let variable = &mut shader[self.id];
        let changed = self.io != Some(variable.io);
        match self.io {
            Some(io) => variable.io = io,
            None => variable.make_private(),
        }
        changed
    }
}

/// One edit for each varying, in the order of the [`Interface`]'s.
pub(super) struct Plan {
    pub(super) outputs: Vec<Edit>,
    pub(super) inputs: Vec<Edit>,
}

/// An output and the input that it feeds, by index. Each is there only if it stays.
type Link = (Option<usize>, Option<usize>);

/// One side is missing at the start and at the end of a program.
pub(super) struct Interface<'a> {
    producer: Option<&'a Shader>,
    consumer: Option<&'a Shader>,
    outputs: Vec<Varying<'a>>,
    inputs: Vec<Varying<'a>>,
    options: &'a MatchOptions,
}

impl<'a> Interface<'a> {
    pub(super) fn new(
        producer: Option<&'a Shader>,
        consumer: Option<&'a Shader>,
        options: &'a MatchOptions,
    ) -> Result<Self> {
        let side =
            |shader: Option<&'a Shader>, mode| shader.map_or(Ok(Vec::new()), |shader| Varying::all(shader, mode));
        let (outputs, inputs) = (side(producer, Mode::Output)?, side(consumer, Mode::Input)?);
        check_located(&outputs)?;
        check_located(&inputs)?;
        Ok(Self { producer, consumer, outputs, inputs, options })
    }

    /// Whether another program supplies the other side.
    fn is_open(&self) -> bool {
        self.options.separable && (self.producer.is_none() || self.consumer.is_none())
    }

    /// `layout` is given if the producer is the stage whose outputs are captured.
    pub(super) fn plan(&self, layout: Option<&Layout>, warnings: &mut Vec<String>) -> Result<Plan> {
        let readers = self.pair_up(warnings)?;
        let mut plan = Plan {
            outputs: self
                .outputs
                .iter()
                .zip(&readers)
                .map(|(output, &reader)| self.edit_output(output, reader, layout))
                .collect(),
            inputs: self.inputs.iter().map(|input| self.edit_input(input)).collect(),
        };
        let mut links: Vec<Link> = Vec::new();
        let mut is_fed = vec![false; self.inputs.len()];
        for (output, reader) in readers.into_iter().enumerate().filter(|&(output, _)| plan.outputs[output].io.is_some())
        {
            let reader = reader.filter(|&input| plan.inputs[input].io.is_some());
            reader.inspect(|&input| is_fed[input] = true);
            links.push((Some(output), reader));
        }
        links.extend(
            (0..self.inputs.len())
                .filter(|&input| !is_fed[input] && plan.inputs[input].io.is_some())
                .map(|input| (None, Some(input))),
        );
        links.retain(|&link| !self.sides(link).any(Varying::is_builtin));
        self.place(&links, &mut plan)?;
        Ok(plan)
    }

    /// For each output, the input that it feeds.
    fn pair_up(&self, warnings: &mut Vec<String>) -> Result<Vec<Option<usize>>> {
        let (mut by_place, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        for (index, output) in self.outputs.iter().enumerate() {
            by_place.extend(output.place().map(|place| (place, index)));
            if output.name() != ("", "") && !output.is_builtin() {
                // SPIR-V's names are only for debugging and may repeat; there, locations decide.
                if by_name.insert(output.name(), index).is_some() && output.place().is_none() {
                    bail!(InvalidShader, "{output} is declared twice");
                }
            }
        }
        let mut readers = vec![None; self.outputs.len()];
        for (index, input) in self.inputs.iter().enumerate().filter(|(_, input)| !input.is_builtin()) {
            let named =
                by_name.get(&input.name()).filter(|&&output| input.place().and(self.outputs[output].place()).is_none());
            let Some(&found) = input.place().and_then(|place| by_place.get(&place)).or(named) else {
                self.check_unmatched(input)?;
                continue;
            };
            let output = &self.outputs[found];
            rules::check_pair(output, input, self.options.version)?;
            if let Some(other) = readers[found].replace(index) {
                bail!(Mismatch, "{output} matches both {} and {input}", self.inputs[other]);
            }
            if input.usage.contains(Usage::READ) && !output.is_assigned() {
                warnings.push(Plain(&format!("{input} is undefined: {output} is never assigned")).to_string());
            }
        }
        Ok(readers)
    }

    fn check_unmatched(&self, input: &Varying) -> Result<()> {
        match (self.producer, input.place()) {
            _ if !input.usage.contains(Usage::READ) || self.is_open() => Ok(()),
            (Some(producer), Some((Location::Generic(slot) | Location::Patch(slot), component))) => {
                bail!(
                    Mismatch,
                    "{input} is read, but no {} shader output starts at location {slot}, component {component}",
                    producer.stage
                )
            }
            (Some(producer), _) => {
                bail!(Mismatch, "{input} is read, but the {} shader does not declare it", producer.stage)
            }
            (None, _) => bail!(Mismatch, "{input} is read, but the program has no earlier stage and is not separable"),
        }
    }

    fn stays(&self, input: &Varying) -> bool {
        let must_stay = input.has(VarFlags::ALWAYS_ACTIVE | VarFlags::MUST_BE_INPUT | VarFlags::FOREIGN);
        input.usage.contains(Usage::READ) || must_stay || input.is_builtin() || self.is_open()
    }

    fn edit_input(&self, input: &Varying) -> Edit {
        let mut io = input.variable.io;
        if input.usage.contains(Usage::INTERPOLATED) {
            io.flags |= VarFlags::MUST_BE_INPUT;
        }
        if self.is_open() {
            io.flags |= VarFlags::ALWAYS_ACTIVE;
        }
        Edit { id: input.id, io: self.stays(input).then_some(io) }
    }

    fn edit_output(&self, output: &Varying, reader: Option<usize>, layout: Option<&Layout>) -> Edit {
        let mut io = output.variable.io;
        if output.is_assigned() {
            io.flags |= VarFlags::ASSIGNED;
        }
        if self.is_open() {
            io.flags |= VarFlags::ALWAYS_ACTIVE;
        }
        let is_read = self.is_open() || reader.is_some_and(|input| self.stays(&self.inputs[input]));
        let is_captured = layout.is_some_and(|layout| layout.mark(output, &mut io));
        // Fixed function may read a built-in.
        io.flags.set(VarFlags::XFB_ONLY, is_captured && !is_read && !output.is_builtin());

        let is_shared = output.shader.stage.shares_outputs() && output.usage.contains(Usage::READ);
        let sets_stride = layout.is_some() && output.has(VarFlags::EXPLICIT_XFB_STRIDE);
        let must_stay = output.is_builtin() || output.has(VarFlags::ALWAYS_ACTIVE | VarFlags::FOREIGN);
        Edit { id: output.id, io: (is_read || is_captured || is_shared || sets_stride || must_stay).then_some(io) }
    }

    /// The input comes first, because its qualifiers are those that count.
    fn sides(&self, (output, input): Link) -> impl Iterator<Item = &Varying<'a>> {
        input.map(|input| &self.inputs[input]).into_iter().chain(output.map(|output| &self.outputs[output]))
    }

    fn place(&self, links: &[Link], plan: &mut Plan) -> Result<()> {
        let stages =
            Sides { output: self.producer.map(|shader| shader.stage), input: self.consumer.map(|shader| shader.stage) };
        let mut grid = Places::new(&self.options.target, stages, self.is_open());
        let mut places = vec![None; links.len()];
        let mut requests = Vec::new();
        for (index, &link) in links.iter().enumerate() {
            let Some(varying) = self.sides(link).next() else { continue };
            match self.sides(link).find(|side| side.place().is_some()) {
                Some(located) => {
                    grid.reserve(located, varying)?;
                    places[index] = Some((located.variable.io.location, located.variable.io.component));
                }
                None => requests.push(Request { index, varying, is_last: link.1.is_none() }),
            }
        }
        for (index, place) in grid.place(requests)? {
            places[index] = Some(place);
        }
        for (&(output, input), place) in links.iter().zip(places) {
            let sides = [(output, &self.outputs, &mut plan.outputs), (input, &self.inputs, &mut plan.inputs)];
            for (index, varyings, edits) in sides {
                let unplaced = index.filter(|&index| varyings[index].place().is_none());
                if let Some((io, place)) = unplaced.and_then(|index| edits[index].io.as_mut()).zip(place) {
                    (io.location, io.component) = place;
                    // A block may have said `patch` only on its members.
                    if matches!(io.location, Location::Patch(_)) {
                        io.flags |= VarFlags::PATCH;
                    }
                }
            }
        }
        Ok(())
    }
}
