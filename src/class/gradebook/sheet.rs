//! A table as an LMS exports it or a spreadsheet saves it. Cells stay bytes, so that they go back unchanged.

use std::path::Path;

use anyhow::{Context, Result};
use csv::{ByteRecord, QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::text;
use crate::units::ByteSize;

const MAX_SIZE: ByteSize = ByteSize::mib(32);
/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 20;

pub struct Sheet {
    pub header: ByteRecord,
    pub rows: Vec<ByteRecord>,
    pub delimiter: u8,
    bom: Option<&'static Encoding>,
    crlf: bool,
    quoted: bool,
}

pub fn cell(row: &ByteRecord, column: usize) -> String {
    String::from_utf8_lossy(row.get(column).unwrap_or_default()).trim().into()
}

impl Sheet {
    /// The header is the first row of several cells, one of which `is_heading`.
    pub fn read(path: &Path, is_heading: impl Fn(&str) -> bool) -> Result<Self> {
        let mut bytes = text::read_bytes(path, MAX_SIZE)?;
        anyhow::ensure!(!bytes.starts_with(b"PK\x03\x04"), "it is a workbook or a zip; export it as CSV");
        let bom = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        if bom.is_some() {
            bytes = text::decode(&bytes).into_bytes();
        }
        let records = |delimiter| {
            let reader =
                ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(&*bytes);
            reader.into_byte_records().flatten().filter(|row| !row.as_slice().trim_ascii().is_empty())
        };
        let is_header = |row: &ByteRecord| row.len() > 1 && (0..row.len()).any(|at| is_heading(&cell(row, at)));
        let (delimiter, (at, header)) = [b',', b';', b'\t', b'|']
            .into_iter()
            .filter_map(|it| Some((it, records(it).take(MAX_TITLE_ROWS).enumerate().find(|(_, row)| is_header(row))?)))
            .max_by_key(|(_, (_, header))| header.len())
            .context("it has no header with a column of ids, such as ID, Identifier, Username or Email")?;
        let start = header.position().map_or(0, |position| position.byte() as usize);
        Ok(Self {
            rows: records(delimiter).skip(at + 1).filter(|row| *row != header).collect(),
            quoted: bytes[start..].trim_ascii_start().starts_with(b"\""),
            crlf: bytes.contains(&b'\r'),
            header,
            delimiter,
            bom,
        })
    }

    pub fn headings(&self) -> Vec<String> {
        (0..self.header.len()).map(|column| cell(&self.header, column)).collect()
    }

    /// Other rows, in this sheet's delimiter, quoting and encoding.
    pub fn render(&self, rows: &[ByteRecord]) -> Result<Vec<u8>> {
        let mut writer = WriterBuilder::new()
            .delimiter(self.delimiter)
            .terminator(if self.crlf { Terminator::CRLF } else { Terminator::Any(b'\n') })
            .quote_style(if self.quoted { QuoteStyle::Always } else { QuoteStyle::Necessary })
            .from_writer(Vec::from(if self.bom.is_some() { "\u{feff}" } else { "" }));
        rows.iter().try_for_each(|row| writer.write_byte_record(row))?;
        let bytes = writer.into_inner()?;
        Ok(match self.bom.filter(|&encoding| encoding != UTF_8) {
            Some(encoding) => {
                let order = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
                String::from_utf8_lossy(&bytes).encode_utf16().flat_map(order).collect()
            }
            None => bytes,
        })
    }
}
