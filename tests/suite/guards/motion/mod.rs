//! Which arithmetic may cross a boundary.
//!
//! Each pipeline opens with a comment that holds the linker's options, so that a change can reach those too.

mod blends;
mod exits;
mod growth;
mod hoisting;
mod new_varyings;
mod rebuilding;
mod uniforms;

use super::{assert_improved, changed, run, Change, Passed};
use crate::interpreter::Tolerance;

/// Links a pipeline, and checks that it draws what it did.
#[track_caller]
fn link(text: &str) -> Passed {
    let options = text.lines().next().unwrap().trim_start_matches("// ");
    let tolerance = if options.contains("move_code") { Tolerance::Rounding } else { Tolerance::Exact };
    run(&format!("link_pipeline:report:{options}"), text).drawing_as(text, tolerance)
}

/// Checks that a pipeline is improved, that it still is after each of `harmless`, and not after any of `stopping`.
#[track_caller]
fn check(text: &str, is_improved: impl Fn(&Passed) -> bool, harmless: &[Change], stopping: &[Change]) {
    assert_improved(link, text, is_improved, &[&[&[][..]], harmless].concat(), stopping);
}

/// Whether the consumer does without some part of a varying that it read.
fn goes(varying: &str) -> impl Fn(&Passed) -> bool + '_ {
    move |passed| {
        let fates = passed.fates(varying);
        assert!(!fates.is_empty(), "{varying} is missing from:\n{}", passed.notes);
        fates.iter().any(|fate| ["constant", "duplicate", "uniform", "rebuilt", "hoisted"].contains(fate))
    }
}

/// Whether the last stage has lost a piece of its text.
fn loses(piece: &str) -> impl Fn(&Passed) -> bool + '_ {
    move |passed| !passed.shaders.last().unwrap().to_string().contains(piece)
}
