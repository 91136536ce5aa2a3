//! One key of `input` while it is lowered, with the checks that all types share.

use std::sync::Arc;

use crate::expr::{self, BlockId, Expr, Interval, Node, Op, Over, Scope, VariableId};
use crate::input::raw::{RawLine, RawVariable, Text};
use crate::input::raw_forms::Names;
use crate::input::{Block, Cursor, Fault, Input, Part, Spelling, Structure, TextPattern, Variable, Word};

const MAX_VARIABLES: usize = 200;
const MAX_DECIMALS: u32 = 15;

/// These hold variables, which add themselves to the identity.
const NESTING_KEYS: [&str; 4] = ["lines", "words", "with", "of"];

pub type Lowered = Result<(), Fault>;

/// One type of the spec.
pub struct Lowering {
    /// The keys that it takes besides `type`.
    pub keys: &'static [&'static str],
    pub lower: fn(&mut Declaration) -> Lowered,
}

/// The values that a number, or each item of a variable, may have. See the same fields of [`Variable`].
pub struct Domain {
    pub min: Node,
    pub max: Node,
    pub decimals: u32,
    pub alphabet: Vec<u8>,
    pub pattern: Option<Arc<TextPattern>>,
    pub words: Vec<Word>,
}

impl Domain {
    pub fn integers(min: Node, max: Node) -> Self {
        Self { min, max, decimals: 0, alphabet: Vec::new(), pattern: None, words: Vec::new() }
    }
}

/// Where a key lies.
#[derive(Clone, Copy)]
pub struct Place {
    /// It has its entry to itself.
    pub is_alone: bool,
    pub ends_line: bool,
    pub ends_input: bool,
}

pub struct Declaration<'a> {
    pub input: &'a mut Input,
    pub name: &'a str,
    pub raw: &'a RawVariable,
    pub block: BlockId,
    pub path: &'a [String],
    pub place: Place,
    /// The parts that the line has so far. Lowering adds those of this key.
    pub line: &'a mut Vec<Part>,
}

