//! Finds legal values for the next variable, by halving its range and dropping the halves that cannot work.

use super::{Cursor, Input, Rule};
use crate::expr::{BlockId, Interval, Node, Op, Scope, VariableId};

/// Enough for any range when intervals can prune, and for some thousand values one by one when they cannot.
const STEPS: usize = 4096;

/// The value if there is one, or an error if the search ran out of steps.
type Searched = Result<Option<i128>, ()>;

impl<'a> Cursor<'a> {
    /// Whether `rule` can still hold, given that variable `drawing` is about to get a value.
    pub fn allows(&mut self, rule: &'a Rule, drawing: Option<VariableId>) -> bool {
        rule.node.eval(self).may_hold() || !self.is_certain(rule.block, rule.list, drawing)
    }

    /// Whether `block` is sure to be entered, and `list` to have an item. Otherwise their rules may never apply.
    pub(super) fn is_certain(&mut self, block: BlockId, list: Option<VariableId>, drawing: Option<VariableId>) -> bool {
        let input = self.input;
        let reached = drawing.map_or(0, |id| input.variables[id].block);
        if list.is_some_and(|list| Some(list) != drawing && self.length(list).lo < 1) {
            return false;
        }
        input.encloses(block, reached)
            || (input.blocks[block].count.eval(self).lo >= 1 && self.is_certain(input.parent(block), None, drawing))
    }

    /// False if one of `rules` fails wherever in `range` variable `id`, or its current item, lies.
    pub fn may_lie_in(&mut self, id: VariableId, rules: &[&'a Rule], range: Interval) -> bool {
        self.assuming(id, range, |cursor| rules.iter().all(|rule| cursor.allows(rule, Some(id))))
    }

    /// Whether `rule` holds wherever in `range` variable `id`, or its current item, lies.
    pub fn is_sure(&mut self, id: VariableId, rule: &'a Rule, range: Interval) -> bool {
        self.assuming(id, range, |cursor| !rule.node.eval(cursor).contains(0))
    }

    fn assuming<T>(&mut self, id: VariableId, range: Interval, ask: impl FnOnce(&mut Self) -> T) -> T {
        self.assumed = Some((id, range));
        let answer = ask(self);
        self.assumed = None;
        answer
    }

    /// The first value on the way from `from` to `to` that `rules` allow.
    pub fn first_legal(&mut self, id: VariableId, rules: &[&'a Rule], from: i128, to: i128) -> Option<i128> {
        self.search(id, rules, from, to).ok()?
    }

    pub fn nearest_legal(&mut self, id: VariableId, rules: &[&'a Rule], range: Interval, wish: i128) -> Option<i128> {
        let wish = range.nearest(wish);
        let below = self.first_legal(id, rules, wish, range.lo);
        if below.is_some_and(|below| wish - below <= 1) {
            return below;
        }
        let above = self.first_legal(id, rules, wish, range.hi);
        [below, above].into_iter().flatten().min_by_key(|value| (value - wish).abs())
    }

    pub(super) fn search(&mut self, id: VariableId, rules: &[&'a Rule], from: i128, to: i128) -> Searched {
        let step = if from <= to { 1 } else { -1 };
        let (mut at, mut width) = (from, 1);
        for _ in 0..STEPS {
            let Some(spelled) = self.input.variables[id].next_spelled(at, step) else { return Ok(None) };
            at = spelled;
            let left = (to - at) * step + 1;
            if left <= 0 {
                return Ok(None);
            }
            width = left.min(width);
            let end = at + (width - 1) * step;
            if !self.may_lie_in(id, rules, Interval::new(at.min(end), at.max(end))) {
                at = end + step;
                width *= 2;
            } else if width == 1 {
                return Ok(Some(at));
            } else {
                width /= 2;
            }
        }
        Err(())
    }

    /// The range that plain comparisons such as `l <= r` leave to variable `id`, if any. It takes no search.
    pub fn bounds(&mut self, id: VariableId, rules: &[&'a Rule]) -> Option<Interval> {
        let mut range = self.ranges[id];
        for rule in rules {
            let Node::Binary(op @ (Op::Less | Op::AtMost | Op::Equal), sides) = &rule.node else { continue };
            let Some(side) = sides.iter().position(|side| *side == Node::Variable(id)) else { continue };
            let (other, gap) = (sides[1 - side].eval(self), i128::from(*op == Op::Less));
            let limit = match (op, side) {
                (Op::Equal, _) => other,
                (_, 0) => Interval { hi: other.hi - gap, ..range },
                _ => Interval { lo: other.lo + gap, ..range },
            };
            if range.meet(limit) != range && self.is_certain(rule.block, rule.list, Some(id)) {
                range = range.meet(limit);
            }
        }
        (!range.is_empty()).then_some(range)
    }
}

/// Questions that a generator asks of a description before it draws anything.
impl Input {
    /// Whether the rules, taken one by one, leave `value` open to variable `id` or an item of it.
    pub fn admits(&self, id: VariableId, value: i128) -> bool {
        self.first_admitted(id, value, value).is_some()
    }

    /// The first value that is admitted on the way from `from` to `to`. There is none if `from` is out of range.
    pub fn first_admitted(&self, id: VariableId, from: i128, to: i128) -> Option<i128> {
        let rules: Vec<_> = self.rules.iter().filter(|rule| self.bears_on(rule, id)).collect();
        self.variables[id].range.contains(from).then(|| Cursor::new(self).first_legal(id, &rules, from, to))?
    }

    /// Whether a rule allows at most a few items of variable `id` to be `value`, as `count(grid, 'S') == 1` does.
    pub fn is_rationed(&self, id: VariableId, value: i64) -> bool {
        let is_value = Node::Variable(id).with(Op::Equal, i128::from(value));
        self.rules.iter().any(|rule| {
            let Node::Binary(Op::Equal | Op::AtMost | Op::Less, sides) = &rule.node else { return false };
            matches!(&**sides, [Node::Fold(fold), Node::Number(..=9)] if fold.body == is_value)
        })
    }

    /// The bound that a rule such as `n * m <= 10^6` puts on the cells of a grid.
    pub fn most_cells(&self, rows: VariableId, columns: &Node) -> Option<i128> {
        let products =
            [Node::Variable(rows).with(Op::Mul, columns.clone()), columns.clone().with(Op::Mul, Node::Variable(rows))];
        self.rules.iter().find_map(|rule| match &rule.node {
            Node::Binary(Op::AtMost | Op::Less, sides) if sides[0].any(|node| products.contains(node)) => {
                sides[1].eval(&mut Cursor::new(self)).value().filter(|cells| *cells >= 0)
            }
            _ => None,
        })
    }
}
