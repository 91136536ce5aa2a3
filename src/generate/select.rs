//! Chooses a group's tests: its bounds first, then edge cases, then whatever balances the answers.

use std::collections::HashSet;

use anyhow::Result;

use super::balance::Balance;
use super::catalog::Catalog;
use super::plan::{Plan, Scale};
use super::supply::{Order, Supply};
use crate::data::Data;
use crate::expr::VariableId;
use crate::input::Input;
use crate::store::Hash;

/// Inputs are made this many at a time. It is fixed, so that the number of jobs changes nothing.
pub const BATCH: usize = 8;
/// Past this many bytes of input in a group, further edge cases are made smaller than the full size.
const FULL_SIZE_BYTES: u64 = 64 << 20;
/// If even the small inputs of a group would come to more than this, it gets fewer tests.
pub const GROUP_BYTES: u64 = 128 << 20;
/// The most bytes in a public test, which goes into git.
pub const PUBLIC_SIZE: u64 = 32 << 10;

/// A group's part of the hidden tests.
pub struct Share<'a> {
    pub count: usize,
    /// The most inputs of one scale that are tried in search of a rare answer.
    pub patience: usize,
    /// The groups that were served before it.
    pub narrower: &'a [&'a Input],
    pub is_alone: bool,
}

/// Small, ordinary inputs with varied answers. The corners are left to the hidden tests.
pub fn public(supply: &Supply, taken: &mut Taken, count: usize) -> Result<Vec<Case>> {
    let mut selection = Selection { size_limit: PUBLIC_SIZE, ..Selection::new(supply, taken)? };
    if count == 0 || selection.small_size > 4 * PUBLIC_SIZE {
        return Ok(Vec::new());
    }
    if let Some(catalog) = supply.catalog.as_ref().filter(|catalog| catalog.is_flat()) {
        let corners = selection.cases(&orders("corner", &catalog.corners()))?;
        selection.taken.hidden.extend(corners.iter().map(|case| case.hash));
    }
    Balance::survey(&selection)?.fill(&mut selection, count, 64)?;
    selection.kept.truncate(count);
    Ok(selection.kept)
}

pub fn hidden(supply: &Supply, taken: &mut Taken, share: Share) -> Result<Vec<Case>> {
    let mut selection = Selection::new(supply, taken)?;
    let count = share.count.min((GROUP_BYTES / selection.small_size).max(6) as usize);
    let bounds = supply.catalog.as_ref().map(|catalog| catalog.bounds(share.narrower)).unwrap_or_default();
    selection.wanted = bounds.iter().map(|(id, value, _)| (*id, *value)).collect();
    for case in
        selection.cases(&orders("corner", &supply.catalog.as_ref().map(Catalog::corners).unwrap_or_default()))?
    {
        selection.keep_bound(case);
    }
    let balance = Balance::survey(&selection)?;
    if let Some(catalog) = &supply.catalog {
        // Few edge cases of a bare number aim at either answer of a yes-or-no question; those of a list do.
        let by_answer = match balance.is_bare_choice(&selection) {
            true if catalog.is_flat() => count / 2,
            true => count / 4,
            false => count / 6,
        };
        selection.add_edge_cases(catalog, count - by_answer, share.is_alone)?;
    }
    selection.add_bounds(bounds)?;
    balance.fill(&mut selection, count, share.patience)?;
    // Small tests first: a wrong program fails soon, and on something that a person can read.
    selection.kept.sort_by_key(|case| case.size);
    Ok(selection.kept)
}

#[derive(Clone)]
pub struct Case {
    pub input: Data,
    pub answer: Data,
    pub hash: Hash,
    pub size: u64,
    /// Which of the wanted values it holds.
    reaches: Vec<(VariableId, i128)>,
}

/// The inputs that a set has so far.
#[derive(Default)]
pub struct Taken {
    /// Samples and public tests. A bound is tested in secret even if it is one of these.
    pub shown: HashSet<Hash>,
    pub hidden: HashSet<Hash>,
}

pub struct Selection<'a> {
    pub supply: &'a Supply<'a>,
    taken: &'a mut Taken,
    pub kept: Vec<Case>,
    wanted: Vec<(VariableId, i128)>,
    reached: HashSet<(VariableId, i128)>,
    /// The most bytes of input and answer that a test may have.
    pub size_limit: u64,
    /// The bytes in one of the smaller inputs.
    pub small_size: u64,
}

