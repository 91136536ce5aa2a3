//! The `pattern` of a string, as an automaton: it matches in linear time, and can be walked to make a match.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::expr::{Node, Op};

const PRINTABLE: RangeInclusive<u8> = b' '..=b'~';
const MAX_STATES: usize = 2500;
const TOO_LARGE: &str = "this pattern is too large; write a long run with `*`, and give a `length`";

/// State 0 is the start.
#[derive(Debug)]
pub struct TextPattern {
    /// For each state, the characters that lead to another.
    pub moves: Vec<Vec<(RangeInclusive<u8>, usize)>>,
    /// For each number of characters, the states from which exactly so many complete a match.
    finishing: Vec<Vec<bool>>,
    /// Past its end, `finishing` goes on from this entry.
    cycle: usize,
}

impl TextPattern {
    pub fn new(text: &str) -> Result<Self, String> {
        let parsed = regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build().parse(text);
        let hir = parsed.map_err(|error| match error {
            regex_syntax::Error::Parse(error) => format!("this is no regular expression: {}", error.kind()),
            _ => "a pattern is a regular expression over printable ASCII".into(),
        })?;
        let mut branching = Branching { steps: vec![Step::Accept] };
        let start = branching.add(&hir, 0)?;
        let pattern = branching.determined(start)?.with_lengths()?;
        if pattern.lengths().count() == 0 || pattern.alphabet().is_empty() {
            return Err("no printable text matches this pattern".into());
        }
        Ok(pattern)
    }

    fn with_lengths(mut self) -> Result<Self, String> {
        let mut seen = HashMap::new();
        while self.finishing.len() <= 2 * MAX_STATES {
            let last = &self.finishing[self.finishing.len() - 1];
            seen.insert(last.clone(), seen.len());
            let next = self.moves.iter().map(|moves| moves.iter().any(|(_, to)| last[*to])).collect_vec();
            if let Some(&cycle) = seen.get(&next) {
                return Ok(Self { cycle, ..self });
            }
            self.finishing.push(next);
        }
        Err(TOO_LARGE.into())
    }

    pub fn accepting(&self) -> &[bool] {
        &self.finishing[0]
    }

    /// Sorted.
    pub fn alphabet(&self) -> Vec<u8> {
        self.moves.iter().flatten().flat_map(|(letters, _)| letters.clone()).sorted().dedup().collect()
    }

    pub fn matches(&self, text: &[i64]) -> bool {
        let step = |state: usize, code: &i64| {
            self.moves[state].iter().find(|(letters, _)| letters.contains(&(*code as u8))).map(|(_, to)| *to)
        };
        text.iter().try_fold(0, step).is_some_and(|state| self.accepting()[state])
    }

    /// Changes the characters that stand in the way of a match. One late in the `alphabet` gives way to a late one.
    pub fn fit(&self, text: &mut [i64], alphabet: &[u8]) -> Option<()> {
        let mut state = 0;
        for (left, code) in text.iter_mut().rev().enumerate().rev() {
            let finishing = self.finishing_in(left);
            let open = || self.moves[state].iter().filter(|(_, to)| finishing[*to]);
            let mut options = open().flat_map(|(letters, to)| letters.clone().map(|letter| (i64::from(letter), *to)));
            let kept = open().find(|(letters, _)| letters.contains(&(*code as u8))).map(|(_, to)| (*code, *to));
            (*code, state) = kept.or_else(|| {
                let place = alphabet.partition_point(|letter| i64::from(*letter) < *code).min(alphabet.len() - 1);
                let last = options.clone().count().checked_sub(1)?;
                options.nth((place * (last + 1) / (alphabet.len() - 1).max(1)).min(last))
            })?;
        }
        self.accepting()[state].then_some(())
    }

    fn finishing_in(&self, count: usize) -> &[bool] {
        let period = self.finishing.len() - self.cycle;
        &self.finishing[count.checked_sub(self.cycle).map_or(count, |past| self.cycle + past % period)]
    }

    /// The lengths of matches, until they repeat.
    fn lengths(&self) -> impl Iterator<Item = usize> {
        self.finishing.iter().positions(|states| states[0])
    }

    /// The length of the shortest match, and of the longest if there is one.
    pub fn extent(&self) -> (usize, Option<usize>) {
        (self.lengths().next().unwrap_or(0), self.lengths().last().filter(|longest| *longest < self.cycle))
    }

