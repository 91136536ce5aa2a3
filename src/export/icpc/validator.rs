//! An input description as a Python program, which any contest system can run.

use itertools::Itertools;

use crate::expr::{Node, Op, Over, VariableId};
use crate::input::{Graph, Input, Part, Rule, Spelling, Structure, Variable};
use crate::problem::Group;

const READING: &str = include_str!("reading.py");

/// For a problem that does not describe its input.
pub const ANY_TEXT: &str = "#!/usr/bin/env python3
\"\"\"The problem does not describe its input, so this checks only that it is text.\"\"\"

import sys

sys.exit(43 if b\"\\0\" in sys.stdin.buffer.read() else 42)
";

/// Each group is known by the name beside it. A `strict` validator also refuses untidy spacing and digits.
pub fn program(input: &Input, groups: &[(String, &Group)], strict: bool) -> String {
    let mut code =
        PythonWriter { input, text: format!("{READING}\n\ndef validate(group: str) -> None:\n"), depth: 1, folds: 0 };
    code.line(format!("reader = Reader(strict={})", if strict { "True" } else { "False" }));
    code.line("b0: Block = {}");
    code.parts(input.grammar());
    code.line("reader.finish()");
    code.rules(&input.rules);
    for (name, group) in groups {
        let own = group.input.as_ref().map_or(&[][..], |narrower| &narrower.rules[input.rules.len()..]);
        if own.iter().any(|rule| !rule.implied) {
            code.within(format!("if group == {name:?}:"), |code| code.rules(own));
        }
    }
    code.text + "\n\nmain(validate)\n"
}

/// `b0` holds the variables of the whole input, `b1` those of the current repetition of block 1, and `i` is an item.
struct PythonWriter<'a> {
    input: &'a Input,
    text: String,
    depth: usize,
    folds: usize,
}

