//! Reads the files that the command is given.

use crate::error::{Error, Result};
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
        let bytes = read_within_limit(path).map_err(|error| Error::Read(path.into(), error))?;
        Ok(Self { name: path.display().to_string(), bytes })
    }

    pub fn as_spirv(&self) -> spirv::Input<'_> {
        spirv::Input { name: &self.name, bytes: &self.bytes }
    }

    /// Fails as the SPIR-V reader does, unless it is whole words.
    pub fn words(&self) -> Result<Vec<u32>> {
        if self.bytes.len() % 4 != 0 {
            spirv::Parsed::new(&[self.as_spirv()])?;
        }
        Ok(self.bytes.chunks_exact(4).map(|word| u32::from_ne_bytes([word[0], word[1], word[2], word[3]])).collect())
    }

    /// Whether the SPIR-V reader gets it, if only to say what is wrong: it knows a broken module, and source text.
    fn is_spirv(&self) -> bool {
        let magics = [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
        self.name.ends_with(".spv") || magics.iter().any(|magic| self.bytes.starts_with(magic)) || self.is_source()
    }

    /// Whether it is text, such as GLSL, with no sign of being IR.
    fn is_source(&self) -> bool {
        let is_header = |line: &str| line.trim_start_matches('\u{feff}').trim_start().starts_with("stagelink");
        let has_header = || String::from_utf8_lossy(&self.bytes).lines().any(is_header);
        !self.name.ends_with(".slk") && !self.bytes.contains(&0) && !has_header()
    }

    fn parse(&self) -> Result<Vec<Shader>> {
        let text = std::str::from_utf8(&self.bytes).map_err(|error| Error::NotUtf8(self.name.clone(), error))?;
        Shader::parse_all(text).map_err(|error| Error::InFile(self.name.clone(), error))
    }
}

/// The shaders in SPIR-V modules, then those in IR texts.
pub fn read_shaders(paths: &[PathBuf], entries: &[spirv::Entry]) -> Result<Vec<Shader>> {
    let files = paths.iter().map(|path| File::read(path)).collect::<Result<Vec<_>>>()?;
    let (modules, texts): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.is_spirv());
    if modules.is_empty() && !entries.is_empty() {
        return Err(Error::EntryWithoutModule);
    }
    // All modules go in one call, since only one of them needs to have a chosen entry point.
    let mut shaders = spirv::read(&modules.into_iter().map(File::as_spirv).collect::<Vec<_>>(), entries)?;
    for file in texts {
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
