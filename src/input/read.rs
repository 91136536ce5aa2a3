//! The validator. Lines must match the description; line endings and runs of spaces are free.

use std::fmt;

use super::{Cursor, Edge, Graph, Input, Kind, Line, List, Rule, Values, Variable};
use crate::expr::{BlockId, Interval, Node, VariableId};

/// Why an input is not legal. It never quotes the input, which may be hidden.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    /// `None` for a condition on the whole input.
    pub line: Option<usize>,
    pub cause: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Invalid {}

impl Input {
    pub fn validate(&self, bytes: &[u8]) -> Result<Values, Invalid> {
        let mut reader = Reader { rest: bytes, line: &[], number: 0, past_end: 0, items: Vec::new() };
        let mut cursor = Cursor::new(self);
        let read = reader.block(&mut cursor, 0).and_then(|()| reader.finish());
        read.map_err(|cause| Invalid { line: Some(reader.number), cause })?;
        let values = cursor.into_values();
        match self.broken_rule(&values) {
            Some(rule) => Err(Invalid { line: None, cause: format!("it does not meet {}", rule.text) }),
            None => Ok(values),
        }
    }

    /// The first condition under `require` that `values` do not meet.
    pub fn broken_rule(&self, values: &Values) -> Option<&Rule> {
        self.rules.iter().filter(|rule| !rule.implied).find(|rule| {
            let mut holds = true;
            Cursor::over(self, values).for_all(rule.block, &mut |cursor| {
                let mut items = 0..rule.list.map_or(1, |list| cursor.items(list).len());
                holds = holds
                    && items.all(|index| {
                        cursor.select_item(Some(index));
                        !rule.node.eval(cursor).contains(0)
                    });
            });
            !holds
        })
    }
}

type Read<T = ()> = Result<T, String>;

struct Reader<'b> {
    rest: &'b [u8],
    /// What is left of the current line, and its number.
    line: &'b [u8],
    number: usize,
    past_end: usize,
    items: Vec<i64>,
}

impl<'b> Reader<'b> {
    fn next_line(&mut self) -> Read {
        // Editors drop empty lines at the end, so a few may be missing.
        self.past_end += usize::from(self.rest.is_empty());
        self.number += 1;
        let end = memchr::memchr(b'\n', self.rest).map_or(self.rest.len(), |at| at + 1);
        let (line, rest) = self.rest.split_at(end);
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        (self.line, self.rest) = (line.strip_suffix(b"\r").unwrap_or(line), rest);
        if self.past_end > 100 { Err("the input ends too soon".into()) } else { Ok(()) }
    }

    fn end_line(&mut self, last: &Variable) -> Read {
        if self.token().is_empty() { Ok(()) } else { Err(format!("the line goes on after `{}`", last.name)) }
    }

    fn finish(&mut self) -> Read {
        while !self.rest.is_empty() {
            self.next_line()?;
            if !self.token().is_empty() {
                return Err("the input should have ended before this line".into());
            }
        }
        Ok(())
    }

    /// Empty at the end of the line.
    fn token(&mut self) -> &'b [u8] {
        let line = self.line.trim_ascii_start();
        let (token, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
        self.line = rest;
        token
    }

