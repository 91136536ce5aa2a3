//! What Java code does and names.

use super::reader::{Link, Reader, fields, pair, parts, unwrapped, words};
use super::{Construct, Definition, Meaning, Role};
use crate::syntax::Node;

/// The library calls these on any object.
const OBJECT_METHODS: [&str; 3] = ["toString", "equals", "hashCode"];

pub fn visit(reader: &mut Reader, node: Node) {
    match node.kind() {
        "identifier" | "field_access" => reader.refer(node, Role::Value, link),
        "type_identifier" | "scoped_type_identifier" => reader.refer(node, Role::Type, link),
        "method_invocation" => invocation(reader, node),
        "method_reference" => method_reference(reader, node),
        "object_creation_expression" => creation(reader, node),
        "import_declaration" => import(reader, node),
        "package_declaration" => package(reader, node),
        "modifiers" | "break_statement" | "continue_statement" => {}
        "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration" => {
            class(reader, node)
        }
        "method_declaration" | "constructor_declaration" => method(reader, node),
        "field_declaration" | "constant_declaration" | "local_variable_declaration" => variables(reader, node),
        "formal_parameter" | "catch_formal_parameter" | "resource" | "instanceof_expression" => variable(reader, node),
        "enum_constant" => variable(reader, node),
        "variable_declarator" => variable(reader, node),
        "lambda_expression" => reader.scoped(|reader| lambda(reader, node)),
        "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => {
            reader.note(Construct::Loop, node);
            reader.scoped(|reader| variable(reader, node));
        }
        "block" => reader.scoped(|reader| reader.read_except(node, &[])),
        _ => reader.read_except(node, &[]),
    }
}

fn link<'t>(reader: &mut Reader, node: Node<'t>) -> Link<'t> {
    match node.kind() {
        "identifier" | "type_identifier" => Link::Name,
        "field_access" => pair(node, ["object", "field"], Link::Member),
        "scoped_type_identifier" => match parts(node)[..] {
            [before, .., name] => Link::Scoped(before, name),
            _ => Link::Name,
        },
        "generic_type" => {
            let mut parts = parts(node).into_iter();
            let name = parts.next();
            parts.for_each(|arguments| reader.read(arguments));
            name.map_or(Link::Name, Link::Inner)
        }
        // An array's type is noted as that of its items.
        "array_access" => {
            reader.read_field(node, "index");
            node.child_by_field_name("array").map_or(Link::Name, Link::Inner)
        }
        "parenthesized_expression" => unwrapped(node),
        "this" => Link::This,
        "super" => Link::Parent,
        "string_literal" => Link::Value(Some("String".into())),
        _ => Link::Value(declared_type(reader, node)),
    }
}

fn declared_type(reader: &Reader, node: Node) -> Option<String> {
    reader.type_name(node.child_by_field_name("type")?)
}

fn call_role(node: Node) -> Role {
    Role::Call(node.child_by_field_name("arguments").map(|arguments| parts(arguments).len()))
}

fn invocation(reader: &mut Reader, node: Node) {
    let Some(name) = node.child_by_field_name("name") else { return };
    match node.child_by_field_name("object") {
        Some(object) => reader.refer_from(object, vec![name], call_role(node), link),
        None => reader.refer(name, call_role(node), link),
    }
    reader.read_except(node, &["object", "name"]);
}

fn method_reference(reader: &mut Reader, node: Node) {
    match parts(node)[..] {
        [object, .., name] => reader.refer_from(object, vec![name], Role::MethodValue, link),
        [r#type] => reader.refer(r#type, Role::Type, link),
        [] => {}
    }
}

fn creation(reader: &mut Reader, node: Node) {
    let Some(r#type) = node.child_by_field_name("type") else { return };
    reader.refer(r#type, Role::Type, link);
    if let Some(name) = reader.type_name(r#type) {
        reader.add_reference(super::Base::Qualifier, vec![name], call_role(node), r#type);
    }
    for part in parts(node).into_iter().filter(|part| *part != r#type) {
        if part.kind() == "class_body" {
            // It has no name, so its place stands for one.
            reader.in_class(&part.start_byte().to_string(), reader.text(r#type), |reader| reader.read(part));
        } else {
            reader.read(part);
        }
    }
}

fn dotted_name(reader: &Reader, node: Node) -> Vec<String> {
    let name = parts(node).into_iter().find(|part| part.kind().ends_with("identifier"));
    name.map(|name| words(reader.text(name))).unwrap_or_default()
}

fn import(reader: &mut Reader, node: Node) {
    let path = dotted_name(reader, node);
    if parts(node).iter().any(|part| part.kind() == "asterisk") {
        reader.usage.wildcards.push(path.clone());
    } else if let Some(name) = path.last() {
        reader.bind(name, Meaning::Alias(path.clone()));
    }
    reader.import(path, node);
}

fn package(reader: &mut Reader, node: Node) {
    let path = dotted_name(reader, node);
    // Others have packages under `org` and `com` too.
    reader.bind(&path.join("."), Meaning::Module);
}

fn class(reader: &mut Reader, node: Node) {
    let name = reader.syntax.field(node, "name");
    reader.bind(name, Meaning::Type);
    let parents = ["interfaces", "superclass"].map(|field| reader.syntax.field(node, field)).join(" ");
    reader.in_class(name, &parents, |reader| reader.read_except(node, &["name"]));
}

fn method(reader: &mut Reader, node: Node) {
    let name = reader.syntax.field(node, "name");
    let mut parameters: Vec<_> = fields(node, "parameters").into_iter().flat_map(parts).collect();
    let takes_more = parameters.pop_if(|last| last.kind() == "spread_parameter").is_some();
    let mut definition = Definition::new(name, Some(reader.class_name().unwrap_or_default()));
    definition.arguments = parameters.len()..=if takes_more { usize::MAX } else { parameters.len() };
    definition.is_constructor = node.kind() == "constructor_declaration";
    definition.is_called_implicitly = OBJECT_METHODS.contains(&name);
    reader.define(definition, 0, |reader| reader.read_except(node, &["name"]));
}

fn variables(reader: &mut Reader, node: Node) {
    let modifiers = parts(node).into_iter().find(|part| part.kind() == "modifiers");
    let modifiers = modifiers.map(|all| words(reader.text(all))).unwrap_or_default();
    let has = |word: &str| modifiers.iter().any(|modifier| modifier == word);
    if has("static") && !has("final") {
        reader.note(Construct::Global, node.child_by_field_name("declarator").unwrap_or(node));
    }
    reader.read_field(node, "type");
    for declarator in fields(node, "declarator") {
        let name = reader.syntax.field(declarator, "name");
        let made = || declared_type(reader, declarator.child_by_field_name("value")?);
        let r#type = declared_type(reader, node).or_else(made);
        if node.kind() != "local_variable_declaration" {
            reader.usage.fields.push((name.into(), r#type.clone()));
        }
        reader.bind(name, Meaning::Variable(r#type));
        reader.read_field(declarator, "value");
    }
}

/// Reads a node that may declare one name.
fn variable(reader: &mut Reader, node: Node) {
    if let Some(name) = node.child_by_field_name("name") {
        reader.bind(reader.text(name), Meaning::Variable(declared_type(reader, node)));
    }
    reader.read_except(node, &["name"]);
}

fn lambda(reader: &mut Reader, node: Node) {
    for parameters in fields(node, "parameters") {
        match parameters.kind() {
            "formal_parameters" => reader.read(parameters),
            _ => words(reader.text(parameters)).iter().for_each(|name| reader.bind(name, Meaning::Variable(None))),
        }
    }
    reader.read_field(node, "body");
}
