//! A package's nested groups, and the rules by which each is scored. Both versions fit these rules.

use crate::problem::Test;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The root comes first, and a branch comes before those in it.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// Its path under `data/`.
    pub name: String,
    pub parent: Option<usize>,
    pub children: Vec<Child>,
    /// The first child that fails is the last to count.
    pub stops: bool,
    /// It is judged only if these earlier branches pass.
    pub requires: Vec<usize>,
    pub grader: Grader,
    /// What one of its own tests earns, unless the checker says.
    pub accept_score: f64,
    pub reject_score: f64,
    /// A higher score is the package's fault. It may be infinite.
    pub bound: f64,
    /// What a right solution earns.
    pub best: f64,
    /// The problem's group that reports it.
    pub group: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Child {
    Test(usize),
    Branch(usize),
}

#[derive(Clone, Debug)]
pub enum Grader {
    Default {
        verdicts: Verdicts,
        aggregate: Aggregate,
        /// Only the last child counts.
        ignore_sample: bool,
        /// One accepted child is enough.
        accept_if_any: bool,
    },
    /// The package's grader, with its arguments.
    Custom(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdicts {
    WorstError,
    FirstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregate {
    Sum,
    Average,
    Min,
    Max,
    /// These points or none.
    Whole(f64),
}

impl Aggregate {
    pub fn of(self, scores: &[f64], is_accepted: bool) -> f64 {
        let each = scores.iter().copied();
        match self {
            Self::Sum => each.sum(),
            Self::Average => each.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min => each.reduce(f64::min).unwrap_or(0.0),
            Self::Max => each.reduce(f64::max).unwrap_or(0.0),
            Self::Whole(points) => points * f64::from(is_accepted),
        }
    }
}

impl Grader {
    /// From legacy `grader_flags`, where the last mode named wins.
    pub fn from_flags(flags: &[String], is_root: bool) -> Self {
        let (mut verdicts, mut aggregate) = (Verdicts::WorstError, Aggregate::Sum);
        for flag in flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => verdicts = Verdicts::WorstError,
                "first_error" => verdicts = Verdicts::FirstError,
                "always_accept" => verdicts = Verdicts::AlwaysAccept,
                "sum" => aggregate = Aggregate::Sum,
                "avg" => aggregate = Aggregate::Average,
                "min" => aggregate = Aggregate::Min,
                "max" => aggregate = Aggregate::Max,
                _ => {}
            }
        }
        let has = |flag| flags.iter().any(|own| own == flag);
        let (ignore_sample, accept_if_any) = (is_root && has("ignore_sample"), has("accept_if_any_accepted"));
        Self::Default { verdicts, aggregate, ignore_sample, accept_if_any }
    }

    /// Whether one failed child is sure to fail the branch.
    fn is_strict(&self) -> bool {
        matches!(self, Self::Default { verdicts, ignore_sample: false, accept_if_any: false, .. } if *verdicts != Verdicts::AlwaysAccept)
    }
}

impl Tree {
    pub fn root(&self) -> &Branch {
        &self.branches[0]
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.branches.iter().position(|branch| branch.name == name)
    }

    /// A branch, and then each that it is in.
    pub fn lineage(&self, branch: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(branch), |&at| self.branches[at].parent)
    }

    /// Whether failing one test is sure to keep a later one from counting.
    pub fn makes_moot(&self, failed: &Test, later: &Test) -> bool {
        let later = || self.lineage(later.setup.branch);
        for at in self.lineage(failed.setup.branch) {
            let branch = &self.branches[at];
            if branch.stops && later().any(|own| own == at) {
                return true;
            } else if !branch.grader.is_strict() {
                return false;
            } else if later().any(|own| self.branches[own].requires.contains(&at)) {
                return true;
            }
        }
        false
    }
}
