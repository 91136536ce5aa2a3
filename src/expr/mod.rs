//! Constraint expressions: `1 <= k <= n`, `sum(piles) % 2 == 1`, `2 * 10^5`.
//!
//! All arithmetic is on integers. A decimal is an integer scaled by a power of ten that is fixed at parse time, so
//! results are exact and the same on every machine. Evaluation is on intervals: known values give one number, and
//! values still to be drawn give the range that is still possible. A condition is 1 or 0.

mod interval;
mod parse;
mod prime;
mod token;

use std::cmp::Ordering;

pub use interval::Interval;
pub use parse::parse;
pub use prime::is_prime;

/// A variable's position in the input description.
pub type VariableId = usize;
/// A run of lines: the whole input is block 0, and each `repeat` is another.
pub type BlockId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    /// Rounds down.
    Div,
    /// Has the sign of the divisor.
    Rem,
    Pow,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

impl Op {
    /// How each is written, once the tokenizer has made its spellings one.
    #[rustfmt::skip]
    const SIGNS: [(Self, &str); 14] = [
        (Self::Add, "+"), (Self::Sub, "-"), (Self::Mul, "*"), (Self::Div, "/"), (Self::Rem, "%"), (Self::Pow, "^"),
        (Self::Less, "<"), (Self::AtMost, "<="), (Self::Equal, "=="), (Self::Unequal, "!="),
        (Self::Min, "min"), (Self::Max, "max"), (Self::And, "and"), (Self::Or, "or"),
    ];

    pub fn sign(self) -> &'static str {
        Self::SIGNS.iter().find(|(op, _)| *op == self).expect("every operation has a sign").1
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Number(i128),
    /// A number, or the current item of a list.
    Variable(VariableId),
    Item(VariableId, Box<Node>),
    Abs(Box<Node>),
    Sqrt(Box<Node>),
    Prime(Box<Node>),
    /// Whether a path in that graph leads from one node to another.
    Reaches(VariableId, Box<[Node; 2]>),
    Binary(Op, Box<[Node; 2]>),
    If(Box<[Node; 3]>),
    Fold(Box<Fold>),
    /// The position of the current item or repetition, from 1.
    Index(Over),
}

/// `sum`, `min` or `max` of `body`; `count`, `any` and `all` are sums too.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// `Add`, `Min` or `Max`.
    pub op: Op,
    pub over: Over,
    pub body: Node,
    /// The block in which the result is one number or, if it looks back, the block around that one.
    pub block: BlockId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Over {
    Items(VariableId),
    Repetitions(BlockId),
    /// The repetitions before the current one, or only the last of them.
    Before(BlockId),
    Previous(BlockId),
}

impl Over {
    /// `None` for items.
    pub fn block(self) -> Option<BlockId> {
        match self {
            Self::Items(_) => None,
            Self::Repetitions(block) | Self::Before(block) | Self::Previous(block) => Some(block),
        }
    }
}

/// A parsed expression. It has a value in each repetition of `block`, and there for each item of `list`.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub node: Node,
    /// The value is `node / 10^decimals`.
    pub decimals: u32,
    pub block: BlockId,
    pub list: Option<VariableId>,
    pub is_condition: bool,
}

/// What the parser must know of the variables.
pub trait Scope {
    /// A variable as an expression, or why the name cannot be used.
    fn variable(&self, name: &str) -> Result<Expr, String>;
    fn length(&self, list: VariableId) -> Expr;
    fn parent(&self, block: BlockId) -> BlockId;
    /// Whether the block is what follows one word of a choice.
    fn is_alternative(&self, block: BlockId) -> bool;
    fn is_graph(&self, id: VariableId) -> bool;
    /// The number that stands for a word of a choice.
    fn word(&self, word: &str) -> Result<i128, String>;
    /// Fails if the variable is a choice, and no word of it is `value`.
    fn check_word(&self, id: VariableId, value: i128) -> Result<(), String>;

    /// Whether `inner` is `outer` or lies inside it.
    fn encloses(&self, outer: BlockId, inner: BlockId) -> bool {
        outer == inner || (inner != 0 && self.encloses(outer, self.parent(inner)))
    }
}

/// The values that an expression is evaluated on.
pub trait Env<'a> {
    fn variable(&mut self, id: VariableId) -> Interval;
    fn item(&mut self, list: VariableId, index: Interval) -> Interval;
    fn fold(&mut self, fold: &'a Fold) -> Interval;
    fn index(&mut self, over: Over) -> Interval;
    fn reaches(&mut self, graph: VariableId, ends: [Interval; 2]) -> Interval;
}

impl Expr {
    pub fn number(value: i128) -> Self {
        Self { node: Node::Number(value), decimals: 0, block: 0, list: None, is_condition: false }
    }

