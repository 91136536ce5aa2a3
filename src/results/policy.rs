//! What a problem says about late work, attempts and manual points. Results keep it, so that a report can apply it again.

use jiff::civil::DateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::units::Points;

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    /// The last second that is on time, in the LMS's time zone.
    pub due: Option<DateTime>,
    /// Without it, lateness is only shown.
    pub late: Option<LateRule>,
    pub attempt: AttemptRule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LateRule {
    /// The share of the points possible that each day begun costs.
    pub per_day: f64,
    pub grace_seconds: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttemptRule {
    /// The latest with work on the problem.
    #[default]
    Latest,
    /// The one with the best final score.
    Best,
    /// The latest that is on time or, if none is, the latest.
    OnTime,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupInfo {
    pub name: String,
    pub max_score: Points,
    /// Whether the teacher gives its points.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
}
