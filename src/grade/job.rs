//! One submission on its way to a result. Any number of workers may work on it at once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::rules::Standing;
use super::score::Mark;
use super::worklist::Worklist;
use super::{Task, behaviour, code};
use crate::build::{Built, Program};
use crate::class::{Submission, Work};
use crate::language::notebook::Notebooks;
use crate::language::{Source, Unclear};
use crate::results::{Graded, GroupResult, TestResult, Verdict};
use crate::runner::{Outcome, Runner};
use crate::store::Hash;
use crate::text;
use crate::units::Points;

/// Progress is reported no more often, since each event wakes a thread.
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// How many public failures, and how many hidden ones, in each group keep their excerpts.
const DETAILED: usize = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Run tests even when their group has already failed.
    pub all_tests: bool,
    /// Ignore cached runs and compile errors.
    pub rerun: bool,
    /// No build or run starts after this. What is unfinished is JE.
    pub deadline: Option<Instant>,
}

pub enum Event {
    /// One submission's result, and how many of its tests were run and how many were cached.
    Finished { index: usize, graded: Box<Graded>, ran: usize, cached: usize },
    /// Tests were run or passed over.
    Progress(usize),
}

pub struct Job<'a> {
    runner: &'a Runner,
    task: &'a Task,
    options: Options,
    pub index: usize,
    /// Names the part of its build that other builds share.
    pub shared_work: Option<Hash>,
    /// `None` once its result has been sent.
    state: Mutex<Option<State<'a>>>,
}

struct State<'a> {
    graded: Graded,
    /// With the key of its build. `None` if there is nothing to build, and `graded` says why.
    source: Option<(Source, Hash)>,
    standing: Standing,
    /// Made by the first worker, so that the cached runs of a whole class are not held at once.
    worklist: Option<Worklist<'a>>,
    program: Option<Arc<Program>>,
    /// Set when no more may be run, and `graded` says why.
    is_stopped: bool,
    running: usize,
    reported_tests: usize,
    reported_at: Instant,
}

impl<'a> Job<'a> {
    pub fn new(runner: &'a Runner, task: &'a Task, submission: &Submission, index: usize, options: Options) -> Self {
        let mut graded = submission.result(Verdict::Review, task.problem.max_score());
        let source = read(runner, task, submission, &mut graded);
        let source = source.inspect_err(|error| give_up(&mut graded, error)).unwrap_or_default();
        let standing = source.as_ref().map(|(source, _)| Standing::of(&task.problem, source)).transpose();
        let standing = standing.inspect_err(|error| give_up(&mut graded, error));
        let mut is_stopped = standing.is_err();
        let standing = standing.unwrap_or_default().unwrap_or_default();
        if let Some(reasons) = standing.refusal() {
            refuse(&mut graded, reasons);
            graded.broken_rules = standing.broken_rules(&task.problem);
            is_stopped = true;
        }
        let shared_work = source.as_ref().filter(|_| !is_stopped).and_then(|(source, _)| runner.builder.expect(source));
        let state = State {
            graded,
            source,
            standing,
            worklist: None,
            program: None,
            is_stopped,
            running: 0,
            reported_tests: 0,
            reported_at: Instant::now(),
        };
        Self { runner, task, options, index, shared_work, state: Mutex::new(Some(state)) }
    }

    /// Runs tests until none is left to take. The worker that ends the last one sends the result.
    pub fn work(&self, emit: &impl Fn(Event)) {
        let mut guard = self.state.lock().unwrap();
        while let Some(state) = guard.as_mut().filter(|state| !state.is_stopped) {
            let run = self.next_run(state).inspect_err(|error| give_up(&mut state.graded, error));
            state.is_stopped |= run.is_err();
            let Ok(Some((at, program))) = run else { break };
            state.running += 1;
            drop(guard);
            let result = self.task.judge_from(self.runner, &program, at);
            guard = self.state.lock().unwrap();
            let state = guard.as_mut().expect("a job with a run under way is not finished");
            let worklist = state.worklist.as_mut().expect("a run comes from the worklist");
            state.running -= 1;
            worklist.record(at, result);
            if state.reported_at.elapsed() > REPORT_EVERY {
                emit(Event::Progress(worklist.next - state.reported_tests));
                state.reported_tests = worklist.next;
                state.reported_at = Instant::now();
            }
        }
        if let Some(state) = guard.take_if(|state| state.running == 0) {
            drop(guard);
            emit(Event::Progress(self.task.set.tests.len() - state.reported_tests));
            let (ran, cached) = state.worklist.as_ref().map_or((0, 0), |worklist| (worklist.ran, worklist.cached));
            emit(Event::Finished { index: self.index, graded: Box::new(self.conclude(state)), ran, cached });
        }
    }

