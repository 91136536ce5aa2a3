//! Submissions that are one function: its signature in each language, and the driver that calls it.
//!
//! A driver makes a whole program of the function. It reads the test's input as it is and prints an ordinary output,
//! so it holds no secret, and the comparison stays outside. `docs/functions.md` is the manual.

mod c;
mod clauses;
mod java;
mod python;
mod reading;
mod rust;
mod signature;
mod site;
mod spec;

use std::collections::BTreeMap;

use anyhow::Result;

pub use clauses::Clause;
pub use spec::RawFunction;

use crate::language::{Source, SourceFile, Syntax};
use crate::text;
use signature::Signature;
use site::Site;

/// In a driver, this word stands for the student's function.
const CALLEE: &str = "FUNCTION";

/// The languages that have drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Dialect {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

impl Dialect {
    /// With the id of each, its name, and the name of its starter.
    const ALL: [(Self, &str, &str, &str); 5] = [
        (Self::C, "c", "C", "starter.c"),
        (Self::Cpp, "cpp", "C++", "starter.cpp"),
        (Self::Java, "java", "Java", "Solution.java"),
        (Self::Python, "python", "Python", "starter.py"),
        (Self::Rust, "rust", "Rust", "starter.rs"),
    ];

    fn of(id: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, own, ..)| *own == id).map(|(dialect, ..)| *dialect)
    }

    fn syntax(self) -> Syntax {
        match self {
            Self::C | Self::Cpp | Self::Java => Syntax::C,
            Self::Python => Syntax::Python,
            Self::Rust => Syntax::Rust,
        }
    }

    fn write(self, signature: &Signature, name: &str) -> Written {
        match self {
            Self::C => c::write_c(signature, name),
            Self::Cpp => c::write_cpp(signature, name),
            Self::Java => java::write(signature, name),
            Self::Python => python::write(signature, name),
            Self::Rust => rust::write(signature, name),
        }
    }
}

/// What `judge` or the setter has written for one language.
#[derive(Clone, Debug, Default)]
struct Written {
    /// The function's first line.
    heading: String,
    starter: String,
    /// Defines `judge_drive`, which calls [`CALLEE`].
    driver: String,
}

/// The function in one language.
#[derive(Clone, Debug)]
struct Version {
    /// The spellings that are accepted, the usual one first.
    names: Vec<String>,
    written: Written,
    /// The file of a hand-written driver.
    driver_file: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Function {
    versions: BTreeMap<Dialect, Version>,
    pub clauses: Vec<Clause>,
}

impl Function {
    /// A student's files with the driver, or else refused.
    pub fn source(&self, mut source: Source) -> Result<Source> {
        let found = Dialect::of(&source.language.id).and_then(|dialect| Some((dialect, self.versions.get(&dialect)?)));
        let Some((dialect, version)) = found else {
            let offered = Dialect::ALL.iter().filter(|(dialect, ..)| self.versions.contains_key(dialect));
            let names: Vec<_> = offered.map(|(_, _, name, _)| *name).collect();
            let why = format!("this problem asks for the source of a function in {}", names.join(" or "));
            return Ok(source.refused(why));
        };
        let heading = &version.written.heading;
        let site = match Site::find(&source, dialect, &version.names)? {
            Ok(site) => site,
            Err(others) => {
                let (name, hint) = (&version.names[0], text::suggestion(&version.names[0], others));
                let hint = hint.replace("did you mean", "is that what you meant by");
                return Ok(source.refused(format!("there is no function `{name}`{hint}\nIt must be: {heading}")));
            }
        };
        source.fitting.advice = Some(match site.unclosed_line {
            Some(line) => format!("The `{{` on line {line} of {} is never closed.", site.file),
            None => format!("The function cannot be called with the signature that it has. It must be: {heading}"),
        });
        match dialect {
            Dialect::C | Dialect::Cpp => c::fit(&mut source, &site, &version.written, dialect)?,
            Dialect::Java => java::fit(&mut source, &site, &version.written),
            Dialect::Python => python::fit(&mut source, &site, &version.written),
            Dialect::Rust => rust::fit(&mut source, &site, &version.written),
        }
        source.files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(source)
    }

    /// Every spelling of its name.
    pub fn names(&self) -> Vec<String> {
        self.versions.values().flat_map(|version| version.names.clone()).collect()
    }

    /// A student may hand a driver back, beside their own work.
    pub fn is_driver(&self, file: &SourceFile) -> bool {
        self.versions.values().any(|version| version.driver_file.as_ref() == Some(&file.name))
    }

    /// The file that a student starts from, for each language.
    pub fn starters(&self) -> Vec<SourceFile> {
        let starter = |(dialect, _, _, name): &(_, _, _, &str)| {
            Some(SourceFile::new(*name, &*self.versions.get(dialect)?.written.starter))
        };
        Dialect::ALL.iter().filter_map(starter).collect()
    }
}

/// Replaces the text of the file that defines the function.
fn rewrite(source: &mut Source, site: &Site, code: &str) {
    source.files.iter_mut().filter(|file| file.name == site.file).for_each(|file| file.data = code.into());
}
