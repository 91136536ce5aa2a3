//! A function's arguments and result, apart from any language.

use itertools::Itertools;

use crate::expr::VariableId;
use crate::input::{Input, Part, Structure, Variable};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Int,
    Long,
    Float,
    Bool,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    One,
    List,
    Grid,
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub scalar: Scalar,
    pub shape: Shape,
}

pub struct Argument {
    /// What a starter calls it.
    pub name: String,
    pub variable: VariableId,
    pub r#type: Type,
}

pub struct Signature<'a> {
    pub arguments: Vec<Argument>,
    pub returns: Type,
    /// The words for true and false.
    pub booleans: [String; 2],
    /// Drivers can read it.
    pub input: &'a Input,
}

/// Names that a variable may well have, and a parameter may not in some language.
const RESERVED: &str = "as box break case char class const def default del do double else enum final float fn \
    for from if import in int is lambda let long loop match mod move new not or pass ref return self short static \
    struct this try type use where while with";

impl Scalar {
    /// As the spec and the drivers' own functions spell them.
    const WORDS: [&str; 5] = ["int", "long", "float", "bool", "string"];

    fn parse(word: &str) -> Option<Self> {
        let all = [Self::Int, Self::Long, Self::Float, Self::Bool, Self::String];
        all.into_iter().find(|scalar| scalar.word() == word.trim_end_matches('s'))
    }

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}

impl Shape {
    /// The driver's function that gives a variable in this shape.
    pub fn word(self) -> &'static str {
        ["one", "list", "grid"][self as usize]
    }
}

impl Type {
    pub fn parse(typed: &str) -> Option<Self> {
        let (shape, scalar) = match typed.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["list", "of", scalar] => (Shape::List, Scalar::parse(scalar)?),
            ["grid", "of", scalar] => (Shape::Grid, Scalar::parse(scalar)?),
            [scalar] => (Shape::One, Scalar::parse(scalar)?),
            _ => return None,
        };
        Some(Self { scalar, shape })
    }

    /// In a language with these five names for scalars, and this way to write a list.
    pub fn spell(self, scalars: [&str; 5], list: impl Fn(&str) -> String) -> String {
        (0..self.shape as usize).fold(scalars[self.scalar as usize].into(), |item, _| list(&item))
    }

    /// What is printed between the items of a result, as code. Rows always end their line.
    pub fn separator(self) -> &'static str {
        if (self.scalar, self.shape) == (Scalar::String, Shape::List) { r#""\n""# } else { r#"" ""# }
    }
}

impl Argument {
    pub fn new(typed: &str, input: &Input) -> Result<Self, String> {
        let (name, wanted) = typed.split_once(" as ").map_or((typed, None), |(name, word)| (name, Some(word.trim())));
        let (name, variables) = (name.trim(), &input.variables);
        let Some(id) = variables.iter().position(|it| it.name == name && !matches!(it.structure, Structure::Length))
        else {
            let hint = text::suggestion(name, variables.iter().map(|variable| &variable.name));
            return Err(format!("`{name}` is not a variable of the input{hint}"));
        };
        let variable = &variables[id];
        let narrowest = [Scalar::Int, Scalar::Long, Scalar::Float].into_iter().find(|it| holds(*it, variable));
        let scalar = match wanted.map(Scalar::parse) {
            None => narrowest.unwrap_or(Scalar::String),
            Some(Some(scalar)) if holds(scalar, variable) => scalar,
            Some(Some(scalar)) => return Err(format!("not every value of `{name}` fits in a {}", scalar.word())),
            Some(None) => return Err(format!("after `as` comes one of {}", Scalar::WORDS.join(", "))),
        };
        let shape = shape(variable, input).ok_or(format!("`{name}` is nested too deeply to be a list or a grid"))?;
        let suffix = if RESERVED.split_whitespace().contains(name) { "_" } else { "" };
        let name = if text::is_identifier(name) { format!("{name}{suffix}") } else { format!("a{id}") };
        Ok(Self { name, variable: id, r#type: Type { scalar, shape } })
    }
}

fn holds(scalar: Scalar, variable: &Variable) -> bool {
    let is_within = |min: i64, max: i64| variable.range.lo >= min.into() && variable.range.hi <= max.into();
    match scalar {
        Scalar::String => true,
        _ if variable.is_read_as_text() => false,
        Scalar::Float => true,
        _ if variable.decimals > 0 => false,
        Scalar::Long => true,
        Scalar::Int => is_within(i32::MIN.into(), i32::MAX.into()),
        Scalar::Bool => is_within(0, 1),
    }
}

/// A variable inside a `repeat` is the list of its values.
fn shape(variable: &Variable, input: &Input) -> Option<Shape> {
    let has_items = !variable.is_number() && !variable.is_text();
    let has_lines = matches!(variable.parts[..], [Part::Repeat(..) | Part::Block(_)]);
    let is_repeated = variable.block != 0;
    let outer_repeat = input.repeat_around(input.blocks[input.repeat_around(variable.block)].parent);
    if is_repeated && (has_lines || outer_repeat != 0) {
        return None;
    }
    Some([Shape::One, Shape::List, Shape::Grid][usize::from(has_items) + usize::from(has_lines || is_repeated)])
}

impl Signature<'_> {
    /// Each argument as `write` has it, with commas between.
    pub fn each_argument(&self, write: impl Fn(&Argument) -> String) -> String {
        self.arguments.iter().map(write).join(", ")
    }
}
