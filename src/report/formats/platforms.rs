//! One student's results for Gradescope and for Classroom 50. Both get a "test" for each group.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use crate::report::format::{CiFormat, CiOutput, variable};
use crate::report::{ForStudents, explain, feedback, safe};
use crate::results::{Graded, GroupResult, Verdict};
use crate::units::Points;

pub const GRADESCOPE: CiFormat = CiFormat {
    option: "gradescope",
    help: "Also write one student's results.json for Gradescope",
    output: CiOutput::File(gradescope),
};
pub const CLASSROOM50: CiFormat = CiFormat {
    option: "classroom50",
    help: "Also write one student's result.json for Classroom 50",
    output: CiOutput::File(classroom50),
};

/// The groups, each under its name on the platform. A submission without groups is one part.
/// Manual points that are still to come are left out.
fn parts(results: &ForStudents, platform: &str) -> Result<Vec<GroupResult>> {
    let students = results.students().count();
    ensure!(students == 1, "{platform} takes one student's results, and these are {students}; use --student");
    let mut parts = Vec::new();
    for graded @ &Graded { ref problem, verdict, score, .. } in &results.results {
        let (manual, groups): (Vec<_>, Vec<_>) = graded.groups.iter().partition(|group| group.manual);
        // The groups of a score that the teacher has had a hand in do not add up to it.
        let is_adjusted = score.is_some() && (score != graded.raw_score || !manual.is_empty());
        if groups.is_empty() || is_adjusted {
            let awaited: f64 = manual.iter().filter(|_| !is_adjusted).map(|group| group.max_score.0).sum();
            let (score, max_score) = (score.or(graded.raw_score), Points::new(graded.max_score.0 - awaited));
            parts.push(GroupResult { name: safe::line(problem), verdict, score, max_score, manual: false });
            continue;
        }
        let name = |group: &GroupResult| safe::line(&format!("{problem}: {}", group.name));
        parts.extend(groups.into_iter().map(|group| GroupResult { name: name(group), ..*group }));
    }
    Ok(parts)
}

fn unsettled(results: &ForStudents, verdict: Verdict) -> Option<&Graded> {
    results.results.iter().find(|graded| graded.verdict == verdict && graded.score.is_none())
}

/// After a JE or a REVIEW there is no total, and Gradescope reports a failed autograder rather than a grade.
/// Results that a deadline has cut short count what was finished, and say so.
fn gradescope(results: &ForStudents) -> Result<String> {
    let parts = parts(results, "Gradescope")?;
    let is_unfinished = unsettled(results, Verdict::Je).is_some();
    let is_review = unsettled(results, Verdict::Review).is_some();
    let mut output: Vec<_> = results.results.iter().map(|graded| feedback::text(results, graded)).collect();
    let mut document = json!({ "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "stdout_visibility": "hidden", "extra_data": { "final": !is_unfinished && !is_review } });
    if is_unfinished && results.is_cut_short && !is_review {
        output.insert(0, "Grading ran out of time. This score counts only the groups that were finished.\n".into());
    }
    document["output"] = output.join("\n").into();
    if !is_review && (!is_unfinished || results.is_cut_short) {
        let test = |part: &GroupResult| {
            let status = if part.verdict == Verdict::Ac { "passed" } else { "failed" };
            let output = if part.verdict == Verdict::Je { "not finished" } else { part.verdict.meaning() };
            let mut test = json!({ "name": part.name, "status": status, "output": output, "visibility": "visible" });
            test["max_score"] = json!(part.max_score);
            if let Some(score) = part.score {
                test["score"] = json!(score);
            }
            test
        };
        document["tests"] = parts.iter().map(test).collect();
        document["score"] = json!(Points::new(parts.iter().filter_map(|part| part.score).map(|it| it.0).sum()));
    }
    Ok(format!("{document:#}\n"))
}

/// The format has whole points only.
fn classroom50(results: &ForStudents) -> Result<String> {
    let parts = parts(results, "Classroom 50")?;
    let is_whole = unsettled(results, Verdict::Je).is_none();
    ensure!(is_whole, "no result for Classroom 50 is written after a judge error, so that it publishes no score");
    if let Some(graded) = unsettled(results, Verdict::Review) {
        let cause = explain::cause_for_students(graded);
        bail!("no result for Classroom 50 is written until a person has looked: {cause}");
    }
    // Rounding the running sums keeps the whole right when groups are worth fractions.
    let (mut exact_score, mut exact_max) = (0.0, 0.0);
    let (mut whole_score, mut whole_max) = (0, 0);
    let mut tests = Vec::new();
    for part in &parts {
        let earned = part.score.unwrap_or_default().0;
        exact_score += earned;
        exact_max += part.max_score.0;
        let max_score = exact_max.round() as i64 - whole_max;
        let score = match part.verdict {
            Verdict::Ac if earned >= part.max_score.0 => max_score,
            _ if earned == 0.0 => 0,
            _ => (exact_score.round() as i64 - whole_score).min(max_score).max(0),
        };
        whole_score += score;
        whole_max += max_score;
        let passed = part.verdict == Verdict::Ac;
        tests.push(json!({ "test-name": part.name, "passed": passed, "score": score, "max-score": max_score }));
    }
    let required = |name| variable(name).with_context(|| format!("{name} is not set, as Classroom 50's runner would"));
    let commit = variable("COMMIT_URL").unwrap_or_default();
    let document = json!({
        "schema": "classroom50/result/v1",
        "classroom": required("CLASSROOM")?,
        "assignment": required("ASSIGNMENT")?,
        "assignment_type": variable("ASSIGNMENT_TYPE").unwrap_or("individual".into()),
        "owner": variable("OWNER").unwrap_or_else(|| results.results[0].student.clone()),
        "submission": required("SUBMISSION_TAG")?,
        "release": variable("RELEASE_URL").unwrap_or(commit.clone()),
        "review": variable("REVIEW_URL").unwrap_or(commit.clone()),
        "commit": commit,
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": whole_score,
        "max-score": whole_max,
        "tests": tests,
    });
    Ok(format!("{document:#}\n"))
}
