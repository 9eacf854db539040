//! The outline of each stage.

use super::code::{Body, Storage, Writer};
use super::expressions::Diet;
use super::outputs::Recipe;
use super::ty::{Ty, BOOL, UINT, VEC4};
use super::varyings::{Varying, Writing};
use super::{Features, Hazard};
use crate::interpreter::CORNERS;
use crate::random::Random;
use stagelink::ir::{Scalar, Stage};

pub fn write(
    mut random: Random,
    features: Features,
    stage: Stage,
    inputs: Vec<Varying>,
    outputs: Vec<Varying>,
) -> String {
    let preserves_inf_nan = (features.strictness && random.percent(40))
        || (features.has(Hazard::NonFinite) && random.percent(if stage == Stage::Fragment { 20 } else { 80 }));
    let mut writer = Writer {
        random,
        features,
        stage,
        inputs,
        written: Vec::new(),
        visible: Vec::new(),
        privates: Vec::new(),
        helpers: Vec::new(),
        bases: Vec::new(),
        vertex: "0u".into(),
        rotation: 0,
        preserves_inf_nan,
        globals: String::new(),
        functions: String::new(),
        body: Body::default(),
        names: 0,
    };
    let outputs = writer.declare(outputs);
    writer.main(&outputs);
    let mut properties = match stage {
        Stage::TessControl | Stage::Mesh => format!("vertices_out={CORNERS}"),
        Stage::TessEval => "input_primitive=triangles".into(),
        Stage::Geometry => "input_primitive=triangles output_primitive=triangle_strip vertices_out=4".into(),
        _ => String::new(),
    };
    if preserves_inf_nan {
        properties += " preserve_inf_nan";
    }
    let Writer { globals, functions, body, .. } = writer;
    format!("shader {stage} {properties}\n{globals}{functions}function @main entry {{\n{}}}\n", body.text)
}

impl Writer {
    /// Returns the outputs that the code must write.
    fn declare(&mut self, outputs: Vec<Varying>) -> Vec<Varying> {
        let declaration = |this: &mut Self, varying: &Varying| {
            varying.ty.declare(&mut this.globals);
            let ty =
                if varying.is_arrayed { Ty::Array(Box::new(varying.ty.clone()), CORNERS) } else { varying.ty.clone() };
            format!("{ty} {}", varying.qualifiers)
        };
        for input in self.inputs.clone() {
            let line = format!("in @{}: {}", input.name, declaration(self, &input));
            self.global(&line);
        }
        let mut unwritten = Vec::new();
        for output in outputs {
            let mut line = format!("out @{}.out: {}", output.name, declaration(self, &output));
            let can_start_set =
                output.writing == Writing::Always && !self.stage.shares_outputs() && self.stage != Stage::Geometry;
            match output.ty {
                Ty::Vector(scalar, count) if can_start_set && self.random.percent(6) => {
                    line += &format!(" init={}", self.constant(scalar, count));
                    self.written.push(output);
                }
                _ => unwritten.push(output),
            }
            self.global(&line);
        }
        for _ in 0..self.random.below(3) {
            let (address, ty) = (self.name("@g"), Ty::any(&mut self.random, self.features, 4));
            ty.declare(&mut self.globals);
            let first =
                if let Ty::Vector(scalar, count) = ty { self.constant(scalar, count) } else { format!("zero {ty}") };
            self.global(&format!("private {address}: {ty} init={first}"));
            self.privates.push(Storage { address, ty });
        }
        unwritten
    }

    fn main(&mut self, outputs: &[Varying]) {
        self.start("start");
        if self.stage == Stage::Fragment && self.features.reductions {
            self.use_inputs();
            self.inputs.clear();
        }
        self.statements(3, 2);
        self.use_inputs();
        let (patch, others): (Vec<_>, Vec<_>) = outputs.iter().cloned().partition(|output| output.is_patch);
        let recipes = self.recipes(&others);
        match self.stage {
            Stage::Geometry => self.emit_vertices(&others, &recipes),
            Stage::Fragment => self.write_outputs(&others, &recipes),
            _ if self.features.has(Hazard::Order) && self.random.percent(85) => {
                self.write_outputs_twice(&others, &recipes)
            }
            _ => self.write_outputs(&others, &recipes),
        }
        if self.stage == Stage::TessControl {
            self.write_patch(&patch);
        } else if self.random.percent(35) {
            self.body.early_result = Some(None);
            self.statements(3, 2);
        }
        self.line("return");
    }

