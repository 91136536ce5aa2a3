//! A place in an input that is being read, drawn or walked, at which expressions are evaluated.

use std::borrow::Cow;
use std::ops::Range;

use super::{Edge, Input, Values};
use crate::expr::{BlockId, Env, Fold, Interval, Node, Op, Over, Scope, VariableId};

/// The repetition of a block that is not entered, or the item of a list when none is meant.
const NOWHERE: usize = usize::MAX;

/// A variable that has no value here yet stands for its whole range.
pub struct Cursor<'a> {
    pub input: &'a Input,
    /// Judge a total as if every repetition still to come were like the current one.
    pub share_evenly: bool,
    pub values: Cow<'a, Values>,
    /// For each block, the current repetition and how many are complete.
    at: Vec<usize>,
    complete: Vec<usize>,
    item: usize,
    pub(super) ranges: Vec<Interval>,
    /// The range that the next variable, or its current item, is assumed to lie in during a search.
    pub(super) assumed: Option<(VariableId, Interval)>,
    totals: Vec<PartialFold<'a>>,
    reached: Option<Reached>,
    /// How often a range has stood in for a value. A fold that used one is not cached.
    guesses: usize,
}

/// The sorted nodes that were last found to be reached, for a graph, its occurrence and a start.
struct Reached {
    from: (VariableId, usize, u32),
    nodes: Vec<u32>,
}

/// A fold's result so far, so that a bound such as `sum(a)` on each of many lines is computed once.
struct PartialFold<'a> {
    fold: &'a Fold,
    at: usize,
    /// Items or repetitions taken in.
    taken: usize,
    value: Option<Interval>,
}

impl<'a> Cursor<'a> {
    /// At the start of an input that has no values yet.
    pub fn new(input: &'a Input) -> Self {
        Self::start(input, Cow::Owned(Values::new(input)), 0)
    }

    /// At the start of a complete input.
    pub fn over(input: &'a Input, values: &'a Values) -> Self {
        Self::start(input, Cow::Borrowed(values), NOWHERE)
    }

