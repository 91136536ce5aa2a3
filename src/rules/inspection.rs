//! Holds one submission to rules.

use std::collections::HashSet;

use super::calls::{self, Resolved, Start};
use super::code::{FunctionId, OwnCode, Use};
use super::names;
use super::resolve::{Outside, Resolver};
use super::rule::Rule;
use crate::language::notebook;
use crate::syntax::usage::{Construct, Meaning};

/// What became of one rule. The texts are for the student.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Kept,
    Broken(String),
    /// A person must look.
    Unsure(String),
}

struct FunctionCode {
    /// What it calls by name.
    called: HashSet<FunctionId>,
    /// Whether that uses a variable from outside any function, which may stand for more.
    uses_top: bool,
}

pub struct Inspection<'a> {
    code: &'a OwnCode,
    references: Vec<Resolved<'a>>,
    reachable: HashSet<FunctionId>,
    /// Set if the code of other functions is left out.
    of_function: Option<FunctionCode>,
}

impl<'a> Inspection<'a> {
    pub fn new(code: &'a OwnCode, start: Start) -> Self {
        let mut references = Vec::new();
        for (file, own) in code.files.iter().enumerate() {
            let resolve = |reference| (file, reference, Resolver { code, file, reference }.target());
            references.extend(own.usage.references.iter().map(resolve));
        }
        let reachable = calls::reachable(code, &references, start);
        let Start::Function(names) = start else { return Self { code, references, reachable, of_function: None } };
        let is_variable = |name| {
            code.files.iter().flat_map(|it| it.usage.exported(name)).any(|it| matches!(it, Meaning::Variable(_)))
        };
        let is_called =
            |(file, reference, _): &&Resolved| reference.site.within.is_some_and(|at| reachable.contains(&(*file, at)));
        let used = references.iter().filter(is_called).map(|(_, reference, _)| &reference.path[0]);
        let uses_top = used.chain(names).any(|name| is_variable(name));
        let called = reachable.clone();
        let callers = names.iter().cloned().collect();
        let reachable =
            if uses_top { calls::reachable(code, &references, Start::Program(&callers)) } else { reachable };
        Self { code, references, reachable, of_function: Some(FunctionCode { called, uses_top }) }
    }

    pub fn forbid(&self, rule: &Rule) -> Finding {
        let mut uses = self.uses(rule);
        // Another function may be why a name is imported.
        if self.of_function.is_none() || !matches!(rule, Rule::Name(..)) {
            uses.extend(self.imports(rule));
        }
        let is_certain = |it: &Use| it.is_certain && self.code.files[it.file].usage.is_complete;
        match uses.iter().min_by_key(|it| (!is_certain(it), it.file, it.site.line)) {
            Some(found) if is_certain(found) => {
                Finding::Broken(format!("{} uses {rule}, which is forbidden", self.place(found)))
            }
            Some(found) if !found.is_certain => {
                Finding::Unsure(format!("{} may use {rule}, which is forbidden", self.place(found)))
            }
            None if !self.could_hide(rule) => Finding::Kept,
            _ => self.unparsed(rule).unwrap_or(Finding::Kept),
        }
    }

    pub fn require(&self, rule: &Rule) -> Finding {
        let mut uses = self.uses(rule);
        if matches!(rule, Rule::Import | Rule::Header(_)) {
            uses.extend(self.imports(rule));
        }
        if uses.iter().any(|it| it.site.within.is_none_or(|within| self.reachable.contains(&(it.file, within)))) {
            return Finding::Kept;
        }
        self.unparsed(rule).unwrap_or_else(|| match uses.first() {
            Some(idle) => {
                Finding::Broken(format!("it must use {rule}, and nothing calls the code at {}", self.place(idle)))
            }
            None => Finding::Broken(format!("it must use {rule}, and does not")),
        })
    }

    /// Besides imports.
    fn uses(&self, rule: &Rule) -> Vec<Use> {
        let Some(FunctionCode { called, uses_top }) = &self.of_function else { return self.all_uses(rule) };
        let of_function = |found: Use| match found.site.within.map(|within| (found.file, within)) {
            Some(function) if called.contains(&function) => Some(found),
            None if matches!(rule, Rule::Construct(Construct::Global)) => Some(found),
            function => (*uses_top && function.is_none_or(|it| self.reachable.contains(&it)))
                .then_some(Use { is_certain: false, ..found }),
        };
        self.all_uses(rule).into_iter().filter_map(of_function).collect()
    }

    fn all_uses(&self, rule: &Rule) -> Vec<Use> {
        let code = self.code;
        let outside = |matches: &dyn Fn(&Outside, usize) -> Option<bool>| {
            let found = |(file, reference, target): &Resolved| {
                let is_certain = matches(target.outside.as_ref()?, *file)? && target.is_certain;
                Some(Use { file: *file, site: reference.site, is_certain })
            };
            self.references.iter().filter_map(found).collect()
        };
        let is_from = |header: &str, used: &Outside| code.grammar.is_c_family() && names::is_from_header(header, used);
        match rule {
            Rule::Construct(wanted) => {
                let all = code
                    .files
                    .iter()
                    .enumerate()
                    .flat_map(|(at, it)| it.usage.constructs.iter().map(move |it| (at, it)));
                let found = all.filter(|(_, (construct, _))| construct == wanted);
                found.map(|(file, (_, site))| Use { file, site: *site, is_certain: true }).collect()
            }
            Rule::Recursion => calls::recursive_calls(code, &self.references),
            Rule::Import => Vec::new(),
            Rule::Header(header) => outside(&|used, _| is_from(header, used).then_some(true)),
            Rule::Name(written, path) => {
                outside(&|used, file| is_from(written, used).then_some(true).or(names::matches(path, used, code, file)))
            }
        }
    }

    fn imports(&self, rule: &Rule) -> Vec<Use> {
        let code = self.code;
        let is_named = |path: &[String]| match rule {
            _ if code.is_own_path(path) => false,
            Rule::Import => !code.is_staff_path(path),
            Rule::Header(name) | Rule::Name(name, _) if code.grammar.is_c_family() => {
                names::is_same_header(name, &path[0])
            }
            Rule::Name(_, parts) => names::is_in_path(parts, path),
            _ => false,
        };
        let all =
            code.files.iter().enumerate().flat_map(|(at, file)| file.usage.imports.iter().map(move |it| (at, it)));
        all.filter(|(_, (path, _))| is_named(path))
            .map(|(file, (_, site))| Use { file, site: *site, is_certain: true })
            .collect()
    }

    /// Whether code that was not parsed could use it. It cannot without its word.
    fn could_hide(&self, rule: &Rule) -> bool {
        let words: &[&str] = match rule {
            Rule::Construct(Construct::Loop) => &["for", "while", "loop"],
            Rule::Construct(Construct::Goto) => &["goto"],
            Rule::Name(_, path) => &[&path[path.len() - 1]],
            _ => return true,
        };
        words.iter().any(|word| self.code.has_word(word))
    }

    fn unparsed(&self, rule: &Rule) -> Option<Finding> {
        let name = &self.code.files.iter().find(|file| !file.usage.is_complete)?.name;
        Some(Finding::Unsure(format!("{name} could not be parsed, so it is not known whether it uses {rule}")))
    }

    fn place(&self, found: &Use) -> String {
        let file = &self.code.files[found.file];
        notebook::place(&file.name, &file.text, found.site.line)
    }
}
