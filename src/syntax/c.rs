//! The outline of C and C++.

use std::ops::Range;

use super::outline::declarations;
use super::{Function, Node, Outline, Syntax, children, descendants};

const INPUT: &str = "stdin cin wcin scanf scanf_s wscanf getchar getchar_unlocked gets gets_s read STDIN_FILENO \
    get_int get_long get_float get_double get_char get_string";

pub fn outline(syntax: &Syntax, root: Node, outline: &mut Outline) {
    let class_name = |node: Node| {
        let is_class = matches!(node.kind(), "class_specifier" | "struct_specifier");
        is_class.then(|| syntax.field(node, "name").into())
    };
    let mut conditional = Vec::<Range<usize>>::new();
    let mut namespaces = Vec::<(&str, usize)>::new();
    let visit = |node: Node, owners: &[String]| match node.kind() {
        "preproc_include" => {
            let Some(path) = node.child_by_field_name("path") else { return };
            let written = syntax.text(path);
            outline.import(written.trim_matches(['"', '<', '>']), written.starts_with('<'), path);
        }
        "preproc_if" | "preproc_ifdef" => conditional.push(node.byte_range()),
        "namespace_definition" => namespaces.push((syntax.field(node, "name"), node.end_byte())),
        "function_definition" => {
            namespaces.retain(|(_, end)| *end > node.start_byte());
            let Some(mut function) = function(syntax, node, owners) else { return };
            function.signature.extend(namespaces.iter().map(|(name, _)| format!(" in {name}")));
            outline.functions.push(function);
        }
        "declaration" if !has_specifier(syntax, node, &["extern", "static"]) => {
            let mut cursor = node.walk();
            let declared = node.children_by_field_name("declarator", &mut cursor).map(declarators);
            let variables = declared.filter(|chain| !is_prototype(chain)).filter_map(|chain| chain.last().copied());
            outline.globals.extend(variables.map(|name| syntax.text(name).into()));
        }
        _ => {}
    };
    declarations(root, |node| node.kind() == "function_definition", class_name, visit);
    outline.can_start = syntax.has_main_after(|before| !matches!(before, "." | "->" | "::"));
    let mut mains = outline.functions.iter().filter(|function| function.name == "main");
    outline.start_is_optional = mains.any(|main| conditional.iter().any(|span| span.contains(&main.span.start)));
    outline.reads_input = outline.mentions(INPUT);
}

fn function(syntax: &Syntax, node: Node, owners: &[String]) -> Option<Function> {
    let chain = declarators(node.child_by_field_name("declarator")?);
    let parameters = chain.iter().find_map(|link| link.child_by_field_name("parameters"))?;
    let mut path: Vec<_> = syntax.text(*chain.last()?).split("::").map(str::trim).collect();
    let mut function = Function::new(path.pop()?, owners, node);
    function.owners.extend(path.iter().map(|owner| owner.split('<').next().unwrap_or(owner).into()));
    function.is_private = !owners.is_empty() || has_specifier(syntax, node, &["static", "inline"]);
    function.is_on_object = !function.owners.is_empty() && !has_specifier(syntax, node, &["static"]);
    let leaves =
        descendants(parameters, |_| true).filter(|part| part.child_count() == 0 && part.kind() != "identifier");
    function.signature = leaves.map(|part| syntax.text(part)).collect::<String>().replace("(void)", "()");
    Some(function)
}

/// From `*name(int)` inwards to `name`.
pub fn declarators(outermost: Node) -> Vec<Node> {
    let chain = std::iter::successors(Some(outermost), |node| match node.kind() {
        "reference_declarator" | "parenthesized_declarator" => node.named_child(0),
        _ => node.child_by_field_name("declarator"),
    });
    chain.collect()
}

pub fn is_prototype(chain: &[Node]) -> bool {
    matches!(chain, [.., around, _] if around.kind() == "function_declarator")
}

fn has_specifier(syntax: &Syntax, node: Node, words: &[&str]) -> bool {
    children(node).iter().any(|part| part.kind() == "storage_class_specifier" && words.contains(&syntax.text(*part)))
}
