//! What the teacher should know about final scores.

use itertools::Itertools;

use crate::results::{Graded, ProblemInfo, Results};

/// Sentences, each with the students that it is about, if any.
pub fn notes(results: &Results) -> Vec<(String, Vec<String>)> {
    let students = |is_meant: &dyn Fn(&Graded) -> bool| {
        results
            .results
            .iter()
            .filter(|graded| is_meant(graded))
            .map(|graded| graded.student.clone())
            .dedup()
            .collect_vec()
    };
    let undated = "Work whose date cannot be read loses no points for lateness; download in English, or check";
    let above =
        |graded: &Graded| !graded.steps.is_empty() && graded.score.is_some_and(|score| score > graded.max_score);
    let is_lowered = |graded: &Graded| {
        graded.is_overridden && graded.score.zip(graded.raw_score).is_some_and(|(score, raw)| score < raw)
    };
    let mut notes = vec![
        ("The final score is set below the tests', as if the row lacked its group".into(), students(&is_lowered)),
        (undated.to_string(), students(&Graded::may_be_late)),
        ("Given more than the points possible".into(), students(&above)),
    ];
    notes.retain(|(_, students)| !students.is_empty());
    let has_time = |graded: &Graded| graded.may_be_late() || graded.origin.iter().any(|it| it.submitted.is_some());
    let has_due = |info: &ProblemInfo| info.policy.due.is_some();
    if results.problems.iter().any(has_due) && !results.results.is_empty() && !results.results.iter().any(has_time) {
        let note = "No points are taken for lateness, since this source has no times. Only Blackboard and Brightspace give them.";
        notes.push((note.into(), Vec::new()));
    }
    notes
}
