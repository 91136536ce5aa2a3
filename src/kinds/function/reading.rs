//! How a driver reads the input: the same few steps in every language.
//!
//! A driver keeps, for each variable, a row of words for each time that it is read. An argument is the first word,
//! all the words, or the rows. Inputs are valid, so the last variable of a line is simply the rest of that line.
//!
//! `line()` moves to the next line, and `skip(count)` past so many words and the spaces after them. Four steps add a
//! row: `take(id, count)` of so many words, `until(id, word)` of those before that one, `rest(id)` of those left on the
//! line, and `text(id)` of the rest of the line as one word.
//!
//! Three questions steer the steps: `word_is_not(word)` of the next word, which is empty at the end of the line,
//! `line_is_not(words)` of the next line, and `has_line()`.
//!
//! `forget(id)` drops a variable's rows, so that it can be the argument of another call.

use super::code::{indented, quoted};
use crate::expr::{BlockId, Node, Op, Scope, VariableId};
use crate::input::{Block, Input, Layout, Part, Spelling, Structure, Variable};

/// How a language writes the steps.
#[derive(Debug)]
pub struct Style {
    /// What comes before the name of each of the driver's functions.
    pub prefix: &'static str,
    /// The first line of a loop, from its depth and its count.
    pub repeat: fn(usize, &str) -> String,
    /// Whether statements end in `;` and loops in `}`.
    pub braces: bool,
    pub divide: &'static str,
    pub not: &'static str,
    /// A statement that frees what has been read, where that would count against the student's memory.
    pub release: Option<&'static str>,
}

type Written<T = ()> = Result<T, String>;

const CHECKED: &str = "whether an input can be read does not depend on the style";

/// Fails, with the reason, if no driver can read the input.
pub fn check(input: &Input) -> Written {
    Style::C_LIKE.code(input, |writer| writer.lines(input.grammar(), None)).map(drop)
}

impl Style {
    pub const C_LIKE: Self =
        Self { prefix: "", repeat: counting_down, braces: true, divide: "/", not: "!", release: None };

    /// The steps that read these lines of an input that has passed [`check`].
    pub fn lines(&self, input: &Input, parts: &[Part]) -> String {
        self.code(input, |writer| writer.lines(parts, None)).expect(CHECKED)
    }

    /// The same for parts that follow a word and end its line.
    pub fn rest_of_line(&self, input: &Input, parts: &[Part]) -> String {
        self.code(input, |writer| writer.words(parts, false, true)).expect(CHECKED)
    }

    /// One step, as a line of code.
    pub fn step(&self, call: &str) -> String {
        format!("{}{call}{}\n", self.prefix, if self.braces { ";" } else { "" })
    }

    pub fn while_has_line(&self, body: &str) -> String {
        self.nested(&self.heading("while", &format!("{}has_line()", self.prefix)), body)
    }

    /// Moves to the next line, and runs the code that goes with its first word.
    pub fn by_first_word(&self, branches: &[(&str, String)]) -> String {
        let mut code = self.step("line()");
        for (index, (word, body)) in branches.iter().enumerate() {
            let keyword = if index == 0 {
                "if"
            } else if self.braces {
                "else if"
            } else {
                "elif"
            };
            code += &self.nested(&self.heading(keyword, &self.word_is(word)), &(self.step("skip(1)") + body));
        }
        code
    }

    fn word_is(&self, word: &str) -> String {
        format!("{}{}word_is_not({})", self.not, self.prefix, quoted(word))
    }

    fn heading(&self, keyword: &str, condition: &str) -> String {
        if self.braces { format!("{keyword} ({condition}) {{") } else { format!("{keyword} {condition}:") }
    }

    fn nested(&self, heading: &str, body: &str) -> String {
        format!("{heading}\n{}{}", indented(body), if self.braces { "}\n" } else { "" })
    }

    fn code(&self, input: &Input, write: impl FnOnce(&mut StepWriter) -> Written) -> Written<String> {
        let mut writer = StepWriter { style: self, input, code: String::new(), depth: 0 };
        write(&mut writer).map(|()| writer.code)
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
        let variables = &self.input.variables;
        for part in parts {
            match (part, owner) {
                (Part::Block(id), _) => self.block(*id, |writer, parts| writer.lines(parts, None))?,
                (Part::Variable(id), _) => self.lines(&variables[*id].parts, Some(*id))?,
                (Part::Repeat(count, inner), Some(id)) => {
                    self.repeat(count, &variables[id].name, |writer| writer.lines(inner, owner))?;
                }
                (Part::Line(_), Some(id)) => {
                    self.call("line()");
                    self.row(id, true, true)?;
                }
                (Part::Line(inner), None) => {
                    self.call("line()");
                    self.words(inner, true, true)?;
                }
                _ => unreachable!("tokens lie within a line"),
            }
        }
        Ok(())
    }

