//! What each language must provide for a function to be called in it.

use anyhow::Result;

use super::definition::Definition;
use super::signature::Signature;
use crate::language::Source;
use crate::syntax::Grammar;

/// In a driver, this word stands for the student's function.
pub const CALLEE: &str = "FUNCTION";

/// The function in one language, as `judge` or the setter has written it.
#[derive(Clone, Debug, Default)]
pub struct Code {
    /// The function's first line.
    pub heading: String,
    pub starter: String,
    /// Defines `judge_drive`, which calls [`CALLEE`].
    pub driver: String,
}

#[derive(Debug)]
pub struct Dialect {
    pub grammar: Grammar,
    /// Its key in a spec.
    pub id: &'static str,
    pub name: &'static str,
    pub starter_file: &'static str,
    /// Whether `twoSum` is more usual than `two_sum`.
    pub prefers_camel_case: bool,
    /// Writes the code for a signature and the function's name.
    pub write: fn(&Signature, &str) -> Code,
    /// Makes a whole program of the student's files.
    pub add_driver: fn(&mut Source, &Definition, &Code) -> Result<()>,
}
