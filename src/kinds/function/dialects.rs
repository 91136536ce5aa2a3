//! The list of languages in which code can be called.

use super::driver::Dialect;
use super::{c, cpp, java, python, rust};
use crate::language::Source;

pub const DIALECTS: [&Dialect; 5] = [&c::C, &cpp::CPP, &java::JAVA, &python::PYTHON, &rust::RUST];

pub fn dialect_of(source: &Source) -> Option<&'static Dialect> {
    DIALECTS.into_iter().find(|dialect| Some(dialect.grammar) == source.language.grammar())
}
