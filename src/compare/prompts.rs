//! Telling a program's prompts from the rest of its output.
//!
//! A prompt is printed just before the program waits for input, but so is an answer to the line before. The lines that
//! could be prompts are put in an order, the likeliest first, which does not depend on the test's answer. An output is
//! read without some first part of that order. Each such reading is contained in the one before, so a program cannot
//! offer two answers and have the right one picked.

use std::collections::HashSet;
use std::ops::Range;

use bstr::ByteSlice;
use itertools::Itertools;

use super::tokens::is_space;
use crate::text;

/// Of the output before one wait, no more than this is looked at.
const MAX_LINES: usize = 60;
/// What a prompt may start with, if it ends like any other line.
const VERBS: [&str; 11] =
    ["enter", "press", "please", "give", "type", "input", "choose", "select", "pick", "provide", "insert"];

/// A moment at which the program waited for input.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    /// How much it had printed.
    pub printed: usize,
    /// Whether it had got only a part of the line so far.
    pub is_within_line: bool,
    /// Whether it had got all of the input.
    pub is_for_the_end: bool,
}

/// Why a line could be a prompt. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Asks,
    /// It is the last before the first wait, so it answers nothing. It may be printed again before a later one.
    Opens,
    /// It asks too, above a prompt. It may as well be a complaint about the line before.
    AsksAbove,
    HasNoLineEnd,
    IsLast,
    /// It stands so many lines above a prompt, and its like was printed before the first wait.
    IsMenu(usize),
    /// It stands above a prompt that has no words, like `>`.
    IsAboveMark,
}

struct Candidate {
    sign: Sign,
    /// With the blank lines after it.
    span: Range<usize>,
    /// The number of the wait that follows.
    wait: usize,
}

/// An output, with the lines that could be prompts.
pub struct Transcript<'a> {
    output: &'a [u8],
    waits: &'a [Wait],
    /// The likeliest first.
    candidates: Vec<Candidate>,
}

impl<'a> Transcript<'a> {
    /// `strings` are those in the program's source. Text that has no word of theirs came from the input.
    pub fn new(output: &'a [u8], waits: &'a [Wait], strings: &str) -> Self {
        let opening = nonblank_lines(output, 0..waits.first().map_or(0, |wait| wait.printed));
        let opening_shapes: HashSet<_> = opening.iter().map(|span| shape(&output[span.clone()])).collect();
        let opener = opening.last().map(|span| output[span.clone()].trim_ascii());
        // A score that is shown before each move is no prompt, although the first comes before any input.
        let varies =
            |opener: &[u8]| output.lines().any(|line| line.trim_ascii() != opener && shape(line) == shape(opener));
        let opener = opener.filter(|opener| !varies(opener));
        let mut earlier_shapes = HashSet::new();
        let mut candidates = Vec::new();
        let mut start = 0;
        for (index, wait) in waits.iter().enumerate() {
            let mut is_all_asking = true;
            let mut is_bare_mark = false;
            for (above, span) in nonblank_lines(output, start..wait.printed).into_iter().rev().enumerate() {
                let line = String::from_utf8_lossy(&output[span.clone()]);
                let is_written = index == 0 || is_written(&line, wait, strings);
                let has_letters = line.contains(char::is_alphabetic);
                let is_number = !has_letters && line.trim_end().ends_with(|c: char| c.is_ascii_digit());
                let is_like_opening = opening_shapes.contains(&shape(line.as_bytes()));
                let is_above_a_bare_mark =
                    std::mem::replace(&mut is_bare_mark, !has_letters && asks(&line)) && above == 1;
                is_all_asking &= is_written && asks(&line);
                let sign = match above {
                    _ if is_all_asking && (above == 0 || is_like_opening) => Sign::Asks,
                    _ if is_all_asking => Sign::AsksAbove,
                    0 if opener == Some(line.trim().as_bytes()) && (index == 0 || !is_number) => Sign::Opens,
                    _ if !is_written || is_number && index > 0 => break,
                    // No line is left to ask for, so this is a prompt only if it was one before.
                    0 if wait.is_for_the_end && !earlier_shapes.contains(&shape(line.as_bytes())) => break,
                    0 if !line.contains('\n') => Sign::HasNoLineEnd,
                    0 if has_letters || index == 0 => Sign::IsLast,
                    _ if is_like_opening => Sign::IsMenu(above),
                    _ if is_above_a_bare_mark && has_letters && strings.contains(line.trim()) => Sign::IsAboveMark,
                    _ => break,
                };
                earlier_shapes.extend((above == 0).then(|| shape(line.as_bytes())));
                candidates.push(Candidate { sign, span, wait: index });
            }
            start = wait.printed;
        }
        candidates.sort_by_key(|candidate| candidate.sign);
        Self { output, waits, candidates }
    }

