//! What C and C++ code does and names.

use super::reader::{Class, Link, Reader, fields, parts, unwrapped, words};
use super::{Base, Construct, Definition, Meaning, Role};
use crate::syntax::c::{declarators, is_prototype};
use crate::syntax::{Grammar, Node, descendants};

const BRANCHES: &str = "if for while switch try ? && || and or template_function lambda_expression";

pub fn visit(reader: &mut Reader, node: Node) {
    match node.kind() {
        "identifier" | "field_expression" | "qualified_identifier" | "template_function" => {
            refer(reader, node, Role::Value);
        }
        "type_identifier" | "template_type" => refer(reader, node, Role::Type),
        "call_expression" => call(reader, node, "function"),
        "new_expression" => call(reader, node, "type"),
        "preproc_include" => {
            let header = reader.syntax.field(node, "path").trim_matches(['"', '<', '>']);
            reader.import(vec![header.into()], node);
        }
        "preproc_def" | "preproc_function_def" | "preproc_call" | "attribute_specifier" => {}
        "preproc_if" | "preproc_ifdef" | "preproc_elif" => reader.read_except(node, &["name", "condition"]),
        "using_declaration" => using(reader, node),
        "namespace_alias_definition" => {
            let path = parts(node).last().map(|path| words(reader.text(*path))).unwrap_or_default();
            reader.bind(reader.syntax.field(node, "name"), Meaning::Alias(path));
        }
        "namespace_definition" => {
            // People add to `std`, which does not make it theirs.
            let names = words(reader.syntax.field(node, "name"));
            names.iter().filter(|name| *name != "std").for_each(|name| reader.bind(name, Meaning::Module));
            reader.read_field(node, "body");
        }
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier" => class(reader, node),
        "type_definition" | "alias_declaration" => type_definition(reader, node),
        "type_parameter_declaration" => {
            parts(node).into_iter().for_each(|name| reader.bind(reader.text(name), Meaning::Type));
        }
        "enumerator" => reader.bind(reader.syntax.field(node, "name"), Meaning::Variable(None)),
        "function_definition" => function(reader, node),
        "lambda_expression" => reader.scoped(|reader| lambda(reader, node)),
        "declaration" | "field_declaration" | "parameter_declaration" | "optional_parameter_declaration" => {
            declaration(reader, node);
        }
        // It only makes one statement of a macro.
        "do_statement" if matches!(&words(reader.syntax.field(node, "condition")).concat()[..], "0" | "false") => {
            reader.read_field(node, "body");
        }
        "for_statement" | "for_range_loop" | "while_statement" | "do_statement" => {
            reader.note(Construct::Loop, node);
            reader.scoped(|reader| declaration(reader, node));
        }
        "assignment_expression" => assignment(reader, node),
        "goto_statement" => reader.note(Construct::Goto, node),
        "compound_statement" => reader.scoped(|reader| reader.read_except(node, &[])),
        _ => reader.read_except(node, &[]),
    }
}

fn refer(reader: &mut Reader, node: Node, role: Role) {
    if node.kind() != "qualified_identifier" {
        return reader.refer(node, role, link);
    }
    // Unlike other paths, `a::b::c` nests to the right.
    let mut path = Vec::new();
    let mut rest = Some(node);
    while let Some(part) = rest {
        let is_last = part.kind() != "qualified_identifier";
        let name = if is_last { Some(part) } else { part.child_by_field_name("scope") };
        if let Some(name) = name {
            reader.read_field(name, "arguments");
            path.push(reader.text(name.child_by_field_name("name").unwrap_or(name)).into());
        }
        rest = part.child_by_field_name("name").filter(|_| !is_last);
    }
    if !path.is_empty() {
        reader.add_reference(Base::Qualifier, path, role, node);
    }
}

fn link<'t>(reader: &mut Reader, node: Node<'t>) -> Link<'t> {
    match (node.kind(), node.child_by_field_name("argument"), node.child_by_field_name("field")) {
        ("identifier" | "type_identifier", ..) => Link::Name,
        ("field_expression", Some(object), Some(field)) => {
            Link::Member(object, field.child_by_field_name("name").unwrap_or(field))
        }
        ("template_function" | "template_type", ..) => {
            reader.read_field(node, "arguments");
            node.child_by_field_name("name").map_or(Link::Name, Link::Inner)
        }
        ("parenthesized_expression", ..) => unwrapped(node),
        ("this", ..) => Link::This,
        _ => Link::Value(None),
    }
}

