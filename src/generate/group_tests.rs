//! The tests that a group has so far, and the ways to add more.

use std::collections::HashSet;

use anyhow::Result;

use super::catalog::Catalog;
use super::input_source::{InputRequest, InputSource};
use super::plan::Plan;
use super::wish::Scale;
use crate::data::Data;
use crate::expr::VariableId;
use crate::store::Hash;

/// Inputs are made this many at a time. It is fixed, so that the number of jobs changes nothing.
pub const BATCH: usize = 8;
/// Past this many bytes of input in a group, further edge cases are made smaller than the full size.
const FULL_SIZE_BYTES: u64 = 64 << 20;

/// An input with its answer, not yet named or stored.
#[derive(Clone)]
pub struct DraftTest {
    pub input: Data,
    pub answer: Data,
    pub hash: Hash,
    pub size: u64,
    /// It is one of the many small tests beyond the group's count.
    pub is_extra: bool,
    /// Which of the wanted values it holds.
    reaches: Vec<(VariableId, i128)>,
}

impl DraftTest {
    pub fn new(input: Data, answer: Data) -> Result<Self> {
        let (hash, size) = (input.hash()?, input.size()? + answer.size()?);
        Ok(Self { input, answer, hash, size, is_extra: false, reaches: Vec::new() })
    }
}

/// The inputs that a set has so far.
#[derive(Default)]
pub struct UsedInputs {
    /// Samples and public tests. A bound is tested in secret even if it is one of these.
    pub shown: HashSet<Hash>,
    pub hidden: HashSet<Hash>,
}

impl UsedInputs {
    pub fn insert(&mut self, input: Hash, is_hidden: bool) {
        let inputs = if is_hidden { &mut self.hidden } else { &mut self.shown };
        inputs.insert(input);
    }
}

pub struct GroupTests<'a> {
    pub source: &'a InputSource<'a>,
    pub used: &'a mut UsedInputs,
    pub kept: Vec<DraftTest>,
    /// The bounds that some test should hold, and none does yet.
    pub wanted: Vec<(VariableId, i128)>,
    /// The most bytes of input and answer that a test may have.
    pub size_limit: u64,
    /// The bytes in one of the smaller inputs.
    pub small_size: u64,
}

impl<'a> GroupTests<'a> {
    /// Fails if the group has no input.
    pub fn new(source: &'a InputSource, used: &'a mut UsedInputs) -> Result<Self> {
        let small_size = source.check()?.max(1);
        Ok(Self { source, used, kept: vec![], wanted: vec![], size_limit: u64::MAX, small_size })
    }

    /// Makes the inputs and asks the reference. A request that gives no input is left out.
    pub fn draft(&self, requests: &[InputRequest]) -> Result<Vec<DraftTest>> {
        let oracle = self.source.oracle;
        let test = |request: &InputRequest| {
            let Ok(candidate) = self.source.attempt(request)? else { return Ok(None) };
            let holds = |&(id, value): &(VariableId, i128)| {
                candidate.values.as_ref().is_some_and(|values| values.column(id).contains(&(value as i64)))
            };
            let reaches = self.wanted.iter().copied().filter(holds).collect();
            drop(candidate.values);
            let input = candidate.input;
            let answer = oracle.answer(&input, self.source.is_hidden)?;
            Ok(Some(DraftTest { reaches, ..DraftTest::new(input, answer)? }))
        };
        Ok(oracle.runner.map(requests, test)?.into_iter().flatten().collect())
    }

    pub fn is_new(&self, test: &DraftTest) -> bool {
        !self.used.shown.contains(&test.hash) && !self.used.hidden.contains(&test.hash)
    }

    pub fn keep(&mut self, test: DraftTest) {
        self.used.insert(test.hash, self.source.is_hidden);
        self.wanted.retain(|bound| !test.reaches.contains(bound));
        self.kept.push(test);
    }

    /// An input that another group has counts as reached, and is not repeated.
    pub fn keep_bound(&mut self, test: DraftTest) {
        self.wanted.retain(|bound| !test.reaches.contains(bound));
        if !self.used.hidden.contains(&test.hash) {
            self.keep(test);
        }
    }

    /// Adds a test for each bound that no test reaches yet, if one of its plans does.
    pub fn add_bounds(&mut self, bounds: Vec<(VariableId, i128, Vec<Plan>)>) -> Result<()> {
        for (id, value, plans) in bounds {
            for request in InputRequest::all(&format!("bound {id} {value}"), &plans) {
                if !self.wanted.contains(&(id, value)) {
                    break;
                }
                if let Some(test) = self.draft(&[request])?.pop().filter(|test| test.reaches.contains(&(id, value))) {
                    self.keep_bound(test);
                }
            }
        }
        self.wanted.clear();
        Ok(())
    }

    /// Adds edge cases, the most telling first, until there are `count` tests.
    pub fn add_edge_cases(&mut self, catalog: &Catalog, count: usize, is_alone: bool) -> Result<()> {
        let plans = catalog.edge_cases([Scale::Full, Scale::Tiny], is_alone);
        let mut requests = InputRequest::all("edge", &plans).into_iter();
        // However large the full size is, the first edge cases have it.
        let mut least_room = 2;
        loop {
            let sizes = || self.kept.iter().map(|test| test.size);
            let largest = sizes().max().unwrap_or(0);
            let room = (FULL_SIZE_BYTES.saturating_sub(sizes().sum()) / largest.max(1)) as usize;
            let missing = count.saturating_sub(self.kept.len()).min(BATCH);
            let mut batch: Vec<_> = requests.by_ref().take(missing).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let full = batch.iter_mut().filter(|request| request.scale >= Scale::Large);
            let too_large = full.skip(room.max(std::mem::take(&mut least_room)));
            for plan in too_large.filter_map(|request| request.plan.as_mut()) {
                catalog.reduce(plan, ((50 << 20) / largest.max(1)).clamp(1, 50) as u8);
            }
            self.add(&batch)?;
        }
    }

    /// Keeps the inputs that are new.
    pub fn add(&mut self, requests: &[InputRequest]) -> Result<()> {
        for test in self.draft(requests)? {
            if self.is_new(&test) {
                self.keep(test);
            }
        }
        Ok(())
    }
}
