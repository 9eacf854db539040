//! Reads the files that the command is given.

use crate::Result;
use stagelink::limits::MODULE_BYTES;
use stagelink::spirv;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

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
