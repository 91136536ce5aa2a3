//! A plan for one input: what is wished of each variable.

use std::ops::Range;

use super::catalog::Catalog;
use super::draw::{self, Choices, DrawError, Drawn};
use super::goal::NumberGoal;
use super::pattern::{Arrangement, Slots};
use super::phrase::{Composer, Phrase};
use super::pick::{Coincidence, Pick};
use super::random::{Bits, Random};
use super::wish::{Scale, Wish};
use crate::expr::{BlockId, Interval, Scope, VariableId};
use crate::input::{Cursor, Earlier, Edge, Graph};
use crate::store::{Hash, Key};

/// How often a plan is tried, each time further from its extremes.
const ATTEMPTS: u32 = 6;

#[derive(Clone, Debug)]
pub struct Plan {
    /// One for each variable.
    pub wishes: Vec<Wish>,
    pub scale: Scale,
    /// Each repetition gets wishes of its own.
    pub varied: bool,
    /// Patterns share their randomness, so that variables coincide.
    pub in_unison: bool,
    /// Decimals are whole numbers or quarters. Ties are common among those, and no rounding error decides them.
    pub is_round: bool,
    pub shares_evenly: bool,
}

impl Plan {
    /// The same plan and seed always give the same input.
    pub fn draw(&self, catalog: &Catalog, seed: Hash) -> Result<Drawn, DrawError> {
        let mut failures = 0;
        loop {
            let mut random = Random::new(Key::new("attempt").hash(seed).bytes([failures as u8]).finish());
            let unison = random.bits();
            let bits = self.wishes.iter().map(|_| if self.in_unison { unison } else { random.bits() }).collect();
            let repetitions = vec![(0, 1); catalog.input.blocks.len()];
            let mut choices = PlanChoices {
                catalog,
                plan: self.clone(),
                random,
                bits,
                shared_bits: unison,
                repetitions,
                failures,
                composed: vec![None; self.wishes.len()],
            };
            failures += 1;
            match draw::draw(catalog.input, &mut choices) {
                Err(DrawError::Unmet(_)) if failures < ATTEMPTS && (failures < 2 || self.scale < Scale::Large) => {}
                outcome => return outcome,
            }
        }
    }
}

/// The choices that a plan makes.
struct PlanChoices<'a> {
    catalog: &'a Catalog<'a>,
    plan: Plan,
    random: Random,
    /// Each variable's own randomness.
    bits: Vec<Bits>,
    shared_bits: Bits,
    /// For each string, the phrase that its length was chosen for.
    composed: Vec<Option<Vec<i64>>>,
    /// For each block, the current repetition and how many there are.
    repetitions: Vec<(usize, usize)>,
    /// How many attempts have failed. Each moves the numbers further from their extremes.
    failures: u32,
}

