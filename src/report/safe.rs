//! Students choose their names, file names and output. Here that text stays text.

use std::borrow::Cow;

use crate::store::Hash;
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

/// The start of a list of names, on one line.
pub fn list(names: &[String]) -> String {
    text::excerpt(line(&names.join(", ")).as_bytes(), 1, 400)
}

/// For XML or HTML, as content or as a quoted attribute. GitLab acts on `[[ATTACHMENT|path]]`.
pub fn markup(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -_.,:/()".contains(&byte)) {
        return text.into();
    }
    let text = log(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace("[[ATTACHMENT", "[\\[ATTACHMENT").into()
}

/// For a line of Markdown or a cell of its tables. Code is the one place where GitHub makes no links or mentions.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        c if c.is_ascii_punctuation() && !"-.,/".contains(c) => format!("&#{};", c as u32),
        c => c.into(),
    };
    format!("<code>{}</code>", line(text).chars().map(escape).collect::<String>())
}

/// For a cell that a spreadsheet will open.
pub fn cell(text: &str) -> String {
    let text = line(text);
    if text::is_formula(text.as_bytes()) { format!("'{text}") } else { text }
}

/// One file's name. Different texts give different names.
pub fn file_name(text: &str) -> String {
    let is_fit = |c: char| !c.is_control() && !r#"/\:*?"<>|"#.contains(c);
    if text.chars().all(is_fit) && text.len() <= 200 && !text.starts_with('.') {
        return text.into();
    }
    let kept: String = text.chars().filter(|&c| is_fit(c) && c != '.').take(40).collect();
    format!("{kept}-{}", &Hash::of(text.as_bytes()).short()[..12])
}

/// JSON with `<` and `#` escaped, so that it can stand in a `<script>` or in a CI log.
pub fn json(json: &str) -> String {
    json.replace('<', "\\u003c").replace('#', "\\u0023")
}
