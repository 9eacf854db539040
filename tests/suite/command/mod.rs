//! The `stagelink` command, run as a user runs it.

mod files;
mod inspect;
mod link;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A scratch folder to run the command in.
struct Folder(tempfile::TempDir);

impl Folder {
    /// Starts with an example's modules, named `vert.spv` and so on.
    fn with_example(name: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for path in crate::common::files(&format!("examples/{name}"), "spv") {
            let stage = path.with_extension("").extension().unwrap().to_str().unwrap().to_owned();
            fs::copy(path, folder.path(&format!("{stage}.spv"))).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Everything in the folder. A subfolder has no bytes.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn add(folder: &Path, all: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    add(&path, all);
                }
                all.insert(path.clone(), fs::read(path).unwrap_or_default());
            }
        }
        let mut all = BTreeMap::new();
        add(self.0.path(), &mut all);
        all
    }

    /// A shell line, in which `stagelink` is the command under test.
    fn shell(&self, line: &str) -> Command {
        let mut shell = Command::new("sh");
        let script = format!("stagelink() {{ \"$0\" \"$@\"; }}; {line}");
        shell.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_stagelink")]);
        shell
    }

    /// What a line that must succeed quietly prints.
    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.shell(line).output().unwrap();
        assert!(status.success() && stderr.is_empty(), "{line}: {status}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Checks that a line fails with this status and these words, prints no result and changes no file.
    #[track_caller]
    fn fails(&self, line: &str, code: i32, words: &[&str]) {
        let before = self.contents();
        let Output { status, stdout, stderr } = self.shell(line).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert_eq!(status.code(), Some(code), "{line}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {words:?} are not all in: {message}");
        assert!(stdout.is_empty(), "{line} printed a result");
        assert!(self.contents() == before, "{line} changed a file");
    }
}
