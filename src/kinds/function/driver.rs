//! What each language must provide for code to be called in it.

use anyhow::Result;
use itertools::Itertools;

use super::definition::{self, Definition};
use super::reading::Style;
use super::signature::{Shape, Signature, Type};
use crate::language::Source;
use crate::syntax::Grammar;

/// In a driver, this word stands for the student's function.
pub const CALLEE: &str = "FUNCTION";

/// The part of a driver that differs from problem to problem.
#[derive(Clone, Debug, Default)]
pub struct Driver {
    /// Defines `judge_drive`.
    pub code: String,
    /// The linked lists and binary trees that it builds or prints.
    pub nodes: Vec<Shape>,
    /// Whether it goes on after an error was thrown.
    pub catches: bool,
}

/// Statements, and the expressions that they prepare.
#[derive(Default)]
pub struct Prepared {
    pub statements: Vec<String>,
    pub expressions: Vec<String>,
}

#[derive(Debug)]
pub struct Dialect {
    pub grammar: Grammar,
    /// Its key in a spec.
    pub id: &'static str,
    pub name: &'static str,
    pub extension: &'static str,
    pub starter_file: &'static str,
    /// Whether `twoSum` is more usual than `two_sum`.
    pub prefers_camel_case: bool,
    /// Those that a method may well be named after.
    pub keywords: &'static str,
    pub style: Style,

    /// The parameters of a definition.
    pub parameters: fn(&Signature) -> Vec<String>,
    /// A definition's first line, from its name and all of its parameters.
    pub heading: fn(&Signature, &str, &str) -> String,
    /// A definition that is yet to be written, from its heading.
    pub stub: fn(&str) -> String,
    /// A file of such definitions.
    pub starter: fn(&str) -> String,
    /// The definition of `ListNode` or `TreeNode`.
    pub node: fn(Shape) -> &'static str,

    /// Takes the arguments from what has been read.
    pub arguments: fn(&Signature) -> Prepared,
    /// Makes this call, and gives each value that it returns.
    pub results: fn(&Signature, &str) -> Prepared,
    /// Prints the value of an expression.
    pub print: fn(Type, &str) -> String,
    /// Prints a string literal.
    pub say: fn(&str) -> String,
    /// Runs a body and, if it throws an error of that type or else of any, a handler.
    pub catch: fn(&str, Option<&str>, &str) -> String,
    /// Defines `judge_drive`, from the number of variables, the words for true and false, and its statements.
    pub frame: fn(usize, &[String; 2], &str) -> String,
    /// How a driver names a function.
    pub callee: fn(&Definition) -> String,
    /// Makes a whole program of the student's files. The definitions lie in one file.
    pub add_driver: fn(&Dialect, &mut Source, &[Definition], &Driver) -> Result<()>,
}

impl Dialect {
    /// The student's files with the driver.
    pub fn complete(&self, mut source: Source, definitions: &[Definition], driver: &Driver) -> Result<Source> {
        (self.add_driver)(self, &mut source, definitions, driver)?;
        source.files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(source)
    }

    pub fn function_heading(&self, signature: &Signature, name: &str) -> String {
        (self.heading)(signature, name, &(self.parameters)(signature).join(", "))
    }

    /// What a starter says of the nodes that it may use without defining them.
    pub fn node_comment(&self, nodes: &[Shape]) -> String {
        let mark = if self.style.braces { "//" } else { "#" };
        let comment = |node: &Shape| {
            let lines = (self.node)(*node).lines().map(|line| format!("{mark} {line}").trim_end().to_string());
            format!("{mark} This is defined for you:\n{}\n\n", lines.format("\n"))
        };
        nodes.iter().map(comment).collect()
    }
}

impl Driver {
    /// The definitions of the nodes that the student has not defined.
    pub fn lacking_nodes(&self, source: &Source, dialect: &Dialect) -> Result<String> {
        let mut code = String::new();
        for shape in &self.nodes {
            if definition::own_type(source, dialect.grammar, shape.node().unwrap_or_default())?.is_none() {
                code += (dialect.node)(*shape);
            }
        }
        Ok(code)
    }

    /// One that makes calls with these signatures.
    pub fn new<'a>(code: String, signatures: impl IntoIterator<Item = &'a Signature> + Clone) -> Self {
        let catches = signatures.clone().into_iter().any(|signature| signature.throws.is_some());
        Self { code, nodes: Signature::nodes(signatures), catches }
    }
}
