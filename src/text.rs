//! Bytes as text: reading what users saved, and showing what programs printed.

use std::borrow::Cow;
use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::units::ByteSize;

/// Reads a whole file, refusing one that is larger than `limit`.
pub fn read_bytes(path: &Path, limit: ByteSize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit.0 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= limit.0, "{} is larger than the limit of {limit}", path.display());
    Ok(bytes)
}

/// Reads a file that a user saved.
pub fn read(path: &Path, limit: ByteSize) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?))
}

/// The text of a file that a person saved, without its byte order mark. A program's output is not such a file.
pub fn decode(bytes: &[u8]) -> String {
    decode_with_encoding(bytes).0.into_owned()
}

/// Like [`decode`], with the encoding that the file was saved in.
pub fn decode_with_encoding(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The domain makes Windows-1252 win where a few letters fit several encodings.
    let (text, encoding, _) = detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// Text that is safe to print: line feeds and tabs stay, anything else unprintable is escaped.
pub fn printable(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\t' => out.push(c),
                '\r' => out.push_str("\\r"),
                c if c.is_ascii_control() => drop(write!(out, "\\x{:02x}", c as u32)),
                c if is_invisible(c) => out.extend(c.escape_unicode()),
                c => out.push(c),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(out, "\\x{byte:02x}");
        }
    }
    out
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The printable start of `bytes`, at most `lines` lines and `size` bytes, with `…` if cut.
pub fn excerpt(bytes: &[u8], lines: usize, size: usize) -> String {
    let mut end = bytes.len().min(size);
    if let Some(at) = memchr::memchr_iter(b'\n', &bytes[..end]).nth(lines.saturating_sub(1)) {
        end = at + 1;
    }
    // Do not cut a character in two.
    let floor = end.saturating_sub(3);
    while end > floor && bytes.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
        end -= 1;
    }
    let mut out = printable(&bytes[..end]);
    if end < bytes.len() {
        out.push('…');
    }
    out
}

/// `de ad be ef`.
pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// A word as it is typed in a shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=.,/:@%".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

/// Whether a spreadsheet would take a cell with this text for a formula.
pub fn is_formula(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', _, ..])
}

/// "; did you mean `x`?" when one of `known` is close to `word`, else nothing.
pub fn suggestion<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    closest(word, known).map(|name| format!("; did you mean `{}`?", name.as_ref())).unwrap_or_default()
}

/// The letters and digits, in lower case and without accents.
pub fn fold(text: &str) -> String {
    text.nfd().filter(|&c| c.is_alphanumeric() && !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
}

/// The one of `known` that `word` is likely a slip for.
pub fn closest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    let rated = known.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.as_ref().to_lowercase()), name));
    rated.filter(|(likeness, _)| *likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// Whether it is only ASCII letters, digits and `_`, and so safe in any language's code.
pub fn is_identifier(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// "1 test", "2 tests".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_act_on_or_hide() {
        let shown = printable(b"a\x1b[2J\0\xff\r\n\xc2\xa0\xc3\xa9");
        assert_eq!(shown, "a\\x1b[2J\\x00\\xff\\r\n\\u{a0}é");
    }

    #[test]
    fn a_few_windows_letters_are_kept() {
        for text in ["café", "20 °C", "£3.50", "naïve", "µs", "±2", "Año 3", "größe", "12 €"] {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(text).0), text);
            assert_eq!(decode(format!("\u{feff}{text}").as_bytes()), text);
        }
    }

    #[test]
    fn excerpts_end_between_characters() {
        assert_eq!(excerpt("aéb".as_bytes(), 5, 2), "a…");
        assert_eq!(excerpt(b"1\n2\n3\n", 2, 99), "1\n2\n…");
        assert_eq!(excerpt(b"1\n2\n", 2, 99), "1\n2\n");
    }
}
