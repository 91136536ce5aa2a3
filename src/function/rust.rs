//! Rust. The student's file stays the crate's root, and the driver is a module that is declared after its last line.

use std::path::Path;

use super::reading::Style;
use super::signature::{Argument, Signature, Type};
use super::site::{SOLUTION, Site};
use super::{CALLEE, Written, rewrite};
use crate::language::{DRIVER, Source, SourceFile, Syntax};

const STYLE: Style =
    Style { prefix: "words.", repeat: |_, count| format!("for _ in 0..{count} {{"), braces: true, divide: "/" };

fn spell(r#type: Type) -> String {
    r#type.spell(["i32", "i64", "f64", "bool", "String"], |item| format!("Vec<{item}>"))
}

pub fn write(signature: &Signature, name: &str) -> Written {
    let parameters = signature.each_argument(|Argument { name, r#type, .. }| format!("{name}: {}", spell(*r#type)));
    let arguments = signature.each_argument(|Argument { variable, r#type, .. }| {
        format!("fit::<{}, _>(words.{}({variable}))", spell(*r#type), r#type.shape.word())
    });
    let (returns, [yes, no]) = (spell(signature.returns), &signature.booleans);
    let driver = format!(
        "fn judge_drive(out: &mut dyn Write) -> std::io::Result<()> {{\n    let mut words = Words::read({})?;\n{}    \
         let result: {returns} = fit({CALLEE}({arguments}));\n    \
         result.print(out, {}, [{yes:?}, {no:?}])?;\n    writeln!(out)\n}}\n",
        signature.variables,
        STYLE.write(&signature.steps),
        signature.returns.separator(),
    );
    let heading = format!("fn {name}({parameters}) -> {returns}");
    Written { starter: format!("{heading} {{\n    todo!()\n}}\n"), heading, driver }
}

pub fn fit(source: &mut Source, site: &Site, written: &Written) {
    let tokens = Syntax::Rust.code_tokens(&site.code);
    let mut code = site.code.clone();
    for pair in tokens.windows(2).rev().filter(|pair| (pair[0].text, pair[1].text) == ("fn", "main")) {
        code.insert(pair[1].at, '_');
    }
    code += &format!("\n#[path = \"{DRIVER}.rs\"] mod {DRIVER};\nfn main() {{ {DRIVER}::main() }}\n");
    // LeetCode declares it for its users.
    let mentions = |keyword| tokens.windows(2).any(|pair| (pair[0].text, pair[1].text) == (keyword, SOLUTION));
    if mentions("impl") && !mentions("struct") && !mentions("enum") {
        code += &format!("struct {SOLUTION};\n");
    }
    rewrite(source, site, &code);

    let callee = match &site.owner {
        Some(owner) if site.is_on_object => format!("(crate::{owner} {{}}).{}", site.name),
        Some(owner) => format!("crate::{owner}::{}", site.name),
        None => format!("crate::{}", site.name),
    };
    let driver = format!("{}\n{}", include_str!("templates/driver.rs"), written.driver.replace(CALLEE, &callee));
    let name = Path::new(&site.file).with_file_name(format!("{DRIVER}.rs"));
    source.files.push(SourceFile::new(name.to_string_lossy(), &*driver));
    source.main = site.file.clone();
}
