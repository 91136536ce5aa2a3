//! What editors, archivers and build tools leave beside a student's files.

use std::collections::HashSet;

use super::paths;
use crate::data::Data;
use crate::syntax::Grammar;

const NAMES: &str = "__MACOSX __pycache__ node_modules site-packages venv CMakeFiles htmlcov Thumbs.db desktop.ini";
const BUILT: &str = "class o obj pyc exe gch pch pdb ilk";

/// A file that shows what its folder is, and the parts of that folder which a tool made.
const MARKERS: [(&str, &[&str]); 7] = [
    ("pyvenv.cfg", &["bin/", "Scripts/", "lib/", "Lib/", "lib64", "include/", "Include/", "share/", "pyvenv.cfg"]),
    ("Cargo.toml", &["target/"]),
    ("pom.xml", &["target/"]),
    ("CACHEDIR.TAG", &[""]),
    ("doxygen.css", &[""]),
    ("searchindex.js", &[""]),
    // A student's repository can be a copy of the public course.
    ("judge.toml", &["problems/", "testdata/", "results/", "starter/", "tools/judge"]),
];

/// Whether a file or a folder of this name is never a part of the work.
pub fn is_litter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != "..";
    is_hidden || name.starts_with("cmake-build-") || NAMES.split(' ').any(|it| it == name)
}

/// Whether files with this extension are a compiler's output.
pub fn is_built(extension: &str) -> bool {
    BUILT.split(' ').any(|it| it == extension)
}

/// Whether it is a program that was built for Linux or macOS.
pub fn is_native(data: &Data) -> bool {
    data.head(4).is_ok_and(|head| head == b"\x7fELF" || head == b"\xcf\xfa\xed\xfe")
}

/// Drops the files that only their neighbours show to be made by a tool.
pub fn drop_generated<T>(files: &mut Vec<T>, path: impl Fn(&T) -> &str) {
    let mut made = HashSet::new();
    let mut pages = HashSet::new();
    for path in files.iter().map(&path) {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        let parts = MARKERS.iter().filter(|(marker, _)| *marker == name).flat_map(|(_, parts)| *parts);
        made.extend(parts.map(|part| format!("{folder}{part}")));
        pages.extend((name == "index.html" || name == "index-all.html").then(|| folder.to_string()));
    }
    if !files.iter().any(|file| Grammar::of_extension(paths::extension(path(file))).is_some()) {
        pages.clear();
    }
    files.retain(|file| {
        let path = path(file);
        let is_in = |set: &HashSet<String>| path.match_indices('/').any(|(at, _)| set.contains(&path[..=at]));
        // The scripts of generated documentation are no JavaScript program.
        !(made.contains(path) || is_in(&made) || path.ends_with(".js") && is_in(&pages))
    });
}
