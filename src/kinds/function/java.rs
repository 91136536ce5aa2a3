//! Java. What the student's file lacks is added on its existing lines, so messages keep their numbers.

use std::iter::successors;

use anyhow::Result;
use itertools::Itertools;

use super::call::local;
use super::code::{indented, quoted};
use super::definition::{Definition, SOLUTION};
use super::driver::{Dialect, Driver, Prepared};
use super::reading::Style;
use super::signature::{Argument, Scalar, Shape, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::{self, Grammar, Node, Token};

pub const JAVA: Dialect = Dialect {
    grammar: Grammar::Java,
    id: "java",
    name: "Java",
    extension: "java",
    starter_file: "Solution.java",
    prefers_camel_case: true,
    keywords: "default import new switch",
    style: Style::C_LIKE,
    parameters: |signature| signature.arguments.iter().map(|it| format!("{} {}", spell(it.r#type), it.name)).collect(),
    heading,
    stub: |heading| format!("{heading} {{\n    throw new UnsupportedOperationException();\n}}\n"),
    starter: |stubs| format!("class {SOLUTION} {{\n{}}}\n", indented(stubs)),
    node: |shape| if shape == Shape::LinkedList { LIST_NODE } else { TREE_NODE },
    arguments,
    results,
    print,
    say: |text| format!("out.print({text});"),
    catch,
    frame,
    callee,
    add_driver,
};

const LIST_NODE: &str = "\
class ListNode {
    int val;
    ListNode next;
    ListNode() {}
    ListNode(int val) { this.val = val; }
    ListNode(int val, ListNode next) { this.val = val; this.next = next; }
}
";

const TREE_NODE: &str = "\
class TreeNode {
    int val;
    TreeNode left, right;
    TreeNode() {}
    TreeNode(int val) { this.val = val; }
    TreeNode(int val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; }
}
";

fn spell(r#type: Type) -> String {
    r#type.spell(["int", "long", "double", "boolean", "String"], ["ListNode", "TreeNode"], |item| format!("{item}[]"))
}

fn heading(signature: &Signature, name: &str, parameters: &str) -> String {
    let returns = match signature.returns[..] {
        [] => "void".into(),
        [one] => spell(one),
        _ => "Object[]".into(),
    };
    format!("public {returns} {name}({parameters})")
}

fn arguments(signature: &Signature) -> Prepared {
    let statement = |argument: &Argument| {
        let (id, whole, shape) = (argument.variable, spell(argument.r#type), argument.r#type.shape);
        let value = match shape.node() {
            Some(_) => format!("{}({id})", shape.word()),
            None => format!("({whole}) {}({id}, {}.class)", shape.word(), spell(argument.r#type.item())),
        };
        format!("{whole} {} = {value};", local(argument))
    };
    let arguments = || signature.arguments.iter();
    Prepared { statements: arguments().map(statement).collect(), expressions: arguments().map(local).collect() }
}

fn results(signature: &Signature, call: &str) -> Prepared {
    let result = match signature.returns[..] {
        [] => return Prepared { statements: vec![format!("{call};")], expressions: Vec::new() },
        // LeetCode asks now for an array and now for a `List`, so either will do.
        [Type { shape: Shape::List | Shape::Grid, .. }] => "Object".into(),
        [Type { scalar: Scalar::Int, shape: Shape::One }] => "long".into(),
        [one] => spell(one),
        ref members => {
            let count = members.len();
            let statements = vec![format!("Object[] judge_result = members({call}, {count});")];
            return Prepared { statements, expressions: (0..count).map(|at| format!("judge_result[{at}]")).collect() };
        }
    };
    let may_unbox = signature.throws.is_some() && signature.returns[0].is_one_word();
    let call = if may_unbox { format!("present({call})") } else { call.into() };
    Prepared { statements: vec![format!("{result} judge_result = {call};")], expressions: vec!["judge_result".into()] }
}

fn print(r#type: Type, value: &str) -> String {
    match r#type.shape.node() {
        Some(node) => format!("print_{}(out, ({node}) {value});", r#type.shape.word()),
        None => format!("print(out, {value}, {}, {});", r#type.shape.depth(), r#type.separator()),
    }
}

fn catch(body: &str, error: Option<&str>, handler: &str) -> String {
    let check = error.map(|error| format!("if (!is_of_class(judge_error, {})) throw judge_error;\n", quoted(error)));
    let (body, handler) = (indented(body), indented(&(check.unwrap_or_default() + handler)));
    format!("try {{\n{body}}} catch (java.lang.Exception | AssertionError judge_error) {{\n{handler}}}")
}

fn frame(variables: usize, [yes, no]: &[String; 2], body: &str) -> String {
    let start = format!("start({variables}, {yes:?}, {no:?});");
    format!("static void judge_drive(PrintWriter out) throws Throwable {{\n    {start}\n{}}}\n", indented(body))
}

fn callee(definition: &Definition) -> String {
    match definition.owner.as_deref() {
        Some(class) if !definition.is_on_object => format!("{class}.{}", definition.name),
        class => format!("new {}().{}", class.unwrap_or(SOLUTION), definition.name),
    }
}

fn node_methods(shape: Shape) -> &'static str {
    match shape {
        Shape::LinkedList => include_str!("templates/linked_list.java"),
        _ => include_str!("templates/binary_tree.java"),
    }
}

fn add_driver(dialect: &Dialect, source: &mut Source, definitions: &[Definition], driver: &Driver) -> Result<()> {
    let definition = &definitions[0];
    let nodes = driver.lacking_nodes(source, dialect)?;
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

    // A driver's imports cannot stand among its methods.
    let (imports, methods) =
        driver.code.split_at(end_of(&Grammar::Java.parse(&driver.code).code_tokens(), &["import"]));
    let (declaration, prefix) =
        if package.is_empty() { Default::default() } else { (format!("package {package};\n"), format!("{package}.")) };
    let class = include_str!("templates/driver.java").trim_end().trim_end_matches('}');
    let mut members = String::from(if driver.nodes.is_empty() { "" } else { include_str!("templates/nodes.java") });
    members.extend(driver.nodes.iter().map(|node| node_methods(*node)));
    members += methods;
    let owners = definitions.iter().filter_map(|definition| definition.owner.as_deref());
    for name in owners.chain(driver.nodes.iter().filter_map(|node| node.node())).unique() {
        members = qualified(members, name, &code);
    }
    let code = format!("{declaration}{imports}{class}\n{members}}}\n{nodes}");
    (source.main, source.class) = (format!("{DRIVER}.java"), format!("{prefix}{DRIVER}"));
    source.files.push(SourceFile::new(&source.main, &*code));
    Ok(())
}

/// The driver's members with the full name of a class, which the student's `code` may have inside another.
fn qualified(members: String, name: &str, code: &str) -> String {
    let student = Grammar::Java.parse(code);
    let name_of = |node: Node| node.kind().ends_with("_declaration").then(|| student.field(node, "name"));
    let classes = student.nodes().filter(|node| node.kind() == "class_declaration" && name_of(*node) == Some(name));
    let paths = classes.map(|class| successors(Some(class), Node::parent).filter_map(name_of).collect_vec());
    let Some(path) = paths.min_by_key(Vec::len).filter(|path| path.len() > 1) else { return members };
    let tokens = Grammar::Java.parse(&members).code_tokens();
    let uses = tokens.windows(2).filter(|pair| pair[0].text != "." && pair[1].text == name);
    syntax::edited(&members, uses.map(|pair| (pair[1].span(), path.iter().rev().join("."))).collect())
}

/// Where the file's leading statements that start with one of `words` end.
fn end_of(tokens: &[Token], words: &[&str]) -> usize {
    let leading = tokens.split_inclusive(|token| token.text == ";").take_while(|it| words.contains(&it[0].text));
    leading.flatten().last().map_or(0, Token::end)
}
