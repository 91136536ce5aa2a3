//! What running a program as at a keyboard needs to know of its source.

use itertools::Itertools;

use super::project::File;
use crate::syntax::Grammar;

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
        let is_own = |name: &str| files.iter().any(|file| file.outline().functions.iter().any(|it| it.name == name));
        // The first token of each call's arguments, for the library's function of this name.
        let calls = |name: &str| {
            let users = files.iter().filter(|file| file.outline().mentions(name) && !is_own(name));
            let mut firsts = Vec::new();
            for (file, grammar) in users.filter_map(|file| Some((file, file.grammar?))) {
                let tokens = grammar.parse(&file.text).code_tokens();
                let found = tokens.windows(3).filter(|row| row[0].text == name && row[1].text == "(");
                firsts.extend(found.map(|row| row[2].text));
            }
            firsts
        };
        let reads_only_stdin = |file: &&File| {
            file.grammar == Some(Grammar::Java) && !file.outline().mentions("File FileReader FileInputStream")
        };
        let asks_if_ready =
            files.iter().all(reads_only_stdin) && !(calls("ready").is_empty() && calls("available").is_empty());
        let typing = if asks_if_ready || calls("fstat").iter().any(|first| ["0", "STDIN_FILENO"].contains(first)) {
            Typing::AllAtOnce
        } else if files.is_empty()
            || files.iter().any(|file| file.grammar.is_none())
            || calls("read").iter().any(|first| *first != ")")
        {
            Typing::Lines
        } else {
            Typing::Words
        };
        let macros =
            files.iter().flat_map(|file| file.text.lines()).filter(|line| line.trim_start().starts_with("#define"));
        let strings = |file: &&File| match file.grammar.is_some() && !file.outline().is_unparsed {
            true => file.outline().strings.iter().join("\n"),
            false => file.text.clone(),
        };
        Self { typing, strings: files.iter().map(strings).chain(macros.map(String::from)).join("\n") }
    }
}
