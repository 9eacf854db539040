//! Writes a set of files so that either all of them appear, whole, or nothing changes.

use crate::error::{Error, Result};
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Writes each of `contents` under its name in `folder`, which is made if it is missing.
pub fn write_all(folder: &Path, names: &[&OsStr], contents: &[Vec<u8>]) -> Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|path| !path.exists()).collect();
    let written = write_through_scratch(folder, names, contents);
    if written.is_err() {
        // This takes only empty folders, and some were perhaps never made.
        missing.iter().for_each(|path| drop(fs::remove_dir(path)));
    }
    written
}

fn write_through_scratch(folder: &Path, names: &[&OsStr], contents: &[Vec<u8>]) -> Result<()> {
    // Inside the folder, since a rename cannot cross file systems.
    let scratch = fs::create_dir_all(folder)
        .and_then(|()| tempfile::Builder::new().prefix(".stagelink").tempdir_in(folder))
        .map_err(|error| Error::WriteFolder(folder.into(), error))?;

    let mut replacements = Vec::new();
    for (index, (name, bytes)) in names.iter().zip(contents).enumerate() {
        let path = folder.join(name);
        let prepared = Replacement::prepare(&path, scratch.path().join(index.to_string()), bytes);
        replacements.push(prepared.map_err(|error| Error::Write(path, error))?);
    }
    for (index, replacement) in replacements.iter().enumerate() {
        if let Err(error) = replacement.apply() {
            let cause = Error::Write(replacement.path.clone(), error);
            return match replacements[..index].iter().try_for_each(Replacement::undo) {
                Ok(()) => Err(cause),
                Err(_) => Err(Error::NotUndone { cause: cause.into(), kept: scratch.keep() }),
            };
        }
    }
    Ok(())
}

/// A file's new contents and a copy of its old ones, both waiting in the scratch folder.
struct Replacement {
    path: PathBuf,
    new: PathBuf,
    old: Option<PathBuf>,
}

impl Replacement {
    fn prepare(path: &Path, new: PathBuf, bytes: &[u8]) -> io::Result<Self> {
        let mut file = fs::File::create(&new)?;
        file.write_all(bytes)?;
        let old = match fs::metadata(path) {
            Ok(existing) if existing.is_file() => {
                file.set_permissions(existing.permissions())?;
                // It may be an input, which a crash just after the rename must not leave empty.
                file.sync_all()?;
                let old = new.with_extension("old");
                fs::copy(path, &old)?;
                Some(old)
            }
            Ok(_) => return Err(io::Error::other("something that is not a regular file has that name")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        Ok(Self { path: path.to_owned(), new, old })
    }

    fn apply(&self) -> io::Result<()> {
        fs::rename(&self.new, &self.path)
    }

    fn undo(&self) -> io::Result<()> {
        match &self.old {
            Some(old) => fs::rename(old, &self.path),
            None => fs::remove_file(&self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_failure_takes_back_the_files_before_it() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("old"), "before").unwrap();
        // Only the rename can tell that the last one has nowhere to go.
        let names = ["old", "new", "nowhere/last"].map(OsStr::new);
        let error = write_all(folder.path(), &names, &vec![b"after".to_vec(); 3]).unwrap_err();
        assert!(error.to_string().contains("last"), "{error}");
        assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"before");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
