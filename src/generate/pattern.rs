//! Edge cases for many values: the items of a list, string or grid, or a number on repeated lines.
//!
//! A pattern gives any one item without the others, so the same patterns serve all of these.

use super::pick;
use super::random::Bits;
use crate::expr::Interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub arrangement: Arrangement,
    pub window: Window,
    pub deviation: Deviation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    Random,
    Least,
    Greatest,
    Equal,
    Ascending,
    Descending,
    Peak,
    Valley,
    Alternating,
    /// The two ends of the window, the upper one in so many of sixteen.
    Ends(u8),
    /// As many of one end as of the other, starting low and ending high, as brackets do.
    Balanced,
    Few,
    Runs,
    Periodic,
    Mirrored,
    /// The Thue-Morse word, on which hashing modulo a power of two collides.
    ThueMorse,
    /// In a grid, one corridor that winds through it, of the upper value or the lower.
    Winding(bool),
    /// Copied from an earlier list.
    Copy(CopiedPart),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CopiedPart {
    Start,
    End,
    Inside,
    Reversed,
    Scattered,
    Shuffled,
}

/// The part of the range that values come from. The key is an earlier number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Window {
    Whole,
    /// So many values at the bottom, at the top, or round zero.
    Low(u8),
    High(u8),
    Zero(u8),
    /// Up to 2 to this power from zero, or from a random value that all variables share.
    Magnitude(u8),
    Cluster(u8),
    Negative,
    Positive,
    /// About as many values as items, so that some coincide.
    Crowded,
    Magnitudes,
    PowersOfTwo,
    FromKey,
    UpToKey,
    RoundKey,
    /// Some of the items add up to about the key.
    ShareOfKey,
}

/// A small change to an otherwise regular arrangement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deviation {
    None,
    /// A number goes to the far end of the range; a character becomes the next one.
    Odd(Place),
    /// The last item repeats the first.
    Twin,
    /// The first item gives one to the last, which keeps the total.
    Trade,
    Key(Place),
    KeyAbsent,
    /// The first and last items add up to the key.
    KeyInTwo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    First,
    Middle,
    Last,
    Anywhere,
}

/// The items that a pattern is to give values to.
#[derive(Clone, Copy)]
pub struct Slots {
    pub count: usize,
    /// The length of a row; `count` unless it is a grid.
    pub columns: usize,
    pub range: Interval,
    pub is_text: bool,
    pub key: i128,
    pub bits: Bits,
    /// The same for every variable of an input.
    pub shared_bits: Bits,
}

impl Pattern {
    pub const RANDOM: Self = Self::new(Arrangement::Random, Window::Whole);

    pub const fn new(arrangement: Arrangement, window: Window) -> Self {
        Self { arrangement, window, deviation: Deviation::None }
    }

    pub const fn with(self, deviation: Deviation) -> Self {
        Self { deviation, ..self }
    }

    pub fn item(self, slots: &Slots, index: usize) -> i128 {
        self.deviated(slots, index, |index| self.arranged(slots, self.window.of(slots), index))
    }

    /// `earlier` is the list to copy from, if the arrangement is a copy.
    pub fn items(self, slots: &Slots, earlier: &[i64]) -> Vec<i64> {
        let window = self.window.of(slots);
        let plain = |index| match self.arrangement {
            Arrangement::Copy(part) if !earlier.is_empty() => earlier[part.source(slots, earlier.len(), index)].into(),
            _ => self.arranged(slots, window, index),
        };
        (0..slots.count).map(|index| slots.range.nearest(self.deviated(slots, index, plain)) as i64).collect()
    }

    fn arranged(self, slots: &Slots, window: Interval, index: usize) -> i128 {
        let Slots { count, columns, bits, .. } = *slots;
        let end = |upper: bool| if upper { window.hi } else { window.lo };
        let random = |draw: usize| self.window.sample(window, bits.at(draw));
        // The `step`th of `steps` equal slices, so that a ramp needs no sorting.
        let ramp = |step: usize, steps: usize| {
            let edge = |step: usize| window.lo + window.count() * step as i128 / steps as i128;
            bits.at(index).within(Interval::new(edge(step), (edge(step + 1) - 1).max(edge(step))))
        };
        let from_edge = index.min(count - 1 - index);
        match self.arrangement {
            Arrangement::Random | Arrangement::Copy(_) => random(index),
            Arrangement::Least => window.lo,
            Arrangement::Greatest => window.hi,
            Arrangement::Equal => random(0),
            Arrangement::Ascending => ramp(index, count),
            Arrangement::Descending => ramp(count - 1 - index, count),
            Arrangement::Peak => ramp(from_edge, count.div_ceil(2)),
            Arrangement::Valley => ramp((count - 1) / 2 - from_edge, count.div_ceil(2)),
            Arrangement::Alternating => end((index / columns + index % columns + bits.below(2)) % 2 == 1),
            Arrangement::Ends(upper) => end(bits.at(index).below(16) < upper.into()),
            Arrangement::Balanced => {
                end((index + if from_edge < 2 { 0 } else { bits.at(index / 2).below(2) }) % 2 == 1)
            }
            Arrangement::Few => random(count + bits.at(index).below(2 + bits.below(3))),
            Arrangement::Runs => random(index / (2 + bits.below(count.isqrt()))),
            Arrangement::Periodic => random(index % (2 + bits.below(count.ilog2() as usize / 2 + 1))),
            Arrangement::Mirrored => random(from_edge),
            Arrangement::ThueMorse => end(index.count_ones() % 2 == 1),
            Arrangement::Winding(upper) => {
                let (row, column) = (index / columns, index % columns);
                end(upper == (row % 2 == 0 || column == if row % 4 == 1 { columns - 1 } else { 0 }))
            }
        }
    }

