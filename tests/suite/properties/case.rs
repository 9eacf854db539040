//! Running passes on a pipeline, and judging each result against what came before.

use super::interfaces;
use crate::common::check_sound;
use crate::interpreter::{run, Draw, Tolerance};
use stagelink::ir::{Location, Mode, Op, Shader, VarFlags};
use stagelink::link::Packing;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// A pipeline and what to do with it.
#[derive(Clone)]
pub struct Case {
    pub shaders: Vec<Shader>,
    /// Requests for passes, or the name of a step of the tests' own.
    pub steps: Vec<String>,
    pub draw: Draw,
}

/// What the last step of a case did.
#[derive(Default)]
pub struct Effect {
    /// False if the pipeline has no meaning for the draw.
    pub is_conclusive: bool,
    /// False if it has undefined behaviour of its own, which hides more of that kind.
    pub is_defined: bool,
    pub changed: bool,
    pub saved_slots: bool,
    pub notes: String,
}

/// Removes the inputs and outputs that lowering has left unused, as drivers do.
pub const DROP_VARIABLES: &str = "(drop variables)";
/// Takes away the locations of varyings, and runs `match_varyings`.
pub const MATCH_BY_NAME: &str = "(match by name)";

/// Runs `remove_unused_io_vars` on both sides of each interface.
pub const REMOVE_BY_MASKS: &str = "(remove by masks)";

fn remove_by_masks(shaders: &mut [Shader]) -> stagelink::Result<bool> {
    let mut changed = false;
    for producer in 0..shaders.len() - 1 {
        for (own, mode, other, other_mode) in
            [(producer, Mode::Output, producer + 1, Mode::Input), (producer + 1, Mode::Input, producer, Mode::Output)]
        {
            let used = interfaces::used_slots(&shaders[other], other_mode);
            changed |= stagelink::link::remove_unused_io_vars(&mut shaders[own], mode, &used)?;
        }
    }
    Ok(changed)
}

fn drop_variables(shader: &mut Shader) {
    let operands = shader.placed().flat_map(|inst| shader.args(inst));
    let used: Vec<_> = operands.filter(|&&arg| shader[arg].op == Op::Var).map(|&arg| shader.named(arg, 0)).collect();
    let all = shader.variables_of(Mode::Input).chain(shader.variables_of(Mode::Output));
    let unused = all.filter(|(id, variable)| !used.contains(id) && variable.initializer.is_none());
    unused.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| shader.remove_variable(id));
}

fn forget_locations(shaders: &mut [Shader]) {
    for pair in 1..shaders.len() {
        for (shader, mode) in shaders[pair - 1..].iter_mut().zip([Mode::Output, Mode::Input]) {
            for id in shader.variables_of(mode).map(|(id, _)| id).collect::<Vec<_>>() {
                let variable = &mut shader[id];
                variable.name = variable.name.trim_end_matches(".out").into();
                variable.io.flags |= VarFlags::ASSIGNED;
                if matches!(variable.io.location, Location::Generic(_) | Location::Patch(_)) {
                    (variable.io.location, variable.io.component) = (Location::Unassigned, 0);
                }
            }
        }
    }
}

fn apply(step: &str, shaders: &mut [Shader]) -> Result<(bool, String), String> {
    let request = match step {
        DROP_VARIABLES => {
            shaders.iter_mut().for_each(drop_variables);
            return Ok((true, String::new()));
        }
        REMOVE_BY_MASKS => {
            return remove_by_masks(shaders).map(|changed| (changed, String::new())).map_err(|error| error.to_string())
        }
        MATCH_BY_NAME => {
            forget_locations(shaders);
            "match_varyings"
        }
        request => request,
    };
    match catch_unwind(AssertUnwindSafe(|| stagelink::passes::run(request, shaders))) {
        Ok(Ok(outcome)) => Ok((outcome.changed, outcome.notes)),
        Ok(Err(error)) => Err(format!("the pass refuses: {error}")),
        Err(_) => Err("the pass panics".into()),
    }
}

