//! The input description: what a problem's inputs look like, and which of them are legal.

mod block;
mod cursor;
mod earlier;
mod grammar;
mod graph;
mod item_test;
mod level_order;
mod raw;
mod raw_forms;
mod read;
mod rules;
mod search;
mod text_pattern;
mod types;
mod values;
mod write;

use std::sync::Arc;

pub use block::{Block, Layout, RepetitionKey};
pub use cursor::Cursor;
pub use earlier::Earlier;
pub use grammar::{Part, Spelling};
pub use graph::{Components, Edge, Graph};
pub use item_test::ItemTest;
pub use raw::RawInput;
pub use read::Invalid;
pub use text_pattern::TextPattern;
pub use values::Values;

use crate::expr::{self, BlockId, Expr, Interval, Node, Over, Scope, VariableId};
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
    /// The names that `index` keys give.
    indexes: Vec<(String, Over)>,
    identity: String,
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
    pub pattern: Option<Arc<TextPattern>>,
    /// The words of a choice, in the order of their values. Else empty.
    pub words: Vec<Word>,
    pub earlier: Option<Earlier>,
}

#[derive(Clone, Debug)]
pub struct Word {
    /// The integer that it spells, the code of its one character, or else a number that no other word has.
    pub value: i64,
    pub text: String,
}

/// What a value consists of, however it is written.
#[derive(Clone, Debug)]
pub enum Structure {
    Number,
    /// The length of the next variable or the count of a block, when the input does not state it. It is on no line.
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
    /// It is sorted the other way.
    pub descending: bool,
    /// The word that follows the last item.
    pub closing: Option<String>,
}

impl List {
    pub fn sort(&self, items: &mut [i64]) {
        match (self.sorted, self.descending) {
            (false, _) => {}
            (true, false) => items.sort_unstable(),
            (true, true) => items.sort_unstable_by(|a, b| b.cmp(a)),
        }
    }

    fn is_in_order(&self, items: &[i64]) -> bool {
        !self.sorted || if self.descending { items.iter().rev().is_sorted() } else { items.is_sorted() }
    }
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
        let whole = Block::new("", 0, 1.into(), Layout::Lines);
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
        self.variables[id].is_number() && !self.variables[id].is_choice() && sizes.any(|size| size.mentions(id))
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
        if let Some(&(_, over)) = self.indexes.iter().find(|(index, _)| index == name) {
            let place = match over {
                Over::Items(list) => Expr { block: self.variables[list].block, list: Some(list), ..Expr::number(0) },
                _ => Expr { block: over.block().unwrap_or(0), ..Expr::number(0) },
            };
            return Ok(Expr { node: Node::Index(over), ..place });
        }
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

    fn is_alternative(&self, block: BlockId) -> bool {
        matches!(self.blocks[block].layout, Layout::Alternative(..))
    }

    fn is_graph(&self, id: VariableId) -> bool {
        self.variables[id].graph().is_some()
    }

    fn word(&self, text: &str) -> Result<i128, String> {
        let words = || self.variables.iter().flat_map(|variable| &variable.words);
        words().find(|word| word.text == text).map(|word| word.value.into()).ok_or_else(|| {
            let hint = text::suggestion(text, words().map(|word| &word.text));
            format!("`{text}` is not one character, nor a word of an earlier `choice`{hint}")
        })
    }

    fn check_word(&self, id: VariableId, value: i128) -> Result<(), String> {
        let variable = &self.variables[id];
        if !variable.is_choice() || variable.next_spelled(value, 1) == Some(value) {
            return Ok(());
        }
        Err(format!("`{}` is never that; quote a word of its `of`, unless it is an integer", variable.name))
    }
}

impl Variable {
    pub fn is_number(&self) -> bool {
        matches!(self.structure, Structure::Number | Structure::Length)
    }

    pub fn is_length(&self) -> bool {
        matches!(self.structure, Structure::Length)
    }

    pub fn is_binary_tree(&self) -> bool {
        matches!(self.parts.first(), Some(Part::LevelOrder(_)))
    }

    /// Whether it is the shape of a binary tree, which is on no line.
    pub fn is_ranks(&self) -> bool {
        matches!(self.parts[..], [Part::Ranks])
    }

    pub fn is_text(&self) -> bool {
        !self.alphabet.is_empty()
    }

    pub fn is_choice(&self) -> bool {
        !self.words.is_empty()
    }

    /// Whether programs read it as text: it has characters, or words that are not all integers.
    pub fn is_read_as_text(&self) -> bool {
        self.is_text() || self.words.iter().any(|word| word.text != word.value.to_string())
    }

    /// For a decimal: those of 1, 1/2 and 1/4 that it can be written in, and that have several multiples in `range`.
    /// Floating-point numbers hold these multiples exactly.
    pub fn exact_steps(&self, range: Interval) -> impl Iterator<Item = i128> {
        let unit = 10i128.pow(self.decimals);
        let steps =
            [1, 2, 4].into_iter().filter(move |parts| unit > 1 && unit % parts == 0).map(move |parts| unit / parts);
        steps.filter(move |step| range.multiples_of(*step).count() > 2)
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
        matches!(self.parts[..], [Part::Line(_) | Part::Repeat(..) | Part::Block(_)])
    }

    /// Whether the alphabet or the words, if there are any, have `value`.
    pub fn spells(&self, value: i64) -> bool {
        match self.is_text() {
            true => u8::try_from(value).is_ok_and(|c| self.alphabet.binary_search(&c).is_ok()),
            false => !self.is_choice() || self.word_of(value).is_some(),
        }
    }

    /// The first value that it spells, going up from `from`, or down if `step` is negative.
    fn next_spelled(&self, from: i128, step: i128) -> Option<i128> {
        if !self.is_text() && !self.is_choice() {
            return Some(from);
        }
        let letters = self.alphabet.iter().map(|c| i128::from(*c));
        let mut values = letters.chain(self.words.iter().map(|word| word.value.into()));
        if step > 0 { values.find(|value| *value >= from) } else { values.rfind(|value| *value <= from) }
    }

    fn word_of(&self, value: i64) -> Option<&Word> {
        self.words.binary_search_by_key(&value, |word| word.value).ok().map(|at| &self.words[at])
    }

    /// One value as it is written in an input.
    pub fn show(&self, value: i64) -> String {
        let mut out = Vec::new();
        self.write(&mut out, value);
        text::printable(&out)
    }

    fn write(&self, out: &mut Vec<u8>, value: i64) {
        match self.word_of(value) {
            Some(word) => out.extend_from_slice(word.text.as_bytes()),
            None if self.is_text() => out.push(value as u8),
            None => expr::write_scaled(out, value, self.decimals),
        }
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
