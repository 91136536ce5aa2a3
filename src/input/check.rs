//! Checks the typed description and turns it into variables and blocks.

use super::raw::{RawInput, RawVariable, Text, Type};
use super::{Block, Cursor, Fault, Graph, Input, Kind, Line, List, Variable};
use crate::expr::{self, BlockId, Expr, Interval, Node, Op, Over, Scope, VariableId};

const MAX_VARIABLES: usize = 200;
const MAX_DECIMALS: u32 = 15;

pub fn layout(raw: &RawInput) -> Result<Input, Fault> {
    let whole = Block { name: String::new(), parent: 0, count: Node::Number(1), lines: Vec::new() };
    let mut input = Input {
        variables: Vec::new(),
        blocks: vec![whole],
        rules: Vec::new(),
        declared: Vec::new(),
        identity: String::new(),
    };
    add_lines(&mut input, raw, 0, &["input".into()])?;
    Ok(input)
}

fn add_lines(input: &mut Input, raw: &RawInput, block: BlockId, path: &[String]) -> Result<(), Fault> {
    if raw.0.is_empty() || raw.0.iter().any(|entry| entry.is_empty()) {
        let message = "each entry describes a line, like `- n: { type: int, min: 1, max: 100 }`".into();
        return Err(Fault { path: path.into(), message });
    }
    for (index, entry) in raw.0.iter().enumerate() {
        let mut ids = Vec::new();
        for (position, (name, raw)) in entry.iter().enumerate() {
            let path = [path, &[index.to_string(), name.clone()]].concat();
            let mut declaration = Declaration { input, name, raw, block, path };
            declaration.check_keys()?;
            declaration.identify();
            if raw.r#type == Type::Repeat {
                declaration.check_alone(entry.len())?;
                declaration.repeat()?;
            } else {
                ids.push(declaration.variable()?);
                declaration.check_place(position, entry.len())?;
            }
        }
        if !ids.is_empty() {
            input.blocks[block].lines.push(Line::Variables(ids));
        }
    }
    Ok(())
}

/// One key of `input`, on its way into the description.
struct Declaration<'a> {
    input: &'a mut Input,
    name: &'a str,
    raw: &'a RawVariable,
    block: BlockId,
    path: Vec<String>,
}

