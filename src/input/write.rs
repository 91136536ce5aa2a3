//! Writes values as the text of an input: single spaces, and a line feed after every line.

use super::level_order::{self, NULL};
use super::{Cursor, Edge, Input, Layout, Part, Values};
use crate::expr::{self, BlockId, VariableId};

impl Input {
    pub fn render(&self, values: &Values) -> Vec<u8> {
        self.render_parts(values, self.grammar())
    }

    /// Only the outermost variables and repeats whose names are wanted, each in its place.
    pub fn render_only(&self, values: &Values, is_wanted: &dyn Fn(&str) -> bool) -> Vec<u8> {
        self.render_parts(values, &self.only(self.grammar(), is_wanted))
    }

    fn only(&self, parts: &[Part], is_wanted: &dyn Fn(&str) -> bool) -> Vec<Part> {
        let kept = |part: &Part| match part {
            Part::Line(inner) => Some(self.only(inner, is_wanted)).filter(|kept| !kept.is_empty()).map(Part::Line),
            Part::Block(id) => is_wanted(&self.blocks[*id].name).then(|| part.clone()),
            Part::Variable(id) => is_wanted(&self.variables[*id].name).then(|| part.clone()),
            Part::Literal { name, .. } => is_wanted(name).then(|| part.clone()),
            _ => None,
        };
        parts.iter().filter_map(kept).collect()
    }

    /// The first line of the current repetition of `block` or, if it lies within a line, its words.
    pub fn render_start(&self, cursor: &Cursor, block: BlockId) -> Vec<u8> {
        let mut writer = Writer { values: &cursor.values, out: Vec::new(), line_start: 0, items: &[], edges: &[] };
        let parts = &self.blocks[block].parts;
        writer.parts(&mut cursor.view(), if self.blocks[block].layout == Layout::Lines { &parts[..1] } else { parts });
        writer.out.truncate(memchr::memchr(b'\n', &writer.out).unwrap_or(writer.out.len()));
        writer.out
    }

    /// The words of one occurrence of a binary tree.
    pub fn level_order(&self, values: &Values, id: VariableId, occurrence: usize) -> Vec<String> {
        let [items, ranks] = [id, id + 1].map(|id| values.items(id, occurrence).unwrap_or_default());
        let word = |place: Option<usize>| place.map_or(NULL.into(), |node| self.variables[id].show(items[node]));
        level_order::positions(ranks).into_iter().map(word).collect()
    }

    fn render_parts(&self, values: &Values, parts: &[Part]) -> Vec<u8> {
        let out = Vec::with_capacity(values.size() * 4);
        let mut writer = Writer { values, out, line_start: 0, items: &[], edges: &[] };
        writer.parts(&mut Cursor::over(self, values), parts);
        writer.out
    }
}

struct Writer<'v> {
    values: &'v Values,
    out: Vec<u8>,
    line_start: usize,
    /// What is still to be written of the current variable.
    items: &'v [i64],
    edges: &'v [Edge],
}

impl Writer<'_> {
    fn parts<'a>(&mut self, cursor: &mut Cursor<'a>, parts: &'a [Part]) {
        let input = cursor.input;
        for part in parts {
            match part {
                Part::Line(inner) => {
                    self.parts(cursor, inner);
                    self.end_line();
                }
                Part::Block(id) => {
                    let block = &input.blocks[*id];
                    cursor.for_each_repetition(*id, |at| self.parts(at, &block.parts));
                    if let Some(closing) = &block.closing {
                        self.literal(closing);
                        if block.layout == Layout::Lines {
                            self.end_line();
                        }
                    }
                }
                Part::Variable(id) => {
                    self.items = self.values.items(*id, cursor.occurrence(*id)).unwrap_or_default();
                    if input.variables[*id].graph().is_some() {
                        self.edges = self.values.edges(*id, cursor.occurrence(*id));
                    }
                    self.parts(cursor, &input.variables[*id].parts);
                }
                Part::Repeat(count, inner) => {
                    (0..cursor.size(count).unwrap_or(0)).for_each(|_| self.parts(cursor, inner));
                }
                Part::Literal { text, .. } => self.literal(text),
                Part::Length(_) | Part::Ranks => {}
                Part::LevelOrder(id) => {
                    for word in input.level_order(self.values, *id, cursor.occurrence(*id)) {
                        self.literal(&word);
                    }
                }
                Part::Items(id, count) => {
                    let variable = &input.variables[*id];
                    let items = self.items.split_off(..cursor.size(count).unwrap_or(0)).unwrap_or_default();
                    for (index, item) in items.iter().enumerate() {
                        if index == 0 || !variable.is_text() {
                            self.separate();
                        }
                        variable.write(&mut self.out, *item);
                    }
                }
                Part::Edge(id) => self.nodes(input, *id, 2),
                Part::Parent(id) => self.nodes(input, *id, 1),
            }
        }
    }

    /// Writes the first `count` nodes of the next edge.
    fn nodes(&mut self, input: &Input, id: VariableId, count: usize) {
        let first = input.variables[id].graph().map_or(0, |graph| graph.first);
        for node in self.edges.split_off_first().map_or(&[][..], |edge| &edge[..count]) {
            self.separate();
            expr::write_scaled(&mut self.out, first + i64::from(*node), 0);
        }
    }

    fn literal(&mut self, text: &str) {
        self.separate();
        self.out.extend_from_slice(text.as_bytes());
    }

    fn end_line(&mut self) {
        self.out.push(b'\n');
        self.line_start = self.out.len();
    }

    fn separate(&mut self) {
        if self.out.len() > self.line_start {
            self.out.push(b' ');
        }
    }
}
