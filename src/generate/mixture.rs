//! Random plans. Each has one idea for its values, since a mix of all ideas in one input is only noise.

use super::catalog::Catalog;
use super::graph_shape::{Density, GraphShape, Labels, Skeleton};
use super::pattern::{Arrangement, Pattern, Window};
use super::phrase::Phrase;
use super::pick::{HIGHEST, LOWEST, Pick, ZERO};
use super::plan::Plan;
use super::random::Random;
use super::wish::{Scale, Wish};
use crate::expr::VariableId;
use crate::input::Structure;

/// How far from zero the values of a tiny input lie. Few values make for ties and coincidences.
const REACHES: [u8; 10] = [1, 2, 3, 3, 5, 5, 9, 9, 20, 60];

impl Catalog<'_> {
    pub fn any_plan(&self, scale: Scale, random: &mut Random) -> Plan {
        let mut plan = match random.below(8) {
            0..=2 if scale == Scale::Tiny => return self.tiny_plan(random),
            0 | 3 => {
                let window = self.shared_window(random);
                let plan = self.plan(scale, |id| self.amount_or_any(id, Wish::within(window), scale, random));
                Plan { is_round: window != Window::Whole, ..plan }
            }
            4 => {
                let plan = self.plan(scale, |id| self.amount_or_any(id, self.any_level(id, random), scale, random));
                Plan { is_round: true, ..plan }
            }
            _ => self.mixed_plan(scale, random),
        };
        plan.is_round |= random.one_in(2);
        // One size keeps the scale, and the others need not grow with it.
        let sizes: Vec<_> = self.input.sizes().collect();
        if sizes.len() > 1 && random.one_in(2) {
            let kept = random.choose(&sizes);
            for id in sizes.into_iter().filter(|id| *id != kept) {
                let smaller = Scale::ALL[random.below(scale as usize + 1)];
                plan.wishes[id] = Wish::of(if random.one_in(5) { LOWEST } else { smaller.pick() });
            }
        }
        self.proportion(&mut plan, random.below(60));
        plan
    }

    /// A few items with a few values. Most wrong ideas fail on such an input, but on only one in a hundred.
    pub fn tiny_plan(&self, random: &mut Random) -> Plan {
        let size = random.choose(&[3, 4, 5, 5, 6, 6, 8, 8, 12, 16]);
        let window = if random.one_in(6) { self.shared_window(random) } else { Window::Zero(random.choose(&REACHES)) };
        let mut plan = self.plan(Scale::Tiny, |id| {
            let amount = match random.below(10) {
                _ if self.profiles[id].is_size => return Wish::of(Pick::UpTo(size)),
                0 => self.any_wish(id, Scale::Tiny, random),
                1 => self.any_level(id, random),
                2 => Wish::within(Window::Zero(random.choose(&REACHES))),
                _ => Wish::within(window),
            };
            self.amount_or_any(id, amount, Scale::Tiny, random)
        });
        plan.is_round = true;
        self.proportion(&mut plan, random.below(60));
        plan
    }

    /// Random values with no pattern, as in a statement's example.
    pub fn ordinary_plan(&self, scale: Scale, random: &mut Random) -> Plan {
        let window = random.choose(&[Window::Zero(20), Window::Zero(99), Window::Whole]);
        let is_lone = self.is_flat() && self.profiles.len() == 1;
        let amount = if is_lone { Wish::of(scale.pick()) } else { Wish::within(window) };
        let mut plan = self.plan(scale, |id| self.amount_or_any(id, amount, scale, random));
        self.proportion(&mut plan, random.below(60));
        plan
    }

    /// Any mix of edge cases and ordinary values.
    fn mixed_plan(&self, scale: Scale, random: &mut Random) -> Plan {
        let mut plan = self.plan(scale, |id| self.any_wish(id, scale, random));
        let has_cases = self.profiles.iter().any(|profile| profile.counts_cases);
        plan.varied = random.below(3) < if has_cases { 2 } else { 1 };
        plan.in_unison = random.one_in(6);
        if self.is_flat() && (self.numbers().count() == 1 || random.one_in(2)) {
            let pick = if scale == Scale::Full { Pick::Percent(95, 100) } else { scale.pick() };
            self.numbers().filter(|id| self.is_amount(*id)).for_each(|id| plan.wishes[id] = Wish::of(pick));
        }
        plan
    }

    /// Whether its values are numbers that can be large or small, and it is no size.
    fn is_amount(&self, id: VariableId) -> bool {
        let variable = &self.input.variables[id];
        !(self.profiles[id].is_size || variable.is_text() || variable.is_choice() || variable.earlier.is_some())
    }

    /// `amount` for a variable that it suits.
    fn amount_or_any(&self, id: VariableId, amount: Wish, scale: Scale, random: &mut Random) -> Wish {
        let any = self.any_wish(id, scale, random);
        if self.is_amount(id) { Wish { graph_shape: any.graph_shape, ..amount } } else { any }
    }

    /// Values of one magnitude, or close to each other.
    fn shared_window(&self, random: &mut Random) -> Window {
        let ranges = self.ids().filter(|id| self.is_amount(*id)).map(|id| self.input.variables[id].range);
        let digits = ranges.map(|range| range.count().max(1).ilog2() as usize).max().unwrap_or(0);
        match random.below(5) {
            0 => Window::Whole,
            1 | 2 => Window::Magnitude(random.below(digits + 1) as u8),
            _ => Window::Cluster(random.below(digits + 1).min(random.below(digits + 1)) as u8),
        }
    }

    /// Least, zero, tiny, middling or greatest, a constant, or close to an earlier number.
    fn any_level(&self, id: VariableId, random: &mut Random) -> Wish {
        let (variable, profile) = (&self.input.variables[id], &self.profiles[id]);
        let level = |pick, arrangement, window| Wish { pattern: Pattern::new(arrangement, window), ..Wish::of(pick) };
        match random.below(10) {
            0 => level(LOWEST, Arrangement::Least, Window::Whole),
            1 => level(HIGHEST, Arrangement::Greatest, Window::Whole),
            2 => level(ZERO, Arrangement::Equal, Window::Zero(0)),
            3 | 4 if !profile.constants.is_empty() => Wish::of(Pick::Constant),
            5 | 6 if variable.is_number() && !profile.neighbours.is_empty() => {
                Wish::of(Pick::Close(random.below(4) as u8))
            }
            3 | 5 | 7 => Wish::within(Window::Zero(random.choose(&REACHES))),
            4 | 8 => Wish::within(Window::Magnitudes),
            _ => Wish::within(Window::Whole),
        }
    }

    pub fn any_wish(&self, id: VariableId, scale: Scale, random: &mut Random) -> Wish {
        let (variable, profile) = (&self.input.variables[id], &self.profiles[id]);
        if profile.is_size {
            // Repetitions get mixed sizes, which stay small in a small input.
            let mixed = if scale < Scale::Large { Pick::Between(0, 4) } else { Pick::AnyMagnitude };
            return Wish::of(if variable.block > 0 && random.one_in(4) { mixed } else { scale.pick() });
        }
        let mut wish = random.choose(&profile.cases);
        if variable.is_choice() || variable.earlier.is_some() {
            return if random.one_in(2) { Wish::of(Pick::Anywhere) } else { wish };
        }
        if variable.is_number() && random.one_in(2) {
            let small = Pick::Between(-12, 12);
            let usual = if scale <= Scale::Small { [small, small] } else { [Pick::Anywhere, Pick::AnyMagnitude] };
            wish = Wish::of(random.choose(&usual));
        } else if random.one_in(2) {
            let small = [Window::Zero(3), Window::Zero(9), Window::Crowded, Window::Whole];
            let windows = if variable.is_text() { [2, 2, 3, 255].map(Window::Low) } else { small };
            let arrangement = match variable.structure {
                Structure::Grid { .. } if variable.is_text() => Arrangement::Ends(3 + random.below(11) as u8),
                _ => Arrangement::Random,
            };
            wish.pattern = Pattern::new(arrangement, random.choose(&windows));
        }
        if variable.is_text() && variable.list().is_some() {
            wish.phrase = self.any_phrase(id, random);
        }
        if variable.graph().is_some() && random.one_in(2) {
            wish.graph_shape = GraphShape {
                skeleton: random.choose(&[Skeleton::Random, Skeleton::Deep, Skeleton::Bare]),
                labels: random.choose(&[Labels::Shuffled, Labels::EndsKept]),
                density: random.choose(&[Density::Sparse(-1), Density::Sparse(1), Density::Double, Density::Any]),
                ..wish.graph_shape
            };
        }
        wish
    }

    fn any_phrase(&self, id: VariableId, random: &mut Random) -> Option<Phrase> {
        let profile = &self.profiles[id];
        let edits = random.choose(&[0, 0, 1, 1, 1, 2]);
        match random.below(10) {
            0 | 1 if !profile.texts.is_empty() => Some(Phrase::Reused),
            2 | 3 => Some(Phrase::Joined),
            // Random text over a few letters has every short word in it anyway.
            _ if profile.words.is_empty() || self.input.variables[id].alphabet.len() <= 3 => None,
            0 | 4..=6 => Some(Phrase::Inside(edits)),
            7 => Some(Phrase::Word(edits)),
            _ => None,
        }
    }
}
