//! The pipeline linker and its steps.

use super::options::{number, Options};
use super::{each_pair, each_shader, Outcome, Pass};
use crate::ir::{Mode, Shader, Stage};
use crate::link::{self, LinkOptions, Packing, ResourceId, Specialization, Target, UsedSlots, Visibility};
use crate::Result;

pub(super) const PASSES: &[Pass] = &[
    Pass {
        name: "link_pipeline",
        options: "pack propagate move_code shared_resources per_stage_bindings visible cost_budget spec freeze_spec allow_mismatch \
                  report target packing slots patch_slots uniform_buffers uniform_components",
        run: link_pipeline,
    },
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
            let target = target(options, Target::default())?;
            each_pair(shaders, |producer, consumer| link::compact_varyings(producer, consumer, &target))
        },
    },
];

/// The preset that the options name, or else `default`, with their changes to it.
pub(super) fn target(options: &Options, default: Target) -> Result<Target> {
    let preset = |name| match name {
        "vulkan" => Some(Target::vulkan()),
        "opengl" => Some(Target::opengl()),
        _ => None,
    };
    let base = options.get("target", preset)?.unwrap_or(default);
    let flags = options.list("packing", |name| Some(Packing::NAMED.iter().find(|(_, text)| *text == name)?.0))?;
    Ok(Target {
        slots: options.number("slots", base.slots)?,
        patch_slots: options.number("patch_slots", base.patch_slots)?,
        uniform_buffers: options.number("uniform_buffers", base.uniform_buffers)?,
        uniform_components: options.number("uniform_components", base.uniform_components)?,
        packing: flags.into_iter().fold(base.packing, Packing::union),
        ..base
    })
}

/// `stage/id=bits`
fn specialization(text: &str) -> Option<Specialization> {
    let (stage, rest) = text.split_once('/')?;
    let (id, bits) = rest.split_once('=')?;
    Some(Specialization { stage: Stage::from_name(stage)?, id: number(id)?, bits: number(bits)? })
}

/// `stage/set/binding` or `stage/push/offset/size`
fn visibility(text: &str) -> Option<Visibility> {
    let (stage, rest) = text.split_once('/')?;
    let resource = match rest.split('/').collect::<Vec<_>>()[..] {
        ["push", offset, size] => ResourceId::PushConstants { offset: number(offset)?, size: number(size)? },
        [set, binding] => ResourceId::Descriptor { set: number(set)?, binding: number(binding)? },
        _ => return None,
    };
    Some(Visibility { stage: Stage::from_name(stage)?, resource })
}

fn link_pipeline(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let defaults = LinkOptions::default();
    let options = LinkOptions {
        target: target(options, Target::default())?,
        pack: options.flag("pack", defaults.pack)?,
        propagate: options.flag("propagate", defaults.propagate)?,
        move_code: options.flag("move_code", defaults.move_code)?,
        shared_resources: options.flag("shared_resources", defaults.shared_resources)?,
        per_stage_bindings: options.flag("per_stage_bindings", defaults.per_stage_bindings)?,
        visible: options.list("visible", visibility)?,
        cost_budget: options.number("cost_budget", defaults.cost_budget)?,
        specializations: options.list("spec", specialization)?,
        freeze_specializations: options.flag("freeze_spec", defaults.freeze_specializations)?,
        allow_mismatch: options.flag("allow_mismatch", defaults.allow_mismatch)?,
        report: options.flag("report", false)?,
    };
    let texts = |shaders: &[Shader]| shaders.iter().map(Shader::to_string).collect::<Vec<_>>();
    let before = texts(shaders);
    let report = link::link_pipeline(&mut shaders.iter_mut().collect::<Vec<_>>(), &options)?;
    let notes = if options.report { report.to_string() } else { String::new() };
    Ok(Outcome { changed: texts(shaders) != before, notes })
}

/// `used` and `used_patch` list a mask for each component, or one for all four.
fn remove_unused_io_vars(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let masks = |text: &str| match text.split('+').map(number).collect::<Option<Vec<u64>>>()?[..] {
        [all] => Some([all; 4]),
        [x, y, z, w] => Some([x, y, z, w]),
        _ => None,
    };
    let mode = options.require("mode", Mode::from_name)?;
    let slots = options.get("used", masks)?.unwrap_or_default();
    let used = UsedSlots { slots, patch: options.get("used_patch", masks)?.unwrap_or_default() };
    each_shader(shaders, |shader| link::remove_unused_io_vars(shader, mode, &used))
}
