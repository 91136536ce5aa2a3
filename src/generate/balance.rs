//! Fills a group with random inputs, chosen by their answers.
//!
//! If nearly every input has the same answer, random tests say little. So answers are put in classes, each scale is
//! searched for each class, and the rarest class is added first.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;

use super::goal::NumberGoal;
use super::group_tests::{BATCH, DraftTest, GroupTests};
use super::input_source::InputRequest;
use super::wish::Scale;

/// Answers that start in at most this many ways are a choice, like yes or no.
const FEW: usize = 6;
/// The bytes that the search of one band may go through.
const BAND_BYTES: u64 = 24 << 20;

/// A scale, or the numbers from the very top down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SizeBand {
    Of(Scale),
    Top,
}

/// An answer's first word if that is a usual one, like `NO` or `-1`. All other answers are one class.
type AnswerClass = Option<Vec<u8>>;
type Bucket = (AnswerClass, SizeBand);

#[derive(Default)]
pub struct AnswerBalancer {
    usual: BTreeSet<Vec<u8>>,
    /// Whether every answer starts with one of the usual words.
    is_choice: bool,
    /// The inputs that could be added.
    found: BTreeMap<Bucket, Vec<DraftTest>>,
    /// For each class, an input that the set already has elsewhere.
    repeats: BTreeMap<AnswerClass, DraftTest>,
    /// How many inputs each band has given.
    tried: BTreeMap<SizeBand, usize>,
}

fn first_word(test: &DraftTest) -> Result<Vec<u8>> {
    let head = test.answer.head(64)?.to_ascii_lowercase();
    Ok(head.split(u8::is_ascii_whitespace).find(|word| !word.is_empty()).unwrap_or_default().into())
}

impl AnswerBalancer {
    /// Learns the classes from the tests so far and from some small inputs.
    pub fn survey(group: &GroupTests) -> Result<Self> {
        let mut balance = Self::default();
        let (mut sample, mut bytes) = (Vec::new(), 0);
        for scale in [Scale::Tiny, Scale::Small, Scale::Middle, Scale::Tiny, Scale::Small] {
            if bytes < BAND_BYTES {
                let tests = balance.next_batch(group, SizeBand::Of(scale))?;
                bytes += tests.iter().map(|test| test.size).sum::<u64>();
                sample.extend(tests.into_iter().map(|test| (SizeBand::Of(scale), test)));
            }
        }
        let tests = sample.iter().map(|(_, test)| test).chain(&group.kept).unique_by(|test| test.hash);
        let words: Vec<_> = tests.map(first_word).try_collect()?;
        let counts = words.iter().counts();
        balance.is_choice = counts.len() <= FEW;
        let is_usual = |word: &&Vec<u8>| counts[word] > 2 && counts[word] * 6 > words.len() || *word == b"-1";
        balance.usual = words.iter().filter(is_usual).cloned().collect();
        for (band, test) in sample {
            balance.record(group, band, test)?;
        }
        Ok(balance)
    }

    fn class(&self, test: &DraftTest) -> Result<AnswerClass> {
        Ok(Some(first_word(test)?).filter(|word| self.is_choice || self.usual.contains(word)))
    }

    fn next_batch(&mut self, group: &GroupTests, band: SizeBand) -> Result<Vec<DraftTest>> {
        let largest = self.found.values().flatten().chain(&group.kept).map(|test| test.size).max().unwrap_or(0);
        let size = match band {
            SizeBand::Of(Scale::Tiny | Scale::Small) => 0,
            SizeBand::Of(Scale::Middle) => largest / 16,
            _ => largest,
        };
        let batch = ((BAND_BYTES / size.max(group.small_size)) as usize).clamp(1, BATCH);
        let tried = self.tried.entry(band).or_default();
        let from_top = |number| Some(group.source.catalog.as_ref()?.counted(NumberGoal::FromHigh(number as u32)));
        let request = |number| match band {
            // Earlier inputs are preferred, so a public test has a pattern only if its answer needs one.
            SizeBand::Of(scale) if !group.source.is_hidden && number < BATCH => {
                group.source.ordinary_request(scale, number)
            }
            SizeBand::Of(scale) => InputRequest::any("balance", scale, number),
            SizeBand::Top => InputRequest { plan: from_top(number), ..InputRequest::any("top", Scale::Full, number) },
        };
        let requests: Vec<_> = (*tried..*tried + batch).map(request).collect();
        *tried += batch;
        group.draft(&requests)
    }

    fn record(&mut self, group: &GroupTests, band: SizeBand, test: DraftTest) -> Result<()> {
        let class = self.class(&test)?;
        if test.size > group.size_limit {
            return Ok(());
        }
        if !group.is_new(&test) {
            self.repeats.entry(class).or_insert(test);
        } else if self.found.values().flatten().all(|other| other.hash != test.hash) {
            self.found.entry((class, band)).or_default().push(test);
        }
        Ok(())
    }

