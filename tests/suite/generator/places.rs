//! Reading inputs, resources and variables.

use super::code::{Operand, Storage, Writer};
use super::expressions::Diet;
use super::ty::{Ty, FLOAT, UINT, VEC4};
use super::varyings::{Varying, Writing};
use stagelink::ir::{Scalar, Stage};

/// The members of every buffer, with their layout. A stage may declare only some of them.
fn buffer_members() -> Vec<(Ty, String)> {
    let members = [
        (VEC4, "offset=0"),
        (Ty::Vector(Scalar::U32, 2), "offset=16"),
        (FLOAT, "offset=24"),
        (Ty::Matrix(4, 4), "offset=32 matrix_stride=16"),
        (Ty::Matrix(3, 2), "offset=96 matrix_stride=16 row_major"),
        (Ty::Array(Box::new(VEC4), 3), "offset=144"),
    ];
    members.into_iter().map(|(ty, layout)| (ty, layout.into())).collect()
}

impl Writer {
    /// An index below `bound`.
    pub fn index(&mut self, bound: usize, diet: Diet) -> Operand {
        if !self.features.indirection || self.random.percent(70) {
            return self.random.below(bound).to_string();
        }
        let wide = self.leaf(&UINT, diet);
        self.inst(&UINT, format_args!("umod {wide}, {bound}u"))
    }

    /// Adds the indices of some vector or scalar within `ty`, and returns its type.
    pub fn descend(&mut self, mut ty: Ty, indices: &mut Vec<Operand>, diet: Diet) -> Ty {
        loop {
            let parts = match ty {
                Ty::Vector(scalar, count) if count > 1 && self.random.percent(20) => vec![Ty::Vector(scalar, 1); count],
                Ty::Vector(..) => return ty,
                _ => ty.parts(),
            };
            let member = self.random.below(parts.len());
            indices.push(if matches!(ty, Ty::Struct(_)) { member.to_string() } else { self.index(parts.len(), diet) });
            ty = parts[member].clone();
        }
    }

    pub fn load_part(&mut self, from: &Storage, diet: Diet) -> (Operand, Ty) {
        let mut indices = Vec::new();
        let ty = self.descend(from.ty.clone(), &mut indices, diet);
        let pointer = self.access(&from.address, &indices);
        (self.inst(&ty, format_args!("load {pointer}")), ty)
    }

    pub fn uniform(&mut self, diet: Diet) -> (Operand, Ty) {
        let (address, mode, binding) = match self.random.below(100) {
            0..15 => {
                let (name, ty) = self.random.pick(&[("scale", FLOAT), ("weights", Ty::Array(Box::new(VEC4), 2))]);
                self.global(&format!("uniform @{name}: {ty}"));
                return self.load_part(&Storage { address: format!("@{name}"), ty }, diet);
            }
            15..40 => ("@push", "push_constant", ""),
            40..55 => ("@material", "uniform_buffer", " set=1 binding=0"),
            55..60 if diet == Diet::Any => ("@buffer", "storage_buffer", " binding=1"),
            _ => ("@scene", "uniform_buffer", " binding=0"),
        };
        // Which members a stage declares must not depend on what it has declared so far.
        let is_declared = |index: &usize| address == "@scene" || (index + self.stage as usize) % 4 != 3;
        let members: Vec<_> =
            buffer_members().into_iter().enumerate().filter(|(index, _)| is_declared(index)).collect();
        let lines = members
            .iter()
            .map(|(index, (ty, layout))| format!("m{index}: {ty} {layout}\n").replace("3]", "3 stride=16]"));
        let name = &address[1..];
        self.global(&format!("block ${name} {{\n{}}}\n{mode} {address}: ${name}{binding}", lines.collect::<String>()));
        let member = self.random.below(members.len());
        let address = self.access(address, &[member.to_string()]);
        self.load_part(&Storage { address, ty: members[member].1 .0.clone() }, diet)
    }

    /// A part of a local, a private or an output.
    pub fn stored(&mut self) -> Option<(Operand, Ty)> {
        if let Some(output) = self.random.choose(self.visible.clone()).filter(|_| self.random.percent(50)) {
            let vertex = self.index(3, Diet::Any);
            let address = self.access(&format!("@{}.out", output.name), &[vertex]);
            return Some(self.load_part(&Storage { address, ty: output.ty }, Diet::Any));
        }
        let storage = self.storage(self.stage != Stage::Mesh)?;
        Some(self.load_part(&storage, Diet::Any))
    }

