//! `report.html`: one page, with the results as data that its script lays out as text nodes.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use crate::report::explain::{self, Section};
use crate::report::format::StaffFormat;
use crate::report::{Shown, safe};
use crate::results::{Graded, GroupResult, TestResult, Verdict};
use crate::units::Points;

pub const FORMAT: StaffFormat =
    StaffFormat { file: "report.html", purpose: "the class at a glance, for staff", render };

#[derive(Default, Serialize)]
struct ProblemGrid<'a> {
    name: &'a str,
    /// Name, group, and whether it is hidden.
    tests: IndexSet<(&'a str, &'a str, bool)>,
    rows: Vec<StudentRow<'a>>,
}

#[derive(Serialize)]
struct StudentRow<'a> {
    student: String,
    verdict: Verdict,
    score: Option<Points>,
    max: Points,
    late: bool,
    breaks_rule: bool,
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
            student: safe::line(&graded.student),
            verdict: graded.verdict,
            score: graded.score,
            max: graded.max_score,
            late: graded.is_late(),
            breaks_rule: !graded.broken_rules.is_empty(),
            language: graded.language.as_deref(),
            source: graded.source_hash.as_deref(),
            groups: &graded.groups,
            sections: explain::sections(graded),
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
    for graded in &results.results {
        let grid = problems.entry(&graded.problem).or_default();
        grid.name = results.problem(&graded.problem).map_or(&graded.problem, |info| &info.name);
        grid.add(graded);
    }
    let mut file = Vec::from(include_str!("page.html"));
    write!(file, "<style>\n{}</style>\n<script type=\"application/json\" id=\"data\">", include_str!("style.css"))?;
    let data = safe::json(&serde_json::to_string(&(Vec::from_iter(problems), results.revealed))?);
    write!(file, "{data}</script>\n<script>\n{}</script>\n</body>\n</html>\n", include_str!("script.js"))?;
    Ok(file)
}
