//! How each language writes a class, and the code that uses one.
//!
//! In a form, `CLASS` is the class's name, `NAME` a function's, `OBJECT` the variable that holds the object, and `…` the
//! parameters, the arguments or a class's members.

use crate::kinds::function::driver::Dialect;
use crate::syntax::Grammar;

pub struct Forms {
    /// Whether there are no methods, but functions that start with the class's name and take the object first.
    pub has_prefixes: bool,
    pub starter: &'static str,
    pub constructor: &'static str,
    /// A method's first parameter.
    pub receiver: Option<&'static str>,
    /// Makes the object in a driver, and in feedback.
    pub create: &'static str,
    pub shown_create: &'static str,
    /// What a call starts with.
    pub callee: &'static str,
    pub destroy: &'static str,
    pub comment: &'static str,
}

const C: Forms = Forms {
    has_prefixes: true,
    starter: "typedef struct {\n\n} CLASS;\n\n…",
    constructor: "CLASS *NAME(…)",
    receiver: Some("CLASS *obj"),
    create: "void *OBJECT = NAME(…);",
    shown_create: "CLASS *OBJECT = NAME(…);",
    callee: "NAME",
    destroy: "NAME(OBJECT);",
    comment: "//",
};

const CPP: Forms = Forms {
    has_prefixes: false,
    starter: "class CLASS {\npublic:\n…};\n",
    constructor: "CLASS(…)",
    receiver: None,
    create: "auto &OBJECT = *new CLASS(…);",
    shown_create: "auto OBJECT = CLASS(…);",
    callee: "OBJECT.NAME",
    destroy: "delete &OBJECT;",
    comment: "//",
};

const JAVA: Forms = Forms {
    starter: "class CLASS {\n…}\n",
    constructor: "public CLASS(…)",
    create: "CLASS OBJECT = new CLASS(…);",
    shown_create: "CLASS OBJECT = new CLASS(…);",
    destroy: "",
    ..CPP
};

const PYTHON: Forms = Forms {
    starter: "class CLASS:\n…",
    constructor: "def __init__(…) -> None",
    receiver: Some("self"),
    create: "OBJECT = judge_call_CLASS(…)",
    shown_create: "OBJECT = CLASS(…)",
    comment: "#",
    ..JAVA
};

const RUST: Forms = Forms {
    starter: "struct CLASS {}\n\nimpl CLASS {\n…}\n",
    constructor: "fn new(…) -> Self",
    receiver: Some("&mut self"),
    create: "let mut OBJECT = crate::CLASS::new(…);",
    shown_create: "let mut OBJECT = CLASS::new(…);",
    ..JAVA
};

impl Forms {
    pub fn of(dialect: &Dialect) -> &'static Self {
        match dialect.grammar {
            Grammar::C => &C,
            Grammar::Cpp => &CPP,
            Grammar::Java => &JAVA,
            Grammar::Python => &PYTHON,
            Grammar::Rust => &RUST,
        }
    }
}

/// What goes into a form.
#[derive(Clone, Copy, Default)]
pub struct Filling<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub object: &'a str,
    pub list: &'a str,
}

impl Filling<'_> {
    /// In one pass, since what is put in may hold the same words.
    pub fn fill(&self, form: &str) -> String {
        let places = [("CLASS", self.class), ("NAME", self.name), ("OBJECT", self.object), ("…", self.list)];
        let first = places.iter().filter_map(|(place, text)| Some((form.split_once(place)?, text)));
        match first.min_by_key(|((before, _), _)| before.len()) {
            Some(((before, after), text)) => format!("{before}{text}{}", self.fill(after)),
            None => form.into(),
        }
    }
}
