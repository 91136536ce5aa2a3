//! AddressSanitizer and UndefinedBehaviorSanitizer: a language that builds with them, and what they report.

use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::{Language, Source, Words};
use crate::text;

/// Their own leak check needs `ptrace`, which the sandbox refuses. A small quarantine keeps freed memory from piling up.
/// `stdbuf` loads a library before theirs.
const ENV: [&str; 2] =
    ["ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=32:verify_asan_link_order=0", "UBSAN_OPTIONS=print_stacktrace=1"];

/// An optimiser drops allocations, and pointers that are not used again. Older `addr2line`s misread DWARF 5.
const LEAK_FLAGS: [&str; 4] = ["-O0", "-fno-lto", "-gdwarf-4", "-g1"];

/// Words of a report, and ours for them. The first that fits counts.
const ADDRESS: &[(&[&str], &str)] = &[
    (&["buffer-overflow", "buffer-underflow", "unknown-crash", "negative-size-param"], "an access out of bounds"),
    (&["heap-use-after-free"], "a use of memory after it was freed"),
    (&["stack-use-after"], "a use of a variable that no longer exists"),
    (&["double-free"], "memory being freed twice"),
    (&["attempting free"], "memory being freed that was not allocated"),
    (&["mismatch"], "memory being freed in another way than it was allocated"),
    (&["param-overlap"], "a copy between ranges that overlap"),
    (&["SEGV"], "an access through a bad pointer, or far out of bounds"),
    (&["FPE"], "a division by zero"),
];
const UNDEFINED: &[(&[&str], &str)] = &[
    (&["signed integer overflow", "negation of", "division of"], "a signed integer overflow"),
    (&["out of bounds", "insufficient space"], "an access out of bounds"),
    (&["division by zero"], "a division by zero"),
    (&["null pointer"], "a use of a null pointer"),
    (&["misaligned"], "an access through a bad pointer"),
    (&["shift"], "a shift that is not defined"),
    (&["without returning a value"], "a function that ends without returning a value"),
    (&[""], "undefined behaviour"),
];
/// For the reports of `build/leaks.c`.
const LEAK: &[(&[&str], &str)] =
    &[(&["lost"], "a leak: memory that was lost"), (&["still allocated"], "a leak: memory that was never freed")];

/// What a problem asks of the sanitizers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sanitize {
    pub leaks: Leaks,
}

/// Which memory that was never freed fails a run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Leaks {
    #[default]
    None,
    /// No pointer to it is left.
    Lost,
    /// Also what can still be reached when `main` returns.
    All,
}

impl Language {
    /// The same language, built with the sanitizers. One that has none stays as it is.
    pub fn with_sanitizers(self: &Arc<Self>, asked: Sanitize) -> Arc<Self> {
        if self.rules.sanitize.is_empty() {
            return self.clone();
        }
        self.sanitized[asked.leaks as usize].get_or_init(|| Arc::new(self.made_with_sanitizers(asked))).clone()
    }

    fn made_with_sanitizers(self: &Arc<Self>, asked: Sanitize) -> Self {
        let mut rules = self.rules.clone();
        rules.env.extend(ENV.map(String::from));
        rules.name += " with sanitizers";
        rules.shortcuts.clear();
        if asked.leaks != Leaks::None {
            rules.name += if asked.leaks == Leaks::All { " and the strict leak check" } else { " and the leak check" };
            rules.sanitize.0.extend(LEAK_FLAGS.map(String::from));
        } else if !self.has_build_tool() {
            // They do not work in a static program, but it starts sooner with their own libraries built in.
            rules.shortcuts.push(Words(vec!["-static-libasan".into(), "-static-libubsan".into()]));
        }
        // A build tool gets them from `build::sanitizers`.
        if !self.has_build_tool() {
            rules.compile.0.append(&mut rules.sanitize.0);
        }
        Self {
            without_sanitizers: Some(self.clone()),
            leaks: asked.leaks,
            of_course: self.of_course.as_ref().map(|usual| usual.with_sanitizers(asked)),
            ..Self::new(&self.id, rules, &self.root)
        }
    }
}

