//! The `input:` key as it was typed. The comments on fields are what editors show.

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::raw_forms::{Names, Of};

/// The lines of the input, in order. Several keys in one entry share the line.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RawInput(pub(super) Vec<RawLine>);

pub(super) type RawLine = IndexMap<String, RawVariable>;

/// Kept as typed: YAML would make `1e9` a float and `01` a number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Text(#[schemars(extend("type" = ["string", "number"]))] pub String);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Type {
    Int,
    Float,
    String,
    Choice,
    Literal,
    Earlier,
    List,
    Permutation,
    Grid,
    Tree,
    #[serde(rename = "binary_tree")]
    BinaryTree,
    Graph,
    Repeat,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a description such as `{ type: int, min: 1, max: 100 }`")]
pub(super) struct RawVariable {
    pub r#type: Type,
    /// The least value, item or cell: an expression over earlier variables.
    pub min: Option<Text>,
    /// The greatest value, item or cell: an expression over earlier variables.
    pub max: Option<Text>,
    /// Digits after the point. 6 for a float unless given; makes a list or grid one of floats.
    pub decimals: Option<u32>,
    /// The number of items: an expression, or a range such as `1..100` when the input does not state it.
    pub length: Option<Text>,
    /// The characters allowed, with ranges: `ab`, `a-z0-9`, `".#"`. A string's default is `a-z`.
    pub alphabet: Option<Text>,
    /// A regular expression that the whole string matches.
    pub pattern: Option<Text>,
    /// The words of a choice, each perhaps with the variables that follow it. For `earlier`, a variable's name.
    pub of: Option<Of>,
    /// The words of a literal.
    pub text: Option<Text>,
    /// No two items or repetitions are equal. A repeat may name the variables that count.
    pub distinct: Option<Names>,
    /// No item or repetition is less than the one before. A repeat may name the variables that count.
    pub sorted: Option<Names>,
    /// Sorted with the greatest first.
    pub descending: Option<bool>,
    /// The value, word or line that follows the last item or repetition.
    pub until: Option<Text>,
    /// A name for the position of an item or repetition, counted from 1.
    pub index: Option<String>,
    /// The number of the first node, or the least item of a permutation. 1 unless given.
    pub first: Option<u32>,
    /// The number of lines of a grid.
    pub rows: Option<Text>,
    /// The number of cells on each line of a grid.
    pub columns: Option<Text>,
    /// The number of nodes of a tree or graph.
    pub nodes: Option<Text>,
    /// The number of edges of a graph, one a line.
    pub edges: Option<Text>,
    /// An edge leads from its first node to its second; in a tree, away from the first node.
    pub directed: Option<bool>,
    /// No loops and no repeated edges. True unless given.
    pub simple: Option<bool>,
    /// The graph is in one piece, directions aside.
    pub connected: Option<bool>,
    /// The graph has no cycle.
    pub acyclic: Option<bool>,
    /// Each edge ends with a weight in this range.
    pub weights: Option<RawWeights>,
    /// The variables that follow the two nodes of each edge.
    pub with: Option<RawLine>,
    /// No edge names its higher node first.
    pub lower_first: Option<bool>,
    /// The tree is one line that gives an earlier node as the parent of each node but the first.
    pub parents: Option<bool>,
    /// The number of repetitions: an expression, or a range such as `1..50` when the input does not state it.
    pub count: Option<Text>,
    /// The lines to repeat, written like `input`.
    pub lines: Option<RawInput>,
    /// The variables to repeat within one line.
    pub words: Option<RawLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a range such as `{ min: 1, max: 100 }`")]
pub(super) struct RawWeights {
    pub min: Text,
    pub max: Text,
    /// Digits after the point.
    pub decimals: Option<u32>,
}

impl Type {
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}

impl RawVariable {
    /// The keys that were typed, with their values.
    pub fn given(&self) -> Vec<(String, Value)> {
        let Ok(Value::Object(keys)) = serde_json::to_value(self) else { unreachable!("a struct is an object") };
        let given = keys.into_iter().filter(|(key, value)| key != "type" && !value.is_null());
        given.sorted_by(|a, b| a.0.cmp(&b.0)).collect()
    }
}