impl<'a> Selection<'a> {
    /// Fails if the group has no input.
    pub fn new(supply: &'a Supply, taken: &'a mut Taken) -> Result<Self> {
        let (kept, wanted, reached) = Default::default();
        Ok(Self { supply, taken, kept, wanted, reached, size_limit: u64::MAX, small_size: supply.check()?.max(1) })
    }

    /// Makes the inputs and asks the reference. An order that gives no input is left out.
    pub fn cases(&self, orders: &[Order]) -> Result<Vec<Case>> {
        let oracle = self.supply.oracle;
        let case = |order: &Order| {
            let Some(candidate) = self.supply.make(order)? else { return Ok(None) };
            let holds = |&(id, value): &(VariableId, i128)| {
                candidate.values.as_ref().is_some_and(|values| values.column(id).contains(&(value as i64)))
            };
            let reaches = self.wanted.iter().copied().filter(holds).collect();
            drop(candidate.values);
            let (input, size) = (candidate.input.clone(), candidate.input.size()?);
            let answer = oracle.answer(&input, self.supply.is_hidden)?;
            Ok(Some(Case { hash: input.hash()?, size: size + answer.size()?, input, answer, reaches }))
        };
        Ok(oracle.runner.map(orders, case)?.into_iter().flatten().collect())
    }

    pub fn is_new(&self, case: &Case) -> bool {
        !self.taken.shown.contains(&case.hash) && !self.taken.hidden.contains(&case.hash)
    }

    pub fn keep(&mut self, case: Case) {
        if self.supply.is_hidden { &mut self.taken.hidden } else { &mut self.taken.shown }.insert(case.hash);
        self.reached.extend(&case.reaches);
        self.kept.push(case);
    }

    /// An input that another group has counts as reached, and is not repeated.
    fn keep_bound(&mut self, case: Case) {
        self.reached.extend(&case.reaches);
        if !self.taken.hidden.contains(&case.hash) {
            self.keep(case);
        }
    }

    /// Adds a test for each bound that no test reaches yet, if one of its plans does.
    fn add_bounds(&mut self, bounds: Vec<(VariableId, i128, Vec<Plan>)>) -> Result<()> {
        for (id, value, plans) in bounds {
            for order in orders(&format!("bound {id} {value}"), &plans) {
                if self.reached.contains(&(id, value)) {
                    break;
                }
                if let Some(case) = self.cases(&[order])?.pop().filter(|case| case.reaches.contains(&(id, value))) {
                    self.keep_bound(case);
                }
            }
        }
        self.wanted.clear();
        Ok(())
    }

    /// Adds edge cases, the most telling first, until there are `count` tests.
    fn add_edge_cases(&mut self, catalog: &Catalog, count: usize, is_alone: bool) -> Result<()> {
        let mut orders = orders("edge", &catalog.edge_cases([Scale::Full, Scale::Tiny], is_alone)).into_iter();
        // However large the full size is, the first edge cases have it.
        let mut least_room = 2;
        loop {
            let sizes = || self.kept.iter().map(|case| case.size);
            let largest = sizes().max().unwrap_or(0);
            let room = (FULL_SIZE_BYTES.saturating_sub(sizes().sum()) / largest.max(1)) as usize;
            let missing = count.saturating_sub(self.kept.len()).min(BATCH);
            let mut batch: Vec<_> = orders.by_ref().take(missing).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let full = batch.iter_mut().filter(|order| order.scale >= Scale::Large);
            for plan in full.skip(room.max(std::mem::take(&mut least_room))).filter_map(|order| order.plan.as_mut()) {
                catalog.reduce(plan, ((50 << 20) / largest.max(1)).clamp(1, 50) as u8);
            }
            self.add(&batch)?;
        }
    }

    /// Keeps the inputs that are new.
    pub fn add(&mut self, orders: &[Order]) -> Result<()> {
        for case in self.cases(orders)? {
            if self.is_new(&case) {
                self.keep(case);
            }
        }
        Ok(())
    }
}

fn orders(purpose: &str, plans: &[Plan]) -> Vec<Order> {
    plans.iter().enumerate().map(|(number, plan)| Order::planned(purpose, plan, number)).collect()
}
