//! What grading found: the shape of `results.json`, from which every report is rendered.

mod policy;

use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::units::Points;
pub use policy::{AttemptRule, GroupInfo, LateRule, Policy};

pub const SCHEMA: u32 = 1;

#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[display(rename_all = "UPPERCASE")]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The problem, the machine or `judge` failed.
    #[default]
    Je,
    Missing,
    Review,
    Skipped,
}

impl Verdict {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "run-time error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Missing => "nothing handed in",
            Self::Review => "a person must look",
            Self::Skipped => "skipped",
        }
    }

    /// Whether the submission is at fault.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Wa | Self::Tle | Self::Mle | Self::Ole | Self::Re | Self::Ce)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub schema: u32,
    /// The protection in force: `namespaces+landlock`, `namespaces`, `landlock` or `none`.
    #[serde(default)]
    pub sandbox: String,
    #[serde(default)]
    pub problems: Vec<ProblemInfo>,
    /// Set when these results are one share of a class.
    pub shard: Option<Shard>,
    /// Whether hidden tests are quoted, as with any `--reveal`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub revealed: bool,
    /// Whether rows of the teacher's adjustments were applied.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adjusted: bool,
    pub results: Vec<Graded>,
    /// Those in the gradebook who match no submission.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<String>,
}

impl Results {
    pub fn new(sandbox: &str, problems: Vec<ProblemInfo>, results: Vec<Graded>) -> Self {
        Self {
            schema: SCHEMA,
            sandbox: sandbox.into(),
            problems,
            shard: None,
            revealed: false,
            adjusted: false,
            results,
            absent: Vec::new(),
        }
    }

    pub fn problem(&self, problem: &str) -> Option<&ProblemInfo> {
        self.problems.iter().find(|info| info.problem == problem)
    }

