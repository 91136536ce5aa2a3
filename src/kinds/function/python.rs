//! Python. The driver loads the student's file as a module, so `if __name__ == "__main__"` does not run.

use anyhow::Result;
use itertools::Itertools;

use super::call::local;
use super::code::indented;
use super::definition::Definition;
use super::driver::{Dialect, Driver, Prepared};
use super::reading::Style;
use super::signature::{Argument, Shape, Signature, Type};
use crate::language::{DRIVER, Source, SourceFile};
use crate::syntax::Grammar;

pub const PYTHON: Dialect = Dialect {
    grammar: Grammar::Python,
    id: "python",
    name: "Python",
    extension: "py",
    starter_file: "starter.py",
    prefers_camel_case: false,
    keywords: "del from import in is pass raise yield",
    style: STYLE,
    parameters: |signature| signature.arguments.iter().map(|it| format!("{}: {}", it.name, spell(it.r#type))).collect(),
    heading,
    stub: |heading| format!("{heading}:\n    ...\n"),
    starter: str::to_string,
    node: |shape| if shape == Shape::LinkedList { LIST_NODE } else { TREE_NODE },
    arguments,
    results,
    print,
    say: |text| format!("out.write({text})"),
    catch,
    frame,
    callee,
    add_driver,
};

const LIST_NODE: &str = "\
class ListNode:
    def __init__(self, val=0, next=None):
        self.val = val
        self.next = next
";

const TREE_NODE: &str = "\
class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val = val
        self.left = left
        self.right = right
";

const STYLE: Style = Style {
    prefix: "words.",
    repeat: |_, count| format!("for _ in range({count}):"),
    braces: false,
    divide: "//",
    not: "not ",
    release: Some("del words"),
};

/// What LeetCode imports for its users. Importing is slow, so a file gets only the names that it mentions.
const PROVIDED: [(&str, &str); 8] = [
    ("bisect", "bisect_left bisect_right insort"),
    ("collections", "Counter OrderedDict defaultdict deque"),
    ("functools", "cache cmp_to_key lru_cache reduce"),
    ("heapq", "heapify heappop heappush heappushpop heapreplace nlargest nsmallest"),
    ("itertools", "accumulate combinations permutations product"),
    ("math", "ceil comb floor gcd inf isqrt sqrt"),
    ("sys", ""),
    ("typing", "Any DefaultDict Deque Dict Iterable List Optional Set Tuple Union"),
];

fn spell(r#type: Type) -> String {
    let nodes = ["Optional[ListNode]", "Optional[TreeNode]"];
    r#type.spell(["int", "int", "float", "bool", "str"], nodes, |item| format!("list[{item}]"))
}

fn heading(signature: &Signature, name: &str, parameters: &str) -> String {
    let types = signature.returns.iter().map(|it| spell(*it)).join(", ");
    let returns = match signature.returns.len() {
        0 => "None".into(),
        1 => types,
        _ => format!("tuple[{types}]"),
    };
    format!("def {name}({parameters}) -> {returns}")
}

fn arguments(signature: &Signature) -> Prepared {
    let statement = |argument: &Argument| {
        let (id, shape) = (argument.variable, argument.r#type.shape);
        let parse = ["int", "int", "float", "as_bool", "str"][argument.r#type.scalar as usize];
        let value = match shape.node() {
            Some(node) => format!("{}(words.as_list({id}, str), submission.{node})", shape.word()),
            None => format!("words.as_{}({id}, {parse})", shape.word()),
        };
        format!("{} = {value}", local(argument))
    };
    let arguments = || signature.arguments.iter();
    Prepared { statements: arguments().map(statement).collect(), expressions: arguments().map(local).collect() }
}

fn results(signature: &Signature, call: &str) -> Prepared {
    let expressions = signature.results();
    let statement = match &expressions[..] {
        [] => call.into(),
        [one] => format!("{one} = {call}"),
        several => format!("{} = members({call}, {})", several.join(", "), several.len()),
    };
    Prepared { statements: vec![statement], expressions }
}

fn print(r#type: Type, value: &str) -> String {
    let printer = format!("Printer({:?}, {}, *booleans)", r#type.scalar.word(), r#type.separator());
    match r#type.shape.node() {
        Some(_) => format!("out.write(show_{}({value}, {printer}.show))", r#type.shape.word()),
        None => format!("out.write({printer}.show({value}, {}))", r#type.shape.depth()),
    }
}

fn catch(body: &str, error: Option<&str>, handler: &str) -> String {
    let check = format!("if not is_result(error, {:?}):\n    raise\n", error.unwrap_or("Exception"));
    format!("try:\n{}except Exception as error:\n{}", indented(body), indented(&(check + handler)))
}

fn frame(variables: usize, [yes, no]: &[String; 2], body: &str) -> String {
    format!("def judge_drive(out):\n    words = Words({variables})\n    booleans = {yes:?}, {no:?}\n{}", indented(body))
}

fn callee(definition: &Definition) -> String {
    format!("judge_call_{}", definition.name)
}

fn add_driver(dialect: &Dialect, source: &mut Source, definitions: &[Definition], driver: &Driver) -> Result<()> {
    let definition = &definitions[0];
    let mut mentioned = Grammar::Python.parse(&definition.code).outline().words;
    // Or `math.gcd` would stand in for a `gcd` that the student was to write.
    mentioned.retain(|word| definitions.iter().all(|definition| definition.name != *word));
    let mut imports = String::new();
    for (module, names) in PROVIDED {
        imports.extend(mentioned.contains(module).then(|| format!("import {module}; ")));
        let wanted = names.split(' ').filter(|name| mentioned.contains(*name));
        imports.extend(wanted.map(|name| format!("from {module} import {name}; ")));
    }
    let file = &definition.file;
    // The student's own definition of a node replaces this one.
    let nodes = driver.nodes.iter().map(|node| (dialect.node)(*node));
    let prelude = [&*imports].into_iter().chain(nodes).join("\n");
    let mut code = String::from(include_str!("templates/driver.py"));
    code += if driver.nodes.is_empty() { "" } else { include_str!("templates/nodes.py") };
    code += &format!("\n\n{}\n\nout = divert_output()\n", driver.code);
    code += &format!("submission = load(\"{file}\", {prelude:?})\n");
    for definition @ Definition { name, heading, .. } in definitions {
        code += &format!("{} = find(submission, {name:?}, {heading:?})\n", callee(definition));
    }
    code += "judge_drive(out)\nout.flush()\n";
    source.main = format!("{DRIVER}.py");
    source.files.push(SourceFile::new(&source.main, &*code));
    source.driver.included.push(file.clone());
    source.driver.prelude = imports;
    Ok(())
}
