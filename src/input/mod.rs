//! The input description: what a problem's inputs look like, and which of them are legal.

mod cursor;
mod grammar;
mod graph;
mod raw;
mod read;
mod rules;
mod search;
mod types;
mod values;
mod write;

pub use cursor::Cursor;
pub use grammar::{Part, Spelling};
pub use graph::{Components, Edge, Graph};
pub use raw::RawInput;
pub use read::Invalid;
pub use values::Values;

use crate::expr::{self, BlockId, Expr, Interval, Node, Scope, VariableId};
use crate::text;

/// What is wrong with a description, and the YAML path of the value at fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub path: Vec<String>,
    pub message: String,
}

impl Fault {
    pub fn at(path: &[&str], message: impl Into<String>) -> Self {
        Self { path: path.iter().map(|key| key.to_string()).collect(), message: message.into() }
    }
}

/// A checked description.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// In input order; a `VariableId` is an index here.
    pub variables: Vec<Variable>,
    /// A `BlockId` is an index here.
    pub blocks: Vec<Block>,
    pub rules: Vec<Rule>,
    /// Each variable's range before any condition narrowed it.
    declared: Vec<Interval>,
    identity: String,
}

/// The whole input (block 0), or the lines of one `repeat`.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    pub parent: BlockId,
    pub count: Node,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub block: BlockId,
    pub structure: Structure,
    /// How one value is written.
    pub parts: Vec<Part>,
    /// Bounds of the number, or of each item, cell or weight.
    pub min: Node,
    pub max: Node,
    /// No legal input has a value outside this.
    pub range: Interval,
    /// Values and bounds are held times `10^decimals`; 0 for integers.
    pub decimals: u32,
    /// The sorted characters of a string or character grid, whose items are character codes. Else empty.
    pub alphabet: Vec<u8>,
}

/// What a value consists of, however it is written.
#[derive(Clone, Debug)]
pub enum Structure {
    Number,
    /// The length of the next variable, when the input does not state it. It is on no line.
    Length,
    /// A list, permutation or string.
    List(List),
    Grid {
        rows: Node,
        columns: Node,
    },
    /// A tree or graph. Its items are the weights of its edges.
    Graph(Graph),
}

#[derive(Clone, Debug)]
pub struct List {
    pub length: Node,
    pub distinct: bool,
    pub sorted: bool,
}

/// A condition that holds in each repetition of `block`, and there for each item of `list`.
#[derive(Clone, Debug)]
pub struct Rule {
    pub node: Node,
    pub block: BlockId,
    pub list: Option<VariableId>,
    /// As the setter wrote it, or in words.
    pub text: String,
    /// It follows from a variable's own keys, so reading the variable checks it.
    pub implied: bool,
    path: Vec<String>,
}

impl Input {
    pub fn new(raw: &RawInput, require: &[String]) -> Result<Self, Fault> {
        let whole = Block { name: String::new(), parent: 0, count: 1.into(), parts: Vec::new() };
        let mut input = Self { blocks: vec![whole], ..Self::default() };
        types::lower(&mut input, raw, 0, &["input".into()])?;
        input.narrowed(require)
    }

    /// The inputs that also meet `require`.
    pub fn narrowed(&self, require: &[String]) -> Result<Self, Fault> {
        let mut input = self.clone();
        for (index, text) in require.iter().enumerate() {
            input.identity += &format!("\nrequire {}", text.trim());
            input.require(text, vec!["require".into(), index.to_string()])?;
        }
        input.tighten()?;
        Ok(input)
    }

    /// The parts of the whole input.
    pub fn grammar(&self) -> &[Part] {
        &self.blocks[0].parts
    }

    /// Whether variable `id` sets how many items, nodes or repetitions there are of something.
    pub fn is_size(&self, id: VariableId) -> bool {
        let counts = self.blocks.iter().map(|block| &block.count);
        let mut sizes = self.variables.iter().flat_map(Variable::sizes).chain(counts);
        self.variables[id].is_number() && sizes.any(|size| size.mentions(id))
    }

