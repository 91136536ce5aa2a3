//! How a driver reads the input: the same few steps in every language.
//!
//! A driver keeps, for each variable, a row of words for each time that it is read. An argument is the first word,
//! all the words, or the rows. Inputs are valid, so the last variable of a line is simply the rest of that line.

use std::fmt::Write;

use crate::expr::{BlockId, Node, Op, VariableId};
use crate::input::{Input, Kind, Line, Variable};

pub enum Step {
    /// Moves to the next line.
    Line,
    /// A row of so many words. They are empty past the end of the line.
    Take(VariableId, Count),
    /// A row of the words that are left on the line.
    Rest(VariableId),
    /// A row of one word: the line, with its spaces.
    Text(VariableId),
    Repeat(Count, Vec<Step>),
}

pub enum Count {
    Fixed(i32),
    Variable(VariableId),
    Binary(&'static str, Box<[Count; 2]>),
}

/// How a language writes the steps.
pub struct Style {
    /// What comes before the name of each of the driver's functions.
    pub prefix: &'static str,
    /// The first line of a loop, from its depth and its count.
    pub repeat: fn(usize, &str) -> String,
    /// Whether statements end in `;` and loops in `}`.
    pub braces: bool,
    pub divide: &'static str,
}

type Reading<T> = Result<T, String>;

pub fn steps(input: &Input) -> Reading<Vec<Step>> {
    block(input, 0)
}

fn block(input: &Input, id: BlockId) -> Reading<Vec<Step>> {
    let mut steps = Vec::new();
    for line in &input.blocks()[id].lines {
        match line {
            Line::Repeat(inner) => {
                let repeat = &input.blocks()[*inner];
                steps.push(Step::Repeat(count(input, &repeat.count, &repeat.name)?, block(input, *inner)?));
            }
            Line::Variables(ids) => steps.extend(entry(input, ids)?),
        }
    }
    Ok(steps)
}

fn entry(input: &Input, ids: &[VariableId]) -> Reading<Vec<Step>> {
    let mut steps = vec![Step::Line];
    for (position, &id) in ids.iter().enumerate() {
        let variable = &input.variables()[id];
        let lines =
            |node| Ok(vec![Step::Repeat(count(input, node, &variable.name)?, vec![Step::Line, last(id, variable)])]);
        steps.push(match &variable.kind {
            Kind::Grid { rows, .. } => return lines(rows),
            Kind::Graph(graph) if !graph.as_parents => return lines(&graph.edges),
            _ if position + 1 == ids.len() => last(id, variable),
            Kind::List(list) if !variable.is_text() => Step::Take(id, count(input, &list.length, &variable.name)?),
            Kind::List(list) if may_be_zero(input, &list.length) => {
                return Err(format!("`{}` may be empty, and is not last on its line", variable.name));
            }
            _ => Step::Take(id, Count::Fixed(1)),
        });
    }
    Ok(steps)
}

fn last(id: VariableId, variable: &Variable) -> Step {
    match variable.alphabet.first() {
        None => Step::Rest(id),
        Some(b' ') => Step::Text(id),
        Some(_) => Step::Take(id, Count::Fixed(1)),
    }
}

fn may_be_zero(input: &Input, length: &Node) -> bool {
    match length {
        Node::Number(length) => *length == 0,
        Node::Variable(id) => input.variables()[*id].range.contains(0),
        _ => true,
    }
}

fn count(input: &Input, node: &Node, of: &str) -> Reading<Count> {
    let too_hard = || format!("a driver can work out the size of `{of}` only from integers and + - * /");
    Ok(match node {
        Node::Number(number) => Count::Fixed((*number).try_into().map_err(|_| too_hard())?),
        Node::Variable(id) if matches!(input.variables()[*id], Variable { kind: Kind::Number, decimals: 0, .. }) => {
            Count::Variable(*id)
        }
        Node::Binary(op, sides) => {
            let signs = [(Op::Add, "+"), (Op::Sub, "-"), (Op::Mul, "*"), (Op::Div, "/")];
            let (_, sign) = signs.into_iter().find(|(known, _)| known == op).ok_or_else(too_hard)?;
            Count::Binary(sign, Box::new([count(input, &sides[0], of)?, count(input, &sides[1], of)?]))
        }
        _ => return Err(too_hard()),
    })
}

impl Style {
    /// The steps as the statements of a function.
    pub fn write(&self, steps: &[Step]) -> String {
        let mut code = String::new();
        self.write_at(1, steps, &mut code);
        code
    }

    fn write_at(&self, depth: usize, steps: &[Step], code: &mut String) {
        let (indent, end) = ("    ".repeat(depth), if self.braces { ";" } else { "" });
        for step in steps {
            let call = match step {
                Step::Line => "line()".into(),
                Step::Take(id, count) => format!("take({id}, {})", self.count(count)),
                Step::Rest(id) => format!("rest({id})"),
                Step::Text(id) => format!("text({id})"),
                Step::Repeat(count, inner) => {
                    let _ = writeln!(code, "{indent}{}", (self.repeat)(depth, &self.count(count)));
                    self.write_at(depth + 1, inner, code);
                    code.extend(self.braces.then(|| format!("{indent}}}\n")));
                    continue;
                }
            };
            let _ = writeln!(code, "{indent}{}{call}{end}", self.prefix);
        }
    }

    fn count(&self, count: &Count) -> String {
        match count {
            Count::Fixed(number) => number.to_string(),
            Count::Variable(id) => format!("{}number({id})", self.prefix),
            Count::Binary(sign, sides) => {
                let sign = if *sign == "/" { self.divide } else { sign };
                format!("({} {sign} {})", self.count(&sides[0]), self.count(&sides[1]))
            }
        }
    }
}

/// The loop of C, C++ and Java.
pub fn counting_down(depth: usize, count: &str) -> String {
    format!("for (long left{depth} = {count}; left{depth} > 0; left{depth}--) {{")
}
