//! Seeded property tests: on generated pipelines, each pass gives valid shaders that compute the same,
//! on interfaces that are legal and no larger, and gives the same shaders each time.
//!
//! `STAGELINK_SEEDS=FIRST..END` chooses the seeds. The first failure is shrunk and shown as a pass test.

mod case;
mod files;
mod interfaces;
mod shrink;

use crate::generator::{pipeline, Focus, Hazard};
use crate::interpreter::Draw;
use crate::random::{seeds, Random};
use case::{Case, Effect, DROP_VARIABLES, MATCH_BY_NAME, REMOVE_BY_MASKS};
use stagelink::ir::Shader;
use stagelink::link::{Packing, Specialization};

/// Makes the steps of a case, and the draw that suits them.
struct Steps {
    random: Random,
    draw: Draw,
}

impl Steps {
    /// The request with some of the options.
    fn with_some(&mut self, request: &str, options: &[&str]) -> String {
        options.iter().filter(|_| self.random.percent(50)).fold(request.into(), |all, option| all + ":" + option)
    }

    fn target(&self) -> String {
        let set = Packing::NAMED.iter().filter(|(flag, _)| self.draw.packing.contains(*flag));
        format!("packing={}", set.map(|(_, name)| *name).collect::<Vec<_>>().join("+"))
    }

    fn link(&mut self, options: &str) -> String {
        let mut request = format!("link_pipeline:report:{}{options}", self.target());
        let rare = ["pack=false", "propagate=false", "cost_budget=4", "visible=fragment/0/0+fragment/push/0/32"];
        request.extend(rare.iter().filter(|_| self.random.percent(10)).flat_map(|option| [":", option]));
        request += self.random.pick(&["", ":extra_slots=2", ":costs=slots", ":costs=slots"]);
        let values =
            self.draw.specializations.iter().map(|given| format!("{}/{}={}", given.stage, given.id, given.bits));
        request += &format!(":spec={}:freeze_spec={}", values.collect::<Vec<_>>().join("+"), self.draw.uses_defaults);
        self.with_some(&request, &["shared_resources"])
    }

    fn lower_io(&mut self) -> String {
        // Lowering makes an input that states no interpolation smooth.
        self.draw.packing.set(Packing::UNQUALIFIED_IS_DISTINCT, false);
        self.random.pick(&["lower_io:modes=in+out", "lower_io:modes=in+out+uniform"]).into()
    }

    fn lowered(&mut self) -> Vec<String> {
        let mut steps = vec![self.lower_io()];
        steps.extend(self.random.percent(50).then(|| "lower_io_to_scalar".into()));
        steps.extend(self.random.percent(70).then(|| DROP_VARIABLES.into()));
        steps
    }

    fn registers(&mut self) -> String {
        self.with_some("lower_variables_scalar", &["lower_globals", "lower_io", "add_names", "native_integers"])
    }

    fn on_variables(&mut self) -> String {
        match self.random.below(9) {
            0 => "remove_unused_varyings".into(),
            1 => "link_opt_varyings".into(),
            2 => format!("compact_varyings:{}", self.target()),
            3 => "link_xfb_varyings".into(),
            4 => self.with_some("lower_io_to_scalar_early", &["simple_only"]),
            5 => self.with_some("lower_variables_scalar:native_integers", &["lower_globals"]),
            6 => self.link(":move_code:allow_mismatch"),
            _ => self.link(":allow_mismatch"),
        }
    }
}

