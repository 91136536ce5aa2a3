//! `report.html`: one page, with the results as data that its script lays out as text nodes.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::explain::{self, Section};
use super::{Shown, safe};
use crate::results::{Graded, GroupResult, Verdict};
use crate::units::Points;

#[derive(Default, Serialize)]
struct Problem<'a> {
    name: &'a str,
    /// Name, group, and whether it is hidden.
    tests: IndexSet<(&'a str, &'a str, bool)>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    student: String,
    verdict: Verdict,
    score: Option<Points>,
    max: Points,
    late: bool,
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

impl<'a> Problem<'a> {
    fn add(&mut self, graded: &'a Graded) {
        let (mut marks, mut cpu, mut memory, mut reasons) = (Vec::new(), Vec::new(), Vec::new(), BTreeMap::new());
        for (index, test) in graded.tests.iter().enumerate() {
            let key = (&*test.name, &*test.group, test.hidden);
            let at = if self.tests.get_index(index) == Some(&key) { index } else { self.tests.insert_full(key).0 };
            marks.resize(self.tests.len(), ' ');
            cpu.resize(self.tests.len(), 0);
            memory.resize(self.tests.len(), 0);
            (marks[at], cpu[at], memory[at]) =
                (mark(test.verdict), (test.cpu_ms * 10.0).round() as u32, test.memory_kib);
            reasons.extend(test.reason.as_deref().map(|reason| (at, reason)));
        }
        self.rows.push(Row {
            student: safe::line(&graded.student),
            verdict: graded.verdict,
            score: graded.score,
            max: graded.max_score,
            late: graded.is_late(),
            language: graded.language.as_deref(),
            source: graded.source_hash.as_deref(),
            groups: &graded.groups,
            sections: explain::sections(graded),
            marks: marks.into_iter().collect(),
            cpu,
            memory,
            reasons,
        });
    }
}

fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ac => 'A',
        Verdict::Wa => 'W',
        Verdict::Tle => 'T',
        Verdict::Mle => 'M',
        Verdict::Ole => 'O',
        Verdict::Re => 'R',
        Verdict::Je => 'J',
        Verdict::Ce | Verdict::Missing | Verdict::Review | Verdict::Skipped => 'S',
    }
}

pub fn write(results: &Shown, file: &mut impl Write) -> Result<()> {
    let mut problems = IndexMap::<&str, Problem>::new();
    for graded in &results.results {
        let name = || results.problem(&graded.problem).map_or(&graded.problem, |info| &info.name);
        problems.entry(&graded.problem).or_insert_with(|| Problem { name: name(), ..Problem::default() }).add(graded);
    }
    let (page, style, script) = (include_str!("page.html"), include_str!("style.css"), include_str!("script.js"));
    write!(file, "{page}<style>\n{style}</style>\n<script type=\"application/json\" id=\"data\">")?;
    let data = serde_json::to_vec(&(Vec::from_iter(problems), results.revealed))?;
    safe::Json(&mut *file).write_all(&data)?;
    Ok(write!(file, "</script>\n<script>\n{script}</script>\n</body>\n</html>\n")?)
}
