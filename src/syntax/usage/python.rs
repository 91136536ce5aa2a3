//! What Python code does and names.

use super::reader::{Link, Reader, fields, pair, parts, unwrapped, words};
use super::{Construct, Definition, Meaning, Role, SELF};
use crate::syntax::{Node, descendants};

pub const BUILTIN_TYPES: [&str; 8] = ["list", "str", "dict", "set", "tuple", "bytes", "int", "float"];
/// Decorators that do not hand the function to anything that would call it.
const PLAIN_DECORATORS: [&str; 5] = ["cache", "lru_cache", "staticmethod", "classmethod", "property"];

pub fn visit(reader: &mut Reader, node: Node) {
    match node.kind() {
        "identifier" | "attribute" => reader.refer(node, Role::Value, link),
        "call" => call(reader, node),
        "keyword_argument" => reader.read_field(node, "value"),
        "import_statement" | "import_from_statement" => import(reader, node),
        "future_import_statement" | "nonlocal_statement" => {}
        // A hint runs nothing.
        "type" => {}
        "global_statement" => global(reader, node),
        "function_definition" => function(reader, node, false),
        "decorated_definition" => decorated(reader, node),
        "class_definition" => class(reader, node),
        "lambda" => reader.scoped(|reader| parameters_and_body(reader, node)),
        "assignment" => assignment(reader, node),
        "named_expression" => {
            fields(node, "name").into_iter().for_each(|name| target(reader, name, None, node.end_byte()));
            reader.read_field(node, "value");
        }
        "as_pattern_target" => target(reader, node, None, node.end_byte()),
        "case_pattern" => case_pattern(reader, node),
        "for_statement" | "for_in_clause" | "while_statement" => {
            reader.note(Construct::Loop, node);
            let from = node.child_by_field_name("right").map_or(0, |right| right.end_byte());
            fields(node, "left").into_iter().for_each(|left| target(reader, left, None, from));
            reader.read_except(node, &["left"]);
        }
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            reader.scoped(|reader| reader.read_except(node, &[]));
        }
        "string_content" => reader.usage.strings.push((reader.text(node).into(), reader.site(node))),
        _ => reader.read_except(node, &[]),
    }
}

fn link<'t>(reader: &mut Reader, node: Node<'t>) -> Link<'t> {
    match node.kind() {
        "identifier" => Link::Name,
        "attribute" => pair(node, ["object", "attribute"], Link::Member),
        "parenthesized_expression" => unwrapped(node),
        "call" if reader.syntax.field(node, "function") == "super" => Link::Parent,
        _ => Link::Value(type_of(reader, node)),
    }
}

