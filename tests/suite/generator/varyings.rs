//! The declarations on the two sides of an interface.

use super::ty::{Fields, Ty, FLOAT, VEC4};
use super::{Features, Hazard};
use crate::random::Random;
use stagelink::ir::{Scalar, Stage};

/// An input or output.
#[derive(Clone)]
pub struct Varying {
    pub name: String,
    /// Without the per-vertex array.
    pub ty: Ty,
    /// The location and the others, in text.
    pub qualifiers: String,
    pub is_arrayed: bool,
    pub is_patch: bool,
    pub is_interpolated: bool,
    /// It belongs to a geometry shader's second stream.
    pub is_in_second_stream: bool,
    pub writing: Writing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Writing {
    Always,
    /// Only on some paths or in part, so that the consumer may only show it, and not branch on it.
    Sometimes,
    Never,
}

impl Varying {
    fn plain(name: impl Into<String>, ty: Ty, qualifiers: impl Into<String>) -> Self {
        let (name, qualifiers) = (name.into(), qualifiers.into());
        Self {
            name,
            ty,
            qualifiers,
            is_arrayed: false,
            is_patch: false,
            is_interpolated: false,
            is_in_second_stream: false,
            writing: Writing::Always,
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.name.starts_with("gl_")
    }
}

pub fn attributes(random: &mut Random, stage: Stage) -> Vec<Varying> {
    let types = [VEC4, Ty::Vector(Scalar::F32, 3), Ty::Vector(Scalar::U32, 2), Ty::Matrix(2, 2)];
    let count = if stage == Stage::Vertex { 1 + random.below(4) } else { 0 };
    types
        .into_iter()
        .take(count)
        .zip(0..)
        .map(|(ty, n)| Varying::plain(format!("a{n}"), ty, format!("location={n}")))
        .collect()
}

pub fn colors(random: &mut Random, features: Features) -> Vec<Varying> {
    let precision = if features.precisions && random.percent(50) { "mediump" } else { "" };
    let mut colors = vec![Varying::plain("color", VEC4, format!("location=0 {precision}"))];
    colors.extend(match random.below(6) {
        0 => Some(Varying::plain("second", VEC4, "location=0 index=1")),
        1 => Some(Varying::plain("id", Ty::Vector(Scalar::U32, 2), "location=2 component=1")),
        2 => Some(Varying::plain("gl_FragDepth", FLOAT, "location=frag_depth")),
        _ => None,
    });
    colors
}

/// A generic varying, before each side declares it in its own way.
#[derive(Clone)]
struct Plan {
    ty: Ty,
    slot: usize,
    component: usize,
    is_patch: bool,
    /// What slot mates and both sides agree on.
    interpolation: String,
    precision: &'static str,
}

struct Boundary<'a> {
    random: &'a mut Random,
    features: Features,
    producer: Stage,
    consumer: Stage,
    next_slot: usize,
    captured_bytes: usize,
}

/// The producer's outputs and the consumer's inputs. Some have the types of the producer's own inputs.
pub fn between(
    random: &mut Random,
    features: Features,
    producer: Stage,
    consumer: Stage,
    arriving: &[Varying],
) -> (Vec<Varying>, Vec<Varying>) {
    let mut boundary = Boundary { random, features, producer, consumer, next_slot: 0, captured_bytes: 0 };
    let (mut outputs, mut inputs) = boundary.builtins();
    let mut last = None;
    let most = if boundary.random.percent(4) { 30 } else { 7 };
    for number in 0..1 + boundary.random.below(most) {
        let plan = boundary.plan(last.as_ref(), arriving);
        if boundary.next_slot > 30 {
            break;
        }
        boundary.declare(&format!("{producer}{number}"), &plan, &mut outputs, &mut inputs);
        last = Some(plan);
    }
    if producer == Stage::Geometry && features.feedback && boundary.next_slot < 30 {
        let qualifiers =
            format!("location={} stream=1 explicit_xfb_offset xfb_buffer=2 xfb_stride=4", boundary.next_slot);
        outputs.push(Varying { is_in_second_stream: true, ..Varying::plain("streamed", FLOAT, qualifiers) });
    }
    if boundary.random.percent(30) {
        inputs.reverse();
    }
    (outputs, inputs)
}

impl Boundary<'_> {
    fn has_arrayed_outputs(&self) -> bool {
        matches!(self.producer, Stage::TessControl | Stage::Mesh)
    }

