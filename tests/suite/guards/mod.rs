//! Each test has a pipeline that a pass improves, and small changes to it that must each stop that.

mod boundary;

mod motion;

mod resources;

use crate::common::{self, check_sound};
use stagelink::ir::Shader;

/// What passes made of a pipeline.
struct Passed {
    shaders: Vec<Shader>,
    /// The report, if it was asked for.
    notes: String,
}

/// Runs requests, as a pass test gives them, on IR text without its first line.
#[track_caller]
fn run(requests: &str, text: &str) -> Passed {
    let mut shaders =
        Shader::parse_all(&format!("stagelink 1\n{text}")).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut notes = String::new();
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

/// Checks that `is_improved` holds of a pipeline, and of none of its changed forms.
#[track_caller]
fn assert_stopped_by(requests: &str, text: &str, is_improved: impl Fn(&Passed) -> bool, changes: &[Change]) {
    for change in [&[][..]].iter().chain(changes) {
        let passed = run(requests, &changed(text, change));
        assert_eq!(is_improved(&passed), change.is_empty(), "with {change:?}:\n{}{}", passed.notes, passed.text());
    }
}

impl Passed {
    fn text(&self) -> String {
        self.shaders.iter().map(Shader::to_string).collect()
    }

    fn slots(&self) -> u32 {
        common::slots(&self.notes)
    }

    fn fates(&self, varying: &str) -> Vec<&str> {
        common::fates(&self.notes, varying)
    }
}
