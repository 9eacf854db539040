//! Giving out slots and components to whole variables.

use super::varying::Varying;
use crate::analysis::interface::Port;
use crate::error::{bail, Result};
use crate::hash::FastMap;
use crate::ir::slots::{slot_count, Cell, COMPONENTS};
use crate::ir::{Interpolation, Location, Mode, Scalar, ScalarKind, Stage, Type, VarFlags};
use crate::link::boundary::{Class, Grid, Occupant, Packing, Sides, Target};
use std::cmp::Reverse;

/// Fails if varyings of one side overlap, or share an explicit location against GLSL's rules.
pub(super) fn check_located(side: &[Varying]) -> Result<()> {
    let mut slots: FastMap<Location, [Option<(&Varying, Port)>; 4]> = FastMap::default();
    for varying in side.iter().filter(|varying| varying.place().is_some() && !varying.is_builtin()) {
        for port in varying.ports() {
            for Cell { location, component, .. } in port.cell.words(port.scalar) {
                let (slot, number) = (slots.entry(location).or_default(), location.number());
                if let Some((other, _)) = slot[usize::from(component)].replace((varying, port)) {
                    bail!(Mismatch, "{other} and {varying} overlap at location {number}, component {component}");
                }
                if let Some((other, _)) = slot.iter().flatten().find(|(_, mate)| !may_alias(&port, mate)) {
                    bail!(
                        Mismatch,
                        "{other} and {varying} share location {number}, but differ in numeric type or qualifiers"
                    );
                }
            }
        }
    }
    Ok(())
}

fn may_alias(a: &Port, b: &Port) -> bool {
    let kind = |Port { scalar, io, .. }: &Port| {
        let sampling = io.flags & (VarFlags::CENTROID | VarFlags::SAMPLE);
        (scalar.is_float(), scalar.bits, io.interpolation.max(Interpolation::Smooth), sampling)
    };
    !(a.io.flags & b.io.flags).contains(VarFlags::EXPLICIT_LOCATION) || kind(a) == kind(b)
}

/// A varying that needs a place.
pub(super) struct Request<'a> {
    /// The caller's name for it.
    pub(super) index: usize,
    pub(super) varying: &'a Varying<'a>,
    /// The next stage does not read it, so it goes after those that it does.
    pub(super) is_last: bool,
}

/// The slots between two stages.
pub(super) struct Places<'a> {
    target: &'a Target,
    stages: Sides<Option<Stage>>,
    /// The other side is linked on its own, and must arrive at the same places.
    is_open: bool,
    grid: Grid,
    /// Each reserved component, by whether it is numbered apart and by its slot's number.
    reserved: FastMap<(bool, u32, u8), ()>,
}

impl<'a> Places<'a> {
    pub(super) fn new(target: &'a Target, stages: Sides<Option<Stage>>, is_open: bool) -> Self {
        Self { target, stages, is_open, grid: Grid::new(target.packing), reserved: FastMap::default() }
    }

    fn limit(&self, cell: Cell) -> u32 {
        if cell.is_patch() {
            self.target.patch_slots
        } else {
            self.target.slots
        }
    }

    /// Whether others may take the components that a varying leaves free in its slots.
    fn takes_mates(&self, varying: &Varying) -> bool {
        let types = &varying.shader.types;
        let is_plain =
            !varying.has(VarFlags::FOREIGN | VarFlags::PER_VIEW) && types.struct_under_arrays(varying.ty).is_none();
        let fits_a_slot = varying.leaves[0].width() <= COMPONENTS;
        !self.is_open
            && is_plain
            && fits_a_slot
            && (slot_count(types, varying.ty) == 1 || self.target.packing.contains(Packing::FILL_BESIDE_ARRAYS))
    }

    /// The scalars of `located`. `read_as` is the side whose qualifiers count.
    fn occupants(&self, located: &Varying, read_as: &Varying) -> Vec<Occupant> {
        let is_input = read_as.variable.mode == Mode::Input;
        let is_interpolated = is_input && read_as.shader.stage == Stage::Fragment;
        let occupant = |(port, read): (Port, Port)| {
            // GLSL lets signed and unsigned integers share a location.
            let kind = if port.scalar.kind == ScalarKind::Int { ScalarKind::Uint } else { port.scalar.kind };
            let class = Class::new(&read, Some(&read), is_input, is_interpolated);
            Occupant {
                cell: port.cell,
                scalar: Scalar { kind, ..port.scalar },
                class,
                is_alone: !self.takes_mates(located),
            }
        };
        located.ports().into_iter().zip(read_as.ports()).map(occupant).collect()
    }

    /// Takes the places of `located`. `read_as` is the side whose qualifiers count.
    pub(super) fn reserve(&mut self, located: &Varying, read_as: &Varying) -> Result<()> {
        for occupant in self.occupants(located, read_as).into_iter().filter(|occupant| occupant.cell.is_generic()) {
            let (Occupant { cell, scalar, .. }, between) = (occupant, describe(self.stages));
            let (number, count) = (cell.number(), self.limit(cell));
            if number >= count {
                bail!(Limit, "{located} reaches location {number}, but there are {count} slots {between}");
            }
            // Overlaps within one side have been ruled out, so this is one across the two.
            let mut own = cell.words(scalar).map(|word| (self.grid.is_numbered_apart(cell), number, word.component));
            if own.any(|component| self.reserved.insert(component, ()).is_some()) {
                bail!(Mismatch, "{located} overlaps another varying at location {number} {between}");
            }
            self.grid.occupy(occupant, true);
        }
        Ok(())
    }

    /// Finds a first slot and component for each request.
    pub(super) fn place(&mut self, mut requests: Vec<Request>) -> Result<Vec<(usize, (Location, u8))>> {
        if self.is_open {
            requests.sort_by_key(|request| request.varying.name());
        } else {
            // Wide and tall ones first, so that the small ones fill the gaps.
            requests.sort_by_key(|request| (request.is_last, Reverse(self.shape(request.varying))));
        }
        requests.iter().map(|request| Ok((request.index, self.first_fit(request.varying)?))).collect()
    }

    /// The components that a varying takes in each slot, and the number of its slots.
    fn shape(&self, varying: &Varying) -> (u32, u32) {
        let width = if self.takes_mates(varying) { varying.leaves[0].width() } else { COMPONENTS };
        (width, slot_count(&varying.shader.types, varying.ty))
    }

    fn first_fit(&mut self, varying: &Varying) -> Result<(Location, u8)> {
        let (types, (width, height), scalars) =
            (&varying.shader.types, self.shape(varying), self.occupants(varying, varying));
        // A matrix cannot be given a component.
        let shifts = width < COMPONENTS && !matches!(types[types.without_arrays(varying.ty)], Type::Matrix { .. });
        let (count, between) = (self.limit(scalars[0].cell), describe(self.stages));
        let Some(start) = self.grid.find_room(&scalars, shifts).filter(|start| start.number() + height <= count) else {
            bail!(Limit, "{varying} does not fit in the {count} slots {between}");
        };
        self.grid.occupy_all(&scalars, start);
        Ok((start.location, start.component))
    }
}

fn describe(stages: Sides<Option<Stage>>) -> String {
    match [stages.output, stages.input] {
        [Some(producer), Some(consumer)] => format!("between the {producer} and {consumer} shaders"),
        [Some(producer), None] => format!("after the {producer} shader"),
        [None, Some(consumer)] => format!("before the {consumer} shader"),
        [None, None] => String::new(),
    }
}
