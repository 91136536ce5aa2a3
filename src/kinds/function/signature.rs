//! A function's arguments and result, apart from any language.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::expr::VariableId;
use crate::input::{Input, Part, Variable};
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
    LinkedList,
    BinaryTree,
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub scalar: Scalar,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// What the spec calls it, and what a starter does.
    pub typed_name: String,
    pub name: String,
    pub variable: VariableId,
    pub r#type: Type,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub arguments: Vec<Argument>,
    /// None, one, or the members of a tuple.
    pub returns: Vec<Type>,
    /// The positions of the arguments that it changes in place.
    pub changes: Vec<usize>,
    /// Set if a thrown error is a result. In some languages it must be of a certain type.
    pub throws: Option<BTreeMap<String, String>>,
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
        ["one", "list", "grid", "linked_list", "binary_tree"][self as usize]
    }

    /// How many lists lie around each item.
    pub fn depth(self) -> usize {
        [0, 1, 2, 0, 0][self as usize]
    }

    /// The type that it is made of, as on LeetCode.
    pub fn node(self) -> Option<&'static str> {
        [None, None, None, Some("ListNode"), Some("TreeNode")][self as usize]
    }
}

impl Type {
    pub fn parse(typed: &str) -> Option<Self> {
        let (shape, scalar) = match typed.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["list", "of", scalar] => (Shape::List, Scalar::parse(scalar)?),
            ["grid", "of", scalar] => (Shape::Grid, Scalar::parse(scalar)?),
            ["linked", "list"] => (Shape::LinkedList, Scalar::Int),
            ["binary", "tree"] => (Shape::BinaryTree, Scalar::Int),
            [scalar] => (Shape::One, Scalar::parse(scalar)?),
            _ => return None,
        };
        Some(Self { scalar, shape })
    }

    /// In a language with these names for the five scalars and the two nodes, and this way to write a list.
    pub fn spell(self, scalars: [&str; 5], nodes: [&str; 2], list: impl Fn(&str) -> String) -> String {
        match self.shape {
            Shape::LinkedList => nodes[0].into(),
            Shape::BinaryTree => nodes[1].into(),
            shape => (0..shape.depth()).fold(scalars[self.scalar as usize].into(), |item, _| list(&item)),
        }
    }

    pub fn item(self) -> Self {
        Self { shape: Shape::One, ..self }
    }

    pub fn is_one_word(self) -> bool {
        self.shape == Shape::One && self.scalar != Scalar::String
    }

    /// What is printed between the items of a result, as code. Rows always end their line.
    pub fn separator(self) -> &'static str {
        if (self.scalar, self.shape) == (Scalar::String, Shape::List) { r#""\n""# } else { r#"" ""# }
    }
}

impl Argument {
    /// `a as long` is the name `a` and the wanted type `long`.
    pub fn split(typed: &str) -> (&str, Option<&str>) {
        typed.split_once(" as ").map_or((typed.trim(), None), |(name, wanted)| (name.trim(), Some(wanted.trim())))
    }

    /// A variable of the input, by its name. One inside a `repeat` is the list of its values.
    pub fn new(typed: &str, input: &Input) -> Result<Self, String> {
        let (name, wanted) = Self::split(typed);
        let Some(id) = input.variables.iter().position(|it| it.name == name && is_stated(it)) else {
            let hint = text::suggestion(name, input.variables.iter().map(|variable| &variable.name));
            return Err(format!("`{name}` is not a variable of the input{hint}"));
        };
        let shape = shape_of_all(&input.variables[id], input);
        let shape = shape.ok_or(format!("`{name}` is nested too deeply to be a list or a grid"))?;
        Self::shaped(name, id, shape, wanted, input)
    }

    /// One value of a variable, wherever it lies.
    pub fn of_one_value(name: &str, id: VariableId, wanted: Option<&str>, input: &Input) -> Result<Self, String> {
        Self::shaped(name, id, shape_of_one(&input.variables[id]), wanted, input)
    }

