//! What a class and its methods are called in one language, or in one student's code.

use anyhow::Result;
use itertools::Itertools;

use super::calls::Calls;
use super::forms::Forms;
use crate::kinds::function::driver::Dialect;
use crate::kinds::function::{definition, names};
use crate::language::{Source, paths};
use crate::syntax::{self, Outline};

#[derive(Clone)]
pub struct Spelling {
    pub dialect: &'static Dialect,
    pub class: String,
    /// These two are functions only in C.
    pub create: String,
    pub destroy: Option<String>,
    pub methods: Vec<String>,
}

impl Spelling {
    /// As a starter has them. In C they are as on LeetCode: `minStackPush`.
    pub fn usual(class: &str, calls: &Calls, dialect: &'static Dialect) -> Self {
        let prefixed = |name: &str| names::camel_case(&format!("{}{}_{name}", class[..1].to_lowercase(), &class[1..]));
        let has_prefixes = Forms::of(dialect).has_prefixes;
        let methods = calls.methods.iter().map(|method| {
            let name = names::spellings(&method.names, &method.name, dialect).swap_remove(0);
            if has_prefixes { prefixed(&name) } else { name }
        });
        let (create, destroy) = (prefixed("create"), Some(prefixed("free")));
        Self { dialect, class: class.into(), create, destroy, methods: methods.collect() }
    }

    /// How many of the methods a file defines.
    pub fn defined_in(&self, outline: &Outline) -> usize {
        let defined = self.own_functions(outline).map(|name| names::plain(name)).collect_vec();
        self.methods.iter().filter(|method| defined.contains(&names::plain(method))).count()
    }

    fn own_functions<'a>(&self, outline: &'a Outline) -> impl Iterator<Item = &'a String> {
        let class = (!Forms::of(self.dialect).has_prefixes).then(|| names::plain(&self.class));
        let is_own = move |function: &&syntax::Function| function.owners.last().map(|it| names::plain(it)) == class;
        outline.functions.iter().filter(is_own).map(|function| &function.name)
    }

    /// The student's own, which may differ in case and underscores, or else what to tell them. A method that is not
    /// found keeps its usual name, since it may be inherited.
    pub fn in_source(&self, source: &Source) -> Result<Result<Self, String>> {
        let is_code = |name: &str| source.language.owns(name) || syntax::is_header(paths::extension(name));
        let is_used = |name: &String| Source::is_own(name) && is_code(name);
        let mut outlines = Vec::new();
        for file in source.files.iter().filter(|file| is_used(&file.name)).sorted_by_key(|it| it.name != source.main) {
            outlines.push(self.dialect.grammar.parse(&file.text()?).outline());
        }
        let functions = || outlines.iter().flat_map(|outline| &outline.functions);
        let own = outlines.iter().flat_map(|outline| self.own_functions(outline)).collect_vec();
        let any = functions().map(|function| &function.name).collect_vec();
        let owners = functions().filter_map(|function| function.owners.last()).collect_vec();
        let mentioned = |name: &String| outlines.iter().any(|it| it.words.contains(name)).then(|| name.clone());

        let method = |name: &String| alike(name, &own).or_else(|| alike(name, &any)).unwrap_or_else(|| name.clone());
        let methods = self.methods.iter().map(method).collect();
        if Forms::of(self.dialect).has_prefixes {
            let destroy = self.destroy.as_ref().and_then(|name| alike(name, &own));
            let create = alike(&self.create, &own).or_else(|| mentioned(&self.create));
            let found = create.map(|create| Self { create, destroy, methods, ..self.clone() });
            return Ok(found.ok_or_else(|| definition::missing("function", &self.create, any)));
        }
        let class = alike(&self.class, &owners).or_else(|| mentioned(&self.class));
        let found = class.map(|class| Self { class, methods, ..self.clone() });
        Ok(found.ok_or_else(|| definition::missing("class", &self.class, owners)))
    }
}

/// That very name, or else another spelling of it.
fn alike(name: &str, known: &[&String]) -> Option<String> {
    let spellings = known.iter().filter(|other| names::plain(other) == names::plain(name));
    spellings.min_by_key(|other| **other != name).map(|other| (*other).clone())
}