    fn count_up_to(&self, sign: Sign) -> usize {
        self.candidates.partition_point(|candidate| candidate.sign <= sign)
    }

    /// The output without what surely is a prompt. The reference's answers are read so.
    pub fn without_prompts(&self) -> Vec<u8> {
        self.without(self.count_up_to(Sign::Opens), true)
    }

    /// The lines that [`Self::without_prompts`] keeps although a wait follows them, each with the number of that wait.
    pub fn doubtful_lines(&self) -> Vec<(usize, String)> {
        let doubtful = &self.candidates[self.count_up_to(Sign::Opens)..self.count_up_to(Sign::IsLast)];
        doubtful.iter().map(|it| (it.wait, self.output[it.span.clone()].to_str_lossy().trim().into())).collect()
    }

    pub fn waits(&self) -> usize {
        self.waits.len()
    }

    /// Why the output may differ from the answer although the student sees nothing wrong.
    pub fn usual_slip(&self, answer: &[u8], strings: &str) -> Option<String> {
        let is_a_request =
            |line: &&str| asks(line) && !answer.contains_str(line.trim()) && self.output.contains_str(line.trim());
        if self.waits.iter().all(|wait| wait.printed == 0) && strings.lines().any(|line| is_a_request(&line)) {
            return Some(
                "Its prompts were still in a buffer when it waited for input. Flush the output after each.".into(),
            );
        }
        let prompts =
            self.candidates[..self.count_up_to(Sign::Opens)].iter().map(|it| self.output[it.span.clone()].trim_ascii());
        let is_answer = |line: &[u8]| says_something(line) && line.len() > 3;
        let mut joined = prompts
            .take(20)
            .filter(|prompt| answer.lines().take(200).any(|line| is_answer(line) && prompt.starts_with(line)));
        let prompt = text::excerpt(joined.next()?, 1, 80);
        Some(format!("All of `{prompt}` was taken for a prompt. End the line of the answer before the prompt."))
    }

    /// The readings to try, the likeliest first. Without an `answer` to count tokens in, no sure prompt is kept.
    pub fn readings(&self, answer: Option<&[u8]>) -> impl Iterator<Item = Vec<u8>> {
        use Sign::*;
        let mut counts = Vec::from(
            [Opens, Asks, AsksAbove, HasNoLineEnd, IsLast, IsMenu(usize::MAX), IsAboveMark]
                .map(|it| self.count_up_to(it)),
        );
        if let Some(answer) = answer {
            let wanted = count_tokens(answer);
            let all: Vec<_> = (0..=self.candidates.len()).collect();
            let tokens = |count: &usize| count_tokens(&self.without(*count, false));
            let as_long =
                all.partition_point(|count| tokens(count) > wanted)..all.partition_point(|it| tokens(it) >= wanted);
            if !as_long.is_empty() {
                counts.extend([as_long.start, as_long.end - 1]);
            }
            counts.push(0);
            // A line like one of the answer's is an answer too many, as when a sum is printed inside its loop.
            let shapes: HashSet<_> = answer.lines().filter(|it| says_something(it)).map(shape).collect();
            let is_like_answer =
                |it: &Candidate| it.sign > Opens && shapes.contains(&shape(&self.output[it.span.clone()]));
            let most = self.candidates.iter().position(is_like_answer).unwrap_or(self.candidates.len());
            counts.retain(|count| *count <= most);
        }
        let ways = counts.into_iter().unique().cartesian_product([true, false]);
        ways.map(|(count, drops_blank_lines)| self.without(count, drops_blank_lines)).dedup()
    }

