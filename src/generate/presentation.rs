//! Answers whose layout or prompts the spec leaves open. A guess either way would give wrong grades.

use anyhow::Result;
use itertools::Itertools;

use super::oracle::Oracle;
use crate::compare::{self, prompts};
use crate::problem::Problem;
use crate::runner::Runner;
use crate::test::saved::is_binary_file;
use crate::test::{AnswerForm, Test, TestSet};
use crate::text;

pub fn faults(runner: &Runner, problem: &Problem, set: &TestSet) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    if problem.check.is_layout_unstated && problem.kind.is_whole_program() {
        faults.extend(set.tests.iter().find_map(|test| unstated_layout(problem, test).transpose()).transpose()?);
    }
    if problem.check.ignores_prompts {
        faults.extend(match problem.reference {
            Some(_) => doubtful_prompt(&Oracle::new(runner, problem)?, set)?,
            // An export's answers have lost their prompts already.
            None => set.tests.iter().filter(|_| problem.check.forgives_file_ends).find_map(prompt_in_answer),
        });
    }
    Ok(faults)
}

fn unstated_layout(problem: &Problem, test: &Test) -> Result<Option<String>> {
    let [lines, tokens] = ["lines", "tokens"].map(|word| match problem.check.ignores_prompts {
        true => format!("`compare: {{ {word}: true, prompts: ignore }}`"),
        false => format!("`compare: {word}`"),
    });
    let mut texts =
        Vec::from_iter((test.setup.answer_form == AnswerForm::Whole).then_some(("the answer", &test.answer)));
    for file in &test.setup.writes {
        texts.extend((!is_binary_file(file)?).then_some((&*file.name, &file.data)));
    }
    for (what, text) in texts {
        if let Some(line) = compare::first_laid_out_line(text)? {
            return Ok(Some(format!(
                "line {line} of {what} in test {} is indented or aligned, and the spec does not say whether that counts.\n\
                 Say {lines} if spaces at the start of a line and inside it count, or {tokens} if not.",
                test.name
            )));
        }
    }
    Ok(None)
}

fn prompt_in_answer(test: &Test) -> Option<String> {
    prompts::leading_prompt(&test.answer.head(200).ok()?).filter(|_| test.setup.answer_form == AnswerForm::Whole)?;
    Some(format!(
        "the answer of test {} starts with a prompt, which every student would have to print.\n\
         Take the prompts out of the answers, or add the `reference` that printed them.",
        test.name
    ))
}

/// A line that the reference prints just before the same read, whatever the input, but that does not ask for anything.
fn doubtful_prompt(oracle: &Oracle, set: &TestSet) -> Result<Option<String>> {
    let reference = oracle.reference()?;
    let tests = set.tests.iter().filter(|test| test.setup.answer_form == AnswerForm::Whole).collect_vec();
    let runs = oracle.runner.map(&tests, |test| {
        let setup = test.whole_setup();
        let execution = oracle.runner.execute(reference, &setup, &[], oracle.limits(reference))?;
        let answer = text::decode(&test.answer.bytes()?);
        execution.with_transcript(reference, |transcript| {
            let mut lines = transcript.doubtful_lines();
            lines.retain(|(_, line)| answer.contains(line));
            (transcript.waits(), lines)
        })
    })?;
    let counts = runs.iter().flat_map(|(_, lines)| lines).counts();
    let is_fixed = |line: &&(usize, String)| {
        let reaching = runs.iter().filter(|(waits, _)| line.0 < *waits).count();
        counts[line] == reaching && 2 * reaching > runs.len()
    };
    let found = runs.iter().flat_map(|(_, lines)| lines).find(is_fixed);
    Ok(found.map(|(_, line)| {
        format!(
            "in every test the reference prints `{}` and then waits for input, so that may be a prompt.\n\
             If it is, end it with `:` or `?`. If students must print it, have the reference print a prompt after it.",
            text::printable(line.as_bytes())
        )
    }))
}