    /// Parts that lie side by side, perhaps at the start of their line and perhaps at its end.
    fn words(&mut self, parts: &[Part], starts_line: bool, ends_line: bool) -> Written {
        let input = self.input;
        let has_text = |part: &&Part| match part {
            Part::Length(_) => false,
            Part::Variable(id) => !input.variables[*id].is_ranks(),
            _ => true,
        };
        let parts: Vec<_> = parts.iter().filter(has_text).collect();
        let alternative = |part: &Part| match part {
            Part::Block(id) if input.is_alternative(*id) => Some(&input.blocks[*id]),
            _ => None,
        };
        for (position, part) in parts.iter().enumerate() {
            let alternatives: Vec<_> = parts[position + 1..].iter().map_while(|part| alternative(part)).collect();
            let is_last = ends_line && position + 1 + alternatives.len() == parts.len();
            match part {
                Part::Variable(id) if alternatives.is_empty() => {
                    self.row(*id, starts_line && position == 0, is_last)?
                }
                Part::Variable(id) => self.choice(*id, &alternatives, is_last)?,
                Part::Block(id) if !input.is_alternative(*id) => {
                    self.block(*id, |writer, parts| writer.words(parts, false, false))?;
                }
                Part::Literal { text, .. } => self.call(&format!("skip({})", text.split_whitespace().count())),
                Part::Edge(id) => self.call(&format!("take({id}, 2)")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads a choice and what follows its word. Each test lies in the `else` of the one before.
    fn choice(&mut self, id: VariableId, alternatives: &[&Block], ends_line: bool) -> Written {
        let Some((block, others)) = alternatives.split_first() else { return self.row(id, false, false) };
        let Layout::Alternative(_, value) = block.layout else { unreachable!("it follows a choice") };
        let is_chosen = self.style.word_is(&self.input.variables[id].show(value));
        self.nest(&self.style.heading("if", &is_chosen), |writer| {
            writer.row(id, false, false)?;
            writer.words(&block.parts, false, ends_line)
        })?;
        self.nest(if self.style.braces { "else {" } else { "else:" }, |writer| writer.choice(id, others, ends_line))
    }

    fn block(&mut self, id: BlockId, read: fn(&mut Self, &[Part]) -> Written) -> Written {
        let block = &self.input.blocks[id];
        let has_lines = block.layout == Layout::Lines;
        if block.length.is_some() {
            let question = match &block.closing {
                None if has_lines => "has_line()".into(),
                Some(closing) if has_lines => format!("line_is_not({})", quoted(closing)),
                closing => format!("word_is_not({})", quoted(closing.as_deref().unwrap_or_default())),
            };
            let heading = self.style.heading("while", &format!("{}{question}", self.style.prefix));
            self.nest(&heading, |writer| read(writer, &block.parts))?;
        } else {
            self.repeat(&block.count, &block.name, |writer| read(writer, &block.parts))?;
        }
        if block.closing.is_some() {
            self.call(if has_lines { "line()" } else { "skip(1)" });
        }
        Ok(())
    }

    /// Reads what the current line has of a variable.
    fn row(&mut self, id: VariableId, is_first: bool, is_last: bool) -> Written {
        let variable = &self.input.variables[id];
        let [_, length] = variable.extent();
        if let Some(closing) = variable.list().and_then(|list| list.closing.as_ref()) {
            self.call(&format!("until({id}, {})", quoted(closing)));
            self.call("skip(1)");
            return Ok(());
        }
        if variable.spelling() == Spelling::Text && !is_first {
            self.call("skip(0)");
        }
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

    fn repeat(&mut self, count: &Node, name: &str, body: impl FnOnce(&mut Self) -> Written) -> Written {
        self.nest(&(self.style.repeat)(self.depth, &self.count(count, name)?), body)
    }

    fn nest(&mut self, heading: &str, body: impl FnOnce(&mut Self) -> Written) -> Written {
        let before = std::mem::take(&mut self.code);
        self.depth += 1;
        body(self)?;
        self.depth -= 1;
        self.code = before + &self.style.nested(heading, &self.code);
        Ok(())
    }

    fn count(&self, node: &Node, of: &str) -> Written<String> {
        let is_integer = |variable: &Variable| {
            matches!(variable.structure, Structure::Number) && variable.decimals == 0 && !variable.is_read_as_text()
        };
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
        self.code += &self.style.step(call);
    }
}

/// The loop of C, C++ and Java.
fn counting_down(depth: usize, count: &str) -> String {
    format!("for (long left{depth} = {count}; left{depth} > 0; left{depth}--) {{")
}
