//! An input description as a Python program, which any contest system can run.

use itertools::Itertools;

use crate::expr::{BlockId, Fold, Node, Op, Over, VariableId};
use crate::input::{Earlier, Graph, Input, Layout, Part, Rule, Spelling, Structure, Variable};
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
    let mut code = PythonWriter { input, constants: String::new(), text: String::new(), depth: 1, folds: 0 };
    code.line(format!("reader = Reader(strict={})", truth(strict)));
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
    format!("{READING}\n\ndef validate(group: str) -> None:\n{}\n\n{}main(validate)\n", code.text, code.constants)
}

/// `b0` holds the variables of the whole input, `b1` those of the current repetition of block 1, and `i` is an item.
struct PythonWriter<'a> {
    input: &'a Input,
    /// Tables that are built once.
    constants: String,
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
                    let is_text = has_text(input, inner);
                    self.line(if is_text { "reader.line(spaces_are_text=True)" } else { "reader.line()" });
                    self.parts(inner);
                }
                Part::Block(id) => self.block(*id),
                Part::Literal { text, .. } => self.literal(text),
                Part::Variable(id) => self.variable(*id),
                Part::Repeat(count, inner) => self.repeat(count, |code| code.parts(inner)),
                Part::Length(id) => {
                    let list = &input.variables[id + 1];
                    let closing = list.list().and_then(|list| list.closing.as_deref()).unwrap_or_default();
                    if list.is_binary_tree() {
                        self.sort_nodes(list);
                    }
                    let arguments =
                        format!("{:?}, {}, {}, {}", list.name, self.bounds(*id), alphabet(list), bytes(closing));
                    self.line(format!("{} = reader.length({arguments})", self.place(*id)));
                }
                Part::Items(id, count) => self.items(*id, count),
                Part::LevelOrder(id) => {
                    let tree = &input.variables[*id];
                    if !matches!(tree.extent()[1], Node::Variable(length) if input.variables[*length].is_length()) {
                        self.sort_nodes(tree);
                    }
                    self.items(*id, tree.extent()[1]);
                }
                Part::Ranks => {}
                Part::Edge(id) => self.line(format!("edges.append(({0}, {0}))", self.node(*id, "nodes"))),
                Part::Parent(id) => {
                    self.line(format!("edges.append(({}, len(edges) + 1))", self.node(*id, "len(edges) + 1")));
                }
            }
        }
    }

    /// After this, a binary tree is read as the list of its values.
    fn sort_nodes(&mut self, tree: &Variable) {
        let closing = tree.list().and_then(|list| list.closing.as_deref()).unwrap_or_default();
        self.line(format!("reader.sort_nodes({:?}, {})", tree.name, bytes(closing)));
    }

    fn literal(&mut self, text: &str) {
        self.line(format!("reader.literal({})", bytes(text)));
    }

    fn block(&mut self, id: BlockId) {
        let block = &self.input.blocks[id];
        let (name, run) = (&block.name, self.run(id));
        self.line(format!("{run} = []"));
        let repetition = |code: &mut Self| {
            code.line(format!("b{id}: Block = {{\"#index\": len({run}) + 1}}"));
            code.line(format!("{run}.append(b{id})"));
            code.parts(&block.parts);
        };
        if let Some(length) = block.length {
            let has_more = if block.layout == Layout::Lines { "has_line" } else { "has_word" };
            let closing = block.closing.as_deref().map_or("None".into(), bytes);
            let Variable { min, max, .. } = &self.input.variables[length];
            let (min, max) = (self.expression(min), self.expression(max));
            self.within(format!("while reader.{has_more}({closing}):"), |code| {
                code.line(format!("need(len({run}) < {max}, \"fewer repetitions of {name}\")"));
                repetition(code);
            });
            self.line(format!("need(len({run}) >= {min}, \"more repetitions of {name}\")"));
            self.line(format!("{} = len({run})", self.place(length)));
        } else {
            self.repeat(&block.count, repetition);
        }
        if let Some(closing) = &block.closing {
            if block.layout == Layout::Lines {
                self.line("reader.line()");
            }
            self.literal(closing);
        }
        if !block.distinct.is_empty() {
            self.line(format!("check_distinct({name:?}, {})", self.keys(id, &block.distinct)));
        }
        if !block.sorted.is_empty() {
            self.line(format!("check_sorted({name:?}, {}, {})", self.keys(id, &block.sorted), truth(block.descending)));
        }
    }

    /// The list of the repetitions of a block.
    fn run(&self, block: BlockId) -> String {
        format!("b{}[{block}]", self.input.blocks[block].parent)
    }

    /// For each repetition of `block`, the values of those variables.
    fn keys(&self, block: BlockId, ids: &[VariableId]) -> String {
        let values = ids.iter().map(|id| format!("values_of(b{block}, {})", self.path(block, *id))).join(", ");
        format!("[[{values}] {}]", self.each(Over::Repetitions(block)))
    }

    /// The blocks that lead from `outer` to a variable, and its name.
    fn path(&self, outer: BlockId, id: VariableId) -> String {
        let variable = &self.input.variables[id];
        format!("{:?}, {:?}", self.blocks_between(outer, variable.block), variable.name)
    }

    /// From just inside `outer` down to `inner`.
    fn blocks_between(&self, outer: BlockId, inner: BlockId) -> Vec<BlockId> {
        let blocks = std::iter::successors(Some(inner), |at| Some(self.input.blocks[*at].parent));
        blocks.take_while(|at| *at != outer).collect_vec().into_iter().rev().collect()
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
        if let Some(list) = variable.list().filter(|list| list.sorted) {
            self.line(format!("check_sorted({name:?}, {place}, {})", truth(list.descending)));
        }
        if variable.list().is_some_and(|list| list.distinct) {
            self.line(format!("check_distinct({name:?}, {place})"));
        }
        if let Some(pattern) = &variable.pattern {
            let of_state = |moves: &Vec<(std::ops::RangeInclusive<u8>, usize)>| {
                moves.iter().map(|(letters, to)| (*letters.start(), *letters.end(), *to)).collect_vec()
            };
            let moves = pattern.moves.iter().map(of_state).collect_vec();
            let accepting = pattern.accepting().iter().positions(|accepts| *accepts).collect_vec();
            self.constants += &format!("PATTERN_{id} = ({moves:?}, {accepting:?})\n");
            self.line(format!("check_pattern({name:?}, {place}, *PATTERN_{id})"));
        }
        if let Some(Earlier { of, within, .. }) = variable.earlier {
            self.line(format!(
                "need(repr({place}) in b{within}.get(\"#had {of}\", ()), \"{name} to be an earlier value\")"
            ));
        }
        let repeats = self.input.variables.iter().filter_map(|other| other.earlier).filter(|earlier| earlier.of == id);
        for Earlier { within, is_item, .. } in repeats.unique_by(|earlier| earlier.within) {
            let values = if is_item { place.clone() } else { format!("[{place}]") };
            self.line(format!("b{within}.setdefault(\"#had {id}\", set()).update(map(repr, {values}))"));
        }
        if let Some(&Graph { directed, simple, connected, acyclic, is_tree, lower_first, .. }) = variable.graph() {
            let has = [directed, simple, connected, acyclic, is_tree, lower_first];
            let traits = ["directed", "simple", "connected", "acyclic", "tree", "lower_first"].into_iter().zip(has);
            let traits: Vec<_> = traits.filter_map(|(name, has)| has.then_some(name)).collect();
            self.line(format!("check_graph({name:?}, nodes, edges, {traits:?})"));
            let first = variable.graph().map_or(0, |graph| graph.first);
            self.line(format!("b{}[\"#graph {id}\"] = (edges, {first}, {})", variable.block, truth(directed)));
        }
    }

    fn items(&mut self, id: VariableId, count: &Node) {
        let variable @ Variable { name, decimals, .. } = &self.input.variables[id];
        let (place, count) = (self.place(id), self.expression(count));
        let items = match variable.spelling() {
            _ if variable.is_choice() => {
                let words =
                    variable.words.iter().map(|word| format!("{}: {}", bytes(&word.text), word.value)).join(", ");
                self.constants += &format!("WORDS_{id} = {{{words}}}\n");
                format!("reader.choice({name:?}, WORDS_{id})")
            }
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
            let blocks = self.blocks_between(0, rule.block).into_iter();
            let mut loops = blocks.map(|at| self.each(Over::Repetitions(at))).collect_vec();
            loops.extend(rule.list.map(|list| self.each(Over::Items(list))));
            let holds = self.expression(&rule.node);
            let holds = if loops.is_empty() { holds } else { format!("all({holds} {})", loops.join(" ")) };
            self.line(format!("need({holds}, \"{}\")", rule.text.as_bytes().escape_ascii()));
        }
    }

    fn each(&self, over: Over) -> String {
        match over {
            Over::Items(list) => format!("for i in range(len({}))", self.place(list)),
            Over::Repetitions(block) | Over::Before(block) | Over::Previous(block) => {
                format!("for b{block} in {}", self.run(block))
            }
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
            Node::Prime(inner) => format!("is_prime({})", self.expression(inner)),
            Node::Reaches(id, ends) => {
                let [from, to] = ends.each_ref().map(|end| self.expression(end));
                format!("({to} in reached(b{}, {id}, {from}))", self.input.variables[*id].block)
            }
            Node::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| self.expression(part));
                format!("({yes} if {test} else {no})")
            }
            Node::Binary(op, sides) => {
                let [left, right] = sides.each_ref().map(|side| self.expression(side));
                operation(*op, &left, &right)
            }
            Node::Fold(fold) => self.fold(fold),
            Node::Index(over) => over.block().map_or("(i + 1)".into(), |block| format!("b{block}[\"#index\"]")),
        }
    }

    fn fold(&mut self, fold: &Fold) -> String {
        self.folds += 1;
        let key = format!("#fold {}", self.folds);
        let body = self.expression(&fold.body);
        match fold.over {
            Over::Before(block) => {
                format!("sum_before(b{}, {key:?}, {}, b{block}, lambda b{block}: {body})", fold.block, self.run(block))
            }
            Over::Previous(block) => format!("previous({}, b{block}, lambda b{block}: {body})", self.run(block)),
            Over::Items(_) | Over::Repetitions(_) => {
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
    bytes(&variable.alphabet)
}

fn bytes(text: &(impl AsRef<[u8]> + ?Sized)) -> String {
    format!("b\"{}\"", text.as_ref().escape_ascii())
}

fn truth(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

/// Whether a line with these parts may end in a string with spaces.
fn has_text(input: &Input, parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::Variable(id) | Part::Items(id, _) => input.variables[*id].spelling() == Spelling::Text,
        Part::Block(id) => has_text(input, &input.blocks[*id].parts),
        _ => false,
    })
}
