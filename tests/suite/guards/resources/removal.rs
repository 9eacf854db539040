//! What the code that stays still needs, once the rest has gone.

use super::{link_and_draw, pipeline, NOTHING};

#[test]
fn an_instruction_that_stays_keeps_its_operands_in_every_call_that_stays() {
    let calls = ["%x: f32x2 = call %a [@helper]", "%y: f32x2 = call %b [@helper]", "%z: f32x2 = call %c [@helper]"];
    for order in [[0, 1, 2], [1, 0, 2], [2, 1, 0]] {
        let source = "in @a: i32 location=0\nin @b: i32 location=1\nin @c: i32 location=2\nin @f: f32 location=3
            function @helper: f32x2 {
              %n: i32 = param
              %quotient = sdiv 100, %n
              %first: f32 = stof %quotient
              %second = load @f
              %both: f32x2 = construct %first, %second
              return %both
            }";
        let divisor = |name| format!("%{name}0 = load @{name}\n%{name} = or %{name}0, 1\n");
        let code = ["a", "b", "c"].map(divisor).concat()
            + &order.map(|at| calls[at]).join("\n")
            + "\n%first = extract %x [0]\n%second = extract %y [1]\n%v = fadd %first, %second";
        let text = pipeline("", [source, &code], NOTHING).replacen("function @main", "function @main entry", 1);
        let text = link_and_draw(&text).text();
        assert!(text.contains("load @b") && !text.contains("load @c"), "{text}");
    }
}

#[test]
fn an_index_becomes_a_constant_only_if_it_is_the_same_in_every_call() {
    let source = "in @all: [f32; 2] location=0
        function @pick: f32 {
          %index: i32 = param
          %p = access @all, %index
          %picked = load %p
          return %picked
        }";
    let link = |code: &str| {
        let text = pipeline("", [source, code], NOTHING).replacen("function @main", "function @main entry", 1);
        link_and_draw(&text).text()
    };
    assert!(link("%v: f32 = call 1 [@pick]").contains("access @all, 1"));
    link("%a: f32 = call 0 [@pick]\n%b: f32 = call 1 [@pick]\n%v = fsub %a, %b");
}

#[test]
fn debug_information_goes_with_the_value_that_it_describes() {
    let code = "%v = load @x\n%dead = fneg %v\nforeign %dead [3, known annotation]\nforeign %v [4, known annotation]";
    let text = link_and_draw(&pipeline("", ["in @x: f32 location=0", code], NOTHING)).text();
    assert!(!text.contains("[3, ") && text.contains("[4, "), "{text}");
}

#[test]
fn a_branch_that_is_decided_gets_a_constant_condition() {
    let code = "%v = load @x
          %c = slt 1, 2
          branch %c [then, join]
        then:
          foreign %v [3, known side_effect]
          jump [join]
        join:";
    let text = link_and_draw(&pipeline("", ["in @x: f32 location=0", code], NOTHING)).text();
    assert!(text.contains("branch true"), "{text}");
}

#[test]
fn a_dead_branch_is_steered_beside_a_loop_that_has_no_exit() {
    let code = "%v = load @x
          %c = flt %v, 0.0
          branch %c [idle, join]
        idle:
          jump [join]
        forever:
          foreign %v [3, known discard]
          jump [forever]
        join:
          branch %c [forever, done]
        done:";
    let text = super::link(&pipeline("", ["in @x: f32 location=0", code], NOTHING)).text();
    assert!(text.contains("branch false") && text.contains("branch %"), "{text}");
}
