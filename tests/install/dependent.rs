//! Links the SPIR-V files given as arguments, with stagelink as a dependency.

use stagelink::link::LinkOptions;
use stagelink::spirv::{self, Input};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<String> = env::args().skip(1).collect();
    let files = names.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let inputs: Vec<_> = names.iter().zip(&files).map(|(name, bytes)| Input { name, bytes }).collect();
    let mut options = LinkOptions::default();
    options.target = spirv::target(&inputs)?;
    print!("{}", spirv::link(&inputs, &[], &options)?.report);
    Ok(())
}
