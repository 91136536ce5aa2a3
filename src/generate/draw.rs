//! Turns choices into a legal input. Each choice is changed as little as it takes to fit the description.
//!
//! Fresh tests and shrunk ones both come through here, so neither can break a rule.

use std::collections::HashSet;
use std::ops::Range;

use super::goal::NumberGoal;
use super::graph_shape;
use super::random::Bits;
use super::redraw::{self, Scatter};
use super::repair::ListRepair;
use crate::expr::{BlockId, Interval, Node, Scope, VariableId};
use crate::input::{Cursor, Earlier, Edge, Graph, Input, Invalid, ItemTest, Layout, Part, Rule, Values};

/// The most numbers and characters in one input.
const MAX_SIZE: usize = 1 << 25;
/// How many earlier values are tried for one that the rules allow.
const CANDIDATES: usize = 64;

/// Where the choices come from: a plan, or the record of an earlier input.
pub trait Choices {
    fn number(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal;
    /// `rows * columns` items; a list is one row.
    fn items(&mut self, cursor: &Cursor, id: VariableId, size: [usize; 2], range: Interval) -> Vec<i64>;
    /// Exactly `count` edges, if there can be. `items` is asked for their weights next.
    fn edges(&mut self, id: VariableId, graph: &Graph, nodes: usize, count: usize) -> Option<Vec<Edge>>;
    /// One of the `candidates`, which are not empty, for a variable that repeats an earlier value.
    fn earlier(&mut self, cursor: &Cursor, id: VariableId, earlier: Earlier, candidates: Range<usize>) -> usize;
    /// Repetition `index` of `count` begins.
    fn enter(&mut self, block: BlockId, index: usize, count: usize);
    /// Whether repetitions should get equal shares of a bounded total, or the first may take it all.
    fn shares_evenly(&self) -> bool;
    /// Decides which items a repair changes.
    fn bits(&mut self) -> Bits;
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
    let mut drawer =
        InputDrawer { choices, rules, ceilings: vec![0; rules.len()], size: 0, scatter: None, crowded: Vec::new() };
    let mut lowered = 0;
    while let Err(failure) = drawer.parts(&mut cursor, input.grammar()) {
        lowered += 1;
        if drawer.crowded.len() != lowered || lowered > 3 {
            return Err(failure);
        }
        cursor = Cursor::new(input);
        drawer.size = 0;
        drawer.scatter = None;
    }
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
    /// Set while a repetition is drawn again.
    scatter: Option<Scatter>,
    /// Counts for which the distinct repetitions ran out in an earlier try, with how many there were.
    crowded: Vec<(VariableId, usize)>,
}

impl<'a, C: Choices> InputDrawer<'a, '_, C> {
    fn parts(&mut self, cursor: &mut Cursor<'a>, parts: &'a [Part]) -> Result<(), DrawError> {
        for part in parts {
            match part {
                Part::Line(inner) => self.parts(cursor, inner)?,
                Part::Block(id) => self.block(cursor, *id)?,
                // A repeated string brings its own length.
                Part::Length(id) if cursor.input.variables[id + 1].earlier.is_some() => {}
                Part::Variable(id) | Part::Length(id) => {
                    self.variable(cursor, *id)?;
                    if let [Part::Block(columns)] = cursor.input.variables[*id].parts[..] {
                        self.block(cursor, columns)?;
                    }
                }
                // A variable is drawn whole, so that its items can form a pattern.
                Part::Repeat(..) | Part::Items(..) | Part::Edge(_) | Part::Parent(_) | Part::Literal { .. } => {}
                Part::LevelOrder(_) | Part::Ranks => {}
            }
        }
        Ok(())
    }

    fn block(&mut self, cursor: &mut Cursor<'a>, id: BlockId) -> Result<(), DrawError> {
        let block = &cursor.input.blocks[id];
        block.length.map_or(Ok(()), |length| self.variable(cursor, length))?;
        let count = size(cursor, &block.count)?;
        let mut keys = HashSet::with_capacity(if block.distinct.is_empty() { 0 } else { count });
        let (mut spread, mut turn) = (1, None);
        cursor.repeat(id, count, |cursor, index| {
            self.choices.enter(id, index, count);
            let (outer, size) = (self.scatter, self.size);
            self.parts(cursor, &block.parts)?;
            let mut attempts = 0;
            while !redraw::is_usable(cursor, id, &mut keys) {
                if attempts > redraw::patience(count) {
                    self.crowded.extend(if let Node::Variable(count) = block.count {
                        Some((count, index))
                    } else {
                        None
                    });
                    return Err(DrawError::Unmet(format!("the `distinct` or `until` of `{}`", block.name)));
                }
                cursor.clear_repetition(id);
                self.size = size;
                let bits = self.choices.bits().at(index).at(attempts);
                let turn = turn.insert(turn.map_or(bits.below(1 << 31), |turn: usize| turn + 1));
                self.scatter = Some(Scatter::new(spread + attempts / 2, bits, *turn));
                self.parts(cursor, &block.parts)?;
                attempts += 1;
            }
            // The next repetition is likely to need as wide a spread.
            spread = if attempts == 0 { spread } else { (spread + attempts / 2 - 1).clamp(1, Scatter::WIDEST) };
            self.scatter = outer;
            Ok(())
        })?;
        if !block.sorted.is_empty() {
            cursor.sort_repetitions(id);
        }
        Ok(())
    }

