//! One call in a driver, in any language: the arguments go in, and what came of it is printed.

use itertools::Itertools;

use super::code::quoted;
use super::driver::{Dialect, Prepared};
use super::signature::{Argument, Signature};

/// What is printed in place of the results.
pub const THROWS: &str = "throws an error";
/// The line between two values whose lengths are not fixed, without which `1 2, 3` would be the same as `1, 2 3`.
const DIVIDER: &str = "--";

pub struct Call<'a> {
    pub signature: &'a Signature,
    pub callee: &'a str,
    /// An argument that comes before the others.
    pub object: Option<&'a str>,
    /// What is printed first, if anything is printed.
    pub label: &'a str,
    /// Whether nothing is read after it.
    pub is_last: bool,
}

/// The variable that a driver keeps an argument in.
pub fn local(argument: &Argument) -> String {
    format!("judge_{}", argument.variable)
}

impl Call<'_> {
    pub fn write(&self, dialect: &Dialect) -> String {
        let signature = self.signature;
        let say = |text: &str| (dialect.say)(&quoted(text));
        let Prepared { mut statements, expressions } = (dialect.arguments)(signature);
        statements.extend(dialect.style.release.filter(|_| self.is_last).map(String::from));
        if signature.prints() && !self.label.is_empty() {
            statements.push(say(self.label));
        }
        let arguments = self.object.map(String::from).into_iter().chain(expressions).join(", ");
        let results = (dialect.results)(signature, &format!("{}({arguments})", self.callee));

        let mut body = results.statements;
        let values = results.expressions.into_iter().chain(signature.changed().map(local));
        let is_divided = signature.printed().filter(|it| !it.is_one_word()).count() > 1;
        for (index, (r#type, value)) in signature.printed().zip(values).enumerate() {
            if index > 0 {
                body.push(say(&if is_divided { format!("\n{DIVIDER}\n") } else { "\n".into() }));
            }
            body.push((dialect.print)(r#type, &value));
        }
        match &signature.throws {
            Some(errors) => {
                let error = errors.get(dialect.id).map(String::as_str);
                statements.push((dialect.catch)(&body.join("\n"), error, &say(THROWS)));
            }
            None => statements.extend(body),
        }
        if signature.prints() {
            statements.push(say("\n"));
        }
        statements.join("\n") + "\n"
    }
}