impl PlanChoices<'_> {
    /// The items of the earlier variable that this one draws on.
    fn drawn_on<'v>(&self, cursor: &'v Cursor, id: VariableId, among: &[VariableId]) -> &'v [i64] {
        let Some(source) = among.get(self.bits[id].below(among.len())) else { return &[] };
        cursor.values.items(*source, cursor.occurrence(*source)).unwrap_or_else(|| cursor.values.column(*source))
    }

    fn slots(&self, cursor: &Cursor, id: VariableId, [rows, columns]: [usize; 2], range: Interval) -> Slots {
        let key = self.drawn_on(cursor, id, &self.catalog.profiles[id].keys).last().map_or(0, |key| (*key).into());
        let is_text = cursor.input.variables[id].is_text();
        Slots {
            count: rows * columns,
            columns,
            range,
            is_text,
            key,
            bits: self.bits[id],
            shared_bits: self.shared_bits,
        }
    }

    /// The step between the values that a variable gets, and its range in such steps.
    fn in_steps(&self, id: VariableId, range: Interval) -> (i128, Interval) {
        let variable = &self.catalog.input.variables[id];
        if variable.decimals == 0 || !self.plan.is_round {
            return (1, range);
        }
        let is_fine = self.shared_bits.below(4) == 0;
        let step = variable.exact_steps(range).take(1 + 2 * usize::from(is_fine)).last();
        step.map_or((1, range), |step| (step, range.multiples_of(step)))
    }

    fn compose(&mut self, cursor: &Cursor, id: VariableId, phrase: Phrase) -> Option<Vec<i64>> {
        let profile = &self.catalog.profiles[id];
        let letters = self.catalog.letters(id, cursor.input.variables[id].range);
        let earlier = profile
            .texts
            .get(self.random.below(profile.texts.len()))
            .and_then(|other| cursor.values.items(*other, self.random.below(cursor.values.occurrences(*other))));
        Composer { words: &profile.words, letters: &letters, random: &mut self.random }.compose(phrase, earlier)
    }

    /// The length of the phrase that a string is to be, unless that is to lie within a long one.
    fn phrase_length(&mut self, cursor: &Cursor, length: VariableId) -> Option<usize> {
        let id = self.catalog.profiles[length].length_of?;
        let phrase = self.plan.wishes[id]
            .phrase
            .filter(|phrase| self.plan.scale <= Scale::Small || *phrase == Phrase::Reused)?;
        self.composed[id] = self.compose(cursor, id, phrase);
        self.composed[id].as_ref().map(Vec::len)
    }

    fn text(
        &mut self,
        cursor: &Cursor,
        id: VariableId,
        size: [usize; 2],
        letters: &[i64],
        earlier: &[i64],
    ) -> Vec<i64> {
        // Text is laid out as positions in its alphabet.
        let position = |code: &i64| letters.iter().position(|letter| letter == code).unwrap_or(0) as i64;
        let slots = self.slots(cursor, id, size, Interval::new(0, letters.len() as i128 - 1));
        let positions = self.plan.wishes[id].pattern.items(&slots, &earlier.iter().map(position).collect::<Vec<_>>());
        let mut text: Vec<_> = positions.into_iter().map(|position| letters[position as usize]).collect();
        let phrase = self.composed[id].take().or_else(|| self.compose(cursor, id, self.plan.wishes[id].phrase?));
        if let Some(phrase) = phrase {
            let spare = text.len().saturating_sub(phrase.len());
            let start = [0, spare, self.random.below(spare + 1)][self.random.below(3)];
            text[start..].iter_mut().zip(phrase).for_each(|(place, code)| *place = code);
        }
        // Most ways of reading a line would lose a space at either end of it.
        for row in text.chunks_mut(size[1]) {
            for end in [0, size[1] - 1] {
                if row[end] == i64::from(b' ') {
                    row[end] = letters[letters.len() / 2];
                }
            }
        }
        text
    }

    fn numbers(
        &mut self,
        cursor: &Cursor,
        id: VariableId,
        size: [usize; 2],
        range: Interval,
        earlier: &[i64],
    ) -> Vec<i64> {
        let wish = self.plan.wishes[id];
        if wish.pick == Some(Pick::Constant) {
            let constant =
                |index| Pick::Constant.value(range, &self.catalog.profiles[id].constants, self.bits[id].at(index));
            return (0..size[0] * size[1]).map(|index| constant(index) as i64).collect();
        }
        let (step, steps) = if earlier.is_empty() { self.in_steps(id, range) } else { (1, range) };
        let slots = self.slots(cursor, id, size, steps);
        let mut items = wish.pattern.items(&Slots { key: slots.key / step, ..slots }, earlier);
        items.iter_mut().for_each(|item| *item *= step as i64);
        items
    }

    fn goal(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal {
        let (wish, profile) = (self.plan.wishes[id], &self.catalog.profiles[id]);
        let (index, count) = self.repetitions[cursor.input.variables[id].block];
        if let Some((other, times, plus)) = wish.tied_to
            && let [other] = cursor.items(other)
        {
            return NumberGoal::Near(i128::from(*other) * times + plus);
        }
        if let Some(length) = self.phrase_length(cursor, id) {
            return NumberGoal::Near(length as i128);
        }
        let (unit, steps) = self.in_steps(id, range);
        let Some(mut pick) = wish.pick else {
            let slots = self.slots(cursor, id, [1, count], steps);
            return NumberGoal::Near(wish.pattern.item(&Slots { key: slots.key / unit, ..slots }, index) * unit);
        };
        let earlier = match pick {
            Pick::Coincidence(_) => self.drawn_on(cursor, id, &profile.coincidences),
            Pick::Close(_) => {
                let neighbour = self.drawn_on(cursor, id, &profile.neighbours);
                &neighbour[neighbour.len().saturating_sub(1)..]
            }
            Pick::Constant => &profile.constants,
            _ => &[],
        };
        let is_slow = match pick {
            Pick::Coincidence(coincidence) => coincidence.reads_all() && earlier.len() > 100,
            _ => matches!(pick, Pick::Prime | Pick::PrimeSquared),
        };
        if is_slow && count > 100 && !self.random.one_in(count / 20) {
            pick = Pick::Coincidence(Coincidence::Any);
        }
        let mut step = || if self.failures == 0 { 0 } else { self.random.below(1 << self.failures.div_ceil(2)) as u32 };
        match pick {
            Pick::Exactly(NumberGoal::FromLow(steps)) => NumberGoal::FromLow(steps + step()),
            Pick::Exactly(NumberGoal::FromHigh(steps)) => NumberGoal::FromHigh(steps + step()),
            Pick::Exactly(goal) => goal,
            Pick::Close(_) => {
                let neighbour: Vec<_> = earlier.iter().map(|value| value / unit as i64).collect();
                NumberGoal::Near(pick.value(steps, &neighbour, self.random.bits()) * unit)
            }
            Pick::Coincidence(_) | Pick::Constant => NumberGoal::Near(pick.value(range, earlier, self.random.bits())),
            _ => NumberGoal::Near(pick.value(steps, earlier, self.random.bits()) * unit),
        }
    }
}

