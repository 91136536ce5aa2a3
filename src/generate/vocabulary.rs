//! The words and numbers that matter to a problem: those in its reference and in its samples.

use itertools::Itertools;

use super::oracle::Oracle;
use crate::expr::VariableId;
use crate::input::{Input, Values, Variable};
use crate::language::{Source, SourceFile};
use crate::syntax::Grammar;
use crate::test::SAMPLES;

/// The most words or numbers of each origin, and the most characters in a word.
const MOST: usize = 200;
const LONGEST: usize = 60;
const SAMPLE_SIZE: u64 = 8 << 10;

#[derive(Default)]
pub struct Vocabulary {
    words: Vec<String>,
    numbers: Vec<f64>,
    /// Those that are small, and legal in the group at hand.
    pub samples: Vec<Values>,
}

/// The code of the files that a program's setter wrote, each with its index and its grammar.
pub fn own_files(source: &Source) -> impl Iterator<Item = (usize, String, Grammar)> {
    let is_own = |file: &SourceFile| source.language.owns(&file.name) && Source::is_own(&file.name);
    let files = source.files.iter().enumerate().filter(move |(_, file)| is_own(file));
    files.filter_map(|(index, file)| Some((index, file.text().ok()?, source.language.grammar()?)))
}

impl Vocabulary {
    pub fn of_reference(oracle: &Oracle) -> Self {
        let mut vocabulary = Self::default();
        for (_, code, grammar) in oracle.reference().iter().flat_map(|program| own_files(&program.source)) {
            grammar.parse(&code).code_tokens().iter().for_each(|token| vocabulary.add(token.text.trim()));
        }
        vocabulary
    }

    /// Other hand-written tests are left out: `stress` shows its inputs, and a set's id does not say which are public.
    pub fn with_samples(oracle: &Oracle, input: Option<&Input>) -> Self {
        let shown = oracle.problem.stored.iter().filter(|test| test.group == SAMPLES).map(|test| &test.input);
        let small = shown.filter(|sample| sample.size().is_ok_and(|size| size <= SAMPLE_SIZE));
        let samples = small.filter_map(|sample| input?.validate(&sample.bytes().ok()?).ok()).collect();
        Self { samples, ..Self::of_reference(oracle) }
    }

    /// Takes in a token of source code, if it is a literal.
    pub fn add(&mut self, token: &str) {
        if token.strip_prefix('-').unwrap_or(token).starts_with(|c: char| c.is_ascii_digit()) {
            let digits = token.replace(['_', '\''], "");
            let suffix = digits.find(['u', 'U', 'l', 'L', 'i', 'f', 'F']).unwrap_or(digits.len());
            self.numbers.extend(digits[..suffix].parse::<f64>());
        } else if let Some(text) = quoted(token) {
            self.words.extend(text.split_whitespace().chain([&*text]).map(String::from));
        }
    }

    /// The reference's numbers and their negatives, as values of `variable`. The smallest are tested anyway.
    pub fn constants(&self, variable: &Variable) -> Vec<i64> {
        let unit = 10i64.pow(variable.decimals) as f64;
        let signed =
            self.numbers.iter().filter(|number| ![0.0, 1.0, 2.0].contains(&number.abs())).flat_map(|it| [*it, -it]);
        let values =
            signed.map(|number| (number * unit).round() as i64).filter(|value| variable.range.contains(*value));
        let is_amount = !variable.is_text() && !variable.is_choice() && variable.has_items();
        values.filter(|_| is_amount).unique().take(MOST).collect()
    }

    /// What variable `id` can spell of the reference's words, and of those in the samples. Neither list is empty.
    pub fn words(&self, input: &Input, id: VariableId) -> Vec<Vec<Vec<i64>>> {
        let variable = &input.variables[id];
        let mut of_samples = Vec::new();
        for (values, other) in self.samples.iter().cartesian_product(0..input.variables.len()) {
            let texts = (0..values.occurrences(other)).filter_map(|occurrence| values.items(other, occurrence));
            for text in texts.filter(|_| input.variables[other].is_text()) {
                let text: String = text.iter().map(|code| char::from(*code as u8)).collect();
                of_samples.extend(text.split_whitespace().chain([&*text]).map(String::from));
            }
        }
        let spelled = |word: &String| {
            let spellings = [word.clone(), word.to_lowercase(), word.to_uppercase()];
            let mut spellings = spellings.iter().map(|word| word.bytes().map(i64::from).collect_vec());
            spellings
                .find(|codes| (1..=LONGEST).contains(&codes.len()) && codes.iter().all(|code| variable.spells(*code)))
        };
        let lists =
            [&self.words, &of_samples].map(|words| words.iter().filter_map(spelled).unique().take(MOST).collect_vec());
        lists.into_iter().filter(|words| variable.is_text() && !words.is_empty()).collect()
    }
}

/// The text of a string or character literal, with a space for each escape and each conversion such as `%d`.
fn quoted(token: &str) -> Option<String> {
    let literal = token.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let quote = literal.chars().next().filter(|c| "\"'".contains(*c))?;
    // A docstring is prose.
    let inside = literal[1..].strip_suffix(quote).filter(|inside| !inside.starts_with(quote))?;
    let mut text = String::new();
    let mut chars = inside.chars().peekable();
    while let Some(c) = chars.next() {
        let is_code = "\\%".contains(c) && chars.next_if(char::is_ascii_lowercase).is_some();
        text.push(if is_code {
            ' '
        } else if c == '\\' {
            chars.next().unwrap_or(c)
        } else {
            c
        });
    }
    Some(text.trim().into())
}
