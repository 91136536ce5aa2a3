//! Makes a failing input smaller: edit its record, replay it, and keep the result if it is simpler and still fails.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;

use crate::expr::{Node, VariableId};
use crate::generate::{Drawn, replay};
use crate::input::{Input, Values, Variable};
use crate::store::Hash;

/// An input of a few numbers may fail at scattered values, which halving would miss. So many are counted through.
const COUNTED: i64 = 256;
/// Longer lists are only changed in blocks, and only this many places are tried for a cut.
const PLACES: usize = 32;

/// Whether an input fails, or `None` when the budget is spent.
pub type FailureCheck<'a> = &'a mut dyn FnMut(&[u8]) -> Result<Option<bool>>;

pub fn shrink(input: &Input, failing: Drawn, fails_on: FailureCheck) -> Result<Drawn> {
    let weight = weight(input, &failing.values);
    let mut shrinker = Shrinker { input, weight, best: failing, fails_on, tried: HashSet::new(), idle: 0 };
    loop {
        let before = shrinker.weight;
        for pass in [Shrinker::remove, Shrinker::lower_together, Shrinker::lower_each] {
            for id in 0..input.variables.len() {
                let mut occurrence = 0;
                while occurrence < shrinker.best.values.occurrences(id) && !shrinker.is_spent() {
                    pass(&mut shrinker, id, occurrence)?;
                    occurrence += 1;
                }
            }
        }
        if shrinker.weight == before {
            return Ok(shrinker.best);
        }
    }
}

/// The value that counts as simplest.
fn origin(variable: &Variable) -> i64 {
    variable.range.nearest(0) as i64
}

/// Fewer values come first, then smaller ones. Each step lowers this, so shrinking ends.
fn weight(input: &Input, values: &Values) -> (usize, u128) {
    let magnitude =
        |(id, variable)| values.column(id).iter().map(|it| u128::from(it.abs_diff(origin(variable)))).sum::<u128>();
    (values.size(), input.variables.iter().enumerate().map(magnitude).sum())
}

struct Shrinker<'a> {
    input: &'a Input,
    best: Drawn,
    weight: (usize, u128),
    fails_on: FailureCheck<'a>,
    tried: HashSet<Hash>,
    /// The values replayed since the last run. It bounds the work on edits that give no new input.
    idle: usize,
}

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.idle > 5_000_000
    }

    fn attempt(&mut self, cut: usize, edit: impl FnOnce(&mut Values)) -> Result<bool> {
        if self.is_spent() {
            return Ok(false);
        }
        let mut edited = self.best.values.clone();
        edit(&mut edited);
        self.idle += edited.size() + 100;
        let Some(candidate) = replay(self.input, &self.best.values, &edited, cut) else { return Ok(false) };
        let weight = weight(self.input, &candidate.values);
        if weight >= self.weight || !self.tried.insert(Hash::of(&candidate.bytes)) {
            return Ok(false);
        }
        let fails = (self.fails_on)(&candidate.bytes)?;
        self.idle = if fails.is_some() { 0 } else { usize::MAX / 2 };
        if fails == Some(true) {
            self.best = candidate;
            self.weight = weight;
        }
        Ok(fails == Some(true))
    }

    fn set_items(&mut self, id: VariableId, occurrence: usize, places: Range<usize>, value: i64) -> Result<bool> {
        self.attempt(0, |values| {
            values.items_mut(id, occurrence).iter_mut().take(places.end).skip(places.start).for_each(|it| *it = value)
        })
    }

    fn items(&self, id: VariableId, occurrence: usize) -> &[i64] {
        self.best.values.items(id, occurrence).unwrap_or_default()
    }

    /// Lowers a size, taking out a stretch of whatever it is the size of: long stretches first.
    fn remove(&mut self, id: VariableId, occurrence: usize) -> Result<()> {
        if !self.input.is_size(id) {
            return Ok(());
        }
        let least = self.input.variables[id].range.lo as i64;
        let size = |shrinker: &Self| shrinker.items(id, occurrence).first().map_or(least, |size| *size);
        let mut stretch = size(self) - least;
        while stretch > 0 {
            let step = if stretch <= 2 { 1 } else { stretch as usize };
            let cuts = (0..=(size(self) - stretch).max(0) as usize).rev().step_by(step).take(PLACES);
            let mut is_done = false;
            for cut in cuts {
                is_done = is_done || self.remove_stretch(id, occurrence, stretch, cut)?;
            }
            stretch = match stretch {
                _ if is_done => stretch.min(size(self) - least),
                3 => 2,
                _ => stretch / 2,
            };
        }
        Ok(())
    }

    /// Also tries moving what depends on the size: the edge count of its graph, and positions past the cut.
    fn remove_stretch(&mut self, id: VariableId, occurrence: usize, stretch: i64, cut: usize) -> Result<bool> {
        let lower =
            |values: &mut Values, id| values.items_mut(id, occurrence).iter_mut().for_each(|size| *size -= stretch);
        let variables = &self.input.variables;
        let mut graphs = variables.iter().filter_map(Variable::graph).filter(|graph| graph.nodes.mentions(id));
        let edge_count = graphs.find_map(|graph| if let Node::Variable(id) = graph.edges { Some(id) } else { None });
        let positions: Vec<_> =
            (0..variables.len()).filter(|it| variables[*it].max.mentions(id) && !self.input.is_size(*it)).collect();
        let with_dependents = |values: &mut Values| {
            [id].into_iter().chain(edge_count).for_each(|size| lower(values, size));
            for position in &positions {
                let is_local = variables[id].block > 0;
                for at in if is_local { occurrence..occurrence + 1 } else { 0..values.occurrences(*position) } {
                    let past = values.items_mut(*position, at).iter_mut().filter(|value| **value > cut as i64);
                    past.for_each(|value| *value = (*value - stretch).max(cut as i64));
                }
            }
        };
        Ok(self.attempt(cut, |values| lower(values, id))?
            || ((edge_count.is_some() || !positions.is_empty()) && self.attempt(cut, with_dependents)?))
    }

    /// Changes many items at once, which keeps their order and their coincidences.
    fn lower_together(&mut self, id: VariableId, occurrence: usize) -> Result<()> {
        let variables = &self.input.variables;
        let (zero, length) = (origin(&variables[id]), self.items(id, occurrence).len());
        if self.input.is_size(id) {
            return Ok(());
        }
        let is_amount = |id: &VariableId| !variables[*id].is_text() && !variables[*id].is_choice();
        if occurrence == 0 && is_amount(&id) {
            // A key must stay equal to its item, so this variable and all after it move as one.
            let ids: Vec<_> = (id..variables.len()).filter(|it| !self.input.is_size(*it) && is_amount(it)).collect();
            let all: Vec<_> =
                ids.iter().flat_map(|id| self.best.values.column(*id)).copied().sorted().dedup().collect();
            let position = |value| all.partition_point(|it| *it < value) as i64;
            let rank = |value| zero.saturating_add(position(value) - position(zero));
            self.attempt(0, |values| map_all(values, &ids, rank))?;
            for divisor in [1000, 10, 2] {
                while self.attempt(0, |values| map_all(values, &ids, |value| value / divisor))? {}
            }
        }
        let mut block = length;
        while block > 1 && length / block <= PLACES {
            for start in (0..length).step_by(block) {
                self.set_items(id, occurrence, start..start + block, zero)?;
            }
            block /= 2;
        }
        Ok(())
    }

    fn lower_each(&mut self, id: VariableId, occurrence: usize) -> Result<()> {
        let (zero, length) = (origin(&self.input.variables[id]), self.items(id, occurrence).len());
        if self.input.is_size(id) || length > PLACES {
            return Ok(());
        }
        for word in &self.input.variables[id].words {
            if self.set_items(id, occurrence, 0..1, word.value)? {
                break;
            }
        }
        if self.input.variables[id].is_choice() {
            return Ok(());
        }
        let counted = if self.best.values.size() <= 2 { COUNTED / self.best.values.size().pow(2) as i64 } else { 3 };
        for index in 0..length {
            let Some(&value) = self.items(id, occurrence).get(index) else { break };
            let mut try_at = |distance: u64| {
                let lowered = i128::from(zero) + i128::from(distance) * if value < zero { -1 } else { 1 };
                self.set_items(id, occurrence, index..index + 1, lowered as i64)
            };
            // Count up from the origin, then halve the rest.
            let (mut passes, mut fails) = (0, value.abs_diff(zero));
            while passes < fails {
                let next = if passes < counted as u64 { passes } else { passes + (fails - passes) / 2 };
                if try_at(next)? { fails = next } else { passes = next + 1 }
            }
        }
        Ok(())
    }
}

