//! What Rust code does and names.

use super::reader::{Link, Reader, fields, pair, parts, unwrapped, words};
use super::{Base, Construct, Definition, Meaning, Role, SELF};
use crate::syntax::{Node, descendants};

/// A `static` of such a type can change without being `mut`.
const CHANGING: [&str; 4] = ["Mutex", "RwLock", "Atomic", "Cell"];

pub fn visit(reader: &mut Reader, node: Node) {
    match node.kind() {
        "identifier" | "field_expression" | "scoped_identifier" | "generic_function" => {
            reader.refer(node, Role::Value, link);
        }
        "type_identifier" | "scoped_type_identifier" => reader.refer(node, Role::Type, link),
        "call_expression" => {
            fields(node, "function").into_iter().for_each(|callee| reader.refer(callee, Role::Call(None), link));
            reader.read_field(node, "arguments");
        }
        "macro_invocation" => macro_invocation(reader, node),
        "token_tree" | "token_repetition" => tokens(reader, node),
        "use_declaration" => fields(node, "argument").into_iter().for_each(|tree| use_tree(reader, tree, &[])),
        "extern_crate_declaration" => import(reader, node, words(reader.syntax.field(node, "name"))),
        "attribute_item" | "inner_attribute_item" | "label" | "lifetime" | "token_tree_pattern" => {}
        "source_file" | "declaration_list" => items(reader, node),
        "mod_item" => {
            reader.bind(reader.syntax.field(node, "name"), Meaning::Module);
            reader.scoped(|reader| reader.read_field(node, "body"));
        }
        "struct_item" | "enum_item" | "union_item" | "type_item" | "enum_variant" | "macro_definition" => {
            reader.bind(reader.syntax.field(node, "name"), Meaning::Type);
            reader.scoped(|reader| reader.read_except(node, &["name"]));
        }
        "field_declaration" => {
            reader.usage.fields.push((reader.syntax.field(node, "name").into(), declared_type(reader, node)));
            reader.read_field(node, "type");
        }
        "impl_item" | "trait_item" => implementation(reader, node),
        "function_item" | "function_signature_item" => function(reader, node),
        "static_item" | "const_item" => constant(reader, node),
        "let_declaration" | "let_condition" | "parameter" => bind_pattern(reader, node, node.end_byte()),
        "match_arm" => reader.scoped(|reader| bind_pattern(reader, node, 0)),
        "closure_parameters" => parts(node).into_iter().for_each(|parameter| match parameter.kind() {
            "parameter" => reader.read(parameter),
            _ => pattern(reader, parameter, None, 0),
        }),
        "for_expression" | "while_expression" | "loop_expression" => {
            reader.note(Construct::Loop, node);
            let from = node.child_by_field_name("body").map_or(0, |body| body.start_byte());
            reader.scoped(|reader| bind_pattern(reader, node, from));
        }
        "block" | "closure_expression" | "if_expression" => reader.scoped(|reader| reader.read_except(node, &[])),
        _ => reader.read_except(node, &[]),
    }
}

fn link<'t>(reader: &mut Reader, node: Node<'t>) -> Link<'t> {
    match node.kind() {
        "identifier" | "type_identifier" if reader.text(node) == "Self" => Link::This,
        "identifier" | "type_identifier" | "primitive_type" | "crate" | "super" | "self" => Link::Name,
        "field_expression" => pair(node, ["value", "field"], Link::Member),
        "scoped_identifier" | "scoped_type_identifier" => pair(node, ["path", "name"], Link::Scoped),
        "generic_function" | "generic_type" | "generic_type_with_turbofish" => {
            reader.read_field(node, "type_arguments");
            node.named_child(0).map_or(Link::Name, Link::Inner)
        }
        "parenthesized_expression" => unwrapped(node),
        _ => Link::Value(None),
    }
}

/// Reads the items that are built when not testing.
fn items(reader: &mut Reader, node: Node) {
    let mut is_test = false;
    for item in parts(node) {
        if item.kind() == "attribute_item" {
            is_test |= matches!(&words(reader.text(item)).join(" ")[..], "test" | "cfg test");
        } else if !std::mem::take(&mut is_test) {
            reader.read(item);
        }
    }
}

fn use_tree(reader: &mut Reader, node: Node, prefix: &[String]) {
    let under = |text: &str| {
        let mut path = [prefix, &words(text)].concat();
        path.pop_if(|last| last == SELF && !prefix.is_empty());
        path
    };
    match node.kind() {
        "use_list" => parts(node).into_iter().for_each(|tree| reader.deeper(|reader| use_tree(reader, tree, prefix))),
        "scoped_use_list" => {
            let prefix = under(reader.syntax.field(node, "path"));
            fields(node, "list").into_iter().for_each(|list| use_tree(reader, list, &prefix));
        }
        "use_wildcard" => {
            reader.usage.wildcards.push(under(reader.text(node)));
            reader.import(under(reader.text(node)), node);
        }
        "use_as_clause" => import(reader, node, under(reader.syntax.field(node, "path"))),
        _ => import(reader, node, under(reader.text(node))),
    }
}

fn import(reader: &mut Reader, node: Node, path: Vec<String>) {
    let alias = node.child_by_field_name("alias").map(|alias| reader.text(alias).to_string());
    if let Some(name) = alias.or(path.last().cloned()) {
        reader.bind(&name, Meaning::Alias(path.clone()));
    }
    reader.import(path, node);
}

