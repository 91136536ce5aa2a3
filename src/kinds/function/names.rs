//! The names of functions and methods, as each language spells them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::dialects::DIALECTS;
use super::driver::Dialect;
use crate::input::Fault;
use crate::text;

/// Checks that the keys of the map at `path` are languages with drivers.
pub fn check_languages(by_language: &BTreeMap<String, String>, path: &[&str]) -> Result<(), Fault> {
    let ids = DIALECTS.map(|dialect| dialect.id);
    match by_language.keys().find(|id| !ids.contains(&id.as_str())) {
        Some(id) => Err(Fault::at(&[path, &[id]].concat(), format!("`{id}` is not one of {}", ids.join(", ")))),
        None => Ok(()),
    }
}

pub fn check(name: &str, path: &[&str]) -> Result<(), Fault> {
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !text::is_identifier(name) || name == "main" {
        return Err(Fault::at(path, "a name is letters, digits and `_`, and is not `main`"));
    }
    Ok(())
}

/// Checks the `names` key beneath `path`.
pub fn check_others(names: &BTreeMap<String, String>, path: &[&str]) -> Result<(), Fault> {
    check_languages(names, &[path, &["names"]].concat())?;
    names.iter().try_for_each(|(id, name)| check(name, &[path, &["names", id]].concat()))
}

/// Those that are accepted, the usual one first.
pub fn spellings(others: &BTreeMap<String, String>, name: &str, dialect: &Dialect) -> Vec<String> {
    let (snake, camel) = (snake_case(name), camel_case(name));
    let both = if dialect.prefers_camel_case { [camel, snake] } else { [snake, camel] };
    let usable = |name: String| if dialect.keywords.split(' ').contains(&*name) { name + "_" } else { name };
    others.get(dialect.id).cloned().into_iter().chain(both).chain([name.into()]).map(usable).collect()
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (previous, c) in with_previous(name) {
        let starts_word = c.is_ascii_uppercase() && (previous.is_ascii_lowercase() || previous.is_ascii_digit());
        snake.extend(starts_word.then_some('_'));
        snake.push(c.to_ascii_lowercase());
    }
    snake
}

pub fn camel_case(name: &str) -> String {
    let letters = with_previous(name).filter(|(_, c)| *c != '_');
    letters.map(|(previous, c)| if previous == '_' { c.to_ascii_uppercase() } else { c }).collect()
}

/// Equal for all spellings of a name.
pub fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

fn with_previous(name: &str) -> impl Iterator<Item = (char, char)> {
    [' '].into_iter().chain(name.chars()).zip(name.chars())
}
