//! Which submissions are alike. It is evidence for a person: it changes no grade and reaches no student.

mod passages;
mod scores;
mod statements;

use std::collections::HashSet;
use std::thread;

use itertools::Itertools;
use serde::Serialize;

use crate::results::CodeFile;
pub use passages::Passage;
use statements::Statement;

/// From this score on, a pair joins its students in a cluster.
const CLUSTER_SCORE: f64 = 0.8;
/// What no more students than this wrote is never usual, however small the class.
const LEAST_USUAL: usize = 8;
/// Pairs below it are not listed.
const LEAST_SCORE: f64 = 0.005;

/// One student's code for a problem.
pub struct Work<'a> {
    pub student: &'a str,
    pub code: &'a [CodeFile],
    /// Whether it is from an earlier term. Two such are not compared.
    pub is_earlier: bool,
}

#[derive(Default, Serialize)]
pub struct Similarity<'a> {
    /// The most alike first.
    pub pairs: Vec<Pair<'a>>,
    /// The largest first.
    pub clusters: Vec<Cluster<'a>>,
}

#[derive(Serialize)]
pub struct Pair<'a> {
    pub problem: &'a str,
    pub students: [&'a str; 2],
    /// From 0 to 1.
    pub score: f64,
    pub passages: Vec<Passage<'a>>,
    #[serde(skip)]
    pub code: [&'a [CodeFile]; 2],
}

/// Three or more students who are joined by pairs that are much alike.
#[derive(Serialize)]
pub struct Cluster<'a> {
    pub problem: &'a str,
    pub students: Vec<&'a str>,
}

impl<'a> Similarity<'a> {
    /// With at most `top` pairs. What is in the `starter` does not count.
    pub fn of(problem: &'a str, works: &[Work<'a>], starter: &[CodeFile], top: usize) -> Self {
        let statements = statements_of(works);
        let starter = statements::read(starter);
        let given = starter.iter().map(|statement| statement.hash).collect::<HashSet<_>>();
        let mut cluster_of = (0..works.len()).collect_vec();
        let mut best = Vec::new();
        let trim = |best: &mut Vec<(f64, usize, usize)>| {
            best.sort_by(|a, b| b.0.total_cmp(&a.0));
            best.truncate(top);
        };
        scores::of_each_pair(&statements, &given, |a, b, score| {
            if score < LEAST_SCORE || works[a].is_earlier && works[b].is_earlier {
                return;
            }
            let (kept, joined) = (cluster_of[a], cluster_of[b]);
            if score >= CLUSTER_SCORE && kept != joined {
                cluster_of.iter_mut().filter(|cluster| **cluster == joined).for_each(|cluster| *cluster = kept);
            }
            best.push((score, a, b));
            if best.len() > top.saturating_mul(2).max(4096) {
                trim(&mut best);
            }
        });
        trim(&mut best);
        let unremarkable = given.iter().copied().chain(usual(&statements)).collect();
        let pair = |(score, a, b): (f64, usize, usize)| {
            let code = [works[a].code, works[b].code];
            let passages = passages::between([&statements[a], &statements[b]], code, &unremarkable);
            Pair { problem, students: [works[a].student, works[b].student], score, passages, code }
        };
        let clusters =
            cluster_of.into_iter().zip(works).map(|(cluster, work)| (cluster, work.student)).into_group_map();
        let clusters = clusters.into_values().filter(|students| students.len() > 2);
        let clusters = clusters.sorted_by_key(|students| (std::cmp::Reverse(students.len()), students[0]));
        Self {
            pairs: best.into_iter().map(pair).collect(),
            clusters: clusters.map(|students| Cluster { problem, students }).collect(),
        }
    }

    /// Adds another problem's.
    pub fn join(mut self, other: Self) -> Self {
        self.pairs.extend(other.pairs);
        self.pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.clusters.extend(other.clusters);
        self
    }
}

/// The statements that most of a class wrote.
fn usual(works: &[Vec<Statement>]) -> impl Iterator<Item = u64> {
    let holders = works.iter().flat_map(|work| work.iter().map(|statement| statement.hash).unique()).counts();
    let most = (works.len() / 2).max(LEAST_USUAL);
    holders.into_iter().filter(move |(_, holders)| *holders > most).map(|(hash, _)| hash)
}

/// Parsing takes most of the time, so all cores share it.
fn statements_of(works: &[Work]) -> Vec<Vec<Statement>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let read = |share: &[Work]| share.iter().map(|work| statements::read(work.code)).collect_vec();
        let shares = works.chunks(works.len().div_ceil(cores).max(1));
        let threads = shares.map(|share| scope.spawn(move || read(share))).collect_vec();
        threads.into_iter().flat_map(|thread| thread.join().expect("parsing does not panic")).collect()
    })
}
