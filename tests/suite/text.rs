//! The IR's text form.

use crate::common::{check_sound, difference};
use stagelink::ir::Shader;
use stagelink::ErrorKind;

const EVERYTHING: &str = include_str!("../text/everything.slk");

fn reprinted(text: &str) -> String {
    format!("{:#}", text.parse::<Shader>().unwrap())
}

fn error(body: &str) -> String {
    format!("stagelink 1\nshader vertex\n{body}").parse::<Shader>().unwrap_err().to_string()
}

#[test]
fn every_piece_of_syntax_prints_as_it_was_written() {
    assert_eq!(difference(EVERYTHING, &reprinted(EVERYTHING)), "");
    check_sound(&EVERYTHING.parse().unwrap()).unwrap();
}

#[test]
fn origins_appear_only_on_request() {
    let text = EVERYTHING.parse::<Shader>().unwrap().to_string();
    assert!(!text.contains("origin=") && text.contains("construct -0.0, 1e-7"), "{text}");
}

#[test]
fn line_ends_byte_order_marks_tabs_and_comments_change_nothing() {
    let saved = format!("\u{feff}// note\r\n\r\n{}", EVERYTHING.replace("  ", "\t").replace('\n', "\t// note\r\n"));
    assert_eq!(reprinted(&saved), EVERYTHING);
    assert_eq!(reprinted(EVERYTHING.replace('\n', "\r\n").replace(": ", ":\t").trim_end()), EVERYTHING);
}

#[test]
fn names_stay_plain_text() {
    let mut shader: Shader = EVERYTHING.parse().unwrap();
    let (id, _) = shader.variables().next().unwrap();
    for name in ["a\nb", "\u{1b}[2J", "\u{202e}x", "// no", "7", "a#1", "\"\\", " ", "\u{85}\u{2028}\0"] {
        shader[id].name = name.into();
        let text = shader.to_string();
        assert!(text.chars().all(|c| matches!(c, ' '..='~' | '\n' | 'é')), "{text}");
        assert_eq!(text.parse::<Shader>().unwrap()[id].name, name);
    }
}

#[test]
fn evident_types_may_be_left_out() {
    let text = "stagelink 1\nshader vertex\nin @m: f32x2x2\nfunction @main {\n\
        %column = access @m, 1\n%v = load %column\n%scaled = fmul 2.0, %v\n%less = flt %v, %scaled\n\
        %x = extract %v [0]\n%wide = shuffle %v [0, 0, 1]\nreturn\n}";
    let printed = reprinted(text);
    let types: Vec<_> = printed.lines().filter_map(|line| line.split_once(" = ")?.0.split(": ").nth(1)).collect();
    assert_eq!(types, ["*f32x2", "f32x2", "f32x2", "boolx2", "f32", "f32x3"]);
}

#[test]
fn one_text_holds_several_shaders() {
    let joined = format!("{EVERYTHING}{EVERYTHING}shader compute workgroup_size=8,4,1\nfunction @main {{\nreturn\n}}");
    let shaders = Shader::parse_all(&joined).unwrap();
    assert_eq!((shaders.len(), shaders[2].info.workgroup_size), (3, [8, 4, 1]));
    assert!(joined.parse::<Shader>().unwrap_err().to_string().contains("3 shaders"));
}

#[test]
fn errors_give_line_and_column() {
    let cases = [
        ("in @a: vec4", "line 3, column 8: expected a type, found \"vec4\""),
        ("in @\"é\": f32 smoth", "line 3, column 14: expected a qualifier, found \"smoth\""),
        ("in @a: f32\nout @a: f32", "line 4, column 5: this variable is already declared"),
        ("in @\"a: f32", "line 3, column 5: this name lacks its closing quote"),
        ("function @f {\n  return", "line 3, column 14: this brace is never closed"),
        ("function @f {\n  %a = load @b\n}", "line 4, column 13: expected a declared variable, found \"@b\""),
        ("function @f {\n  return %a\n}", "line 4, column 10: expected a defined value, found \"%a\""),
        ("function @f {\n  jump [b]\n}", "line 4, column 9: expected a block of this function, found \"b]\""),
        ("%a: u8 = const [256]", "line 3, column 17: expected a value of type u8, found \"256]\""),
        ("%a = stof 1", "line 3, column 1: the type of this result must be stated"),
        (
            "in @a: f32 component=4\nfunction @f {\nreturn\n}",
            "line 3: vertex shader: variable \"a\": component 4 is not from 0 to 3",
        ),
    ];
    for (body, message) in cases {
        assert_eq!(error(body), message);
    }
}

#[test]
fn the_version_is_checked() {
    let kind = |text: &str| text.parse::<Shader>().unwrap_err().kind();
    assert_eq!(kind(&EVERYTHING.replace("stagelink 1", "stagelink 2")), ErrorKind::Unsupported);
    assert_eq!(["#version 450", "", "stagelink 1"].map(kind), [ErrorKind::InvalidShader; 3]);
}

#[test]
fn the_example_in_the_manual_is_valid() {
    let example = include_str!("../../docs/ir.md").split("```").nth(1).unwrap();
    assert_eq!(example.parse::<Shader>().unwrap().variables().count(), 4);
}
