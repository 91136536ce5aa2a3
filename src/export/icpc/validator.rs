//! An input description as a Python program, which any contest system can run.

use crate::expr::{BlockId, Node, Op, Over, VariableId};
use crate::input::{Graph, Input, Kind, Line, Rule, Variable};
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
        Code { input, text: format!("{READING}\n\ndef validate(group: str) -> None:\n"), depth: 1, folds: 0 };
    code.line(format!("reader = Reader(strict={})", if strict { "True" } else { "False" }));
    code.line("b0: Block = {}");
    code.block(0);
    code.line("reader.finish()");
    code.rules(input.rules());
    for (name, group) in groups {
        let own = group.input.as_ref().map_or(&[][..], |narrower| &narrower.rules()[input.rules().len()..]);
        if own.iter().any(|rule| !rule.implied) {
            code.within(format!("if group == {name:?}:"), |code| code.rules(own));
        }
    }
    code.text + "\n\nmain(validate)\n"
}

/// `b0` holds the variables of the whole input, `b1` those of the current repetition of block 1, and `i` is an item.
struct Code<'a> {
    input: &'a Input,
    text: String,
    depth: usize,
    folds: usize,
}

impl Code<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([&"    ".repeat(self.depth), line.as_ref(), "\n"]);
    }

    fn within(&mut self, head: String, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn block(&mut self, block: BlockId) {
        let input = self.input;
        for line in &input.blocks()[block].lines {
            match line {
                &Line::Repeat(inner) => {
                    let count = self.expression(&input.blocks()[inner].count);
                    self.line(format!("b{block}[{inner}] = []"));
                    self.within(format!("for _ in range({count}):"), |code| {
                        code.line(format!("b{inner}: Block = {{}}"));
                        code.line(format!("b{block}[{inner}].append(b{inner})"));
                        code.block(inner);
                    });
                }
                Line::Variables(ids) => {
                    if matches!(input.variables()[ids[0]].kind, Kind::Number | Kind::List(_)) {
                        self.next_line(ids.iter().any(|id| input.variables()[*id].alphabet.contains(&b' ')));
                    }
                    ids.iter().for_each(|id| self.variable(*id));
                }
            }
        }
    }

    fn next_line(&mut self, spaces_are_text: bool) {
        self.line(if spaces_are_text { "reader.line(spaces_are_text=True)" } else { "reader.line()" });
    }

    fn variable(&mut self, id: VariableId) {
        let input = self.input;
        let (variable, place) = (&input.variables()[id], self.place(id));
        let name = &variable.name;
        match &variable.kind {
            Kind::Number | Kind::Length => {
                let item = self.items(variable, &Node::Number(1));
                self.line(format!("{place} = {item}[0]"));
            }
            Kind::List(list) => {
                if let Some(length) = input.unstated_length(id) {
                    let (bounds, alphabet) = (self.bounds(&input.variables()[length]), alphabet(variable));
                    self.line(format!("{} = reader.length({name:?}, {bounds}, {alphabet})", self.place(length)));
                }
                let items = self.items(variable, &list.length);
                self.line(format!("{place} = {items}"));
                if list.sorted {
                    self.line(format!("need({place} == sorted({place}), \"{name} to be sorted\")"));
                }
                if list.distinct {
                    self.line(format!("need(len(set({place})) == len({place}), \"{name} to have no item twice\")"));
                }
            }
            Kind::Grid { rows, columns } => {
                let (rows, row) = (self.expression(rows), self.items(variable, columns));
                self.line(format!("{place} = []"));
                self.within(format!("for _ in range({rows}):"), |code| {
                    code.next_line(variable.alphabet.contains(&b' '));
                    code.line(format!("{place} += {row}"));
                });
            }
            Kind::Graph(graph) => self.graph(variable, graph, &place),
        }
    }

    fn graph(&mut self, variable: &Variable, graph: &Graph, place: &str) {
        let (name, first) = (&variable.name, graph.first);
        let (nodes, count) = (self.expression(&graph.nodes), self.expression(&graph.edges));
        let node = |among: &str| format!("reader.numbers({name:?}, 1, {first}, {first} + {among} - 1)[0] - {first}");
        self.line(format!("nodes, edges, {place} = {nodes}, [], []"));
        if graph.as_parents {
            self.next_line(false);
            self.line(format!("edges = [({}, child) for child in range(1, nodes)]", node("child")));
            self.line(format!("{place} = [1] * len(edges)"));
        } else {
            let weight = if graph.weighted { self.items(variable, &Node::Number(1)) } else { "[1]".into() };
            self.within(format!("for _ in range({count}):"), |code| {
                code.next_line(false);
                code.line(format!("edges.append(({0}, {0}))", node("nodes")));
                code.line(format!("{place} += {weight}"));
            });
        }
        let Graph { directed, simple, connected, acyclic, is_tree, .. } = *graph;
        let traits = [
            (directed, "directed"),
            (simple, "simple"),
            (connected, "connected"),
            (acyclic, "acyclic"),
            (is_tree, "tree"),
        ];
        let traits: Vec<_> = traits.into_iter().filter_map(|(has, name)| has.then_some(name)).collect();
        self.line(format!("check_graph({name:?}, nodes, edges, {traits:?})"));
    }

    fn items(&mut self, variable: &Variable, count: &Node) -> String {
        let (name, count) = (&variable.name, self.expression(count));
        match variable.decimals {
            _ if variable.is_text() => format!("reader.text({name:?}, {count}, {})", alphabet(variable)),
            0 => format!("reader.numbers({name:?}, {count}, {})", self.bounds(variable)),
            decimals => format!("reader.numbers({name:?}, {count}, {}, {decimals})", self.bounds(variable)),
        }
    }

    fn bounds(&mut self, variable: &Variable) -> String {
        format!("{}, {}", self.expression(&variable.min), self.expression(&variable.max))
    }

    fn rules(&mut self, rules: &[Rule]) {
        for rule in rules.iter().filter(|rule| !rule.implied) {
            let blocks = std::iter::successors(Some(rule.block), |at| Some(self.input.blocks()[*at].parent));
            let mut loops: Vec<_> =
                blocks.take_while(|at| *at != 0).map(|at| self.each(Over::Repetitions(at))).collect();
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
            Over::Repetitions(block) => format!("for b{block} in b{}[{block}]", self.input.blocks()[block].parent),
        }
    }

    fn place(&self, id: VariableId) -> String {
        let variable = &self.input.variables()[id];
        let name = if matches!(variable.kind, Kind::Length) { format!("length {id}") } else { variable.name.clone() };
        format!("b{}[{name:?}]", variable.block)
    }

    fn expression(&mut self, node: &Node) -> String {
        match node {
            Node::Number(value) if *value < 0 => format!("({value})"),
            Node::Number(value) => value.to_string(),
            Node::Variable(id) if self.input.variables()[*id].is_number() => self.place(*id),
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
                let (key, body) = (format!("fold {}", self.folds), self.expression(&fold.body));
                let join = match fold.op {
                    Op::Min => "min",
                    Op::Max => "max",
                    _ => "sum",
                };
                format!("fold(b{}, {key:?}, {join}, lambda: ({body} {}))", fold.block, self.each(fold.over))
            }
        }
    }
}

fn operation(op: Op, left: &str, right: &str) -> String {
    let sign = match op {
        Op::Pow => return format!("power({left}, {right})"),
        Op::Min => return format!("min({left}, {right})"),
        Op::Max => return format!("max({left}, {right})"),
        Op::And => return format!("either(False, lambda: {left}, lambda: {right})"),
        Op::Or => return format!("either(True, lambda: {left}, lambda: {right})"),
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "//",
        Op::Rem => "%",
        Op::Less => "<",
        Op::AtMost => "<=",
        Op::Equal => "==",
        Op::Unequal => "!=",
    };
    format!("({left} {sign} {right})")
}

fn alphabet(variable: &Variable) -> String {
    format!("b\"{}\"", variable.alphabet.escape_ascii())
}
