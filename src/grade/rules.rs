//! How a submission stands to all of a problem's rules.

use anyhow::Result;

use crate::language::Source;
use crate::problem::Problem;
use crate::results::BrokenRule;
use crate::rules::{self, Compliance};

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// To those at the top of the spec.
    pub whole: Compliance,
    /// To each group's.
    pub groups: Vec<Compliance>,
}

impl Standing {
    pub fn of(problem: &Problem, source: &Source) -> Result<Self> {
        let of_groups = problem.groups.iter().map(|group| (&group.rules, problem.kind.function_of(&group.name)));
        let sets: Vec<_> = [(&problem.source_rules.rules, None)].into_iter().chain(of_groups).collect();
        let mut tests = problem.kind.callers().to_vec();
        if !tests.is_empty() {
            // The public export lacks the hidden tests, and the starter names what those call.
            tests.extend(problem.source_rules.staff_files.starter.iter().cloned());
        }
        let mut groups = rules::compliance(&sets, source, &tests)?;
        Ok(Self { whole: groups.remove(0), groups })
    }

    /// Why it is a compile error, if it is.
    pub fn refusal(&self) -> Option<String> {
        let Compliance::Broken(reasons) = &self.whole else { return None };
        Some(reasons.join("\n"))
    }

    pub fn breaks_group(&self, group: usize) -> bool {
        matches!(self.groups.get(group), Some(Compliance::Broken(_)))
    }

    /// After a refusal, the groups' rules no longer matter.
    pub fn broken_rules(&self, problem: &Problem) -> Vec<BrokenRule> {
        let listed = |group: Option<&String>, compliance: &Compliance| match compliance {
            Compliance::Broken(reasons) => {
                reasons.iter().map(|reason| BrokenRule { group: group.cloned(), reason: reason.clone() }).collect()
            }
            _ => Vec::new(),
        };
        let of_groups = problem.groups.iter().zip(&self.groups).flat_map(|(group, it)| listed(Some(&group.name), it));
        if self.refusal().is_some() { listed(None, &self.whole) } else { of_groups.collect() }
    }

    /// A doubt on which points depend, given the score of the whole and of each group.
    pub fn doubt(&self, whole: f64, groups: impl Iterator<Item = f64>) -> Option<&str> {
        let all = [(&self.whole, whole)].into_iter().chain(self.groups.iter().zip(groups));
        all.filter(|(_, score)| *score > 0.0).find_map(|(compliance, _)| match compliance {
            Compliance::Unsure(why) => Some(why.as_str()),
            _ => None,
        })
    }
}
