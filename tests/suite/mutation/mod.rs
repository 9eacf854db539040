//! Seeded mutation tests of the SPIR-V and text readers and the passes behind them. `fuzz/` runs the same for longer.

mod edits;
pub mod exercise;

use crate::common::files;
use crate::generator::{pipeline, Focus};
use crate::random::{seeds, Random};
use std::collections::BTreeMap;
use std::fs;
use std::panic::catch_unwind;

/// Saves each input that fails under the target directory.
fn check(
    count: u64,
    extension: &str,
    start: impl Fn(&mut Random) -> Vec<u8>,
    edit: fn(&[u8], &mut Random) -> Vec<u8>,
    exercise: fn(&[u8]) -> bool,
) {
    let (mut accepted, mut failures) = (0, Vec::new());
    for seed in seeds(count) {
        let mut random = Random(seed);
        let mut data = start(&mut random);
        (0..1 + random.below(3)).for_each(|_| data = edit(&data, &mut random));
        match catch_unwind(|| exercise(&data)) {
            Ok(is_accepted) => accepted += usize::from(is_accepted),
            Err(_) => {
                failures.push(format!("{}/mutation-{seed}.{extension}", env!("CARGO_TARGET_TMPDIR")));
                fs::write(&failures[failures.len() - 1], data).unwrap();
            }
        }
    }
    assert!(failures.is_empty(), "these inputs fail: {failures:#?}");
    let total = seeds(count).count();
    assert!((total / 8..total).contains(&accepted), "the reader accepts {accepted} of {total} inputs");
}

#[test]
fn edited_test_files() {
    let texts: Vec<_> = files("tests", "slk").iter().map(|path| fs::read(path).unwrap()).collect();
    check(2000, "slk", |random| random.pick(&texts), edits::edit_text, exercise::text);
}

#[test]
fn edited_generated_pipelines() {
    check(100, "generated.slk", |random| pipeline(random, Focus::Any).into_bytes(), edits::edit_text, exercise::text);
}

#[test]
fn edited_examples() {
    let mut pipelines = BTreeMap::<_, Vec<u8>>::new();
    for path in files("examples", "spv") {
        pipelines.entry(path.parent().map(ToOwned::to_owned)).or_default().extend(fs::read(&path).unwrap());
    }
    let pipelines: Vec<_> = pipelines.into_values().collect();
    check(400, "spv", |random| random.pick(&pipelines), edits::edit_spirv, exercise::spirv);
}

#[test]
fn every_truncation_of_a_text() {
    let text = include_bytes!("../../text/everything.slk");
    let accepted = (0..text.len()).filter(|&length| exercise::text(&text[..length]));
    assert_eq!(accepted.collect::<Vec<_>>(), [text.len() - 1]);
}
