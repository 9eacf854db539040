//! What several groups of tests need.

use stagelink::ir::Shader;
use std::path::{Path, PathBuf};

/// The files with this extension under a folder of the project, sorted.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// Checks what must hold after every pass: the shader is valid, its masks are true, and its text reads back.
pub fn check_sound(shader: &Shader) -> Result<(), String> {
    shader.verify().map_err(|error| format!("the result is invalid: {error}"))?;
    let mut fresh = shader.clone();
    fresh.refresh_masks();
    if fresh.info.masks != shader.info.masks {
        return Err(format!(
            "the {} shader's masks are {:x?}, not {:x?}",
            shader.stage, shader.info.masks, fresh.info.masks
        ));
    }
    let printers: [fn(&Shader) -> String; 2] = [|shader| format!("{shader}"), |shader| format!("{shader:#}")];
    for print in printers {
        let text = print(shader);
        let again = print(&text.parse().map_err(|error| format!("the result's text does not parse: {error}"))?);
        if again != text {
            return Err(format!("the result's text reads back differently:\n{}", difference(&text, &again)));
        }
    }
    Ok(())
}

/// The lines from the first that differs to the last, marked `-` as expected and `+` as found.
pub fn difference(expected: &str, found: &str) -> String {
    let (mut old, mut new) = (&expected.lines().collect::<Vec<_>>()[..], &found.lines().collect::<Vec<_>>()[..]);
    while !old.is_empty() && old.first() == new.first() {
        (old, new) = (&old[1..], &new[1..]);
    }
    while !old.is_empty() && old.last() == new.last() {
        (old, new) = (&old[..old.len() - 1], &new[..new.len() - 1]);
    }
    old.iter().flat_map(|line| ["- ", line, "\n"]).chain(new.iter().flat_map(|line| ["+ ", line, "\n"])).collect()
}

/// The slots that a report's text leaves at the last boundary.
pub fn slots(report: &str) -> u32 {
    report.lines().rev().find_map(|line| line.strip_suffix(" after")?.rsplit_once(", ")?.1.parse().ok()).unwrap()
}

/// What a report's text says became of each part of a varying.
pub fn fates<'a>(report: &'a str, varying: &str) -> Vec<&'a str> {
    let words = report.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let own = words.filter(|words| words.len() > 1 && words[0].split(['.', '[']).next() == Some(varying));
    own.map(|words| words[1].trim_end_matches(':')).collect()
}
