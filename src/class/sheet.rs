//! A table as an LMS exports it or a spreadsheet saves it. It goes back in the form that it came in.

use std::path::Path;

use anyhow::{Context, Result};
use csv::{ByteRecord, QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::text;
use crate::units::ByteSize;

const MAX_SIZE: ByteSize = ByteSize::mib(32);
/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 20;

pub const IDS: &str = "a column of ids, such as ID, Identifier, Username or Email";

pub struct Sheet {
    pub header: ByteRecord,
    /// The header's cells, trimmed.
    pub headings: Vec<String>,
    pub rows: Vec<ByteRecord>,
    pub delimiter: u8,
    encoding: &'static Encoding,
    has_mark: bool,
    crlf: bool,
    quoted: bool,
}

pub fn cell(row: &ByteRecord, column: usize) -> String {
    String::from_utf8_lossy(row.get(column).unwrap_or_default()).trim().into()
}

impl Sheet {
    /// The header is the first row of several cells, one of which `is_heading`. `wanted` says what such a column is.
    pub fn read(path: &Path, wanted: &str, is_heading: impl Fn(&str) -> bool) -> Result<Self> {
        let saved = text::read_bytes(path, MAX_SIZE)?;
        anyhow::ensure!(!saved.starts_with(b"PK\x03\x04"), "it is a workbook or a zip; export it as CSV");
        let (decoded, encoding) = text::decode_with_encoding(&saved);
        let bytes = decoded.as_bytes();
        // Decoding changes UTF-8 only by dropping its mark, and knows UTF-16 only by one.
        let has_mark = [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding) && bytes != saved;
        let records = |delimiter| {
            let reader = ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
            reader.into_byte_records().flatten().filter(|row| !row.as_slice().trim_ascii().is_empty())
        };
        let is_header = |row: &ByteRecord| row.len() > 1 && (0..row.len()).any(|at| is_heading(&cell(row, at)));
        let find_header = |delimiter| {
            let (at, header) = records(delimiter).take(MAX_TITLE_ROWS).enumerate().find(|(_, row)| is_header(row))?;
            Some((delimiter, at, header))
        };
        let widest = b",;\t|".iter().copied().filter_map(find_header).max_by_key(|(_, _, header)| header.len());
        let (delimiter, at, header) = widest.with_context(|| format!("it has no header with {wanted}"))?;
        let start = header.position().map_or(0, |position| position.byte() as usize);
        Ok(Self {
            rows: records(delimiter).skip(at + 1).filter(|row| *row != header).collect(),
            quoted: bytes[start..].trim_ascii_start().starts_with(b"\""),
            crlf: bytes.contains(&b'\r'),
            headings: (0..header.len()).map(|column| cell(&header, column)).collect(),
            header,
            delimiter,
            encoding,
            has_mark,
        })
    }

    pub fn is_blank(path: &Path) -> Result<bool> {
        Ok(!text::read(path, MAX_SIZE)?.contains(char::is_alphanumeric))
    }

    /// Other rows, in this sheet's delimiter, quoting and encoding.
    pub fn render(&self, rows: &[ByteRecord]) -> Result<Vec<u8>> {
        let mut writer = WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(if self.crlf { Terminator::CRLF } else { Terminator::Any(b'\n') })
            .quote_style(if self.quoted { QuoteStyle::Always } else { QuoteStyle::Necessary })
            .from_writer(Vec::from(if self.has_mark { "\u{feff}" } else { "" }));
        rows.iter().try_for_each(|row| writer.write_byte_record(row))?;
        let text = String::from_utf8(writer.into_inner()?)?;
        Ok(match self.encoding {
            // `encoding_rs` writes no UTF-16.
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(&text).0.into_owned(),
        })
    }
}