    fn builtins(&mut self) -> (Vec<Varying>, Vec<Varying>) {
        let floats = |length| Ty::Array(Box::new(FLOAT), length);
        let invariant = if self.features.strictness && self.random.percent(70) { "invariant" } else { "" };
        let mut outputs = vec![Varying::plain("gl_Position", VEC4, format!("location=position {invariant}"))];
        if self.random.percent(15) {
            outputs.push(Varying::plain("gl_PointSize", FLOAT, "location=point_size"));
        }
        if self.random.percent(12) {
            let ty = floats(1 + self.random.below(6));
            outputs.push(Varying::plain("gl_ClipDistance", ty, "location=clip_distance0 compact"));
        }
        if self.random.percent(8) {
            outputs.push(Varying::plain("gl_Color", VEC4, "location=color0"));
        }
        if self.consumer == Stage::Fragment && self.random.percent(8) {
            outputs.push(Varying::plain("gl_Layer", Ty::Vector(Scalar::I32, 1), "location=layer flat"));
        }
        outputs.iter_mut().for_each(|output| output.is_arrayed = self.has_arrayed_outputs());
        if self.producer == Stage::TessControl {
            let levels = Varying::plain("gl_TessLevelOuter", floats(4), "location=tess_level_outer compact patch");
            outputs.push(Varying { is_patch: true, ..levels });
        }
        let is_visible = |output: &&Varying| self.consumer != Stage::Fragment || !output.name.starts_with("gl_P");
        let visible: Vec<_> = outputs.iter().filter(is_visible).cloned().collect();
        let as_input =
            |output: Varying| Varying { is_arrayed: self.consumer != Stage::Fragment && !output.is_patch, ..output };
        let inputs = visible.into_iter().map(as_input).collect::<Vec<_>>();
        (outputs, inputs.into_iter().filter(|_| self.random.percent(70)).collect())
    }

    fn plan(&mut self, last: Option<&Plan>, arriving: &[Varying]) -> Plan {
        if let Some(last @ &Plan { ty: Ty::Vector(scalar, count), .. }) = last.filter(|_| self.random.percent(20)) {
            let component = last.component + count * scalar.components() as usize;
            let room = 4usize.saturating_sub(component) / scalar.components() as usize;
            if room > 0 {
                return Plan { ty: Ty::Vector(scalar, 1 + self.random.below(room)), component, ..last.clone() };
            }
        }
        let passed_on = self.random.choose(arriving.iter().filter(|input| !input.is_builtin()));
        let is_block = |ty: &Ty| matches!(ty, Ty::Struct(fields) if fields.is_block);
        let ty = match passed_on
            .filter(|input| !is_block(&input.ty) && self.producer != Stage::Vertex && self.random.percent(55))
        {
            Some(input) => input.ty.clone(),
            None => Ty::any(self.random, self.features, 4),
        };
        let mut component = 0;
        if let (Ty::Vector(scalar, count), true) = (&ty, self.random.percent(15)) {
            let width = scalar.components() as usize;
            component = width * self.random.below(4usize.saturating_sub(width * count) / width + 1);
        }
        let slot = self.next_slot + if self.random.percent(15) { self.random.below(3) } else { 0 };
        self.next_slot = slot + ty.slots();
        let has_precision = self.features.precisions && ty.is_f32();
        Plan {
            interpolation: self.interpolation(&ty),
            precision: if has_precision { self.random.pick(&["", "highp", "mediump", "mediump", "lowp"]) } else { "" },
            is_patch: self.producer == Stage::TessControl && self.random.percent(30),
            ty,
            slot,
            component,
        }
    }

    fn interpolation(&mut self, ty: &Ty) -> String {
        let is_fancy = self.features.qualifiers;
        match self.random.below(100) {
            _ if self.consumer != Stage::Fragment => String::new(),
            0..25 if self.producer == Stage::Mesh => "flat per_primitive".into(),
            _ if !ty.can_interpolate() => "flat".into(),
            25..32 if is_fancy => "explicit per_vertex".into(),
            32..50 => "flat".into(),
            50..85 if self.features.has(Hazard::NonFinite) => "flat".into(),
            _ if is_fancy => {
                let mode = self.random.pick(&["", "smooth", "noperspective"]);
                format!("{mode} {}", self.random.pick(&["", "", "", "centroid", "centroid", "sample"]))
            }
            _ => String::new(),
        }
    }