    fn block<'a>(&mut self, cursor: &mut Cursor<'a>, block: BlockId) -> Read {
        let input = cursor.input;
        for line in &input.blocks[block].lines {
            match line {
                Line::Repeat(inner) => {
                    let count = size(cursor, &input.blocks[*inner].count, &input.blocks[*inner].name)?;
                    cursor.repeat(*inner, count, |cursor, _| self.block(cursor, *inner))?;
                }
                Line::Variables(ids) => self.entry(cursor, ids)?,
            }
        }
        Ok(())
    }

    fn entry(&mut self, cursor: &mut Cursor, ids: &[VariableId]) -> Read {
        for (position, id) in ids.iter().enumerate() {
            let variable = &cursor.input.variables[*id];
            if position == 0 && matches!(variable.kind, Kind::Number | Kind::List(_)) {
                self.next_line()?;
            }
            self.items.clear();
            let mut edges = Vec::new();
            match &variable.kind {
                Kind::Number | Kind::Length => self.items(variable, bounds(cursor, variable), 1)?,
                Kind::List(list) => self.list(cursor, *id, list)?,
                Kind::Grid { rows, columns } => {
                    let (range, columns) = (bounds(cursor, variable), size(cursor, columns, &variable.name)?);
                    for _ in 0..size(cursor, rows, &variable.name)? {
                        self.next_line()?;
                        self.items(variable, range, columns)?;
                        self.end_line(variable)?;
                    }
                }
                Kind::Graph(graph) => edges = self.graph(cursor, variable, graph)?,
            }
            cursor.push(*id, &self.items, &edges);
            if position + 1 == ids.len() {
                self.end_line(variable)?;
            }
        }
        Ok(())
    }

    fn list<'a>(&mut self, cursor: &mut Cursor<'a>, id: VariableId, list: &'a List) -> Read {
        let variable = &cursor.input.variables[id];
        if let Some(length) = cursor.input.unstated_length(id) {
            let mut words = self.line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            let found = match variable.alphabet.first() {
                None => words.count(),
                Some(b' ') => self.line.len(),
                Some(_) => words.next().map_or(0, <[u8]>::len),
            };
            if !bounds(cursor, &cursor.input.variables[length]).contains(found as i64) {
                return Err(format!("the length of `{}` is out of range", variable.name));
            }
            cursor.push(length, &[found as i64], &[]);
        }
        let length = size(cursor, &list.length, &variable.name)?;
        self.items(variable, bounds(cursor, variable), length)?;
        if list.sorted && !self.items.is_sorted() {
            return Err(format!("`{}` is not sorted", variable.name));
        }
        if list.distinct {
            let mut sorted = self.items.clone();
            sorted.sort_unstable();
            if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
                return Err(format!("`{}` has an item twice", variable.name));
            }
        }
        Ok(())
    }

    fn items(&mut self, variable: &Variable, range: Interval, count: usize) -> Read {
        let name = &variable.name;
        if variable.is_text() && count > 0 {
            let text = if variable.alphabet[0] == b' ' { std::mem::take(&mut self.line) } else { self.token() };
            if text.len() != count {
                return Err(format!("`{name}` is too {}", if text.len() < count { "short" } else { "long" }));
            }
            if let Some(at) = text.iter().position(|c| !variable.spells(i64::from(*c))) {
                return Err(format!("character {} of `{name}` is not in its alphabet", at + 1));
            }
            self.items.extend(text.iter().map(|c| i64::from(*c)));
            return Ok(());
        }
        for index in 0..count {
            let item = self.number(range, variable.decimals).map_err(|flaw| match variable.kind {
                Kind::Number => format!("`{name}` {flaw}"),
                Kind::Graph(_) => format!("a weight of `{name}` {flaw}"),
                _ => format!("item {} of `{name}` {flaw}", index + 1),
            })?;
            self.items.push(item);
        }
        Ok(())
    }

    fn number(&mut self, range: Interval, decimals: u32) -> Result<i64, &'static str> {
        let token = self.token();
        match scaled(token, decimals) {
            Some(value) if range.contains(value) => Ok(value),
            Some(value) if i128::from(value) < range.lo => Err("is below its minimum"),
            Some(_) => Err("is above its maximum"),
            None if token.is_empty() => Err("is missing"),
            None if decimals == 0 => Err("is not a 64-bit integer"),
            None => Err("is not a number, or has too many digits"),
        }
    }

    fn graph<'a>(&mut self, cursor: &mut Cursor<'a>, variable: &'a Variable, graph: &'a Graph) -> Read<Vec<Edge>> {
        let name = &variable.name;
        let (nodes, count) = (size(cursor, &graph.nodes, name)?, size(cursor, &graph.edges, name)?);
        let weights = bounds(cursor, variable);
        let node = |reader: &mut Self, among: usize| {
            let range = Interval::new(graph.first.into(), i128::from(graph.first) + among as i128 - 1);
            let label = reader.number(range, 0).map_err(|flaw| format!("a node of `{name}` {flaw}"))?;
            Read::Ok((label - graph.first) as u32)
        };
        let mut edges = Vec::new();
        if graph.as_parents {
            self.next_line()?;
            for child in 1..nodes {
                edges.push([node(self, child)?, child as u32]);
            }
        } else {
            for _ in 0..count {
                self.next_line()?;
                edges.push([node(self, nodes)?, node(self, nodes)?]);
                self.items(variable, weights, graph.weighted.into())?;
                self.end_line(variable)?;
            }
        }
        self.items.resize(edges.len(), 1);
        graph.flaw(nodes, &edges).map_or(Ok(edges), |flaw| Err(format!("`{name}` {flaw}")))
    }
}

fn size<'a>(cursor: &mut Cursor<'a>, node: &'a Node, name: &str) -> Read<usize> {
    cursor.size(node).ok_or_else(|| format!("the size of `{name}` is negative, too large or undefined"))
}

/// Empty if a bound cannot be computed.
fn bounds<'a>(cursor: &mut Cursor<'a>, variable: &'a Variable) -> Interval {
    Interval { lo: variable.min.eval(cursor).hi, hi: variable.max.eval(cursor).lo }
}

/// A plain decimal times `10^decimals`, if that is whole and fits.
fn scaled(token: &[u8], decimals: u32) -> Option<i64> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let (mut size, mut places) = (0u64, None);
    for (index, byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => size = size.checked_mul(10)?.checked_add(u64::from(byte - b'0'))?,
            b'.' if places.is_none() && index > 0 && decimals > 0 => places = Some(digits.len() - index - 1),
            _ => return None,
        }
    }
    if decimals > 0 {
        size = size.checked_mul(10u64.pow(decimals.checked_sub(places.unwrap_or(0).try_into().ok()?)?))?;
    }
    match token.len() - digits.len() {
        _ if digits.is_empty() => None,
        0 => size.try_into().ok(),
        _ => 0i64.checked_sub_unsigned(size),
    }
}