    fn shaped(name: &str, id: VariableId, shape: Shape, wanted: Option<&str>, input: &Input) -> Result<Self, String> {
        let variable = &input.variables[id];
        let narrowest = [Scalar::Int, Scalar::Long, Scalar::Float].into_iter().find(|it| holds(*it, variable));
        let r#type = match wanted.map(Type::parse) {
            None if shape == Shape::BinaryTree => Type { scalar: Scalar::Int, shape },
            None => Type { scalar: narrowest.unwrap_or(Scalar::String), shape },
            Some(Some(Type { scalar, shape: Shape::One })) if shape != Shape::BinaryTree => Type { scalar, shape },
            Some(Some(wanted)) if wanted.shape == shape => wanted,
            Some(Some(wanted)) if (wanted.shape, shape) == (Shape::LinkedList, Shape::List) => wanted,
            Some(Some(_)) => return Err(format!("`{name}` cannot be that; it is described as another type")),
            Some(None) => return Err(format!("after `as` comes one of {}, linked list", Scalar::WORDS.join(", "))),
        };
        if !holds(r#type.scalar, variable) {
            return Err(format!("not every value of `{name}` fits in a {}", r#type.scalar.word()));
        }
        let suffix = if RESERVED.split_whitespace().contains(name) { "_" } else { "" };
        let parameter = if text::is_identifier(name) { format!("{name}{suffix}") } else { format!("a{id}") };
        Ok(Self { typed_name: name.into(), name: parameter, variable: id, r#type })
    }
}

/// The words for true and false.
pub fn usual_booleans() -> [String; 2] {
    ["true".into(), "false".into()]
}

/// Whether the setter described it, and it does not merely follow from another.
pub fn is_stated(variable: &Variable) -> bool {
    !variable.is_length() && !variable.is_ranks()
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

fn shape_of_one(variable: &Variable) -> Shape {
    if variable.is_binary_tree() {
        return Shape::BinaryTree;
    }
    let has_items = !variable.is_number() && !variable.is_text();
    let has_lines = matches!(variable.parts[..], [Part::Repeat(..) | Part::Block(_)]);
    [Shape::One, Shape::List, Shape::Grid][usize::from(has_items) + usize::from(has_lines)]
}

fn shape_of_all(variable: &Variable, input: &Input) -> Option<Shape> {
    let has_lines = matches!(variable.parts[..], [Part::Repeat(..) | Part::Block(_)]);
    let outer_repeat = input.repeat_around(input.blocks[input.repeat_around(variable.block)].parent);
    match shape_of_one(variable) {
        shape if variable.block == 0 => Some(shape),
        _ if has_lines || outer_repeat != 0 => None,
        Shape::One => Some(Shape::List),
        Shape::List => Some(Shape::Grid),
        _ => None,
    }
}

impl Signature {
    /// What it must throw in a language, in words.
    pub fn error_in(&self, language: &str) -> &str {
        self.throws.as_ref().and_then(|errors| errors.get(language)).map_or("an error", String::as_str)
    }

    pub fn changed(&self) -> impl Iterator<Item = &Argument> {
        self.changes.iter().map(|position| &self.arguments[*position])
    }

    pub fn is_changed(&self, argument: &Argument) -> bool {
        self.changed().any(|changed| changed.variable == argument.variable)
    }

    /// What a driver prints after a call: the results, and then the changed arguments.
    pub fn printed(&self) -> impl Iterator<Item = Type> {
        self.returns.iter().copied().chain(self.changed().map(|argument| argument.r#type))
    }

    pub fn prints(&self) -> bool {
        self.printed().next().is_some() || self.throws.is_some()
    }

    /// Whether what it prints has rows or spaces that are part of a value.
    pub fn prints_layout(&self) -> bool {
        self.printed().any(|it| it.shape == Shape::Grid || it.scalar == Scalar::String)
    }

    /// What shapes the answers of a call. Set ids hold it, so it must never change.
    pub fn identity(&self) -> String {
        let words = |it: Type| [it.scalar.word(), it.shape.word()];
        let arguments = self.arguments.iter().map(|argument| words(argument.r#type)).collect_vec();
        let returns = self.returns.iter().copied().map(words).collect_vec();
        serde_json::json!([arguments, returns, self.changes, self.throws]).to_string()
    }

    /// A name in a driver for each value that it returns.
    pub fn results(&self) -> Vec<String> {
        (0..self.returns.len()).map(|index| format!("judge_result{index}")).collect()
    }

    /// The shapes made of nodes that any of these has.
    pub fn nodes<'a>(signatures: impl IntoIterator<Item = &'a Self>) -> Vec<Shape> {
        let types = |it: &'a Self| it.arguments.iter().map(|argument| argument.r#type).chain(it.printed());
        let shapes = signatures.into_iter().flat_map(types).map(|it| it.shape).collect_vec();
        [Shape::LinkedList, Shape::BinaryTree].into_iter().filter(|node| shapes.contains(node)).collect()
    }
}
