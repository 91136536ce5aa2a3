//! The inputs of a group that hardening tries, with the reference's answers.

use anyhow::Result;

use crate::generate::{InputSource, Reach};
use crate::store::Hash;
use crate::test::{SAMPLES, Test};
use crate::units::ByteSize;

const INPUTS: u16 = 1000;
const BATCH: u16 = 20;
/// An input up to this size is always tried.
const SMALL: ByteSize = ByteSize::kib(16);

pub struct Search<'a> {
    source: &'a InputSource<'a>,
    next: u16,
    /// What is left for inputs that are not small, and their answers.
    room: u64,
}

#[derive(Clone)]
pub struct Found {
    /// What `hardening.json` records.
    pub number: u16,
    pub test: Test,
    pub input_hash: Hash,
    /// Of the input and the answer.
    pub size: u64,
}

impl<'a> Search<'a> {
    /// Once the larger inputs have taken up `room`, only small ones follow.
    pub fn new(source: &'a InputSource<'a>, room: ByteSize) -> Self {
        Self { source, next: 0, room: room.0 }
    }

    /// `None` at the end of the search.
    pub fn next_batch(&mut self) -> Result<Option<Vec<Found>>> {
        let numbers = Vec::from_iter(self.next..INPUTS.min(self.next + BATCH));
        self.next += numbers.len() as u16;
        if numbers.is_empty() {
            return Ok(None);
        }
        let found = self.source.oracle.runner.map(&numbers, |number| self.input(*number))?;
        let found: Vec<_> = found.into_iter().flatten().collect();
        let taken = found.iter().map(|it| it.size).filter(|size| *size > SMALL.0).sum();
        self.room = self.room.saturating_sub(taken);
        Ok(Some(found))
    }

    fn input(&self, number: u16) -> Result<Option<Found>> {
        let Some(candidate) = self.source.explore(number.into(), Reach::Full)? else { return Ok(None) };
        let input_size = candidate.input.size()?;
        if self.room == 0 && input_size > SMALL.0 {
            return Ok(None);
        }
        let answer = self.source.oracle.answer(&candidate.input, true)?;
        let size = input_size + answer.size()?;
        Ok(Some(Found {
            number,
            size,
            input_hash: candidate.input.hash()?,
            test: Test::new("search", SAMPLES, true, candidate.input, answer)?,
        }))
    }
}
