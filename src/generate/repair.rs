//! Makes a list meet its rules, changing as little as it can so that its shape survives.

use std::collections::HashMap;

use super::random::Bits;
use crate::expr::{Fold, Interval, Node, VariableId};
use crate::input::{Cursor, ItemTest, Rule};

/// How many items may be looked at for a rule that has to be computed afresh after each change.
const WORK: usize = 2_000_000;
/// A repair gives up after so many items in a row that were of no help.
const STALL: usize = 200;

/// From this distance on, a total needs many items to move the same way.
const FAR: i128 = 64;
/// How far from a wish the quick test looks for a legal value.
const NEARBY: i64 = 8;

/// Where each value of a distinct list is.
type Places = HashMap<i64, usize>;

/// The variable being drawn, with the rules on each of its items and those on all of them together.
pub struct ListRepair<'a, 'r> {
    pub id: VariableId,
    pub range: Interval,
    pub each: &'r [&'a Rule],
    pub whole: &'r [&'a Rule],
    /// The quick form of `each`, if it has one.
    pub test: Option<&'r ItemTest>,
}

impl<'a> ListRepair<'a, '_> {
    fn is_distinct(&self, cursor: &Cursor) -> bool {
        cursor.input.variables[self.id].list().is_some_and(|list| list.distinct)
    }

    /// Makes each item legal, and the list distinct, sorted or a match of its pattern if it is to be.
    pub fn fit(&self, cursor: &mut Cursor<'a>, items: &mut [i64]) -> Option<()> {
        let variable = &cursor.input.variables[self.id];
        let sort = |items: &mut [i64]| variable.list().inspect(|list| list.sort(items));
        sort(items);
        let fitted = match self.is_distinct(cursor) {
            true => self.fit_distinct(cursor, items).or_else(|| self.fit_by_swaps(cursor, items)),
            false => self.fit_each(cursor, items),
        };
        cursor.select_item(None);
        sort(items);
        fitted?;
        variable.pattern.as_ref().map_or(Some(()), |pattern| pattern.fit(items, &variable.alphabet))
    }

    /// For a list with no value to spare, such as a permutation: an item that breaks a rule trades places.
    fn fit_by_swaps(&self, cursor: &mut Cursor<'a>, items: &mut [i64]) -> Option<()> {
        Self { each: &[], test: None, ..*self }.fit_distinct(cursor, items)?;
        let mut is_legal = |index, item: i64| {
            cursor.select_item(Some(index));
            cursor.may_lie_in(self.id, self.each, Interval::point(item))
        };
        for index in 0..items.len() {
            if !is_legal(index, items[index]) {
                let mut others = (1..items.len().min(STALL)).map(|step| (index + step) % items.len());
                let other = others.find(|other| is_legal(index, items[*other]) && is_legal(*other, items[index]))?;
                items.swap(index, other);
            }
        }
        Some(())
    }

    /// The legal value nearest to `wish`, if the quick test finds one close by.
    fn nearby(&self, cursor: &Cursor, wish: i64) -> Option<i64> {
        let (test, variable) = (self.test?, &cursor.input.variables[self.id]);
        let is_legal =
            |value: &i64| self.range.contains(*value) && test.surely_passes(*value) && variable.spells(*value);
        (0..2 * NEARBY)
            .filter_map(|step| wish.checked_add(if step % 2 == 0 { step / 2 } else { -1 - step / 2 }))
            .find(is_legal)
    }

    fn fit_each(&self, cursor: &mut Cursor<'a>, items: &mut [i64]) -> Option<()> {
        let variable = &cursor.input.variables[self.id];
        for (index, item) in items.iter_mut().enumerate() {
            *item = self.range.nearest((*item).into()) as i64;
            if self.each.is_empty() && variable.spells(*item) {
                continue;
            }
            if let Some(legal) = self.nearby(cursor, *item) {
                *item = legal;
                continue;
            }
            cursor.select_item(Some(index));
            if variable.spells(*item) && cursor.may_lie_in(self.id, self.each, Interval::point(*item)) {
                continue;
            }
            let range = cursor.bounds(self.id, self.each)?;
            // Wrapping round keeps `a <= b` from making half the pairs equal.
            let wish = i128::from(*item);
            let wish = if range.contains(wish) { wish } else { range.lo + (wish - range.lo).rem_euclid(range.count()) };
            *item = cursor.nearest_legal(self.id, self.each, range, wish)? as i64;
        }
        Some(())
    }

    /// Pushes equal items apart and keeps their ranks: upwards first, then back down from the top of the range.
    fn fit_distinct(&self, cursor: &mut Cursor<'a>, items: &mut [i64]) -> Option<()> {
        let is_plain = self.each.is_empty() && !cursor.input.variables[self.id].is_text();
        let mut legal = |index: usize, from: i128, to: i128| match self.range.contains(from) {
            true if is_plain => Some(from),
            true => {
                cursor.select_item(Some(index));
                cursor.first_legal(self.id, self.each, from, to)
            }
            false => None,
        };
        let mut ranked: Vec<_> = items.iter().copied().zip(0..).collect();
        ranked.sort_unstable();
        let Interval { lo: mut floor, hi: mut ceiling } = self.range;
        for (item, index) in &mut ranked {
            let value = legal(*index, floor.max((*item).into()), ceiling).unwrap_or(ceiling);
            *item = value as i64;
            floor = value + 1;
        }
        for (item, index) in ranked.iter_mut().rev() {
            let value = legal(*index, ceiling.min((*item).into()), self.range.lo)?;
            *item = value as i64;
            ceiling = value - 1;
        }
        ranked.into_iter().for_each(|(item, index)| items[index] = item);
        Some(())
    }

    /// Changes the stored list until the rules on the whole of it can hold.
    pub fn fit_whole(&self, cursor: &mut Cursor<'a>, bits: Bits) -> Option<()> {
        if self.distance(cursor) == 0 {
            return Some(());
        }
        let length = cursor.items(self.id).len();
        let original = cursor.items(self.id).to_vec();
        if self.change_items(cursor, bits, length.min(4)) > 0 {
            cursor.edit(self.id, |stored| stored.copy_from_slice(&original));
            self.scale_items(cursor, &original);
            let is_recomputed = |fold: &Fold| !fold.is_plain_sum() && fold.body.mentions(self.id);
            let is_slow = self.whole.iter().any(|rule| rule.node.any_fold(is_recomputed));
            let tries = if is_slow { length.min(WORK / 16 / length.max(1)) } else { length };
            for round in 0..2 {
                self.change_items(cursor, bits.at(round), tries);
            }
        }
        (self.distance(cursor) == 0).then_some(())
    }

    fn distance(&self, cursor: &mut Cursor<'a>) -> i128 {
        let of_rule =
            |rule: &&'a Rule| if cursor.allows(rule, Some(self.id)) { 0 } else { rule.node.distance(cursor).max(1) };
        self.whole.iter().map(of_rule).fold(0, i128::saturating_add)
    }

    /// Draws all items towards one end of the range, by the share that a total needs, estimated from a small move.
    fn scale_items(&self, cursor: &mut Cursor<'a>, original: &[i64]) {
        const PROBE: f64 = 0.125;
        if cursor.input.variables[self.id].is_text() {
            return;
        }
        let start = self.distance(cursor);
        let apply = |cursor: &mut Cursor<'a>, end: i128, share: f64| {
            let moved = |item: &i64| (end + ((i128::from(*item) - end) as f64 * (1.0 - share)) as i128) as i64;
            let mut items: Vec<_> = original.iter().map(moved).collect();
            self.fit(cursor, &mut items)?;
            cursor.edit(self.id, |stored| stored.copy_from_slice(&items));
            Some(self.distance(cursor))
        };
        let mut ends = vec![self.range.nearest(0), self.range.lo, self.range.hi];
        ends.dedup();
        for end in ends {
            if let Some(tried) = apply(cursor, end, PROBE).filter(|tried| (1..start).contains(tried)) {
                let share = (PROBE * start as f64 / (start - tried) as f64).min(1.0);
                // Rounding can leave an inequality just short, so a little further is tried first.
                let further = [share + (1.0 - share) / 16.0, share + (1.0 - share) / 2.0, 1.0];
                let is_met = further.into_iter().any(|more| apply(cursor, end, more) == Some(0));
                if is_met || apply(cursor, end, share).is_some_and(|distance| distance < start) {
                    return;
                }
            }
        }
        cursor.edit(self.id, |stored| stored.copy_from_slice(original));
    }

    /// Gives the items that the rules name, then `tries` scattered ones, the best of a few likely values.
    fn change_items(&self, cursor: &mut Cursor<'a>, bits: Bits, tries: usize) -> i128 {
        let (id, length) = (self.id, cursor.items(self.id).len());
        let distinct = self.is_distinct(cursor);
        let (mut named, mut constants) = (Vec::new(), Vec::new());
        for rule in self.whole.iter().filter(|_| length > 0) {
            rule.node.walk(&mut |node| match node {
                Node::Item(list, index) if *list == id => {
                    named.extend(index.eval(cursor).value().map(|index| index.rem_euclid(length as i128) as usize));
                }
                Node::Number(_) | Node::Variable(_) => constants.extend(node.eval(cursor).value()),
                _ => {}
            });
        }
        // The stride is a prime above any length, so no item comes up twice.
        let scattered = (0..tries).map(|step| (bits.below(length) + step * 2_654_435_761) % length);
        let mut places: Places = cursor.items(id).iter().copied().zip(0..).take_while(|_| distinct).collect();
        let mut distance = self.distance(cursor);
        let mut progress = (0, distance);
        // While a total is far off, the way that helped the last item is the only one tried.
        let mut direction = None;
        for (step, index) in named.into_iter().chain(scattered).enumerate() {
            if distance < progress.1 {
                progress = (step, distance);
            }
            if distance == 0 || step > progress.0 + STALL {
                break;
            }
            let (old, before) = (i128::from(cursor.items(id)[index]), distance);
            if let Some(sign) = direction.filter(|_| distance > FAR && step < progress.0 + STALL / 2) {
                distance = self.try_value(cursor, &mut places, index, old + sign * distance, distance);
                continue;
            }
            let near = [old - 1, old + 1, old - distance, old + distance, self.range.lo, self.range.hi];
            let anywhere = (distance > 1).then(|| self.any_value(cursor, bits.at(index)));
            for wish in anywhere.into_iter().chain(near).chain(constants.iter().copied()) {
                if distance > 0 {
                    distance = self.try_value(cursor, &mut places, index, wish, distance);
                }
            }
            let moved = i128::from(cursor.items(id)[index]) - old;
            direction = (moved != 0 && moved.abs() == before - distance).then(|| moved.signum());
        }
        if let Some(list) = cursor.input.variables[id].list().filter(|list| list.sorted) {
            cursor.edit(id, |items| list.sort(items));
        }
        self.distance(cursor)
    }

    fn any_value(&self, cursor: &Cursor, bits: Bits) -> i128 {
        match cursor.input.variables[self.id].alphabet.as_slice() {
            [] => cursor.items(self.id)[bits.below(cursor.items(self.id).len())].into(),
            letters => letters[bits.below(letters.len())].into(),
        }
    }

    /// Keeps the change if the distance falls below `best`. In a distinct list, two items may trade their values.
    fn try_value(&self, cursor: &mut Cursor<'a>, places: &mut Places, index: usize, wish: i128, best: i128) -> i128 {
        let (id, old) = (self.id, cursor.items(self.id)[index]);
        cursor.select_item(Some(index));
        let nearby = self.nearby(cursor, self.range.nearest(wish) as i64);
        let new = nearby.or_else(|| cursor.nearest_legal(id, self.each, self.range, wish).map(|new| new as i64));
        cursor.select_item(None);
        let Some(new) = new.filter(|new| *new != old) else { return best };
        let other = places.get(&new).copied();
        let put = |cursor: &mut Cursor<'a>, here, there| {
            cursor.set_item(id, index, here);
            other.inspect(|other| cursor.set_item(id, *other, there));
        };
        put(cursor, new, old);
        let changed = self.distance(cursor);
        if changed >= best {
            put(cursor, old, new);
            return best;
        }
        if places.remove(&old).is_some() {
            places.extend([(new, index)].into_iter().chain(other.map(|other| (old, other))));
        }
        changed
    }
}
