//! Chooses a group's tests: its bounds first, then edge cases, then whatever balances the answers.

use std::collections::HashSet;

use anyhow::Result;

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
}

impl<'a> Selection<'a> {
    pub fn new(supply: &'a Supply, taken: &'a mut Taken) -> Self {
        Self { supply, taken, kept: Vec::new(), wanted: Vec::new(), reached: HashSet::new(), size_limit: u64::MAX }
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

    /// The corners, then each bound that they missed. `narrower` are the groups that lie inside this one.
    pub fn add_bounds(&mut self, catalog: &Catalog, narrower: &[&Input]) -> Result<()> {
        let bounds = catalog.bounds(narrower);
        self.wanted = bounds.iter().map(|(id, value, _)| (*id, *value)).collect();
        for case in self.cases(&orders("corner", &catalog.corners()))? {
            self.keep_bound(case);
        }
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
    pub fn add_edge_cases(&mut self, catalog: &Catalog, count: usize) -> Result<()> {
        let mut orders = orders("edge", &catalog.edge_cases([Scale::Full, Scale::Tiny])).into_iter();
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
