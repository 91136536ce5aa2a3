//! What running a program as at a keyboard needs to know of its source.

use itertools::Itertools;

use super::project::File;

#[derive(Clone, Debug, Default)]
pub struct Keyboard {
    pub typing: Typing,
    /// The strings of its source, which its prompts are made from.
    pub strings: String,
}

/// In what pieces a program can take its input.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Typing {
    Words,
    /// It reads blocks, and takes each for a line.
    #[default]
    Lines,
    /// It asks how much input there is, and so can have no prompts.
    AllAtOnce,
}

impl Keyboard {
    pub(super) fn for_files(files: &[&File]) -> Self {
        let has = |calls: &[&str]| files.iter().any(|file| calls.iter().any(|call| file.text.contains(call)));
        let reads_blocks = |file: &&File| file.text.matches("read(").count() > file.text.matches("read()").count();
        let typing = if has(&[".ready()", ".available()", "fstat(0", "fstat(STDIN", "fstat(fileno(stdin"]) {
            Typing::AllAtOnce
        } else if files.is_empty() || files.iter().any(|file| file.grammar.is_none() || reads_blocks(file)) {
            Typing::Lines
        } else {
            Typing::Words
        };
        let strings = |file: &&File| match file.grammar.is_some() && !file.outline().is_unparsed {
            true => file.outline().strings.iter().join("\n"),
            false => file.text.clone(),
        };
        Self { typing, strings: files.iter().map(strings).join("\n") }
    }
}