    /// Without the first `count` candidates and, if asked, the blank lines above those and after each wait.
    fn without(&self, count: usize, drops_blank_lines: bool) -> Vec<u8> {
        let mut dropped: Vec<_> = self.candidates[..count].iter().map(|it| it.span.clone()).collect();
        dropped.sort_by_key(|span| span.start);
        let mut kept = Vec::with_capacity(self.output.len());
        let mut waits = self.waits.iter().map(|wait| wait.printed).peekable();
        let mut done = 0;
        for span in dropped.into_iter().chain(std::iter::once(self.output.len()..self.output.len())) {
            while done < span.start {
                let follows_wait = std::iter::from_fn(|| waits.next_if(|at| *at <= done)).last() == Some(done);
                let end = waits.peek().map_or(span.start, |at| span.start.min(*at));
                let mut text = &self.output[done..end];
                if drops_blank_lines && follows_wait && kept.last().is_none_or(|last| *last == b'\n') {
                    text = without_first_blank_lines(text);
                }
                kept.extend_from_slice(text);
                done = end;
            }
            if drops_blank_lines && !span.is_empty() {
                let last_word = kept.trim_ascii_end().len();
                let line_end = kept[last_word..].find_byte(b'\n').map(|at| last_word + at + 1);
                kept.truncate(if last_word == 0 { 0 } else { line_end.unwrap_or(kept.len()) });
            }
            done = span.end;
        }
        kept
    }
}

/// Whether the line seems to come from the program's own `strings`, and not from its input.
fn is_written(line: &str, wait: &Wait, strings: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    match words.peek() {
        None => line.trim().chars().next_back().is_some_and(|last| strings.contains(last)),
        Some(_) if wait.is_within_line => words.all(|word| strings.contains(word)),
        Some(_) => words.any(|word| strings.contains(word)),
    }
}

/// Whether it is more than a rule between two parts of the output.
fn says_something(line: &[u8]) -> bool {
    line.chars().any(char::is_alphanumeric)
}

fn count_tokens(text: &[u8]) -> usize {
    text.split(|byte| is_space(*byte)).filter(|token| !token.is_empty()).count()
}

fn without_first_blank_lines(text: &[u8]) -> &[u8] {
    let blank = text.len() - text.trim_ascii_start().len();
    &text[text[..blank].rfind_byte(b'\n').map_or(0, |at| at + 1)..]
}

/// The last of them, each with the blank lines after it.
fn nonblank_lines(output: &[u8], mut within: Range<usize>) -> Vec<Range<usize>> {
    let line_end = memchr::memrchr_iter(b'\n', &output[within.clone()]).nth(MAX_LINES);
    within.start += line_end.map_or(0, |at| at + 1);
    let mut lines = Vec::<Range<usize>>::new();
    let mut at = within.start;
    for line in output[within].lines_with_terminator() {
        if !line.trim_ascii().is_empty() {
            lines.push(at..at);
        }
        at += line.len();
        lines.last_mut().into_iter().for_each(|last| last.end = at);
    }
    lines
}

/// A line without its numbers and its spacing.
fn shape(line: &[u8]) -> Vec<u8> {
    line.iter().copied().filter(|byte| !byte.is_ascii_whitespace() && !b"-.0123456789".contains(byte)).collect()
}

/// Whether a line, with its line end if it has one, reads like a request.
pub fn asks(line: &str) -> bool {
    let marks: &[char] =
        if line.contains('\n') { &[':', '?', '>', '：', '？'] } else { &[':', '?', '>', '：', '？', '=', '$'] };
    line.trim_end().ends_with(marks)
        || starts_with_verb(line) && ![": ", " is ", " was ", " must "].iter().any(|it| line.contains(it))
}

fn starts_with_verb(line: &str) -> bool {
    line.trim_start().split_once(' ').is_some_and(|(first, _)| VERBS.contains(&&*first.to_lowercase()))
}

