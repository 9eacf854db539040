//! Why the command fails with status 1.

use std::io;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Library(#[from] stagelink::Error),
    #[error("{0}: {1}")]
    InFile(String, stagelink::Error),
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("{0} is neither SPIR-V nor IR text in UTF-8: {1}")]
    NotUtf8(String, std::str::Utf8Error),
    #[error("--entry chooses among the entry points of SPIR-V modules, and no file is one")]
    EntryWithoutModule,
    #[error("{0} holds {1} shaders, and scan takes one; see --entry")]
    NotOneShader(PathBuf, usize),
    #[error("--entry {0} must name its stage when used with --stage, as in --entry vert:{0}")]
    EntryWithoutStage(String),
    #[error("there is no {0} shader to {1}")]
    NoSuchStage(stagelink::ir::Stage, &'static str),
    #[error("{0} has no file name")]
    NoFileName(PathBuf),
    #[error("{0} and {1} have the same file name, so their results would collide")]
    SameFileName(PathBuf, PathBuf),
    #[error("cannot write to the folder {0}: {1}")]
    WriteFolder(PathBuf, io::Error),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
    #[error("{cause}; the files that were replaced are kept in {kept}")]
    NotUndone { cause: Box<Error>, kept: PathBuf },
    #[error("cannot write to standard output: {0}")]
    Print(io::Error),
}
