//! A problem's tree of groups, and the rules by which each is scored.

use derive_more::Deref;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::Input;
use crate::rules::CodeRules;
use crate::test::{SAMPLES, StaffProgram, Test};
use crate::units::Points;

/// As a list, it is the groups without the root. The samples come first, and a group comes before those in it.
#[derive(Clone, Debug, Deref)]
pub struct Groups {
    pub root: Group,
    #[deref(forward)]
    pub all: Vec<Group>,
    /// Whether no submission can earn more than the root's points.
    pub has_best_score: bool,
    /// Whether a failed sample costs what a test of its group does.
    pub charges_samples: bool,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    /// What known solutions and messages call it, such as `secret/small`.
    pub path: String,
    /// `None` directly beneath the root.
    pub parent: Option<usize>,
    /// Whether results have a row for it.
    pub is_reported: bool,
    /// What a right solution earns.
    pub points: Points,
    /// A higher score is the problem's fault. It may be infinite.
    pub bound: f64,
    /// The first test or group in it that fails is the last to count.
    pub stops: bool,
    /// It is judged only if these earlier groups pass.
    pub requires: Vec<usize>,
    pub grader: Grader,
    /// What one of its own tests earns, unless the checker says.
    pub accept_score: f64,
    pub reject_score: f64,
    /// The problem's input, with the group's own `conditions`.
    pub input: Option<Input>,
    pub conditions: Vec<String>,
    /// Patterns for the names of its hand-written tests.
    pub patterns: Vec<String>,
    /// Breaking one costs its points.
    pub rules: CodeRules,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The points are earned only when all tests pass.
    #[default]
    All,
    /// Each test earns an equal share.
    Each,
    /// It has no tests. You give its points in `adjustments.csv`.
    Manual,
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
    /// The problem's own program, with its arguments.
    Custom(StaffProgram, Vec<String>),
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
    pub fn plain(verdicts: Verdicts, aggregate: Aggregate) -> Self {
        Self::Default { verdicts, aggregate, ignore_sample: false, accept_if_any: false }
    }

    /// Whether one failed child is sure to fail the group.
    fn is_strict(&self) -> bool {
        matches!(self, Self::Default { verdicts, ignore_sample: false, accept_if_any: false, .. } if *verdicts != Verdicts::AlwaysAccept)
    }
}

impl Group {
    /// One that holds only tests.
    pub fn new(name: &str, points: f64, scoring: Scoring) -> Self {
        let aggregate = if scoring == Scoring::All { Aggregate::Min } else { Aggregate::Average };
        Self {
            name: name.into(),
            path: name.into(),
            parent: None,
            is_reported: true,
            points: Points(points),
            bound: f64::INFINITY,
            stops: scoring == Scoring::All,
            requires: Vec::new(),
            grader: Grader::plain(Verdicts::FirstError, aggregate),
            accept_score: points,
            reject_score: 0.0,
            input: None,
            conditions: Vec::new(),
            patterns: Vec::new(),
            rules: CodeRules::default(),
        }
    }

    pub fn samples() -> Self {
        Self { is_reported: false, ..Self::new("samples", 0.0, Scoring::Each) }
    }

    pub fn scoring(&self) -> Scoring {
        if self.stops { Scoring::All } else { Scoring::Each }
    }
}

impl Groups {
    /// Groups side by side, whose points add up.
    pub fn flat(all: Vec<Group>) -> Self {
        let points = Points::new(all.iter().map(|group| group.points.0).sum());
        let root = Group {
            grader: Grader::plain(Verdicts::AlwaysAccept, Aggregate::Sum),
            ..Group::new("", points.0, Scoring::Each)
        };
        Self { root, all, has_best_score: true, charges_samples: true }
    }

    /// The root, for `None`.
    pub fn at(&self, place: Option<usize>) -> &Group {
        place.map_or(&self.root, |at| &self.all[at])
    }

    /// A group, and then each that it is in, without the root.
    pub fn lineage(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&at| self.all[at].parent)
    }

    /// The group that results show a test in.
    pub fn reporting(&self, test: &Test) -> &Group {
        &self.all[self.lineage(test.group).find(|at| self.all[*at].is_reported).unwrap_or(SAMPLES)]
    }

    pub fn graders(&self) -> impl Iterator<Item = &StaffProgram> {
        self.all.iter().chain([&self.root]).filter_map(|group| match &group.grader {
            Grader::Custom(program, _) => Some(program),
            Grader::Default { .. } => None,
        })
    }

    /// The one rule for skipping tests: whether failing one is sure to keep a later one from counting.
    pub fn makes_moot(&self, failed: &Test, later: &Test) -> bool {
        let later = || self.lineage(later.group);
        for at in self.lineage(failed.group) {
            let group = &self.all[at];
            // To the groups around this one, both tests are in the same child.
            if later().any(|own| own == at) {
                return group.stops;
            } else if !group.grader.is_strict() {
                return false;
            } else if later().any(|own| self.all[own].requires.contains(&at)) {
                return true;
            }
        }
        self.root.stops
    }
}
