//! Pieces of code that every language writes alike.

/// One level deeper, with a line feed at the end.
pub fn indented(code: &str) -> String {
    code.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

/// Printable ASCII and line feeds as a string in every language.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
