//! One submission on its way to a result. Any number of workers may work on it at once.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::memory::Memory;
use super::{Event, Options, Task, score};
use crate::build::{Built, Program};
use crate::class::{Submission, Work};
use crate::language::{Source, Unclear};
use crate::results::{Graded, Verdict};
use crate::runner::{Outcome, Runner};
use crate::store::Hash;
use crate::text;
use crate::units::Points;

/// Progress is reported no more often, since each event wakes a thread.
const REPORT_EVERY: Duration = Duration::from_millis(100);

pub struct Job<'a> {
    runner: &'a Runner,
    task: &'a Task,
    options: Options,
    guess: Option<String>,
    unportable: Option<String>,
    pub index: usize,
    /// Names the part of its build that other builds share.
    pub shared_work: Option<Hash>,
    /// `None` once its result has been sent.
    state: Mutex<Option<State>>,
}

struct State {
    graded: Graded,
    /// `None` when there is nothing (more) to run, and `graded` says why.
    source: Option<(Source, Hash)>,
    built: Option<Built>,
    memory: Option<Memory>,
    outcomes: Vec<Option<Outcome>>,
    failed: Vec<usize>,
    /// The first test that no worker has taken.
    next: usize,
    running: usize,
    ran: usize,
    cached: usize,
    reported: (usize, Instant),
}

impl<'a> Job<'a> {
    pub fn new(runner: &'a Runner, task: &'a Task, submission: &Submission, index: usize, options: Options) -> Self {
        let mut graded = submission.result(Verdict::Review, task.problem.max_score());
        let source = match &submission.work {
            Work::Path(path) => {
                let read = task.problem.read_source(path, &runner.languages).and_then(|source| {
                    graded.language = Some(source.language.id.clone());
                    graded.source_hash = Some(source.hash()?.short());
                    graded.files = source.choice.judged.clone();
                    graded.repairs.extend(source.repairs.iter().cloned());
                    Ok((runner.builder.key(&source)?, source))
                });
                read.map_err(|error| give_up(&mut graded, &error)).ok().map(|(key, source)| (source, key))
            }
            Work::Missing => {
                graded.verdict = Verdict::Missing;
                None
            }
            Work::Review(_) => None,
        };
        let choice = source.as_ref().map(|(source, _)| &source.choice);
        let guess = submission.guess.clone().or_else(|| choice?.guess.clone());
        let unportable = choice.and_then(|choice| choice.unportable.clone());
        let shared_work = source.as_ref().and_then(|(source, key)| runner.builder.expect(source, *key));
        let (built, memory, outcomes, failed, next, running, ran, cached) = Default::default();
        let reported = (0, Instant::now());
        let state = State { graded, source, built, memory, outcomes, failed, next, running, ran, cached, reported };
        Self { runner, task, options, guess, unportable, index, shared_work, state: Mutex::new(Some(state)) }
    }

