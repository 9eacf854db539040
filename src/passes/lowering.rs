//! The lowering passes and driver locations.

use super::options::Options;
use super::{each_pair, each_shader, Outcome, Pass};
use crate::ir::{Mode, Shader, SlotMask};
use crate::link::settings::one_of;
use crate::link::{self, Assigned, LocationFlags};
use crate::lower::{self, IoFlags, IoOptions, MediumpFlags, MediumpOptions, Modes, ScalarFlags, SplitFlags};
use crate::Result;
use std::ops::BitOr;

pub(super) const PASSES: &[Pass] = &[
    Pass { name: "assign_io_var_locations", options: "mode shared_views", run: assign_io_var_locations },
    Pass {
        name: "assign_linked_io_var_locations",
        options: "",
        run: |shaders, _| {
            each_pair(shaders, |producer, consumer| {
                let Assigned { slots, patch_slots, changed } =
                    link::assign_linked_io_var_locations(producer, consumer)?;
                let notes =
                    format!("{} to {}: {slots} slots, {patch_slots} patch slots\n", producer.stage, consumer.stage);
                Ok(Outcome { changed, notes })
            })
        },
    },
    Pass {
        name: "lower_variables_scalar",
        options: "lower_globals lower_io add_names native_integers",
        run: |shaders, options| {
            let flags = flags(options, ScalarFlags::NAMED)?;
            each_shader(shaders, |shader| lower::lower_variables_scalar(shader, flags))
        },
    },
    Pass {
        name: "lower_io",
        options: "modes no_barycentrics keep_interpolate_at split_doubles split_int64",
        run: |shaders, options| {
            let options = IoOptions { modes: modes(options)?, flags: flags(options, IoFlags::NAMED)?, type_size: None };
            each_shader(shaders, |shader| lower::lower_io(shader, &options))
        },
    },
    Pass {
        name: "lower_io_to_scalar",
        options: "modes",
        run: |shaders, options| each_shader(shaders, |shader| lower::lower_io_to_scalar(shader, modes(options)?)),
    },
    Pass {
        name: "lower_io_to_scalar_early",
        options: "modes simple_only",
        run: |shaders, options| {
            let (modes, flags) = (modes(options)?, flags(options, SplitFlags::NAMED)?);
            each_shader(shaders, |shader| lower::lower_io_to_scalar_early(shader, modes, flags))
        },
    },
    Pass {
        name: "lower_mediump_io",
        options: "modes varyings patch_varyings pack vertex_inputs",
        run: lower_mediump_io,
    },
];

/// Each flag is an option of the same name.
fn flags<T: Copy + Default + BitOr<Output = T>>(options: &Options, named: &[(T, &str)]) -> Result<T> {
    named.iter().try_fold(T::default(), |all, &(flag, name)| Ok(if options.flag(name)? { all | flag } else { all }))
}

fn modes(options: &Options) -> Result<Modes> {
    let listed = options.list("modes", |name| one_of(Modes::NAMED, name))?;
    Ok(listed.into_iter().reduce(Modes::union).unwrap_or(Modes::IO))
}

/// With no mode, both inputs and outputs. The counts show in the shader's properties.
fn assign_io_var_locations(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let mode = options.variant("mode", Mode::ALL, Mode::name)?;
    let modes = mode.map_or(vec![Mode::Input, Mode::Output], |mode| vec![mode]);
    let flags = flags(options, LocationFlags::NAMED)?;
    each_shader(shaders, |shader| {
        let mut copy = shader.clone();
        let mut assign = |changed, &mode| Ok(link::assign_io_var_locations(&mut copy, mode, flags)?.changed | changed);
        let changed = modes.iter().try_fold(false, &mut assign)?;
        *shader = copy;
        Ok(changed)
    })
}

/// With no mask, the varyings that neighbouring shaders can both narrow.
fn lower_mediump_io(shaders: &mut [Shader], options: &Options) -> Result<Outcome> {
    let (modes, flags) = (modes(options)?, flags(options, MediumpFlags::NAMED)?);
    let varyings =
        SlotMask { slots: options.number("varyings", 0)?, patch: options.number("patch_varyings", 0)?, packed16: 0 };
    let lower = |shader: &mut Shader, modes, varyings| {
        lower::lower_mediump_io(shader, &MediumpOptions { modes, varyings, flags })
    };
    if varyings != SlotMask::default() || modes != Modes::IO {
        return each_shader(shaders, |shader| lower(shader, modes, varyings));
    }
    let mut changed = false;
    for consumer in 1..shaders.len() {
        // Shaders that are not neighbours in a pipeline have no varyings to agree on.
        if let Ok(agreed) = link::mediump_varyings(&shaders[consumer - 1], &shaders[consumer], flags) {
            changed |= lower(&mut shaders[consumer - 1], Modes::OUTPUTS, agreed)?;
            changed |= lower(&mut shaders[consumer], Modes::INPUTS, agreed)?;
        }
    }
    Ok(each_shader(shaders, |shader| lower(shader, modes, varyings))?.add(changed))
}
