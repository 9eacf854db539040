//! Matching by name, the passes that carry qualifiers across an interface, and the scan.

use super::options::Options;
use super::{each_pair, each_shader, Outcome, Pass};
use crate::ir::{Location, Shader};
use crate::link::{self, Capture, CaptureMode, GlslVersion, LinkOptions, MatchOptions, Matched, XfbLimits};
use crate::scan::scan_shader;
use crate::Result;

pub(super) const PASSES: &[Pass] = &[
    Pass {
        name: "match_varyings",
        options: "version es separable xfb xfb_mode xfb_buffers interleaved_components separate_components \
                  target packing slots patch_slots",
        run: match_varyings,
    },
    Pass { name: "link_xfb_varyings", options: "", run: |shaders, _| each_pair(shaders, link::link_xfb_varyings) },
    Pass {
        name: "link_varying_precision",
        options: "",
        run: |shaders, _| each_pair(shaders, link::link_varying_precision),
    },
    Pass {
        name: "scan_shader",
        options: "need_texcoord",
        run: |shaders, options| {
            let need_texcoord = options.flag("need_texcoord")?;
            each_shader(shaders, |shader| {
                Ok(Outcome { changed: false, notes: scan_shader(shader, need_texcoord)?.to_string() })
            })
        },
    },
];

fn match_varyings(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let defaults = MatchOptions::default();
    let options = MatchOptions {
        version: match options.flag("es")? {
            true => GlslVersion::Es(options.number("version", 320)?),
            false => GlslVersion::Desktop(options.number("version", 460)?),
        },
        separable: options.flag("separable")?,
        xfb_varyings: options.list("xfb", |entry| Ok(entry.to_owned()))?,
        xfb_mode: options.variant("xfb_mode", CaptureMode::ALL, CaptureMode::name)?.unwrap_or(defaults.xfb_mode),
        xfb_limits: XfbLimits {
            buffers: options.number("xfb_buffers", defaults.xfb_limits.buffers)?,
            interleaved_components: options
                .number("interleaved_components", defaults.xfb_limits.interleaved_components)?,
            separate_components: options.number("separate_components", defaults.xfb_limits.separate_components)?,
        },
        target: options.for_linker(LinkOptions { target: defaults.target, ..LinkOptions::default() })?.target,
    };
    let matched = link::match_varyings(&mut shaders.iter_mut().collect::<Vec<_>>(), &options)?;
    Ok(Outcome { changed: matched.changed, notes: notes(&matched) })
}

fn notes(matched: &Matched) -> String {
    let mut lines: Vec<_> = matched.warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
    for (stride, buffer) in matched.strides.into_iter().zip(0..).filter(|entry| entry.0 != 0) {
        lines.push(format!("buffer {buffer}, stride {stride}\n"));
        lines.extend(matched.captures.iter().filter(|capture| capture.buffer == buffer).map(capture_line));
    }
    lines.concat()
}

fn capture_line(capture: &Capture) -> String {
    let slot = match capture.location {
        Location::Builtin(builtin) => builtin.to_string(),
        Location::Generic(slot) => format!("location {slot}"),
        other => format!("{other:?}"),
    };
    let components: String = "xyzw".chars().skip(capture.component.into()).take(capture.count.into()).collect();
    format!("  offset {}: {slot} {components}, stream {}\n", capture.offset, capture.stream)
}
