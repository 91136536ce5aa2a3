//! What a file's code does and names, in the same terms for every grammar: loops, calls, and what names mean.

mod c;
mod java;
mod python;
mod reader;
mod rust;

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::{Grammar, Syntax};
pub use python::BUILTIN_TYPES as PYTHON_TYPES;
use reader::Reader;

/// What stands for the object that a method is called on.
pub const SELF: &str = "self";

#[derive(Debug, Default)]
pub struct Usage {
    /// False if some of the code could not be read.
    pub is_complete: bool,
    pub constructs: Vec<(Construct, Site)>,
    /// What it imports or includes. A header's name is one part.
    pub imports: Vec<(Vec<String>, Site)>,
    /// The modules whose names it takes in all at once.
    pub wildcards: Vec<Vec<String>>,
    pub references: Vec<Reference>,
    pub definitions: Vec<Definition>,
    /// The fields of all its classes, each with its type if that is known.
    pub fields: Vec<(String, Option<String>)>,
    /// The names among what its classes extend or implement.
    pub parents: Vec<String>,
    /// Python can call a function by a string.
    pub strings: Vec<(String, Site)>,
    /// The first is the whole file.
    pub scopes: Vec<Scope>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Construct {
    Loop,
    Goto,
    Global,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    /// From 1.
    pub line: usize,
    /// The innermost of the definitions that it is in.
    pub within: Option<usize>,
}

/// A name, or several joined by `.`, `->` or `::`.
#[derive(Debug)]
pub struct Reference {
    pub base: Base,
    pub path: Vec<String>,
    pub role: Role,
    pub site: Site,
    pub scope: usize,
    /// Its offset in the code.
    pub at: usize,
    /// The class that it is written in.
    pub class: Option<String>,
}

/// What the path of a [`Reference`] starts from.
#[derive(Clone, Debug, PartialEq)]
pub enum Base {
    /// Its first part is looked up.
    Name,
    /// The same, but that part is a type or a module, never a variable.
    Qualifier,
    /// The path follows an expression, whose type may be known.
    Value(Option<String>),
    /// The path follows `super`.
    Parent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// With the number of arguments, in a language where that tells functions apart.
    Call(Option<usize>),
    /// Java's `Type::method`.
    MethodValue,
    Type,
    Value,
}

/// A function, a method, or a lambda that has a name.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub class: Option<String>,
    pub arguments: RangeInclusive<usize>,
    pub is_constructor: bool,
    /// Whether it can run although no code names it: an operator, an override, a registered function.
    pub is_called_implicitly: bool,
    /// Whether all of its body always runs. Only C++ notes this.
    pub has_no_branch: bool,
}

#[derive(Debug, Default)]
pub struct Scope {
    parent: Option<usize>,
    /// The body of a Python class, whose names its methods do not see.
    is_closed: bool,
    names: HashMap<String, Vec<Binding>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub meaning: Meaning,
    /// The offset from which it holds.
    from: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// With its type, if that is known.
    Variable(Option<String>),
    /// A place in `definitions`.
    Function(usize),
    Type,
    Module,
    /// Another name for this path.
    Alias(Vec<String>),
}

impl Syntax<'_> {
    /// C and C++ should have their [macros](super::Macros) expanded first.
    pub fn usage(&self) -> Usage {
        let visit = match self.grammar {
            Grammar::C | Grammar::Cpp => c::visit,
            Grammar::Java => java::visit,
            Grammar::Python => python::visit,
            Grammar::Rust => rust::visit,
        };
        Reader::new(self, visit).finish()
    }
}

impl Usage {
    /// What the first name of a reference may mean: its bindings in each scope around it, the innermost first.
    pub fn meanings<'a>(
        &'a self,
        reference: &'a Reference,
        grammar: Grammar,
    ) -> impl Iterator<Item = Vec<&'a Meaning>> {
        let scopes = std::iter::successors(Some(reference.scope), |at| self.scopes[*at].parent);
        let open = scopes.filter(|at| *at == reference.scope || !self.scopes[*at].is_closed);
        open.filter_map(move |at| {
            // In Python only `max = max(a, b)`, outside any function, means the built-in one before it is assigned.
            let is_ordered = grammar != Grammar::Python || at == 0 && reference.scope == 0 && reference.is_call();
            let bindings = self.scopes[at].names.get(&reference.path[0])?.iter();
            let holding = bindings.filter(|binding| !is_ordered || binding.from <= reference.at);
            Some(holding.map(|binding| &binding.meaning).collect())
        })
    }

    /// What a name means to other files.
    pub fn exported(&self, name: &str) -> impl Iterator<Item = &Meaning> {
        self.scopes[0].names.get(name).into_iter().flatten().map(|binding| &binding.meaning)
    }

    /// The names that its author chose, as against those of a library.
    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        let bound =
            self.scopes.iter().flat_map(|scope| &scope.names).map(|(name, bindings)| (name, &bindings[0].meaning));
        let is_own =
            |name: &String, meaning: &Meaning| !matches!(meaning, Meaning::Alias(path) if path.last() == Some(name));
        bound.filter(move |(name, meaning)| is_own(name, meaning)).map(|(name, _)| name.as_str()).chain(self.members())
    }

    /// The names of its functions and fields.
    pub fn members(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|it| it.name.as_str()).chain(self.fields.iter().map(|(name, _)| name.as_str()))
    }

    /// The types and modules that it defines, at any depth.
    pub fn containers(&self) -> impl Iterator<Item = (&str, &Meaning)> {
        let names = self.scopes.iter().flat_map(|scope| &scope.names);
        let all = names.flat_map(|(name, bindings)| bindings.iter().map(move |it| (name.as_str(), &it.meaning)));
        all.filter(|(_, meaning)| matches!(meaning, Meaning::Type | Meaning::Module))
    }
}

impl Reference {
    pub fn is_call(&self) -> bool {
        matches!(self.role, Role::Call(_))
    }
}

impl Definition {
    fn new(name: &str, class: Option<String>) -> Self {
        Self {
            name: name.into(),
            class,
            arguments: 0..=usize::MAX,
            is_constructor: false,
            is_called_implicitly: false,
            has_no_branch: false,
        }
    }
}
