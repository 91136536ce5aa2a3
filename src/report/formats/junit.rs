//! JUnit XML: a suite for each submission, a case for each test.

use std::fmt::Write;

use anyhow::Result;

use crate::report::format::{CiFormat, CiOutput};
use crate::report::safe::markup;
use crate::report::{ForStudents, explain, layout};
use crate::results::{Graded, Verdict};

pub const FORMAT: CiFormat = CiFormat { option: "junit", help: "Also write JUnit XML", output: CiOutput::File(render) };

fn render(results: &ForStudents) -> Result<String> {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"judge\">\n");
    results.results.iter().try_for_each(|graded| suite(graded, &mut xml))?;
    Ok(xml + "</testsuites>\n")
}

fn element(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Ac => None,
        Verdict::Skipped | Verdict::Missing => Some("skipped"),
        Verdict::Je | Verdict::Review => Some("error"),
        _ => Some("failure"),
    }
}

fn suite(graded: &Graded, file: &mut String) -> Result<()> {
    let name = format!("{}.{}", markup(&graded.student), markup(&graded.problem));
    // A REVIEW can have tests, which do not say why a person must look.
    let has_own_case = graded.tests.is_empty() || graded.verdict == Verdict::Review;
    let broken: Vec<_> = explain::broken_rules(graded).filter(|_| !has_own_case).collect();
    let others = || has_own_case.then_some(graded.verdict).into_iter().chain(broken.iter().map(|_| Verdict::Wa));
    let verdicts = || graded.tests.iter().map(|test| test.verdict).chain(others());
    let [failures, errors, skipped] =
        ["failure", "error", "skipped"].map(|kind| verdicts().filter(|&it| element(it) == Some(kind)).count());
    let tests = verdicts().count();
    writeln!(
        file,
        r#"<testsuite name="{name}" tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}">"#
    )?;
    let mut case = |test: &str, ms: f64, verdict: Verdict, text: &str| {
        write!(file, r#"  <testcase classname="{name}" name="{}" time="{:.3}""#, markup(test), ms / 1e3)?;
        match element(verdict) {
            Some("skipped") => writeln!(file, r#"><skipped message="{}"/></testcase>"#, verdict.meaning()),
            Some(kind) => {
                let (meaning, text) = (verdict.meaning(), markup(text));
                writeln!(file, r#"><{kind} type="{verdict}" message="{meaning}">{text}</{kind}></testcase>"#)
            }
            None => writeln!(file, "/>"),
        }
    };
    if has_own_case {
        case("build", 0.0, graded.verdict, explain::cause_for_students(graded))?;
    }
    for (at, section) in broken.iter().enumerate() {
        case(&format!("rules-{}", at + 1), 0.0, Verdict::Wa, &layout::unstyled(&layout::section(section)))?;
    }
    for test in &graded.tests {
        let section = test.verdict.is_failure().then(|| layout::section(&explain::failure(test)));
        case(&test.name, test.cpu_ms, test.verdict, &layout::unstyled(&section.unwrap_or_default()))?;
    }
    Ok(writeln!(file, "</testsuite>")?)
}
