//! A package's `data/`: the tests, and the settings that score them as `judge` does.

use super::{Writer, plain};
use crate::problem::Scoring;
use crate::test::{SAMPLES, Test};

impl Writer<'_> {
    pub fn data(&mut self) {
        let tests = &self.task.set.tests;
        let of_group = |at| -> Vec<&Test> { tests.iter().filter(|test| test.group == at).collect() };
        let samples = of_group(SAMPLES);
        self.add_tests("data/sample/", &samples);
        if !self.is_scored() {
            self.add_tests("data/secret/", &of_group(SAMPLES + 1));
            self.bundle.add("data/secret/testdata.yaml", self.validator_flags(SAMPLES + 1));
            return;
        }
        if !samples.is_empty() {
            let settings = scoring("continue", 0.0, 0.0, "default", "first_error");
            self.bundle.add("data/sample/testdata.yaml", settings + "input_validator_flags: ''\n");
        }
        // Nothing in `sample` can cost points, so each sample is also put where it counts.
        let charged_to = |at| -> Vec<&Test> { samples.iter().copied().filter(|it| it.charged_to == at).collect() };
        let mut costs = Vec::new();
        for (at, group) in self.problem.groups.iter().enumerate().skip(SAMPLES + 1) {
            let (own, charged, points) = (of_group(at), charged_to(Some(at)), group.points.0);
            let cost = if group.scoring() == Scoring::Each { points / own.len() as f64 } else { points };
            let settings = match group.scoring() {
                Scoring::All | Scoring::Manual => scoring("break", points, points, "default", "min"),
                Scoring::Each if charged.is_empty() => {
                    scoring("continue", points, points, "default", "avg first_error accept_if_any_accepted")
                }
                Scoring::Each => self.with_grader(cost, points, charged.len(), &[cost]),
            };
            let folder = format!("data/secret/{}/", self.folder_of(at));
            self.add_tests(&folder, &[charged, own].concat());
            self.bundle.add(format!("{folder}testdata.yaml"), settings + &self.validator_flags(at));
            costs.push(cost);
        }
        let (unplaced, total) = (charged_to(None), self.problem.groups.root.points.0);
        let settings = match unplaced.len() {
            0 => scoring("continue", 0.0, total, "default", "first_error accept_if_any_accepted"),
            count => self.with_grader(0.0, total, count, &costs),
        };
        // These sort before the groups' folders.
        self.add_tests(&format!("data/secret/{}-", self.folder_of(SAMPLES)), &unplaced);
        self.bundle.add("data/secret/testdata.yaml", settings);
        self.bundle.add("data/testdata.yaml", scoring("continue", 0.0, total, "default", "ignore_sample"));
    }

    fn add_tests(&mut self, prefix: &str, tests: &[&Test]) {
        let width = tests.len().to_string().len();
        for (number, test) in (1..).zip(tests) {
            self.bundle.add_test(&format!("{prefix}{number:0width$}-{}", plain(&test.name)), test);
        }
    }

    fn validator_flags(&self, group: usize) -> String {
        format!("input_validator_flags: '{}'\n", self.folder_of(group))
    }

    /// The default grader cannot take points away.
    fn with_grader(&mut self, per_test: f64, most: f64, samples: usize, costs: &[f64]) -> String {
        self.bundle.add("graders/grader.py", include_str!("grader.py"));
        let costs: Vec<_> = costs.iter().map(f64::to_string).collect();
        scoring("continue", per_test, most, "custom", &format!("{samples} {}", costs.join(" ")))
    }
}

fn scoring(on_reject: &str, per_test: f64, most: f64, grading: &str, flags: &str) -> String {
    format!(
        "on_reject: {on_reject}\naccept_score: {per_test}\nrange: 0 {most}\ngrading: {grading}\ngrader_flags: {flags}\n"
    )
}
