//! What a file defines, imports and mentions, in the same terms for every grammar.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Grammar, Node, Syntax, c, descendants, in_word, is_comment, java, python, rust};

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub package: String,
    pub imports: Vec<Import>,
    /// Those that are not inside another function.
    pub functions: Vec<Function>,
    /// The other names that another file can use: Java's classes, and the variables of C and C++.
    pub globals: Vec<String>,
    /// In Java, the file must be named after it.
    pub public_class: Option<String>,
    /// Whether it has a `main` or, in Python, statements that do more than define things.
    pub can_start: bool,
    /// Whether that start is under `#if` or `if __name__ == "__main__"`, so that the file serves as a library too.
    pub start_is_optional: bool,
    /// Whether it only sets variables, as a module with a table does.
    pub start_only_assigns: bool,
    /// Whether only its words are known.
    pub is_unparsed: bool,
    pub reads_input: bool,
    /// Every name in the code.
    pub words: BTreeSet<String>,
    /// The contents of its strings.
    pub strings: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// As it is written: `util.h`, `java.util.List`, `.helper`.
    pub name: String,
    /// Whether it is `#include <...>` as against `"..."`, or `use` as against `mod`.
    pub is_library: bool,
    /// With the quotes or brackets of an `#include`.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The classes that it is in, the outermost first.
    pub owners: Vec<String>,
    /// Whether it is called on an object.
    pub is_on_object: bool,
    /// Whether only its own file can call it.
    pub is_private: bool,
    /// What tells it from others of its name in C++: its namespaces, and the types of its parameters.
    pub signature: String,
    /// Its definition up to the body.
    pub heading: Range<usize>,
    pub span: Range<usize>,
}

impl Outline {
    /// For code that has no grammar here. Only its words are known, and it is taken to read input.
    pub fn of_words(code: &str) -> Self {
        Self { words: words(code).collect(), reads_input: true, ..Self::default() }
    }

    pub fn mentions(&self, names: &str) -> bool {
        names.split_whitespace().any(|name| self.words.contains(name))
    }

    pub(super) fn import(&mut self, name: impl Into<String>, is_library: bool, node: Node) {
        self.imports.push(Import { name: name.into(), is_library, span: node.byte_range() });
    }
}

impl Function {
    /// Whether it is a `main` outside any class.
    pub fn is_free_main(&self) -> bool {
        self.name == "main" && self.owners.is_empty()
    }

    pub(super) fn new(name: &str, owners: &[String], node: Node) -> Self {
        let body = node.child_by_field_name("body").map_or(node.end_byte(), |body| body.start_byte());
        let heading = node.start_byte()..body;
        Self { name: name.into(), owners: owners.into(), heading, span: node.byte_range(), ..Self::default() }
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c| !in_word(c)).filter(|word| !word.is_empty()).map(String::from)
}

impl Syntax<'_> {
    pub fn outline(&self) -> Outline {
        let Some(root) = self.root() else {
            let words = Outline::of_words(self.code);
            return Outline { can_start: true, start_is_optional: true, is_unparsed: true, ..words };
        };
        let mut outline = Outline::default();
        let mut keyword = None;
        for node in descendants(root, |node| !is_comment(node)) {
            match node.kind() {
                "string_content" | "string_fragment" => drop(outline.strings.insert(self.text(node).into())),
                // The `input` of `run(input=text)` names nothing.
                "keyword_argument" => keyword = node.child(0),
                _ if node.child_count() > 0 || is_comment(&node) || Some(node) == keyword => {}
                _ => outline.words.extend(words(self.text(node))),
            }
        }
        match self.grammar {
            Grammar::C | Grammar::Cpp => c::outline(self, root, &mut outline),
            Grammar::Java => java::outline(self, root, &mut outline),
            Grammar::Python => python::outline(self, root, &mut outline),
            Grammar::Rust => rust::outline(self, root, &mut outline),
        }
        outline
    }

    /// Whether `main(` follows a word. Tokens survive errors that a function's node does not.
    pub(super) fn has_main_after(&self, is_before: impl Fn(&str) -> bool) -> bool {
        let is_main = |at: &[super::Token]| is_before(at[0].text) && at[1].text == "main" && at[2].text == "(";
        self.code.contains("main") && self.code_tokens().windows(3).any(is_main)
    }
}

/// Each node that is outside all functions, with the classes around it.
pub(super) fn declarations<'t>(
    root: Node<'t>,
    is_function: impl Fn(&Node) -> bool,
    class_name: impl Fn(Node<'t>) -> Option<String>,
    mut visit: impl FnMut(Node<'t>, &[String]),
) {
    let mut owners = Vec::new();
    let mut ends = Vec::new();
    for node in descendants(root, |node| !is_function(node)) {
        while ends.pop_if(|end| *end <= node.start_byte()).is_some() {
            owners.pop();
        }
        visit(node, &owners);
        if let Some(name) = class_name(node) {
            owners.push(name);
            ends.push(node.end_byte());
        }
    }
}
