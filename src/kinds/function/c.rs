//! C, and what C++ shares with it. Each of the student's files is included, unchanged, by a file of ours, so
//! messages keep their lines.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::call::local;
use super::code::indented;
use super::definition::{Definition, OwnType, own_type};
use super::driver::{Dialect, Driver, Prepared};
use super::reading::Style;
use super::signature::{Argument, Shape, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::{Grammar, Token};

pub const C: Dialect = Dialect {
    grammar: Grammar::C,
    id: "c",
    name: "C",
    extension: "c",
    starter_file: "starter.c",
    prefers_camel_case: false,
    keywords: "default register switch union",
    style: Style { prefix: "judge_", ..Style::C_LIKE },
    parameters,
    heading,
    stub: |heading| format!("{heading}\n{{\n\n}}\n"),
    starter: str::to_string,
    node,
    arguments,
    results,
    print,
    say: |text| format!("fputs({text}, judge_file);"),
    catch,
    frame,
    callee,
    add_driver,
};

const C_HEADERS: [&str; 10] =
    ["assert", "ctype", "float", "limits", "math", "stdbool", "stdint", "stdio", "stdlib", "string"];

/// A file that has one of these without `std::` counts on LeetCode's `using namespace std`.
const STD_NAMES: &str = "accumulate array bitset cerr cout deque endl fill function list make_pair map max max_element \
    min min_element pair priority_queue queue reverse set sort stack string swap to_string tuple unordered_map \
    unordered_set vector";

/// Before version 14, GCC lets a call with the wrong types pass.
const STRICT: [&str; 3] = ["incompatible-pointer-types", "int-conversion", "implicit-function-declaration"];

/// In C, to throw is to call `abort` or to fail an `assert`. The C library's own calls of `abort` are still crashes.
const THROWING: &str = "#define abort judge_abort\n#define __assert_fail judge_assert_fail\n";

/// With a space or a star at its end.
fn spell(r#type: Type) -> String {
    let nodes = ["struct ListNode *", "struct TreeNode *"];
    r#type.spell(["int ", "long long ", "double ", "bool ", "char *"], nodes, |item| format!("{item}*"))
}

/// The student may have a `bool` of their own.
fn spell_in_driver(r#type: Type) -> String {
    spell(r#type).replace("bool", "_Bool")
}

/// Lists and grids come with their sizes, as on LeetCode: the type of each, and what its name ends in.
fn sizes(r#type: Type) -> impl Iterator<Item = (&'static str, &'static str)> {
    [("int ", "_size"), ("int *", "_column_sizes")].into_iter().take(r#type.shape.depth())
}

/// The members of a tuple are written through pointers.
fn is_tuple(signature: &Signature) -> bool {
    signature.returns.len() > 1
}

fn parameters(signature: &Signature) -> Vec<String> {
    let mut parameters = Vec::new();
    for Argument { name, r#type, .. } in &signature.arguments {
        parameters.push(format!("{}{name}", spell(*r#type)));
        parameters.extend(sizes(*r#type).map(|(size, ending)| format!("{size}{name}{ending}")));
    }
    for (index, r#type) in signature.returns.iter().enumerate() {
        let name = if is_tuple(signature) { format!("return_{}", index + 1) } else { "return".into() };
        parameters.extend(is_tuple(signature).then(|| format!("{}*{name}", spell(*r#type))));
        parameters.extend(sizes(*r#type).map(|(size, ending)| format!("{size}*{name}{ending}")));
    }
    parameters
}

fn heading(signature: &Signature, name: &str, parameters: &str) -> String {
    let returns = if let [one] = signature.returns[..] { spell(one) } else { "void ".into() };
    format!("{returns}{name}({parameters})")
}

fn node(shape: Shape) -> &'static str {
    match shape {
        Shape::LinkedList => "struct ListNode {\n    int val;\n    struct ListNode *next;\n};\n",
        _ => "struct TreeNode {\n    int val;\n    struct TreeNode *left, *right;\n};\n",
    }
}

fn arguments(signature: &Signature) -> Prepared {
    let Prepared { mut statements, mut expressions } = Prepared::default();
    for argument @ Argument { variable: id, r#type, .. } in &signature.arguments {
        let (name, scalar, shape) = (local(argument), r#type.scalar.word(), r#type.shape.word());
        statements.push(format!("{}{name} = judge_{scalar}_{shape}({id});", spell_in_driver(*r#type)));
        expressions.push(name.clone());
        let getters = if r#type.shape == Shape::Grid { &["rows", "row_sizes"][..] } else { &["size"] };
        for ((size, ending), getter) in sizes(*r#type).zip(getters) {
            statements.push(format!("{size}{name}{ending} = judge_{getter}({id});"));
            expressions.push(format!("{name}{ending}"));
        }
    }
    for (name, r#type) in signature.results().into_iter().zip(&signature.returns) {
        statements.push(format!("{}{name} = 0;", spell_in_driver(*r#type)));
        expressions.extend(is_tuple(signature).then(|| format!("&{name}")));
        for (size, ending) in sizes(*r#type) {
            statements.push(format!("{size}{name}{ending} = 0;"));
            expressions.push(format!("&{name}{ending}"));
        }
    }
    Prepared { statements, expressions }
}

fn results(signature: &Signature, call: &str) -> Prepared {
    let expressions = signature.results();
    let mut statements =
        vec![if let [one] = &expressions[..] { format!("{one} = {call};") } else { format!("{call};") }];
    for (name, r#type) in expressions.iter().zip(&signature.returns).filter(|(_, it)| !it.is_one_word()) {
        statements.push(format!("judge_keep_result({name});"));
        statements.extend((r#type.shape == Shape::Grid).then(|| format!("judge_keep_result({name}_column_sizes);")));
    }
    Prepared { statements, expressions }
}

pub fn print(r#type: Type, value: &str) -> String {
    let sizes = sizes(r#type).map(|(_, ending)| format!(", {value}{ending}")).join("");
    let (scalar, shape) = (r#type.scalar.word(), r#type.shape.word());
    format!("judge_print_{scalar}_{shape}(judge_file, {value}{sizes}, {});", r#type.separator())
}

fn catch(body: &str, _: Option<&str>, handler: &str) -> String {
    let (body, handler) = (indented(body), indented(handler));
    format!("judge_catches = 1;\nif (!setjmp(judge_handler)) {{\n{body}}} else {{\n{handler}}}\njudge_catches = 0;")
}

fn frame(variables: usize, [yes, no]: &[String; 2], body: &str) -> String {
    let start = format!("judge_start({variables}, \"{yes}\", \"{no}\");");
    format!("static void judge_drive(FILE *judge_file) {{\n    {start}\n{}}}\n", indented(body))
}

fn callee(definition: &Definition) -> String {
    definition.owner.as_ref().map_or(String::new(), |class| format!("(new {class}())->")) + &definition.name
}

fn add_driver(dialect: &Dialect, source: &mut Source, definitions: &[Definition], driver: &Driver) -> Result<()> {
    let is_c = dialect.grammar == Grammar::C;
    let catches = is_c && driver.catches;
    let nodes = driver.lacking_nodes(source, dialect)?;
    let after_inclusion = after_inclusion(source, dialect, driver)?;
    let own: Vec<_> = source.code().cloned().collect();
    for (index, file) in own.iter().enumerate() {
        let text = file.text()?;
        let tokens = dialect.grammar.parse(&text).code_tokens();
        let has_function = file.name == source.main;
        let mut code = String::from(if catches { THROWING } else { "" });
        code += &if is_c { c_prelude(&tokens) } else { cpp_prelude(&tokens) };
        code += &nodes;
        if has_function {
            code += include_str!("templates/driver.h");
            code += if is_c { include_str!("templates/arrays.h") } else { include_str!("templates/vectors.hpp") };
            code += if catches { include_str!("templates/throwing.h") } else { "" };
        }
        code += &inclusion(&file.name, &tokens, index, definitions);
        if has_function {
            code += &after_inclusion;
            code += "\nint main(void) {\n    judge_drive(judge_output);\n    return fflush(judge_output);\n}\n";
        }
        let suffix = if has_function { String::new() } else { format!("_{index}") };
        source.files.push(SourceFile::new(format!("{DRIVER}{suffix}.{}", dialect.extension), &*code));
        source.driver.included.push(file.name.clone());
    }
    source.main = format!("{DRIVER}.{}", dialect.extension);
    Ok(())
}

/// The part of the driver that uses the student's code.
fn after_inclusion(source: &Source, dialect: &Dialect, driver: &Driver) -> Result<String> {
    let mut code = String::from(if driver.nodes.is_empty() { "" } else { include_str!("templates/nodes.h") });
    code.extend(driver.nodes.iter().map(|node| node_functions(*node)));
    let strict = STRICT.map(|name| format!("#pragma GCC diagnostic error \"-W{name}\"\n"));
    code.extend(strict.into_iter().filter(|_| dialect.grammar == Grammar::C));
    code += &driver.code;
    for name in driver.nodes.iter().filter_map(|node| node.node()) {
        if own_type(source, dialect.grammar, name)? == Some(OwnType::Alias) {
            code = code.replace(&format!("struct {name}"), name);
        }
    }
    Ok(code)
}

fn node_functions(shape: Shape) -> &'static str {
    match shape {
        Shape::LinkedList => include_str!("templates/linked_list.h"),
        _ => include_str!("templates/binary_tree.h"),
    }
}

fn c_prelude(tokens: &[Token]) -> String {
    // It has no effect after the first header.
    let gnu = if macros(tokens).contains("_GNU_SOURCE") { "#define _GNU_SOURCE\n" } else { "" };
    // Older courses define their own `bool`.
    let has_own_bool = tokens.windows(2).any(|pair| pair[0].text == "bool" && pair[1].text == ";");
    let headers = C_HEADERS.iter().filter(|header| !has_own_bool || **header != "stdbool");
    headers.fold(gnu.into(), |code, header| code + &format!("#include <{header}.h>\n"))
}

/// Its first line is always the same, so that one precompiled header serves a class.
fn cpp_prelude(tokens: &[Token]) -> String {
    let is_std = |token: &Token| STD_NAMES.split_whitespace().contains(token.text);
    let is_bare = |pair: &[Token]| !matches!(pair[0].text, "::" | "." | "->") && is_std(&pair[1]);
    // A file that stands on its own may have globals such as `size`, which `std` would make ambiguous.
    let stands_alone = tokens.iter().any(|token| token.text.starts_with("#include")) && !tokens.windows(2).any(is_bare);
    format!("#include <bits/stdc++.h>\n{}", if stands_alone { "" } else { "using namespace std;\n" })
}

/// The student's `main` gets another name, and their macros, such as `#define int long long`, end with their file.
fn inclusion(file: &str, tokens: &[Token], index: usize, definitions: &[Definition]) -> String {
    let mut macros = macros(tokens);
    macros.retain(|name| definitions.iter().all(|definition| definition.name != *name));
    macros.insert("main");
    let each = |action| macros.iter().map(|name| format!("#pragma {action}_macro(\"{name}\")\n")).join("");
    format!("{}#define main judge_unused_main_{index}\n#include \"{file}\"\n{}", each("push"), each("pop"))
}

fn macros<'a>(tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    let is_define = |token: &Token| token.text.starts_with('#') && token.text.ends_with("define");
    tokens.windows(2).filter(|pair| is_define(&pair[0])).map(|pair| pair[1].text).collect()
}