    /// The next test that must really be run. The program is built only once there is one.
    fn next_run(&self, state: &mut State<'a>) -> Result<Option<(usize, Arc<Program>)>> {
        let Some((source, key)) = &state.source else { return Ok(None) };
        let worklist = state.worklist.get_or_insert_with(|| {
            log::info!("grading {} on {}, as {}", state.graded.student, self.task.problem.id, key.tag());
            let mut worklist = Worklist::new(self.runner, self.task, &source.language, *key, self.options.all_tests);
            if self.options.rerun {
                worklist.cache.forget();
            }
            worklist
        });
        let Some(at) = worklist.next_to_run() else { return Ok(None) };
        let in_time = self.options.deadline.is_none_or(|deadline| Instant::now() < deadline);
        ensure!(in_time, "grading reached its deadline before this submission was finished");
        if state.program.is_none() {
            match self.runner.builder.build(source)? {
                Built::Program(program) => state.program = Some(program),
                Built::Failed(messages) => {
                    refuse(&mut state.graded, messages);
                    state.is_stopped = true;
                }
            }
        }
        Ok(state.program.clone().map(|program| (at, program)))
    }

    fn conclude(&self, state: State) -> Graded {
        let State { mut graded, source, standing, worklist, is_stopped, .. } = state;
        let is_cut_short = |worklist: &Worklist| graded.verdict == Verdict::Je && worklist.ran + worklist.cached > 0;
        if let Some(worklist) = worklist.filter(|worklist| !is_stopped || is_cut_short(worklist)) {
            let outcomes = worklist.finish();
            let scored = self.add_scores(&mut graded, &outcomes, &standing);
            self.add_tests(&mut graded, outcomes);
            scored.unwrap_or_else(|error| give_up(&mut graded, &error));
        }
        if let Some((mut source, _)) = source {
            let notebooks = Notebooks::of(&source);
            name_cells(&mut graded, &notebooks);
            if notebooks.has_several_cells() && !self.task.problem.kind.is_whole_program() && never_started(&graded) {
                source.choice.guess.get_or_insert("all cells were run, but one may be no part of the work".into());
            }
            add_doubts(&mut graded, source);
        }
        graded.raw_score = graded.score;
        graded
    }

    fn add_scores(&self, graded: &mut Graded, outcomes: &[Outcome], standing: &Standing) -> Result<()> {
        let marks = self.task.marks(self.runner, outcomes, standing)?;
        if let Some(doubt) = standing
            .doubt(marks.root.score, marks.groups.iter().map(|mark| mark.score))
            .filter(|_| marks.verdict != Verdict::Je)
        {
            bail!(Unclear(format!("{doubt}; if it keeps the rules, it gets {} points", Points::new(marks.root.score))));
        }
        graded.broken_rules = standing.broken_rules(&self.task.problem);
        let known = |verdict, score| (verdict != Verdict::Je).then(|| Points::new(score));
        let reported = self.task.problem.groups.iter().zip(marks.groups).filter(|(group, _)| group.is_reported);
        for (group, Mark { verdict, score }) in reported {
            let name = group.name.clone();
            graded.groups.push(GroupResult {
                name,
                verdict,
                score: known(verdict, score),
                max_score: group.points,
                manual: false,
            });
        }
        graded.verdict = marks.verdict;
        graded.score = known(marks.verdict, marks.root.score);
        Ok(())
    }

    fn add_tests(&self, graded: &mut Graded, outcomes: Vec<Outcome>) {
        graded.behaviour = behaviour::of(&self.task.set, &outcomes);
        let mut failures = HashMap::new();
        graded.tests.reserve_exact(outcomes.len());
        for (test, outcome) in self.task.set.tests.iter().zip(outcomes) {
            let Outcome { verdict, cpu_ms, wall_ms, memory_kib, reason, public_reason, detail, .. } = outcome;
            let hidden = test.hidden;
            let failures = failures.entry((hidden, test.group)).or_insert(0);
            *failures += usize::from(verdict.is_failure());
            let is_detailed = verdict == Verdict::Je || verdict.is_failure() && *failures <= DETAILED;
            if verdict == Verdict::Je && graded.message.is_none() {
                graded.message = reason.clone();
            }
            let (name, group) = (test.name.clone(), self.task.problem.groups.reporting(test).name.clone());
            let mut result =
                TestResult { name, group, hidden, verdict, cpu_ms, wall_ms, memory_kib, reason, public_reason, detail };
            if !is_detailed && !result.is_public_unit_test() {
                result.detail = None;
            }
            graded.tests.push(result);
        }
    }
}

