//! Sequences of calls that grow a structure, drain it, and come back to the same keys.
//!
//! A drawn input gives the number of calls and the edge cases of each argument. Its calls are then drawn again, in
//! phases that each favour one method, with arguments that come from a few keys or repeat earlier ones.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::draw::{self, Choices, Drawn};
use super::goal::NumberGoal;
use super::random::{Bits, Random};
use crate::expr::{BlockId, Interval, Node, VariableId};
use crate::input::{Cursor, Earlier, Edge, Graph, Input, Values, Variable};
use crate::kinds::{Argument, Calls, Method};
use crate::problem::Problem;
use crate::store::{Hash, Key};

/// One input in so many keeps its calls, which follow the patterns of any other choice.
const UNCHANGED: usize = 6;

/// `input` is the problem's, perhaps narrowed. Unless the problem is a class, nothing changes.
pub fn rearranged(problem: &Problem, input: &Input, drawn: Drawn, seed: Hash) -> Drawn {
    let Some(calls) = problem.kind.calls() else { return drawn };
    let mut random = Random::new(Key::new("calls").hash(seed).finish());
    if random.one_in(UNCHANGED) {
        return drawn;
    }
    let count = drawn.values.occurrences(calls.method);
    let most = random.choose(&[2, 2, 4, 2 + count / 8]);
    let capacity = 1 + random.below(most) + usize::from(random.one_in(2));
    let mut choices = CallChoices {
        calls,
        original: &drawn.values,
        phases: phases(calls, &mut random),
        habits: habits(calls, input, capacity, &mut random),
        keys: BTreeMap::new(),
        capacity: (!random.one_in(4)).then_some(capacity),
        random,
        call: 0,
        count,
        planned: None,
    };
    draw::draw(input, &mut choices).unwrap_or(drawn)
}

/// Where the values of one variable come from.
#[derive(Clone, Copy, Default)]
struct Habit<'a> {
    /// They are among so many, which the arguments of this name share.
    keys: Option<(&'a str, usize)>,
    /// The percentage that repeat an earlier argument.
    revisits: usize,
    /// Whether a new value is a random one, and not the original input's.
    is_random: bool,
}

/// One for each variable. A few more keys than the `capacity` make a bounded structure drop some and miss them.
fn habits<'a>(calls: &'a Calls, input: &Input, capacity: usize, random: &mut Random) -> Vec<Habit<'a>> {
    let arguments = || calls.methods.iter().flat_map(|method| &method.signature.arguments);
    let mut key_counts = BTreeMap::new();
    for name in arguments().map(|argument| &*argument.typed_name).unique() {
        let is_shared = arguments().filter(|argument| argument.typed_name == name).count() > 1;
        let count = capacity + random.choose(&[1, 1, 2, capacity]);
        key_counts.extend((random.below(6) < if is_shared { 4 } else { 1 }).then_some((name, count)));
    }
    let mut habits = vec![Habit::default(); input.variables.len()];
    for Method { signature, .. } in &calls.methods {
        // A question is mostly about something that is there.
        let shares = if signature.returns.is_empty() { [0, 0, 15, 50] } else { [15, 50, 85, 85] };
        for Argument { typed_name: name, variable, .. } in &signature.arguments {
            let keys = key_counts.get(&**name).map(|count| (&**name, *count));
            habits[*variable] = Habit { keys, revisits: random.choose(&shares), is_random: random.one_in(2) };
        }
    }
    habits
}

