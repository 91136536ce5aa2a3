//! Edge cases for one number.

use super::goal::NumberGoal;
use super::random::Bits;
use crate::expr::{Interval, is_prime};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Exactly(NumberGoal),
    Anywhere,
    /// Between these two, if the range has such values.
    Between(i128, i128),
    /// At most this, or else just above the least. The higher values are the likelier.
    UpTo(i128),
    /// Between these percentages of the range.
    Percent(u8, u8),
    /// From 32 to a quarter of the greatest, with each number of digits as likely.
    Middling,
    AnyMagnitude,
    /// The greatest power of a base in range, or any, plus an offset.
    TopPower(i128, i128),
    AnyPower(i128),
    /// A large square plus an offset, where a floating-point root goes wrong.
    Square(i128),
    Prime,
    PrimeSquared,
    /// A number with many divisors.
    Smooth,
    MultipleOf(i128),
    Coincidence(Coincidence),
    /// At most 2 to this power from an earlier number or size.
    Close(u8),
    /// A number in the reference, its neighbour or its multiple.
    Constant,
}

/// A number that coincides with something in an earlier variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coincidence {
    First,
    Last,
    Any,
    /// Next to an item, and not itself one.
    Absent,
    /// The least or greatest item, plus an offset.
    Least(i128),
    Greatest(i128),
    Twice,
    /// It shares a large factor with an item.
    SharedFactor,
    Negated,
    SumOfTwo,
    SumOfRun,
    SumOfSome,
    Total(i128),
}

pub const LOWEST: Pick = Pick::Exactly(NumberGoal::FromLow(0));
pub const HIGHEST: Pick = Pick::Exactly(NumberGoal::FromHigh(0));
pub const SECOND_LOWEST: Pick = Pick::Exactly(NumberGoal::FromLow(1));
pub const SECOND_HIGHEST: Pick = Pick::Exactly(NumberGoal::FromHigh(1));
pub const ZERO: Pick = near(0);

pub const fn near(value: i128) -> Pick {
    Pick::Exactly(NumberGoal::Near(value))
}

impl Pick {
    /// `earlier` holds the values that a coincidence, a close number or a constant draws on.
    pub fn value(self, range: Interval, earlier: &[i64], bits: Bits) -> i128 {
        let top = range.hi.max(2);
        let high = || bits.within(Interval::new(top - top / 16, top));
        let wish = match self {
            Self::Exactly(goal) => Some(goal.within(range)),
            Self::Anywhere => None,
            Self::Between(lo, hi) => {
                let lo = lo.min(range.hi - (hi - lo)).max(range.lo);
                Some(bits.within(range.prefer(lo, hi.max(lo + 3))))
            }
            Self::UpTo(most) => {
                let window = range.prefer(range.lo, most.max(range.lo + 2));
                Some(bits.at(0).within(window).max(bits.at(1).within(window)))
            }
            Self::Close(exponent) => {
                let offset = bits.within(Interval::new(-1 << exponent, 1 << exponent));
                Coincidence::Any.of(earlier, bits.at(0)).map(|value| range.nearest(value + offset))
            }
            Self::Constant => Coincidence::Any.of(earlier, bits.at(0)).map(|constant| match bits.below(5) {
                0 => constant - 1,
                1 => constant + 1,
                2 if constant != 0 => bits.at(1).of_any_magnitude(range) / constant * constant,
                _ => constant,
            }),
            Self::Percent(from, to) => {
                let at = |percent| range.lo + (range.count() - 1) * i128::from(percent) / 100;
                Some(bits.within(Interval::new(at(from), at(to))))
            }
            Self::Middling => Some(bits.of_any_magnitude(range.prefer(32, range.hi / 4))),
            Self::AnyMagnitude => Some(bits.of_any_magnitude(range)),
            Self::TopPower(base, offset) => Some(base.pow((top - offset).max(1).ilog(base)) + offset),
            Self::AnyPower(offset) => Some(power_of_two(range, bits) + offset),
            Self::Square(offset) => Some(high().isqrt().pow(2) + offset),
            Self::Prime => Some(prime_up_to(high())),
            Self::PrimeSquared => Some(prime_up_to(high().isqrt()).pow(2)),
            Self::Smooth => Some(smooth_up_to(top)),
            Self::MultipleOf(step) => Some(bits.within(range.prefer(step, range.hi)) / step * step),
            Self::Coincidence(coincidence) => coincidence.of(earlier, bits.at(0)),
        };
        wish.filter(|wish| range.contains(*wish)).unwrap_or_else(|| bits.within(range))
    }
}

impl Coincidence {
    fn of(self, items: &[i64], bits: Bits) -> Option<i128> {
        let item = |index: usize| items.get(index).copied().map(i128::from);
        let any = |draw| bits.at(draw).below(items.len());
        let sum = |items: &[i64]| items.iter().copied().map(i128::from).sum::<i128>();
        Some(match self {
            Self::First => item(0)?,
            Self::Last => item(items.len().checked_sub(1)?)?,
            Self::Any => item(any(0))?,
            Self::Absent => {
                let mut beside = (0..8).filter_map(|draw| items.get(any(draw))?.checked_add([1, -1][draw % 2]));
                beside.find(|value| !items.contains(value))?.into()
            }
            Self::Least(offset) => i128::from(*items.iter().min()?) + offset,
            Self::Greatest(offset) => i128::from(*items.iter().max()?) + offset,
            Self::Twice => 2 * item(any(0))?,
            Self::SharedFactor => {
                let item = item(any(0))?;
                (3..99).find(|factor| item % factor == 0).map_or(item, |factor| item / factor * (factor - 1))
            }
            Self::Negated => -item(any(0))?,
            Self::SumOfTwo => item(any(0))? + item(any(1))?,
            Self::SumOfRun => sum(items.get(any(0).min(any(1))..=any(0).max(any(1)))?),
            Self::SumOfSome => (0..items.len()).filter(|index| bits.at(*index).below(2) == 0).filter_map(item).sum(),
            Self::Total(offset) => sum(items) + offset,
        })
    }

    /// Whether it reads every item, which would be too slow on each of many lines.
    pub fn reads_all(self) -> bool {
        use Coincidence::*;
        !matches!(self, First | Last | Any | Twice | SharedFactor | Negated | SumOfTwo)
    }
}

/// A power of two or its negative, most often one at which a machine integer or a float ends.
pub fn power_of_two(range: Interval, bits: Bits) -> i128 {
    let is_negative = range.hi <= 0 || (range.lo < 0 && bits.at(1).below(2) == 0);
    let top = if is_negative { -range.lo } else { range.hi }.max(1).ilog2();
    let widths = [7, 8, 15, 16, 24, 31, 32, 53];
    let exponent = match widths.partition_point(|width| *width <= top) {
        fitting @ 1.. if bits.at(2).below(2) == 0 => widths[bits.at(3).below(fitting)],
        _ => bits.at(3).below(top as usize + 1) as u32,
    };
    if is_negative { -(1 << exponent) } else { 1 << exponent }
}

fn prime_up_to(limit: i128) -> i128 {
    (2..=limit).rev().find(|number| is_prime(*number as u64)).unwrap_or(2)
}

fn smooth_up_to(limit: i128) -> i128 {
    let factors = [2, 3, 2, 5, 2, 3, 7, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37];
    factors.into_iter().fold(1, |product, factor| if product * factor <= limit { product * factor } else { product })
}