fn type_of(reader: &Reader, value: Node) -> Option<String> {
    let name = match value.kind() {
        "list" | "list_comprehension" => "list",
        "string" | "concatenated_string" => "str",
        "dictionary" | "dictionary_comprehension" => "dict",
        "set" | "set_comprehension" => "set",
        "tuple" => "tuple",
        "binary_operator" if value.child_by_field_name("left")?.kind() == "list" => "list",
        "call" => {
            let callee = value.child_by_field_name("function")?;
            match reader.text(callee.child_by_field_name("attribute").unwrap_or(callee)) {
                "split" | "readlines" => "list",
                "input" => "str",
                name if BUILTIN_TYPES.contains(&name) || name == "deque" || name.starts_with(char::is_uppercase) => {
                    name
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(name.into())
}

fn hinted_type(reader: &Reader, node: Node) -> Option<String> {
    let name = reader.type_name(node.child_by_field_name("type")?)?;
    let builtin = BUILTIN_TYPES.into_iter().find(|builtin| builtin.eq_ignore_ascii_case(&name));
    Some(builtin.map_or(name, String::from))
}

fn call(reader: &mut Reader, node: Node) {
    let Some(callee) = node.child_by_field_name("function") else { return };
    reader.refer(callee, Role::Call(None), link);
    reader.read_field(node, "arguments");
    let name = reader.text(callee.child_by_field_name("attribute").unwrap_or(callee));
    if matches!(name, "__import__" | "import_module") {
        let first = node.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
        let module = first.filter(|first| first.kind() == "string").map_or(name, |first| reader.text(first));
        reader.import(words(module), node);
    }
}

fn import(reader: &mut Reader, node: Node) {
    let written = reader.syntax.field(node, "module_name");
    let mut from = words(written);
    if written.starts_with('.') {
        from.insert(0, SELF.into());
    }
    if parts(node).iter().any(|part| part.kind() == "wildcard_import") {
        reader.usage.wildcards.push(from.clone());
        reader.import(from.clone(), node);
    }
    for name in fields(node, "name") {
        let own = words(reader.text(name.child_by_field_name("name").unwrap_or(name)));
        let Some(first) = own.first().cloned() else { continue };
        let path = [from.clone(), own].concat();
        match reader.syntax.field(name, "alias") {
            // `import a.b` binds `a`.
            "" => reader.bind(&first, Meaning::Alias(path[..=from.len()].into())),
            alias => reader.bind(alias, Meaning::Alias(path.clone())),
        }
        reader.import(path, name);
    }
}

fn global(reader: &mut Reader, node: Node) {
    reader.note(Construct::Global, node);
    let inner = std::mem::take(&mut reader.scope);
    parts(node).into_iter().for_each(|name| reader.bind(reader.text(name), Meaning::Variable(None)));
    reader.scope = inner;
}

fn decorated(reader: &mut Reader, node: Node) {
    reader.read_except(node, &["definition"]);
    let is_plain = |it: &Node| words(reader.text(*it)).iter().any(|word| PLAIN_DECORATORS.contains(&word.as_str()));
    let is_registered = !parts(node).iter().filter(|part| part.kind() == "decorator").all(is_plain);
    match node.child_by_field_name("definition") {
        Some(inner) if inner.kind() == "function_definition" => function(reader, inner, is_registered),
        _ => reader.read_field(node, "definition"),
    }
}

fn is_in_class_body(reader: &Reader) -> bool {
    reader.usage.scopes[reader.scope].is_closed
}

fn function(reader: &mut Reader, node: Node, is_registered: bool) {
    let name = reader.syntax.field(node, "name");
    let mut definition = Definition::new(name, reader.class_name().filter(|_| is_in_class_body(reader)));
    definition.is_constructor = name == "__init__";
    definition.is_called_implicitly = is_registered || name.starts_with("__") && name.ends_with("__");
    if definition.class.is_some() {
        reader.bind(name, Meaning::Variable(None));
    }
    reader.define(definition, node.end_byte(), |reader| parameters_and_body(reader, node));
}

fn parameters_and_body(reader: &mut Reader, node: Node) {
    for parameter in fields(node, "parameters").into_iter().flat_map(parts) {
        // A default is worked out where the function is defined, so `key=key` means another `key`.
        let inner = reader.scope;
        reader.scope = reader.usage.scopes[inner].parent.unwrap_or_default();
        reader.read_field(parameter, "value");
        reader.scope = inner;
        let Some(name) = descendants(parameter, |_| true).find(|part| part.kind() == "identifier") else { continue };
        let name = reader.text(name);
        let r#type = if matches!(name, "self" | "cls") { reader.class_name() } else { hinted_type(reader, parameter) };
        reader.bind(name, Meaning::Variable(r#type));
    }
    reader.read_field(node, "body");
}

fn class(reader: &mut Reader, node: Node) {
    let name = reader.syntax.field(node, "name");
    reader.bind(name, Meaning::Type);
    reader.read_field(node, "superclasses");
    reader.in_class(name, reader.syntax.field(node, "superclasses"), |reader| {
        reader.usage.scopes[reader.scope].is_closed = true;
        reader.read_field(node, "body");
    });
}

fn assignment(reader: &mut Reader, node: Node) {
    let Some(left) = node.child_by_field_name("left") else { return };
    let right = node.child_by_field_name("right");
    if let Some(lambda) = right.filter(|right| right.kind() == "lambda" && left.kind() == "identifier") {
        let definition = Definition::new(reader.text(left), reader.class_name().filter(|_| is_in_class_body(reader)));
        return reader.define(definition, node.end_byte(), |reader| parameters_and_body(reader, lambda));
    }
    let r#type = hinted_type(reader, node).or_else(|| type_of(reader, right?));
    target(reader, left, r#type, node.end_byte());
    match right {
        // `sorted = sorted` takes the built-in one.
        Some(right) if reader.text(right) == reader.text(left) => reader.refer(right, Role::Call(None), link),
        _ => reader.read_field(node, "right"),
    }
}

/// Binds what is assigned to.
fn target(reader: &mut Reader, node: Node, r#type: Option<String>, from: usize) {
    match node.kind() {
        "identifier" => {
            if is_in_class_body(reader) {
                reader.usage.fields.push((reader.text(node).into(), r#type.clone()));
            }
            reader.bind_from(reader.text(node), Meaning::Variable(r#type), from);
        }
        "attribute" => {
            reader.usage.fields.push((reader.syntax.field(node, "attribute").into(), r#type));
            reader.read_field(node, "object");
        }
        "subscript" => reader.read(node),
        _ => parts(node).into_iter().for_each(|part| reader.deeper(|reader| target(reader, part, None, from))),
    }
}

/// A lone name in a pattern is bound by it, unless it is the pattern's class.
fn case_pattern(reader: &mut Reader, node: Node) {
    let names = descendants(node, |_| true).filter(|part| part.kind() == "identifier");
    for name in names {
        let after = reader.syntax.code[name.end_byte()..].trim_start();
        if after.starts_with(['(', '.']) {
            reader.refer(name, Role::Type, link);
        } else if !after.starts_with('=') && !reader.syntax.code[..name.start_byte()].ends_with('.') {
            reader.bind(reader.text(name), Meaning::Variable(None));
        }
    }
}
