//! Turns choices into a legal input. Each choice is changed as little as it takes to fit the description.
//!
//! Fresh tests and shrunk ones both come through here, so neither can break a rule.

use super::random::Bits;
use super::repair::ListRepair;
use crate::expr::{BlockId, Interval, Node, VariableId};
use crate::input::{Cursor, Edge, Graph, Input, Invalid, Part, Rule, Values};

/// The most numbers and characters in one input.
const MAX_SIZE: usize = 1 << 25;

/// Where the choices come from: a plan, or the record of an earlier input.
pub trait Choices {
    fn number(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal;
    /// `rows * columns` items; a list is one row.
    fn items(&mut self, cursor: &Cursor, id: VariableId, size: [usize; 2], range: Interval) -> Vec<i64>;
    /// Exactly `count` edges, if there can be. `items` is asked for their weights next.
    fn edges(&mut self, id: VariableId, graph: &Graph, nodes: usize, count: usize) -> Option<Vec<Edge>>;
    /// Repetition `index` of `count` begins.
    fn enter(&mut self, block: BlockId, index: usize, count: usize);
    /// Whether repetitions should get equal shares of a bounded total, or the first may take it all.
    fn shares_evenly(&self) -> bool;
    /// Decides which items a repair changes.
    fn bits(&mut self) -> Bits;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberGoal {
    Near(i128),
    /// So many legal values above the least, or below the greatest.
    FromLow(u32),
    FromHigh(u32),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DrawError {
    #[error("found no input that meets {0} along with the other conditions")]
    Unmet(String),
    #[error(
        "an input could hold more than {MAX_SIZE} values; lower a `max`, or bound the total under `require`, \
         like `sum(n) <= 2e5` or `n * m <= 10^6`"
    )]
    TooLarge,
}

/// A legal input.
#[derive(Clone, Debug)]
pub struct Drawn {
    pub values: Values,
    pub bytes: Vec<u8>,
}

pub fn draw(input: &Input, choices: &mut impl Choices) -> Result<Drawn, DrawError> {
    let mut cursor = Cursor::new(input);
    let open: Vec<_> = input.rules.iter().filter(|rule| rule.node.eval(&mut cursor).contains(0)).collect();
    let rules = &input.by_variable(&open);
    InputDrawer { choices, rules, ceilings: vec![0; rules.len()], size: 0 }.parts(&mut cursor, input.grammar())?;
    let bytes = input.render(&cursor.values);
    match input.validate(&bytes) {
        Ok(values) => Ok(Drawn { values, bytes }),
        Err(Invalid::Unmet(cause) | Invalid::Line(_, cause)) => Err(DrawError::Unmet(cause)),
    }
}

struct InputDrawer<'a, 'r, C> {
    choices: &'r mut C,
    /// For each variable, the rules that it can break.
    rules: &'r [Vec<&'a Rule>],
    /// For each variable, the greatest legal value last time, which is likely to be so again.
    ceilings: Vec<i128>,
    size: usize,
}