    /// How many tests of each class the group has, with 0 for the classes that are only known of.
    fn class_counts(&self, group: &GroupTests) -> Result<BTreeMap<AnswerClass, usize>> {
        let known = self.found.keys().map(|(class, _)| class).chain(self.repeats.keys());
        let mut class_counts: BTreeMap<_, _> = known.map(|class| (class.clone(), 0)).collect();
        for test in &group.kept {
            *class_counts.entry(self.class(test)?).or_default() += 1;
        }
        Ok(class_counts)
    }

    /// Brings the group up to `count` tests. A band is searched with at most `patience` inputs.
    pub fn fill(mut self, group: &mut GroupTests, count: usize, patience: usize) -> Result<()> {
        let source = group.source;
        let scales = Scale::ALL.into_iter().filter(|scale| source.is_hidden || *scale <= Scale::Middle);
        let top = (source.is_hidden && source.is_flat() && self.is_choice).then_some(SizeBand::Top);
        let patience = (count / 4).max(if self.is_choice { patience } else { patience / 16 });
        for band in scales.map(SizeBand::Of).chain(top) {
            self.search(group, band, count, patience)?;
        }
        let mut used = BTreeMap::<_, usize>::new();
        let mut class_counts = self.class_counts(group)?;
        // A class is added even beyond the count, so that no constant answer passes.
        while let Some(bucket) = self.next_bucket(&class_counts, &used)
            && (group.kept.len() < count || class_counts[&bucket.0] == 0)
        {
            let test = self.take(group, &bucket)?;
            *class_counts.entry(bucket.0.clone()).or_default() += 1;
            *used.entry(bucket).or_default() += 1;
            group.keep(test);
        }
        for (class, test) in self.repeats.into_iter().filter(|_| source.is_hidden) {
            if class_counts[&class] == 0 {
                group.keep(test);
            }
        }
        Ok(())
    }

    fn search(&mut self, group: &GroupTests, band: SizeBand, count: usize, patience: usize) -> Result<()> {
        let mut bytes = 0;
        while bytes < BAND_BYTES && self.tried.get(&band).is_none_or(|tried| *tried < patience) {
            let class_counts = self.class_counts(group)?;
            let is_short = |(class, has): (&AnswerClass, &usize)| {
                let missing = (count / class_counts.len()).saturating_sub(*has);
                let wanted = if band == SizeBand::Top { 1 } else { missing.div_ceil(5).max(1) };
                self.found.get(&(class.clone(), band)).map_or(0, Vec::len) < wanted
            };
            // One class alone may hide a rare second, and small inputs are the cheapest place to look.
            let is_suspect = class_counts.len() < 2 && band <= SizeBand::Of(Scale::Small) && self.is_bare_choice(group);
            if !class_counts.is_empty() && !class_counts.iter().any(is_short) && !is_suspect {
                break;
            }
            let before = self.found.values().map(Vec::len).sum::<usize>();
            for test in self.next_batch(group, band)? {
                bytes += test.size;
                self.record(group, band, test)?;
            }
            let is_exhausted = self.found.values().map(Vec::len).sum::<usize>() == before && band != SizeBand::Top;
            if is_exhausted && self.tried[&band] >= 3 * BATCH {
                break;
            }
        }
        Ok(())
    }

    /// Whether an answer is a choice and nothing more, so that many tests should be chosen by their answers.
    pub fn is_bare_choice(&self, group: &GroupTests) -> bool {
        let mut tests = self.found.values().flatten().chain(&group.kept);
        self.is_choice && tests.all(|test| test.answer.size().is_ok_and(|size| size <= 16))
    }

    /// The rarest class that has unused inputs, and its least used band. Large bands go first, since they are harder.
    fn next_bucket(&self, counts: &BTreeMap<AnswerClass, usize>, used: &BTreeMap<Bucket, usize>) -> Option<Bucket> {
        let buckets = self.found.iter().filter(|(_, tests)| !tests.is_empty()).map(|(bucket, _)| bucket);
        let need = |bucket: &&Bucket| {
            let weight = if bucket.1 == SizeBand::Top { 100 } else { 1 };
            (counts[&bucket.0], weight * used.get(*bucket).unwrap_or(&0), std::cmp::Reverse(bucket.1))
        };
        buckets.min_by_key(need).cloned()
    }

    /// The first input of a bucket whose answer no test has yet, or else the first.
    fn take(&mut self, group: &GroupTests, bucket: &Bucket) -> Result<DraftTest> {
        let answers = group.kept.iter().map(|test| test.answer.head(64)).collect::<Result<BTreeSet<_>>>()?;
        let tests = self.found.entry(bucket.clone()).or_default();
        let is_novel = |test: &DraftTest| test.answer.head(64).is_ok_and(|answer| !answers.contains(&answer));
        Ok(tests.remove(tests.iter().position(is_novel).unwrap_or(0)))
    }
}
