//! From the outcomes of tests to verdicts and scores. Pure, but for a package's own grader, which the caller runs.

use anyhow::{Result, bail, ensure};

use super::rules::Standing;
use crate::problem::{Aggregate, Grader, Group, Groups, Verdicts};
use crate::results::Verdict;
use crate::runner::{Outcome, Score};
use crate::test::{SAMPLES, StaffProgram, Test};
use crate::units::Points;

pub const WORST_FIRST: [Verdict; 6] = [Verdict::Re, Verdict::Mle, Verdict::Tle, Verdict::Ole, Verdict::Wa, Verdict::Ac];

/// What a test or a group came to. The score of a JE means nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: f64,
}

pub struct Marks {
    /// The submission's verdict. Where the root accepts a part of the points, the first failure says why the rest is missing.
    pub verdict: Verdict,
    pub root: Mark,
    /// One that was never reached is `Skipped`.
    pub groups: Vec<Mark>,
}

type AskGrader<'a> = &'a dyn Fn(&StaffProgram, &[String], &[Mark]) -> Result<Mark>;

#[derive(Clone, Copy, PartialEq)]
enum Child {
    Test(usize),
    Group(usize),
}

struct Scorer<'a> {
    groups: &'a Groups,
    tests: &'a [Test],
    outcomes: &'a [Outcome],
    standing: &'a Standing,
    ask_grader: AskGrader<'a>,
    /// Of each group and then of the root, in the order of the tests.
    children: Vec<Vec<Child>>,
    marks: Vec<Mark>,
}

/// An error is the problem's fault.
pub fn marks(
    groups: &Groups,
    tests: &[Test],
    outcomes: &[Outcome],
    standing: &Standing,
    ask_grader: AskGrader,
) -> Result<Marks> {
    let mut children = vec![Vec::new(); groups.len() + 1];
    for (at, test) in tests.iter().enumerate() {
        let unlisted: Vec<_> = groups.lineage(test.group).filter(|group| children[*group].is_empty()).collect();
        children[test.group].push(Child::Test(at));
        for group in unlisted {
            children[groups[group].parent.unwrap_or(groups.len())].push(Child::Group(group));
        }
    }
    for at in (0..groups.len()).filter(|at| !groups[*at].rules.is_empty()) {
        if children[at].is_empty() {
            children[groups[at].parent.unwrap_or(groups.len())].push(Child::Group(at));
        }
    }
    let marks = vec![Mark { verdict: Verdict::Skipped, score: 0.0 }; groups.len()];
    let mut scorer = Scorer { groups, tests, outcomes, standing, ask_grader, children, marks };
    let mut root = scorer.group(None)?;
    if groups.charges_samples {
        root.score -= scorer.charge_samples();
    }
    let broken = (0..groups.len()).filter(|at| standing.breaks_group(*at)).map(|_| Verdict::Wa);
    let first = overall(outcomes.iter().map(|outcome| outcome.verdict).chain(broken));
    let is_full = groups.has_best_score && root.score > 0.0 && Points::new(root.score) >= groups.root.points;
    let verdict = if first != Verdict::Je && (root.verdict.is_failure() || is_full) { root.verdict } else { first };
    Ok(Marks { verdict, root, groups: scorer.marks })
}