impl<'a, C: Choices> InputDrawer<'a, '_, C> {
    fn parts(&mut self, cursor: &mut Cursor<'a>, parts: &'a [Part]) -> Result<(), DrawError> {
        for part in parts {
            match part {
                Part::Line(inner) => self.parts(cursor, inner)?,
                Part::Block(id) => {
                    let block = &cursor.input.blocks[*id];
                    let count = size(cursor, &block.count)?;
                    cursor.repeat(*id, count, |cursor, index| {
                        self.choices.enter(*id, index, count);
                        self.parts(cursor, &block.parts)
                    })?;
                }
                Part::Variable(id) | Part::Length(id) => self.variable(cursor, *id)?,
                Part::Repeat(..) | Part::Items(..) | Part::Edge(_) | Part::Parent(_) => {
                    unreachable!("a variable is drawn whole, so that its items can form a pattern")
                }
            }
        }
        Ok(())
    }

    fn variable(&mut self, cursor: &mut Cursor<'a>, id: VariableId) -> Result<(), DrawError> {
        let variable = &cursor.input.variables[id];
        let [rows, columns] = variable.extent();
        let extent = if variable.is_number() { [1, 1] } else { [size(cursor, rows)?, size(cursor, columns)?] };
        self.size += extent[0].max(1) * extent[1].max(1);
        if self.size > MAX_SIZE {
            return Err(DrawError::TooLarge);
        }
        let drawn = match variable.graph() {
            None if variable.is_number() => self.number(cursor, id).map(|value| cursor.push(id, &[value as i64], &[])),
            Some(graph) => {
                let nodes = size(cursor, &graph.nodes)?;
                let edges = self.choices.edges(id, graph, nodes, extent[1]);
                edges.and_then(|edges| self.items(cursor, id, extent, &edges))
            }
            None => self.items(cursor, id, extent, &[]),
        };
        drawn.ok_or_else(|| self.unmet_rule(cursor, id))
    }

    /// The setter's last condition that fails, or failing that the last that could.
    fn unmet_rule(&self, cursor: &mut Cursor<'a>, id: VariableId) -> DrawError {
        let mut rules = self.rules[id].iter();
        let rule = rules.clone().rfind(|rule| !cursor.allows(rule, Some(id))).or(rules.next_back());
        let name = &cursor.input.variables[id].name;
        DrawError::Unmet(rule.map_or_else(|| format!("the description of `{name}`"), |rule| rule.text.clone()))
    }

    fn number(&mut self, cursor: &mut Cursor<'a>, id: VariableId) -> Option<i128> {
        cursor.share_evenly = self.choices.shares_evenly();
        let value = self.legal_number(cursor, id);
        cursor.share_evenly = false;
        value.or_else(|| self.legal_number(cursor, id))
    }

    fn legal_number(&mut self, cursor: &mut Cursor<'a>, id: VariableId) -> Option<i128> {
        let rules = &self.rules[id];
        let bounds = cursor.bounds(id, rules)?;
        let mut goal = self.choices.number(cursor, id, bounds);
        if let NumberGoal::Near(value) = goal
            && cursor.may_lie_in(id, rules, Interval::point(bounds.nearest(value)))
        {
            return Some(bounds.nearest(value));
        }
        // A wish such as "anywhere" is for the range that is really left, or its ends would be drawn too often.
        let range = self.legal_range(cursor, id, bounds)?;
        if range != bounds {
            goal = self.choices.number(cursor, id, range);
        }
        let mut walk = |from: i128, to: i128, steps| {
            (0..steps).try_fold(from, |at, _| cursor.first_legal(id, rules, at + (to - at).signum(), to))
        };
        match goal {
            NumberGoal::FromLow(steps) => walk(range.lo, range.hi, steps),
            NumberGoal::FromHigh(steps) => walk(range.hi, range.lo, steps),
            NumberGoal::Near(value) => cursor.nearest_legal(id, rules, range, value),
        }
    }

    fn legal_range(&mut self, cursor: &mut Cursor<'a>, id: VariableId, bounds: Interval) -> Option<Interval> {
        let rules = &self.rules[id];
        let lo = cursor.first_legal(id, rules, bounds.lo, bounds.hi)?;
        let above = Interval { lo: self.ceilings[id].max(lo) + 1, ..bounds };
        let top = if above.is_empty() || cursor.may_lie_in(id, rules, above) { bounds.hi } else { above.lo - 1 };
        self.ceilings[id] = cursor.first_legal(id, rules, top, lo)?;
        Some(Interval::new(lo, self.ceilings[id]))
    }

    fn items(&mut self, cursor: &mut Cursor<'a>, id: VariableId, extent: [usize; 2], edges: &[Edge]) -> Option<()> {
        let (mut each, whole): (Vec<_>, Vec<_>) = self.rules[id].iter().partition(|rule| rule.list == Some(id));
        let (mut items, mut range) = (Vec::new(), Interval::UNKNOWN);
        if extent[0] * extent[1] > 0 {
            range = cursor.bounds(id, &each)?;
            each.retain(|rule| !cursor.is_sure(id, rule, range));
            items = self.choices.items(cursor, id, extent, range);
        }
        let list = ListRepair { id, range, each: &each, whole: &whole };
        list.fit(cursor, &mut items)?;
        cursor.push(id, &items, edges);
        list.fit_whole(cursor, self.choices.bits())
    }
}

fn size<'a>(cursor: &mut Cursor<'a>, node: &'a Node) -> Result<usize, DrawError> {
    match node.eval(cursor).value() {
        Some(size) if size > MAX_SIZE as i128 => Err(DrawError::TooLarge),
        Some(size @ 0..) => Ok(size as usize),
        _ => Err(DrawError::Unmet("the need for sizes that are not negative".into())),
    }
}
