//! Which uniforms and operations another stage may have, and what removal must leave.

mod declarations;
#[cfg(feature = "spirv")]
mod modules;
mod operations;
mod removal;
mod speculation;
mod visibility;

use super::{assert_improved, changed, run, Change, Passed};
use crate::interpreter::Tolerance;

/// Links a text whose first line has the options. Braces may hold a struct's members on one line.
#[track_caller]
fn link(text: &str) -> Passed {
    let (options, shaders) = text.split_once('\n').unwrap();
    run(&format!("link_pipeline:report:costs=slots:{options}"), &unfolded(shaders))
}

fn unfolded(text: &str) -> String {
    let unfold = |line: &str| line.replace("{ ", "{\n").replace(", ", "\n").replace(" }", "\n}");
    text.lines().map(|line| if line.contains("{ ") { unfold(line) } else { line.into() } + "\n").collect()
}

/// The same, and checks that the result draws what the text does.
#[track_caller]
fn link_and_draw(text: &str) -> Passed {
    link(text).drawing_as(&unfolded(text.split_once('\n').unwrap().1), Tolerance::Exact)
}

/// Checks that the varying `sent` goes with each change of `allowed`, and stays with each of `refused`.
#[track_caller]
fn assert_moves(text: &str, allowed: &[Change], refused: &[Change]) {
    let moves = |passed: &Passed| {
        let fates = passed.fates("sent");
        assert!(!fates.is_empty(), "{}", passed.notes);
        !fates.contains(&"kept")
    };
    assert_improved(link, text, moves, allowed, refused);
}

/// The vertex shader declares `source`, and its `code` makes the float `%v`, which it sends. The fragment shader
/// declares `own`, and runs `own_code` after it has used that float.
fn pipeline(options: &str, [source, code]: [&str; 2], [own, own_code]: [&str; 2]) -> String {
    format!(
        "{options}
        shader vertex\n{source}
        out @sent: f32 location=0
        function @main {{\n{code}
          store @sent, %v
          return
        }}
        shader fragment\n{own}
        in @sent: f32 location=0
        function @main {{
          %sent = load @sent
          foreign %sent [1, known side_effect]\n{own_code}
          return
        }}"
    )
}

const NOTHING: [&str; 2] = ["", ""];
const BUFFER: &str = "block $U { k: f32 offset=16 }\nuniform_buffer @u: $U binding=0";
const SEND: &str = "%p = access @u, 0\n%v = load %p";
const USE: &str = "%q = access @own, 0\n%w = load %q\nforeign %w [2, known side_effect]";
