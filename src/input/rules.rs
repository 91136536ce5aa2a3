//! Conditions on an input: storing them in their plainest form, and narrowing ranges by them.

use super::{Cursor, Fault, Input, Rule};
use crate::expr::{self, BlockId, Expr, Fold, Interval, Node, Op, Over, Scope, VariableId};

/// Ranges settle in a round or two; `a < b` with `b < a` would narrow them by one for ever.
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
    pub(super) fn add_rule(&mut self, mut condition: Expr, text: &str, implied: bool, path: &[String]) {
        if let Node::Binary(Op::And, sides) = &condition.node {
            let parts = sides.iter().map(|side| Expr { node: side.clone(), ..condition.clone() });
            return parts.for_each(|part| self.add_rule(part, text, implied, path));
        }
        if let Some(each) = unfolded(&condition).filter(|each| self.late_fold(each).is_none()) {
            return self.add_rule(each, text, implied, path);
        }
        while let Some((over, block)) = self.late_fold(&condition) {
            let failures = Fold { op: Op::Add, over, body: condition.node.with(Op::Equal, 0), block };
            condition = Expr { node: Node::Fold(Box::new(failures)).with(Op::Equal, 0), block, ..condition };
        }
        let Expr { node, block, .. } = condition;
        let list = self.bare_list(&node);
        self.rules.push(Rule { node, block, list, text: text.into(), implied, path: path.into() });
    }

    /// The items or repetitions that are already past when the condition's last variable is drawn, and the block
    /// around them. Such a condition is stored as "none of them fails".
    fn late_fold(&self, condition: &Expr) -> Option<(Over, BlockId)> {
        let Expr { node, block, .. } = condition;
        let last = (0..self.variables.len()).rfind(|id| node.mentions(*id))?;
        let takes_whole = |part: &Node| matches!(part, Node::Fold(_) | Node::Item(..)) && part.mentions(last);
        match self.bare_list(node) {
            Some(list) if list != last || node.any(takes_whole) => Some((Over::Items(list), *block)),
            None if !self.encloses(*block, self.variables[last].block) => {
                let is_later = self.variables[..last].iter().any(|earlier| self.encloses(*block, earlier.block));
                is_later.then(|| (Over::Repetitions(*block), self.parent(*block)))
            }
            _ => None,
        }
    }

    /// The last list that `node` goes through item by item.
    fn bare_list(&self, node: &Node) -> Option<VariableId> {
        match node {
            Node::Variable(id) => Some(*id).filter(|id| !self.variables[*id].is_number()),
            Node::Index(Over::Items(list)) => Some(*list),
            Node::Fold(_) => None,
            _ => node.operands().iter().filter_map(|operand| self.bare_list(operand)).max(),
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

    /// Whether a condition names no size, yet is about items or repetitions, and so may limit how many there are.
    pub fn bounds_sizes_indirectly(&self, rule: &Rule) -> bool {
        let names_a_size = self.sizes().any(|id| rule.node.mentions(id));
        let is_about_many = rule.list.is_some() || rule.block != 0 || rule.node.any_fold(|_| true);
        !rule.implied && !names_a_size && is_about_many
    }

    /// Each variable's range without the conditions that bound sizes indirectly.
    pub fn directly_stated_ranges(&self) -> Vec<Interval> {
        let mut loose = self.clone();
        loose.rules.retain(|rule| !self.bounds_sizes_indirectly(rule));
        loose.variables.iter_mut().zip(&self.declared).for_each(|(variable, range)| variable.range = *range);
        loose.ranges_under(&loose.rules).unwrap_or_else(|| self.declared.clone())
    }

    fn ranges_under(&self, rules: &[Rule]) -> Option<Vec<Interval>> {
        let mut cursor = Cursor::new(self);
        let bearing = self.by_variable(&Vec::from_iter(rules));
        for _ in 0..ROUNDS {
            let before = cursor.ranges.clone();
            for (id, variable) in self.variables.iter().enumerate() {
                let range = cursor.ranges[id];
                let mut end = |from, to| cursor.search(id, &bearing[id], from, to).unwrap_or(Some(from));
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

    /// For each variable, those of `rules` that it bears on.
    pub fn by_variable<'r>(&self, rules: &[&'r Rule]) -> Vec<Vec<&'r Rule>> {
        let bearing = |id| rules.iter().copied().filter(|rule| self.bears_on(rule, id)).collect();
        (0..self.variables.len()).map(bearing).collect()
    }

    /// Whether the value of variable `id` can decide `rule`, directly or as the size of something in it.
    pub fn bears_on(&self, rule: &Rule, id: VariableId) -> bool {
        let sizes = |over: Over| match over {
            Over::Items(list) => self.variables[list].extent().iter().any(|size| size.mentions(id)),
            Over::Repetitions(block) => self.blocks[block].count.mentions(id),
            Over::Before(_) | Over::Previous(_) => false,
        };
        rule.node.mentions(id) || rule.node.any_fold(|fold| sizes(fold.over))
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
        Over::Before(_) | Over::Previous(_) => return None,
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
