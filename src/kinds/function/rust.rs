//! Rust. The student's file stays the crate's root, and the driver is a module that is declared after its last line.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::call::local;
use super::code::indented;
use super::definition::{Definition, SOLUTION};
use super::driver::{Dialect, Driver, Prepared};
use super::reading::Style;
use super::signature::{Argument, Shape, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::Grammar;

pub const RUST: Dialect = Dialect {
    grammar: Grammar::Rust,
    id: "rust",
    name: "Rust",
    extension: "rs",
    starter_file: "starter.rs",
    prefers_camel_case: false,
    keywords: "in loop match move ref type use yield",
    style: Style { prefix: "words.", repeat: |_, count| format!("for _ in 0..{count} {{"), ..Style::C_LIKE },
    parameters,
    heading,
    stub: |heading| format!("{heading} {{\n    todo!()\n}}\n"),
    starter: str::to_string,
    node: |shape| if shape == Shape::LinkedList { LIST_NODE } else { TREE_NODE },
    arguments,
    results,
    print,
    say: |text| format!("out.write_all(b{text})?;"),
    catch,
    frame,
    callee,
    add_driver,
};

const LIST_NODE: &str = "\
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListNode {
    pub val: i32,
    pub next: Option<Box<ListNode>>,
}
impl ListNode {
    pub fn new(val: i32) -> Self { Self { val, next: None } }
}
";

const TREE_NODE: &str = "\
#[derive(Debug, PartialEq, Eq)]
pub struct TreeNode {
    pub val: i32,
    pub left: Option<std::rc::Rc<std::cell::RefCell<TreeNode>>>,
    pub right: Option<std::rc::Rc<std::cell::RefCell<TreeNode>>>,
}
impl TreeNode {
    pub fn new(val: i32) -> Self { Self { val, left: None, right: None } }
}
";

fn spell(r#type: Type) -> String {
    let nodes = ["Option<Box<ListNode>>", "Option<Rc<RefCell<TreeNode>>>"];
    r#type.spell(["i32", "i64", "f64", "bool", "String"], nodes, |item| format!("Vec<{item}>"))
}

fn parameters(signature: &Signature) -> Vec<String> {
    let parameter = |argument: &Argument| {
        let borrow = if signature.is_changed(argument) { "&mut " } else { "" };
        format!("{}: {borrow}{}", argument.name, spell(argument.r#type))
    };
    signature.arguments.iter().map(parameter).collect()
}

fn heading(signature: &Signature, name: &str, parameters: &str) -> String {
    let types = signature.returns.iter().map(|it| spell(*it)).join(", ");
    match signature.returns.len() {
        0 => format!("fn {name}({parameters})"),
        1 => format!("fn {name}({parameters}) -> {types}"),
        _ => format!("fn {name}({parameters}) -> ({types})"),
    }
}

fn arguments(signature: &Signature) -> Prepared {
    let mut prepared = Prepared::default();
    for argument in &signature.arguments {
        let (name, r#type) = (local(argument), argument.r#type);
        let value = format!("words.{}({})", r#type.shape.word(), argument.variable);
        prepared.statements.push(format!("let mut {name}: {} = {value};", spell(r#type)));
        let is_changed = signature.is_changed(argument);
        prepared.expressions.push(if is_changed { format!("&mut {name}") } else { format!("fit({name})") });
    }
    prepared
}

fn results(signature: &Signature, call: &str) -> Prepared {
    let expressions = signature.results();
    let (mut statements, values) = match &expressions[..] {
        [] => (vec![format!("Returned({call}).check();")], Vec::new()),
        [_] => (Vec::new(), vec![call.into()]),
        several => {
            let holes = several.iter().map(|_| "_").join(", ");
            (vec![format!("let ({}): ({holes}) = fit({call});", several.join(", "))], expressions.clone())
        }
    };
    for (name, r#type, value) in itertools::izip!(&expressions, &signature.returns, values) {
        statements.push(format!("let {name}: {} = fit({value});", spell(*r#type)));
    }
    Prepared { statements, expressions }
}

fn print(r#type: Type, value: &str) -> String {
    format!("Print::print(&{value}, out, {}, booleans)?;", r#type.separator())
}

fn catch(body: &str, _: Option<&str>, handler: &str) -> String {
    format!("if panics(|| {{\n{}    Ok(())\n}})? {{\n{}}}", indented(body), indented(handler))
}

fn frame(variables: usize, booleans: &[String; 2], body: &str) -> String {
    format!(
        "fn judge_drive(out: &mut dyn Write) -> std::io::Result<()> {{\n    \
         let mut words = Words::read({variables})?;\n    let booleans = {booleans:?};\n{}    Ok(())\n}}\n",
        indented(body)
    )
}

fn callee(definition: &Definition) -> String {
    match &definition.owner {
        Some(owner) if definition.is_on_object => format!("(crate::{owner} {{}}).{}", definition.name),
        Some(owner) => format!("crate::{owner}::{}", definition.name),
        None => format!("crate::{}", definition.name),
    }
}

fn node_functions(shape: Shape) -> &'static str {
    match shape {
        Shape::LinkedList => include_str!("templates/linked_list.rs"),
        _ => include_str!("templates/binary_tree.rs"),
    }
}

fn add_driver(dialect: &Dialect, source: &mut Source, definitions: &[Definition], driver: &Driver) -> Result<()> {
    let definition = &definitions[0];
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
    code += &driver.lacking_nodes(source, dialect)?;
    if driver.nodes.contains(&Shape::BinaryTree) {
        // The student's own `use` of these names comes before one with a star.
        code += "#[allow(unused_imports)] use std::{cell::*, rc::*};\n";
    }
    definition.rewrite(source, &code);

    let nodes: String = driver.nodes.iter().map(|node| node_functions(*node)).collect();
    let driver = format!("{}\n{nodes}\n{}", include_str!("templates/driver.rs"), driver.code);
    let name = Path::new(&definition.file).with_file_name(format!("{DRIVER}.rs"));
    source.files.push(SourceFile::new(name.to_string_lossy(), &*driver));
    Ok(())
}
