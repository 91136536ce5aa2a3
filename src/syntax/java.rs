//! The outline of Java.

use super::outline::declarations;
use super::{Function, Node, Outline, Syntax, children};

const CLASSES: [&str; 5] = ["class", "interface", "enum", "record", "annotation_type"];

pub fn outline(syntax: &Syntax, root: Node, outline: &mut Outline) {
    let is_class = |node: Node| node.kind().strip_suffix("_declaration").is_some_and(|kind| CLASSES.contains(&kind));
    let class_name = |node: Node| is_class(node).then(|| syntax.field(node, "name").to_string());
    let has_modifier = |node: Node, word: &str| {
        let modifiers = node.child(0).filter(|first| first.kind() == "modifiers");
        modifiers.is_some_and(|all| all.children(&mut all.walk()).any(|modifier| modifier.kind() == word))
    };
    let dotted_name = |node: Node| {
        let name = children(node).into_iter().find(|part| part.kind().ends_with("identifier"));
        name.map_or("", |name| syntax.text(name))
    };
    let visit = |node: Node, owners: &[String]| match node.kind() {
        "package_declaration" => outline.package = dotted_name(node).into(),
        "import_declaration" => outline.import(dotted_name(node), true, node),
        "method_declaration" => {
            let mut function = Function::new(syntax.field(node, "name"), owners, node);
            function.is_on_object = !has_modifier(node, "static");
            function.is_private = has_modifier(node, "private");
            outline.functions.push(function);
        }
        _ if owners.is_empty() => {
            outline.globals.extend(class_name(node));
            if outline.public_class.is_none() && has_modifier(node, "public") {
                outline.public_class = class_name(node);
            }
        }
        _ => {}
    };
    let is_function = |node: &Node| matches!(node.kind(), "method_declaration" | "constructor_declaration");
    declarations(root, is_function, class_name, visit);
    outline.can_start = syntax.has_main_after(|before| before == "void");
    // Students give any class a `main` to try it out.
    outline.start_is_optional = true;
    outline.reads_input = outline.mentions("in readln console StdIn");
}