fn call(reader: &mut Reader, node: Node, callee_field: &str) {
    let Some(callee) = node.child_by_field_name(callee_field) else { return };
    let arguments: Vec<_> = fields(node, "arguments").into_iter().flat_map(parts).collect();
    refer(reader, callee, Role::Call(Some(arguments.len())));
    reader.read_except(node, &[callee_field]);
    // A lambda calls itself as `self(self, ...)`.
    let passes_itself = arguments.iter().any(|argument| reader.text(*argument) == reader.text(callee));
    let parameter = reader.usage.references.iter().rfind(|it| it.at == callee.start_byte()).filter(|_| passes_itself);
    let is_variable = |meanings: Vec<&Meaning>| matches!(meanings[..], [Meaning::Variable(_)]);
    let grammar = reader.syntax.grammar;
    if parameter.is_some_and(|it| reader.usage.meanings(it, grammar).next().is_some_and(is_variable))
        && let Some(within) = reader.within
    {
        let name = reader.usage.definitions[within].name.clone();
        reader.add_reference(Base::Name, vec![name], Role::Call(None), callee);
    }
}

fn using(reader: &mut Reader, node: Node) {
    let Some(name) = parts(node).pop() else { return };
    let path = words(reader.text(name));
    if words(reader.text(node)).iter().any(|word| word == "namespace") {
        reader.usage.wildcards.push(path);
    } else if let Some(last) = path.last() {
        reader.bind(last, Meaning::Alias(path.clone()));
    }
}

fn class(reader: &mut Reader, node: Node) {
    let Some(body) = node.child_by_field_name("body") else { return reader.read_field(node, "name") };
    let name = words(reader.syntax.field(node, "name").split('<').next().unwrap_or_default()).pop().unwrap_or_default();
    // `struct hash<Point>` adds to the library's template.
    let is_specialization = reader.syntax.field(node, "name").contains('<');
    if !is_specialization {
        reader.bind(&name, Meaning::Type);
    }
    if node.kind() == "enum_specifier" {
        return reader.read(body);
    }
    let bases = parts(node).into_iter().find(|part| part.kind() == "base_class_clause");
    let parents = if is_specialization { &name } else { bases.map_or("", |bases| reader.text(bases)) };
    reader.in_class(&name, parents, |reader| reader.read_except(node, &["name"]));
}

fn type_definition(reader: &mut Reader, node: Node) {
    let declared = fields(node, "declarator").into_iter().filter_map(|declarator| declarators(declarator).pop());
    declared.chain(node.child_by_field_name("name")).for_each(|name| reader.bind(reader.text(name), Meaning::Type));
    reader.read_field(node, "type");
}

fn function(reader: &mut Reader, node: Node) {
    let chain = node.child_by_field_name("declarator").map(declarators).unwrap_or_default();
    let (Some(name), Some(list)) =
        (chain.last(), chain.iter().rev().find_map(|it| it.child_by_field_name("parameters")))
    else {
        return reader.read_except(node, &["declarator"]);
    };
    let mut path: Vec<_> = reader.text(*name).split("::").map(str::trim).collect();
    let name = path.pop().unwrap_or_default();
    let outside = path.pop().map(|class| class.split('<').next().unwrap_or(class).to_string());
    let mut definition = Definition::new(name, outside.clone().or(reader.class_name()));
    let mut parameters = parts(list);
    parameters.retain(|parameter| reader.text(*parameter) != "void");
    definition.arguments = 0..=if reader.text(list).contains("...") { usize::MAX } else { parameters.len() };
    // The defaults of a function that was declared before stand only there.
    if !has_declared_defaults(reader, name) && outside.is_none() && !reader.text(list).contains("...") {
        let needed = parameters.iter().filter(|it| it.kind() != "optional_parameter_declaration").count();
        definition.arguments = needed..=parameters.len();
    }
    definition.is_constructor = definition.class.as_deref() == Some(name);
    definition.is_called_implicitly =
        definition.is_constructor || name.starts_with('~') || name.starts_with("operator");
    let is_branch = |part: Node| BRANCHES.split(' ').any(|kind| kind == part.kind());
    definition.has_no_branch = reader.syntax.grammar == Grammar::Cpp && !descendants(node, |_| true).any(is_branch);
    let outer = reader.class.clone();
    if let Some(name) = outside {
        reader.class = Some(Class { name, has_parent: false });
    }
    reader.define(definition, 0, |reader| {
        reader.read(list);
        reader.read_except(node, &["declarator"]);
    });
    reader.class = outer;
}

