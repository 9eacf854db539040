//! Malformed modules, and those past a limit.

use super::tools::*;
use super::{vertex_assembly, FRAGMENT, VERTEX};
use stagelink::link::Packing;
use stagelink::{limits, spirv, ErrorKind};

fn message(module: &Module) -> String {
    failure(&[module], &[], &options(|_| ()))
}

fn edited(change: impl FnOnce(&mut Vec<u32>)) -> Module {
    let mut words = to_words(&assemble(&vertex_assembly("", "", "", "")));
    change(&mut words);
    from_words(&words)
}

#[test]
fn files_that_are_not_spirv_say_so() {
    assert_eq!(message(&vec![]), "a.spv: not SPIR-V: it is empty");
    for text in ["#version 450\r\nvoid main() {}\r\n", "\u{feff}// é\n", "; SPIR-V\nOpCapability Shader\n"] {
        assert_has(&message(&text.into()), &["a.spv: not SPIR-V: it looks like text"]);
    }
    assert_has(&message(&b"DXBC\0\0\0\0".into()), &["does not start with the magic number"]);
    assert_has(&message(&edited(|words| words[1] = 0x1_0700)), &["SPIR-V 1.7 is not supported"]);
}

#[test]
fn a_module_cut_at_any_byte_is_called_truncated() {
    let module = compile("vert", VERTEX);
    for length in 4..module.len() {
        assert_has(&message(&module[..length].to_vec()), &["a.spv", "truncated"]);
    }
}

#[test]
fn broken_references_are_named() {
    let cases = [
        ("", "OpStore %20 %77", "%77 is used as a value"),
        ("", "OpStore %20 %4", "%4 is used as a value"),
        ("", "%12 = OpFNegate %11 %11", "%11 is used as a type"),
        ("", "%12 = OpIAdd %2 %9 %9\n%13 = OpIAdd %5 %12 %9", "%12 is used as a value, but its type is void"),
        ("", "%12 = OpFunctionCall %2 %8", "%8 is used as a function"),
        ("", "%12 = OpFunctionCall %2 %1", "calls the entry point"),
        ("", "OpBranch %8\n%12 = OpLabel", "%8 is used as a block"),
        ("", "%12 = OpLabel", "block %10 has no terminator"),
        ("%30 = OpSpecConstantOp %5 IAdd %30 %9", "%12 = OpBitcast %4 %30", "%30 uses %30 before that is defined"),
        ("%30 = OpTypeArray %30 %9", "%12 = OpUndef %30", "the nesting of types"),
        ("%30 = OpTypeArray %4 %22", "%12 = OpUndef %30", "length of array type %30 is not a constant"),
    ];
    for (declarations, body, cause) in cases {
        assert_has(&message(&assemble(&vertex_assembly("", "", declarations, body))), &["a.spv: ", cause]);
    }
    assert_has(&message(&edited(|words| words[3] = 5)), &["outside the module's id bound of 5"]);
    assert_has(&message(&edited(|words| words[5] = 17)), &["opcode 17 at word 5 has too few words"]);
}

#[test]
fn an_interface_cannot_list_a_value_of_a_function() {
    let text = vertex_assembly("", "", "", "%12 = OpLoad %4 %22").replace("%20 %21 %22", "%20 %21 %22 %12");
    assert_has(&message(&assemble(&text)), &["lists %12, which is not defined outside functions"]);
}

