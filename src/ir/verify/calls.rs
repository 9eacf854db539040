//! No recursion, and calls of bounded depth.

use super::{Culprit, Verdict};
use crate::graph::Edges;
use crate::ir::{FunctionId, Op, Shader, Table};
use crate::{limits, Result};

pub(super) fn check(shader: &Shader) -> Verdict {
    // A sole function can call only the entry point, which the check of each call refuses.
    if shader.functions.len() == 1 {
        return Ok(());
    }
    let calls = shader.insts.iter().filter(|(_, inst)| inst.op == Op::Call);
    let callee_and_caller = |value, block| (shader.named::<FunctionId>(value, 0), shader.blocks[block].function);
    let pairs: Vec<_> = calls.filter_map(|(value, inst)| Some(callee_and_caller(value, inst.block?))).collect();
    let count = shader.functions.len();
    let callers = Edges::new(count, pairs.iter().copied());

    // Depths settle from the leaves up. Those of functions that can reach a cycle never do.
    let mut unsettled_calls = Table::filled(count, 0u32);
    pairs.iter().for_each(|&(_, caller)| unsettled_calls[caller] += 1);
    let mut depths = Table::filled(count, 0);
    let mut settled: Vec<_> = shader.functions.handles().filter(|&function| unsettled_calls[function] == 0).collect();
    while let Some(callee) = settled.pop() {
        for &caller in callers.from(callee) {
            depths[caller] = depths[caller].max(depths[callee] + 1);
            unsettled_calls[caller] -= 1;
            if unsettled_calls[caller] == 0 {
                settled.push(caller);
            }
        }
    }
    shader
        .functions
        .handles()
        .try_for_each(|id| Culprit::Function(id).blame(check_depth(unsettled_calls[id] == 0, depths[id])))
}

fn check_depth(is_finite: bool, depth: usize) -> Result<()> {
    ensure!(is_finite, "its calls lead to recursion");
    limits::check("the call depth", depth, limits::CALL_DEPTH)
}
