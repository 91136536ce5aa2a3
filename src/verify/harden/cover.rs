//! The fewest inputs that between them catch every program that can be caught.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

/// The steps after which the best choice so far must do. It is a count, so that the result repeats.
const STEPS: usize = 20_000;

type Programs = BTreeSet<usize>;

/// `catches` has the programs that each input catches. Of inputs that catch the same ones, the first is taken.
pub fn fewest(catches: &[Programs]) -> Vec<usize> {
    let distinct = (0..catches.len()).unique_by(|input| &catches[*input]).collect_vec();
    let is_outdone =
        |input: &usize| distinct.iter().any(|other| other != input && catches[*input].is_subset(&catches[*other]));
    let inputs = distinct.iter().copied().filter(|input| !is_outdone(input)).collect();
    let mut choice = Choice { catches, inputs, best: None, steps: 0 };
    choice.complete(&mut Vec::new(), &catches.iter().flatten().copied().collect());
    choice.best.into_iter().flatten().sorted().collect()
}

struct Choice<'a> {
    catches: &'a [Programs],
    /// Those worth choosing.
    inputs: Vec<usize>,
    best: Option<Vec<usize>>,
    steps: usize,
}

impl Choice<'_> {
    /// Tries each way to catch the program that the fewest inputs catch, the input that catches most first.
    fn complete(&mut self, chosen: &mut Vec<usize>, uncaught: &Programs) {
        let catchers = |program: &usize| {
            self.inputs.iter().copied().filter(|input| self.catches[*input].contains(program)).collect_vec()
        };
        let Some(mut options) = uncaught.iter().map(catchers).min_by_key(Vec::len) else {
            self.best = Some(chosen.clone());
            return;
        };
        options.sort_by_cached_key(|input| Reverse(self.catches[*input].intersection(uncaught).count()));
        for input in options {
            if self.best.as_ref().is_some_and(|best| chosen.len() + 1 >= best.len() || self.steps >= STEPS) {
                return;
            }
            self.steps += 1;
            chosen.push(input);
            self.complete(chosen, &(uncaught - &self.catches[input]));
            chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_smaller_choice_catches_everything() {
        // Every family of four sets out of four programs, in steps of a prime.
        for family in (0..1 << 16).step_by(7) {
            let set = |input: usize| (0..4).filter(|program| family >> (4 * input + program) & 1 == 1).collect();
            let catches: Vec<Programs> = (0..4).map(set).collect();
            let caught = |inputs: &[usize]| inputs.iter().flat_map(|at| &catches[*at]).collect::<BTreeSet<_>>();
            let all = caught(&[0, 1, 2, 3]);
            let least = (0..4).powerset().find(|inputs| caught(inputs) == all).unwrap();
            let chosen = fewest(&catches);
            assert_eq!((caught(&chosen), chosen.len()), (all, least.len()));
        }
    }

    #[test]
    fn the_input_that_catches_most_is_left_out_if_others_do_better_together() {
        let catches = [vec![0, 1, 3, 4], vec![0, 1, 2], vec![3, 4, 5], vec![3, 4, 5]];
        assert_eq!(fewest(&catches.map(Programs::from_iter)), [1, 2]);
    }
}
