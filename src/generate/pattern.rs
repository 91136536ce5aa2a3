//! Edge cases for many values: the items of a list, string or grid, or a number on repeated lines.
//!
//! A pattern gives any one item without the others, so the same patterns serve all of these.

use super::pick;
use super::random::Bits;
use crate::expr::Interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub shape: Shape,
    pub window: Window,
    pub twist: Twist,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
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
    /// Taken from an earlier list.
    Copy(Part),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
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

/// A small change to an otherwise regular shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twist {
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

/// What a pattern is laid on.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub count: usize,
    /// The length of a row; `count` unless it is a grid.
    pub columns: usize,
    pub range: Interval,
    pub is_text: bool,
    pub key: i128,
    pub bits: Bits,
}

impl Pattern {
    pub const RANDOM: Self = Self::new(Shape::Random, Window::Whole);

    pub const fn new(shape: Shape, window: Window) -> Self {
        Self { shape, window, twist: Twist::None }
    }

    pub const fn with(self, twist: Twist) -> Self {
        Self { twist, ..self }
    }

    pub fn item(self, canvas: &Canvas, index: usize) -> i128 {
        self.twisted(canvas, index, |index| self.shaped(canvas, self.window.of(canvas), index))
    }

    /// `earlier` is the list to copy from, if the shape is a copy.
    pub fn items(self, canvas: &Canvas, earlier: &[i64]) -> Vec<i64> {
        let window = self.window.of(canvas);
        let plain = |index| match self.shape {
            Shape::Copy(part) if !earlier.is_empty() => earlier[part.source(canvas, earlier.len(), index)].into(),
            _ => self.shaped(canvas, window, index),
        };
        (0..canvas.count).map(|index| canvas.range.nearest(self.twisted(canvas, index, plain)) as i64).collect()
    }

    fn shaped(self, canvas: &Canvas, window: Interval, index: usize) -> i128 {
        let Canvas { count, columns, bits, .. } = *canvas;
        let end = |upper: bool| if upper { window.hi } else { window.lo };
        let random = |draw: usize| self.window.sample(window, bits.at(draw));
        // The `step`th of `steps` equal slices, so that a ramp needs no sorting.
        let ramp = |step: usize, steps: usize| {
            let edge = |step: usize| window.lo + window.count() * step as i128 / steps as i128;
            bits.at(index).within(Interval::new(edge(step), (edge(step + 1) - 1).max(edge(step))))
        };
        let from_edge = index.min(count - 1 - index);
        match self.shape {
            Shape::Random | Shape::Copy(_) => random(index),
            Shape::Least => window.lo,
            Shape::Greatest => window.hi,
            Shape::Equal => random(0),
            Shape::Ascending => ramp(index, count),
            Shape::Descending => ramp(count - 1 - index, count),
            Shape::Peak => ramp(from_edge, count.div_ceil(2)),
            Shape::Valley => ramp((count - 1) / 2 - from_edge, count.div_ceil(2)),
            Shape::Alternating => end((index / columns + index % columns + bits.below(2)) % 2 == 1),
            Shape::Ends(upper) => end(bits.at(index).below(16) < upper.into()),
            Shape::Balanced => end((index + if from_edge < 2 { 0 } else { bits.at(index / 2).below(2) }) % 2 == 1),
            Shape::Few => random(count + bits.at(index).below(2 + bits.below(3))),
            Shape::Runs => random(index / (2 + bits.below(count.isqrt()))),
            Shape::Periodic => random(index % (2 + bits.below(count.ilog2() as usize / 2 + 1))),
            Shape::Mirrored => random(from_edge),
            Shape::ThueMorse => end(index.count_ones() % 2 == 1),
            Shape::Winding(upper) => {
                let (row, column) = (index / columns, index % columns);
                end(upper == (row % 2 == 0 || column == if row % 4 == 1 { columns - 1 } else { 0 }))
            }
        }
    }

    fn twisted(self, canvas: &Canvas, index: usize, plain: impl Fn(usize) -> i128) -> i128 {
        let Canvas { range, key, .. } = *canvas;
        let (value, last) = (plain(index), canvas.count - 1);
        match self.twist {
            Twist::Twin if index == last => plain(0),
            Twist::Trade if index == 0 || index == last => {
                let step = if plain(0) > range.lo && plain(last) < range.hi { 1 } else { -1 };
                value + if index == 0 { -step } else { step }
            }
            Twist::Odd(place) if index == place.index(canvas) => match canvas.is_text {
                true => value + if value < range.hi { 1 } else { -1 },
                false if value - range.lo < range.hi - value => range.hi,
                false => range.lo,
            },
            Twist::Key(place) if index == place.index(canvas) => key,
            Twist::KeyAbsent if value == key => key + if key < range.hi { 1 } else { -1 },
            Twist::KeyInTwo if index == 0 || index == last => {
                let part = canvas.bits.within(range.prefer(key - range.hi, key - range.lo));
                if index == 0 { part } else { key - part }
            }
            _ => value,
        }
    }
}

impl Window {
    fn of(self, canvas: &Canvas) -> Interval {
        let Canvas { range, key, .. } = *canvas;
        let (origin, count) = (range.nearest(0), canvas.count as i128);
        let (lo, hi) = match self {
            Self::Whole | Self::Magnitudes | Self::PowersOfTwo => return range,
            Self::Low(values) => (range.lo, range.lo + i128::from(values) - 1),
            Self::High(values) => (range.hi - i128::from(values) + 1, range.hi),
            Self::Zero(reach) => (origin - i128::from(reach), origin + i128::from(reach)),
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
    fn index(self, canvas: &Canvas) -> usize {
        match self {
            Self::First => 0,
            // Just off the centre, where a change spoils a mirror of either parity.
            Self::Middle => (canvas.count / 2).saturating_sub(1),
            Self::Last => canvas.count - 1,
            Self::Anywhere => canvas.bits.at(usize::MAX).below(canvas.count),
        }
    }
}

impl Part {
    /// Which of `length` earlier items to copy. A longer copy goes round again.
    fn source(self, canvas: &Canvas, length: usize, index: usize) -> usize {
        let spare = length.abs_diff(canvas.count);
        let shift = |by: usize| if canvas.count > length { index + length - by % length } else { index + by };
        match self {
            Self::Start => index % length,
            Self::End => shift(spare) % length,
            Self::Inside => shift(canvas.bits.below(spare + 1)) % length,
            Self::Reversed => length - 1 - index % length,
            Self::Scattered => index * length / canvas.count,
            Self::Shuffled => (canvas.bits.below(length) + index * 2_654_435_761) % length,
        }
    }
}