impl Scorer<'_> {
    /// The root, for `None`.
    fn group(&mut self, place: Option<usize>) -> Result<Mark> {
        let group = self.groups.at(place);
        if group.requires.iter().any(|&required| self.marks[required].verdict != Verdict::Ac) {
            return Ok(Mark { verdict: Verdict::Skipped, score: 0.0 });
        }
        if let Some(mark) = place.and_then(|at| self.by_rules(at)) {
            return Ok(mark);
        }
        let mut marks = Vec::new();
        for child in self.children[place.unwrap_or(self.groups.len())].clone() {
            let mark = match child {
                Child::Test(at) => self.test(at)?,
                Child::Group(at) => self.group(Some(at)).inspect(|mark| self.marks[at] = *mark)?,
            };
            marks.push(mark);
            if group.stops && mark.verdict != Verdict::Ac {
                break;
            }
        }
        let mark = self.combine(group, &marks)?;
        let (score, bound) = (mark.score, group.bound);
        ensure!(score <= bound + 1e-6, "the score of {score} on data/{} is above its maximum of {bound}", group.path);
        Ok(mark)
    }

    /// A group's mark, if its rules decide it. One with no tests of its own is earned by passing all others.
    fn by_rules(&self, at: usize) -> Option<Mark> {
        let group = &self.groups[at];
        if self.standing.breaks_group(at) {
            return Some(Mark { verdict: Verdict::Wa, score: 0.0 });
        }
        if group.rules.is_empty() || !self.children[at].is_empty() {
            return None;
        }
        let verdict = overall(self.outcomes.iter().map(|outcome| outcome.verdict));
        Some(Mark { verdict, score: if verdict == Verdict::Ac { group.points.0 } else { 0.0 } })
    }

    fn combine(&self, group: &Group, marks: &[Mark]) -> Result<Mark> {
        match group.grader {
            _ if marks.iter().any(|mark| mark.verdict == Verdict::Je) => Ok(Mark { verdict: Verdict::Je, score: 0.0 }),
            Grader::Custom(ref program, ref arguments) => (self.ask_grader)(program, arguments, marks),
            Grader::Default { verdicts, aggregate, ignore_sample, accept_if_any } => {
                let counted = &marks[if ignore_sample { marks.len() - 1 } else { 0 }..];
                let is_enough = accept_if_any && counted.iter().any(|mark| mark.verdict == Verdict::Ac);
                let verdict = if is_enough { Verdict::Ac } else { worst(verdicts, counted) };
                let scores: Vec<_> = counted.iter().map(|mark| mark.score).collect();
                Ok(Mark { verdict, score: aggregate.of(&scores, verdict == Verdict::Ac) })
            }
        }
    }

    fn test(&self, at: usize) -> Result<Mark> {
        let (test, Outcome { verdict, score, .. }) = (&self.tests[at], &self.outcomes[at]);
        let group = &self.groups[test.group];
        let is_whole = matches!(group.grader, Grader::Default { aggregate: Aggregate::Whole(_), .. });
        let score = match *score {
            _ if *verdict == Verdict::Skipped => bail!("test {} counts, but was not judged", test.name),
            _ if *verdict != Verdict::Ac => group.reject_score,
            None => group.accept_score,
            Some(_) if is_whole => bail!("the checker scored {}, whose group is pass-fail", test.name),
            Some(_) if test.group == SAMPLES && group.bound == 0.0 => 0.0,
            Some(Score::Points(points)) => points,
            Some(Score::Share(share)) => share * group.accept_score,
        };
        Ok(Mark { verdict: *verdict, score })
    }

    /// A sample earns nothing, and failing it costs as much as failing one of its group's tests. Gives the cost of all.
    fn charge_samples(&mut self) -> f64 {
        let samples_of = |group: Option<usize>| -> Vec<Verdict> {
            let samples = self.tests.iter().zip(self.outcomes).filter(|(test, _)| test.group == SAMPLES);
            samples.filter(|(test, _)| test.charged_to == group).map(|(_, outcome)| outcome.verdict).collect()
        };
        let total = |marks: &[Mark]| marks.iter().map(|mark| mark.score).sum::<f64>();
        let before = total(&self.marks);
        for at in 0..self.groups.len() {
            self.marks[at] = self.charged(at, &samples_of(Some(at)));
        }
        // A guess must not cost marks, so samples of no known group count where they cost this submission least.
        let unplaced = samples_of(None);
        let cost = |at: usize| self.marks[at].score - self.charged(at, &unplaced).score;
        let with_points = (0..self.groups.len()).filter(|at| self.groups[*at].points.0 > 0.0);
        if let Some(at) = with_points.min_by(|a, b| cost(*a).total_cmp(&cost(*b))) {
            self.marks[at] = self.charged(at, &unplaced);
        }
        before - total(&self.marks)
    }

    fn charged(&self, at: usize, samples: &[Verdict]) -> Mark {
        let (group, mark) = (&self.groups[at], self.marks[at]);
        let failed = samples.iter().filter(|verdict| verdict.is_failure()).count();
        let sharing = if group.stops { 1 } else { self.children[at].len().max(1) };
        let score = (mark.score - group.points.0 * failed as f64 / sharing as f64).max(0.0);
        Mark { verdict: overall(samples.iter().copied().chain([mark.verdict])), score }
    }
}

