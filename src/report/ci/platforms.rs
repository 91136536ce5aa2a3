//! One student's results for Gradescope and for Classroom 50. Both get a "test" for each group.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::report::{ForStudents, feedback, safe};
use crate::results::{Graded, Verdict};
use crate::units::Points;

struct Part {
    name: String,
    verdict: Verdict,
    score: Option<Points>,
    max_score: Points,
}

fn parts(results: &ForStudents, platform: &str) -> Result<Vec<Part>> {
    let students = results.students().count();
    ensure!(students == 1, "{platform} takes one student's results, and these are {students}; use --student");
    let of = |graded: &Graded| -> Vec<Part> {
        let part = |name: &str, verdict, score, max_score| Part { name: safe::line(name), verdict, score, max_score };
        if graded.groups.is_empty() {
            return vec![part(&graded.problem, graded.verdict, graded.score, graded.max_score)];
        }
        let name = |group| format!("{}: {group}", graded.problem);
        graded.groups.iter().map(|it| part(&name(&it.name), it.verdict, it.score, it.max_score)).collect()
    };
    Ok(results.results.iter().flat_map(of).collect())
}

/// After a JE or a REVIEW there is no total, and Gradescope reports a failed autograder rather than a grade.
/// Results that a deadline has cut short count what was finished, and say so.
pub fn gradescope(results: &ForStudents, is_cut_short: bool) -> Result<Value> {
    let parts = parts(results, "Gradescope")?;
    let is_unfinished = parts.iter().any(|part| part.verdict == Verdict::Je);
    let is_unfinished = is_unfinished || results.results.iter().any(|graded| graded.verdict == Verdict::Je);
    let is_review = results.results.iter().any(|graded| graded.verdict == Verdict::Review);
    let mut output: Vec<_> = results.results.iter().map(|graded| feedback::text(results, graded)).collect();
    let mut document = json!({ "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "stdout_visibility": "hidden", "extra_data": { "final": !is_unfinished && !is_review } });
    if is_unfinished && is_cut_short && !is_review {
        output.insert(0, "Grading ran out of time. This score counts only the groups that were finished.\n".into());
    }
    document["output"] = output.join("\n").into();
    if !is_review && (!is_unfinished || is_cut_short) {
        let test = |part: &Part| {
            let status = if part.verdict == Verdict::Ac { "passed" } else { "failed" };
            let output = if part.verdict == Verdict::Je { "not finished" } else { part.verdict.meaning() };
            let mut test = json!({ "name": part.name, "status": status, "output": output, "visibility": "visible" });
            test["max_score"] = json!(part.max_score);
            part.score.into_iter().for_each(|score| test["score"] = json!(score));
            test
        };
        document["tests"] = parts.iter().map(test).collect();
        document["score"] = json!(Points::new(parts.iter().filter_map(|part| part.score).map(|it| it.0).sum()));
    }
    Ok(document)
}

/// `variable` reads the runner's environment. The format has whole points only.
pub fn classroom50(results: &ForStudents, variable: impl Fn(&str) -> Option<String>, now: &str) -> Result<Value> {
    let parts = parts(results, "Classroom 50")?;
    let is_whole = results.results.iter().all(|graded| graded.verdict != Verdict::Je);
    ensure!(is_whole, "no result for Classroom 50 is written after a judge error, so that it publishes no score");
    if let Some(graded) = results.results.iter().find(|graded| graded.verdict == Verdict::Review) {
        bail!("no result for Classroom 50 is written until a person has looked: {}", super::cause(graded));
    }
    // Rounding the running sums keeps the whole right when groups are worth fractions.
    let (mut sums, mut wholes, mut tests) = ([0.0; 2], [0; 2], Vec::new());
    for part in &parts {
        sums = [sums[0] + part.score.unwrap_or_default().0, sums[1] + part.max_score.0];
        let max_score = sums[1].round() as i64 - wholes[1];
        let score = match part.verdict {
            Verdict::Ac => max_score,
            _ if part.score.unwrap_or_default().0 == 0.0 => 0,
            _ => (sums[0].round() as i64 - wholes[0]).min(max_score).max(0),
        };
        wholes = [wholes[0] + score, wholes[1] + max_score];
        let passed = part.verdict == Verdict::Ac;
        tests.push(json!({ "test-name": part.name, "passed": passed, "score": score, "max-score": max_score }));
    }
    let required = |name| variable(name).with_context(|| format!("{name} is not set, as Classroom 50's runner would"));
    let commit = variable("COMMIT_URL").unwrap_or_default();
    Ok(json!({
        "schema": "classroom50/result/v1",
        "classroom": required("CLASSROOM")?,
        "assignment": required("ASSIGNMENT")?,
        "assignment_type": variable("ASSIGNMENT_TYPE").unwrap_or("individual".into()),
        "owner": variable("OWNER").unwrap_or_else(|| results.results[0].student.clone()),
        "submission": required("SUBMISSION_TAG")?,
        "release": variable("RELEASE_URL").unwrap_or(commit.clone()),
        "review": variable("REVIEW_URL").unwrap_or(commit.clone()),
        "commit": commit,
        "datetime": now,
        "score": wholes[0],
        "max-score": wholes[1],
        "tests": tests,
    }))
}
