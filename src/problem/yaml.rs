//! Reading YAML safely, and pointing at the place of a fault. The only module that knows `serde_yaml`.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use regex_lite::Regex;
use serde::Deserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::text;
use crate::units::ByteSize;

const MAX_SIZE: ByteSize = ByteSize::mib(1);
/// Aliases can make a small file stand for a huge value.
const MAX_VALUES: usize = 200_000;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(path, text::read(path, MAX_SIZE)?)
    }

    /// Refuses what is too large or too deep, and a key that is given twice.
    pub fn new(path: &Path, text: String) -> Result<Self> {
        let document = Self { path: path.into(), text };
        // The parser takes quadratic time over open brackets, before it counts them.
        let mut depth = 0usize;
        for byte in document.text.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(str::bytes) {
            depth = (depth + usize::from(b"[{".contains(&byte))).saturating_sub(usize::from(b"]}".contains(&byte)));
            anyhow::ensure!(depth <= MAX_DEPTH, "{}: brackets are nested more than {MAX_DEPTH} deep", path.display());
        }
        document.parser().deserialize_any(Guard(&Cell::new(MAX_VALUES))).map_err(|error| document.explain(&error))?;
        Ok(document)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(self.parser()).map_err(|error| self.explain(&error))
    }

    /// For a file whose values are text: the parser would turn `0x1F` into `31`, and `+5` into `5`.
    pub fn refuse_respelt_integers(&self) -> Result<()> {
        let pattern = Regex::new(r#"(?m):[ \t]+(\+\d+|[-+]?0[xob][[:xdigit:]]+|-0)[ \t]*(?:[,}#]|\r?$)"#)?;
        let numbers = pattern.captures_iter(&self.text).filter_map(|found| found.get(1));
        // Inside a text it is no value of its own, and the parser keeps it as it is.
        let all = format!("{:?}", self.parse::<serde_yaml::Value>()?);
        let Some(number) = numbers.into_iter().find(|number| !all.contains(&format!(": {}", number.as_str()))) else {
            return Ok(());
        };
        let before = &self.text[..number.start()];
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        Err(point_at(
            &self.path,
            &self.text,
            before.matches('\n').count() + 1,
            column,
            "put this in quotes, to keep its spelling",
        ))
    }

    pub fn has(&self, path: &[&str]) -> bool {
        self.parser().deserialize_any(Walk(path)).is_err()
    }

    /// An error about the value at `path`, or about its nearest parent that the file has.
    pub fn fault(&self, path: &[&str], message: impl fmt::Display) -> Error {
        // Values carry no position, so walk there again and fail on purpose.
        let find = |depth| self.parser().deserialize_any(Walk(&path[..depth])).err()?.location();
        let key: String =
            path.iter().map(|step| step.parse::<usize>().map_or(format!(".{step}"), |at| format!("[{at}]"))).collect();
        let message =
            if path.is_empty() { message.to_string() } else { format!("{}: {message}", key.trim_start_matches('.')) };
        self.at((1..=path.len()).rev().find_map(find), &message)
    }

    fn parser(&self) -> serde_yaml::Deserializer<'_> {
        serde_yaml::Deserializer::from_str(&self.text)
    }

    fn explain(&self, error: &serde_yaml::Error) -> Error {
        let mut message = error.to_string();
        if let Some(place) = error.location() {
            message = message.replacen(&format!(" at line {} column {}", place.line(), place.column()), "", 1);
        }
        if message.contains("cannot start any token") && self.text.contains('\t') {
            message += "; indent YAML with spaces, not tabs";
        }
        self.at(error.location(), &with_suggestion(&message))
    }

    fn at(&self, place: Option<serde_yaml::Location>, message: &str) -> Error {
        match place {
            Some(place) => point_at(&self.path, &self.text, place.line(), place.column(), message),
            None => anyhow!("{}: {message}", self.path.display()),
        }
    }
}

/// `file:line:column: message`, and the line with a mark under the column.
pub fn point_at(path: &Path, text: &str, line: usize, column: usize, message: &str) -> Error {
    let source = text.lines().nth(line - 1).unwrap_or_default();
    let skipped = column.saturating_sub(80);
    let source: String = source.chars().skip(skipped).take(160).collect();
    let (pad, width) = (line.to_string().len(), column - skipped);
    anyhow!("{}:{line}:{column}: {message}\n  {line} | {source}\n  {:pad$} | {:>width$}", path.display(), "", "^")
}

/// Adds "did you mean" to serde's "unknown field `x`, expected one of `a`, `b`".
pub fn with_suggestion(message: &str) -> String {
    let unknown = ["unknown field ", "unknown variant "].iter().find_map(|start| message.split_once(start));
    let mut names = unknown.into_iter().flat_map(|(_, names)| names.split('`').skip(1).step_by(2));
    let suggestion =
        names.next().filter(|_| !message.contains("did you mean")).map(|typed| text::suggestion(typed, names));
    message
        .replace("unknown field", "unknown key")
        .replace("unknown variant", "unknown value")
        .replace("missing field", "missing key")
        + &suggestion.unwrap_or_default()
}

/// Gives a value of any type to a visitor.
struct Any<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Any<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

/// Visits every value, within a budget.
#[derive(Clone, Copy)]
struct Guard<'a>(&'a Cell<usize>);

impl Guard<'_> {
    fn spend<E: de::Error>(self, text: &str) -> Result<(), E> {
        let left = self.0.get().checked_sub(1 + text.len() / 64);
        self.0.set(left.ok_or_else(|| E::custom(format!("the file stands for more than {MAX_VALUES} values")))?);
        Ok(())
    }
}

macro_rules! visit_scalars {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $kind) -> Result<(), E> {
            self.spend(&value.to_string())
        })*
    };
}

impl<'de> Visitor<'de> for Guard<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a plain value; put text that starts with `!` in quotes")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.spend("")
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.spend("")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Any(self))?.is_some() {}
        self.spend("")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut keys = BTreeSet::new();
        while map.next_key_seed(NewKey(self, &mut keys))?.is_some() {
            map.next_value_seed(Any(self))?;
        }
        self.spend("")
    }
}

/// Fails while the parser is still at the key, so that the error points at it.
struct NewKey<'a>(Guard<'a>, &'a mut BTreeSet<String>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<(), E> {
        if self.1.insert(key.into()) {
            self.0.spend(key)
        } else {
            Err(E::custom(format!("`{key}` is given twice; keep one")))
        }
    }
}

/// Follows a path, and fails at its end.
struct Walk<'a>(&'a [&'a str]);

impl<'de> Visitor<'de> for Walk<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("here"))?;
        let mut before = step.parse().unwrap_or(usize::MAX);
        while before > 0 && items.next_element::<IgnoredAny>()?.is_some() {
            before -= 1;
        }
        items.next_element_seed(Any(Walk(rest)))?;
        // The parser takes an item that is left unread for an error.
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| de::Error::custom("here"))?;
        while let Some(key) = map.next_key::<String>()? {
            if key == *step { map.next_value_seed(Any(Walk(rest))) } else { map.next_value::<IgnoredAny>().map(drop) }?;
        }
        Ok(())
    }
}