fn case(seed: u64, focus: Focus, make: fn(&mut Steps) -> Vec<String>) -> Case {
    let mut random = Random(seed);
    let text = pipeline(&mut random, focus);
    let shaders = Shader::parse_all(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
    let chance = random.pick(&[0, 25, 60]);
    let flags = Packing::NAMED.iter().filter(|_| random.percent(chance));
    let packing = flags.fold(Packing::EMPTY, |all, (flag, _)| all | *flag);
    let given = |shader: &Shader| Specialization {
        stage: shader.stage,
        id: 2 * random.below(2) as u32,
        bits: random.bits() % 3,
    };
    let mut specializations: Vec<_> = shaders.iter().map(given).collect();
    specializations.retain(|_| random.percent(40));
    let draw = Draw { seed, packing, specializations, uses_defaults: random.percent(30) };
    let mut steps = Steps { random, draw };
    Case { steps: make(&mut steps), draw: steps.draw, shaders }
}

/// What the last step did in each case.
struct Effects(Vec<Effect>);

impl Effects {
    /// Guards against a generator that gives a pass nothing to do.
    #[track_caller]
    fn assert_share(&self, percent: usize, what: &str, holds: impl Fn(&Effect) -> bool) -> &Self {
        let count = self.0.iter().filter(|effect| holds(effect)).count();
        println!("{what}: {count} of {}", self.0.len());
        assert!(100 * count >= percent * self.0.len(), "{what} in only {count} of {} cases", self.0.len());
        self
    }

    #[track_caller]
    fn assert_changes(&self, percent: usize) -> &Self {
        self.assert_share(percent, "a change", |effect| effect.changed)
    }

    #[track_caller]
    fn assert_saves(&self, percent: usize) -> &Self {
        self.assert_share(percent, "fewer slots", |effect| effect.saved_slots)
    }

    #[track_caller]
    fn assert_fates(&self, percent: usize, fates: &[&str]) -> &Self {
        fates.iter().fold(self, |this, fate| this.assert_share(percent, fate, |effect| effect.notes.contains(fate)))
    }
}

fn check_all(cases: impl Iterator<Item = Case>) -> Effects {
    let (mut effects, mut failures) = (Vec::new(), Vec::new());
    for case in cases {
        match case.judge() {
            Ok(effect) => effects.push(effect),
            Err(fault) => {
                println!("seed {}: {fault}", case.draw.seed);
                failures.push(case);
            }
        }
    }
    if let Some(first) = failures.first() {
        let small = shrink::shrink(first.clone());
        let fault = small.judge().err().unwrap_or_default();
        panic!("{} cases fail\n// seed {}: {fault}\n{}", failures.len(), small.draw.seed, small.describe());
    }
    let effects = Effects(effects);
    effects.assert_share(90, "a verdict", |effect| effect.is_conclusive);
    effects.assert_share(85, "defined behaviour", |effect| effect.is_defined);
    effects
}

fn check(count: u64, make: fn(&mut Steps) -> Vec<String>) -> Effects {
    check_all(seeds(count).map(|seed| case(seed, Focus::Any, make)))
}

fn then(mut steps: Vec<String>, last: String) -> Vec<String> {
    steps.push(last);
    steps
}

#[test]
fn link_pipeline() {
    let effects = check(80, |steps| vec![steps.link("")]);
    effects.assert_saves(70).assert_fates(4, &["removed", "constant", "duplicate", "uniform", " moved"]);
}

#[test]
fn link_pipeline_portably() {
    check(60, |steps| vec![steps.link(":portable:move_code")]).assert_saves(60);
}

#[test]
fn link_pipeline_moving_code() {
    check(80, |steps| vec![steps.link(":move_code")]).assert_saves(70).assert_fates(2, &["rebuilt", "hoisted"]);
}

fn check_hazard(count: u64, hazard: Hazard) -> Effects {
    let link = |steps: &mut Steps| {
        let lowered = if steps.random.percent(15) { steps.lowered() } else { Vec::new() };
        then(lowered, steps.link(":allow_mismatch:move_code:shared_resources"))
    };
    check_all(seeds(count).map(|seed| case(seed, Focus::Hazard(hazard), link)))
}

#[test]
fn hazard_of_unused_components() {
    check_hazard(15, Hazard::UnusedComponent).assert_saves(50);
}

#[test]
fn hazard_of_guards() {
    check_hazard(50, Hazard::Guard).assert_fates(4, &["hoisted"]);
}

#[test]
fn hazard_of_loops() {
    check_hazard(15, Hazard::Loop).assert_saves(50);
}

#[test]
fn hazard_of_non_finite_values() {
    check_hazard(30, Hazard::NonFinite).assert_fates(4, &["uniform"]);
}

#[test]
fn hazard_of_order() {
    check_hazard(45, Hazard::Order).assert_fates(4, &["rebuilt"]);
}

#[test]
fn link_pipeline_on_lowered_io() {
    let effects = check(60, |steps| {
        let (lowered, options) =
            (steps.lowered(), steps.random.pick(&[":allow_mismatch", ":allow_mismatch:move_code"]));
        then(lowered, steps.link(options))
    });
    effects.assert_saves(50);
}

#[test]
fn remove_unused_varyings() {
    check(30, |_| vec!["remove_unused_varyings".into()]).assert_saves(20);
}

#[test]
fn remove_unused_io_vars() {
    check(30, |_| vec![REMOVE_BY_MASKS.into()]).assert_saves(20);
}

#[test]
fn link_opt_varyings() {
    check(40, |_| vec!["link_opt_varyings".into()]).assert_changes(20);
}

#[test]
fn compact_varyings() {
    check(50, |steps| vec![format!("compact_varyings:{}", steps.target())]).assert_saves(20);
}

#[test]
fn qualifiers_across_an_interface() {
    check(30, |_| vec!["link_xfb_varyings".into(), "link_varying_precision".into()]).assert_changes(1);
}

#[test]
fn match_varyings() {
    check_all(seeds(30).map(|seed| case(seed, Focus::Names, |_| vec![MATCH_BY_NAME.into()]))).assert_changes(80);
}

#[test]
fn driver_locations_and_the_scan() {
    let effects = check(20, |steps| {
        let mut all = vec!["assign_io_var_locations".into(), "scan_shader".into()];
        all.extend(steps.random.percent(50).then(|| "assign_linked_io_var_locations".into()));
        all.extend([steps.lower_io(), "scan_shader".into(), "lower_io_to_scalar".into()]);
        all
    });
    effects.assert_changes(80);
}

#[test]
fn lower_variables_scalar() {
    check(50, |steps| vec![steps.registers()]).assert_changes(70);
}

#[test]
fn lower_io_to_scalar_early() {
    check(40, |steps| vec![steps.with_some("lower_io_to_scalar_early", &["simple_only"])]).assert_changes(80);
}

#[test]
fn lower_io_to_scalar() {
    check(40, |steps| vec![steps.lower_io(), "lower_io_to_scalar".into()]).assert_changes(80);
}

#[test]
fn lower_io_keeping_interpolation() {
    check(20, |steps| vec![steps.lower_io() + ":keep_interpolate_at"]).assert_changes(80);
}

#[test]
fn lower_io_in_32_bit_words() {
    check(30, |steps| vec![steps.lower_io() + ":split_doubles:split_int64"]).assert_changes(80);
}

#[test]
fn lower_mediump_io() {
    check(40, |steps| vec![steps.lower_io(), steps.with_some("lower_mediump_io", &["pack"])]).assert_changes(5);
}

#[test]
fn random_sequences() {
    let effects = check(40, |steps| {
        let is_lowered = steps.random.percent(50);
        let lowered = if is_lowered { steps.lowered() } else { Vec::new() };
        let mut all: Vec<_> = (0..2 + steps.random.below(3)).map(|_| steps.on_variables()).collect();
        all.extend(lowered);
        let last = if is_lowered { steps.link(":allow_mismatch") } else { steps.registers() };
        then(all, last)
    });
    effects.assert_changes(30);
}
