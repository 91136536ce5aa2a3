//! C and C++. Each of the student's files is included, unchanged, by a file of ours, so messages keep their lines.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;
use itertools::Itertools;

use super::definition::Definition;
use super::driver::{CALLEE, Code, Dialect};
use super::reading::Style;
use super::signature::{Argument, Shape, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::{Grammar, Token};

pub const C: Dialect = Dialect {
    grammar: Grammar::C,
    id: "c",
    name: "C",
    starter_file: "starter.c",
    prefers_camel_case: false,
    write: write_c,
    add_driver,
};

pub const CPP: Dialect = Dialect {
    grammar: Grammar::Cpp,
    id: "cpp",
    name: "C++",
    starter_file: "starter.cpp",
    prefers_camel_case: true,
    write: write_cpp,
    add_driver,
};

const STYLE: Style = Style { prefix: "judge_", ..Style::C_LIKE };

const C_HEADERS: [&str; 10] =
    ["assert", "ctype", "float", "limits", "math", "stdbool", "stdint", "stdio", "stdlib", "string"];

/// A file that has one of these without `std::` counts on LeetCode's `using namespace std`.
const STD_NAMES: &str = "accumulate array bitset cerr cout deque endl fill function list make_pair map max max_element \
    min min_element pair priority_queue queue reverse set sort stack string swap to_string tuple unordered_map \
    unordered_set vector";

/// Before version 14, GCC lets a call with the wrong types pass.
const STRICT: [&str; 3] = ["incompatible-pointer-types", "int-conversion", "implicit-function-declaration"];

/// Lists and grids come with their sizes, as on LeetCode.
fn write_c(signature: &Signature, name: &str) -> Code {
    let spell = |it: Type| it.spell(["int ", "long long ", "double ", "bool ", "char *"], |item| format!("{item}*"));
    let returns = signature.returns;
    let outputs = ["", ", int *return_size", ", int *return_size, int **return_column_sizes"][returns.shape as usize];
    let results = ["", ", &judge_count", ", &judge_count, &judge_counts"][returns.shape as usize];
    let parameters = signature.each_argument(|Argument { name, r#type, .. }| match r#type.shape {
        Shape::One => format!("{}{name}", spell(*r#type)),
        Shape::List => format!("{}{name}, int {name}_size", spell(*r#type)),
        Shape::Grid => format!("{}{name}, int {name}_size, int *{name}_column_sizes", spell(*r#type)),
    }) + outputs;
    let arguments = signature.each_argument(|Argument { variable: id, r#type, .. }| {
        let value = format!("judge_{}_{}({id})", r#type.scalar.word(), r#type.shape.word());
        match r#type.shape {
            Shape::One => value,
            Shape::List => format!("{value}, judge_size({id})"),
            Shape::Grid => format!("{value}, judge_rows({id}), judge_row_sizes({id})"),
        }
    }) + results;
    let sizes = ["", ", judge_count", ", judge_count, judge_counts"][returns.shape as usize];
    let (scalar, shape, separator) = (returns.scalar.word(), returns.shape.word(), returns.separator());
    let is_pointer = spell(returns).ends_with('*');
    let kept =
        if is_pointer { "    judge_keep_result(judge_result);\n    judge_keep_result(judge_counts);\n" } else { "" };
    let body = format!(
        "    int judge_count = 0, *judge_counts = NULL;\n    {}judge_result = {CALLEE}({});\n    \
         judge_print_{scalar}_{shape}(judge_file, judge_result{sizes}, {separator});\n{kept}",
        spell(returns).replace("bool", "_Bool"),
        arguments.trim_start_matches(", ")
    );
    let heading = format!("{}{name}({})", spell(returns), parameters.trim_start_matches(", "));
    Code { starter: format!("{heading}\n{{\n\n}}\n"), heading, driver: driver(signature, &body) }
}

fn write_cpp(signature: &Signature, name: &str) -> Code {
    let spell = |it: Type, std: &str| {
        it.spell(["int", "long long", "double", "bool", &format!("{std}string")], |item| format!("{std}vector<{item}>"))
    };
    let parameters = signature.each_argument(|Argument { name, r#type, .. }| {
        format!("{}{} {name}", spell(*r#type, ""), if r#type.shape == Shape::One { "" } else { "&" })
    });
    let mut body = String::new();
    for Argument { variable: id, r#type, .. } in &signature.arguments {
        let (item, scalar) = (spell(Type { shape: Shape::One, ..*r#type }, "std::"), r#type.scalar.word());
        let _ = writeln!(body, "    auto judge_{id} = judge_{}<{item}>({id}, judge_{scalar});", r#type.shape.word());
    }
    let arguments = signature.each_argument(|argument| format!("judge_{}", argument.variable));
    let _ = writeln!(body, "    {} judge_result = {CALLEE}({arguments});", spell(signature.returns, "std::"));
    let _ = writeln!(body, "    judge_print(judge_file, judge_result, {});", signature.returns.separator());
    let heading = format!("{} {name}({parameters})", spell(signature.returns, ""));
    let starter = format!("class Solution {{\npublic:\n    {heading} {{\n\n    }}\n}};\n");
    Code { heading, starter, driver: driver(signature, &body) }
}

fn driver(signature: &Signature, body: &str) -> String {
    let [yes, no] = &signature.booleans;
    let (variables, reading) = (signature.input.variables.len(), STYLE.write(signature.input));
    format!(
        "static void judge_drive(FILE *judge_file) {{\n    judge_start({variables}, \"{yes}\", \"{no}\");\n\
         {reading}{body}    fputs(\"\\n\", judge_file);\n}}\n"
    )
}

fn add_driver(source: &mut Source, definition: &Definition, written: &Code) -> Result<()> {
    let grammar = source.language.grammar().unwrap_or(Grammar::Cpp);
    let is_c = grammar == Grammar::C;
    let object = definition.owner.as_ref().map_or(String::new(), |class| format!("(new {class}())->"));
    let own: Vec<_> = source.code().cloned().collect();
    for (index, file) in own.iter().enumerate() {
        let text = file.text()?;
        let tokens = grammar.parse(&text).code_tokens();
        let has_function = file.name == definition.file;
        let mut code = if is_c { c_prelude(&tokens) } else { cpp_prelude(&tokens) };
        if has_function {
            code += include_str!("templates/driver.h");
            code += if is_c { include_str!("templates/arrays.h") } else { include_str!("templates/vectors.hpp") };
        }
        code += &inclusion(&file.name, &tokens, index, &definition.name);
        let suffix = if has_function { String::new() } else { format!("_{index}") };
        let name = format!("{DRIVER}{suffix}.{}", if is_c { "c" } else { "cpp" });
        if has_function {
            let strict = STRICT.map(|name| format!("#pragma GCC diagnostic error \"-W{name}\"\n"));
            code.extend(strict.into_iter().filter(|_| is_c));
            code += &written.driver.replace(CALLEE, &format!("{object}{}", definition.name));
            code += "\nint main(void) {\n    judge_drive(judge_output);\n    return fflush(judge_output);\n}\n";
            source.main = name.clone();
        }
        source.files.push(SourceFile::new(name, &*code));
        source.driver.included.push(file.name.clone());
    }
    Ok(())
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
fn inclusion(file: &str, tokens: &[Token], index: usize, function: &str) -> String {
    let mut macros = macros(tokens);
    macros.remove(function);
    macros.insert("main");
    let each = |action| macros.iter().map(|name| format!("#pragma {action}_macro(\"{name}\")\n")).join("");
    format!("{}#define main judge_unused_main_{index}\n#include \"{file}\"\n{}", each("push"), each("pop"))
}

fn macros<'a>(tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    let is_define = |token: &Token| token.text.starts_with('#') && token.text.ends_with("define");
    tokens.windows(2).filter(|pair| is_define(&pair[0])).map(|pair| pair[1].text).collect()
}
