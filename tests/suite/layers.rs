//! The dependencies between folders point down, as `docs/architecture.md` says.

use crate::common::files;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// From the top. Those in one row may not use each other, and what is not listed is below them all.
const LAYERS: &[&[&str]] = &[
    &["ffi"],
    &["spirv", "passes"],
    &["link::pipeline", "link::single", "link::matching"],
    &["link::boundary"],
    &["lower", "scan"],
    &["opt"],
    &["analysis"],
    &["ir"],
    &["graph"],
];

/// The row and name of the layer that a module path is in. `link` alone gives what is public, from its top.
fn layer(path: &str) -> (usize, &'static str) {
    let is_in = |name: &str| path == name || path.starts_with(&format!("{name}::"));
    let mut all = LAYERS.iter().enumerate().flat_map(|(row, names)| names.iter().map(move |&name| (row, name)));
    all.find(|&(_, name)| is_in(name)).unwrap_or(if is_in("link") { (2, "link") } else { (LAYERS.len(), "") })
}

/// The paths that follow `prefix` in a file's code.
fn paths_after(file: &Path, prefix: &str) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let code = text
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines()
        .filter(|line| !["//", "#[doc"].iter().any(|start| line.trim_start().starts_with(start)));
    let path = |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || "_:".contains(c)).collect::<String>();
    code.flat_map(|line| line.split(prefix).skip(1)).map(|rest| path(rest).trim_end_matches(':').to_owned()).collect()
}

#[test]
fn no_folder_uses_one_above_or_beside_it() {
    let mut faults = Vec::new();
    for file in files("src", "rs") {
        let module = file.strip_prefix(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().with_extension("");
        let module = module.to_str().unwrap().replace('/', "::");
        if module == "lib" || module.starts_with("bin::") || module.contains("tests") {
            continue;
        }
        let (row, name) = layer(&module);
        let is_wrong = |used: &String| layer(used).1 != name && layer(used).0 <= row;
        faults.extend(
            paths_after(&file, "crate::").into_iter().filter(is_wrong).map(|used| format!("{module} uses {used}")),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_files_of_the_linkers_base_use_each_other_in_no_circle() {
    let own = files("src/link/boundary", "rs").into_iter().filter(|file| file.parent().unwrap().ends_with("boundary"));
    let mut uses: BTreeMap<String, BTreeSet<String>> = own
        .map(|file| {
            let used = paths_after(&file, "super::").into_iter().map(|path| path.split(':').next().unwrap().to_owned());
            (file.file_stem().unwrap().to_str().unwrap().to_owned(), used.collect())
        })
        .collect();
    while let Some(leaf) = uses.iter().find(|(_, used)| used.iter().all(|other| !uses.contains_key(other))) {
        uses.remove(&leaf.0.clone());
    }
    assert!(uses.is_empty(), "{uses:#?}");
}
