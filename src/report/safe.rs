//! Students choose their names, file names and output. Here that text stays text.

use crate::text;

/// For a terminal or a CI log: no escapes, and neither form of GitHub's workflow commands.
pub fn log(text: &str) -> String {
    let text = text::printable(text.as_bytes()).replace("##[", "##\\[");
    let defuse =
        |line: &str| if line.trim_start().starts_with("::") { line.replacen("::", "\\::", 1) } else { line.into() };
    text.split_inclusive('\n').map(defuse).collect()
}

/// Like [`log`], on one line.
pub fn line(text: &str) -> String {
    log(&text.trim_end().replace(['\n', '\t'], " "))
}
