//! One key of `input` while it is lowered, with the checks that all types share.

use crate::expr::{self, BlockId, Expr, Interval, Node, Op, Over, Scope, VariableId};
use crate::input::raw::{RawVariable, Text};
use crate::input::{Cursor, Fault, Input, Part, Spelling, Structure, Variable};

const MAX_VARIABLES: usize = 200;
const MAX_DECIMALS: u32 = 15;

pub type Lowered = Result<Part, Fault>;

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
}

impl Domain {
    pub fn integers(min: Node, max: Node) -> Self {
        Self { min, max, decimals: 0, alphabet: Vec::new() }
    }
}

pub struct Declaration<'a> {
    pub input: &'a mut Input,
    pub name: &'a str,
    pub raw: &'a RawVariable,
    pub block: BlockId,
    pub path: &'a [String],
    /// Its place among the keys of its entry, and the parts that the line has so far.
    pub is_alone: bool,
    pub is_last: bool,
    pub line: &'a mut Vec<Part>,
}

impl Declaration<'_> {
    pub fn lower(mut self, lowering: Lowering) -> Lowered {
        self.check_name()?;
        let type_name = self.raw.r#type.name();
        self.input.identity += &format!("\n{}: {type_name}", self.path.join("."));
        for (key, value) in self.raw.given() {
            if !lowering.keys.contains(&key.as_str()) {
                let keys = lowering.keys.join("`, `");
                return Err(self.fault(&key, format!("type `{type_name}` has no `{key}`; it takes `{keys}`")));
            }
            if key != "lines" {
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

    fn check_name(&self) -> Result<(), Fault> {
        let name = self.name;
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
        Ok(())
    }

    pub fn check_alone(&self) -> Result<(), Fault> {
        if self.is_alone {
            return Ok(());
        }
        Err(self.fault("", format!("`{}` cannot share a line; start an entry for it with `- `", self.name)))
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
        let condition = Expr { node: less.with(Op::AtMost, more), block: self.block, ..Expr::number(0) };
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
        if variable.has_own_lines() || variable.spelling() == Spelling::Text {
            self.check_alone()?;
        }
        Ok(Part::Variable(id))
    }

    /// Adds a variable that has no text yet, and the rules that keep it within its bounds.
    pub fn add(&mut self, name: String, structure: Structure, domain: Domain) -> Result<VariableId, Fault> {
        let Domain { min, max, decimals, alphabet } = domain;
        let mut cursor = Cursor::new(self.input);
        let range = Interval::new(min.eval(&mut cursor).lo, max.eval(&mut cursor).hi);
        let is_constant = |bound: &Node| !bound.any(|node| matches!(node, Node::Variable(_) | Node::Item(..)));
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
        let variable = Variable { name, block, structure, parts: Vec::new(), min, max, range, decimals, alphabet };
        let list = (!variable.is_number()).then_some(id);
        self.input.variables.push(variable);
        self.input.declared.push(range);
        self.input.add_rule(Expr { node, block, list, ..Expr::number(0) }, &text, true, self.path);
        Ok(id)
    }
}
