//! Comparing token by token.

use std::io::{BufRead, Read};

use anyhow::Result;

use super::{Mismatch, numbers};
use crate::data::{Data, Reader};
use crate::test::Tokens;
use crate::text;

/// A longer token comes in pieces of this size.
const PIECE: usize = 1 << 16;
/// A list without spaces is cut after so many commas or semicolons, so that both sides are cut between two numbers.
const ITEMS: usize = 256;

/// Unlike `u8::is_ascii_whitespace`, with the vertical tab.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn words(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split(|&byte| is_space(byte)).filter(|word| !word.is_empty()).collect()
}

pub fn compare(rules: &Tokens, answer: &Data, output: &Data) -> Result<Option<Mismatch>> {
    let (mut expected, mut got) = (Scanner::new(answer, rules)?, Scanner::new(output, rules)?);
    loop {
        expected.skip_alike(&mut got)?;
        let starts_at_a_cut = expected.is_split;
        expected.advance()?;
        got.advance()?;
        let is_same = if starts_at_a_cut || expected.is_split { same_word } else { matches };
        if expected.continues != got.continues || !is_same(rules, &expected.token, &got.token) {
            break;
        }
        if expected.token.is_empty() {
            return Ok(None);
        }
    }
    // An output that ends too soon has no place of its own to point at.
    let place = if got.token.is_empty() { locate(answer, expected.start())? } else { locate(output, got.start())? };
    let (wanted, found) = (expected.show(&got), got.show(&expected));
    let message = format!("line {}, token {}: expected {wanted}, got {found}", place.line, place.token);
    Ok(Some(Mismatch { message, answer_offset: expected.start(), output_offset: got.start() }))
}

pub fn matches(rules: &Tokens, expected: &[u8], got: &[u8]) -> bool {
    same_word(rules, expected, got) || numbers::are_alike(rules, expected, got)
}

pub fn same_word(rules: &Tokens, expected: &[u8], got: &[u8]) -> bool {
    if rules.ignore_case { expected.eq_ignore_ascii_case(got) } else { expected == got }
}

struct Scanner<'a> {
    reader: Box<dyn Reader + 'a>,
    /// Whether a run of spaces is a token too.
    spaces_count: bool,
    forgives_line_ends: bool,
    offset: u64,
    /// Empty at the end.
    token: Vec<u8>,
    /// Whether the next piece belongs to the same token.
    continues: bool,
    /// Whether it ends at a cut that may be inside a number.
    is_split: bool,
}

impl<'a> Scanner<'a> {
    fn new(data: &'a Data, rules: &Tokens) -> Result<Self> {
        let (reader, Tokens { spaces_count, forgives_line_ends, .. }) = (data.open()?, *rules);
        Ok(Self {
            reader,
            spaces_count,
            forgives_line_ends,
            offset: 0,
            token: Vec::new(),
            continues: false,
            is_split: false,
        })
    }

    fn start(&self) -> u64 {
        self.offset - self.token.len() as u64
    }

    fn consume(&mut self, size: usize) {
        self.reader.consume(size);
        self.offset += size as u64;
    }

    /// Passes over whole tokens that are the same bytes on both sides, which most are.
    fn skip_alike(&mut self, other: &mut Self) -> Result<()> {
        if !self.continues && !self.spaces_count {
            let (ours, theirs) = (self.reader.fill_buf()?, other.reader.fill_buf()?);
            let alike = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
            let size = ours[..alike].iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
            self.consume(size);
            other.consume(size);
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        self.read_token()?;
        if self.forgives_line_ends && self.token.first().is_some_and(|byte| is_space(*byte)) {
            let last_line = memchr::memrchr(b'\n', &self.token).map_or(0, |at| at + 1);
            let indent = self.token.split_off(last_line);
            self.token.retain(|byte| *byte == b'\n');
            self.token.extend(indent);
            if self.reader.fill_buf()?.is_empty() {
                self.token.clear();
            }
        }
        Ok(())
    }

    fn read_token(&mut self) -> Result<()> {
        self.token.clear();
        self.is_split = false;
        self.continues = false;
        let mut separators = 0;
        loop {
            let buffer = self.reader.fill_buf()?;
            let Some(&next) = buffer.first() else { return Ok(()) };
            let spaces = is_space(*self.token.first().unwrap_or(&next));
            let room = &buffer[..buffer.len().min(PIECE + 1 - self.token.len())];
            let mut size = room.iter().position(|&byte| is_space(byte) != spaces).unwrap_or(room.len());
            if !spaces || self.spaces_count {
                let mut places = (0..size).filter(|&at| matches!(room[at], b',' | b';'));
                let cut = places.find(|_| {
                    separators += 1;
                    separators > ITEMS
                });
                self.is_split = cut.is_none() && self.token.len() + size > PIECE;
                self.continues = cut.is_some() || self.is_split;
                size = cut.unwrap_or(size - usize::from(self.is_split));
                self.token.extend_from_slice(&buffer[..size]);
            }
            let ended = size < buffer.len() && !self.token.is_empty();
            self.consume(size);
            if ended {
                return Ok(());
            }
        }
    }

    /// The token, cut down to where it differs from the other's.
    fn show(&self, other: &Self) -> String {
        if self.token.is_empty() {
            return "the end of the output".into();
        }
        let alike = self.token.iter().zip(&other.token).take_while(|(a, b)| a == b).count();
        let from = if alike > 30 { alike - 10 } else { 0 };
        let shown = text::excerpt(&self.token[from..], usize::MAX, 40).replace('\n', "\\n").replace('\t', "\\t");
        format!("`{}{shown}`", if from > 0 { "…" } else { "" })
    }
}

/// All counted from 1.
pub struct Place {
    pub line: u64,
    pub column: u64,
    pub token: u64,
}

pub fn locate(data: &Data, offset: u64) -> Result<Place> {
    let mut reader = data.open()?.take(offset);
    let (mut place, mut in_token) = (Place { line: 1, column: 1, token: 1 }, false);
    loop {
        let buffer = reader.fill_buf()?;
        let mut line = buffer;
        if let Some(end) = memchr::memrchr(b'\n', buffer) {
            place = Place { line: place.line + memchr::memchr_iter(b'\n', buffer).count() as u64, column: 1, token: 1 };
            (line, in_token) = (&buffer[end + 1..], false);
        }
        for &byte in line {
            place.token += u64::from(in_token && is_space(byte));
            in_token = !is_space(byte);
        }
        place.column += line.len() as u64;
        match buffer.len() {
            0 => return Ok(place),
            size => reader.consume(size),
        }
    }
}
