//! `problem.yaml` as it is typed.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Protocol, Scoring};
use crate::input::RawInput;
use crate::kinds::function::RawFunction;
use crate::kinds::proof::RawProof;

/// A problem for `judge`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "keys such as `name`, `reference` and `input`")]
pub struct RawSpec {
    /// The title. The folder's name, by default.
    pub name: Option<String>,
    /// Another problem, whose keys and tests this one takes over.
    pub extends: Option<String>,
    /// The solution that computes the answers: a file or a folder, in any language.
    pub reference: Option<String>,
    /// A program that reads `SEED SIZE GROUP` and prints one input, for inputs that `input` cannot describe.
    pub generator: Option<String>,
    /// A program that reads an input and exits with 0 if it is legal.
    pub validator: Option<String>,
    /// How many tests are generated.
    pub tests: Option<RawCounts>,
    /// The names of hand-written tests that students may see, as they see samples.
    pub public: Option<Vec<String>>,
    pub limits: Option<RawLimits>,
    /// The input, an entry for each line.
    pub input: Option<RawInput>,
    /// Conditions that every input meets.
    pub require: Option<Vec<String>>,
    /// Scored groups of tests. Without them there is one, worth 100.
    #[schemars(with = "Option<std::collections::BTreeMap<String, RawGroup>>")]
    pub groups: Option<IndexMap<String, RawGroup>>,
    /// How an output is compared with its answer. Token by token and case-sensitively, by default.
    pub compare: Option<OrWords<RawCompare>>,
    /// Students hand in this function, and not a whole program.
    pub function: Option<RawFunction>,
    /// Students hand in a C starter with a proof added. It takes the place of tests.
    pub proof: Option<RawProof>,
    /// Build C and C++ submissions with AddressSanitizer and UndefinedBehaviorSanitizer.
    pub sanitize: Option<bool>,
    /// Every test is meant to have the same answer.
    pub constant_answer: Option<bool>,
    /// The files in `samples/` and `tests/` are used byte for byte, whatever their encoding and line ends.
    pub verbatim: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "counts, like `{ public: 6, hidden: 68 }`")]
pub struct RawCounts {
    /// Tests that students may see, shared among the groups. 6 by default.
    pub public: Option<u16>,
    /// Hidden tests, shared among the groups. 68 by default. The bounds are tested even if that takes more.
    pub hidden: Option<u16>,
    /// The most runs of the reference spent on finding rare answers at each size. 256 by default.
    pub search: Option<u16>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "limits, like `{ time: 1s, memory: 256MiB }`")]
pub struct RawLimits {
    /// CPU time for one test, like `1s` or `500ms`, before the language's time factor.
    pub time: Option<String>,
    /// Resident memory, like `256MiB`.
    pub memory: Option<String>,
    /// Standard output, like `64MiB`.
    pub output: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a group, like `{ points: 40, require: [n <= 10] }`")]
pub struct RawGroup {
    pub points: f64,
    /// Conditions that the group's inputs meet, besides the problem's.
    #[serde(default)]
    pub require: Vec<String>,
    #[serde(default)]
    pub scoring: Scoring,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RawCompare {
    /// Letter case does not matter.
    pub ignore_case: bool,
    /// Every byte matters, spaces and line ends too.
    pub exact: bool,
    /// The absolute or relative error that a number may have, like `1e-6`.
    pub tolerance: Option<f64>,
    /// A program that decides whether an output is right: a file or a folder, in any language.
    pub checker: Option<String>,
    /// A program that talks to the submission, and decides.
    pub interactor: Option<String>,
    /// How the checker and the interactor are called. `kattis`, by default.
    pub protocol: Option<Protocol>,
    /// How often a `kattis` checker or interactor may have the submission run on one test. Once, by default.
    pub passes: Option<u32>,
}

/// A map whose switches may also be given by name: `ignore_case` is `{ ignore_case: true }`.
#[derive(Clone, Debug, Default)]
pub struct OrWords<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OrWords<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(std::marker::PhantomData<T>);

        impl<T> Either<T> {
            fn switches<'de, E: de::Error>(words: Vec<String>) -> Result<T, E>
            where
                T: Deserialize<'de>,
            {
                T::deserialize(de::value::MapDeserializer::new(words.into_iter().map(|word| (word, true))))
            }
        }

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a word like `ignore_case`, or a map like `{ tolerance: 1e-6 }`")
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<T, E> {
                Self::switches(vec![word.into()])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<T, A::Error> {
                Self::switches(Vec::deserialize(de::value::SeqAccessDeserializer::new(words))?)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
                T::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Either(std::marker::PhantomData)).map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for OrWords<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}OrWords", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let word = json_schema!({ "type": "string" });
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), word, { "type": "array", "items": word }] })
    }
}
