//! `report.html`: one page, with the results as data that its script lays out as text nodes.

mod failure;

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::Serialize;

use crate::report::explain::{self, Section};
use crate::report::format::StaffFormat;
use crate::report::{Shown, safe};
use crate::results::{CodeFile, Graded, GroupResult, TestResult, Verdict};
use crate::similarity::{Similarity, Work};
use crate::units::Points;

pub const FORMAT: StaffFormat =
    StaffFormat { file: "report.html", purpose: "the class at a glance, for staff", render };

/// How many similar pairs are shown for each problem.
const PAIRS: usize = 50;

#[derive(Serialize)]
struct Page<'a> {
    problems: Vec<ProblemGrid<'a>>,
    absent: &'a [String],
    quotes_hidden: bool,
    similar: &'a Similarity<'a>,
    /// By problem and student.
    code: BTreeMap<&'a str, BTreeMap<&'a str, &'a [CodeFile]>>,
}

#[derive(Default, Serialize)]
struct ProblemGrid<'a> {
    id: &'a str,
    name: &'a str,
    /// Name, group, and whether it is hidden.
    tests: IndexSet<(&'a str, &'a str, bool)>,
    rows: Vec<StudentRow<'a>>,
}

#[derive(Serialize)]
struct StudentRow<'a> {
    student: &'a str,
    verdict: Verdict,
    score: Option<Points>,
    max: Points,
    late: bool,
    needs_a_look: bool,
    is_awaited: bool,
    /// From the raw score to the final one: what, and its points.
    steps: Vec<(&'a str, String)>,
    submitted: Option<&'a str>,
    failure: Option<failure::Failure>,
    language: Option<&'a str>,
    source: Option<&'a str>,
    groups: &'a [GroupResult],
    sections: Vec<Section<'a>>,
    /// For each of the problem's tests: the first letter of its verdict, tenths of a millisecond, and KiB.
    marks: String,
    cpu: Vec<u32>,
    memory: Vec<u64>,
    reasons: BTreeMap<usize, &'a str>,
}

impl<'a> ProblemGrid<'a> {
    fn add(&mut self, graded: &'a Graded) {
        let mut columns: Vec<Option<&TestResult>> = Vec::new();
        let mut reasons = BTreeMap::new();
        for (index, test) in graded.tests.iter().enumerate() {
            let key = (&*test.name, &*test.group, test.hidden);
            let at = if self.tests.get_index(index) == Some(&key) { index } else { self.tests.insert_full(key).0 };
            columns.resize(self.tests.len(), None);
            columns[at] = Some(test);
            reasons.extend(test.reason.as_deref().map(|reason| (at, reason)));
        }
        self.rows.push(StudentRow {
            student: &graded.student,
            verdict: graded.verdict,
            score: graded.score,
            max: graded.max_score,
            late: graded.is_late(),
            needs_a_look: graded.needs_a_look(),
            is_awaited: graded.awaited_groups().next().is_some(),
            steps: graded
                .steps
                .iter()
                .enumerate()
                .map(|(at, step)| (&*step.what, explain::step_points(step, at)))
                .collect(),
            submitted: graded.origin.as_ref().and_then(|origin| origin.submitted.as_deref()),
            failure: failure::of(graded),
            language: graded.language.as_deref(),
            source: graded.source_hash.as_deref(),
            groups: &graded.groups,
            sections: explain::comments(graded).into_iter().chain(explain::sections(graded)).collect(),
            marks: columns.iter().map(|test| test.map_or(' ', |test| mark(test.verdict))).collect(),
            cpu: columns.iter().map(|test| test.map_or(0, |test| (test.cpu_ms * 10.0).round() as u32)).collect(),
            memory: columns.iter().map(|test| test.map_or(0, |test| test.memory_kib)).collect(),
            reasons,
        });
    }
}

fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ce | Verdict::Missing | Verdict::Review => 'S',
        _ => verdict.to_string().remove(0),
    }
}

fn render(results: &Shown) -> Result<Vec<u8>> {
    let mut problems = IndexMap::<&str, ProblemGrid>::new();
    let mut code = BTreeMap::<_, BTreeMap<_, _>>::new();
    for graded in &results.results {
        let grid = problems.entry(&graded.problem).or_default();
        grid.id = &graded.problem;
        grid.name = results.problem(&graded.problem).map_or(&graded.problem, |info| &info.name);
        grid.add(graded);
        if !graded.code.is_empty() {
            code.entry(grid.id).or_default().insert(&*graded.student, &graded.code[..]);
        }
    }
    let mut similar = Similarity::default();
    for (problem, of_students) in &code {
        let works = of_students.iter().map(|(student, code)| Work { student, code, is_earlier: false }).collect_vec();
        let starter = results.problem(problem).map_or(&[][..], |info| &info.starter);
        similar = similar.join(Similarity::of(problem, &works, starter, PAIRS));
    }
    let mut tests = results.results.iter().flat_map(|graded| &graded.tests);
    let quotes_hidden = tests.any(|test| test.hidden && test.detail.is_some());
    let problems = problems.into_values().collect();
    Page { problems, absent: &results.absent, quotes_hidden, similar: &similar, code }.render()
}

/// A page with only the view of similar pairs.
pub fn of_pairs(similar: &Similarity) -> Result<Vec<u8>> {
    let mut code = BTreeMap::<_, BTreeMap<_, _>>::new();
    for pair in &similar.pairs {
        code.entry(pair.problem).or_default().extend(pair.students.into_iter().zip(pair.code));
    }
    Page { problems: Vec::new(), absent: &[], quotes_hidden: false, similar, code }.render()
}

impl Page<'_> {
    fn render(&self) -> Result<Vec<u8>> {
        let mut file = Vec::from(include_str!("page.html"));
        write!(file, "<style>\n{}</style>\n<script type=\"application/json\" id=\"data\">", include_str!("style.css"))?;
        let scripts = [
            include_str!("nodes.js"),
            include_str!("code.js"),
            include_str!("class.js"),
            include_str!("detail.js"),
            include_str!("similar.js"),
            include_str!("view.js"),
        ];
        let data = safe::json(&serde_json::to_string(self)?);
        write!(file, "{data}</script>\n<script>\n{}</script>\n</body>\n</html>\n", scripts.concat())?;
        Ok(file)
    }
}
