//! `stagelink print`, `run` and `scan`, which write no files.

use crate::args::{Print, Run, Scan};
use crate::error::{Error, Result};
use crate::input::read_shaders;
use stagelink::ir::{Mode, Shader};
use stagelink::link::{assign_io_var_locations, LocationFlags};
use stagelink::passes;
use stagelink::scan::{scan_shader, Summary};

fn as_text(shaders: &[Shader]) -> String {
    shaders.iter().map(Shader::to_string).collect::<Vec<_>>().join("\n")
}

pub fn print(args: &Print) -> Result<String> {
    Ok(as_text(&read_shaders(&args.files, &args.entries.chosen())?))
}

pub fn run(args: &Run) -> Result<String> {
    let mut shaders = read_shaders(&args.files, &args.entries.chosen())?;
    shaders.sort_by_key(|shader| shader.stage);
    let mut notes = String::new();
    for pass in args.passes.split(',') {
        let outcome = passes::run(pass, &mut shaders)?;
        // As comments, so that the output can be read back.
        notes.extend(outcome.notes.lines().map(|line| format!("// {line}").trim_end().to_owned() + "\n"));
    }
    Ok(as_text(&shaders) + &notes)
}

pub fn scan(args: &Scan) -> Result<String> {
    let shaders = read_shaders(std::slice::from_ref(&args.file), &args.entries.chosen())?;
    let [mut shader] =
        <[Shader; 1]>::try_from(shaders).map_err(|all| Error::NotOneShader(args.file.clone(), all.len()))?;
    let summary =
        summarize(&mut shader, args.texcoord).map_err(|error| Error::InFile(args.file.display().to_string(), error))?;
    Ok(if args.json { summary.to_json() + "\n" } else { summary.to_string() })
}

fn summarize(shader: &mut Shader, need_texcoord: bool) -> stagelink::Result<Summary> {
    for mode in [Mode::Input, Mode::Output] {
        if shader.variables_of(mode).any(|(_, variable)| variable.driver_location.is_none()) {
            assign_io_var_locations(shader, mode, LocationFlags::EMPTY)?;
        }
    }
    scan_shader(shader, need_texcoord)
}