impl Choices for PlanChoices<'_> {
    fn number(&mut self, cursor: &Cursor, id: VariableId, range: Interval) -> NumberGoal {
        let words = cursor.input.variables[id].words.iter().map(|word| i128::from(word.value));
        let words: Vec<_> = words.filter(|value| range.contains(*value)).collect();
        if words.is_empty() {
            return self.goal(cursor, id, range);
        }
        // A choice is laid out as positions among its words.
        let positions = Interval::new(0, words.len() as i128 - 1);
        match self.goal(cursor, id, positions) {
            NumberGoal::Near(position) => NumberGoal::Near(words[positions.nearest(position) as usize]),
            goal => goal,
        }
    }

    fn earlier(&mut self, cursor: &Cursor, id: VariableId, _: Earlier, candidates: Range<usize>) -> usize {
        let positions = Interval::new(0, candidates.len() as i128 - 1);
        candidates.start + self.goal(cursor, id, positions).within(positions) as usize
    }

    fn items(&mut self, cursor: &Cursor, id: VariableId, size: [usize; 2], range: Interval) -> Vec<i64> {
        let pattern = self.plan.wishes[id].pattern;
        let originals = &self.catalog.profiles[id].originals;
        let earlier = if matches!(pattern.arrangement, Arrangement::Copy(_)) {
            self.drawn_on(cursor, id, originals)
        } else {
            &[]
        };
        let letters = self.catalog.letters(id, range);
        let items = match letters.is_empty() {
            true => self.numbers(cursor, id, size, range, earlier),
            false => self.text(cursor, id, size, &letters, earlier),
        };
        self.bits[id] = self.bits[id].at(usize::MAX - 1);
        items
    }

    fn edges(&mut self, id: VariableId, graph: &Graph, nodes: usize, count: usize) -> Option<Vec<Edge>> {
        self.plan.wishes[id].graph_shape.edges(graph, nodes, count, &mut self.random)
    }

    fn enter(&mut self, block: BlockId, index: usize, count: usize) {
        // The values in an alternative form a pattern across the repetitions around it.
        let input = self.catalog.input;
        let (index, count) =
            if input.is_alternative(block) { self.repetitions[input.parent(block)] } else { (index, count) };
        self.repetitions[block] = (index, count);
        for (id, variable) in input.variables.iter().enumerate() {
            if variable.block == block && self.plan.varied {
                self.plan.wishes[id] = self.catalog.any_wish(id, self.plan.scale, &mut self.random);
            }
            if variable.block == block && index == 0 && (variable.is_number() || variable.earlier.is_some()) {
                self.bits[id] = self.bits[id].at(usize::MAX - 1);
            }
        }
    }

    fn shares_evenly(&self) -> bool {
        self.plan.shares_evenly
    }

    fn bits(&mut self) -> Bits {
        self.random.bits()
    }
}
