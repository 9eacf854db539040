//! The pipeline linker and its steps.

use super::options::Options;
use super::{each_pair, each_shader, Outcome, Pass};
use crate::error::{bail, Result};
use crate::ir::{Mode, Shader};
use crate::link::settings::number;
use crate::link::{self, LinkOptions, UsedSlots};

pub(super) const PASSES: &[Pass] = &[
    Pass { name: "link_pipeline", options: LinkOptions::SETTING_NAMES, run: link_pipeline },
    Pass { name: "remove_unused_io_vars", options: "mode used used_patch", run: remove_unused_io_vars },
    Pass {
        name: "remove_unused_varyings",
        options: "",
        run: |shaders, _| each_pair(shaders, link::remove_unused_varyings),
    },
    Pass { name: "link_opt_varyings", options: "", run: |shaders, _| each_pair(shaders, link::link_opt_varyings) },
    Pass {
        name: "compact_varyings",
        options: "target packing slots patch_slots",
        run: |shaders, options| {
            let target = options.for_linker(LinkOptions::default())?.target;
            each_pair(shaders, |producer, consumer| link::compact_varyings(producer, consumer, &target))
        },
    },
];

fn link_pipeline(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let options = options.for_linker(LinkOptions { report: false, ..LinkOptions::default() })?;
    let texts = |shaders: &[Shader]| shaders.iter().map(Shader::to_string).collect::<Vec<_>>();
    let before = texts(shaders);
    let report = link::link_pipeline(&mut shaders.iter_mut().collect::<Vec<_>>(), &options)?;
    let notes = if options.report { report.to_string() } else { String::new() };
    Ok(Outcome { changed: texts(shaders) != before, notes })
}

/// `used` and `used_patch` list a mask for each component, or one for all four.
fn remove_unused_io_vars(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let masks = |key| match options.list(key, number)?[..] {
        [] => Ok([0; 4]),
        [all] => Ok([all; 4]),
        [x, y, z, w] => Ok([x, y, z, w]),
        _ => bail!(InvalidArgument, "remove_unused_io_vars: {key} takes one mask or four"),
    };
    let Some(mode) = options.variant("mode", Mode::ALL, Mode::name)? else {
        bail!(InvalidArgument, "remove_unused_io_vars needs the option mode");
    };
    let used = UsedSlots { slots: masks("used")?, patch: masks("used_patch")? };
    each_shader(shaders, |shader| link::remove_unused_io_vars(shader, mode, &used))
}
