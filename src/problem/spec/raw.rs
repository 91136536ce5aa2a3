//! `problem.yaml` as it is typed.

use std::borrow::Cow;
use std::fmt;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqAccessDeserializer};
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::input::RawInput;
use crate::kinds::class::RawClass;
use crate::kinds::function::{RawFunction, RawFunctions};
use crate::kinds::proof::RawProof;
use crate::kinds::unit::RawUnit;
use crate::language::{Leaks, Sanitize, notebook};
use crate::problem::checked::Counts;
use crate::problem::groups::Scoring;
use crate::results::AttemptRule;
use crate::rules::CodeRules;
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
    /// The last minute or day that is on time, in the LMS's time zone, like `2027-01-15 23:59`.
    pub due: Option<String>,
    /// What late work costs. Without it, lateness is only shown.
    pub late: Option<RawLate>,
    /// Which of a student's attempts counts.
    pub attempt: Option<AttemptRule>,
    /// How an output is compared with its answer. Token by token and case-sensitively, by default.
    pub compare: Option<RawCompareOrWords>,
    /// Students hand in this function, and not a whole program.
    pub function: Option<RawFunction>,
    /// Students hand in these functions, in one file. Each has a group of its name. It takes the place of `input`.
    pub functions: Option<RawFunctions>,
    /// Students hand in this class, which is tested by sequences of calls. It takes the place of `input`.
    pub class: Option<RawClass>,
    /// Students hand in a C starter with a proof added. It takes the place of tests.
    pub proof: Option<RawProof>,
    /// Students hand in code for the unit tests in `samples/` and `tests/`, which are written for this framework.
    pub unit: Option<RawUnit>,
    /// The only languages that it takes, like `[c]`, or with its own settings: `{ c: { compile: make } }`.
    #[schemars(with = "Option<serde_json::Value>")]
    pub languages: Option<ListOrMap<toml::Table>>,
    /// The student's files that count: names, patterns like `src/*.rs`, or folders like `src/`.
    pub submit: Option<Vec<String>>,
    /// The file that the program starts in, where several of those in `provided/` could be meant.
    pub start: Option<String>,
    /// The command line: variables of `input`, and words like `-n` or `out.txt`.
    pub arguments: Option<Vec<String>>,
    /// The file that takes the place of standard input, like `[in.txt]`, or each file's variables: `{ in.raw: [a as i16] }`.
    #[schemars(with = "Option<serde_json::Value>")]
    pub files: Option<ListOrMap<Vec<String>>>,
    /// Files that are compared with the reference's: names, or patterns like `*.jpg`.
    pub writes: Option<Vec<String>>,
    /// The exit codes that the reference may end with on a generated test. A submission must end with the same.
    pub exits: Option<Vec<i32>>,
    /// What the code may not use, and what it must. Breaking a rule is a compile error.
    pub rules: Option<CodeRules>,
    /// Build C and C++ submissions with AddressSanitizer and UndefinedBehaviorSanitizer: `true`, or `{ leaks: true }`.
    #[schemars(with = "Option<serde_json::Value>")]
    pub sanitize: Option<RawSanitize>,
    /// Every test is meant to have the same answer.
    pub constant_answer: Option<bool>,
    /// The files in `samples/` and `tests/` are used byte for byte, whatever their encoding and line ends.
    pub verbatim: Option<bool>,
}

impl RawSpec {
    /// Takes over the keys that it lacks, and so each of the limits. `due` is each problem's own.
    pub fn extending(self, parent: Self) -> Self {
        let (own, other) = (self.limits.unwrap_or_default(), parent.limits.unwrap_or_default());
        let limits = Some(RawLimits {
            time: own.time.or(other.time),
            memory: own.memory.or(other.memory),
            output: own.output.or(other.output),
        });
        macro_rules! nearest {
            ($($key:ident)*) => { Self { limits, due: self.due, $($key: self.$key.or(parent.$key),)* } };
        }
        nearest!(name extends reference generator validator tests public input require groups compare function class
            functions proof unit languages submit start arguments files writes exits rules order sanitize
            constant_answer verbatim late attempt)
    }

    /// `submit`, as the files are named in a build.
    pub fn submitted(&self) -> Vec<String> {
        self.submit.iter().flatten().map(|name| notebook::converted_name(&name.replace('\\', "/"))).collect()
    }

    /// A proof is about all inputs, so it keeps nothing that makes or judges tests.
    pub fn for_its_kind(self) -> Self {
        if self.proof.is_none() {
            return self;
        }
        let Self { name, proof, due, late, attempt, groups, .. } = self;
        let manual = groups.into_iter().flatten().filter(|(_, group)| group.scoring == Scoring::Manual);
        let all = RawGroup { points: 100.0, ..RawGroup::default() };
        let groups = Some([("all".into(), all)].into_iter().chain(manual).collect());
        Self { name, proof, due, late, attempt, groups, ..Self::default() }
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

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a rule, like `{ per_day: 10%, grace: 15m }`")]
pub struct RawLate {
    /// The share of the points possible that each day begun costs, like `10%`.
    pub per_day: String,
    /// How long after `due` work is still on time, like `15m`. Days are counted from its end.
    pub grace: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a group, like `{ points: 40, require: [n <= 10] }`")]
pub struct RawGroup {
    pub points: f64,
    /// Conditions that the group's inputs meet, besides the problem's.
    #[serde(default)]
    pub require: Vec<String>,
    #[serde(default)]
    pub scoring: Scoring,
    /// Patterns for the names of its hand-written or unit tests, like `test_push*`. A group without any takes the rest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
    /// Breaking one of these costs the group's points.
    #[serde(default, skip_serializing_if = "CodeRules::is_empty")]
    pub rules: CodeRules,
}

/// A map, or a list of its keys alone.
#[derive(Clone, Debug)]
pub struct ListOrMap<V>(pub IndexMap<String, Option<V>>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for ListOrMap<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(IndexMap::new()))
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for ListOrMap<V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of names, or a map")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self([(name.into(), None)].into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Self, A::Error> {
        let names = Vec::<String>::deserialize(SeqAccessDeserializer::new(names))?;
        Ok(Self(names.into_iter().map(|name| (name, None)).collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        IndexMap::deserialize(MapAccessDeserializer::new(map)).map(Self)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "`true`, `{ leaks: true }` or `{ leaks: all }`")]
pub enum RawSanitize {
    Switch(bool),
    Lost { leaks: bool },
    All { leaks: AllLeaks },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AllLeaks {
    All,
}

impl RawSanitize {
    pub fn checked(&self) -> Option<Sanitize> {
        let leaks = match self {
            Self::Switch(false) => return None,
            Self::Switch(true) | Self::Lost { leaks: false } => Leaks::None,
            Self::Lost { leaks: true } => Leaks::Lost,
            Self::All { .. } => Leaks::All,
        };
        Some(Sanitize { leaks })
    }

    pub fn of(sanitize: Sanitize) -> Self {
        match sanitize.leaks {
            Leaks::None => Self::Switch(true),
            Leaks::Lost => Self::Lost { leaks: true },
            Leaks::All => Self::All { leaks: AllLeaks::All },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prompts {
    /// Input arrives as from a keyboard, and what the program prints to ask for it does not count.
    Ignore,
    /// They are output like any other.
    Count,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RawCompare {
    /// Spaces and line ends only separate tokens.
    pub tokens: bool,
    /// Spaces at the start of a line and inside it count, and those at its end do not.
    pub lines: bool,
    /// Whether prompts count. They do, by default.
    pub prompts: Option<Prompts>,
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
