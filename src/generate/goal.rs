//! What is asked of one number, before the rules have their say.

use crate::expr::Interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberGoal {
    Near(i128),
    /// So many legal values above the least, or below the greatest.
    FromLow(u32),
    FromHigh(u32),
}

impl NumberGoal {
    /// Where it leads if all of `range` is legal.
    pub fn within(self, range: Interval) -> i128 {
        range.nearest(match self {
            Self::Near(value) => value,
            Self::FromLow(steps) => range.lo + i128::from(steps),
            Self::FromHigh(steps) => range.hi - i128::from(steps),
        })
    }
}
