//! The input description: what a problem's inputs look like, and which of them are legal.

mod check;
mod cursor;
mod graph;
mod raw;
mod read;
mod rules;
mod search;
mod values;

pub use cursor::Cursor;
pub use graph::{Components, Edge};
pub use raw::RawInput;
pub use read::Invalid;
pub use search::Found;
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
#[derive(Clone, Debug)]
pub struct Input {
    variables: Vec<Variable>,
    blocks: Vec<Block>,
    rules: Vec<Rule>,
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
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub enum Line {
    /// Variables separated by spaces. A grid, tree or graph is alone in its entry and may fill many lines.
    Variables(Vec<VariableId>),
    Repeat(BlockId),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub block: BlockId,
    pub kind: Kind,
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

#[derive(Clone, Debug)]
pub enum Kind {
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

#[derive(Clone, Debug)]
pub struct Graph {
    pub nodes: Node,
    pub edges: Node,
    /// The number of the first node.
    pub first: i64,
    pub directed: bool,
    /// No loops and no repeated edges.
    pub simple: bool,
    /// In one piece when directions are ignored.
    pub connected: bool,
    pub acyclic: bool,
    pub weighted: bool,
    /// A tree written as one line: the parent of each node but the first, which is always an earlier node.
    pub as_parents: bool,
    pub is_tree: bool,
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
        let mut input = check::layout(raw)?;
        input.declared = input.variables.iter().map(|variable| variable.range).collect();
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

    /// In input order; a `VariableId` is an index here.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// A `BlockId` is an index here.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// The variable that holds the length of `list`, if the input does not state that length.
    pub fn unstated_length(&self, list: VariableId) -> Option<VariableId> {
        list.checked_sub(1).filter(|before| matches!(self.variables[*before].kind, Kind::Length))
    }

    /// Whether variable `id` sets how many items, nodes or repetitions there are of something.
    pub fn is_size(&self, id: VariableId) -> bool {
        let sizes = |variable: &Variable| match &variable.kind {
            Kind::Graph(graph) => graph.nodes.mentions(id) || graph.edges.mentions(id),
            _ => variable.extent().0.mentions(id) || variable.extent().1.is_some_and(|columns| columns.mentions(id)),
        };
        self.variables[id].is_number()
            && (self.variables.iter().any(sizes) || self.blocks.iter().any(|block| block.count.mentions(id)))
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
        let node = match variable.extent() {
            (length, None) => length.clone(),
            (rows, Some(columns)) => rows.clone().with(expr::Op::Mul, columns.clone()),
        };
        Expr { node, block: variable.block, ..Expr::number(0) }
    }

    fn parent(&self, block: BlockId) -> BlockId {
        self.blocks[block].parent
    }
}

impl Variable {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Length)
    }

    pub fn is_text(&self) -> bool {
        !self.alphabet.is_empty()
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

    /// The one or two factors of the number of items.
    fn extent(&self) -> (&Node, Option<&Node>) {
        match &self.kind {
            Kind::Number | Kind::Length => (&Node::Number(1), None),
            Kind::List(list) => (&list.length, None),
            Kind::Grid { rows, columns } => (rows, Some(columns)),
            Kind::Graph(graph) => (&graph.edges, None),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests;
