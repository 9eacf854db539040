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

use super::{changed, run, Change, Passed};
use crate::interpreter::{self, Draw, Tolerance};
use stagelink::ir::Shader;

/// Links a pipeline, and checks that it draws what it did.
#[track_caller]
fn link(text: &str) -> Passed {
    let options = text.lines().next().unwrap().trim_start_matches("// ");
    let passed = run(&format!("link_pipeline:report:{options}"), text);
    let original = Shader::parse_all(&format!("stagelink 1\n{text}")).unwrap();
    let tolerance = if options.contains("move_code") { Tolerance::Rounding } else { Tolerance::Exact };
    for seed in 0..4 {
        let draw = |shaders| interpreter::run(shaders, &Draw { seed, ..Draw::default() }).unwrap();
        if let Err(fault) = draw(&original).admits(&draw(&passed.shaders), tolerance) {
            panic!("{fault}\n{text}\n{}", passed.text());
        }
    }
    passed
}

/// Checks that a pipeline is improved, that it still is after each of `harmless`, and not after any of `stopping`.
#[track_caller]
fn check(text: &str, is_improved: impl Fn(&Passed) -> bool, harmless: &[Change], stopping: &[Change]) {
    for (changes, expected) in [(&[&[][..]][..], true), (harmless, true), (stopping, false)] {
        for change in changes {
            let passed = link(&changed(text, change));
            assert_eq!(is_improved(&passed), expected, "with {change:?}:\n{}{}", passed.notes, passed.text());
        }
    }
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