    pub fn write_outputs(&mut self, outputs: &[Varying], recipes: &[Recipe]) {
        // Two rounds of stores must be related in the same way.
        let more = if self.features.has(Hazard::Order) { 0 } else { self.random.below(2) };
        let bases = if self.features.dependence { 1 + more } else { 0 };
        let base = |this: &mut Self| {
            let ty = Ty::Vector(Scalar::F32, 1 + this.random.below(4));
            let (value, found) =
                if this.random.percent(60) { this.input() } else { (this.value(&ty, Diet::Any, 1), ty) };
            this.convert(value, &found, &VEC4)
        };
        self.bases = (0..bases).map(|_| base(self)).collect();
        for (output, recipe) in outputs.iter().zip(recipes) {
            self.write_output(output, recipe);
            if self.features.has(Hazard::Order) && self.random.percent(80) {
                continue;
            }
            match (self.random.below(100), self.privates.first().cloned()) {
                (0..10, _) => self.statements(2, 2),
                (10..22, Some(private)) => self.overwrite_part(&private),
                _ => {}
            }
        }
    }

    fn emit_vertices(&mut self, outputs: &[Varying], recipes: &[Recipe]) {
        let emit = match self.features.functions && self.random.percent(40) {
            true => format!("call [{}]", self.function(None, |this| this.line("emit_vertex [0]\nreturn"))),
            false => "emit_vertex [0]".into(),
        };
        let write_vertex = |this: &mut Self, vertex: &str, recipes: &[Recipe]| {
            this.vertex = vertex.into();
            this.write_outputs(outputs, recipes);
            this.line(&emit);
            if outputs.iter().any(|output| output.is_in_second_stream) {
                this.written.clear();
                let others = this.recipes(outputs);
                this.write_outputs(outputs, &others);
                this.line("emit_vertex [1]");
            }
            this.written.clear();
            this.vertex = "0u".into();
        };
        let is_loop = self.random.percent(60);
        if is_loop {
            self.repeat("3u", ("0u", &UINT), |this, vertex, carried, _| {
                write_vertex(this, vertex, recipes);
                carried.into()
            });
        }
        for vertex in if is_loop { 0..0 } else { 0..2 } {
            write_vertex(self, &format!("{vertex}u"), recipes);
        }
        if !is_loop || self.random.percent(20) {
            let last = if self.random.percent(30) { self.recipes(outputs) } else { recipes.to_vec() };
            write_vertex(self, "2u", &last);
        }
        self.line("end_primitive [0]");
    }

    /// After the barrier, vertices are only read, and one invocation writes the patch.
    fn write_patch(&mut self, outputs: &[Varying]) {
        self.barrier();
        self.visible = std::mem::take(&mut self.written);
        self.statements(1, 1);
        let id = self.invocation();
        let is_first = self.inst(&BOOL, format_args!("ieq {id}, 0u"));
        self.when(&is_first, |this| {
            let recipes = this.recipes(outputs);
            this.write_outputs(outputs, &recipes);
        });
    }

    /// Shows inputs directly or after arithmetic that could move, so that a wrong one cannot hide.
    fn use_inputs(&mut self) {
        let chance = if self.stage == Stage::Fragment || self.features.has(Hazard::Order) { 75 } else { 20 };
        let mut previous: Option<(String, Ty)> = None;
        for input in self.inputs.clone() {
            if !self.random.percent(chance) {
                continue;
            }
            let mut indices = Vec::new();
            let is_whole = self.random.percent(65);
            let ty = if is_whole { input.ty.clone() } else { self.descend(input.ty.clone(), &mut indices, Diet::Any) };
            let mut value = self.read_input(&input, &indices, &ty);
            if let (Ty::Vector(scalar, _), Writing::Always, true) =
                (&ty, input.writing, self.random.percent(if self.features.reductions { 90 } else { 30 }))
            {
                if scalar.is_float() && self.random.percent(60) {
                    value = self.affine(&value, &ty);
                }
                // Leaves it to be shown only as part of the next.
                let Some((other, other_ty)) = previous.take() else {
                    previous = Some((value, ty));
                    continue;
                };
                let op = self.random.pick(if scalar.is_float() {
                    &["fadd", "fsub", "fmul"]
                } else {
                    &["iadd", "xor", "imul"]
                });
                let other = self.convert(other, &other_ty, &ty);
                if self.features.has(Hazard::Guard) && self.random.percent(85) {
                    self.guarded([value, other], &ty);
                    continue;
                }
                value = self.inst(&ty, format_args!("{op} {value}, {other}"));
                if scalar.is_float() && self.random.percent(40) {
                    let weights = self.leaf(&ty, Diet::Uniform);
                    value = self.inst(&Ty::Vector(*scalar, 1), format_args!("dot {value}, {weights}"));
                }
            }
            self.show(&value);
        }
        if let Some((value, _)) = previous {
            self.show(&value);
        }
    }
}
