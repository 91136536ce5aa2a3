//! What a plan asks of one variable, and of an input's size.

use super::graph_shape::GraphShape;
use super::pattern::{Arrangement, Pattern, Window};
use super::phrase::Phrase;
use super::pick::{self, Pick};
use crate::expr::VariableId;

/// How large an input is or, if it has no sizes, its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scale {
    Tiny,
    Small,
    Middle,
    Large,
    Full,
}

impl Scale {
    pub const ALL: [Self; 5] = [Self::Tiny, Self::Small, Self::Middle, Self::Large, Self::Full];

    pub fn pick(self) -> Pick {
        match self {
            Self::Tiny => Pick::Between(3, 8),
            Self::Small => Pick::Between(9, 31),
            Self::Middle => Pick::Middling,
            Self::Large => Pick::Percent(25, 99),
            Self::Full => pick::HIGHEST,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Wish {
    /// For a number. Without one, a number on repeated lines follows the pattern.
    pub pick: Option<Pick>,
    pub pattern: Pattern,
    /// For text. It is laid over the pattern.
    pub phrase: Option<Phrase>,
    pub graph_shape: GraphShape,
    /// A number that is so many times another, plus an offset: the edges of a graph by its nodes.
    pub tied_to: Option<(VariableId, i128, i128)>,
}

impl Wish {
    pub const ANY: Self =
        Self { pick: None, pattern: Pattern::RANDOM, phrase: None, graph_shape: GraphShape::RANDOM, tied_to: None };

    pub const fn of(pick: Pick) -> Self {
        Self { pick: Some(pick), ..Self::ANY }
    }

    /// Random values from that window.
    pub const fn within(window: Window) -> Self {
        Self { pattern: Pattern::new(Arrangement::Random, window), ..Self::ANY }
    }

    pub fn is_for_close_values(&self) -> bool {
        matches!(self.pick, Some(Pick::Close(_))) || matches!(self.pattern.window, Window::Cluster(_))
    }

    pub const fn saying(phrase: Phrase) -> Self {
        Self { phrase: Some(phrase), ..Self::ANY }
    }
}
