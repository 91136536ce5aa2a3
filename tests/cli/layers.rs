//! The imports in `src/` run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::support::{files_in, shipped};

/// Each Rust file's path under `src/` and its code, without comments and unit tests.
fn sources() -> Vec<(String, String)> {
    let read = |path: &Path| {
        let text = fs::read_to_string(path).unwrap();
        let lines =
            text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        (path.strip_prefix(shipped("src")).unwrap().display().to_string(), lines.collect::<Vec<_>>().join("\n"))
    };
    let files = files_in(&shipped("src")).into_iter().filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let is_product = |path: &str| !["template", "/tests.rs", "/fixtures.rs"].iter().any(|word| path.contains(word));
    files.map(|path| read(&path)).filter(|(path, _)| is_product(path)).collect()
}

/// The first names after `prefix::`, as in `crate::text` and `crate::{store, text}`.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let paths = Regex::new(&format!(r"(?:^|[^:\w]){prefix}::(\w+|\{{[^;]*\}};)")).unwrap();
    let inner = Regex::new(r"::\{[^}]*\}|::\w+").unwrap();
    let lists = paths.captures_iter(code).map(|found| inner.replace_all(&found[1], "").into_owned());
    let words =
        |list: String| list.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect::<Vec<_>>();
    lists.flat_map(words).filter(|word| !word.is_empty()).collect()
}

#[test]
fn a_module_imports_only_from_those_listed_above_it() {
    let lib = fs::read_to_string(shipped("src/lib.rs")).unwrap();
    let order: Vec<_> = lib.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    let place = |module: &str| order.iter().position(|known| *known == module);
    let mut imports = 0;
    for (path, code) in sources() {
        let Some(own) = place(path.split(['/', '.']).next().unwrap()) else { continue };
        for name in names_after("crate", &code).iter().filter(|name| place(name).is_some()) {
            assert!(place(name) <= Some(own), "src/{path} imports {name}");
            imports += 1;
        }
    }
    assert!(imports > 200, "only {imports} imports were found");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = sources();
    for folder in [
        "generate",
        "grade",
        "kinds/class",
        "kinds/function",
        "kinds/proof",
        "report",
        "runner",
        "sandbox/launcher",
        "sandbox/launcher/confined",
        "verify",
    ] {
        let member = |path: &str| Some(path.strip_prefix(&format!("{folder}/"))?.split(['/', '.']).next()?.to_string());
        let members: BTreeSet<_> = sources.iter().filter_map(|(path, _)| member(path)).collect();
        let parent = &sources.iter().find(|(path, _)| *path == format!("{folder}/mod.rs")).unwrap().1;
        let (exports, own): (Vec<_>, Vec<_>) =
            parent.split_inclusive(';').partition(|it| it.trim().starts_with("pub use"));
        let (exports, own) = (exports.concat(), own.concat());
        // A name comes from the file of that name, from the one that `mod.rs` exports it from, or from `mod.rs`.
        let home = |name: &String| {
            let is_home = |it: &&String| *it == name || names_after(it, &exports).contains(name);
            members.iter().find(is_home).map_or("mod", String::as_str)
        };
        let mut edges = BTreeMap::<&str, BTreeSet<&str>>::new();
        edges
            .insert("mod", members.iter().filter(|it| !names_after(it, &own).is_empty()).map(String::as_str).collect());
        for (path, code) in &sources {
            let Some(from) = member(path).and_then(|it| members.get(&it)).filter(|it| *it != "mod") else { continue };
            let mut names = names_after(&format!("crate::{}", folder.replace('/', "::")), code);
            if [format!("{folder}/{from}.rs"), format!("{folder}/{from}/mod.rs")].contains(path) {
                names.extend(names_after("super", code).into_iter().filter(|name| name != "super"));
            }
            edges.entry(from).or_default().extend(names.iter().map(home).filter(|to| to != from));
        }
        while let Some(leaf) = edges.iter().find(|(_, to)| to.iter().all(|it| !edges.contains_key(it))).map(|it| *it.0)
        {
            edges.remove(leaf);
        }
        assert!(edges.is_empty(), "a circle in {folder}, among {edges:?}");
    }
}

#[test]
fn only_the_loaders_know_the_kinds() {
    for (path, code) in sources() {
        // `doctor` tries the prover, and asks nothing of a problem.
        let may_know =
            ["kinds/", "problem/spec/", "problem/package/", "cli/doctor.rs"].iter().any(|it| path.starts_with(it));
        let mut known = names_after("crate::kinds", &code);
        known.retain(|name| name.starts_with(char::is_lowercase));
        assert!(may_know || known.is_empty(), "src/{path} knows {known:?}");
    }
}
