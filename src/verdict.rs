//! What a run's facts mean. Pure: nothing here runs or reads anything.

use crate::language::Rules;
use crate::results::Verdict;
use crate::sandbox::{Ending, Facts, Limit, Limits, MAX_TASKS};
use crate::units::show_duration;

#[derive(Debug, PartialEq)]
pub struct Failure {
    pub verdict: Verdict,
    /// In `judge`'s own words, so staff may see it for a hidden test.
    pub reason: String,
    /// See [`crate::results::TestResult::public_reason`].
    pub public_reason: Option<String>,
}

/// Why a run fails whatever it printed, or `None` if its output decides.
///
/// A limit comes before a crash, since passing one often ends in the other. `stderr` can turn one
/// failure into another, or explain it, but never makes or unmakes one.
pub fn failure(facts: &Facts, limits: &Limits, language: &Rules, stderr: &str) -> Option<Failure> {
    let heap_full = language
        .out_of_memory
        .as_ref()
        .is_some_and(|full| facts.ending == Ending::Exit(full.exit) && stderr.contains(&full.says));
    let exceeded = facts.exceeded.or((facts.cpu > limits.cpu).then_some(Limit::Cpu));
    let Limits { cpu, wall, memory, .. } = *limits;
    let (verdict, reason) = match (exceeded, facts.ending) {
        (Some(Limit::Memory), _) => (Verdict::Mle, format!("used more than {memory} of memory")),
        (Some(Limit::Output), _) => (Verdict::Ole, format!("printed more than {}", limits.output)),
        (Some(Limit::Disk), _) => (Verdict::Ole, format!("wrote more than {} of files", limits.disk)),
        (Some(Limit::Tasks), _) => (Verdict::Re, format!("started more than {MAX_TASKS} threads or processes")),
        _ if heap_full => (Verdict::Mle, format!("filled its heap of {memory}")),
        (Some(Limit::Cpu), _) => (Verdict::Tle, format!("used more than {} of CPU time", show_duration(cpu))),
        (Some(Limit::Wall), _) => (Verdict::Tle, format!("was still asleep or waiting after {}", show_duration(wall))),
        (None, Ending::Exit(0)) => return None,
        _ if facts.refused_memory => (Verdict::Mle, format!("asked for far more than {memory} of memory at once")),
        (None, ending) => return Some(crash(ending, language, stderr)),
    };
    let public_reason = (verdict == Verdict::Re).then(|| reason.clone());
    Some(Failure { verdict, reason, public_reason })
}

/// An error is named only from the language's own list: the program chooses the rest of its message.
fn crash(ending: Ending, language: &Rules, stderr: &str) -> Failure {
    let message = language.crash.last_match(stderr).unwrap_or_default();
    let last_line = message.lines().rfind(|line| !line.starts_with([' ', '\t'])).unwrap_or_default();
    let named_in = |text: &str| language.errors.iter().find(|error| text.contains(*error));
    let error = named_in(last_line).or_else(|| named_in(message));
    let with_error = |words: &str| error.map_or(words.into(), |error| format!("{words} ({error})"));
    let public_reason = common_signal(ending).map(|(_, meaning)| with_error(meaning)).or(error.cloned());
    Failure { verdict: Verdict::Re, reason: with_error(&describe(ending)), public_reason }
}

pub fn describe(ending: Ending) -> String {
    match (ending, common_signal(ending)) {
        (Ending::Exit(code), _) => format!("ended with exit code {code}"),
        (Ending::Signal(signal), None) => format!("ended by signal {signal}"),
        (Ending::Signal(signal), Some((name, meaning))) => format!("ended by signal {signal}, {name}: {meaning}"),
    }
}

/// The name and the meaning of the signal that ended a run.
fn common_signal(ending: Ending) -> Option<(&'static str, &'static str)> {
    let Ending::Signal(signal) = ending else { return None };
    Some(match signal {
        libc::SIGSEGV => ("SIGSEGV", "a segmentation fault: a bad pointer or index, or a stack overflow"),
        libc::SIGBUS => ("SIGBUS", "a bad memory access"),
        libc::SIGFPE => ("SIGFPE", "an arithmetic error, such as division by zero"),
        libc::SIGABRT => ("SIGABRT", "it aborted"),
        libc::SIGILL => ("SIGILL", "an illegal instruction, often from undefined behaviour"),
        libc::SIGTRAP => ("SIGTRAP", "a trap, often from undefined behaviour"),
        libc::SIGPIPE => ("SIGPIPE", "it wrote to a closed pipe"),
        libc::SIGKILL => ("SIGKILL", "it was killed"),
        libc::SIGTERM => ("SIGTERM", "it was told to end"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::units::ByteSize;

    fn verdict(facts: Facts) -> Option<Verdict> {
        let limits = Limits::new(Duration::from_secs(1), ByteSize::mib(64), ByteSize::mib(1));
        failure(&facts, &limits, &Rules::default(), "time limit exceeded").map(|failure| failure.verdict)
    }

    #[test]
    fn a_limit_comes_before_a_crash() {
        let crashed = Facts { ending: Ending::Signal(libc::SIGSEGV), ..Facts::default() };
        assert_eq!(verdict(crashed), Some(Verdict::Re));
        assert_eq!(verdict(Facts { exceeded: Some(Limit::Memory), ..crashed }), Some(Verdict::Mle));
        assert_eq!(verdict(Facts { refused_memory: true, ..crashed }), Some(Verdict::Mle));
        assert_eq!(verdict(Facts { cpu: Duration::from_millis(1001), ..crashed }), Some(Verdict::Tle));
    }

    #[test]
    fn a_program_that_copes_with_a_refusal_has_not_failed() {
        assert_eq!(verdict(Facts { refused_memory: true, ..Facts::default() }), None);
    }
}
