//! Seeded randomness. Sampling is written here, so that no library's update can change a test.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::expr::Interval;
use crate::store::Hash;

#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: Hash) -> Self {
        Self(ChaCha8Rng::from_seed(seed.0))
    }

    pub fn bits(&mut self) -> Bits {
        Bits(self.0.next_u64())
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.bits().below(count)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn choose<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// One random draw. `at` gives a further one for each index, so that a pattern can come back to an earlier item.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bits(u64);

impl Bits {
    /// The SplitMix64 generator, entered at any step.
    pub fn at(self, index: usize) -> Self {
        let mut z = self.0.wrapping_add((index as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    pub fn below(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    /// `range` holds at most 2^64 values.
    pub fn within(self, range: Interval) -> i128 {
        range.lo + (u128::from(self.0).saturating_mul(range.count() as u128) >> 64) as i128
    }

    /// A value whose number of digits is uniform, on either side of zero.
    pub fn of_any_magnitude(self, range: Interval) -> i128 {
        let origin = range.nearest(0);
        let reach = (range.hi - origin).max(origin - range.lo).max(1);
        let radius = 2 << self.at(0).below(reach.ilog2() as usize + 1);
        self.within(range.prefer(origin - radius, origin + radius))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this changes, so does every test set: raise `generate::VERSION`.
    #[test]
    fn a_seed_gives_the_same_numbers_everywhere() {
        let mut random = Random::new(Hash([7; 32]));
        let mut items = [0, 1, 2, 3, 4];
        random.shuffle(&mut items);
        let drawn = (items, random.below(1000), random.bits().at(5).within(Interval::new(-1000, 1000)));
        assert_eq!(drawn, ([4, 2, 0, 3, 1], 704, 381));
    }
}
