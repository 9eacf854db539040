//! Generates `src/spirv/generated.rs` from the grammar in `rspirv`, so that the library needs no crate.

use rspirv::grammar::{Instruction, OperandKind, OperandQuantifier, INSTRUCTION_TABLE};
use rspirv::spirv;
use std::collections::BTreeMap;

/// The names and numbers of an enum, without those for FPGAs and OpenCL devices.
macro_rules! enumerants {
    ($name:ident) => {
        (0..=0xffff)
            .filter_map(|number| Some(format!("{:?} = {number}", spirv::$name::from_u32(number)?)))
            .filter(|item| !item.contains("INTEL") && !item.contains("ALTERA"))
            .collect::<Vec<_>>()
    };
}

/// Joins items into lines that stay within the project's width.
fn wrap(items: &[String], separator: &str, indent: &str) -> String {
    let mut lines = vec![indent.to_owned()];
    for (index, item) in items.iter().enumerate() {
        if lines.last().unwrap().len() + item.len() > 114 {
            lines.push(indent.to_owned());
        }
        *lines.last_mut().unwrap() += &format!("{item}{}", if index + 1 < items.len() { separator } else { "" });
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

fn shape(instruction: &Instruction) -> String {
    use OperandKind::*;
    let is_id = |kind: &OperandKind| matches!(kind, IdRef | IdScope | IdMemorySemantics | PairIdRefIdRef);
    let kinds: Vec<_> = instruction.operands.iter().map(|operand| operand.kind).collect();
    let required = instruction.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One).count();
    let results = kinds.iter().take_while(|kind| matches!(kind, IdResultType | IdResult)).count();
    let ids = kinds[results..].iter().take_while(|kind| is_id(kind)).count();
    let rest = match &kinds[results + ids..] {
        [] => return format!("({required}, {results}, 0, Ids)"),
        [ImageOperands] => "LiteralThenIds",
        [MemoryAccess] | [MemoryAccess, MemoryAccess] => "MemoryAccesses",
        [TensorOperands | PairLiteralIntegerIdRef | PairIdRefLiteralInteger | LiteralSpecConstantOpInteger] => {
            "Unknown"
        }
        rest if !rest.iter().any(|kind| is_id(kind) || *kind == MemoryAccess) => "Literals",
        [first, rest @ ..] if *first != LiteralString && rest.iter().all(is_id) => "LiteralThenIds",
        _ => "Unknown",
    };
    format!("({required}, {results}, {ids}, {rest})")
}

fn generate() -> String {
    let mut text = String::from(
        "//! SPIR-V's numbers and operand layouts. Generated: `UPDATE=1 cargo test spirv::grammar` rewrites it.\n\n\
         #![allow(dead_code, non_upper_case_globals)]\n\n\
         use super::grammar::{Rest::*, Shape};\n\n\
         macro_rules! numbers {\n    ($module:ident: $($name:ident = $number:literal),*) => {\n        \
         pub(crate) mod $module {\n            $(pub(crate) const $name: u32 = $number;)*\n        }\n    };\n}\n",
    );
    let enums = [
        ("op", enumerants!(Op)),
        ("glsl", enumerants!(GlslStd450Op)),
        ("debug", enumerants!(NonsemanticShaderDebuginfo100Op)),
        ("built_in", enumerants!(BuiltIn)),
        ("capability", enumerants!(Capability)),
        ("class", enumerants!(StorageClass)),
        ("decoration", enumerants!(Decoration)),
        ("dim", enumerants!(Dim)),
        ("mode", enumerants!(ExecutionMode)),
        ("model", enumerants!(ExecutionModel)),
    ];
    for (module, items) in enums {
        text += &format!("\nnumbers! {{ {module}:\n{}\n}}\n", wrap(&items, ", ", "    "));
    }
    let mut by_shape = BTreeMap::<_, Vec<_>>::new();
    for instruction in INSTRUCTION_TABLE.iter() {
        by_shape.entry(shape(instruction)).or_default().push((instruction.opcode as u32).to_string());
    }
    text += "\n#[rustfmt::skip]\n#[allow(clippy::manual_range_patterns)]\n";
    text += "pub(super) const fn shape(opcode: u32) -> Option<Shape> {\n    Some(match opcode {\n";
    for (shape, opcodes) in by_shape {
        text += &format!("{} => Shape::new{shape},\n", wrap(&opcodes, " | ", "        "));
    }
    text + "        _ => return None,\n    })\n}\n"
}

#[test]
fn the_generated_grammar_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/spirv/generated.rs");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, generate()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == generate(), "{path} is stale: run this test with UPDATE=1");
}
