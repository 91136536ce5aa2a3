//! The outline of Python.

use std::collections::HashSet;

use super::outline::declarations;
use super::{Function, Node, Outline, Syntax, children, descendants};

/// The grammar's scanner overruns a buffer when it has to keep more levels of indentation, and aborts.
const MAX_LEVELS: usize = 380;

/// Each level needs white space of its own, so few different runs of it mean few levels.
pub fn is_safe_to_parse(code: &str) -> bool {
    let runs = code.split(|c: char| !c.is_ascii_whitespace() && c != '\\').filter(|run| run.contains(['\n', '\r']));
    runs.collect::<HashSet<_>>().len() < MAX_LEVELS
}

pub fn outline(syntax: &Syntax, root: Node, outline: &mut Outline) {
    for node in syntax.nodes().filter(|node| matches!(node.kind(), "import_statement" | "import_from_statement")) {
        let from = syntax.field(node, "module_name");
        if !from.is_empty() {
            outline.import(from, false, node);
        }
        // In `from a import b`, `b` may be a module too.
        let dot = if from.is_empty() || from.ends_with('.') { "" } else { "." };
        for name in node.children_by_field_name("name", &mut node.walk()) {
            let name = syntax.text(name.child_by_field_name("name").unwrap_or(name));
            outline.import(format!("{from}{dot}{name}"), false, node);
        }
    }
    let class_name = |node: Node| (node.kind() == "class_definition").then(|| syntax.field(node, "name").into());
    let is_function = |node: &Node| node.kind() == "function_definition";
    declarations(root, is_function, class_name, |node, owners| {
        outline.functions.extend(is_function(&node).then(|| Function::new(syntax.field(node, "name"), owners, node)));
    });

    let active: Vec<_> = children(root).into_iter().filter(|statement| is_active(*statement)).collect();
    outline.can_start = !active.is_empty() || root.has_error();
    outline.start_only_assigns =
        active.iter().all(|it| it.named_child(0).is_some_and(|first| first.kind() == "assignment"));
    outline.start_is_optional = active.iter().any(|it| syntax.field(*it, "condition").contains("__name__"));
    let opens_zero = || syntax.code.contains("open(0") || syntax.code.contains("read(0");
    outline.reads_input =
        outline.mentions("input raw_input stdin fileinput get_int get_float get_string") || opens_zero();
}

/// Whether a statement does more than import, define or document something.
fn is_active(statement: Node) -> bool {
    match (statement.kind(), statement.named_child(0).map_or("", |first| first.kind())) {
        (kind, _) if kind.contains("import") || kind.ends_with("_definition") => false,
        ("comment" | "pass_statement", _) | ("expression_statement", "string") => false,
        ("expression_statement", "assignment") => descendants(statement, |_| true).any(|node| node.kind() == "call"),
        _ => true,
    }
}
