//! What a description is lowered into. Whatever reads, writes or draws an input walks only this.
//!
//! Each block and each variable has a sequence of parts. Block 0 is the whole input.

use crate::expr::{BlockId, Node, VariableId};

#[derive(Clone, Debug)]
pub enum Part {
    /// These parts, separated by spaces, and then the end of the line.
    Line(Vec<Part>),
    /// All repetitions of a block. Its variables get new values in each.
    Block(BlockId),
    /// One value of a variable. The tokens among the variable's own parts make it up.
    Variable(VariableId),
    /// These parts, so many times, within one value.
    Repeat(Node, Vec<Part>),
    /// Fixed words, which may be none, and the name of the key that they belong to.
    Literal { name: String, text: String },
    /// Takes up no text: this variable is the number of items that the line holds for the next one.
    Length(VariableId),
    /// So many items of a variable, in its [`Spelling`].
    Items(VariableId, Node),
    /// The two nodes of a graph's next edge.
    Edge(VariableId),
    /// The parent of a tree's next node, which is an earlier node.
    Parent(VariableId),
    /// A binary tree, level by level. Its values are this variable's items, and its shape is the next variable.
    LevelOrder(VariableId),
    /// Takes up no text: the shape of the binary tree before it.
    Ranks,
}

/// How the items of a variable are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    /// With spaces between them. The number of a choice is written as its word.
    Numbers,
    /// Characters without a space.
    Word,
    /// Characters, spaces included, up to the end of the line.
    Text,
}

impl Part {
    /// `count` lines that each hold `parts`.
    pub fn lines(count: Node, parts: Vec<Part>) -> Self {
        Self::Repeat(count, vec![Self::Line(parts)])
    }
}
