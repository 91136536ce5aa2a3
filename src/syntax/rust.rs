//! The outline of Rust.

use super::outline::declarations;
use super::{Function, Node, Outline, Syntax, in_word};

pub fn outline(syntax: &Syntax, root: Node, outline: &mut Outline) {
    let owner_name = |node: Node| match node.kind() {
        "impl_item" => Some(syntax.field(node, "type").into()),
        "mod_item" => Some(syntax.field(node, "name").into()),
        _ => None,
    };
    let visit = |node: Node, owners: &[String]| match node.kind() {
        "mod_item" if node.child_by_field_name("body").is_none() => {
            let path = [owners, &[syntax.field(node, "name").into()]].concat();
            outline.import(path.join("/"), false, node);
        }
        "use_declaration" => {
            let first = syntax.field(node, "argument").split(|c| !in_word(c)).find(|word| !word.is_empty());
            outline.import(first.unwrap_or_default(), true, node);
        }
        "function_item" => {
            let mut function = Function::new(syntax.field(node, "name"), owners, node);
            let first = node.child_by_field_name("parameters").and_then(|all| all.named_child(0));
            function.is_on_object = first.is_some_and(|parameter| parameter.kind() == "self_parameter");
            outline.functions.push(function);
        }
        _ => {}
    };
    declarations(root, |node| node.kind() == "function_item", owner_name, visit);
    outline.can_start = syntax.has_main_after(|before| before == "fn");
    outline.reads_input = outline.mentions("stdin text_io proconio");
}
