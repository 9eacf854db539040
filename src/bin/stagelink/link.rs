//! `stagelink link`.

use crate::args::{Api, Link};
use crate::input::File;
use crate::{output, Result};
use stagelink::link::{LinkOptions, Target};
use stagelink::spirv::{self, Entry, Input};
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::PathBuf;

/// Writes the linked modules and returns the report.
pub fn run(args: &Link) -> Result<String> {
    let files = args.files.iter().map(|path| File::read(path)).collect::<Result<Vec<_>>>()?;
    let names = output_names(&args.files)?;
    let inputs: Vec<_> = files.iter().map(File::as_spirv).collect();
    let entries = args.entries.chosen();
    let linked = spirv::link(&inputs, &entries, &options(args, &inputs, &entries)?)?;
    output::write_all(&args.output, &names, &linked.modules)?;
    Ok(if args.json { linked.report.to_json() + "\n" } else { linked.report.to_string() })
}

fn output_names(paths: &[PathBuf]) -> Result<Vec<&OsStr>> {
    let mut owners = HashMap::new();
    let mut names = Vec::new();
    for path in paths {
        let name = path.file_name().ok_or_else(|| format!("{} has no file name", path.display()))?;
        if let Some(first) = owners.insert(name, path) {
            let (first, second) = (first.display(), path.display());
            return Err(format!("{first} and {second} have the same file name, so their results would collide").into());
        }
        names.push(name);
    }
    Ok(names)
}

fn options(args: &Link, inputs: &[Input], entries: &[Entry]) -> Result<LinkOptions> {
    let mut options = LinkOptions::default();
    options.target = match args.target {
        Some(Api::Vulkan) => Target::vulkan(),
        Some(Api::Opengl) => Target::opengl(),
        None => spirv::target(inputs)?,
    };
    args.packing.iter().for_each(|&rule| options.target.packing |= rule);
    options.allow_mismatch = args.allow_mismatch;
    options.pack = !args.no_pack;
    options.propagate = !args.no_propagate;
    options.move_code = args.move_code;
    options.cost_budget = args.cost_budget;
    options.shared_resources = args.shared_resources;
    options.per_stage_bindings = args.per_stage_bindings;
    options.visible.clone_from(&args.visible);
    options.freeze_specializations = args.freeze_spec;
    for spec in &args.spec {
        options.specializations.push(spirv::parse_specialization(inputs, entries, spec.stage, spec.id, &spec.value)?);
    }
    Ok(options)
}