fn worst(mode: Verdicts, marks: &[Mark]) -> Verdict {
    let mut failures = marks.iter().map(|mark| mark.verdict).filter(|&verdict| verdict != Verdict::Ac);
    let rank = |verdict: &Verdict| WORST_FIRST.iter().position(|own| own == verdict).unwrap_or(WORST_FIRST.len());
    let found = match mode {
        Verdicts::WorstError => failures.min_by_key(rank),
        Verdicts::FirstError => failures.next(),
        Verdicts::AlwaysAccept => None,
    };
    found.unwrap_or(Verdict::Ac)
}

/// JE if there is one, since the score is then unknown; else the first failure.
fn overall(mut verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let unknown = verdicts.clone().find(|&verdict| verdict == Verdict::Je);
    unknown.or_else(|| verdicts.find(|verdict| verdict.is_failure())).unwrap_or(Verdict::Ac)
}

#[cfg(test)]
mod tests {
    use Verdict::{Ac, Je, Skipped, Tle, Wa};

    use super::*;
    use crate::problem::Scoring;

    /// Each test is its group, the group that it is charged to, and its verdict.
    fn scored(groups: &Groups, runs: &[(usize, Option<usize>, Verdict)]) -> (Verdict, f64) {
        let test = |&(group, charged_to, _): &_| Test {
            charged_to,
            ..Test::new("", group, true, "".into(), "".into()).unwrap()
        };
        let tests: Vec<_> = runs.iter().map(test).collect();
        let outcomes: Vec<_> = runs.iter().map(|run| Outcome::new(run.2, &Default::default())).collect();
        let marks = marks(groups, &tests, &outcomes, &Standing::default(), &|_, _, _| unreachable!()).unwrap();
        (marks.verdict, marks.root.score)
    }

    fn two_groups() -> Groups {
        Groups::flat(vec![
            Group::samples(),
            Group::new("all", 40.0, Scoring::All),
            Group::new("each", 60.0, Scoring::Each),
        ])
    }

    #[test]
    fn a_group_gives_all_or_a_share_and_the_first_failure_is_the_verdict() {
        let run =
            |verdicts: [Verdict; 4]| scored(&two_groups(), &[0, 1, 2, 3].map(|at| (at / 2 + 1, None, verdicts[at])));
        assert_eq!(run([Ac, Ac, Ac, Ac]), (Ac, 100.0));
        assert_eq!(run([Tle, Skipped, Wa, Ac]), (Tle, 30.0));
        assert_eq!(run([Ac, Ac, Wa, Je]).0, Je);
    }

    #[test]
    fn a_failed_sample_costs_what_a_test_of_its_group_does() {
        let run = |group| scored(&two_groups(), &[(SAMPLES, group, Wa), (1, None, Ac), (2, None, Ac), (2, None, Ac)]);
        assert_eq!([Some(1), Some(2), None].map(run), [(Wa, 60.0), (Wa, 70.0), (Wa, 70.0)]);
    }

    #[test]
    fn a_nested_group_counts_only_after_those_that_it_requires() {
        let inner =
            |name, points, requires| Group { parent: Some(1), requires, ..Group::new(name, points, Scoring::All) };
        let secret = Group {
            grader: Grader::plain(Verdicts::AlwaysAccept, Aggregate::Sum),
            ..Group::new("secret", 0.0, Scoring::Each)
        };
        let groups = Groups::flat(vec![Group::samples(), secret, inner("a", 30.0, vec![]), inner("b", 70.0, vec![2])]);
        assert_eq!(scored(&groups, &[(2, None, Ac), (3, None, Wa)]), (Wa, 30.0));
        assert_eq!(scored(&groups, &[(2, None, Wa), (3, None, Ac)]), (Wa, 0.0));
    }
}
