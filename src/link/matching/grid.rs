//! Giving out slots and components to whole variables.

use super::varying::Varying;
use crate::analysis::slots::{slot_count, Leaf};
use crate::error::{bail, Result};
use crate::hash::FastMap;
use crate::ir::{Interpolation, Location, Mode, Precision, Stage, Type, VarFlags};
use crate::link::declaration::components;
use crate::link::{Packing, Target};
use std::cmp::Reverse;

const SAMPLING: VarFlags = VarFlags::CENTROID.union(VarFlags::SAMPLE);

/// Fails if varyings of one side overlap, or share an explicit location against GLSL's rules.
pub(super) fn check_located(side: &[Varying]) -> Result<()> {
    let mut slots: FastMap<Location, [Option<(&Varying, &Leaf)>; 4]> = FastMap::default();
    for varying in side.iter().filter(|varying| varying.place().is_some() && !varying.is_builtin()) {
        for leaf in &varying.leaves {
            for (location, component) in components(leaf) {
                let (slot, number) = (slots.entry(location).or_default(), number(location));
                if let Some((other, _)) = slot[usize::from(component)].replace((varying, leaf)) {
                    bail!(Mismatch, "{other} and {varying} overlap at location {number}, component {component}");
                }
                if let Some((other, _)) = slot.iter().flatten().find(|(_, mate)| !may_alias(leaf, mate)) {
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

fn may_alias(a: &Leaf, b: &Leaf) -> bool {
    let kind = |leaf: &Leaf| {
        (leaf.scalar.is_float(), leaf.scalar.bits, smooth_by_default(leaf.io.interpolation), leaf.io.flags & SAMPLING)
    };
    !(a.io.flags & b.io.flags).contains(VarFlags::EXPLICIT_LOCATION) || kind(a) == kind(b)
}

fn smooth_by_default(interpolation: Interpolation) -> Interpolation {
    interpolation.max(Interpolation::Smooth)
}

fn number(location: Location) -> u32 {
    match location {
        Location::Generic(slot) | Location::Patch(slot) | Location::Packed16(slot) => slot,
        _ => 0,
    }
}

/// What slot mates have in common.
#[derive(Clone, Copy, PartialEq)]
struct Class {
    is_float: bool,
    bits: u8,
    rate: VarFlags,
    /// None if the fragment shader does not read it, so that any mate will do.
    delivery: Option<(Interpolation, VarFlags)>,
    is_relaxed: bool,
    stream: u8,
}

impl Class {
    /// The class of a slot that holds both, if one may.
    fn join(self, other: Self) -> Option<Self> {
        let filled = |class: Self, from: Self| Self { delivery: class.delivery.or(from.delivery), ..class };
        Some(filled(self, other)).filter(|&joined| joined == filled(other, self))
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    taken: u8,
    class: Option<Class>,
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
pub(super) struct Grid<'a> {
    target: &'a Target,
    /// The producer and the consumer.
    stages: [Option<Stage>; 2],
    /// The other side is linked on its own, and must arrive at the same places.
    is_open: bool,
    /// Generic slots, then patch slots if those are numbered apart.
    slots: [Vec<Slot>; 2],
}

impl<'a> Grid<'a> {
    pub(super) fn new(target: &'a Target, stages: [Option<Stage>; 2], is_open: bool) -> Self {
        let slots = [(); 2].map(|()| vec![Slot::default(); target.slots.max(target.patch_slots) as usize]);
        Self { target, stages, is_open, slots }
    }

    fn allows(&self, packing: Packing) -> bool {
        self.target.packing.contains(packing)
    }

    /// The slots that a varying may take.
    fn slots_for(&mut self, varying: &Varying) -> &mut [Slot] {
        let is_patch = varying.has(VarFlags::PATCH);
        let count = if is_patch { self.target.patch_slots } else { self.target.slots };
        let table = usize::from(is_patch && !self.allows(Packing::SHARED_PATCH_NUMBERS));
        &mut self.slots[table][..count as usize]
    }

    fn class(&self, varying: &Varying, leaf: &Leaf) -> Class {
        let interpolation = match leaf.io.interpolation {
            _ if self.allows(Packing::MIX_INTERPOLATION) => Interpolation::None,
            stated if self.allows(Packing::UNQUALIFIED_IS_DISTINCT) => stated,
            stated => smooth_by_default(stated),
        };
        let sampling = if self.allows(Packing::MIX_SAMPLING) { VarFlags::EMPTY } else { leaf.io.flags & SAMPLING };
        let is_interpolated = (varying.shader.stage, varying.variable.mode) == (Stage::Fragment, Mode::Input);
        Class {
            is_float: leaf.scalar.is_float(),
            bits: if self.allows(Packing::MIX_WIDTHS) { 0 } else { leaf.scalar.bits },
            rate: leaf.io.flags
                & (VarFlags::PATCH | VarFlags::PER_PRIMITIVE | VarFlags::PER_VERTEX | VarFlags::PER_VIEW),
            delivery: is_interpolated.then_some((interpolation, sampling)),
            is_relaxed: leaf.io.precision >= Precision::Medium && !self.allows(Packing::MIX_PRECISION),
            stream: leaf.io.stream,
        }
    }

    /// Whether others may take the components that a varying leaves free in its slots.
    fn takes_mates(&self, varying: &Varying) -> bool {
        let types = &varying.shader.types;
        let is_plain = !varying.has(VarFlags::FOREIGN) && types.as_struct(types.without_arrays(varying.ty)).is_none();
        !self.is_open && is_plain && (varying.leaves.len() == 1 || self.allows(Packing::FILL_BESIDE_ARRAYS))
    }

    /// Takes the places of `located`. `read_as` is the side whose qualifiers count.
    pub(super) fn reserve(&mut self, located: &Varying, read_as: &Varying) -> Result<()> {
        let takes_mates = self.takes_mates(located);
        for (leaf, read) in located.leaves.iter().zip(&read_as.leaves) {
            let class = self.class(read_as, read);
            for (location, component) in components(leaf).filter(|place| !matches!(place.0, Location::Packed16(_))) {
                let (between, number, slots) = (self.stages, number(location), self.slots_for(located));
                let count = slots.len();
                let Some(slot) = slots.get_mut(number as usize) else {
                    bail!(
                        Limit,
                        "{located} reaches location {number}, but there are {count} slots {}",
                        describe(between)
                    );
                };
                // Overlaps within one side have been ruled out, so this is one across the two.
                if slot.taken >> component & 1 != 0 {
                    bail!(Mismatch, "{located} overlaps another varying at location {number} {}", describe(between));
                }
                slot.taken |= 1 << component;
                let joined = slot.class.map_or(Some(class), |known| known.join(class)).filter(|_| takes_mates);
                // No request has this class, so nothing joins such a slot.
                slot.class = joined.or(Some(Class { rate: VarFlags::FOREIGN, ..class }));
            }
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
        let leaf = &varying.leaves[0];
        let width = if self.takes_mates(varying) { (leaf.count * leaf.scalar.components()).min(4) } else { 4 };
        (width, slot_count(&varying.shader.types, varying.ty))
    }

    fn first_fit(&mut self, varying: &Varying) -> Result<(Location, u8)> {
        let (types, leaf) = (&varying.shader.types, &varying.leaves[0]);
        let ((width, height), class, between) = (self.shape(varying), self.class(varying, leaf), self.stages);
        // A matrix cannot be given a component.
        let last_start =
            if matches!(types[types.without_arrays(varying.ty)], Type::Matrix { .. }) { 0 } else { 4 - width };
        let starts = (0..=last_start).step_by(leaf.scalar.components() as usize);
        let mask = |start: u32| ((1u8 << width) - 1) << start;
        let fits = |slot: &Slot, start| {
            slot.taken & mask(start) == 0 && slot.class.is_none_or(|known| known.join(class).is_some())
        };

        let slots = self.slots_for(varying);
        let found = slots.windows(height as usize).enumerate().find_map(|(first, run)| {
            starts.clone().find(|&start| run.iter().all(|slot| fits(slot, start))).map(|start| (first, start))
        });
        let Some((first, start)) = found else {
            bail!(Limit, "{varying} does not fit in the {} slots {}", slots.len(), describe(between));
        };
        for slot in &mut slots[first..first + height as usize] {
            slot.taken |= mask(start);
            slot.class = slot.class.map_or(Some(class), |known| known.join(class));
        }
        let location = if varying.has(VarFlags::PATCH) { Location::Patch } else { Location::Generic };
        Ok((location(first as u32), start as u8))
    }
}

fn describe(stages: [Option<Stage>; 2]) -> String {
    match stages {
        [Some(producer), Some(consumer)] => format!("between the {producer} and {consumer} shaders"),
        [Some(producer), None] => format!("after the {producer} shader"),
        [None, Some(consumer)] => format!("before the {consumer} shader"),
        [None, None] => String::new(),
    }
}