    fn variable(&mut self, cursor: &mut Cursor<'a>, id: VariableId) -> Result<(), DrawError> {
        let variable = &cursor.input.variables[id];
        if let Some(earlier) = variable.earlier {
            let drawn = self.earlier(cursor, id, earlier);
            self.size += cursor.items(id).len();
            return match drawn {
                None => Err(DrawError::Unmet(format!("`{}` being one of the earlier values", variable.name))),
                Some(()) if self.size > MAX_SIZE => Err(DrawError::TooLarge),
                Some(()) => Ok(()),
            };
        }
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
                edges.and_then(|mut edges| {
                    for ends in self.wanted_paths(cursor, id, graph, nodes) {
                        graph_shape::relabel_for_path(graph, &mut edges, ends);
                    }
                    self.items(cursor, id, extent, &edges)
                })
            }
            None => self.items(cursor, id, extent, &[]),
        };
        drawn.ok_or_else(|| self.unmet_rule(cursor, id))
    }

    /// The pairs of nodes, known by now, between which a rule asks for a path.
    fn wanted_paths(&self, cursor: &mut Cursor<'a>, id: VariableId, graph: &Graph, nodes: usize) -> Vec<Edge> {
        let path = |rule: &&'a Rule| {
            let Node::Reaches(_, ends) = &rule.node else { return None };
            let [from, to] = ends.each_ref().map(|end| {
                let node = end.eval(cursor).value()? - i128::from(graph.first);
                (0..nodes as i128).contains(&node).then_some(node as u32)
            });
            Some([from?, to?])
        };
        self.rules[id].iter().filter_map(path).collect()
    }

    /// Takes the chosen candidate, or the next that the rules allow.
    fn earlier(&mut self, cursor: &mut Cursor<'a>, id: VariableId, earlier: Earlier) -> Option<()> {
        let candidates = Some(earlier.candidates(cursor)).filter(|candidates| !candidates.is_empty())?;
        let chosen = match &mut self.scatter {
            Some(scatter) => candidates.start + scatter.next().below(candidates.len()),
            None => self.choices.earlier(cursor, id, earlier, candidates.clone()),
        };
        let length = cursor.input.variables[id].is_text().then(|| id - 1);
        let rules = self.rules;
        for candidate in (chosen..candidates.end).chain((candidates.start..chosen).rev()).take(CANDIDATES) {
            let value = earlier.value(&cursor.values, candidate).to_vec();
            length.inspect(|length| cursor.push(*length, &[value.len() as i64], &[]));
            cursor.push(id, &value, &[]);
            if length.into_iter().chain([id]).flat_map(|id| &rules[id]).all(|rule| cursor.allows(rule, Some(id))) {
                return Some(());
            }
            length.into_iter().chain([id]).for_each(|id| cursor.pop(id));
        }
        None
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
        let value = value.or_else(|| self.legal_number(cursor, id))?;
        if cursor.input.variables[id].is_choice() { self.usable_word(cursor, id, value) } else { Some(value) }
    }

    /// That word of a choice, unless what follows it must repeat an earlier value and there is none yet.
    fn usable_word(&self, cursor: &mut Cursor<'a>, id: VariableId, value: i128) -> Option<i128> {
        let input = cursor.input;
        let is_stuck = |cursor: &Cursor, word: i128| {
            let follows = |block: BlockId| input.blocks[block].layout == Layout::Alternative(id, word as i64);
            input.variables[id..].iter().filter(|it| follows(it.block)).any(|variable| {
                let is_past = |earlier: &Earlier| !input.encloses(variable.block, input.variables[earlier.of].block);
                variable.earlier.filter(is_past).is_some_and(|earlier| earlier.candidates(cursor).is_empty())
            })
        };
        if !is_stuck(cursor, value) {
            return Some(value);
        }
        let mut words = input.variables[id].words.iter().map(|word| i128::from(word.value));
        words.find(|word| !is_stuck(cursor, *word) && cursor.may_lie_in(id, &self.rules[id], Interval::point(*word)))
    }

    fn goal(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal {
        let goal = self.choices.number(cursor, id, range);
        self.scatter.as_mut().map_or(goal, |scatter| scatter.number(cursor.input, id, goal, range))
    }

    fn legal_number(&mut self, cursor: &mut Cursor<'a>, id: VariableId) -> Option<i128> {
        let rules = &self.rules[id];
        let mut bounds = cursor.bounds(id, rules)?;
        for (_, most) in self.crowded.iter().filter(|(count, _)| *count == id) {
            bounds = bounds.prefer(bounds.lo, *most as i128);
        }
        let mut goal = self.goal(cursor, id, bounds);
        if let NumberGoal::Near(value) = goal
            && cursor.input.variables[id].spells(bounds.nearest(value) as i64)
            && cursor.may_lie_in(id, rules, Interval::point(bounds.nearest(value)))
        {
            return Some(bounds.nearest(value));
        }
        // A wish such as "anywhere" is for the range that is really left, or its ends would be drawn too often.
        let range = self.legal_range(cursor, id, bounds)?;
        if range != bounds {
            goal = self.goal(cursor, id, range);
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
            if let Some(scatter) = &mut self.scatter {
                scatter.items(&cursor.input.variables[id], &mut items, range);
            }
        }
        let test = ItemTest::new(cursor, id, items.len(), &each);
        let list = ListRepair { id, range, each: &each, whole: &whole, test: test.as_ref() };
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
