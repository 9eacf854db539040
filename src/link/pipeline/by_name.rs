//! Pairing outputs with inputs by HLSL semantic or by name, where locations were given without a thought
//! for the other stage.
//!
//! If the producer has `COLOR0` at location 0 and `NORMAL` at 1, and the consumer has only `NORMAL`, at 0,
//! then [`relocate`] moves that input to 1, and [`crossed`] warns that `COLOR0` feeds it.

use super::options::LinkOptions;
use crate::analysis::accesses::Accesses;
use crate::analysis::interface::{Interface, PortId};
use crate::error::{bail, Result};
use crate::hash::FastMap;
use crate::ir::slots::{slot_count, slot_type};
use crate::ir::{Location, Mode, Shader, Table, VarFlags, VarId, Variable};
use crate::limits;
use crate::link::boundary::{
    check_adjacent, describe_port, part_name, stated_or_in_name, stem, Lanes, Pair, Semantic, Sides, SIDES,
};

/// One side of a boundary.
#[derive(Clone, Copy)]
struct Side<'a> {
    shader: &'a Shader,
    interface: &'a Interface,
}

/// What a vector may be known by.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Label {
    Semantic(Semantic),
    /// As GLSL has it: a block goes by its own name, not by that of its instance.
    Name(String),
    Stem(String),
}

impl Side<'_> {
    /// The first ports of its generic vectors.
    fn vectors(&self) -> impl Iterator<Item = PortId> + '_ {
        let ports = self.interface.ports.iter();
        ports
            .filter(|(_, port)| port.element == 0 && port.cell.is_generic() && port.variable.is_some())
            .map(|(id, _)| id)
    }

    /// From the surest to the least sure.
    fn labels(&self, port: PortId) -> [Option<Label>; 3] {
        let Some(variable) = self.interface[port].variable.map(|id| &self.shader[id]) else {
            return Default::default();
        };
        let types = &self.shader.types;
        let block = types.as_struct(types.without_arrays(variable.ty)).filter(|fields| fields.is_block);
        let block = block.map_or(&variable.block_name, |block| &block.name);
        let mut name = part_name(self.shader, self.interface, port, 0);
        if !block.is_empty() {
            let instance = if variable.block_name.is_empty() { &variable.name[..] } else { "" };
            name = format!("{block}.{}", name.strip_prefix(instance).unwrap_or(&name).trim_start_matches('.'));
        }
        let is_named = !block.is_empty() || !variable.name.is_empty();
        [
            Semantic::of(self.shader, self.interface, port).map(Label::Semantic),
            is_named.then(|| Label::Name(name.clone())),
            is_named.then(|| Label::Stem(stem(&name).to_owned())),
        ]
    }

    fn describe(&self, port: PortId) -> String {
        let semantic = Semantic::of(self.shader, self.interface, port).map(|semantic| format!(" ({semantic})"));
        describe_port(self.shader, self.interface, port) + &semantic.unwrap_or_default()
    }
}

/// For each vector of `own`, the one of `other` that alone has its semantic, or else its name.
fn partners(own: Side, other: Side) -> Table<PortId, Option<PortId>> {
    let mut holders = FastMap::<Label, Option<PortId>>::default();
    for port in other.vectors() {
        for label in other.labels(port).into_iter().flatten() {
            holders.entry(label).and_modify(|holder| *holder = None).or_insert(Some(port));
        }
    }
    let labelled: Vec<_> = own.vectors().map(|port| (port, own.labels(port))).collect();
    let mut partners = Table::filled(own.interface.ports.len(), None);
    let mut is_claimed = Table::filled(other.interface.ports.len(), false);
    for sureness in 0..3 {
        for (port, labels) in &labelled {
            let Some(found) = labels[sureness].as_ref().and_then(|label| *holders.get(label)?) else { continue };
            let semantics_differ =
                sureness > 0 && labels[0].is_some() && Semantic::of(other.shader, other.interface, found).is_some();
            if partners[*port].is_none() && !is_claimed[found] && !semantics_differ {
                (partners[*port], is_claimed[found]) = (Some(found), true);
            }
        }
    }
    partners
}

