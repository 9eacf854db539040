//! The command line.

use crate::settings::Settings;
use clap::{Args, Parser};
use stagelink::ir::Stage;
use stagelink::link::settings::{constant, names, stage, STAGE_HELP};
use stagelink::link::Packing;
use stagelink::spirv::Entry;
use std::path::PathBuf;

/// Links the stages of a graphics pipeline and lowers their variables and I/O.
#[derive(Parser)]
#[command(name = "stagelink", version)]
pub enum Command {
    /// Link the SPIR-V stages of one pipeline, and report what became of each varying
    #[command(after_help = format!("{STAGE_HELP}\nA RULE is one of {}.", names(Packing::NAMED)))]
    Link(Link),
    /// Print shaders as IR text
    Print(Print),
    /// Run passes on shaders, and print the IR that results
    #[command(after_help = pass_help())]
    Run(Run),
    /// Print a shader's summary
    Scan(Scan),
}

#[derive(Args)]
pub struct Link {
    /// SPIR-V modules, in any order
    #[arg(value_name = "FILE", required_unless_present = "stage")]
    pub files: Vec<PathBuf>,
    /// In place of the files: the module of one stage, whose result is named as in vert.spv
    #[arg(long, value_name = "STAGE=FILE", value_parser = stage_file, conflicts_with = "files")]
    pub stage: Vec<StageFile>,
    /// The folder for the linked modules, which keep their file names
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub entries: Entries,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Give a specialization constant its value, or with bits:N its bits
    #[arg(long, value_name = "STAGE:ID=VALUE", value_parser = spec)]
    pub spec: Vec<Spec>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct Print {
    /// SPIR-V modules or IR text
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub entries: Entries,
}

#[derive(Args)]
pub struct Run {
    /// The passes in order, each as NAME[:OPTION=VALUE]...
    #[arg(value_name = "PASS[,PASS...]")]
    pub passes: String,
    /// SPIR-V modules or IR text, in any order
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub entries: Entries,
}

fn pass_help() -> String {
    let line = |(name, options)| format!("\n  {name:32} {options}").trim_end().to_owned();
    format!("Passes and their options:{}", stagelink::passes::list().map(line).collect::<String>())
}

#[derive(Args)]
pub struct Scan {
    /// A SPIR-V module or IR text
    pub file: PathBuf,
    #[command(flatten)]
    pub entries: Entries,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
    /// Give texture and point coordinates semantics of their own, in place of the first nine generic ones
    #[arg(long)]
    pub texcoord: bool,
}

#[derive(Args)]
pub struct Entries {
    /// Take only this entry point from the modules that have it
    #[arg(long, value_name = "[STAGE:]NAME")]
    entry: Vec<String>,
}

impl Entries {
    pub fn chosen(&self) -> Vec<Entry<'_>> {
        self.entry.iter().map(|text| entry(text)).collect()
    }
}

/// A `--stage` argument.
#[derive(Clone)]
pub struct StageFile {
    pub stage: Stage,
    pub path: PathBuf,
}

fn stage_file(text: &str) -> Result<StageFile, String> {
    let (name, path) = text.split_once('=').ok_or("expected STAGE=FILE, such as vert=sky.spv")?;
    Ok(StageFile { stage: stage(name).map_err(|error| error.to_string())?, path: path.into() })
}

/// A `--spec` argument. Only the module can tell what type its value has.
#[derive(Clone)]
pub struct Spec {
    pub stage: Stage,
    pub id: u32,
    pub value: String,
}

/// A name may hold colons itself, so only a stage's name counts as a prefix.
fn entry(text: &str) -> Entry<'_> {
    match text.split_once(':').map(|(prefix, name)| (stage(prefix), name)) {
        Some((Ok(stage), name)) => Entry { stage: Some(stage), name },
        _ => Entry { stage: None, name: text },
    }
}

fn spec(text: &str) -> stagelink::Result<Spec> {
    constant(text).map(|(stage, id, value)| Spec { stage, id, value: value.to_owned() })
}
