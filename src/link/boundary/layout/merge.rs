//! One whole vector for each slot, for languages that cannot put two variables in one.

use super::items::Form;
use super::{Layout, PackedVarying, Shapes};
use crate::ir::slots::Cell;
use crate::ir::{Scalar, ScalarKind, Span};
use crate::link::boundary::lanes::Lanes;
use crate::link::boundary::target::Packing;

impl Layout {
    /// Joins the vectors of each slot into one that starts at component 0. Returns whether all that can
    /// move now has its slots to itself.
    pub(super) fn merge_slots(&mut self, lanes: &Lanes, shapes: &Shapes, packing: Packing) -> bool {
        let assignments = self.assignments(lanes);
        let assigned = assignments.items().iter().flatten();
        let unsplit = assigned.filter(|assigned| self.varyings[assigned.varying].form != Form::Vector);
        let mut unsplit_slots: Vec<_> = unsplit.map(|assigned| assigned.cell.location).collect();
        unsplit_slots.sort_unstable();

        let mut old = std::mem::take(&mut self.varyings).items().to_vec();
        old.sort_by_key(|varying| varying.cell);
        let mut is_whole = true;
        for mates in old.chunk_by(|a, b| a.cell.location == b.cell.location) {
            let is_open = unsplit_slots.binary_search(&mates[0].cell.location).is_err();
            if let Some(merged) = is_open.then(|| self.merged(mates, lanes, shapes, packing)).flatten() {
                self.varyings.push(merged);
                continue;
            }
            for varying in mates {
                let is_alone = varying.form != Form::Vector && varying.cell.component == 0;
                is_whole &= is_alone || varying.form == Form::Fixed;
                self.varyings.push(varying.clone());
            }
        }
        is_whole
    }

    /// None if the shaders put together what one variable cannot hold.
    fn merged(
        &mut self,
        mates: &[PackedVarying],
        lanes: &Lanes,
        shapes: &Shapes,
        packing: Packing,
    ) -> Option<PackedVarying> {
        let own: Vec<_> = mates.iter().flat_map(|mate| self.lanes_of(mate)).copied().collect();
        let classes = mates
            .iter()
            .flat_map(|mate| self.lanes_of(mate).iter().map(|&lane| mate.class.unwrap_or(shapes.lanes[lane].class)));
        let (class, scalar) = (classes.clone().next()?, lanes[own[0]].scalar);
        classes.clone().all(|other| other.key(packing) == class.key(packing)).then_some(())?;
        let is_mixed = own.iter().any(|&lane| lanes[lane].scalar != scalar);
        Some(PackedVarying {
            lanes: Span::append(&mut self.lanes, &own),
            cell: Cell { component: 0, ..mates[0].cell },
            form: Form::Vector,
            retyped: is_mixed.then_some(Scalar { kind: ScalarKind::Uint, ..scalar }),
            class: Some(class),
            need: mates.iter().map(|mate| mate.need).max()?,
        })
    }
}