fn tolerance(step: &str) -> Tolerance {
    match step {
        _ if step.starts_with("lower_mediump_io") => Tolerance::Precision,
        _ if step.contains("move_code") => Tolerance::Rounding,
        _ => Tolerance::Exact,
    }
}

pub fn text(shaders: &[Shader]) -> String {
    shaders.iter().map(Shader::to_string).collect()
}

impl Case {
    /// A failure's message starts with its step and its kind, each followed by a colon and a space.
    pub fn judge(&self) -> Result<Effect, String> {
        // Other rounding may tip a close comparison in one draw, but hardly in three.
        let mut failure = String::new();
        for attempt in 0..3 {
            let mut may_be_tipped = false;
            let draw = Draw { seed: self.draw.seed + (attempt << 32), ..self.draw.clone() };
            match self.judge_draw(&draw, &mut may_be_tipped) {
                Err(fault) if may_be_tipped => failure = fault,
                verdict => return verdict,
            }
        }
        Err(failure)
    }

    fn judge_draw(&self, draw: &Draw, may_be_tipped: &mut bool) -> Result<Effect, String> {
        let mut shaders = self.shaders.clone();
        let mut effect = Effect::default();
        let Ok(mut trace) = run(&shaders, draw) else { return Ok(effect) };
        for step in &self.steps {
            let blame = |fault: String| format!("{step}: {fault}");
            let before = shaders.clone();
            let (changed, notes) = apply(step, &mut shaders).map_err(blame)?;
            let saved_slots = interfaces::slot_count(&shaders) < interfaces::slot_count(&before);
            effect = Effect { is_conclusive: true, is_defined: !trace.has_fault(), changed, saved_slots, notes };
            self.check_form(step, &before, &shaders, changed).map_err(blame)?;
            let rerun = catch_unwind(AssertUnwindSafe(|| run(&shaders, draw)));
            let rerun = rerun.unwrap_or(Err("the interpreter panics")).map_err(|fault| blame(fault.into()))?;
            if let Err(fault) = trace.admits(&rerun, tolerance(step)) {
                *may_be_tipped = tolerance(step) > Tolerance::Exact && (trace.has_close_call || rerun.has_close_call);
                return Err(blame(fault));
            }
            trace = rerun;
        }
        Ok(effect)
    }

    fn check_form(&self, step: &str, before: &[Shader], after: &[Shader], changed: bool) -> Result<(), String> {
        after.iter().try_for_each(check_sound)?;
        if step == DROP_VARIABLES {
            return Ok(());
        }
        let mut again = before.to_vec();
        apply(step, &mut again)?;
        let result = text(after);
        if text(&again) != result {
            return Err("two runs differ".into());
        }
        if step == MATCH_BY_NAME {
            return Ok(());
        }
        if changed != (result != text(before)) {
            return Err(format!("the pass is wrong about whether it changed anything: it says {changed}"));
        }
        let may_add_resources = step.contains("shared_resources") || step.contains("visible");
        before.iter().zip(after).try_for_each(|(old, new)| interfaces::check_outside(old, new, may_add_resources))?;
        // Splitting an array of vectors gives arrays that share its slots.
        let mut packing = self.draw.packing;
        if step.starts_with("lower_io_to_scalar_early") {
            packing |= Packing::FILL_BESIDE_ARRAYS;
        }
        // Lowering spells out widths and places in its own way, and moves nothing.
        match step.starts_with("lower_io:") || step.starts_with("lower_mediump_io") {
            true => Ok(()),
            false => interfaces::check(before, after, packing, if step.contains("extra_slots=2") { 2 } else { 0 }),
        }
    }

    /// The pipeline ahead of the failing step, and after it.
    pub fn describe(&self) -> String {
        let mut shaders = self.shaders.clone();
        let mut before = String::new();
        for step in &self.steps {
            before = format!("// run: {step}\n{}", text(&shaders));
            _ = apply(step, &mut shaders);
        }
        let after: String = text(&shaders).lines().map(|line| format!("//> {line}\n")).collect();
        before + &after
    }
}
