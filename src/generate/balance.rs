//! Fills a group with random inputs, chosen by their answers.
//!
//! If nearly every input has the same answer, random tests say little. So answers are put in classes, each scale is
//! searched for each class, and the rarest class is served first.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::draw::Aim;
use super::pick::Pick;
use super::plan::Scale;
use super::select::{BATCH, Case, Selection};
use super::supply::Order;

/// Answers that start in at most this many ways are a choice, like yes or no.
const FEW: usize = 6;
/// The bytes that the search of one band may go through.
const BAND_BYTES: u64 = 24 << 20;

/// A scale, or the numbers from the very top down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Band {
    Of(Scale),
    Top,
}

/// An answer's first word if that is a usual one, like `NO` or `-1`. All other answers are one class.
type Class = Option<Vec<u8>>;

pub struct Balance {
    usual: BTreeSet<Vec<u8>>,
    /// Whether every answer starts with one of the usual words.
    is_choice: bool,
    found: BTreeMap<(Class, Band), Vec<Case>>,
    /// For each class, an input that the set already has elsewhere.
    repeats: BTreeMap<Class, Case>,
    /// How many inputs each band has given.
    tried: BTreeMap<Band, usize>,
}

fn first_word(case: &Case) -> Result<Vec<u8>> {
    let head = case.answer.head(64)?.to_ascii_lowercase();
    Ok(head.split(u8::is_ascii_whitespace).find(|word| !word.is_empty()).unwrap_or_default().into())
}

impl Balance {
    /// Learns the classes from the tests so far and from some small inputs.
    pub fn survey(selection: &Selection) -> Result<Self> {
        let (found, repeats, tried) = Default::default();
        let mut balance = Self { usual: BTreeSet::new(), is_choice: false, found, repeats, tried };
        let (mut sample, mut bytes) = (Vec::new(), 0);
        for scale in [Scale::Tiny, Scale::Small, Scale::Middle, Scale::Tiny, Scale::Small] {
            if bytes < BAND_BYTES {
                let cases = balance.next_batch(selection, Band::Of(scale))?;
                bytes += cases.iter().map(|case| case.size).sum::<u64>();
                sample.extend(cases.into_iter().map(|case| (Band::Of(scale), case)));
            }
        }
        let cases: BTreeMap<_, _> =
            sample.iter().map(|(_, case)| case).chain(&selection.kept).map(|it| (it.hash, it)).collect();
        let mut counts = BTreeMap::new();
        for case in cases.values() {
            *counts.entry(first_word(case)?).or_insert(0) += 1;
        }
        balance.is_choice = counts.len() <= FEW;
        let is_usual = |word: &[u8], times: usize| times > 2 && times * 6 > cases.len() || word == b"-1";
        balance.usual =
            counts.into_iter().filter(|(word, times)| is_usual(word, *times)).map(|(word, _)| word).collect();
        for (band, case) in sample {
            balance.stock(selection, band, case)?;
        }
        Ok(balance)
    }

    fn class(&self, case: &Case) -> Result<Class> {
        Ok(Some(first_word(case)?).filter(|word| self.is_choice || self.usual.contains(word)))
    }

    fn next_batch(&mut self, selection: &Selection, band: Band) -> Result<Vec<Case>> {
        let largest = self.found.values().flatten().chain(&selection.kept).map(|case| case.size).max().unwrap_or(0);
        let size = match band {
            Band::Of(Scale::Tiny | Scale::Small) => 0,
            Band::Of(Scale::Middle) => largest / 16,
            _ => largest,
        };
        let batch = ((BAND_BYTES / size.max(selection.small_size)) as usize).clamp(1, BATCH);
        let tried = self.tried.entry(band).or_default();
        let order = |number: usize| match (band, &selection.supply.catalog) {
            (Band::Of(scale), _) => Order::any("balance", scale, number),
            (Band::Top, catalog) => Order {
                plan: catalog.as_ref().map(|catalog| catalog.counted(Pick::Exactly(Aim::FromHigh(number as u32)))),
                ..Order::any("top", Scale::Full, number)
            },
        };
        let orders: Vec<_> = (*tried..*tried + batch).map(order).collect();
        *tried += batch;
        selection.cases(&orders)
    }

    fn stock(&mut self, selection: &Selection, band: Band, case: Case) -> Result<()> {
        let class = self.class(&case)?;
        if case.size > selection.size_limit {
            return Ok(());
        }
        if !selection.is_new(&case) {
            self.repeats.entry(class).or_insert(case);
        } else if self.found.values().flatten().all(|other| other.hash != case.hash) {
            self.found.entry((class, band)).or_default().push(case);
        }
        Ok(())
    }