/// The prompt that a typed answer plainly starts with.
pub fn leading_prompt(answer: &[u8]) -> Option<String> {
    let line = answer.trim_ascii_start().lines().next()?.to_str_lossy();
    let (end, _) = line.match_indices([':', '?', '>']).next()?;
    let is_request = ["enter ", "please "].iter().any(|verb| line.to_lowercase().starts_with(verb));
    is_request.then(|| line[..=end].into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::tokens::words;

    /// A `|` stands for a wait, and one that ends the script for a wait after the last line.
    fn with<T>(script: &str, look: impl Fn(&Transcript) -> T) -> T {
        let places = script.match_indices('|').enumerate();
        let waits: Vec<_> = places
            .map(|(index, (at, _))| Wait {
                printed: at - index,
                is_within_line: false,
                is_for_the_end: at + 1 == script.len(),
            })
            .collect();
        look(&Transcript::new(script.replace('|', "").as_bytes(), &waits, script))
    }

    fn passes(script: &str, answer: &str) -> bool {
        with(script, |it| it.readings(Some(answer.as_bytes())).any(|output| words(&output) == words(answer.as_bytes())))
    }

    #[test]
    fn any_wording_passes() {
        for script in [
            "||even\n|odd\n",
            "How many? |n: |even\nn: |odd\n",
            "How many\n|First number\n|even\nSecond number\n|odd\n",
            "How many\n|Numbers\n|even\n|odd\n",
            "Parity checker\n\nCount |\n#1 => |even\n\n#2 => |odd\n",
            "Count:||even |odd ",
            "n: |The first\n> |even\nThe second\n> |odd\n",
        ] {
            assert!(passes(script, "even\nodd\n"), "{script}");
            assert!(!passes(script, "odd\nodd\n") && !passes(script, "even\neven\n"), "{script}");
        }
    }

    #[test]
    fn other_output_counts() {
        assert!(!passes("|debug 4\nn: |even\n", "even\n"));
        assert!(!passes("|1\n|3\n|6\n", "6\n"));
        assert!(!passes("|Sum 1\n|Sum 3\n|Sum 6\n", "Sum 6\n"));
        assert!(!passes("n: |even\nBye\n", "even\n"));
        assert!(!passes("n: |even\nodd\n|", "even\n") && !passes("|#\n##\n|", "#\n"));
        assert!(passes("n: |even\nPress a key\n|", "even\n") && passes("|a\nMore\n|b\nMore\n|", "a\nb\n"));
        assert!(!passes("Due 50\nDue 45\n|Due 25\nDue 20\n|Change 0\n", "Due 50\nDue 25\nChange 0\n"));
    }

    #[test]
    fn no_way_of_printing_two_answers_passes_with_either() {
        let pieces = ["yes\n", "no\n", "yes ", "no ", "|", "yes?", "no:\n"];
        for script in (1..=5).flat_map(|length| itertools::repeat_n(pieces, length).multi_cartesian_product()) {
            let script = script.concat();
            assert!(!(passes(&script, "yes\n") && passes(&script, "no\n")), "{script}");
        }
    }

    #[test]
    fn the_reference_keeps_its_layout_and_what_it_says_between_reads() {
        let kept = |script| with(script, |it| String::from_utf8(it.without_prompts()).unwrap());
        assert_eq!(kept("Height: |Height: |\n  #\n\n ##\n"), "  #\n\n ##\n");
        assert_eq!(kept("Hi\nYour guess\n|Too low\n\nYour guess\n|Right\n"), "Hi\nToo low\nRight\n");
        assert_eq!(kept("n: |Please try again\nn: |ok\n"), "Please try again\nok\n");
        assert_eq!(kept("Score 0\n|Score 5\n|Score 5\n"), "Score 0\nScore 5\nScore 5\n");
        assert_eq!(kept("..\n__\n|x.\n__\n|xo\n__\n"), "..\nx.\nxo\n__\n");
        assert!(passes("..\n__\nMove: |x.\n__\nMove: |xo\n__\n", "..\nx.\nxo\n__\n"));
        assert_eq!(kept("|Too low\n|1 |2 "), "Too low\n1 2 ");
    }
}
