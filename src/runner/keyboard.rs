//! Running a program as at a keyboard, so that its prompts can be told from the rest of its output.

use std::sync::{Arc, LazyLock};

use anyhow::Result;

use super::Runner;
use crate::build::Program;
use crate::compare::prompts::Wait;
use crate::data::Data;
use crate::language::{Language, Typing};
use crate::sandbox::{Attempt, Command, Run};

/// Past so many pieces, the rest of the input is typed in whole lines.
const MAX_WORDS: usize = 500;

/// With these options the C library prints what it holds before it waits for input, as it does on a terminal.
static STDBUF: LazyLock<Arc<Language>> = LazyLock::new(|| {
    let rules = toml::toml! {
        name = "`prompts: ignore`"
        run = "stdbuf -i0 -oL"
        install = "apt install coreutils"
    };
    Language::tool("stdbuf", rules)
});

impl Runner {
    /// With each moment at which the program waited for input, if it is one that input is typed to.
    pub(super) fn run_on(
        &self,
        program: &Program,
        mut command: Command,
        input: &Data,
        attempt: Attempt,
    ) -> Result<(Run, Vec<Wait>)> {
        let typing = program.source.keyboard.as_ref().map_or(Typing::AllAtOnce, |keyboard| keyboard.typing);
        if typing == Typing::AllAtOnce {
            return Ok((self.sandbox.run(&command, input, attempt)?, Vec::new()));
        }
        command.env.push("PYTHONUNBUFFERED=1".into());
        if !program.needs_runtime() {
            let toolchain = STDBUF.toolchain()?;
            command.argv.splice(0..0, STDBUF.rules.run.iter().map(|word| toolchain.program(word)));
            command.reads.extend(toolchain.reads.clone());
        }
        let input = input.bytes()?;
        let pieces = pieces(&input, typing);
        let (run, printed) = self.sandbox.run_typing(&command, &pieces, attempt)?;
        let wait = |(index, printed): (usize, u64)| Wait {
            printed: printed as usize,
            is_for_the_end: index == pieces.len(),
            is_within_line: index > 0 && index < pieces.len() && !pieces[index - 1].ends_with(b"\n"),
        };
        Ok((run, printed.into_iter().enumerate().map(wait).collect()))
    }
}

/// A program may ask for each of the numbers on a line, so those are typed one by one.
fn pieces(input: &[u8], typing: Typing) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    for line in input.split_inclusive(|byte| *byte == b'\n') {
        let words: Vec<_> = line.chunk_by(|before, after| *before != b' ' || after.is_ascii_whitespace()).collect();
        if typing == Typing::Words && pieces.len() + words.len() <= MAX_WORDS {
            pieces.extend(words);
        } else {
            pieces.push(line);
        }
    }
    pieces
}
