//! The validator. Lines must match the description; line endings and runs of spaces are free.

use std::collections::{HashMap, HashSet};

use super::graph::has_repeats;
use super::level_order::{self, NULL};
use super::{Cursor, Earlier, Edge, Input, ItemTest, Layout, Part, Rule, Spelling, Structure, Values, Variable};
use crate::expr::{BlockId, Interval, Node, VariableId};

/// Why an input is not legal. It never quotes the input, which may be hidden.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Invalid {
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("it does not meet {0}")]
    Unmet(String),
}

impl Input {
    pub fn validate(&self, bytes: &[u8]) -> Result<Values, Invalid> {
        let mut reader = Reader { rest: bytes, ..Reader::default() };
        let mut cursor = Cursor::new(self);
        let read = reader.parts(&mut cursor, self.grammar()).and_then(|()| reader.finish());
        read.map_err(|cause| Invalid::Line(reader.number, cause))?;
        let values = cursor.values.into_owned();
        match self.rules.iter().find(|rule| !rule.implied && !self.holds(rule, &values)) {
            Some(rule) => Err(Invalid::Unmet(rule.text.clone())),
            None => Ok(values),
        }
    }

    fn holds(&self, rule: &Rule, values: &Values) -> bool {
        let mut holds = true;
        Cursor::over(self, values).for_all(rule.block, &mut |cursor| {
            let length = rule.list.map_or(1, |list| cursor.items(list).len());
            if let Some(list) = rule.list
                && let Some(test) = ItemTest::new(cursor, list, length, &[rule])
                && cursor.items(list).iter().all(|item| test.surely_passes(*item))
            {
                return;
            }
            for index in 0..length {
                cursor.select_item(Some(index));
                holds = holds && !rule.node.eval(cursor).contains(0);
            }
        });
        holds
    }
}

type Read<T = ()> = Result<T, String>;

#[derive(Default)]
struct Reader<'b> {
    rest: &'b [u8],
    /// What is left of the current line, and its number.
    line: &'b [u8],
    number: usize,
    /// Whether a word of the line has been read.
    is_begun: bool,
    /// How many lines were missing at the end.
    past_end: usize,
    /// The key that was read last.
    name: &'b str,
    /// The bounds of the current variable's items, its nodes if it is a graph, and what it has so far.
    bounds: Interval,
    nodes: usize,
    items: Vec<i64>,
    edges: Vec<Edge>,
    /// Of the nodes of the last binary tree.
    depths: Vec<i64>,
    /// For each variable of type `earlier`.
    repeatable: HashMap<VariableId, Repeatable>,
}

/// The values with these numbers, which an [`Earlier`] may repeat.
#[derive(Default)]
struct Repeatable {
    candidates: std::ops::Range<usize>,
    values: HashSet<Vec<i64>>,
}

impl<'b> Reader<'b> {
    fn next_line(&mut self) -> Read {
        // Editors drop empty lines at the end, so a few may be missing.
        self.past_end += usize::from(self.rest.is_empty());
        self.number += 1;
        self.is_begun = false;
        let end = memchr::memchr(b'\n', self.rest).map_or(self.rest.len(), |at| at + 1);
        let (line, rest) = self.rest.split_at(end);
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        self.line = line.strip_suffix(b"\r").unwrap_or(line);
        self.rest = rest;
        if self.past_end > 100 { Err("the input ends too soon".into()) } else { Ok(()) }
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
        self.is_begun = true;
        token
    }