    fn declare(&mut self, name: &str, plan: &Plan, outputs: &mut Vec<Varying>, inputs: &mut Vec<Varying>) {
        let writing = match self.random.below(100) {
            0..4 => Writing::Never,
            4..10 => Writing::Sometimes,
            _ => Writing::Always,
        };
        let is_per_vertex = plan.interpolation.contains("per_vertex");
        let [mut written, mut read] = [plan.clone(), plan.clone()];
        // The consumer's interpolation is the one that counts.
        if is_per_vertex || (self.features.differing_sides && self.producer != Stage::Mesh && self.random.percent(30)) {
            written.interpolation.clear();
        }
        if self.features.differing_sides && !plan.precision.is_empty() && self.random.percent(40) {
            written.precision = self.random.pick(&["", "highp", "mediump"]);
        }
        let extra = self.output_qualifiers(&plan.ty);
        let can_differ = self.features.differing_sides;
        let [splits_output, splits_input] = match self.random.below(100) {
            0..12 => [can_differ && extra.is_empty(), false],
            12..24 => [false, can_differ],
            24..40 if can_differ => {
                if let Ty::Vector(_, count) = &mut read.ty {
                    *count = 1 + self.random.below(*count);
                }
                [false; 2]
            }
            _ => [false; 2],
        };
        if !splits_output && !splits_input && extra.is_empty() && !is_per_vertex && self.random.percent(60) {
            make_block(&mut written, &mut read, self.random.percent(50));
        }
        let is_arrayed = self.has_arrayed_outputs() && !plan.is_patch;
        let made = variables(name, &written, splits_output).into_iter();
        outputs.extend(made.map(|output| Varying {
            qualifiers: output.qualifiers + &extra,
            is_arrayed,
            writing,
            ..output
        }));
        if self.random.percent(88) {
            let is_arrayed = (self.consumer != Stage::Fragment && !plan.is_patch) || is_per_vertex;
            let is_interpolated =
                self.consumer == Stage::Fragment && !is_arrayed && !plan.interpolation.contains("flat");
            let made = variables(name, &read, splits_input).into_iter();
            inputs.extend(made.map(|input| Varying { is_arrayed, is_interpolated, writing, ..input }));
        }
    }

    fn output_qualifiers(&mut self, ty: &Ty) -> String {
        let is_last = self.consumer == Stage::Fragment && self.producer != Stage::Mesh;
        let has_one_width =
            ty.vectors().iter().all(|(scalar, _)| scalar.bits == ty.vectors()[0].0.bits && scalar.bits > 16);
        match self.random.below(100) {
            0..45 if self.features.feedback && is_last && has_one_width => {
                let offset = self.captured_bytes;
                self.captured_bytes += 32 * ty.slots();
                let buffer = self.random.below(2);
                format!(
                    " explicit_xfb_buffer explicit_xfb_offset xfb_buffer={buffer} xfb_stride=2048 xfb_offset={offset}"
                )
            }
            45..52 if self.features.feedback && is_last => " always_active_io".into(),
            52..70 if self.features.strictness => " invariant".into(),
            _ => String::new(),
        }
    }
}

fn location(plan: &Plan, slot: usize) -> String {
    format!("location={}{slot}", if plan.is_patch { "patch:" } else { "" })
}

/// Makes a struct into an interface block on both sides, whose members may be located in reverse.
fn make_block(written: &mut Plan, read: &mut Plan, locates_members: bool) {
    let Ty::Struct(fields) = &read.ty else { return };
    let mut block =
        Fields { name: format!("B{}_{}", fields.name, read.slot), is_block: true, members: fields.members.clone() };
    let mut slot = read.slot;
    for (ty, qualifiers) in block.members.iter_mut().rev().filter(|_| locates_members) {
        *qualifiers = location(read, slot);
        slot += ty.slots();
    }
    block.name += &format!("_{}{}", u8::from(locates_members), u8::from(read.is_patch));
    read.ty = Ty::Struct(Box::new(block));
    written.ty = read.ty.clone();
}

/// One variable for the plan, or one for each of its parts.
fn variables(name: &str, plan: &Plan, is_split: bool) -> Vec<Varying> {
    let pieces: Vec<(Ty, usize)> = match plan.ty {
        Ty::Vector(scalar, count) if is_split => vec![(Ty::Vector(scalar, 1), scalar.components() as usize); count],
        _ if is_split => plan.ty.parts().into_iter().map(|part| (part.clone(), 4 * part.slots())).collect(),
        _ => vec![(plan.ty.clone(), 0)],
    };
    let mut start = 4 * plan.slot + plan.component;
    let declare = |(index, (ty, size))| {
        let is_located = matches!(&ty, Ty::Struct(fields) if !fields.members[0].1.is_empty());
        let place = match is_located {
            true if plan.is_patch => "patch".into(),
            true => String::new(),
            false => format!("{} component={}", location(plan, start / 4), start % 4),
        };
        start += size;
        let name = if is_split { format!("{name}_{index}") } else { name.into() };
        let qualifiers = format!("{place} {} {}", plan.interpolation, plan.precision);
        Varying { is_patch: plan.is_patch, ..Varying::plain(name, ty, qualifiers) }
    };
    pieces.into_iter().enumerate().map(declare).collect()
}
