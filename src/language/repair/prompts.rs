//! Prompts that a program would hold back until after it has read the reply.

use super::Changes;
use crate::language::project::{ProgramFiles, Project};
use crate::syntax::Grammar;

pub fn flush(project: &Project, needs: &ProgramFiles, changes: &mut Changes) {
    for &at in &needs.files {
        let file = &project[at];
        let Some(grammar @ (Grammar::Cpp | Grammar::Rust)) = file.grammar else { continue };
        let syntax = grammar.parse(&file.text);
        for node in syntax.nodes() {
            if node.kind() == "macro_invocation" && syntax.field(node, "macro") == "print" {
                let flushed = "; let _ = ::std::io::Write::flush(&mut ::std::io::stdout()); }";
                changes.edit(at, node.start_byte()..node.start_byte(), "{ ");
                changes.edit(at, node.end_byte()..node.end_byte(), flushed);
            }
            let unties = node.kind() == "call_expression" && syntax.field(node, "function").ends_with("cin.tie");
            if let Some(arguments) = node.child_by_field_name("arguments").filter(|_| unties) {
                changes.edit(at, arguments.byte_range(), "(&std::cout)");
            }
        }
    }
}
