//! Makes a failing sequence of calls shorter, in far fewer runs than the shrinking of any input would take.

use std::collections::HashSet;

use anyhow::Result;

use crate::generate::{Drawn, replay};
use crate::input::Input;
use crate::kinds::Calls;

/// In a sequence of at most so many calls, any two are taken out together. In a longer one, only neighbours.
const PAIRED: usize = 10;

pub enum Trial {
    /// With what is left of the input without the calls on which the reference throws.
    Fails(Drawn),
    Passes,
    OutOfBudget,
}

pub type Try<'a> = &'a mut dyn FnMut(Drawn) -> Result<Trial>;

pub fn shorten(calls: &Calls, input: &Input, failing: Drawn, try_input: Try) -> Result<Drawn> {
    let mut shortener = Shortener { calls, input, best: failing, try_input, tried: HashSet::new(), is_spent: false };
    loop {
        let before = shortener.best.bytes.clone();
        shortener.cut_end()?;
        shortener.lower_constructor()?;
        shortener.remove_stretches()?;
        if shortener.best.bytes == before && !shortener.remove_pair()? {
            return Ok(shortener.best);
        }
    }
}

struct Shortener<'a> {
    calls: &'a Calls,
    input: &'a Input,
    best: Drawn,
    try_input: Try<'a>,
    tried: HashSet<Vec<u8>>,
    is_spent: bool,
}

impl Shortener<'_> {
    fn count(&self) -> usize {
        self.best.values.occurrences(self.calls.method)
    }

    fn attempt(&mut self, candidate: Option<Drawn>) -> Result<bool> {
        let Some(candidate) = candidate.filter(|it| self.tried.insert(it.bytes.clone())) else { return Ok(false) };
        match (self.try_input)(candidate)? {
            Trial::Fails(failing) => {
                self.best = failing;
                return Ok(true);
            }
            Trial::Passes => {}
            Trial::OutOfBudget => self.is_spent = true,
        }
        Ok(false)
    }

    /// Only these of its calls, if that is a legal input.
    fn only(&self, drawn: &Drawn, is_kept: impl Fn(usize) -> bool) -> Option<Drawn> {
        if self.is_spent {
            return None;
        }
        let (constructor, calls) = self.calls.lines(&drawn.bytes, &drawn.values);
        let kept = (0..calls.len()).filter(|call| is_kept(*call)).map(|call| calls[call]);
        let bytes: Vec<_> = constructor.into_iter().chain(kept).flatten().copied().collect();
        Some(Drawn { values: self.input.validate(&bytes).ok()?, bytes })
    }

    /// Nothing after the first failure matters.
    fn cut_end(&mut self) -> Result<()> {
        let mut passing = 0;
        while passing + 1 < self.count() {
            let length = (passing + self.count()) / 2;
            if !self.attempt(self.only(&self.best, |call| call < length))? {
                passing = length;
            }
        }
        Ok(())
    }

    /// A smaller capacity is reached with fewer calls, so the two are also lowered together.
    fn lower_constructor(&mut self) -> Result<()> {
        for id in self.calls.constructor_numbers().filter(|id| !self.input.is_size(*id)) {
            let value = self.best.values.column(id)[0];
            let lower = [1, 2, 3, value / 4, value / 2, value.saturating_sub(1)];
            for lower in lower.into_iter().filter(|lower| (0..value).contains(lower)) {
                let mut edited = self.best.values.clone();
                edited.items_mut(id, 0)[0] = lower;
                let lowered = replay(self.input, &self.best.values, &edited, 0).filter(|_| !self.is_spent);
                let Some(lowered) = lowered.filter(|it| it.values.column(id)[0] < value) else { continue };
                let mut is_lowered = self.attempt(Some(lowered.clone()))?;
                for removed in (0..self.count()).filter(|_| lower + 1 == value).take(PAIRED) {
                    is_lowered = is_lowered || self.attempt(self.only(&lowered, |call| call != removed))?;
                }
                if is_lowered {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Long stretches first. The last call, which fails, stays.
    fn remove_stretches(&mut self) -> Result<()> {
        let mut length = self.count() / 2;
        while length > 0 && !self.is_spent {
            let mut end = self.count() - 1;
            while end > 0 {
                let stretch = end.saturating_sub(length)..end;
                self.attempt(self.only(&self.best, |call| !stretch.contains(&call)))?;
                end = stretch.start.min(self.count().saturating_sub(1));
            }
            length /= 2;
        }
        Ok(())
    }

    /// As of a call and the one that undoes it.
    fn remove_pair(&mut self) -> Result<bool> {
        let last = self.count().saturating_sub(1);
        let seconds = |first: usize| (first + 1..last).take(if last < PAIRED { PAIRED } else { 1 });
        for (first, second) in (0..last).flat_map(|first| seconds(first).map(move |second| (first, second))) {
            if self.attempt(self.only(&self.best, |call| call != first && call != second))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