/// A warning for each input that is read, and fed from another output than its semantic or name says.
pub(super) fn crossed(pair: Pair, lanes: &Lanes) -> Vec<String> {
    let plain = |mode: Mode, port: PortId| {
        let (shader, id) = (pair.shader(mode), pair.interface(mode)[port].variable?);
        let is_vector = shader.types.as_vector(slot_type(&shader.types, shader.stage, &shader[id])).is_some();
        is_vector.then(|| (stated_or_in_name(&shader[id]), stem(&shader[id].name)))
    };
    let plainly_agree =
        |(output, input)| plain(Mode::Output, output).is_some_and(|own| Some(own) == plain(Mode::Input, input));
    if lanes.all().filter_map(|lane| lane.ports.output.zip(lane.ports.input)).all(plainly_agree) {
        return Vec::new();
    }
    let [producer, consumer] = SIDES.map(|mode| Side { shader: pair.shader(mode), interface: pair.interface(mode) });
    let partners = partners(consumer, producer);
    let warning = |input: PortId| {
        consumer.interface.vector_of(input).iter().find(|&port| pair.accesses(Mode::Input).usage[port].read)?;
        let feeder = producer.interface.vector_start(lanes[lanes.of(Mode::Input, input)?].ports.output?);
        let semantics = Semantic::of(consumer.shader, consumer.interface, input).zip(Semantic::of(
            producer.shader,
            producer.interface,
            feeder,
        ));
        let is_crossed = match semantics {
            Some((read, written)) => read != written,
            None => partners[input].is_some_and(|partner| partner != feeder),
        };
        let instead = partners[input].map(|partner| format!(", not from {}", producer.describe(partner)));
        is_crossed.then(|| {
            let (input, feeder, instead) =
                (consumer.describe(input), producer.describe(feeder), instead.unwrap_or_default());
            let cause = if instead.is_empty() { "semantics differ" } else { "locations are crossed" };
            format!("{cause}: {input} is fed from {feeder}{instead}")
        })
    };
    consumer.vectors().filter_map(warning).collect()
}

/// Makes the locations agree at each boundary. Inputs move, unless their stage is kept.
pub(super) fn relocate_all(stages: &mut [&mut Shader], options: &LinkOptions) -> Result<()> {
    stages.sort_by_key(|shader| shader.stage);
    for index in 1..stages.len() {
        let [output, input] = &mut stages[index - 1..=index] else { continue };
        check_adjacent(output.stage, input.stage)?;
        let mut sides = Sides { output: &mut **output, input: &mut **input };
        let before = Sides::from_fn(|mode| places(sides[mode], mode));
        let moving = if options.keeps(sides.input.stage) { Mode::Output } else { Mode::Input };
        relocate(&mut sides, moving, options.allow_mismatch)?;
        let has_moved = |&mode: &Mode| options.keeps(sides[mode].stage) && places(sides[mode], mode) != before[mode];
        if let Some(stage) = SIDES.into_iter().find(has_moved).map(|mode| sides[mode].stage) {
            bail!(Mismatch, "the {stage} shader is kept, but matching by name would change its locations");
        }
    }
    Ok(())
}

fn places(shader: &Shader, mode: Mode) -> Vec<(Location, u8)> {
    shader.variables_of(mode).map(|(_, variable)| (variable.io.location, variable.io.component)).collect()
}

/// Gives each varying on the `moving` side the location of its partner, and one that has none a free
/// location. That is an error for an input that is read, unless `allow_mismatch`.
fn relocate(shaders: &mut Sides<&mut Shader>, moving: Mode, allow_mismatch: bool) -> Result<()> {
    for mode in SIDES {
        let interface = Interface::new(shaders[mode], mode);
        let unlocated = interface.ports.items().iter().filter(|port| port.cell.location == Location::Unassigned);
        let mut unlocated: Vec<_> = unlocated.filter_map(|port| port.variable).collect();
        unlocated.dedup();
        place_from(shaders[mode], &unlocated, first_free(&interface))?;
    }
    let interfaces = Sides::from_fn(|mode| Interface::new(shaders[mode], mode));
    let sides = Sides::from_fn(|mode| Side { shader: shaders[mode], interface: &interfaces[mode] });
    if interfaces.input.has_lowered() || interfaces.output.has_lowered() {
        bail!(Precondition, "lowered inputs and outputs have no names to match by");
    }
    let (own, other) = (sides[moving], sides[if moving == Mode::Input { Mode::Output } else { Mode::Input }]);
    if !allow_mismatch {
        check_fed(sides)?;
    }
    let (partners, vectors) = (partners(own, other), own.vectors().collect::<Vec<_>>());
    let (mut moves, mut unmatched) = (Vec::new(), Vec::new());
    for ports in vectors.chunk_by(|&a, &b| own.interface[a].variable == own.interface[b].variable) {
        let Some(id) = own.interface[ports[0]].variable else { continue };
        let cell = |port: PortId| own.interface[port].cell;
        let pairs = || ports.iter().filter_map(|&port| Some((port, partners[port]?)));
        let Some((first, partner)) = pairs().next() else {
            unmatched.push(id);
            continue;
        };
        let start = cell(ports[0]).shifted(cell(first), other.interface[partner].cell);
        let is_stuck = start != cell(ports[0]) && has_member_locations(own.shader, &own.shader[id]);
        let is_astray = |&(port, partner): &(PortId, PortId)| {
            let to = other.interface[partner].cell;
            let width = own.interface.vector_of(port).count * own.interface[port].scalar.components();
            cell(port).shifted(cell(ports[0]), start) != to || to.component > 0 && u32::from(to.component) + width > 4
        };
        if let Some((port, partner)) = pairs().find(|pair| is_stuck || is_astray(pair)) {
            let (port, partner) = (own.describe(port), other.describe(partner));
            bail!(Mismatch, "{port} cannot be moved to match {partner}: declare both alike, part for part");
        }
        moves.extend((start != cell(ports[0])).then_some((id, start)));
    }
    unmatched.retain(|&id| !has_member_locations(own.shader, &own.shader[id]));
    let free = first_free(other.interface).max(first_free(own.interface));
    let shader = &mut *shaders[moving];
    for (id, start) in moves {
        (shader[id].io.location, shader[id].io.component) = (start.location, start.component);
    }
    place_from(shader, &unmatched, free)?;
    let interfaces = Sides::from_fn(|mode| Interface::new(shaders[mode], mode));
    let sides = Sides::from_fn(|mode| Side { shader: shaders[mode], interface: &interfaces[mode] });
    check_apart(sides[moving])?;
    check_strays(sides)
}