    fn deviated(self, slots: &Slots, index: usize, plain: impl Fn(usize) -> i128) -> i128 {
        let Slots { range, key, .. } = *slots;
        let (value, last) = (plain(index), slots.count - 1);
        match self.deviation {
            Deviation::Twin if index == last => plain(0),
            Deviation::Trade if index == 0 || index == last => {
                let step = if plain(0) > range.lo && plain(last) < range.hi { 1 } else { -1 };
                value + if index == 0 { -step } else { step }
            }
            Deviation::Odd(place) if index == place.index(slots) => match slots.is_text {
                true => value + if value < range.hi { 1 } else { -1 },
                false if value - range.lo < range.hi - value => range.hi,
                false => range.lo,
            },
            Deviation::Key(place) if index == place.index(slots) => key,
            Deviation::KeyAbsent if value == key => key + if key < range.hi { 1 } else { -1 },
            Deviation::KeyInTwo if index == 0 || index == last => {
                let part = slots.bits.within(range.prefer(key - range.hi, key - range.lo));
                if index == 0 { part } else { key - part }
            }
            _ => value,
        }
    }
}

impl Window {
    fn of(self, slots: &Slots) -> Interval {
        let Slots { range, key, .. } = *slots;
        let (origin, count) = (range.nearest(0), slots.count as i128);
        let (lo, hi) = match self {
            Self::Whole | Self::Magnitudes | Self::PowersOfTwo => return range,
            Self::Low(values) => (range.lo, range.lo + i128::from(values) - 1),
            Self::High(values) => (range.hi - i128::from(values) + 1, range.hi),
            Self::Zero(reach) => (origin - i128::from(reach), origin + i128::from(reach)),
            Self::Magnitude(exponent) => (origin - (1 << exponent), origin + (1 << exponent)),
            Self::Cluster(exponent) => {
                let centre = slots.shared_bits.within(range);
                (centre - (1 << exponent), centre + (1 << exponent))
            }
            Self::Negative => (range.lo, -1),
            Self::Positive => (1, range.hi),
            Self::Crowded => (origin - count, origin + count),
            Self::FromKey => (key, range.hi),
            Self::UpToKey => (range.lo, key),
            Self::RoundKey => (key - 2, key + 2),
            Self::ShareOfKey => (0, (key * 4 / count.max(5)).max(origin + 2)),
        };
        range.prefer(lo, hi)
    }

    fn sample(self, window: Interval, bits: Bits) -> i128 {
        match self {
            Self::Magnitudes => bits.of_any_magnitude(window),
            Self::PowersOfTwo => window.nearest(pick::power_of_two(window, bits) + bits.below(3) as i128 - 1),
            _ => bits.within(window),
        }
    }
}

impl Place {
    fn index(self, slots: &Slots) -> usize {
        match self {
            Self::First => 0,
            // Just off the centre, where a change spoils a mirror of either parity.
            Self::Middle => (slots.count / 2).saturating_sub(1),
            Self::Last => slots.count - 1,
            Self::Anywhere => slots.bits.at(usize::MAX).below(slots.count),
        }
    }
}

impl CopiedPart {
    /// Which of `length` earlier items to copy. A longer copy goes round again.
    fn source(self, slots: &Slots, length: usize, index: usize) -> usize {
        let spare = length.abs_diff(slots.count);
        let shift = |by: usize| if slots.count > length { index + length - by % length } else { index + by };
        match self {
            Self::Start => index % length,
            Self::End => shift(spare) % length,
            Self::Inside => shift(slots.bits.below(spare + 1)) % length,
            Self::Reversed => length - 1 - index % length,
            Self::Scattered => index * length / slots.count,
            Self::Shuffled => (slots.bits.below(length) + index * 2_654_435_761) % length,
        }
    }
}
