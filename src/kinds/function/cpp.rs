//! C++, where it differs from C.

use itertools::Itertools;

use super::c::{self, C};
use super::call::local;
use super::code::indented;
use super::driver::{Dialect, Prepared};
use super::signature::{Argument, Shape, Signature, Type};
use crate::syntax::Grammar;

pub const CPP: Dialect = Dialect {
    grammar: Grammar::Cpp,
    id: "cpp",
    name: "C++",
    extension: "cpp",
    starter_file: "starter.cpp",
    prefers_camel_case: true,
    keywords: "default delete export new register switch union",
    parameters,
    heading,
    stub: |heading| format!("{heading} {{\n\n}}\n"),
    starter: |stubs| format!("class Solution {{\npublic:\n{}}};\n", indented(stubs)),
    node,
    arguments,
    results,
    print,
    catch,
    ..C
};

const LIST_NODE: &str = "\
struct ListNode {
    int val;
    ListNode *next;
    ListNode(int val = 0, ListNode *next = nullptr) : val(val), next(next) {}
};
";

const TREE_NODE: &str = "\
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) : val(val), left(left), right(right) {}
};
";

/// `std` is what comes before the names of the standard library.
fn spell(r#type: Type, std: &str) -> String {
    let scalars = ["int", "long long", "double", "bool", &format!("{std}string")];
    r#type.spell(scalars, ["ListNode*", "TreeNode*"], |item| format!("{std}vector<{item}>"))
}

fn parameters(signature: &Signature) -> Vec<String> {
    let parameter = |Argument { name, r#type, .. }: &Argument| {
        format!("{}{} {name}", spell(*r#type, ""), if r#type.shape.depth() == 0 { "" } else { "&" })
    };
    signature.arguments.iter().map(parameter).collect()
}

fn heading(signature: &Signature, name: &str, parameters: &str) -> String {
    let types = signature.returns.iter().map(|it| spell(*it, "")).join(", ");
    let returns = match signature.returns.len() {
        0 => "void".into(),
        1 => types,
        2 => format!("pair<{types}>"),
        _ => format!("tuple<{types}>"),
    };
    format!("{returns} {name}({parameters})")
}

fn node(shape: Shape) -> &'static str {
    if shape == Shape::LinkedList { LIST_NODE } else { TREE_NODE }
}

fn arguments(signature: &Signature) -> Prepared {
    let statement = |argument: &Argument| {
        let (id, r#type) = (argument.variable, argument.r#type);
        let (scalar, shape) = (r#type.scalar.word(), r#type.shape.word());
        let value = match r#type.shape.node() {
            Some(_) => format!("judge_int_{shape}({id})"),
            None => format!("judge_{shape}<{}>({id}, judge_{scalar})", spell(r#type.item(), "std::")),
        };
        format!("auto {} = {value};", local(argument))
    };
    let arguments = || signature.arguments.iter();
    Prepared { statements: arguments().map(statement).collect(), expressions: arguments().map(local).collect() }
}

/// A tuple may be a `pair`, a `tuple` or a struct.
fn results(signature: &Signature, call: &str) -> Prepared {
    let expressions = signature.results();
    let members = (0..expressions.len()).map(|index| format!("judge_member{index}")).collect_vec();
    let (mut statements, values) = match members.len() {
        0 => (vec![format!("{call};")], Vec::new()),
        1 => (Vec::new(), vec![call.into()]),
        _ => (vec![format!("auto [{}] = {call};", members.join(", "))], members),
    };
    for (name, r#type, value) in itertools::izip!(&expressions, &signature.returns, values) {
        statements.push(format!("{} {name} = {value};", spell(*r#type, "std::")));
        statements.extend(r#type.shape.node().map(|_| format!("judge_keep_result({name});")));
    }
    Prepared { statements, expressions }
}

fn print(r#type: Type, value: &str) -> String {
    match r#type.shape.node() {
        Some(_) => c::print(r#type, value),
        None => format!("judge_print(judge_file, {value}, {});", r#type.separator()),
    }
}

/// To run out of memory is never a result.
fn catch(body: &str, error: Option<&str>, handler: &str) -> String {
    let (body, handler) = (indented(body), indented(handler));
    let caught = error.map_or("...".into(), |error| format!("const {error} &"));
    format!("try {{\n{body}}} catch (const std::bad_alloc &) {{\n    throw;\n}} catch ({caught}) {{\n{handler}}}")
}
