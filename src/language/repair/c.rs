//! C and C++ as IDEs, Windows and macOS take them.

use super::Changes;
use crate::language::paths::{self, folder};
use crate::language::project::{ProgramFiles, Project};
use crate::language::sidework::is_listed;
use crate::language::{DRIVER, SourceFile};
use crate::syntax::{Grammar, Node, descendants};

const STANDARD_HEADERS: &str = "assert.h ctype.h float.h limits.h math.h stdbool.h stdint.h stdio.h stdlib.h string.h time.h \
    algorithm cmath iomanip iostream map string vector";

pub fn links(project: &Project, needs: &ProgramFiles, changes: &mut Changes) {
    for &at in needs.files.iter().filter(|at| project[**at].is_parsed() || !project[**at].is_header()) {
        let file = &project[at];
        for import in &file.outline().imports {
            let is_provided = project.included(at, import).is_some_and(|found| project[found].is_provided);
            let meant = match project.included(at, import).map(|found| &project[found].name) {
                Some(name) if !import.is_library && *name == paths::join(folder(&file.name), &import.name) => continue,
                Some(name) => format!("\"{}\"", paths::relative(folder(&file.name), name)),
                None if is_listed(STANDARD_HEADERS, &import.name) && import.name.contains(char::is_uppercase) => {
                    format!("<{}>", import.name.to_lowercase())
                }
                None => continue,
            };
            let repair = format!("took {} in {} to mean {meant}", &file.text[import.span.clone()], file.name);
            changes.repairs.extend((!is_provided).then_some(repair));
            changes.edit(at, import.span.clone(), meant);
        }
        let start = &project[needs.files[0]];
        if file.grammar != start.grammar && !file.is_header() && !needs.imported.contains(&at) {
            changes.renamed.insert(at, format!("{}.{}", file.name, paths::extension(&start.name)));
            changes.guess = Some(format!("{} was compiled in the language of {}", file.name, start.name));
        }
    }
}

/// Where the program starts in a staff file, the student's own `main` only tries their code out.
/// A staff file that includes nothing of the project is written to follow the student's, and gets to see all of it.
pub fn second_main(project: &Project, needs: &ProgramFiles, changes: &mut Changes) {
    let start = &project[needs.files[0]];
    let is_included = |import| project.included(needs.files[0], import).is_some();
    for &at in needs.files.iter().filter(|at| start.is_provided && !project[**at].is_provided) {
        let file = &project[at];
        let Some(main) = file.outline().functions.iter().find(|function| function.is_free_main()) else { continue };
        let Some(name) = file.text[main.heading.clone()].find("main").map(|offset| main.heading.start + offset) else {
            continue;
        };
        changes.edit(at, name..name, format!("{DRIVER}_"));
        let is_int = file.text[main.heading.clone()].starts_with("int");
        changes.edit(at, main.span.end - 1..main.span.end - 1, if is_int { "return 0; " } else { "" });
        changes.repairs.push(format!("started in {}, and not in the `main` of {}", start.name, file.name));
        if changes.main.is_none() && !start.outline().imports.iter().any(is_included) {
            let driver = format!("{DRIVER}.{}", paths::extension(&start.name));
            changes
                .added
                .push(SourceFile::new(&driver, format!("#include \"{}\"\n#include \"{}\"\n", file.name, start.name)));
            changes.included.push(file.name.clone());
            changes.main = Some(driver);
        }
    }
}

/// A `void main` ends with whatever a register holds, and `g++` refuses it. A call of `exit` still counts.
pub fn void_main(project: &Project, at: usize, changes: &mut Changes) {
    let file = &project[at];
    let is_void = |heading: &str| heading.split_whitespace().next() == Some("void");
    let mut mains = file.outline().functions.iter().filter(|function| function.is_free_main());
    let Some(main) = mains.find(|main| is_void(&file.text[main.heading.clone()])) else { return };
    let syntax = file.grammar.unwrap_or(Grammar::C).parse(&file.text);
    let is_its_node = |node: &Node| node.byte_range() == main.span && node.kind() == "function_definition";
    let Some(node) = syntax.nodes().find(is_its_node) else { return };
    changes.edit(at, main.span.start..main.span.start + "void".len(), "int");
    for inner in descendants(node, |inner| inner.kind() != "lambda_expression") {
        if inner.kind() == "return_statement" && inner.named_child_count() == 0 {
            changes.edit(at, inner.start_byte()..inner.start_byte() + "return".len(), "return 0");
        }
    }
    if let Some(body) = file.text[..main.span.end].strip_suffix('}') {
        changes.edit(at, body.len()..body.len(), "return 0; ");
    }
    changes.repairs.push("took `void main` for an `int main` that ends with `return 0`".into());
}

/// An `int` function that never returns anything works without an optimiser, and crashes or hangs with one.
pub fn missing_returns(project: &Project, needs: &ProgramFiles, changes: &mut Changes) {
    for &at in needs.files.iter().filter(|at| project[**at].is_parsed()) {
        let file = &project[at];
        for function in file.outline().functions.iter().filter(|function| function.name != "main") {
            let heading = &file.text[function.heading.clone()];
            // No reference can be bound to a 0.
            let is_reference = heading.split_once('(').is_some_and(|(before, _)| before.contains('&'));
            let returns = heading.split_whitespace().next().filter(|_| !is_reference).unwrap_or_default();
            let Some(code) = file.text[function.span.clone()].strip_suffix('}') else { continue };
            if ["int", "long", "float", "double", "char", "bool"].contains(&returns) && !code.contains("return") {
                changes.edit(at, function.span.end - 1..function.span.end - 1, "return 0; ");
                changes.repairs.push(format!("ended `{}` with `return 0`, since it returns nothing", function.name));
            }
        }
    }
}