fn implementation(reader: &mut Reader, node: Node) {
    let is_trait = node.kind() == "trait_item";
    let written = reader.syntax.field(node, if is_trait { "name" } else { "type" });
    let name = words(written.split('<').next().unwrap_or_default()).pop().unwrap_or_default();
    if is_trait {
        reader.bind(&name, Meaning::Type);
    }
    reader.in_class(&name, reader.syntax.field(node, "trait"), |reader| reader.read_except(node, &["name", "type"]));
}

fn function(reader: &mut Reader, node: Node) {
    let class = reader.class_name().filter(|_| reader.within.is_none());
    reader.define(Definition::new(reader.syntax.field(node, "name"), class), 0, |reader| {
        reader.bind(SELF, Meaning::Variable(reader.class_name()));
        reader.read_except(node, &["name"]);
    });
}

fn constant(reader: &mut Reader, node: Node) {
    let is_mutable = parts(node).iter().any(|part| part.kind() == "mutable_specifier");
    let can_change = CHANGING.iter().any(|name| reader.syntax.field(node, "type").contains(name));
    if node.kind() == "static_item" && (is_mutable || can_change) {
        reader.note(Construct::Global, node);
    }
    reader.bind(reader.syntax.field(node, "name"), Meaning::Variable(declared_type(reader, node)));
    reader.read_except(node, &["name"]);
}

fn declared_type(reader: &Reader, node: Node) -> Option<String> {
    if let Some(r#type) = node.child_by_field_name("type") {
        let is_slice = reader.text(r#type).split('<').next().is_some_and(|head| head.contains('['));
        return if is_slice { Some("slice".into()) } else { reader.type_name(r#type) };
    }
    let value = node.child_by_field_name("value").filter(|_| node.kind() == "let_declaration")?;
    match value.kind() {
        "macro_invocation" => (reader.syntax.field(value, "macro") == "vec").then(|| "Vec".into()),
        "struct_expression" => reader.type_name(value.child_by_field_name("name")?),
        "call_expression" => {
            let callee = value.child_by_field_name("function")?;
            let is_new = matches!(reader.syntax.field(callee, "name"), "new" | "with_capacity" | "from" | "default");
            reader.type_name(callee.child_by_field_name("path").filter(|_| is_new)?)
        }
        _ => None,
    }
}

/// Reads a node that may have a pattern.
fn bind_pattern(reader: &mut Reader, node: Node, from: usize) {
    for whole in fields(node, "pattern") {
        let r#type = declared_type(reader, node).filter(|_| whole.kind() == "identifier");
        pattern(reader, whole, r#type, from);
    }
    reader.read_except(node, &["pattern"]);
}

fn pattern(reader: &mut Reader, node: Node, r#type: Option<String>, from: usize) {
    let guard = node.child_by_field_name("condition");
    let is_leaf = |part: &Node| Some(*part) == guard || part.kind().starts_with("scoped_");
    for part in descendants(node, |part| !is_leaf(part)) {
        let is_name = matches!(part.kind(), "identifier" | "shorthand_field_identifier");
        if is_leaf(&part) || part.kind() == "type_identifier" {
            reader.read(part);
        } else if is_name && !reader.text(part).starts_with(char::is_uppercase) {
            reader.bind_from(reader.text(part), Meaning::Variable(r#type.clone()), from);
        }
    }
}

fn macro_invocation(reader: &mut Reader, node: Node) {
    if reader.syntax.field(node, "macro") == "thread_local" {
        reader.note(Construct::Global, node);
    }
    // A macro and a function may have the same name.
    fields(node, "macro").into_iter().for_each(|name| reader.refer(name, Role::Type, link));
    reader.read_except(node, &["macro"]);
}

/// The arguments of a macro have no tree, so calls and loops are told from their tokens.
fn tokens(reader: &mut Reader, node: Node) {
    let tokens: Vec<_> = node.children(&mut node.walk()).collect();
    let syntax = reader.syntax;
    let text = |at: usize| tokens.get(at).map_or("", |token| syntax.text(*token));
    let is_name = |at: usize| tokens.get(at).is_some_and(|it| matches!(it.kind(), "identifier" | "self" | "crate"));
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let is_impl = || (at.saturating_sub(8)..at).any(|before| text(before) == "impl");
        if matches!(text(at), "while" | "loop") || text(at) == "for" && !is_impl() {
            reader.note(Construct::Loop, *token);
        } else if !is_name(at) {
            reader.read(*token);
        }
        let follows_dot = at > 0 && matches!(text(at - 1), "." | "::");
        if !is_name(at) {
            continue;
        } else if !follows_dot || at < 2 || !is_name(at - 2) {
            start = at;
        }
        if matches!(text(at + 1), "." | "::") && is_name(at + 2) {
            continue;
        }
        let role = match text(at + 1) {
            "!" => Role::Type,
            next if next.starts_with('(') || next.starts_with("::") => Role::Call(None),
            _ => Role::Value,
        };
        let base = match text(start + 1) {
            _ if start > 0 && text(start - 1).ends_with('.') && !text(start - 1).ends_with("..") => Base::Value(None),
            "::" if text(start) == "Self" && start < at => {
                start += 2;
                Base::Value(reader.class_name())
            }
            "::" => Base::Qualifier,
            _ => Base::Name,
        };
        reader.add_reference(base, (start..=at).step_by(2).map(|part| text(part).into()).collect(), role, *token);
    }
}
