//! Reads the files that the command is given.

use crate::Result;
use stagelink::ir::Shader;
use stagelink::limits::MODULE_BYTES;
use stagelink::spirv;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// A file's contents, with what messages call it.
pub struct File {
    name: String,
    bytes: Vec<u8>,
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = read_within_limit(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        Ok(Self { name, bytes })
    }

    pub fn as_spirv(&self) -> spirv::Input<'_> {
        spirv::Input { name: &self.name, bytes: &self.bytes }
    }

    /// The name counts too, so that a broken module is reported as one and not as bad IR text.
    fn is_spirv(&self) -> bool {
        let magics = [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
        self.name.ends_with(".spv") || magics.iter().any(|magic| self.bytes.starts_with(magic))
    }

    fn parse(&self) -> Result<Vec<Shader>> {
        let name = &self.name;
        let text = std::str::from_utf8(&self.bytes)
            .map_err(|error| format!("{name} is neither SPIR-V nor IR text in UTF-8: {error}"))?;
        Ok(Shader::parse_all(text).map_err(|error| format!("{name}: {error}"))?)
    }
}

/// The shaders in SPIR-V modules, then those in IR texts.
pub fn read_shaders(paths: &[PathBuf], entries: &[spirv::Entry]) -> Result<Vec<Shader>> {
    let files = paths.iter().map(|path| File::read(path)).collect::<Result<Vec<_>>>()?;
    // All modules go in one call, since only one of them needs to have a chosen entry point.
    let modules: Vec<_> = files.iter().filter(|file| file.is_spirv()).map(File::as_spirv).collect();
    if modules.is_empty() && !entries.is_empty() {
        return Err("--entry chooses among the entry points of SPIR-V modules, and no file is one".into());
    }
    let mut shaders = if modules.is_empty() { Vec::new() } else { spirv::read(&modules, entries)? };
    for file in files.iter().filter(|file| !file.is_spirv()) {
        shaders.extend(file.parse()?);
    }
    Ok(shaders)
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MODULE_BYTES as u64;
    let file = fs::File::open(path)?;
    if file.metadata()?.len() <= limit {
        // A pipe has no size to ask for.
        let mut bytes = Vec::new();
        if file.take(limit + 1).read_to_end(&mut bytes)? <= MODULE_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("its size is above the limit of {limit} bytes")))
}