/// Why the leak check could not do its work, if a run's standard error says so. That is the machine's fault.
pub fn leak_check_fault<'a>(stderr: &'a str, language: &Language) -> Option<&'a str> {
    let (_, why) = stderr.rsplit_once("ERROR: LeakCheck: unavailable: ").filter(|_| language.leaks != Leaks::None)?;
    why.lines().next()
}

/// A fault that the sanitizers stopped a program for. Running out of memory or stack is not one.
pub struct Finding {
    /// In `judge`'s own words, with the student's line.
    pub reason: String,
    /// The same without the line.
    pub public_reason: String,
    /// The report's first line, which may quote values.
    pub headline: String,
    /// The start of the report.
    pub report: String,
}

impl Finding {
    pub fn in_report(stderr: &str, source: &Source) -> Option<Self> {
        static START: LazyLock<Regex> = LazyLock::new(|| {
            let starts = r"ERROR: AddressSanitizer: (.*)|[^\s:]+:\d+:\d+: runtime error: (.*)|ERROR: LeakCheck: (.*)";
            Regex::new(starts).expect("a valid pattern")
        });
        let start = START.captures_iter(stderr).last().filter(|_| source.language.without_sanitizers.is_some())?;
        let mut reporters = [ADDRESS, UNDEFINED, LEAK].into_iter().enumerate();
        let (said, known) = reporters.find_map(|(at, known)| Some((start.get(at + 1)?, known)))?;
        let (_, what) = known.iter().find(|(words, _)| words.iter().any(|word| said.as_str().contains(word)))?;
        let report = &stderr[start.get(0)?.start()..];
        let (fault, freeing) = report.split_once("freed by thread").unwrap_or((report, ""));
        let (what, place) = match (own_line(fault, source), own_line(freeing, source)) {
            // Only the driver went on to use it.
            (None, Some(place)) => ("that memory which the caller owns was freed", Some(place)),
            (place, _) => (*what, place),
        };
        let public_reason = format!("the sanitizers found {what}");
        let at = if known == LEAK { "allocated at" } else { "at" };
        let reason = place.map_or(public_reason.clone(), |place| format!("{public_reason}, {at} {place}"));
        let headline = said.as_str().split(" at pc ").next().unwrap_or_default();
        let headline = text::excerpt(headline.as_bytes(), 1, 200);
        Some(Self { reason, public_reason, headline, report: tidied(report) })
    }
}

/// The first place in a report's first stack that is a real line of the student's. A program can print anything.
fn own_line(report: &str, source: &Source) -> Option<String> {
    let stack = report.split("\n\n").next()?;
    let own = source.files.iter().filter(|file| source.is_students(&file.name));
    let place = |text: &str| {
        own.clone().find_map(|file| {
            let (before, after) = text.split_once(&format!("{}:", file.name))?;
            let line: usize = after.split(':').next()?.trim().parse().ok()?;
            let is_real =
                (before.is_empty() || before.ends_with(['/', ' '])) && line <= file.text().ok()?.lines().count();
            is_real.then(|| format!("line {line} of {}", text::printable(file.name.as_bytes())))
        })
    };
    stack.lines().find_map(place)
}

/// The start of a report, without the C library's frames or the folder that the program was built in.
fn tidied(report: &str) -> String {
    static FOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" /\S*/").expect("a valid pattern"));
    let is_shown = |line: &&str| !line.is_empty() && !line.contains("__libc_start") && !line.contains(" in _start ");
    let shown: Vec<_> = report.lines().take_while(|line| !line.starts_with("SUMMARY")).filter(is_shown).collect();
    text::excerpt(FOLDER.replace_all(&shown.join("\n"), " ").as_bytes(), 12, 1200)
}
