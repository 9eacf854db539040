//! Each test has a pipeline that a pass improves, and small changes to it that must each stop that.

mod boundary;
mod motion;
mod resources;

use crate::common::{self, check_sound};
use crate::interpreter::{self, Draw, Tolerance};
use stagelink::ir::Shader;

/// What passes made of a pipeline.
struct Passed {
    shaders: Vec<Shader>,
    /// The report, if it was asked for.
    notes: String,
}

/// Reads IR text without its first line.
#[track_caller]
fn parse(text: &str) -> Vec<Shader> {
    Shader::parse_all(&format!("stagelink 1\n{text}")).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Runs requests, as a pass test gives them.
#[track_caller]
fn run(requests: &str, text: &str) -> Passed {
    let (mut shaders, mut notes) = (parse(text), String::new());
    for request in requests.split(',') {
        notes += &stagelink::passes::run(request, &mut shaders).unwrap_or_else(|error| panic!("{error}\n{text}")).notes;
        shaders.iter().try_for_each(check_sound).unwrap_or_else(|fault| panic!("{fault}\n{text}"));
    }
    Passed { shaders, notes }
}

/// Pieces of a text, each with what replaces it everywhere.
type Change<'a> = &'a [(&'a str, &'a str)];

#[track_caller]
fn changed(text: &str, change: Change) -> String {
    change.iter().fold(text.into(), |text, (old, new)| {
        assert!(text.contains(old), "{old:?} is missing from:\n{text}");
        text.replace(old, new)
    })
}

/// Checks that `is_improved` holds of what `pass` makes of a text after each of `harmless`, and after none of `stopping`.
#[track_caller]
fn assert_improved(
    pass: impl Fn(&str) -> Passed,
    text: &str,
    is_improved: impl Fn(&Passed) -> bool,
    harmless: &[Change],
    stopping: &[Change],
) {
    for (changes, expected) in [(harmless, true), (stopping, false)] {
        for change in changes {
            let passed = pass(&changed(text, change));
            assert_eq!(is_improved(&passed), expected, "with {change:?}:\n{}{}", passed.notes, passed.text());
        }
    }
}

/// The same, where only the text as it is must be improved.
#[track_caller]
fn assert_stopped_by(requests: &str, text: &str, is_improved: impl Fn(&Passed) -> bool, changes: &[Change]) {
    assert_improved(|text| run(requests, text), text, is_improved, &[&[]], changes);
}

impl Passed {
    fn text(&self) -> String {
        self.shaders.iter().map(Shader::to_string).collect()
    }

    /// Checks that the interpreter draws what it does with the original text.
    #[track_caller]
    fn drawing_as(self, text: &str, tolerance: Tolerance) -> Self {
        let original = parse(text);
        for seed in 0..4 {
            let draw = |shaders| interpreter::run(shaders, &Draw { seed, ..Draw::default() }).unwrap();
            let verdict = draw(&original).admits(&draw(&self.shaders), tolerance);
            verdict.unwrap_or_else(|fault| panic!("{fault}\n{text}\n{}", self.text()));
        }
        self
    }

    fn slots(&self) -> u32 {
        common::slots(&self.notes)
    }

    fn fates(&self, varying: &str) -> Vec<&str> {
        common::fates(&self.notes, varying)
    }
}