/// An input without a partner reads as zero, unless it is part of something that holds it on an output.
fn check_strays(Sides { output: producer, input: consumer }: Sides<Side>) -> Result<()> {
    let outputs: FastMap<_, _> = producer.interface.ports.iter().map(|(id, port)| (port.cell, id)).collect();
    for stray in unfed(producer, consumer) {
        let mut cells = consumer.interface.vector_of(stray).iter().map(|port| consumer.interface[port].cell);
        if let Some(&output) = cells.find_map(|cell| outputs.get(&cell)) {
            let (stray, output) = (consumer.describe(stray), producer.describe(output));
            bail!(Mismatch, "{stray} has no partner, and cannot be moved away from {output}");
        }
    }
    Ok(())
}

/// The vectors that the consumer reads, and that have no partner.
fn unfed(producer: Side, consumer: Side) -> Vec<PortId> {
    let (partners, usage) = (partners(consumer, producer), Accesses::new(consumer.shader, consumer.interface).usage);
    let is_read = |input: PortId| consumer.interface.vector_of(input).iter().any(|port| usage[port].read);
    consumer.vectors().filter(|&input| partners[input].is_none() && is_read(input)).collect()
}

/// A variable that is longer than its partner may have come to lie on another.
fn check_apart(side: Side) -> Result<()> {
    let mut holders = FastMap::default();
    for (id, port) in side.interface.ports.iter().filter(|(_, port)| port.cell.is_generic()) {
        if let Some(other) = holders.insert(port.cell, id) {
            bail!(Mismatch, "matched by name, {} overlaps {}", side.describe(id), side.describe(other));
        }
    }
    Ok(())
}

fn check_fed(Sides { output: producer, input: consumer }: Sides<Side>) -> Result<()> {
    match unfed(producer, consumer).first().copied() {
        Some(input) if consumer.labels(input).iter().all(Option::is_none) => {
            bail!(Mismatch, "{} has no semantic or name to match by", consumer.describe(input))
        }
        Some(input) => {
            let (input, stage) = (consumer.describe(input), producer.shader.stage);
            bail!(Mismatch, "{input} is read, but the {stage} shader has no one output of that semantic or name")
        }
        None => Ok(()),
    }
}

fn has_member_locations(shader: &Shader, variable: &Variable) -> bool {
    let fields = shader.types.as_struct(shader.types.without_arrays(variable.ty));
    fields.is_some_and(|fields| fields.members.iter().any(|member| member.io.location != Location::Unassigned))
}

fn first_free(interface: &Interface) -> u32 {
    let generic = interface.ports.items().iter().filter(|port| port.cell.is_generic());
    generic.map(|port| port.cell.number() + 1).max().unwrap_or(0)
}

/// Gives variables consecutive locations from `slot` on.
fn place_from(shader: &mut Shader, variables: &[VarId], mut slot: u32) -> Result<()> {
    for &id in variables {
        let is_patch = shader[id].io.flags.contains(VarFlags::PATCH);
        shader[id].io.location = if is_patch { Location::Patch(slot) } else { Location::Generic(slot) };
        slot = slot.saturating_add(slot_count(&shader.types, slot_type(&shader.types, shader.stage, &shader[id])));
        limits::check("the number of locations after matching by name", slot as usize, limits::LOCATIONS)?;
    }
    Ok(())
}
