//! Which of the student's functions call which: recursion, and what can be reached.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::code::{FunctionId, OwnCode, Use};
use super::resolve::Target;
use crate::syntax::usage::Reference;

/// A reference, the file that it is in, and what it stands for.
pub type Resolved<'a> = (usize, &'a Reference, Target);

type Graph = HashMap<FunctionId, Vec<FunctionId>>;

/// Each call that can lead back to the function that makes it.
pub fn recursive_calls(code: &OwnCode, references: &[Resolved]) -> Vec<Use> {
    let calls = || references.iter().filter_map(|(file, it, target)| Some(((*file, it.site.within?), it.site, target)));
    let components = |only_certain: bool| {
        let mut graph = Graph::new();
        for (caller, _, target) in calls().filter(|(.., target)| target.is_certain || !only_certain) {
            graph.entry(caller).or_default().extend(&target.callees);
        }
        strong_components(code.all_functions(), &graph)
    };
    let (possible, certain) = (components(false), components(true));
    let mut uses = Vec::new();
    for (caller, site, target) in calls() {
        let leads_back = |of: &HashMap<_, _>| target.callees.iter().any(|callee| of[callee] == of[&caller]);
        if leads_back(&possible) {
            uses.push(Use { file: caller.0, site, is_certain: target.is_certain && leads_back(&certain) });
        }
    }
    uses
}

/// For each function, one that stands for all those which it can both reach and be reached from (Kosaraju's method).
fn strong_components(functions: impl Iterator<Item = FunctionId>, graph: &Graph) -> HashMap<FunctionId, FunctionId> {
    let mut finished = Vec::new();
    let mut seen = HashSet::new();
    let mut pending: Vec<_> = functions.map(|function| (function, false)).collect();
    while let Some((function, is_done)) = pending.pop() {
        if is_done {
            finished.push(function);
        } else if seen.insert(function) {
            pending.push((function, true));
            pending.extend(graph.get(&function).into_iter().flatten().map(|callee| (*callee, false)));
        }
    }
    let mut callers = Graph::new();
    for (caller, callees) in graph {
        callees.iter().for_each(|callee| callers.entry(*callee).or_default().push(*caller));
    }
    let mut components = HashMap::new();
    for root in finished.into_iter().rev() {
        let mut pending = vec![root];
        while let Some(function) = pending.pop() {
            if *components.entry(function).or_insert(root) == root {
                pending.extend(callers.remove(&function).unwrap_or_default());
            }
        }
    }
    components
}

/// Where code may start to run.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    /// Anywhere that a program does, and at these words of the code that calls the student's.
    Program(&'a BTreeSet<String>),
    /// Only at the function with one of these names.
    Function(&'a [String]),
}

/// The functions that may run. It goes by names alone, so it errs towards too many.
pub fn reachable(code: &OwnCode, references: &[Resolved], start: Start) -> HashSet<FunctionId> {
    // By the function that names them; `None` for code outside any.
    let mut named = HashMap::<Option<FunctionId>, Vec<&str>>::new();
    for (file, reference, target) in references {
        let names = named.entry(reference.site.within.map(|within| (*file, within))).or_default();
        names.extend(reference.path.iter().map(String::as_str));
        names.extend(target.callees.iter().map(|callee| code.definition(*callee).name.as_str()));
    }
    for (at, file) in code.files.iter().enumerate() {
        for (text, site) in &file.usage.strings {
            named.entry(site.within.map(|within| (at, within))).or_default().push(text);
        }
    }
    let mut pending: Vec<_> = match start {
        Start::Program(callers) => named
            .remove(&None)
            .into_iter()
            .flatten()
            .chain(["main"])
            .chain(callers.iter().map(String::as_str))
            .collect(),
        Start::Function(names) => names.iter().map(String::as_str).collect(),
    };
    let implicit = code.all_functions().map(|function| code.definition(function)).filter(|it| it.is_called_implicitly);
    pending.extend(implicit.map(|definition| definition.name.as_str()));
    let mut seen = HashSet::new();
    let mut reached = HashSet::new();
    while let Some(name) = pending.pop() {
        if seen.insert(name) {
            for function in code.functions_named(name) {
                reached.insert(*function);
                pending.extend(named.remove(&Some(*function)).unwrap_or_default());
            }
        }
    }
    reached
}
