//! The command line.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use stagelink::ir::Stage;
use stagelink::link::{LinkOptions, Packing, ResourceId, Visibility};
use stagelink::spirv::Entry;
use std::path::PathBuf;

/// Links the stages of a graphics pipeline and lowers their variables and I/O.
#[derive(Parser)]
#[command(name = "stagelink", version)]
pub enum Command {
    /// Link the SPIR-V stages of one pipeline, and report what became of each varying
    #[command(after_help = STAGE_HELP)]
    Link(Link),
    /// Print shaders as IR text
    Print(Print),
    /// Run passes on shaders, and print the IR that results
    #[command(after_help = pass_help())]
    Run(Run),
    /// Print a shader's summary
    Scan(Scan),
}

const STAGE_HELP: &str = "A STAGE is vert, tesc, tese, geom, task, mesh or frag, or its long name, such as tess_eval.";

#[derive(Args)]
pub struct Link {
    /// SPIR-V modules, in any order
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The folder for the linked modules, which keep their file names
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub entries: Entries,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Leave the remaining varyings where they are
    #[arg(long)]
    pub no_pack: bool,
    /// Leave constants, duplicates and uniform expressions as varyings
    #[arg(long)]
    pub no_propagate: bool,
    /// Move arithmetic between stages, which may change rounding
    #[arg(long)]
    pub move_code: bool,
    /// The most scalar operations to add to a stage for each slot that this frees
    #[arg(long, value_name = "N", default_value_t = LinkOptions::default().cost_budget)]
    pub cost_budget: u32,
    /// The pipeline layout lets every stage see every resource
    #[arg(long)]
    pub shared_resources: bool,
    /// One set and binding may name another resource in each stage, so no read of a descriptor moves
    #[arg(long)]
    pub per_stage_bindings: bool,
    /// The layout lets a stage see a descriptor, or with STAGE:push:OFFSET:SIZE some push constants
    #[arg(long, value_name = "STAGE:SET:BINDING", value_parser = visibility)]
    pub visible: Vec<Visibility>,
    /// Give a specialization constant its value
    #[arg(long, value_name = "STAGE:ID=VALUE", value_parser = spec)]
    pub spec: Vec<Spec>,
    /// Give all other specialization constants their default values
    #[arg(long)]
    pub freeze_spec: bool,
    /// Accept an input that no output declares, which reads as zero, or one of another type
    #[arg(long)]
    pub allow_mismatch: bool,
    /// The API whose rules the result follows [default: by the modules' contents]
    #[arg(long, value_name = "API")]
    pub target: Option<Api>,
    /// Packing rules that your driver has beyond those of its API
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = packing())]
    pub packing: Vec<Packing>,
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

#[derive(Clone, Copy, ValueEnum)]
pub enum Api {
    Vulkan,
    Opengl,
}

/// A `--spec` argument. Only the module can tell what type its value has.
#[derive(Clone)]
pub struct Spec {
    pub stage: Stage,
    pub id: u32,
    pub value: String,
}

fn stage(name: &str) -> Result<Stage, String> {
    Ok(match name {
        "vert" => Stage::Vertex,
        "tesc" => Stage::TessControl,
        "tese" => Stage::TessEval,
        "geom" => Stage::Geometry,
        "frag" => Stage::Fragment,
        "comp" => Stage::Compute,
        _ => Stage::from_name(name).ok_or_else(|| format!("'{name}' is no stage. {STAGE_HELP}"))?,
    })
}

fn number(what: &str, text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("the {what} '{text}' is not a number from 0 to {}", u32::MAX))
}

/// A name may hold colons itself, so only a stage's name counts as a prefix.
fn entry(text: &str) -> Entry<'_> {
    match text.split_once(':').map(|(prefix, name)| (stage(prefix), name)) {
        Some((Ok(stage), name)) => Entry { stage: Some(stage), name },
        _ => Entry { stage: None, name: text },
    }
}

fn spec(text: &str) -> Result<Spec, String> {
    let parts = text.split_once(':').and_then(|(name, rest)| Some((name, rest.split_once('=')?)));
    let (name, (id, value)) = parts.ok_or("expected STAGE:ID=VALUE, such as frag:0=true")?;
    Ok(Spec { stage: stage(name)?, id: number("id", id)?, value: value.to_owned() })
}

fn visibility(text: &str) -> Result<Visibility, String> {
    let (name, resource) = match text.split(':').collect::<Vec<_>>()[..] {
        [name, "push", offset, size] => {
            (name, ResourceId::PushConstants { offset: number("offset", offset)?, size: number("size", size)? })
        }
        [name, set, binding] if set != "push" => {
            (name, ResourceId::Descriptor { set: number("set", set)?, binding: number("binding", binding)? })
        }
        _ => return Err("expected STAGE:SET:BINDING or STAGE:push:OFFSET:SIZE, such as frag:0:1".into()),
    };
    Ok(Visibility { stage: stage(name)?, resource })
}

fn packing() -> impl TypedValueParser<Value = Packing> {
    PossibleValuesParser::new(Packing::NAMED.iter().map(|rule| rule.1))
        .map(|name| Packing::NAMED.iter().find(|rule| rule.1 == name).map_or(Packing::EMPTY, |rule| rule.0))
}