/// For each phase, the methods to draw from, the favoured one several times.
fn phases(calls: &Calls, random: &mut Random) -> Vec<Vec<i64>> {
    let words = |is_wanted: &dyn Fn(&Method) -> bool| {
        calls.methods.iter().filter(|it| is_wanted(it)).map(|it| it.word).collect_vec()
    };
    let all = words(&|_| true);
    let observers = words(&|method| method.signature.prints());
    let with_arguments = words(&|method| !method.signature.arguments.is_empty());
    let adders = words(&|method| !method.signature.arguments.is_empty() && method.signature.returns.is_empty());
    let mut favourites = [adders, with_arguments].into_iter().find(|it| !it.is_empty());
    if random.one_in(3) {
        return vec![[all, favourites.unwrap_or_default()].concat(), observers];
    }
    let mut phases = Vec::new();
    for _ in 0..random.choose(&[1, 2, 2, 2, 3, 4, 4, 8]) {
        let candidates = favourites.take().unwrap_or_else(|| all.clone());
        let favourite = random.choose(&candidates);
        let mut phase = vec![favourite; random.choose(&[2, 4, 8])];
        if !random.one_in(5) {
            phase.extend(all.iter().filter(|_| !random.one_in(3)));
            phase.push(random.choose(&observers));
        }
        phases.push(phase);
        favourites =
            Some(all.iter().copied().filter(|word| *word != favourite).collect_vec()).filter(|it| !it.is_empty());
    }
    // What was done last must be looked at too.
    phases.push(observers);
    phases
}

struct CallChoices<'a> {
    calls: &'a Calls,
    original: &'a Values,
    random: Random,
    phases: Vec<Vec<i64>>,
    habits: Vec<Habit<'a>>,
    /// The keys so far, by the name of their arguments.
    keys: BTreeMap<&'a str, Vec<Vec<i64>>>,
    /// What the constructor's numbers are at most, if they are to be small enough for the calls to reach them.
    capacity: Option<usize>,
    /// The current call, and how many there are.
    call: usize,
    count: usize,
    /// The items that the last length was chosen for.
    planned: Option<Vec<i64>>,
}

