//! How a driver reads the input: the same few steps in every language.
//!
//! A driver keeps, for each variable, a row of words for each time that it is read. An argument is the first word,
//! all the words, or the rows. Inputs are valid, so the last variable of a line is simply the rest of that line.
//!
//! The steps are `line()`, which moves to the next line, and three that add a row: `take(id, count)` of so many words,
//! `rest(id)` of the words left on the line, and `text(id)` of the whole line as one word.

use crate::expr::{Node, Op, VariableId};
use crate::input::{Input, Part, Spelling, Structure, Variable};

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

type Written<T = ()> = Result<T, String>;

/// Fails, with the reason, if no driver can read the input.
pub fn check(input: &Input) -> Written {
    Style::C_LIKE.code(input).map(drop)
}

impl Style {
    pub const C_LIKE: Self = Self { prefix: "", repeat: counting_down, braces: true, divide: "/" };

    /// The steps as the statements of a function, for an input that has passed [`check`].
    pub fn write(&self, input: &Input) -> String {
        self.code(input).expect("whether an input can be read does not depend on the style")
    }

    fn code(&self, input: &Input) -> Written<String> {
        let mut writer = StepWriter { style: self, input, code: String::new(), depth: 1 };
        writer.lines(input.grammar(), None).map(|()| writer.code)
    }
}

struct StepWriter<'a> {
    style: &'a Style,
    input: &'a Input,
    code: String,
    depth: usize,
}

impl StepWriter<'_> {
    /// `owner` is the variable that fills these lines, if one does.
    fn lines(&mut self, parts: &[Part], owner: Option<VariableId>) -> Written {
        let (variables, blocks) = (&self.input.variables, &self.input.blocks);
        for part in parts {
            match (part, owner) {
                (Part::Block(id), _) => self.repeat(&blocks[*id].count, &blocks[*id].name, &blocks[*id].parts, None)?,
                (Part::Variable(id), _) => self.lines(&variables[*id].parts, Some(*id))?,
                (Part::Repeat(count, inner), Some(id)) => self.repeat(count, &variables[id].name, inner, owner)?,
                (Part::Line(_), Some(id)) => {
                    self.call("line()");
                    self.row(id, true)?;
                }
                (Part::Line(inner), None) => {
                    self.call("line()");
                    for (position, part) in inner.iter().enumerate() {
                        if let Part::Variable(id) = part {
                            self.row(*id, position + 1 == inner.len())?;
                        }
                    }
                }
                _ => unreachable!("tokens lie within a line"),
            }
        }
        Ok(())
    }

    /// Reads what the current line has of a variable.
    fn row(&mut self, id: VariableId, is_last: bool) -> Written {
        let variable = &self.input.variables[id];
        let [_, length] = variable.extent();
        let call = match variable.spelling() {
            Spelling::Text => format!("text({id})"),
            Spelling::Word if !is_last && self.may_be_zero(length) => {
                return Err(format!("`{}` may be empty, and is not last on its line", variable.name));
            }
            Spelling::Word => format!("take({id}, 1)"),
            Spelling::Numbers if is_last => format!("rest({id})"),
            Spelling::Numbers => format!("take({id}, {})", self.count(length, &variable.name)?),
        };
        self.call(&call);
        Ok(())
    }

    fn may_be_zero(&self, length: &Node) -> bool {
        match length {
            Node::Number(length) => *length == 0,
            Node::Variable(id) => self.input.variables[*id].range.contains(0),
            _ => true,
        }
    }

    fn repeat(&mut self, count: &Node, name: &str, parts: &[Part], owner: Option<VariableId>) -> Written {
        self.statement(&(self.style.repeat)(self.depth, &self.count(count, name)?));
        self.depth += 1;
        self.lines(parts, owner)?;
        self.depth -= 1;
        if self.style.braces {
            self.statement("}");
        }
        Ok(())
    }

    fn count(&self, node: &Node, of: &str) -> Written<String> {
        let is_integer =
            |variable: &Variable| matches!(variable.structure, Structure::Number) && variable.decimals == 0;
        match node {
            Node::Number(number) if i32::try_from(*number).is_ok() => Ok(number.to_string()),
            Node::Variable(id) if is_integer(&self.input.variables[*id]) => {
                Ok(format!("{}number({id})", self.style.prefix))
            }
            Node::Binary(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div), sides) => {
                let sign = if *op == Op::Div { self.style.divide } else { op.sign() };
                Ok(format!("({} {sign} {})", self.count(&sides[0], of)?, self.count(&sides[1], of)?))
            }
            _ => Err(format!("a driver can work out the size of `{of}` only from integers and + - * /")),
        }
    }

    fn call(&mut self, call: &str) {
        self.statement(&format!("{}{call}{}", self.style.prefix, if self.style.braces { ";" } else { "" }));
    }

    fn statement(&mut self, text: &str) {
        self.code.extend([&"    ".repeat(self.depth), text, "\n"]);
    }
}

/// The loop of C, C++ and Java.
fn counting_down(depth: usize, count: &str) -> String {
    format!("for (long left{depth} = {count}; left{depth} > 0; left{depth}--) {{")
}
