//! Rust. The student's file stays the crate's root, and the driver is a module that is declared after its last line.

use std::path::Path;

use anyhow::Result;

use super::definition::{Definition, SOLUTION};
use super::driver::{CALLEE, Code, Dialect};
use super::reading::Style;
use super::signature::{Argument, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::Grammar;

pub const RUST: Dialect = Dialect {
    grammar: Grammar::Rust,
    id: "rust",
    name: "Rust",
    starter_file: "starter.rs",
    prefers_camel_case: false,
    write,
    add_driver,
};

const STYLE: Style = Style { prefix: "words.", repeat: |_, count| format!("for _ in 0..{count} {{"), ..Style::C_LIKE };

fn spell(r#type: Type) -> String {
    r#type.spell(["i32", "i64", "f64", "bool", "String"], |item| format!("Vec<{item}>"))
}

fn write(signature: &Signature, name: &str) -> Code {
    let parameters = signature.each_argument(|Argument { name, r#type, .. }| format!("{name}: {}", spell(*r#type)));
    let arguments = signature.each_argument(|Argument { variable, r#type, .. }| {
        format!("fit::<{}, _>(words.{}({variable}))", spell(*r#type), r#type.shape.word())
    });
    let (returns, [yes, no]) = (spell(signature.returns), &signature.booleans);
    let driver = format!(
        "fn judge_drive(out: &mut dyn Write) -> std::io::Result<()> {{\n    let mut words = Words::read({})?;\n{}    \
         let result: {returns} = fit({CALLEE}({arguments}));\n    \
         result.print(out, {}, [{yes:?}, {no:?}])?;\n    writeln!(out)\n}}\n",
        signature.input.variables.len(),
        STYLE.write(signature.input),
        signature.returns.separator(),
    );
    let heading = format!("fn {name}({parameters}) -> {returns}");
    Code { starter: format!("{heading} {{\n    todo!()\n}}\n"), heading, driver }
}

fn add_driver(source: &mut Source, definition: &Definition, written: &Code) -> Result<()> {
    let tokens = Grammar::Rust.parse(&definition.code).code_tokens();
    let mut code = definition.code.clone();
    for pair in tokens.windows(2).rev().filter(|pair| (pair[0].text, pair[1].text) == ("fn", "main")) {
        code.insert(pair[1].at, '_');
    }
    code += &format!("\n#[path = \"{DRIVER}.rs\"] mod {DRIVER};\nfn main() {{ {DRIVER}::main() }}\n");
    // LeetCode declares it for its users.
    let mentions = |keyword| tokens.windows(2).any(|pair| (pair[0].text, pair[1].text) == (keyword, SOLUTION));
    if mentions("impl") && !mentions("struct") && !mentions("enum") {
        code += &format!("struct {SOLUTION};\n");
    }
    definition.rewrite(source, &code);

    let callee = match &definition.owner {
        Some(owner) if definition.is_on_object => format!("(crate::{owner} {{}}).{}", definition.name),
        Some(owner) => format!("crate::{owner}::{}", definition.name),
        None => format!("crate::{}", definition.name),
    };
    let driver = format!("{}\n{}", include_str!("templates/driver.rs"), written.driver.replace(CALLEE, &callee));
    let name = Path::new(&definition.file).with_file_name(format!("{DRIVER}.rs"));
    source.files.push(SourceFile::new(name.to_string_lossy(), &*driver));
    Ok(())
}
