//! Source code, parsed with `tree-sitter`. Nothing else in `judge` scans code.
//!
//! Code with errors has a tree too, so what is read from it may be incomplete. Only a compiler may fail a program.

mod c;
pub mod ipython;
mod java;
mod macros;
mod outline;
mod preprocessing;
mod python;
mod rust;
pub mod usage;

use std::ops::{ControlFlow, Range};

pub use tree_sitter::Node;
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

pub use macros::Macros;
pub use outline::{Function, Import, Outline};

/// The parser reports after each hundred steps. Stopping after a count, not a time, gives the same result anywhere.
const MAX_REPORTS: usize = 30_000;
/// The bytes that it is given at a time, and how many it may read besides several times the code.
const PIECE: usize = 128;
const MAX_REREAD: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Grammar {
    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_lowercase() {
            "c" if extension == "c" => Self::C,
            "c" | "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            header if is_header(header) => Self::Cpp,
            "java" => Self::Java,
            "py" | "py2" | "py3" | "pypy" => Self::Python,
            "rs" => Self::Rust,
            _ => return None,
        })
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    pub fn parse(self, code: &str) -> Syntax<'_> {
        let language = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        };
        let tree = (self != Self::Python || python::is_safe_to_parse(code))
            .then(|| parse_within_limits(code, language.into()));
        Syntax { grammar: self, code, tree: tree.flatten() }
    }
}

fn parse_within_limits(code: &str, language: Language) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language).expect("the grammars fit this tree-sitter");
    let mut reports = 0;
    let mut count = |_: &ParseState| {
        reports += 1;
        if reports > MAX_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    // The lexer reads some texts over and over between two reports, such as comments that never end.
    let mut pieces_left = (MAX_REREAD + 8 * code.len()) / PIECE;
    let mut read = |at: usize, _| {
        pieces_left = pieces_left.saturating_sub(1);
        let rest = code.as_bytes().get(at..).filter(|_| pieces_left > 0).unwrap_or_default();
        &rest[..rest.len().min(PIECE)]
    };
    let tree = parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut count)));
    tree.filter(|_| pieces_left > 0)
}

/// Whether a file with this extension is only ever included.
pub fn is_header(extension: &str) -> bool {
    ["h", "hpp", "hh", "hxx", "tpp", "ipp", "inl"].contains(&&*extension.to_lowercase())
}

pub struct Syntax<'a> {
    pub grammar: Grammar,
    pub code: &'a str,
    /// `None` for code that is too large or too broken to parse. It then has no nodes.
    tree: Option<Tree>,
}

/// A leaf of the tree. A comment and a string are one token each.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its offset in the code.
    pub at: usize,
    /// From 1.
    pub line: usize,
    pub is_comment: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.at..self.end()
    }

    pub fn is_word(&self) -> bool {
        self.text.chars().all(in_word) && !self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

pub fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

impl<'a> Syntax<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.code.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of a node's named part, or nothing.
    pub fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |field| self.text(field))
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.as_ref().map(Tree::root_node)
    }

    /// Every node, each before those inside it.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().into_iter().flat_map(|root| descendants(root, |_| true))
    }

    pub fn tokens(&self) -> Vec<Token<'a>> {
        let is_leaf = |node: &Node| node.child_count() == 0 || is_string(node) || is_comment(node);
        let nodes = self.root().into_iter().flat_map(|root| descendants(root, move |node| !is_leaf(node)));
        let token = |node: Node| Token {
            text: self.text(node).trim_end(),
            at: node.start_byte(),
            line: node.start_position().row + 1,
            is_comment: is_comment(&node),
        };
        nodes.filter(is_leaf).map(token).filter(|token| !token.text.is_empty()).collect()
    }

    /// Without the comments.
    pub fn code_tokens(&self) -> Vec<Token<'a>> {
        let mut tokens = self.tokens();
        tokens.retain(|token| !token.is_comment);
        tokens
    }
}

fn is_string(node: &Node) -> bool {
    matches!(node.kind(), "string" | "string_literal" | "raw_string_literal" | "char_literal")
}

fn is_comment(node: &Node) -> bool {
    matches!(node.kind(), "comment" | "line_comment" | "block_comment")
}

/// `top` and the nodes beneath it, leaving out the inside of those that it should not `enter`.
pub fn descendants<'t>(top: Node<'t>, enter: impl Fn(&Node<'t>) -> bool) -> impl Iterator<Item = Node<'t>> {
    let mut cursor = top.walk();
    std::iter::successors(Some(top), move |node| {
        if enter(node) && cursor.goto_first_child() {
            return Some(cursor.node());
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return None;
            }
        }
        Some(cursor.node())
    })
}

/// The parts of a node, without its punctuation.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// A span of code, and the text that replaces it.
pub type Edit = (Range<usize>, String);

/// `code` with edits whose spans do not overlap.
pub fn edited(code: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let mut result = String::with_capacity(code.len());
    let mut done = 0;
    for (span, text) in &edits {
        result.extend([&code[done..span.start], text]);
        done = span.end;
    }
    result + &code[done..]
}