impl Declaration<'_> {
    /// `key` is a dotted path below the variable, or empty for the variable itself.
    fn fault(&self, key: &str, message: impl Into<String>) -> Fault {
        let below = key.split('.').filter(|part| !part.is_empty()).map(String::from);
        Fault { path: self.path.iter().cloned().chain(below).collect(), message: message.into() }
    }

    fn check_keys(&self) -> Result<(), Fault> {
        let (name, kind) = (self.name, self.raw.r#type);
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || ["and", "or", "not"].contains(&name) {
            return Err(self.fault("", "a name is a letter, then letters, digits or `_`, and not `and`, `or` or `not`"));
        }
        if self.input.variable(name).is_ok() || self.input.blocks.iter().any(|block| block.name == name) {
            return Err(self.fault("", format!("`{name}` is already the name of an earlier variable")));
        }
        if self.input.variables.len() + self.input.blocks.len() > MAX_VARIABLES {
            return Err(self.fault("", format!("an input may have at most {MAX_VARIABLES} variables")));
        }
        match self.raw.given().iter().find(|(key, _)| !kind.keys().contains(&key.as_str())) {
            Some((key, _)) => {
                let keys = kind.keys().join("`, `");
                Err(self.fault(key, format!("type `{}` has no `{key}`; it takes `{keys}`", kind.name())))
            }
            None => Ok(()),
        }
    }

    fn identify(&mut self) {
        self.input.identity += &format!("\n{}: {}", self.path.join("."), self.raw.r#type.name());
        for (key, value) in self.raw.given().iter().filter(|(key, _)| key != "lines") {
            self.input.identity += &format!(" {key}={value}");
        }
    }

    fn check_alone(&self, sharing: usize) -> Result<(), Fault> {
        if sharing == 1 {
            return Ok(());
        }
        Err(self.fault("", format!("`{}` cannot share a line; start an entry for it with `- `", self.name)))
    }

    /// Refuses a place on the line from which the latest variable could not be read back.
    fn check_place(&self, position: usize, sharing: usize) -> Result<(), Fault> {
        let id = self.input.variables.len() - 1;
        let variable = &self.input.variables[id];
        let open_ended = self.input.unstated_length(id).is_some()
            && (!variable.is_text() || self.input.variables[id - 1].range.contains(0));
        if matches!(variable.kind, Kind::Grid { .. } | Kind::Graph(_)) || variable.alphabet.contains(&b' ') {
            self.check_alone(sharing)
        } else if open_ended && position + 1 < sharing {
            Err(self.fault("", format!("nothing says where `{}` ends, so it must be last on its line", self.name)))
        } else {
            Ok(())
        }
    }

    fn needed<'t, T>(&self, key: &str, value: &'t Option<T>) -> Result<&'t T, Fault> {
        value.as_ref().ok_or_else(|| self.fault("", format!("type `{}` needs `{key}`", self.raw.r#type.name())))
    }

    /// An expression that is one number at this point of the input.
    fn expression(&self, key: &str, text: &str) -> Result<Expr, Fault> {
        let expr = expr::parse(text, self.input).map_err(|message| self.fault(key, message))?;
        let is_open = |block| self.input.encloses(block, self.block);
        if expr.list.is_some() || !is_open(expr.block) {
            return Err(self.fault(key, "this has many values; use `sum`, `min`, `max` or `len` to make it one"));
        }
        let folds_open = |node: &Node| matches!(node, Node::Fold(fold) if matches!(fold.over, Over::Repetitions(block) if is_open(block)));
        if expr.node.any(folds_open) {
            return Err(self.fault(key, "that `repeat` has not ended here; put the condition under `require`"));
        }
        Ok(expr)
    }

    fn size(&self, key: &str, text: &Option<Text>) -> Result<Node, Fault> {
        Ok(self.expression(key, &self.needed(key, text)?.0)?.scaled(0, false))
    }

    fn repeat(&mut self) -> Result<(), Fault> {
        let count = self.size("count", &self.raw.count)?;
        let lines = self.needed("lines", &self.raw.lines)?;
        let id = self.input.blocks.len();
        self.imply(0.into(), count.clone(), "a count that is not negative");
        self.input.blocks.push(Block { name: self.name.into(), parent: self.block, count, lines: Vec::new() });
        self.input.blocks[self.block].lines.push(Line::Repeat(id));
        let path = self.fault("lines", "").path;
        add_lines(self.input, lines, id, &path)
    }

    fn variable(&mut self) -> Result<VariableId, Fault> {
        let raw = self.raw;
        let first = i128::from(raw.first.unwrap_or(1));
        let kind = match raw.r#type {
            Type::String | Type::List | Type::Permutation => Kind::List(List {
                length: self.length()?,
                distinct: raw.distinct.unwrap_or(raw.r#type == Type::Permutation),
                sorted: raw.sorted.unwrap_or(false),
            }),
            Type::Grid => {
                Kind::Grid { rows: self.size("rows", &raw.rows)?, columns: self.size("columns", &raw.columns)? }
            }
            Type::Tree | Type::Graph => Kind::Graph(self.graph()?),
            _ => Kind::Number,
        };
        let mut variable = self.blank(self.name.into(), kind);
        match (&variable.kind, &raw.weights) {
            (Kind::List(list), _) if raw.r#type == Type::Permutation => {
                (variable.min, variable.max) = (first.into(), list.length.clone().with(Op::Add, first - 1));
            }
            (Kind::Graph(_), None) => {}
            (_, Some(weights)) => {
                self.bound(&mut variable, "weights.", &weights.min, &weights.max, weights.decimals)?
            }
            _ if raw.r#type == Type::String || raw.alphabet.is_some() => self.spell(&mut variable)?,
            _ => {
                let decimals = raw.decimals.or((raw.r#type == Type::Float).then_some(6));
                self.bound(&mut variable, "", self.needed("min", &raw.min)?, self.needed("max", &raw.max)?, decimals)?;
            }
        }
        self.imply_sizes(&variable);
        self.add(variable)
    }

    fn blank(&self, name: String, kind: Kind) -> Variable {
        let (min, max, range) = (1.into(), 1.into(), Interval::UNKNOWN);
        Variable { name, block: self.block, kind, min, max, range, decimals: 0, alphabet: Vec::new() }
    }

    fn bound(&self, into: &mut Variable, at: &str, min: &Text, max: &Text, decimals: Option<u32>) -> Result<(), Fault> {
        into.decimals = decimals.unwrap_or(0);
        if into.decimals > MAX_DECIMALS {
            return Err(self.fault(&format!("{at}decimals"), format!("there may be at most {MAX_DECIMALS} decimals")));
        }
        into.min = self.expression(&format!("{at}min"), &min.0)?.scaled(into.decimals, true);
        into.max = self.expression(&format!("{at}max"), &max.0)?.scaled(into.decimals, false);
        Ok(())
    }

    fn spell(&self, variable: &mut Variable) -> Result<(), Fault> {
        if let Some((key, _)) = self.raw.given().iter().find(|(key, _)| ["min", "max", "decimals"].contains(&&**key)) {
            return Err(self.fault(key, "a grid has either `alphabet`, or `min` and `max`"));
        }
        let letters = alphabet(self.raw.alphabet.as_ref().map_or("a-z", |text| &text.0));
        if letters.iter().all(|c| *c == b' ') || !letters.iter().all(|c| (b' '..=b'~').contains(c)) {
            return Err(self.fault("alphabet", "an alphabet is printable ASCII characters, like `a-z` or `\".#\"`"));
        }
        (variable.min, variable.max) = (i128::from(letters[0]).into(), i128::from(letters[letters.len() - 1]).into());
        variable.alphabet = letters;
        Ok(())
    }

    /// A range such as `1..100` becomes a variable of its own, so that it is generated like any other size.
    fn length(&mut self) -> Result<Node, Fault> {
        let Some((min, max)) = self.needed("length", &self.raw.length)?.0.split_once("..") else {
            return self.size("length", &self.raw.length);
        };
        let mut length = self.blank(format!("len({})", self.name), Kind::Length);
        length.min = self.expression("length", min)?.scaled(0, true);
        length.max = self.expression("length", max.trim_start_matches('='))?.scaled(0, false);
        self.add(length).map(Node::Variable)
    }

    fn graph(&self) -> Result<Graph, Fault> {
        let raw = self.raw;
        let is_tree = raw.r#type == Type::Tree;
        let nodes = self.size("nodes", &raw.nodes)?;
        let as_parents = raw.parents.unwrap_or(false);
        if as_parents && raw.weights.is_some() {
            return Err(self.fault("weights", "a line of parents has no weights; describe them as a list of their own"));
        }
        Ok(Graph {
            edges: if is_tree { nodes.clone().with(Op::Sub, 1) } else { self.size("edges", &raw.edges)? },
            nodes,
            first: raw.first.unwrap_or(1).into(),
            directed: raw.directed.unwrap_or(false),
            simple: raw.simple.unwrap_or(true),
            connected: raw.connected.unwrap_or(is_tree),
            acyclic: raw.acyclic.unwrap_or(is_tree),
            weighted: raw.weights.is_some(),
            as_parents,
            is_tree,
        })
    }

    /// Records what the variable's type asks of earlier variables, such as room for distinct items.
    fn imply_sizes(&mut self, variable: &Variable) {
        let (length, columns) = variable.extent();
        for size in [Some(length), columns].into_iter().flatten().filter(|_| !variable.is_number()) {
            self.imply(0.into(), size.clone(), "a size that is not negative");
        }
        match &variable.kind {
            Kind::List(list) if list.distinct && self.raw.r#type != Type::Permutation => {
                let room = match variable.alphabet.len() {
                    0 => variable.max.clone().with(Op::Sub, variable.min.clone()).with(Op::Add, 1),
                    letters => (letters as i128).into(),
                };
                self.imply(list.length.clone(), room, "enough values for its items to be distinct");
            }
            Kind::Graph(graph) if !graph.is_tree => {
                let spanning = graph.nodes.clone().with(Op::Sub, 1);
                if graph.connected {
                    self.imply(spanning.clone(), graph.edges.clone(), "enough edges to be connected");
                }
                let pairs = graph.nodes.clone().with(Op::Mul, spanning.clone());
                let room = match (graph.simple, graph.acyclic, graph.directed) {
                    (_, true, false) => spanning.with(Op::Max, 0),
                    (true, false, true) => pairs,
                    (true, ..) => pairs.with(Op::Div, 2),
                    (false, true, true) => pairs.with(Op::Mul, i128::from(u32::MAX)),
                    (false, false, _) => graph.nodes.clone().with(Op::Mul, i128::from(u32::MAX)),
                };
                self.imply(graph.edges.clone(), room, "enough nodes for its edges");
            }
            _ => {}
        }
    }

    fn imply(&mut self, less: Node, more: Node, need: &str) {
        let condition = Expr { node: less.with(Op::AtMost, more), block: self.block, ..Expr::number(0) };
        self.input.add_rule(condition, &format!("`{}` having {need}", self.name), true, &self.path);
    }

    fn add(&mut self, mut variable: Variable) -> Result<VariableId, Fault> {
        let mut cursor = Cursor::new(self.input);
        variable.range = Interval::new(variable.min.eval(&mut cursor).lo, variable.max.eval(&mut cursor).hi);
        let is_constant = |bound: &Node| !bound.any(|node| matches!(node, Node::Variable(_) | Node::Item(..)));
        let storable = Interval::new(i64::MIN.into(), i64::MAX.into());
        for (bound, value) in [(&variable.min, variable.range.lo), (&variable.max, variable.range.hi)] {
            if is_constant(bound) && !storable.contains(value) {
                return Err(self.fault("", "a bound must fit a signed 64-bit integer, decimals included; use a string"));
            }
        }
        variable.range = variable.range.meet(storable);
        if variable.range.is_empty() {
            return Err(self.fault("", format!("`{}` can have no value: its `min` is above its `max`", variable.name)));
        }
        let id = self.input.variables.len();
        let text = format!("`{}` being within its bounds", variable.name);
        let (this, list) = (Node::Variable(id), (!variable.is_number()).then_some(id));
        let above = variable.min.clone().with(Op::AtMost, this.clone());
        let node = above.with(Op::And, this.with(Op::AtMost, variable.max.clone()));
        self.input.variables.push(variable);
        self.input.add_rule(Expr { node, block: self.block, list, ..Expr::number(0) }, &text, true, &self.path);
        Ok(id)
    }
}

/// The sorted characters of `a-z0-9_`. A `-` that is not inside a range of letters or digits stands for itself.
fn alphabet(text: &str) -> Vec<u8> {
    let mut letters = Vec::new();
    let mut rest = text.as_bytes();
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    while let [first, after @ ..] = rest {
        rest = match after {
            [b'-', last, after @ ..] if first < last && classes.iter().any(|is| is(first) && is(last)) => {
                letters.extend(*first..=*last);
                after
            }
            _ => {
                letters.push(*first);
                after
            }
        };
    }
    letters.sort_unstable();
    letters.dedup();
    letters
}