impl CallChoices<'_> {
    fn method(&mut self) -> i64 {
        let last = self.phases.len() - 1;
        let phase = if self.call > 0 && self.call + 1 == self.count { last } else { self.call * last / self.count };
        self.random.choose(&self.phases[phase])
    }

    /// The items of a variable. `range` is that of each item.
    fn value(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> Vec<i64> {
        let Habit { keys, revisits, .. } = self.habits[id];
        let Some((name, count)) = keys else {
            let revisited = (self.random.below(100) < revisits).then(|| self.revisited(cursor, id)).flatten();
            return revisited.unwrap_or_else(|| self.new_value(cursor, id, range));
        };
        let wanted = self.random.below(count);
        if let Some(key) = self.keys.entry(name).or_default().get(wanted) {
            return key.clone();
        }
        let mut key = self.new_value(cursor, id, range);
        for _ in 0..4 {
            if self.keys[name].contains(&key) {
                key = self.random_value(cursor, id, range);
            }
        }
        self.keys.entry(name).or_default().push(key.clone());
        key
    }

    fn new_value(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> Vec<i64> {
        let original = self.original.items(id, cursor.values.occurrences(id)).filter(|_| !self.habits[id].is_random);
        original.map_or_else(|| self.random_value(cursor, id, range), <[i64]>::to_vec)
    }

    fn random_value(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> Vec<i64> {
        let length = length_of(cursor.input, id).map(|length| length.range);
        let length = length.map_or(1, |range| range.nearest(range.lo + self.random.below(5) as i128));
        (0..length).map(|_| self.any_item(cursor, id, range)).collect()
    }

    /// Mostly an argument of the same name, and now and then one that is only nearly the same.
    fn revisited(&mut self, cursor: &Cursor, id: VariableId) -> Option<Vec<i64>> {
        let arguments = || self.calls.methods.iter().flat_map(|method| &method.signature.arguments);
        let own = arguments().find(|argument| argument.variable == id)?;
        let variables = &cursor.input.variables;
        let is_like = |other: &&Argument| {
            let [own, other] = [id, other.variable].map(|id| &variables[id]);
            (own.is_text(), own.is_number(), own.decimals) == (other.is_text(), other.is_number(), other.decimals)
        };
        let mut sources =
            arguments().filter(is_like).filter(|it| cursor.values.occurrences(it.variable) > 0).collect_vec();
        let is_namesake = |other: &&Argument| other.typed_name == own.typed_name;
        if sources.iter().any(|other| is_namesake(other) && other.variable != id) && !self.random.one_in(10) {
            sources.retain(is_namesake);
        }
        if sources.len() > 1 && self.random.one_in(2) {
            sources.retain(|other| other.variable != id);
        }
        let source = sources.get(self.random.below(sources.len()))?.variable;
        let count = cursor.values.occurrences(source);
        let places = [0, count - 1, count - 1 - self.random.below(count.min(4)), self.random.below(count)];
        let occurrence = places[self.random.below(8).min(3)];
        let mut items = cursor.values.items(source, occurrence)?.to_vec();
        match self.random.below(12) {
            0 | 1 if variables[id].is_text() => items.truncate(1 + self.random.below(items.len())),
            2 if variables[id].is_text() => items.extend(items.first().copied()),
            0 if !variables[id].is_choice() => {
                items.iter_mut().for_each(|it| *it = it.saturating_add(self.random.choose(&[-1, 1])))
            }
            _ => {}
        }
        Some(items)
    }

    fn any_item(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> i64 {
        let variable = &cursor.input.variables[id];
        match (&variable.alphabet[..], &variable.words[..]) {
            ([], []) if self.random.one_in(2) => self.random.bits().within(range) as i64,
            ([], []) => self.random.bits().of_any_magnitude(range) as i64,
            ([], words) => words[self.random.below(words.len())].value,
            // Few letters, so that strings have parts in common.
            ([b' ', letters @ ..] | letters, _) => self.random.choose(&letters[..letters.len().min(3)]).into(),
        }
    }
}

/// The variable that is its length, if the input does not state that.
fn length_of(input: &Input, id: VariableId) -> Option<&Variable> {
    let before = id.checked_sub(1)?;
    (*input.variables[id].extent()[1] == Node::Variable(before))
        .then(|| &input.variables[before])
        .filter(|it| it.is_length())
}

impl Choices for CallChoices<'_> {
    fn number(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal {
        let variable = &cursor.input.variables[id];
        let is_amount = variable.decimals == 0 && !variable.is_choice() && !cursor.input.is_size(id);
        let value = match self.capacity {
            _ if id == self.calls.method => self.method(),
            _ if id == self.calls.count => self.count as i64,
            Some(most) if variable.block == 0 && is_amount => {
                most as i64 - if id == 0 { 0 } else { self.random.below(most) as i64 }
            }
            _ if variable.is_length() => {
                let items = self.value(cursor, id + 1, cursor.input.variables[id + 1].range);
                self.planned.insert(items).len() as i64
            }
            _ => {
                let value = self.value(cursor, id, range).first().copied();
                value.filter(|value| range.contains(*value)).unwrap_or_else(|| self.any_item(cursor, id, range))
            }
        };
        NumberGoal::Near(value.into())
    }

    fn items(&mut self, cursor: &Cursor, id: VariableId, [rows, columns]: [usize; 2], range: Interval) -> Vec<i64> {
        let planned = self.planned.take().filter(|_| length_of(cursor.input, id).is_some());
        let mut items = planned.unwrap_or_else(|| self.value(cursor, id, range));
        items.retain(|item| range.contains(*item));
        items.resize_with(rows * columns, || self.any_item(cursor, id, range));
        items
    }

    fn edges(&mut self, id: VariableId, _: &Graph, nodes: usize, count: usize) -> Option<Vec<Edge>> {
        let edges = self.original.edges(id, 0);
        (edges.len() == count && edges.iter().flatten().all(|node| (*node as usize) < nodes)).then(|| edges.into())
    }

    fn earlier(&mut self, _: &Cursor, _: VariableId, _: Earlier, candidates: Range<usize>) -> usize {
        candidates.start + self.random.below(candidates.len())
    }

    fn enter(&mut self, block: BlockId, index: usize, count: usize) {
        if block == self.calls.block {
            self.call = index;
            self.count = count;
        }
    }

    fn shares_evenly(&self) -> bool {
        true
    }

    fn bits(&mut self) -> Bits {
        self.random.bits()
    }
}