    /// The condition that some match has this length.
    pub fn has_length(&self, length: &Node) -> Node {
        let at_least = |least: usize| Node::from(least as i128).with(Op::AtMost, length.clone());
        let period = (self.finishing.len() - self.cycle) as i128;
        let (once, periodic): (Vec<_>, Vec<_>) = self.lengths().partition(|length| *length < self.cycle);
        let runs = once
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| at_least(run[0]).with(Op::And, length.clone().with(Op::AtMost, run[run.len() - 1] as i128)));
        let residues = periodic.into_iter().map(|first| {
            let is_in_step = length.clone().with(Op::Rem, period).with(Op::Equal, first as i128 % period);
            if period == 1 { at_least(first) } else { at_least(first).with(Op::And, is_in_step) }
        });
        runs.chain(residues).tree_reduce(|a, b| a.with(Op::Or, b)).unwrap_or(0.into())
    }
}

/// An automaton that may be in several steps at once. Step 0 accepts.
struct Branching {
    steps: Vec<Step>,
}

enum Step {
    Accept,
    /// One of the characters whose bits are set, and then that step.
    Read(u128, usize),
    Either(Vec<usize>),
}

impl Branching {
    fn push(&mut self, step: Step) -> Result<usize, String> {
        self.steps.push(step);
        if self.steps.len() > 8 * MAX_STATES { Err(TOO_LARGE.into()) } else { Ok(self.steps.len() - 1) }
    }

    /// The step that matches `hir` and goes on at `next`.
    fn add(&mut self, hir: &Hir, next: usize) -> Result<usize, String> {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(Look::Start | Look::End) => self.push(Step::Either(vec![next])),
            HirKind::Literal(literal) if literal.0.iter().all(|c| PRINTABLE.contains(c)) => {
                literal.0.iter().try_rfold(next, |next, c| self.push(Step::Read(1 << c, next)))
            }
            HirKind::Look(_) | HirKind::Literal(_) => Err("a pattern matches only printable ASCII characters".into()),
            HirKind::Class(class) => {
                let has = |c: &u8| match class {
                    Class::Bytes(set) => set.iter().any(|it| (it.start()..=it.end()).contains(c)),
                    Class::Unicode(set) => set.iter().any(|it| (it.start()..=it.end()).contains(&char::from(*c))),
                };
                self.push(Step::Read(PRINTABLE.filter(has).map(|c| 1u128 << c).sum(), next))
            }
            HirKind::Capture(group) => self.add(&group.sub, next),
            HirKind::Concat(parts) => parts.iter().try_rfold(next, |next, part| self.add(part, next)),
            HirKind::Alternation(parts) => {
                let starts = parts.iter().map(|part| self.add(part, next)).try_collect()?;
                self.push(Step::Either(starts))
            }
            HirKind::Repetition(repetition) => {
                let mut start = self.push(Step::Either(vec![next]))?;
                if repetition.max.is_none() {
                    self.steps[start] = Step::Either(vec![self.add(&repetition.sub, start)?, next]);
                }
                for _ in repetition.min..repetition.max.unwrap_or(0) {
                    let more = self.add(&repetition.sub, start)?;
                    start = self.push(Step::Either(vec![more, next]))?;
                }
                (0..repetition.min).try_fold(start, |next, _| self.add(&repetition.sub, next))
            }
        }
    }

    /// The steps that read or accept, and that are reached from `pending` without reading.
    fn reached(&self, mut pending: Vec<usize>) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        while let Some(step) = pending.pop() {
            if let (true, Step::Either(further)) = (seen.insert(step), &self.steps[step]) {
                pending.extend(further);
            }
        }
        seen.into_iter().filter(|step| !matches!(self.steps[*step], Step::Either(_))).collect()
    }

    /// Each state is a set of steps.
    fn determined(&self, start: usize) -> Result<TextPattern, String> {
        let mut states = indexmap::IndexSet::from([self.reached(vec![start])]);
        let mut moves = Vec::new();
        while let Some(steps) = states.get_index(moves.len()).cloned() {
            let after = |c: &u8| {
                let next = |step: &usize| match self.steps[*step] {
                    Step::Read(letters, next) if letters >> c & 1 == 1 => Some(next),
                    _ => None,
                };
                steps.iter().filter_map(next).collect_vec()
            };
            let mut own = Vec::new();
            for (next, letters) in PRINTABLE.chunk_by(after).into_iter().filter(|(next, _)| !next.is_empty()) {
                let letters = letters.collect_vec();
                own.push((letters[0]..=letters[letters.len() - 1], states.insert_full(self.reached(next)).0));
            }
            moves.push(own);
            if states.len() > MAX_STATES {
                return Err(TOO_LARGE.into());
            }
        }
        let accepting = states.iter().map(|steps| steps.contains(&0)).collect();
        Ok(TextPattern { moves, finishing: vec![accepting], cycle: 0 })
    }
}
