//! Java. What the student's file lacks is added on its existing lines, so messages keep their numbers.

use anyhow::Result;

use super::definition::{Definition, SOLUTION};
use super::driver::{CALLEE, Code, Dialect};
use super::reading::Style;
use super::signature::{Argument, Scalar, Shape, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::{Grammar, Token};

pub const JAVA: Dialect = Dialect {
    grammar: Grammar::Java,
    id: "java",
    name: "Java",
    starter_file: "Solution.java",
    prefers_camel_case: true,
    write,
    add_driver,
};

fn spell(r#type: Type) -> String {
    r#type.spell(["int", "long", "double", "boolean", "String"], |item| format!("{item}[]"))
}

fn write(signature: &Signature, name: &str) -> Code {
    let parameters = signature.each_argument(|Argument { name, r#type, .. }| format!("{} {name}", spell(*r#type)));
    let arguments = signature.each_argument(|Argument { variable, r#type, .. }| {
        let item = spell(Type { shape: Shape::One, ..*r#type });
        format!("({}) {}({variable}, {item}.class)", spell(*r#type), r#type.shape.word())
    });
    let (returns, [yes, no]) = (signature.returns, &signature.booleans);
    // LeetCode asks now for an array and now for a `List`, so either will do.
    let result = match returns {
        Type { shape: Shape::List | Shape::Grid, .. } => "Object".into(),
        Type { scalar: Scalar::Int, .. } => "long".into(),
        _ => spell(returns),
    };
    let driver = format!(
        "static void judge_drive(PrintWriter out) throws Throwable {{\n    start({}, {yes:?}, {no:?});\n{}    \
         {result} result = {CALLEE}({arguments});\n    print(out, result, {}, {});\n    out.println();\n}}\n",
        signature.input.variables.len(),
        Style::C_LIKE.write(signature.input),
        returns.shape as usize,
        returns.separator(),
    );
    let heading = format!("public {} {name}({parameters})", spell(returns));
    let unfinished = "throw new UnsupportedOperationException();";
    let starter = format!("class {SOLUTION} {{\n    {heading} {{\n        {unfinished}\n    }}\n}}\n");
    Code { heading, starter, driver }
}

fn add_driver(source: &mut Source, definition: &Definition, written: &Code) -> Result<()> {
    let tokens = Grammar::Java.parse(&definition.code).code_tokens();
    let (package_end, imports_end) = (end_of(&tokens, &["package"]), end_of(&tokens, &["package", "import"]));
    let package = tokens.iter().skip(1).take_while(|token| token.end() < package_end).map(|token| token.text);
    let package: String = package.collect();

    let mut code = definition.code.clone();
    // The driver is a class of its own.
    for token in tokens.iter().filter(|token| token.text == "private") {
        code.replace_range(token.span(), "       ");
    }
    if definition.owner.is_none() {
        code.insert_str(imports_end, &format!("class {SOLUTION} {{ "));
        code += "\n}\n";
    }
    if !code.contains("import java.util.*;") {
        code.insert_str(package_end, "import java.util.*; ");
    }
    definition.rewrite(source, &code);

    let callee = match definition.owner.as_deref() {
        Some(class) if !definition.is_on_object => format!("{class}.{}", definition.name),
        class => format!("new {}().{}", class.unwrap_or(SOLUTION), definition.name),
    };
    // A driver's imports cannot stand among its methods.
    let (imports, methods) =
        written.driver.split_at(end_of(&Grammar::Java.parse(&written.driver).code_tokens(), &["import"]));
    let (declaration, prefix) =
        if package.is_empty() { Default::default() } else { (format!("package {package};\n"), format!("{package}.")) };
    let class = include_str!("templates/driver.java").trim_end().trim_end_matches('}');
    let code = format!("{declaration}{imports}{class}\n{}}}\n", methods.replace(CALLEE, &callee));
    (source.main, source.class) = (format!("{DRIVER}.java"), format!("{prefix}{DRIVER}"));
    source.files.push(SourceFile::new(&source.main, &*code));
    Ok(())
}

/// Where the file's leading statements that start with one of `words` end.
fn end_of(tokens: &[Token], words: &[&str]) -> usize {
    let leading = tokens.split_inclusive(|token| token.text == ";").take_while(|it| words.contains(&it[0].text));
    leading.flatten().last().map_or(0, Token::end)
}
