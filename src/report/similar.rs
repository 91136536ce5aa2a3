//! Similar submissions, for the terminal.

use itertools::Itertools;

use super::layout::{DIM, paragraphs};
use super::safe;
use super::table::{self, left, right};
use crate::similarity::{Pair, Passage, Similarity};

pub fn table(found: &Similarity) -> String {
    if found.pairs.is_empty() {
        return "No two submissions have anything in common.\n".into();
    }
    let row = |pair: &Pair| {
        let longest = pair.passages.iter().max_by_key(|[place, _]| place.lines[1] - place.lines[0]);
        let [a, b] = pair.students.map(left);
        vec![
            right(format!("{:.2}", pair.score)),
            left(pair.problem),
            a,
            b,
            left(longest.map(places).unwrap_or_default()).style(DIM),
        ]
    };
    let header = ["Score", "Problem", "Student", "Student", "Longest passage"].map(left);
    let clusters = found.clusters.iter().map(|cluster| {
        let students = cluster.students.iter().map(|student| student.to_string()).collect_vec();
        format!("A cluster of {} on {}: {}\n", students.len(), safe::line(cluster.problem), safe::list(&students))
    });
    let advice = "A score is no proof. Read the code side by side, with --html FILE.\n";
    paragraphs([table::headed(header, found.pairs.iter().map(row)), clusters.collect(), advice.into()])
}

fn places(passage: &Passage) -> String {
    passage.iter().map(|place| format!("{}:{}-{}", place.file, place.lines[0], place.lines[1])).join(" and ")
}
