//! The report as text for a terminal.

use super::{Boundary, Fate, Place, Report, Slot, StageReport, Unused, Varying};
use crate::plain::Plain;
use std::collections::BTreeMap;
use std::fmt::{Display, Formatter, Result};

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// A longer cell overflows its column, so that one long name doesn't pad every row.
const WIDEST_COLUMN: usize = 48;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        self.boundaries.iter().try_for_each(|boundary| write_boundary(f, boundary))?;
        self.stages.iter().try_for_each(|stage| write_stage(f, stage))?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {}", Plain(warning)))
    }
}

fn write_boundary(f: &mut Formatter<'_>, boundary: &Boundary) -> Result {
    let consumer = boundary.consumer.map_or("(no stage)", |stage| stage.name());
    let (before, after) = (count(boundary.before.len(), "slot"), boundary.after.len());
    writeln!(f, "{} -> {consumer}: {before} before, {after} after", boundary.producer)?;
    write_table(f, &slot_map(boundary))?;
    let fates: Vec<_> = boundary.varyings.iter().map(|varying| [varying.name.clone(), fate(varying)]).collect();
    write_table(f, &fates)?;
    writeln!(f)
}

fn slot_map(boundary: &Boundary) -> Vec<[String; 3]> {
    let mut rows = BTreeMap::new();
    for (column, slots) in [(1, &boundary.before), (2, &boundary.after)] {
        for slot in slots {
            let empty = || [slot_name(slot.patch, slot.location), String::new(), String::new()];
            rows.entry((slot.patch, slot.location)).or_insert_with(empty)[column] = contents(slot);
        }
    }
    let heading = (!rows.is_empty()).then(|| ["slot", "before", "after"].map(String::from));
    heading.into_iter().chain(rows.into_values()).collect()
}

/// A slot's components, with neighbours from one vector joined: `uv.xy fog -`.
fn contents(slot: &Slot) -> String {
    let mut text = String::new();
    let mut open_vector = None;
    for name in slot.components.iter().map(|name| name.as_deref().unwrap_or("-")) {
        let split = name.rsplit_once('.').filter(|(_, axis)| AXES.contains(axis));
        match split {
            Some((vector, axis)) if open_vector == Some(vector) => text.push_str(axis),
            _ => text.extend([if text.is_empty() { "" } else { " " }, name]),
        }
        open_vector = split.map(|(vector, _)| vector);
    }
    text
}

fn fate(varying: &Varying) -> String {
    let destination = match (varying.fate, varying.to) {
        (Fate::Moved, Some(place)) => format!(" to {}", place_name(place)),
        (Fate::Added, Some(place)) => format!(" at {}", place_name(place)),
        _ => String::new(),
    };
    let colon = if varying.reason.is_empty() { "" } else { ": " };
    let forgone =
        varying.cost_of_moving.map(|cost| format!("; computing it there would cost {cost:+}")).unwrap_or_default();
    format!("{}{destination}{colon}{}{forgone}", varying.fate, varying.reason)
}

fn slot_name(patch: bool, location: u32) -> String {
    format!("{}{location}", if patch { "patch " } else { "" })
}

fn place_name(place: Place) -> String {
    format!("{}.{}", slot_name(place.patch, place.location), AXES[usize::from(place.component) % AXES.len()])
}

fn write_stage(f: &mut Formatter<'_>, stage: &StageReport) -> Result {
    let added = count(stage.instructions_added as usize, "instruction");
    writeln!(f, "{}: {added} added, {} removed", stage.stage, stage.instructions_removed)?;
    if let Some((before, after)) = stage.cost_before.zip(stage.cost_after) {
        writeln!(f, "  cost was {before}, is {after}")?;
    }
    stage.unused_attributes.iter().try_for_each(|unused| write_unused(f, "attribute", unused))?;
    stage.unused_resources.iter().try_for_each(|unused| write_unused(f, "resource", unused))
}

fn write_unused(f: &mut Formatter<'_>, kind: &str, unused: &Unused) -> Result {
    write!(f, "  unused {kind}")?;
    if !unused.name.is_empty() {
        write!(f, " {}", Plain(&unused.name))?;
    }
    match (unused.descriptor, unused.location) {
        (Some((set, binding)), _) => writeln!(f, " (set {set}, binding {binding})"),
        (None, Some(location)) => writeln!(f, " (location {location})"),
        (None, None) => writeln!(f),
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Writes a blank line and the rows in aligned columns, or nothing if there are no rows.
fn write_table<const COLUMNS: usize>(f: &mut Formatter<'_>, rows: &[[String; COLUMNS]]) -> Result {
    let rows: Vec<_> = rows.iter().map(|row| row.each_ref().map(|cell| Plain(cell).to_string())).collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count().min(WIDEST_COLUMN)).max().unwrap_or(0)
    });
    if !rows.is_empty() {
        writeln!(f)?;
    }
    rows.iter().try_for_each(|row| {
        let line: String =
            row.iter().zip(widths).flat_map(|(cell, width)| ["  ".into(), format!("{cell:width$}")]).collect();
        writeln!(f, "{}", line.trim_end())
    })
}
