//! Chooses a group's tests: its bounds first, then edge cases, what a search finds, and what balances the answers.

use anyhow::Result;

use super::balance::AnswerBalancer;
use super::catalog::Catalog;
use super::group_tests::{DraftTest, GroupTests, UsedInputs};
use super::input_source::{InputRequest, InputSource};
use super::search::{Allowance, Search};
use crate::input::Input;

/// If even the small inputs of a group would come to more than this, it gets fewer tests.
pub const GROUP_BYTES: u64 = 128 << 20;
/// The most bytes in a public test, which goes into git.
pub const PUBLIC_SIZE: u64 = 32 << 10;

/// A group's part of the hidden tests.
pub struct Quota<'a> {
    pub count: usize,
    /// The most inputs of one scale that are tried in search of a rare answer.
    pub patience: usize,
    /// The groups that got their tests before it.
    pub narrower: &'a [&'a Input],
    pub is_alone: bool,
    pub allowance: Allowance,
}

/// Small, ordinary inputs with varied answers. The corners are left to the hidden tests.
pub fn public(source: &InputSource, used: &mut UsedInputs, count: usize) -> Result<Vec<DraftTest>> {
    let mut group = GroupTests::new(source, used)?;
    group.size_limit = PUBLIC_SIZE;
    if count == 0 || group.small_size > 4 * PUBLIC_SIZE {
        return Ok(Vec::new());
    }
    if let Some(catalog) = source.catalog.as_ref().filter(|catalog| catalog.is_flat()) {
        let corners = group.draft(&InputRequest::all("corner", &catalog.corners()))?;
        group.used.hidden.extend(corners.iter().map(|test| test.hash));
    }
    AnswerBalancer::survey(&group)?.fill(&mut group, count, 64)?;
    group.kept.truncate(count);
    Ok(group.kept)
}

/// Tests like a group's extra ones.
pub fn extra(source: &InputSource, allowance: Allowance) -> Result<Vec<DraftTest>> {
    let mut used = UsedInputs::default();
    let mut group = GroupTests::new(source, &mut used)?;
    let search = Search::run(&group, allowance, 0)?;
    search.map_or(Ok(()), |mut search| search.add_extra(&mut group))?;
    Ok(group.kept)
}

pub fn hidden(source: &InputSource, used: &mut UsedInputs, quota: Quota) -> Result<Vec<DraftTest>> {
    let mut group = GroupTests::new(source, used)?;
    let count = quota.count.min((GROUP_BYTES / group.small_size).max(6) as usize);
    let bounds = source.catalog.as_ref().map(|catalog| catalog.bounds(quota.narrower)).unwrap_or_default();
    group.wanted = bounds.iter().map(|(id, value, _)| (*id, *value)).collect();
    let corners = source.catalog.as_ref().map(Catalog::corners).unwrap_or_default();
    for test in group.draft(&InputRequest::all("corner", &corners))? {
        group.keep_bound(test);
    }
    let balance = AnswerBalancer::survey(&group)?;
    if let Some(catalog) = &source.catalog {
        // Edge cases of a list often give both answers to a yes-or-no question, and those of a number rarely do.
        let by_answer = match balance.is_bare_choice(&group) {
            true if catalog.is_flat() => count / 2,
            true => count / 4,
            false => count / 6,
        };
        group.add_edge_cases(catalog, count - by_answer, quota.is_alone)?;
    }
    group.add_bounds(bounds)?;
    let mut search = Search::run(&group, quota.allowance, count)?;
    if let Some(search) = &mut search {
        let room = count.saturating_sub(group.kept.len()).min(count / 10);
        search.add_new(&mut group, room)?;
    }
    balance.fill(&mut group, count, quota.patience)?;
    search.map_or(Ok(()), |mut search| search.add_extra(&mut group))?;
    // Small tests first: a wrong program fails soon, and on something that a person can read.
    group.kept.sort_by_key(|test| test.size);
    Ok(group.kept)
}
