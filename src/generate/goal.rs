//! What is asked of one number, before the rules have their say.

use crate::expr::Interval;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberGoal {
    Near(i128),
    /// So many legal values above the least, or below the greatest.
    FromLow(u32),
    FromHigh(u32),
}
