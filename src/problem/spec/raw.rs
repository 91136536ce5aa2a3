//! `problem.yaml` as it is typed.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::input::RawInput;
use crate::kinds::function::RawFunction;
use crate::kinds::proof::RawProof;
use crate::problem::checked::Counts;
use crate::problem::groups::Scoring;
use crate::test::Protocol;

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
    pub tests: Option<Counts>,
    /// The names of hand-written tests that students may see, as they see samples.
    pub public: Option<Vec<String>>,
    /// The names of hand-written tests, in the order in which they are judged.
    pub order: Option<Vec<String>>,
    pub limits: Option<RawLimits>,
    /// The input, an entry for each line.
    pub input: Option<RawInput>,
    /// Conditions that every input meets.
    pub require: Option<Vec<String>>,
    /// Scored groups of tests. Without them there is one, worth 100.
    #[schemars(with = "Option<std::collections::BTreeMap<String, RawGroup>>")]
    pub groups: Option<IndexMap<String, RawGroup>>,
    /// How an output is compared with its answer. Token by token and case-sensitively, by default.
    pub compare: Option<RawCompareOrWords>,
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

impl RawSpec {
    /// Takes over the keys that it lacks, and so each of the limits.
    pub fn extending(self, parent: Self) -> Self {
        let (own, other) = (self.limits.unwrap_or_default(), parent.limits.unwrap_or_default());
        let limits = Some(RawLimits {
            time: own.time.or(other.time),
            memory: own.memory.or(other.memory),
            output: own.output.or(other.output),
        });
        macro_rules! nearest {
            ($($key:ident)*) => { Self { limits, $($key: self.$key.or(parent.$key),)* } };
        }
        nearest!(name extends reference generator validator tests public input require groups compare function proof
            order sanitize constant_answer verbatim)
    }

    /// A proof is about all inputs, so it keeps nothing that makes or judges tests.
    pub fn for_its_kind(self) -> Self {
        match self.proof {
            Some(_) => Self { name: self.name, proof: self.proof, ..Self::default() },
            None => self,
        }
    }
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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a group, like `{ points: 40, require: [n <= 10] }`")]
pub struct RawGroup {
    pub points: f64,
    /// Conditions that the group's inputs meet, besides the problem's.
    #[serde(default)]
    pub require: Vec<String>,
    #[serde(default)]
    pub scoring: Scoring,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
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
pub struct RawCompareOrWords(pub RawCompare);

impl<'de> Deserialize<'de> for RawCompareOrWords {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CompareVisitor).map(Self)
    }
}

struct CompareVisitor;

impl<'de> Visitor<'de> for CompareVisitor {
    type Value = RawCompare;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a word like `ignore_case`, or a map like `{ tolerance: 1e-6 }`")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<RawCompare, E> {
        self.visit_map(MapDeserializer::new([(word, true)].into_iter()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<RawCompare, A::Error> {
        let words = Vec::<String>::deserialize(SeqAccessDeserializer::new(words))?;
        self.visit_map(MapDeserializer::new(words.into_iter().map(|word| (word, true))))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<RawCompare, A::Error> {
        RawCompare::deserialize(MapAccessDeserializer::new(map))
    }
}

impl JsonSchema for RawCompareOrWords {
    fn schema_name() -> Cow<'static, str> {
        "RawCompareOrWords".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let word = json_schema!({ "type": "string" });
        json_schema!({ "anyOf": [generator.subschema_for::<RawCompare>(), word, { "type": "array", "items": word }] })
    }
}