    /// Something that has been written, and may be written again.
    pub fn storage(&mut self, may_be_output: bool) -> Option<Storage> {
        let can_use_outputs = may_be_output && !self.body.is_helper && self.random.percent(30);
        match self.random.choose(self.written.clone()).filter(|_| can_use_outputs) {
            Some(output) => Some(self.output(&output)),
            None => self.random.choose(self.body.locals.iter().chain(&self.privates).cloned()),
        }
    }

    pub fn system(&mut self, name: &str, ty: &Ty) -> Operand {
        if self.features.functions {
            self.global(&format!("system @{name}: {ty} location=system:{name}"));
            return self.inst(ty, format_args!("load @{name}"));
        }
        self.inst(ty, format_args!("load_system [{name}]"))
    }

    pub fn invocation(&mut self) -> Operand {
        self.system(if self.stage == Stage::Mesh { "thread_id" } else { "invocation_id" }, &UINT)
    }

    pub fn input(&mut self) -> (Operand, Ty) {
        let usable = self.inputs.iter().filter(|input| input.writing == Writing::Always).cloned();
        let Some(input) = self.random.choose(usable) else {
            // Something that differs from one invocation to the next.
            return (self.inst(&VEC4, "foreign [200, known stage_bound]"), VEC4);
        };
        let mut indices = Vec::new();
        let ty = self.descend(input.ty.clone(), &mut indices, Diet::Uniform);
        (self.read_input(&input, &indices, &ty), ty)
    }

    /// The part of an input that the indices lead to, at the vertex or place that comes naturally.
    pub fn read_input(&mut self, input: &Varying, indices: &[Operand], ty: &Ty) -> Operand {
        let load = |this: &mut Self, vertex: Option<Operand>, op: &str, operand: &str| {
            let pointer = this.access(&format!("@{}", input.name), &[vertex.as_slice(), indices].concat());
            this.inst(ty, format_args!("{op} {pointer}{operand}"))
        };
        let is_vector = matches!(ty, Ty::Vector(..));
        let vertex = match self.stage {
            _ if input.is_interpolated && is_vector && self.features.qualifiers && self.random.percent(20) => {
                let (op, operand) = match self.random.below(3) {
                    0 => ("interpolate_at_centroid", String::new()),
                    1 => ("interpolate_at_sample", format!(", {}", self.index(4, Diet::Uniform))),
                    _ => (
                        "interpolate_at_offset",
                        format!(", {}", self.leaf(&Ty::Vector(Scalar::F32, 2), Diet::Uniform)),
                    ),
                };
                return load(self, None, op, &operand);
            }
            _ if !input.is_arrayed => return load(self, None, "load", ""),
            Stage::TessEval if is_vector && ty.is_f32() && self.random.percent(80) => {
                let weights = self.system("tess_coord", &Ty::Vector(Scalar::F32, 3));
                let [a, b, c] = [0, 1, 2].map(|corner| {
                    let weight = self.inst(&FLOAT, format_args!("extract {weights} [{corner}]"));
                    let value = load(self, Some(corner.to_string()), "load", "");
                    self.inst(ty, format_args!("fmul {value}, {weight}"))
                });
                let sum = self.inst(ty, format_args!("fadd {a}, {b}"));
                return self.inst(ty, format_args!("fadd {sum}, {c}"));
            }
            Stage::TessControl if self.random.percent(85) => self.invocation(),
            Stage::Geometry if self.random.percent(85) => self.vertex.clone(),
            _ if self.random.percent(8) => {
                let all = self.name("%");
                self.line(format_args!("{all} = load @{}", input.name));
                let (corner, whole) = (self.random.below(3), self.local(&input.ty));
                let value = self.inst(&input.ty, format_args!("extract {all} [{corner}]"));
                self.line(format_args!("store {}, {value}", whole.address));
                let pointer = self.access(&whole.address, indices);
                return self.inst(ty, format_args!("load {pointer}"));
            }
            _ => self.index(3, Diet::Uniform),
        };
        load(self, Some(vertex), "load", "")
    }
}
