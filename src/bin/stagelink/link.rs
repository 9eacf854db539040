//! `stagelink link`.

use crate::args::Link;
use crate::error::{Error, Result};
use crate::input::File;
use crate::output;
use stagelink::link::settings::short_name;
use stagelink::link::{LinkOptions, Report};
use stagelink::spirv::{self, LinkedStage, Parsed, StageInput};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::PathBuf;

/// Writes the linked modules and returns the report.
pub fn run(args: &Link) -> Result<String> {
    let report = if args.stage.is_empty() { link_modules(args)? } else { link_stages(args)? };
    Ok(if args.json { report.to_json() + "\n" } else { report.to_string() })
}

fn link_modules(args: &Link) -> Result<Report> {
    let files = args.files.iter().map(|path| File::read(path)).collect::<Result<Vec<_>>>()?;
    let names = output_names(&args.files)?;
    let inputs: Vec<_> = files.iter().map(File::as_spirv).collect();
    let entries = args.entries.chosen();
    let modules = Parsed::new(&inputs)?;
    let mut options = LinkOptions::default();
    options.target = modules.target();
    args.settings.apply(&mut options)?;
    for spec in &args.spec {
        options.specializations.push(modules.specialization(&entries, spec.stage, spec.id, &spec.value)?);
    }
    let linked = modules.link_bytes(&entries, &options)?;
    output::write_all(&args.output, &names, &linked.modules)?;
    Ok(linked.report)
}

fn link_stages(args: &Link) -> Result<Report> {
    let files = args.stage.iter().map(|given| File::read(&given.path)).collect::<Result<Vec<_>>>()?;
    let words = files.iter().map(File::words).collect::<Result<Vec<_>>>()?;
    let modules = args.stage.iter().zip(&files).zip(&words);
    let mut inputs: Vec<_> =
        modules.map(|((given, file), words)| StageInput::new(given.stage, words).name(file.as_spirv().name)).collect();
    let index_of = |stage, purpose| {
        args.stage.iter().position(|given| given.stage == stage).ok_or(Error::NoSuchStage(stage, purpose))
    };
    for entry in args.entries.chosen() {
        let stage = entry.stage.ok_or_else(|| Error::EntryWithoutStage(entry.name.to_owned()))?;
        let input = &mut inputs[index_of(stage, "choose an entry point for")?];
        *input = input.entry(entry.name);
    }
    let mut options = LinkOptions::default();
    for spec in &args.spec {
        options
            .specializations
            .push(inputs[index_of(spec.stage, "specialize")?].parse_specialization(spec.id, &spec.value)?);
    }
    let linked = spirv::link_stages_with(&inputs, |preset| {
        let mut options = options.clone();
        options.target = preset;
        args.settings.apply(&mut options).map(|()| Cow::Owned(options))
    })?;
    let names: Vec<_> = linked.stages.iter().map(|linked| format!("{}.spv", short_name(linked.stage))).collect();
    let bytes = |linked: &LinkedStage| linked.words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    let modules: Vec<_> = linked.stages.iter().map(bytes).collect();
    output::write_all(&args.output, &names.iter().map(OsStr::new).collect::<Vec<_>>(), &modules)?;
    Ok(linked.report)
}

fn output_names(paths: &[PathBuf]) -> Result<Vec<&OsStr>> {
    let mut owners = HashMap::new();
    let mut names = Vec::new();
    for path in paths {
        let name = path.file_name().ok_or_else(|| Error::NoFileName(path.clone()))?;
        if let Some(first) = owners.insert(name, path) {
            return Err(Error::SameFileName(first.clone(), path.clone()));
        }
        names.push(name);
    }
    Ok(names)
}
