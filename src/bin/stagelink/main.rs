//! The `stagelink` command: files and flags in, files and text out. The library does the rest.
//!
//! Take `stagelink link a.spv b.spv --no-pack -o out`. [`args`] reads the line, with the linker's flags from
//! [`settings`]. [`input`] reads both files, [`link`] calls the linker, and [`output`] puts both results in place or
//! neither. The report comes back here to be printed.

mod args;
mod error;
mod input;
mod inspect;
mod link;
mod output;
// Shared as source, since escaping is no part of the library's interface.
#[path = "../../plain.rs"]
mod plain;
mod settings;

use args::Command;
use clap::Parser;
use error::{Error, Result};
use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    let text = match Command::parse() {
        Command::Link(args) => link::run(&args),
        Command::Print(args) => inspect::print(&args),
        Command::Run(args) => inspect::run(&args),
        Command::Scan(args) => inspect::scan(&args),
    };
    match text.and_then(|text| print(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // If even this fails, only the exit status is left to tell.
            let _ = writeln!(io::stderr(), "stagelink: {}", plain::Plain(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

/// Prints a command's result. A reader that has seen enough, such as `head`, is no failure.
fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Print(error)),
        _ => Ok(()),
    }
}
