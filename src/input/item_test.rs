//! Conditions on the items of a long list, reduced to plain arithmetic on one number. Intervals cost ten times as much.

use super::{Cursor, Rule};
use crate::expr::{Node, Op, VariableId};

/// For a shorter list the reduction would cost more than it saves.
const LONG: usize = 32;

/// Conditions in which all but the item is a number.
pub struct ItemTest(Vec<Node>);

impl ItemTest {
    /// `None` if the list is short, or if a rule depends on an item's position or on a value that is not known.
    pub fn new<'a>(cursor: &mut Cursor<'a>, list: VariableId, length: usize, rules: &[&'a Rule]) -> Option<Self> {
        if length < LONG {
            return None;
        }
        cursor.select_item(None);
        rules.iter().map(|rule| reduced(cursor, list, &rule.node)).collect::<Option<_>>().map(Self)
    }

    /// False also where 64 bits cannot tell.
    pub fn surely_passes(&self, item: i64) -> bool {
        self.0.iter().all(|node| value(node, item).is_some_and(|holds| holds != 0))
    }
}

fn reduced<'a>(cursor: &mut Cursor<'a>, list: VariableId, node: &'a Node) -> Option<Node> {
    match node {
        Node::Variable(id) if *id == list => Some(node.clone()),
        Node::Abs(inner) => Some(Node::Abs(Box::new(reduced(cursor, list, inner)?))),
        Node::Binary(op, sides) if *op != Op::Pow => {
            Some(reduced(cursor, list, &sides[0])?.with(*op, reduced(cursor, list, &sides[1])?))
        }
        _ => node.eval(cursor).value().map(Node::Number),
    }
}

fn value(node: &Node, item: i64) -> Option<i64> {
    let (op, sides) = match node {
        Node::Number(number) => return i64::try_from(*number).ok(),
        Node::Abs(inner) => return value(inner, item)?.checked_abs(),
        Node::Binary(op, sides) => (op, sides),
        _ => return Some(item),
    };
    let (a, b) = (value(&sides[0], item)?, value(&sides[1], item)?);
    match op {
        Op::Add => a.checked_add(b),
        Op::Sub => a.checked_sub(b),
        Op::Mul => a.checked_mul(b),
        Op::Div => (b > 0).then(|| a.div_euclid(b)),
        Op::Rem => (b > 0).then(|| a.rem_euclid(b)),
        Op::Pow => None,
        Op::Min => Some(a.min(b)),
        Op::Max => Some(a.max(b)),
        Op::Less => Some((a < b).into()),
        Op::AtMost => Some((a <= b).into()),
        Op::Equal => Some((a == b).into()),
        Op::Unequal => Some((a != b).into()),
        Op::And => Some((a != 0 && b != 0).into()),
        Op::Or => Some((a != 0 || b != 0).into()),
    }
}
