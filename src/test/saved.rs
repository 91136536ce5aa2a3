//! A test's file as a person saved it. Its encoding or its line ends must not fail right programs.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Compare;
use crate::data::Data;
use crate::language::SourceFile;
use crate::language::paths::extension;
use crate::store::listing::{file_name, has_extension};
use crate::text;

/// How much is read at a time, and how much the encoding is told from.
const CHUNK: usize = 1 << 16;

/// What is repaired, besides a byte order mark and UTF-16.
#[derive(Clone, Copy)]
pub struct Cleanup {
    pub line_ends: bool,
    /// Whether text in an encoding such as Windows-1252 becomes UTF-8.
    pub legacy_encodings: bool,
}

impl Cleanup {
    pub const OF_INPUT: Self = Self { line_ends: true, legacy_encodings: true };

    pub fn of_answer(compare: &Compare) -> Self {
        Self { line_ends: compare.spaces_count(), legacy_encodings: true }
    }

    /// Repairs a file of a problem's only if its name says that it is text.
    pub fn read_if_text(path: &Path) -> Result<Data> {
        let extensions = ["txt", "csv", "tsv", "json", "md", "in", "ans", "out", "log", "xml", "sh", "mk"];
        let is_text =
            extensions.iter().any(|it| has_extension(path, it)) || file_name(path).eq_ignore_ascii_case("makefile");
        if is_text { Self::OF_INPUT.read(path) } else { Ok(Data::File(path.into())) }
    }

    /// A file that needs no repair stays on disk.
    pub fn read(self, path: &Path) -> Result<Data> {
        let data = Data::File(path.into());
        Ok(self.apply(&data)?.map_or(data, Data::from))
    }

    /// `None` if there is nothing to repair, or the data is binary.
    pub fn apply(self, data: &Data) -> Result<Option<Vec<u8>>> {
        let head = data.head(CHUNK)?;
        let marked = marked_encoding(&head);
        if marked.is_none() && (is_binary(&head) || !self.finds_work(data)?) {
            return Ok(None);
        }
        let bytes = data.bytes()?;
        let encoding = marked.or_else(|| self.legacy_encodings.then(|| guess_encoding(&bytes)));
        let decoded = encoding.map(|encoding| encoding.decode(&bytes).0);
        let text = decoded.as_ref().map_or(&*bytes, |text| text.as_bytes());
        Ok((!is_binary(text)).then(|| with_line_feeds(text)))
    }

    /// Holds one chunk at a time, since most large files need nothing.
    fn finds_work(self, data: &Data) -> Result<bool> {
        if !self.line_ends && !self.legacy_encodings {
            return Ok(false);
        }
        let mut reader = data.open()?;
        let mut chunk = Vec::new();
        while reader.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
            if self.line_ends && memchr::memchr(b'\r', &chunk).is_some() {
                return Ok(true);
            }
            // The end of a chunk may cut a character, whose start is kept for the next.
            let checked = if self.legacy_encodings { Encoding::utf8_valid_up_to(&chunk) } else { chunk.len() };
            chunk.drain(..checked);
            if chunk.len() >= char::MAX.len_utf8() {
                return Ok(true);
            }
        }
        Ok(!chunk.is_empty())
    }
}

/// Whether a file that a program reads or writes counts byte for byte. A short one may look like text by chance.
pub fn is_binary_file(file: &SourceFile) -> Result<bool> {
    let extensions = ["bin", "raw", "wav", "bmp", "png", "jpg", "jpeg", "gif", "zip", "gz", "img", "pcm"];
    let head = file.data.head(CHUNK)?;
    let is_unicode = str::from_utf8(&head).err().is_none_or(|error| error.error_len().is_none());
    Ok(extensions.contains(&&*extension(&file.name).to_lowercase()) || is_binary(&head) || !is_unicode)
}

/// The encoding that a file's first bytes state. They alone decode to nothing, or as UTF-16.
fn marked_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let (start, encoding) = text::decode_with_encoding(&head[..head.len().min(3)]);
    let is_marked = start.is_empty() && !head.is_empty() || encoding == UTF_16LE || encoding == UTF_16BE;
    is_marked.then_some(encoding)
}

/// The detector is slow, so it sees only the words around the first byte that is not UTF-8.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let first = Encoding::utf8_valid_up_to(bytes);
    if first == bytes.len() {
        return UTF_8;
    }
    let start = bytes[..first].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0).max(first.saturating_sub(CHUNK));
    let mut end = bytes.len().min(first + CHUNK);
    if end < bytes.len() {
        end = bytes[first..end].iter().rposition(u8::is_ascii_whitespace).map_or(end, |at| first + at);
    }
    text::decode_with_encoding(&bytes[start..end]).1
}

/// Whether it has a control character that no text has. Bells, backspaces, end marks and colour codes are text.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| matches!(byte, 0..=6 | 0x0e..=0x19 | 0x1c..=0x1f))
}

fn with_line_feeds(text: &[u8]) -> Vec<u8> {
    let mut plain = text.replace("\r\n", "\n");
    plain.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_is_judged_by_all_of_it() {
        let repaired = |bytes: &[u8]| Cleanup::OF_INPUT.apply(&bytes.to_vec().into()).unwrap();
        assert_eq!(repaired("€".repeat(CHUNK).as_bytes()), None);
        let start = "1 2\n".repeat(CHUNK);
        assert_eq!(repaired(&[start.as_bytes(), b"caf\xe9"].concat()), Some(format!("{start}café").into_bytes()));
        assert_eq!(repaired(&[start.as_bytes(), b"\xe9\r\n\0"].concat()), None);
    }

    #[test]
    fn a_package_keeps_bytes_that_are_not_unicode() {
        let repairs = Cleanup { line_ends: true, legacy_encodings: false };
        assert_eq!(repairs.apply(&b"caf\xe9\r\n".to_vec().into()).unwrap().unwrap(), b"caf\xe9\n");
    }
}