#[test]
fn limits_are_named() {
    let nested: String =
        (100..200).map(|id| format!("%{id} = OpTypeStruct %{}\n", if id == 100 { 4 } else { id - 1 })).collect();
    let huge = "%30 = OpConstant %5 4000000000\n%199 = OpTypeArray %4 %30";
    let declaring = |declarations| assemble(&vertex_assembly("", "", declarations, "%12 = OpUndef %199"));
    let cases = [
        (edited(|words| words[3] = u32::MAX), "the id bound"),
        (edited(|words| words.resize(limits::MODULE_BYTES / 4 + 1, 1 << 16)), "the module's size"),
        (declaring(&nested), "the nesting of types"),
        (declaring(huge), "the length of an array"),
        (assemble(&vertex_assembly("", &"OpDecorate %20 Flat\n".repeat(300), "", "")), "names and decorations"),
    ];
    for (module, what) in cases {
        let error = spirv::read(&inputs(&[&module]), &[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert_has(&error.to_string(), &["a.spv: ", what, "above the limit"]);
    }
}

#[test]
fn one_of_very_many_entry_points_can_be_chosen() {
    let entries: String = (0..300).map(|index| format!("OpEntryPoint Vertex %1 \"e{index}\" %20 %21 %22\n")).collect();
    let module = assemble(&vertex_assembly("", "", "", "").replace("OpEntryPoint", &format!("{entries}OpEntryPoint")));
    let error = spirv::read(&inputs(&[&module]), &[]).unwrap_err();
    assert_eq!(error.to_string(), "the number of entry points to read is 301, above the limit of 256");
    assert_eq!(spirv::read(&inputs(&[&module]), &[spirv::Entry { stage: None, name: "e7" }]).unwrap().len(), 1);
}

#[test]
fn a_long_chain_of_constants_needs_no_stack() {
    let link = |id: u32| format!("%{id} = OpSpecConstantOp %5 IAdd %{} %9\n", if id == 100 { 9 } else { id - 1 });
    let chain = (100..20_000).map(link).collect::<String>() + "%30 = OpTypeArray %4 %19999";
    let module = assemble(&vertex_assembly("", "", &chain, "%12 = OpBitcast %4 %19999\n%13 = OpUndef %30"));
    assert_has(&spirv::read(&inputs(&[&module]), &[]).unwrap()[0].to_string(), &["19901"]);
}

#[test]
fn what_spirv_cannot_express_or_link_is_refused() {
    let pairs = options(|options| options.target.packing |= Packing::PAIR_16_BIT);
    assert_has(&failure(&[&edited(|_| ())], &[], &pairs), &["two 16-bit values in one component"]);
    let geometry = "#extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in; layout(passthrough, location = 0) in vec4 colour[]; void main() {}";
    assert_has(&message(&compile("geom", geometry)), &["a.spv: a passthrough geometry shader cannot be linked"]);
}

#[test]
fn changing_any_word_gives_an_error_or_a_module_that_reads_back() {
    let modules = [compile("vert", VERTEX), compile("frag", FRAGMENT)];
    for (index, module) in modules.iter().enumerate() {
        let words = to_words(module);
        for at in 0..words.len() {
            let mut changed = words.clone();
            changed[at] = [words[at] ^ 1, words[at] + 2, words[at].wrapping_sub(1 << 16)][at % 3];
            let changed = from_words(&changed);
            if let Ok(linked) = spirv::link(&inputs(&[&changed, &modules[1 - index]]), &[], &options(|_| ())) {
                let again = spirv::read(&inputs(&[&linked.modules[0], &linked.modules[1]]), &[]);
                assert!(again.is_ok(), "word {at} of module {index}: {again:?}");
            }
        }
    }
}

#[test]
fn sections_out_of_order_are_refused() {
    let capability_after_memory_model = edited(|words| {
        assert_eq!([words[5], words[7]], [2 << 16 | 17, 3 << 16 | 14]);
        words[5..10].rotate_left(2);
    });
    assert_has(&message(&capability_after_memory_model), &["opcode 17 at word 8 is in the wrong part"]);
}

#[test]
fn an_operand_past_the_bound_is_refused_before_a_new_id_can_take_it() {
    let mut words = to_words(&assemble(&vertex_assembly("", "", "", "OpMemoryBarrier %9 %77")));
    words[3] = 77;
    assert_has(&message(&from_words(&words)), &["%77 at word", "outside the module's id bound of 77"]);
}