/// The name under which a prototype with default arguments is noted. No code can spell it.
fn with_defaults(name: &str) -> String {
    format!("{name}=")
}

fn has_declared_defaults(reader: &Reader, name: &str) -> bool {
    reader.usage.exported(&with_defaults(name)).next().is_some()
}

/// A `std::function` that calls itself is often declared first, and given its lambda later.
fn assignment(reader: &mut Reader, node: Node) {
    match ["left", "right"].map(|field| node.child_by_field_name(field)) {
        [Some(name), Some(value)] if name.kind() == "identifier" && value.kind() == "lambda_expression" => {
            reader.define(Definition::new(reader.text(name), None), 0, |reader| lambda(reader, value));
        }
        _ => reader.read_except(node, &[]),
    }
}

fn lambda(reader: &mut Reader, node: Node) {
    fields(node, "declarator").into_iter().for_each(|declarator| reader.read_field(declarator, "parameters"));
    reader.read_field(node, "body");
}

fn declaration(reader: &mut Reader, node: Node) {
    let r#type = node.child_by_field_name("type").and_then(|r#type| reader.type_name(r#type));
    for declarator in fields(node, "declarator") {
        let chain = declarators(declarator);
        let Some(name) = chain.last().copied() else { continue };
        let value = declarator.child_by_field_name("value");
        // In a function, `vector<int> sums(n);` looks like a prototype too.
        let is_object = reader.within.is_some() && node.child_by_field_name("type").is_some_and(is_class_type);
        if is_prototype(&chain) && !is_object {
            if reader.text(declarator).contains('=') {
                reader.bind(&with_defaults(reader.text(name)), Meaning::Variable(None));
            }
            continue;
        }
        if let Some(value) = value.filter(|value| value.kind() == "lambda_expression") {
            reader.define(Definition::new(reader.text(name), None), 0, |reader| lambda(reader, value));
            continue;
        }
        if is_global(reader, node, declarator) {
            reader.note(Construct::Global, name);
        }
        if node.kind() == "field_declaration" {
            reader.usage.fields.push((reader.text(name).into(), r#type.clone()));
        }
        let from = if node.kind() == "declaration" { name.start_byte() } else { 0 };
        for bound in words(reader.text(name)) {
            reader.bind_from(&bound, Meaning::Variable(r#type.clone()), from);
        }
        for part in chain {
            reader.read_field(part, "size");
            reader.read_field(part, "value");
        }
    }
    reader.read_except(node, &["declarator"]);
}

fn is_class_type(r#type: Node) -> bool {
    matches!(r#type.kind(), "type_identifier" | "template_type" | "qualified_identifier")
}

/// Whether it declares a variable that can change, outside any function or object.
fn is_global(reader: &Reader, node: Node, declarator: Node) -> bool {
    let is_modifier = |part: &Node| matches!(part.kind(), "type_qualifier" | "storage_class_specifier");
    let of_pointers = descendants(declarator, |part| part.kind().ends_with("declarator"));
    let modifiers: Vec<_> = parts(node).into_iter().chain(of_pointers).filter(is_modifier).collect();
    let has = |word: &str| modifiers.iter().any(|modifier| reader.text(*modifier) == word);
    let is_shared = match node.kind() {
        "declaration" => reader.scope == 0,
        "field_declaration" => has("static"),
        _ => false,
    };
    is_shared && !has("const") && !has("constexpr") && !has("extern")
}
