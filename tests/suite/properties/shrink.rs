//! Making a failing case as small as it can be while it fails in the same way.

use super::case::Case;
use stagelink::ir::{Op, Shader, Value};

/// The step and the kind of failure, without the details.
fn kind(case: &Case) -> Option<Vec<String>> {
    case.judge().err().map(|fault| fault.split(": ").take(2).map(str::to_owned).collect())
}

pub fn shrink(mut case: Case) -> Case {
    let wanted = kind(&case);
    let mut attempt = |case: &mut Case, edit: &dyn Fn(&mut Case) -> bool| {
        let mut smaller = case.clone();
        let is_valid = edit(&mut smaller) && smaller.shaders.iter().all(|shader| shader.verify().is_ok());
        smaller.shaders.iter_mut().filter(|_| is_valid).for_each(Shader::refresh_masks);
        let still_fails = is_valid && kind(&smaller) == wanted;
        if still_fails {
            *case = smaller;
        }
        still_fails
    };
    for step in (0..case.steps.len()).rev() {
        attempt(&mut case, &|case| !case.steps.remove(step).is_empty());
    }
    while shrink_code(&mut case, &mut attempt) {}
    case
}

type Attempt<'a> = &'a mut dyn FnMut(&mut Case, &dyn Fn(&mut Case) -> bool) -> bool;

fn shrink_code(case: &mut Case, attempt: Attempt) -> bool {
    let mut progress = false;
    for stage in (0..case.shaders.len()).rev() {
        for inst in case.shaders[stage].placed().rev().collect::<Vec<_>>() {
            for choice in 0..3 {
                progress |= attempt(case, &|case| simplify(&mut case.shaders[stage], inst, choice));
            }
        }
        for id in case.shaders[stage].variables().map(|(id, _)| id).collect::<Vec<_>>() {
            progress |= attempt(case, &|case| {
                case.shaders[stage].remove_variable(id);
                true
            });
        }
        progress |= attempt(case, &|case| without_dead_text(&mut case.shaders[stage]));
    }
    progress
}

/// Removes an instruction, or puts something simpler in its place.
fn simplify(shader: &mut Shader, inst: Value, choice: usize) -> bool {
    let (op, ty, args) = (shader[inst].op, shader[inst].ty, shader.args(inst).to_vec());
    let replacement = match (op, choice) {
        (Op::Removed | Op::Param, _) => return false,
        (Op::Branch | Op::Switch, _) => return decide(shader, inst, choice),
        _ if op.is_terminator() => return false,
        (_, 0) if ty == shader.types.void() => inst,
        (_, 0) if shader.types.pointee(ty).is_none() => shader.create(Op::Const, ty, &[], &[]),
        _ => match args.iter().filter(|&&arg| shader[arg].ty == ty).nth(choice.max(1) - 1) {
            Some(&arg) => arg,
            None => return false,
        },
    };
    for user in shader.placed().collect::<Vec<_>>() {
        shader.args_mut(user).iter_mut().filter(|arg| **arg == inst).for_each(|arg| *arg = replacement);
    }
    shader.remove(inst);
    remove_unused(shader);
    true
}

/// Makes a branch or switch a jump, which the verifier accepts once no phi needs the other edges.
fn decide(shader: &mut Shader, inst: Value, choice: usize) -> bool {
    let Some(target) = shader[inst].block().and_then(|block| shader.successors(block).nth(choice)) else {
        return false;
    };
    shader.redefine(inst, Op::Jump, &[], &[stagelink::ir::Handle::index(target) as u64]);
    remove_unused(shader);
    true
}

fn remove_unused(shader: &mut Shader) {
    let mut uses = std::collections::HashMap::new();
    shader.placed().flat_map(|inst| shader.args(inst)).for_each(|&arg| *uses.entry(arg).or_insert(0) += 1);
    for inst in shader.placed().rev().collect::<Vec<_>>() {
        let op = shader[inst].op;
        if uses.get(&inst).is_none_or(|&count| count == 0) && !op.has_effect() && op != Op::Foreign {
            shader.args(inst).iter().for_each(|arg| *uses.get_mut(arg).unwrap() -= 1);
            shader.remove(inst);
        }
    }
}

/// Drops a function or block that nothing names, or joins two blocks, which only the text allows.
fn without_dead_text(shader: &mut Shader) -> bool {
    let text = shader.to_string();
    let lines: Vec<_> = text.lines().collect();
    for (start, line) in lines.iter().enumerate() {
        let length = |is_end: fn(&str) -> bool| lines[start + 1..].iter().position(|line| is_end(line));
        let range = match line.strip_prefix("  jump [").and_then(|rest| rest.strip_suffix(']')) {
            Some(target) if lines[start + 1] == format!("{target}:") => start..start + 2,
            _ if line.starts_with("function") && !line.contains("@main") => {
                start..start + 2 + length(|line| line == "}").unwrap()
            }
            _ if line.ends_with(':') && *line != "b0:" => {
                start..start + 1 + length(|line| !line.starts_with(' ')).unwrap()
            }
            _ => continue,
        };
        if let Ok(smaller) = [&lines[..range.start], &lines[range.end..]].concat().join("\n").parse() {
            *shader = smaller;
            return true;
        }
    }
    false
}
