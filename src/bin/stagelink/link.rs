//! `stagelink link`.

use crate::args::Link;
use crate::error::{Error, Result};
use crate::input::File;
use crate::output;
use stagelink::link::LinkOptions;
use stagelink::spirv::Parsed;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::PathBuf;

/// Writes the linked modules and returns the report.
pub fn run(args: &Link) -> Result<String> {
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
    Ok(if args.json { linked.report.to_json() + "\n" } else { linked.report.to_string() })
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
