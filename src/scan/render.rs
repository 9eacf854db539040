//! The summary as text and as JSON.

use super::summary::highest;
use super::{Declared, InputSlot, OutputSlot, Semantic, Summary};
use crate::ir::Stage;
use crate::json::{object, Json};
use std::fmt;

impl Summary {
    fn flag_lists(&self) -> [(&'static str, Vec<&'static str>); 5] {
        [
            ("reads", self.reads.names()),
            ("writes", self.writes.names()),
            ("uses", self.uses.names()),
            ("barycentrics", self.barycentrics.names()),
            ("bindless", self.bindless.names()),
        ]
    }

    fn resources(&self) -> [(&'static str, Declared); 4] {
        [
            ("samplers", self.samplers),
            ("sampler_views", self.sampler_views),
            ("images", self.images),
            ("constant_buffers", self.constant_buffers),
        ]
    }

    /// The summary as one line of JSON, with the fields that the manual lists.
    pub fn to_json(&self) -> String {
        let properties = self.properties.iter().map(|&(property, value)| (property.name(), value.into()));
        let resources =
            self.resources().map(|(name, set)| (name, object! { "mask": set.mask, "highest": set.highest() }));
        let mut fields = vec![
            ("stage", self.stage.name().into()),
            ("processor", self.processor().into()),
            ("empty", self.is_empty.into()),
            ("properties", Json::Object(properties.collect())),
            ("inputs", Json::array(self.inputs.iter().map(input_json))),
            ("outputs", Json::array(self.outputs.iter().map(output_json))),
            ("stream_components", Json::array(self.stream_components)),
            ("colors_read", self.colors_read.into()),
            ("colors_written", self.colors_written.into()),
            ("clip_distances", object! { "count": self.clip_distances, "mask": self.clip_mask() }),
            ("cull_distances", object! { "count": self.cull_distances, "mask": self.cull_mask() }),
            ("plain_samples", self.plain_samples.into()),
            ("highest_constant", highest(self.constants as usize).into()),
        ];
        fields.extend(self.flag_lists().map(|(name, flags)| (name, Json::array(flags))));
        fields.extend(resources);
        Json::Object(fields).to_string()
    }
}

fn input_json(input: &InputSlot) -> Json {
    object! {
        "semantic": input.semantic.map(Semantic::name),
        "index": input.index,
        "interpolate": input.interpolate.name(),
        "interpolate_at": input.interpolate_at.name(),
        "usage_mask": input.usage_mask,
    }
}

fn output_json(output: &OutputSlot) -> Json {
    object! {
        "semantic": output.semantic.map(Semantic::name),
        "index": output.index,
        "usage_mask": output.usage_mask,
        "streams": Json::array(streams(output)),
    }
}

fn streams(output: &OutputSlot) -> [u8; 4] {
    [0, 2, 4, 6].map(|shift| output.streams >> shift & 3)
}

fn components(mask: u8) -> String {
    "xyzw".chars().zip(0..).map(|(letter, bit)| if mask >> bit & 1 != 0 { letter } else { '-' }).collect()
}

/// One fact on each line. Those that are zero or empty are left out.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "stage: {}{}", self.stage, if self.is_empty { " (empty)" } else { "" })?;
        for (property, value) in self.properties.iter().filter(|entry| entry.1 != 0) {
            writeln!(f, "{property}: {value}")?;
        }
        self.write_slots(f)?;
        let counts = [
            ("clip_distances", self.clip_distances),
            ("cull_distances", self.cull_distances),
            ("plain_samples", self.plain_samples),
            ("constants", self.constants),
        ];
        for (name, count) in counts.into_iter().filter(|entry| entry.1 != 0) {
            writeln!(f, "{name}: {count}")?;
        }
        let masks = [("colors_read", self.colors_read.into()), ("colors_written", self.colors_written)];
        for (name, mask) in masks.into_iter().filter(|entry| entry.1 != 0) {
            writeln!(f, "{name}: {mask:#x}")?;
        }
        for (name, flags) in self.flag_lists().iter().filter(|entry| !entry.1.is_empty()) {
            writeln!(f, "{name}: {}", flags.join(" "))?;
        }
        for (name, set) in self.resources().iter().filter(|entry| entry.1.end != 0) {
            writeln!(f, "{name}: {:#x}, highest {}", set.mask, set.highest())?;
        }
        Ok(())
    }
}

impl Summary {
    fn write_slots(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.stage == Stage::Vertex && !self.inputs.is_empty() {
            writeln!(f, "inputs: {}", self.inputs.len())?;
        }
        for (slot, input) in self.inputs.iter().enumerate() {
            let Some(semantic) = input.semantic else { continue };
            write!(f, "input {slot}: {semantic}[{}] {} {}", input.index, input.interpolate, input.interpolate_at)?;
            match self.stage {
                Stage::Fragment => writeln!(f, " {}", components(input.usage_mask))?,
                _ => writeln!(f)?,
            }
        }
        for (slot, output) in self.outputs.iter().enumerate() {
            let Some(semantic) = output.semantic else { continue };
            write!(f, "output {slot}: {semantic}[{}] {}", output.index, components(output.usage_mask))?;
            match output.streams {
                0 => writeln!(f)?,
                _ => writeln!(f, " streams {:?}", streams(output))?,
            }
        }
        if self.stage == Stage::Geometry {
            writeln!(f, "stream_components: {:?}", self.stream_components)?;
        }
        Ok(())
    }
}
