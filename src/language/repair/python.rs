//! Python that is started as a package, or from a project's root as an IDE does it.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex_lite::Regex;

use super::{Changes, PAUSE};
use crate::language::paths::{self, folder, stem};
use crate::language::project::{ProgramFiles, Project};
use crate::language::{DRIVER, SourceFile};
use crate::syntax::{Grammar, Node, children};

/// A file that has been converted must not go on declaring its old encoding.
pub fn declared_as_utf8(code: &str) -> String {
    let declaration = Regex::new(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+").expect("a valid pattern");
    declaration.replace(code, "${1}utf-8").into_owned()
}

/// `python3 FILE` searches only that file's folder, and knows no package.
pub fn start(project: &Project, needs: &ProgramFiles, changes: &mut Changes) {
    let start = needs.files[0];
    if needs.files.len() == 1 {
        return;
    }
    let (name, home) = (&project[start].name, folder(&project[start].name));
    let mut roots = BTreeSet::new();
    let mut package_roots = BTreeSet::new();
    for &at in &needs.files {
        let is_beside_start = folder(&project[at].name) == home;
        for import in &project[at].outline().imports {
            match project.module(at, start, import) {
                Some((_, root)) if !import.name.starts_with('.') => drop(roots.insert(root)),
                Some((_, root)) if is_beside_start && !home.is_empty() => drop(package_roots.insert(root)),
                _ => {}
            }
        }
    }
    let package_root = package_roots.pop_first();
    if package_root.is_none() && roots.iter().all(|root| *root == home) {
        return;
    }
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let search = [home].into_iter().chain(package_root).chain(roots).map(quoted).join(", ");
    let run = match package_root {
        Some(root) => {
            let module = paths::join(&paths::relative(root, home), stem(name)).replace('/', ".");
            format!("runpy.run_module({}, run_name='__main__', alter_sys=True)", quoted(&module))
        }
        None => format!("runpy.run_path(os.path.join(top, {}), run_name='__main__')", quoted(name)),
    };
    let code = format!(
        "import os, runpy, sys\ntop = os.path.dirname(__file__)\n\
         sys.path[:1] = [os.path.join(top, folder) for folder in [{search}]]\n{run}\n"
    );
    changes.main = Some(format!("{DRIVER}.py"));
    changes.added.push(SourceFile::new(format!("{DRIVER}.py"), code));
}

/// An `input()` as the very last thing keeps a window open on Windows. Here there is no line left for it.
pub fn last_pause(project: &Project, at: usize, changes: &mut Changes) {
    let syntax = Grammar::Python.parse(&project[at].text);
    let Some(root) = syntax.root() else { return };
    let inner = |&node: &_| match Node::kind(&node) {
        "module" | "block" | "expression_statement" => children(node).into_iter().rfind(|it| it.kind() != "comment"),
        "if_statement" if syntax.field(node, "condition").contains("__name__") => {
            node.child_by_field_name("consequence")
        }
        "call" => {
            let name = syntax.field(node, "function");
            let is_called_once = syntax.code.matches(&format!("{name}(")).count() == 2;
            let defined = children(root).into_iter().find(|it| is_called_once && syntax.field(*it, "name") == name);
            defined?.child_by_field_name("body")
        }
        _ => None,
    };
    let last = std::iter::successors(Some(root), inner).take(20).last();
    let Some(call) = last.filter(|it| it.kind() == "call" && syntax.field(*it, "function") == "input") else { return };
    // Any other prompt may be the answer.
    let prompt = call.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
    let is_fixed = prompt.is_none_or(|it| it.kind() == "string" && !syntax.text(it).contains('{'));
    let instead = if is_fixed { "(lambda *_: __import__('sys').stdin.readline())" } else { "print" };
    changes.edit(at, call.start_byte()..call.start_byte() + "input".len(), instead);
    changes.repairs.push(PAUSE.into());
}
