//! What outputs hold, and the many ways to store it.

use super::code::{Operand, Storage, Writer};
use super::expressions::Diet;
use super::ty::{Ty, UINT, VEC4};
use super::varyings::{Varying, Writing};
use super::Hazard;
use crate::random::Random;
use stagelink::ir::{Scalar, Stage};

/// How an output's value is made. Following a recipe twice gives the same code, so duplicates share one.
#[derive(Clone)]
pub struct Recipe {
    kind: Kind,
    random: Random,
}

#[derive(Clone, Copy)]
enum Kind {
    Of(Diet),
    /// Some components of each sort.
    Mixed,
    Affine,
    PassedOn,
    /// What a private holds at the time.
    Current,
}

impl Writer {
    /// A recipe for each output.
    pub fn recipes(&mut self, outputs: &[Varying]) -> Vec<Recipe> {
        let mut recipes: Vec<Recipe> = Vec::new();
        for output in outputs {
            let alike = outputs.iter().zip(&recipes).filter(|(earlier, _)| earlier.ty == output.ty);
            if let Some((_, recipe)) = self.random.choose(alike).filter(|_| self.random.percent(40)) {
                recipes.push(recipe.clone());
                continue;
            }
            let kind = match self.random.below(100) {
                _ if self.stage == Stage::Fragment => Kind::Of(Diet::Any),
                0..50 if self.features.has(Hazard::NonFinite) => Kind::Of(Diet::Uniform),
                0..80 if self.features.has(Hazard::Order) => Kind::Affine,
                _ if self.passable(&output.ty).is_some() && self.random.percent(65) => Kind::PassedOn,
                _ if self.features.dependence && self.random.percent(75) => Kind::Affine,
                45..60 if !self.privates.is_empty() => Kind::Current,
                0..15 => Kind::Of(Diet::Constant),
                15..30 => Kind::Of(Diet::Uniform),
                30..45 => Kind::Mixed,
                _ => Kind::Of(Diet::Any),
            };
            recipes.push(Recipe { kind, random: Random(self.random.bits()) });
        }
        recipes
    }

    fn passable(&mut self, ty: &Ty) -> Option<Varying> {
        self.random
            .choose(self.inputs.iter().filter(|input| input.ty == *ty && input.writing == Writing::Always).cloned())
    }

    fn follow(&mut self, recipe: &Recipe, ty: &Ty) -> Operand {
        let outer = std::mem::replace(&mut self.random, recipe.random.clone());
        let value = self.make(recipe.kind, ty);
        self.random = outer;
        value
    }

    fn make(&mut self, kind: Kind, ty: &Ty) -> Operand {
        let depth = self.random.below(3);
        let parts = match (kind, ty) {
            (Kind::Of(Diet::Constant), &Ty::Vector(Scalar::F32, 1))
                if self.features.strictness && self.random.percent(30) =>
            {
                return "f32(0x7f800000)".into();
            }
            (Kind::Of(diet), &Ty::Vector(Scalar::F32, _)) if self.preserves_inf_nan && self.random.percent(80) => {
                return self.finite_or_else(ty, diet);
            }
            (Kind::Of(diet), _) => return self.value(ty, diet, depth),
            (Kind::Current, Ty::Vector(..)) => {
                let (value, found) = self.load_part(&self.privates[0].clone(), Diet::Constant);
                return self.convert(value, &found, ty);
            }
            (Kind::PassedOn, _) => {
                let input = self.passable(ty).unwrap();
                return self.read_input(&input, &[], ty);
            }
            (Kind::Affine, &Ty::Vector(scalar, _)) if scalar.is_float() && !self.bases.is_empty() => {
                let [first, second] = [(); 2].map(|()| {
                    let base = self.random.pick(&self.bases);
                    let base = self.convert(base, &VEC4, ty);
                    self.affine(&base, ty)
                });
                let op = self.random.pick(&["fadd", "fsub", "fmul"]);
                return if depth == 0 { self.inst(ty, format_args!("{op} {first}, {second}")) } else { first };
            }
            (Kind::Mixed, &Ty::Vector(scalar, count @ 2..)) => vec![Ty::Vector(scalar, 1); count],
            (_, Ty::Vector(..)) => {
                let diet = self.random.pick(&[Diet::Constant, Diet::Uniform, Diet::Any, Diet::Any]);
                return self.value(ty, diet, 0);
            }
            _ => ty.parts(),
        };
        let parts: Vec<_> = parts.iter().map(|part| self.make(kind, part)).collect();
        self.inst(ty, format_args!("construct {}", parts.join(", ")))
    }