    /// Runs tests until none is left to take. The worker that ends the last one sends the result.
    pub fn work(&self, emit: &impl Fn(Event)) {
        let (problem, tests) = (&self.task.problem, &self.task.set.tests);
        let mut guard = self.lock();
        while let Some(state) = guard.as_mut() {
            let (at, program) = match self.next_run(state) {
                Ok(Some(run)) => run,
                Ok(None) => break,
                Err(error) => {
                    state.abandon(&error);
                    break;
                }
            };
            state.running += 1;
            drop(guard);
            let outcome = self.runner.judge(&program, problem, &tests[at]);
            guard = self.lock();
            let state = guard.as_mut().expect("a job with a run under way is not finished");
            state.running -= 1;
            state.ran += 1;
            match outcome {
                Ok(outcome) => {
                    state.memory.iter_mut().for_each(|memory| memory.keep(&tests[at], &outcome));
                    state.record(at, outcome);
                }
                Err(error) => {
                    state.record(at, Outcome::judge_error(&error.context(format!("test {}", tests[at].name))))
                }
            }
            if state.reported.1.elapsed() > REPORT_EVERY {
                emit(Event::Progress(state.next - state.reported.0));
                state.reported = (state.next, Instant::now());
            }
        }
        if let Some(state) = guard.take_if(|state| state.running == 0) {
            drop(guard);
            emit(Event::Progress(tests.len() - state.reported.0));
            let (ran, cached) = (state.ran, state.cached);
            emit(Event::Finished { index: self.index, graded: Box::new(self.conclude(state)), ran, cached });
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<State>> {
        self.state.lock().unwrap()
    }

    /// The next test that must really be run. The program is built only once there is one.
    fn next_run(&self, state: &mut State) -> Result<Option<(usize, Arc<Program>)>> {
        let (problem, tests) = (&self.task.problem, &self.task.set.tests);
        state.outcomes.resize(tests.len(), None);
        while let Some((source, key)) = &state.source
            && let Some(test) = tests.get(state.next)
        {
            let at = state.next;
            state.next += 1;
            let is_moot = |&failed: &usize| {
                state.outcomes[failed].as_ref().is_some_and(|outcome| outcome.verdict == Verdict::Je)
                    || !self.options.all_tests && score::makes_moot(problem, &tests[failed], test)
            };
            if state.failed.iter().any(is_moot) {
                continue;
            }
            let memory = state
                .memory
                .get_or_insert_with(|| Memory::open(self.runner, problem, &source.language, *key, self.options.rerun));
            if let Some(outcome) = memory.recall(test) {
                state.cached += 1;
                state.record(at, outcome);
                continue;
            }
            let in_time = self.options.deadline.is_none_or(|deadline| Instant::now() < deadline);
            ensure!(in_time, "grading reached its deadline before this submission was finished");
            let built = match state.built.take() {
                Some(built) => built,
                None => self.runner.builder.build(source)?,
            };
            match state.built.insert(built) {
                Built::Program(program) => return Ok(Some((at, program.clone()))),
                Built::Failed(messages) => {
                    state.graded.message = Some(messages.clone());
                    (state.graded.verdict, state.graded.score, state.source) = (Verdict::Ce, Some(Points(0.0)), None);
                }
            }
        }
        Ok(None)
    }

    fn conclude(&self, mut state: State) -> Graded {
        state.memory.iter_mut().for_each(Memory::save);
        let has_runs = state.outcomes.iter().any(Option::is_some);
        if state.source.is_some() || has_runs && state.graded.verdict == Verdict::Je {
            score::fill_in(self.runner, &mut state.graded, self.task, state.outcomes, self.options.all_tests);
        }
        let unportable = self.unportable.as_ref().filter(|_| state.graded.verdict == Verdict::Ce);
        if let Some(doubt) = unportable.or(self.guess.as_ref()).filter(|_| state.graded.verdict.is_failure()) {
            ask_for_review(&mut state.graded, doubt);
        }
        state.graded
    }
}

impl State {
    fn record(&mut self, at: usize, outcome: Outcome) {
        if outcome.verdict != Verdict::Ac {
            self.failed.push(at);
        }
        self.outcomes[at] = Some(outcome);
    }

    fn abandon(&mut self, error: &anyhow::Error) {
        give_up(&mut self.graded, error);
        self.source = None;
    }
}

/// A zero needs certainty.
fn ask_for_review(graded: &mut Graded, doubt: &str) {
    let why = format!("{}; as it is, it gets {}", text::printable(doubt.as_bytes()), graded.verdict);
    let messages = graded.message.take();
    graded.message = Some(messages.map_or(why.clone(), |messages| format!("{why}:\n{messages}")));
    graded.verdict = Verdict::Review;
    graded.score = None;
    graded.groups.clear();
}

/// No error costs marks: it is either the files' form, which a person must look at, or not the student's at all.
fn give_up(graded: &mut Graded, error: &anyhow::Error) {
    graded.verdict = if error.is::<Unclear>() { Verdict::Review } else { Verdict::Je };
    graded.message = Some(text::printable(format!("{error:#}").as_bytes()));
}