impl PythonWriter<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([&"    ".repeat(self.depth), line.as_ref(), "\n"]);
    }

    fn within(&mut self, head: String, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn parts(&mut self, parts: &[Part]) {
        let input = self.input;
        for part in parts {
            match part {
                Part::Line(inner) => {
                    let is_text = matches!(inner.last(), Some(Part::Variable(id) | Part::Items(id, _))
                        if input.variables[*id].spelling() == Spelling::Text);
                    self.line(if is_text { "reader.line(spaces_are_text=True)" } else { "reader.line()" });
                    self.parts(inner);
                }
                Part::Block(id) => {
                    let block = &input.blocks[*id];
                    self.line(format!("b{}[{id}] = []", block.parent));
                    self.repeat(&block.count, |code| {
                        code.line(format!("b{id}: Block = {{}}"));
                        code.line(format!("b{}[{id}].append(b{id})", block.parent));
                        code.parts(&block.parts);
                    });
                }
                Part::Variable(id) => self.variable(*id),
                Part::Repeat(count, inner) => self.repeat(count, |code| code.parts(inner)),
                Part::Length(id) => {
                    let list = &input.variables[id + 1];
                    let arguments = format!("{:?}, {}, {}", list.name, self.bounds(*id), alphabet(list));
                    self.line(format!("{} = reader.length({arguments})", self.place(*id)));
                }
                Part::Items(id, count) => self.items(*id, count),
                Part::Edge(id) => self.line(format!("edges.append(({0}, {0}))", self.node(*id, "nodes"))),
                Part::Parent(id) => {
                    self.line(format!("edges.append(({}, len(edges) + 1))", self.node(*id, "len(edges) + 1")));
                }
            }
        }
    }

    fn repeat(&mut self, count: &Node, body: impl FnOnce(&mut Self)) {
        let count = self.expression(count);
        self.within(format!("for _ in range({count}):"), body);
    }

    fn variable(&mut self, id: VariableId) {
        let variable = &self.input.variables[id];
        let (name, place) = (&variable.name, self.place(id));
        if !variable.is_number() {
            self.line(format!("{place} = []"));
        }
        if let Some(graph) = variable.graph() {
            let nodes = self.expression(&graph.nodes);
            self.line(format!("nodes, edges = {nodes}, []"));
        }
        self.parts(&variable.parts);
        if !variable.has_items() {
            self.line(format!("{place} = [1] * len(edges)"));
        }
        if variable.list().is_some_and(|list| list.sorted) {
            self.line(format!("need({place} == sorted({place}), \"{name} to be sorted\")"));
        }
        if variable.list().is_some_and(|list| list.distinct) {
            self.line(format!("need(len(set({place})) == len({place}), \"{name} to have no item twice\")"));
        }
        if let Some(&Graph { directed, simple, connected, acyclic, is_tree, .. }) = variable.graph() {
            let has = [directed, simple, connected, acyclic, is_tree];
            let traits = ["directed", "simple", "connected", "acyclic", "tree"].into_iter().zip(has);
            let traits: Vec<_> = traits.filter_map(|(name, has)| has.then_some(name)).collect();
            self.line(format!("check_graph({name:?}, nodes, edges, {traits:?})"));
        }
    }

    fn items(&mut self, id: VariableId, count: &Node) {
        let variable @ Variable { name, decimals, .. } = &self.input.variables[id];
        let (place, count) = (self.place(id), self.expression(count));
        let items = match variable.spelling() {
            Spelling::Numbers => format!("reader.numbers({name:?}, {count}, {}, {decimals})", self.bounds(id)),
            Spelling::Word | Spelling::Text => format!("reader.text({name:?}, {count}, {})", alphabet(variable)),
        };
        self.line(if variable.is_number() { format!("{place} = {items}[0]") } else { format!("{place} += {items}") });
    }

    /// Reads one of the first `among` nodes of a graph, and numbers it from 0.
    fn node(&self, id: VariableId, among: &str) -> String {
        let variable = &self.input.variables[id];
        let first = variable.graph().map_or(0, |graph| graph.first);
        format!("reader.numbers({:?}, 1, {first}, {first} + {among} - 1)[0] - {first}", variable.name)
    }

    fn bounds(&mut self, id: VariableId) -> String {
        let variable = &self.input.variables[id];
        format!("{}, {}", self.expression(&variable.min), self.expression(&variable.max))
    }

    fn rules(&mut self, rules: &[Rule]) {
        for rule in rules.iter().filter(|rule| !rule.implied) {
            let blocks = std::iter::successors(Some(rule.block), |at| Some(self.input.blocks[*at].parent));
            let mut loops = blocks.take_while(|at| *at != 0).map(|at| self.each(Over::Repetitions(at))).collect_vec();
            loops.reverse();
            loops.extend(rule.list.map(|list| self.each(Over::Items(list))));
            let holds = self.expression(&rule.node);
            let holds = if loops.is_empty() { holds } else { format!("all({holds} {})", loops.join(" ")) };
            self.line(format!("need({holds}, \"{}\")", rule.text.as_bytes().escape_ascii()));
        }
    }

    fn each(&self, over: Over) -> String {
        match over {
            Over::Items(list) => format!("for i in range(len({}))", self.place(list)),
            Over::Repetitions(block) => format!("for b{block} in b{}[{block}]", self.input.blocks[block].parent),
        }
    }

    fn place(&self, id: VariableId) -> String {
        let variable = &self.input.variables[id];
        match variable.structure {
            Structure::Length => format!("b{}[\"length {id}\"]", variable.block),
            _ => format!("b{}[{:?}]", variable.block, variable.name),
        }
    }

    fn expression(&mut self, node: &Node) -> String {
        match node {
            Node::Number(value) if *value < 0 => format!("({value})"),
            Node::Number(value) => value.to_string(),
            Node::Variable(id) if self.input.variables[*id].is_number() => self.place(*id),
            Node::Variable(id) => format!("{}[i]", self.place(*id)),
            Node::Item(id, index) => format!("{}[{}]", self.place(*id), self.expression(index)),
            Node::Abs(inner) => format!("abs({})", self.expression(inner)),
            Node::Sqrt(inner) => format!("root_of({})", self.expression(inner)),
            Node::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| self.expression(part));
                format!("({yes} if {test} else {no})")
            }
            Node::Binary(op, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.expression(side));
                operation(*op, &left, &right)
            }
            Node::Fold(fold) => {
                self.folds += 1;
                let key = format!("fold {}", self.folds);
                let body = self.expression(&fold.body);
                let join = if fold.op == Op::Add { "sum" } else { fold.op.sign() };
                format!("fold(b{}, {key:?}, {join}, lambda: ({body} {}))", fold.block, self.each(fold.over))
            }
        }
    }
}

fn operation(op: Op, left: &str, right: &str) -> String {
    match op {
        Op::Pow => format!("power({left}, {right})"),
        Op::Min | Op::Max => format!("{}({left}, {right})", op.sign()),
        Op::And => format!("either(False, lambda: {left}, lambda: {right})"),
        Op::Or => format!("either(True, lambda: {left}, lambda: {right})"),
        Op::Div => format!("({left} // {right})"),
        _ => format!("({left} {} {right})", op.sign()),
    }
}

fn alphabet(variable: &Variable) -> String {
    format!("b\"{}\"", variable.alphabet.escape_ascii())
}
