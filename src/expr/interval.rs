//! Ranges of integers. An operation's result holds every value that its operands can give.

use super::{Op, is_prime};

/// Beyond this a result is only known to be huge, so no operation overflows.
const HUGE: i128 = 1 << 124;
const INFINITE: i128 = 1 << 126;

/// The integers `lo..=hi`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub lo: i128,
    pub hi: i128,
}

impl Interval {
    /// What a division by zero gives, or an index out of range.
    pub const UNKNOWN: Self = Self { lo: -INFINITE, hi: INFINITE };

    pub fn new(lo: i128, hi: i128) -> Self {
        Self {
            lo: if lo < -HUGE { -INFINITE } else { lo.min(HUGE) },
            hi: if hi > HUGE { INFINITE } else { hi.max(-HUGE) },
        }
    }

    pub fn point(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self::new(value, value)
    }

    pub fn value(self) -> Option<i128> {
        (self.lo == self.hi).then_some(self.lo)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn contains(self, value: impl Into<i128>) -> bool {
        (self.lo..=self.hi).contains(&value.into())
    }

    /// The number of integers in it.
    pub fn count(self) -> i128 {
        self.hi.saturating_sub(self.lo).saturating_add(1).max(0)
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.hi).max(self.lo)
    }

    /// The part within `lo..=hi`, or all of it if there is no such part.
    pub fn prefer(self, lo: i128, hi: i128) -> Self {
        Some(self.meet(Self { lo, hi })).filter(|part| !part.is_empty()).unwrap_or(self)
    }

    /// The multiples of `step` in it, each divided by that.
    pub fn multiples_of(self, step: i128) -> Self {
        Self { lo: -(-self.lo).div_euclid(step), hi: self.hi.div_euclid(step) }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { lo: self.lo.min(other.lo), hi: self.hi.max(other.hi) }
    }

    pub fn meet(self, other: Self) -> Self {
        Self { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    /// Of a condition: whether it can be true.
    pub fn may_hold(self) -> bool {
        self.value() != Some(0)
    }

    pub fn abs(self) -> Self {
        Self::new(self.lo.max(-self.hi).max(0), self.hi.max(-self.lo))
    }

    pub fn sqrt(self) -> Self {
        if self.hi < 0 || self.hi > HUGE {
            return Self::UNKNOWN;
        }
        Self::new(self.lo.max(0).isqrt(), self.hi.isqrt())
    }

    /// Of the condition that it is prime.
    pub fn prime(self) -> Self {
        match self.value().map(u64::try_from) {
            _ if self.hi < 2 => Self::point(0),
            Some(Ok(value)) => Self::point(is_prime(value)),
            _ => Self::new(0, 1),
        }
    }

    #[inline]
    pub fn apply(self, op: Op, other: Self) -> Self {
        let (a, b) = (self, other);
        let truth = |always: bool, sometimes: bool| Self { lo: always.into(), hi: sometimes.into() };
        let same = || a.lo == b.hi && a.hi == b.lo;
        match op {
            Op::Add => Self::new(a.lo.saturating_add(b.lo), a.hi.saturating_add(b.hi)),
            Op::Sub => Self::new(a.lo.saturating_sub(b.hi), a.hi.saturating_sub(b.lo)),
            Op::Mul => a.corners(b, i128::saturating_mul),
            Op::Div => a.divided_by(b),
            Op::Rem => a.remainder(b),
            Op::Pow => a.power(b),
            Op::Min => Self::new(a.lo.min(b.lo), a.hi.min(b.hi)),
            Op::Max => Self::new(a.lo.max(b.lo), a.hi.max(b.hi)),
            Op::Less => truth(a.hi < b.lo, a.lo < b.hi),
            Op::AtMost => truth(a.hi <= b.lo, a.lo <= b.hi),
            Op::Equal => truth(same(), !a.meet(b).is_empty()),
            Op::Unequal => truth(a.meet(b).is_empty(), !same()),
            Op::And => truth(!a.contains(0) && !b.contains(0), a.may_hold() && b.may_hold()),
            Op::Or => truth(!a.contains(0) || !b.contains(0), a.may_hold() || b.may_hold()),
        }
    }

    /// For an operation that is monotone in each operand.
    fn corners(self, other: Self, op: impl Fn(i128, i128) -> i128) -> Self {
        if let (Some(a), Some(b)) = (self.value(), other.value()) {
            return Self::point(op(a, b));
        }
        let [a, b, c, d] = [op(self.lo, other.lo), op(self.lo, other.hi), op(self.hi, other.lo), op(self.hi, other.hi)];
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn divided_by(self, divisor: Self) -> Self {
        if divisor.contains(0) || self.abs().hi > HUGE {
            return Self::UNKNOWN;
        }
        self.corners(divisor, |a, b| if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) })
    }

    fn remainder(self, divisor: Self) -> Self {
        if divisor.contains(0) {
            return Self::UNKNOWN;
        }
        // Dividing 128-bit numbers is slow, and a rule such as `a % 2 == 0` does it for every item.
        if let (Some(Ok(a)), Some(Ok(b @ 1..))) = (self.value().map(i64::try_from), divisor.value().map(i64::try_from))
        {
            return Self::point(a.rem_euclid(b));
        }
        match self.divided_by(divisor).value() {
            Some(quotient) => self.apply(Op::Sub, divisor.apply(Op::Mul, Self::point(quotient))),
            None if divisor.lo > 0 => Self::new(0, divisor.hi - 1),
            None => Self::new(divisor.lo + 1, 0),
        }
    }

    fn power(self, exponent: Self) -> Self {
        // Past 128 only the parity of an exponent can matter.
        let power = |base: i128, exponent: i128| base.saturating_pow(exponent.min(128 + exponent % 2) as u32);
        match exponent.value() {
            _ if exponent.lo < 0 => Self::UNKNOWN,
            Some(even) if even % 2 == 0 => self.abs().corners(exponent, power),
            Some(_) => self.corners(exponent, power),
            None if self.lo >= 0 => self.corners(exponent, power),
            None => Self::UNKNOWN,
        }
    }
}