    /// Each student's results, which are stored side by side.
    pub fn students(&self) -> impl Iterator<Item = &[Graded]> {
        self.results.chunk_by(|a, b| a.student == b.student)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    pub count: usize,
    /// A hash of who handed in what, equal in all shards of one class.
    pub class: String,
    /// How many results all the shards hold together.
    pub total: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    #[default]
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

/// Who a student is to the LMS that their work came from.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub lms: Lms,
    /// Canvas's user id, Moodle's participant number, Blackboard's username or Brightspace's user id.
    pub id: String,
    /// The id if the entry's name is read another way: Canvas's `team_1_501_9001_a.py` has two readings.
    pub other_id: Option<String>,
    /// As the download spells it. Names are not unique.
    pub name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// There is a due time, but the download's date cannot be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_late: bool,
    /// `2027-01-15 23:58:07`, in the LMS's time zone.
    pub submitted: Option<String>,
    /// How a file's name must start for the LMS to take it as feedback for this student.
    pub feedback_prefix: Option<String>,
    /// The name that Canvas gives that feedback: it takes the name of the upload that the prefix points at.
    pub feedback_name: Option<String>,
}

impl Origin {
    pub fn new(lms: Lms, id: &str, name: &str) -> Self {
        Self { lms, id: id.into(), name: name.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemInfo {
    pub problem: String,
    pub name: String,
    /// The id of the test set. For staff only: it names the folder of the hidden tests.
    pub set: String,
    /// With the manual points.
    pub max_score: Points,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    #[serde(default)]
    pub groups: Vec<GroupInfo>,
    #[serde(default)]
    pub policy: Policy,
    /// What students start from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starter: Vec<CodeFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeFile {
    pub name: String,
    pub text: String,
}

/// One student's result on one problem.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Graded {
    pub student: String,
    pub problem: String,
    pub verdict: Verdict,
    /// The final one. `None` while manual points are awaited, or without a `raw_score`, unless the teacher has set it.
    #[serialize_always]
    pub score: Option<Points>,
    /// What the tests gave. `None` for JE, MISSING and REVIEW.
    #[serialize_always]
    pub raw_score: Option<Points>,
    pub max_score: Points,
    /// From the raw score to the final one. Without any, they are equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Whether the teacher has set the final score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_overridden: bool,
    /// The teacher's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<String>,
    /// Which of the student's attempts this is, from 1, if the problem chooses among them.
    pub attempt: Option<usize>,
    /// What the best of the others earns, if this one counts only because it could be better.
    pub fallback: Option<String>,
    /// Those that do not count. An extension can change that.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_attempts: Vec<Graded>,
    pub origin: Option<Origin>,
    pub language: Option<String>,
    /// Equal for identical sources.
    pub source_hash: Option<String>,
    /// The compiler's first messages or the broken rules for CE; the cause for JE; for REVIEW, the cause and then any such messages.
    pub message: Option<String>,
    /// The student's files that were judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Their code, as it was handed in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub code: Vec<CodeFile>,
    /// What was mended before the submission could be built.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broken_rules: Vec<BrokenRule>,
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    /// Equal for submissions that fail the same tests with the same outputs or the same kind of crash.
    pub behaviour: Option<String>,
    /// A small failing input, found without the secret or the hidden tests.
    pub example: Option<Example>,
    /// For a failing program: the compiler's, and what the sanitizers find on a test that it fails. They change no verdict.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub warnings: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub finding: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub what: String,
    /// The points that it adds, or takes. `None` if they are not yet known.
    pub change: Option<Points>,
}

impl Graded {
    /// The manual groups that keep it from having a score.
    pub fn awaited_groups(&self) -> impl Iterator<Item = &GroupResult> {
        let is_open = self.score.is_none() && self.verdict != Verdict::Missing;
        self.groups.iter().filter(move |group| is_open && group.manual && group.score.is_none())
    }

    /// A JE or a REVIEW that the teacher has not settled.
    pub fn needs_a_look(&self) -> bool {
        let is_known = self.score.is_some() || self.steps.first().is_some_and(|step| step.change.is_some());
        matches!(self.verdict, Verdict::Je | Verdict::Review) && !is_known
    }

    pub fn is_late(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.late)
    }

    /// Whether it was not even built, for a rule of the whole problem.
    pub fn is_refused_by_rules(&self) -> bool {
        self.broken_rules.iter().any(|rule| rule.group.is_none())
    }

    pub fn may_be_late(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.may_be_late)
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BrokenRule {
    /// The group that it costs. Without one, it makes the submission a CE.
    pub group: Option<String>,
    /// With the file and the line.
    pub reason: String,
}

/// One student's sum over several problems.
#[derive(Clone, Copy, Debug, Display, PartialEq)]
#[display("{}", score.map_or("-".into(), |score| format!("{score}/{max_score}")))]
pub struct TotalScore {
    /// `None` when nothing was handed in, or when a result without a score leaves the sum unknown.
    pub score: Option<Points>,
    pub max_score: Points,
}

impl TotalScore {
    pub fn of(results: &[Graded]) -> Self {
        let unknown = results.iter().any(|graded| graded.score.is_none() && graded.verdict != Verdict::Missing);
        let scores = results.iter().filter_map(|graded| graded.score).map(|score| score.0);
        Self {
            score: scores.reduce(|a, b| a + b).filter(|_| !unknown).map(Points::new),
            max_score: Points::new(results.iter().map(|graded| graded.max_score.0).sum()),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    /// `Skipped` for a manual group.
    pub verdict: Verdict,
    /// What its tests gave or, for a manual group, the teacher.
    pub score: Option<Points>,
    pub max_score: Points,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub group: String,
    pub hidden: bool,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Why it failed, in `judge`'s own words. Never quotes the test or the output, but may give an exit code.
    pub reason: Option<String>,
    /// For RE, the part of the reason that comes from fixed lists, with no number that the program could have chosen.
    pub public_reason: Option<String>,
    /// Everything that quotes the test or the output. Only failures have it.
    pub detail: Option<Box<Detail>>,
}

/// The name of one of the many small tests that a group gets beyond its count.
pub fn extra_name(group: &str, number: usize) -> String {
    format!("{group}-extra{number:03}")
}

pub fn is_extra(name: &str, group: &str) -> bool {
    name.rsplit_once("-extra").and_then(|(_, number)| number.parse().ok()).is_some_and(|n| extra_name(group, n) == name)
}

impl TestResult {
    /// Each of these checks something else, so the failure of one does not explain another's.
    pub fn is_public_unit_test(&self) -> bool {
        !self.hidden && self.detail.as_ref().is_some_and(|detail| !detail.test_file.is_empty())
    }
}

/// Short, printable excerpts that explain a failure. An empty field does not apply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The first difference, the exception, or the checker's message.
    pub message: String,
    /// A usual slip that explains it, such as a prompt printed before the answer.
    pub hint: String,
    /// The file that a unit test is in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_file: String,
    /// What its framework says of the failure.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub assertion: String,
    /// The command line, if the test has arguments.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// The test's files, each under its name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub files: String,
    pub input: String,
    pub answer: String,
    pub output: String,
    pub stderr: String,
    /// Lines that start with `-` (answer), `+` (output) or a space (both).
    pub diff: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub verdict: Verdict,
    /// These two are as in [`Detail`].
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub command: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub files: String,
    pub input: String,
    pub answer: String,
    pub output: String,
    /// The first difference, or why the run failed.
    pub message: String,
}