    /// This invocation's part of an output.
    pub fn output(&mut self, output: &Varying) -> Storage {
        let mut vertex = output.is_arrayed.then(|| self.invocation());
        // A mesh shader's invocation may write any vertex.
        let ahead = self.rotation + usize::from(output.name.ends_with(['1', '4']) && !self.features.has(Hazard::Order));
        if let (Some(id), Stage::Mesh, 1..) = (&vertex, self.stage, ahead) {
            let next = self.inst(&UINT, format_args!("iadd {id}, {ahead}u"));
            vertex = Some(self.inst(&UINT, format_args!("umod {next}, 3u")));
        }
        Storage { address: self.access(&format!("@{}.out", output.name), vertex.as_slice()), ty: output.ty.clone() }
    }

    pub fn write_output(&mut self, output: &Varying, recipe: &Recipe) {
        let write = |this: &mut Self| {
            let (value, target) = (this.follow(recipe, &output.ty), this.output(output));
            this.store(&target, &value);
        };
        match (output.writing, self.random.below(100)) {
            (Writing::Never, _) => return,
            (Writing::Always, _) if self.features.has(Hazard::Order) && self.random.percent(80) => {
                let (value, target) = (self.follow(recipe, &output.ty), self.output(output));
                self.line(format_args!("store {}, {value}", target.address));
            }
            (Writing::Sometimes, 0..50) => {
                let target = self.output(output);
                return self.overwrite_part(&target);
            }
            (Writing::Sometimes, _) => {
                let condition = self.condition(Diet::Any);
                return self.when(&condition, write);
            }
            (_, 0..12) if self.features.control_flow => {
                let condition = self.condition(Diet::Any);
                self.branch(&condition, |this, _| {
                    write(this);
                    Operand::new()
                });
            }
            (_, 12..22) if self.features.functions => {
                let value = self.follow(recipe, &output.ty);
                let setter = self.function(None, |this| {
                    this.line(format_args!("%value: {} = param", output.ty));
                    let target = this.output(output);
                    this.store(&target, "%value");
                    this.line("return");
                });
                self.line(format_args!("call {value} [{setter}]"));
            }
            (_, 22..30) => {
                let target = self.output(output);
                self.overwrite_part(&target);
                write(self);
            }
            _ => write(self),
        }
        self.written.push(output.clone());
    }

    /// Stores all of a value, at once or piece by piece.
    fn store(&mut self, target: &Storage, value: &str) {
        let Storage { address, ty } = target;
        let parts = match (self.random.below(100), ty) {
            (0..10, _) => {
                let local = self.local(ty).address;
                return self.line(format_args!("store {local}, {value}\ncopy_memory {address}, {local}"));
            }
            (10..22, &Ty::Vector(_, count @ 2..)) => {
                let mask = 1 + self.random.below((1 << count) - 2);
                let rest = (1 << count) - 1 - mask;
                return self.line(format_args!("store {address}, {value} [{mask}]\nstore {address}, {value} [{rest}]"));
            }
            (22..28, &Ty::Vector(_, count @ 2..)) | (10..40, &Ty::Array(_, count)) if self.features.indirection => {
                return self.store_in_loop(target, value, count);
            }
            (28..38, &Ty::Vector(scalar, count @ 2..)) => vec![Ty::Vector(scalar, 1); count],
            (40..75, _) if !ty.parts().is_empty() => ty.parts(),
            _ => return self.line(format_args!("store {address}, {value}")),
        };
        for (index, ty) in parts.into_iter().enumerate() {
            let part = self.inst(&ty, format_args!("extract {value} [{index}]"));
            let address = self.access(address, &[index.to_string()]);
            self.store(&Storage { address, ty }, &part);
        }
    }

    fn store_in_loop(&mut self, target: &Storage, value: &str, count: usize) {
        let local = self.local(&target.ty).address;
        self.line(format_args!("store {local}, {value}"));
        self.repeat(&format!("{count}u"), ("0u", &UINT), |this, index, carried, _| {
            let [to, from] = [&target.address, &local].map(|whole| this.access(whole, &[index.into()]));
            this.line(format_args!("copy_memory {to}, {from}"));
            carried.into()
        });
    }
}
