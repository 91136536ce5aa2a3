//! One entry of `forbid` or `require`.

use std::fmt;

use crate::syntax::{self, usage::Construct};

const KEYWORDS: [&str; 5] = ["loop", "recursion", "global", "goto", "import"];
/// What people write for a keyword, besides slips of a letter or two. No function has these names.
const SYNONYMS: [(&str, &str); 5] = [
    ("loop", "for while do looping iteration comprehension comprehensions forloop forloops whileloop whileloops"),
    ("recursion", "recursive recurse"),
    ("global", "globalvariable globalvariables"),
    ("goto", ""),
    ("import", "include includes"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Construct(Construct),
    Recursion,
    Import,
    /// A file of C or C++, such as `string.h`.
    Header(String),
    /// A function, method, type or module, as it is written and in its parts.
    Name(String, Vec<String>),
}

impl Rule {
    pub fn parse(written: &str) -> Result<Self, String> {
        let name = written.trim().trim_end_matches("()").trim_end_matches('!').trim_matches(['<', '>']);
        match name {
            "loop" => return Ok(Self::Construct(Construct::Loop)),
            "global" => return Ok(Self::Construct(Construct::Global)),
            "goto" => return Ok(Self::Construct(Construct::Goto)),
            "recursion" => return Ok(Self::Recursion),
            "import" => return Ok(Self::Import),
            _ => {}
        }
        let is_plainly_function = name.starts_with("__") || written.trim().ends_with("()");
        if let Some(keyword) = meant_keyword(name).filter(|_| !is_plainly_function) {
            return Err(format!("`{written}` is no rule; did you mean `{keyword}`? For a function, write `{name}()`"));
        }
        if name.rsplit_once('.').is_some_and(|(_, extension)| syntax::is_header(extension)) {
            return Ok(Self::Header(name.into()));
        }
        let path: Vec<_> = name.trim_start_matches('.').replace("::", ".").split('.').map(String::from).collect();
        let is_name = |part: &String| part.chars().all(syntax::in_word) && part.starts_with(|c: char| !c.is_numeric());
        if !path.iter().all(is_name) {
            let keywords = KEYWORDS.join(", ");
            return Err(format!(
                "`{written}` is no rule; write one of {keywords}, or a name like `sorted` or `std::sort`"
            ));
        }
        Ok(Self::Name(name.into(), path))
    }
}

fn meant_keyword(name: &str) -> Option<&'static str> {
    let plain = name.to_lowercase().replace([' ', '_', '-'], "");
    let is_meant = |(keyword, synonyms): &(&str, &str)| {
        let slips = if keyword.len() > 6 { 2 } else { 1 };
        strsim::damerau_levenshtein(&plain, keyword) <= slips || synonyms.split(' ').any(|it| it == plain)
    };
    SYNONYMS.into_iter().find(is_meant).map(|(keyword, _)| keyword).filter(|_| !plain.is_empty())
}

/// As in "it uses a loop".
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Construct(Construct::Loop) => f.write_str("a loop"),
            Self::Construct(Construct::Global) => f.write_str("a global variable"),
            Self::Construct(Construct::Goto) => f.write_str("`goto`"),
            Self::Recursion => f.write_str("recursion"),
            Self::Import => f.write_str("an import"),
            Self::Header(name) | Self::Name(name, _) => write!(f, "`{name}`"),
        }
    }
}