    /// Another cursor at the same place, which only reads.
    pub(super) fn view(&self) -> Cursor<'_> {
        Cursor { at: self.at.clone(), complete: self.complete.clone(), ..Cursor::over(self.input, &self.values) }
    }

    fn start(input: &'a Input, values: Cow<'a, Values>, complete: usize) -> Self {
        let mut at = vec![NOWHERE; input.blocks.len()];
        at[0] = 0;
        Self {
            input,
            share_evenly: false,
            values,
            complete: vec![complete; at.len()],
            at,
            item: NOWHERE,
            ranges: input.variables.iter().map(|variable| variable.range).collect(),
            assumed: None,
            totals: Vec::new(),
            reached: None,
            guesses: 0,
        }
    }

    /// The current occurrence of a variable.
    pub fn occurrence(&self, id: VariableId) -> usize {
        self.at[self.input.variables[id].block]
    }

    pub fn repetition(&self, block: BlockId) -> usize {
        self.at[block]
    }

    /// Empty if the variable has no value here.
    pub fn items(&self, id: VariableId) -> &[i64] {
        self.values.items(id, self.occurrence(id)).unwrap_or_default()
    }

    /// Makes a list in an expression mean this item of it or, with `None`, any.
    pub fn select_item(&mut self, index: Option<usize>) {
        self.item = index.unwrap_or(NOWHERE);
    }

    pub fn size(&mut self, node: &'a Node) -> Option<usize> {
        let size = if let Node::Number(size) = node { Some(*size) } else { node.eval(self).value() };
        size.and_then(|size| u32::try_from(size).ok()).map(|size| size as usize)
    }

    /// How many items a variable has or can have.
    pub fn length(&mut self, id: VariableId) -> Interval {
        let [rows, columns] = self.input.variables[id].extent();
        rows.eval(self).apply(Op::Mul, columns.eval(self))
    }

    pub fn push(&mut self, id: VariableId, items: &[i64], edges: &[Edge]) {
        self.values.to_mut().push(id, items, edges);
    }

    /// Takes back the latest value of a variable.
    pub fn pop(&mut self, id: VariableId) {
        self.values.to_mut().pop(id);
        let input = self.input;
        self.totals.retain(|total| !total.reads(input, id));
    }

    /// Adds `count` repetitions of `block`, each filled by `fill`, which is told its number from 0.
    pub fn repeat<E>(
        &mut self,
        block: BlockId,
        count: usize,
        mut fill: impl FnMut(&mut Self, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        for (index, repetition) in self.values.to_mut().push_run(block, count).enumerate() {
            self.at[block] = repetition;
            fill(self, index)?;
            self.complete[block] = repetition + 1;
        }
        self.at[block] = NOWHERE;
        Ok(())
    }

    /// Adds repetitions of `block` for as long as `has_more`, which is told how many there are. Gives their number.
    pub fn repeat_while<S, E>(
        &mut self,
        block: BlockId,
        state: &mut S,
        has_more: impl Fn(&mut S, usize) -> Result<bool, E>,
        fill: impl Fn(&mut S, &mut Self) -> Result<(), E>,
    ) -> Result<usize, E> {
        self.values.to_mut().push_run(block, 0);
        let mut count = 0;
        while has_more(state, count)? {
            self.at[block] = self.values.to_mut().extend_run(block);
            fill(state, self)?;
            self.complete[block] = self.at[block] + 1;
            count += 1;
        }
        self.at[block] = NOWHERE;
        Ok(count)
    }

    /// Takes back all that the current repetition of `block` holds.
    pub fn clear_repetition(&mut self, block: BlockId) {
        let input = self.input;
        self.values.to_mut().truncate(input, block, self.at[block]);
        self.reached = None;
        for inner in (block + 1..input.blocks.len()).filter(|inner| input.encloses(block, *inner)) {
            self.complete[inner] = self.values.all_repetitions(inner);
        }
        self.totals.retain(|total| !input.encloses(block, total.fold.block));
    }

    /// Brings the run of `block` that has just ended into the order that the block asks for.
    pub fn sort_repetitions(&mut self, block: BlockId) {
        let (input, run) = (self.input, self.repetitions(block).unwrap_or_default());
        let values = self.values.to_mut();
        let mut unsorted = Values::new(input);
        run.clone().for_each(|repetition| unsorted.append(input, block, values, repetition));
        let key =
            |repetition| (input.key(values, block, repetition, &input.blocks[block].sorted), repetition - run.start);
        let mut keyed: Vec<_> = run.clone().map(key).collect();
        keyed.sort_by(|a, b| input.blocks[block].order(&a.0, &b.0));
        self.reached = None;
        values.truncate(input, block, run.start);
        keyed.into_iter().for_each(|(_, repetition)| values.append(input, block, &unsorted, repetition));
        self.totals.retain(|total| !input.encloses(block, total.fold.block));
    }

    /// Visits the repetitions of `block` within the current one of its parent.
    pub fn for_each_repetition(&mut self, block: BlockId, mut visit: impl FnMut(&mut Self)) {
        for repetition in self.repetitions(block).unwrap_or_default() {
            self.at[block] = repetition;
            visit(self);
        }
        self.at[block] = NOWHERE;
    }

    /// Visits every repetition of `block` in a complete input.
    pub fn for_all(&mut self, block: BlockId, visit: &mut dyn FnMut(&mut Self)) {
        match block {
            0 => visit(self),
            _ => self.for_all(self.input.parent(block), &mut |cursor| cursor.for_each_repetition(block, &mut *visit)),
        }
    }

    pub(super) fn repetitions(&self, block: BlockId) -> Option<Range<usize>> {
        self.values.repetitions(block, self.at[self.input.parent(block)])
    }

    /// Changes the items of the latest variable.
    pub fn edit(&mut self, id: VariableId, change: impl FnOnce(&mut [i64])) {
        let occurrence = self.occurrence(id);
        change(self.values.to_mut().items_mut(id, occurrence));
        let input = self.input;
        self.totals.retain(|total| !total.reads(input, id));
    }

    /// Changes one item of the latest variable. Sums over it are kept up in constant time.
    pub fn set_item(&mut self, id: VariableId, index: usize, value: i64) {
        let (input, occurrence) = (self.input, self.occurrence(id));
        let mut totals = std::mem::take(&mut self.totals);
        totals.retain(|total| {
            !total.reads(input, id) || (total.at == self.at[total.fold.block] && total.fold.is_plain_sum())
        });
        let outer = std::mem::replace(&mut self.item, index);
        for op in [Op::Sub, Op::Add] {
            for total in totals.iter_mut().filter(|total| index < total.taken && total.reads(input, id)) {
                total.value = total.value.map(|sum| sum.apply(op, total.fold.body.eval(self)));
            }
            self.values.to_mut().items_mut(id, occurrence)[index] = value;
        }
        self.item = outer;
        self.totals = totals;
    }

    fn guess(&mut self, id: VariableId) -> Interval {
        self.guesses += 1;
        self.ranges[id]
    }

    /// Folds the first `count` terms, going on from where an earlier call stopped.
    fn total(&mut self, fold: &'a Fold, count: usize, select: impl Fn(&mut Self, usize)) -> Option<Interval> {
        let at = self.at[fold.block];
        let earlier = self.totals.iter().position(|total| std::ptr::eq(total.fold, fold));
        let earlier = earlier.map(|index| self.totals.swap_remove(index));
        let earlier = earlier.filter(|total| total.at == at && total.taken <= count);
        let mut total = earlier.unwrap_or(PartialFold { fold, at, taken: 0, value: None });
        let guesses = self.guesses;
        if let (Op::Add, Over::Items(list), 0) = (fold.op, fold.over, total.taken)
            && fold.body == Node::Variable(list)
        {
            total.value = Some(Interval::point(self.items(list).iter().map(|item| i128::from(*item)).sum::<i128>()));
            total.taken = count;
        }
        for index in total.taken..count {
            select(self, index);
            total.value = join(fold.op, total.value, Some(fold.body.eval(self)));
        }
        let value = total.value;
        if self.guesses == guesses {
            self.totals.push(PartialFold { taken: count, ..total });
        }
        value
    }

    /// The fold of `count` terms that are each like the body is now.
    fn forecast(&mut self, fold: &'a Fold, count: Interval) -> Option<Interval> {
        self.guesses += 1;
        let term = (count.hi > 0).then(|| fold.body.eval(self))?;
        Some(if fold.op == Op::Add { term.apply(Op::Mul, Interval { lo: count.lo.max(0), ..count }) } else { term })
    }

    fn fold_items(&mut self, fold: &'a Fold, list: VariableId) -> Option<Interval> {
        // An assumption about one item does not hold for the others.
        let (item, assumed) = (self.item, self.assumed);
        self.assumed = assumed.filter(|(id, _)| self.input.variables[*id].is_number());
        let value = match self.values.items(list, self.occurrence(list)) {
            Some(items) => self.total(fold, items.len(), |cursor, index| cursor.item = index),
            None => {
                self.item = NOWHERE;
                let length = self.length(list);
                self.forecast(fold, length)
            }
        };
        self.item = item;
        self.assumed = assumed;
        value
    }

    fn fold_repetitions(&mut self, fold: &'a Fold, block: BlockId) -> Option<Interval> {
        let (current, assumed) = (self.at[block], self.assumed);
        let others = self.assumed_outside(block);
        let (mut value, to_come) = match self.repetitions(block) {
            None => (None, self.input.blocks[block].count.eval(self)),
            Some(run) => {
                let complete = self.complete[block].min(run.end);
                self.assumed = others;
                let past = self.total(fold, complete - run.start, |cursor, index| cursor.at[block] = run.start + index);
                self.at[block] = complete;
                self.assumed = assumed;
                let open = (run.end - complete) as i128;
                let now = if self.share_evenly { open } else { open.min(1) };
                let present = if open > 0 { self.forecast(fold, Interval::point(now)) } else { None };
                (join(fold.op, past, present), Interval::point(open - now))
            }
        };
        if to_come.value() != Some(0) {
            let places = std::mem::take(&mut self.at);
            let inside = |(other, at): (usize, &usize)| if self.input.encloses(block, other) { NOWHERE } else { *at };
            self.at = places.iter().enumerate().map(inside).collect();
            self.assumed = others;
            value = join(fold.op, value, self.forecast(fold, to_come));
            self.at = places;
        }
        self.at[block] = current;
        self.assumed = assumed;
        value
    }

    /// An assumption about a variable of `block` holds for the current repetition only.
    fn assumed_outside(&self, block: BlockId) -> Option<(VariableId, Interval)> {
        self.assumed.filter(|(id, _)| !self.input.encloses(block, self.input.variables[*id].block))
    }

    /// A fold over the repetitions of `block` before the current one, or over the last of them.
    fn fold_back(&mut self, fold: &'a Fold, block: BlockId) -> Option<Interval> {
        let (current, assumed) = (self.at[block], self.assumed);
        let is_previous = fold.over == Over::Previous(block);
        let before = self.index(Over::Repetitions(block)).apply(Op::Sub, Interval::point(1));
        self.assumed = self.assumed_outside(block);
        let value = match before.value().map(|before| before as usize) {
            Some(0) => None,
            Some(_) if is_previous => {
                self.at[block] = current - 1;
                Some(fold.body.eval(self))
            }
            Some(before) => self.total(fold, before, |cursor, index| cursor.at[block] = current - before + index),
            None => self.forecast(fold, if is_previous { Interval::new(0, 1) } else { before }),
        };
        self.at[block] = current;
        self.assumed = assumed;
        value
    }
}