    /// The rest of the line. The spaces after an earlier word are not part of it.
    fn text(&self) -> &'b [u8] {
        if self.is_begun { self.line.trim_ascii_start() } else { self.line }
    }

    fn parts(&mut self, cursor: &mut Cursor<'b>, parts: &'b [Part]) -> Read {
        let input = cursor.input;
        for part in parts {
            match part {
                Part::Line(inner) => {
                    self.next_line()?;
                    self.parts(cursor, inner)?;
                    self.end_line()?;
                }
                Part::Block(id) => self.block(cursor, *id)?,
                Part::Variable(id) => self.variable(cursor, *id)?,
                Part::Repeat(count, inner) => {
                    for _ in 0..size(cursor, count, self.name)? {
                        self.parts(cursor, inner)?;
                    }
                }
                Part::Literal { name, text } => self.literal(name, text)?,
                Part::Length(id) => self.length(cursor, *id)?,
                Part::Items(id, count) => {
                    let variable = &input.variables[*id];
                    self.items(variable, size(cursor, count, &variable.name)?)?;
                }
                Part::Edge(id) => {
                    let variable = &input.variables[*id];
                    let edge = [self.node(variable, self.nodes)?, self.node(variable, self.nodes)?];
                    self.edges.push(edge);
                }
                Part::LevelOrder(id) => self.binary_tree(cursor, &input.variables[*id])?,
                Part::Ranks => self.items = std::mem::take(&mut self.depths),
                Part::Parent(id) => {
                    let child = self.edges.len() + 1;
                    let parent = self.node(&input.variables[*id], child)?;
                    self.edges.push([parent, child as u32]);
                }
            }
        }
        Ok(())
    }

    fn end_line(&mut self) -> Read {
        if self.line.trim_ascii_start().is_empty() {
            Ok(())
        } else {
            Err(format!("the line goes on after `{}`", self.name))
        }
    }

    fn literal(&mut self, name: &'b str, text: &str) -> Read {
        self.name = name;
        let is_there = words(text.as_bytes()).all(|word| self.token() == word);
        if is_there { Ok(()) } else { Err(format!("the `{text}` of `{name}` is missing")) }
    }

    fn block(&mut self, cursor: &mut Cursor<'b>, id: BlockId) -> Read {
        let input = cursor.input;
        let block = &input.blocks[id];
        let fill = |reader: &mut Self, cursor: &mut Cursor<'b>| reader.parts(cursor, &block.parts);
        if let Some(length) = block.length {
            let counts = bounds(cursor, &input.variables[length]).meet(Interval::new(0, u32::MAX.into()));
            let has_more = |reader: &mut Self, count| match reader.is_at_end(block.layout, block.closing.as_deref()) {
                false if count as i128 >= counts.hi => Err(format!("`{}` has too many repetitions", block.name)),
                is_at_end => Ok(!is_at_end),
            };
            let count = cursor.repeat_while(id, self, has_more, fill)? as i64;
            if !counts.contains(count) {
                return Err(format!("`{}` has too few repetitions", block.name));
            }
            cursor.push(length, &[count], &[]);
        } else {
            let count = size(cursor, &block.count, &block.name)?;
            cursor.repeat(id, count, |cursor, _| fill(self, cursor))?;
        }
        check_order(cursor, id)?;
        match (&block.closing, block.layout) {
            (None, _) => Ok(()),
            (Some(closing), Layout::Lines) => {
                self.next_line()?;
                self.literal(&block.name, closing)?;
                self.end_line()
            }
            (Some(closing), _) => self.literal(&block.name, closing),
        }
    }

    /// Whether the closing line or word comes next, or else nothing does.
    fn is_at_end(&self, layout: Layout, closing: Option<&str>) -> bool {
        let closing = closing.map(str::as_bytes);
        if layout != Layout::Lines {
            return words(self.line).next().is_none_or(|word| Some(word) == closing);
        }
        let next_line = self.rest.split(|c| *c == b'\n').next().unwrap_or_default();
        closing.is_some_and(|closing| words(next_line).eq(words(closing))) || self.rest.trim_ascii_start().is_empty()
    }

    fn variable(&mut self, cursor: &mut Cursor<'b>, id: VariableId) -> Read {
        let variable = &cursor.input.variables[id];
        // A bad size is reported before any line is read, even if no line would use it.
        if variable.has_own_lines() {
            variable.sizes().try_for_each(|node| size(cursor, node, &variable.name).map(drop))?;
            self.nodes = variable.graph().and_then(|graph| cursor.size(&graph.nodes)).unwrap_or(0);
        }
        self.name = &variable.name;
        self.bounds = bounds(cursor, variable);
        self.parts(cursor, &variable.parts)?;
        let flaw = match &variable.structure {
            Structure::List(list) if !list.is_in_order(&self.items) => Some("is not sorted"),
            Structure::List(list) if list.distinct && has_repeats(self.items.clone()) => Some("has an item twice"),
            Structure::Graph(graph) => {
                self.items.resize(self.edges.len(), 1);
                graph.flaw(self.nodes, &self.edges)
            }
            _ if variable.pattern.as_ref().is_some_and(|pattern| !pattern.matches(&self.items)) => {
                Some("does not match its pattern")
            }
            _ if variable.earlier.is_some_and(|earlier| !self.repeats(cursor, id, earlier)) => {
                Some("is not one of the earlier values")
            }
            _ => None,
        };
        // The variables on the line of an edge are read while the edges are still being gathered.
        let edges = if variable.graph().is_some() { std::mem::take(&mut self.edges) } else { Vec::new() };
        cursor.push(id, &self.items, &edges);
        self.items.clear();
        flaw.map_or(Ok(()), |flaw| Err(format!("`{}` {flaw}", variable.name)))
    }

    /// Whether the items just read are a value that variable `id` may repeat.
    fn repeats(&mut self, cursor: &Cursor, id: VariableId, earlier: Earlier) -> bool {
        let candidates = earlier.candidates(cursor);
        let known = self.repeatable.entry(id).or_default();
        if known.candidates.start != candidates.start {
            *known = Repeatable { candidates: candidates.start..candidates.start, values: HashSet::new() };
        }
        known
            .values
            .extend((known.candidates.end..candidates.end).map(|at| earlier.value(&cursor.values, at).to_vec()));
        known.candidates = candidates;
        known.values.contains(&self.items)
    }

    fn length(&mut self, cursor: &mut Cursor, id: VariableId) -> Read {
        let list = &cursor.input.variables[id + 1];
        let closing = list.list().and_then(|list| list.closing.as_deref()).map(str::as_bytes);
        let length = match list.spelling() {
            Spelling::Numbers => {
                let is_item = |word: &&[u8]| !list.is_binary_tree() || *word != NULL.as_bytes();
                words(self.line).take_while(|word| Some(*word) != closing).filter(is_item).count()
            }
            Spelling::Word => words(self.line).next().map_or(0, <[u8]>::len),
            Spelling::Text => self.text().len(),
        } as i64;
        if !bounds(cursor, &cursor.input.variables[id]).contains(length) {
            return Err(format!("the length of `{}` is out of range", list.name));
        }
        cursor.push(id, &[length], &[]);
        Ok(())
    }

    fn binary_tree(&mut self, cursor: &mut Cursor<'b>, variable: &'b Variable) -> Read {
        let name = &variable.name;
        let closing = variable.list().and_then(|list| list.closing.as_deref()).map(str::as_bytes);
        let mut places = Vec::new();
        while let Some(word) = words(self.line).next().filter(|word| Some(*word) != closing) {
            if word == NULL.as_bytes() {
                self.token();
                places.push(None);
            } else {
                places.push(Some(self.number(self.bounds, 0).map_err(|flaw| format!("a node of `{name}` {flaw}"))?));
            }
        }
        let nodes = level_order::nodes(&places).ok_or_else(|| format!("`{name}` goes on beneath a `{NULL}`"))?;
        let count = size(cursor, variable.extent()[1], name)?;
        if nodes.len() != count {
            return Err(format!("`{name}` has too {} nodes", if nodes.len() < count { "few" } else { "many" }));
        }
        (self.items, self.depths) = nodes.into_iter().unzip();
        Ok(())
    }

    fn items(&mut self, variable: &Variable, count: usize) -> Read {
        let name = &variable.name;
        if variable.is_choice() {
            let token = self.token();
            let word = variable.words.iter().find(|word| word.text.as_bytes() == token);
            self.items.push(word.ok_or_else(|| format!("`{name}` is not one of its words"))?.value);
            return Ok(());
        }
        if variable.is_text() && count > 0 {
            let text = match variable.spelling() {
                Spelling::Text => {
                    let text = self.text();
                    self.line = &[];
                    text
                }
                _ => self.token(),
            };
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
            let item = self.number(self.bounds, variable.decimals).map_err(|flaw| match variable.structure {
                Structure::Number => format!("`{name}` {flaw}"),
                Structure::Graph(_) => format!("a weight of `{name}` {flaw}"),
                _ => format!("item {} of `{name}` {flaw}", index + 1),
            })?;
            self.items.push(item);
        }
        Ok(())
    }

    /// One of the first `among` nodes, numbered from 0.
    fn node(&mut self, variable: &Variable, among: usize) -> Read<u32> {
        let first = variable.graph().map_or(0, |graph| graph.first);
        let range = Interval::new(first.into(), i128::from(first) + among as i128 - 1);
        let label = self.number(range, 0).map_err(|flaw| format!("a node of `{}` {flaw}", variable.name))?;
        Ok((label - first) as u32)
    }

    fn number(&mut self, range: Interval, decimals: u32) -> Result<i64, &'static str> {
        if decimals == 0
            && let Some((value, rest)) = leading_integer(self.line)
            && range.contains(value)
        {
            self.line = rest;
            self.is_begun = true;
            return Ok(value);
        }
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
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Checks `distinct` and `sorted` on the run of a block that has just been read.
fn check_order(cursor: &Cursor, id: BlockId) -> Read {
    let (input, run) = (cursor.input, cursor.repetitions(id).unwrap_or_default());
    let block = &input.blocks[id];
    let keys = |ids| run.clone().map(move |repetition| input.key(&cursor.values, id, repetition, ids));
    if !block.sorted.is_empty() && !keys(&block.sorted).is_sorted_by(|a, b| block.order(a, b).is_le()) {
        return Err(format!("`{}`, which ends here, is not sorted", block.name));
    }
    if !block.distinct.is_empty() && has_repeats(keys(&block.distinct).collect()) {
        return Err(format!("`{}`, which ends here, has a repetition twice", block.name));
    }
    Ok(())
}

/// The usual word, in one pass: up to 18 digits, and then a space or the end of the line. Gives what follows that.
#[inline]
fn leading_integer(line: &[u8]) -> Option<(i64, &[u8])> {
    let mut value = 0;
    for (index, byte) in line.iter().enumerate() {
        match byte {
            b'0'..=b'9' if index < 18 => value = value * 10 + i64::from(byte - b'0'),
            b' ' if index > 0 => return Some((value, &line[index + 1..])),
            _ => return None,
        }
    }
    (!line.is_empty()).then_some((value, &[]))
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