impl Declaration<'_> {
    pub fn lower(mut self, lowering: Lowering) -> Lowered {
        self.check_name("", self.name)?;
        let type_name = self.raw.r#type.name();
        self.input.identity += &format!("\n{}: {type_name}", self.path.join("."));
        for (key, value) in self.raw.given() {
            if !lowering.keys.contains(&key.as_str()) {
                let keys = lowering.keys.join("`, `");
                return Err(self.fault(&key, format!("type `{type_name}` has no `{key}`; it takes `{keys}`")));
            }
            if !NESTING_KEYS.contains(&key.as_str()) {
                self.input.identity += &format!(" {key}={value}");
            }
        }
        (lowering.lower)(&mut self)
    }

    /// `key` is a dotted path below the variable, or empty for the variable itself.
    pub fn fault(&self, key: &str, message: impl Into<String>) -> Fault {
        let below = key.split('.').filter(|part| !part.is_empty()).map(String::from);
        Fault { path: self.path.iter().cloned().chain(below).collect(), message: message.into() }
    }

    fn check_name(&self, key: &str, name: &str) -> Result<(), Fault> {
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || ["and", "or", "not"].contains(&name) {
            return Err(
                self.fault(key, "a name is a letter, then letters, digits or `_`, and not `and`, `or` or `not`")
            );
        }
        if self.input.variable(name).is_ok() || self.input.blocks.iter().any(|block| block.name == name) {
            return Err(self.fault(key, format!("`{name}` is already the name of an earlier variable")));
        }
        if self.input.variables.len() + self.input.blocks.len() > MAX_VARIABLES {
            return Err(self.fault("", format!("an input may have at most {MAX_VARIABLES} variables")));
        }
        Ok(())
    }

    pub fn check_alone(&self) -> Result<(), Fault> {
        if self.place.is_alone {
            return Ok(());
        }
        Err(self.fault("", format!("`{}` cannot share a line; start an entry for it with `- `", self.name)))
    }

    pub fn check_ends_line(&self) -> Result<(), Fault> {
        if self.place.ends_line {
            return Ok(());
        }
        Err(self.fault("", format!("nothing says where `{}` ends, so it must be last on its line", self.name)))
    }

    /// A key that is only true or false for this type.
    pub fn flag(&self, key: &str, value: &Option<Names>) -> Result<bool, Fault> {
        match value {
            None => Ok(false),
            Some(Names::All(flag)) => Ok(*flag),
            Some(_) => Err(self.fault(key, "this is true or false; only a `repeat` names variables here")),
        }
    }

    /// Reads `index`, which names the position among those items or repetitions.
    pub fn name_index(&mut self, over: Over) -> Result<(), Fault> {
        let Some(name) = &self.raw.index else { return Ok(()) };
        self.check_name("index", name)?;
        self.input.indexes.push((name.clone(), over));
        Ok(())
    }

    /// The words of the key `until` or `text`, with single spaces.
    pub fn fixed_words(&self, key: &str, text: &Text) -> Result<String, Fault> {
        if !text.0.bytes().all(|c| (b' '..=b'~').contains(&c)) {
            return Err(self.fault(key, "this is printable ASCII, on one line"));
        }
        Ok(text.0.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn add_block(&mut self, block: Block) -> BlockId {
        self.input.blocks.push(block);
        self.input.blocks.len() - 1
    }

    /// Lowers the variables under `keys`, which share a line, into `block`.
    pub fn lower_words(
        &mut self,
        keys: &[&str],
        words: &RawLine,
        block: BlockId,
        ends_line: bool,
    ) -> Result<Vec<Part>, Fault> {
        let path: Vec<_> = self.path.iter().cloned().chain(keys.iter().map(|key| key.to_string())).collect();
        super::lower_line(self.input, words, block, &path, Place { is_alone: false, ends_line, ends_input: false })
    }

    /// Where the size is a range such as `1..100`, a variable for it, so that it is generated like any other size.
    pub fn unstated_size(&mut self, key: &str, text: &Option<Text>) -> Result<Option<VariableId>, Fault> {
        let Some((min, max)) = self.needed(key, text)?.0.split_once("..") else { return Ok(None) };
        let min = self.expression(key, min)?.scaled(0, true);
        let max = self.expression(key, max.trim_start_matches('='))?.scaled(0, false);
        self.add_length(min, max).map(Some)
    }

    pub fn add_length(&mut self, min: Node, max: Node) -> Result<VariableId, Fault> {
        self.add(format!("len({})", self.name), Structure::Length, Domain::integers(min, max))
    }

    pub fn needed<'t, T>(&self, key: &str, value: &'t Option<T>) -> Result<&'t T, Fault> {
        value.as_ref().ok_or_else(|| self.fault("", format!("type `{}` needs `{key}`", self.raw.r#type.name())))
    }

    /// An expression that is one number at this point of the input.
    pub fn expression(&self, key: &str, text: &str) -> Result<Expr, Fault> {
        let expr = expr::parse(text, self.input).map_err(|message| self.fault(key, message))?;
        let is_open = |block| self.input.encloses(block, self.block);
        if expr.list.is_some() || !is_open(expr.block) {
            return Err(self.fault(key, "this has many values; use `sum`, `min`, `max` or `len` to make it one"));
        }
        if expr.node.any_fold(|fold| matches!(fold.over, Over::Repetitions(block) if is_open(block))) {
            return Err(self.fault(key, "that `repeat` has not ended here; put the condition under `require`"));
        }
        Ok(expr)
    }

    pub fn size(&self, key: &str, text: &Option<Text>) -> Result<Node, Fault> {
        Ok(self.expression(key, &self.needed(key, text)?.0)?.scaled(0, false))
    }

    /// What the keys `min`, `max` and `decimals` allow.
    pub fn numbers(&self, usual_decimals: u32) -> Result<Domain, Fault> {
        let min = self.needed("min", &self.raw.min)?;
        let max = self.needed("max", &self.raw.max)?;
        self.bounded("", min, max, self.raw.decimals.unwrap_or(usual_decimals))
    }

    /// `at` is the path to those keys, with its final dot.
    pub fn bounded(&self, at: &str, min: &Text, max: &Text, decimals: u32) -> Result<Domain, Fault> {
        if decimals > MAX_DECIMALS {
            return Err(self.fault(&format!("{at}decimals"), format!("there may be at most {MAX_DECIMALS} decimals")));
        }
        let min = self.expression(&format!("{at}min"), &min.0)?.scaled(decimals, true);
        let max = self.expression(&format!("{at}max"), &max.0)?.scaled(decimals, false);
        Ok(Domain { decimals, ..Domain::integers(min, max) })
    }

    /// Records what the type asks of earlier variables: `less <= more`. Rules are met in the order of these calls.
    pub fn imply(&mut self, less: Node, more: Node, need: &str) {
        self.imply_condition(less.with(Op::AtMost, more), need);
    }

    pub fn imply_condition(&mut self, node: Node, need: &str) {
        let condition = Expr { node, block: self.block, ..Expr::number(0) };
        self.input.add_rule(condition, &format!("`{}` having {need}", self.name), true, self.path);
    }

    pub fn imply_not_negative(&mut self, size: &Node) {
        self.imply(0.into(), size.clone(), "a size that is not negative");
    }

    /// Adds the variable that this key names. Given its id, `text` says how it is written.
    pub fn declare(&mut self, structure: Structure, domain: Domain, text: impl FnOnce(VariableId) -> Part) -> Lowered {
        let id = self.add(self.name.into(), structure, domain)?;
        let variable = &mut self.input.variables[id];
        variable.parts.push(text(id));
        if variable.has_own_lines() {
            self.check_alone()?;
        } else if variable.spelling() == Spelling::Text {
            self.check_ends_line()?;
        }
        self.line.push(Part::Variable(id));
        Ok(())
    }

    /// Adds a variable that has no text yet, and the rules that keep it within its bounds.
    pub fn add(&mut self, name: String, structure: Structure, domain: Domain) -> Result<VariableId, Fault> {
        let Domain { min, max, decimals, alphabet, pattern, words } = domain;
        let mut cursor = Cursor::new(self.input);
        let range = Interval::new(min.eval(&mut cursor).lo, max.eval(&mut cursor).hi);
        let is_constant =
            |bound: &Node| !bound.any(|node| matches!(node, Node::Variable(_) | Node::Item(..) | Node::Index(_)));
        let storable = Interval::new(i64::MIN.into(), i64::MAX.into());
        if (is_constant(&min) && !storable.contains(range.lo)) || (is_constant(&max) && !storable.contains(range.hi)) {
            return Err(self.fault("", "a bound must fit a signed 64-bit integer, decimals included; use a string"));
        }
        let range = range.meet(storable);
        if range.is_empty() {
            return Err(self.fault("", format!("`{name}` can have no value: its `min` is above its `max`")));
        }
        let (id, block) = (self.input.variables.len(), self.block);
        let text = format!("`{name}` being within its bounds");
        let above_min = min.clone().with(Op::AtMost, Node::Variable(id));
        let node = above_min.with(Op::And, Node::Variable(id).with(Op::AtMost, max.clone()));
        let variable = Variable {
            name,
            block,
            structure,
            parts: Vec::new(),
            min,
            max,
            range,
            decimals,
            alphabet,
            pattern,
            words,
            earlier: None,
        };
        let list = (!variable.is_number()).then_some(id);
        self.input.variables.push(variable);
        self.input.declared.push(range);
        self.input.add_rule(Expr { node, block, list, ..Expr::number(0) }, &text, true, self.path);
        Ok(id)
    }
}
