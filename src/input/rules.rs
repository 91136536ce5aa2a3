//! Conditions on an input: storing them in their plainest form, and narrowing ranges by them.

use super::{Cursor, Fault, Found, Input, Rule};
use crate::expr::{self, Expr, Fold, Interval, Node, Op, Over};

/// Ranges settle in a round or two; `a < b` with `b < a` would creep on for ever.
const ROUNDS: usize = 8;

impl Input {
    pub(super) fn require(&mut self, text: &str, path: Vec<String>) -> Result<(), Fault> {
        match expr::parse(text, self) {
            Ok(condition) if condition.is_condition => {
                self.add_rule(condition, &format!("`{}`", text.trim()), false, &path);
                Ok(())
            }
            Ok(_) => Err(Fault { path, message: "this is a number, not a condition such as `n <= 10`".into() }),
            Err(message) => Err(Fault { path, message }),
        }
    }

    /// Splits at `and`, and makes `max(a) <= 9` into `a <= 9`, which a generator can meet item by item.
    pub(super) fn add_rule(&mut self, condition: Expr, text: &str, implied: bool, path: &[String]) {
        let mut add = |part| self.add_rule(part, text, implied, path);
        if let Node::Binary(Op::And, sides) = &condition.node {
            return sides.iter().for_each(|side| add(Expr { node: side.clone(), ..condition.clone() }));
        }
        if let Some(each) = unfolded(&condition) {
            return add(each);
        }
        let Expr { node, block, list, .. } = condition;
        let list = list.and_then(|_| self.bare_list(&node));
        self.rules.push(Rule { node, block, list, text: text.into(), implied, path: path.into() });
    }

    /// The last list that `node` goes through item by item.
    fn bare_list(&self, node: &Node) -> Option<usize> {
        match node {
            Node::Variable(id) => Some(*id).filter(|id| !self.variables[*id].is_number()),
            Node::Number(_) | Node::Fold(_) => None,
            Node::Item(_, inner) | Node::Abs(inner) | Node::Sqrt(inner) => self.bare_list(inner),
            Node::Binary(_, sides) => sides.iter().filter_map(|side| self.bare_list(side)).max(),
            Node::If(parts) => parts.iter().filter_map(|part| self.bare_list(part)).max(),
        }
    }

    /// Narrows each range to what the rules allow, or names the first rule that leaves nothing.
    pub(super) fn tighten(&mut self) -> Result<(), Fault> {
        if let Some(ranges) = self.ranges_under(&self.rules) {
            self.variables.iter_mut().zip(ranges).for_each(|(variable, range)| variable.range = range);
            return Ok(());
        }
        let counts: Vec<_> = (1..self.rules.len()).collect();
        let rule = &self.rules[counts.partition_point(|count| self.ranges_under(&self.rules[..*count]).is_some())];
        let message = format!("no input can meet {}, given the bounds and conditions before it", rule.text);
        Err(Fault { path: rule.path.clone(), message })
    }

    fn ranges_under(&self, rules: &[Rule]) -> Option<Vec<Interval>> {
        let mut cursor = Cursor::new(self);
        let bearing: Vec<Vec<_>> =
            (0..self.variables.len()).map(|id| rules.iter().filter(|rule| self.bears_on(rule, id)).collect()).collect();
        for _ in 0..ROUNDS {
            let before = cursor.ranges.clone();
            for (id, variable) in self.variables.iter().enumerate() {
                let range = cursor.ranges[id];
                let mut end = |from, to| match cursor.first_legal(id, &bearing[id], from, to) {
                    Found::Value(value) => Some(value.into()),
                    Found::TooHard => Some(from),
                    Found::Nothing => None,
                };
                match end(range.lo, range.hi).zip(end(range.hi, range.lo)) {
                    Some((lo, hi)) => cursor.ranges[id] = Interval::new(lo, hi),
                    None if cursor.is_certain(variable.block, Some(id), None) => return None,
                    None => {}
                }
            }
            if cursor.ranges == before {
                break;
            }
        }
        rules.iter().all(|rule| cursor.allows(rule, None)).then_some(cursor.ranges)
    }

    /// Whether the value of variable `id` can decide `rule`, directly or as the size of something in it.
    pub fn bears_on(&self, rule: &Rule, id: usize) -> bool {
        let sizes = |over: Over| match over {
            Over::Items(list) => {
                let (length, columns) = self.variables[list].extent();
                length.mentions(id) || columns.is_some_and(|columns| columns.mentions(id))
            }
            Over::Repetitions(block) => self.blocks[block].count.mentions(id),
        };
        rule.node.mentions(id) || rule.node.any(|node| matches!(node, Node::Fold(fold) if sizes(fold.over)))
    }
}

/// The same condition on each item or repetition, if it is a bound on a `min` or `max`, or an `all`.
fn unfolded(condition: &Expr) -> Option<Expr> {
    let Node::Binary(op, sides) = &condition.node else { return None };
    let (fold, node): (&Fold, _) = match (op, &**sides) {
        _ if condition.list.is_some() => return None,
        (Op::Less | Op::AtMost, [Node::Fold(fold), bound]) if fold.op == Op::Max => {
            (fold, fold.body.clone().with(*op, bound.clone()))
        }
        (Op::Less | Op::AtMost, [bound, Node::Fold(fold)]) if fold.op == Op::Min => {
            (fold, bound.clone().with(*op, fold.body.clone()))
        }
        (Op::Equal, [Node::Fold(fold), Node::Number(0)]) if fold.op == Op::Add => match &fold.body {
            Node::Binary(Op::Equal | Op::Unequal | Op::Less | Op::AtMost, _) => (fold, negated(&fold.body)),
            _ => return None,
        },
        _ => return None,
    };
    let (block, list) = match fold.over {
        Over::Items(list) => (fold.block, Some(list)),
        Over::Repetitions(block) => (block, None),
    };
    (fold.block == condition.block).then_some(Expr { node, block, list, decimals: 0, is_condition: true })
}

fn negated(condition: &Node) -> Node {
    match condition {
        Node::Binary(Op::Equal, sides)
            if sides[1] == Node::Number(0)
                && matches!(sides[0], Node::Binary(Op::And | Op::Less | Op::AtMost | Op::Equal | Op::Unequal, _)) =>
        {
            sides[0].clone()
        }
        _ => condition.clone().with(Op::Equal, 0),
    }
}