    /// The value times `10^decimals`, rounded up or down.
    pub fn scaled(self, decimals: u32, round_up: bool) -> Node {
        let factor = 10i128.saturating_pow(decimals.abs_diff(self.decimals));
        match decimals.cmp(&self.decimals) {
            Ordering::Equal => self.node,
            Ordering::Greater => self.node.with(Op::Mul, factor),
            Ordering::Less => self.node.with(Op::Add, if round_up { factor - 1 } else { 0 }).with(Op::Div, factor),
        }
    }
}

impl Fold {
    /// Whether each item adds a term that depends on no other item.
    pub fn is_plain_sum(&self) -> bool {
        matches!((self.op, self.over), (Op::Add, Over::Items(_)))
            && !self.body.any(|node| matches!(node, Node::Fold(_) | Node::Item(..)))
    }
}

impl From<i128> for Node {
    fn from(value: i128) -> Self {
        Self::Number(value)
    }
}

impl Node {
    /// `self op right`, computed now if both are numbers.
    pub fn with(self, op: Op, right: impl Into<Node>) -> Node {
        let right = right.into();
        if let (Node::Number(a), Node::Number(b)) = (&self, &right)
            && let Some(value) = Interval::point(*a).apply(op, Interval::point(*b)).value()
        {
            return Node::Number(value);
        }
        Node::Binary(op, Box::new([self, right]))
    }

    pub fn eval<'a>(&'a self, env: &mut impl Env<'a>) -> Interval {
        match self {
            Node::Number(value) => Interval::point(*value),
            Node::Variable(id) => env.variable(*id),
            Node::Item(list, index) => {
                let index = index.eval(env);
                env.item(*list, index)
            }
            Node::Abs(inner) => inner.eval(env).abs(),
            Node::Sqrt(inner) => inner.eval(env).sqrt(),
            Node::Prime(inner) => inner.eval(env).prime(),
            Node::Reaches(graph, ends) => {
                let ends = ends.each_ref().map(|end| end.eval(env));
                env.reaches(*graph, ends)
            }
            Node::Binary(op, sides) => sides[0].eval(env).apply(*op, sides[1].eval(env)),
            Node::If(parts) => match parts[0].eval(env).value() {
                Some(0) => parts[2].eval(env),
                Some(_) => parts[1].eval(env),
                None => parts[1].eval(env).hull(parts[2].eval(env)),
            },
            Node::Fold(fold) => env.fold(fold),
            Node::Index(over) => env.index(*over),
        }
    }

    /// How far a condition is from being possible: 0 if it may hold.
    pub fn distance<'a>(&'a self, env: &mut impl Env<'a>) -> i128 {
        let Node::Binary(op @ (Op::And | Op::Or | Op::Less | Op::AtMost | Op::Equal), sides) = self else {
            return i128::from(!self.eval(env).may_hold());
        };
        let [left, right] = &**sides;
        let mut gap = || left.eval(env).apply(Op::Sub, right.eval(env));
        match op {
            Op::Less => (gap().lo + 1).max(0),
            Op::AtMost => gap().lo.max(0),
            Op::Equal => gap().nearest(0).abs(),
            Op::And => left.distance(env).saturating_add(right.distance(env)),
            _ => left.distance(env).min(right.distance(env)),
        }
    }

    pub fn operands(&self) -> &[Node] {
        match self {
            Node::Number(_) | Node::Variable(_) | Node::Index(_) => &[],
            Node::Item(_, inner) | Node::Abs(inner) | Node::Sqrt(inner) | Node::Prime(inner) => {
                std::slice::from_ref(inner)
            }
            Node::Binary(_, sides) | Node::Reaches(_, sides) => &sides[..],
            Node::If(parts) => &parts[..],
            Node::Fold(fold) => std::slice::from_ref(&fold.body),
        }
    }

    /// Calls `visit` on this node and on every node in it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    pub fn any_fold(&self, test: impl Fn(&Fold) -> bool) -> bool {
        self.any(|node| matches!(node, Node::Fold(fold) if test(fold)))
    }

    pub fn any(&self, test: impl Fn(&Node) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= test(node));
        found
    }

    pub fn mentions(&self, id: VariableId) -> bool {
        self.any(|node| matches!(node, Node::Variable(other) | Node::Item(other, _) | Node::Reaches(other, _) if *other == id))
    }
}

/// `value / 10^decimals`, with every decimal written.
pub fn write_scaled(out: &mut Vec<u8>, value: i64, decimals: u32) {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(value.unsigned_abs()).as_bytes();
    if value < 0 {
        out.push(b'-');
    }
    if decimals == 0 {
        return out.extend_from_slice(digits);
    }
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals as usize));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    out.push(b'.');
    out.resize(out.len() + decimals as usize - fraction.len(), b'0');
    out.extend_from_slice(fraction);
}

#[cfg(test)]
mod tests;