fn join(op: Op, a: Option<Interval>, b: Option<Interval>) -> Option<Interval> {
    a.zip(b).map(|(a, b)| a.apply(op, b)).or(a).or(b)
}

impl PartialFold<'_> {
    /// Whether the current items of variable `id` are part of it.
    fn reads(&self, input: &Input, id: VariableId) -> bool {
        let is_past = self.fold.over.block().is_some_and(|block| input.encloses(block, input.variables[id].block));
        !is_past && self.fold.body.mentions(id)
    }
}

impl<'a> Env<'a> for Cursor<'a> {
    fn variable(&mut self, id: VariableId) -> Interval {
        if let Some((_, range)) = self.assumed.filter(|(tried, _)| *tried == id) {
            self.guesses += 1;
            return range;
        }
        let index = if self.input.variables[id].is_number() { 0 } else { self.item };
        match self.items(id).get(index) {
            Some(value) => Interval::point(*value),
            None => self.guess(id),
        }
    }

    /// A negative index counts from the end.
    fn item(&mut self, list: VariableId, index: Interval) -> Interval {
        let Some((items, index)) = self.values.items(list, self.occurrence(list)).zip(index.value()) else {
            return self.guess(list);
        };
        let index = usize::try_from(if index < 0 { index + items.len() as i128 } else { index });
        index.ok().and_then(|index| items.get(index)).map_or(Interval::UNKNOWN, |item| Interval::point(*item))
    }

    fn fold(&mut self, fold: &'a Fold) -> Interval {
        let value = match fold.over {
            Over::Items(list) => self.fold_items(fold, list),
            Over::Repetitions(block) => self.fold_repetitions(fold, block),
            Over::Before(block) | Over::Previous(block) => self.fold_back(fold, block),
        };
        value.unwrap_or(if fold.op == Op::Add { Interval::point(0) } else { Interval::UNKNOWN })
    }

    fn reaches(&mut self, id: VariableId, [from, to]: [Interval; 2]) -> Interval {
        let (graph, occurrence) =
            (self.input.variables[id].graph().expect("the parser checked it"), self.occurrence(id));
        let first = Interval::point(graph.first);
        let (from, to) = (from.apply(Op::Sub, first), to.apply(Op::Sub, first));
        let (Some(start), Some(_)) = (from.value(), self.values.items(id, occurrence)) else {
            self.guesses += 1;
            return Interval::new(0, 1);
        };
        let Ok(start) = u32::try_from(start) else { return Interval::point(0) };
        let known = self.reached.take().filter(|reached| reached.from == (id, occurrence, start));
        let Reached { nodes, .. } = self.reached.insert(known.unwrap_or_else(|| {
            let mut nodes = graph.reached(self.values.edges(id, occurrence), start);
            nodes.sort_unstable();
            Reached { from: (id, occurrence, start), nodes }
        }));
        let up_to = |end: i128| nodes.partition_point(|node| i128::from(*node) <= end) as i128;
        let among = up_to(to.hi) - up_to(to.lo - 1);
        Interval::new((among == to.count()).into(), (among > 0).into())
    }

    fn index(&mut self, over: Over) -> Interval {
        let count = match over {
            Over::Items(_) if self.item != NOWHERE => return Interval::point(self.item as i128 + 1),
            Over::Items(list) => self.length(list),
            Over::Repetitions(block) | Over::Before(block) | Over::Previous(block) => {
                if let Some(run) = self.repetitions(block).filter(|run| run.contains(&self.at[block])) {
                    return Interval::point((self.at[block] - run.start + 1) as i128);
                }
                self.input.blocks[block].count.eval(self)
            }
        };
        self.guesses += 1;
        Interval::new(1, count.hi.max(1))
    }
}