fn map_all(values: &mut Values, ids: &[VariableId], change: impl Fn(i64) -> i64) {
    for id in ids {
        for occurrence in 0..values.occurrences(*id) {
            values.items_mut(*id, occurrence).iter_mut().for_each(|value| *value = change(*value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::fixtures::{any_input, descriptions};
    use crate::input::tests::{PILES, described};

    /// Shrinks the first random input that `fails`, checking that every input on the way is valid.
    fn smallest(input: &Input, fails: impl Fn(&Values) -> bool) -> String {
        let start =
            (0..2000).map(|seed| any_input(input, seed)).find(|drawn| fails(&drawn.values)).expect("none fails");
        let mut fails_on = |bytes: &[u8]| Ok(Some(fails(&input.validate(bytes)?)));
        String::from_utf8(shrink(input, start, &mut fails_on).unwrap().bytes).unwrap()
    }

    #[test]
    fn every_shrunk_input_is_valid_and_small() {
        for input in descriptions() {
            let shrunk = smallest(&input, |values| values.size() >= 8);
            assert!(input.validate(shrunk.as_bytes()).unwrap().size() <= 12, "{shrunk}");
        }
    }

    #[test]
    fn a_list_keeps_its_constraints() {
        let input = described(PILES, "n % 2 == 0; sum(a) % 2 == 1").unwrap();
        assert_eq!(smallest(&input, |values| values.column(1)[0] >= 300), "2\n300 1\n");
    }

    #[test]
    fn a_number_finds_the_first_of_scattered_failures() {
        let input = described("n: {type: int, min: 1, max: 10^5}", "").unwrap();
        assert_eq!(smallest(&input, |values| values.column(0)[0] % 97 == 34), "34\n");
    }

    #[test]
    fn a_key_stays_equal_to_its_item() {
        let lines = "n: {type: int, min: 1, max: 99}, a: {type: list, length: n, min: 1, max: 10^9}, k: {type: int, min: 1, max: 10^9}";
        let is_found = |values: &Values| {
            values.column(1)[1..].contains(&values.column(2)[0]) && values.column(1)[0] < values.column(2)[0]
        };
        assert_eq!(smallest(&described(lines, "").unwrap(), is_found), "2\n1 2\n2\n");
    }

    #[test]
    fn a_graph_keeps_only_its_cycle() {
        let lines = "{n: {type: int, min: 1, max: 99}, m: {type: int, min: 0, max: 300}},
                     g: {type: graph, nodes: n, edges: m, connected: true}";
        let has_cycle = |values: &Values| values.column(1)[0] >= values.column(0)[0];
        assert!(smallest(&described(lines, "").unwrap(), has_cycle).starts_with("3 3\n"));
    }
}