    pub fn sizes(&self) -> impl Iterator<Item = VariableId> {
        (0..self.variables.len()).filter(|id| self.is_size(*id))
    }

    /// What was typed, without its layout and comments: it names what is made from the description.
    pub fn identity(&self) -> &str {
        &self.identity
    }
}

impl Scope for Input {
    fn variable(&self, name: &str) -> Result<Expr, String> {
        let Some(id) = self.variables.iter().position(|variable| variable.name == name) else {
            if self.blocks.iter().any(|block| block.name == name) {
                return Err(format!("`{name}` is a `repeat`; use the variables in it"));
            }
            let hint = text::suggestion(name, self.variables.iter().map(|variable| &variable.name));
            return Err(format!("`{name}` is not an earlier variable{hint}"));
        };
        let Variable { decimals, block, .. } = self.variables[id];
        let list = (!self.variables[id].is_number()).then_some(id);
        Ok(Expr { node: Node::Variable(id), decimals, block, list, is_condition: false })
    }

    fn length(&self, list: VariableId) -> Expr {
        let variable = &self.variables[list];
        let node = match &variable.structure {
            Structure::Grid { rows, columns } => rows.clone().with(expr::Op::Mul, columns.clone()),
            _ => variable.extent()[1].clone(),
        };
        Expr { node, block: variable.block, ..Expr::number(0) }
    }

    fn parent(&self, block: BlockId) -> BlockId {
        self.blocks[block].parent
    }
}

impl Variable {
    pub fn is_number(&self) -> bool {
        matches!(self.structure, Structure::Number | Structure::Length)
    }

    pub fn is_text(&self) -> bool {
        !self.alphabet.is_empty()
    }

    pub fn spelling(&self) -> Spelling {
        match self.alphabet.first() {
            None => Spelling::Numbers,
            Some(b' ') => Spelling::Text,
            Some(_) => Spelling::Word,
        }
    }

    pub fn list(&self) -> Option<&List> {
        if let Structure::List(list) = &self.structure { Some(list) } else { None }
    }

    pub fn graph(&self) -> Option<&Graph> {
        if let Structure::Graph(graph) = &self.structure { Some(graph) } else { None }
    }

    /// False for a graph without weights, whose items are all 1 and are not written.
    pub fn has_items(&self) -> bool {
        self.graph().is_none_or(|graph| graph.weighted)
    }

    /// Whether it is written as whole lines, and not as a part of one.
    fn has_own_lines(&self) -> bool {
        matches!(self.parts[..], [Part::Line(_) | Part::Repeat(..)])
    }

    /// Whether the alphabet, if there is one, has `value`.
    pub fn spells(&self, value: i64) -> bool {
        !self.is_text() || u8::try_from(value).is_ok_and(|c| self.alphabet.binary_search(&c).is_ok())
    }

    /// One value as it is written in an input.
    pub fn show(&self, value: i64) -> String {
        let mut out = Vec::new();
        self.write(&mut out, value);
        text::printable(&out)
    }

    fn write(&self, out: &mut Vec<u8>, value: i64) {
        if self.is_text() { out.push(value as u8) } else { expr::write_scaled(out, value, self.decimals) }
    }

    /// The rows and columns of its items. Only a grid has more than one row.
    pub fn extent(&self) -> [&Node; 2] {
        const ONE: &Node = &Node::Number(1);
        match &self.structure {
            Structure::Number | Structure::Length => [ONE, ONE],
            Structure::List(list) => [ONE, &list.length],
            Structure::Grid { rows, columns } => [rows, columns],
            Structure::Graph(graph) => [ONE, &graph.edges],
        }
    }

    /// Its extent, and the nodes of a graph.
    fn sizes(&self) -> impl Iterator<Item = &Node> {
        self.extent().into_iter().chain(self.graph().map(|graph| &graph.nodes))
    }
}

#[cfg(test)]
pub(crate) mod tests;