    /// How many tests of each class the selection has, with 0 for the classes that are only known of.
    fn census(&self, selection: &Selection) -> Result<BTreeMap<Class, usize>> {
        let known = self.found.keys().map(|(class, _)| class).chain(self.repeats.keys());
        let mut census: BTreeMap<_, _> = known.map(|class| (class.clone(), 0)).collect();
        for case in &selection.kept {
            *census.entry(self.class(case)?).or_default() += 1;
        }
        Ok(census)
    }

    /// Brings the selection up to `count` tests. A band is searched with at most `patience` inputs.
    pub fn fill(mut self, selection: &mut Selection, count: usize, patience: usize) -> Result<()> {
        let supply = selection.supply;
        let scales = Scale::ALL.into_iter().filter(|scale| supply.is_hidden || *scale <= Scale::Middle).map(Band::Of);
        let bands: Vec<_> =
            scales.chain((supply.is_hidden && supply.is_flat() && self.is_choice).then_some(Band::Top)).collect();
        for band in &bands {
            self.search(
                selection,
                *band,
                count,
                (count / 4).max(if self.is_choice { patience } else { patience / 16 }),
            )?;
        }
        let mut served = BTreeMap::<_, usize>::new();
        let mut census = self.census(selection)?;
        // A class is served even beyond the count, so that no constant answer passes.
        while let Some(shelf) = self.neediest(&census, &served)
            && (selection.kept.len() < count || census[&shelf.0] == 0)
        {
            let case = self.take(selection, &shelf)?;
            *census.entry(shelf.0.clone()).or_default() += 1;
            *served.entry(shelf).or_default() += 1;
            selection.keep(case);
        }
        for (class, case) in self.repeats.into_iter().filter(|_| supply.is_hidden) {
            if census[&class] == 0 {
                selection.keep(case);
            }
        }
        Ok(())
    }

    fn search(&mut self, selection: &Selection, band: Band, count: usize, patience: usize) -> Result<()> {
        let mut bytes = 0;
        while bytes < BAND_BYTES && self.tried.get(&band).is_none_or(|tried| *tried < patience) {
            let census = self.census(selection)?;
            let is_short = |(class, has): (&Class, &usize)| {
                let wanted =
                    if band == Band::Top { 1 } else { (count / census.len()).saturating_sub(*has).div_ceil(5).max(1) };
                self.found.get(&(class.clone(), band)).map_or(0, Vec::len) < wanted
            };
            // One class alone may hide a rare second, and small inputs are the cheapest place to look.
            let is_suspect = census.len() < 2 && band <= Band::Of(Scale::Small) && self.is_bare_choice(selection);
            if !census.is_empty() && !census.iter().any(is_short) && !is_suspect {
                break;
            }
            let before = self.found.values().map(Vec::len).sum::<usize>();
            for case in self.next_batch(selection, band)? {
                bytes += case.size;
                self.stock(selection, band, case)?;
            }
            let is_exhausted = self.found.values().map(Vec::len).sum::<usize>() == before && band != Band::Top;
            if is_exhausted && self.tried[&band] >= 3 * BATCH {
                break;
            }
        }
        Ok(())
    }

    /// Whether an answer is a choice and nothing more, so that many tests should be chosen by their answers.
    pub fn is_bare_choice(&self, selection: &Selection) -> bool {
        let mut cases = self.found.values().flatten().chain(&selection.kept);
        self.is_choice && cases.all(|case| case.answer.size().is_ok_and(|size| size <= 16))
    }

    /// The rarest class that has stock, and its least served band. Large bands go first, since they are harder.
    fn neediest(
        &self,
        census: &BTreeMap<Class, usize>,
        served: &BTreeMap<(Class, Band), usize>,
    ) -> Option<(Class, Band)> {
        let shelves = self.found.iter().filter(|(_, cases)| !cases.is_empty()).map(|(shelf, _)| shelf);
        let need = |shelf: &&(Class, Band)| {
            let times = served.get(*shelf).copied().unwrap_or(0);
            (census[&shelf.0], if shelf.1 == Band::Top { times * 100 } else { times }, std::cmp::Reverse(shelf.1))
        };
        shelves.min_by_key(need).cloned()
    }

    /// The first case on a shelf whose answer no test has yet, or else the first.
    fn take(&mut self, selection: &Selection, shelf: &(Class, Band)) -> Result<Case> {
        let answers = selection.kept.iter().map(|case| case.answer.head(64)).collect::<Result<BTreeSet<_>>>()?;
        let cases = self.found.entry(shelf.clone()).or_default();
        let is_novel = |case: &Case| case.answer.head(64).is_ok_and(|answer| !answers.contains(&answer));
        Ok(cases.remove(cases.iter().position(is_novel).unwrap_or(0)))
    }
}