/// The submission's source and the key of its build, if it has work to read.
fn read(runner: &Runner, task: &Task, submission: &Submission, graded: &mut Graded) -> Result<Option<(Source, Hash)>> {
    if submission.work == Work::Missing {
        graded.verdict = Verdict::Missing;
    }
    let Work::Path(path) = &submission.work else { return Ok(None) };
    let mut source = task.problem.read_source(path).inspect_err(|_| {
        graded.repairs.extend(submission.guess.clone());
        graded.code = code::at(path, &task.problem);
    })?;
    source.choice.guess = submission.guess.clone().or(source.choice.guess);
    graded.language = Some(source.language.id.clone());
    graded.source_hash = Some(source.hash()?.short());
    graded.files = source.choice.judged.clone();
    graded.code = code::handed_in(&source);
    graded.repairs.extend(source.repairs.iter().cloned());
    let key = runner.builder.key(&source)?;
    Ok(Some((source, key)))
}

fn refuse(graded: &mut Graded, messages: String) {
    graded.verdict = Verdict::Ce;
    graded.score = Some(Points(0.0));
    graded.message = Some(messages);
}

/// Whether it does not compile, or fails outside any function.
fn never_started(graded: &Graded) -> bool {
    let mut details = graded.tests.iter().filter_map(|test| test.detail.as_ref());
    let is_at_top = details.any(|it| [&it.assertion, &it.message].iter().any(|text| text.contains("in <module>")));
    is_at_top || graded.tests.is_empty() && !graded.is_refused_by_rules()
}

/// Messages are about the Python file that a notebook became, which the student has never seen.
fn name_cells(graded: &mut Graded, notebooks: &Notebooks) {
    if notebooks.is_empty() {
        return;
    }
    graded.files.iter_mut().for_each(|name| *name = notebooks.original_name(name));
    let details = graded.tests.iter_mut().filter_map(|test| test.detail.as_deref_mut());
    let messages = details.flat_map(|detail| [&mut detail.message, &mut detail.assertion, &mut detail.stderr]);
    let messages = messages.chain(&mut graded.message);
    messages.for_each(|message| *message = notebooks.explain(message));
}

/// A zero needs certainty. A guess that passes is only told.
fn add_doubts(graded: &mut Graded, Source { choice, language, .. }: Source) {
    if !graded.verdict.is_failure() {
        return graded.repairs.extend(choice.guess.map(|guess| text::printable(guess.as_bytes())));
    }
    let crashes = graded.tests.iter().filter(|test| test.verdict == Verdict::Re).filter_map(|it| it.detail.as_ref());
    let messages = graded.message.iter().chain(crashes.flat_map(|detail| [&detail.message, &detail.assertion]));
    let is_unportable = messages.into_iter().any(|message| language.rules.unportable.last_match(message).is_some());
    let unportable = (choice.unportable.filter(|_| graded.verdict == Verdict::Ce))
        .or(is_unportable.then(|| "it may need another compiler, library or system than this machine's".into()));
    // The guess is told once: as the cause, or else among the repairs.
    graded.repairs.extend(unportable.as_ref().and(choice.guess.as_ref()).map(|it| text::printable(it.as_bytes())));
    let Some(doubt) = unportable.or(choice.guess) else { return };
    let why = format!("{}; as it is, it gets {}", text::printable(doubt.as_bytes()), graded.verdict);
    let messages = graded.message.take();
    graded.message = Some(messages.map_or(why.clone(), |messages| format!("{why}:\n{messages}")));
    graded.verdict = Verdict::Review;
    graded.score = None;
    graded.groups.clear();
    graded.broken_rules.retain(|rule| rule.group.is_some());
}

/// No error costs marks: it is either the files' form, which a person must look at, or not the student's at all.
fn give_up(graded: &mut Graded, error: &anyhow::Error) {
    graded.verdict = if error.is::<Unclear>() { Verdict::Review } else { Verdict::Je };
    graded.message = Some(text::printable(format!("{error:#}").as_bytes()));
}
