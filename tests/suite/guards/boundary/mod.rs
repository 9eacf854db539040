//! What may be removed, folded, or put in one slot.

mod builtins;
mod declarations;
mod folding;
mod indexing;
mod packing;
mod state;

use super::{assert_stopped_by, changed, parse, run, Change, Passed};

const LINK: &str = "link_pipeline:report";
const GEOMETRY: &str = "geometry input_primitive=points output_primitive=points vertices_out=2";

fn link(options: &str, text: &str) -> Passed {
    run(&format!("{LINK}:{options}"), text)
}

/// The name and the type in a declaration such as `a: f32 location=0`.
fn name_and_type(declaration: &str) -> (&str, &str) {
    let (name, rest) = declaration.split_once(": ").unwrap();
    (name, rest.split(" location").next().unwrap())
}

/// A shader that gives each output a value of which nothing is known.
fn writer(head: &str, outputs: &[&str]) -> String {
    let (mut declarations, mut code) = (String::new(), String::new());
    for (tag, output) in outputs.iter().enumerate() {
        let (name, ty) = name_and_type(output);
        declarations += &format!("out @{output}\n");
        code += &format!("%{name}: {ty} = foreign [{tag}, unknown]\nstore @{name}, %{name}\n");
    }
    let emit = if head.starts_with("geometry") { "emit_vertex [0]\n" } else { "" };
    format!("shader {head}\n{declarations}function @main {{\n{code}{emit}return\n}}\n")
}

/// A shader that needs all of each input.
fn reader(head: &str, inputs: &[&str]) -> String {
    let (mut declarations, mut code) = (String::new(), String::new());
    for input in inputs {
        let (name, _) = name_and_type(input);
        declarations += &format!("in @{input}\n");
        code += &format!("%{name} = load @{name}\nforeign %{name} [1, known side_effect]\n");
    }
    format!("shader {head}\n{declarations}function @main {{\n{code}return\n}}\n")
}

/// A vertex and a fragment shader that declare these varyings alike.
fn passing(varyings: &[&str]) -> String {
    writer("vertex", varyings) + &reader("fragment", varyings)
}

/// Has the reader of `a` take one element, at an index of which nothing is known.
const INDEX_A: (&str, &str) = ("%a = load @a", "%i: i32 = foreign [9, unknown]\n%at = access @a, %i\n%a = load %at");

impl Passed {
    /// Whether the text of the first shader contains this.
    fn producer_has(&self, piece: &str) -> bool {
        self.shaders[0].to_string().contains(piece)
    }

    /// Whether that of the last does.
    fn consumer_has(&self, piece: &str) -> bool {
        self.shaders.last().unwrap().to_string().contains(piece)
    }

    #[track_caller]
    fn assert(&self, holds: impl Fn(&Self) -> bool) {
        assert!(holds(self), "{}{}", self.notes, self.text());
    }
}

/// Checks that linking leaves both shaders as they are.
#[track_caller]
fn assert_unchanged(options: &str, text: &str) {
    assert_eq!(link(options, text).text(), Passed { shaders: parse(text), notes: String::new() }.text());
}

/// Checks that `is_improved` holds with some options, and with no further one from `stoppers`.
#[track_caller]
fn assert_stopped_by_options(options: &str, text: &str, is_improved: impl Fn(&Passed) -> bool, stoppers: &[&str]) {
    link(options, text).assert(&is_improved);
    for stopper in stoppers {
        link([options, stopper].join(":").trim_start_matches(':'), text).assert(|passed| !is_improved(passed));
    }
}
