//! Keys of `input` that may be typed in several forms. An untagged enum would lose how a word such as `01` was typed.

use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::raw::{RawLine, Text};

/// `true` for every variable, or some by name.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true or false; a `repeat` may also name variables, like `x` or `[x, y]`")]
pub(super) enum Names {
    All(bool),
    One(String),
    Some(Vec<String>),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Of {
    Name(String),
    Words(Vec<Text>),
    Alternatives(IndexMap<String, Following>),
}

/// The variables that follow one word of a choice.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(with = "Option<RawLine>")]
pub(super) struct Following(pub RawLine);

impl<'de> Deserialize<'de> for Of {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OfVisitor)
    }
}

struct OfVisitor;

impl<'de> Visitor<'de> for OfVisitor {
    type Value = Of;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("words such as `[push, pop]`, or the name of a variable")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Of, E> {
        Ok(Of::Name(name.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<Of, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(words)).map(Of::Words)
    }

    fn visit_map<A: MapAccess<'de>>(self, words: A) -> Result<Of, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(words)).map(Of::Alternatives)
    }
}

/// No variables are written as an empty text, since an exported spec leaves out empty mappings.
impl Serialize for Following {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_empty() { serializer.serialize_str("") } else { self.0.serialize(serializer) }
    }
}

impl<'de> Deserialize<'de> for Following {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FollowingVisitor).map(Self)
    }
}

struct FollowingVisitor;

impl<'de> Visitor<'de> for FollowingVisitor {
    type Value = RawLine;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("the variables after this word, like `{ x: { type: int, min: 1, max: 9 } }`, or `{}`")
    }

    fn visit_unit<E: Error>(self) -> Result<RawLine, E> {
        Ok(RawLine::new())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<RawLine, E> {
        if text.is_empty() { self.visit_unit() } else { Err(E::invalid_type(serde::de::Unexpected::Str(text), &self)) }
    }

    fn visit_map<A: MapAccess<'de>>(self, variables: A) -> Result<RawLine, A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(variables))
    }
}
